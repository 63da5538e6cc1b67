//! Parses a line into commands. Quotes stay in the text, since each command reads them in its own way.

use crate::shell::analysis::{MOST_LEVELS, ParseFailure};
use crate::shell::windows::GAP;
use crate::verdict::OpaqueReason::{self, OverLimit, Syntax, UnknownValue, Unsupported};

pub struct Command<'s> {
    pub source: &'s str,
    pub form: Form<'s>,
    /// Each target, and whether it is written.
    pub redirections: Vec<(String, bool)>,
    /// Each side of a pipe is handed to another cmd, which parses it again.
    pub is_piped: bool,
}

pub enum Form<'s> {
    Simple(String),
    /// A group, or the branches of an `if`: any of these may run.
    AnyOf(Vec<Command<'s>>),
    For {
        switches: Vec<String>,
        letter: char,
        set: String,
        body: Vec<Command<'s>>,
    },
}

struct Parser<'s> {
    line: &'s str,
    at: usize,
    level: usize,
    /// How many brackets are open. Outside them, `)` is a letter.
    open: usize,
}

pub fn line(line: &str, level: usize) -> (Vec<Command<'_>>, Option<ParseFailure>) {
    let mut commands = Vec::new();
    let mut parser = Parser {
        line,
        at: 0,
        level,
        open: 0,
    };
    let stop = parser
        .lines(&mut commands)
        .err()
        .or(parser.peek().map(|_| parser.stop(Syntax)));
    (commands, stop)
}

impl<'s> Parser<'s> {
    fn rest(&self) -> &'s str {
        &self.line[self.at..]
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    fn stop(&self, why: OpaqueReason) -> ParseFailure {
        ParseFailure { at: self.at, why }
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let is_there = self.rest().starts_with(symbol);
        self.at += if is_there { symbol.len() } else { 0 };
        is_there
    }

    fn skip(&mut self, letters: &str) {
        self.at = self.line.len()
            - self
                .rest()
                .trim_start_matches(|it| letters.contains(it))
                .len();
    }

    fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.skip(" \t");
        let is_there = self
            .rest()
            .split_at_checked(keyword.len())
            .is_some_and(|(word, after)| {
                word.eq_ignore_ascii_case(keyword) && after.starts_with([' ', '\t'])
            });
        self.at += if is_there { keyword.len() } else { 0 };
        is_there
    }

    fn lines(&mut self, commands: &mut Vec<Command<'s>>) -> Result<(), ParseFailure> {
        loop {
            self.skip(" \t\r\n");
            if matches!(self.peek(), None | Some(')')) {
                return Ok(());
            }
            self.list(commands)?;
        }
    }

    /// Commands joined by `&`, `&&`, `||` or `|`, to the end of the line.
    fn list(&mut self, commands: &mut Vec<Command<'s>>) -> Result<(), ParseFailure> {
        let mut follows_pipe = false;
        loop {
            let mut command = self.command()?;
            let is_conditional = self.eat("&&") || self.eat("||");
            let pipes = !is_conditional && self.eat("|");
            command.is_piped = follows_pipe || pipes;
            follows_pipe = pipes;
            commands.push(command);
            if !is_conditional && !pipes {
                let goes_on = self.eat("&");
                self.skip(" \t");
                if matches!(self.peek(), None | Some('\r' | '\n' | ')')) {
                    return Ok(());
                } else if !goes_on {
                    return Err(self.stop(Syntax));
                }
            }
        }
    }

    fn nested(
        &mut self,
        parse: fn(&mut Self, &mut Vec<Command<'s>>) -> Result<(), ParseFailure>,
    ) -> Result<Vec<Command<'s>>, ParseFailure> {
        if self.level >= MOST_LEVELS {
            return Err(self.stop(OverLimit));
        }
        let mut commands = Vec::new();
        self.level += 1;
        parse(self, &mut commands)?;
        self.level -= 1;
        Ok(commands)
    }

    fn command(&mut self) -> Result<Command<'s>, ParseFailure> {
        self.skip(" \t@");
        let start = self.at;
        let mut redirections = Vec::new();
        let form = if self.peek() == Some('(') {
            let mut group = self.group()?;
            if self.eat_keyword("else") {
                group.extend(self.nested(Self::list)?);
            } else if !self.text(&mut redirections)?.trim().is_empty() {
                return Err(ParseFailure {
                    at: start,
                    why: Syntax,
                });
            }
            Form::AnyOf(group)
        } else if self.eat_keyword("if") {
            Form::AnyOf(self.conditional()?)
        } else if self.eat_keyword("for") {
            self.for_loop()?
        } else {
            Form::Simple(self.text(&mut redirections)?)
        };
        if self.at == start {
            return Err(ParseFailure {
                at: start,
                why: Syntax,
            });
        }
        Ok(Command {
            source: &self.line[start..self.at],
            form,
            redirections,
            is_piped: false,
        })
    }

    fn group(&mut self) -> Result<Vec<Command<'s>>, ParseFailure> {
        self.eat("(");
        self.open += 1;
        let commands = self.nested(Self::lines)?;
        self.open -= 1;
        if self.eat(")") && !commands.is_empty() {
            Ok(commands)
        } else {
            Err(self.stop(Syntax))
        }
    }

    fn conditional(&mut self) -> Result<Vec<Command<'s>>, ParseFailure> {
        self.eat_keyword("/i");
        self.eat_keyword("not");
        if !["exist", "defined", "errorlevel"]
            .iter()
            .any(|test| self.eat_keyword(test))
        {
            self.operand()?;
            self.skip(" \t");
            if !self.eat("==")
                && !["equ", "neq", "lss", "leq", "gtr", "geq"]
                    .iter()
                    .any(|it| self.eat_keyword(it))
            {
                return Err(self.stop(Syntax));
            }
        }
        self.operand()?;
        self.nested(Self::list)
    }

    /// Outside quotes, an unknown value could end the test and start a command.
    fn operand(&mut self) -> Result<(), ParseFailure> {
        let is_fixed = self
            .word()?
            .split('"')
            .step_by(2)
            .all(|unquoted| !unquoted.contains(GAP));
        if is_fixed {
            Ok(())
        } else {
            Err(self.stop(UnknownValue))
        }
    }

    fn for_loop(&mut self) -> Result<Form<'s>, ParseFailure> {
        let mut switches = Vec::new();
        let letter = loop {
            let word = self.word()?;
            match word.as_bytes() {
                [b'%', letter] | [b'%', b'%', letter] if letter.is_ascii_alphabetic() => {
                    break char::from(*letter);
                }
                _ if word.contains(GAP) => return Err(self.stop(UnknownValue)),
                _ => switches.push(word),
            }
        };
        let has_set = self.eat_keyword("in");
        self.skip(" \t");
        if !has_set || !self.eat("(") {
            return Err(self.stop(Syntax));
        }
        self.open += 1;
        let mut redirections = Vec::new();
        let set = self.text(&mut redirections)?;
        self.open -= 1;
        if !(redirections.is_empty() && self.eat(")") && self.eat_keyword("do")) {
            return Err(self.stop(Syntax));
        }
        Ok(Form::For {
            switches,
            letter,
            set,
            body: self.nested(Self::list)?,
        })
    }

    fn ends_command(&self) -> bool {
        self.peek()
            .is_none_or(|next| "&|\r\n".contains(next) || (next == ')' && self.open > 0))
    }

    /// A command's text, with its redirections taken out.
    fn text(&mut self, redirections: &mut Vec<(String, bool)>) -> Result<String, ParseFailure> {
        let mut text = String::new();
        while !self.ends_command() {
            let is_written = self.eat(">");
            if !is_written && !self.eat("<") {
                self.letter_into(&mut text)?;
                continue;
            }
            if let [.., b' ' | b'\t', b'0'..=b'9'] | [b'0'..=b'9'] = text.as_bytes() {
                text.pop();
            }
            if !(is_written && (self.eat("&1") || self.eat("&2"))) {
                self.eat(if is_written { ">" } else { "" });
                redirections.push((self.word()?, is_written));
            }
        }
        Ok(text)
    }

    fn word(&mut self) -> Result<String, ParseFailure> {
        self.skip(" \t");
        let mut word = String::new();
        while !self.ends_command()
            && !self
                .rest()
                .starts_with([' ', '\t', '<', '>', '=', ',', ';'])
        {
            self.letter_into(&mut word)?;
        }
        if word.is_empty() {
            Err(self.stop(Syntax))
        } else {
            Ok(word)
        }
    }

    /// One letter, an escaped one, or all that is between quotes.
    fn letter_into(&mut self, text: &mut String) -> Result<(), ParseFailure> {
        let is_escaped = self.eat("^");
        let rest = self.rest();
        let length = match self.peek() {
            // An escaped quote hides no operator from cmd, but still groups words for the command.
            None | Some('\r' | '\n' | '"') if is_escaped => return Err(self.stop(Unsupported)),
            Some('"') => rest[1..].find(['"', '\r', '\n']).map_or(rest.len(), |end| {
                end + 1 + usize::from(rest[end + 1..].starts_with('"'))
            }),
            letter => letter.map_or(0, char::len_utf8),
        };
        // Some of these separate words or end the line, in some code pages.
        if rest[..length]
            .contains(|it: char| it != ' ' && it != '\t' && (it.is_control() || it.is_whitespace()))
        {
            return Err(self.stop(Unsupported));
        }
        text.push_str(&rest[..length]);
        self.at += length;
        Ok(())
    }
}
