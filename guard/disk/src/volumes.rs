//! Volumes and their free space.

use std::io;
use std::path::{Path, PathBuf};

use crate::system;

#[derive(Clone, Debug)]
pub struct Volume {
    pub mount: PathBuf,
    pub file_system: String,
    /// On a network or FUSE file system, or beneath one.
    pub is_remote: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Space {
    pub total_bytes: u64,
    pub used_bytes: u64,
    /// What any user can still write.
    pub free_bytes: u64,
    /// What this user can, which for an administrator may be more.
    pub room: Room,
    /// `None` where the file system has no fixed number of inodes.
    pub total_names: Option<u64>,
}

/// A volume is full when either runs out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Room {
    pub bytes: u64,
    /// How many more files and folders.
    pub names: u64,
}

impl Room {
    pub const UNLIMITED: Room = Room {
        bytes: u64::MAX,
        names: u64::MAX,
    };

    pub fn plus(self, more: Room) -> Room {
        Room {
            bytes: self.bytes.saturating_add(more.bytes),
            names: self.names.saturating_add(more.names),
        }
    }

    /// What is left, if `need` fits.
    pub fn less(self, need: Room) -> Option<Room> {
        Some(Room {
            bytes: self.bytes.checked_sub(need.bytes)?,
            names: self.names.checked_sub(need.names)?,
        })
    }
}

/// Of the volume that holds `path`, or would hold it. `None` is unknown.
pub fn space(path: &Path) -> Option<Space> {
    system::space(existing_ancestor(path)).ok()
}

pub fn free_bytes(path: &Path) -> Option<u64> {
    space(path).map(|space| space.free_bytes)
}

pub fn is_full(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded
    )
}

/// The top of the mount that holds `path`, or would hold it.
pub fn mount_point(path: &Path) -> PathBuf {
    let is_top = |folder: &&Path| match (system::stat(folder), folder.parent().map(system::stat)) {
        (Ok(own), Some(Ok(parent))) => {
            own.is_mount || own.identity.device != parent.identity.device
        }
        (_, parent) => parent.is_none(),
    };
    path.ancestors().find(is_top).unwrap_or(path).to_owned()
}

pub(crate) fn existing_ancestor(path: &Path) -> &Path {
    path.ancestors()
        .find(|ancestor| system::stat(ancestor).is_ok())
        .unwrap_or(path)
}
