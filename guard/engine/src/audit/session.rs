//! One run's folder under `audit/sessions/`.

use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::journal::{self, Event};
use super::shelves::{Shelf, Shelves, Stored, runs, sessions_folder};
use super::{Record, Stage, table};
use crate::environment::write_whole;
use crate::manifest::{FORMAT_VERSION, Manifest, binding};
use crate::{Context, Environment, Error, ManifestFault};

const MANIFEST: Stored = Stored::Once("manifest.json");
const JOURNAL: Stored = Stored::Growing("journal.jsonl");
const PROTECTED: Stored = Stored::Once("protected.json");
/// Empty. It is there from before a command's first intent until the audit is whole again.
const UNSETTLED: Stored = Stored::Once("unsettled");
const STORED: &[Stored] = &[UNSETTLED, JOURNAL, MANIFEST, PROTECTED];
const TABLE: &str = "deleted.csv";
const REPORT: &str = "report.md";
const PAGE: &str = "report.html";

pub struct Session<'a> {
    pub environment: &'a Environment,
    shelves: Shelves<'a>,
    pub name: String,
    pub folder: PathBuf,
}

/// Local time, for the person, then a random tail that also tags the run's names in the trash.
pub fn session_name(now: Timestamp) -> String {
    let local = now.to_zoned_datetime(jiff::tz::TimeZone::system());
    format!(
        "{}-{:06x}",
        local.strftime("%Y%m%d-%H%M%S"),
        fastrand::u32(..1 << 24)
    )
}

fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// A run's name, with its record or the reason that it does not open.
pub type PastRun = (String, Result<Record, Error>);

/// Newest first.
pub fn history(environment: &Environment) -> Result<Vec<PastRun>, Error> {
    let mut runs: Vec<_> = Session::all(environment)?
        .map(|session| (session.name.clone(), session.read()))
        .collect();
    runs.sort_by_key(|(name, record)| {
        (
            record.as_ref().ok().and_then(|it| it.manifest.planned_at),
            name.clone(),
        )
    });
    runs.reverse();
    Ok(runs)
}

impl<'a> Session<'a> {
    /// False when no disk has room for it. A manifest that is to be held in memory goes there at once.
    pub(crate) fn create(environment: &Environment, manifest: &Manifest) -> Result<bool, Error> {
        let name = &manifest.session;
        let shelves = if manifest.held_in_memory {
            Shelves::in_memory(environment, name)
        } else {
            Shelves::of(environment, name)
        };
        let text = serde_json::to_string_pretty(manifest)
            .expect("a manifest has only text for keys")
            + "\n";
        let first_line = journal::lines([Event::Planned {
            sha256: sha256(text.as_bytes()),
        }]);
        let is_kept = |file, text: &str| {
            Ok(shelves.write(file, text.as_bytes())? != Shelf::Memory || manifest.held_in_memory)
        };
        let created = is_kept(JOURNAL, &first_line)
            .and_then(|has_begun| Ok(has_begun && is_kept(MANIFEST, &text)?));
        if !matches!(created, Ok(true)) {
            // Half a draft would stay in the history for ever, as a run that does not open.
            _ = shelves.remove(None);
        }
        created
    }

    pub fn open(environment: &'a Environment, name: &str) -> Result<Session<'a>, Error> {
        let is_one_name = Path::new(name)
            .components()
            .eq([Component::Normal(name.as_ref())]);
        let (folder, shelves) = (
            sessions_folder(environment).join(name),
            Shelves::of(environment, name),
        );
        if is_one_name && (folder.is_dir() || shelves.has(MANIFEST)) {
            Ok(Session {
                environment,
                shelves,
                name: name.into(),
                folder,
            })
        } else {
            Err(Error::UnknownSession(name.into()))
        }
    }

    pub(crate) fn all(
        environment: &'a Environment,
    ) -> Result<impl Iterator<Item = Session<'a>>, Error> {
        Ok(runs(environment)?
            .into_iter()
            .filter_map(|name| Session::open(environment, &name).ok()))
    }

    /// Whether only this process can open it, because no disk had room for its manifest.
    pub fn is_only_in_memory(&self) -> bool {
        self.shelves.overflow(&[MANIFEST]) == Some(&Shelf::Memory)
    }

    pub(crate) fn fault(&self, fault: ManifestFault) -> Error {
        Error::Manifest(self.name.clone(), fault)
    }

