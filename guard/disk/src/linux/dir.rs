//! Reading folders through descriptors, so that no path is resolved twice and depth is no limit.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::mem::MaybeUninit;
use std::ops::ControlFlow;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::fs::{
    AtFlags, CWD, FileType, Mode, OFlags, RawDir, StatxAttributes, StatxFlags, StatxTimestamp,
};
use rustix::io::Errno;

use super::{UID, is_remote};
use crate::{FileKind, Identity, Stat};

const NO_LINK: OFlags = OFlags::NOFOLLOW.union(OFlags::CLOEXEC);
/// Enough to name things relative to a folder, and needs no permission to read it.
const PASS_THROUGH: OFlags = NO_LINK.union(OFlags::PATH).union(OFlags::DIRECTORY);

pub struct Dir {
    pub fd: OwnedFd,
    /// A listing of a local folder asks no server, so that a dead mount among its entries cannot hang it.
    freshness: AtFlags,
}

impl Dir {
    pub fn open_without_links(path: &Path) -> io::Result<Dir> {
        Dir::step_by_step(path, |_, _| Ok(()))
    }

    pub fn create_without_links(path: &Path) -> io::Result<Dir> {
        Dir::step_by_step(path, |parent, name| match parent.stat(name) {
            Ok(_) => Ok(()),
            Err(_) => Ok(rustix::fs::mkdirat(
                &parent.fd,
                name,
                Mode::from_raw_mode(0o777),
            )?),
        })
    }

    fn step_by_step(
        path: &Path,
        before_step: impl Fn(&Dir, &OsStr) -> io::Result<()>,
    ) -> io::Result<Dir> {
        let top = Dir {
            fd: rustix::fs::open("/", PASS_THROUGH, Mode::empty())?,
            freshness: AtFlags::empty(),
        };
        path.iter().skip(1).try_fold(top, |parent, name| {
            before_step(&parent, name).and_then(|()| parent.hold(name))
        })
    }

    /// Opens a child folder that is no link, and not for listing.
    pub fn hold(&self, name: &OsStr) -> io::Result<Dir> {
        Ok(Dir {
            fd: rustix::fs::openat(&self.fd, name, PASS_THROUGH, Mode::empty())?,
            ..*self
        })
    }

    /// Opens the folder that `seen` describes, for listing.
    pub fn open(path: &Path, seen: &Stat) -> io::Result<Dir> {
        let freshness = if is_remote(path) {
            AtFlags::empty()
        } else {
            AtFlags::STATX_DONT_SYNC
        };
        Ok(Dir {
            fd: rustix::fs::open(path, quiet_read(seen) | OFlags::DIRECTORY, Mode::empty())?,
            freshness,
        })
    }

    pub fn open_child(&self, name: &OsStr, seen: &Stat) -> io::Result<Dir> {
        let flags = quiet_read(seen) | OFlags::DIRECTORY;
        Ok(Dir {
            fd: rustix::fs::openat(&self.fd, name, flags, Mode::empty())?,
            ..*self
        })
    }

    pub fn stat(&self, name: &OsStr) -> io::Result<Stat> {
        stat_with(&self.fd, name, self.freshness)
    }

    pub fn own_stat(&self) -> io::Result<Stat> {
        self.stat(OsStr::new(""))
    }

    /// `fchmod` rejects an `O_PATH` descriptor; its name in `/proc` works.
    pub fn set_mode(&self, mode: Mode) -> io::Result<()> {
        Ok(rustix::fs::chmod(
            format!("/proc/self/fd/{}", self.fd.as_raw_fd()),
            mode,
        )?)
    }

    /// Gives each name, and a way to ask what it is. `is_exact` asks for more than a listing has, which only matters
    /// on Windows.
    pub fn for_each_entry(
        &self,
        _is_exact: bool,
        mut visit: impl FnMut(&OsStr, &dyn Fn() -> io::Result<Stat>) -> ControlFlow<()>,
    ) -> io::Result<()> {
        let mut buffer = [MaybeUninit::uninit(); 32 * 1024];
        let mut entries = RawDir::new(&self.fd, &mut buffer);
        while let Some(entry) = entries.next() {
            let entry = entry?;
            let name = OsStr::from_bytes(entry.file_name().to_bytes());
            let stat = || stat_with(&self.fd, entry.file_name(), self.freshness);
            // ext4 marks its last entry, which saves asking once more for nothing.
            let is_last = entry.next_entry_cookie() == i64::MAX as u64
                && self.freshness == AtFlags::STATX_DONT_SYNC;
            if (name != "." && name != ".." && visit(name, &stat).is_break()) || is_last {
                break;
            }
        }
        Ok(())
    }
}

/// Looking must not make a file seem recently used. Only its owner and root may ask for that.
fn quiet_read(seen: &Stat) -> OFlags {
    if seen.is_own || *UID == 0 {
        NO_LINK | OFlags::NOATIME
    } else {
        NO_LINK
    }
}

/// Opens the file that `seen` describes, and fails if something else has taken its place.
pub fn open_to_read(path: &Path, seen: &Stat) -> io::Result<File> {
    // Without NONBLOCK, a pipe swapped in would hang the call.
    let file = rustix::fs::open(path, quiet_read(seen) | OFlags::NONBLOCK, Mode::empty())?;
    let now = stat_at(&file, Path::new(""))?;
    if (now.identity, now.length) == (seen.identity, seen.length) {
        Ok(file.into())
    } else {
        Err(Errno::STALE.into())
    }
}

/// Follows no final link.
pub fn stat(path: &Path) -> io::Result<Stat> {
    stat_at(CWD, path)
}

/// An empty `name` means the descriptor itself.
fn stat_at(folder: impl AsFd, name: &Path) -> io::Result<Stat> {
    stat_with(folder, name, AtFlags::empty())
}

fn stat_with(
    folder: impl AsFd,
    name: impl rustix::path::Arg,
    freshness: AtFlags,
) -> io::Result<Stat> {
    let flags = freshness | AtFlags::SYMLINK_NOFOLLOW | AtFlags::NO_AUTOMOUNT | AtFlags::EMPTY_PATH;
    let raw = rustix::fs::statx(
        folder,
        name,
        flags,
        StatxFlags::BASIC_STATS | StatxFlags::BTIME,
    )?;
    let nanoseconds = |time: StatxTimestamp| {
        time.tv_sec
            .saturating_mul(1_000_000_000)
            .saturating_add(time.tv_nsec.into())
    };
    Ok(Stat {
        kind: match FileType::from_raw_mode(raw.stx_mode.into()) {
            FileType::RegularFile => FileKind::File,
            FileType::Directory => FileKind::Folder,
            FileType::Symlink => FileKind::Link,
            _ => FileKind::Special,
        },
        identity: Identity {
            device: rustix::fs::makedev(raw.stx_dev_major, raw.stx_dev_minor),
            inode: raw.stx_ino,
            born: (raw.stx_mask & StatxFlags::BTIME.bits() != 0)
                .then(|| nanoseconds(raw.stx_btime)),
        },
        length: raw.stx_size,
        disk_bytes: raw.stx_blocks * 512,
        links: Some(raw.stx_nlink),
        modified: nanoseconds(raw.stx_mtime),
        accessed: nanoseconds(raw.stx_atime),
        changed: nanoseconds(raw.stx_ctime),
        is_own: raw.stx_uid == *UID,
        is_mount: raw.stx_attributes.contains(StatxAttributes::MOUNT_ROOT),
    })
}
