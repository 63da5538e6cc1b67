use std::path::Path;

use cleanup_engine::audit::{Fate, Record, Stage, history};
use cleanup_engine::disk::{Presence, with_parents_followed};
use cleanup_engine::{Error, SpelledPath};
use serde_json::{Value, json};

use super::arguments::GivenPath;
use super::{Call, Effect, Reply, Tool};
use crate::words::{Lang, named, quoted, say, size};

#[derive(clap::Args, serde::Deserialize, schemars::JsonSchema)]
pub struct History {
    path: Option<GivenPath>,
}

impl Tool for History {
    const NAME: &str = "history";
    const EFFECT: Effect = Effect::Reads;
    type Output = serde_json::Value;

    fn run(self, call: &mut Call<'_>) -> Result<Reply, Error> {
        let lang = call.lang;
        let wanted = self
            .path
            .map(|path| path.absolute(call.environment))
            .transpose()?;
        let wanted = wanted.as_deref().map(with_parents_followed);
        let (mut sessions, mut lines) = (Vec::new(), Vec::new());
        for (session, record) in history(call.environment)? {
            let (mut row, summary) = match &record {
                Ok(record) => run_summary(lang, record),
                Err(error) => {
                    let error = lang.diagnostic(error).error;
                    (json!({ "state": "unreadable", "error": error }), error)
                }
            };
            row["session"] = json!(session);
            let mut run_lines = vec![format!("{}  {summary}", quoted(&session))];
            if let (Some(path), Ok(record)) = (&wanted, &record) {
                let (taken, taken_lines) = taken(lang, record, path);
                if taken.is_empty() {
                    continue;
                }
                row["taken"] = taken.into();
                run_lines.extend(taken_lines);
            }
            sessions.push(row);
            lines.extend(run_lines);
        }
        lines.extend(sessions.is_empty().then(|| match &wanted {
            Some(path) => say!(lang, "history-none-took", path = named(path)),
            None => say!(lang, "history-empty"),
        }));
        Ok(Reply::done(json!({ "sessions": sessions }), lines))
    }
}

pub fn run_summary(lang: Lang, record: &Record) -> (Value, String) {
    let (manifest, restorable) = (&record.manifest, record.restorable().count());
    let stage = match record.stage {
        Stage::Planned => say!(lang, "stage-planned"),
        Stage::Expired => say!(lang, "stage-expired"),
        Stage::Unfinished => say!(lang, "stage-unfinished"),
        Stage::Applied => say!(lang, "stage-applied"),
        Stage::Legacy => say!(lang, "stage-legacy"),
    };
    let row = json!({
        "state": record.stage,
        "plannedAt": manifest.planned_at,
        "items": manifest.items.len(),
        "estimatedBytes": manifest.estimated_bytes,
        "restorable": restorable,
    });
    let (count, total) = (manifest.items.len(), size(manifest.estimated_bytes));
    (
        row,
        say!(
            lang,
            "history-row",
            stage = stage,
            count = count,
            size = total,
            restorable = restorable
        ),
    )
}

/// What the run took at, above or under `path`, and what became of it.
fn taken(lang: Lang, record: &Record, path: &Path) -> (Vec<Value>, Vec<String>) {
    let row = |key| {
        let (target, outcome): (&SpelledPath, _) = (record.path_of(key), record.outcome_of(key));
        let has_left_trash =
            record.slots.contains_key(&key) && record.presence_in_trash(key) == Presence::Absent;
        let (fate, location) = if has_left_trash {
            (Fate::Gone, None)
        } else {
            (outcome.fate, outcome.location)
        };
        (
            json!({ "path": target, "result": fate, "location": location }),
            format!("  {}  {}", named(target), lang.fate(fate)),
        )
    };
    record.that_took(path).map(row).unzip()
}
