//! Rules for what uninstalled apps left behind. Each needs an owner, and proof that the owner is gone.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use cleanup_disk::inventory::{Inventory, InventoryRoots, Uninstallation};
use cleanup_disk::survey::{TaskControl, measure};
use globset::{Glob, GlobSet};
use jiff::SignedDuration;

use super::{App, BySystem, Knowledge, Proof, RESIDUE, Rule, Text};
use crate::Environment;
use crate::manifest::Tier;
use crate::sandbox::{Os, days_ago};

/// Where a Linux package keeps a folder of its own name.
const USUAL_PLACES: [&str; 6] = [
    "{config}",
    "{cache}",
    "{data}",
    "{state}",
    "/var/cache",
    "/var/log",
];
/// Of what an app leaves, only what lies in these can go. The rest may be the person's notes or saved games.
const CACHE_AND_LOG_PLACES: [&str; 5] = [
    "{cache}/",
    "/var/cache/",
    "/var/log/",
    "~/Library/Caches/",
    "~/Library/Logs/",
];
/// The same, below the folder that Flatpak or Snap gives an app.
const CACHES_IN_SANDBOX: [&str; 2] = ["cache", "*/.cache"];
/// Their folders hold bookmarks, passwords and messages that may exist nowhere else.
const PRECIOUS_TOPICS: [&str; 2] = ["browsers", "chat"];
/// Packages that stay behind their program, and are not it.
const COMPANIONS: [&str; 4] = ["-common", "-data", "-doc", "-l10n"];
/// Where the day of a removal is not on record, as on macOS and Windows, the folders must also have lain still this long.
const STILL_DAYS: u32 = 30;
/// A log gives only a day, in local time.
const SLACK: SignedDuration = SignedDuration::from_hours(48);

/// An app that seems gone.
#[derive(Debug)]
pub(crate) struct Suspect {
    owner: String,
    caches: Vec<String>,
    data: Vec<String>,
    programs: Vec<String>,
    source: Option<String>,
    record: Option<PathBuf>,
    quiet: Quiet,
}

/// What the folders of an app that seems gone have to show.
#[derive(Clone, Copy, Debug)]
enum Quiet {
    /// If they were written after this time, something still uses them.
    Since(i64),
    /// They have not been touched for [`STILL_DAYS`].
    ForStillDays,
    /// Only the app could have written them.
    Always,
}

impl Quiet {
    fn after(removal: &Uninstallation) -> Quiet {
        let latest = removal
            .at
            .and_then(|at| at.checked_add(SLACK).ok()?.as_nanosecond().try_into().ok());
        latest.map_or(Quiet::ForStillDays, Quiet::Since)
    }

    fn is_shown_by(self, place: &Path, control: &TaskControl) -> bool {
        let walk = || measure(place, control).ok()?.whole();
        match self {
            Quiet::Since(time) => walk().is_some_and(|tree| tree.last_modified <= time),
            Quiet::ForStillDays => {
                walk().is_some_and(|tree| tree.last_used <= days_ago(STILL_DAYS))
            }
            Quiet::Always => true,
        }
    }
}

impl Suspect {
    fn new(owner: &str, places: Vec<String>, record: Option<&Path>, quiet: Quiet) -> Suspect {
        let is_cache = |place: &String| {
            CACHE_AND_LOG_PLACES
                .iter()
                .any(|start| place.starts_with(start))
        };
        let (caches, data) = places.into_iter().partition(is_cache);
        let record = record.map(Path::to_owned);
        Suspect {
            owner: owner.into(),
            caches,
            data,
            programs: vec![owner.into()],
            source: None,
            record,
            quiet,
        }
    }

    pub fn places(&self) -> Vec<String> {
        [&self.caches[..], &self.data].concat()
    }
}

pub(crate) fn inventory(environment: &Environment) -> Inventory {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let programs: Vec<PathBuf> = std::env::split_paths(&path)
        .filter_map(|folder| environment.bounds.place(&folder))
        .collect();
    let registry = cleanup_disk::REGISTRY.filter(|_| environment.bounds.root().is_none());
    let grounds = InventoryRoots {
        top: &environment.top(),
        folders: &environment.folders,
        programs: &programs,
        registry,
    };
    Inventory::read(cleanup_disk::PLATFORM, &grounds)
}

/// Whether anything installed could be `name` under another spelling: `org.x.name`, `name-git`, `name2.AppImage`.
fn is_present(inventory: &Inventory, name: &str) -> bool {
    inventory.installed.iter().any(|installed| {
        let rest = installed
            .strip_prefix(name)
            .filter(|rest| !COMPANIONS.contains(rest));
        rest.is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
            || installed.rsplit('.').next() == Some(name)
    })
}

