//! The folders that a walk is still inside, and how their sizes roll up.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::Size;
use super::top::Top;

/// How many hotspots may explain a folder. It is fixed so that asking for more rows does not change the rows.
const EXPLAINING: usize = 10;

pub struct Folder {
    parent: Option<Arc<Folder>>,
    /// The root's name is its whole path.
    pub name: OsString,
    pub depth: u32,
    /// Taken when the folder is complete.
    progress: Mutex<Option<Progress>>,
}

struct Progress {
    /// Each part of its own listing, and each child folder that is not complete.
    waiting_for: usize,
    own_disk_bytes: u64,
    total: Total,
}

pub struct Total {
    pub size: Size,
    /// Whether the walk stopped before it had seen all of it.
    pub is_unfinished: bool,
    pub hotspots: Top<(Arc<Folder>, Size)>,
}

impl Folder {
    pub fn root(path: PathBuf, top: usize) -> Arc<Folder> {
        Folder::new(None, path.into(), top)
    }

    pub fn child(self: &Arc<Folder>, name: OsString, top: usize) -> Arc<Folder> {
        Folder::new(Some(self.awaiting_one_more()), name, top)
    }

    /// The folder is then not complete before one more [`Folder::finish`].
    pub fn awaiting_one_more(self: &Arc<Folder>) -> Arc<Folder> {
        self.update(|progress| progress.waiting_for += 1);
        self.clone()
    }

    fn new(parent: Option<Arc<Folder>>, name: OsString, top: usize) -> Arc<Folder> {
        let hotspots = Top::new(if top == 0 { 0 } else { top.max(EXPLAINING) });
        let progress = Progress {
            waiting_for: 1,
            own_disk_bytes: 0,
            total: Total {
                size: Size::default(),
                is_unfinished: false,
                hotspots,
            },
        };
        let depth = parent.as_ref().map_or(0, |parent| parent.depth + 1);
        Arc::new(Folder {
            parent,
            name,
            depth,
            progress: Mutex::new(Some(progress)),
        })
    }

    pub fn path(&self) -> PathBuf {
        self.parent.as_ref().map_or_else(
            || self.name.clone().into(),
            |parent| parent.path_of(&self.name),
        )
    }

    pub fn path_of(&self, child: &OsStr) -> PathBuf {
        let lineage = std::iter::successors(Some(self), |folder| folder.parent.as_deref());
        let names: Vec<&OsStr> = std::iter::once(child)
            .chain(lineage.map(|folder| &*folder.name))
            .collect();
        let mut path = PathBuf::with_capacity(names.iter().map(|name| name.len() + 1).sum());
        path.extend(names.into_iter().rev());
        path
    }

    /// Changes the progress, and takes it when nothing more is awaited.
    fn update(&self, change: impl FnOnce(&mut Progress)) -> Option<Progress> {
        let mut progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        progress.as_mut().map(change);
        progress.take_if(|progress| progress.waiting_for == 0)
    }

    /// Ends a part of this folder's listing, and completes it and each parent that was only waiting for that. Returns
    /// the root's total to whichever thread completes the root.
    pub fn finish(
        self: Arc<Folder>,
        own: Size,
        is_cut: bool,
        mut on_complete: impl FnMut(&Arc<Folder>, &Total),
    ) -> Option<Total> {
        let mut folder = self;
        let mut complete = folder.update(|progress| {
            progress.own_disk_bytes += own.disk_bytes;
            progress.total.is_unfinished |= is_cut;
            progress.total.size += own;
            progress.waiting_for -= 1;
        })?;
        while let Some(parent) = folder.parent.clone() {
            let size = complete.total.size;
            on_complete(&folder, &complete.total);
            let is_explained = complete.is_explained_by_hotspots();
            complete = parent.update(|progress| {
                if is_explained {
                    progress.total.hotspots.absorb(complete.total.hotspots);
                } else if size.files > 0 {
                    progress
                        .total
                        .hotspots
                        .offer(size.disk_bytes, || (folder, size));
                }
                progress.total.is_unfinished |= complete.total.is_unfinished;
                progress.total.size += size;
                progress.waiting_for -= 1;
            })?;
            folder = parent;
        }
        Some(complete.total)
    }
}

impl Progress {
    /// Whether the hotspots beneath say more than the folder itself would. `~/.cache` gives way to its two large
    /// caches; `node_modules`, with a thousand small packages, does not.
    fn is_explained_by_hotspots(&mut self) -> bool {
        let total = self.total.size.disk_bytes;
        let weights = self.total.hotspots.weights().take(EXPLAINING);
        let (largest, together) = weights.fold((0, 0), |(largest, sum), weight| {
            (weight.max(largest), sum + weight)
        });
        together > self.own_disk_bytes && (largest * 4 >= total || together * 2 >= total)
    }
}

impl Drop for Folder {
    /// Dropping a chain of parents by recursion would overflow the stack in a very deep tree.
    fn drop(&mut self) {
        let mut next = self.parent.take();
        while let Some(mut folder) = next.and_then(Arc::into_inner) {
            next = folder.parent.take();
        }
    }
}
