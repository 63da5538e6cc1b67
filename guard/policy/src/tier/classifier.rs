//! Puts L0, the vetoes and the rules together, for one path and for all that is in it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::copies::CopyNames;
use super::coverage::{Cover, Coverage};
use super::marks::{FOLDERS_OF_BARE, Mark, Marks, checkout_names};
use super::synced::SyncedFolders;
use super::veto::{VetoNames, database_of};
use super::{Assessment, Tier, TierReason, TierRule, Veto};
use crate::facts::{EntryKind, resolve};
use crate::l0::{L0, Protection};
use crate::machine::Machine;
use crate::names::folded;
use crate::path::AbsPath;
use crate::survey::{Surveyor, Watchlist, children, matching};

pub struct Classifier<D> {
    pub(super) machine: Machine,
    pub(super) l0: Rc<L0>,
    pub(super) disk: D,
    pub(super) coverage: Coverage,
    pub(super) marks: Marks,
    pub(super) copy_names: CopyNames,
    vetoes: VetoNames,
    synced: SyncedFolders,
    signs_of_sync: Vec<String>,
    /// What git tracks under each place, asked once however many files of a set are classified.
    tracked: RefCell<BTreeMap<Vec<u8>, Option<Vec<AbsPath>>>>,
}

/// A ground, and where it lies.
type Reason = (TierReason, AbsPath);

impl<D: Surveyor> Classifier<D> {
    /// Fails with the index of a rule that is not valid.
    pub fn new(
        machine: Machine,
        l0: Rc<L0>,
        disk: D,
        rules: Vec<TierRule>,
        variables: &[(String, Vec<u8>)],
        launched: Vec<AbsPath>,
    ) -> Result<Self, usize> {
        let coverage = Coverage::new(
            machine.clone(),
            l0.clone(),
            &disk,
            rules,
            variables,
            launched,
        )?;
        let (synced, signs_of_sync) = (
            SyncedFolders::new(&disk, &machine.home),
            SyncedFolders::signs(),
        );
        let (vetoes, tracked) = (VetoNames::new(), RefCell::default());
        Ok(Classifier {
            machine,
            l0,
            disk,
            coverage,
            marks: Marks::default(),
            copy_names: CopyNames::new(),
            vetoes,
            synced,
            signs_of_sync,
            tracked,
        })
    }

    /// Each rule's index, with each of its places that exists on this machine.
    pub fn places(&self) -> Vec<(usize, AbsPath)> {
        self.coverage.places(&self.disk)
    }

    /// What exists of places that belong to no rule. `None` when a template is not valid.
    pub fn find(&self, templates: &[String]) -> Option<Vec<AbsPath>> {
        self.coverage.find(&self.disk, templates)
    }

    /// The folders at or under `text` that a rule knows by their structure, and whether the search saw everything.
    pub fn built_under(&self, text: &[u8], except: &[Vec<u8>]) -> (Vec<(usize, AbsPath)>, bool) {
        let except = Watchlist::excluding(&self.disk, except, &self.machine.home);
        self.coverage
            .built_under(&self.disk, self.resolve(text), &except)
    }

    /// The tier of a path as one item, with all that is in it.
    pub fn classify(&self, text: &[u8]) -> Assessment<D::Measure> {
        self.assess(self.resolve(text), &Watchlist::default())
    }

    /// A path as the items that a manifest could hold, and the parts that are held back. A folder that a rule covers
    /// is split around whatever in it is stricter, and any folder is split around `except`.
    pub fn divide(&self, text: &[u8], except: &[Vec<u8>]) -> Vec<Assessment<D::Measure>> {
        let (path, except) = (
            self.resolve(text),
            Watchlist::excluding(&self.disk, except, &self.machine.home),
        );
        let sets = self.sets_at(&path, &except);
        if !sets.is_empty() {
            return sets;
        }
        let (mut pieces, mut waiting) = (Vec::new(), vec![path]);
        while let Some(path) = waiting.pop() {
            let whole = self.assess(path, &except);
            let parts = if self.may_split(&whole) {
                children(&self.disk, &whole.path)
            } else {
                Vec::new()
            };
            if parts.is_empty() {
                pieces.push(whole);
            }
            waiting.extend(parts);
        }
        pieces
    }

    pub(super) fn resolve(&self, text: &[u8]) -> AbsPath {
        resolve(&self.disk, &self.machine.home, text)
    }

    fn may_split(&self, whole: &Assessment<D::Measure>) -> bool {
        let is_inside = whole
            .at
            .below(&whole.path)
            .is_some_and(|below| !below.is_empty());
        is_inside
            && match self.cover(&whole.path) {
                // Where some of it is tracked, it is not all build output.
                Some(cover)
                    if cover.rule.rule.built.is_some()
                        && whole.reason == TierReason::Veto(Veto::Tracked) =>
                {
                    false
                }
                Some(cover) if cover.rule.entries().is_some() => false,
                Some(cover) if cover.reason.tier() < Tier::L3 => !cover
                    .rule
                    .is_unit(whole.path.below(&cover.place).unwrap_or_default()),
                Some(_) | None => whole.reason == TierReason::Excepted,
            }
    }

