//! A bind mount gives a folder a second name. What is L0 under one name is L0 under the other.

use super::zone::Zone;
use super::{L0, PathGlob, Protection, SealReason};
use crate::machine::Machine;
use crate::path::AbsPath;

/// Containers and some distributions show ordinary folders in these too. Such a view seals nothing.
const FOLDERS_OF_VIEWS: [&str; 3] = ["run", "nix", "snap"];

/// What the second names add.
#[derive(Default)]
struct Additions {
    sealed: Vec<(Zone, SealReason)>,
    pinned: Vec<(Zone, SealReason)>,
    anchors: Vec<Zone>,
    openings: Vec<Zone>,
    unprintable: Vec<Zone>,
    path_globs: Vec<PathGlob>,
}

impl L0 {
    pub(super) fn extend_to_twins(&mut self, machine: &Machine) {
        let mut additions = Additions::default();
        for (one, other) in &machine.twin_folders {
            self.carry_over(machine, one, other, &mut additions);
            self.carry_over(machine, other, one, &mut additions);
        }
        self.sealed.extend(additions.sealed);
        self.pinned.extend(additions.pinned);
        self.anchors.extend(additions.anchors);
        self.openings.extend(additions.openings);
        self.unprintable.extend(additions.unprintable);
        self.path_globs.extend(additions.path_globs);
    }

    /// Gives `here` all that applies at or under `there`.
    fn carry_over(
        &self,
        machine: &Machine,
        here: &AbsPath,
        there: &AbsPath,
        additions: &mut Additions,
    ) {
        let moved = |zone: &Zone| zone.moved(there, here);
        let with_seal = |(zone, seal): &(Zone, SealReason)| Some((moved(zone)?, *seal));
        additions.sealed.extend(
            self.sealed
                .iter()
                .filter_map(with_seal)
                .filter(|(zone, _)| zone.is_below(here)),
        );
        additions
            .pinned
            .extend(self.pinned.iter().filter_map(with_seal));
        additions
            .anchors
            .extend(self.anchors.iter().filter_map(moved));
        additions
            .openings
            .extend(self.openings.iter().filter_map(moved));
        additions
            .unprintable
            .extend(self.unprintable.iter().filter_map(moved));
        additions.path_globs.extend(
            self.path_globs
                .iter()
                .filter_map(|pattern| pattern.under_twin(here, there)),
        );

        match self.sealing(there).map(|refusal| refusal.protection) {
            Some(Protection::Sealed(SealReason::System))
                if is_only_a_view(machine, here, there) => {}
            Some(Protection::Sealed(SealReason::Listed)) => {
                additions.pinned.push((Zone::at(here), SealReason::Listed))
            }
            Some(Protection::Sealed(seal)) => additions.sealed.push((Zone::at(here), seal)),
            Some(Protection::Anchor | Protection::Container) | None => {}
        }
    }
}

/// Whether the system folder `there` merely shows `here`, which is then no part of the system for that.
fn is_only_a_view(machine: &Machine, here: &AbsPath, there: &AbsPath) -> bool {
    let top_folder = there.below(&machine.top()).and_then(<[_]>::first);
    let is_in_folder_of_views = top_folder.is_some_and(|name| {
        FOLDERS_OF_VIEWS
            .iter()
            .any(|top| top.as_bytes() == name.key)
    });
    is_in_folder_of_views || machine.home.is_within(here)
}
