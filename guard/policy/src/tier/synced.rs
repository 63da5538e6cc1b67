//! Folders that a client mirrors to a cloud or to other devices, where a removal spreads.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::whole::WholeFolders;
use crate::facts::{Facts, follow};
use crate::names::{NameGlobs, folded};
use crate::path::AbsPath;
use crate::survey::children;

#[rustfmt::skip]
const USUAL_NAMES: &[&str] = &[
    "Dropbox", "Dropbox (*)", "* Dropbox", "OneDrive", "OneDrive - *", "OneDrive-*", "iCloudDrive", "iCloud Drive",
    "Mobile Documents", "CloudStorage", "Google Drive", "GoogleDrive", "My Drive", "Insync", "Nextcloud", "ownCloud",
    "Seafile", "SynologyDrive", "Box Sync", "pCloudDrive", "MEGAsync", "Proton Drive", "Yandex.Disk", "Nutstore",
    "Nutstore Files", "坚果云", "我的坚果云", "BaiduSyncdisk", "百度网盘同步空间", "WPSDrive", "WPS Cloud Files", "微云同步助手",
];

/// What clients keep at the top of a synced folder, whatever the person has called it.
#[rustfmt::skip]
const MARKERS: &[&str] = &[
    ".dropbox.cache", ".stfolder", ".tmp.drivedownload", ".SynologyWorkingDirectory", ".nextcloudsync.log",
    ".owncloudsync.log", ".megaignore",
];

pub struct SyncedFolders {
    names: NameGlobs,
    wholes: WholeFolders,
    /// By path. It starts with the folders that links in the home, such as `~/Dropbox`, lead to.
    known: RefCell<BTreeMap<Vec<u8>, bool>>,
}

impl SyncedFolders {
    pub fn new(facts: &dyn Facts, home: &AbsPath) -> SyncedFolders {
        let names = NameGlobs::built_in(USUAL_NAMES);
        let in_home = children(facts, home)
            .into_iter()
            .filter(|child| names.matches_last_of(child));
        let known = in_home
            .map(|child| (follow(facts, &child, b".").to_bytes(), true))
            .collect();
        SyncedFolders {
            names,
            wholes: WholeFolders::default(),
            known: RefCell::new(known),
        }
    }

    /// The folder names that a walk should report.
    pub fn signs() -> Vec<String> {
        USUAL_NAMES
            .iter()
            .chain(MARKERS)
            .map(|glob| folded(glob))
            .collect()
    }

    pub fn has(&self, facts: &dyn Facts, folder: &AbsPath) -> bool {
        *self
            .known
            .borrow_mut()
            .entry(folder.to_bytes())
            .or_insert_with(|| {
                // `node_modules/dropbox` is a library.
                let is_named = self.names.matches_last_of(folder)
                    && !folder.ancestors().any(|it| self.wholes.is_named(&it));
                is_named
                    || MARKERS
                        .iter()
                        .any(|marker| facts.entry(&folder.join(marker)).is_some())
            })
    }
}
