//! Folders that break when one file is taken out: bundles, repositories, environments and databases.

use super::marks::Marks;
use super::veto::database_of;
use crate::machine::Machine;
use crate::names::NameGlobs;
use crate::path::AbsPath;
use crate::survey::Surveyor;

#[rustfmt::skip]
const NAMES: &[&str] = &[
    "*.app", "*.appex", "*.bundle", "*.framework", "*.xcframework", "*.plugin", "*.kext", "*.xcodeproj", "*.xcarchive",
    "*.photoslibrary", "*.musiclibrary", "*.imovielibrary", "*.fcpbundle", "*.logicx", "*.band", "*.lrdata",
    "*.sparsebundle", "*.vmwarevm", "*.pvm", "*.rtfd", "*.pages", "*.numbers", "*.key", "*.git", "node_modules",
    "site-packages", "dist-packages", "steamapps",
];

pub const ENVIRONMENT_MARKERS: [&str; 2] = ["pyvenv.cfg", "conda-meta"];

pub struct WholeFolders {
    names: NameGlobs,
    marks: Marks,
}

impl Default for WholeFolders {
    fn default() -> WholeFolders {
        WholeFolders {
            names: NameGlobs::built_in(NAMES),
            marks: Marks::default(),
        }
    }
}

impl WholeFolders {
    pub fn names(&self) -> &[String] {
        self.names.patterns()
    }

    pub fn is_named(&self, folder: &AbsPath) -> bool {
        self.names.matches_last_of(folder)
    }

    /// The outermost one that `file` lies in.
    pub fn around(
        &self,
        disk: &impl Surveyor,
        machine: &Machine,
        file: &AbsPath,
    ) -> Option<AbsPath> {
        let is_whole = |folder: &AbsPath| {
            self.is_named(folder)
                || self.marks.of(disk, folder).is_some()
                || ENVIRONMENT_MARKERS
                    .iter()
                    .any(|marker| disk.entry(&folder.join(marker)).is_some())
        };
        let folders = file
            .ancestors()
            .skip(1)
            .take_while(|folder| !machine.is_outside_root(folder));
        folders
            .filter(is_whole)
            .last()
            .or_else(|| database_of(disk, file))
    }
}
