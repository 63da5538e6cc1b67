//! A place in a script, and the small steps that every part of the parser takes from it.

use super::Dialect;
use crate::shell::analysis::MOST_LEVELS;
use crate::verdict::OpaqueReason::{self, OverLimit, Syntax, Unsupported};

pub type Outcome<T> = Result<T, OpaqueReason>;

pub struct Parser<'s> {
    pub source: &'s str,
    pub at: usize,
    pub dialect: Dialect,
    pub level: usize,
    pub in_substitution: bool,
    /// The newline after which a here-document's body was read, and where the script goes on.
    pub here_document: Option<(usize, usize)>,
}

pub fn ends_word(letter: char) -> bool {
    " \t\n;&|<>()".contains(letter)
}

impl<'s> Parser<'s> {
    pub fn rest(&self) -> &'s str {
        &self.source[self.at..]
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn next(&mut self) -> Outcome<char> {
        let letter = self.peek().ok_or(Syntax)?;
        self.at += letter.len_utf8();
        Ok(letter)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text);
        self.at += if found { text.len() } else { 0 };
        found
    }

    pub fn expect(&mut self, text: &str) -> Outcome<()> {
        if self.eat(text) { Ok(()) } else { Err(Syntax) }
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'s str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|letter| !wanted(letter)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.level >= MOST_LEVELS {
            return Err(OverLimit);
        }
        self.level += 1;
        let parsed = parse(self);
        self.level -= 1;
        parsed
    }

    /// Parses up to `end` as if the script ended there.
    pub fn within<T>(
        &mut self,
        end: usize,
        parse: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        let whole = self.source;
        self.source = &whole[..end];
        let parsed = parse(self);
        self.source = whole;
        if parsed.is_ok() && self.at != end {
            Err(Syntax)
        } else {
            parsed
        }
    }

    /// Marks syntax that dash would read as something else.
    pub fn extension(&self) -> Outcome<()> {
        if self.dialect == Dialect::Posix {
            Err(Unsupported)
        } else {
            Ok(())
        }
    }

    /// The text up to the next blank or operator, when it is short enough to be a keyword.
    pub fn keyword(&self) -> &'s str {
        let rest = self.rest();
        let start = &rest[..rest.floor_char_boundary(16)];
        &start[..start.find(ends_word).unwrap_or(start.len())]
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.skip_blanks();
        self.keyword() == keyword && self.eat(keyword)
    }

    pub fn expect_keyword(&mut self, keyword: &str) -> Outcome<()> {
        if self.eat_keyword(keyword) {
            Ok(())
        } else {
            Err(Syntax)
        }
    }

    /// Also skips a comment. A backslash joins lines only after a blank, where it cannot splice two tokens into one.
    pub fn skip_blanks(&mut self) {
        while !self
            .take_while(|letter| letter == ' ' || letter == '\t')
            .is_empty()
            && self.eat("\\\n")
        {}
        if self.peek() == Some('#') {
            self.take_while(|letter| letter != '\n');
        }
    }

    pub fn skip_lines(&mut self) -> Outcome<()> {
        loop {
            self.skip_blanks();
            if self.peek() != Some('\n') {
                return Ok(());
            }
            self.at = match self.here_document.take() {
                None => self.at + 1,
                Some((newline, resume)) if newline == self.at && !self.in_substitution => resume,
                Some(_) => return Err(Unsupported),
            };
        }
    }
}
