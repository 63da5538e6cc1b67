//! Tiers. In order: L0, then vetoes, then the most specific rule, and whatever is left is L3.

mod built;
mod classifier;
mod copies;
mod coverage;
mod installed;
mod marks;
mod place;
mod rule;
mod sets;
mod synced;
mod versions;
mod veto;
mod whole;

use crate::l0::Protection;
use crate::path::AbsPath;
pub use built::Built;
pub use classifier::Classifier;
pub use rule::{FileFilter, Members, TierRule};
pub use sets::LARGEST_SET;
pub(crate) use veto::KEY_NAMES;
pub use veto::Veto;
pub use whole::WholeFolders;

/// Mildest first, so that the stricter of two is their `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    /// Regenerates itself.
    L1,
    /// Safe, with a visible consequence.
    L2,
    /// The person's data, or unknown.
    L3,
    /// Refused.
    L0,
}

/// What decided a tier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TierReason {
    Rule {
        index: usize,
        tier: Tier,
    },
    Unknown,
    Veto(Veto),
    Refused(Protection),
    Mount,
    /// Removing it frees nothing here, and removes it from the cloud.
    Placeholder,
    OutsideRoot,
    /// It could not be looked into, so it could hold anything.
    Unreadable,
    /// The person asked to keep it this time.
    Excepted,
}

impl TierReason {
    pub fn tier(self) -> Tier {
        match self {
            TierReason::Rule { tier, .. } => tier,
            TierReason::Unknown | TierReason::Veto(_) => Tier::L3,
            TierReason::Refused(_)
            | TierReason::Mount
            | TierReason::Placeholder
            | TierReason::OutsideRoot
            | TierReason::Unreadable
            | TierReason::Excepted => Tier::L0,
        }
    }

    /// Orders grounds by tier, and within one by which the person most needs to hear of. A refusal outranks a wish to
    /// keep something, which would only split the folder.
    fn weight(self) -> (Tier, bool) {
        let is_lesser = match self.tier() {
            Tier::L0 => self == TierReason::Excepted,
            Tier::L1 | Tier::L2 | Tier::L3 => {
                !matches!(self, TierReason::Veto(Veto::Synced | Veto::Remote))
            }
        };
        (self.tier(), !is_lesser)
    }
}

#[derive(Debug)]
pub struct Assessment<M> {
    pub path: AbsPath,
    pub reason: TierReason,
    /// Where the ground lies: the path, a parent, or something inside it.
    pub at: AbsPath,
    /// `None` when the path was not walked.
    pub measure: Option<M>,
    /// The members of a set. `path` is then their folder, which stays.
    pub members: Option<Vec<Member<M>>>,
    /// Whether a set has more files than were listed, or folders that could not be read.
    pub is_partial: bool,
}

#[derive(Debug)]
pub struct Member<M> {
    pub path: AbsPath,
    /// Only a folder has been walked.
    pub measure: Option<M>,
}

#[cfg(test)]
mod tests;
