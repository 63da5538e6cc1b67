//! Compares two files once more, just before one of them is removed.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::compare::CHUNK;
use crate::survey::TaskControl;
use crate::{FileKind, Stat, system};

/// Says whether `one` and `other` are two regular files with the same bytes.
///
/// The answer is no if they may be two ways to one file, if either is written during the
/// comparison, or if the comparison is cancelled.
pub fn are_copies(one: &Path, other: &Path, control: &TaskControl) -> io::Result<bool> {
    let one_stat = system::stat(one)?;
    let other_stat = system::stat(other)?;

    // A network or FUSE mount can show a file that is also reached directly, under another device
    // and inode.
    let may_be_one_file = one_stat.identity.device != other_stat.identity.device
        && times_of(&one_stat) == times_of(&other_stat)
        && (system::is_remote(one) || system::is_remote(other));
    let are_two_files = one_stat.kind == FileKind::File
        && other_stat.kind == FileKind::File
        && one_stat.identity != other_stat.identity;
    if !are_two_files || may_be_one_file || one_stat.length != other_stat.length {
        return Ok(false);
    }

    let one_file = system::open_to_read(one, &one_stat)?;
    let other_file = system::open_to_read(other, &other_stat)?;
    if !have_same_bytes(one_file, other_file, one_stat.length, control)? {
        return Ok(false);
    }

    let one_is_unchanged = times_of(&system::stat(one)?) == times_of(&one_stat);
    let other_is_unchanged = times_of(&system::stat(other)?) == times_of(&other_stat);
    Ok(one_is_unchanged && other_is_unchanged)
}

fn times_of(stat: &Stat) -> (i64, i64) {
    (stat.modified, stat.changed)
}

/// Compares the first `length` bytes of two files. A cancellation counts as a difference.
fn have_same_bytes(
    mut one: File,
    mut other: File,
    length: u64,
    control: &TaskControl,
) -> io::Result<bool> {
    let mut one_chunk = Vec::new();
    let mut other_chunk = Vec::new();
    for offset in (0..length).step_by(CHUNK as usize) {
        let chunk_length = (length - offset).min(CHUNK) as usize;
        one_chunk.resize(chunk_length, 0);
        other_chunk.resize(chunk_length, 0);

        one.read_exact(&mut one_chunk)?;
        other.read_exact(&mut other_chunk)?;
        if one_chunk != other_chunk || control.is_cancelled() {
            return Ok(false);
        }
    }
    Ok(true)
}
