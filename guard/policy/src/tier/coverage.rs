//! The rules on one machine: which of them covers a path, and where they apply.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::built::Builds;
use super::place::{Place, Starts};
use super::rule::PlacedRule;
use super::versions::is_superseded;
use super::{FileFilter, Members, TierReason, TierRule};
use crate::facts::{EntryInfo, EntryKind};
use crate::l0::L0;
use crate::machine::Machine;
use crate::path::AbsPath;
use crate::survey::{Surveyor, Watchlist};

pub struct Coverage {
    machine: Machine,
    l0: Rc<L0>,
    pub starts: Starts,
    pub builds: Builds,
    pub rules: Vec<PlacedRule>,
    /// The indices of each rule and place, so that a path meets a few of them and not all.
    by_landmark: BTreeMap<Vec<u8>, Vec<(usize, usize)>>,
    /// For how many days all of a folder has been idle. It is walked once, however many paths in it are classified.
    idle_days: RefCell<BTreeMap<Vec<u8>, Option<u32>>>,
}

/// The rule that covers a path, and its place.
pub struct Cover<'a> {
    pub reason: TierReason,
    pub rule: &'a PlacedRule,
    pub place: AbsPath,
}

impl Coverage {
    /// Fails with the index of a rule that is not valid.
    pub fn new(
        machine: Machine,
        l0: Rc<L0>,
        disk: &impl Surveyor,
        rules: Vec<TierRule>,
        variables: &[(String, Vec<u8>)],
        launched: Vec<AbsPath>,
    ) -> Result<Coverage, usize> {
        let starts = Starts::new(&machine, &l0, disk, variables);
        let builds = Builds::new(&rules, launched)?;
        let place = |(index, rule)| PlacedRule::new(rule, &starts, disk).map_err(|_| index);
        let rules: Vec<PlacedRule> = rules
            .into_iter()
            .enumerate()
            .map(place)
            .collect::<Result<_, _>>()?;
        let mut by_landmark = BTreeMap::<_, Vec<_>>::new();
        for (index, rule) in rules.iter().enumerate() {
            for (at, place) in rule.places.iter().enumerate() {
                by_landmark
                    .entry(place.landmark().unwrap_or_default().to_vec())
                    .or_default()
                    .push((index, at));
            }
        }
        Ok(Coverage {
            machine,
            l0,
            starts,
            builds,
            rules,
            by_landmark,
            idle_days: RefCell::default(),
        })
    }

