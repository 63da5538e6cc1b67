//! Sorts a call's arguments into flags and operands, and fails on a flag that is not in a given
//! list. It reads them as `getopt` would, or in one of the Windows styles of [`named`].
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

/// How a program's flags are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// `-a` and `--all`, as POSIX programs take them.
    Getopt,
    /// `/S`, as Windows's programs take them.
    Switches,
    /// `-Recurse`, as cmdlets take them.
    Parameters,
}

/// The flags that a call may have, and how its program reads them.
#[derive(Clone, Copy)]
pub struct Grammar {
    pub style: Style,
    /// The list of flags, in the notation above.
    pub flags: &'static str,
    /// No flag of the program writes or runs anything, so an unknown value may turn out to be one.
    pub takes_unknowns: bool,
    /// `--summ` is `--summarize`, as with GNU's `getopt_long`, and `-rec` is `-Recurse`.
    pub abbreviates: bool,
    /// The first operand ends the flags, since what follows belongs to another program.
    pub stops_at_operand: bool,
}

/// What follows a flag. Each case is a line of the notation above.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    Nothing,
    Value,
    AttachedValue,
    File,
    Script,
}

impl Takes {
    /// Whether the flag takes the next argument when no value is attached to it.
    fn needs_value(self) -> bool {
        !matches!(self, Takes::Nothing | Takes::AttachedValue)
    }
}

/// A flag that a call was given.
pub struct Flag {
    /// Its name as the list has it, even where the call abbreviates it.
    pub name: &'static str,
    pub takes: Takes,
    pub value: Option<Value>,
    /// Whether it came after an operand. On macOS and the BSDs it is then no flag, but more
    /// operands.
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

/// A call's arguments, sorted into flags and operands.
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

    /// Yields each use of one of `names`, which are separated by spaces.
    pub fn named(&self, names: &str) -> impl Iterator<Item = &Flag> {
        self.flags
            .iter()
            .filter(move |flag| is_listed(names, flag.name))
    }

    /// Yields the value of each flag that takes this kind of value.
    pub fn values(&self, takes: Takes) -> impl Iterator<Item = &Value> {
        self.flags
            .iter()
            .filter(move |flag| flag.takes == takes)
            .filter_map(|flag| flag.value.as_ref())
    }
}

/// Whether `word` is one of the words of `list`, which are separated by spaces.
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

    /// Makes the grammar of flags that come before another program's name, or before a subcommand.
    pub const fn leading(flags: &'static str) -> Grammar {
        Grammar {
            stops_at_operand: true,
            ..Grammar::of(flags)
        }
    }

    /// Yields each flag of the list, with what it takes.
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

    /// Returns the flag that `given` spells out, or the only one that it abbreviates.
    fn long(&self, given: &str) -> Option<(&'static str, Takes)> {
        if let Some(exact) = self.exactly(given) {
            return Some(exact);
        }
        if !self.abbreviates || given.len() <= 3 {
            return None;
        }
        let mut longer = self.entries().filter(|(name, _)| name.starts_with(given));
        let first = longer.next()?;
        longer.next().is_none().then_some(first)
    }

    fn letter(&self, given: char) -> Option<(&'static str, Takes)> {
        let number = || {
            self.entries()
                .find(|(name, _)| *name == "-#" && given.is_ascii_digit())
        };
        self.exactly(&format!("-{given}")).or_else(number)
    }

    /// Checks a value that is an argument of its own. It may not look like a flag, because to a
    /// version of the program that takes no value here it would be one.
    fn check_separate_value(&self, value: &Value) -> Result<(), OpaqueReason> {
        if self.takes_unknowns {
            return Ok(());
        }
        let looks_like_flag =
            value.could_be_flag() && !value.literal().is_some_and(is_dash_or_offset);
        let could_shift = value.count == WordCount::Any
            || (value.count != WordCount::One && self.stops_at_operand);
        if looks_like_flag || could_shift {
            return Err(UnknownValue);
        }
        Ok(())
    }

    /// Reads an argument that starts with `--`. It is never a cluster of letters.
    fn long_flag(&self, argument: &Value) -> Result<Flag, OpaqueReason> {
        let head = argument.head();
        if let Some((given, _)) = head.split_once('=') {
            let (name, takes) = self.long(given).ok_or(UnknownOption)?;
            if takes == Takes::Nothing {
                return Err(UnknownOption);
            }
            let value = argument.after(given.len() + 1);
            return Ok(Flag::new(name, takes, Some(value)));
        }

        let given = argument.literal().ok_or(UnknownValue)?;
        let (name, takes) = self.long(given).ok_or(UnknownOption)?;
        // What seems short for one flag may be another in full, which leaves the next argument
        // alone: grep has both `--binary` and `--binary-files`.
        if name != head && takes.needs_value() {
            return Err(UnknownOption);
        }
        Ok(Flag::new(name, takes, None))
    }

    /// Reads the flags in one argument. The last may still be waiting for its value.
    fn flags_in(&self, argument: &Value) -> Result<Vec<Flag>, OpaqueReason> {
        let head = argument.head();
        if head.starts_with("--") {
            return Ok(vec![self.long_flag(argument)?]);
        }
        if let Some((name, takes)) = argument.literal().and_then(|given| self.exactly(given)) {
            return Ok(vec![Flag::new(name, takes, None)]);
        }
        self.cluster(argument)
    }

    /// Reads an argument such as `-xhd1`, in which each letter is a flag, up to one that takes the
    /// rest as its value.
    fn cluster(&self, argument: &Value) -> Result<Vec<Flag>, OpaqueReason> {
        let is_literal = argument.literal().is_some();
        let mut flags: Vec<Flag> = Vec::new();
        for (at, letter) in argument.head().char_indices().skip(1) {
            let (name, takes) = self.letter(letter).ok_or(UnknownOption)?;
            if takes != Takes::Nothing {
                let attached = argument.after(at + letter.len_utf8());
                // If `-d"$x"` is only `-d`, it takes the next argument.
                if !is_literal && attached.head().is_empty() && !self.takes_unknowns {
                    return Err(UnknownValue);
                }
                let value = Some(attached).filter(|value| !value.is(""));
                flags.push(Flag::new(name, takes, value));
                return Ok(flags);
            }
            if flags.iter().all(|seen| seen.name != name) {
                flags.push(Flag::new(name, takes, None));
            }
        }

        // The only unknown that may end a cluster is a number, as in `head -$n`.
        let is_count =
            matches!(argument.pieces(), [_, Piece::Number]) && self.letter('0').is_some();
        if is_literal || is_count {
            Ok(flags)
        } else {
            Err(UnknownValue)
        }
    }
}

/// Whether `text`, which starts with a dash, is only that or an amount such as `-7d`.
fn is_dash_or_offset(text: &str) -> bool {
    let amount = text[1..].trim_end_matches(['d', 'h', 'k', 'm']);
    text == "-" || amount.parse::<u64>().is_ok()
}

/// Sorts `arguments` into flags and operands, or says why they may hold a flag that `grammar` does
/// not list.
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
            if flag.value.is_none() && flag.takes.needs_value() {
                let next = arguments.next().ok_or(UnknownOption)?;
                grammar.check_separate_value(next)?;
                // All but one of the words that it becomes are arguments in their own right.
                if next.count != WordCount::One && !next.is_number() {
                    scanned.operands.push(next);
                }
                flag.value = Some(next.clone());
            }
            scanned.flags.push(flag);
        }
    }
    scanned.operands.extend(arguments);
    Ok(scanned)
}
