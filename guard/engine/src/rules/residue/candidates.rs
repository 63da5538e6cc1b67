//! Lists the apps that seem to be uninstalled, by the lists of installed software alone.

use std::path::Path;

use cleanup_disk::inventory::Inventory;
use globset::{Glob, GlobSet};

use super::{IdleTest, ResidueCandidate};
use crate::rules::{App, Knowledge, Residue};
use crate::sandbox::Os;

/// The places in which a Linux package keeps a folder of its own name.
const USUAL_PLACES: [&str; 6] = [
    "{config}",
    "{cache}",
    "{data}",
    "{state}",
    "/var/cache",
    "/var/log",
];
/// The caches below the folder that Flatpak or Snap gives an app.
const CACHES_IN_SANDBOX: [&str; 2] = ["cache", "*/.cache"];
/// The folders of these apps hold bookmarks, passwords and messages that may exist nowhere else.
const PRECIOUS_TOPICS: [&str; 2] = ["browsers", "chat"];
/// A package with one of these endings can outlast its program, and is not that program.
const COMPANION_ENDINGS: [&str; 4] = ["-common", "-data", "-doc", "-l10n"];

/// An app whose file says what it leaves behind.
struct DescribedApp<'a> {
    app: &'a App,
    residue: &'a Residue,
    /// The names under which it is installed.
    names: GlobSet,
}

impl Knowledge {
    /// Lists the apps that seem gone. There are none while a list of software cannot be read.
    pub(crate) fn residue_candidates(
        &self,
        inventory: &Inventory,
        os: Os,
        home: &Path,
    ) -> Vec<ResidueCandidate> {
        if !inventory.unreadable.is_empty() {
            return Vec::new();
        }
        let described: Vec<_> = self.apps.iter().filter_map(DescribedApp::of).collect();
        let mut candidates: Vec<_> = described
            .iter()
            .filter_map(|app| app.as_candidate(inventory, os))
            .collect();
        if os == Os::Linux {
            candidates.extend(self.removed_packages(inventory, &described));
        }
        candidates.extend(self.removed_sandboxed_apps(inventory, home));
        candidates
    }

    /// Lists the packages that a log shows as removed, and that no app's file describes.
    fn removed_packages(
        &self,
        inventory: &Inventory,
        described: &[DescribedApp<'_>],
    ) -> Vec<ResidueCandidate> {
        let mut candidates = Vec::new();
        for (name, removal) in &inventory.removed {
            let is_described = described.iter().any(|app| app.names.is_match(name));
            if is_described || !may_have_own_folder(name) || !self.may_be_gone(name, inventory) {
                continue;
            }
            let places = USUAL_PLACES.map(|place| format!("{place}/{name}")).into();
            let record = Some(removal.record.as_path());
            let idle_test = IdleTest::after(removal);
            candidates.push(ResidueCandidate::new(name, places, record, idle_test));
        }
        candidates
    }

    /// Lists the apps that have a data folder under Flatpak or Snap, and are not installed.
    fn removed_sandboxed_apps(&self, inventory: &Inventory, home: &Path) -> Vec<ResidueCandidate> {
        let mut candidates = Vec::new();
        for (app_data, installation) in &inventory.sandboxes {
            let (Ok(in_home), Ok(entries)) = (app_data.strip_prefix(home), app_data.read_dir())
            else {
                continue;
            };
            let apps = entries
                .filter_map(|entry| entry.ok()?.file_name().into_string().ok())
                .filter(|app| self.may_be_gone(app, inventory));
            for app in apps {
                let place = format!("~/{}/{app}", in_home.display());
                let caches = CACHES_IN_SANDBOX.map(|cache| format!("{place}/{cache}"));
                candidates.push(ResidueCandidate {
                    caches: caches.into(),
                    ..ResidueCandidate::new(&app, vec![place], Some(installation), IdleTest::Waived)
                });
            }
        }
        candidates
    }

    /// Whether an app that is known only by its name may be taken for uninstalled.
    fn may_be_gone(&self, name: &str, inventory: &Inventory) -> bool {
        let lower_case = name.to_lowercase();
        is_plain_name(name)
            && !self.is_precious(&lower_case)
            && !may_be_installed(inventory, &lower_case)
    }

    /// Whether a word of `name` is a keyword of an app in one of the [`PRECIOUS_TOPICS`].
    fn is_precious(&self, name: &str) -> bool {
        self.apps
            .iter()
            .filter(|app| PRECIOUS_TOPICS.contains(&app.topic.as_str()))
            .flat_map(|app| &app.keywords)
            .any(|keyword| name.split(['-', '.']).any(|word| word == keyword))
    }
}

impl DescribedApp<'_> {
    fn of(app: &App) -> Option<DescribedApp<'_>> {
        let residue = app.residue.as_ref()?;
        let globs: Result<Vec<Glob>, _> = residue
            .known_as
            .iter()
            .map(|name| Glob::new(name))
            .collect();
        let names = globs.and_then(GlobSet::new).ok()?;
        Some(DescribedApp {
            app,
            residue,
            names,
        })
    }

    fn as_candidate(&self, inventory: &Inventory, os: Os) -> Option<ResidueCandidate> {
        let last_removal = inventory
            .removed
            .iter()
            .filter(|(name, _)| self.names.is_match(name))
            .map(|(_, removal)| removal)
            .max_by_key(|removal| removal.at);
        let idle_test = match os {
            // A program can run here with no package, so only a recorded removal counts.
            Os::Linux => IdleTest::after(last_removal?),
            Os::Macos | Os::Windows => IdleTest::LongUnused,
        };
        if self.may_be_installed(inventory) {
            return None;
        }

        let places = self.residue.places.for_system(os);
        let record = last_removal.map(|removal| removal.record.as_path());
        Some(ResidueCandidate {
            programs: self.app.programs.clone(),
            source: self.residue.source.clone(),
            ..ResidueCandidate::new(&self.app.name.en, places, record, idle_test)
        })
    }

    fn may_be_installed(&self, inventory: &Inventory) -> bool {
        let mut installed = inventory.installed.iter();
        let mut known_as = self.residue.known_as.iter();
        installed.any(|name| self.names.is_match(name))
            || known_as.any(|name| may_be_installed(inventory, name))
    }
}

/// Whether anything installed could be `name`, also as `org.x.name`, `name-git` or
/// `name2.AppImage`.
fn may_be_installed(inventory: &Inventory, name: &str) -> bool {
    inventory.installed.iter().any(|installed| {
        let is_variant = installed.strip_prefix(name).is_some_and(|ending| {
            !ending.starts_with(char::is_alphabetic) && !COMPANION_ENDINGS.contains(&ending)
        });
        is_variant || installed.rsplit('.').next() == Some(name)
    })
}

/// A name goes into a place as it is, so it may not be a pattern or a hidden name.
fn is_plain_name(name: &str) -> bool {
    let is_plain = |character: char| character.is_alphanumeric() || "+-._".contains(character);
    !name.starts_with('.') && name.chars().all(is_plain)
}

/// A library keeps no folder, and a name of two letters could be anyone's.
fn may_have_own_folder(package: &str) -> bool {
    let is_library = package.starts_with("lib") && !package.starts_with("libre");
    package.len() > 2 && !is_library
}
