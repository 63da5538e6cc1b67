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

use super::call::Cwd;
use super::inquiry::Inquiry;
use evaluate::Evaluator;

pub fn run(inquiry: &mut Inquiry<'_>, script: &str, cwd: &Cwd) {
    if !inquiry.begin(script) {
        return;
    }
    let parsed = statements::parse(script, inquiry.level());
    if inquiry.goes_on_after(script, parsed.stop) {
        Evaluator::new(inquiry, &parsed.assigned, cwd.clone()).statements(&parsed.understood);
    }
}

// They compare us with the real shell.
#[cfg(all(test, target_os = "linux"))]
mod tests;
