//! Lets one run change things at a time. The system frees a lock when its holder dies.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::time::{Duration, Instant};

use cleanup_disk::{create_private_folders, is_full};

use super::Environment;
use crate::model::Error;

const RUN_LOCK: &str = "run.lock";
/// The holder is named in a file of its own, because on Windows nobody else can read a locked one.
const HOLDER_NOTE: &str = "run.holder";
const CONFIG_LOCK: &str = "config.lock";
/// This is long enough to outwait a command that is only settling an earlier run.
pub(crate) const PATIENCE: Duration = Duration::from_millis(500);
const TIME_BETWEEN_TRIES: Duration = Duration::from_millis(25);

/// The lock is held until this is dropped.
pub(crate) struct Lock {
    _files: Vec<File>,
}

impl Environment {
    /// Takes the lock for a run. It fails, naming the holder, if another has it after `patience`.
    ///
    /// A full disk may have no room for the lock file, and a home on a network may not lock as a
    /// folder. So both are locked, and either will do.
    pub(crate) fn lock(&self, purpose: &str, patience: Duration) -> Result<Lock, Error> {
        let deadline = Instant::now() + patience;
        let mut files = Vec::new();
        match File::open(&self.folders.home).and_then(|home| locked_by(deadline, home)) {
            Ok(home) => files.push(home),
            Err(error) if error.kind() == ErrorKind::WouldBlock => return Err(self.busy()),
            Err(_) => {}
        }
        match self
            .open_lock_file(RUN_LOCK)
            .and_then(|file| locked_by(deadline, file))
        {
            Ok(file) => {
                files.push(file);
                self.note_holder(purpose);
            }
            Err(error) if error.kind() == ErrorKind::WouldBlock => return Err(self.busy()),
            Err(error) if is_full(&error) && !files.is_empty() => {}
            Err(error) => return Err(Error::Write(self.state.join(RUN_LOCK), error)),
        }
        Ok(Lock { _files: files })
    }

    /// The configuration has a lock of its own, so that a path can be protected during a run.
    pub(crate) fn lock_config(&self) -> Result<Lock, Error> {
        let path = self.state.join(CONFIG_LOCK);
        let file = self
            .open_lock_file(CONFIG_LOCK)
            .map_err(Error::writing(&path))?;
        file.lock().map_err(Error::writing(&path))?;
        Ok(Lock { _files: vec![file] })
    }

    fn open_lock_file(&self, name: &str) -> io::Result<File> {
        self.with_room(|| {
            create_private_folders(&self.state)?;
            File::options()
                .create(true)
                .write(true)
                .truncate(false)
                .open(self.state.join(name))
        })
    }

    /// The note only serves another run's message, so a failure to write it is no error.
    fn note_holder(&self, purpose: &str) {
        let note = format!("{purpose}, pid {}", std::process::id());
        _ = std::fs::write(self.state.join(HOLDER_NOTE), note);
    }

    fn busy(&self) -> Error {
        let holder = std::fs::read_to_string(self.state.join(HOLDER_NOTE));
        Error::Busy(holder.unwrap_or_default())
    }
}

fn locked_by(deadline: Instant, file: File) -> io::Result<File> {
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => {
                std::thread::sleep(TIME_BETWEEN_TRIES)
            }
            Err(error) => return Err(error.into()),
        }
    }
}