    fn cover_by(&self, index: usize, place: AbsPath) -> Cover<'_> {
        let rule = &self.rules[index];
        Cover {
            reason: TierReason::Rule {
                index,
                tier: rule.rule.tier,
            },
            rule,
            place,
        }
    }

    fn is_due(&self, disk: &impl Surveyor, rule: &PlacedRule, place: &AbsPath) -> bool {
        let is_replaced = || {
            is_superseded(disk, place, &rule.rule.default_named_in)
                && !self.builds.installations.is_launched_from(place)
        };
        !rule.rule.is_superseded || is_replaced()
    }

    /// Whether the entry of `place` that `path` lies in is old enough, with all that is in it.
    fn is_in_stale_entry(
        &self,
        disk: &impl Surveyor,
        files: &FileFilter,
        place: &AbsPath,
        path: &AbsPath,
    ) -> bool {
        let top = path.prefix(place.names().len() + 1);
        let walk = || {
            let seen = disk.survey(&top, &Watchlist::default(), None)?;
            (seen.is_complete && seen.unreadable.is_empty()).then_some(seen.idle_days)
        };
        match disk.entry(&top) {
            None => true,
            Some(entry) if !files.is_stale(entry) => false,
            Some(entry) if entry.kind == EntryKind::Folder => {
                let idle_days = *self
                    .idle_days
                    .borrow_mut()
                    .entry(top.to_bytes())
                    .or_insert_with(walk);
                idle_days.is_some_and(|days| days >= files.min_idle_days)
            }
            Some(entry) => entry.kind == EntryKind::File && files.members == Members::TopEntries,
        }
    }

    /// Of the rules with the most specific place, the strictest that takes `path`. What they leave, such as the newest
    /// version, no broader rule takes. Only a path that no place decides is known by its structure.
    pub fn cover(&self, disk: &impl Surveyor, path: &AbsPath) -> Option<Cover<'_>> {
        self.best_cover(disk, path, disk.entry(path), |cover| {
            let is_stale = |files| self.is_in_stale_entry(disk, files, &cover.place, path);
            self.is_due(disk, cover.rule, &cover.place) && cover.rule.entries().is_none_or(is_stale)
        })
    }

    /// The rule that will cover `path` once it is old enough, or once a newer version has come.
    pub fn eventual_cover(&self, disk: &impl Surveyor, path: &AbsPath) -> Option<Cover<'_>> {
        self.best_cover(disk, path, None, |_| true)
    }

    fn best_cover(
        &self,
        disk: &impl Surveyor,
        path: &AbsPath,
        entry: Option<EntryInfo>,
        applies_now: impl Fn(&Cover<'_>) -> bool,
    ) -> Option<Cover<'_>> {
        let mut covers = self.deepest_places_around(path);
        let is_decided = covers.iter().any(|cover| cover.rule.rule.files.is_none());
        covers.retain(|cover| cover.rule.takes(path, &cover.place, entry) && applies_now(cover));
        // A rule that names an entry knows more of it than one that takes whatever is left.
        let names_entries =
            |cover: &Cover<'_>| cover.rule.entries().map(|files| !files.names.is_empty());
        if covers
            .iter()
            .any(|cover| names_entries(cover) == Some(true))
        {
            covers.retain(|cover| names_entries(cover) != Some(false));
        }
        let strictness = |cover: &Cover<'_>| {
            (
                cover.reason.tier(),
                cover.rule.selects(path, &cover.place, entry),
            )
        };
        match covers.into_iter().max_by_key(strictness) {
            None if !is_decided => self
                .builds
                .around(disk, &self.machine, &self.l0, path)
                .map(|(rule, place)| self.cover_by(rule, place)),
            cover => cover,
        }
    }

    fn deepest_places_around(&self, path: &AbsPath) -> Vec<Cover<'_>> {
        let home = &self.machine.home;
        let landmarks = path.names().iter().map(|name| &*name.key).chain([&[][..]]);
        let mut near: Vec<_> = landmarks
            .filter_map(|key| self.by_landmark.get(key))
            .flatten()
            .collect();
        near.sort();
        let covers = near.into_iter().filter_map(|&(rule, at)| {
            Some(self.cover_by(rule, self.rules[rule].places[at].around(path)?))
        });
        // A home that lies in `/tmp` is still a home.
        let mut covers: Vec<_> = covers
            .filter(|it| !(home.is_within(&it.place) && path.is_within(home)))
            .collect();
        let depth = covers.iter().map(|cover| cover.place.names().len()).max();
        covers.retain(|cover| Some(cover.place.names().len()) == depth);
        covers
    }

    /// Each rule's index, with each of its places that exists.
    pub fn places(&self, disk: &impl Surveyor) -> Vec<(usize, AbsPath)> {
        let mut found = Vec::new();
        for (index, rule) in self.rules.iter().enumerate() {
            let due = self
                .instances(disk, &rule.places)
                .into_iter()
                .filter(|place| self.is_due(disk, rule, place));
            found.extend(due.map(|place| (index, place)));
        }
        found
    }

    /// What exists of places that belong to no rule. `None` when a template is not valid.
    pub fn find(&self, disk: &impl Surveyor, templates: &[String]) -> Option<Vec<AbsPath>> {
        let places = templates
            .iter()
            .map(|template| Place::all(template, false, &self.starts, disk).ok());
        Some(
            self.instances(
                disk,
                &places
                    .collect::<Option<Vec<_>>>()?
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>(),
            ),
        )
    }

    pub fn built_under(
        &self,
        disk: &impl Surveyor,
        top: AbsPath,
        except: &Watchlist,
    ) -> (Vec<(usize, AbsPath)>, bool) {
        // An entry of a temporary folder goes whole or stays, unless the person asked about the inside of that one.
        let is_in_unnamed_entry = |folder: &AbsPath| {
            let covers = self.deepest_places_around(folder);
            covers
                .iter()
                .any(|cover| cover.rule.entries().is_some() && cover.place.is_within(&top))
        };
        let (mut found, is_complete) =
            self.builds
                .under(disk, &self.machine, &self.l0, top.clone(), except);
        found.retain(|(_, folder)| !is_in_unnamed_entry(folder));
        (found, is_complete)
    }

    /// Whether the age of `entry` was asked for, and some of it could not be read.
    pub fn is_of_unknown_age(&self, entry: &AbsPath) -> bool {
        self.idle_days.borrow().get(&entry.to_bytes()) == Some(&None)
    }

    fn instances(&self, disk: &impl Surveyor, places: &[Place]) -> Vec<AbsPath> {
        let mut found: Vec<AbsPath> = places
            .iter()
            .flat_map(|place| place.instances(disk))
            .collect();
        found.retain(|place| !self.machine.is_outside_root(place));
        found.sort_by_cached_key(AbsPath::to_bytes);
        found.dedup();
        found
    }
}
