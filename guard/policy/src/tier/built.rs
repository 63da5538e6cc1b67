//! Build output, dependencies and environments, known by the files around them and not by where they lie.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::TierRule;
use super::installed::Installations;
use super::place::BadTemplate;
use super::whole::WholeFolders;
use crate::facts::EntryKind;
use crate::l0::L0;
use crate::machine::Machine;
use crate::names::NameGlobs;
use crate::path::AbsPath;
use crate::survey::{Surveyor, Watchlist, children};

const CACHE_TAG: &str = "CACHEDIR.TAG";

/// Each list is globs over a name, and an empty one asks nothing.
#[derive(Clone, Debug, Default)]
pub struct Built {
    pub folders: Vec<String>,
    /// One of these is in the folder above.
    pub beside: Vec<String>,
    /// One of these is in it.
    pub holds: Vec<String>,
    /// Nothing else is in it.
    pub only: Vec<String>,
    /// Plain names, none of which is in it.
    pub lacks: Vec<String>,
}

struct Signs {
    rule: usize,
    built: Built,
    /// Whether it is downloaded, as dependencies are. A project needs those in order to run.
    is_generated: bool,
    folders: NameGlobs,
    beside: NameGlobs,
    holds: NameGlobs,
    only: NameGlobs,
}

/// What a folder that has the signs of a rule turns out to be.
#[derive(Clone, Copy)]
enum FolderKind {
    Built(usize),
    Installed,
}

pub struct Builds {
    /// Those that ask most come first.
    signs: Vec<Signs>,
    any_folder: NameGlobs,
    wholes: WholeFolders,
    pub installations: Installations,
    known: RefCell<BTreeMap<Vec<u8>, Option<FolderKind>>>,
}

impl Signs {
    fn new(rule: usize, built: &Built, is_generated: bool) -> Result<Signs, BadTemplate> {
        // A name alone is no evidence.
        if built.holds.is_empty() && (built.beside.is_empty() || built.folders.is_empty()) {
            return Err(BadTemplate);
        }
        let globs = |list: &[String]| NameGlobs::new(list).map_err(|_| BadTemplate);
        let (folders, beside, holds) = (
            globs(&built.folders)?,
            globs(&built.beside)?,
            globs(&built.holds)?,
        );
        Ok(Signs {
            rule,
            folders,
            beside,
            holds,
            only: globs(&built.only)?,
            built: built.clone(),
            is_generated,
        })
    }

    fn fit(&self, disk: &impl Surveyor, folder: &AbsPath) -> bool {
        let is_marker = |path: &AbsPath| {
            let is_tag = path
                .name()
                .is_some_and(|name| name.spelled.eq_ignore_ascii_case(CACHE_TAG.as_bytes()));
            if is_tag {
                disk.is_cache_tag(path)
            } else {
                disk.entry(path).is_some()
            }
        };
        let has = |globs: &NameGlobs, folder: &AbsPath| {
            globs.patterns().is_empty()
                || children(disk, folder)
                    .iter()
                    .any(|it| globs.matches_last_of(it) && is_marker(it))
        };
        let is_held = match self.built.folders.is_empty() {
            // This is asked of every folder on the way to a path, so it lists none.
            true => self
                .built
                .holds
                .iter()
                .any(|name| is_marker(&folder.join(name))),
            false => self.folders.matches_last_of(folder) && has(&self.holds, folder),
        };
        is_held
            && folder
                .parent()
                .is_some_and(|project| has(&self.beside, &project))
            && self
                .built
                .lacks
                .iter()
                .all(|name| disk.entry(&folder.join(name)).is_none())
            && (self.built.only.is_empty()
                || children(disk, folder)
                    .iter()
                    .all(|it| self.only.matches_last_of(it)))
    }
}

impl Builds {
    /// Fails with the index of a rule that is not valid.
    pub fn new(rules: &[TierRule], launched: Vec<AbsPath>) -> Result<Builds, usize> {
        let signs_of = |(index, rule): (usize, &TierRule)| {
            Some(Signs::new(index, rule.built.as_ref()?, rule.is_generated).map_err(|_| index))
        };
        let signs = rules.iter().enumerate().filter_map(signs_of);
        let mut signs = signs.collect::<Result<Vec<_>, _>>()?;
        signs.sort_by_key(|it| {
            (
                it.built.folders.is_empty(),
                it.built.only.is_empty(),
                it.built.holds.is_empty(),
            )
        });
        Ok(Builds {
            any_folder: NameGlobs::built_in(signs.iter().flat_map(|it| &it.built.folders)),
            installations: Installations::new(launched),
            wholes: WholeFolders::default(),
            known: RefCell::default(),
            signs,
        })
    }

