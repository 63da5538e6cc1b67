//! Rolls the outcomes of an item's targets into one result for the item.

use std::collections::BTreeMap;

use super::Record;
use crate::model::{Item, Outcome, Status, TargetKey};

/// What became of one item.
pub struct ItemResult<'a> {
    pub item: &'a Item,
    /// Its status is `Partial` when the targets fared differently, and its cause is the first one.
    pub outcome: Outcome,
    /// How many targets have each status.
    pub counts: BTreeMap<Status, usize>,
}

impl<'a> ItemResult<'a> {
    fn starting_with(item: &'a Item, first: &Outcome) -> ItemResult<'a> {
        // The files of a list each have a place of their own.
        let location = first.location.clone().filter(|_| !item.is_list());
        ItemResult {
            item,
            outcome: Outcome {
                location,
                ..first.status.into()
            },
            counts: BTreeMap::new(),
        }
    }

    fn add(&mut self, outcome: Outcome) {
        *self.counts.entry(outcome.status).or_default() += 1;
        if self.counts.len() > 1 {
            self.outcome.status = Status::Partial;
        }
        if self.outcome.cause.is_none() {
            self.outcome.cause = outcome.cause;
        }
        if let Some(bytes) = outcome.freed_bytes {
            *self.outcome.freed_bytes.get_or_insert(0) += bytes;
        }
    }
}

impl Record {
    /// Returns a result for every item.
    pub fn rows(&self) -> Vec<ItemResult<'_>> {
        let keys = self.manifest.keys();
        self.rows_of(keys.map(|key| (key, self.outcome_of(key))))
    }

    /// Returns a result for each item that has one of these outcomes.
    pub fn rows_of(
        &self,
        outcomes: impl IntoIterator<Item = (TargetKey, Outcome)>,
    ) -> Vec<ItemResult<'_>> {
        let mut rows = BTreeMap::new();
        for (key, outcome) in outcomes {
            let item = &self.manifest.items[key.item];
            rows.entry(key.item)
                .or_insert_with(|| ItemResult::starting_with(item, &outcome))
                .add(outcome);
        }
        rows.into_values().collect()
    }
}
