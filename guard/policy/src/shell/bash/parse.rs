//! Parses a script into lists, pipelines and simple commands.
//!
//! A parser that disagrees with the shell is a hole. So this one accepts only forms that bash, zsh
//! and Git Bash are known to read alike, and stops at anything else, however valid.

use super::Dialect;
use super::cursor::{BashParser, BashResult, ends_word};
use super::syntax::{
    AndOrList, AssignedValue, Assignment, BashCommand, BashCommandKind, BashRedirect, Connector,
    List, Pipeline, Word, WordPart, is_name, is_name_character,
};
use crate::shell::analysis::ParseFailure;
use crate::verdict::OpaqueReason::{Syntax, Unsupported};

/// The keywords that end a list of commands.
pub const CLOSING_KEYWORDS: &[&str] = &["then", "elif", "else", "fi", "do", "done", "esac", "}"];

/// As much of a script as could be parsed.
pub struct ParsedBash<'s> {
    /// The commands before the failure, or all of them.
    pub understood: List<'s>,
    pub failure: Option<ParseFailure>,
}

/// Parses `source`, which is already nested `level` deep.
pub fn script(source: &str, dialect: Dialect, level: usize) -> ParsedBash<'_> {
    let mut parser = BashParser {
        source,
        at: 0,
        dialect,
        level,
        in_substitution: false,
        here_document: None,
    };
    let mut understood = Vec::new();
    let result = parser.whole_script(&mut understood);
    let failure = result.err().map(|why| ParseFailure { why, at: parser.at });
    ParsedBash {
        understood,
        failure,
    }
}

/// Whether `letter` is a control character that the shell may not receive as it was written. A
/// terminal acts on control characters before the shell sees them, and Git Bash drops a carriage
/// return.
fn is_unsafe_control(letter: char) -> bool {
    letter.is_control() && letter != '\n' && letter != '\t'
}

fn last_command<'l, 's>(item: &'l AndOrList<'s>) -> Option<&'l BashCommand<'s>> {
    let pipeline = item.rest.last().map_or(&item.first, |(_, last)| last);
    pipeline.commands.last()
}

/// Whether `command` has only assignments and redirections.
fn is_wordless(command: &BashCommand<'_>) -> bool {
    matches!(&command.kind, BashCommandKind::Simple { words, .. } if words.is_empty())
}

