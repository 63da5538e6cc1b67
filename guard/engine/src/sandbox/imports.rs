//! All that the component can ask of the host. Each answer only reads.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use cleanup_disk::survey::{
    self, Limits, Names, PathGlob, Selection, SummaryScope, TaskControl, Walk, WalkOptions,
    WatchList,
};
use cleanup_disk::{FileKind, dupes, git, path_from_bytes};

use super::bindings::cleanup_mode::guard::disk as wit;
use super::{all_bytes, bytes_of};

const DAY: i64 = 86_400 * 1_000_000_000;
const ERRORS_SHOWN: usize = 20;
const LARGEST_SETTINGS: u64 = 1 << 20;

pub struct ReadOnlyDisk {
    pub control: Arc<TaskControl>,
    /// Not for measuring, which returns what it has.
    pub ends_when_cancelled: bool,
    pub limits: wasmtime::StoreLimits,
    /// A run walks once for each target, nearly always with the same globs.
    pub compiled: HashMap<Vec<String>, Names>,
    pub compiled_paths: Vec<(wit::PathGlob, PathGlob)>,
}

/// In nanoseconds since the epoch, as the disk layer counts.
pub(crate) fn days_ago(days: u32) -> i64 {
    (jiff::Timestamp::now().as_nanosecond() as i64)
        .saturating_sub(i64::from(days).saturating_mul(DAY))
}

pub(crate) fn days_since(time: i64) -> u32 {
    (days_ago(0).saturating_sub(time) / DAY)
        .try_into()
        .unwrap_or(0)
}

