//! Restoring and purging. Both act only on what one run put in the trash, checked by identity.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use cleanup_disk::{Bounds, Located, Presence, Processes, TrashSlot};

use super::batch::{Job, Worker, carry_out, destroy, grip};
use super::confirm::{Confirmed, Interview};
use super::recheck::CurrentRules;
use super::turn::in_turn;
use super::{Notice, Person, Question, Report};
use crate::audit::{Act, Cause, Fate, Key, Outcome, Record, Session};
use crate::manifest::{Item, Tier};
use crate::{Context, Environment, Error, ManifestFault};

/// Which of a run's items. An empty list leaves nothing out.
#[derive(Default)]
pub struct Selection {
    pub tiers: Vec<Tier>,
    /// Each as it was given, which may be an id, and as an absolute path.
    pub items: Vec<(String, PathBuf)>,
}

pub fn restore(
    context: Context<'_>,
    session: &str,
    selection: &Selection,
    beside: bool,
    person: Option<&mut dyn Person>,
) -> Result<Report, Error> {
    undo(
        context,
        session,
        selection,
        person,
        |session, record, keys, person| {
            let answers = Interview {
                context,
                session,
                person,
            }
            .trashed(record, keys, |items| Question::Restore(items))?;
            finish(
                context,
                session,
                answers,
                &mut Restorer {
                    environment: context.environment,
                    beside,
                },
                None,
            )
        },
    )
}

pub fn purge(
    context: Context<'_>,
    session: &str,
    selection: &Selection,
    person: Option<&mut dyn Person>,
) -> Result<Report, Error> {
    undo(
        context,
        session,
        selection,
        person,
        |session, record, keys, person| {
            let answers = Interview {
                context,
                session,
                person,
            }
            .trashed(record, keys, |items| Question::Purge(items))?;
            finish_purge(context, session, answers, None)
        },
    )
}

fn undo(
    context: Context<'_>,
    session: &str,
    selection: &Selection,
    person: Option<&mut dyn Person>,
    ask_and_act: impl FnOnce(&Session<'_>, Record, Vec<Key>, &mut dyn Person) -> Result<Report, Error>,
) -> Result<Report, Error> {
    let session = Session::open(context.environment, session)?;
    context.environment.config()?;
    let record = session.read()?;
    // A machine that was renamed still has its trash, and identities say whether the files in it are the same.
    if let Some(fault) = record
        .fault
        .filter(|fault| *fault != ManifestFault::Foreign)
    {
        return Err(session.fault(fault));
    }
    let keys = in_trash(&record, selection)?;
    match person {
        _ if keys.is_empty() => Ok(Report {
            notice: Some(Notice::NothingToDo),
            ..Report::unasked(record, keys)
        }),
        None => Ok(Report::unasked(record, keys)),
        Some(person) => ask_and_act(&session, record, keys, person),
    }
}

/// The selected targets that the journal has in a trash.
pub(super) fn in_trash(record: &Record, selection: &Selection) -> Result<Vec<Key>, Error> {
    let names_of = |key: Key| {
        let item = &record.manifest.items[key.item];
        [Path::new(&item.id), &item.path, record.path_of(key)]
    };
    let known: HashSet<&Path> = record
        .keys()
        .filter(|_| !selection.items.is_empty())
        .flat_map(names_of)
        .collect();
    let mut chosen = HashSet::new();
    for (given, path) in &selection.items {
        let name = known.get(Path::new(given)).or(known.get(path.as_path()));
        chosen.insert(*name.ok_or_else(|| Error::UnknownId(given.clone()))?);
    }
    let is_selected = |key: &Key| {
        (selection.tiers.is_empty()
            || selection
                .tiers
                .contains(&record.manifest.items[key.item].tier))
            && (chosen.is_empty() || names_of(*key).iter().any(|name| chosen.contains(name)))
    };
    Ok(record
        .keys()
        .filter(|key| record.slots.contains_key(key))
        .filter(is_selected)
        .collect())
}

/// `free_at_start` is the figure from before an apply that this purge is the end of.
pub(super) fn finish_purge(
    context: Context<'_>,
    session: &Session<'_>,
    answers: Confirmed,
    free_at_start: Option<u64>,
) -> Result<Report, Error> {
    let processes = Processes::snapshot(&context.environment.folders.home);
    let mut purger = Purger {
        context,
        rules: CurrentRules::default(),
        processes,
    };
    finish(context, session, answers, &mut purger, free_at_start)
}

fn finish(
    context: Context<'_>,
    session: &Session<'_>,
    answers: Confirmed,
    worker: &mut dyn Worker,
    free_at_start: Option<u64>,
) -> Result<Report, Error> {
    // Another command may have restored or purged some of it while the person was asked.
    let work = |now| {
        carry_out(
            context,
            answers.still_in_trash(now),
            worker,
            session,
            free_at_start,
        )
    };
    let ((outcomes, free), record) = in_turn(context, session, work)?;
    Ok(Report {
        record,
        outcomes,
        free,
        notice: None,
        purge_failure: None,
    })
}

/// Holds on to the target in its trash, or says what has become of it.
fn grip_in_trash(bounds: &Bounds, job: Job<'_>) -> Result<(Located, TrashSlot), Outcome> {
    let slot = TrashSlot::at(job.record.slots.get(&job.key).ok_or(Fate::Gone)?.0.clone());
    match grip(bounds, slot.path(), job.target) {
        Ok(located) => Ok((located, slot)),
        Err(_) if job.record.is_away(slot.path()) => {
            Err(Fate::NotAttempted.because(Cause::VolumeAway))
        }
        // The person put it back with their file manager.
        Err(_) if job.target.presence_at(&job.target.path) == Presence::Here => {
            Err(Fate::Restored.at(&job.target.path))
        }
        Err(_) if job.record.presence_in_trash(job.key) == Presence::Unknown => {
            Err(Fate::NotAttempted.because(Cause::CannotLook))
        }
        Err(outcome) => Err(outcome),
    }
}

struct Restorer<'a> {
    environment: &'a Environment,
    beside: bool,
}

