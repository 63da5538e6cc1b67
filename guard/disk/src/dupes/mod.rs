//! Groups of equal files. Only their very bytes make them equal, and SHA-256 is taken once, of a group that is shown.

mod compare;
mod pair;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use compare::Comparer;
pub use pair::are_copies;
use rayon::prelude::*;

use crate::Stat;
use crate::survey::{Cut, Failure, Limits, Step, TaskControl};

type Found = (PathBuf, Stat);

pub struct Group {
    pub sha256: [u8; 32],
    /// Distinct files of one length, in the order of their paths.
    pub copies: Vec<Found>,
}

#[derive(Default)]
pub struct Duplicates {
    /// Those that waste most, in that order.
    pub groups: Vec<Group>,
    /// These three cover every group.
    pub group_count: u64,
    pub wasted_bytes: u64,
    pub reclaimable_bytes: u64,
    /// Files that share their length with another, and were too long to be read.
    pub unhashed_files: u64,
    pub errors: Vec<Failure>,
    pub cut: Option<Cut>,
}

/// The least is the first to be shown.
type Rank = (Reverse<u64>, PathBuf);

#[derive(Default)]
struct Findings {
    totals: Duplicates,
    shown: BTreeMap<Rank, Group>,
}

/// Keeps the `top` groups. Files longer than `longest` are not read.
pub fn find(
    mut files: Vec<Found>,
    longest: Option<u64>,
    top: usize,
    limits: Limits,
    control: &TaskControl,
) -> Duplicates {
    let order = |(_, stat): &Found| (stat.length, stat.identity);
    files.par_sort_unstable_by(|a, b| order(a).cmp(&order(b)).then_with(|| a.0.cmp(&b.0)));
    files.dedup_by_key(|(_, stat)| stat.identity);
    let alike = files
        .chunk_by(|(_, a), (_, b)| a.length == b.length)
        .filter(|run| run.len() > 1);
    let (mut runs, too_long): (Vec<_>, Vec<_>) =
        alike.partition(|run| longest.is_none_or(|most| run[0].1.length <= most));
    // What could waste most comes first: a search that runs out of time has then found what matters, and few groups
    // are hashed only to be pushed off the list.
    runs.sort_unstable_by_key(|run| Reverse(wasted(&run[0].1, run.len())));
    let bytes_of = |run: &[Found]| run[0].1.length.saturating_mul(run.len() as u64);
    control.begin(
        Step::Comparing,
        runs.iter()
            .map(|run| bytes_of(run))
            .fold(0, u64::saturating_add),
    );

    let findings = Mutex::new(Findings::default());
    let found = || findings.lock().unwrap_or_else(PoisonError::into_inner);
    runs.into_iter().par_bridge().for_each_init(
        || Comparer::new(limits, control),
        |comparer, run| {
            for mut copies in comparer.equal_among(run) {
                copies.sort_unstable_by_key(|(path, _)| path);
                let rank = (
                    Reverse(wasted(&copies[0].1, copies.len())),
                    copies[0].0.clone(),
                );
                let is_shown = found().has_room_for(&rank, top);
                match is_shown.then(|| comparer.sha256(copies[0])) {
                    Some(None) => {}
                    sha256 => found().add(rank, &copies, sha256.flatten(), top),
                }
            }
            comparer.report_to(&mut found().totals);
        },
    );
    control.end();
    let Findings { totals, shown } = findings
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    let unhashed_files = too_long.iter().map(|run| run.len() as u64).sum();
    Duplicates {
        groups: shown.into_values().collect(),
        unhashed_files,
        ..totals
    }
}

fn wasted(each: &Stat, count: usize) -> u64 {
    each.length.saturating_mul(count as u64 - 1)
}

/// The most that removing every copy but one gives back. A copy with other names frees nothing.
fn reclaimable<'a>(copies: impl Iterator<Item = &'a Found> + Clone) -> u64 {
    let freed = copies.map(|(_, stat)| stat.freed_by_removal());
    freed.clone().sum::<u64>() - freed.min().unwrap_or(0)
}

impl Group {
    pub fn length(&self) -> u64 {
        self.copies[0].1.length
    }

    pub fn reclaimable_bytes(&self) -> u64 {
        reclaimable(self.copies.iter())
    }
}

impl Findings {
    fn has_room_for(&self, rank: &Rank, top: usize) -> bool {
        self.shown.len() < top
            || self
                .shown
                .last_key_value()
                .is_some_and(|(last, _)| rank < last)
    }

    fn add(&mut self, rank: Rank, copies: &[&Found], sha256: Option<[u8; 32]>, top: usize) {
        self.totals.group_count += 1;
        self.totals.wasted_bytes = self.totals.wasted_bytes.saturating_add(rank.0.0);
        self.totals.reclaimable_bytes += reclaimable(copies.iter().copied());
        self.shown.extend(sha256.map(|sha256| {
            (
                rank,
                Group {
                    sha256,
                    copies: copies.iter().copied().cloned().collect(),
                },
            )
        }));
        if self.shown.len() > top {
            self.shown.pop_last();
        }
    }
}

#[cfg(test)]
mod tests;
