//! One parallel walk of a tree, which returns totals, top lists and bounded hits, and keeps no copy of the tree.
//!
//! It never follows a link, crosses a mount or opens a placeholder. An error is an entry, and the walk goes on.

mod census;
mod control;
mod folder;
mod notes;
mod top;
mod walk;
mod watch;

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::{Identity, Stat};
pub use census::{AGE_LIMITS, Census, TYPES};
pub use control::{Progress, Step, TaskControl};
pub use watch::{Names, PathGlob, Selection, Watch};

#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    /// Folders deeper than this are counted and not opened. The root has depth 0.
    pub depth: Option<u32>,
    pub entries: Option<u64>,
    pub deadline: Option<Instant>,
}

impl Limits {
    /// Why the work must stop now, if it must.
    pub(crate) fn interruption(&self, control: &TaskControl) -> Option<Cut> {
        let is_late = || {
            self.deadline
                .is_some_and(|deadline| Instant::now() >= deadline)
        };
        control
            .is_cancelled()
            .then_some(Cut::Cancelled)
            .or_else(|| is_late().then_some(Cut::Time))
    }
}

/// What cut a walk short. A later one hides an earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cut {
    Depth,
    Entries,
    Time,
    Cancelled,
}

/// A file with several names counts once in `bytes` and `disk_bytes`, and once a name in `files`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub bytes: u64,
    pub disk_bytes: u64,
    pub files: u64,
}

impl std::ops::AddAssign for Size {
    fn add_assign(&mut self, other: Size) {
        // Sparse files can claim any length.
        self.bytes = self.bytes.saturating_add(other.bytes);
        self.disk_bytes += other.disk_bytes;
        self.files += other.files;
    }
}

#[derive(Debug)]
pub struct Failure {
    pub path: PathBuf,
    pub error: io::Error,
}

/// A file with several names.
#[derive(Clone, Copy, Debug)]
pub struct Linked {
    pub names: u32,
    pub names_seen: u32,
    pub disk_bytes: u64,
}

#[derive(Debug, Default)]
pub struct Survey {
    pub size: Size,
    /// `disk_bytes`, less the files that have a name outside the tree.
    pub reclaimable_bytes: u64,
    pub folders: u64,
    pub links: u64,
    pub placeholders: u64,
    /// Files that also have a name outside the tree.
    pub linked_elsewhere: HashMap<Identity, Linked>,
    /// See [`Stat::fingerprint`].
    pub fingerprint: u64,
    /// The newest modification time of a file, in nanoseconds since the epoch.
    pub last_modified: i64,
    /// The newest [`Stat::last_used`] of any entry, the root included.
    pub last_used: i64,
    pub cut: Option<Cut>,
    /// Direct children of the root, by disk bytes.
    pub top_folders: Vec<(PathBuf, Size)>,
    /// Folders at any depth that do not overlap, by disk bytes.
    pub hotspots: Vec<(PathBuf, Size)>,
    /// The [`MOST_SUMMARISED`] largest folders of the first [`DEEPEST_SUMMARISED`] levels, with their disk bytes.
    /// Longer top lists make it as long, and four times as deep.
    pub summary: Vec<(PathBuf, u64)>,
    /// After a stop: the root if not all its names were seen, and its largest children that were not finished.
    pub unfinished: Vec<PathBuf>,
    pub census: Census,
    pub largest_files: Vec<(PathBuf, Stat)>,
    /// What the watch list pruned or asked about, and placeholders.
    pub hits: Vec<PathBuf>,
    pub mounts: Vec<PathBuf>,
    pub selected: Vec<(PathBuf, Stat)>,
    pub error_count: u64,
    pub errors: Vec<Failure>,
    /// Whether `hits`, `mounts` or `errors` were more than [`MOST_REPORTED`], and so are not all there.
    pub is_overflowing: bool,
}

impl Survey {
    /// Whether the walk reached its end, and could read all that it met.
    pub fn is_whole(&self) -> bool {
        self.cut.is_none() && self.error_count == 0
    }

    /// Adds what was seen elsewhere. Top lists are not ranked again.
    pub fn absorb(&mut self, other: Survey) {
        self.size += other.size;
        self.folders += other.folders;
        self.links += other.links;
        self.placeholders += other.placeholders;
        self.error_count += other.error_count;
        self.fingerprint = self.fingerprint.wrapping_add(other.fingerprint);
        self.last_modified = self.last_modified.max(other.last_modified);
        self.last_used = self.last_used.max(other.last_used);
        self.cut = self.cut.max(other.cut);
        self.is_overflowing |= other.is_overflowing;
        self.census.absorb(other.census);
        self.unfinished.extend(other.unfinished);
        self.hotspots.extend(other.hotspots);
        self.hits.extend(other.hits);
        self.mounts.extend(other.mounts);
        self.selected.extend(other.selected);
        self.errors.extend(other.errors);
    }
}

pub const MOST_REPORTED: usize = 10_000;
pub const MOST_SUMMARISED: usize = 300;
pub const DEEPEST_SUMMARISED: u32 = 8;

/// Walks `root`, which may also be a file or a link. Each top list gets `top` rows. With none, there is no
/// summary or census either.
pub fn survey(
    root: &Path,
    watch: &Watch,
    limits: Limits,
    top: usize,
    control: &TaskControl,
) -> io::Result<Survey> {
    walk::Walk::new(root, watch, limits, top, control)?.run()
}

#[cfg(test)]
mod tests;
