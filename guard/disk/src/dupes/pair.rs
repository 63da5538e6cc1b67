//! The last look at two files, before one of them goes.

use std::io::{self, Read};
use std::path::Path;

use super::compare::CHUNK;
use crate::survey::TaskControl;
use crate::{FileKind, system};

/// Whether `a` and `b` are two regular files, and not two ways to one, with the same bytes from start to end of the
/// comparison.
pub fn are_copies(a: &Path, b: &Path, control: &TaskControl) -> io::Result<bool> {
    let seen = [system::stat(a)?, system::stat(b)?];
    let times = seen.map(|stat| (stat.modified, stat.changed));
    // A network or FUSE mount can show a file that is also reached directly, under another device and inode.
    let may_be_one = seen[0].identity.device != seen[1].identity.device
        && times[0] == times[1]
        && (system::is_remote(a) || system::is_remote(b));
    let are_two_files =
        seen.iter().all(|stat| stat.kind == FileKind::File) && seen[0].identity != seen[1].identity;
    if !are_two_files || may_be_one || seen[0].length != seen[1].length {
        return Ok(false);
    }
    let mut files = [
        system::open_to_read(a, &seen[0])?,
        system::open_to_read(b, &seen[1])?,
    ];
    let mut chunks = [Vec::new(), Vec::new()];
    for offset in (0..seen[0].length).step_by(CHUNK as usize) {
        for (file, chunk) in files.iter_mut().zip(&mut chunks) {
            chunk.resize((seen[0].length - offset).min(CHUNK) as usize, 0);
            file.read_exact(chunk)?;
        }
        if chunks[0] != chunks[1] || control.is_cancelled() {
            return Ok(false);
        }
    }
    Ok([system::stat(a)?, system::stat(b)?].map(|stat| (stat.modified, stat.changed)) == times)
}
