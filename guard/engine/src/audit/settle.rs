//! After a crash: an intent with no result is settled by looking at the disk. Nothing of the person's is changed.

use std::path::Path;

use cleanup_disk::survey::{TaskControl, Walk, measure};
use cleanup_disk::{Bounds, Presence, TrashSlot};
use jiff::Timestamp;

use super::Record;
use super::journal::{Act, Cause, Event, Fate, Key, Outcome};
use crate::SpelledPath;
use crate::manifest::Target;

#[derive(Debug)]
pub(super) struct Intent {
    pub act: Act,
    pub at: Timestamp,
    /// Where a move was to put the target.
    pub to: Option<SpelledPath>,
    /// The place in a trash that it was to enter or leave.
    pub slot: Option<SpelledPath>,
    /// `None` while its volume is away, or a place that it may be in cannot be looked into.
    pub finding: Option<Outcome>,
}

impl Intent {
    /// `None` when the disk does not tell.
    fn look(&self, target: &Target) -> Option<Outcome> {
        let from = if self.act == Act::Trash {
            &target.path
        } else {
            self.slot.as_ref().unwrap_or(&target.path)
        };
        let is_at = |path: &Path| match target.presence_at(path) {
            Presence::Here => Some(true),
            Presence::Absent => Some(false),
            Presence::Unknown => None,
        };
        let is_removal = matches!(self.act, Act::Delete | Act::Purge);
        let interrupted = |fate: Fate| fate.because(Cause::Interrupted);
        Some(match (self.act, &self.to) {
            // Only its owner knows.
            (Act::Delegate, _) => Fate::Partial.because(Cause::Unverified),
            (Act::Trash, Some(to)) if is_at(to)? => Fate::Trashed.at(to),
            (Act::Restore, Some(to)) if is_at(to)? => Fate::Restored.at(to),
            // It was swapped in an instant before the move, and not yet put back.
            (Act::Trash, Some(to)) if cleanup_disk::stat(to).is_ok() => Outcome {
                cause: Some(Cause::Replaced),
                ..Fate::Failed.at(to)
            },
            _ if is_at(from)? && is_removal && has_lost_files(target, from) => {
                interrupted(Fate::Partial)
            }
            _ if is_at(from)? => interrupted(Fate::NotAttempted),
            (Act::Delete, _) => Fate::Deleted.into(),
            (Act::Purge, _) => Fate::Purged.into(),
            (Act::Trash, Some(to)) => match TrashSlot::at(to.0.clone())
                .neighbour(&target.identity)
                .ok()?
            {
                Some(slot) => Fate::Trashed.at(slot.path()),
                None => Fate::Gone.into(),
            },
            (Act::Trash | Act::Restore, _) => Fate::Gone.into(),
        })
    }
}

/// A folder that differs from the plan may have been half removed.
fn has_lost_files(target: &Target, path: &Path) -> bool {
    let walked = measure(path, &TaskControl::default()).map(Walk::even_if_partial);
    !walked.is_ok_and(|tree| tree.folders == 0 || tree.fingerprint == target.fingerprint)
}

impl Record {
    pub(super) fn look_into_open_intents(&mut self) {
        for (key, mut intent) in std::mem::take(&mut self.open_intents) {
            let Some(target) = self.target(key) else {
                continue;
            };
            let is_away = self.is_away(&target.path);
            intent.finding = if is_away { None } else { intent.look(target) };
            let obstacle = if is_away {
                Cause::VolumeAway
            } else {
                Cause::CannotLook
            };
            let outcome = intent
                .finding
                .clone()
                .unwrap_or(Fate::NotAttempted.because(obstacle));
            self.note(intent.act, key, intent.at, outcome);
            self.open_intents.insert(key, intent);
        }
    }

    /// The results that the journal lacks. Trash records that were left with no item are dropped.
    pub(super) fn close_intents(&mut self, bounds: &Bounds) -> Vec<Event> {
        let found: Vec<(Key, Intent)> = self
            .open_intents
            .extract_if(.., |_, it| it.finding.is_some())
            .collect();
        let result = |(
            key,
            Intent {
                act, slot, finding, ..
            },
        )| {
            if let Some(SpelledPath(slot)) = slot {
                TrashSlot::at(slot).forget(bounds);
            }
            Some(Event::Result {
                act,
                key,
                path: self.path_of(key).clone(),
                outcome: finding?,
            })
        };
        found.into_iter().filter_map(result).collect()
    }
}
