//! The reserve: blocks and inodes that are set aside, and given back when the disk is full.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use cleanup_disk::{Room, allocate, create_private_folders, is_full, space};

use super::Environment;

const MOST_FILES: u64 = 64;
const LARGEST_FILE: u64 = 64 * 1024;
/// The reserve takes at most one part in this many of what is free.
const SHARE: u64 = 8;
/// A smaller reserve would not carry a run.
const SMALLEST: Room = Room {
    bytes: 64 * 1024,
    names: 16,
};

impl Environment {
    fn reserve_folder(&self) -> PathBuf {
        self.state.join("reserve")
    }

    /// Returns the room that releasing the reserve would give.
    pub(crate) fn reserved_room(&self) -> Room {
        let mut room = Room::default();
        for file in self
            .reserve_folder()
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
        {
            let bytes = file.metadata().map_or(0, |metadata| metadata.len());
            room = room.plus(Room { bytes, names: 1 });
        }
        room
    }

    /// Makes the reserve, if there is none and the volume can spare it.
    pub(crate) fn keep_reserve(&self) {
        let folder = self.reserve_folder();
        let free = space(&self.state)
            .map(|space| space.room)
            .unwrap_or_default();
        let names = (free.names / SHARE).min(MOST_FILES);
        let bytes = (free.bytes / SHARE).min(names * LARGEST_FILE);
        let room = Room { bytes, names };
        if folder.exists() || room.less(SMALLEST).is_none() {
            return;
        }
        if let Err(error) = set_aside(&folder, room) {
            tracing::debug!(%error, "the reserve is smaller than planned");
        }
    }

    /// Runs `write`. If that finds the disk full, this releases the reserve and tries once more, so
    /// a `write` that fails must leave nothing behind.
    pub(crate) fn with_room<T>(&self, mut write: impl FnMut() -> io::Result<T>) -> io::Result<T> {
        match write() {
            Err(error) if is_full(&error) && self.release_reserve().is_ok() => write(),
            written => written,
        }
    }

    fn release_reserve(&self) -> io::Result<()> {
        let folder = self.reserve_folder();
        if !folder.exists() {
            return Err(io::ErrorKind::NotFound.into());
        }
        self.bounds.locate(&folder)?.remove()
    }
}

fn set_aside(folder: &Path, room: Room) -> io::Result<()> {
    create_private_folders(folder)?;
    for index in 0..room.names {
        let file = File::create_new(folder.join(index.to_string()))?;
        allocate(&file, room.bytes / room.names)?;
    }
    Ok(())
}