    pub(super) fn assess(&self, path: AbsPath, except: &Watchlist) -> Assessment<D::Measure> {
        let cover = self.cover(&path);
        let (reason, at) = self.reason_for(&path, cover.as_ref(), except);
        let mut whole = Assessment {
            path,
            reason,
            at,
            measure: None,
            members: None,
            is_partial: false,
        };
        if whole.reason.tier() < Tier::L3 {
            self.look_inside(&mut whole, cover.map(|cover| &cover.rule.rule), except);
        }
        // The first walk stopped at each veto. What goes as L3 is searched for L0, and measured, to the bottom.
        if whole.reason.tier() == Tier::L3 {
            self.look_inside(&mut whole, None, except);
        }
        whole
    }

    pub(super) fn cover(&self, path: &AbsPath) -> Option<Cover<'_>> {
        self.coverage.cover(&self.disk, path)
    }

    /// What decides for `path` by its name and its parents, before looking inside.
    pub(super) fn reason_for(
        &self,
        path: &AbsPath,
        cover: Option<&Cover<'_>>,
        except: &Watchlist,
    ) -> Reason {
        let here = |reason| (reason, path.clone());
        let entry = self.disk.entry(path);
        // A rule's folder counts as a container only if the thing inside exists, which `look_inside` finds out.
        let refusal = self
            .l0
            .refusal(path)
            .filter(|refusal| refusal.protection != Protection::Container || cover.is_none());
        match refusal {
            Some(refusal) => (TierReason::Refused(refusal.protection), refusal.at),
            None if self.machine.is_outside_root(path) => here(TierReason::OutsideRoot),
            None if except.covers(path) => here(TierReason::Excepted),
            None if entry.is_some_and(|entry| entry.is_mount) => here(TierReason::Mount),
            None if entry.is_some_and(|entry| entry.kind == EntryKind::Placeholder) => {
                here(TierReason::Placeholder)
            }
            None if entry.is_some_and(|entry| entry.is_remote) => {
                here(TierReason::Veto(Veto::Remote))
            }
            None => match self.veto_on(path, cover) {
                Some((veto, at)) => (TierReason::Veto(veto), at),
                None => here(cover.map_or(TierReason::Unknown, |cover| cover.reason)),
            },
        }
    }

    /// `path` if it may be a folder, and each folder above it on this machine, nearest first.
    pub(super) fn folders_around(&self, path: &AbsPath) -> Vec<AbsPath> {
        let is_folder = self
            .disk
            .entry(path)
            .is_none_or(|entry| entry.kind == EntryKind::Folder);
        path.ancestors()
            .skip((!is_folder).into())
            .take_while(|folder| !self.machine.is_outside_root(folder))
            .collect()
    }

    fn veto_on(&self, path: &AbsPath, cover: Option<&Cover<'_>>) -> Option<(Veto, AbsPath)> {
        let folders = self.folders_around(path);
        if let Some(folder) = folders
            .iter()
            .find(|folder| self.synced.has(&self.disk, folder))
        {
            return Some((Veto::Synced, folder.clone()));
        }
        let is_generated = cover.is_some_and(|cover| cover.rule.rule.is_generated);
        let by_name = || {
            self.vetoes
                .of_file(&path.name()?.key)
                .map(|veto| (veto, path.clone()))
        };
        let by_side_file = || database_of(&self.disk, path).map(|_| (Veto::Database, path.clone()));
        let of_itself = if is_generated {
            None
        } else {
            by_name().or_else(by_side_file)
        };
        of_itself
            .or_else(|| self.veto_by_marks(path, &folders, cover))
            .or_else(|| self.veto_as_local(&folders, cover?))
    }

    /// Merely lying in a repository is a default, which an app's own place overrides.
    fn veto_by_marks(
        &self,
        path: &AbsPath,
        folders: &[AbsPath],
        cover: Option<&Cover<'_>>,
    ) -> Option<(Veto, AbsPath)> {
        let rule = cover.map(|cover| &cover.rule.rule);
        let is_generated = rule.is_some_and(|rule| rule.is_generated);
        let is_built = rule.is_some_and(|rule| rule.built.is_some());
        for folder in folders {
            let place_inside = cover
                .map(|cover| &cover.place)
                .filter(|place| !folder.is_within(place));
            match (self.marks.of(&self.disk, folder), place_inside) {
                (Some(Mark::Git), Some(place)) => return self.tracked_under(path, place, folder),
                // Only git is asked what it tracks, so under another system build output could be anything.
                (Some(Mark::Checkout), Some(_)) if is_built => {
                    return Some((Veto::GitUnknown, path.clone()));
                }
                (Some(Mark::Git | Mark::Checkout), None) => {
                    return Some((Veto::Repository, folder.clone()));
                }
                (Some(Mark::Bare), None) if !is_generated => {
                    return Some((Veto::Repository, folder.clone()));
                }
                (Some(Mark::Database), None) if !is_generated => {
                    return Some((Veto::Database, folder.clone()));
                }
                (Some(Mark::Checkout | Mark::Bare | Mark::Database) | None, _) => {}
            }
        }
        None
    }

    fn veto_as_local(&self, folders: &[AbsPath], cover: &Cover<'_>) -> Option<(Veto, AbsPath)> {
        let markers = &cover.rule.rule.local_markers;
        let is_marked = |folder: &&AbsPath| {
            markers
                .iter()
                .any(|name| self.disk.entry(&folder.join(name)).is_some())
        };
        let marked = folders
            .iter()
            .take_while(|folder| folder.is_within(&cover.place))
            .find(is_marked)?;
        Some((Veto::LocalOnly, marked.clone()))
    }

    fn tracked_under(
        &self,
        path: &AbsPath,
        place: &AbsPath,
        work_tree: &AbsPath,
    ) -> Option<(Veto, AbsPath)> {
        let mut tracked = self.tracked.borrow_mut();
        match tracked
            .entry(place.to_bytes())
            .or_insert_with(|| self.disk.git_tracked(work_tree, place))
        {
            Some(files) => files
                .iter()
                .find(|file| file.is_within(path))
                .map(|file| (Veto::Tracked, file.clone())),
            None => Some((Veto::GitUnknown, path.clone())),
        }
    }

    /// What a walk of `folder` must report: whatever could be L0, or stricter than `rule`.
    pub(super) fn watch_inside(
        &self,
        folder: &AbsPath,
        rule: Option<&TierRule>,
        except: &Watchlist,
    ) -> Watchlist {
        let mut watch = except.clone();
        watch.pruned.extend(
            self.l0
                .held_by(folder)
                .flat_map(|place| matching(&self.disk, &place)),
        );
        watch
            .names
            .extend(self.l0.sealed_names().iter().map(|(glob, _)| glob.clone()));
        watch.path_globs = self.l0.path_globs_reaching(folder);
        if !rule.is_some_and(|rule| rule.is_generated) {
            watch.noted_folders.clone_from(&self.signs_of_sync);
        }
        if let Some(rule) = rule {
            let stricter = self
                .coverage
                .rules
                .iter()
                .filter(|other| other.rule.tier > rule.tier)
                .flat_map(|it| &it.places);
            let beneath = stricter.filter(|place| place.may_lie_under(folder));
            watch
                .pruned
                .extend(beneath.flat_map(|place| place.instances(&self.disk)));
            watch
                .names
                .extend(checkout_names().chain(rule.local_markers.iter().map(|name| folded(name))));
            if !rule.is_generated {
                watch.names.extend_from_slice(self.vetoes.file_globs());
                watch.noted_folders.extend(FOLDERS_OF_BARE.map(Into::into));
            }
        }
        watch
    }

    /// Measures `whole`, and gives it the ground of the strictest thing in it, if that is stricter than its own.
    fn look_inside(
        &self,
        whole: &mut Assessment<D::Measure>,
        rule: Option<&TierRule>,
        except: &Watchlist,
    ) {
        let path = whole.path.clone();
        let Some(seen) = self
            .disk
            .survey(&path, &self.watch_inside(&path, rule, except), None)
        else {
            if self.disk.is_walkable(&path) {
                (whole.reason, whole.at) = (TierReason::Unreadable, path);
            }
            return;
        };
        let of_hit = |hit: AbsPath| match self.reason_for(&hit, self.cover(&hit).as_ref(), except) {
            _ if except.covers(&hit) => (TierReason::Excepted, hit),
            (TierReason::Refused(_), _) => (TierReason::Refused(Protection::Container), hit),
            reason => reason,
        };
        let mut reasons: Vec<Reason> = seen.hits.into_iter().map(of_hit).collect();
        reasons.extend(
            seen.mounts
                .into_iter()
                .map(|mount| (TierReason::Mount, mount)),
        );
        reasons.extend(
            seen.unreadable
                .into_iter()
                .map(|at| (TierReason::Unreadable, at)),
        );
        reasons.extend((!seen.is_complete).then_some((TierReason::Unreadable, path)));
        let strictest = reasons
            .into_iter()
            .max_by_key(|(reason, _)| reason.weight());
        if let Some(stricter) =
            strictest.filter(|(reason, _)| reason.weight() > whole.reason.weight())
        {
            (whole.reason, whole.at) = stricter;
        }
        whole.measure = Some(seen.measure);
    }
}
