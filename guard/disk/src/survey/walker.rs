//! The traversal: a task for each folder, or for each batch of a huge one, and notes for each thread.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::io;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rayon::Scope;

use super::folder::Folder;
use super::notes::Notes;
use super::{Cut, Limits, Linked, Size, Survey, TaskControl, Walk, WalkOptions, WatchList};
use crate::system::{self, Dir};
use crate::{FileKind, Identity, Stat};

/// The clock and the progress counter are consulted once in this many entries.
const CHECK_EVERY: u64 = 128;
/// Past this many names, a folder's thread only lists, and hands them to others in batches of this size.
const BATCH: usize = 512;
/// So that a folder of millions is never held in memory.
const MOST_WAITING_BATCHES: usize = 32;

pub struct Walker<'a> {
    root: &'a Path,
    root_stat: Stat,
    watch: &'a WatchList,
    limits: Limits,
    top: usize,
    takes_census: bool,
    control: &'a TaskControl,
    started: i64,
    entries: AtomicU64,
    selected: AtomicU64,
    waiting_batches: AtomicUsize,
    stop: OnceLock<Cut>,
    linked: Mutex<HashMap<Identity, Linked>>,
    /// Every file whose number of names is not known.
    maybe_linked: Mutex<HashSet<u64>>,
    /// One for each thread of the pool, and the last for the caller's.
    notes: Vec<Padded>,
}

/// Threads that write side by side would slow each other.
#[repr(align(128))]
struct Padded(Mutex<Notes>);

/// A folder that is still to be opened.
struct Waiting {
    parent: Arc<Dir>,
    folder: Arc<Folder>,
    stat: Stat,
}

/// One thread's work on one folder.
struct Visit<'v, 's> {
    walk: &'s Walker<'s>,
    scope: &'v Scope<'s>,
    notes: MutexGuard<'s, Notes>,
    folder: Arc<Folder>,
    own: Size,
    seen: u64,
    is_cut: bool,
    /// The latest child folder stays with this thread, so a chain of them wakes no other.
    next: Option<Waiting>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Walker<'a> {
    pub fn new(
        root: &'a Path,
        watch: &'a WatchList,
        options: WalkOptions,
        control: &'a TaskControl,
    ) -> io::Result<Self> {
        let root_stat = system::stat(root)?;
        let threads = if root_stat.kind == FileKind::Folder {
            rayon::current_num_threads()
        } else {
            0
        };
        let (entries, selected, waiting_batches, stop, linked, maybe_linked) = Default::default();
        let notes = (0..=threads)
            .map(|_| Padded(Mutex::new(Notes::new(&options))))
            .collect();
        let started = jiff::Timestamp::now().as_nanosecond() as i64;
        Ok(Walker {
            root,
            root_stat,
            watch,
            limits: options.limits,
            top: options.top,
            takes_census: options.takes_census,
            control,
            started,
            entries,
            selected,
            waiting_batches,
            stop,
            linked,
            maybe_linked,
            notes,
        })
    }

    pub fn run(self) -> io::Result<Walk> {
        match (
            self.root_stat.kind,
            self.root.parent().zip(self.root.file_name()),
        ) {
            (FileKind::Folder, _) | (_, None) => {
                let dir = Dir::open(self.root, &self.root_stat)?;
                let root = Folder::root(self.root.into(), self.top);
                rayon::in_place_scope(|scope| {
                    self.go_on(
                        scope,
                        self.visit(scope, root).list(Ok(dir), &self.root_stat),
                    )
                });
            }
            (_, Some((parent, name))) => {
                let mut notes = lock(&self.notes[0].0);
                notes.survey.size = self.count(
                    &Folder::root(parent.into(), 0),
                    name,
                    &self.root_stat,
                    &mut notes,
                );
            }
        }

        let all = self
            .notes
            .into_iter()
            .map(|notes| notes.0.into_inner().unwrap_or_else(PoisonError::into_inner));
        let (survey, mut gaps) = all
            .reduce(Notes::merged)
            .map(Notes::into_results)
            .unwrap_or_default();
        let mut linked_elsewhere = self
            .linked
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        linked_elsewhere.retain(|_, file| file.names_seen < file.names);
        let held_outside: u64 = linked_elsewhere.values().map(|file| file.disk_bytes).sum();
        gaps.cut = gaps.cut.max(self.stop.into_inner());
        let survey = Survey {
            reclaimable_bytes: survey.size.disk_bytes - held_outside,
            linked_elsewhere,
            ..survey
        };
        Ok(Walk::new(survey, gaps))
    }

