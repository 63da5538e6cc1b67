//! The paths that a request says to leave alone.

use std::path::{Path, PathBuf};

use cleanup_disk::with_parents_followed;

use crate::model::Error;

/// Returns `paths`, and each other name that a bind mount gives them.
///
/// It fails for a path that does not exist, because a mistyped exception would let the very thing
/// go that it was meant to keep.
pub fn checked_exceptions(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let twins = cleanup_disk::twin_folders();
    let mut all = paths.to_vec();
    for path in paths {
        cleanup_disk::stat(path).map_err(Error::reading(path))?;
        let real = with_parents_followed(path);
        for (one, other) in &twins {
            all.extend(seen_through(&real, one, other));
            all.extend(seen_through(&real, other, one));
        }
    }
    all.retain(|path| cleanup_disk::stat(path).is_ok());
    Ok(all)
}

/// Returns the part of `twin` that shows `path`, where `twin` is another name for `folder`.
fn seen_through(path: &Path, folder: &Path, twin: &Path) -> Option<PathBuf> {
    match path.strip_prefix(folder) {
        Ok(below) => Some(twin.iter().chain(below).collect()),
        Err(_) => folder.starts_with(path).then(|| twin.to_owned()),
    }
}
