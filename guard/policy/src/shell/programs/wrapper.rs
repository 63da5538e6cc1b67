//! Programs that run the rest of their arguments as another call.

use super::environment;
use super::names::ProgramNames;
use super::options::{Grammar, scan};
use crate::shell::analysis::Analysis;
use crate::shell::call::{PipeContent, ProgramCall};
use crate::shell::value::{Value, WordCount};
use crate::verdict::{Finding, OpaqueReason};

/// What a wrapper does besides running the call inside it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WrapperEffect {
    Nothing,
    /// It takes `NAME=value` before the program.
    Variables,
    /// It runs the call with more privileges.
    Privileges,
    /// It does something that the guard does not follow. The call inside is judged only to name its
    /// danger.
    Unfollowed,
}

/// A row of the table of wrappers.
pub struct Wrapper {
    pub names: ProgramNames,
    flags: &'static str,
    /// How many operands come before the program.
    own_operands: usize,
    effect: WrapperEffect,
}

pub const fn wraps(
    names: &'static str,
    flags: &'static str,
    own_operands: usize,
    effect: WrapperEffect,
) -> Wrapper {
    Wrapper {
        names: ProgramNames::of(names),
        flags,
        own_operands,
        effect,
    }
}

impl Wrapper {
    /// Judges what the wrapper does itself, and then the call inside it.
    pub fn judge(&self, analysis: &mut Analysis<'_>, call: ProgramCall<'_>) -> PipeContent {
        match self.effect {
            WrapperEffect::Privileges => analysis.report(Finding::Escalation),
            WrapperEffect::Unfollowed => analysis.report_opaque(OpaqueReason::Unsupported),
            WrapperEffect::Nothing | WrapperEffect::Variables => {}
        }

        let words = after_flags(analysis, self.flags, call.arguments);
        // A shell started without `HOME` would not expand `$HOME` as we do.
        if self.effect == WrapperEffect::Variables && words.len() < call.arguments.len() {
            analysis.report_opaque(OpaqueReason::ShellState);
        }

        let (own, words) = words.split_at(self.own_operands.min(words.len()));
        if own.iter().any(|operand| operand.count != WordCount::One) {
            analysis.report_opaque(OpaqueReason::UnknownValue);
        }

        let words = self.after_assignments(analysis, words);
        // With no program to run, `env` prints every variable.
        if self.effect == WrapperEffect::Variables && words.is_empty() {
            analysis.report(Finding::Environment);
        }
        super::judge_inner(analysis, words, call.cwd, call.input)
    }

    /// Judges each `NAME=value` at the start of `words`, and returns the words after them.
    fn after_assignments<'v>(
        &self,
        analysis: &mut Analysis<'_>,
        mut words: &'v [Value],
    ) -> &'v [Value] {
        while let Some((first, rest)) = words.split_first()
            && let Some((name, _)) = first.head().split_once('=')
        {
            let is_harmless = self.effect == WrapperEffect::Variables
                && environment::only_affects_display(name, &first.after(name.len() + 1));
            if !is_harmless {
                analysis.report_opaque(OpaqueReason::ShellState);
            }
            words = rest;
        }
        words
    }
}

/// Returns the arguments from the first operand on. When the flags are not understood, that is
/// reported, and the result is a guess.
pub fn after_flags<'v>(
    analysis: &mut Analysis<'_>,
    flags: &'static str,
    arguments: &'v [Value],
) -> &'v [Value] {
    match scan(Grammar::leading(flags), arguments) {
        Ok(scanned) => &arguments[arguments.len() - scanned.operands.len()..],
        Err(why) => {
            analysis.report_opaque(why);
            let flags = arguments
                .iter()
                .take_while(|argument| argument.head().starts_with('-'));
            &arguments[flags.count()..]
        }
    }
}
