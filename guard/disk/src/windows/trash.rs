//! The Recycle Bin.
//!
//! The shell's own call goes by path, names the item only afterwards, may drop older items to make room, and cannot be
//! confined to a root. So, as on Linux, the record and the rename are ours.

use std::io::{self, ErrorKind, Write};
use std::os::windows::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

use jiff::Timestamp;
use windows_sys::Wdk::Storage::FileSystem::FILE_CREATE;
use windows_sys::Win32::Storage::FileSystem::FILE_GENERIC_WRITE;

use super::account::SID;
use super::handle::Opening;
use super::{drives, is_remote, is_writable, registry, space, stat};
use crate::facts::recycle_bin::{
    ITEM_MARK, RECORD_MARK, Settings, item_name, record, recorded_bytes,
};
use crate::volumes::{existing_ancestor, mount_point};
use crate::{Bounds, FileKind, ItemToTrash, KnownFolders, Room, TrashSlot, names_in};

const VOLUME_SETTINGS: &str =
    r"HKCU\Software\Microsoft\Windows\CurrentVersion\Explorer\BitBucket\Volume";
const POLICIES: &str = r"Software\Microsoft\Windows\CurrentVersion\Policies\Explorer";

/// Counted up, since six random characters would collide within a large run.
static SERIAL: LazyLock<AtomicU64> =
    LazyLock::new(|| AtomicU64::new(Timestamp::now().as_microsecond() as u64));

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trash {
    folder: PathBuf,
    capacity: u64,
}

impl Trash {
    pub const FOLDERS: Room = Room {
        bytes: 2 * 4096,
        names: 2,
    };
    pub const RECORD_BYTES: u64 = 4096;

    pub fn serving(folder: &Path, _: &KnownFolders, bounds: &Bounds) -> Option<Trash> {
        let mount = Some(mount_point(folder)).filter(|mount| !is_remote(mount))?;
        let top = bounds
            .root()
            .filter(|root| root.starts_with(&mount))
            .unwrap_or(&mount);
        let bin = top.join("$Recycle.Bin").join(SID.as_ref()?);
        // On a real drive only Windows makes the folder, with the access list that it checks for.
        let nearest = if top == mount {
            &bin
        } else {
            existing_ancestor(&bin)
        };
        let is_usable = stat(nearest).is_ok_and(|it| it.kind == FileKind::Folder && !it.is_mount)
            && is_writable(nearest);
        let capacity = settings(&mount).capacity(space(&mount).ok()?.total_bytes)?;
        (is_usable && bounds.contains(&bin)).then_some(Trash {
            folder: bin,
            capacity,
        })
    }

    /// The trash whose contents are shown for `folder`.
    pub fn to_list(folder: &Path, folders: &KnownFolders, bounds: &Bounds) -> Option<Trash> {
        Trash::serving(folder, folders, bounds)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn items_folder(&self) -> PathBuf {
        self.folder.clone()
    }

    /// The record of each item. Explorer leaves others behind when it restores.
    fn records(&self) -> io::Result<Vec<PathBuf>> {
        match names_in(&self.folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            names => Ok(names?
                .iter()
                .filter_map(|name| record_of(&self.folder.join(name)))
                .collect()),
        }
    }

    pub fn item_count(&self) -> Option<usize> {
        self.records().ok().map(|records| records.len())
    }

    /// A bin that cannot be listed may be full, and counts as full.
    pub fn free_quota(&self) -> Option<u64> {
        let size = |record: &PathBuf| recorded_bytes(&std::fs::read(record).ok()?);
        let used = self
            .records()
            .map(|records| records.iter().filter_map(size).fold(0, u64::saturating_add));
        Some(self.capacity.saturating_sub(used.unwrap_or(u64::MAX)))
    }

    pub fn slot_for(&self, original: &Path, _tag: &str) -> TrashSlot {
        let ending = original.extension().and_then(|ending| ending.to_str());
        loop {
            let slot = self
                .folder
                .join(item_name(SERIAL.fetch_add(1, Ordering::Relaxed), ending));
            if stat(&slot).is_err() && record_of(&slot).is_none_or(|record| stat(&record).is_err())
            {
                return TrashSlot::at(slot);
            }
        }
    }

    pub fn put(
        &self,
        parcel: ItemToTrash<'_>,
        slot: TrashSlot,
        bounds: &Bounds,
    ) -> io::Result<TrashSlot> {
        let (place, note) = (bounds.prepare(slot.path())?, slot.locate_record(bounds)?);
        let original: Vec<u16> = parcel.original.as_os_str().encode_wide().collect();
        let creating = Opening {
            disposition: FILE_CREATE,
            ..Opening::with(FILE_GENERIC_WRITE)
        };
        let written = creating
            .within(&note.folder.handle, &note.name)?
            .write_all(&record(&original, parcel.bytes, Timestamp::now()));
        let moved = written.and_then(|()| parcel.item.rename_to(&place));
        moved.inspect_err(|_| slot.forget(bounds)).map(|()| slot)
    }
}

pub fn record_of(slot: &Path) -> Option<PathBuf> {
    let id = slot.file_name()?.to_str()?.strip_prefix(ITEM_MARK)?;
    Some(slot.with_file_name(format!("{RECORD_MARK}{id}")))
}

fn settings(mount: &Path) -> Settings {
    let chosen = |name| {
        registry::number(
            &format!(r"{VOLUME_SETTINGS}\{}", drives::guid(mount)?),
            name,
        )
    };
    let policy = |name| {
        ["HKLM", "HKCU"]
            .iter()
            .find_map(|hive| registry::number(&format!(r"{hive}\{POLICIES}"), name))
    };
    Settings {
        is_off: [chosen("NukeOnDelete"), policy("NoRecycleFiles")]
            .iter()
            .any(|flag| flag > &Some(0)),
        megabytes: chosen("MaxCapacity"),
        percent_by_policy: policy("RecycleBinSize"),
    }
}