/// Whether `word` has a `[` after its start. Where a command starts, bash reads `name[` as a
/// subscript, which runs on through blanks and quotes.
fn has_subscript(word: &[WordPart<'_>]) -> bool {
    word.iter().skip(1).any(|part| part.is_bare('['))
}

impl<'s> BashParser<'s> {
    fn whole_script(&mut self, items: &mut List<'s>) -> BashResult<()> {
        if self.source.contains(is_unsafe_control) {
            return Err(Unsupported);
        }
        self.items_into(items)?;
        if self.rest().is_empty() && self.here_document.is_none() {
            Ok(())
        } else {
            Err(Syntax)
        }
    }

    /// Parses up to whatever closes the list. After an error, `items` keeps what came before it.
    fn items_into(&mut self, items: &mut List<'s>) -> BashResult<()> {
        loop {
            self.skip_lines()?;
            if matches!(self.peek(), None | Some(')' | ';'))
                || CLOSING_KEYWORDS.contains(&self.keyword())
            {
                return Ok(());
            }
            let mut item = self.and_or_list()?;
            let has_separator = self.separator(&mut item)?;
            items.push(item);
            if !has_separator {
                return Ok(());
            }
        }
    }

    /// Reads the `&`, `;` or end of line after `item`, notes it there, and returns whether there
    /// was one.
    fn separator(&mut self, item: &mut AndOrList<'s>) -> BashResult<bool> {
        item.in_background = self.eat("&");
        let has_sign = item.in_background || (!self.rest().starts_with(";;") && self.eat(";"));
        self.skip_blanks();
        item.ends_line = self.peek() == Some('\n');
        let has_separator = has_sign || item.ends_line;

        let last = last_command(item);
        // Zsh cannot parse `a=b &`.
        if item.in_background && last.is_some_and(is_wordless) {
            return Err(Unsupported);
        }
        // After a redirection's word, `fi` or `}` is no keyword.
        let has_redirects = last.is_some_and(|command| !command.redirects.is_empty());
        if !has_separator && has_redirects && !self.keyword().is_empty() {
            return Err(Syntax);
        }
        Ok(has_separator)
    }

    /// Parses a nested list, which may be empty.
    pub fn list_or_nothing(&mut self) -> BashResult<List<'s>> {
        let mut items = Vec::new();
        self.nested(|parser| parser.items_into(&mut items))?;
        Ok(items)
    }

    fn and_or_list(&mut self) -> BashResult<AndOrList<'s>> {
        let first = self.pipeline()?;
        let mut rest = Vec::new();
        while let Some(connector) = self.connector() {
            self.skip_lines()?;
            rest.push((connector, self.pipeline()?));
        }
        Ok(AndOrList {
            first,
            rest,
            in_background: false,
            ends_line: false,
        })
    }

    fn connector(&mut self) -> Option<Connector> {
        if self.eat("&&") {
            Some(Connector::And)
        } else if self.eat("||") {
            Some(Connector::Or)
        } else {
            None
        }
    }

    fn pipeline(&mut self) -> BashResult<Pipeline<'s>> {
        let timed = self.time_keyword()?;
        let negated = self.eat_keyword("!");
        // With `extglob`, `!(a)` is a pattern.
        if negated && self.peek() != Some(' ') {
            return Err(Unsupported);
        }

        let mut commands = vec![self.command()?];
        while !self.rest().starts_with("||") && self.eat("|") {
            // `|&` pipes the errors too.
            if self.eat("&")
                && let Some(last) = commands.last_mut()
            {
                self.reject_in_posix()?;
                last.redirects.push(BashRedirect::Merge);
            }
            self.skip_lines()?;
            commands.push(self.command()?);
        }
        Ok(Pipeline {
            timed,
            negated,
            commands,
        })
    }

    /// Reads a `time` at the start of a pipeline, and returns whether there was one.
    fn time_keyword(&mut self) -> BashResult<bool> {
        let start = self.at;
        if !self.eat_keyword("time") {
            return Ok(false);
        }
        // To dash, `time` is a program with options of its own.
        self.reject_in_posix()?;
        // Zsh has no `time -p`, so that is left to be read as a call to the program `time`.
        if self.eat_keyword("-p") {
            self.at = start;
        }
        Ok(true)
    }

    pub fn command(&mut self) -> BashResult<BashCommand<'s>> {
        self.skip_blanks();
        let start = self.at;
        let mut redirects = Vec::new();
        let kind = match self.compound()? {
            Some(kind) => {
                while self.redirect(&mut redirects)? {}
                kind
            }
            None => self.simple(&mut redirects)?,
        };
        Ok(BashCommand {
            source: &self.source[start..self.at],
            kind,
            redirects,
        })
    }

    /// Parses assignments, words and redirections, or a function that is defined as `name()`.
    fn simple(&mut self, redirects: &mut Vec<BashRedirect<'s>>) -> BashResult<BashCommandKind<'s>> {
        let mut assignments = Vec::new();
        let mut words = Vec::new();
        loop {
            if self.redirect(redirects)? {
                continue;
            }
            if words.is_empty()
                && let Some(assignment) = self.assignment()?
            {
                assignments.push(assignment);
                continue;
            }
            let Some(word) = self.next_word()? else {
                break;
            };
            if words.is_empty() && has_subscript(&word) {
                return Err(Unsupported);
            }
            words.push(word);
        }

        match words.len() {
            1 if self.rest().starts_with("()") => self.function_body(),
            0 if assignments.is_empty() && redirects.is_empty() => Err(Syntax),
            _ => Ok(BashCommandKind::Simple { assignments, words }),
        }
    }

    /// Parses `name=word` or `name=(words)`, if one comes next.
    fn assignment(&mut self) -> BashResult<Option<Assignment<'s>>> {
        let start = self.at;
        let name = self.take_while(is_name_character);
        if !is_name(name) || !self.eat("=") {
            self.at = start;
            return Ok(None);
        }
        let value = if self.eat("(") {
            AssignedValue::Array(self.array_elements()?)
        } else {
            AssignedValue::Scalar(self.word()?)
        };
        Ok(Some(Assignment { name, value }))
    }

    /// Parses the rest of `name=(...)`.
    fn array_elements(&mut self) -> BashResult<Vec<Word<'s>>> {
        self.reject_in_posix()?;
        let mut elements = Vec::new();
        self.skip_lines()?;
        while !self.eat(")") {
            // `[index]=` is arithmetic.
            if self.peek() == Some('[') {
                return Err(Unsupported);
            }
            elements.push(self.required_word()?);
            self.skip_lines()?;
        }
        if self.peek().is_none_or(ends_word) {
            Ok(elements)
        } else {
            Err(Unsupported)
        }
    }
}
