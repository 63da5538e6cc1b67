//! The volumes that a run changes: how much they have free, and making the changes last.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::Error;
use crate::manifest::{Manifest, VolumeShare};

/// The free bytes of the manifest's volumes. Mounts and subvolumes that share their free space count once.
pub fn free_bytes(manifest: &Manifest) -> Option<u64> {
    let pool_of = |volume: &Path| {
        cleanup_disk::pool_of(volume).unwrap_or_else(|| volume.display().to_string())
    };
    let by_pool: BTreeMap<_, _> = manifest
        .volumes
        .iter()
        .map(|share| (pool_of(&share.volume), share))
        .collect();
    by_pool.into_values().map(settled_free_bytes).sum()
}

fn settled_free_bytes(share: &VolumeShare) -> Option<u64> {
    // A figure from before the commit would be out of date, which is worse than none.
    folders_of(share)
        .iter()
        .find_map(|folder| cleanup_disk::commit_frees(folder).ok())?;
    cleanup_disk::free_bytes(&share.volume)
}

/// Makes the renames and removals so far durable, so that no result outlasts, in a power cut, what it reports.
pub fn sync(manifest: &Manifest) -> Result<(), Error> {
    for share in &manifest.volumes {
        for folder in folders_of(share) {
            match cleanup_disk::sync_folder(&folder) {
                Ok(()) => break,
                Err(error)
                    if matches!(
                        error.kind(),
                        ErrorKind::NotFound | ErrorKind::PermissionDenied
                    ) => {}
                // This file system has no such call for a folder, or takes no writes that would need it.
                Err(error) if NOTHING_TO_SYNC.contains(&error.kind()) => break,
                Err(error) => return Err(Error::Write(folder, error)),
            }
        }
    }
    Ok(())
}

const NOTHING_TO_SYNC: [ErrorKind; 4] = [
    ErrorKind::Unsupported,
    ErrorKind::InvalidInput,
    ErrorKind::ReadOnlyFilesystem,
    ErrorKind::NotADirectory,
];

/// Folders through which the volume can be reached, the one that a run changes most first.
fn folders_of(share: &VolumeShare) -> Vec<PathBuf> {
    let in_trash = share
        .trash
        .iter()
        .flat_map(|trash| [trash.join("files"), trash.0.clone()]);
    in_trash.chain([share.volume.0.clone()]).collect()
}
