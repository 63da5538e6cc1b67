//! `deleted.csv` has a row for every item, and for every file of a set.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::Path;

use jiff::Timestamp;
use serde::Deserialize;

use super::{Narrator, Record};
use crate::model::{Manifest, Outcome, SpelledPath, Status, Target, TargetKey, inert, shown};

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
/// Without this mark, Excel reads the file in the system's code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(super) fn render(record: &Record, narrator: &dyn Narrator) -> io::Result<String> {
    let mut table = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    table.write_record(COLUMNS)?;
    for key in record.manifest.keys() {
        if let Some(target) = record.manifest.target(key) {
            let row = row_of(record, key, target, narrator);
            table.write_record(row.map(|text| cell(&text)))?;
        }
    }
    let bytes = table
        .into_inner()
        .map_err(csv::IntoInnerError::into_error)?;
    String::from_utf8(bytes).map_err(io::Error::other)
}

fn row_of(
    record: &Record,
    key: TargetKey,
    target: &Target,
    narrator: &dyn Narrator,
) -> [String; COLUMNS.len()] {
    let item = &record.manifest.items[key.item];
    let outcome = record.outcome_of(key);
    let acted_at = record.outcomes.get(&key).map(|(at, _)| *at);
    let time = acted_at.or(record.manifest.planned_at);
    let bytes = (!item.size_is_unknown).then_some(target.bytes);
    [
        time.map(|time| format!("{time:.0}")).unwrap_or_default(),
        format!("{:?}", item.tier),
        shown(&target.path),
        bytes.map(|bytes| bytes.to_string()).unwrap_or_default(),
        target.files.to_string(),
        item.disposition.code().into(),
        outcome.status.code().into(),
        outcome
            .cause
            .map(|cause| narrator.explain(&cause))
            .unwrap_or_default(),
        item.rule().into(),
        outcome
            .location
            .map(|location| shown(&location))
            .unwrap_or_default(),
        item.labels().join(", "),
    ]
}

fn cell(text: &str) -> String {
    // A spreadsheet would run text that starts so as a formula.
    if text.starts_with(['=', '+', '-', '@']) {
        format!("'{}", inert(text))
    } else {
        inert(text)
    }
}

#[derive(Deserialize)]
struct LegacyRow {
    timestamp: String,
    path: SpelledPath,
    result: Status,
}

/// Returns what a table of v1 says of its manifest's items. Rows that cannot be read are passed
/// over.
pub(super) fn read_legacy(
    path: &Path,
    manifest: &Manifest,
) -> BTreeMap<TargetKey, (Timestamp, Outcome)> {
    let Ok(table) = csv::Reader::from_path(path) else {
        return BTreeMap::new();
    };
    let rows = table.into_deserialize::<LegacyRow>().flatten();
    let by_path: HashMap<SpelledPath, LegacyRow> =
        rows.map(|row| (row.path.clone(), row)).collect();

    let mut outcomes = BTreeMap::new();
    for (index, item) in manifest.items.iter().enumerate() {
        if let Some(row) = by_path.get(&item.path) {
            let key = TargetKey {
                item: index,
                target: 0,
            };
            let time = row.timestamp.parse().unwrap_or_default();
            outcomes.insert(key, (time, row.result.into()));
        }
    }
    outcomes
}
