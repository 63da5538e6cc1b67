//! Keeps `verdicts.log`, in which the person can read what the guard stopped.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use crate::{Environment, inert};

const LOG: &str = "verdicts.log";
const OLDER_LOG: &str = "verdicts.log.1";
/// A log that has reached this length becomes the older log, and a new one is started.
const MOST_BYTES: u64 = 512 * 1024;
/// A field is cut to this many bytes.
const LONGEST_FIELD: usize = 600;

/// Appends one line: the time, then `fields`, with tabs between them.
pub fn append(environment: &Environment, fields: &[&str]) -> io::Result<()> {
    let path = environment.state.join(LOG);
    if path.metadata().is_ok_and(|log| log.len() >= MOST_BYTES) {
        rotate(environment, &path)?;
    }

    cleanup_disk::create_private_folders(&environment.state)?;
    let mut log = File::options().create(true).append(true).open(path)?;
    log.write_all(line_of(fields).as_bytes())
}

/// Replaces the older log with the one at `path`.
fn rotate(environment: &Environment, path: &Path) -> io::Result<()> {
    let bounds = &environment.bounds;
    let older = bounds.locate(&environment.state.join(OLDER_LOG))?;
    older.remove()?;
    bounds.locate(path)?.rename_to(&older)?;
    Ok(())
}

fn line_of(fields: &[&str]) -> String {
    let mut line = format!("{:.0}", jiff::Timestamp::now());
    for field in fields {
        let end = field.floor_char_boundary(LONGEST_FIELD);
        line.push('\t');
        line.push_str(&inert(&field[..end]));
        if end < field.len() {
            line.push('…');
        }
    }
    line.push('\n');
    line
}
