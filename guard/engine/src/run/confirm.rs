//! Step 6. Only this module can make a [`Confirmed`], and only from a person's answers.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use cleanup_disk::Presence;

use super::Frozen;
use crate::audit::{Event, Key, Record, Session};
use crate::environment::config::Limits;
use crate::manifest::{Disposition, Item, Target, Tier};
use crate::{Context, Error};

/// A channel to the person that no model can write to.
pub trait Person {
    /// Anything but a clear yes, given after the prompt was shown, is `false`.
    fn agrees(&mut self, prompt: &Prompt) -> bool;
}

/// A question in the person's language.
pub struct Prompt {
    pub text: String,
    /// The same question with every file named, when `text` names only the largest.
    pub unabridged: Option<String>,
    pub is_irreversible: bool,
}

/// The items in a question about the trash hold only the targets that it is about.
#[derive(Clone, Copy)]
pub enum Question<'a> {
    /// The manifest is larger than the configured limits.
    OverLimits(&'a [&'a Item]),
    Regenerating(&'a [&'a Item]),
    /// All of one L2 rule.
    WithConsequence(&'a [&'a Item]),
    OwnData(&'a Item),
    Permanent(&'a [&'a Item]),
    /// The offer that ends a run.
    FreeNow(&'a [&'a Item]),
    Purge(&'a [&'a Item]),
    Restore(&'a [&'a Item]),
}

impl<'a> Question<'a> {
    pub fn items(&self) -> &[&'a Item] {
        match self {
            Question::OwnData(item) => std::slice::from_ref(item),
            Question::OverLimits(items)
            | Question::Regenerating(items)
            | Question::WithConsequence(items)
            | Question::Permanent(items)
            | Question::FreeNow(items)
            | Question::Purge(items)
            | Question::Restore(items) => items,
        }
    }

    pub fn is_irreversible(&self) -> bool {
        matches!(
            self,
            Question::Permanent(_) | Question::FreeNow(_) | Question::Purge(_)
        )
    }
}

/// The person's answers. No `Clone`, `Default` or `Deserialize`: a yes is spent once.
pub struct Confirmed {
    record: Record,
    accepted: Vec<Key>,
    unaccepted: Vec<Key>,
}

impl Confirmed {
    /// The same answers, less the targets that have left the trash by `now`.
    pub(super) fn still_in_trash(mut self, now: Record) -> Confirmed {
        self.accepted.retain(|key| now.slots.contains_key(key));
        self.unaccepted.retain(|key| now.slots.contains_key(key));
        Confirmed {
            record: now,
            ..self
        }
    }

    /// Gives the run back if nothing was accepted.
    pub(super) fn unless_declined(self) -> Result<Confirmed, Box<Record>> {
        if self.accepted.is_empty() {
            Err(self.record.into())
        } else {
            Ok(self)
        }
    }

    /// The run, then the targets with a yes, then those without.
    pub(super) fn spend(self) -> (Record, Vec<Key>, Vec<Key>) {
        (self.record, self.accepted, self.unaccepted)
    }
}

pub struct Interview<'a, 'p> {
    pub context: Context<'a>,
    pub session: &'a Session<'a>,
    pub person: &'a mut (dyn Person + 'p),
}

impl Interview<'_, '_> {
    fn ask(&mut self, question: Question<'_>) -> Result<bool, Error> {
        let is_cancelled = || self.context.control.is_cancelled();
        if question.items().is_empty() || is_cancelled() {
            return Ok(false);
        }
        let prompt = self.context.narrator.question(&question, self.session);
        let items = question
            .items()
            .iter()
            .map(|item| item.id.clone())
            .collect();
        self.session.record([Event::Question {
            text: prompt.text.clone(),
            items,
        }])?;
        // A yes that arrives after a cancellation answers nothing.
        let yes = self.person.agrees(&prompt) && !is_cancelled();
        self.session.record([Event::Answer { yes }])?;
        Ok(yes)
    }

