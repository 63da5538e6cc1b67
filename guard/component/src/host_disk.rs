//! The policy's questions about a disk, put to the host.

use cleanup_policy::facts::{EntryInfo, EntryKind, Facts};
use cleanup_policy::path::{AbsPath, Os};
use cleanup_policy::survey::{Surveyor, WalkReport, Watchlist};
use cleanup_policy::tier::{FileFilter, LARGEST_SET};

use crate::disk;

const WHOLE_TREE: disk::Options = disk::Options {
    top: 0,
    max_depth: None,
    max_entries: None,
    timeout_ms: None,
    older_than_days: None,
};

#[derive(Clone)]
pub struct HostDisk {
    pub os: Os,
    /// The host's disk says nothing about a machine of another system, so then it is not asked.
    pub is_real: bool,
    /// The files that such a machine is said to have.
    pub imagined: Vec<AbsPath>,
}

impl HostDisk {
    fn ask<T>(&self, question: impl FnOnce() -> Option<T>) -> Option<T> {
        self.is_real.then(question).flatten()
    }

    fn paths(&self, paths: impl IntoIterator<Item = disk::Path>) -> Vec<AbsPath> {
        paths
            .into_iter()
            .map(|path| AbsPath::parse(self.os, path).expect("the host gives absolute paths"))
            .collect()
    }
}

impl Facts for HostDisk {
    fn real_path(&self, path: &[u8]) -> Option<Vec<u8>> {
        self.ask(|| disk::real_path(path))
    }

    fn entry(&self, path: &AbsPath) -> Option<EntryInfo> {
        let imagined = self
            .imagined
            .iter()
            .find(|file| file.is_within(path))
            .map(|file| {
                let kind = if file == path {
                    EntryKind::File
                } else {
                    EntryKind::Folder
                };
                EntryInfo {
                    kind,
                    is_mount: false,
                    is_remote: false,
                    is_own: true,
                    idle_days: u32::MAX,
                }
            });
        self.ask(|| disk::entry_at(&path.to_bytes()))
            .map(Into::into)
            .or(imagined)
    }

    fn list(&self, folder: &AbsPath) -> Option<Vec<Vec<u8>>> {
        let imagined: Vec<_> = self
            .imagined
            .iter()
            .filter_map(|it| Some(it.below(folder)?.first()?.spelled.clone()))
            .collect();
        self.ask(|| disk::names_in(&folder.to_bytes()))
            .or((!imagined.is_empty()).then_some(imagined))
    }

    fn git_config(&self, folder: &AbsPath) -> Option<Vec<String>> {
        if self.is_real {
            disk::git_config(&folder.to_bytes())
        } else {
            Some(Vec::new())
        }
    }

    fn text_of(&self, path: &AbsPath) -> Option<String> {
        self.ask(|| disk::text_of(&path.to_bytes()))
    }
}

impl Surveyor for HostDisk {
    type Measure = disk::Measure;

    fn survey(
        &self,
        root: &AbsPath,
        watch: &Watchlist,
        collect: Option<&FileFilter>,
    ) -> Option<WalkReport<disk::Measure>> {
        let selection = collect.map(|files| disk::Selection {
            names: files.names.iter().map(|glob| glob.to_lowercase()).collect(),
            min_idle_days: files.min_idle_days,
            only_own: files.only_own,
            most: LARGEST_SET as u64,
        });
        let survey = self.ask(|| {
            disk::walk(
                &root.to_bytes(),
                &watch.into(),
                selection.as_ref(),
                WHOLE_TREE,
            )
            .ok()
        })?;
        Some(WalkReport {
            idle_days: survey.measure.idle_days,
            measure: survey.measure,
            hits: self.paths(survey.hits),
            mounts: self.paths(survey.mounts),
            unreadable: self.paths(survey.errors.into_iter().map(|failure| failure.path)),
            selected: self.paths(survey.selected),
            is_complete: survey.cut.is_none() && !survey.is_overflowing,
        })
    }

    fn is_walkable(&self, path: &AbsPath) -> bool {
        self.is_real && self.entry(path).is_some()
    }

    fn is_empty_file(&self, path: &AbsPath) -> bool {
        self.ask(|| disk::entry_at(&path.to_bytes()))
            .is_some_and(|entry| entry.length == 0)
    }

    fn is_cache_tag(&self, path: &AbsPath) -> bool {
        self.imagined.contains(path) || (self.is_real && disk::is_cache_tag(&path.to_bytes()))
    }

    fn is_program(&self, path: &AbsPath) -> bool {
        self.is_real && disk::is_program(&path.to_bytes())
    }

    fn git_tracked(&self, work_tree: &AbsPath, path: &AbsPath) -> Option<Vec<AbsPath>> {
        self.ask(|| disk::git_tracked(&work_tree.to_bytes(), &path.to_bytes()))
            .map(|files| self.paths(files))
    }
}
