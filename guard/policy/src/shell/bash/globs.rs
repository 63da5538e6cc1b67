//! Finds the wildcards in a word. The disk is not read here: the result is a pattern.

use crate::shell::value::{Piece, Value, WordCount};

/// One step of a word whose expansions are done, and whose globs are not.
pub enum GlobUnit {
    /// An unquoted letter, which may be a wildcard or a blank.
    Bare(char),
    /// A value that is neither split nor globbed.
    Fixed(Value),
}

impl GlobUnit {
    fn is_bare(&self, letter: char) -> bool {
        matches!(self, GlobUnit::Bare(bare) if *bare == letter)
    }

    pub fn is_blank(&self) -> bool {
        matches!(self, GlobUnit::Bare(' ' | '\t' | '\n'))
    }
}

/// Joins `units` into one value, with a piece for each wildcard among them.
pub fn globbed(units: &[GlobUnit]) -> Value {
    let mut value = Value::default();
    let mut count = WordCount::One;
    // Once a `[` has no `]`, no later one has, so a run of them is searched only once.
    let mut may_close = true;
    let mut rest = units;
    while let Some((unit, after)) = rest.split_first() {
        rest = after;
        let wildcard = match unit {
            GlobUnit::Fixed(fixed) => {
                value = value.then_all(fixed);
                continue;
            }
            // Zsh descends at `**/`.
            GlobUnit::Bare('*')
                if matches!(after, [GlobUnit::Bare('*'), GlobUnit::Bare('/' | '*'), ..]) =>
            {
                rest = &after[1..];
                Piece::AnyDepth
            }
            GlobUnit::Bare('*') => Piece::AnyRun,
            GlobUnit::Bare('?') => Piece::AnyCharacter,
            GlobUnit::Bare('[') if may_close && after.iter().any(|unit| unit.is_bare(']')) => {
                let Some(remainder) = after_class(after) else {
                    return value.then(&Piece::Unknown).counted(WordCount::OneOrMore);
                };
                rest = remainder;
                Piece::AnyCharacter
            }
            GlobUnit::Bare(letter) => {
                may_close &= *letter != '[';
                value = value.then_text(letter.encode_utf8(&mut [0; 4]));
                continue;
            }
        };
        value = value.then(&wildcard);
        count = WordCount::OneOrMore;
    }
    value.counted(count)
}

/// Given the `units` after a `[`, returns those after its `]`. Returns `None` for a class such as
/// `[]a]` or `[[:alpha:]]`, whose end is not worth finding.
fn after_class(units: &[GlobUnit]) -> Option<&[GlobUnit]> {
    let length = units
        .iter()
        .take_while(|unit| matches!(unit, GlobUnit::Bare(letter) if !"[]/".contains(*letter)))
        .count();
    match units.split_at(length) {
        ([] | [GlobUnit::Bare('!' | '^')], _) => None,
        (_, [GlobUnit::Bare(']'), remainder @ ..]) => Some(remainder),
        _ => None,
    }
}
