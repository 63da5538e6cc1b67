//! Whether a call's arguments fit a row, going by their text alone.

use super::{Operands, Reader};
use crate::shell::call::ProgramCall;
use crate::shell::programs::options::{Grammar, Scanned, Style, Takes, is_listed, scan};
use crate::shell::value::{Piece, Value, WordCount};
use crate::verdict::OpaqueReason::{self, Interpreter, UnknownOption, UnknownValue};

impl Reader {
    /// The arguments, if every one of them fits this row.
    pub fn accept<'v>(&self, call: ProgramCall<'v>) -> Result<Scanned<'v>, OpaqueReason> {
        let (leading, rest) = self.past_verb(call.arguments)?;
        let Some(grammar) = self.grammar else {
            return Ok(Scanned {
                flags: Vec::new(),
                operands: rest.iter().collect(),
            });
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

    pub(super) fn past_verb<'v>(
        &self,
        arguments: &'v [Value],
    ) -> Result<(Scanned<'v>, &'v [Value]), OpaqueReason> {
        if self.verbs.is_empty() {
            return Ok((Scanned::default(), arguments));
        }
        let leading = match self.leading_flags {
            "" => Scanned {
                flags: Vec::new(),
                operands: arguments.iter().collect(),
            },
            flags => scan(Grammar::leading(flags), arguments)?,
        };
        let rest = &arguments[arguments.len() - leading.operands.len()..];
        let ignores_case = self
            .grammar
            .is_some_and(|grammar| grammar.style != Style::Getopt);
        let is = |given: &Value, word: &str| {
            let Some(given) = given.literal() else {
                return false;
            };
            let is_prefix = self.abbreviates_verbs && !given.is_empty() && word.starts_with(given);
            given == word || is_prefix || (ignores_case && given.eq_ignore_ascii_case(word))
        };
        let after = |verb: &str| {
            verb.split_ascii_whitespace().try_fold(rest, |rest, word| {
                Some(rest.split_first().filter(|(it, _)| is(it, word))?.1)
            })
        };
        Ok((
            leading,
            self.verbs.split(',').find_map(after).ok_or(UnknownOption)?,
        ))
    }

    fn check_operands(&self, scanned: &Scanned<'_>) -> Result<(), OpaqueReason> {
        let operands = &scanned.operands;
        let all_literal =
            |fits: &dyn Fn(&str) -> bool| operands.iter().all(|it| it.literal().is_some_and(fits));
        let has_late_flag = scanned.flags.iter().any(|flag| flag.follows_operand);
        let fits = match self.operands {
            Operands::Names
            | Operands::Text
            | Operands::Opened
            | Operands::Contents
            | Operands::Pattern => true,
            Operands::FirstContents | Operands::RegistryKeys => operands
                .first()
                .is_some_and(|first| first.count == WordCount::One),
            Operands::OneOrMore(fits) => !operands.is_empty() && all_literal(&fits),
            Operands::None => operands.is_empty(),
            Operands::Words => all_literal(&is_plain_word),
            Operands::LocalFiles => {
                let is_local = |it: &Value| {
                    !it.pieces().contains(&Piece::Unknown)
                        && !it.spelled_with("").contains([':', '@'])
                };
                scanned
                    .values(Takes::Value)
                    .chain(operands.iter().copied())
                    .all(is_local)
            }
            Operands::Only(fits) => all_literal(&fits),
            Operands::One(fits) => operands.len() == 1 && all_literal(&fits),
            Operands::OneContents => {
                !has_late_flag
                    && operands.len() <= 1
                    && operands.iter().all(|it| it.count == WordCount::One)
            }
            Operands::Script(only_prints) => {
                let (scripts, files) = scripts_and_files(scanned);
                // Gawk opens a connection for such a name.
                if files.iter().any(|file| file.head().starts_with("/inet")) {
                    return Err(OpaqueReason::Network);
                }
                let lines: Option<Vec<&str>> =
                    scripts.iter().map(|script| script.literal()).collect();
                if !only_prints(&lines.ok_or(UnknownValue)?.join("\n")) {
                    return Err(Interpreter);
                }
                // After an operand, one system would take that operand for the script and another
                // this.
                !scanned
                    .flags
                    .iter()
                    .any(|flag| flag.takes == Takes::Script && flag.follows_operand)
            }
        };
        if fits { Ok(()) } else { Err(UnknownOption) }
    }
}

fn is_plain_word(text: &str) -> bool {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_.,+*@/: ".contains(letter);
    let is_package_file = ["rpm", "deb", "rb", "git"]
        .iter()
        .any(|kind| text.rsplit('.').next() == Some(kind) && text != *kind);
    text.chars().all(is_plain) && !text.contains("://") && !is_package_file
}

pub fn scripts_and_files<'s>(scanned: &'s Scanned<'_>) -> (Vec<&'s Value>, Vec<&'s Value>) {
    let by_flag: Vec<&Value> = scanned.values(Takes::Script).collect();
    let reads_patterns = scanned
        .flags
        .iter()
        .any(|flag| is_listed("-f --file", flag.name) && flag.takes == Takes::File);
    match scanned.operands.split_first() {
        Some((first, rest)) if by_flag.is_empty() && !reads_patterns => {
            // When it is several words, the others are files.
            let spills = (first.count != WordCount::One).then_some(*first);
            (
                vec![first],
                spills.into_iter().chain(rest.iter().copied()).collect(),
            )
        }
        _ => (by_flag, scanned.operands.clone()),
    }
}
