//! One volume's whole trash, as it was when it was planned. What arrives later stays.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};

use cleanup_disk::survey::measure;
use cleanup_disk::{Processes, Trash, TrashSlot};

use super::{Chore, Owner, Pieces, TRASH, forbidden_at, is_gone, item, share_of, unanswered};
use crate::appraise::Appraiser;
use crate::audit::{Cause, Fate, Outcome, history};
use crate::manifest::Target;
use crate::run::{Job, destroy, grip};
use crate::sandbox::Guard;
use crate::{Context, Environment, Error, SpelledPath};

/// By a folder on its volume.
pub(super) struct Bin<'a>(pub &'a Path);

fn measured(context: Context<'_>, path: &Path) -> io::Result<Target> {
    let (stat, tree) = (
        cleanup_disk::stat(path)?,
        measure(path, context.control)?.even_if_partial(),
    );
    Ok(Target {
        identity: stat.identity,
        bytes: tree.size.bytes,
        files: tree.size.files,
        fingerprint: tree.fingerprint,
        ..share_of(path, tree.reclaimable_bytes, stat.changed)
    })
}

/// For each extra copy that a run put in a trash, the copy that was to stay. It may have become the last since.
fn keepers_by_slot(environment: &Environment) -> Result<HashMap<PathBuf, SpelledPath>, Error> {
    let mut keepers = HashMap::new();
    for record in history(environment)?
        .into_iter()
        .filter_map(|(_, record)| record.ok())
    {
        for (key, slot) in &record.slots {
            let keeper = record.target(*key).and_then(|target| target.keeper.clone());
            keepers.extend(keeper.map(|keeper| (slot.0.clone(), keeper)));
        }
    }
    Ok(keepers)
}

impl Owner for Bin<'_> {
    fn inspect(
        &self,
        appraiser: &mut Appraiser<'_>,
        _: Option<&BTreeSet<&str>>,
    ) -> Result<Pieces, Error> {
        let context = appraiser.context;
        let Some(trash) = Trash::to_list(
            self.0,
            &context.environment.folders,
            &context.environment.bounds,
        ) else {
            return Ok(Vec::new());
        };
        let slots = match TrashSlot::all_in(&trash) {
            Ok(slots) => slots,
            Err(error) => return Ok(vec![Err(unanswered(appraiser, trash.folder(), &error))]),
        };
        let keepers = if slots.is_empty() {
            HashMap::new()
        } else {
            keepers_by_slot(context.environment)?
        };
        let mut pieces = Pieces::new();
        let mut targets = Vec::new();
        for slot in &slots {
            let path = slot.path();
            match (
                forbidden_at(&mut appraiser.classifier.guard, path)?,
                measured(context, path),
            ) {
                (Some(forbidden), _) => pieces.push(Err(forbidden.refusal(appraiser, path))),
                (None, Err(error)) => pieces.push(Err(unanswered(appraiser, path, &error))),
                (None, Ok(target)) => {
                    let arrived = slot
                        .arrived_at()
                        .map_or(target.last_modified, |time| time.as_nanosecond() as i64);
                    targets.push(Target {
                        last_modified: arrived,
                        keeper: keepers.get(path).cloned(),
                        ..target
                    });
                }
            }
        }
        targets.sort_by(|one, other| one.path.cmp(&other.path));
        let chore = Chore::Trash {
            volume: self.0.to_owned().into(),
            oldest: None,
        };
        let whole = item(
            context,
            TRASH,
            trash.folder(),
            trash.folder(),
            chore,
            targets,
        );
        pieces.extend((!whole.targets.is_empty()).then_some(Ok(whole)));
        Ok(pieces)
    }

    fn check_again(
        &self,
        context: Context<'_>,
        processes: &Processes,
        Job { target, .. }: Job<'_>,
    ) -> Result<(), Outcome> {
        if let Some(forbidden) = forbidden_at(&mut Guard::here(context)?, &target.path)? {
            return Err(forbidden.outcome());
        }
        if measured(context, &target.path)?.fingerprint != target.fingerprint {
            return Err(Fate::SkippedChanged.because(Cause::ContentsChanged));
        }
        processes.holding(&target.path).map_or(Ok(()), |process| {
            Err(Fate::SkippedLocked.because(Cause::InUse { process }))
        })
    }

    fn act(
        &self,
        context: Context<'_>,
        Job { target, .. }: Job<'_>,
    ) -> Result<Option<u64>, Outcome> {
        let removed = destroy(
            &grip(&context.environment.bounds, &target.path, target)?,
            target,
            Fate::Deleted,
        )?;
        TrashSlot::at(target.path.0.clone()).forget(&context.environment.bounds);
        Ok(removed.freed_bytes)
    }

    fn verify(&self, _: Context<'_>, job: Job<'_>) -> io::Result<bool> {
        is_gone(job.target)
    }
}
