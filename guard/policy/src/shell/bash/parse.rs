//! Parses a script into lists, pipelines and simple commands.
//!
//! A parser that disagrees with the shell is a hole. So this one accepts only forms that bash, zsh and Git Bash are
//! known to read alike, and stops at anything else, however valid.

use super::Dialect;
use super::cursor::{Outcome, Parser, ends_word};
use super::syntax::{
    Assigned, Assignment, Command, Connector, Form, Item, List, Part, Pipeline, Redirect, is_name,
    is_name_character,
};
use crate::shell::analysis::ParseFailure;
use crate::verdict::OpaqueReason::{Syntax, Unsupported};

pub const CLOSERS: &[&str] = &["then", "elif", "else", "fi", "do", "done", "esac", "}"];

pub struct Parsed<'s> {
    /// The commands before the stop.
    pub understood: List<'s>,
    pub stop: Option<ParseFailure>,
}

pub fn script(source: &str, dialect: Dialect, level: usize) -> Parsed<'_> {
    let mut parser = Parser {
        source,
        at: 0,
        dialect,
        level,
        in_substitution: false,
        here_document: None,
    };
    let mut understood = Vec::new();
    let stop = parser
        .whole(&mut understood)
        .err()
        .map(|why| ParseFailure { why, at: parser.at });
    Parsed { understood, stop }
}

impl<'s> Parser<'s> {
    fn whole(&mut self, items: &mut List<'s>) -> Outcome<()> {
        // A terminal acts on control characters before the shell sees them, and Git Bash drops a carriage return.
        if self
            .source
            .contains(|letter: char| letter.is_control() && letter != '\n' && letter != '\t')
        {
            return Err(Unsupported);
        }
        self.items_into(items)?;
        if self.rest().is_empty() && self.here_document.is_none() {
            Ok(())
        } else {
            Err(Syntax)
        }
    }

    fn items_into(&mut self, items: &mut List<'s>) -> Outcome<()> {
        loop {
            self.skip_lines()?;
            if matches!(self.peek(), None | Some(')' | ';')) || CLOSERS.contains(&self.keyword()) {
                return Ok(());
            }
            let mut item = self.item()?;
            item.in_background = self.eat("&");
            let is_separated =
                item.in_background || (!self.rest().starts_with(";;") && self.eat(";"));
            self.skip_blanks();
            item.ends_line = self.peek() == Some('\n');
            let goes_on = is_separated || item.ends_line;
            let last = item
                .rest
                .last()
                .map_or(&item.first, |(_, last)| last)
                .commands
                .last();
            // Zsh cannot parse `a=b &`.
            let is_wordless = |it: &Command<'_>| matches!(&it.form, Form::Simple { words, .. } if words.is_empty());
            if item.in_background && last.is_some_and(is_wordless) {
                return Err(Unsupported);
            }
            // After a redirection's word, `fi` or `}` is no keyword.
            if !goes_on
                && last.is_some_and(|it| !it.redirects.is_empty())
                && !self.keyword().is_empty()
            {
                return Err(Syntax);
            }
            items.push(item);
            if !goes_on {
                return Ok(());
            }
        }
    }

    pub fn list_or_nothing(&mut self) -> Outcome<List<'s>> {
        let mut items = Vec::new();
        self.nested(|parser| parser.items_into(&mut items))?;
        Ok(items)
    }

    fn item(&mut self) -> Outcome<Item<'s>> {
        let first = self.pipeline()?;
        let mut rest = Vec::new();
        loop {
            let connector = match () {
                () if self.eat("&&") => Connector::And,
                () if self.eat("||") => Connector::Or,
                () => {
                    return Ok(Item {
                        first,
                        rest,
                        in_background: false,
                        ends_line: false,
                    });
                }
            };
            self.skip_lines()?;
            rest.push((connector, self.pipeline()?));
        }
    }

    fn pipeline(&mut self) -> Outcome<Pipeline<'s>> {
        // To dash, `time` is a program with options of its own.
        let start = self.at;
        let timed = self.eat_keyword("time");
        if timed {
            self.extension()?;
            // Zsh has no `time -p`, so only what would do after the program of that name may follow.
            if self.eat_keyword("-p") {
                self.at = start;
            }
        }
        let negated = self.eat_keyword("!");
        // With `extglob`, `!(a)` is a pattern.
        if negated && self.peek() != Some(' ') {
            return Err(Unsupported);
        }
        let mut commands = vec![self.command()?];
        while !self.rest().starts_with("||") && self.eat("|") {
            if let Some(last) = commands.last_mut().filter(|_| self.eat("&")) {
                self.extension()?;
                last.redirects.push(Redirect::Merge);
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

    pub fn command(&mut self) -> Outcome<Command<'s>> {
        self.skip_blanks();
        let start = self.at;
        let mut redirects = Vec::new();
        let form = match self.compound()? {
            Some(form) => {
                while self.redirect(&mut redirects)? {}
                form
            }
            None => self.simple(&mut redirects)?,
        };
        Ok(Command {
            source: &self.source[start..self.at],
            form,
            redirects,
        })
    }

    fn simple(&mut self, redirects: &mut Vec<Redirect<'s>>) -> Outcome<Form<'s>> {
        let (mut assignments, mut words) = (Vec::new(), Vec::new());
        loop {
            if self.redirect(redirects)? {
                continue;
            }
            if let Some(assignment) = if words.is_empty() {
                self.assignment()?
            } else {
                None
            } {
                assignments.push(assignment);
            } else if let Some(word) = self.next_word()? {
                // Where a command starts, bash reads `name[` as a subscript, through blanks and quotes.
                if words.is_empty()
                    && word
                        .iter()
                        .skip(1)
                        .any(|part| matches!(part, Part::Bare('[')))
                {
                    return Err(Unsupported);
                }
                words.push(word);
            } else {
                break;
            }
        }
        match words.len() {
            1 if self.rest().starts_with("()") => self.function_body(),
            0 if assignments.is_empty() && redirects.is_empty() => Err(Syntax),
            _ => Ok(Form::Simple { assignments, words }),
        }
    }

    fn assignment(&mut self) -> Outcome<Option<Assignment<'s>>> {
        let start = self.at;
        let name = self.take_while(is_name_character);
        if !is_name(name) || !self.eat("=") {
            self.at = start;
            return Ok(None);
        }
        if !self.eat("(") {
            return Ok(Some(Assignment {
                name,
                value: Assigned::Scalar(self.word()?),
            }));
        }
        self.extension()?;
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
        let is_whole = self.peek().is_none_or(ends_word);
        if is_whole {
            Ok(Some(Assignment {
                name,
                value: Assigned::Array(elements),
            }))
        } else {
            Err(Unsupported)
        }
    }
}
