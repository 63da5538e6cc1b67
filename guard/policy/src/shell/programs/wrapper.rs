//! Programs that run the rest of their arguments as another call.

use super::environment;
use super::names::Names;
use super::options::{Grammar, scan};
use crate::shell::analysis::Analysis;
use crate::shell::call::{PipeContent, ProgramCall};
use crate::shell::value::{Value, WordCount};
use crate::verdict::{Finding, OpaqueReason};

/// What the wrapper adds of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Adds {
    Nothing,
    /// It takes `NAME=value` before the program.
    Variables,
    Privileges,
    /// Something that is not followed. It is looked through only to name the danger behind it.
    Unfollowed,
}

pub struct Wrapper {
    pub names: Names,
    flags: &'static str,
    /// How many operands come before the program.
    own_operands: usize,
    adds: Adds,
}

pub const fn wraps(
    names: &'static str,
    flags: &'static str,
    own_operands: usize,
    adds: Adds,
) -> Wrapper {
    Wrapper {
        names: Names::of(names),
        flags,
        own_operands,
        adds,
    }
}

impl Wrapper {
    pub fn judge(&self, analysis: &mut Analysis<'_>, call: ProgramCall<'_>) -> PipeContent {
        match self.adds {
            Adds::Privileges => analysis.report(Finding::Escalation),
            Adds::Unfollowed => analysis.report_opaque(OpaqueReason::Unsupported),
            Adds::Nothing | Adds::Variables => {}
        }
        let words = past_flags(analysis, self.flags, call.arguments);
        // A shell started without `HOME` would not expand `$HOME` as we do.
        if self.adds == Adds::Variables && words.len() < call.arguments.len() {
            analysis.report_opaque(OpaqueReason::ShellState);
        }
        let (own, mut words) = words.split_at(self.own_operands.min(words.len()));
        if own.iter().any(|operand| operand.count != WordCount::One) {
            analysis.report_opaque(OpaqueReason::UnknownValue);
        }
        while let Some((first, rest)) = words.split_first()
            && let Some((name, _)) = first.head().split_once('=')
        {
            if self.adds != Adds::Variables
                || !environment::only_affects_display(name, &first.after(name.len() + 1))
            {
                analysis.report_opaque(OpaqueReason::ShellState);
            }
            words = rest;
        }
        // With no program to run, `env` prints every variable.
        if self.adds == Adds::Variables && words.is_empty() {
            analysis.report(Finding::Environment);
        }
        super::judge_inner(analysis, words, call.cwd, call.input)
    }
}

/// The arguments from the first operand on. When the flags are not understood, that is reported,
/// and this is a guess.
pub fn past_flags<'v>(
    analysis: &mut Analysis<'_>,
    flags: &'static str,
    arguments: &'v [Value],
) -> &'v [Value] {
    match scan(Grammar::leading(flags), arguments) {
        Ok(scanned) => &arguments[arguments.len() - scanned.operands.len()..],
        Err(why) => {
            analysis.report_opaque(why);
            &arguments[arguments
                .iter()
                .take_while(|argument| argument.head().starts_with('-'))
                .count()..]
        }
    }
}
