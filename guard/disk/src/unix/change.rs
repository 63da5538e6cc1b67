//! The only renames and removals of a person's files.

#![expect(clippy::disallowed_methods, reason = "this module owns them")]

use std::ffi::OsStr;
use std::io;

use rustix::fs::{AtFlags, Mode, RenameFlags};
use rustix::io::Errno;

use crate::system::Dir;
use crate::{FileKind, Located, Stat};

pub fn rename(from: &Located, to: &Located) -> io::Result<()> {
    let rename = || {
        rustix::fs::renameat_with(
            &from.folder.fd,
            &from.name,
            &to.folder.fd,
            &to.name,
            RenameFlags::NOREPLACE,
        )
    };
    match rename() {
        // Moving a folder rewrites its `..`, so a read-only one is made writable for that moment.
        Err(Errno::ACCESS)
            if from
                .stat()
                .is_ok_and(|stat| stat.kind == FileKind::Folder && stat.is_own) =>
        {
            let held = from.folder.hold(&from.name)?;
            let mode = held.mode()?;
            held.set_mode(mode | Mode::WUSR)?;
            let renamed = rename();
            _ = held.set_mode(mode);
            Ok(renamed?)
        }
        renamed => Ok(renamed?),
    }
}

impl Dir {
    fn mode(&self) -> io::Result<Mode> {
        Ok(Mode::from_raw_mode(rustix::fs::fstat(&self.fd)?.st_mode))
    }

    /// Fails with `IsADirectory` for a folder.
    pub fn remove_name(&self, name: &OsStr) -> io::Result<()> {
        match rustix::fs::unlinkat(&self.fd, name, AtFlags::empty()) {
            // That is how macOS says it.
            Err(Errno::PERM) if self.stat(name).is_ok_and(|it| it.kind == FileKind::Folder) => {
                Err(Errno::ISDIR.into())
            }
            removed => Ok(removed?),
        }
    }

    pub fn remove_empty_folder(&self, name: &OsStr) -> io::Result<()> {
        Ok(rustix::fs::unlinkat(&self.fd, name, AtFlags::REMOVEDIR)?)
    }

    pub fn open_to_empty(self, own: &Stat) -> io::Result<Dir> {
        // Go's module cache is read-only.
        if own.is_own && !self.mode()?.contains(Mode::RWXU) {
            self.set_mode(Mode::RWXU)?;
        }
        self.open_child(OsStr::new("."), own)
    }
}
