//! The order that every change keeps: the intent is made durable, then the act is done, then its result is written.

use std::path::{Path, PathBuf};

use cleanup_disk::survey::Step;
use cleanup_disk::{Bounds, FileKind, Located, Stat};

use super::confirm::Confirmed;
use super::volumes;
use crate::audit::{Act, Cause, Event, Fate, FreeSpace, Key, Outcome, Record, Session, Shelf};
use crate::manifest::{Item, Target, Tier};
use crate::{Context, Error};

/// One target, as its manifest and journal have it.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub record: &'a Record,
    pub key: Key,
    pub item: &'a Item,
    pub target: &'a Target,
}

/// What applying, restoring and purging each do to one target. An `Err` is an outcome too, reached early.
pub trait Worker {
    fn act(&self, item: &Item) -> Act;

    /// Fails, with the reason, for a target that the person could not have agreed to.
    fn was_on_offer(&self, job: Job<'_>) -> Result<(), Outcome>;

    /// Where the target will be moved to, if it is moved.
    fn destination(&mut self, job: Job<'_>) -> Result<Option<PathBuf>, Outcome>;

    fn perform(&mut self, job: Job<'_>, destination: Option<&Path>) -> Result<Outcome, Outcome>;

    fn has_unseen_processes(&self) -> bool {
        false
    }
}

/// Holds on to `path`, if it still names the file that was planned.
pub fn grip(bounds: &Bounds, path: &Path, target: &Target) -> Result<Located, Outcome> {
    let located = bounds.locate(path)?;
    recognise(&located, target).map(|_| located)
}

fn recognise(located: &Located, target: &Target) -> Result<Stat, Outcome> {
    let seen = located.stat()?;
    if seen.identity.is_still(&target.identity) {
        Ok(seen)
    } else {
        Err(Fate::SkippedChanged.because(Cause::Replaced))
    }
}

/// Removes for good, and measures what that frees. A folder that fails may have lost some of its files.
pub fn destroy(located: &Located, target: &Target, done: Fate) -> Result<Outcome, Outcome> {
    let seen = recognise(located, target)?;
    let removal = located.remove_seen(&seen);
    let freed_bytes = Some(removal.freed_bytes);
    match removal.result {
        Ok(()) => Ok(Outcome {
            freed_bytes,
            ..done.into()
        }),
        Err(error) if seen.kind == FileKind::Folder => Err(Outcome {
            freed_bytes,
            ..Fate::Partial.because(error.into())
        }),
        Err(error) => Err(error.into()),
    }
}

/// Gives every target an outcome. It fails only when the journal or a sync does, and then nothing more is changed.
/// `free_at_start` is for a command that has already acted once.
pub fn carry_out(
    context: Context<'_>,
    answers: Confirmed,
    worker: &mut dyn Worker,
    session: &Session<'_>,
    free_at_start: Option<u64>,
) -> Result<(Vec<(Key, Outcome)>, FreeSpace), Error> {
    let (record, accepted, unaccepted) = answers.spend();
    let job = |&key: &Key| {
        let item = &record.manifest.items[key.item];
        Job {
            record: &record,
            key,
            item,
            target: &item.targets[key.target],
        }
    };
    let interrupted = || {
        context
            .control
            .is_cancelled()
            .then(|| Fate::NotAttempted.because(Cause::Interrupted))
    };
    let unasked = |job| {
        worker
            .was_on_offer(job)
            .err()
            .or_else(interrupted)
            .unwrap_or(Fate::Declined.into())
    };

    let before = free_at_start.or_else(|| volumes::free_bytes(&record.manifest));
    let mut outcomes: Vec<(Key, Outcome)> = unaccepted
        .iter()
        .map(|key| (*key, unasked(job(key))))
        .collect();
    let results = |outcomes: &[(Key, Outcome)], worker: &dyn Worker| -> Vec<Event> {
        let result = |(key, outcome): &(Key, Outcome)| {
            let Job { item, target, .. } = job(key);
            Event::Result {
                act: worker.act(item),
                key: *key,
                path: target.path.clone(),
                outcome: outcome.clone(),
            }
        };
        outcomes.iter().map(result).collect()
    };
    session.record(results(&outcomes, worker))?;

    context.control.begin(Step::Acting, accepted.len() as u64);
    for keys in accepted.chunks(context.environment.config()?.limits.batch_size.get()) {
        let aim = |job| {
            (
                job,
                interrupted().map_or_else(|| worker.destination(job), Err),
            )
        };
        let aimed: Vec<_> = keys.iter().map(job).map(aim).collect();
        let shelf = session.record(aimed.iter().filter_map(|(job, destination)| {
            let (path, to) = (
                job.target.path.clone(),
                destination.clone().ok()?.map(Into::into),
            );
            Some(Event::Intent {
                act: worker.act(job.item),
                key: job.key,
                path,
                to,
            })
        }))?;
        let first = outcomes.len();
        for (job, destination) in aimed {
            let outcome = destination.and_then(|to| {
                let is_harmless = job.item.tier == Tier::L1 && worker.act(job.item) == Act::Delete;
                let is_undoing = matches!(worker.act(job.item), Act::Restore | Act::Purge);
                match interrupted() {
                    Some(outcome) => Err(outcome),
                    // An undo needs no durable intent: the disk alone shows whether it happened.
                    None if shelf != Shelf::Memory || is_harmless || is_undoing => {
                        worker.perform(job, to.as_deref())
                    }
                    None => Err(Fate::NotAttempted.because(Cause::NoRoom)),
                }
            });
            context.control.advance(1);
            outcomes.push((job.key, outcome.unwrap_or_else(|early| early)));
        }
        volumes::sync(&record.manifest)?;
        session.record(results(&outcomes[first..], worker))?;
    }

    context.environment.keep_reserve();
    let free = FreeSpace {
        before,
        after: volumes::free_bytes(&record.manifest),
    };
    session.record([Event::Finished {
        free,
        has_unseen_processes: worker.has_unseen_processes(),
    }])?;
    outcomes.sort_by_key(|(key, _)| *key);
    Ok((outcomes, free))
}
