//! The part of a question that is about things which do not regenerate: a row for each item, under
//! its rule.

use std::cmp::Reverse;

use cleanup_engine::model::{Item, Question, Tier, estimate};

use super::Wording;
use super::table::{self, Row};
use crate::words::{quoted, say};

/// How many items of one L2 rule are named.
const MOST_ITEMS: usize = 10;
/// How many of the person's own items are named, when a question is about several.
const MOST_OWN_ITEMS: usize = 20;
/// How many files the sets and trashes of a question name, all together.
const MOST_FILES: usize = 20;
const LEAST_FILES_OF_EACH: usize = 3;

impl Wording<'_> {
    /// Returns a paragraph for each rule.
    pub(super) fn items_by_rule(&self, items: &[&Item]) -> Vec<Vec<String>> {
        let most_files = self.files_of_each(items, MOST_FILES, LEAST_FILES_OF_EACH);
        let groups = by_rule(items);
        let paragraphs = groups
            .iter()
            .map(|group| self.rule_lines(group, most_files));
        paragraphs.collect()
    }

    pub(super) fn rule_heading(&self, items: &[&Item]) -> String {
        let what = self.plain(&self.lang.description(items[0]).what);
        let size = self.lang.size_of(items.iter().copied());
        say!(self.lang, "ask-group", what = what, size = size)
    }

    fn rule_lines(&self, items: &[&Item], most_files: usize) -> Vec<String> {
        let first = items[0];
        let most_items = if !first.can_be_undone() {
            // It cannot be looked for in a trash afterwards, so all of it is named.
            items.len()
        } else if first.tier == Tier::L3 {
            MOST_OWN_ITEMS
        } else {
            MOST_ITEMS
        };
        let (shown, rest) = self.abridge(items, most_items);
        let rows = shown.iter().map(|item| self.item_row(item, most_files));

        let mut lines = vec![self.rule_heading(items)];
        lines.extend(table::lines(rows.collect()));
        lines.extend(self.added_up(rest.len(), rest));
        if let Question::OwnData(_) | Question::WithConsequence(_) = self.question {
            let why = self.plain(&self.lang.description(first).why);
            lines.push(format!("  {why}"));
        }
        for cost in self.costs(&[first]) {
            lines.push(format!("  {}", say!(self.lang, "you-lose", loss = cost)));
        }
        lines
    }

    fn item_row(&self, item: &Item, most_files: usize) -> Row {
        let mut particulars = self.lang.particulars(item);
        // A single name starts the row, so it needs no line of its own.
        if let [name] = &item.details.names[..] {
            particulars.retain(|line| *line != quoted(name));
        }
        let mut details: Vec<String> = particulars.iter().map(|line| self.plain(line)).collect();
        details.extend(self.largest_files(item, most_files));
        details.extend(self.cautions(&[item]));
        Row {
            name: self.own_name(item).unwrap_or_default(),
            size: self.lang.item_size(item),
            place: self.subject(item),
            costs: Vec::new(),
            details,
        }
    }
}

/// Groups the items by rule. The largest rule comes first, and so does the largest item of each.
pub(super) fn by_rule<'a>(items: &[&'a Item]) -> Vec<Vec<&'a Item>> {
    let mut groups: Vec<Vec<&Item>> = Vec::new();
    for &item in items {
        match groups
            .iter_mut()
            .find(|group| group[0].rule() == item.rule())
        {
            Some(group) => group.push(item),
            None => groups.push(vec![item]),
        }
    }
    for group in &mut groups {
        group.sort_by_key(|item| Reverse(item.reclaimable_bytes));
    }
    groups.sort_by_cached_key(|group| Reverse(estimate(group.iter().copied())));
    groups
}
