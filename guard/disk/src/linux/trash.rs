//! The freedesktop.org trash: <https://specifications.freedesktop.org/trash/latest/>.
//!
//! The `trash` crate copies when a rename crosses volumes, which can fill the very disk that is being cleaned, and its
//! listing visits every mount, which hangs on a dead one. So the record and the rename are ours.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use rustix::fs::{Mode, OFlags};

use super::{UID, create_private_folders, is_writable, stat};
use crate::volumes::{existing_ancestor, mount_point};
use crate::{Bounds, FileKind, ItemToTrash, KnownFolders, Room, TrashSlot, with_links_followed};

const ESCAPED_IN_RECORD: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~');
const STICKY: u32 = 0o1000;

/// A trash folder, which may not exist yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trash {
    folder: PathBuf,
    /// A volume's own trash records paths from here, so that they hold wherever it is mounted next.
    volume_top: Option<PathBuf>,
}

impl Trash {
    /// What its own folders need, if they do not exist yet.
    pub const FOLDERS: Room = Room {
        bytes: 5 * 4096,
        names: 5,
    };
    /// Each item's record takes a block.
    pub const RECORD_BYTES: u64 = 4096;

    /// The trash that things in `folder` can be renamed into, if there is one. Creates nothing.
    pub fn serving(folder: &Path, folders: &KnownFolders, bounds: &Bounds) -> Option<Trash> {
        Trash::near(folder, folders, bounds)
            .into_iter()
            .find(Trash::is_usable)
    }

    /// Like [`Trash::serving`], but a trash of ours that is closed to us comes first, since it may hold things.
    pub fn to_list(folder: &Path, folders: &KnownFolders, bounds: &Bounds) -> Option<Trash> {
        let is_ours = |trash: &Trash| {
            stat(&trash.folder).is_ok_and(|found| found.kind == FileKind::Folder && found.is_own)
        };
        Trash::near(folder, folders, bounds)
            .into_iter()
            .find(|trash| is_ours(trash) || trash.is_usable())
    }

    /// The places on the volume of `folder` where a trash may be, in the order of the specification.
    fn near(folder: &Path, folders: &KnownFolders, bounds: &Bounds) -> Vec<Trash> {
        let mount = mount_point(folder);
        let device = |path: &Path| {
            stat(existing_ancestor(path))
                .ok()
                .map(|stat| stat.identity.device)
        };
        let top = bounds
            .root()
            .filter(|root| root.starts_with(&mount))
            .unwrap_or(&mount);
        let on_volume = |folder: PathBuf| Trash {
            folder,
            volume_top: Some(top.to_owned()),
        };
        let shared = top.join(".Trash");
        let is_shared = fs::symlink_metadata(&shared)
            .is_ok_and(|it| it.is_dir() && it.permissions().mode() & STICKY != 0);

        let candidates = [
            Some(Trash {
                folder: with_links_followed(&folders.own_data.join("Trash")),
                volume_top: None,
            }),
            is_shared.then(|| on_volume(shared.join(UID.to_string()))),
            Some(on_volume(top.join(format!(".Trash-{}", *UID)))),
        ];
        let is_near = |trash: &Trash| {
            mount_point(&trash.folder) == mount && device(&trash.folder) == device(folder)
        };
        candidates
            .into_iter()
            .flatten()
            .filter(|trash| is_near(trash) && bounds.contains(&trash.folder))
            .collect()
    }

    fn is_usable(&self) -> bool {
        // Someone else's folder, or a link, could hand the files to them.
        let is_ours = |path: &Path| match stat(path) {
            Ok(found) => found.kind == FileKind::Folder && found.is_own,
            Err(error) => error.kind() == io::ErrorKind::NotFound,
        };
        is_ours(&self.folder)
            && self
                .parts()
                .iter()
                .all(|part| is_ours(part) && is_writable(existing_ancestor(part)))
    }

    fn parts(&self) -> [PathBuf; 2] {
        ["files", "info"].map(|part| self.folder.join(part))
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn items_folder(&self) -> PathBuf {
        self.folder.join("files")
    }

    /// How many items a file manager would show in it.
    pub fn item_count(&self) -> Option<usize> {
        match self.folder.join("info").read_dir() {
            Ok(records) => Some(records.count()),
            Err(error) => (error.kind() == io::ErrorKind::NotFound).then_some(0),
        }
    }

    /// How many more bytes it takes before the system drops older items. `None` when it never does.
    pub fn free_quota(&self) -> Option<u64> {
        None
    }

    /// Where `original` will go. `tag` makes the name unique, so the place is known before anything moves.
    pub fn slot_for(&self, original: &Path, tag: &str) -> TrashSlot {
        TrashSlot::tagged(&self.items_folder(), original, tag)
    }

    /// Writes the record, then renames, and returns where the item is. If that fails, it is where it was and no
    /// record is left.
    pub fn put(
        &self,
        parcel: ItemToTrash<'_>,
        slot: TrashSlot,
        bounds: &Bounds,
    ) -> io::Result<TrashSlot> {
        let ItemToTrash { item, original, .. } = parcel;
        self.parts()
            .iter()
            .try_for_each(|part| create_private_folders(part))?;
        let recorded = self
            .volume_top
            .as_ref()
            .and_then(|top| original.strip_prefix(top).ok())
            .unwrap_or(original);
        let text = format!(
            "[Trash Info]\nPath={}\nDeletionDate={}\n",
            percent_encode(recorded.as_os_str().as_bytes(), ESCAPED_IN_RECORD),
            jiff::ZonedDateTime::now().strftime("%Y-%m-%dT%H:%M:%S"),
        );
        let record = slot.locate_record(bounds)?;
        let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
        let mut file = File::from(rustix::fs::openat(
            &record.folder.fd,
            &record.name,
            flags,
            Mode::RUSR | Mode::WUSR,
        )?);
        let moved = file
            .write_all(text.as_bytes())
            .and_then(|()| item.rename_to(&bounds.locate(slot.path())?));
        moved.inspect_err(|_| slot.forget(bounds)).map(|()| slot)
    }
}

/// The file that says where the item in `slot` came from.
pub fn record_of(slot: &Path) -> Option<PathBuf> {
    let mut name = slot.file_name()?.to_owned();
    name.push(".trashinfo");
    Some(slot.ancestors().nth(2)?.join("info").join(name))
}