impl Worker for Restorer<'_> {
    fn act(&self, _: &Item) -> Act {
        Act::Restore
    }

    fn was_on_offer(&self, job: Job<'_>) -> Result<(), Outcome> {
        grip_in_trash(&self.environment.bounds, job).map(drop)
    }

    fn destination(&mut self, job: Job<'_>) -> Result<Option<PathBuf>, Outcome> {
        self.was_on_offer(job)?;
        let original = &job.target.path;
        let is_free = |path: &PathBuf| cleanup_disk::stat(path).is_err();
        let others = (1..)
            .map(|attempt| name_beside(original, attempt))
            .take_while(|_| self.beside);
        let free = std::iter::once(original.0.clone())
            .chain(others)
            .find(is_free);
        free.map(Some).ok_or(Fate::SkippedExists.into())
    }

    fn perform(&mut self, job: Job<'_>, destination: Option<&Path>) -> Result<Outcome, Outcome> {
        let (bounds, destination) = (
            &self.environment.bounds,
            destination.unwrap_or(&job.target.path),
        );
        let (located, slot) = grip_in_trash(bounds, job)?;
        let moved = self
            .environment
            .with_room(|| located.rename_to(&bounds.prepare(destination)?));
        moved.map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => Fate::SkippedExists.into(),
            // It is still in the trash, so it must not be written off as gone.
            ErrorKind::NotFound => Fate::Failed.because(error.into()),
            _ => Outcome::from(error),
        })?;
        slot.forget(bounds);
        Ok(Fate::Restored.at(destination))
    }
}

/// `report.pdf` becomes `report.restored-1.pdf`, so that it still opens.
fn name_beside(original: &Path, attempt: u32) -> PathBuf {
    let stem = original.file_stem().unwrap_or_default().to_string_lossy();
    let ending = original
        .extension()
        .map(|ending| format!(".{}", ending.display()))
        .unwrap_or_default();
    let (stem, ending) = (
        &stem[..stem.floor_char_boundary(200)],
        &ending[..ending.floor_char_boundary(30)],
    );
    original.with_file_name(format!("{stem}.restored-{attempt}{ending}"))
}

struct Purger<'a> {
    context: Context<'a>,
    rules: CurrentRules,
    processes: Processes,
}

impl Worker for Purger<'_> {
    fn act(&self, _: &Item) -> Act {
        Act::Purge
    }

    fn was_on_offer(&self, job: Job<'_>) -> Result<(), Outcome> {
        grip_in_trash(&self.context.environment.bounds, job).map(drop)
    }

    fn destination(&mut self, job: Job<'_>) -> Result<Option<PathBuf>, Outcome> {
        self.was_on_offer(job).map(|()| None)
    }

    fn perform(&mut self, job: Job<'_>, _: Option<&Path>) -> Result<Outcome, Outcome> {
        let bounds = &self.context.environment.bounds;
        let (located, slot) = grip_in_trash(bounds, job)?;
        self.rules
            .check_keeper(self.context, job.target, slot.path())?;
        if let Some(process) = self.processes.refreshed().holding(slot.path()) {
            return Err(Fate::SkippedLocked.because(Cause::InUse { process }));
        }
        let outcome = destroy(&located, job.target, Fate::Purged)?;
        slot.forget(bounds);
        Ok(outcome)
    }

    fn has_unseen_processes(&self) -> bool {
        self.processes.is_partial()
    }
}
