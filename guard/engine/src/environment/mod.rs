//! The machine that we run on: its bounds, its folders and our place among them.

pub mod config;
pub(crate) mod lock;
pub mod protection;
pub(crate) mod reserve;

use std::env;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use cleanup_disk::{Bounds, KnownFolders, Presence, Trash, Volume, with_links_followed};

use crate::Error;
use crate::environment::config::Config;
use crate::environment::protection::Covered;
use crate::sandbox::{Machine, Os, SealReason, bytes_of};

const STATE_FOLDER: &str = "dsh-clean";
const CONFIG_FILE: &str = "config.json";

/// Lists the places that belong to chat hosts, each with the reason for sealing it. The engine knows
/// no host by name, so its caller supplies this.
pub type HostPlaces = fn(&KnownFolders) -> Vec<(PathBuf, SealReason)>;

#[derive(Clone, Debug)]
pub struct Environment {
    pub bounds: Bounds,
    pub folders: KnownFolders,
    pub state: PathBuf,
    host_places: HostPlaces,
    pub(crate) held: crate::audit::Held,
}

impl Environment {
    pub fn find(root: Option<&Path>, host_places: HostPlaces) -> Result<Environment, Error> {
        cleanup_disk::prepare_process();
        let within = |root| Bounds::within(root).map_err(Error::reading(root));
        let bounds = root.map_or(Ok(Bounds::whole_machine()), within)?;
        let folders = KnownFolders::find(&bounds).ok_or(Error::NoHome)?;
        let state = with_links_followed(&folders.own_state.join(STATE_FOLDER));
        if !bounds.contains(&state) {
            return Err(Error::NoHome);
        }
        Ok(Environment {
            bounds,
            folders,
            state,
            host_places,
            held: Default::default(),
        })
    }

    /// A path as a person or a model gave it: `~` is the home, and a relative one starts at the working folder.
    pub fn absolute(&self, given: &Path) -> Result<PathBuf, Error> {
        match given.strip_prefix("~") {
            _ if given.as_os_str().is_empty() => Err(Error::EmptyPath),
            Ok(in_home) => Ok(self.folders.home.iter().chain(in_home).collect()),
            // Windows would take the dot off `a.`, and so name another file.
            Err(_) if given.is_absolute() => Ok(given.components().collect()),
            Err(_) => std::path::absolute(given).map_err(Error::reading(given)),
        }
    }

    /// What `/` stands for.
    pub fn top(&self) -> PathBuf {
        self.bounds
            .root()
            .or(self.folders.home.ancestors().last())
            .unwrap_or(&self.folders.home)
            .to_owned()
    }

    /// Under a root: the volume that holds it, and those mounted inside it.
    pub fn volumes(&self) -> Result<Vec<Volume>, Error> {
        let holder = self.bounds.root().map(cleanup_disk::mount_point);
        let is_on_machine = |volume: &Volume| {
            self.bounds.contains(&volume.mount) || holder.as_ref() == Some(&volume.mount)
        };
        let volumes =
            cleanup_disk::volumes().map_err(Error::reading(cleanup_disk::MOUNT_TABLE.as_ref()))?;
        Ok(volumes.into_iter().filter(is_on_machine).collect())
    }

    /// The highest folder of a volume that is on this machine.
    pub fn top_of(&self, mount: &Path) -> PathBuf {
        self.bounds
            .root()
            .filter(|root| root.starts_with(mount))
            .unwrap_or(mount)
            .to_owned()
    }

    /// Where a page's secret waits for the browser. The guard lets nothing read it.
    pub fn doorway(&self) -> PathBuf {
        self.state.join("doorway")
    }

    pub fn config_path(&self) -> PathBuf {
        self.state.join(CONFIG_FILE)
    }

    /// Read afresh each time: the person may edit it while we wait for an answer.
    pub fn config(&self) -> Result<Config, Error> {
        let mut config = Config::read(&self.config_path(), &self.folders.home)?;
        // Under `sudo` or `--root` the state is elsewhere, and what the person protected still counts.
        let named = self
            .folders
            .named_state
            .join(STATE_FOLDER)
            .join(CONFIG_FILE);
        // One that cannot be looked for may hold protections too. Outside a root it is not this machine's.
        let may_exist = match Presence::of_anything_at(&named) {
            Presence::Here => true,
            Presence::Absent => false,
            Presence::Unknown => self.bounds.contains(&named),
        };
        if may_exist && with_links_followed(&named) != with_links_followed(&self.config_path()) {
            config
                .protected
                .extend(Config::read(&named, &self.folders.home)?.protected);
        }
        Ok(config)
    }

    /// The trash that can take things out of `folder`.
    pub fn trash_for(&self, folder: &Path) -> Option<Trash> {
        Trash::serving(folder, &self.folders, &self.bounds)
    }

    /// The trash of the volume of `folder`, if there is one and it cannot be listed.
    pub fn unreadable_trash(&self, folder: &Path) -> Option<PathBuf> {
        let trash = Trash::to_list(folder, &self.folders, &self.bounds)?;
        cleanup_disk::TrashSlot::all_in(&trash)
            .is_err()
            .then(|| trash.folder().to_owned())
    }

    /// This machine, as the guard is told about it.
    pub fn machine(&self, config: &Config) -> Machine {
        let KnownFolders {
            home,
            data,
            own_data,
            named_state,
            libraries,
            ..
        } = &self.folders;
        let own = [self.state.clone(), named_state.join(STATE_FOLDER)]
            .into_iter()
            .chain(env::current_exe());
        let covered: Vec<Covered> = config
            .protected
            .iter()
            .map(|entry| entry.covered(home))
            .collect();
        let listed = covered.iter().flat_map(|entry| entry.places.clone());
        let patterns = covered.iter().flat_map(|entry| &entry.patterns);
        let mut twins = cleanup_disk::twin_folders();
        twins.retain(|(one, other)| self.bounds.contains(one) || self.bounds.contains(other));

        let mut sealed: Vec<(PathBuf, SealReason)> =
            own.map(|path| (path, SealReason::Product)).collect();
        sealed.extend([data, own_data].map(|folder| (folder.join("Trash"), SealReason::Trash)));
        sealed.extend(
            [data.join("keyrings"), self.doorway()].map(|folder| (folder, SealReason::Secret)),
        );
        sealed.extend((self.host_places)(&self.folders));
        sealed.extend(listed.map(|path| (path, SealReason::Listed)));
        let mut readable = config.readable_places(home);
        readable.push(self.state.join("audit"));
        Machine {
            os: Os::REAL,
            is_real: true,
            imagined_files: Vec::new(),
            home: bytes_of(home),
            root: self.bounds.root().map(bytes_of),
            anchors: libraries.iter().map(|library| bytes_of(library)).collect(),
            sealed: sealed
                .into_iter()
                .map(|(path, seal)| (bytes_of(&path), seal))
                .collect(),
            protected_globs: covered
                .iter()
                .flat_map(|entry| entry.names.clone())
                .collect(),
            protected_patterns: patterns
                .map(|(folder, glob)| (bytes_of(folder), glob.clone()))
                .collect(),
            twin_folders: twins
                .iter()
                .map(|(one, other)| (bytes_of(one), bytes_of(other)))
                .collect(),
            readable: readable.iter().map(|path| bytes_of(path)).collect(),
        }
    }
}

/// Replaces one of our own files in a single step, durably, readable by this user alone.
pub(crate) fn write_whole(path: &Path, contents: &[u8]) -> io::Result<()> {
    let path = &with_links_followed(path);
    let folder = path.parent().unwrap_or(path);
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(contents)?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    cleanup_disk::sync_folder(folder)
}
