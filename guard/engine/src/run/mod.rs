//! Steps 6 and 7, and their undoing. A person's files change here and nowhere else.

mod batch;
mod confirm;
mod executor;
mod recheck;
mod turn;
mod undo;
mod volumes;

use std::collections::BTreeSet;

use crate::audit::{Cause, Fate, Key, Outcome, Record, Session, Stage};
use crate::manifest::Tier;
use crate::{Context, Error, ManifestFault};
pub(crate) use batch::{Job, destroy, grip};
use confirm::Interview;
pub use confirm::{Person, Prompt, Question};
pub use turn::recover;
pub use undo::{Selection, purge, restore};

/// What one command did.
pub struct Report {
    /// The run as it stands now.
    pub record: Record,
    /// The outcomes of this command alone.
    pub outcomes: Vec<(Key, Outcome)>,
    pub free: crate::audit::FreeSpace,
    pub notice: Option<Notice>,
    /// Why the trash was not emptied, although the person agreed to that at the end of an apply.
    pub purge_failure: Option<PurgeFailure>,
}

pub enum PurgeFailure {
    Whole(Error),
    /// The first target that stayed in the trash.
    Target(Key, Outcome),
}

/// Why a command changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice {
    AlreadyApplied,
    /// There was no way to ask the person.
    NoChannel,
    NothingToDo,
}

/// A manifest that is as it was planned, for this machine and user, unexpired and unspent.
struct Frozen(Record);

impl Frozen {
    /// The inner `Err` is a manifest that is spent.
    fn check(session: &Session<'_>, record: Record) -> Result<Result<Frozen, Record>, Error> {
        match (record.fault, record.stage) {
            (Some(fault), _) => Err(session.fault(fault)),
            (None, Stage::Planned) => Ok(Ok(Frozen(record))),
            (None, Stage::Expired) => Err(session.fault(ManifestFault::Expired)),
            (None, Stage::Legacy) => Err(session.fault(ManifestFault::Legacy)),
            (None, Stage::Unfinished | Stage::Applied) => Ok(Err(record)),
        }
    }
}

impl Report {
    /// The whole run as it stands.
    pub fn of_run(record: Record, notice: Option<Notice>) -> Report {
        let outcomes = record
            .keys()
            .map(|key| (key, record.outcome_of(key)))
            .collect();
        Report {
            free: record.free,
            record,
            outcomes,
            notice,
            purge_failure: None,
        }
    }

    fn unasked(record: Record, keys: Vec<Key>) -> Report {
        let outcomes = keys
            .into_iter()
            .map(|key| (key, Fate::NotAttempted.because(Cause::NoChannel)))
            .collect();
        Report {
            record,
            outcomes,
            free: Default::default(),
            notice: Some(Notice::NoChannel),
            purge_failure: None,
        }
    }
}

/// Asks the person, moves what they accept, and offers to free the space at once.
pub fn apply(
    context: Context<'_>,
    session: &str,
    person: Option<&mut dyn Person>,
) -> Result<Report, Error> {
    apply_some(context, session, None, person)
}

/// Like [`apply`]. What is not in `chosen` is not asked about, and counts as declined.
pub fn apply_some(
    context: Context<'_>,
    session: &str,
    chosen: Option<&BTreeSet<Key>>,
    person: Option<&mut dyn Person>,
) -> Result<Report, Error> {
    let session = Session::open(context.environment, session)?;
    let config = context.environment.config()?;
    let manifest = match Frozen::check(&session, session.read()?)? {
        Ok(Frozen(record)) if record.manifest.items.is_empty() => {
            return Ok(Report::of_run(record, Some(Notice::NothingToDo)));
        }
        Ok(frozen) => frozen,
        Err(spent) => return Ok(Report::of_run(spent, Some(Notice::AlreadyApplied))),
    };
    let Some(person) = person else {
        let keys = manifest.0.keys().collect();
        return Ok(Report::unasked(manifest.0, keys));
    };

    let answers = Interview {
        context,
        session: &session,
        person,
    }
    .manifest(manifest, chosen, config.limits)?;
    let (notice, record) = turn::in_turn(context, &session, |now| {
        // The person may have taken their time, and another process may have had a yes first.
        if Frozen::check(&session, now)?.is_err() {
            return Ok(Some(Notice::AlreadyApplied));
        }
        session.save_protected()?;
        executor::execute(context, answers, &session).map(|()| None)
    })?;

    // The trash frees nothing, and the person came for space.
    let caches = undo::in_trash(
        &record,
        &Selection {
            tiers: vec![Tier::L1],
            items: Vec::new(),
        },
    )?;
    if notice.is_some() || caches.is_empty() {
        return Ok(Report::of_run(record, notice));
    }
    let (record, purge_failure) = match offer_to_free(
        Interview {
            context,
            session: &session,
            person,
        },
        record,
        caches,
    ) {
        Ok(ended) => ended,
        // Whatever became of the offer, the moves above happened and must be reported.
        Err(error) => (session.read()?, Some(PurgeFailure::Whole(error))),
    };
    Ok(Report {
        purge_failure,
        ..Report::of_run(record, None)
    })
}

fn offer_to_free(
    interview: Interview<'_, '_>,
    record: Record,
    caches: Vec<Key>,
) -> Result<(Record, Option<PurgeFailure>), Error> {
    let Interview {
        context, session, ..
    } = interview;
    let free_at_start = record.free.before;
    let answers = match interview
        .trashed(record, caches, |items| Question::FreeNow(items))?
        .unless_declined()
    {
        Ok(answers) => answers,
        Err(record) => return Ok((*record, None)),
    };
    let purged = undo::finish_purge(context, session, answers, free_at_start)?;
    let left = purged
        .outcomes
        .into_iter()
        .find(|(_, outcome)| !outcome.fate.is_as_asked());
    Ok((
        purged.record,
        left.map(|(key, outcome)| PurgeFailure::Target(key, outcome)),
    ))
}
