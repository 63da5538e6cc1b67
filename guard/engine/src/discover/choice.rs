//! The order of what was found, and which of it to start with.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Discovery;
use crate::chores::CATALOG;
use crate::environment::config::Limits;
use crate::manifest::{Disposition, Item, Tier, estimate};
use crate::rules::{App, Focus, Knowledge, Text};

/// In a whole cleanup, the one about what to keep among them.
const MOST_QUESTIONS: usize = 5;

pub struct AppShare {
    pub id: String,
    pub name: Text,
    pub bytes: u64,
    pub items: usize,
}

pub struct Goal {
    pub bytes: u64,
    /// What is still missing when everything that may be suggested has gone.
    pub short_by: u64,
}

pub(super) fn arrange(found: &mut Discovery, knowledge: &Knowledge, focus: &Focus, limits: Limits) {
    let mut by_app: BTreeMap<Option<String>, Vec<Item>> = BTreeMap::new();
    found
        .items
        .drain(..)
        .for_each(|item| by_app.entry(item.app.clone()).or_default().push(item));
    let total = |items: &[Item]| items.iter().map(|item| item.reclaimable_bytes).sum::<u64>();
    let mut groups: Vec<_> = by_app.into_iter().collect();
    groups.sort_by_key(|(_, items)| Reverse(total(items)));
    for (app, mut items) in groups {
        let share = |app: &App| AppShare {
            id: app.id.clone(),
            name: app.name.clone(),
            bytes: total(&items),
            items: items.len(),
        };
        found
            .apps
            .extend(app.and_then(|id| knowledge.app(&id)).map(share));
        items.sort_by_key(|item| Reverse(item.reclaimable_bytes));
        found.items.extend(items);
    }

    if focus.goal_bytes.is_some() {
        found
            .items
            .sort_by_cached_key(|item| (cost(item, knowledge), Reverse(item.reclaimable_bytes)));
    }
    let candidates: Vec<&Item> = found
        .items
        .iter()
        .filter(|item| may_be_suggested(item, focus))
        .collect();
    let suggested = match focus.goal_bytes {
        Some(bytes) => {
            found.goal = Some(Goal {
                bytes,
                short_by: bytes.saturating_sub(estimate(candidates.iter().copied())),
            });
            reaching(candidates, bytes)
        }
        None => with_few_questions(candidates, limits),
    };
    found.suggested = suggested.into_iter().map(|item| item.id.clone()).collect();
}

/// A chore cannot be undone, so the request has to name it. A topic or a goal does not.
fn may_be_suggested(item: &Item, focus: &Focus) -> bool {
    let Some(about) = CATALOG.about(&item.rule) else {
        return true;
    };
    !about.uninstalls && CATALOG.is_named(about, focus)
}

/// How much the person would miss it.
fn cost(item: &Item, knowledge: &Knowledge) -> (bool, Tier, u8) {
    let rank = match knowledge.rule(&item.rule) {
        _ if item.chore.is_some() => 5,
        Some(rule) if rule.superseded => 0,
        _ if item
            .project
            .as_ref()
            .is_some_and(|project| project.lock_file.is_some()) =>
        {
            1
        }
        // No download or build brings these back.
        Some(rule) if rule.proof.is_some() || rule.source.is_none() => 4,
        Some(rule) if rule.named_by.is_some() => 3,
        Some(_) | None => 2,
    };
    (
        item.in_use_by.is_some() || item.needs_privilege,
        item.tier,
        rank,
    )
}

fn reaching(cheapest_first: Vec<&Item>, goal: u64) -> Vec<&Item> {
    let mut reached = 0;
    let is_needed = |item: &&Item| {
        let is_short = reached < goal;
        reached += estimate([*item]);
        is_short
    };
    cheapest_first.into_iter().take_while(is_needed).collect()
}

/// All of L1, and the largest L2 rules for which there are questions left.
fn with_few_questions(items: Vec<&Item>, limits: Limits) -> Vec<&Item> {
    let is_asked = |item: &&Item| item.disposition != Disposition::Keep;
    let (mut chosen, l2): (Vec<&Item>, Vec<&Item>) = items
        .into_iter()
        .partition(|item| item.tier == Tier::L1 || !is_asked(item));
    let questions_about = |items: &[&Item]| {
        let asked = || items.iter().copied().filter(is_asked);
        let is_over = limits.are_exceeded_by(&asked().collect::<Vec<_>>());
        let has_permanent = asked().any(|item| item.disposition == Disposition::Permanent);
        let has_l1 = asked().any(|item| item.tier == Tier::L1);
        let has_offer =
            asked().any(|item| (item.tier, item.disposition) == (Tier::L1, Disposition::Trash));
        1 + [is_over, has_permanent, has_l1, has_offer]
            .into_iter()
            .filter(|&it| it)
            .count()
    };
    let mut by_rule: BTreeMap<&str, Vec<&Item>> = BTreeMap::new();
    l2.into_iter()
        .for_each(|item| by_rule.entry(&item.rule).or_default().push(item));
    let mut rules: Vec<Vec<&Item>> = by_rule.into_values().collect();
    rules.sort_by_key(|items| Reverse(estimate(items.iter().copied())));
    for (earlier, rule) in rules.into_iter().enumerate() {
        let with_it = [&chosen[..], &rule].concat();
        if questions_about(&with_it) + earlier + 1 > MOST_QUESTIONS {
            break;
        }
        chosen = with_it;
    }
    chosen
}
