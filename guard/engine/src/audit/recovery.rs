//! Completes the record of a run that crashed. Nothing of the person's is changed.

use cleanup_disk::{Bounds, TrashSlot};
use jiff::Timestamp;

use super::Record;
use super::journal::Event;
use crate::actions::Intent;
use crate::model::{Cause, Outcome, Status};

/// An intent that has no result in the journal.
#[derive(Debug)]
pub(super) struct OpenIntent {
    pub intent: Intent,
    pub at: Timestamp,
    /// What became of it. That is unknown while its volume is away, or while a place that it may
    /// be in cannot be looked into.
    pub finding: Option<Outcome>,
}

impl Record {
    /// Has the actor of each open intent say what became of it.
    pub(super) fn look_into_open_intents(&mut self) {
        for (key, mut open) in std::mem::take(&mut self.open_intents) {
            let Some(target) = self.manifest.target(key) else {
                continue;
            };
            let obstacle = if self.manifest.is_away(&target.path) {
                Cause::VolumeAway
            } else {
                open.finding = self.manifest.items[key.item]
                    .actor()
                    .settle(target, &open.intent);
                Cause::CannotLook
            };
            let outcome = open
                .finding
                .clone()
                .unwrap_or(Status::NotAttempted.because(obstacle));
            self.note_result(open.intent.act, key, open.at, outcome);
            self.open_intents.insert(key, open);
        }
    }

    /// Returns the results that the journal lacks. Trash records that have no item are dropped.
    pub(super) fn close_intents(&mut self, bounds: &Bounds) -> Vec<Event> {
        let mut results = Vec::new();
        for (&key, open) in &self.open_intents {
            let Some(outcome) = open.finding.clone() else {
                continue;
            };
            if let Some(slot) = &open.intent.slot {
                TrashSlot::at(slot.0.clone()).forget(bounds);
            }
            let path = self.manifest.path_of(key).clone();
            results.push(Event::Result {
                act: open.intent.act,
                key,
                path,
                outcome,
            });
        }
        self.open_intents.retain(|_, open| open.finding.is_none());
        results
    }
}
