//! Where a run stands: its journal, folded over its manifest.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use cleanup_disk::Presence;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Shelf;
use super::journal::{Act, Entry, Event, Fate, Key, Outcome};
use super::settle::Intent;
use crate::manifest::{Item, Kind, Manifest, Target};
use crate::rules::After;
use crate::{ManifestFault, SpelledPath};

/// Measured on the file systems of the manifest, each counted once. `None` is unknown.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct FreeSpace {
    pub before: Option<u64>,
    pub after: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Planned,
    Expired,
    /// Something was about to move, and the journal does not say that the run ended.
    Unfinished,
    Applied,
    /// Written by the prompt-only preset.
    Legacy,
}

#[derive(Debug)]
pub struct Record {
    pub folder: PathBuf,
    /// Where some of its files wait, because `folder` had no room for them.
    pub overflow: Option<Shelf>,
    pub manifest: Manifest,
    pub stage: Stage,
    /// Why the manifest is not to be acted on.
    pub fault: Option<ManifestFault>,
    /// Around the latest apply or purge. Other programs write between commands, so two are never paired.
    pub free: FreeSpace,
    pub has_unseen_processes: bool,
    /// The latest outcome of each target that has one.
    pub outcomes: BTreeMap<Key, (Timestamp, Outcome)>,
    /// Where the journal last put each target in a trash.
    pub slots: BTreeMap<Key, SpelledPath>,
    /// What each removal freed. A target can go in several attempts, and a line that is repeated has the same time.
    pub(super) removals: BTreeMap<(Key, Timestamp), u64>,
    /// The disk bytes of each cache that had changed between the plan and its move.
    pub(super) moved_bytes: BTreeMap<Key, u64>,
    pub(super) once_trashed: BTreeSet<Key>,
    /// Those with no result in the journal. `outcomes` has what the disk says of them.
    pub(super) open_intents: BTreeMap<Key, Intent>,
}

/// One item, with the outcomes of its targets rolled into one.
pub struct Row<'a> {
    pub item: &'a Item,
    pub outcome: Outcome,
    /// How many targets met each fate.
    pub counts: BTreeMap<Fate, usize>,
}

impl Record {
    pub(super) fn fold(
        folder: PathBuf,
        manifest: Manifest,
        entries: impl IntoIterator<Item = Entry>,
        fault: Option<ManifestFault>,
    ) -> Record {
        let is_expired = manifest
            .expires_at
            .is_none_or(|end| end <= Timestamp::now());
        let mut record = Record {
            stage: if is_expired {
                Stage::Expired
            } else {
                Stage::Planned
            },
            free: FreeSpace::default(),
            has_unseen_processes: false,
            outcomes: BTreeMap::new(),
            slots: BTreeMap::new(),
            open_intents: BTreeMap::new(),
            removals: BTreeMap::new(),
            moved_bytes: BTreeMap::new(),
            once_trashed: BTreeSet::new(),
            overflow: None,
            folder,
            manifest,
            fault,
        };
        let mut is_restoring = false;
        for Entry { at, event } in entries {
            match event {
                Event::Intent { act, key, to, .. } => {
                    record.stage = Stage::Unfinished;
                    is_restoring = act == Act::Restore;
                    let slot = if act == Act::Trash {
                        to.clone()
                    } else {
                        record.slots.get(&key).cloned()
                    };
                    record.open_intents.insert(
                        key,
                        Intent {
                            act,
                            at,
                            to,
                            slot,
                            finding: None,
                        },
                    );
                }
                Event::Result {
                    act, key, outcome, ..
                } => {
                    record.open_intents.remove(&key);
                    record.note(act, key, at, outcome);
                }
                Event::Finished {
                    free,
                    has_unseen_processes,
                } if record.stage == Stage::Unfinished => {
                    record.stage = Stage::Applied;
                    if !is_restoring {
                        record.free = free;
                    }
                    record.has_unseen_processes |= has_unseen_processes;
                }
                Event::Planned { .. }
                | Event::Question { .. }
                | Event::Answer { .. }
                | Event::Finished { .. } => {}
            }
        }
        record.look_into_open_intents();
        record
    }

    pub(super) fn note(&mut self, act: Act, key: Key, at: Timestamp, outcome: Outcome) {
        match (act, outcome.fate) {
            (Act::Trash, Fate::Trashed) => {
                self.slots
                    .extend(outcome.location.clone().map(|slot| (key, slot)));
                self.moved_bytes
                    .extend(outcome.moved_bytes.map(|bytes| (key, bytes)));
                self.once_trashed.insert(key);
            }
            (Act::Restore | Act::Purge, Fate::Restored | Fate::Purged | Fate::Gone) => {
                _ = self.slots.remove(&key)
            }
            (Act::Trash | Act::Delete | Act::Delegate, _) | (Act::Purge, Fate::Partial) => {}
            // An undo that did not happen leaves the item as it was.
            (Act::Restore | Act::Purge, _) => return,
        }
        // A crash, and an older release, leave no measurement. The last one known then stands in for it.
        let is_removed = matches!(outcome.fate, Fate::Deleted | Fate::Purged);
        if let Some(bytes) = outcome
            .freed_bytes
            .or_else(|| is_removed.then(|| self.disk_bytes_of(key)))
        {
            self.removals.insert((key, at), bytes);
        }
        self.outcomes.insert(key, (at, outcome));
    }

    pub fn target(&self, key: Key) -> Option<&Target> {
        self.manifest.items.get(key.item)?.targets.get(key.target)
    }

    /// Whether a target is still where the run put it in a trash.
    pub fn presence_in_trash(&self, key: Key) -> Presence {
        let Some((target, slot)) = self.target(key).zip(self.slots.get(&key)) else {
            return Presence::Absent;
        };
        match target.presence_at(slot) {
            Presence::Absent if self.is_away(slot) => Presence::Unknown,
            presence => presence,
        }
    }

