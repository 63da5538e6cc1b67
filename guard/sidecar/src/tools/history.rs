//! `history`: the earlier runs, or those among them that took a given path.

use std::path::Path;

use cleanup_engine::audit::{Record, history};
use cleanup_engine::disk::{Presence, with_parents_followed};
use cleanup_engine::model::{Status, TargetKey};
use cleanup_engine::{Error, SpelledPath};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments::GivenPath;
use super::{Call, Effect, Tool};
use crate::output::{Output, Reply, StageJson, StatusJson, path_text, run_text};
use crate::words::{Lang, named, quoted, say};

#[derive(clap::Args, Deserialize, JsonSchema)]
pub struct HistoryArguments {
    path: Option<GivenPath>,
}

#[derive(Serialize, JsonSchema)]
pub struct HistoryOutput {
    sessions: Vec<SessionJson>,
}

impl Output for HistoryOutput {}

#[derive(Serialize, JsonSchema)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum SessionJson {
    Readable {
        state: StageJson,
        planned_at: Option<String>,
        items: usize,
        estimated_bytes: u64,
        restorable: usize,
        session: String,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        taken: Vec<TakenJson>,
    },
    Unreadable {
        /// This is always `unreadable`.
        state: &'static str,
        error: String,
        session: String,
    },
}

impl SessionJson {
    fn readable(session: String, record: &Record, taken: &[Taken<'_>]) -> SessionJson {
        let manifest = &record.manifest;
        SessionJson::Readable {
            state: record.stage.into(),
            planned_at: manifest.planned_at.map(|time| time.to_string()),
            items: manifest.items.len(),
            estimated_bytes: manifest.estimated_bytes,
            restorable: record.restorable().count(),
            session,
            taken: taken.iter().map(TakenJson::from).collect(),
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct TakenJson {
    path: String,
    result: StatusJson,
    location: Option<String>,
}

impl From<&Taken<'_>> for TakenJson {
    fn from(taken: &Taken<'_>) -> TakenJson {
        TakenJson {
            path: path_text(taken.path),
            result: taken.status.into(),
            location: taken.location.as_deref().map(path_text),
        }
    }
}

impl Tool for HistoryArguments {
    const NAME: &str = "history";
    const EFFECT: Effect = Effect::Reads;
    type Output = HistoryOutput;

    fn run(self, call: &mut Call<'_>) -> Result<Reply<HistoryOutput>, Error> {
        let lang = call.lang;
        let wanted = match self.path {
            Some(path) => Some(with_parents_followed(&path.absolute(call.environment)?)),
            None => None,
        };

        let mut sessions = Vec::new();
        let mut lines = Vec::new();
        for (session, record) in history(call.environment)? {
            match record {
                Ok(record) => {
                    let keys = wanted.iter().flat_map(|path| record.that_took(path));
                    let taken: Vec<_> = keys.map(|key| Taken::new(&record, key)).collect();
                    if wanted.is_some() && taken.is_empty() {
                        continue;
                    }
                    lines.push(session_line(&session, &run_text::summary(lang, &record)));
                    lines.extend(taken.iter().map(|taken| taken.line(lang)));
                    sessions.push(SessionJson::readable(session, &record, &taken));
                }
                Err(error) => {
                    let error = lang.diagnostic(&error).error;
                    lines.push(session_line(&session, &error));
                    sessions.push(SessionJson::Unreadable {
                        state: "unreadable",
                        error,
                        session,
                    });
                }
            }
        }

        if sessions.is_empty() {
            lines.push(match &wanted {
                Some(path) => say!(lang, "history-none-took", path = named(path)),
                None => say!(lang, "history-empty"),
            });
        }
        Ok(Reply::done(HistoryOutput { sessions }, lines))
    }
}

fn session_line(session: &str, summary: &str) -> String {
    format!("{}  {summary}", quoted(session))
}

/// Something that a run took at, above or under the given path, and where it is now.
struct Taken<'a> {
    path: &'a Path,
    status: Status,
    location: Option<SpelledPath>,
}

impl Taken<'_> {
    fn new(record: &Record, key: TargetKey) -> Taken<'_> {
        let path = record.manifest.path_of(key);
        let has_left_trash =
            record.slots.contains_key(&key) && record.presence_in_trash(key) == Presence::Absent;
        if has_left_trash {
            return Taken {
                path,
                status: Status::Gone,
                location: None,
            };
        }
        let outcome = record.outcome_of(key);
        Taken {
            path,
            status: outcome.status,
            location: outcome.location,
        }
    }

    fn line(&self, lang: Lang) -> String {
        format!("  {}  {}", named(self.path), lang.status(self.status))
    }
}
