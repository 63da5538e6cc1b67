//! Reads arguments against a list of the flags that are allowed: as `getopt` would, or in a manner
//! from [`named`].
//!
//! The list is text, one flag to a word:
//!
//! | Written | Means |
//! |---|---|
//! | `-a`, `--all` | Takes no value. Single letters may be clustered |
//! | `-k=` | Takes a value, attached or as the next argument |
//! | `--color=?` | May have a value attached |
//! | `-f<` | Takes a file whose contents may be shown |
//! | `-e!` | Takes the script or pattern that would otherwise be the first operand |
//! | `--` | Anything at all may follow `--`. Implied for programs that use `getopt_long` |
//! | `-#` | A number, as in `head -20` |

use super::named;
use crate::shell::value::{Piece, Value, WordCount};
use crate::verdict::OpaqueReason::{self, UnknownOption, UnknownValue};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Getopt,
    /// `/S`, as Windows's programs take them.
    Switches,
    /// `-Recurse`, as cmdlets take them.
    Parameters,
}

#[derive(Clone, Copy)]
pub struct Grammar {
    pub style: Style,
    pub flags: &'static str,
    /// No flag of the program writes or runs anything, so an unknown value may turn out to be one.
    pub takes_unknowns: bool,
    /// `--summ` is `--summarize`, as with GNU's `getopt_long`, and `-rec` is `-Recurse`.
    pub abbreviates: bool,
    /// The first operand ends the flags, since what follows belongs to another program.
    pub stops_at_operand: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    Nothing,
    Value,
    AttachedValue,
    File,
    Script,
}

pub struct Flag {
    pub name: &'static str,
    pub takes: Takes,
    pub value: Option<Value>,
    /// On macOS and the BSDs it is then no flag, but more operands.
    pub follows_operand: bool,
}

impl Flag {
    pub fn new(name: &'static str, takes: Takes, value: Option<Value>) -> Flag {
        Flag {
            name,
            takes,
            value,
            follows_operand: false,
        }
    }
}

#[derive(Default)]
pub struct Scanned<'v> {
    pub flags: Vec<Flag>,
    pub operands: Vec<&'v Value>,
}

impl Scanned<'_> {
    /// Whether any of `names`, which are separated by spaces, was given.
    pub fn has(&self, names: &str) -> bool {
        self.named(names).next().is_some()
    }

    pub fn named(&self, names: &str) -> impl Iterator<Item = &Flag> {
        self.flags
            .iter()
            .filter(move |flag| is_listed(names, flag.name))
    }

    pub fn values(&self, takes: Takes) -> impl Iterator<Item = &Value> {
        self.flags
            .iter()
            .filter(move |flag| flag.takes == takes)
            .filter_map(|flag| flag.value.as_ref())
    }
}

pub fn is_listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

impl Grammar {
    pub const fn of(flags: &'static str) -> Grammar {
        Grammar {
            style: Style::Getopt,
            flags,
            takes_unknowns: false,
            abbreviates: false,
            stops_at_operand: false,
        }
    }

    pub const fn leading(flags: &'static str) -> Grammar {
        Grammar {
            stops_at_operand: true,
            ..Grammar::of(flags)
        }
    }

    pub fn entries(self) -> impl Iterator<Item = (&'static str, Takes)> {
        self.flags
            .split_ascii_whitespace()
            .map(|entry| match entry.as_bytes() {
                [.., b'=', b'?'] => (&entry[..entry.len() - 2], Takes::AttachedValue),
                [.., b'='] => (&entry[..entry.len() - 1], Takes::Value),
                [.., b'<'] => (&entry[..entry.len() - 1], Takes::File),
                [.., b'!'] => (&entry[..entry.len() - 1], Takes::Script),
                _ => (entry, Takes::Nothing),
            })
    }

    fn exactly(&self, given: &str) -> Option<(&'static str, Takes)> {
        // These two entries are notation, and no flags.
        self.entries()
            .find(|(name, _)| *name == given && !matches!(given, "--" | "-#"))
    }

    /// The flag that `given` spells out or abbreviates.
    fn long(&self, given: &str) -> Option<(&'static str, Takes)> {
        let mut longer = self.entries().filter(|(name, _)| name.starts_with(given));
        let may_be_short = self.abbreviates && given.len() > 3;
        self.exactly(given).or_else(|| {
            longer
                .next()
                .filter(|_| may_be_short && longer.next().is_none())
        })
    }

    fn letter(&self, given: char) -> Option<(&'static str, Takes)> {
        let number = || {
            self.entries()
                .find(|(name, _)| *name == "-#" && given.is_ascii_digit())
        };
        self.exactly(&format!("-{given}")).or_else(number)
    }

