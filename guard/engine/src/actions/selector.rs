//! The one place where a request is narrowed: by id, by members, by folder, by age and by exception.
//!
//! Every item of every kind passes through [`Selector::narrow`], so no kind can be wider than what
//! was chosen.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use cleanup_disk::{mount_point, with_links_followed};

use super::{ACTORS, Actor, CopyGroup, ItemBuilder};
use crate::model::{Candidate, Error, Item, Reason, Refusal, SpelledPath, Target, Tier};
use crate::sandbox::days_ago;

/// Something that an actor can inspect: a path, an engine's socket, or the id of a cleaner.
#[derive(Clone)]
pub(crate) struct Source {
    pub(super) actor: &'static dyn Actor,
    pub place: PathBuf,
}

/// One thing that was asked for.
#[derive(Clone)]
pub(crate) struct Choice {
    pub(super) source: Source,
    pub(super) part: Part,
}

/// How much of a source is meant.
#[derive(Clone)]
pub(super) enum Part {
    All,
    /// Only the item with this id.
    Item(String),
    /// Only these targets of the list in `folder`. What has arrived there since is not meant.
    Members {
        folder: PathBuf,
        members: HashSet<SpelledPath>,
    },
    Copies(CopyGroup),
}

/// What a request leaves out. The default leaves out nothing.
#[derive(Clone, Default)]
pub(crate) struct Selector {
    /// When there are any, only what lies under one of these is meant.
    pub under: Vec<PathBuf>,
    /// Only what lies on the volume that is mounted here is meant.
    pub volume: Option<PathBuf>,
    /// These paths must stay.
    pub except: Vec<PathBuf>,
    /// The items with these ids must stay.
    pub except_ids: Vec<String>,
    pub older_than_days: Option<u32>,
}

/// What is asked of one source, with all the choices that name it put together.
pub(crate) struct Inspection<'a> {
    pub place: &'a Path,
    /// When there are ids, only those items are wanted, and sizes are for just those going.
    pub ids: Option<BTreeSet<&'a str>>,
    members: Option<HashSet<&'a SpelledPath>>,
    pub copies: Vec<&'a CopyGroup>,
    pub selector: &'a Selector,
    /// The items that were found before this source was inspected.
    pub earlier: &'a [Item],
}

impl Source {
    pub(super) fn new(actor: &'static dyn Actor, place: impl Into<PathBuf>) -> Source {
        Source {
            actor,
            place: place.into(),
        }
    }

    fn rank(&self) -> Option<usize> {
        ACTORS
            .iter()
            .position(|actor| actor.name() == self.actor.name())
    }

    /// Returns all that the source has now, before any narrowing.
    pub fn inspect(
        &self,
        builder: &mut ItemBuilder<'_>,
        selector: &Selector,
    ) -> Result<Vec<Candidate>, Error> {
        self.inspect_for(builder, &Inspection::of_all(&self.place, selector))
    }

    fn inspect_for(
        &self,
        builder: &mut ItemBuilder<'_>,
        asked: &Inspection<'_>,
    ) -> Result<Vec<Candidate>, Error> {
        let mut candidates = self.actor.inspect(builder, asked)?;
        builder.check_not_interrupted()?;
        candidates.retain(|candidate| match candidate {
            Ok(item) => asked.wants_id(&item.id),
            Err(_) => true,
        });
        Ok(candidates)
    }
}

impl From<Source> for Choice {
    fn from(source: Source) -> Choice {
        Choice {
            source,
            part: Part::All,
        }
    }
}

impl Choice {
    /// Chooses the one item of `source` that has the id of `item`.
    pub(super) fn item(source: Source, item: &Item) -> Choice {
        Choice {
            source,
            part: Part::Item(item.id.clone()),
        }
    }

    /// Chooses the targets that `list` has now. Its id would not do, as that changes with them.
    pub(super) fn members(source: Source, list: &Item) -> Choice {
        let members = list.targets.iter().map(|target| target.path.clone());
        let part = Part::Members {
            folder: list.path.0.clone(),
            members: members.collect(),
        };
        Choice { source, part }
    }
}