    fn visit<'v, 's>(&'s self, scope: &'v Scope<'s>, folder: Arc<Folder>) -> Visit<'v, 's> {
        let notes =
            lock(&self.notes[rayon::current_thread_index().unwrap_or(self.notes.len() - 1)].0);
        Visit {
            walk: self,
            scope,
            notes,
            folder,
            own: Size::default(),
            seen: 0,
            is_cut: false,
            next: None,
        }
    }

    fn go_on<'s>(&'s self, scope: &Scope<'s>, mut next: Option<Waiting>) {
        while let Some(Waiting {
            parent,
            folder,
            stat,
        }) = next
        {
            if self.stop.get().is_some() {
                next = Visit {
                    is_cut: true,
                    ..self.visit(scope, folder)
                }
                .finish();
                continue;
            }
            let opened = parent.open_child(&folder.name, &stat);
            drop(parent);
            next = self.visit(scope, folder).list(opened, &stat);
        }
    }

    /// Notes one entry of `folder`, and returns what it adds to it.
    fn count(&self, folder: &Arc<Folder>, name: &OsStr, stat: &Stat, notes: &mut Notes) -> Size {
        let (survey, is_file) = (&mut notes.survey, stat.kind == FileKind::File);
        survey.fingerprint = survey.fingerprint.wrapping_add(stat.fingerprint());
        survey.last_used = survey.last_used.max(stat.last_used());
        survey.folders += u64::from(stat.kind == FileKind::Folder);
        survey.links += u64::from(stat.kind == FileKind::Link);
        survey.placeholders += u64::from(stat.kind == FileKind::Placeholder);
        if self
            .watch
            .modified_before
            .is_some_and(|time| !is_file || stat.modified > time)
        {
            return Size::default();
        }
        let is_first = self.is_first_name(stat);
        let if_first = |bytes| if is_first { bytes } else { 0 };
        if !is_file {
            return Size {
                disk_bytes: if_first(stat.disk_bytes),
                ..Size::default()
            };
        }
        let size = Size {
            bytes: if_first(stat.length),
            disk_bytes: if_first(stat.disk_bytes),
            files: 1,
        };
        survey.last_modified = survey.last_modified.max(stat.modified);
        if self.takes_census {
            survey
                .census
                .count(name, self.started.saturating_sub(stat.modified), size);
        }
        if let Some(selection) = self
            .watch
            .selection
            .as_ref()
            .filter(|it| it.takes(name, stat))
        {
            if selection
                .most
                .is_some_and(|most| self.selected.fetch_add(1, Relaxed) >= most)
            {
                self.stop.get_or_init(|| Cut::Entries);
            } else {
                survey.selected.push((folder.path_of(name), *stat));
            }
        }
        if is_first {
            notes
                .largest_files
                .offer((stat.disk_bytes, stat.length), || {
                    (folder.clone(), name.into(), *stat)
                });
        }
        size
    }

    fn is_first_name(&self, stat: &Stat) -> bool {
        let names = match stat.links {
            None if stat.kind == FileKind::File => {
                return lock(&self.maybe_linked).insert(stat.identity.inode);
            }
            Some(names) if stat.has_other_names() => names,
            Some(_) | None => return true,
        };
        let mut linked = lock(&self.linked);
        let file = linked.entry(stat.identity).or_insert(Linked {
            names,
            names_seen: 0,
            disk_bytes: stat.disk_bytes,
        });
        file.names_seen += 1;
        file.names_seen == 1
    }
}

impl Visit<'_, '_> {
    /// Returns the folder that this thread should read next.
    fn list(mut self, dir: io::Result<Dir>, own: &Stat) -> Option<Waiting> {
        let walk = self.walk;
        self.own = walk.count(&self.folder, OsStr::new(""), own, &mut self.notes);
        let listed = dir.map(Arc::new).and_then(|dir| {
            let mut batch = Vec::new();
            let listed = dir.for_each_entry(!walk.watch.trusts_listing, |name, stat| {
                if system::LISTING_HAS_STATS || self.seen < BATCH as u64 {
                    return self.entry(&dir, name, stat);
                }
                batch.push(name.to_owned());
                if batch.len() < BATCH {
                    ControlFlow::Continue(())
                } else {
                    self.share(&dir, std::mem::take(&mut batch))
                }
            });
            _ = self.entries(&dir, &batch);
            listed
        });
        if let Err(error) = listed {
            self.notes.fail(|| self.folder.path(), error);
        }
        self.finish()
    }

