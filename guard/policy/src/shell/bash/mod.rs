//! The bash front end: a strict parser, and an evaluator that follows every branch and runs nothing.

mod braces;
mod builtins;
mod compound;
mod cursor;
mod evaluate;
mod expand;
mod parse;
mod redirects;
mod state;
mod syntax;
mod words;

use super::analysis::Analysis;
use super::call::Cwd;
use super::value::Value;
use state::State;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// Bash or zsh, started for this script.
    Bash,
    /// A shell that lives on, where `!` may recall history.
    Interactive,
    /// `sh`, which may be dash, and reads bash's extensions as something else.
    Posix,
}

/// Judges the command that a host is about to hand to its shell.
pub fn run(analysis: &mut Analysis<'_>, script: &str, cwd: &Cwd) {
    let dialect = if cwd.candidates().is_some() {
        Dialect::Bash
    } else {
        Dialect::Interactive
    };
    run_in(analysis, script, dialect, State::new(cwd.clone()));
}

/// Judges `bash -c script arguments...`.
pub(super) fn run_child(
    analysis: &mut Analysis<'_>,
    script: &str,
    dialect: Dialect,
    arguments: &[Value],
    cwd: &Cwd,
) {
    let state = State::new(cwd.clone()).with_arguments(arguments);
    analysis.nested(|analysis| run_in(analysis, script, dialect, state));
}

fn run_in(analysis: &mut Analysis<'_>, script: &str, dialect: Dialect, state: State) {
    if !analysis.begin(script) {
        return;
    }
    let parsed = parse::script(script, dialect, analysis.level());
    if analysis.report_parse_failure(script, parsed.stop) {
        evaluate::script(analysis, &parsed.understood, state);
    }
}

// They compare us with the real shell.
#[cfg(all(test, target_os = "linux"))]
mod tests;
