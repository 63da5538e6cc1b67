//! Blocks and inodes set aside in the state folder, and given back when the disk is full.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use cleanup_disk::{Room, allocate, create_private_folders, is_full, space};

use crate::Environment;

const MOST_FILES: u64 = 64;
const LARGEST_FILE: u64 = 64 * 1024;
/// It takes at most one part in this many of what is free.
const SHARE: u64 = 8;
/// A smaller one would not carry a run.
const SMALLEST: Room = Room {
    bytes: 64 * 1024,
    names: 16,
};

impl Environment {
    fn reserve(&self) -> PathBuf {
        self.state.join("reserve")
    }

    /// What releasing it would give.
    pub(crate) fn reserved_room(&self) -> Room {
        let files = self.reserve().read_dir().into_iter().flatten().flatten();
        let room = |file: std::fs::DirEntry| Room {
            bytes: file.metadata().map_or(0, |it| it.len()),
            names: 1,
        };
        files.map(room).fold(Room::default(), Room::plus)
    }

    /// Makes the reserve, if there is none and the volume can spare it.
    pub(crate) fn keep_reserve(&self) {
        let (folder, free) = (
            self.reserve(),
            space(&self.state)
                .map(|space| space.room)
                .unwrap_or_default(),
        );
        let names = (free.names / SHARE).min(MOST_FILES);
        let bytes = (free.bytes / SHARE).min(names * LARGEST_FILE);
        if folder.exists() || (Room { bytes, names }).less(SMALLEST).is_none() {
            return;
        }
        let set_aside = |index: u64| {
            allocate(
                &File::create_new(folder.join(index.to_string()))?,
                bytes / names,
            )
        };
        if let Err(error) =
            create_private_folders(&folder).and_then(|()| (0..names).try_for_each(set_aside))
        {
            tracing::debug!(%error, "the reserve is smaller than planned");
        }
    }

    /// If `write` finds the disk full, releases the reserve and tries once more. A failed `write` must leave nothing.
    pub(crate) fn with_room<T>(&self, mut write: impl FnMut() -> io::Result<T>) -> io::Result<T> {
        let release = || {
            self.reserve().exists()
                && self
                    .bounds
                    .locate(&self.reserve())
                    .and_then(|it| it.remove())
                    .is_ok()
        };
        match write() {
            Err(error) if is_full(&error) && release() => write(),
            written => written,
        }
    }
}
