//! Opening a name relative to a folder, and asking an open file about itself.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle};
use std::path::Path;
use std::ptr::{null, null_mut};

use windows_sys::Wdk::Foundation::OBJECT_ATTRIBUTES;
use windows_sys::Wdk::Storage::FileSystem::{
    FILE_OPEN, FILE_OPEN_NO_RECALL, FILE_OPEN_REPARSE_POINT, FILE_SYNCHRONOUS_IO_NONALERT,
    NtCreateFile,
};
use windows_sys::Win32::Foundation::{
    ERROR_BUSY, ERROR_FILE_NOT_FOUND, ERROR_FILENAME_EXCED_RANGE, ERROR_INVALID_NAME, NTSTATUS,
    OBJ_CASE_INSENSITIVE, RtlNtStatusToDosError, STATUS_DELETE_PENDING, STATUS_SHARING_VIOLATION,
    UNICODE_STRING,
};
use windows_sys::Win32::Storage::FileSystem::*;

use super::{error, literal, succeeded};
use crate::Stat;
use crate::facts::windows::Entry;

/// How to open. The default only reads attributes, is in nobody's way, and takes a link as itself.
#[derive(Clone, Copy)]
pub struct Opening {
    pub access: u32,
    pub sharing: u32,
    pub disposition: u32,
    pub options: u32,
}

impl Opening {
    pub const TO_LOOK: Opening = Opening::with(0);

    pub const fn with(access: u32) -> Opening {
        let sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
        Opening {
            access,
            sharing,
            disposition: FILE_OPEN,
            options: FILE_OPEN_REPARSE_POINT | FILE_OPEN_NO_RECALL,
        }
    }

    pub fn at(self, path: &Path) -> io::Result<File> {
        let full = if path.is_absolute() {
            literal(path)
        } else {
            literal(&std::path::absolute(path)?)
        };
        let mut name: Vec<u16> = full.as_os_str().encode_wide().collect();
        // The kernel's own spelling of `\\?\`.
        name.splice(..4.min(name.len()), r"\??\".encode_utf16());
        self.open(None, &name)
    }

    /// An empty `name` opens `folder` again.
    pub fn within(self, folder: &File, name: &OsStr) -> io::Result<File> {
        // After a colon comes a stream, which is a part of some other file.
        if name.as_encoded_bytes().contains(&b':') {
            return Err(error(ERROR_INVALID_NAME));
        }
        self.open(Some(folder), &name.encode_wide().collect::<Vec<_>>())
    }

    fn open(self, folder: Option<&File>, name: &[u16]) -> io::Result<File> {
        let length = size_of_val(name)
            .try_into()
            .map_err(|_| error(ERROR_FILENAME_EXCED_RANGE))?;
        let name = UNICODE_STRING {
            Length: length,
            MaximumLength: length,
            Buffer: name.as_ptr().cast_mut(),
        };
        let object = OBJECT_ATTRIBUTES {
            Length: size_of::<OBJECT_ATTRIBUTES>() as u32,
            RootDirectory: folder.map_or(null_mut(), File::as_raw_handle),
            ObjectName: &name,
            Attributes: OBJ_CASE_INSENSITIVE,
            ..Default::default()
        };
        let (access, options) = (
            self.access | FILE_READ_ATTRIBUTES | SYNCHRONIZE,
            self.options | FILE_SYNCHRONOUS_IO_NONALERT,
        );
        let (
            mut handle,
            mut outcome,
            Opening {
                sharing,
                disposition,
                ..
            },
        ) = (null_mut(), Default::default(), self);
        // SAFETY: each pointer is to a local that outlives the call, and after a success the handle is ours alone.
        unsafe {
            checked(NtCreateFile(
                &mut handle,
                access,
                &object,
                &mut outcome,
                null(),
                0,
                sharing,
                disposition,
                options,
                null(),
                0,
            ))?;
            Ok(File::from_raw_handle(handle))
        }
    }
}

pub fn checked(status: NTSTATUS) -> io::Result<()> {
    match status {
        0.. => Ok(()),
        STATUS_SHARING_VIOLATION => Err(error(ERROR_BUSY)),
        // Win32 would call this "access denied".
        STATUS_DELETE_PENDING => Err(error(ERROR_FILE_NOT_FOUND)),
        // SAFETY: it takes no pointer.
        _ => Err(error(unsafe { RtlNtStatusToDosError(status) })),
    }
}

/// # Safety
/// `T` must be the record that `class` names.
unsafe fn ask<T: Default>(file: &File, class: FILE_INFO_BY_HANDLE_CLASS) -> io::Result<T> {
    let mut record = T::default();
    // SAFETY: the handle is open, and it writes at most one `T`.
    let asked = unsafe {
        GetFileInformationByHandleEx(
            file.as_raw_handle(),
            class,
            (&raw mut record).cast(),
            size_of::<T>() as u32,
        )
    };
    succeeded(asked).map(|()| record)
}

pub fn describe(file: &File) -> io::Result<Stat> {
    let mut general = BY_HANDLE_FILE_INFORMATION::default();
    // SAFETY: the handle is open, and each record is the one of its class.
    let (times, sizes) = unsafe {
        succeeded(GetFileInformationByHandle(
            file.as_raw_handle(),
            &mut general,
        ))?;
        (
            ask::<FILE_BASIC_INFO>(file, FileBasicInfo)?,
            ask::<FILE_STANDARD_INFO>(file, FileStandardInfo)?,
        )
    };
    let mut entry = Entry {
        attributes: times.FileAttributes,
        tag: 0,
        id: u64::from(general.nFileIndexHigh) << 32 | u64::from(general.nFileIndexLow),
        length: sizes.EndOfFile as u64,
        allocated: sizes.AllocationSize as u64,
        links: Some(sizes.NumberOfLinks),
        created: times.CreationTime,
        accessed: times.LastAccessTime,
        written: times.LastWriteTime,
        changed: times.ChangeTime,
    };
    if entry.is_reparse_point() {
        // SAFETY: as above.
        entry.tag =
            unsafe { ask::<FILE_ATTRIBUTE_TAG_INFO>(file, FileAttributeTagInfo) }?.ReparseTag;
    }
    if entry.is_packed() {
        // SAFETY: as above. A file system that packs nothing does not know the question.
        let packed = unsafe { ask::<FILE_COMPRESSION_INFO>(file, FileCompressionInfo) };
        entry.allocated = packed.map_or(entry.allocated, |packed| packed.CompressedFileSize as u64);
    }
    Ok(entry.stat(general.dwVolumeSerialNumber.into()))
}
