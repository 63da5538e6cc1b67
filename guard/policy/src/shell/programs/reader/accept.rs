//! Decides whether a call's arguments fit a row, going by their text alone.

use super::{Operands, Reader};
use crate::shell::call::ProgramCall;
use crate::shell::programs::options::{Flag, Grammar, Scanned, Style, Takes, is_listed, scan};
use crate::shell::value::{Piece, Value, WordCount};
use crate::verdict::OpaqueReason::{self, Interpreter, UnknownOption, UnknownValue};

impl Reader {
    /// Returns the arguments if every one of them fits this row, and otherwise why not.
    pub fn accept<'v>(&self, call: ProgramCall<'v>) -> Result<Scanned<'v>, OpaqueReason> {
        let (leading, rest) = self.after_verb(call.arguments)?;
        let Some(grammar) = self.grammar else {
            return Ok(only_operands(rest));
        };

        let mut scanned = scan(grammar, rest)?;
        scanned.flags.splice(0..0, leading.flags);
        // Where flags end at the first operand, one that comes later would not count.
        if !self.needs.is_empty() && scanned.named(self.needs).all(|flag| flag.follows_operand) {
            return Err(UnknownOption);
        }
        self.check_operands(&scanned)?;
        Ok(scanned)
    }

    /// Returns the flags before the subcommand and the arguments after it. Fails when the
    /// subcommand is not one of this row's.
    pub(super) fn after_verb<'v>(
        &self,
        arguments: &'v [Value],
    ) -> Result<(Scanned<'v>, &'v [Value]), OpaqueReason> {
        if self.verbs.is_empty() {
            return Ok((Scanned::default(), arguments));
        }
        let leading = match self.leading_flags {
            "" => only_operands(arguments),
            flags => scan(Grammar::leading(flags), arguments)?,
        };
        let from_verb = &arguments[arguments.len() - leading.operands.len()..];
        let mut verbs = self.verbs.split(',');
        let rest = verbs.find_map(|verb| self.strip_verb(verb, from_verb));
        Ok((leading, rest.ok_or(UnknownOption)?))
    }

    /// Returns the arguments after `verb`, which may be several words, if they start with it.
    fn strip_verb<'v>(&self, verb: &str, mut arguments: &'v [Value]) -> Option<&'v [Value]> {
        for word in verb.split_ascii_whitespace() {
            let (first, rest) = arguments.split_first()?;
            if !self.spells_verb_word(first.literal()?, word) {
                return None;
            }
            arguments = rest;
        }
        Some(arguments)
    }

    fn spells_verb_word(&self, given: &str, word: &str) -> bool {
        let ignores_case = self
            .grammar
            .is_some_and(|grammar| grammar.style != Style::Getopt);
        let is_prefix = self.abbreviates_verbs && !given.is_empty() && word.starts_with(given);
        given == word || is_prefix || (ignores_case && given.eq_ignore_ascii_case(word))
    }

    fn check_operands(&self, scanned: &Scanned<'_>) -> Result<(), OpaqueReason> {
        let operands = &scanned.operands;
        let all_pass = |test: fn(&str) -> bool| {
            operands
                .iter()
                .all(|operand| operand.literal().is_some_and(test))
        };
        let is_one_word = |operand: &&Value| operand.count == WordCount::One;

        let fits = match self.operands {
            Operands::Names
            | Operands::Text
            | Operands::Opened
            | Operands::Contents
            | Operands::Pattern => true,
            Operands::None => operands.is_empty(),
            Operands::Words => all_pass(is_plain_word),
            Operands::Only(test) => all_pass(test),
            Operands::One(test) => operands.len() == 1 && all_pass(test),
            Operands::OneOrMore(test) => !operands.is_empty() && all_pass(test),
            Operands::LocalFiles => values_and_operands(scanned).all(is_local_file),
            Operands::FirstContents | Operands::RegistryKeys => {
                operands.first().is_some_and(is_one_word)
            }
            Operands::OneContents => {
                // To some systems a late flag is the second operand, which would be written.
                let has_late_flag = scanned.flags.iter().any(|flag| flag.follows_operand);
                !has_late_flag && operands.len() <= 1 && operands.iter().all(is_one_word)
            }
            Operands::Script(only_prints) => return check_script(scanned, only_prints),
        };
        if fits { Ok(()) } else { Err(UnknownOption) }
    }
}

fn only_operands(arguments: &[Value]) -> Scanned<'_> {
    Scanned {
        flags: Vec::new(),
        operands: arguments.iter().collect(),
    }
}

/// Yields every argument that could be a path: the flags' plain values, then the operands.
pub(super) fn values_and_operands<'s>(scanned: &'s Scanned<'_>) -> impl Iterator<Item = &'s Value> {
    scanned
        .values(Takes::Value)
        .chain(scanned.operands.iter().copied())
}

fn check_script(scanned: &Scanned<'_>, only_prints: fn(&str) -> bool) -> Result<(), OpaqueReason> {
    let (scripts, files) = scripts_and_files(scanned);
    // Gawk opens a connection for such a name.
    if files.iter().any(|file| file.head().starts_with("/inet")) {
        return Err(OpaqueReason::Network);
    }

    let lines: Option<Vec<&str>> = scripts.iter().map(|script| script.literal()).collect();
    if !only_prints(&lines.ok_or(UnknownValue)?.join("\n")) {
        return Err(Interpreter);
    }

    // After an operand, one system would take that operand for the script, and another the flag's
    // value.
    let is_late_script = |flag: &Flag| flag.takes == Takes::Script && flag.follows_operand;
    if scanned.flags.iter().any(is_late_script) {
        return Err(UnknownOption);
    }
    Ok(())
}

fn is_local_file(path: &Value) -> bool {
    !path.pieces().contains(&Piece::Unknown) && !path.spelled_with("").contains([':', '@'])
}

/// Whether `text` is a word such as a package's name, and no address or file of a package.
fn is_plain_word(text: &str) -> bool {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_.,+*@/: ".contains(letter);
    let is_package_file = ["rpm", "deb", "rb", "git"]
        .iter()
        .any(|kind| text.rsplit('.').next() == Some(kind) && text != *kind);
    text.chars().all(is_plain) && !text.contains("://") && !is_package_file
}

/// Returns the scripts or patterns of a call, and the files that it applies them to.
///
/// The first operand is the script, unless a flag has given one.
pub fn scripts_and_files<'s>(scanned: &'s Scanned<'_>) -> (Vec<&'s Value>, Vec<&'s Value>) {
    let by_flag: Vec<&Value> = scanned.values(Takes::Script).collect();
    let reads_patterns = scanned
        .flags
        .iter()
        .any(|flag| is_listed("-f --file", flag.name) && flag.takes == Takes::File);
    match scanned.operands.as_slice() {
        [script, files @ ..] if by_flag.is_empty() && !reads_patterns => {
            if script.count == WordCount::One {
                (vec![script], files.to_vec())
            } else {
                // When it becomes several words, all but the first are files too.
                (vec![script], scanned.operands.clone())
            }
        }
        _ => (by_flag, scanned.operands.clone()),
    }
}
