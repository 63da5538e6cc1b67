//! Totals the groups that all threads find, and lists those that waste most.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Duplicates, EqualFiles, FoundFile};
use crate::survey::Gaps;

/// A group's place in the list: most wasted bytes first, and then by its first path.
type Rank = (Reverse<u64>, PathBuf);

pub struct Ranking {
    /// How many groups are listed.
    top: usize,
    standings: Mutex<Standings>,
}

#[derive(Default)]
struct Standings {
    totals: Duplicates,
    listed: BTreeMap<Rank, EqualFiles>,
}

impl Ranking {
    pub fn new(top: usize) -> Ranking {
        Ranking {
            top,
            standings: Mutex::default(),
        }
    }

    /// Counts a group of equal files, and lists it if it wastes enough.
    ///
    /// `sha256` is only called for a group that makes the list. If it fails, the group is left out.
    pub fn add(
        &self,
        mut copies: Vec<&FoundFile>,
        sha256: impl FnOnce(&FoundFile) -> Option<[u8; 32]>,
    ) {
        copies.sort_unstable_by_key(|(path, _)| path);
        let (first_path, first) = copies[0];
        let wasted = wasted_bytes(first.length, copies.len());
        let reclaimable_bytes = reclaimable_bytes(&copies);

        let rank = (Reverse(wasted), first_path.clone());
        if self.has_room_for(&rank) {
            // Hashing takes long, so the lock is not held meanwhile.
            let Some(sha256) = sha256(copies[0]) else {
                return;
            };
            let group = EqualFiles {
                sha256,
                length: first.length,
                reclaimable_bytes,
                paths: copies.iter().map(|(path, _)| path.clone()).collect(),
            };
            self.list(rank, group);
        }

        let totals = &mut self.lock().totals;
        totals.group_count += 1;
        totals.wasted_bytes = totals.wasted_bytes.saturating_add(wasted);
        totals.reclaimable_bytes += reclaimable_bytes;
    }

    pub fn add_gaps(&self, gaps: Gaps) {
        if !gaps.is_empty() {
            self.lock().totals.gaps.absorb(gaps);
        }
    }

    pub fn finish(self) -> Duplicates {
        let standings = std::mem::take(&mut *self.lock());
        Duplicates {
            groups: standings.listed.into_values().collect(),
            ..standings.totals
        }
    }

    fn has_room_for(&self, rank: &Rank) -> bool {
        let listed = &self.lock().listed;
        listed.len() < self.top || listed.last_key_value().is_some_and(|(last, _)| rank < last)
    }

    fn list(&self, rank: Rank, group: EqualFiles) {
        let listed = &mut self.lock().listed;
        listed.insert(rank, group);
        if listed.len() > self.top {
            listed.pop_last();
        }
    }

    fn lock(&self) -> MutexGuard<'_, Standings> {
        self.standings
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

/// Gives the length of all but one of `count` equal files.
pub fn wasted_bytes(length: u64, count: usize) -> u64 {
    length.saturating_mul(count as u64 - 1)
}

/// Gives the most that removing every copy but one frees. A copy with other names frees nothing.
fn reclaimable_bytes(copies: &[&FoundFile]) -> u64 {
    let freed = copies.iter().map(|(_, stat)| stat.freed_by_removal());
    let least = freed.clone().min().unwrap_or(0);
    freed.sum::<u64>() - least
}
