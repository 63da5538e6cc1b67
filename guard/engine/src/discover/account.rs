//! Where the rest of a volume's space is, and what to do about the parts that a move cannot clean.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use cleanup_disk::survey::{Limits, Names, Walk, WalkOptions, WatchList, survey};
use cleanup_disk::{Process, mount_point};

use super::Scope;
use crate::appraise::Appraiser;
use crate::manifest::Item;
use crate::rules::Remedy;
use crate::sandbox::Os;
use crate::{Context, Error};

const SMALLEST_EXPLAINED: u64 = 64 << 20;
const FOLDERS_NAMED: usize = 8;

pub struct Explained {
    pub remedy: Remedy,
    pub paths: Vec<PathBuf>,
    /// `None` when none of it could be read.
    pub bytes: Option<u64>,
    pub is_partial: bool,
}

/// In disk bytes. The used space is the proposed, the folders, the rest, the held and the unexplained.
pub struct Account {
    pub volume: PathBuf,
    pub total_bytes: u64,
    pub used_bytes: u64,
    pub free_bytes: u64,
    pub proposed_bytes: u64,
    /// The person's largest, less what is proposed in them.
    pub folders: Vec<(PathBuf, u64)>,
    /// All else that was measured.
    pub rest_bytes: u64,
    /// Deleted files that are still open.
    pub held: Vec<(Process, u64)>,
    /// What is unreadable, excluded or not reached, the file system's own records, and its snapshots. Blocks that
    /// files share make it negative.
    pub unexplained_bytes: i64,
    pub unreadable_count: u64,
    pub unreadable: Vec<PathBuf>,
    /// Whether the time ran out.
    pub is_truncated: bool,
}

pub(super) fn explain(
    appraiser: &mut Appraiser<'_>,
    scope: &Scope<'_>,
    limits: Limits,
) -> Result<Vec<Explained>, Error> {
    let apps = appraiser
        .classifier
        .knowledge
        .apps
        .iter()
        .filter(|app| scope.search.focus.takes(app));
    let mut explained = Vec::new();
    for remedy in apps
        .flat_map(|app| app.remedies.clone())
        .collect::<Vec<_>>()
    {
        let mut found = appraiser
            .classifier
            .find(&remedy.places.for_system(Os::REAL))?
            .unwrap_or_default();
        found.retain(|path| {
            scope.holds(path)
                && scope.overlaps(path)
                && !scope.exclude.iter().any(|it| path.starts_with(it))
        });
        let watch = WatchList::new(scope.exclude.clone(), Names::default());
        let measured = found.into_iter().map(|path| {
            (
                survey(
                    &path,
                    &watch,
                    WalkOptions::within(limits),
                    appraiser.context.control,
                )
                .ok(),
                path,
            )
        });
        let least = remedy.min_bytes.unwrap_or(SMALLEST_EXPLAINED);
        // What cannot be read in full may be large.
        let is_small =
            |walk: &Walk| matches!(walk, Walk::Whole(tree) if tree.size.disk_bytes < least);
        let (trees, paths): (Vec<_>, Vec<_>) = measured
            .filter(|(tree, _)| !tree.as_ref().is_some_and(is_small))
            .unzip();
        let is_partial = !trees
            .iter()
            .all(|tree| tree.as_ref().is_some_and(Walk::is_whole));
        let bytes = trees
            .into_iter()
            .flatten()
            .map(|walk| walk.even_if_partial().size.disk_bytes)
            .reduce(u64::saturating_add);
        explained.extend((!paths.is_empty()).then_some(Explained {
            remedy,
            paths,
            bytes,
            is_partial,
        }));
    }
    explained.sort_by_key(|it| Reverse(it.bytes));
    Ok(explained)
}

impl Account {
    /// `None` when the volume does not say how full it is.
    pub(super) fn of(
        context: Context<'_>,
        volume: PathBuf,
        items: &[Item],
        exclude: &[PathBuf],
        limits: Limits,
    ) -> Option<Account> {
        let (space, home) = (
            cleanup_disk::space(&volume)?,
            &context.environment.folders.home,
        );
        let top = &context.environment.top_of(&volume);
        // A chore's bytes are found by the walk, where they lie.
        let proposed: Vec<&Item> = items
            .iter()
            .filter(|it| it.chore.is_none() && mount_point(&it.path) == volume)
            .collect();
        let targets = proposed
            .iter()
            .flat_map(|item| &item.targets)
            .map(|target| target.path.0.clone());
        // On a data drive, all the folders are the person's.
        let own = if mount_point(home) == volume {
            home
        } else {
            top
        };
        let watch = WatchList::new(
            targets
                .chain(exclude.iter().cloned())
                .chain([own.to_owned()])
                .collect(),
            Names::default(),
        );
        let walk = |folder: &Path, top| {
            let options = WalkOptions {
                top,
                ..WalkOptions::within(limits)
            };
            survey(folder, &watch, options, context.control)
                .unwrap_or_else(|error| Walk::unreadable(folder.to_owned(), error))
        };

        let mut walked = walk(own, FOLDERS_NAMED);
        if own != top {
            walked = walked.join(walk(top, 0));
        }
        let (mut all, gaps) = walked.with_gaps();
        let mut folders: Vec<_> = all
            .top_folders
            .drain(..)
            .map(|(path, size)| (path, size.disk_bytes))
            .collect();
        folders.sort_by_key(|(_, bytes)| Reverse(*bytes));

        let mut held =
            cleanup_disk::deleted_but_open(cleanup_disk::stat(&volume).ok()?.identity.device);
        held.sort_by_key(|(_, bytes)| Reverse(*bytes));
        let proposed_bytes: u64 = proposed.iter().map(|item| item.reclaimable_bytes).sum();
        let known =
            proposed_bytes + all.size.disk_bytes + held.iter().map(|(_, bytes)| bytes).sum::<u64>();
        Some(Account {
            total_bytes: space.total_bytes,
            used_bytes: space.used_bytes,
            free_bytes: space.free_bytes,
            rest_bytes: all
                .size
                .disk_bytes
                .saturating_sub(folders.iter().map(|(_, bytes)| bytes).sum()),
            unexplained_bytes: space.used_bytes as i64 - known as i64,
            unreadable_count: gaps.error_count,
            unreadable: gaps
                .errors
                .into_iter()
                .take(FOLDERS_NAMED)
                .map(|failure| failure.path)
                .collect(),
            is_truncated: gaps.cut.is_some(),
            proposed_bytes,
            folders,
            held,
            volume,
        })
    }
}
