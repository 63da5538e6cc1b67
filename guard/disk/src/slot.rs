//! An item on its way into a trash, and its place there.

use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use crate::system::trash::record_of;
use crate::{Bounds, FileKind, Identity, Located, PLATFORM, Presence, Trash, names_in, stat};

/// Leaves room in 255 bytes for a tag and `.trashinfo`.
const LONGEST_STEM: usize = 180;

#[derive(Clone, Copy)]
pub struct ItemToTrash<'a> {
    pub item: &'a Located,
    pub original: &'a Path,
    /// The length of its files.
    pub bytes: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TrashSlot(PathBuf);

impl TrashSlot {
    pub fn at(path: PathBuf) -> TrashSlot {
        TrashSlot(path)
    }

    /// In `folder`, under the name of `original` made unique by `tag`.
    pub fn tagged(folder: &Path, original: &Path, tag: &str) -> TrashSlot {
        let name = original.file_name().unwrap_or_default().to_string_lossy();
        TrashSlot(folder.join(format!(
            "{}.{tag}",
            &name[..name.floor_char_boundary(LONGEST_STEM)]
        )))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Where in the same folder the file of this identity is. macOS chooses the name itself.
    pub fn neighbour(&self, identity: &Identity) -> io::Result<Option<TrashSlot>> {
        let mut paths = paths_in(self.0.parent().unwrap_or(&self.0))?.into_iter();
        Ok(paths
            .find(|path| Presence::of_file_at(path, identity) == Presence::Here)
            .map(TrashSlot))
    }

    /// Each item that a file manager would show in `trash`.
    pub fn all_in(trash: &Trash) -> io::Result<Vec<TrashSlot>> {
        let is_item = |path: &PathBuf| match PLATFORM {
            "darwin" => !path.ends_with(".DS_Store"),
            _ => record_of(path).is_some(),
        };
        Ok(paths_in(&trash.items_folder())?
            .into_iter()
            .filter(is_item)
            .map(TrashSlot)
            .collect())
    }

    /// By its record, and else by the mark that a move leaves.
    pub fn arrived_at(&self) -> Option<Timestamp> {
        let recorded = || {
            let record = record_of(&self.0)
                .filter(|it| stat(it).is_ok_and(|it| it.kind == FileKind::File))?;
            let text = std::fs::read_to_string(record).ok()?;
            let local: jiff::civil::DateTime = text
                .lines()
                .find_map(|it| it.strip_prefix("DeletionDate="))?
                .parse()
                .ok()?;
            jiff::tz::TimeZone::system().to_timestamp(local).ok()
        };
        recorded().or_else(|| Timestamp::from_nanosecond(stat(&self.0).ok()?.changed.into()).ok())
    }

    pub fn locate_record(&self, bounds: &Bounds) -> io::Result<Located> {
        bounds.locate(&record_of(&self.0).ok_or(io::ErrorKind::InvalidInput)?)
    }

    /// Drops the record, if the slot is empty. A record that stays is untidy and loses nothing.
    pub fn forget(&self, bounds: &Bounds) {
        if Presence::of_anything_at(&self.0) != Presence::Absent
            || record_of(&self.0).is_none_or(|record| stat(&record).is_err())
        {
            return;
        }
        if let Err(error) = self
            .locate_record(bounds)
            .and_then(|record| record.remove())
        {
            tracing::warn!(%error, slot = ?self.0, "a trash record was left behind");
        }
    }
}

/// A trash that was never used has no folder yet.
fn paths_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    match names_in(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        names => Ok(names?.iter().map(|name| folder.join(name)).collect()),
    }
}

#[test]
fn an_item_that_the_system_renamed_is_found_by_its_identity() {
    let trash = tempfile::tempdir().unwrap();
    let [stranger, renamed] = ["report.pdf", "report 2.pdf"].map(|name| trash.path().join(name));
    [&stranger, &renamed]
        .iter()
        .for_each(|path| std::fs::write(path, "same").unwrap());
    let planned = TrashSlot::tagged(trash.path(), &stranger, "1");
    assert_eq!(
        planned
            .neighbour(&stat(&renamed).unwrap().identity)
            .unwrap(),
        Some(TrashSlot(renamed))
    );
    assert_eq!(
        planned
            .neighbour(&stat(trash.path()).unwrap().identity)
            .unwrap(),
        None
    );
}
