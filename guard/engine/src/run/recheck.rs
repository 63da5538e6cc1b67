//! The guard's word on a target at the last moment.

use std::path::Path;

use cleanup_disk::dupes::are_copies;

use crate::audit::{Cause, Fate, Outcome};
use crate::manifest::Target;
use crate::rules::Classifier;
use crate::rules::Knowledge;
use crate::sandbox::Machine;
use crate::{Context, Error};

/// The classifier, with the machine that it was loaded for. It is loaded on first use.
#[derive(Default)]
pub struct CurrentRules(Option<(Machine, Classifier)>);

impl CurrentRules {
    /// Puts `question` to the rules, under the protected list as it is at this moment.
    pub fn ask<T>(
        &mut self,
        context: Context<'_>,
        question: impl FnOnce(&mut Classifier) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let machine = context.environment.machine(&context.environment.config()?);
        let mut classifier = match self.0.take() {
            Some((loaded_for, classifier)) if loaded_for == machine => classifier,
            Some(_) | None => Classifier::here(context)?,
        };
        // A guard that has stopped answers nothing more, so it is kept only after an answer.
        let answer = question(&mut classifier)?;
        self.0 = Some((machine, classifier));
        Ok(answer)
    }

    /// The knowledge behind the last answer.
    pub fn knowledge(&self) -> Option<&Knowledge> {
        self.0.as_ref().map(|(_, classifier)| &classifier.knowledge)
    }

    /// For an extra copy that is at `path` now: fails unless the copy that stays will last, and has the same bytes.
    pub fn check_keeper(
        &mut self,
        context: Context<'_>,
        target: &Target,
        path: &Path,
    ) -> Result<(), Outcome> {
        let Some(keeper) = &target.keeper else {
            return Ok(());
        };
        // Behind a link it could be in a trash, or in something else that is about to go.
        let is_in_place = cleanup_disk::real_path(keeper).is_ok_and(|real| real == **keeper);
        let is_equal = is_in_place && are_copies(keeper, path, context.control).unwrap_or(false);
        if context.control.is_cancelled() {
            return Err(Fate::NotAttempted.because(Cause::Interrupted));
        }
        if !is_equal {
            return Err(Fate::SkippedChanged.because(Cause::NoEqualCopy {
                keeper: keeper.clone(),
            }));
        }
        if !self.ask(context, |classifier| classifier.will_last(keeper))? {
            return Err(Fate::SkippedChanged.because(Cause::KeeperMayGo {
                keeper: keeper.clone(),
            }));
        }
        Ok(())
    }
}
