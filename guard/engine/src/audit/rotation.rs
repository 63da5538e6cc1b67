//! Which runs are forgotten.

use super::{Session, Stage, history};
use crate::{Environment, Error};

/// Drops expired drafts, and applied runs beyond the newest few. A run that is unfinished, can still be restored, does
/// not open, or was not written by us is never dropped.
pub fn rotate(environment: &Environment) -> Result<(), Error> {
    let keep = environment.config()?.audit.keep_sessions;
    let mut applied = 0;
    for (name, record) in history(environment)? {
        let Ok(record) = record else { continue };
        let is_due = match record.stage {
            Stage::Expired => record.fault.is_none(),
            Stage::Applied => {
                applied += 1;
                applied > keep
                    && record.fault.is_none()
                    && record.open_intents.is_empty()
                    && record.restorable().next().is_none()
            }
            Stage::Planned | Stage::Unfinished | Stage::Legacy => false,
        };
        if is_due && let Err(error) = Session::open(environment, &name)?.discard() {
            tracing::warn!(%error, folder = ?record.folder, "an old run was not dropped");
        }
    }
    Ok(())
}
