//! One parallel walk of a tree. It returns totals and bounded lists, and keeps no copy of the tree.
//!
//! A walk never follows a link, crosses a mount or opens a placeholder. When an entry cannot be
//! read, the walk records the error and goes on, and its result is [`Walk::Partial`].

mod census;
mod control;
mod folder;
mod notes;
mod options;
mod outcome;
mod top;
mod walker;
mod watch_list;

use std::io;
use std::path::Path;

pub use census::{AGE_LIMITS, Census, TYPES};
pub use control::{Progress, Step, TaskControl};
pub use options::{Limits, SummaryScope, WalkOptions};
pub use outcome::{Cut, Failure, Gaps, Linked, MOST_REPORTED, Size, Survey, Walk};
pub use watch_list::{Names, PathGlob, Selection, WatchList};

/// Walks `root`, which may also be a file or a link.
///
/// It fails only when `root` itself cannot be read.
pub fn survey(
    root: &Path,
    watch_list: &WatchList,
    options: WalkOptions,
    control: &TaskControl,
) -> io::Result<Walk> {
    walker::Walker::new(root, watch_list, options, control)?.run()
}

/// Walks all of `path` for its totals alone, with no limits and no lists.
pub fn measure(path: &Path, control: &TaskControl) -> io::Result<Walk> {
    survey(path, &WatchList::default(), WalkOptions::default(), control)
}

#[cfg(test)]
mod tests;
