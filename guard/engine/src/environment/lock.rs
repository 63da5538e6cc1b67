//! One run changes things at a time. The system frees a lock when its holder dies.

use std::fs::{File, TryLockError};
use std::io;
use std::time::{Duration, Instant};

use cleanup_disk::{create_private_folders, is_full};

use crate::{Environment, Error};

const RUN_LOCK: &str = "run.lock";
/// Apart from the lock, which on Windows nobody else can read.
const HOLDER_NOTE: &str = "run.holder";
const CONFIG_LOCK: &str = "config.lock";
/// Long enough to outwait a command that is only settling an earlier run.
pub(crate) const PATIENCE: Duration = Duration::from_millis(500);

pub(crate) struct Lock {
    _files: Vec<File>,
}

impl Environment {
    /// Fails, naming the holder, if another run still has it after `patience`.
    pub(crate) fn lock(&self, purpose: &str, patience: Duration) -> Result<Lock, Error> {
        let (path, deadline) = (self.state.join(RUN_LOCK), Instant::now() + patience);
        let take = |file: io::Result<File>| {
            let file = file?;
            loop {
                match file.try_lock() {
                    Err(TryLockError::WouldBlock) if Instant::now() < deadline => {
                        std::thread::sleep(patience / 20)
                    }
                    taken => return Ok(taken.map(|()| file)?),
                }
            }
        };
        let is_busy = |error: &io::Error| error.kind() == io::ErrorKind::WouldBlock;
        let busy = || {
            Error::Busy(std::fs::read_to_string(self.state.join(HOLDER_NOTE)).unwrap_or_default())
        };

        // A full disk may have no room for the file, and a network home may not lock as a folder. So both are taken.
        let home = match take(File::open(&self.folders.home)) {
            Err(error) if is_busy(&error) => return Err(busy()),
            taken => taken.ok(),
        };
        let file = match take(self.lock_file(RUN_LOCK)) {
            Ok(file) => {
                // The note only serves another run's message.
                _ = std::fs::write(
                    self.state.join(HOLDER_NOTE),
                    format!("{purpose}, pid {}", std::process::id()),
                );
                Some(file)
            }
            Err(error) if is_busy(&error) => return Err(busy()),
            Err(error) if is_full(&error) && home.is_some() => None,
            Err(error) => return Err(Error::Write(path, error)),
        };
        Ok(Lock {
            _files: home.into_iter().chain(file).collect(),
        })
    }

    /// Apart from the run's lock, so that a path can be protected while a run is under way.
    pub(crate) fn lock_config(&self) -> Result<Lock, Error> {
        let locked = self
            .lock_file(CONFIG_LOCK)
            .and_then(|file| file.lock().map(|()| Lock { _files: vec![file] }));
        locked.map_err(Error::writing(&self.state.join(CONFIG_LOCK)))
    }

    fn lock_file(&self, name: &str) -> io::Result<File> {
        self.with_room(|| {
            create_private_folders(&self.state)?;
            File::options()
                .create(true)
                .write(true)
                .truncate(false)
                .open(self.state.join(name))
        })
    }
}
