//! Reads arguments in Windows's two manners, against a list written as [`super::options`]
//! describes.

use super::options::{Flag, Grammar, Scanned, Takes};
use crate::shell::value::{Piece, Value};
use crate::verdict::OpaqueReason::{self, UnknownOption, UnknownValue};

/// Those that every cmdlet has, less the ones that assign a variable. A cmdlet's own parameter
/// would win over a short prefix of one, so these are not abbreviated.
const COMMON_PARAMETERS: &str = "-ErrorAction= -ea= -WarningAction= -wa= -Verbose -ob= -InformationAction= \
    -ProgressAction=";

fn starts_like(name: &str, given: &str) -> bool {
    name.get(..given.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(given))
}

/// A cmdlet's parameters: in any case, and shortened to any prefix.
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
            _ => Some(
                arguments
                    .next()
                    .filter(|next| !next.head().starts_with('-'))
                    .ok_or(UnknownOption)?
                    .clone(),
            ),
        };
        scanned.flags.push(Flag::new(name, takes, value));
    }
    Ok(scanned)
}

/// Where several fit, PowerShell takes the one listed first, or fails.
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

/// A Windows program's switches: in any case, after `/` or `-`, and never shortened.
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
            _ => Some(
                arguments
                    .next()
                    .filter(|it| !it.head().starts_with(['/', '-']))
                    .ok_or(UnknownOption)?
                    .clone(),
            ),
        };
        value
            .iter()
            .try_for_each(|value| check_holds_no_switch(grammar, value))?;
        scanned.flags.push(Flag::new(name, takes, value));
    }
    Ok(scanned)
}

/// Many of these programs start a new switch at any slash.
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
