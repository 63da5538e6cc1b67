//! Asks the guard about a target once more, at the last moment.

use std::path::Path;

use cleanup_disk::dupes::are_copies;

use crate::Context;
use crate::model::{Cause, Error, Outcome, Status, Target};
use crate::rules::{Classifier, Knowledge};
use crate::sandbox::Machine;

/// The rules, loaded on first use and loaded again whenever the protected list has changed.
#[derive(Default)]
pub(crate) struct CurrentRules {
    loaded: Option<(Machine, Classifier)>,
}

impl CurrentRules {
    /// Puts `question` to the rules, under the protected list as it is at this moment.
    pub fn ask<T>(
        &mut self,
        context: Context<'_>,
        question: impl FnOnce(&mut Classifier) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let environment = context.environment;
        let machine = environment.machine(&environment.config()?);
        let mut classifier = match self.loaded.take() {
            Some((loaded_for, classifier)) if loaded_for == machine => classifier,
            Some(_) | None => Classifier::here(context)?,
        };
        // A guard that has stopped answers nothing more, so it is kept only after an answer.
        let answer = question(&mut classifier)?;
        self.loaded = Some((machine, classifier));
        Ok(answer)
    }

    /// Returns the knowledge behind the last answer.
    pub fn knowledge(&mut self, context: Context<'_>) -> Result<&Knowledge, Error> {
        if self.loaded.is_none() {
            self.ask(context, |_| Ok(()))?;
        }
        let (_, classifier) = self
            .loaded
            .as_ref()
            .expect("the rules have just been loaded");
        Ok(&classifier.knowledge)
    }

    /// For an extra copy that is at `path` now, this fails unless its keeper will last and has the
    /// same bytes. Any other target passes.
    pub fn check_keeper(
        &mut self,
        context: Context<'_>,
        target: &Target,
        path: &Path,
    ) -> Result<(), Outcome> {
        let Some(keeper) = target.keeper.clone() else {
            return Ok(());
        };
        // Behind a link it could be in a trash, or in something else that is about to go.
        let is_in_place = cleanup_disk::real_path(&keeper).is_ok_and(|real| real == *keeper);
        let is_equal = is_in_place && are_copies(&keeper, path, context.control).unwrap_or(false);
        if context.control.is_cancelled() {
            return Err(Outcome::interrupted());
        }
        if !is_equal {
            return Err(Status::SkippedChanged.because(Cause::NoEqualCopy { keeper }));
        }
        if !self.ask(context, |classifier| classifier.will_last(&keeper))? {
            return Err(Status::SkippedChanged.because(Cause::KeeperMayGo { keeper }));
        }
        Ok(())
    }
}
