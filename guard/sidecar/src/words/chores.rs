//! Chores, in words.

use cleanup_engine::chores::{About, CATALOG, Chore, Object};
use cleanup_engine::manifest::{Item, estimate};

use super::{Lang, named, quoted, say, size};

impl Lang {
    pub(super) fn chore_subject(self, item: &Item, chore: &Chore) -> String {
        let (path, names) = (named(&item.path), || {
            self.list(item.labels().into_iter().map(quoted))
        });
        match chore {
            Chore::Git { branch } => {
                say!(self, "chore-worktree", path = path, branch = quoted(branch))
            }
            Chore::Engine {
                object: Object::Container,
                ..
            } => say!(self, "chore-container", names = names()),
            Chore::Engine {
                object: Object::Image,
                ..
            } => say!(self, "chore-image", names = names()),
            Chore::Engine {
                object: Object::BuildCache,
                ids,
                ..
            } => {
                say!(self, "chore-build-cache", count = ids.len(), path = path)
            }
            Chore::Cleaner { .. } => {
                say!(self, "chore-cleaner", id = quoted(&item.rule), path = path)
            }
            Chore::Trash { oldest, .. } => {
                let day = oldest.map(|time| {
                    time.to_zoned_datetime(jiff::tz::TimeZone::system())
                        .date()
                        .to_string()
                });
                let day = day.unwrap_or_else(|| say!(self, "unknown"));
                say!(
                    self,
                    "chore-trash",
                    path = path,
                    count = item.targets.len(),
                    day = day
                )
            }
        }
    }

    /// A cleaner's whole list, since each entry goes for good, and what will be run.
    pub(super) fn chore_particulars(self, item: &Item, chore: &Chore) -> Vec<String> {
        let Chore::Cleaner {
            commands,
            keep_bytes,
            ..
        } = chore
        else {
            return Vec::new();
        };
        let list =
            (!item.names.is_empty()).then(|| self.list(item.names.iter().map(|name| quoted(name))));
        let kept = keep_bytes.map(|bytes| say!(self, "chore-keeps", size = size(bytes)));
        list.into_iter()
            .chain(kept)
            .chain(
                commands
                    .iter()
                    .map(|it| say!(self, "chore-runs", command = quoted(it))),
            )
            .collect()
    }

    /// Unknown is never shown as 0.
    pub fn size_of<'a>(self, items: impl IntoIterator<Item = &'a Item> + Clone) -> String {
        match (
            estimate(items.clone()),
            items.into_iter().any(|item| item.size_is_unknown),
        ) {
            (bytes, false) => size(bytes),
            (0, true) => say!(self, "chore-size-unknown"),
            (bytes, true) => say!(self, "chore-size-more", size = size(bytes)),
        }
    }

    pub fn item_size(self, item: &Item) -> String {
        self.size_if_known((!item.size_is_unknown).then_some(item.reclaimable_bytes))
    }

    /// The tool call that leads to a chore.
    pub fn way_to(self, about: &About) -> String {
        match about.app.as_str() {
            _ if about.is_planned_by_name() => say!(self, "chore-way-by-id", id = &about.id),
            cleanup_engine::chores::WORKTREES => say!(self, "chore-way-worktrees"),
            app => say!(self, "chore-way-by-topic", topic = app),
        }
    }

    /// A remedy's own words, after the chore that does the same.
    pub fn remedy(self, remedy: &cleanup_engine::rules::Remedy) -> String {
        let by_hand = cleanup_engine::inert(self.pick(&remedy.how));
        CATALOG
            .for_remedy(&remedy.id)
            .map_or(by_hand.clone(), |it| {
                say!(
                    self,
                    "chore-or-by-hand",
                    way = self.way_to(it),
                    how = by_hand
                )
            })
    }
}
