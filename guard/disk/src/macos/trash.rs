//! The Trash, through `NSFileManager`. It chooses the item's name there, and we keep it for a restore.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use objc2::rc::autoreleasepool;
use objc2_foundation::{NSError, NSFileManager, NSURL};

use super::{UID, create_private_folders, is_remote, is_writable, stat};
use crate::volumes::mount_point;
use crate::{Bounds, FileKind, ItemToTrash, KnownFolders, Room, TrashSlot};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trash {
    folder: PathBuf,
}

impl Trash {
    pub const FOLDERS: Room = Room {
        bytes: 2 * 4096,
        names: 2,
    };
    /// What Finder notes for "Put Back".
    pub const RECORD_BYTES: u64 = 1024;

    pub fn serving(folder: &Path, folders: &KnownFolders, bounds: &Bounds) -> Option<Trash> {
        let mount = mount_point(folder);
        let top = bounds
            .root()
            .filter(|root| root.starts_with(&mount))
            .unwrap_or(&mount);
        let (parent, trash) = if mount == mount_point(&folders.own_home) {
            (&*folders.own_home, folders.own_home.join(".Trash"))
        } else {
            (top, top.join(".Trashes").join(UID.to_string()))
        };
        let is_usable = match stat(&trash) {
            Ok(found) => found.kind == FileKind::Folder && found.is_own,
            Err(_) => is_writable(parent) || trash.parent().is_some_and(is_writable),
        };
        (is_usable && !is_remote(folder) && bounds.contains(&trash))
            .then_some(Trash { folder: trash })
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

    /// Unknown without Full Disk Access.
    pub fn item_count(&self) -> Option<usize> {
        match self.folder.read_dir() {
            Ok(items) => Some(
                items
                    .flatten()
                    .filter(|item| item.file_name() != ".DS_Store")
                    .count(),
            ),
            Err(error) => (error.kind() == ErrorKind::NotFound).then_some(0),
        }
    }

    pub fn free_quota(&self) -> Option<u64> {
        None
    }

    pub fn slot_for(&self, original: &Path, tag: &str) -> TrashSlot {
        TrashSlot::tagged(&self.folder, original, tag)
    }

    pub fn put(
        &self,
        parcel: ItemToTrash<'_>,
        slot: TrashSlot,
        bounds: &Bounds,
    ) -> io::Result<TrashSlot> {
        // The system's own call would take the item out of the root.
        if bounds.root().is_some() {
            create_private_folders(&self.folder)?;
            return parcel
                .item
                .rename_to(&bounds.locate(slot.path())?)
                .map(|()| slot);
        }
        let seen = parcel.item.stat()?;
        let landed = autoreleasepool(|_| {
            // Told that a link is a folder, it would end the name with a slash, and take what the link points to.
            let item = NSURL::from_path(parcel.original, seen.kind == FileKind::Folder, None)
                .ok_or(ErrorKind::InvalidInput)?;
            let mut landed = None;
            let moved = NSFileManager::defaultManager()
                .trashItemAtURL_resultingItemURL_error(&item, Some(&mut landed));
            moved
                .map(|()| landed.and_then(|url| url.to_file_path()))
                .map_err(|error| io_error(&error))
        })?;
        Ok(landed
            .map(TrashSlot::at)
            .or_else(|| slot.neighbour(&seen.identity).ok().flatten())
            .unwrap_or(slot))
    }
}

/// Finder keeps its notes in one file of its own.
pub fn record_of(_: &Path) -> Option<PathBuf> {
    None
}

/// The codes are those of `FoundationErrors.h`.
fn io_error(error: &NSError) -> io::Error {
    match error.code() {
        4 => io::Error::from_raw_os_error(libc::ENOENT),
        513 => io::Error::from_raw_os_error(libc::EPERM),
        640 => io::Error::from_raw_os_error(libc::ENOSPC),
        642 => io::Error::from_raw_os_error(libc::EROFS),
        _ => io::Error::other(error.to_string()),
    }
}
