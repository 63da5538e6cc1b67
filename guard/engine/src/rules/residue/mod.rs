//! Makes rules for *residue*: the folders that uninstalled apps left behind.
//!
//! This takes two steps. [`Knowledge::residue_candidates`] lists the apps that seem gone, by the
//! lists of installed software. [`Knowledge::confirm_residue`] then looks at an app's folders, and
//! makes its rules if nothing has used them since.

mod candidates;

use std::path::{Path, PathBuf};

use cleanup_disk::inventory::{Inventory, InventoryRoots, Uninstallation};
use cleanup_disk::survey::{TaskControl, measure};
use jiff::SignedDuration;

use super::{App, BySystem, Knowledge, Proof, RESIDUE, Rule, Text};
use crate::Environment;
use crate::model::Tier;
use crate::sandbox::days_ago;

/// Of what an app leaves, only what lies in these can go. The rest may be notes or saved games.
const CACHE_AND_LOG_PLACES: [&str; 5] = [
    "{cache}/",
    "/var/cache/",
    "/var/log/",
    "~/Library/Caches/",
    "~/Library/Logs/",
];
/// How long an app's folders must have been idle when the day of its removal is not on record, as
/// on macOS and Windows.
const IDLE_DAYS: u32 = 30;
/// How much later than its record a removal may have been. A log gives only a day, in local time.
const REMOVAL_TIME_SLACK: SignedDuration = SignedDuration::from_hours(48);

/// An app that seems to be uninstalled, with the places where it may have left something.
#[derive(Debug)]
pub(crate) struct ResidueCandidate {
    /// The app's name.
    owner: String,
    /// The places of its caches and logs.
    caches: Vec<String>,
    /// Its other places, which may hold the person's data.
    data: Vec<String>,
    programs: Vec<String>,
    /// The address of the page that backs the list of places.
    source: Option<String>,
    /// The file or folder that shows that the app is gone.
    record: Option<PathBuf>,
    idle_test: IdleTest,
}

/// What an app's folders must show before they count as left behind.
#[derive(Clone, Copy, Debug)]
enum IdleTest {
    /// Nothing in them was written after this time, in nanoseconds since the Unix epoch.
    NotWrittenSince(i64),
    /// Nothing in them was used for [`IDLE_DAYS`].
    LongUnused,
    /// They need show nothing, since only the app could have written them.
    Waived,
}

impl IdleTest {
    fn after(removal: &Uninstallation) -> IdleTest {
        let latest = removal.at.and_then(|at| {
            let latest = at.checked_add(REMOVAL_TIME_SLACK).ok()?;
            latest.as_nanosecond().try_into().ok()
        });
        latest.map_or(IdleTest::LongUnused, IdleTest::NotWrittenSince)
    }

    /// A place that cannot be walked in full does not pass.
    fn is_passed_by(self, place: &Path, control: &TaskControl) -> bool {
        let walk = || measure(place, control).ok()?.whole();
        match self {
            IdleTest::NotWrittenSince(time) => {
                walk().is_some_and(|tree| tree.last_modified <= time)
            }
            IdleTest::LongUnused => {
                walk().is_some_and(|tree| tree.last_used <= days_ago(IDLE_DAYS))
            }
            IdleTest::Waived => true,
        }
    }
}

impl ResidueCandidate {
    fn new(
        owner: &str,
        places: Vec<String>,
        record: Option<&Path>,
        idle_test: IdleTest,
    ) -> ResidueCandidate {
        let (caches, data) = places.into_iter().partition(|place| is_cache_or_log(place));
        ResidueCandidate {
            owner: owner.into(),
            caches,
            data,
            programs: vec![owner.into()],
            source: None,
            record: record.map(Path::to_owned),
            idle_test,
        }
    }

    /// Lists all of its places, as templates that a rule could have.
    pub fn places(&self) -> Vec<String> {
        [&self.caches[..], &self.data].concat()
    }

    /// Makes an L2 rule for its caches and logs, and an L3 rule for its data.
    fn into_rules(self, app_id: &str, inventory: &Inventory) -> [Rule; 2] {
        let proof = Proof {
            owner: self.owner,
            record: self.record.map(Into::into),
            checked: inventory.sources.iter().map(ToString::to_string).collect(),
        };
        let for_caches = Rule {
            id: app_id.to_owned(),
            app: app_id.to_owned(),
            tier: Tier::L2,
            places: BySystem::everywhere(self.caches),
            programs: self.programs,
            source: self.source,
            proof: Some(proof),
            ..Rule::default()
        };
        let for_data = Rule {
            id: format!("{app_id}/data"),
            tier: Tier::L3,
            places: BySystem::everywhere(self.data),
            ..for_caches.clone()
        };
        [for_caches, for_data]
    }
}

fn is_cache_or_log(place: &str) -> bool {
    CACHE_AND_LOG_PLACES
        .iter()
        .any(|start| place.starts_with(start))
}

impl Knowledge {
    /// Adds the app and the rules of `candidate`, unless its folders show that it is still in use.
    ///
    /// `found` are those of its places that exist.
    pub(crate) fn confirm_residue(
        &mut self,
        candidate: ResidueCandidate,
        found: &[PathBuf],
        inventory: &Inventory,
        control: &TaskControl,
    ) {
        let id = format!("{RESIDUE}.{}", candidate.owner.to_lowercase());
        let is_idle = |place: &PathBuf| candidate.idle_test.is_passed_by(place, control);
        if found.is_empty() || !found.iter().all(is_idle) || self.app(&id).is_some() {
            return;
        }

        self.apps.push(App {
            id: id.clone(),
            name: Text::same(&candidate.owner),
            topic: RESIDUE.into(),
            ..App::default()
        });
        self.rules.extend(candidate.into_rules(&id, inventory));
    }
}

/// Reads what software is installed on this machine, or under the root.
pub(crate) fn inventory(environment: &Environment) -> Inventory {
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let programs: Vec<PathBuf> = std::env::split_paths(&search_path)
        .filter_map(|folder| environment.bounds.place(&folder))
        .collect();
    let roots = InventoryRoots {
        top: &environment.top(),
        folders: &environment.folders,
        programs: &programs,
        registry: cleanup_disk::REGISTRY.filter(|_| environment.bounds.root().is_none()),
    };
    Inventory::read(cleanup_disk::PLATFORM, &roots)
}