    /// The targets that went to a trash, and are not known to have left it.
    pub fn restorable(&self) -> impl Iterator<Item = Key> {
        self.slots
            .keys()
            .copied()
            .filter(|key| self.presence_in_trash(*key) != Presence::Absent)
    }

    /// The disk bytes of what is in a trash now. `None` while a trash cannot be looked into.
    pub fn trashed_bytes(&self) -> Option<u64> {
        let bytes_of = |key: &Key| match self.presence_in_trash(*key) {
            Presence::Here => Some(
                self.disk_bytes_of(*key)
                    .saturating_sub(self.bytes_removed_from(*key)),
            ),
            Presence::Absent => Some(0),
            Presence::Unknown => None,
        };
        self.slots.keys().map(bytes_of).sum()
    }

    /// A purge that fails halfway has still removed a part.
    fn bytes_removed_from(&self, key: Key) -> u64 {
        self.removals
            .range((key, Timestamp::MIN)..=(key, Timestamp::MAX))
            .map(|(_, bytes)| bytes)
            .sum()
    }

    /// What a target could free when it was last measured. A cache may have changed between the plan and its move.
    pub fn disk_bytes_of(&self, key: Key) -> u64 {
        let as_moved = self.moved_bytes.get(&key).copied();
        as_moved
            .or(self.target(key).map(|target| target.reclaimable_bytes))
            .unwrap_or(0)
    }

    /// Whether `path` is on a volume that is not mounted, so that its absence says nothing.
    pub fn is_away(&self, path: &Path) -> bool {
        let volumes = self
            .manifest
            .volumes
            .iter()
            .map(|share| &*share.volume)
            .filter(|it| path.starts_with(it));
        volumes
            .max()
            .is_some_and(|volume| cleanup_disk::mount_point(volume) != volume)
    }

    /// The targets that did not go, for a reason that can pass. What the person declined is not among them.
    pub fn left_in_place(&self) -> impl Iterator<Item = Key> {
        use Fate::{Failed, NotAttempted, Partial, SkippedChanged, SkippedLocked};
        self.keys().filter(|key| {
            matches!(
                self.outcome_of(*key).fate,
                SkippedLocked | SkippedChanged | NotAttempted | Failed | Partial
            ) && !self.once_trashed.contains(key)
        })
    }

    /// The most that any item which went asks of the person.
    pub fn needs_afterwards(&self) -> Option<After> {
        let gone = self
            .outcomes
            .iter()
            .filter(|(_, (_, it))| matches!(it.fate, Fate::Trashed | Fate::Deleted | Fate::Purged));
        gone.filter_map(|(key, _)| self.manifest.items.get(key.item)?.after)
            .max()
    }

    pub fn path_of(&self, key: Key) -> &SpelledPath {
        self.target(key)
            .map_or(&self.manifest.items[key.item].path, |target| &target.path)
    }

    /// The targets that were taken, and that are `path`, held it or lay under it.
    pub fn that_took(&self, path: &Path) -> impl Iterator<Item = Key> {
        let was_taken = |key: &Key| {
            let fate = self.outcome_of(*key).fate;
            matches!(
                fate,
                Fate::Trashed | Fate::Deleted | Fate::Purged | Fate::Restored | Fate::Partial
            ) || self.once_trashed.contains(key)
        };
        let overlaps = move |key: &Key| {
            self.path_of(*key).starts_with(path) || path.starts_with(&**self.path_of(*key))
        };
        self.keys().filter(overlaps).filter(was_taken)
    }

    /// The disk bytes of what this run removed for good.
    pub fn removed_bytes(&self) -> u64 {
        self.removals.values().sum()
    }

    pub fn outcome_of(&self, key: Key) -> Outcome {
        self.outcomes
            .get(&key)
            .map_or(Fate::NotAttempted.into(), |(_, outcome)| outcome.clone())
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> {
        // An item of v1 has no targets, and one outcome.
        let keys = |(item, it): (usize, &Item)| {
            (0..it.targets.len().max(1)).map(move |target| Key { item, target })
        };
        self.manifest.items.iter().enumerate().flat_map(keys)
    }

    /// A row for every item.
    pub fn rows(&self) -> Vec<Row<'_>> {
        self.rows_of(self.keys().map(|key| (key, self.outcome_of(key))))
    }

    /// A row for each item that has one of these outcomes.
    pub fn rows_of(&self, outcomes: impl IntoIterator<Item = (Key, Outcome)>) -> Vec<Row<'_>> {
        let mut rows: BTreeMap<usize, Row<'_>> = BTreeMap::new();
        for (key, outcome) in outcomes {
            let item = &self.manifest.items[key.item];
            let location = outcome.location.filter(|_| item.kind != Kind::Set);
            let first = Outcome {
                location,
                ..outcome.fate.into()
            };
            let row = rows.entry(key.item).or_insert(Row {
                item,
                outcome: first,
                counts: BTreeMap::new(),
            });
            *row.counts.entry(outcome.fate).or_default() += 1;
            row.outcome.cause = row.outcome.cause.take().or(outcome.cause);
            if let Some(bytes) = outcome.freed_bytes {
                *row.outcome.freed_bytes.get_or_insert(0) += bytes;
            }
            if row.counts.len() > 1 {
                row.outcome.fate = Fate::Partial;
            }
        }
        rows.into_values().collect()
    }
}

impl Target {
    /// Whether `path` names this very file now.
    pub fn presence_at(&self, path: &Path) -> Presence {
        Presence::of_file_at(path, &self.identity)
    }
}
