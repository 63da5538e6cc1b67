//! Asks each actor what it has that no rule's place shows: worktrees, images, the trash and so on.

use super::Discovery;
use crate::actions::{ACTORS, ItemBuilder, Selector};
use crate::model::{Error, Reason, Refusal};
use crate::rules::Focus;

impl Discovery {
    /// This comes after the places, since files win where both would count the same bytes.
    pub(super) fn add_chores(
        &mut self,
        builder: &mut ItemBuilder<'_>,
        focus: &Focus,
        selector: &Selector,
    ) -> Result<(), Error> {
        let mut sources = Vec::new();
        for actor in ACTORS {
            for lead in actor.sources(builder, focus, selector)? {
                match lead.source {
                    Ok(source) => sources.push((lead.name, source)),
                    Err(refusal) => self.add_refusal_of(&lead.name, refusal),
                }
            }
        }
        // Named folders that overlap lead to the same source twice.
        sources.sort_by_cached_key(|(name, source)| (name.clone(), source.place.clone()));
        sources.dedup_by(|one, other| one.0 == other.0 && one.1.place == other.1.place);

        for (name, source) in sources {
            for candidate in source.inspect(builder, selector)? {
                match candidate {
                    // A chore is offered only to a search that covers all of its place.
                    Ok(item) if selector.holds(&item.path) => {
                        if let Ok(item) = selector.narrow(item, &self.items, builder) {
                            self.add(item);
                        }
                    }
                    Err(refusal) if is_worth_telling(&refusal, selector) => {
                        self.add_refusal_of(&name, refusal)
                    }
                    Ok(_) | Err(_) => {}
                }
            }
        }
        Ok(())
    }

    fn add_refusal_of(&mut self, name: &str, refusal: Refusal) {
        match refusal.reason {
            Reason::Unavailable => self.unavailable.push(name.into()),
            Reason::Unanswered(_) => self.inaccessible.push(refusal),
            _ => self.skipped.push(refusal),
        }
    }
}

/// Where a source gave no answer, there is no telling whether its store is in the search.
fn is_worth_telling(refusal: &Refusal, selector: &Selector) -> bool {
    matches!(refusal.reason, Reason::Unavailable | Reason::Unanswered(_))
        || selector.reaches(&refusal.path)
}
