//! Who has a file open, from the Restart Manager. It answers for files, not for processes or
//! folders.
//!
//! It only names the program beforehand. Windows itself refuses the move of an open file, and of
//! its folders.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::ptr::null;

use windows_sys::Win32::Foundation::{ERROR_MORE_DATA, ERROR_SUCCESS};
use windows_sys::Win32::Storage::FileSystem::DELETE;
use windows_sys::Win32::System::RestartManager::{
    CCH_RM_SESSION_KEY, RM_PROCESS_INFO, RmEndSession, RmGetList, RmRegisterResources,
    RmStartSession,
};

use super::handle::OpenRequest;
use super::paths::zero_terminated;
use super::{error, stat, text_in};
use crate::facts::in_use::{FileSample, likeliest_open};
use crate::{FileKind, Identity, Process};

/// The most files that the Restart Manager is asked about. Each costs about a millisecond.
const MOST_FILES_ASKED: usize = 256;

pub struct OpenFiles;

impl OpenFiles {
    pub fn now() -> OpenFiles {
        OpenFiles
    }

    /// Lists nothing, since this system has no list of open sockets.
    pub fn sockets(&self) -> impl Iterator<Item = &Path> {
        std::iter::empty()
    }

    /// Fails, since Windows does not say what a process holds. [`user_of`] asks the other way
    /// round.
    pub fn held_by(&self, _pid: u32) -> io::Result<Vec<PathBuf>> {
        Err(ErrorKind::Unsupported.into())
    }
}

/// Lists nothing, since Windows does not. Such files are part of what a volume's account calls
/// unexplained.
pub fn nameless_files(_pid: u32) -> impl Iterator<Item = (Identity, u64)> {
    std::iter::empty()
}

/// Finds a program that has `path` open, or something under it. An error means that one might.
pub fn user_of(path: &Path) -> io::Result<Option<Process>> {
    let sample = match stat(path)?.kind {
        FileKind::Folder => likeliest_open(path, MOST_FILES_ASKED)?,
        // A set has thousands of files, so only one that cannot be opened alone is asked about.
        FileKind::File if can_open_alone(path) => return Ok(None),
        FileKind::File => FileSample {
            files: vec![path.to_owned()],
            is_all: false,
        },
        FileKind::Link | FileKind::Special | FileKind::Placeholder => return Ok(None),
    };

    let manager = RestartManager::start()?;
    manager.register(&sample.files)?;
    match manager.other_user()? {
        None if !sample.is_all => Err(ErrorKind::Unsupported.into()),
        user => Ok(user),
    }
}

fn can_open_alone(file: &Path) -> bool {
    OpenRequest::with(DELETE).exclusive().at(file).is_ok()
}

/// An open session of the Restart Manager.
struct RestartManager(u32);

impl RestartManager {
    fn start() -> io::Result<RestartManager> {
        let mut session = 0;
        let mut key = [0; CCH_RM_SESSION_KEY as usize + 1];
        // SAFETY: the key has the documented length.
        check_code(unsafe { RmStartSession(&mut session, 0, key.as_mut_ptr()) })?;
        Ok(RestartManager(session))
    }

    fn register(&self, files: &[PathBuf]) -> io::Result<()> {
        let names: Vec<Vec<u16>> = files.iter().map(zero_terminated).collect();
        let starts: Vec<*const u16> = names.iter().map(|name| name.as_ptr()).collect();
        let count = starts.len() as u32;
        // SAFETY: each name ends with a zero, and outlives the call.
        check_code(unsafe {
            RmRegisterResources(self.0, count, starts.as_ptr(), 0, null(), 0, null())
        })
    }

    /// Finds a process, other than ours, that uses one of the registered files.
    fn other_user(&self) -> io::Result<Option<Process>> {
        let users = self.users()?;
        let other = users
            .iter()
            .find(|user| user.Process.dwProcessId != std::process::id());
        Ok(other.map(|user| Process {
            name: text_in(&user.strAppName),
            pid: user.Process.dwProcessId,
        }))
    }

    fn users(&self) -> io::Result<Vec<RM_PROCESS_INFO>> {
        let mut users = vec![RM_PROCESS_INFO::default(); 16];
        loop {
            let mut needed = 0;
            let mut count = users.len() as u32;
            // SAFETY: it writes at most `count` records.
            let code =
                unsafe { RmGetList(self.0, &mut needed, &mut count, users.as_mut_ptr(), &mut 0) };
            if code == ERROR_MORE_DATA && needed as usize > users.len() {
                users.resize(needed as usize, RM_PROCESS_INFO::default());
                continue;
            }
            check_code(code)?;
            users.truncate(count.min(needed) as usize);
            return Ok(users);
        }
    }
}

impl Drop for RestartManager {
    fn drop(&mut self) {
        // SAFETY: the session is open, and nothing uses it afterwards.
        unsafe { RmEndSession(self.0) };
    }
}

fn check_code(code: u32) -> io::Result<()> {
    if code == ERROR_SUCCESS {
        Ok(())
    } else {
        Err(error(code))
    }
}
