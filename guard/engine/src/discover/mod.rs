//! Step 2: what could go. It only reads, and proposes only L1 and L2.

mod account;
mod choice;
mod owners;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use cleanup_disk::mount_point;
use cleanup_disk::survey::Limits;

use crate::appraise::Appraiser;
use crate::manifest::{Item, Kind, Refusal, Tier};
use crate::rules::{Focus, Knowledge, PROJECTS, RESIDUE, Rule};
use crate::sandbox::{Os, codes, days_ago};
use crate::{Context, Environment, Error, tally};
pub use account::{Account, Explained};
pub use choice::{AppShare, Goal};

#[derive(Default)]
pub struct Search {
    /// Only what lies under one of these. None means every known place, and no project.
    pub under: Vec<PathBuf>,
    pub focus: Focus,
    pub exclude: Vec<PathBuf>,
    pub older_than_days: Option<u32>,
    /// Only what lies on the volume of this path, with an account of all that is on it.
    pub volume: Option<PathBuf>,
    /// For measuring what is not proposed.
    pub timeout: Option<Duration>,
    /// Leaves out what is `explained`, and the `account`.
    pub is_brief: bool,
}

#[derive(Default)]
pub struct Discovery {
    /// By app, largest first. With a goal, the cheapest losses first.
    pub items: Vec<Item>,
    pub apps: Vec<AppShare>,
    /// The ids of the items to start with: those that reach the goal, or else take few questions.
    pub suggested: BTreeSet<String>,
    pub goal: Option<Goal>,
    /// Sets of the person's own files, such as an account's chat videos, and what removed apps had stored. They are never proposed.
    pub own: Vec<Item>,
    pub explained: Vec<Explained>,
    pub account: Option<Account>,
    /// Folders that seem to hold projects, to ask the person about.
    pub project_folders: Vec<PathBuf>,
    /// What the search and its request said to leave alone.
    pub kept: Vec<PathBuf>,
    pub examined: Vec<PathBuf>,
    /// Parts of the examined places that are held back.
    pub skipped: Vec<Refusal>,
    pub inaccessible: Vec<Refusal>,
    /// Apps that have no place on this machine, and cleaners and engines that it lacks.
    pub unavailable: Vec<String>,
    /// Whether some processes could not be looked into.
    pub has_unseen_processes: bool,
}

/// A search with its paths settled.
struct Scope<'a> {
    search: &'a Search,
    under: Vec<PathBuf>,
    exclude: Vec<PathBuf>,
    mount: Option<PathBuf>,
}

