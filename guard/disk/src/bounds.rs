//! Confinement. Nothing is moved or removed except through a [`Located`], and only [`Bounds`] can make one.

use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};

use crate::system::{self, Dir};
use crate::{RemovalTally, Stat};

/// The part of the disk that a run may change: all of it, or one folder.
#[derive(Clone, Debug)]
pub struct Bounds {
    root: Option<PathBuf>,
}

/// A name inside a folder that is held open, so that swapping a parent for a link redirects nothing.
pub struct Located {
    pub(crate) folder: Dir,
    pub(crate) name: OsString,
}

impl Bounds {
    pub fn whole_machine() -> Bounds {
        Bounds { root: None }
    }

    pub fn within(root: &Path) -> io::Result<Bounds> {
        let root = system::real_path(root)?;
        root.read_dir()?;
        Ok(Bounds { root: Some(root) })
    }

    pub fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    /// Goes by the text of `path`, which must be absolute and free of `..`.
    pub fn contains(&self, path: &Path) -> bool {
        let is_plain =
            path.is_absolute() && path.components().all(|part| part != Component::ParentDir);
        is_plain && self.root.as_ref().is_none_or(|root| path.starts_with(root))
    }

    /// An absolute path that was written with no thought of a root, beneath the root.
    pub fn place(&self, path: &Path) -> Option<PathBuf> {
        if self.contains(path) {
            Some(path.to_owned())
        } else {
            self.beneath_root(path)
        }
    }

    pub(crate) fn beneath_root(&self, path: &Path) -> Option<PathBuf> {
        let from_top = path
            .components()
            .skip_while(|part| matches!(part, Component::Prefix(_) | Component::RootDir));
        Some(self.root()?.components().chain(from_top).collect()).filter(|_| path.has_root())
    }

    /// Opens the parent of `path`, refusing any link on the way.
    pub fn locate(&self, path: &Path) -> io::Result<Located> {
        self.locate_with(path, Dir::open_without_links)
    }

    /// Like [`Bounds::locate`], and creates the parents that are missing.
    pub fn prepare(&self, path: &Path) -> io::Result<Located> {
        self.locate_with(path, Dir::create_without_links)
    }

    fn locate_with(&self, path: &Path, open: fn(&Path) -> io::Result<Dir>) -> io::Result<Located> {
        match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) if self.contains(parent) => Ok(Located {
                folder: open(parent)?,
                name: name.to_owned(),
            }),
            _ => Err(io::ErrorKind::InvalidInput.into()),
        }
    }
}

impl Located {
    pub fn stat(&self) -> io::Result<Stat> {
        self.folder.stat(&self.name)
    }

    /// Never replaces what is at `destination`, and never copies across volumes.
    pub fn rename_to(&self, destination: &Located) -> io::Result<()> {
        system::rename(self, destination)
    }

    /// Removes what was `seen` here for good, following no link and crossing no mount.
    pub fn remove_seen(&self, seen: &Stat) -> RemovalTally {
        crate::removal::remove(self, seen)
    }

    /// For our own files: removes whatever is here, if anything is.
    pub fn remove(&self) -> io::Result<()> {
        match self.stat().and_then(|seen| self.remove_seen(&seen).result) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// A root, and a canary beside it.
    fn scene() -> (tempfile::TempDir, PathBuf, Bounds) {
        let scratch = tempfile::tempdir().unwrap();
        let top = system::real_path(scratch.path()).unwrap();
        fs::create_dir_all(top.join("root/junk/deep")).unwrap();
        fs::create_dir(top.join("outside")).unwrap();
        fs::write(top.join("outside/canary"), "alive").unwrap();
        let bounds = Bounds::within(&top.join("root")).unwrap();
        (scratch, top, bounds)
    }

    /// False where this user may make no link, as on Windows by default.
    fn link(target: PathBuf, path: PathBuf) -> bool {
        #[expect(deprecated, reason = "it is the one call that every system has")]
        let made = fs::soft_link(target, &path);
        made.is_ok() && path.is_symlink()
    }

    #[test]
    fn nothing_outside_the_root_can_be_located() {
        let (_scratch, top, bounds) = scene();
        let behind_link =
            link(top.join("outside"), top.join("root/door")).then_some("root/door/canary");
        for path in ["outside/canary", "root/../outside/canary", "root"]
            .into_iter()
            .chain(behind_link)
        {
            assert!(bounds.locate(&top.join(path)).is_err(), "{path}");
            assert!(bounds.prepare(&top.join(path)).is_err(), "{path}");
        }
    }

    #[test]
    fn removal_takes_a_link_and_not_its_target() {
        let (_scratch, top, bounds) = scene();
        link(top.join("outside"), top.join("root/junk/deep/door"));
        bounds
            .locate(&top.join("root/junk"))
            .unwrap()
            .remove()
            .unwrap();
        assert!(!top.join("root/junk").exists());
        assert_eq!(fs::read(top.join("outside/canary")).unwrap(), b"alive");
    }

    #[test]
    fn a_folder_swapped_in_after_the_look_is_not_emptied() {
        let (_scratch, top, bounds) = scene();
        fs::write(top.join("root/file"), "").unwrap();
        let [junk, file] =
            ["root/junk", "root/file"].map(|name| bounds.locate(&top.join(name)).unwrap());
        for seen in [
            bounds.locate(&top.join("root/junk/deep")).unwrap().stat(),
            file.stat(),
        ] {
            assert!(
                junk.remove_seen(&seen.unwrap()).result.is_err()
                    && top.join("root/junk/deep").exists()
            );
        }
    }

    #[test]
    fn a_rename_never_replaces() {
        let (_scratch, top, bounds) = scene();
        let [one, other] = ["root/one", "root/other"].map(|name| {
            fs::write(top.join(name), name).unwrap();
            bounds.locate(&top.join(name)).unwrap()
        });
        assert_eq!(
            one.rename_to(&other).unwrap_err().kind(),
            io::ErrorKind::AlreadyExists
        );
        assert_eq!(fs::read(top.join("root/other")).unwrap(), b"root/other");
    }
}
