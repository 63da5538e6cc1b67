//! Works out the protected places of one machine.

use std::cell::OnceCell;
use std::iter::once;

use super::zone::Zone;
use super::{L0, PathGlob, SealReason, secrets, table};
use crate::facts::{Facts, follow};
use crate::machine::Machine;
use crate::names::{folded, widened};
use crate::path::{AbsPath, Os};

impl L0 {
    pub fn new(machine: &Machine, facts: &dyn Facts) -> L0 {
        let mut l0 = L0 {
            sealed: Vec::new(),
            always_sealed: Vec::new(),
            anchors: Vec::new(),
            openings: Vec::new(),
            unprintable: Vec::new(),
            name_patterns: name_patterns(machine),
            path_globs: Vec::new(),
            compiled_names: OnceCell::new(),
        };
        l0.add_tables(machine, facts);
        l0.seal_link_targets_in_home(machine, facts);
        l0.add_run_time_places(machine, facts);
        l0.extend_to_twins(machine);
        l0
    }

    fn add_tables(&mut self, machine: &Machine, facts: &dyn Facts) {
        let mut tops = vec![Zone::top(machine.os())];
        for root in machine.root.iter().flat_map(spellings) {
            tops.push(Zone::at(&root));
        }
        let homes = zones_with_link_target(facts, &machine.home).collect();
        self.add_table(machine.os(), &tops, homes);

        // WSL shows Windows drives on Linux.
        if machine.os() == Os::Linux {
            self.add_table(Os::Windows, &[Zone::top(Os::Windows)], Vec::new());
        }
    }

    /// Adds each row for `os`: under every home if it starts with `~`, and otherwise under every
    /// top.
    fn add_table(&mut self, os: Os, tops: &[Zone], mut homes: Vec<Zone>) {
        for top in tops {
            homes.extend(table::of(os).homes.iter().map(|home| top.then(home)));
        }
        let zones_of = |row: &&'static str| {
            let (bases, rest) = match row.strip_prefix('~') {
                Some(in_home) => (homes.as_slice(), in_home),
                None => (tops, *row),
            };
            bases.iter().map(move |base| base.then(rest))
        };

        for table in [table::of(os), &table::EVERY_SYSTEM] {
            for (reason, rows) in table.sealed {
                let zones = rows.iter().flat_map(zones_of);
                self.sealed.extend(zones.map(|zone| (zone, *reason)));
            }
            self.anchors.extend(table.anchors.iter().flat_map(zones_of));
            self.openings
                .extend(table.openings.iter().flat_map(zones_of));
        }
        self.unprintable
            .extend(secrets::PLACES.iter().flat_map(zones_of));
    }

    /// Where a sealed place in the home such as `~/.ssh` is a link, seals what it leads to as well.
    fn seal_link_targets_in_home(&mut self, machine: &Machine, facts: &dyn Facts) {
        let of_this_system = table::of(machine.os()).sealed;
        for (reason, rows) in table::EVERY_SYSTEM.sealed.iter().chain(of_this_system) {
            for in_home in rows.iter().filter_map(|row| row.strip_prefix("~/")) {
                let place = machine.home.join(in_home);
                // Most are absent, and following a path costs a system call for each of its names.
                if facts.entry(&place).is_none() {
                    continue;
                }
                // The first zone is the place itself, which the table has sealed already.
                let zones = zones_with_link_target(facts, &place).skip(1);
                self.sealed.extend(zones.map(|zone| (zone, *reason)));
            }
        }
    }

    fn add_run_time_places(&mut self, machine: &Machine, facts: &dyn Facts) {
        for (path, reason) in &machine.sealed {
            // An agent's folder has openings, for its logs.
            let list = if *reason == SealReason::Agent {
                &mut self.sealed
            } else {
                &mut self.always_sealed
            };
            list.extend(zones_with_link_target(facts, path).map(|zone| (zone, *reason)));
        }
        for anchor in machine.anchors.iter().chain(&machine.root) {
            self.anchors.extend(zones_with_link_target(facts, anchor));
        }
        for (folder, glob) in &machine.protected_patterns {
            for folder in spellings(&follow(facts, folder, b".")) {
                self.path_globs.push(PathGlob::new(folder, glob));
            }
        }
    }
}

/// Returns the globs that seal a name wherever it lies: the table's, then the protected list's.
fn name_patterns(machine: &Machine) -> Vec<(String, SealReason)> {
    let mut patterns = Vec::new();
    for (reason, names) in table::SEALED_NAMES {
        patterns.extend(names.iter().map(|&name| (name.to_owned(), *reason)));
    }
    for listed in &machine.protected_globs {
        let mut glob = widened(&folded(listed));
        // A glob that does not compile must not protect less, so it stands for every name.
        if globset::Glob::new(&glob).is_err() {
            glob = "*".into();
        }
        patterns.push((glob, SealReason::Listed));
    }
    patterns
}

/// Yields the zones of `path`, then those of what it leads to if it is a link. Both are protected
/// alike.
fn zones_with_link_target(facts: &dyn Facts, path: &AbsPath) -> impl Iterator<Item = Zone> + use<> {
    let target = follow(facts, path, b".");
    let other_target = (target != *path).then_some(target);
    once(path.clone())
        .chain(other_target)
        .flat_map(|place| spellings(&place))
        .map(|place| Zone::at(&place))
}

/// Yields `path`, and on macOS its usual spelling too.
///
/// There a path is judged under its usual spelling and walked under its real one, so a zone needs
/// both.
fn spellings(path: &AbsPath) -> impl Iterator<Item = AbsPath> + use<> {
    let usual = path.usual_spelling().filter(|_| path.os() == Os::Macos);
    once(path.clone()).chain(usual)
}
