//! Finds groups of files with equal contents.

use std::path::PathBuf;

use cleanup_disk::dupes::SearchOptions;
pub use cleanup_disk::dupes::{Duplicates, EqualFiles};

use super::deadline_after;
use crate::environment::checked_exceptions;
use crate::sandbox::DupesSettings;
use crate::{Context, Error, SpelledPath};

/// Shorter files are left out unless a query asks for them.
const DEFAULT_MIN_BYTES: u64 = 1024;

/// Where to look for equal files. The paths are absolute.
pub struct DupesQuery {
    pub roots: Vec<PathBuf>,
    /// The search fails if one of these does not exist.
    pub exclude: Vec<PathBuf>,
    /// How many groups are listed.
    pub top: usize,
    pub min_bytes: Option<u64>,
    /// Longer files are counted and not read.
    pub max_bytes: Option<u64>,
    pub timeout_ms: Option<u64>,
    /// Only files that have not been written for this many days are compared.
    pub older_than_days: Option<u32>,
}

/// What a search for equal files found.
pub struct DupesReport {
    pub found: Duplicates,
    /// For each listed group, and each of its files, the bundle, repository, environment or
    /// database that the file is part of. Such a file cannot go as an extra copy.
    pub part_of: Vec<Vec<Option<SpelledPath>>>,
}

/// Finds the groups that waste most, for a person to choose among.
pub fn dupes(context: Context<'_>, query: &DupesQuery) -> Result<DupesReport, Error> {
    let mut exclude = checked_exceptions(&query.exclude)?;
    exclude.push(own_files(context));
    let mut guard = context.open_guard()?;
    let found = guard.dupes(&query.roots, &exclude, query.settings())?;

    let mut part_of = Vec::new();
    for group in &found.groups {
        part_of.push(guard.wholes_around(&group.paths)?);
    }
    Ok(DupesReport { found, part_of })
}

/// Finds every group under `roots`, with no time limit.
///
/// The search was whole if the result's `gaps` is empty. Only a cancellation sets `gaps.cut`.
pub fn all_groups(context: Context<'_>, roots: &[PathBuf]) -> Result<Duplicates, Error> {
    let settings = DupesSettings {
        options: SearchOptions {
            top: usize::MAX,
            min_bytes: DEFAULT_MIN_BYTES,
            max_bytes: None,
            deadline: None,
        },
        older_than_days: None,
    };
    context
        .open_guard()?
        .dupes(roots, &[own_files(context)], settings)
}

/// Our own state is never searched. The files of its reserve are all equal, and cannot go.
fn own_files(context: Context<'_>) -> PathBuf {
    context.environment.state.clone()
}

impl DupesQuery {
    fn settings(&self) -> DupesSettings {
        DupesSettings {
            options: SearchOptions {
                top: self.top,
                min_bytes: self.min_bytes.unwrap_or(DEFAULT_MIN_BYTES),
                max_bytes: self.max_bytes,
                deadline: deadline_after(self.timeout_ms),
            },
            older_than_days: self.older_than_days,
        }
    }
}