impl<'a> Inspection<'a> {
    pub(super) fn of_all(place: &'a Path, selector: &'a Selector) -> Inspection<'a> {
        Inspection {
            place,
            ids: None,
            members: None,
            copies: Vec::new(),
            selector,
            earlier: &[],
        }
    }

    /// Puts together choices of one source. Each of them is honoured, so the widest decides.
    fn of(choices: &[&'a Choice], selector: &'a Selector, earlier: &'a [Item]) -> Inspection<'a> {
        let mut asked = Inspection::of_all(&choices[0].source.place, selector);
        asked.earlier = earlier;
        let mut ids = BTreeSet::new();
        let mut listed = HashSet::new();
        let mut wants_all = false;
        for choice in choices {
            match &choice.part {
                Part::All => wants_all = true,
                Part::Item(id) => _ = ids.insert(id.as_str()),
                Part::Members { members, .. } => listed.extend(members),
                Part::Copies(group) => asked.copies.push(group),
            }
        }
        let has_lists = choices
            .iter()
            .any(|choice| matches!(choice.part, Part::Members { .. }));
        if !wants_all {
            asked.ids = Some(ids).filter(|ids| !ids.is_empty());
            asked.members = has_lists.then_some(listed);
        }
        asked
    }

    pub(super) fn wants_id(&self, id: &str) -> bool {
        self.ids.as_ref().is_none_or(|ids| ids.contains(id))
    }

    fn wants(&self, target: &Target) -> bool {
        self.members
            .as_ref()
            .is_none_or(|members| members.contains(&target.path))
    }
}

impl Selector {
    /// Adds what `choice` stands for to what must stay.
    pub fn keep(&mut self, choice: Choice) {
        match choice.part {
            Part::All => self.except.push(choice.source.place),
            Part::Item(id) => self.except_ids.push(id),
            Part::Members { folder, .. } => self.except.push(folder),
            Part::Copies(group) => self.except.extend_from_slice(group.chosen()),
        }
    }

    /// Whether `path` lies under one of the folders that are meant.
    pub fn holds(&self, path: &Path) -> bool {
        self.under.is_empty() || self.under.iter().any(|folder| path.starts_with(folder))
    }

    /// Whether something that is meant could lie at or under `place`.
    pub fn reaches(&self, place: &Path) -> bool {
        let leads_to_folder = self.under.iter().any(|folder| folder.starts_with(place));
        let is_on_volume = || {
            self.volume
                .as_ref()
                .is_none_or(|volume| mount_point(place) == *volume)
        };
        (self.holds(place) || leads_to_folder) && is_on_volume()
    }

    pub(super) fn is_old_enough(&self, target: &Target) -> bool {
        self.older_than_days
            .is_none_or(|days| target.last_modified <= days_ago(days))
    }

    /// Returns the exceptions with their links followed, as the paths of items are.
    pub(super) fn kept_paths(&self) -> impl Iterator<Item = PathBuf> {
        self.except.iter().map(|path| with_links_followed(path))
    }

    /// Cuts `item` down to the targets that are meant, or refuses it if nothing of it may go.
    pub fn narrow(&self, mut item: Item, earlier: &[Item]) -> Candidate {
        // The guard has divided files around the exceptions. A chore cannot be divided.
        if !item.can_be_undone()
            && let Some(kept) = self.kept_paths().find(|kept| overlap(kept, &item.path))
        {
            return Err(item.refused(Reason::Excepted, &kept));
        }
        if self.except_ids.contains(&item.id) {
            return Err(item.refused(Reason::Excepted, item.id.as_ref()));
        }

        item.retain_targets(|target| self.holds(&target.path) && self.is_old_enough(target));
        if item.targets.is_empty() {
            let reason = if item.is_list() {
                Reason::EmptySet
            } else {
                Reason::TooNew
            };
            return Err(Refusal {
                covered_by: Some(item.rule().to_owned()),
                ..item.refused(reason, &item.path)
            });
        }

        item.actor().yield_to(&mut item, earlier)?;
        Ok(item)
    }

    /// Looks at each choice as it stands now, and returns what may go and what is left out.
    pub fn select(
        &self,
        builder: &mut ItemBuilder<'_>,
        choices: &[Choice],
    ) -> Result<(Vec<Item>, Vec<Refusal>), Error> {
        let mut items = Vec::new();
        let mut refused = Vec::new();
        for choices in self.by_source(choices) {
            let asked = Inspection::of(&choices, self, &items);
            for candidate in self.select_from(builder, &choices[0].source, &asked)? {
                match candidate {
                    Ok(item) => items.push(item),
                    Err(refusal) => refused.push(refusal),
                }
            }
        }
        Ok((items, refused))
    }

    /// Groups the choices by source, in the order of the actors and then in the order given.
    fn by_source<'a>(&self, choices: &'a [Choice]) -> Vec<Vec<&'a Choice>> {
        let mut groups: Vec<Vec<&Choice>> = Vec::new();
        let mut positions = HashMap::new();
        for choice in choices {
            if matches!(&choice.part, Part::Item(id) if self.except_ids.contains(id)) {
                continue;
            }
            let source = (choice.source.actor.name(), &choice.source.place);
            let position = *positions.entry(source).or_insert(groups.len());
            if position == groups.len() {
                groups.push(Vec::new());
            }
            groups[position].push(choice);
        }
        groups.sort_by_cached_key(|group| group[0].source.rank());
        groups
    }

    fn select_from(
        &self,
        builder: &mut ItemBuilder<'_>,
        source: &Source,
        asked: &Inspection<'_>,
    ) -> Result<Vec<Candidate>, Error> {
        let inspected = source.inspect_for(builder, asked)?;
        let missing = missing_chores(source, asked, &inspected);

        let mut candidates = Vec::new();
        for candidate in inspected {
            candidates.push(candidate.and_then(|mut item| {
                item.targets.retain(|target| asked.wants(target));
                self.narrow(item, asked.earlier)
            }));
        }
        drop_idle_refusals(&mut candidates);
        candidates.extend(missing.into_iter().map(Err));
        Ok(candidates)
    }
}

