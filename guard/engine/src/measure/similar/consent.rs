//! Comparing files means reading their contents, which needs the person's consent.

use std::io;
use std::path::{Path, PathBuf};

use cleanup_disk::FileKind;

use crate::Error;

/// Folders by their real paths, so that a question names what would in fact be read.
pub struct FoldersToRead(Vec<PathBuf>);

/// The person's yes to reading some folders.
///
/// Only [`FoldersToRead::ask`] makes one, and one comparison spends it.
pub struct Consent(FoldersToRead);

impl FoldersToRead {
    /// Follows the links in `paths`. It fails unless each leads to a folder.
    pub fn at(paths: &[PathBuf]) -> Result<FoldersToRead, Error> {
        let mut folders = Vec::new();
        for path in paths {
            folders.push(real_folder(path).map_err(Error::reading(path))?);
        }
        folders.sort();
        folders.dedup();
        Ok(FoldersToRead(folders))
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.0
    }

    /// Asks for consent. `person_agrees` must show the folders to the person, and give the answer.
    pub fn ask(self, person_agrees: impl FnOnce(&[PathBuf]) -> bool) -> Option<Consent> {
        person_agrees(&self.0).then_some(Consent(self))
    }
}

impl Consent {
    pub(super) fn into_folders(self) -> Vec<PathBuf> {
        let Consent(FoldersToRead(folders)) = self;
        folders
    }
}

fn real_folder(path: &Path) -> io::Result<PathBuf> {
    let real = cleanup_disk::real_path(path)?;
    if cleanup_disk::stat(&real)?.kind != FileKind::Folder {
        return Err(io::ErrorKind::NotADirectory.into());
    }
    Ok(real)
}
