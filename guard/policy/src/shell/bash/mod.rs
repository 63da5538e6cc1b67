//! The bash front end, which also stands for zsh, dash and Git Bash. It runs nothing.
//!
//! A script goes through these steps:
//!
//! 1. [`parse`] builds the tree in [`syntax`], with [`compound`], [`redirects`], [`words`] and
//!    [`dollar`] for parts of the grammar. At syntax that those shells could read differently it
//!    stops, and the script is blocked.
//! 2. [`evaluate`] and [`control_flow`] follow every path through the tree. They carry a
//!    [`BashState`]: what is known of the working folder and the variables. Where two paths meet,
//!    only what holds on both is kept.
//! 3. [`expand`] turns each command's words into [`Value`]s, with [`braces`], [`tilde`],
//!    [`substitute`] and [`globs`]. What cannot be known yet becomes an unknown piece of the value.
//! 4. [`builtins`] follows the commands that change the shell itself, such as `cd`. Every other
//!    call goes to [`super::programs`].
//!
//! So in `cd logs; rm *.log`, `rm` is judged with one pattern and two possible folders, because the
//! `cd` may fail.

mod braces;
mod builtins;
mod compound;
mod control_flow;
mod cursor;
mod dollar;
mod evaluate;
mod expand;
mod globs;
mod parse;
mod redirects;
mod state;
mod substitute;
mod syntax;
mod tilde;
mod words;

use super::analysis::Analysis;
use super::call::Cwd;
use super::value::Value;
use state::BashState;

/// The kind of shell that will read a script.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// Bash or zsh, started for this script.
    Bash,
    /// A shell that stays open between commands, where `!` may recall history.
    Interactive,
    /// `sh`, which may be dash, and reads bash's extensions as something else.
    Posix,
}

/// Judges the command that a host is about to hand to its shell.
pub fn run(analysis: &mut Analysis<'_>, script: &str, cwd: &Cwd) {
    // The folder is unknown only in a shell that stays open.
    let dialect = if cwd.candidates().is_some() {
        Dialect::Bash
    } else {
        Dialect::Interactive
    };
    run_in(analysis, script, dialect, BashState::new(cwd.clone()));
}

/// Judges `bash -c script arguments...`.
pub(super) fn run_child(
    analysis: &mut Analysis<'_>,
    script: &str,
    dialect: Dialect,
    arguments: &[Value],
    cwd: &Cwd,
) {
    let state = BashState::new(cwd.clone()).with_arguments(arguments);
    analysis.nested(|analysis| run_in(analysis, script, dialect, state));
}

fn run_in(analysis: &mut Analysis<'_>, script: &str, dialect: Dialect, state: BashState) {
    if !analysis.begin(script) {
        return;
    }
    let parsed = parse::script(script, dialect, analysis.level());
    if analysis.report_parse_failure(script, parsed.failure) {
        evaluate::script(analysis, &parsed.understood, state);
    }
}

// These tests compare our reading with a real shell's.
#[cfg(all(test, target_os = "linux"))]
mod tests;
