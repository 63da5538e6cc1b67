//! A command's turn at the disk, and the clearing up after one that ended early.

use std::time::Duration;

use crate::audit::{Record, Session};
use crate::{Context, Error, environment::lock};

/// Does `work` under the lock, on the run as it stands then. Returns its result, and the run as it stands afterwards.
pub(super) fn in_turn<T>(
    context: Context<'_>,
    session: &Session<'_>,
    work: impl FnOnce(Record) -> Result<T, Error>,
) -> Result<(T, Record), Error> {
    let _lock = context.environment.lock(&session.name, lock::PATIENCE)?;
    let done = work(session.begin()?);
    let record = session.conclude(context);
    Ok((done?, record?))
}

/// Completes the audit of each run that a crash or a full disk left short. It moves and removes nothing of the
/// person's, and leaves alone a run that is under way.
pub fn recover(context: Context<'_>) {
    for session in Session::all(context.environment)
        .into_iter()
        .flatten()
        .filter(Session::is_unconcluded)
    {
        let concluded = context
            .environment
            .lock(&session.name, Duration::ZERO)
            .and_then(|_lock| session.conclude(context));
        if let Err(error) = concluded {
            tracing::debug!(%error, run = session.name, "it stays unsettled");
        }
    }
}
