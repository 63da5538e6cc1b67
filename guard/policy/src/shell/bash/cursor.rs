//! The parser's position in a script, and the small steps that every part of the grammar takes from
//! it.

use super::Dialect;
use crate::shell::analysis::MOST_LEVELS;
use crate::verdict::OpaqueReason::{self, OverLimit, Syntax, Unsupported};

/// The result of a step that fails when the guard cannot follow the script.
pub type BashResult<T> = Result<T, OpaqueReason>;

pub struct BashParser<'s> {
    pub source: &'s str,
    /// The offset of the next byte to read.
    pub at: usize,
    pub dialect: Dialect,
    /// How deeply the parser is nested, counting the shells that started this one.
    pub level: usize,
    /// Whether the parser is inside `$( )`, `<( )` or backquotes.
    pub in_substitution: bool,
    /// The body of this line's here-document, which has been read already.
    pub here_document: Option<HereDocumentSpan>,
}

/// Where the body of a here-document lies, so that the parser can jump over it.
pub struct HereDocumentSpan {
    /// The offset of the newline that comes before the body.
    pub newline: usize,
    /// The offset at which the script goes on.
    pub resume: usize,
}

pub fn ends_word(letter: char) -> bool {
    " \t\n;&|<>()".contains(letter)
}

impl<'s> BashParser<'s> {
    pub fn rest(&self) -> &'s str {
        &self.source[self.at..]
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    /// Takes the next letter. The end of the script is a syntax error.
    pub fn next(&mut self) -> BashResult<char> {
        let letter = self.peek().ok_or(Syntax)?;
        self.at += letter.len_utf8();
        Ok(letter)
    }

    /// Takes `text` if it comes next, and returns whether it did.
    pub fn eat(&mut self, text: &str) -> bool {
        let is_there = self.rest().starts_with(text);
        if is_there {
            self.at += text.len();
        }
        is_there
    }

    pub fn expect(&mut self, text: &str) -> BashResult<()> {
        if self.eat(text) { Ok(()) } else { Err(Syntax) }
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'s str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|letter| !wanted(letter)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    /// Runs `parse` one level deeper, and fails when that is too deep.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> BashResult<T>) -> BashResult<T> {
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
        parse: impl FnOnce(&mut Self) -> BashResult<T>,
    ) -> BashResult<T> {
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

    /// Fails if the shell may be dash. Call it at each of bash's extensions, which dash would read
    /// as something else.
    pub fn reject_in_posix(&self) -> BashResult<()> {
        if self.dialect == Dialect::Posix {
            Err(Unsupported)
        } else {
            Ok(())
        }
    }

    /// The text up to the next blank or operator, cut short when it is too long to be a keyword.
    pub fn keyword(&self) -> &'s str {
        let rest = self.rest();
        let start = &rest[..rest.floor_char_boundary(16)];
        &start[..start.find(ends_word).unwrap_or(start.len())]
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.skip_blanks();
        self.keyword() == keyword && self.eat(keyword)
    }

    pub fn expect_keyword(&mut self, keyword: &str) -> BashResult<()> {
        if self.eat_keyword(keyword) {
            Ok(())
        } else {
            Err(Syntax)
        }
    }

    /// Skips blanks and a comment. A backslash joins lines only after a blank, where it cannot
    /// splice two tokens into one.
    pub fn skip_blanks(&mut self) {
        loop {
            let blanks = self.take_while(|letter| letter == ' ' || letter == '\t');
            if blanks.is_empty() || !self.eat("\\\n") {
                break;
            }
        }
        if self.peek() == Some('#') {
            self.take_while(|letter| letter != '\n');
        }
    }

    /// Skips blanks, comments and newlines, and the body of a here-document that follows one.
    pub fn skip_lines(&mut self) -> BashResult<()> {
        loop {
            self.skip_blanks();
            if self.peek() != Some('\n') {
                return Ok(());
            }
            self.at = match self.here_document.take() {
                None => self.at + 1,
                Some(body) if body.newline == self.at && !self.in_substitution => body.resume,
                Some(_) => return Err(Unsupported),
            };
        }
    }
}
