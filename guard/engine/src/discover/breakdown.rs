//! Accounts for all the used space of a volume.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use cleanup_disk::survey::{Limits, Names, Walk, WalkOptions, WatchList, survey};
use cleanup_disk::{Process, mount_point};

use crate::Context;
use crate::model::Item;

const MOST_NAMED: usize = 8;

/// Where a volume's space is, in disk bytes.
///
/// The used space is the sum of the proposed, the folders, the rest, the held and the unexplained.
pub struct VolumeBreakdown {
    pub volume: PathBuf,
    pub total_bytes: u64,
    pub used_bytes: u64,
    pub free_bytes: u64,
    pub proposed_bytes: u64,
    /// The person's largest folders, less what is proposed in them.
    pub folders: Vec<(PathBuf, u64)>,
    /// All else that was measured.
    pub rest_bytes: u64,
    /// Deleted files that a process still has open.
    pub held: Vec<(Process, u64)>,
    /// What is unreadable, excluded or not reached, with the file system's own records and its
    /// snapshots. Blocks that files share make it negative.
    pub unexplained_bytes: i64,
    pub unreadable_count: u64,
    pub unreadable: Vec<PathBuf>,
    /// Whether the time ran out.
    pub is_truncated: bool,
}

impl VolumeBreakdown {
    /// Returns `None` when the volume does not say how full it is.
    pub(super) fn of(
        context: Context<'_>,
        volume: PathBuf,
        items: &[Item],
        exclude: &[PathBuf],
        limits: Limits,
    ) -> Option<VolumeBreakdown> {
        let space = cleanup_disk::space(&volume)?;
        // A chore's bytes are not set apart. The walk finds them where they lie.
        let proposed: Vec<&Item> = items
            .iter()
            .filter(|item| item.can_be_undone() && mount_point(&item.path) == volume)
            .collect();
        let proposed_bytes: u64 = proposed.iter().map(|item| item.reclaimable_bytes).sum();

        let targets = proposed.iter().flat_map(|item| &item.targets);
        let mut left_out: Vec<PathBuf> = targets.map(|target| target.path.0.clone()).collect();
        left_out.extend_from_slice(exclude);
        let (measured, gaps) = walk_volume(context, &volume, left_out, limits).with_gaps();

        let mut folders: Vec<(PathBuf, u64)> = measured
            .top_folders
            .into_iter()
            .map(|(path, size)| (path, size.disk_bytes))
            .collect();
        folders.sort_by_key(|(_, bytes)| Reverse(*bytes));
        let in_folders: u64 = folders.iter().map(|(_, bytes)| bytes).sum();

        let device = cleanup_disk::stat(&volume).ok()?.identity.device;
        let mut held = cleanup_disk::deleted_but_open(device);
        held.sort_by_key(|(_, bytes)| Reverse(*bytes));
        let held_bytes: u64 = held.iter().map(|(_, bytes)| bytes).sum();

        let explained_bytes = proposed_bytes + measured.size.disk_bytes + held_bytes;
        let failures = gaps.errors.into_iter().take(MOST_NAMED);
        Some(VolumeBreakdown {
            volume,
            total_bytes: space.total_bytes,
            used_bytes: space.used_bytes,
            free_bytes: space.free_bytes,
            proposed_bytes,
            folders,
            rest_bytes: measured.size.disk_bytes.saturating_sub(in_folders),
            held,
            unexplained_bytes: space.used_bytes as i64 - explained_bytes as i64,
            unreadable_count: gaps.error_count,
            unreadable: failures.map(|failure| failure.path).collect(),
            is_truncated: gaps.cut.is_some(),
        })
    }
}

/// Walks the person's own part of the volume first, so that it is done if the time runs out. The
/// largest folders that the walk lists are from that part.
fn walk_volume(
    context: Context<'_>,
    volume: &Path,
    mut left_out: Vec<PathBuf>,
    limits: Limits,
) -> Walk {
    let top = &context.environment.top_of(volume);
    let home = &context.environment.folders.home;
    // On a data drive, all the folders are the person's.
    let own = if mount_point(home) == volume {
        home
    } else {
        top
    };
    left_out.push(own.clone());
    let watch_list = WatchList::new(left_out, Names::default());

    let walk = |folder: &Path, rows| {
        let options = WalkOptions {
            top: rows,
            ..WalkOptions::within(limits)
        };
        survey(folder, &watch_list, options, context.control)
            .unwrap_or_else(|error| Walk::unreadable(folder.to_owned(), error))
    };
    let of_own = walk(own, MOST_NAMED);
    if own == top {
        of_own
    } else {
        of_own.join(walk(top, 0))
    }
}
