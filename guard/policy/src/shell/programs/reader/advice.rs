//! Finds the smallest change that would make a blocked call fit one of its program's rows.

use super::Reader;
use crate::shell::call::ProgramCall;
use crate::shell::value::Value;
use crate::verdict::{Advice, AdviceKind};

/// Each try reads every argument again, so a longer call gets no advice.
const MOST_ARGUMENTS: usize = 24;
const MOST_SUBCOMMANDS: usize = 12;

/// Returns advice for a call of the program `name` that none of its `rows` accepts.
pub fn for_call(name: &str, call: ProgramCall<'_>, rows: &[&Reader]) -> Option<Advice> {
    if rows.is_empty() {
        return Some(AdviceKind::UseOtherProgram.about(name));
    }
    if call.arguments.len() > MOST_ARGUMENTS {
        return None;
    }
    missing_flag(call, rows)
        .or_else(|| spare_arguments(call, rows))
        .or_else(|| subcommands(call, rows))
}

fn fits(rows: &[&Reader], call: ProgramCall<'_>, arguments: &[Value]) -> bool {
    rows.iter()
        .any(|row| row.accept(ProgramCall { arguments, ..call }).is_ok())
}

/// Advises the flag that would make the call only read, such as a dry run's.
fn missing_flag(call: ProgramCall<'_>, rows: &[&Reader]) -> Option<Advice> {
    rows.iter().find_map(|row| {
        let flag = row.needs.split_ascii_whitespace().next()?;
        let (_, after_verb) = row.after_verb(call.arguments).ok()?;
        let mut arguments = call.arguments.to_vec();
        arguments.insert(arguments.len() - after_verb.len(), Value::text(flag));
        fits(&[row], call, &arguments).then(|| AdviceKind::AddFlag.about(flag))
    })
}

/// Advises on one argument, or else on a flag with its value, without which the call fits.
fn spare_arguments(call: ProgramCall<'_>, rows: &[&Reader]) -> Option<Advice> {
    let spare = find_spare(call, rows, 1).or_else(|| find_spare(call, rows, 2))?;
    let words: Vec<String> = spare
        .iter()
        .map(|argument| argument.spelled_with("…"))
        .collect();
    if spare.iter().any(|argument| argument.literal().is_none()) {
        Some(AdviceKind::SpellOut.about(words.join(" ")))
    } else if words[0].starts_with(['-', '/']) {
        Some(AdviceKind::LeaveOut.about(words.join(" ")))
    } else {
        // Without an operand the call would fit, but it would answer another question.
        None
    }
}

/// Returns the first `length` arguments in a row without which the call fits.
fn find_spare<'v>(call: ProgramCall<'v>, rows: &[&Reader], length: usize) -> Option<&'v [Value]> {
    let arguments = call.arguments;
    for (start, spare) in arguments.windows(length).enumerate() {
        let others = [&arguments[..start], &arguments[start + length..]].concat();
        if fits(rows, call, &others) {
            return Some(spare);
        }
    }
    None
}

/// Advises the program's allowed subcommands, when the call has none of them.
fn subcommands(call: ProgramCall<'_>, rows: &[&Reader]) -> Option<Advice> {
    let has_known_verb = |row: &&Reader| row.after_verb(call.arguments).is_ok();
    if rows.iter().any(has_known_verb) {
        return None;
    }
    // A row that needs a flag to only read would mislead by its subcommand alone.
    let verbs = rows
        .iter()
        .filter(|row| row.needs.is_empty())
        .flat_map(|row| row.verbs.split(',').take(4));
    let verbs: Vec<&str> = verbs.map(str::trim).take(MOST_SUBCOMMANDS).collect();
    (!verbs.is_empty()).then(|| AdviceKind::UseSubcommand.about(verbs.join(", ")))
}
