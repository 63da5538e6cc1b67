//! Step 6. Only this module can make a [`Confirmed`], and only from a person's answers.

use std::collections::{BTreeMap, BTreeSet};

use cleanup_disk::Presence;

use crate::Context;
use crate::actions::exceed_limits;
use crate::audit::{Event, Narrator, Record, Session, Stage};
use crate::environment::config::ManifestLimits;
use crate::model::{Error, Item, ManifestFault, Prompt, Question, TargetKey, Tier};

/// A channel to the person that no model can write to.
pub trait Person {
    /// Anything but a clear yes, given after the prompt was shown, is `false`.
    fn agrees(&mut self, prompt: &Prompt) -> bool;
}

/// A manifest that is as it was planned, for this machine and user, unexpired and unspent.
pub(super) struct Frozen(Record);

pub(super) enum ManifestState {
    Frozen(Frozen),
    Empty(Record),
    /// It has been applied, at least in part.
    Spent(Record),
}

impl Frozen {
    pub fn check(session: &Session<'_>, record: Record) -> Result<ManifestState, Error> {
        if let Some(fault) = record.fault {
            return Err(session.error(fault));
        }
        match record.stage {
            Stage::Planned if record.manifest.items.is_empty() => Ok(ManifestState::Empty(record)),
            Stage::Planned => Ok(ManifestState::Frozen(Frozen(record))),
            Stage::Unfinished | Stage::Applied => Ok(ManifestState::Spent(record)),
            Stage::Expired => Err(session.error(ManifestFault::Expired)),
            Stage::Legacy => Err(session.error(ManifestFault::Legacy)),
        }
    }

    pub fn into_record(self) -> Record {
        self.0
    }
}

/// The person's answers. It has no `Clone`, `Default` or `Deserialize`, so a yes is spent once.
pub(super) struct Confirmed(Answers);

pub(super) struct Answers {
    pub record: Record,
    pub accepted: Vec<TargetKey>,
    pub unaccepted: Vec<TargetKey>,
}

impl Confirmed {
    pub fn has_a_yes(&self) -> bool {
        !self.0.accepted.is_empty()
    }

    /// Returns the same answers, less the targets that have left the trash by `now`.
    pub fn still_in_trash(self, now: Record) -> Confirmed {
        let mut answers = self.0;
        answers.accepted.retain(|key| now.slots.contains_key(key));
        answers.unaccepted.retain(|key| now.slots.contains_key(key));
        answers.record = now;
        Confirmed(answers)
    }

    pub fn spend(self) -> Answers {
        self.0
    }
}

/// Asks one person about one run, and journals each question and answer.
pub(super) struct Interview<'a, 'p> {
    pub context: Context<'a>,
    pub narrator: &'a dyn Narrator,
    pub session: &'a Session<'a>,
    pub person: &'a mut (dyn Person + 'p),
}

/// Items, each with its place in the manifest. An id would not do to tell them apart: it is short,
/// and two items could be made to share one.
type Group<'i> = Vec<(usize, &'i Item)>;

impl Interview<'_, '_> {
    /// Asks about every target of a manifest, or about those that are `chosen`.
    pub fn about_manifest(
        &mut self,
        frozen: Frozen,
        chosen: Option<&BTreeSet<TargetKey>>,
        limits: ManifestLimits,
    ) -> Result<Confirmed, Error> {
        let record = frozen.0;
        let is_chosen = |key: &TargetKey| chosen.is_none_or(|chosen| chosen.contains(key));
        let keys: Vec<TargetKey> = record.manifest.keys().filter(is_chosen).collect();
        let items = record.items_with(&keys);
        let is_movable = |item: &Item| !item.needs_privilege() && !item.targets.is_empty();
        let movable: Group<'_> = items
            .iter()
            .filter(|(_, item)| is_movable(item))
            .map(|(index, item)| (*index, item))
            .collect();

        let agreed = self.agreed_among(movable, limits)?;
        let agreed: BTreeSet<usize> = agreed.iter().map(|(index, _)| *index).collect();
        let is_agreed = |key: &TargetKey| is_chosen(key) && agreed.contains(&key.item);
        let (accepted, unaccepted) = record.manifest.keys().partition(is_agreed);
        Ok(Confirmed(Answers {
            record,
            accepted,
            unaccepted,
        }))
    }

    /// Asks one question about targets that are in the trash. `keys` have to be in order.
    pub fn about_trashed(
        &mut self,
        record: Record,
        keys: Vec<TargetKey>,
        question: impl for<'q> FnOnce(&'q [&'q Item]) -> Question<'q>,
    ) -> Result<Confirmed, Error> {
        // What has left the trash by other means, or cannot be seen in it, is not asked about, and
        // so cannot be accepted.
        let (mut accepted, absent): (Vec<_>, Vec<_>) = keys
            .into_iter()
            .partition(|key| record.presence_in_trash(*key) == Presence::Here);
        let items = record.items_with(&accepted);
        let mut unaccepted = Vec::new();
        if !self.ask(question(&Vec::from_iter(items.values())))? {
            unaccepted.append(&mut accepted);
        }
        unaccepted.extend(absent);
        Ok(Confirmed(Answers {
            record,
            accepted,
            unaccepted,
        }))
    }

    fn agreed_among<'i>(
        &mut self,
        items: Group<'i>,
        limits: ManifestLimits,
    ) -> Result<Group<'i>, Error> {
        let all = listed(&items);
        if exceed_limits(&all, limits) && !self.ask(Question::OverLimits(&all))? {
            return Ok(Group::new());
        }
        let mut agreed = self.agreed_by_tier(items)?;

        let mut permanent = listed(&agreed);
        permanent.retain(|item| item.is_permanent());
        if !self.ask(Question::Permanent(&permanent))? {
            agreed.retain(|(_, item)| !item.is_permanent());
        }
        Ok(agreed)
    }

    /// Asks once about L1, once about each L2 rule, and once about each L3 item.
    fn agreed_by_tier<'i>(&mut self, items: Group<'i>) -> Result<Group<'i>, Error> {
        let mut regenerating = Group::new();
        let mut by_rule: BTreeMap<&str, Group<'i>> = BTreeMap::new();
        let mut own = Group::new();
        for (index, item) in items {
            let group = match item.tier {
                Tier::L1 => &mut regenerating,
                Tier::L2 => by_rule.entry(item.rule()).or_default(),
                Tier::L3 => &mut own,
                Tier::L0 => continue,
            };
            group.push((index, item));
        }

        let mut agreed = Group::new();
        if self.ask(Question::Regenerating(&listed(&regenerating)))? {
            agreed.extend(regenerating);
        }
        for group in by_rule.into_values() {
            if self.ask(Question::WithConsequence(&listed(&group)))? {
                agreed.extend(group);
            }
        }
        for (index, item) in own {
            if self.ask(Question::OwnData(item))? {
                agreed.push((index, item));
            }
        }
        Ok(agreed)
    }

    /// A question about nothing is not asked, and counts as a no.
    fn ask(&mut self, question: Question<'_>) -> Result<bool, Error> {
        let control = self.context.control;
        if question.items().is_empty() || control.is_cancelled() {
            return Ok(false);
        }
        let prompt = self.narrator.question(&question, self.session);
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
        let yes = self.person.agrees(&prompt) && !control.is_cancelled();
        self.session.record([Event::Answer { yes }])?;
        Ok(yes)
    }
}

fn listed<'i>(group: &Group<'i>) -> Vec<&'i Item> {
    group.iter().map(|(_, item)| *item).collect()
}
