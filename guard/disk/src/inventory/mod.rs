//! What software is installed, and what is on record as removed. The readers take plain files, so each system's can be
//! tested on any.

mod launchers;
mod linux;
mod macos;
mod windows;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use crate::KnownFolders;
use crate::program::Invocation;

/// Every name is in lower case.
#[derive(Debug, Default)]
pub struct Inventory {
    /// Of packages, programs, launchers and bundles.
    pub installed: BTreeSet<String>,
    pub removed: BTreeMap<String, Uninstallation>,
    /// Folders that have a child for each app of a sandbox, named as the app is, with the sandbox's own list of apps.
    pub sandboxes: Vec<(PathBuf, PathBuf)>,
    /// What commands, menu entries and services lead to, and the folders of `PATH`.
    pub launched: Vec<PathBuf>,
    /// The kinds of source that this machine has.
    pub sources: BTreeSet<&'static str>,
    /// Sources that are there and could not be read. With any, a name that is missing proves nothing.
    pub unreadable: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct Uninstallation {
    pub record: PathBuf,
    pub at: Option<jiff::Timestamp>,
}

/// Where to look.
pub struct InventoryRoots<'a> {
    /// What `/` stands for.
    pub top: &'a Path,
    pub folders: &'a KnownFolders,
    /// The folders of `PATH`.
    pub programs: &'a [PathBuf],
    /// `None` when it is not this machine's, as under a root.
    pub registry: Option<Registry>,
}

/// Lists the subkeys of a key of Windows's registry, such as `HKLM\Software`.
pub type Registry = fn(&str) -> io::Result<Vec<Subkey>>;

pub struct Subkey {
    pub name: String,
    pub display_name: Option<String>,
}

impl Inventory {
    /// `platform` is one of the values of [`crate::PLATFORM`].
    pub fn read(platform: &str, grounds: &InventoryRoots<'_>) -> Inventory {
        let mut inventory = Inventory {
            launched: launchers::launched(grounds),
            ..Inventory::default()
        };
        for folder in grounds.programs {
            // A folder that the person cannot list holds nothing that they can run.
            let programs = folder
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .map(|program| program.file_name());
            programs.for_each(|program| {
                inventory.add(program.to_string_lossy().trim_end_matches(".exe"))
            });
            inventory.sources.insert("PATH");
        }
        match platform {
            "darwin" => macos::read(&mut inventory, grounds),
            "win32" => windows::read(&mut inventory, grounds),
            _ => linux::read(&mut inventory, grounds),
        }
        inventory
    }

    fn add(&mut self, name: &str) {
        self.installed.insert(name.trim().to_lowercase());
    }

    fn add_removal(&mut self, name: &str, record: &Path, at: Option<jiff::Timestamp>) {
        self.removed.insert(
            name.to_lowercase(),
            Uninstallation {
                record: record.to_owned(),
                at,
            },
        );
    }

    /// `None` for a source that is not there, and for one that cannot be read, which is noted.
    fn consult<T>(&mut self, kind: &'static str, source: &Path, read: io::Result<T>) -> Option<T> {
        match &read {
            Ok(_) => _ = self.sources.insert(kind),
            Err(_)
                if source
                    .symlink_metadata()
                    .is_err_and(|it| it.kind() != io::ErrorKind::PermissionDenied) => {}
            Err(_) => self.unreadable.push(source.to_owned()),
        }
        read.ok()
    }

    fn names_in(&mut self, kind: &'static str, folder: &Path) -> Option<Vec<String>> {
        let name = |entry: io::Result<std::fs::DirEntry>| {
            Ok(entry?.file_name().to_string_lossy().into_owned())
        };
        self.consult(
            kind,
            folder,
            folder
                .read_dir()
                .and_then(|entries| entries.map(name).collect()),
        )
    }

    fn text_of(&mut self, kind: &'static str, file: &Path) -> Option<String> {
        self.consult(kind, file, text(file))
    }

    /// Adds each line that `command` prints. `source` is what it reads.
    fn add_listed_by(
        &mut self,
        kind: &'static str,
        source: &Path,
        command: io::Result<Invocation>,
    ) {
        match command
            .and_then(|command| command.run(None)?.into_stdout())
            .ok()
        {
            Some(output) => {
                String::from_utf8_lossy(&output)
                    .lines()
                    .for_each(|name| self.add(name));
                self.sources.insert(kind);
            }
            None => self.unreadable.push(source.to_owned()),
        }
    }
}

fn text(file: &Path) -> io::Result<String> {
    // Opening a pipe would hang.
    if !file.metadata()?.is_file() {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    Ok(String::from_utf8_lossy(&std::fs::read(file)?).into_owned())
}

#[cfg(test)]
mod tests;
