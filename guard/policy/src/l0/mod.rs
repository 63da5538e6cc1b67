//! L0: the places that are refused, whoever asks.

mod listed;
pub(crate) mod pattern;
pub(crate) mod secrets;
mod table;
mod twins;
pub(crate) mod zone;

use std::cell::OnceCell;

use crate::facts::{Facts, follow};
use crate::machine::Machine;
use crate::names::{NameGlobs, folded, widened};
use crate::path::{AbsPath, Name, Os};
pub use listed::PathGlob;
use zone::{Standing, Zone};

/// Why a whole subtree is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SealReason {
    System,
    Agent,
    Product,
    Secret,
    Trash,
    /// On the person's protected list.
    Listed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protection {
    Sealed(SealReason),
    /// The folder itself must stay; what is in it may go.
    Anchor,
    /// It holds something sealed, or an anchor.
    Container,
}

/// Why a path is L0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct L0Refusal {
    pub protection: Protection,
    /// The sealed folder or the anchor at fault: the path itself, a parent, or what a container holds.
    pub at: AbsPath,
}

/// The compiled-in table, laid over one machine.
pub struct L0 {
    /// Sealed by the table, but for the openings.
    sealed: Vec<(Zone, SealReason)>,
    /// Sealed at run time. Nothing opens these.
    pinned: Vec<(Zone, SealReason)>,
    anchors: Vec<Zone>,
    openings: Vec<Zone>,
    /// Not refused, and never to be shown.
    unprintable: Vec<Zone>,
    name_patterns: Vec<(String, SealReason)>,
    path_globs: Vec<PathGlob>,
    /// Compiled on first use: most commands never need it.
    names: OnceCell<NameGlobs>,
}

/// On macOS a path is judged under its usual spelling, and walked under its real one, so a zone needs both.
fn spellings(path: &AbsPath) -> impl Iterator<Item = AbsPath> + use<> {
    [
        Some(path.clone()),
        path.usual_spelling().filter(|_| path.os() == Os::Macos),
    ]
    .into_iter()
    .flatten()
}

impl L0 {
    pub fn new(machine: &Machine, facts: &dyn Facts) -> L0 {
        let built_in = table::SEALED_NAMES
            .iter()
            .flat_map(|(seal, names)| names.iter().map(|&n| (n.into(), *seal)));
        // A glob that does not compile must not protect less, so it stands for every name.
        let usable = |glob: String| {
            if globset::Glob::new(&glob).is_ok() {
                glob
            } else {
                "*".into()
            }
        };
        let listed = machine
            .protected_globs
            .iter()
            .map(|glob| (usable(widened(&folded(glob))), SealReason::Listed));
        let mut l0 = L0 {
            sealed: Vec::new(),
            pinned: Vec::new(),
            anchors: Vec::new(),
            openings: Vec::new(),
            unprintable: Vec::new(),
            name_patterns: built_in.chain(listed).collect(),
            path_globs: Vec::new(),
            names: OnceCell::new(),
        };
        // A link to a place and the place behind it are protected alike.
        let with_target = |path: &AbsPath| {
            let target = follow(facts, path, b".");
            let places = [Some(path.clone()), (target != *path).then_some(target)]
                .into_iter()
                .flatten();
            places
                .flat_map(|place| spellings(&place))
                .map(|place| Zone::at(&place))
        };

        let os = machine.os();
        let mut tops = vec![Zone::top(os)];
        tops.extend(
            machine
                .root
                .iter()
                .flat_map(spellings)
                .map(|root| Zone::at(&root)),
        );
        l0.lay_table(os, &tops, with_target(&machine.home).collect());
        if os == Os::Linux {
            // WSL shows Windows drives here.
            l0.lay_table(Os::Windows, &[Zone::top(Os::Windows)], Vec::new());
        }
        for (seal, patterns) in table::EVERY_SYSTEM
            .sealed
            .iter()
            .chain(table::of(os).sealed)
        {
            let in_home = patterns
                .iter()
                .filter_map(|pattern| Some(machine.home.join(pattern.strip_prefix("~/")?)));
            // Most are absent, and following a path costs a system call for each of its names.
            for place in in_home.filter(|place| facts.entry(place).is_some()) {
                l0.sealed
                    .extend(with_target(&place).skip(1).map(|zone| (zone, *seal)));
            }
        }
        for (path, seal) in &machine.sealed {
            let zones = if *seal == SealReason::Agent {
                &mut l0.sealed
            } else {
                &mut l0.pinned
            };
            zones.extend(with_target(path).map(|zone| (zone, *seal)));
        }
        l0.anchors.extend(
            machine
                .anchors
                .iter()
                .chain(&machine.root)
                .flat_map(with_target),
        );
        for (folder, glob) in &machine.protected_patterns {
            l0.path_globs.extend(
                spellings(&follow(facts, folder, b".")).map(|folder| PathGlob::new(folder, glob)),
            );
        }
        l0.extend_to_twins(machine);
        l0
    }

