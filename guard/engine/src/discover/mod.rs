//! Step 2: finds what could go. It only reads, and proposes only L1 and L2.

mod breakdown;
mod chores;
mod places;
mod remedies;
mod search;
mod suggest;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Instant;

use cleanup_disk::mount_point;
use cleanup_disk::survey::Limits;

use crate::Context;
use crate::actions::{ItemBuilder, Selector, counted_once};
use crate::model::{Error, Item, Refusal};
pub use breakdown::VolumeBreakdown;
pub use remedies::Explained;
pub use search::Search;
pub use suggest::{AppShare, Goal};

#[derive(Default)]
pub struct Discovery {
    /// The proposals, by app and largest first. With a goal, the cheapest losses come first.
    pub items: Vec<Item>,
    pub apps: Vec<AppShare>,
    /// The ids of the items to start with: those that reach the goal, or else take few questions.
    pub suggested: BTreeSet<String>,
    pub goal: Option<Goal>,
    /// The person's own things that are worth a look, such as chat videos. They are never proposed.
    pub own: Vec<Item>,
    /// Large things that a move cannot clean, with what can.
    pub explained: Vec<Explained>,
    pub breakdown: Option<VolumeBreakdown>,
    /// Folders that seem to hold projects, to ask the person about.
    pub project_folders: Vec<PathBuf>,
    /// What the search and its request said to leave alone.
    pub kept: Vec<PathBuf>,
    pub examined: Vec<PathBuf>,
    /// The parts of the examined places that are held back.
    pub skipped: Vec<Refusal>,
    pub inaccessible: Vec<Refusal>,
    /// The apps that have no place on this machine, and the cleaners and engines that it lacks.
    pub unavailable: Vec<String>,
    /// Whether some processes could not be looked into.
    pub has_unseen_processes: bool,
}

pub fn discover(context: Context<'_>, search: &Search) -> Result<Discovery, Error> {
    let deadline = search
        .timeout
        .and_then(|timeout| Instant::now().checked_add(timeout));
    let selector = search.selector(context.environment)?;
    let focus = &search.focus;
    let mut builder = ItemBuilder::new(context)?;

    let mut found = Discovery::default();
    found.add_places(&mut builder, focus, &selector)?;
    found.items = counted_once(found.items, context.control);
    found.own = counted_once(found.own, context.control);

    // Asking other programs and measuring their stores takes long, so a bare discovery does
    // neither.
    let volume = volume_in_question(context, search, &selector);
    let is_thorough = volume.is_some() || !selector.under.is_empty() || !focus.wanted.is_empty();
    if is_thorough {
        found.add_chores(&mut builder, focus, &selector)?;
    }

    let limits = context.environment.config()?.limits;
    found.arrange(&builder.classifier.knowledge, focus, limits);

    if is_thorough && !search.is_brief {
        let walk_limits = Limits {
            deadline,
            ..Limits::default()
        };
        found.explained = remedies::explain(&mut builder, focus, &selector, walk_limits)?;
        found.breakdown = volume.and_then(|volume| {
            VolumeBreakdown::of(
                context,
                volume,
                &found.items,
                selector.except(),
                walk_limits,
            )
        });
    }
    found.has_unseen_processes = builder.processes.is_partial();
    found.kept = selector.except().to_vec();
    Ok(found)
}

/// Returns the volume that was named, or that of the home if the request only says "my disk".
fn volume_in_question(
    context: Context<'_>,
    search: &Search,
    selector: &Selector,
) -> Option<PathBuf> {
    let focus = &search.focus;
    let is_about_home =
        focus.is_about_volume && focus.wanted.is_empty() && selector.under.is_empty();
    let of_home = || is_about_home.then(|| mount_point(&context.environment.folders.home));
    selector.volume.clone().or_else(of_home)
}

impl Discovery {
    pub fn suggested_items(&self) -> impl Iterator<Item = &Item> {
        self.items
            .iter()
            .filter(|item| self.suggested.contains(&item.id))
    }

    /// The person's own things are listed apart from the proposals.
    fn add(&mut self, item: Item) {
        if item.tier.may_be_proposed() {
            self.items.push(item);
        } else {
            self.own.push(item);
        }
    }
}
