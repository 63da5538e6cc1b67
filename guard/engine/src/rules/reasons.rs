//! Turns what decided a tier into a [`Reason`].

use std::sync::Arc;

use super::{Knowledge, Rule};
use crate::model::{Reason, RuleWords};
use crate::sandbox::TierReason;

impl Knowledge {
    /// The guard knows a rule only by its index among these rules.
    pub(crate) fn reason_of(&self, decided_by: TierReason) -> Reason {
        match decided_by {
            TierReason::Rule(index) => self.rules[index as usize].reason(),
            TierReason::Unknown => Reason::Unknown,
            TierReason::Mount => Reason::Mount,
            TierReason::Placeholder => Reason::Placeholder,
            TierReason::OutsideRoot => Reason::OutsideRoot,
            TierReason::Unreadable => Reason::Unreadable,
            TierReason::Excepted => Reason::Excepted,
            TierReason::Refused(protection) => protection.into(),
            TierReason::Veto(veto) => veto.into(),
        }
    }
}

impl Rule {
    fn reason(&self) -> Reason {
        let id = self.id.clone();
        if let Some(proof) = &self.proof {
            return Reason::Residue {
                id,
                proof: Arc::new(proof.clone()),
                is_data: !self.tier.may_be_proposed(),
            };
        }
        let words = RuleWords {
            what: self.what.clone(),
            why: self.why.clone(),
            loss: self.loss.clone(),
        };
        Reason::Rule {
            id,
            words: Some(Arc::new(words)),
        }
    }
}
