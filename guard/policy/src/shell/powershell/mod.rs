//! The PowerShell front end, for 5.1 and 7: a strict parser, and an evaluator that judges every branch and script
//! block, whether or not it would run.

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
mod syntax;
mod types;
mod variables;
mod words;

use super::analysis::Analysis;
use super::call::Cwd;
use evaluate::Evaluator;

pub fn run(analysis: &mut Analysis<'_>, script: &str, cwd: &Cwd) {
    if !analysis.begin(script) {
        return;
    }
    let parsed = statements::parse(script, analysis.level());
    if analysis.report_parse_failure(script, parsed.stop) {
        Evaluator::new(analysis, &parsed.assigned, cwd.clone()).statements(&parsed.understood);
    }
}

// They compare us with the real shell.
#[cfg(all(test, target_os = "linux"))]
mod tests;
