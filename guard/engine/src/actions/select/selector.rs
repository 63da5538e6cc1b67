//! The one place that says what a request leaves out: by folder, volume, age and exception.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use cleanup_disk::{mount_point, with_links_followed};

use super::{Choice, Part};
use crate::model::{Candidate, Item, Reason, Refusal, Target};
use crate::sandbox::days_ago;

/// What a request leaves out. The default leaves out nothing.
///
/// An actor may ask it early, to divide a folder or to pick a keeper. Whether it does or not, each
/// of its items passes through [`Selector::narrow`].
#[derive(Default)]
pub(crate) struct Selector {
    /// When there are any, only what lies under one of these is meant.
    pub under: Vec<PathBuf>,
    /// Only what lies on the volume that is mounted here is meant.
    pub volume: Option<PathBuf>,
    /// The items with these ids must stay.
    pub except_ids: Vec<String>,
    pub older_than_days: Option<u32>,
    except: Vec<PathBuf>,
    /// `except` with its links followed, as the paths of items are. It is worked out on first use.
    kept: OnceCell<BTreeSet<PathBuf>>,
}

impl Selector {
    /// Returns the paths that must stay.
    pub fn except(&self) -> &[PathBuf] {
        &self.except
    }

    pub fn keep_paths(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.except.extend(paths);
        self.kept.take();
    }

    /// Adds what `choice` stands for to what must stay.
    pub fn keep(&mut self, choice: Choice) {
        match choice.part {
            Part::All => self.keep_paths([choice.source.place]),
            Part::Item { id, .. } => self.except_ids.push(id),
            Part::Members { folder, .. } => self.keep_paths([folder]),
            Part::Copies(group) => self.keep_paths(group.chosen().to_vec()),
        }
    }

    /// Returns a path that must stay and that is `path`, holds it or lies under it.
    pub fn kept_at(&self, path: &Path) -> Option<&Path> {
        let kept = self.kept.get_or_init(|| {
            self.except
                .iter()
                .map(|path| with_links_followed(path))
                .collect()
        });
        if kept.is_empty() {
            return None;
        }
        let above = path.ancestors().find_map(|folder| kept.get(folder));
        // In the order of paths, whatever lies under a folder comes right after it.
        let below = || {
            kept.range(path.to_owned()..)
                .next()
                .filter(|next| next.starts_with(path))
        };
        above.or_else(below).map(PathBuf::as_path)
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

    pub(in crate::actions) fn is_old_enough(&self, target: &Target) -> bool {
        has_age(target, self.older_than_days)
    }

    /// Cuts `item` down to the targets that are meant, or refuses it if nothing of it may go.
    ///
    /// `earlier` are the items that were found before it.
    pub fn narrow(&self, item: Item, earlier: &[Item]) -> Candidate {
        let mut item = self.without_exceptions(item)?;
        let is_reached = self.reaches(&item.path);
        let age = item.older_than_days.max(self.older_than_days);
        item.older_than_days = age;
        item.retain_targets(|target| {
            is_reached && self.holds(&target.path) && has_age(target, age)
        });
        if item.targets.is_empty() {
            return Err(nothing_selected(&item));
        }
        item.actor().yield_to(&mut item, earlier)?;
        Ok(item)
    }

    fn without_exceptions(&self, mut item: Item) -> Candidate {
        if self.except_ids.contains(&item.id) {
            return Err(item.refused(Reason::Excepted, item.id.as_ref()));
        }
        let Some(kept) = self.kept_at(&item.path) else {
            return Ok(item);
        };
        // Only a list can do without some of its targets.
        let had_targets = !item.targets.is_empty();
        if item.is_list() {
            item.targets
                .retain(|target| self.kept_at(&target.path).is_none());
        }
        if !item.is_list() || (had_targets && item.targets.is_empty()) {
            return Err(item.refused(Reason::Excepted, kept));
        }
        Ok(item)
    }
}

fn has_age(target: &Target, days: Option<u32>) -> bool {
    days.is_none_or(|days| target.last_modified <= days_ago(days))
}

fn nothing_selected(item: &Item) -> Refusal {
    if !item.can_be_undone() {
        return item.refused(Reason::EmptySet, &item.path);
    }
    let reason = if item.is_list() {
        Reason::EmptySet
    } else {
        Reason::TooNew
    };
    Refusal {
        covered_by: Some(item.rule().to_owned()),
        ..item.refused(reason, &item.path)
    }
}

/// Whether one of the paths is, or lies under, the other.
pub(in crate::actions) fn overlap(one: &Path, other: &Path) -> bool {
    one.starts_with(other) || other.starts_with(one)
}

#[test]
fn what_must_stay_is_found_at_above_and_below_a_path() {
    let top = std::path::absolute("/no-such-folder").unwrap();
    let mut selector = Selector::default();
    selector.keep_paths([top.join("a/b"), top.join("a-z")]);
    for overlapping in ["a", "a/b", "a/b/c"] {
        assert_eq!(
            selector.kept_at(&top.join(overlapping)),
            Some(&*top.join("a/b"))
        );
    }
    for apart in ["a/c", "a/bb", "b"] {
        assert_eq!(selector.kept_at(&top.join(apart)), None);
    }
}
