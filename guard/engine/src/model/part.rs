//! Divides what a question is about into the parts that a person can say no to one by one.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;

use super::{Item, ItemKind, Tier, estimate};

/// A form with more ticks than this is no longer read, so the smallest parts share the last one.
const MOST_TICKS: usize = 24;

/// Some of a question's items, which go or stay together.
pub struct Part<'a> {
    pub kind: PartKind<'a>,
    /// The largest comes first.
    pub items: Vec<&'a Item>,
    /// Where each of them is among the question's items.
    pub(crate) positions: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum PartKind<'a> {
    /// These are the caches of the app with this id.
    Caches(&'a str),
    /// These were built in the project at this path.
    Project(&'a Path),
    /// This is the one item at this position, such as a model.
    Item(usize),
    /// These are all the parts that were too small for a tick of their own.
    Rest,
}

impl Item {
    /// Whether it regenerates itself and is plain files, so that a question may name only its app.
    pub fn is_cache(&self) -> bool {
        let (kind, _) = self.stored_action();
        self.tier == Tier::L1 && kind != ItemKind::Chore
    }
}

impl<'a> Part<'a> {
    /// Divides `items` by app, project or item. The largest part comes first.
    pub fn all_of(items: &[&'a Item]) -> Vec<Part<'a>> {
        let mut largest_first = Vec::from_iter(items.iter().copied().enumerate());
        largest_first.sort_by_key(|(_, item)| Reverse(item.reclaimable_bytes));

        let mut parts = Vec::new();
        let mut index_by_kind = HashMap::new();
        for (position, item) in largest_first {
            let kind = kind_of(item, position);
            let index = *index_by_kind.entry(kind).or_insert_with(|| {
                parts.push(Part::empty(kind));
                parts.len() - 1
            });
            parts[index].items.push(item);
            parts[index].positions.push(position);
        }
        parts.sort_by_cached_key(|part| Reverse(estimate(part.items.iter().copied())));
        parts
    }

    /// Returns the parts that get a tick. With only one there is nothing to choose, so none does.
    pub(super) fn with_a_tick(items: &[&'a Item]) -> Vec<Part<'a>> {
        let mut parts = Part::all_of(items);
        if parts.len() == 1 {
            return Vec::new();
        }
        if parts.len() > MOST_TICKS {
            let mut rest = Part::empty(PartKind::Rest);
            for part in parts.split_off(MOST_TICKS - 1) {
                rest.items.extend(part.items);
                rest.positions.extend(part.positions);
            }
            parts.push(rest);
        }
        parts
    }

    fn empty(kind: PartKind<'a>) -> Part<'a> {
        Part {
            kind,
            items: Vec::new(),
            positions: Vec::new(),
        }
    }
}

fn kind_of(item: &Item, position: usize) -> PartKind<'_> {
    if item.is_cache() {
        return PartKind::Caches(item.details.app.as_deref().unwrap_or(item.rule()));
    }
    match &item.details.project {
        Some(project) => PartKind::Project(&project.path),
        None => PartKind::Item(position),
    }
}
