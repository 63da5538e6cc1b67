//! The one shape in which every tool about a run answers.

use std::path::PathBuf;

use cleanup_engine::audit::{Fate, Row, Shelf, Stage};
use cleanup_engine::manifest::Manifest;
use cleanup_engine::run::{self, Notice, PurgeFailure};
use cleanup_engine::{Narrator, SpelledPath};
use serde_json::{Value, json};

use super::plan::apply_command;
use super::{Call, Reply};
use crate::Exit;
use crate::words::{Diagnostic, Lang, named, own_command, privilege_hint, quoted, say, size};

pub fn reply(call: &Call<'_>, report: &run::Report, diagnostic: Option<Diagnostic>) -> Reply {
    let (lang, record) = (call.lang, &report.record);
    let rows = record.rows_of(report.outcomes.iter().cloned());
    let hints = hints(call, report, &rows);
    let row = |row: &Row<'_>| {
        let item = row.item;
        let mut json = json!({ "id": item.id, "path": item.path, "tier": item.tier, "bytes": item.bytes, "files": item.files });
        json["result"] = json!(row.outcome.fate);
        let optional = [
            ("error", json!(lang.detail(row))),
            ("location", json!(row.outcome.location)),
            (
                "names",
                json!(Some(item.labels()).filter(|names| !names.is_empty())),
            ),
            ("sizeIsUnknown", json!(item.size_is_unknown.then_some(true))),
            ("freedBytes", json!(row.outcome.freed_bytes)),
            (
                "counts",
                json!((item.targets.len() > 1).then_some(&row.counts)),
            ),
        ];
        optional
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .for_each(|(key, value)| json[key] = value);
        json
    };
    let if_recorded = |bytes: u64| (record.stage != Stage::Legacy).then_some(bytes);
    let json = json!({
        "session": record.manifest.session,
        "state": record.stage,
        "estimatedBytes": record.manifest.estimated_bytes,
        "trashedBytes": record.trashed_bytes().and_then(if_recorded),
        "removedBytes": if_recorded(record.removed_bytes()),
        "freeBefore": report.free.before,
        "freeAfter": report.free.after,
        "after": record.needs_afterwards(),
        "unseenProcesses": record.has_unseen_processes,
        "message": diagnostic.as_ref().map(|diagnostic| diagnostic.text(lang)).or(purge_failure(lang, report)),
        "hints": hints,
        "auditDir": SpelledPath::text_of(&record.folder),
        "items": rows.iter().map(row).collect::<Value>(),
    });

    let mut lines = Vec::new();
    for row in &rows {
        let measured = row
            .outcome
            .freed_bytes
            .or((record.stage == Stage::Legacy).then_some(row.item.bytes));
        lines.push(format!(
            "{:?} {:>10} {}  {}",
            row.item.tier,
            measured.map_or_else(|| lang.item_size(row.item), size),
            lang.subject(row.item),
            lang.fate(row.outcome.fate)
        ));
        let restored_as = row
            .outcome
            .location
            .as_ref()
            .filter(|it| row.outcome.fate == Fate::Restored && **it != row.item.path);
        let notes = lang
            .detail(row)
            .into_iter()
            .chain(restored_as.map(|it| say!(lang, "restored-as", path = named(it))));
        lines.extend(notes.map(|note| format!("     {note}")));
    }
    if diagnostic.is_none() {
        lines.push(String::new());
        lines.extend(lang.figures(record, report.free));
        lines.extend(purge_failure(lang, report));
        lines.push(say!(lang, "report-audit", path = named(&record.folder)));
        lines.extend(hints);
    }
    let went_well = report
        .outcomes
        .iter()
        .filter(|(_, it)| it.fate.is_as_asked() || it.fate == Fate::Partial)
        .count();
    let exit = match () {
        () if diagnostic.is_some() || went_well == 0 => Exit::Nothing,
        () if report.purge_failure.is_some() => Exit::Partly,
        () if report
            .outcomes
            .iter()
            .all(|(_, outcome)| outcome.fate.is_as_asked()) =>
        {
            Exit::Done
        }
        () => Exit::Partly,
    };
    Reply {
        exit,
        diagnostic,
        ..Reply::done(json, lines)
    }
}

