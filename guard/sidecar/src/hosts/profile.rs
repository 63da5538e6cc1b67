//! Where each host keeps its own files, from `presets/HOST/profile.toml`.
//!
//! The guard is told these places at run time, so a new host needs no change to its L0 table.

use std::env;
use std::path::{Path, PathBuf};

use cleanup_engine::disk::{KnownFolders, Presence, with_links_followed};
use cleanup_engine::sandbox::{Os, SealReason};
use serde::Deserialize;

use super::Host;

/// Lists more folders to seal as a host's, like `PATH`. It can only add protection.
const HOST_PATHS_VARIABLE: &str = "CLEANUP_MODE_HOST_PATHS";

/// The folder that holds a host's settings, credentials and chats for all its sessions.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    /// Its name in the home. The host looks for a project's settings under the same name.
    pub folder: String,
    /// An environment variable that names another folder as the profile.
    folder_variable: Option<String>,
    /// An environment variable that names another folder to hold `folder`, in the home's stead.
    home_variable: Option<String>,
    /// Environment variables that each name one more folder of the host's.
    #[serde(default)]
    other_variables: Vec<String>,
    /// One more folder of the host's, inside `XDG_CONFIG_HOME` on Linux.
    linux_config_folder: Option<String>,
    /// The files and folders in the profile that nothing may read.
    #[serde(default)]
    secrets: Vec<String>,
    /// Whether the guard's own table has the profile's usual place and its secrets. If so, only a
    /// profile that was moved is sealed from here. A new host leaves this out.
    #[serde(default)]
    is_in_l0_table: bool,
}

impl Profile {
    /// Where the profile is now, with links followed.
    pub fn place(&self, home: &Path) -> PathBuf {
        with_links_followed(&self.named_place(home))
    }

    /// Where the profile is now, as the host itself would spell it.
    pub fn named_place(&self, home: &Path) -> PathBuf {
        self.moved_place(home)
            .unwrap_or_else(|| home.join(&self.folder))
    }

    fn moved_place(&self, home: &Path) -> Option<PathBuf> {
        if let Some(variable) = &self.folder_variable {
            return folder_named_by(variable, home);
        }
        let other_home = folder_named_by(self.home_variable.as_ref()?, home)?;
        Some(other_home.join(&self.folder))
    }

    /// The profile and its secrets in their usual places, as paths from the home.
    fn usual_seals(&self) -> Vec<(PathBuf, SealReason)> {
        if self.is_in_l0_table {
            return Vec::new();
        }
        self.seals_at(self.folder.as_ref())
    }

    fn seals_at(&self, profile: &Path) -> Vec<(PathBuf, SealReason)> {
        let mut seals = vec![(profile.to_owned(), SealReason::Agent)];
        for secret in &self.secrets {
            seals.push((profile.join(secret), SealReason::Secret));
        }
        seals
    }

    /// Leaves out the secrets of a profile that is not there. The guard follows the links in each
    /// sealed path, and every hook would pay for that.
    fn seals_on_disk(&self, profile: &Path) -> Vec<(PathBuf, SealReason)> {
        match Presence::of_anything_at(profile) {
            Presence::Absent => vec![(profile.to_owned(), SealReason::Agent)],
            Presence::Here | Presence::Unknown => self.seals_at(profile),
        }
    }

    fn seals(&self, folders: &KnownFolders) -> Vec<(PathBuf, SealReason)> {
        let home = &folders.home;
        let mut seals = Vec::new();
        if !self.is_in_l0_table {
            seals.extend(self.seals_on_disk(&home.join(&self.folder)));
        }
        if let Some(moved) = self.moved_place(home) {
            seals.extend(self.seals_on_disk(&moved));
        }
        for variable in &self.other_variables {
            if let Some(folder) = folder_named_by(variable, home) {
                seals.push((folder, SealReason::Agent));
            }
        }
        if let (Some(name), Os::Linux) = (&self.linux_config_folder, Os::REAL) {
            seals.push((folders.config.join(name), SealReason::Agent));
        }
        seals
    }
}

/// Reads a variable that names a folder. A relative path is ignored, since it starts at the host's
/// working folder and not at ours.
fn folder_named_by(variable: &str, home: &Path) -> Option<PathBuf> {
    let named = PathBuf::from(env::var_os(variable)?);
    match named.strip_prefix("~") {
        Ok(in_home) => Some(home.join(in_home)),
        Err(_) => named.is_absolute().then_some(named),
    }
}

/// The places on this machine that belong to any host, beyond those in the guard's own table.
pub(super) fn sealed_places(folders: &KnownFolders) -> Vec<(PathBuf, SealReason)> {
    let listed = env::var_os(HOST_PATHS_VARIABLE).unwrap_or_default();
    let mut seals: Vec<_> = env::split_paths(&listed)
        .filter(|path| path.is_absolute())
        .map(|path| (path, SealReason::Agent))
        .collect();
    for host in Host::all() {
        seals.extend(host.profile().seals(folders));
    }
    seals
}

/// The same for a home that is only imagined, and so may be spelled in another system's way.
pub fn sealed_places_in(home: &[u8]) -> Vec<(Vec<u8>, SealReason)> {
    let seals = Host::all().flat_map(|host| host.profile().usual_seals());
    seals
        .map(|(place, reason)| {
            // Every system accepts `/` between names.
            let names = place.iter().map(|name| name.as_encoded_bytes());
            let parts: Vec<&[u8]> = std::iter::once(home).chain(names).collect();
            (parts.join(&b'/'), reason)
        })
        .collect()
}

/// The names of the variables that move any host's files. A host that clears its MCP servers'
/// environment has to pass these on.
pub fn variables() -> Vec<&'static String> {
    let mut names = Vec::new();
    for profile in Host::all().map(Host::profile) {
        names.extend(&profile.folder_variable);
        names.extend(&profile.home_variable);
        names.extend(&profile.other_variables);
    }
    names
}
