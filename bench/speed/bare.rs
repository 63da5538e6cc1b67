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

/// Lists and stats in parallel.
pub fn disk_bytes(tree: &Path) -> u64 {
    static LINKED: Mutex<BTreeSet<u64>> = Mutex::new(BTreeSet::new());
    fn list<'s>(scope: &rayon::Scope<'s>, folder: OwnedFd, total: &'s AtomicU64) {
        let (folder, mut buffer, mut blocks) =
            (Arc::new(folder), [MaybeUninit::uninit(); 32 * 1024], 0);
        let mut entries = RawDir::new(&*folder, &mut buffer);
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
                let (parent, name) = (folder.clone(), name.to_owned());
                scope.spawn(move |scope| {
                    let opened = rustix::fs::openat(parent, name, OFlags::DIRECTORY, Mode::empty());
                    opened
                        .into_iter()
                        .for_each(|child| list(scope, child, total));
                });
            }
        }
        total.fetch_add(blocks * 512, Ordering::Relaxed);
    }
    let (total, top) = (
        AtomicU64::new(0),
        rustix::fs::open(tree, OFlags::DIRECTORY, Mode::empty()).unwrap(),
    );
    rayon::scope(|scope| list(scope, top, &total));
    total.into_inner()
}

/// Writes a trash record for each path, and renames it.
pub fn trash(paths: &[PathBuf], trash: &Path) {
    ["files", "info"]
        .iter()
        .for_each(|part| std::fs::create_dir_all(trash.join(part)).unwrap());
    for (number, path) in paths.iter().enumerate() {
        let record = format!(
            "[Trash Info]\nPath={}\nDeletionDate=2026-01-01T00:00:00\n",
            path.display()
        );
        std::fs::write(trash.join(format!("info/{number}.trashinfo")), record).unwrap();
        std::fs::rename(path, trash.join(format!("files/{number}"))).unwrap();
    }
}
