//! Parses a line into commands. Quotes stay in the text, since each command reads them in its own
//! way.

use crate::shell::analysis::{MOST_LEVELS, ParseFailure, ParseResult};
use crate::shell::windows::GAP;
use crate::verdict::OpaqueReason::{self, OverLimit, Syntax, UnknownValue, Unsupported};

/// The tests of `if` that take one operand.
const UNARY_TESTS: [&str; 3] = ["exist", "defined", "errorlevel"];
/// The tests of `if` that stand between two operands, besides `==`.
const COMPARISONS: [&str; 6] = ["equ", "neq", "lss", "leq", "gtr", "geq"];

pub struct CmdCommand<'s> {
    pub source: &'s str,
    pub kind: CmdCommandKind<'s>,
    pub redirections: Vec<CmdRedirect>,
    /// Whether the command is one side of a pipe. Each side is handed to another cmd, which parses
    /// it again.
    pub is_piped: bool,
}

/// `> target`, `>> target` or `< target`.
pub struct CmdRedirect {
    pub target: String,
    pub is_written: bool,
}

pub enum CmdCommandKind<'s> {
    /// A command's text, without its redirections.
    Simple(String),
    /// A group, or the branches of an `if`: any of these may run.
    AnyOf(Vec<CmdCommand<'s>>),
    For(ForLoop<'s>),
}

/// `for switches %letter in (set) do body`.
pub struct ForLoop<'s> {
    pub switches: Vec<String>,
    pub letter: char,
    pub set: String,
    pub body: Vec<CmdCommand<'s>>,
}

struct CmdParser<'s> {
    line: &'s str,
    at: usize,
    level: usize,
    /// How many brackets are open. Outside them, `)` is an ordinary letter.
    open_brackets: usize,
}

/// Parses as much of `line` as it can. Returns those commands, and why it stopped if it did.
pub fn line(line: &str, level: usize) -> (Vec<CmdCommand<'_>>, Option<ParseFailure>) {
    let mut commands = Vec::new();
    let mut parser = CmdParser {
        line,
        at: 0,
        level,
        open_brackets: 0,
    };
    let failure = match parser.lines(&mut commands) {
        Err(failure) => Some(failure),
        Ok(()) if parser.peek().is_some() => Some(parser.failure(Syntax)),
        Ok(()) => None,
    };
    (commands, failure)
}

impl<'s> CmdParser<'s> {
    fn rest(&self) -> &'s str {
        &self.line[self.at..]
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    fn failure(&self, why: OpaqueReason) -> ParseFailure {
        ParseFailure { at: self.at, why }
    }

    /// Takes `symbol` if it comes next, and returns whether it did.
    fn eat(&mut self, symbol: &str) -> bool {
        let is_there = self.rest().starts_with(symbol);
        if is_there {
            self.at += symbol.len();
        }
        is_there
    }

    /// Moves past any run of `letters`.
    fn skip(&mut self, letters: &str) {
        let rest = self
            .rest()
            .trim_start_matches(|letter| letters.contains(letter));
        self.at = self.line.len() - rest.len();
    }

