//! Removing a tree for good, folder by open folder.

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::ops::ControlFlow;

use crate::system::Dir;
use crate::{FileKind, Identity, Located, Stat};

/// What a removal did. After an error, some of the tree may be gone.
#[must_use]
pub struct RemovalTally {
    /// The disk bytes of each file that lost its last name. Blocks that a clone or a snapshot shares count too.
    pub freed_bytes: u64,
    /// The first error.
    pub result: io::Result<()>,
}

/// A folder that is being emptied.
struct Level {
    dir: Dir,
    name: OsString,
    disk_bytes: u64,
    remaining: Vec<OsString>,
}

/// Goes on past what it cannot remove. No folder but the one `seen` is emptied.
pub fn remove(target: &Located, seen: &Stat) -> RemovalTally {
    let mut freed_bytes = 0;
    let result = match seen.kind {
        FileKind::Folder => remove_folder(target, seen, &mut freed_bytes),
        _ => target
            .folder
            .remove_name(&target.name)
            .map(|()| freed_bytes = seen.freed_by_removal()),
    };
    RemovalTally {
        freed_bytes,
        result,
    }
}

fn remove_folder(target: &Located, seen: &Stat, freed_bytes: &mut u64) -> io::Result<()> {
    let mut levels = vec![enter(&target.folder, &target.name, Some(seen.identity))?];
    let mut outcome = Ok(());
    while let Some(mut level) = levels.pop() {
        let step = match level.remaining.pop() {
            Some(name) => {
                let entered = remove_or_enter(&level.dir, &name, freed_bytes);
                levels.push(level);
                entered.map(|child| levels.extend(child))
            }
            None => {
                // Windows may keep a folder for as long as it is open.
                drop(level.dir);
                let parent = levels.last().map_or(&target.folder, |parent| &parent.dir);
                parent
                    .remove_empty_folder(&level.name)
                    .map(|()| *freed_bytes += level.disk_bytes)
            }
        };
        outcome = outcome.and(step);
    }
    outcome
}

fn remove_or_enter(parent: &Dir, name: &OsStr, freed_bytes: &mut u64) -> io::Result<Option<Level>> {
    let bytes = parent.stat(name).map_or(0, |stat| stat.freed_by_removal());
    match parent.remove_name(name) {
        Ok(()) => *freed_bytes += bytes,
        Err(error) if error.kind() == ErrorKind::IsADirectory => {
            return enter(parent, name, None).map(Some);
        }
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    Ok(None)
}

fn enter(parent: &Dir, name: &OsStr, expected: Option<Identity>) -> io::Result<Level> {
    // Everything below is decided on the folder that is held, so a swap after this line changes nothing.
    let held = parent.hold(name)?;
    let stat = held.own_stat()?;
    if stat.kind != FileKind::Folder || expected.is_some_and(|identity| identity != stat.identity) {
        return Err(ErrorKind::StaleNetworkFileHandle.into());
    }
    if stat.is_mount || stat.identity.device != parent.own_stat()?.identity.device {
        return Err(crate::system::other_volume());
    }
    let (dir, mut remaining) = (held.open_to_empty(&stat)?, Vec::new());
    dir.for_each_entry(false, |child, _| {
        remaining.push(child.to_owned());
        ControlFlow::Continue(())
    })?;
    Ok(Level {
        dir,
        name: name.to_owned(),
        disk_bytes: stat.disk_bytes,
        remaining,
    })
}