    /// A value may not look like a flag. Where some version of the program takes no value here, it
    /// would be one.
    fn check_separate_value(&self, value: &Value) -> Result<(), OpaqueReason> {
        let is_offset = |text: &str| {
            text == "-"
                || text[1..]
                    .trim_end_matches(['d', 'h', 'k', 'm'])
                    .parse::<u64>()
                    .is_ok()
        };
        let looks_like_flag = value.could_be_flag() && !value.literal().is_some_and(is_offset);
        let could_shift = value.count == WordCount::Any
            || (value.count != WordCount::One && self.stops_at_operand);
        if self.takes_unknowns || !(looks_like_flag || could_shift) {
            Ok(())
        } else {
            Err(UnknownValue)
        }
    }

    /// The flag in an argument that starts with `--`. It is never a cluster of letters.
    fn long_flag(&self, argument: &Value) -> Result<Flag, OpaqueReason> {
        let head = argument.head();
        let Some((given, _)) = head.split_once('=') else {
            let (name, takes) = self
                .long(argument.literal().ok_or(UnknownValue)?)
                .ok_or(UnknownOption)?;
            // What seems short for one flag may be another in full, which leaves the next argument
            // alone: grep has both `--binary` and `--binary-files`.
            let could_shift =
                name != head && !matches!(takes, Takes::Nothing | Takes::AttachedValue);
            return if could_shift {
                Err(UnknownOption)
            } else {
                Ok(Flag::new(name, takes, None))
            };
        };
        let (name, takes) = self
            .long(given)
            .filter(|(_, takes)| *takes != Takes::Nothing)
            .ok_or(UnknownOption)?;
        Ok(Flag::new(
            name,
            takes,
            Some(argument.after(given.len() + 1)),
        ))
    }

    /// The flags in one argument. The last may still be waiting for its value.
    fn flags_in(&self, argument: &Value) -> Result<Vec<Flag>, OpaqueReason> {
        let head = argument.head();
        if head.starts_with("--") {
            return Ok(vec![self.long_flag(argument)?]);
        }
        if let Some((name, takes)) = argument.literal().and_then(|given| self.exactly(given)) {
            return Ok(vec![Flag::new(name, takes, None)]);
        }
        let is_literal = argument.literal().is_some();
        let mut flags: Vec<Flag> = Vec::new();
        for (at, letter) in head.char_indices().skip(1) {
            let (name, takes) = self.letter(letter).ok_or(UnknownOption)?;
            if takes != Takes::Nothing {
                let attached = argument.after(at + letter.len_utf8());
                // If `-d"$x"` is only `-d`, it takes the next argument.
                if !is_literal && attached.head().is_empty() && !self.takes_unknowns {
                    return Err(UnknownValue);
                }
                flags.push(Flag::new(
                    name,
                    takes,
                    Some(attached).filter(|value| !value.is("")),
                ));
                return Ok(flags);
            }
            if flags.iter().all(|seen| seen.name != name) {
                flags.push(Flag::new(name, takes, None));
            }
        }
        let is_count =
            matches!(argument.pieces(), [_, Piece::Number]) && self.letter('0').is_some();
        if is_literal || is_count {
            Ok(flags)
        } else {
            Err(UnknownValue)
        }
    }
}

pub fn scan(grammar: Grammar, arguments: &[Value]) -> Result<Scanned<'_>, OpaqueReason> {
    match grammar.style {
        Style::Getopt => scan_flags(grammar, arguments),
        Style::Switches => named::scan_switches(grammar, arguments),
        Style::Parameters => named::scan_parameters(grammar, arguments),
    }
}

fn scan_flags(grammar: Grammar, arguments: &[Value]) -> Result<Scanned<'_>, OpaqueReason> {
    let mut scanned = Scanned::default();
    let mut arguments = arguments.iter();
    while let Some(argument) = arguments.next() {
        if argument.is("--") {
            let is_honoured =
                grammar.abbreviates || grammar.stops_at_operand || is_listed(grammar.flags, "--");
            if !is_honoured && arguments.clone().any(Value::could_be_flag) {
                return Err(UnknownValue);
            }
            break;
        }
        if !argument.head().starts_with('-') || argument.is("-") {
            if argument.could_be_flag() && argument.literal().is_none() && !grammar.takes_unknowns {
                return Err(UnknownValue);
            }
            scanned.operands.push(argument);
            if grammar.stops_at_operand {
                break;
            }
            continue;
        }
        for mut flag in grammar.flags_in(argument)? {
            flag.follows_operand = !scanned.operands.is_empty();
            if flag.value.is_none() && !matches!(flag.takes, Takes::Nothing | Takes::AttachedValue)
            {
                let next = arguments.next().ok_or(UnknownOption)?;
                grammar.check_separate_value(next)?;
                // All but one of the words that it becomes are arguments in their own right.
                scanned
                    .operands
                    .extend((next.count != WordCount::One && !next.is_number()).then_some(next));
                flag.value = Some(next.clone());
            }
            scanned.flags.push(flag);
        }
    }
    scanned.operands.extend(arguments);
    Ok(scanned)
}