pub fn diagnostic(
    call: &Call<'_>,
    manifest: &Manifest,
    notice: Notice,
    undo: Option<Vec<PathBuf>>,
) -> Diagnostic {
    let (lang, session) = (call.lang, &manifest.session);
    match notice {
        Notice::AlreadyApplied => Diagnostic::new(
            say!(lang, "error-already-applied", session = quoted(session)),
            say!(lang, "hint-plan-again"),
        ),
        Notice::NothingToDo => say!(lang, "error-nothing-to-do", session = quoted(session)).into(),
        Notice::NoChannel => {
            let command = match undo {
                Some(words) => own_command(
                    call.environment,
                    &words.iter().map(AsRef::as_ref).collect::<Vec<_>>(),
                ),
                None => apply_command(call, manifest),
            };
            let hint = match std::env::var_os("SSH_CONNECTION") {
                Some(_) => say!(lang, "hint-no-channel-remote", command = command),
                None => say!(lang, "hint-no-channel", command = command),
            };
            let has_page = call.is_served && crate::review::offer(call.environment, lang, session);
            let hint = if has_page {
                say!(lang, "hint-review-opened", other = hint)
            } else {
                hint
            };
            Diagnostic::new(say!(lang, "error-no-channel"), hint)
        }
    }
}

/// What a page cannot see in the run itself: why nothing was done, or the first thing that did not go as asked.
pub fn shortfall(call: &Call<'_>, report: &run::Report) -> Option<String> {
    let (lang, record) = (call.lang, &report.record);
    let notice = report
        .notice
        .map(|notice| diagnostic(call, &record.manifest, notice, None).body(lang));
    let (key, outcome) = match report
        .outcomes
        .iter()
        .find(|(_, outcome)| !outcome.fate.is_as_asked())
    {
        Some(first) if notice.is_none() => first,
        Some(_) | None => return notice.or(purge_failure(lang, report)),
    };
    Some(format!(
        "{}  {}",
        named(record.path_of(*key)),
        lang.fate(outcome.fate)
    ))
}

fn purge_failure(lang: Lang, report: &run::Report) -> Option<String> {
    let cause = match report.purge_failure.as_ref()? {
        PurgeFailure::Whole(error) => lang.diagnostic(error).error,
        PurgeFailure::Target(key, outcome) => {
            let cause = outcome
                .cause
                .as_ref()
                .map_or_else(|| lang.fate(outcome.fate), |cause| lang.explain(cause));
            format!("{}  {cause}", named(report.record.path_of(*key)))
        }
    };
    Some(say!(lang, "purge-failed", cause = cause))
}

fn hints(call: &Call<'_>, report: &run::Report, rows: &[Row<'_>]) -> Vec<String> {
    let (lang, record) = (call.lang, &report.record);
    let command = |words: &[&str]| {
        own_command(
            call.environment,
            &words
                .iter()
                .chain([&&*record.manifest.session])
                .map(AsRef::as_ref)
                .collect::<Vec<_>>(),
        )
    };
    let that_met = |fate: Fate| {
        rows.iter()
            .filter(move |row| row.counts.contains_key(&fate))
            .map(|row| row.item)
    };
    let has_left_some = !record.outcomes.is_empty()
        && record.fault.is_none()
        && record.left_in_place().next().is_some();
    let hints = [
        record.overflow.as_ref().map(|shelf| match shelf {
            Shelf::Folder(folder) => say!(lang, "hint-audit-elsewhere", path = named(folder)),
            Shelf::Memory => say!(lang, "hint-audit-in-memory"),
        }),
        record.restorable().next().map(|_| {
            say!(
                lang,
                "hint-trash",
                restore = command(&["restore"]),
                purge = command(&["purge"])
            )
        }),
        that_met(Fate::SkippedExists).next().map(|_| {
            say!(
                lang,
                "hint-beside",
                command = command(&["restore", "--beside"])
            )
        }),
        has_left_some.then(|| say!(lang, "hint-retry", command = command(&["plan", "--retry"]))),
        privilege_hint(
            lang,
            call.environment,
            that_met(Fate::NeedsPrivilege).filter(|item| item.path.exists()),
        ),
    ];
    hints.into_iter().flatten().collect()
}
