//! Reading folders through handles, so that no path is resolved twice and depth is no limit.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::ops::ControlFlow;
use std::os::windows::ffi::OsStringExt;
use std::os::windows::io::AsRawHandle;
use std::path::{Component, Path};

use windows_sys::Wdk::Storage::FileSystem::{
    FILE_CREATE, FILE_DIRECTORY_FILE, FILE_OPEN_NO_RECALL,
};
use windows_sys::Win32::Foundation::{
    ERROR_DIRECTORY, ERROR_FILE_INVALID, ERROR_FILE_NOT_FOUND, ERROR_NO_MORE_FILES,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_ADD_FILE, FILE_GENERIC_READ, FILE_ID_BOTH_DIR_INFO, FILE_LIST_DIRECTORY,
    FileIdBothDirectoryInfo, GetFileInformationByHandleEx,
};

use super::handle::{Opening, describe};
use super::{error, is_one_of, succeeded};
use crate::facts::windows::{NAME_OFFSET, listing};
use crate::{FileKind, Stat};

pub(super) const TO_LIST: Opening = Opening::with(FILE_LIST_DIRECTORY);
const _: () = assert!(NAME_OFFSET == std::mem::offset_of!(FILE_ID_BOTH_DIR_INFO, FileName));

pub struct Dir {
    pub(super) handle: File,
    volume: u64,
}

#[repr(align(8))]
struct Records([u8; 64 * 1024]);

impl Dir {
    /// Fails for a junction, a placeholder and whatever else is not to be entered.
    pub(super) fn of(handle: File) -> io::Result<Dir> {
        match describe(&handle)? {
            Stat {
                kind: FileKind::Folder,
                is_mount: false,
                identity,
                ..
            } => Ok(Dir {
                handle,
                volume: identity.device,
            }),
            _ => Err(error(ERROR_DIRECTORY)),
        }
    }

    pub fn open_without_links(path: &Path) -> io::Result<Dir> {
        Dir::step_by_step(path, Dir::hold)
    }

    pub fn create_without_links(path: &Path) -> io::Result<Dir> {
        let creating = Opening {
            disposition: FILE_CREATE,
            options: FILE_DIRECTORY_FILE,
            ..Opening::TO_LOOK
        };
        Dir::step_by_step(path, |parent, name| match parent.hold(name) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Dir::of(creating.within(&parent.handle, name)?)
            }
            held => held,
        })
    }

    fn step_by_step(
        path: &Path,
        step: impl Fn(&Dir, &OsStr) -> io::Result<Dir>,
    ) -> io::Result<Dir> {
        let handle = Opening::TO_LOOK.at(path.ancestors().last().unwrap_or(path))?;
        let top = Dir {
            volume: describe(&handle)?.identity.device,
            handle,
        };
        let mut names = path
            .components()
            .filter(|part| matches!(part, Component::Normal(_)));
        names.try_fold(top, |parent, name| step(&parent, name.as_os_str()))
    }

    pub fn hold(&self, name: &OsStr) -> io::Result<Dir> {
        Dir::of(Opening::TO_LOOK.within(&self.handle, name)?)
    }

    pub fn open(path: &Path, seen: &Stat) -> io::Result<Dir> {
        Ok(Dir {
            handle: TO_LIST.at(path)?,
            volume: seen.identity.device,
        })
    }

    /// A junction that was swapped in is opened as itself, and is empty.
    pub fn open_child(&self, name: &OsStr, _: &Stat) -> io::Result<Dir> {
        Ok(Dir {
            handle: TO_LIST.within(&self.handle, name)?,
            ..*self
        })
    }

    pub fn stat(&self, name: &OsStr) -> io::Result<Stat> {
        describe(&Opening::TO_LOOK.within(&self.handle, name)?)
    }

    pub fn own_stat(&self) -> io::Result<Stat> {
        describe(&self.handle)
    }

    /// A listing does not count a file's names, and lags behind one that is open or was written under another name.
    /// With `is_exact`, each file is therefore asked too.
    pub fn for_each_entry(
        &self,
        is_exact: bool,
        mut visit: impl FnMut(&OsStr, &dyn Fn() -> io::Result<Stat>) -> ControlFlow<()>,
    ) -> io::Result<()> {
        let mut records = Records([0; _]);
        while self.read_records(&mut records)? {
            for entry in listing(&records.0) {
                let (name, entry) = entry?;
                let (name, listed) = (OsString::from_wide(&name), entry.stat(self.volume));
                let stat = || match listed.kind {
                    FileKind::File | FileKind::Folder if is_exact && !listed.is_mount => {
                        self.stat(&name)
                    }
                    // The page file cannot be opened at all.
                    _ if entry.is_packed() => Ok(Stat {
                        disk_bytes: self.stat(&name).unwrap_or(listed).disk_bytes,
                        ..listed
                    }),
                    _ => Ok(listed),
                };
                if name != "." && name != ".." && visit(&name, &stat).is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn read_records(&self, Records(buffer): &mut Records) -> io::Result<bool> {
        let (handle, start) = (self.handle.as_raw_handle(), buffer.as_mut_ptr().cast());
        // SAFETY: the handle is open, and it writes no more than the buffer's length.
        match succeeded(unsafe {
            GetFileInformationByHandleEx(
                handle,
                FileIdBothDirectoryInfo,
                start,
                buffer.len() as u32,
            )
        }) {
            Err(error) if is_one_of(&error, &[ERROR_NO_MORE_FILES, ERROR_FILE_NOT_FOUND]) => {
                Ok(false)
            }
            read => read.map(|()| true),
        }
    }
}

pub fn stat(path: &Path) -> io::Result<Stat> {
    describe(&Opening::TO_LOOK.at(path)?)
}

pub fn open_to_read(path: &Path, seen: &Stat) -> io::Result<File> {
    // Opened as a reparse point, a deduplicated file reads as zeros. A link that was swapped in has another identity.
    let file = Opening {
        options: FILE_OPEN_NO_RECALL,
        ..Opening::with(FILE_GENERIC_READ)
    }
    .at(path)?;
    let now = describe(&file)?;
    let is_same =
        (now.kind, now.identity, now.length) == (FileKind::File, seen.identity, seen.length);
    if is_same {
        Ok(file)
    } else {
        Err(error(ERROR_FILE_INVALID))
    }
}

pub fn is_writable(folder: &Path) -> bool {
    Opening::with(FILE_ADD_FILE).at(folder).is_ok()
}

pub fn sync_folder(path: &Path) -> io::Result<()> {
    Opening::with(FILE_ADD_FILE).at(path)?.sync_all()
}
