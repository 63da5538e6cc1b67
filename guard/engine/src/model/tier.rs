//! How much is lost when something goes.

use serde::{Deserialize, Serialize};

/// The tiers are declared mildest first, so the stricter of two is their `max`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Tier {
    /// It comes back by itself, as a cache does.
    L1,
    /// It can go, at a cost that the person is told.
    L2,
    /// It is the person's own data, or nothing is known about it.
    #[default]
    L3,
    /// It is refused.
    L0,
}

impl Tier {
    /// Whether discovery may propose something of this tier.
    pub fn may_be_proposed(self) -> bool {
        match self {
            Tier::L1 | Tier::L2 => true,
            Tier::L3 | Tier::L0 => false,
        }
    }
}
