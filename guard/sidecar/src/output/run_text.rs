//! The sentences about a run that both the tools and the review page show.

use std::path::{Path, PathBuf};

use cleanup_engine::Environment;
use cleanup_engine::audit::Narrator;
use cleanup_engine::model::{Item, Manifest};
use cleanup_engine::run::{Notice, PurgeFailure, RunReport};

use crate::words::{Diagnostic, Lang, named, own_command, quoted, say};

/// The command with which a person applies `manifest` at their terminal.
pub fn apply_command(environment: &Environment, manifest: &Manifest) -> String {
    let mut arguments = Vec::new();
    if manifest.held_in_memory {
        // No other process can open this manifest, so the command plans the same again.
        arguments.extend(["plan", "--apply"].map(Path::new));
        arguments.extend(manifest.items.iter().flat_map(Item::plan_arguments));
    } else {
        arguments.extend(["apply", &manifest.session].map(Path::new));
    }
    own_command(environment, &arguments)
}

/// Says why a run did nothing, if that is so.
///
/// For a restore or a purge, `undo_arguments` is the same request on the command line. It is
/// offered to a person who could not be asked.
pub fn why_nothing_was_done(
    environment: &Environment,
    lang: Lang,
    report: &RunReport,
    undo_arguments: Option<&[PathBuf]>,
) -> Option<Diagnostic> {
    let manifest = &report.record.manifest;
    let session = quoted(&manifest.session);
    Some(match report.notice? {
        Notice::AlreadyApplied => Diagnostic::new(
            say!(lang, "error-already-applied", session = session),
            say!(lang, "hint-plan-again"),
        ),
        Notice::NothingToDo => say!(lang, "error-nothing-to-do", session = session).into(),
        Notice::NoChannel => {
            let command = match undo_arguments {
                Some(arguments) => {
                    let arguments: Vec<&Path> = arguments.iter().map(PathBuf::as_path).collect();
                    own_command(environment, &arguments)
                }
                None => apply_command(environment, manifest),
            };
            let hint = match std::env::var_os("SSH_CONNECTION") {
                Some(_) => say!(lang, "hint-no-channel-remote", command = command),
                None => say!(lang, "hint-no-channel", command = command),
            };
            Diagnostic::new(say!(lang, "error-no-channel"), hint)
        }
    })
}

/// Says why the purge that followed an apply failed, if it did.
pub fn purge_failure(lang: Lang, report: &RunReport) -> Option<String> {
    let cause = match report.purge_failure.as_ref()? {
        PurgeFailure::Whole(error) => lang.diagnostic(error).error,
        PurgeFailure::Target(key, outcome) => {
            let cause = match &outcome.cause {
                Some(cause) => lang.explain(cause),
                None => lang.status(outcome.status),
            };
            format!("{}  {cause}", named(report.record.manifest.path_of(*key)))
        }
    };
    Some(say!(lang, "purge-failed", cause = cause))
}
