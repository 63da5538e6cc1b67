//! Look-alike photos and documents. It reads contents, so it starts from a person's [`Consent`].

mod candidates;
mod parser;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use cleanup_disk::survey::Step;
use cleanup_disk::{FileKind, Stat};
pub use cleanup_similar::{File, Group, Reason, Relation, ScreenshotSign, Skip, limits};
use cleanup_similar::{Format, Sketch};
use rayon::prelude::*;

use crate::run::{Person, Prompt};
use crate::sandbox::Cut;
use crate::{Context, Error};
pub use candidates::Exclusion;
use candidates::{Candidate, Candidates};
use parser::Parser;
pub use parser::{PARSER_ARGUMENT, serve as serve_as_parser};

/// Each may hold a whole picture in memory.
const MOST_READERS: usize = 4;

/// Folders by their real paths, so that a question names what would be read.
pub struct Folders(Vec<PathBuf>);

/// A yes to reading these folders. Only [`Folders::ask`] makes one, and it is spent once.
pub struct Consent(Folders);

impl Folders {
    pub fn at(paths: &[PathBuf]) -> Result<Folders, Error> {
        let folder = |path: &Path| {
            let real = cleanup_disk::real_path(path)?;
            let is_folder = cleanup_disk::stat(&real)?.kind == FileKind::Folder;
            if is_folder {
                Ok(real)
            } else {
                Err(io::ErrorKind::NotADirectory.into())
            }
        };
        let real = paths
            .iter()
            .map(|path| folder(path).map_err(Error::reading(path)));
        let mut real = real.collect::<Result<Vec<_>, _>>()?;
        real.sort();
        real.dedup();
        Ok(Folders(real))
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.0
    }

    pub fn ask(
        self,
        person: &mut dyn Person,
        question: impl FnOnce(&[PathBuf]) -> String,
    ) -> Option<Consent> {
        let prompt = Prompt {
            text: question(&self.0),
            unabridged: None,
            is_irreversible: false,
        };
        person.agrees(&prompt).then_some(Consent(self))
    }
}

pub enum Obstacle {
    Unreadable(io::Error),
    Content(Skip),
}

#[derive(Default)]
pub struct Findings {
    /// Those that were compared. A group's indices refer to these.
    pub files: Vec<File>,
    pub groups: Vec<Group>,
    pub skipped: Vec<(PathBuf, Obstacle)>,
    /// Files and folders that were never opened.
    pub left_out: Vec<(PathBuf, Exclusion)>,
    pub cut: Option<Cut>,
}

/// The time runs from here, so a person may take as long as they like to answer.
pub fn find(
    context: Context<'_>,
    Consent(Folders(folders)): Consent,
    exclude: &[PathBuf],
    timeout_ms: Option<u64>,
) -> Result<Findings, Error> {
    let (control, started) = (context.control, Instant::now());
    let after = |milliseconds| started.checked_add(Duration::from_millis(milliseconds));
    // Choosing the files gets half of the time, so that a vast folder still has some of them compared.
    let (halfway, deadline) = (
        timeout_ms.and_then(|timeout| after(timeout / 2)),
        timeout_ms.and_then(after),
    );
    let interruption = || {
        let is_late = deadline.is_some_and(|deadline| Instant::now() >= deadline);
        control
            .is_cancelled()
            .then_some(Cut::Cancelled)
            .or(is_late.then_some(Cut::Time))
    };
    let Candidates {
        files,
        unreadable,
        left_out,
        is_complete,
    } = Candidates::under(context, &folders, exclude, halfway)?;

    control.begin(
        Step::Comparing,
        files
            .iter()
            .map(|file| file.stat.length)
            .fold(0, u64::saturating_add),
    );
    let read = |parser: &mut Parser, candidate: Candidate| {
        let must_stop = || interruption().is_some();
        let outcome = (!must_stop()).then(|| sketch(parser, &candidate, must_stop))?;
        control.advance(candidate.stat.length);
        // Ctrl-C reaches the parser's process too, and that is no fault of the file.
        let was_stopped = outcome.is_err() && must_stop();
        (!was_stopped).then_some((candidate, outcome))
    };
    // In order, so that a partial result covers whole folders.
    let (wanted, queue) = (files.len(), Mutex::new(files.into_iter()));
    let next = || queue.lock().ok()?.next();
    let reader = |_| {
        let mut parser = Parser::default();
        std::iter::from_fn(next)
            .map_while(|candidate| read(&mut parser, candidate))
            .collect::<Vec<_>>()
    };
    let outcomes: Vec<_> = (0..MOST_READERS)
        .into_par_iter()
        .flat_map_iter(reader)
        .collect();
    control.end();

    let cut =
        (!is_complete || outcomes.len() < wanted).then(|| interruption().unwrap_or(Cut::Time));
    let skipped = unreadable
        .into_iter()
        .map(|it| (it.path, Obstacle::Unreadable(it.error)))
        .collect();
    let mut found = Findings {
        skipped,
        left_out,
        cut,
        ..Findings::default()
    };
    for (Candidate { path, stat, .. }, outcome) in outcomes {
        match outcome {
            Ok(sketch) => found.files.push(File {
                path,
                bytes: stat.length,
                modified: stat.modified,
                sketch,
            }),
            Err(obstacle) => found.skipped.push((path, obstacle)),
        }
    }
    found.files.sort_by(|one, other| one.path.cmp(&other.path));
    found.skipped.sort_by(|(one, _), (other, _)| one.cmp(other));
    found.groups = cleanup_similar::group(&found.files);
    Ok(found)
}

fn sketch(
    parser: &mut Parser,
    file: &Candidate,
    must_stop: impl Fn() -> bool,
) -> Result<Sketch, Obstacle> {
    if file.format == Format::Unsupported {
        return Err(Obstacle::Content(Skip::Unsupported));
    }
    if file.stat.length > limits::FILE_BYTES {
        return Err(Obstacle::Content(Skip::TooLarge));
    }
    let parsed = contents(&file.path, &file.stat)
        .and_then(|bytes| parser.sketch(file.format, &bytes, must_stop));
    parsed
        .map_err(Obstacle::Unreadable)?
        .map_err(Obstacle::Content)
}

fn contents(path: &Path, seen: &Stat) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(seen.length as usize);
    cleanup_disk::open_to_read(path, seen)?
        .take(seen.length)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}