    /// Skips blanks, then takes `keyword` in any case if it comes next and a blank follows it.
    fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.skip(" \t");
        let is_there = self
            .rest()
            .split_at_checked(keyword.len())
            .is_some_and(|(word, after)| {
                word.eq_ignore_ascii_case(keyword) && after.starts_with([' ', '\t'])
            });
        if is_there {
            self.at += keyword.len();
        }
        is_there
    }

    fn eat_any_keyword(&mut self, keywords: &[&str]) -> bool {
        keywords.iter().any(|keyword| self.eat_keyword(keyword))
    }

    /// Parses lines up to the end of the text, or to a closing bracket.
    fn lines(&mut self, commands: &mut Vec<CmdCommand<'s>>) -> ParseResult<()> {
        loop {
            self.skip(" \t\r\n");
            if matches!(self.peek(), None | Some(')')) {
                return Ok(());
            }
            self.list(commands)?;
        }
    }

    /// Parses commands joined by `&`, `&&`, `||` or `|`, to the end of the line.
    fn list(&mut self, commands: &mut Vec<CmdCommand<'s>>) -> ParseResult<()> {
        let mut follows_pipe = false;
        loop {
            let mut command = self.command()?;
            let is_conditional = self.eat("&&") || self.eat("||");
            let precedes_pipe = !is_conditional && self.eat("|");
            command.is_piped = follows_pipe || precedes_pipe;
            follows_pipe = precedes_pipe;
            commands.push(command);
            if is_conditional || precedes_pipe {
                continue;
            }

            let has_separator = self.eat("&");
            self.skip(" \t");
            if matches!(self.peek(), None | Some('\r' | '\n' | ')')) {
                return Ok(());
            }
            if !has_separator {
                return Err(self.failure(Syntax));
            }
        }
    }

    /// Runs `parse` one level deeper, and returns the commands that it found.
    fn nested(
        &mut self,
        parse: fn(&mut Self, &mut Vec<CmdCommand<'s>>) -> ParseResult<()>,
    ) -> ParseResult<Vec<CmdCommand<'s>>> {
        if self.level >= MOST_LEVELS {
            return Err(self.failure(OverLimit));
        }
        let mut commands = Vec::new();
        self.level += 1;
        parse(self, &mut commands)?;
        self.level -= 1;
        Ok(commands)
    }

    fn command(&mut self) -> ParseResult<CmdCommand<'s>> {
        self.skip(" \t@");
        let start = self.at;
        let mut redirections = Vec::new();
        let kind = if self.peek() == Some('(') {
            let mut group = self.group()?;
            if self.eat_keyword("else") {
                group.extend(self.nested(Self::list)?);
            } else if !self.text(&mut redirections)?.trim().is_empty() {
                return Err(ParseFailure {
                    at: start,
                    why: Syntax,
                });
            }
            CmdCommandKind::AnyOf(group)
        } else if self.eat_keyword("if") {
            CmdCommandKind::AnyOf(self.conditional()?)
        } else if self.eat_keyword("for") {
            CmdCommandKind::For(self.for_loop()?)
        } else {
            CmdCommandKind::Simple(self.text(&mut redirections)?)
        };
        if self.at == start {
            return Err(ParseFailure {
                at: start,
                why: Syntax,
            });
        }
        Ok(CmdCommand {
            source: &self.line[start..self.at],
            kind,
            redirections,
            is_piped: false,
        })
    }

    fn group(&mut self) -> ParseResult<Vec<CmdCommand<'s>>> {
        self.eat("(");
        self.open_brackets += 1;
        let commands = self.nested(Self::lines)?;
        self.open_brackets -= 1;
        if self.eat(")") && !commands.is_empty() {
            Ok(commands)
        } else {
            Err(self.failure(Syntax))
        }
    }

    /// Parses the rest of an `if`, and returns the commands of its branches.
    fn conditional(&mut self) -> ParseResult<Vec<CmdCommand<'s>>> {
        self.eat_keyword("/i");
        self.eat_keyword("not");
        if !self.eat_any_keyword(&UNARY_TESTS) {
            self.operand()?;
            self.skip(" \t");
            if !self.eat("==") && !self.eat_any_keyword(&COMPARISONS) {
                return Err(self.failure(Syntax));
            }
        }
        self.operand()?;
        self.nested(Self::list)
    }

    /// Moves past one operand of an `if`. An unknown value must be in quotes, or it could end the
    /// test and start a command.
    fn operand(&mut self) -> ParseResult<()> {
        let word = self.word()?;
        let mut outside_quotes = word.split('"').step_by(2);
        if outside_quotes.any(|part| part.contains(GAP)) {
            return Err(self.failure(UnknownValue));
        }
        Ok(())
    }

    /// Parses the rest of a `for`.
    fn for_loop(&mut self) -> ParseResult<ForLoop<'s>> {
        let mut switches = Vec::new();
        let letter = loop {
            let word = self.word()?;
            match word.as_bytes() {
                [b'%', letter] | [b'%', b'%', letter] if letter.is_ascii_alphabetic() => {
                    break char::from(*letter);
                }
                _ if word.contains(GAP) => return Err(self.failure(UnknownValue)),
                _ => switches.push(word),
            }
        };
        let set = self.loop_set()?;
        let body = self.nested(Self::list)?;
        Ok(ForLoop {
            switches,
            letter,
            set,
            body,
        })
    }

    /// Parses `in (set) do`, and returns the set.
    fn loop_set(&mut self) -> ParseResult<String> {
        let has_set = self.eat_keyword("in");
        self.skip(" \t");
        if !has_set || !self.eat("(") {
            return Err(self.failure(Syntax));
        }

        self.open_brackets += 1;
        let mut redirections = Vec::new();
        let set = self.text(&mut redirections)?;
        self.open_brackets -= 1;

        if redirections.is_empty() && self.eat(")") && self.eat_keyword("do") {
            Ok(set)
        } else {
            Err(self.failure(Syntax))
        }
    }

    fn ends_command(&self) -> bool {
        self.peek()
            .is_none_or(|next| "&|\r\n".contains(next) || (next == ')' && self.open_brackets > 0))
    }

    /// Returns a command's text, and moves its redirections into `redirections`.
    fn text(&mut self, redirections: &mut Vec<CmdRedirect>) -> ParseResult<String> {
        let mut text = String::new();
        while !self.ends_command() {
            let is_written = self.eat(">");
            if !is_written && !self.eat("<") {
                self.letter_into(&mut text)?;
                continue;
            }

            // A lone digit before the sign is the number of a stream, and no argument.
            if let [.., b' ' | b'\t', b'0'..=b'9'] | [b'0'..=b'9'] = text.as_bytes() {
                text.pop();
            }
            if is_written {
                // `2>&1` opens no file.
                if self.eat("&1") || self.eat("&2") {
                    continue;
                }
                self.eat(">");
            }
            let target = self.word()?;
            redirections.push(CmdRedirect { target, is_written });
        }
        Ok(text)
    }

    fn word(&mut self) -> ParseResult<String> {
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
            Err(self.failure(Syntax))
        } else {
            Ok(word)
        }
    }

    /// Appends to `text` one letter, an escaped one, or all that is between quotes.
    fn letter_into(&mut self, text: &mut String) -> ParseResult<()> {
        let is_escaped = self.eat("^");
        let rest = self.rest();
        let length = match self.peek() {
            // An escaped quote hides no operator from cmd, but still groups words for the command.
            None | Some('\r' | '\n' | '"') if is_escaped => return Err(self.failure(Unsupported)),
            Some('"') => quoted_length(rest),
            letter => letter.map_or(0, char::len_utf8),
        };
        if rest[..length].contains(is_unusual_space) {
            return Err(self.failure(Unsupported));
        }
        text.push_str(&rest[..length]);
        self.at += length;
        Ok(())
    }
}

/// The length of the quoted string at the start of `text`, with its quotes. One that is not closed
/// runs to the end of the line.
fn quoted_length(text: &str) -> usize {
    let inside = &text[1..];
    match inside.find(['"', '\r', '\n']) {
        Some(end) if inside[end..].starts_with('"') => end + 2,
        Some(end) => end + 1,
        None => text.len(),
    }
}

/// Whether `letter` is one that some code pages read as a separator or as the end of the line.
fn is_unusual_space(letter: char) -> bool {
    letter != ' ' && letter != '\t' && (letter.is_control() || letter.is_whitespace())
}