    fn lay_table(&mut self, os: Os, tops: &[Zone], mut homes: Vec<Zone>) {
        homes.extend(
            tops.iter()
                .flat_map(|top| table::of(os).homes.iter().map(|home| top.then(home))),
        );
        let zones = |pattern: &'static str| {
            let (bases, rest) = pattern
                .strip_prefix('~')
                .map_or((tops, pattern), |rest| (&homes[..], rest));
            bases.iter().map(move |base| base.then(rest))
        };
        for table in [table::of(os), &table::EVERY_SYSTEM] {
            for (seal, patterns) in table.sealed {
                self.sealed.extend(
                    patterns
                        .iter()
                        .copied()
                        .flat_map(zones)
                        .map(|zone| (zone, *seal)),
                );
            }
            self.anchors
                .extend(table.anchors.iter().copied().flat_map(zones));
            self.openings
                .extend(table.openings.iter().copied().flat_map(zones));
        }
        self.unprintable
            .extend(secrets::PLACES.iter().copied().flat_map(zones));
    }

    /// Why `path` is L0, going by its text. What is sealed by name alone deep inside it takes a walk to find.
    pub fn refusal(&self, path: &AbsPath) -> Option<L0Refusal> {
        let usual = path.usual_spelling();
        // macOS keeps the data volume under `/System`, so there the usual spelling alone counts.
        let as_spelled = (path.os() != Os::Macos || usual.is_none()).then_some(path);
        as_spelled
            .into_iter()
            .chain(&usual)
            .find_map(|path| self.sealing(path).or_else(|| self.holding(path)))
    }

    pub fn is_sealed(&self, path: &AbsPath) -> bool {
        self.refusal(path)
            .is_some_and(|refusal| matches!(refusal.protection, Protection::Sealed(_)))
    }

    fn sealing(&self, path: &AbsPath) -> Option<L0Refusal> {
        let opened_at = self
            .openings
            .iter()
            .filter(|zone| zone.standing_of(path) == Standing::Inside);
        let opened_depth = opened_at.map(|zone| zone.steps.len()).max().unwrap_or(0);
        let still_sealed = self
            .sealed
            .iter()
            .filter(|(zone, _)| zone.steps.len() > opened_depth);
        let by_place = self
            .pinned
            .iter()
            .chain(still_sealed)
            .find_map(|(zone, seal)| {
                matches!(zone.standing_of(path), Standing::At | Standing::Inside)
                    .then_some((zone.steps.len(), *seal))
            });
        let by_name = || {
            let seal_at =
                |(at, name): (usize, &Name)| Some((at + 1, self.seal_of_name(&name.key)?));
            path.names().iter().enumerate().find_map(seal_at)
        };
        let by_pattern = || {
            Some((
                self.path_globs
                    .iter()
                    .find_map(|glob| glob.depth_of_match(path))?,
                SealReason::Listed,
            ))
        };
        let (depth, seal) = by_place.or_else(by_name).or_else(by_pattern)?;
        Some(L0Refusal {
            protection: Protection::Sealed(seal),
            at: path.prefix(depth),
        })
    }

    fn holding(&self, path: &AbsPath) -> Option<L0Refusal> {
        let anchors = || self.anchors.iter().chain(&self.openings);
        if path.name().is_none() || anchors().any(|zone| zone.standing_of(path) == Standing::At) {
            return Some(L0Refusal {
                protection: Protection::Anchor,
                at: path.clone(),
            });
        }
        self.held_by(path).next().map(|at| L0Refusal {
            protection: Protection::Container,
            at,
        })
    }

    /// The sealed places and anchors beneath `folder`, whether or not they exist.
    pub fn held_by(&self, folder: &AbsPath) -> impl Iterator<Item = AbsPath> {
        self.protected_zones()
            .filter_map(|zone| zone.seen_from(folder))
    }

    /// The places beneath `folder` that are sealed for this reason.
    pub fn sealed_under(
        &self,
        folder: &AbsPath,
        reason: SealReason,
    ) -> impl Iterator<Item = AbsPath> {
        self.zones_sealed_as(reason)
            .filter_map(|zone| zone.seen_from(folder))
    }

    /// Every sealed zone, then every anchor.
    fn protected_zones(&self) -> impl Iterator<Item = &Zone> + Clone {
        self.pinned
            .iter()
            .chain(&self.sealed)
            .map(|(zone, _)| zone)
            .chain(&self.anchors)
    }

    fn zones_sealed_as(&self, reason: SealReason) -> impl Iterator<Item = &Zone> + Clone {
        self.pinned
            .iter()
            .chain(&self.sealed)
            .filter(move |(_, seal)| *seal == reason)
            .map(|(zone, _)| zone)
    }

    fn seal_of_name(&self, name: &[u8]) -> Option<SealReason> {
        let names = self
            .names
            .get_or_init(|| NameGlobs::built_in(self.name_patterns.iter().map(|(glob, _)| glob)));
        names.find(name).map(|index| self.name_patterns[index].1)
    }

    /// The globs that seal a name wherever it lies, each with its reason.
    pub fn sealed_names(&self) -> &[(String, SealReason)] {
        &self.name_patterns
    }
}

#[cfg(test)]
mod tests;
