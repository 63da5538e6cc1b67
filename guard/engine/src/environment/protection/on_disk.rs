//! The other spellings by which the disk knows a place.

use std::path::{Path, PathBuf};

use cleanup_disk::folded;

use super::pattern::escaped;
use crate::sandbox::Os;

/// `path`, with each name that does not exist replaced by one that differs from it only in case or in how its accents
/// are encoded.
pub fn as_on_disk(path: &Path) -> PathBuf {
    path.iter().fold(PathBuf::new(), |folder, name| {
        let twin = || {
            let siblings = folder.read_dir().ok()?.flatten();
            siblings
                .map(|entry| entry.file_name())
                .find(|other| folded(other) == folded(name))
        };
        let exact = folder.join(name);
        if exact.exists() {
            exact
        } else {
            twin().map_or(exact, |twin| folder.join(twin))
        }
    })
}

/// Linux compares paths exactly, but a FAT stick or a Windows drive answers to any case. A pattern ignores case, so
/// on such a volume `place` is also protected as one.
pub fn in_any_case(place: &Path) -> Option<(PathBuf, String)> {
    let swapped = |letter: char| {
        if letter.is_ascii_lowercase() {
            letter.to_ascii_uppercase()
        } else {
            letter.to_ascii_lowercase()
        }
    };
    let answers_to_other_case = |path: &Path| {
        let name = path.file_name()?.to_str()?;
        let other: String = name.chars().map(swapped).collect();
        let twin = cleanup_disk::stat(&path.with_file_name(&other)).ok()?;
        Some(other != name && twin.identity == cleanup_disk::stat(path).ok()?.identity)
    };
    let outermost = place
        .ancestors()
        .filter(|path| Os::REAL == Os::Linux && answers_to_other_case(path) == Some(true));
    let folder = outermost.last()?.parent()?;
    let below = place.strip_prefix(folder).ok()?.to_str()?;
    Some((
        folder.to_owned(),
        escaped(below, &['[', ']', '{', '}', '*', '?']),
    ))
}
