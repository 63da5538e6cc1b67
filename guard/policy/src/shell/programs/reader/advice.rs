//! Finds the smallest change that would make a blocked call fit one of its program's rows.

use super::Reader;
use crate::shell::call::ProgramCall;
use crate::shell::value::Value;
use crate::verdict::{Advice, Remedy};

/// Each try reads every argument again, so a longer call gets no advice.
const MOST_ARGUMENTS: usize = 24;
const MOST_SUBCOMMANDS: usize = 12;

pub fn for_call(name: &str, call: ProgramCall<'_>, rows: &[&Reader]) -> Option<Advice> {
    if rows.is_empty() {
        return Some(Remedy::UseOtherProgram.about(name));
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

fn missing_flag(call: ProgramCall<'_>, rows: &[&Reader]) -> Option<Advice> {
    rows.iter().find_map(|row| {
        let flag = row.needs.split_ascii_whitespace().next()?;
        let (_, after_verb) = row.past_verb(call.arguments).ok()?;
        let mut arguments = call.arguments.to_vec();
        arguments.insert(arguments.len() - after_verb.len(), Value::text(flag));
        fits(&[row], call, &arguments).then(|| Remedy::AddFlag.about(flag))
    })
}

/// One argument, or else a flag with its value, without which the call fits.
fn spare_arguments(call: ProgramCall<'_>, rows: &[&Reader]) -> Option<Advice> {
    let arguments = call.arguments;
    let spans = [1, 2]
        .into_iter()
        .flat_map(|length| (length..=arguments.len()).map(move |end| end - length..end));
    let mut spare = spans.filter(|span| {
        fits(
            rows,
            call,
            &[&arguments[..span.start], &arguments[span.end..]].concat(),
        )
    });
    let spare = &arguments[spare.next()?];
    let words: Vec<String> = spare
        .iter()
        .map(|argument| argument.spelled_with("…"))
        .collect();
    let is_unknown = spare.iter().any(|argument| argument.literal().is_none());
    match words[0].starts_with(['-', '/']) {
        _ if is_unknown => Some(Remedy::SpellOut.about(words.join(" "))),
        true => Some(Remedy::LeaveOut.about(words.join(" "))),
        // Without an operand it would fit, and answer another question.
        false => None,
    }
}

fn subcommands(call: ProgramCall<'_>, rows: &[&Reader]) -> Option<Advice> {
    let has_known_verb = |row: &&Reader| row.past_verb(call.arguments).is_ok();
    if rows.iter().any(has_known_verb) {
        return None;
    }
    // A row that needs a flag to only read would mislead by its subcommand alone.
    let verbs = rows
        .iter()
        .filter(|row| row.needs.is_empty())
        .flat_map(|row| row.verbs.split(',').take(4));
    let verbs: Vec<&str> = verbs.map(str::trim).take(MOST_SUBCOMMANDS).collect();
    (!verbs.is_empty()).then(|| Remedy::UseSubcommand.about(verbs.join(", ")))
}
