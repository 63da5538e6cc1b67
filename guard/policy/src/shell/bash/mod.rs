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

use super::call::Cwd;
use super::inquiry::Inquiry;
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
pub fn run(inquiry: &mut Inquiry<'_>, script: &str, cwd: &Cwd) {
    let dialect = if cwd.candidates().is_some() {
        Dialect::Bash
    } else {
        Dialect::Interactive
    };
    run_in(inquiry, script, dialect, State::new(cwd.clone()));
}

/// Judges `bash -c script arguments...`.
pub(super) fn run_child(
    inquiry: &mut Inquiry<'_>,
    script: &str,
    dialect: Dialect,
    arguments: &[Value],
    cwd: &Cwd,
) {
    let state = State::new(cwd.clone()).with_arguments(arguments);
    inquiry.nested(|inquiry| run_in(inquiry, script, dialect, state));
}

fn run_in(inquiry: &mut Inquiry<'_>, script: &str, dialect: Dialect, state: State) {
    if !inquiry.begin(script) {
        return;
    }
    let parsed = parse::script(script, dialect, inquiry.level());
    if inquiry.goes_on_after(script, parsed.stop) {
        evaluate::script(inquiry, &parsed.understood, state);
    }
}

// They compare us with the real shell.
#[cfg(all(test, target_os = "linux"))]
mod tests;