    fn share(&mut self, dir: &Arc<Dir>, names: Vec<OsString>) -> ControlFlow<()> {
        let walk = self.walk;
        if walk.stop.get().is_some() || walk.waiting_batches.load(Relaxed) >= MOST_WAITING_BATCHES {
            return self.entries(dir, &names);
        }
        walk.waiting_batches.fetch_add(1, Relaxed);
        let (dir, folder) = (dir.clone(), self.folder.awaiting_one_more());
        self.scope.spawn(move |scope| {
            walk.waiting_batches.fetch_sub(1, Relaxed);
            let mut visit = walk.visit(scope, folder);
            _ = visit.entries(&dir, &names);
            walk.go_on(scope, visit.finish());
        });
        ControlFlow::Continue(())
    }

    fn entries(&mut self, dir: &Arc<Dir>, names: &[OsString]) -> ControlFlow<()> {
        names
            .iter()
            .try_for_each(|name| self.entry(dir, name, &|| dir.stat(name)))
    }

    fn entry(
        &mut self,
        dir: &Arc<Dir>,
        name: &OsStr,
        stat: &dyn Fn() -> io::Result<Stat>,
    ) -> ControlFlow<()> {
        self.check_limits()?;
        let walk = self.walk;
        match self.look(name, stat) {
            Some(stat) if stat.kind == FileKind::Folder && self.may_enter() => {
                let child = Waiting {
                    parent: dir.clone(),
                    folder: self.folder.child(name.into(), walk.top),
                    stat,
                };
                if let Some(earlier) = self.next.replace(child) {
                    self.scope
                        .spawn(move |scope| walk.go_on(scope, Some(earlier)));
                }
            }
            Some(stat) => self.own += walk.count(&self.folder, name, &stat, &mut self.notes),
            None => {}
        }
        ControlFlow::Continue(())
    }

    fn check_limits(&mut self) -> ControlFlow<()> {
        let Walker {
            limits,
            entries,
            control,
            stop,
            ..
        } = self.walk;
        let is_full = limits
            .entries
            .is_some_and(|most| entries.fetch_add(1, Relaxed) >= most);
        let is_due = self.seen.is_multiple_of(CHECK_EVERY);
        if let Some(cut) = is_full
            .then_some(Cut::Entries)
            .or_else(|| is_due.then(|| limits.interruption(control))?)
        {
            stop.get_or_init(|| cut);
        }
        if stop.get().is_some() {
            self.is_cut = true;
            return ControlFlow::Break(());
        }
        self.seen += 1;
        if self.seen.is_multiple_of(CHECK_EVERY) {
            control.count_entries(CHECK_EVERY);
        }
        ControlFlow::Continue(())
    }

    /// The entry, unless it is to be left out.
    fn look(&mut self, name: &OsStr, stat: &dyn Fn() -> io::Result<Stat>) -> Option<Stat> {
        let (
            Walker {
                watch, root_stat, ..
            },
            path,
        ) = (self.walk, || self.folder.path_of(name));
        // Names first: they cost no system call, and what is excluded must not even be looked at.
        if watch.stops_at(name, path) {
            self.notes.hit(path);
            return None;
        }
        let stat = stat().map_err(|error| self.notes.fail(path, error)).ok()?;
        // A btrfs subvolume is no mount, and has a device of its own.
        if stat.is_mount
            || (stat.kind == FileKind::Folder && stat.identity.device != root_stat.identity.device)
        {
            self.notes.mount(path);
            return None;
        }
        if stat.kind == FileKind::Placeholder
            || (stat.kind == FileKind::Folder && watch.noted_folders.matches(name))
        {
            self.notes.hit(path);
        }
        Some(stat)
    }

    fn may_enter(&mut self) -> bool {
        let is_too_deep = self
            .walk
            .limits
            .depth
            .is_some_and(|most| self.folder.depth >= most);
        self.notes.gaps.cut = self.notes.gaps.cut.max(is_too_deep.then_some(Cut::Depth));
        !is_too_deep
    }

    fn finish(self) -> Option<Waiting> {
        let Visit {
            walk,
            mut notes,
            folder,
            own,
            seen,
            is_cut,
            next,
            ..
        } = self;
        walk.control.count_entries(seen % CHECK_EVERY);
        if is_cut && folder.depth == 0 {
            notes.gaps.unfinished = vec![folder.path()];
        }
        if let Some(total) = folder.finish(own, is_cut, |complete, total| {
            notes.complete(complete, total)
        }) {
            let hotspots = total.hotspots.into_rows().take(walk.top);
            notes.survey.hotspots = hotspots
                .map(|(folder, size)| (folder.path(), size))
                .collect();
            notes.survey.size = total.size;
        }
        next
    }
}