/// Whether one of the paths is, or lies under, the other.
pub(super) fn overlap(one: &Path, other: &Path) -> bool {
    one.starts_with(other) || other.starts_with(one)
}

/// Refuses each chore that was asked for and has nothing left to do, so that none vanishes unsaid.
fn missing_chores(source: &Source, asked: &Inspection<'_>, found: &[Candidate]) -> Vec<Refusal> {
    let is_explained = found.iter().any(Result::is_err);
    if source.actor.undo().is_some() || is_explained {
        return Vec::new();
    }
    let nothing_to_do = Refusal::new(asked.place, Tier::L3, Reason::ChoreNone);
    let Some(ids) = &asked.ids else {
        return if found.is_empty() {
            vec![nothing_to_do]
        } else {
            Vec::new()
        };
    };
    ids.iter()
        .filter(|id| found.iter().flatten().all(|item| item.id != **id))
        .map(|id| nothing_to_do.clone().about(id))
        .collect()
}

/// A folder can have several sets. That one is empty is worth telling only if they all are, and
/// then only once.
fn drop_idle_refusals(candidates: &mut Vec<Candidate>) {
    let was_emptied = |candidate: &Candidate| {
        candidate
            .as_ref()
            .is_err_and(|refusal| refusal.covered_by.is_some())
    };
    let is_empty_set = |candidate: &Candidate| {
        candidate
            .as_ref()
            .is_err_and(|refusal| refusal.reason == Reason::EmptySet)
    };
    if candidates.iter().flatten().any(Item::is_list) {
        candidates.retain(|candidate| !was_emptied(candidate));
    }
    candidates.dedup_by(|one, other| is_empty_set(one) && is_empty_set(other));
}
