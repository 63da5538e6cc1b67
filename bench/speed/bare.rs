//! The least that each job can cost: the system calls, and nothing else.

use std::collections::BTreeSet;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use rustix::fs::{AtFlags, FileType, Mode, OFlags, RawDir};

/// The argument that makes this program the bare loop.
pub const MODE: &str = "bare-loop";

/// The files with several names that have been counted, by inode.
static LINKED: Mutex<BTreeSet<u64>> = Mutex::new(BTreeSet::new());

/// Adds up a tree by listing and statting in parallel, with a task for each folder.
pub fn disk_bytes(tree: &Path) -> u64 {
    let total = AtomicU64::new(0);
    let top = rustix::fs::open(tree, OFlags::DIRECTORY, Mode::empty()).unwrap();
    rayon::scope(|scope| add_folder(scope, top, &total));
    total.into_inner()
}

fn add_folder<'s>(scope: &rayon::Scope<'s>, folder: OwnedFd, total: &'s AtomicU64) {
    let folder = Arc::new(folder);
    let mut buffer = [MaybeUninit::uninit(); 32 * 1024];
    let mut entries = RawDir::new(&*folder, &mut buffer);
    let mut blocks = 0;
    while let Some(Ok(entry)) = entries.next() {
        let name = entry.file_name();
        if name == c"." || name == c".." {
            continue;
        }
        let Ok(stat) = rustix::fs::statat(&*folder, name, AtFlags::SYMLINK_NOFOLLOW) else {
            continue;
        };
        let is_folder = entry.file_type() == FileType::Directory;
        if is_folder || stat.st_nlink == 1 || LINKED.lock().unwrap().insert(stat.st_ino) {
            blocks += stat.st_blocks as u64;
        }
        if is_folder {
            let parent = folder.clone();
            let name = name.to_owned();
            scope.spawn(move |scope| {
                let opened = rustix::fs::openat(parent, name, OFlags::DIRECTORY, Mode::empty());
                if let Ok(child) = opened {
                    add_folder(scope, child, total);
                }
            });
        }
    }
    total.fetch_add(blocks * 512, Ordering::Relaxed);
}

/// Writes a trash record for each path, and renames it.
pub fn trash(paths: &[PathBuf], trash: &Path) {
    for part in ["files", "info"] {
        std::fs::create_dir_all(trash.join(part)).unwrap();
    }
    for (number, path) in paths.iter().enumerate() {
        let record = format!(
            "[Trash Info]\nPath={}\nDeletionDate=2026-01-01T00:00:00\n",
            path.display()
        );
        std::fs::write(trash.join(format!("info/{number}.trashinfo")), record).unwrap();
        std::fs::rename(path, trash.join(format!("files/{number}"))).unwrap();
    }
}

/// Undoes [`trash`], so that the next round finds the files in place.
pub fn restore(paths: &[PathBuf], trash: &Path) {
    for (number, path) in paths.iter().enumerate() {
        std::fs::rename(trash.join(format!("files/{number}")), path).unwrap();
    }
    std::fs::remove_dir_all(trash).unwrap();
}
