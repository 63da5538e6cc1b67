//! Runs the programs that `doctor` asks, and checks a host's version.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::Duration;

use cleanup_engine::disk::program::{Invocation, ProgramOutput};
use cleanup_engine::inert;

use super::check::Diagnosis;
use crate::hosts::HookHost;
use crate::words::{Lang, say};

const TIME_LIMIT: Duration = Duration::from_secs(30);

/// Prepares to run `program` as a host would, with all of our variables.
pub fn invocation_of(program: impl Into<PathBuf>) -> Invocation {
    Invocation::inheriting(program, TIME_LIMIT)
}

/// Runs a program with one short line of input. An error is the cause, in words.
pub fn output_of(program: &Invocation, line: &str, lang: Lang) -> Result<ProgramOutput, String> {
    program
        .run_in_foreground(format!("{line}\n").as_bytes())
        .map_err(|error| match error.kind() {
            ErrorKind::TimedOut => say!(lang, "doctor-no-answer"),
            _ => lang.io_cause(&error),
        })
}

pub fn host_version(host: HookHost, lang: Lang) -> Diagnosis {
    match &host.definition().tried_version {
        Some(tried) => compare_version(host.name(), host.title(), tried, lang),
        None => Diagnosis::unknown(say!(lang, "doctor-never-tried", host = host.title())),
    }
}

/// Warns if `command` is older than the version that was `tried`.
pub fn compare_version(command: &str, title: &str, tried: &str, lang: Lang) -> Diagnosis {
    let Some(version) = installed_version(command, lang) else {
        return Diagnosis::unknown(say!(lang, "doctor-no-version", command = command));
    };
    let detail = say!(
        lang,
        "doctor-version",
        host = title,
        version = inert(&version),
        tried = tried
    );
    if leading_numbers(&version) < leading_numbers(tried) {
        Diagnosis::warning(detail)
    } else {
        Diagnosis::ok(detail)
    }
}

/// The first word that looks like `1.2.3` in what `command --version` prints.
fn installed_version(command: &str, lang: Lang) -> Option<String> {
    let program = which::which(command).ok()?;
    let output = output_of(&invocation_of(program).with(["--version"]), "", lang).ok()?;
    String::from_utf8_lossy(&output.stdout)
        .split_whitespace()
        .find(|word| leading_numbers(word).len() >= 3)
        .map(str::to_owned)
}

fn leading_numbers(version: &str) -> Vec<u64> {
    version
        .split(['.', '-'])
        .map_while(|part| part.parse().ok())
        .collect()
}
