//! `verdicts.log`: what the guard stopped, for the person to read.

use std::fs::File;
use std::io::{self, Write};

use crate::{Environment, inert};

const LOG: &str = "verdicts.log";
const OLDER_LOG: &str = "verdicts.log.1";
/// For each of the two files.
const MOST_BYTES: u64 = 512 * 1024;
const LONGEST_FIELD: usize = 600;

/// Appends one line: the time, then `fields`, with tabs between them.
pub fn append(environment: &Environment, fields: &[&str]) -> io::Result<()> {
    let path = environment.state.join(LOG);
    if path.metadata().is_ok_and(|log| log.len() >= MOST_BYTES) {
        let older = environment
            .bounds
            .locate(&environment.state.join(OLDER_LOG))?;
        older.remove()?;
        environment.bounds.locate(&path)?.rename_to(&older)?;
    }
    let shortened = |field: &&str| {
        let end = field.floor_char_boundary(LONGEST_FIELD);
        format!(
            "\t{}{}",
            inert(&field[..end]),
            if end < field.len() { "…" } else { "" }
        )
    };
    let line = format!(
        "{:.0}{}\n",
        jiff::Timestamp::now(),
        fields.iter().map(shortened).collect::<String>()
    );
    cleanup_disk::create_private_folders(&environment.state)?;
    File::options()
        .create(true)
        .append(true)
        .open(path)?
        .write_all(line.as_bytes())
}
