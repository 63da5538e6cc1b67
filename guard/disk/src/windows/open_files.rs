//! Who has a file open, from the Restart Manager. It answers for files, not for processes or folders.
//!
//! It only names the program beforehand. Windows itself refuses the move of an open file, and of its folders.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::ptr::null;

use windows_sys::Win32::Foundation::{ERROR_MORE_DATA, ERROR_SUCCESS};
use windows_sys::Win32::Storage::FileSystem::DELETE;
use windows_sys::Win32::System::RestartManager::{
    CCH_RM_SESSION_KEY, RM_PROCESS_INFO, RmEndSession, RmGetList, RmRegisterResources,
    RmStartSession,
};

use super::handle::Opening;
use super::paths::terminated;
use super::{error, stat, text_in};
use crate::facts::in_use::likeliest_open;
use crate::{FileKind, Identity, Process};

/// Each file costs the Restart Manager about a millisecond.
const MOST_FILES_ASKED: usize = 256;

pub struct OpenFiles;

impl OpenFiles {
    pub fn now() -> OpenFiles {
        OpenFiles
    }

    /// This system has no list of them.
    pub fn sockets(&self) -> impl Iterator<Item = &Path> {
        std::iter::empty()
    }

    /// Windows does not say. [`user_of`] asks the other way round.
    pub fn held_by(&self, _pid: u32) -> io::Result<Vec<PathBuf>> {
        Err(ErrorKind::Unsupported.into())
    }
}

/// Windows does not list them, so they are part of what a volume's account calls unexplained.
pub fn nameless_files(_pid: u32) -> impl Iterator<Item = (Identity, u64)> {
    std::iter::empty()
}

/// A program that has `path` open, or something under it. An error means that one might.
pub fn user_of(path: &Path) -> io::Result<Option<Process>> {
    let (files, is_all) = match stat(path)?.kind {
        FileKind::Folder => likeliest_open(path, MOST_FILES_ASKED)?,
        // A set has thousands of files, so only one that cannot be had alone is asked about.
        FileKind::File => match (Opening {
            sharing: 0,
            ..Opening::with(DELETE)
        })
        .at(path)
        {
            Ok(_) => return Ok(None),
            Err(_) => (vec![path.to_owned()], false),
        },
        FileKind::Link | FileKind::Special | FileKind::Placeholder => return Ok(None),
    };
    match Session::start()?.user_of(&files)? {
        None if !is_all => Err(ErrorKind::Unsupported.into()),
        user => Ok(user),
    }
}

struct Session(u32);

impl Session {
    fn start() -> io::Result<Session> {
        let (mut session, mut key) = (0, [0; CCH_RM_SESSION_KEY as usize + 1]);
        // SAFETY: the key has the documented length.
        done(unsafe { RmStartSession(&mut session, 0, key.as_mut_ptr()) })
            .map(|()| Session(session))
    }

    fn user_of(&self, files: &[PathBuf]) -> io::Result<Option<Process>> {
        let names: Vec<Vec<u16>> = files.iter().map(terminated).collect();
        let starts: Vec<*const u16> = names.iter().map(|name| name.as_ptr()).collect();
        // SAFETY: each name ends with a zero, and outlives the call.
        done(unsafe {
            RmRegisterResources(
                self.0,
                starts.len() as u32,
                starts.as_ptr(),
                0,
                null(),
                0,
                null(),
            )
        })?;

        let mut users = vec![RM_PROCESS_INFO::default(); 16];
        loop {
            let (mut needed, mut count) = (0, users.len() as u32);
            // SAFETY: it writes at most `count` records.
            match unsafe { RmGetList(self.0, &mut needed, &mut count, users.as_mut_ptr(), &mut 0) }
            {
                ERROR_MORE_DATA if needed as usize > users.len() => {
                    users.resize(needed as usize, Default::default())
                }
                code => break done(code).map(|()| users.truncate(count.min(needed) as usize))?,
            }
        }
        let named = |user: &RM_PROCESS_INFO| Process {
            name: text_in(&user.strAppName),
            pid: user.Process.dwProcessId,
        };
        Ok(users
            .iter()
            .map(named)
            .find(|user| user.pid != std::process::id()))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // SAFETY: the session is open, and nothing uses it afterwards.
        unsafe { RmEndSession(self.0) };
    }
}

fn done(code: u32) -> io::Result<()> {
    if code == ERROR_SUCCESS {
        Ok(())
    } else {
        Err(error(code))
    }
}
