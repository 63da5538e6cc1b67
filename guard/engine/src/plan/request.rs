//! Turns a request, with its paths and ids, into choices and the selector that narrows them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use cleanup_disk::with_links_followed;

use super::ids::{Ids, Meaning};
use crate::Context;
use crate::actions::{ACTORS, CATALOG, Choice, CopyGroup, Selector, Source, worktrees_under};
use crate::audit::Session;
use crate::discover::{Search, discover};
use crate::measure::dupes::all_groups;
use crate::model::{Error, Item, TargetKey};
use crate::rules::Focus;

/// What to plan. Every path is absolute.
#[derive(Default)]
pub struct PlanRequest {
    pub paths: Vec<PathBuf>,
    pub ids: Vec<String>,
    /// The extra copies under these folders are meant. With `ids`, only the copies that those name.
    pub dupes: Vec<PathBuf>,
    /// The worktrees under these folders are meant.
    pub worktrees: Vec<PathBuf>,
    /// What the run of this name left in place is meant.
    pub retry: Option<String>,
    pub except: Vec<PathOrId>,
    pub older_than_days: Option<u32>,
}

/// A word that names a row. It is an id if one is known by it, and otherwise a path.
pub struct PathOrId {
    pub as_given: String,
    pub as_path: PathBuf,
}

impl PlanRequest {
    pub(super) fn resolve(
        &self,
        context: Context<'_>,
        ids: &Ids,
    ) -> Result<(Vec<Choice>, Selector), Error> {
        let mut choices: Vec<Choice> = self
            .paths
            .iter()
            .map(|path| Source::path(path).into())
            .collect();
        choices.extend(self.copies(context, ids)?);
        for folder in &self.worktrees {
            let found = worktrees_under(context, &with_links_followed(folder), &[])?;
            choices.extend(found.into_iter().map(Choice::from));
        }
        self.rediscover_ids(context, ids)?;
        choices.extend(self.chosen_by_id(context, ids)?);
        if let Some(session) = &self.retry {
            choices.extend(left_in_place(context, session)?);
        }
        Ok((choices, self.selector(ids)))
    }

    /// Searches the `dupes` folders, which also makes the ids of their groups known.
    fn copies(&self, context: Context<'_>, ids: &Ids) -> Result<Vec<Choice>, Error> {
        let mut choices = Vec::new();
        if self.dupes.is_empty() {
            return Ok(choices);
        }
        let found = all_groups(context, &self.dupes)?;
        if found.gaps.cut.is_some() {
            return Err(Error::Interrupted);
        }
        for group in found.groups {
            let files: Arc<[PathBuf]> = group.paths.into();
            ids.of_group(&hex::encode(group.sha256), &files);
            if self.ids.is_empty() {
                choices.push(
                    CopyGroup {
                        files,
                        extras: None,
                        is_bulk: true,
                        is_stale: false,
                    }
                    .into(),
                );
            }
        }
        Ok(choices)
    }

    /// An id from another process can only be one that discovery gave, and it gives the same again.
    /// The quicker searches are tried first.
    fn rediscover_ids(&self, context: Context<'_>, ids: &Ids) -> Result<(), Error> {
        let mut ages = vec![self.older_than_days, None];
        ages.dedup();
        for older_than_days in ages {
            for wanted in [Vec::new(), CATALOG.apps_that_give_ids()] {
                if self
                    .ids
                    .iter()
                    .all(|id| meaning_of(id, context, ids).is_some())
                {
                    return Ok(());
                }
                let focus = Focus {
                    wanted,
                    ..Focus::default()
                };
                let search = Search {
                    focus,
                    older_than_days,
                    is_brief: true,
                    ..Search::default()
                };
                ids.of_discovery(&discover(context, &search)?);
            }
        }
        Ok(())
    }

    fn chosen_by_id(&self, context: Context<'_>, ids: &Ids) -> Result<Vec<Choice>, Error> {
        let mut choices = Vec::new();
        // The chosen copies of one group are planned together, so that one of the others stays.
        let mut extras_by_group: BTreeMap<Arc<[PathBuf]>, Vec<PathBuf>> = BTreeMap::new();
        for id in &self.ids {
            match meaning_of(id, context, ids).ok_or_else(|| Error::UnknownId(id.clone()))? {
                Meaning::Choices(meant) => choices.extend(meant),
                Meaning::Copies { group, chosen } => extras_by_group
                    .entry(group)
                    .or_default()
                    .extend_from_slice(&chosen),
            }
        }
        for (files, extras) in extras_by_group {
            choices.push(
                CopyGroup {
                    files,
                    extras: Some(extras),
                    is_bulk: false,
                    is_stale: false,
                }
                .into(),
            );
        }
        Ok(choices)
    }

    fn selector(&self, ids: &Ids) -> Selector {
        let mut selector = Selector::default();
        selector.older_than_days = self.older_than_days;
        for kept in &self.except {
            match ids.meaning(&kept.as_given) {
                Some(Meaning::Choices(choices)) => {
                    for choice in choices {
                        selector.keep(choice);
                    }
                }
                Some(Meaning::Copies { chosen, .. }) => selector.keep_paths(chosen.to_vec()),
                None => selector.keep_paths([kept.as_path.clone()]),
            }
        }
        selector
    }
}

/// Some sources have a fixed id, such as `trash`. Any other id has to have been handed out.
fn meaning_of(id: &str, context: Context<'_>, ids: &Ids) -> Option<Meaning> {
    let named = ACTORS
        .iter()
        .find_map(|actor| actor.source_named(id, context.environment));
    match named {
        Some(source) => Some(Meaning::Choices(vec![source.into()])),
        None => ids.meaning(id),
    }
}

fn left_in_place(context: Context<'_>, session: &str) -> Result<Vec<Choice>, Error> {
    let record = Session::open(context.environment, session)?.read()?;
    let keys: Vec<TargetKey> = record.left_in_place().collect();
    Ok(record
        .items_with(&keys)
        .values()
        .flat_map(Item::choices)
        .collect())
}
