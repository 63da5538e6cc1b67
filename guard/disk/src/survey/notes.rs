//! What one thread of a walk has seen. A row's path is only built once it has made its list.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::folder::{Folder, Total};
use super::top::Top;
use super::{Failure, Gaps, MOST_REPORTED, Size, Survey, WalkOptions};
use crate::Stat;

const MOST_UNFINISHED: usize = 50;

/// A sparse file can be long and take no room, so length only settles a tie.
type DiskBytesThenLength = (u64, u64);

pub struct Notes {
    pub survey: Survey,
    pub gaps: Gaps,
    pub largest_files: Top<(Arc<Folder>, OsString, Stat), DiskBytesThenLength>,
    top_folders: Top<(Arc<Folder>, Size), DiskBytesThenLength>,
    summary: Top<(Arc<Folder>, u64)>,
    deepest_summarised: u32,
    unfinished: Top<Arc<Folder>>,
}

impl Notes {
    pub fn new(options: &WalkOptions) -> Notes {
        Notes {
            survey: Survey::default(),
            gaps: Gaps::default(),
            largest_files: Top::new(options.top),
            top_folders: Top::new(options.top),
            summary: Top::new(options.summary.folders),
            deepest_summarised: options.summary.depth,
            unfinished: Top::new(MOST_UNFINISHED),
        }
    }

    pub fn complete(
        &mut self,
        folder: &Arc<Folder>,
        &Total {
            size,
            is_unfinished,
            ..
        }: &Total,
    ) {
        if folder.depth <= self.deepest_summarised {
            self.summary
                .offer(size.disk_bytes, || (folder.clone(), size.disk_bytes));
        }
        if folder.depth == 1 {
            self.top_folders
                .offer((size.disk_bytes, size.bytes), || (folder.clone(), size));
            if is_unfinished {
                self.unfinished.offer(size.disk_bytes, || folder.clone());
            }
        }
    }

    pub fn hit(&mut self, path: impl FnOnce() -> PathBuf) {
        report(&mut self.survey.hits, &mut self.survey.is_overflowing, path);
    }

    pub fn mount(&mut self, path: impl FnOnce() -> PathBuf) {
        report(
            &mut self.survey.mounts,
            &mut self.survey.is_overflowing,
            path,
        );
    }

    pub fn fail(&mut self, path: impl FnOnce() -> PathBuf, error: io::Error) {
        // What went away during the walk takes no space.
        if error.kind() != io::ErrorKind::NotFound {
            self.gaps.error_count += 1;
            if self.gaps.errors.len() < MOST_REPORTED {
                self.gaps.errors.push(Failure {
                    path: path(),
                    error,
                });
            }
        }
    }

    pub fn merged(mut self, other: Notes) -> Notes {
        self.largest_files.absorb(other.largest_files);
        self.top_folders.absorb(other.top_folders);
        self.summary.absorb(other.summary);
        self.unfinished.absorb(other.unfinished);
        self.survey.absorb(other.survey);
        self.gaps.absorb(other.gaps);
        self
    }

    pub fn into_results(mut self) -> (Survey, Gaps) {
        self.gaps.unfinished.dedup();
        self.gaps
            .unfinished
            .extend(self.unfinished.into_rows().map(|folder| folder.path()));
        let survey = Survey {
            largest_files: self
                .largest_files
                .into_rows()
                .map(|(at, name, stat)| (at.path_of(&name), stat))
                .collect(),
            top_folders: self
                .top_folders
                .into_rows()
                .map(|(folder, size)| (folder.path(), size))
                .collect(),
            summary: self
                .summary
                .into_rows()
                .map(|(folder, bytes)| (folder.path(), bytes))
                .collect(),
            ..self.survey
        };
        (survey, self.gaps)
    }
}

fn report<T>(list: &mut Vec<T>, is_overflowing: &mut bool, row: impl FnOnce() -> T) {
    if list.len() < MOST_REPORTED {
        list.push(row());
    } else {
        *is_overflowing = true;
    }
}
