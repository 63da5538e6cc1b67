//! The drives. Listing them asks no server.

use std::fs::File;
use std::io;
use std::path::{Component, Path, PathBuf, Prefix};
use std::ptr::null_mut;

use windows_sys::Win32::Storage::FileSystem::{
    GetDiskFreeSpaceExW, GetDriveTypeW, GetLogicalDrives, GetVolumeInformationW,
    GetVolumeNameForVolumeMountPointW,
};
use windows_sys::Win32::System::WindowsProgramming::{DRIVE_CDROM, DRIVE_REMOTE};

use super::paths::terminated;
use super::{succeeded, text_in};
use crate::{Room, Space, Volume, mount_point};

pub const MOUNT_TABLE: &str = "GetLogicalDrives";

pub fn volumes() -> io::Result<Vec<Volume>> {
    // SAFETY: it takes nothing.
    let present = unsafe { GetLogicalDrives() };
    succeeded((present != 0).into())?;
    let letters = ('A'..='Z')
        .enumerate()
        .filter(|(bit, _)| present >> bit & 1 == 1);
    let volume = |mount: PathBuf| match drive_type(&mount) {
        DRIVE_CDROM => None,
        DRIVE_REMOTE => Some(Volume {
            mount,
            file_system: String::new(),
            is_remote: true,
        }),
        // An empty card reader has a letter and no file system.
        _ => Some(Volume {
            file_system: file_system(&mount).ok()?.name,
            mount,
            is_remote: false,
        }),
    };
    Ok(letters
        .filter_map(|(_, letter)| volume(format!(r"{letter}:\").into()))
        .collect())
}

fn drive_type(top: &Path) -> u32 {
    // SAFETY: the text ends with a zero, and outlives the call.
    unsafe { GetDriveTypeW(terminated(top).as_ptr()) }
}

struct FileSystem {
    name: String,
    flags: u32,
}

fn file_system(top: &Path) -> io::Result<FileSystem> {
    let (top, mut name, unasked) = (terminated(top), [0; 64], null_mut());
    let mut flags = 0;
    // SAFETY: it writes no more than the buffer's length, and nothing where it is given null.
    let asked = unsafe {
        GetVolumeInformationW(
            top.as_ptr(),
            null_mut(),
            0,
            unasked,
            unasked,
            &mut flags,
            name.as_mut_ptr(),
            name.len() as u32,
        )
    };
    succeeded(asked).map(|()| FileSystem {
        name: text_in(&name),
        flags,
    })
}

/// Whether the volume of `folder` takes no changes from anyone.
pub fn is_read_only(folder: &Path) -> bool {
    /// `FILE_READ_ONLY_VOLUME`, from `winnt.h`.
    const READ_ONLY: u32 = 0x0008_0000;
    file_system(&mount_point(folder).join("")).is_ok_and(|volume| volume.flags & READ_ONLY != 0)
}

/// Names the store of free space that `path` draws on. One volume can have several letters and folders.
pub fn pool_of(path: &Path) -> Option<String> {
    guid(&mount_point(path).join(""))
}

/// Resolving a path already gives a folder its one real name.
pub fn twin_folders() -> Vec<(PathBuf, PathBuf)> {
    Vec::new()
}

/// NTFS counts freed clusters at once.
pub fn commit_frees(_: &Path) -> io::Result<()> {
    Ok(())
}

/// In braces, as the registry has it.
pub(super) fn guid(top: &Path) -> Option<String> {
    let (top, mut name) = (terminated(top), [0; 64]);
    // SAFETY: it writes no more than the buffer's length.
    succeeded(unsafe {
        GetVolumeNameForVolumeMountPointW(top.as_ptr(), name.as_mut_ptr(), name.len() as u32)
    })
    .ok()?;
    Some(
        text_in(&name)
            .strip_prefix(r"\\?\Volume")?
            .trim_end_matches('\\')
            .into(),
    )
}

pub fn is_remote(path: &Path) -> bool {
    match path.components().next() {
        Some(Component::Prefix(prefix)) => match prefix.kind() {
            Prefix::Disk(letter) | Prefix::VerbatimDisk(letter) => {
                drive_type(format!(r"{}:\", char::from(letter)).as_ref()) == DRIVE_REMOTE
            }
            other => matches!(other, Prefix::UNC(..) | Prefix::VerbatimUNC(..)),
        },
        _ => false,
    }
}

/// Within this user's disk quota, where there is one.
pub fn space(path: &Path) -> io::Result<Space> {
    let (top, mut free_bytes, mut total_bytes) = (terminated(mount_point(path).join("")), 0, 0);
    // SAFETY: it writes one number through each pointer that is not null.
    succeeded(unsafe {
        GetDiskFreeSpaceExW(top.as_ptr(), &mut free_bytes, &mut total_bytes, null_mut())
    })?;
    let (used_bytes, room) = (
        total_bytes.saturating_sub(free_bytes),
        Room {
            bytes: free_bytes,
            names: u64::MAX,
        },
    );
    Ok(Space {
        total_bytes,
        used_bytes,
        free_bytes,
        room,
        total_names: None,
    })
}

pub fn purgeable_bytes(_: &Path) -> Option<u64> {
    None
}

/// A file that is not marked sparse gets its clusters with its length.
pub fn allocate(file: &File, bytes: u64) -> io::Result<()> {
    file.set_len(bytes)
}

/// The system makes no volume in memory, and one that the person made looks like any other disk.
pub fn is_in_memory(_: &Path) -> bool {
    false
}