impl<'a> Scope<'a> {
    fn of(environment: &Environment, search: &'a Search) -> Result<Scope<'a>, Error> {
        let existing = |path: &PathBuf| cleanup_disk::real_path(path).map_err(Error::reading(path));
        let written = |text: &String| {
            let path = environment.absolute(Path::new(text))?;
            existing(&environment.bounds.place(&path).unwrap_or(path))
        };
        let under = search
            .under
            .iter()
            .map(existing)
            .chain(search.focus.under.iter().map(written));
        let exclude = search
            .exclude
            .iter()
            .cloned()
            .map(Ok)
            .chain(search.focus.kept.iter().map(written));
        // Elsewhere people say "C drive" and mean their disk.
        let drive = search
            .focus
            .drive
            .filter(|_| Os::REAL == Os::Windows)
            .map(|letter| format!(r"{letter}:\"));
        let volume = search
            .volume
            .as_ref()
            .map(existing)
            .or(drive.as_ref().map(written));
        Ok(Scope {
            search,
            under: under.collect::<Result<_, _>>()?,
            exclude: exclude.collect::<Result<_, _>>()?,
            mount: volume.transpose()?.map(|path| mount_point(&path)),
        })
    }

    fn holds(&self, path: &Path) -> bool {
        self.under.is_empty() || self.under.iter().any(|folder| path.starts_with(folder))
    }

    fn overlaps(&self, place: &Path) -> bool {
        (self.holds(place) || self.under.iter().any(|folder| folder.starts_with(place)))
            && self
                .mount
                .as_ref()
                .is_none_or(|mount| mount_point(place) == *mount)
    }

    fn takes(&self, knowledge: &Knowledge, rule: &Rule) -> bool {
        (rule.tier < Tier::L3 || rule.files.is_some() || rule.proof.is_some())
            && knowledge
                .app(&rule.app)
                .is_some_and(|app| self.search.focus.takes(app))
    }
}

pub fn discover(context: Context<'_>, search: &Search) -> Result<Discovery, Error> {
    let deadline = search
        .timeout
        .and_then(|timeout| Instant::now().checked_add(timeout));
    let (scope, mut appraiser) = (
        Scope::of(context.environment, search)?,
        Appraiser::new(context)?,
    );
    let mut found = Discovery::default();
    found.locate(&mut appraiser, &scope)?;
    for place in found.examined.clone() {
        for piece in pieces_of(&mut appraiser, &place, &scope)? {
            found.sort_in(piece, &appraiser.classifier.knowledge, &scope);
        }
    }
    found.has_unseen_processes = appraiser.processes.is_partial();
    found.items = tally::counted_once(found.items, context.control);
    found.own = tally::counted_once(found.own, context.control);
    let is_about_volume =
        search.focus.is_about_volume && scope.under.is_empty() && search.focus.wanted.is_empty();
    let mount = scope
        .mount
        .clone()
        .or(is_about_volume.then(|| mount_point(&context.environment.folders.home)));
    // Asking other programs and measuring their stores takes long, so a bare discovery leaves them out.
    let is_thorough = mount.is_some() || !scope.under.is_empty() || !search.focus.wanted.is_empty();
    if is_thorough {
        found.add_chores(&mut appraiser, &scope)?;
    }
    choice::arrange(
        &mut found,
        &appraiser.classifier.knowledge,
        &search.focus,
        context.environment.config()?.limits,
    );

    let limits = Limits {
        deadline,
        ..Limits::default()
    };
    if is_thorough && !search.is_brief {
        found.explained = account::explain(&mut appraiser, &scope, limits)?;
        found.account = mount
            .and_then(|mount| Account::of(context, mount, &found.items, &scope.exclude, limits));
    }
    Ok(Discovery {
        kept: scope.exclude,
        ..found
    })
}

impl Discovery {
    pub fn suggested_items(&self) -> impl Iterator<Item = &Item> {
        self.items
            .iter()
            .filter(|item| self.suggested.contains(&item.id))
    }

    /// Finds the places to examine.
    fn locate(&mut self, appraiser: &mut Appraiser<'_>, scope: &Scope<'_>) -> Result<(), Error> {
        let mut places = appraiser.classifier.places()?;
        let knowledge = &appraiser.classifier.knowledge;
        let is_wanted = |topic: &str| {
            knowledge
                .apps
                .iter()
                .any(|app| app.topic == topic && scope.search.focus.takes(app))
        };
        let (wants_projects, focus) = (is_wanted(PROJECTS), &scope.search.focus);
        if wants_projects && scope.under.is_empty() {
            self.project_folders = likely_project_folders(appraiser.context.environment, knowledge);
        }
        if focus.wanted.is_empty() || focus.wanted.iter().any(|id| id == RESIDUE) {
            let refusal = |it: &PathBuf| {
                appraiser.refusal(it.clone().into(), Tier::L3, codes::SOURCE_UNREADABLE, it)
            };
            self.inaccessible
                .extend(appraiser.classifier.unreadable_sources.iter().map(refusal));
        }
        for top in scope.under.iter().filter(|_| wants_projects) {
            let (mut built, is_complete) = appraiser.classifier.built_under(top, &scope.exclude)?;
            // A tagged folder around an app's own place is better told by that app's rule.
            built.retain(|(_, folder)| !places.iter().any(|(_, place)| place.starts_with(folder)));
            places.extend(built);
            self.inaccessible.extend((!is_complete).then(|| {
                appraiser.refusal(top.clone().into(), Tier::L3, codes::SEARCH_PARTIAL, top)
            }));
        }

        let knowledge = &appraiser.classifier.knowledge;
        places.retain(|(rule, _)| scope.takes(knowledge, &knowledge.rules[*rule]));
        let present: BTreeSet<&str> = places
            .iter()
            .map(|(rule, _)| knowledge.rules[*rule].app.as_str())
            .collect();
        let placed = knowledge
            .rules
            .iter()
            .filter(|rule| rule.built.is_none() && scope.takes(knowledge, rule));
        let absent: BTreeSet<&String> = placed
            .map(|rule| &rule.app)
            .filter(|app| !present.contains(app.as_str()))
            .collect();
        self.unavailable = absent.into_iter().cloned().collect();
        let examined: BTreeSet<PathBuf> = places
            .into_iter()
            .map(|(_, place)| place)
            .filter(|it| scope.overlaps(it))
            .collect();
        self.examined = examined.into_iter().collect();
        Ok(())
    }

    fn sort_in(&mut self, piece: Result<Item, Refusal>, knowledge: &Knowledge, scope: &Scope<'_>) {
        let mut item = match piece {
            Ok(item) => item,
            Err(refusal) if refusal.rule == codes::UNREADABLE => {
                return self.inaccessible.push(refusal);
            }
            Err(refusal) => return self.skipped.push(refusal),
        };
        let is_listed = item.tier < Tier::L3 || item.kind == Kind::Set || item.proof.is_some();
        match knowledge.rule(&item.rule).filter(|_| is_listed) {
            // Another app's rule, inside this one's place.
            Some(rule) if !scope.takes(knowledge, rule) => {}
            Some(rule) => {
                let written_by = scope
                    .search
                    .older_than_days
                    .filter(|days| *days > 0)
                    .map_or(i64::MAX, days_ago);
                item.retain_targets(|target| {
                    scope.holds(&target.path)
                        && target.last_modified <= written_by
                        && target.idle_days >= rule.min_idle_days
                });
                let list = if item.tier < Tier::L3 {
                    &mut self.items
                } else {
                    &mut self.own
                };
                list.extend((item.files > 0).then_some(item));
            }
            None => self.skipped.push(Refusal {
                path: item.path,
                tier: item.tier,
                rule: item.rule,
                why: item.description.why,
            }),
        }
    }
}

/// The pieces of `place`, or of the named folders that lie inside it. A set is always gathered from its own folder.
fn pieces_of(
    appraiser: &mut Appraiser<'_>,
    place: &Path,
    scope: &Scope<'_>,
) -> Result<Vec<Result<Item, Refusal>>, Error> {
    let mut pieces = appraiser.pieces(place, &scope.exclude)?;
    let is_set = pieces
        .iter()
        .any(|piece| piece.as_ref().is_ok_and(|item| item.kind == Kind::Set));
    if !is_set && !scope.holds(place) {
        pieces.clear();
        for inner in scope.under.iter().filter(|path| path.starts_with(place)) {
            pieces.extend(appraiser.pieces(inner, &scope.exclude)?);
        }
    }
    Ok(pieces)
}

/// By their names, or by being a repository. Nothing in them is listed.
fn likely_project_folders(environment: &Environment, knowledge: &Knowledge) -> Vec<PathBuf> {
    let is_likely = |folder: &PathBuf| {
        let name = folder
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        knowledge.words.project_folders.contains(&name)
            || (!name.starts_with('.') && folder.join(".git").exists())
    };
    // Asking a mount about a child could wait for a server that is gone.
    let remote = cleanup_disk::volumes()
        .unwrap_or_default()
        .into_iter()
        .filter(|it| it.is_remote)
        .map(|it| it.mount);
    let remote: BTreeSet<PathBuf> = remote.collect();
    let children = [&environment.folders.home, &environment.folders.documents]
        .into_iter()
        .flat_map(|it| it.read_dir())
        .flatten()
        .flatten();
    let folders = children
        .filter(|child| child.file_type().is_ok_and(|it| it.is_dir()))
        .map(|child| child.path());
    folders
        .filter(|folder| !remote.contains(folder))
        .filter(is_likely)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}
