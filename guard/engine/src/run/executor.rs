//! Step 7: each target is checked again, and then moved to the trash or removed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use cleanup_disk::{ItemToTrash, Processes, Trash, TrashSlot};

use super::batch::{Job, Worker, carry_out, destroy, grip};
use super::confirm::Confirmed;
use super::recheck::CurrentRules;
use crate::appraise::blocker;
use crate::audit::{Act, Cause, Fate, Outcome, Session};
use crate::manifest::{Disposition, Item, Tier};
use crate::trash_room::Quotas;
use crate::{Context, Error, SpelledPath, chores};

struct Executor<'a> {
    context: Context<'a>,
    rules: CurrentRules,
    processes: Processes,
    trashes: HashMap<PathBuf, Option<Trash>>,
    quotas: Quotas,
}

pub fn execute(
    context: Context<'_>,
    answers: Confirmed,
    session: &Session<'_>,
) -> Result<(), Error> {
    let processes = Processes::snapshot(&context.environment.folders.home);
    let mut executor = Executor {
        context,
        rules: CurrentRules::default(),
        processes,
        trashes: HashMap::new(),
        quotas: Quotas::default(),
    };
    carry_out(context, answers, &mut executor, session, None).map(drop)
}

impl Executor<'_> {
    fn trash_for(&mut self, path: &Path) -> Option<Trash> {
        let folder = path.parent()?;
        self.trashes
            .entry(folder.to_owned())
            .or_insert_with(|| self.context.environment.trash_for(folder))
            .clone()
    }

    /// Fails unless the target is still what the person agreed to. Returns its disk bytes, if they may have changed.
    fn check(&mut self, Job { item, target, .. }: Job<'_>) -> Result<Option<u64>, Outcome> {
        let (now, rule) = self.rules.ask(self.context, |classifier| {
            let now = classifier.classify(&target.path)?;
            let rule = now.ground.code(&classifier.knowledge).to_owned();
            Ok((now, rule))
        })?;
        if self.context.control.is_cancelled() {
            return Err(Fate::NotAttempted.because(Cause::Interrupted));
        }
        let tier = Tier::from(now.tier);
        if tier > item.tier {
            let fate = if tier == Tier::L0 {
                Fate::SkippedProtected
            } else {
                Fate::SkippedChanged
            };
            return Err(fate.because(Cause::Stricter {
                rule,
                evidence: SpelledPath::from_bytes(now.at),
            }));
        }
        // A live cache may change. Anything else goes only as it was shown.
        let as_planned = (target.bytes, target.files, target.fingerprint);
        let is_unchanged = now
            .measure
            .is_some_and(|it| (it.size.bytes, it.size.files, it.fingerprint) == as_planned);
        let may_change = item.tier == Tier::L1 && !item.chosen_by_age;
        if !may_change && !is_unchanged {
            return Err(Fate::SkippedChanged.because(Cause::ContentsChanged));
        }
        self.rules
            .check_keeper(self.context, target, &target.path)?;
        let knowledge = self
            .rules
            .knowledge()
            .expect("the rules have just answered");
        match blocker(
            self.processes.refreshed(),
            knowledge,
            &item.rule,
            &target.path,
        ) {
            Some(process) => Err(Fate::SkippedLocked.because(Cause::InUse { process })),
            None => Ok(now
                .measure
                .filter(|_| !is_unchanged)
                .map(|measure| measure.reclaimable_bytes)),
        }
    }
}

impl Worker for Executor<'_> {
    fn act(&self, item: &Item) -> Act {
        if item.disposition == Disposition::Permanent {
            item.removal()
        } else {
            Act::Trash
        }
    }

    fn was_on_offer(&self, job: Job<'_>) -> Result<(), Outcome> {
        if job.item.disposition == Disposition::Keep {
            Err(Fate::NeedsPrivilege.into())
        } else {
            Ok(())
        }
    }

    fn destination(
        &mut self,
        Job {
            record,
            key,
            item,
            target,
        }: Job<'_>,
    ) -> Result<Option<PathBuf>, Outcome> {
        if item.chore.is_some() {
            return Ok(None);
        }
        grip(&self.context.environment.bounds, &target.path, target)?;
        match (item.disposition, self.trash_for(&target.path)) {
            (Disposition::Trash, Some(trash)) if self.quotas.take(&trash, target.quota_bytes()) => {
                let run = record
                    .manifest
                    .session
                    .rsplit('-')
                    .next()
                    .unwrap_or_default();
                let slot =
                    trash.slot_for(&target.path, &format!("{run}-{}-{}", key.item, key.target));
                Ok(Some(slot.path().to_owned()))
            }
            (Disposition::Permanent, trash)
                if trash.is_none() || item.disk_is_full || item.trash_is_full =>
            {
                Ok(None)
            }
            _ if target.path.parent().is_some_and(cleanup_disk::is_read_only) => {
                Err(Fate::Failed.because(Cause::ReadOnlyVolume))
            }
            // One act is never swapped for the other.
            _ => Err(Fate::SkippedChanged.because(Cause::TrashChanged)),
        }
    }

    fn perform(&mut self, job: Job<'_>, destination: Option<&Path>) -> Result<Outcome, Outcome> {
        if job.item.chore.is_some() {
            self.rules
                .check_keeper(self.context, job.target, &job.target.path)?;
            return chores::carry_out(self.context, self.processes.refreshed(), job);
        }
        let (bounds, path) = (&self.context.environment.bounds, &job.target.path);
        let moved_bytes = self.check(job)?;
        // After the check, which can take long, so that the time for a swap is as short as it can be.
        let located = grip(bounds, path, job.target)?;
        let Some(destination) = destination else {
            return destroy(&located, job.target, Fate::Deleted);
        };
        let trash = self
            .trash_for(path)
            .ok_or(Fate::SkippedChanged.because(Cause::TrashChanged))?;
        let parcel = ItemToTrash {
            item: &located,
            original: path,
            bytes: job.target.bytes,
        };
        let slot = self
            .context
            .environment
            .with_room(|| trash.put(parcel, TrashSlot::at(destination.to_owned()), bounds))?;
        let destination = slot.path();
        // A rename goes by name, so what arrived may be something that was swapped in an instant before.
        if cleanup_disk::stat(destination)
            .is_ok_and(|arrived| !arrived.identity.is_still(&job.target.identity))
        {
            let put_back = bounds
                .locate(destination)
                .and_then(|stranger| stranger.rename_to(&located));
            put_back.map_err(|error| Outcome {
                cause: Some(error.into()),
                ..Fate::Failed.at(destination)
            })?;
            slot.forget(bounds);
            return Err(Fate::SkippedChanged.because(Cause::Replaced));
        }
        Ok(Outcome {
            moved_bytes,
            ..Fate::Trashed.at(destination)
        })
    }

    fn has_unseen_processes(&self) -> bool {
        self.processes.is_partial()
    }
}
