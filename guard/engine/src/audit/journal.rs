//! `journal.jsonl` has one event a line, and is only ever appended to.
//!
//! It is a stored format: cases are added, and never renamed.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::model::{Act, Outcome, SpelledPath, TargetKey};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(
    tag = "event",
    rename_all = "snake_case",
    rename_all_fields = "camelCase"
)]
pub enum Event {
    /// The first line holds the SHA-256 of `manifest.json`.
    Planned { sha256: String },
    Question {
        text: String,
        items: Vec<String>,
        /// The label of each part that the person could leave out.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        ticks: Vec<String>,
    },
    Answer {
        yes: bool,
        /// The ids of the items that the person left out of their yes.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        unticked: Vec<String>,
    },
    /// This is durable before the act begins. `to` is where a move will put the target.
    Intent {
        act: Act,
        key: TargetKey,
        path: SpelledPath,
        to: Option<SpelledPath>,
    },
    Result {
        act: Act,
        key: TargetKey,
        path: SpelledPath,
        outcome: Outcome,
    },
    Finished {
        free: FreeSpace,
        has_unseen_processes: bool,
    },
}

/// The free bytes on the file systems of a manifest, each counted once. `None` is unknown.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct FreeSpace {
    pub before: Option<u64>,
    pub after: Option<u64>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct JournalLine {
    pub at: Timestamp,
    #[serde(flatten)]
    pub event: Event,
}

/// Returns the lines that record `events` as happening now.
pub(super) fn write(events: impl IntoIterator<Item = Event>) -> String {
    let mut text = String::new();
    for event in events {
        let line = JournalLine {
            at: Timestamp::now(),
            event,
        };
        text += &serde_json::to_string(&line).expect("an event has only text for keys");
        text.push('\n');
    }
    text
}

/// Reads a journal. It passes over a half-written line, and over events from a later release.
pub(super) fn read(journal: &[u8]) -> impl Iterator<Item = JournalLine> {
    let lines = journal.split(|&byte| byte == b'\n');
    lines.filter_map(|line| serde_json::from_slice(line).ok())
}
