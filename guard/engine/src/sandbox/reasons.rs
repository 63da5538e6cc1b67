//! Translates the component's tiers and reasons into the engine's own.

use super::{Protection, SealReason, Tier, Veto};
use crate::model::{self, Reason};

impl From<Tier> for model::Tier {
    fn from(tier: Tier) -> model::Tier {
        match tier {
            Tier::L1 => model::Tier::L1,
            Tier::L2 => model::Tier::L2,
            Tier::L3 => model::Tier::L3,
            Tier::L0 => model::Tier::L0,
        }
    }
}

impl From<model::Tier> for Tier {
    fn from(tier: model::Tier) -> Tier {
        match tier {
            model::Tier::L1 => Tier::L1,
            model::Tier::L2 => Tier::L2,
            model::Tier::L3 => Tier::L3,
            model::Tier::L0 => Tier::L0,
        }
    }
}

impl From<Protection> for Reason {
    fn from(protection: Protection) -> Reason {
        match protection {
            Protection::Anchor => Reason::Anchor,
            Protection::Container => Reason::Container,
            Protection::Sealed(SealReason::System) => Reason::SealedSystem,
            Protection::Sealed(SealReason::Agent) => Reason::SealedAgent,
            Protection::Sealed(SealReason::Product) => Reason::SealedProduct,
            Protection::Sealed(SealReason::Secret) => Reason::SealedSecret,
            Protection::Sealed(SealReason::Trash) => Reason::SealedTrash,
            Protection::Sealed(SealReason::Listed) => Reason::SealedListed,
        }
    }
}

impl From<Veto> for Reason {
    fn from(veto: Veto) -> Reason {
        match veto {
            Veto::Key => Reason::VetoKey,
            Veto::Database => Reason::VetoDatabase,
            Veto::VirtualDisk => Reason::VetoVirtualDisk,
            Veto::Repository => Reason::VetoRepository,
            Veto::Tracked => Reason::VetoTracked,
            Veto::GitUnknown => Reason::VetoGitUnknown,
            Veto::LocalOnly => Reason::VetoLocalOnly,
            Veto::Synced => Reason::VetoSynced,
            Veto::Remote => Reason::VetoRemote,
        }
    }
}