impl Knowledge {
    /// None at all while a source cannot be read.
    pub(crate) fn suspects(&self, inventory: &Inventory, os: Os, home: &Path) -> Vec<Suspect> {
        if !inventory.unreadable.is_empty() {
            return Vec::new();
        }
        let (mut suspects, mut claimed) = (Vec::new(), BTreeSet::new());
        for (app, residue) in self
            .apps
            .iter()
            .filter_map(|app| Some((app, app.residue.as_ref()?)))
        {
            let globs: Result<Vec<Glob>, _> = residue
                .known_as
                .iter()
                .map(|name| Glob::new(name))
                .collect();
            let Ok(names) = globs.and_then(GlobSet::new) else {
                continue;
            };
            let removals: Vec<_> = inventory
                .removed
                .iter()
                .filter(|(name, _)| names.is_match(name))
                .collect();
            claimed.extend(removals.iter().map(|(name, _)| *name));
            let removal = removals
                .iter()
                .map(|(_, removal)| *removal)
                .max_by_key(|removal| removal.at);
            let quiet = if os == Os::Linux {
                removal.map(Quiet::after)
            } else {
                Some(Quiet::ForStillDays)
            };
            let is_here = || {
                inventory.installed.iter().any(|name| names.is_match(name))
                    || residue
                        .known_as
                        .iter()
                        .any(|name| is_present(inventory, name))
            };
            let record = removal.map(|removal| removal.record.as_path());
            suspects.extend(quiet.filter(|_| !is_here()).map(|quiet| Suspect {
                programs: app.programs.clone(),
                source: residue.source.clone(),
                ..Suspect::new(&app.name.en, residue.places.for_system(os), record, quiet)
            }));
        }

        let is_precious = |name: &str| {
            let mut apps = self
                .apps
                .iter()
                .filter(|app| PRECIOUS_TOPICS.contains(&app.topic.as_str()));
            apps.any(|app| {
                app.keywords
                    .iter()
                    .any(|keyword| name.split(['-', '.']).any(|word| word == keyword))
            })
        };
        let may_be_gone = |owner: &str| {
            // A name goes into a place as it is, so it may not be a pattern.
            let is_plain = !owner.starts_with('.')
                && owner
                    .chars()
                    .all(|it| it.is_alphanumeric() || "+-._".contains(it));
            is_plain
                && !is_precious(&owner.to_lowercase())
                && !is_present(inventory, &owner.to_lowercase())
        };
        let has_folder =
            |name: &str| name.len() > 2 && !name.starts_with("lib") || name.starts_with("libre");
        let removed = inventory
            .removed
            .iter()
            .filter(|(name, _)| os == Os::Linux && !claimed.contains(name));
        for (name, removal) in removed.filter(|(name, _)| has_folder(name) && may_be_gone(name)) {
            let places = USUAL_PLACES.map(|place| format!("{place}/{name}")).into();
            suspects.push(Suspect::new(
                name,
                places,
                Some(&removal.record),
                Quiet::after(removal),
            ));
        }
        for (folder, installation) in &inventory.sandboxes {
            let Ok(in_home) = folder.strip_prefix(home) else {
                continue;
            };
            let apps = folder.read_dir().into_iter().flatten().flatten();
            for app in apps
                .filter_map(|app| app.file_name().into_string().ok())
                .filter(|app| may_be_gone(app))
            {
                let place = format!("~/{}/{app}", in_home.display());
                let caches = CACHES_IN_SANDBOX
                    .map(|cache| format!("{place}/{cache}"))
                    .into();
                suspects.push(Suspect {
                    caches,
                    ..Suspect::new(&app, vec![place], Some(installation), Quiet::Always)
                });
            }
        }
        suspects
    }

    /// Makes two rules of `suspect`, L2 for its caches and logs and L3 for its data, unless `found`, what exists of its
    /// places, shows that it is still in use.
    pub(crate) fn convict(
        &mut self,
        suspect: Suspect,
        found: &[PathBuf],
        inventory: &Inventory,
        control: &TaskControl,
    ) {
        let Suspect {
            owner,
            caches,
            data,
            programs,
            source,
            record,
            quiet,
        } = suspect;
        let id = format!("{RESIDUE}.{}", owner.to_lowercase());
        if found.is_empty()
            || !found.iter().all(|place| quiet.is_shown_by(place, control))
            || self.app(&id).is_some()
        {
            return;
        }
        self.apps.push(App {
            id: id.clone(),
            name: Text::same(&owner),
            topic: RESIDUE.into(),
            ..App::default()
        });
        let checked = inventory
            .sources
            .iter()
            .map(|source| source.to_string())
            .collect();
        let proof = Some(Proof {
            owner,
            record: record.map(Into::into),
            checked,
        });
        let both = Rule {
            app: id.clone(),
            programs,
            source,
            proof,
            ..Rule::default()
        };
        let places = BySystem::everywhere(caches);
        self.rules.push(Rule {
            id: id.clone(),
            tier: Tier::L2,
            places,
            ..both.clone()
        });
        self.rules.push(Rule {
            id: format!("{id}/data"),
            tier: Tier::L3,
            places: BySystem::everywhere(data),
            ..both
        });
    }
}
