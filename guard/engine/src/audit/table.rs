//! `deleted.csv`: a row for every item, and for every file of a set.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Fate, Key, Outcome, Record};
use crate::manifest::Manifest;
use crate::{Narrator, SpelledPath, inert, shown};

const COLUMNS: [&str; 11] = [
    "timestamp",
    "tier",
    "path",
    "bytes",
    "files",
    "disposition",
    "result",
    "error",
    "rule",
    "location",
    "names",
];
/// Without it Excel reads the file in the system's code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(super) fn code(value: impl Serialize) -> String {
    serde_json::json!(value)
        .as_str()
        .unwrap_or_default()
        .to_owned()
}

fn cell(text: &str) -> String {
    // A spreadsheet would run these as a formula.
    let guard = if text.starts_with(['=', '+', '-', '@']) {
        "'"
    } else {
        ""
    };
    format!("{guard}{}", inert(text))
}

pub(super) fn render(record: &Record, narrator: &dyn Narrator) -> io::Result<String> {
    let mut table = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    table.write_record(COLUMNS)?;
    for (item_index, item) in record.manifest.items.iter().enumerate() {
        for (target_index, target) in item.targets.iter().enumerate() {
            let key = Key {
                item: item_index,
                target: target_index,
            };
            let at = record
                .outcomes
                .get(&key)
                .map(|(at, _)| *at)
                .or(record.manifest.planned_at);
            let Outcome {
                fate,
                cause,
                location,
                ..
            } = record.outcome_of(key);
            let row = [
                at.map(|at| format!("{at:.0}")).unwrap_or_default(),
                code(item.tier),
                shown(&target.path),
                if item.size_is_unknown {
                    String::new()
                } else {
                    target.bytes.to_string()
                },
                target.files.to_string(),
                code(item.disposition),
                code(fate),
                cause
                    .map(|cause| narrator.explain(&cause))
                    .unwrap_or_default(),
                item.rule.clone(),
                location
                    .map(|location| shown(&location))
                    .unwrap_or_default(),
                item.labels().join(", "),
            ];
            table.write_record(row.map(|text| cell(&text)))?;
        }
    }
    String::from_utf8(
        table
            .into_inner()
            .map_err(csv::IntoInnerError::into_error)?,
    )
    .map_err(io::Error::other)
}

/// What a table of v1 says of its manifest's items. v1 has no journal.
pub(super) fn read_legacy(path: &Path, manifest: &Manifest) -> BTreeMap<Key, (Timestamp, Outcome)> {
    #[derive(Deserialize)]
    struct Row {
        timestamp: String,
        path: SpelledPath,
        result: Fate,
    }
    let rows = csv::Reader::from_path(path)
        .into_iter()
        .flat_map(|table| table.into_deserialize::<Row>().flatten());
    let rows: HashMap<SpelledPath, Row> = rows.map(|row| (row.path.clone(), row)).collect();
    let outcome = |(item, row): (usize, &Row)| {
        (
            Key { item, target: 0 },
            (row.timestamp.parse().unwrap_or_default(), row.result.into()),
        )
    };
    manifest
        .items
        .iter()
        .enumerate()
        .filter_map(|(index, it)| Some((index, rows.get(&it.path)?)))
        .map(outcome)
        .collect()
}
