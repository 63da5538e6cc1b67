//! `journal.jsonl`: one event a line, only ever appended. A stored format: cases are added, never renamed.

use std::io;
use std::path::Path;

use cleanup_disk::Holder;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::FreeSpace;
use crate::{Error, SpelledPath};

/// A target, by its place in the manifest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key {
    pub item: usize,
    pub target: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Act {
    Trash,
    Delete,
    Restore,
    Purge,
    /// Another program removes it from its own store.
    Delegate,
}

/// The contract's `result`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Trashed,
    Deleted,
    Restored,
    Purged,
    Declined,
    SkippedChanged,
    SkippedLocked,
    SkippedProtected,
    SkippedExists,
    NeedsPrivilege,
    Gone,
    Partial,
    NotAttempted,
    Failed,
}

/// Why something did not go as asked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "code", rename_all = "snake_case")]
pub enum Cause {
    /// Another file has its name now, or a parent has become a link.
    Replaced,
    ContentsChanged,
    /// Its tier is stricter now.
    Stricter {
        rule: String,
        evidence: SpelledPath,
    },
    InUse {
        process: Holder,
    },
    /// The trash that it was planned for is no longer there, or there is one now.
    TrashChanged,
    /// The copy that was to stay is gone, differs, or is this very file.
    NoEqualCopy {
        keeper: SpelledPath,
    },
    /// The copy that was to stay lies in a cache or the like.
    KeeperMayGo {
        keeper: SpelledPath,
    },
    /// Its volume is not mounted.
    VolumeAway,
    ReadOnlyVolume,
    /// The place where it was, or was to go, cannot be looked into.
    CannotLook,
    /// No disk had room for the intent.
    NoRoom,
    NoChannel,
    Interrupted,
    /// A chore that would not be planned now, with the reason as it was worded.
    HeldBack {
        why: String,
    },
    /// It would not, or could not.
    Owner {
        said: String,
    },
    Unanswered {
        source: SpelledPath,
        number: Option<i32>,
        message: String,
    },
    OtherEngine,
    OutOfTime,
    StillThere,
    Unverified,
    System {
        number: Option<i32>,
        message: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    #[serde(rename = "result")]
    pub fate: Fate,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    /// Where it is now, when it was moved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<SpelledPath>,
    /// The disk bytes that a removal was measured to free.
    #[serde(rename = "freedBytes", skip_serializing_if = "Option::is_none")]
    pub freed_bytes: Option<u64>,
    /// The disk bytes of a cache that had changed by the time that it was moved.
    #[serde(rename = "movedBytes", skip_serializing_if = "Option::is_none")]
    pub moved_bytes: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(
    tag = "event",
    rename_all = "snake_case",
    rename_all_fields = "camelCase"
)]
pub enum Event {
    /// The SHA-256 of `manifest.json`.
    Planned {
        sha256: String,
    },
    Question {
        text: String,
        items: Vec<String>,
    },
    Answer {
        yes: bool,
    },
    /// Durable before the act. `to` is where a move will put it.
    Intent {
        act: Act,
        key: Key,
        path: SpelledPath,
        to: Option<SpelledPath>,
    },
    Result {
        act: Act,
        key: Key,
        path: SpelledPath,
        outcome: Outcome,
    },
    Finished {
        free: FreeSpace,
        has_unseen_processes: bool,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Entry {
    pub at: Timestamp,
    #[serde(flatten)]
    pub event: Event,
}

impl Fate {
    /// The name in JSON and CSV.
    pub fn code(self) -> String {
        super::table::code(self)
    }

    /// Whether it is what the person chose.
    pub fn is_as_asked(self) -> bool {
        matches!(
            self,
            Fate::Trashed | Fate::Deleted | Fate::Restored | Fate::Purged | Fate::Declined
        )
    }

    pub fn because(self, cause: Cause) -> Outcome {
        Outcome {
            cause: Some(cause),
            ..self.into()
        }
    }

    pub fn at(self, location: &Path) -> Outcome {
        Outcome {
            location: Some(location.to_owned().into()),
            ..self.into()
        }
    }
}

impl From<Fate> for Outcome {
    fn from(fate: Fate) -> Outcome {
        Outcome {
            fate,
            cause: None,
            location: None,
            freed_bytes: None,
            moved_bytes: None,
        }
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Cause {
        Cause::System {
            number: error.raw_os_error(),
            message: error.to_string(),
        }
    }
}

impl From<io::Error> for Outcome {
    fn from(error: io::Error) -> Outcome {
        match error.kind() {
            io::ErrorKind::NotFound => Fate::Gone.into(),
            io::ErrorKind::NotADirectory => Fate::SkippedChanged.because(Cause::Replaced),
            io::ErrorKind::PermissionDenied => Fate::NeedsPrivilege.because(error.into()),
            io::ErrorKind::ResourceBusy => Fate::SkippedLocked.because(error.into()),
            _ => Fate::Failed.because(error.into()),
        }
    }
}

impl From<Error> for Outcome {
    fn from(error: Error) -> Outcome {
        match error {
            Error::Interrupted => Fate::NotAttempted.because(Cause::Interrupted),
            error => Fate::Failed.because(io::Error::other(error).into()),
        }
    }
}

pub(super) fn lines(events: impl IntoIterator<Item = Event>) -> String {
    let line = |event| {
        serde_json::json!(Entry {
            at: Timestamp::now(),
            event
        })
        .to_string()
            + "\n"
    };
    events.into_iter().map(line).collect()
}

/// Passes over a half-written line, and events from a later release.
pub(super) fn entries(journal: &[u8]) -> impl Iterator<Item = Entry> {
    journal
        .split(|&byte| byte == b'\n')
        .filter_map(|line| serde_json::from_slice(line).ok())
}
