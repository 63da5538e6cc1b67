//! Finds groups of equal files.
//!
//! Files are equal only if their bytes were compared and found the same. No hash decides it.
//! SHA-256 is taken once for each group that is listed, to give the group a name.

mod compare;
mod pair;
mod ranking;

use std::cmp::Reverse;
use std::path::PathBuf;
use std::time::Instant;

use compare::Comparer;
pub use pair::are_copies;
use ranking::{Ranking, wasted_bytes};
use rayon::prelude::*;

use crate::Stat;
use crate::survey::{
    Failure, Gaps, Limits, Selection, Step, TaskControl, Walk, WalkOptions, WatchList, survey,
};

/// A file that a walk found.
type FoundFile = (PathBuf, Stat);

/// The settings of one search.
#[derive(Clone, Copy, Debug)]
pub struct SearchOptions {
    /// How many groups are listed.
    pub top: usize,
    /// Shorter files are left out.
    pub min_bytes: u64,
    /// Longer files are counted and not read.
    pub max_bytes: Option<u64>,
    pub deadline: Option<Instant>,
}

/// Two or more distinct files with the same contents.
#[derive(Clone, Debug)]
pub struct EqualFiles {
    pub sha256: [u8; 32],
    /// The length of each file.
    pub length: u64,
    /// The most disk bytes that removing every copy but one gives back.
    pub reclaimable_bytes: u64,
    /// One name for each file, in order.
    pub paths: Vec<PathBuf>,
}

impl EqualFiles {
    /// Gives the length of all the copies but one.
    pub fn wasted_bytes(&self) -> u64 {
        wasted_bytes(self.length, self.paths.len())
    }
}

/// The result of a search. Its totals cover every group, listed or not.
#[derive(Debug, Default)]
pub struct Duplicates {
    /// The groups that waste most, in that order.
    pub groups: Vec<EqualFiles>,
    pub group_count: u64,
    pub wasted_bytes: u64,
    pub reclaimable_bytes: u64,
    /// How many files the walk counted, of any length.
    pub scanned_files: u64,
    /// How many files share their length with another, and were too long to be read.
    pub unhashed_files: u64,
    /// What the walk and the comparison missed.
    pub gaps: Gaps,
}

/// Finds the equal files under `roots`. It fails only when a root itself cannot be read.
pub fn search(
    roots: Vec<PathBuf>,
    watch_list: WatchList,
    options: SearchOptions,
    control: &TaskControl,
) -> Result<Duplicates, Failure> {
    let (walked, mut gaps) = collect_files(roots, watch_list, options, control)?.with_gaps();
    let found = group_files(walked.selected, options, control);
    gaps.absorb(found.gaps);
    Ok(Duplicates {
        scanned_files: walked.size.files,
        gaps,
        ..found
    })
}

/// Walks each root, and selects the files that are long enough.
fn collect_files(
    mut roots: Vec<PathBuf>,
    mut watch_list: WatchList,
    options: SearchOptions,
    control: &TaskControl,
) -> Result<Walk, Failure> {
    roots.sort();
    roots.dedup();
    // A root inside another has a walk of its own.
    for root in &roots {
        watch_list.prune(root);
    }
    watch_list.selection = Some(Selection {
        min_bytes: options.min_bytes,
        ..Selection::default()
    });

    let walk_options = WalkOptions::within(Limits::until(options.deadline));
    let mut all = Walk::default();
    for root in roots {
        let walk = survey(&root, &watch_list, walk_options, control);
        all = all.join(walk.map_err(|error| Failure { path: root, error })?);
    }
    Ok(all)
}

/// Groups `files` by their contents. Only files that share their length with another are read.
fn group_files(
    mut files: Vec<FoundFile>,
    options: SearchOptions,
    control: &TaskControl,
) -> Duplicates {
    sort_and_drop_extra_names(&mut files);
    let (mut runs, too_long): (Vec<_>, Vec<_>) = files
        .chunk_by(|(_, one), (_, other)| one.length == other.length)
        .filter(|run| run.len() > 1)
        .partition(|run| options.max_bytes.is_none_or(|most| length_of(run) <= most));

    // What could waste most comes first. A search that runs out of time has then found what
    // matters, and few groups are hashed only to be pushed off the list.
    runs.sort_unstable_by_key(|run| Reverse(wasted_bytes(length_of(run), run.len())));

    Duplicates {
        unhashed_files: too_long.iter().map(|run| run.len() as u64).sum(),
        ..compare_runs(runs, options, control)
    }
}

/// Sorts `files` by length. Of a file with several names, it keeps the first by path.
fn sort_and_drop_extra_names(files: &mut Vec<FoundFile>) {
    files.par_sort_unstable_by(|(one_path, one), (other_path, other)| {
        (one.length, one.identity, one_path).cmp(&(other.length, other.identity, other_path))
    });
    files.dedup_by_key(|(_, stat)| stat.identity);
}

/// Compares the files within each run, on all threads. A run is the files of one length.
fn compare_runs(
    runs: Vec<&[FoundFile]>,
    options: SearchOptions,
    control: &TaskControl,
) -> Duplicates {
    let total_bytes = runs
        .iter()
        .map(|run| bytes_in(run))
        .fold(0, u64::saturating_add);
    control.begin(Step::Comparing, total_bytes);

    let ranking = Ranking::new(options.top);
    runs.into_iter().par_bridge().for_each_init(
        || Comparer::new(Limits::until(options.deadline), control),
        |comparer, run| {
            for copies in comparer.equal_among(run) {
                ranking.add(copies, |file| comparer.sha256(file));
            }
            ranking.add_gaps(comparer.take_gaps());
        },
    );

    control.end();
    ranking.finish()
}

fn length_of(run: &[FoundFile]) -> u64 {
    let (_, first) = &run[0];
    first.length
}

fn bytes_in(run: &[FoundFile]) -> u64 {
    length_of(run).saturating_mul(run.len() as u64)
}

#[cfg(test)]
mod tests;