    pub(super) fn manifest(
        mut self,
        Frozen(record): Frozen,
        chosen: Option<&BTreeSet<Key>>,
        limits: Limits,
    ) -> Result<Confirmed, Error> {
        let is_chosen = |key: &Key| chosen.is_none_or(|chosen| chosen.contains(key));
        let mut items: Vec<Cow<'_, Item>> =
            record.manifest.items.iter().map(Cow::Borrowed).collect();
        for key in record
            .keys()
            .filter(|key| !is_chosen(key))
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
        {
            items[key.item].to_mut().targets.remove(key.target);
        }
        items
            .iter_mut()
            .filter(|item| matches!(item, Cow::Owned(_)))
            .for_each(|item| item.to_mut().recount());
        let is_movable =
            |item: &&Item| item.disposition != Disposition::Keep && !item.targets.is_empty();
        let movable: Vec<&Item> = items.iter().map(AsRef::as_ref).filter(is_movable).collect();
        let is_over = limits.are_exceeded_by(&movable);
        let mut agreed = if is_over && !self.ask(Question::OverLimits(&movable))? {
            Vec::new()
        } else {
            self.by_tier(&movable)?
        };

        let is_permanent = |item: &Item| item.disposition == Disposition::Permanent;
        let permanent: Vec<&Item> = agreed
            .iter()
            .copied()
            .filter(|item| is_permanent(item))
            .collect();
        if !self.ask(Question::Permanent(&permanent))? {
            agreed.retain(|item| !is_permanent(item));
        }
        // By address: an id is short, and two items could be made to share one.
        let agreed: std::collections::HashSet<*const Item> =
            agreed.into_iter().map(std::ptr::from_ref).collect();
        let is_agreed =
            |key: &Key| is_chosen(key) && agreed.contains(&std::ptr::from_ref(&*items[key.item]));
        let (accepted, unaccepted) = record.keys().partition(is_agreed);
        Ok(Confirmed {
            record,
            accepted,
            unaccepted,
        })
    }

    fn by_tier<'i>(&mut self, items: &[&'i Item]) -> Result<Vec<&'i Item>, Error> {
        let (mut regenerating, mut by_rule, mut own) =
            (Vec::new(), BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for &item in items {
            match item.tier {
                Tier::L1 => regenerating.push(item),
                Tier::L2 => by_rule.entry(&item.rule).or_default().push(item),
                Tier::L3 => own.push(item),
                Tier::L0 => {}
            }
        }
        let mut agreed = Vec::new();
        if self.ask(Question::Regenerating(&regenerating))? {
            agreed.extend(regenerating);
        }
        for group in by_rule.into_values() {
            if self.ask(Question::WithConsequence(&group))? {
                agreed.extend(group);
            }
        }
        for item in own {
            if self.ask(Question::OwnData(item))? {
                agreed.push(item);
            }
        }
        Ok(agreed)
    }

    /// One question about targets that are in the trash. `keys` are in order.
    pub(super) fn trashed(
        mut self,
        record: Record,
        keys: Vec<Key>,
        question: impl for<'q> FnOnce(&'q [&'q Item]) -> Question<'q>,
    ) -> Result<Confirmed, Error> {
        let narrowed = |keys: &[Key]| {
            let mut item = record.manifest.items[keys[0].item].clone();
            let as_moved = |key: &Key| Target {
                reclaimable_bytes: record.disk_bytes_of(*key),
                ..item.targets[key.target].clone()
            };
            item.targets = keys.iter().map(as_moved).collect();
            item.recount();
            item
        };
        // What has left the trash by other means, or cannot be seen in it, is not asked about, and so cannot be accepted.
        let is_there = |key: &Key| record.presence_in_trash(*key) == Presence::Here;
        let (keys, absent): (Vec<Key>, Vec<Key>) = keys.into_iter().partition(is_there);
        let items: Vec<Item> = keys
            .chunk_by(|a, b| a.item == b.item)
            .map(narrowed)
            .collect();
        let yes = self.ask(question(&items.iter().collect::<Vec<_>>()))?;
        let (accepted, unaccepted) = if yes {
            (keys, absent)
        } else {
            (Vec::new(), [keys, absent].concat())
        };
        Ok(Confirmed {
            record,
            accepted,
            unaccepted,
        })
    }
}
