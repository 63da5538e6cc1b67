//! Where a run's files are kept: in the state folder, or while that is full on another volume, or else in memory.
//!
//! Each write goes to the first shelf with room, and a reader sees all shelves as one folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cleanup_disk::{FileKind, Room, create_private_folders, is_full, sync_folder};

use crate::environment::write_whole;
use crate::{Environment, Error, short_id};

/// For the rendered files, and the folders on the way.
const ROOM_TO_SPARE: Room = Room {
    bytes: 64 * 1024,
    names: 12,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shelf {
    Folder(PathBuf),
    /// Lost when the program ends.
    Memory,
}

#[derive(Clone, Copy)]
pub(super) enum Stored {
    Once(&'static str),
    /// Lines that are only added to. Its parts on several shelves follow one another.
    Growing(&'static str),
}

/// The files in memory, by run and name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Held(Arc<Mutex<HeldFiles>>);

type HeldFiles = BTreeMap<(String, &'static str), Vec<u8>>;

pub(super) struct Shelves<'a> {
    environment: &'a Environment,
    run: String,
    /// The run's folder in the state, its spare folders, and memory.
    all: Vec<Shelf>,
}

impl Stored {
    pub fn name(self) -> &'static str {
        let (Stored::Once(name) | Stored::Growing(name)) = self;
        name
    }
}

impl Held {
    fn files(&self) -> MutexGuard<'_, HeldFiles> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) fn sessions_folder(environment: &Environment) -> PathBuf {
    environment.state.join("audit").join("sessions")
}

/// Anyone can make a folder of this name, so only our own is trusted.
fn is_ours(spare: &Path) -> bool {
    cleanup_disk::stat(spare).is_ok_and(|found| found.kind == FileKind::Folder && found.is_own)
}

fn spare_folders(environment: &Environment) -> impl Iterator<Item = PathBuf> {
    let name = format!(
        "dsh-clean-spare-{}",
        short_id([environment.state.as_path()])
    );
    let folders = environment
        .folders
        .spare
        .iter()
        .map(move |shared| shared.join(&name));
    folders.filter(|spare| is_ours(spare) || cleanup_disk::stat(spare).is_err())
}

/// The name of every run, on whichever shelf.
pub(super) fn runs(environment: &Environment) -> Result<BTreeSet<String>, Error> {
    let mut names: BTreeSet<String> = environment
        .held
        .files()
        .keys()
        .map(|(run, _)| run.clone())
        .collect();
    for folder in std::iter::once(sessions_folder(environment)).chain(spare_folders(environment)) {
        match folder.read_dir() {
            Ok(entries) => names.extend(
                entries
                    .flatten()
                    .filter_map(|entry| entry.file_name().into_string().ok()),
            ),
            // After `su`, the runtime folder may be another user's.
            Err(error)
                if error.kind() == ErrorKind::NotFound
                    || folder != sessions_folder(environment) => {}
            Err(error) => return Err(Error::Read(folder, error)),
        }
    }
    Ok(names)
}

impl<'a> Shelves<'a> {
    pub fn of(environment: &'a Environment, run: &str) -> Shelves<'a> {
        let folders =
            std::iter::once(sessions_folder(environment)).chain(spare_folders(environment));
        let all = folders
            .map(|folder| Shelf::Folder(folder.join(run)))
            .chain([Shelf::Memory])
            .collect();
        Shelves {
            environment,
            run: run.into(),
            all,
        }
    }

    pub fn in_memory(environment: &'a Environment, run: &str) -> Shelves<'a> {
        Shelves {
            environment,
            run: run.into(),
            all: vec![Shelf::Memory],
        }
    }

    fn length_on(&self, shelf: &Shelf, file: Stored) -> Option<u64> {
        match shelf {
            Shelf::Folder(folder) => folder
                .join(file.name())
                .metadata()
                .ok()
                .map(|found| found.len()),
            Shelf::Memory => Some(
                self.environment
                    .held
                    .files()
                    .get(&(self.run.clone(), file.name()))?
                    .len() as u64,
            ),
        }
    }

    fn holding(&self, file: Stored) -> impl Iterator<Item = &Shelf> {
        self.all
            .iter()
            .filter(move |shelf| self.length_on(shelf, file).is_some())
    }

    pub fn has(&self, file: Stored) -> bool {
        self.holding(file).next().is_some()
    }

    fn read_from(&self, shelf: &Shelf, file: Stored) -> io::Result<Vec<u8>> {
        match shelf {
            Shelf::Folder(folder) => read_between_writes(&folder.join(file.name())),
            Shelf::Memory => self
                .environment
                .held
                .files()
                .get(&(self.run.clone(), file.name()))
                .cloned()
                .ok_or(ErrorKind::NotFound.into()),
        }
    }

    pub fn read(&self, file: Stored) -> io::Result<Vec<u8>> {
        let mut shelves = self.holding(file);
        let mut bytes = self.read_from(shelves.next().unwrap_or(&self.all[0]), file)?;
        for shelf in shelves.filter(|_| matches!(file, Stored::Growing(_))) {
            bytes.push(b'\n');
            bytes.extend(self.read_from(shelf, file)?);
        }
        Ok(bytes)
    }

    /// Returns the shelf that took the bytes. If it is a folder, they are durable.
    pub fn write(&self, file: Stored, bytes: &[u8]) -> Result<Shelf, Error> {
        let last_part = self
            .all
            .iter()
            .rposition(|shelf| self.length_on(shelf, file).is_some());
        for shelf in &self.all[last_part.unwrap_or(0)..] {
            let Shelf::Folder(folder) = shelf else { break };
            match self.write_in(folder, file, bytes) {
                Ok(()) => return Ok(shelf.clone()),
                Err(error) if is_full(&error) || *shelf != self.all[0] => {}
                Err(error) => return Err(Error::Write(folder.join(file.name()), error)),
            }
        }
        self.environment
            .held
            .files()
            .entry((self.run.clone(), file.name()))
            .or_default()
            .extend(bytes);
        Ok(Shelf::Memory)
    }

    fn write_in(&self, folder: &Path, file: Stored, bytes: &[u8]) -> io::Result<()> {
        let (parent, path) = (folder.parent().unwrap_or(folder), folder.join(file.name()));
        self.environment.with_room(|| {
            if !folder.exists() {
                create_private_folders(parent)?;
                if parent != sessions_folder(self.environment) && !is_ours(parent) {
                    return Err(ErrorKind::PermissionDenied.into());
                }
                create_private_folders(folder).and_then(|()| sync_folder(parent))?;
            }
            match file {
                Stored::Growing(_) if path.exists() => append(&path, bytes),
                Stored::Growing(_) | Stored::Once(_) => write_whole(&path, bytes),
            }
        })
    }

    fn remove_from(&self, shelf: &Shelf, file: Option<Stored>) -> io::Result<()> {
        match shelf {
            Shelf::Folder(folder) if !folder.exists() => {}
            Shelf::Folder(folder) => {
                self.environment
                    .bounds
                    .locate(&file.map_or(folder.clone(), |file| folder.join(file.name())))?
                    .remove()?;
            }
            Shelf::Memory => {
                let is_meant = |name| file.is_none_or(|file| file.name() == name);
                self.environment
                    .held
                    .files()
                    .retain(|(run, name), _| *run != self.run || !is_meant(*name));
            }
        }
        Ok(())
    }

    /// One file, or with `None` the whole run.
    pub fn remove(&self, file: Option<Stored>) -> io::Result<()> {
        self.all
            .iter()
            .try_for_each(|shelf| self.remove_from(shelf, file))
    }

    /// The last shelf outside the state folder that has one of `files`.
    pub fn overflow(&self, files: &[Stored]) -> Option<&Shelf> {
        self.all[1..].iter().rfind(|shelf| {
            files
                .iter()
                .any(|file| self.length_on(shelf, *file).is_some())
        })
    }

    /// Whether some of `files` are elsewhere, and the state folder has room for them now.
    pub fn can_gather(&self, files: &[Stored]) -> bool {
        let parts = self.all[1..]
            .iter()
            .flat_map(|shelf| files.iter().filter_map(|file| self.length_on(shelf, *file)));
        let need = ROOM_TO_SPARE.plus(Room {
            bytes: parts.sum(),
            names: 0,
        });
        self.overflow(files).is_some()
            && cleanup_disk::space(&self.environment.state)
                .is_some_and(|it| it.room.less(need).is_some())
    }

    /// Moves `files` into the state folder. A crash in between repeats some lines, which reads the same.
    pub fn gather(&self, files: &[Stored]) -> io::Result<()> {
        let own = sessions_folder(self.environment).join(&self.run);
        for shelf in &self.all[1..] {
            for &file in files
                .iter()
                .filter(|file| self.length_on(shelf, **file).is_some())
            {
                self.write_in(&own, file, &self.read_from(shelf, file)?)?;
                self.remove_from(shelf, Some(file))?;
            }
            self.remove_from(shelf, None)?;
        }
        Ok(())
    }
}

fn read_between_writes(path: &Path) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    match file.read_to_end(&mut bytes) {
        Ok(_) => Ok(bytes),
        // On Windows a writer's lock also keeps readers out.
        Err(_) => file
            .lock_shared()
            .and_then(|()| file.read_to_end(&mut bytes))
            .map(|_| bytes),
    }
}

/// Adds all of `lines` or none.
fn append(path: &Path, lines: &[u8]) -> io::Result<()> {
    let mut file = File::options().read(true).write(true).open(path)?;
    file.lock()?;
    let (length, mut last) = (file.metadata()?.len(), [b'\n']);
    if length > 0 {
        file.seek(SeekFrom::End(-1))
            .and_then(|_| file.read_exact(&mut last))?;
    }
    // A line that a crash left half written must not swallow the next one.
    let mend: &[u8] = if last == *b"\n" { b"" } else { b"\n" };
    file.write_all(&[mend, lines].concat())
        .and_then(|()| file.sync_data())
        .inspect_err(|_| _ = file.set_len(length))
}
