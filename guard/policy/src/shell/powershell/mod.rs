//! The PowerShell front end, for versions 5.1 and 7. It runs nothing.
//!
//! A script goes through these steps:
//!
//! 1. [`statements`] builds the tree in [`syntax`], with [`expressions`], [`words`] and [`strings`]
//!    for parts of the grammar. At anything it does not know it stops, and the script is blocked.
//! 2. [`evaluate`] walks the tree, and judges every branch and script block whether or not it would
//!    run. For each node it works out a [`object::PsObject`]: what is known of the value.
//!    [`variables`], [`members`] and [`types`] judge assignments and uses of .NET.
//! 3. [`pipeline`] passes that value from stage to stage, and resolves each name through
//!    [`aliases`]. A native program goes straight to [`super::programs`].
//! 4. For a cmdlet, [`commands`] first turns its parameters and piped paths into plain arguments,
//!    and [`providers`] checks those that are not on a disk. Once it is judged, [`outputs`] says
//!    what it passes on.
//!
//! So in `gci C:\Windows | Remove-Item`, the first stage passes on files of the shape
//! `C:\Windows\*`, and the second is judged as removing those.

mod aliases;
mod commands;
mod cursor;
mod evaluate;
mod expressions;
mod members;
mod object;
mod outputs;
mod pipeline;
mod providers;
mod statements;
mod strings;
mod syntax;
mod types;
mod variables;
mod words;

use super::analysis::Analysis;
use super::call::Cwd;
use evaluate::PowerShellEvaluator;

/// Judges one script.
pub fn run(analysis: &mut Analysis<'_>, script: &str, cwd: &Cwd) {
    if !analysis.begin(script) {
        return;
    }
    let parsed = statements::parse(script, analysis.level());
    if analysis.report_parse_failure(script, parsed.failure) {
        let mut evaluator = PowerShellEvaluator::new(analysis, &parsed.assigned, cwd.clone());
        evaluator.statements(&parsed.understood);
    }
}

// These tests compare our reading with a real shell's.
#[cfg(all(test, target_os = "linux"))]
mod tests;