/// At most `length` bytes from the start of a regular file. Reading them leaves its times as they are.
fn start_of(path: &Path, length: u64) -> io::Result<Vec<u8>> {
    let stat = cleanup_disk::stat(path)?;
    if stat.kind != FileKind::File {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let mut start = Vec::new();
    cleanup_disk::open_to_read(path, &stat)?
        .take(length)
        .read_to_end(&mut start)?;
    Ok(start)
}

impl wit::Host for ReadOnlyDisk {
    fn real_path(&mut self, path: wit::Path) -> Option<wit::Path> {
        cleanup_disk::real_path(&path_from_bytes(path))
            .ok()
            .map(|real| bytes_of(&real))
    }

    /// Every long loop of the guard's comes through here, so this is where a cancellation ends one.
    fn entry_at(&mut self, path: wit::Path) -> wasmtime::Result<Option<wit::Entry>> {
        wasmtime::ensure!(
            !(self.ends_when_cancelled && self.control.is_cancelled()),
            "cancelled"
        );
        let path = path_from_bytes(path);
        Ok(cleanup_disk::stat(&path).ok().map(|stat| wit::Entry {
            kind: match stat.kind {
                FileKind::File => wit::Kind::File,
                FileKind::Folder => wit::Kind::Folder,
                FileKind::Link => wit::Kind::Link,
                FileKind::Special => wit::Kind::Special,
                FileKind::Placeholder => wit::Kind::Placeholder,
            },
            length: stat.length,
            is_mount: stat.is_mount,
            is_remote: path.parent().is_some_and(cleanup_disk::is_remote),
            is_own: stat.is_own,
            idle_days: days_since(stat.last_used()),
        }))
    }

    fn names_in(&mut self, folder: wit::Path) -> Option<Vec<wit::Path>> {
        let names = cleanup_disk::names_in(&path_from_bytes(folder)).ok()?;
        Some(
            names
                .into_iter()
                .map(std::ffi::OsString::into_encoded_bytes)
                .collect(),
        )
    }

    fn is_cache_tag(&mut self, path: wit::Path) -> bool {
        /// <https://bford.info/cachedir/>
        const SIGNATURE: &[u8; 43] = b"Signature: 8a477f597d28d172789f06886806bc55";
        start_of(&path_from_bytes(path), SIGNATURE.len() as u64)
            .is_ok_and(|start| start == SIGNATURE)
    }

    fn is_program(&mut self, path: wit::Path) -> bool {
        /// ELF, a script, Windows's format, and Mach-O for one processor or for several.
        const SIGNATURES: [&[u8]; 5] = [
            b"\x7fELF",
            b"#!",
            b"MZ",
            b"\xcf\xfa\xed\xfe",
            b"\xca\xfe\xba\xbe",
        ];
        let Ok(start) = start_of(&path_from_bytes(path), 4) else {
            return true;
        };
        SIGNATURES
            .iter()
            .any(|signature| start.starts_with(signature))
    }

    fn text_of(&mut self, path: wit::Path) -> Option<String> {
        let bytes = start_of(&path_from_bytes(path), LARGEST_SETTINGS).ok()?;
        ((bytes.len() as u64) < LARGEST_SETTINGS)
            .then(|| encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    }

    fn git_config(&mut self, folder: wit::Path) -> Option<Vec<String>> {
        git::settings(&path_from_bytes(folder), &self.control)
    }

    fn git_tracked(&mut self, work_tree: wit::Path, path: wit::Path) -> Option<Vec<wit::Path>> {
        git::tracked(
            &path_from_bytes(work_tree),
            &path_from_bytes(path),
            &self.control,
        )
        .map(|files| all_bytes(&files))
    }

    fn walk(
        &mut self,
        root: wit::Path,
        watch: wit::Watch,
        selection: Option<wit::Selection>,
        options: wit::Options,
    ) -> Result<wit::Survey, wit::Failure> {
        let root = path_from_bytes(root);
        let walk = || {
            let mut watch = self.watch_of(&watch, Vec::new(), options)?;
            watch.selection = selection.map(selection_of).transpose()?;
            // A walk for top lists is only shown. Any other may end up in a manifest.
            watch.trusts_listing = options.top > 0;
            survey::survey(&root, &watch, walk_options_of(options), &self.control)
        };
        let (found, gaps) = walk().map_err(|error| failure(&root, &error))?.with_gaps();
        let folder_rows = |rows: Vec<(PathBuf, survey::Size)>| {
            rows.into_iter()
                .map(|(path, size)| wit::FolderRow {
                    path: bytes_of(&path),
                    size: size_of(size),
                })
                .collect()
        };
        let file_row = |(path, stat): (PathBuf, cleanup_disk::Stat)| wit::FileRow {
            path: bytes_of(&path),
            bytes: stat.length,
            disk_bytes: stat.disk_bytes,
            modified: stat.modified,
        };
        Ok(wit::Survey {
            measure: wit::Measure {
                size: size_of(found.size),
                reclaimable_bytes: found.reclaimable_bytes,
                fingerprint: found.fingerprint,
                last_modified: found.last_modified,
                idle_days: days_since(found.last_used),
            },
            folders: found.folders,
            links: found.links,
            placeholders: found.placeholders,
            cut: gaps.cut.map(cut_of),
            top_folders: folder_rows(found.top_folders),
            hotspots: folder_rows(found.hotspots),
            largest_files: found.largest_files.into_iter().map(file_row).collect(),
            summary: found
                .summary
                .iter()
                .map(|(path, bytes)| (bytes_of(path), *bytes))
                .collect(),
            unfinished: all_bytes(&gaps.unfinished),
            by_type: found.census.by_type.map(size_of).into(),
            by_age: found.census.by_age.map(size_of).into(),
            hits: all_bytes(&found.hits),
            mounts: all_bytes(&found.mounts),
            selected: found
                .selected
                .iter()
                .map(|(path, _)| bytes_of(path))
                .collect(),
            error_count: gaps.error_count,
            errors: failures(&gaps.errors),
            is_overflowing: found.is_overflowing || gaps.error_count > gaps.errors.len() as u64,
        })
    }

    fn equal_files(
        &mut self,
        roots: Vec<wit::Path>,
        watch: wit::Watch,
        lengths: wit::Lengths,
        options: wit::Options,
    ) -> Result<wit::Duplicates, wit::Failure> {
        let mut roots: Vec<PathBuf> = roots.into_iter().map(path_from_bytes).collect();
        roots.sort();
        roots.dedup();
        let limits = limits_of(options);
        let mut all = Walk::default();
        for root in &roots {
            // A root inside another has a walk of its own.
            let walk = self
                .watch_of(&watch, roots.clone(), options)
                .and_then(|mut watch| {
                    watch.selection = Some(Selection {
                        min_bytes: lengths.min,
                        ..Selection::default()
                    });
                    survey::survey(root, &watch, WalkOptions::within(limits), &self.control)
                });
            all = all.join(walk.map_err(|error| failure(root, &error))?);
        }
        let (all, gaps) = all.with_gaps();
        let found = dupes::find(
            all.selected,
            lengths.max,
            options.top as usize,
            limits,
            &self.control,
        );
        let error_count = gaps.error_count + found.errors.len() as u64;
        Ok(wit::Duplicates {
            scanned_files: all.size.files,
            group_count: found.group_count,
            wasted_bytes: found.wasted_bytes,
            reclaimable_bytes: found.reclaimable_bytes,
            unhashed_files: found.unhashed_files,
            groups: found.groups.iter().map(group_of).collect(),
            cut: gaps.cut.max(found.cut).map(cut_of),
            error_count,
            errors: failures(gaps.errors.iter().chain(&found.errors).take(ERRORS_SHOWN)),
        })
    }
}

impl ReadOnlyDisk {
    fn watch_of(
        &mut self,
        wanted: &wit::Watch,
        mut pruned: Vec<PathBuf>,
        options: wit::Options,
    ) -> io::Result<WatchList> {
        pruned.extend(wanted.pruned.iter().cloned().map(path_from_bytes));
        let mut watch = WatchList::new(pruned, self.names(&wanted.names)?);
        watch.noted_folders = self.names(&wanted.noted_folders)?;
        watch.path_globs = wanted
            .path_globs
            .iter()
            .map(|glob| self.path_glob(glob))
            .collect::<Result<_, _>>()?;
        watch.modified_before = options.older_than_days.map(days_ago);
        Ok(watch)
    }

    fn path_glob(&mut self, wanted: &wit::PathGlob) -> io::Result<PathGlob> {
        if let Some((_, compiled)) = self
            .compiled_paths
            .iter()
            .find(|(known, _)| known == wanted)
        {
            return Ok(compiled.clone());
        }
        let folder = path_from_bytes(wanted.folder.clone());
        let compiled =
            PathGlob::new(&folder, &wanted.lead, &wanted.glob).map_err(io::Error::other)?;
        self.compiled_paths.push((wanted.clone(), compiled.clone()));
        Ok(compiled)
    }

    fn names(&mut self, globs: &[String]) -> io::Result<Names> {
        if !self.compiled.contains_key(globs) {
            self.compiled
                .insert(globs.to_vec(), Names::new(globs).map_err(io::Error::other)?);
        }
        Ok(self.compiled[globs].clone())
    }
}

fn selection_of(wanted: wit::Selection) -> io::Result<Selection> {
    Ok(Selection {
        unused_since: (wanted.min_idle_days > 0).then(|| days_ago(wanted.min_idle_days)),
        only_own: wanted.only_own,
        most: Some(wanted.most),
        ..Selection::of_names(&wanted.names).map_err(io::Error::other)?
    })
}

fn walk_options_of(options: wit::Options) -> WalkOptions {
    let top = options.top as usize;
    let brief = SummaryScope::BRIEF;
    let summary = match top {
        0 => SummaryScope::default(),
        _ if top <= brief.folders => brief,
        _ => SummaryScope {
            folders: top,
            depth: brief.depth * 4,
        },
    };
    WalkOptions {
        limits: limits_of(options),
        top,
        summary,
        takes_census: top > 0,
    }
}

fn limits_of(options: wit::Options) -> Limits {
    let deadline = options
        .timeout_ms
        .and_then(|timeout| Instant::now().checked_add(Duration::from_millis(timeout)));
    Limits {
        depth: options.max_depth,
        entries: options.max_entries,
        deadline,
    }
}

fn size_of(
    survey::Size {
        bytes,
        disk_bytes,
        files,
    }: survey::Size,
) -> wit::Size {
    wit::Size {
        bytes,
        disk_bytes,
        files,
    }
}

fn cut_of(cut: survey::Cut) -> wit::Cut {
    match cut {
        survey::Cut::Depth => wit::Cut::Depth,
        survey::Cut::Entries => wit::Cut::Entries,
        survey::Cut::Time => wit::Cut::Time,
        survey::Cut::Cancelled => wit::Cut::Cancelled,
    }
}

fn group_of(group: &dupes::Group) -> wit::Group {
    wit::Group {
        sha256: group.sha256.into(),
        bytes: group.length(),
        reclaimable_bytes: group.reclaimable_bytes(),
        files: group
            .copies
            .iter()
            .map(|(path, _)| bytes_of(path))
            .collect(),
    }
}

fn failure(path: &Path, error: &io::Error) -> wit::Failure {
    wit::Failure {
        path: bytes_of(path),
        code: error.raw_os_error(),
    }
}

fn failures<'a>(list: impl IntoIterator<Item = &'a survey::Failure>) -> Vec<wit::Failure> {
    list.into_iter()
        .map(|it| failure(&it.path, &it.error))
        .collect()
}