    /// Whether a command of the person's needs `folder`, which makes it part of an installed program.
    fn is_launched(&self, signs: &Signs, l0: &L0, folder: &AbsPath) -> bool {
        let runs_with_it = |project: AbsPath| {
            // With no marker beside it, the folder above may hold many unrelated things.
            if signs.built.beside.is_empty() {
                self.installations
                    .launched_directly_from(&project)
                    .next()
                    .is_some()
            } else {
                self.installations.is_launched_from(&project)
            }
        };
        let project = folder
            .parent()
            .filter(|project| signs.is_generated && l0.refusal(project).is_none());
        self.installations.is_launched_from(folder) || project.is_some_and(runs_with_it)
    }

    /// The outermost such folder that is `path` or holds it, with the index of its rule.
    pub fn around(
        &self,
        disk: &impl Surveyor,
        machine: &Machine,
        l0: &L0,
        path: &AbsPath,
    ) -> Option<(usize, AbsPath)> {
        if self.installations.is_installed_or_served(machine, path) {
            return None;
        }
        let folders: Vec<AbsPath> = path
            .ancestors()
            .take_while(|it| !machine.is_outside_root(it))
            .collect();
        for folder in folders.into_iter().rev() {
            let kind = *self
                .known
                .borrow_mut()
                .entry(folder.to_bytes())
                .or_insert_with(|| {
                    let is_named = self.any_folder.matches_last_of(&folder);
                    let mut signs = self
                        .signs
                        .iter()
                        .filter(|it| is_named || it.built.folders.is_empty());
                    disk.entry(&folder)
                        .filter(|entry| entry.kind == EntryKind::Folder)?;
                    let signs = signs
                        .find(|signs| signs.fit(disk, &folder))
                        .filter(|_| l0.refusal(&folder).is_none())?;
                    Some(if self.is_launched(signs, l0, &folder) {
                        FolderKind::Installed
                    } else {
                        FolderKind::Built(signs.rule)
                    })
                });
            match kind {
                Some(FolderKind::Built(rule)) => return Some((rule, folder)),
                Some(FolderKind::Installed) => break,
                // What lies in a package, a bundle or a deployed program is part of it, whatever it looks like.
                None if self.wholes.is_named(&folder)
                    || self.installations.is_deployed(disk, machine, &folder) =>
                {
                    break;
                }
                None => {}
            }
        }
        None
    }

    /// Every such folder at or under `top`, and whether the search saw everything.
    pub fn under(
        &self,
        disk: &impl Surveyor,
        machine: &Machine,
        l0: &L0,
        top: AbsPath,
        except: &Watchlist,
    ) -> (Vec<(usize, AbsPath)>, bool) {
        let markers = self
            .signs
            .iter()
            .filter(|it| it.built.folders.is_empty())
            .flat_map(|it| &it.built.holds);
        let markers = NameGlobs::built_in(markers);
        let mut watch = except.clone();
        let sealed = l0.sealed_names().iter().map(|(glob, _)| glob);
        let names = self
            .any_folder
            .patterns()
            .iter()
            .chain(markers.patterns())
            .chain(self.wholes.names())
            .chain(sealed);
        watch.names.extend(names.cloned().chain([".git".into()]));
        let is_passed = |it: &AbsPath| {
            self.installations.is_installed_or_served(machine, it) || l0.is_sealed(it)
        };
        watch.pruned.extend(
            [machine.top(), machine.home.clone()]
                .iter()
                .flat_map(|it| children(disk, it))
                .filter(is_passed),
        );

        let (mut found, mut waiting, mut is_complete) = (BTreeMap::new(), vec![top], true);
        while let Some(folder) = waiting.pop() {
            if is_passed(&folder) || except.covers(&folder) {
                continue;
            }
            if let Some((rule, built)) = self.around(disk, machine, l0, &folder) {
                found.insert(built.to_bytes(), (rule, built));
                continue;
            }
            let is_open = !self.wholes.is_named(&folder)
                && disk
                    .entry(&folder)
                    .is_some_and(|it| it.kind == EntryKind::Folder);
            let Some(seen) = is_open
                .then(|| disk.survey(&folder, &watch, None))
                .flatten()
            else {
                continue;
            };
            is_complete &= seen.is_complete && seen.unreadable.is_empty();
            for hit in seen.hits {
                if markers.matches_last_of(&hit) {
                    let marked = self.around(disk, machine, l0, &hit);
                    found.extend(marked.map(|(rule, built)| (built.to_bytes(), (rule, built))));
                } else {
                    // A folder that is only called `build` may still hold projects.
                    waiting.push(hit);
                }
            }
        }
        (found.into_values().collect(), is_complete)
    }
}
