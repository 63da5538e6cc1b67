//! Reads arguments in the two styles of Windows: a cmdlet's parameters, and a program's switches.
//! The list of those allowed is written as [`super::options`] describes.

use std::slice::Iter;

use super::options::{Flag, Grammar, Scanned, Takes};
use crate::shell::value::{Piece, Value};
use crate::verdict::OpaqueReason::{self, UnknownOption, UnknownValue};

/// The parameters that every cmdlet has, less the ones that assign a variable.
///
/// A cmdlet's own parameter would win over a short prefix of one, so these may not be abbreviated.
const COMMON_PARAMETERS: &str = "-ErrorAction= -ea= -WarningAction= -wa= -Verbose -ob= \
    -InformationAction= -ProgressAction=";

fn starts_like(name: &str, given: &str) -> bool {
    name.get(..given.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(given))
}

/// Reads a cmdlet's parameters, which may be in any case, and shortened to any prefix.
pub fn scan_parameters(grammar: Grammar, arguments: &[Value]) -> Result<Scanned<'_>, OpaqueReason> {
    let mut scanned = Scanned::default();
    let mut arguments = arguments.iter();
    while let Some(argument) = arguments.next() {
        let Some(spelled) = argument.literal().filter(|text| text.starts_with('-')) else {
            scanned.operands.push(argument);
            continue;
        };
        let (name, takes) =
            parameter(grammar, spelled.trim_end_matches(':')).ok_or(UnknownOption)?;
        let value = match takes {
            Takes::Nothing => None,
            _ if spelled.ends_with(':') => return Err(UnknownValue),
            _ => Some(next_value(&mut arguments, &['-'])?),
        };
        scanned.flags.push(Flag::new(name, takes, value));
    }
    Ok(scanned)
}

/// Returns the parameter that `given` names. Where a prefix fits several, PowerShell takes the one
/// listed first, or fails.
pub fn parameter(grammar: Grammar, given: &str) -> Option<(&'static str, Takes)> {
    let mut known = grammar
        .entries()
        .chain(Grammar::of(COMMON_PARAMETERS).entries());
    let exact = known.find(|(name, _)| name.eq_ignore_ascii_case(given));
    exact.or_else(|| {
        grammar
            .entries()
            .find(|(name, _)| grammar.abbreviates && starts_like(name, given))
    })
}

/// Reads a Windows program's switches, which may be in any case and start with `/` or `-`. They are
/// never shortened.
pub fn scan_switches(grammar: Grammar, arguments: &[Value]) -> Result<Scanned<'_>, OpaqueReason> {
    let mut scanned = Scanned::default();
    let mut arguments = arguments.iter();
    while let Some(argument) = arguments.next() {
        check_holds_no_switch(grammar, argument)?;
        if !argument.head().starts_with(['/', '-']) {
            scanned.operands.push(argument);
            continue;
        }

        let given = &argument.head()[1..];
        let fits = |(name, takes): &(&str, Takes)| match takes {
            Takes::AttachedValue => starts_like(given, &name[1..]),
            _ => argument.literal().is_some() && given.eq_ignore_ascii_case(&name[1..]),
        };
        let (name, takes) = grammar.entries().find(fits).ok_or(UnknownOption)?;
        let value = match takes {
            Takes::Nothing => None,
            Takes::AttachedValue => Some(argument.after(name.len())),
            _ => Some(next_value(&mut arguments, &['/', '-'])?),
        };
        if let Some(value) = &value {
            check_holds_no_switch(grammar, value)?;
        }
        scanned.flags.push(Flag::new(name, takes, value));
    }
    Ok(scanned)
}

/// Fails if `argument` could hide a switch. Many of these programs start a new one at any slash.
fn check_holds_no_switch(grammar: Grammar, argument: &Value) -> Result<(), OpaqueReason> {
    let is_unknown = argument.pieces().contains(&Piece::Unknown)
        || argument.pieces().first() == Some(&Piece::AnyRun);
    let has_slash = argument
        .spelled_with("_")
        .rfind('/')
        .is_some_and(|slash| slash > 0);
    if !grammar.takes_unknowns && (is_unknown || has_slash) {
        Err(UnknownValue)
    } else {
        Ok(())
    }
}

/// Takes the next argument as a flag's value, unless it starts with one of `flag_marks`.
fn next_value(arguments: &mut Iter<'_, Value>, flag_marks: &[char]) -> Result<Value, OpaqueReason> {
    let next = arguments.next().ok_or(UnknownOption)?;
    if next.head().starts_with(flag_marks) {
        return Err(UnknownOption);
    }
    Ok(next.clone())
}
