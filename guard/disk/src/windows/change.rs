//! The only renames and removals of a person's files.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::AsRawHandle;

use windows_sys::Wdk::Storage::FileSystem::{
    FILE_RENAME_INFORMATION, FileRenameInformation, NtSetInformationFile,
};
use windows_sys::Win32::Foundation::{
    ERROR_BUSY, ERROR_CALL_NOT_IMPLEMENTED, ERROR_FILENAME_EXCED_RANGE, ERROR_INVALID_FUNCTION,
    ERROR_INVALID_PARAMETER, ERROR_NOT_SUPPORTED, HANDLE,
};
use windows_sys::Win32::Storage::FileSystem::*;

use super::dir::{Dir, TO_LIST};
use super::handle::{Opening, checked, describe};
use super::{error, is_one_of, succeeded};
use crate::{FileKind, Located, Stat};

const LONGEST_NAME: usize = 255;

/// `FILE_RENAME_INFORMATION`, with room for a name.
#[repr(C)]
struct Renaming {
    may_replace: u32,
    folder: HANDLE,
    name_bytes: u32,
    name: [u16; LONGEST_NAME],
}

const _: () = assert!(
    std::mem::offset_of!(Renaming, name) == std::mem::offset_of!(FILE_RENAME_INFORMATION, FileName)
);

pub fn rename(from: &Located, to: &Located) -> io::Result<()> {
    let name: Vec<u16> = to.name.encode_wide().collect();
    let (folder, name_bytes) = (
        to.folder.handle.as_raw_handle(),
        size_of_val(&name[..]) as u32,
    );
    let mut renaming = Renaming {
        may_replace: 0,
        folder,
        name_bytes,
        name: [0; _],
    };
    renaming
        .name
        .get_mut(..name.len())
        .ok_or(error(ERROR_FILENAME_EXCED_RANGE))?
        .copy_from_slice(&name);

    let (item, kind) = from.folder.seize(&from.name)?;
    let (record, size) = ((&raw const renaming).cast(), size_of::<Renaming>() as u32);
    // SAFETY: both handles are open, and the record has the layout that its class names.
    let status = unsafe {
        NtSetInformationFile(
            item.as_raw_handle(),
            &mut Default::default(),
            record,
            size,
            FileRenameInformation,
        )
    };
    // Windows denies the move of a folder in which anything is open.
    let may_add = || {
        Opening::with(FILE_ADD_SUBDIRECTORY)
            .within(&to.folder.handle, "".as_ref())
            .is_ok()
    };
    checked(status).map_err(|error| {
        if kind == FileKind::Folder && may_add() {
            denial_as_busy(error)
        } else {
            error
        }
    })
}

fn denial_as_busy(cause: io::Error) -> io::Error {
    if cause.kind() == ErrorKind::PermissionDenied {
        error(ERROR_BUSY)
    } else {
        cause
    }
}

impl Dir {
    /// Opens a name in order to take it away. That fails for a file which any program has open.
    fn seize(&self, name: &OsStr) -> io::Result<(File, FileKind)> {
        let shared = Opening::with(DELETE);
        let opening = if self.stat(name)?.kind == FileKind::File {
            Opening {
                sharing: 0,
                ..shared
            }
        } else {
            shared
        };
        let item = opening.within(&self.handle, name)?;
        describe(&item).map(|stat| (item, stat.kind))
    }

    pub fn remove_name(&self, name: &OsStr) -> io::Result<()> {
        match self.seize(name)? {
            (_, FileKind::Folder) => Err(ErrorKind::IsADirectory.into()),
            (item, _) => self.delete(&item, name),
        }
    }

    pub fn remove_empty_folder(&self, name: &OsStr) -> io::Result<()> {
        match self.seize(name)? {
            (folder, FileKind::Folder) => self.delete(&folder, name),
            _ => Err(ErrorKind::NotADirectory.into()),
        }
    }

    pub fn open_to_empty(self, _: &Stat) -> io::Result<Dir> {
        Dir::of(TO_LIST.within(&self.handle, "".as_ref())?)
    }

    fn delete(&self, item: &File, name: &OsStr) -> io::Result<()> {
        const UNKNOWN_TO_IT: &[u32] = &[
            ERROR_INVALID_PARAMETER,
            ERROR_NOT_SUPPORTED,
            ERROR_INVALID_FUNCTION,
            ERROR_CALL_NOT_IMPLEMENTED,
        ];
        let at_once =
            FILE_DISPOSITION_FLAG_POSIX_SEMANTICS | FILE_DISPOSITION_FLAG_IGNORE_READONLY_ATTRIBUTE;
        let deleted = match set(
            item,
            FileDispositionInfoEx,
            FILE_DISPOSITION_FLAG_DELETE | at_once,
        ) {
            // FAT and many servers know only the older way, which refuses a read-only file.
            Err(error) if is_one_of(&error, UNKNOWN_TO_IT) => set(item, FileDispositionInfo, true)
                .or_else(|error| {
                    let plain = FILE_BASIC_INFO {
                        FileAttributes: FILE_ATTRIBUTE_NORMAL,
                        ..Default::default()
                    };
                    if error.kind() != ErrorKind::PermissionDenied {
                        return Err(error);
                    }
                    set(
                        &Opening::with(FILE_WRITE_ATTRIBUTES).within(&self.handle, name)?,
                        FileBasicInfo,
                        plain,
                    )?;
                    set(item, FileDispositionInfo, true)
                }),
            deleted => deleted,
        };
        // We have the right to, so what still denies it is a program that runs from the file.
        deleted.map_err(denial_as_busy)
    }
}

/// For records that hold no pointer.
fn set<Record>(file: &File, class: FILE_INFO_BY_HANDLE_CLASS, record: Record) -> io::Result<()> {
    let (start, size) = ((&raw const record).cast(), size_of::<Record>() as u32);
    // SAFETY: the handle is open, and it reads no more than `size` bytes.
    succeeded(unsafe { SetFileInformationByHandle(file.as_raw_handle(), class, start, size) })
}