    pub fn read(&self) -> Result<Record, Error> {
        let read = |file: Stored| {
            self.shelves
                .read(file)
                .map_err(Error::reading(&self.folder.join(file.name())))
        };
        let bytes = read(MANIFEST)?;
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let manifest: Manifest =
            serde_json::from_str(&text).map_err(|_| self.fault(ManifestFault::Edited))?;
        if manifest.format_version == 0 && !self.shelves.has(JOURNAL) {
            let mut record = Record::fold(
                self.folder.clone(),
                manifest,
                [],
                Some(ManifestFault::Legacy),
            );
            record.outcomes = table::read_legacy(&self.folder.join(TABLE), &record.manifest);
            record.manifest.session.clone_from(&self.name);
            return Ok(Record {
                stage: Stage::Legacy,
                ..record
            });
        }
        let journal = read(JOURNAL)?;
        let first = journal::entries(&journal).next().map(|entry| entry.event);
        let is_as_planned =
            matches!(first, Some(Event::Planned { sha256: hash }) if hash == sha256(&bytes));
        let fault = match () {
            () if !is_as_planned || manifest.session != self.name => Some(ManifestFault::Edited),
            () if manifest.format_version > FORMAT_VERSION => Some(ManifestFault::NewerFormat),
            () if manifest.binding != binding(self.environment) => Some(ManifestFault::Foreign),
            () => None,
        };
        let record = Record::fold(
            self.folder.clone(),
            manifest,
            journal::entries(&journal),
            fault,
        );
        Ok(Record {
            overflow: self.shelves.overflow(STORED).cloned(),
            ..record
        })
    }

    /// Adds to the journal, and says where the events are kept.
    pub(crate) fn record(&self, events: impl IntoIterator<Item = Event>) -> Result<Shelf, Error> {
        self.shelves
            .write(JOURNAL, journal::lines(events).as_bytes())
    }

    /// Keeps the protected list that is in force as the run starts.
    pub(crate) fn save_protected(&self) -> Result<(), Error> {
        let list =
            serde_json::json!({ "version": 1, "protected": self.environment.config()?.protected });
        self.shelves
            .write(PROTECTED, format!("{list:#}\n").as_bytes())
            .map(drop)
    }

    /// From here until [`Session::conclude`], a crash leaves a mark for the next command. Only under the lock.
    pub(crate) fn begin(&self) -> Result<Record, Error> {
        self.shelves.write(UNSETTLED, b"")?;
        self.settled()
    }

    /// Whether [`Session::conclude`] has work to do.
    pub(crate) fn is_unconcluded(&self) -> bool {
        self.shelves.has(UNSETTLED) || self.shelves.can_gather(STORED)
    }

    /// Makes the audit whole, as far as there is room. What is left over is done by a later command. Only under the lock.
    pub(crate) fn conclude(&self, context: Context<'_>) -> Result<Record, Error> {
        let mut record = self.settled()?;
        let finish = |record: &Record| {
            if self.shelves.can_gather(STORED) {
                self.shelves.gather(STORED)?;
            }
            if self.shelves.overflow(STORED).is_some() {
                return Err(ErrorKind::StorageFull.into());
            }
            if !record.outcomes.is_empty() {
                self.render(context, record)?;
            }
            if record.open_intents.is_empty() {
                self.shelves.remove(Some(UNSETTLED))
            } else {
                Ok(())
            }
        };
        if let Err(error) = finish(&record) {
            tracing::debug!(%error, run = self.name, "the audit is not concluded yet");
        }
        record.overflow = self.shelves.overflow(STORED).cloned();
        Ok(record)
    }

    /// The run, with what the disk says of each open intent written down for good.
    fn settled(&self) -> Result<Record, Error> {
        let mut record = self.read()?;
        let results = record.close_intents(&self.environment.bounds);
        if !results.is_empty() {
            self.record(results)?;
        }
        Ok(record)
    }

    /// Writes the table and the reports afresh.
    fn render(&self, context: Context<'_>, record: &Record) -> io::Result<()> {
        let table = table::render(record, context.narrator)?;
        let is_redacted = self
            .environment
            .config()
            .is_ok_and(|config| config.audit.redact_home);
        let [home, tilde] = [self.environment.folders.home.as_path(), Path::new("~")]
            .map(|it| crate::shown(&it.join("")));
        let redacted = |text: String| {
            if is_redacted {
                text.replace(&home, &tilde)
            } else {
                text
            }
        };
        let (report, page) = (
            context.narrator.report(record),
            context.narrator.page(record, &redacted),
        );
        for (name, text) in [
            (TABLE, redacted(table)),
            (REPORT, redacted(report)),
            (PAGE, page),
        ] {
            self.environment
                .with_room(|| write_whole(&self.folder.join(name), text.as_bytes()))?;
        }
        Ok(())
    }

    pub(crate) fn discard(&self) -> io::Result<()> {
        self.shelves.remove(None)
    }

    /// Copies the run's folder into `destination`, and returns the copy. It overwrites nothing.
    pub fn export(&self, destination: &Path) -> Result<PathBuf, Error> {
        let copy = destination.join(&self.name);
        let copied = || {
            if !self
                .environment
                .bounds
                .contains(&cleanup_disk::with_links_followed(&copy))
            {
                return Err(ErrorKind::PermissionDenied.into());
            }
            if copy.exists() {
                return Err(ErrorKind::AlreadyExists.into());
            }
            cleanup_disk::create_private_folders(&copy)?;
            // fs_extra follows links, which is harmless only because we wrote this folder ourselves.
            let contents = fs_extra::dir::CopyOptions::new().content_only(true);
            fs_extra::dir::copy(&self.folder, &copy, &contents).map_err(io::Error::other)
        };
        copied().map_err(Error::writing(&copy))?;
        Ok(copy)
    }
}
