//! The parser's position in a script, and the small steps that every part of the grammar takes from
//! it.

use crate::shell::analysis::{MOST_LEVELS, ParseFailure, ParseResult};
use crate::verdict::OpaqueReason;

pub struct PowerShellParser<'s> {
    pub script: &'s str,
    /// The offset of the next byte to read.
    pub at: usize,
    /// How deeply the parser is nested, counting the shells that started this one.
    pub level: usize,
    /// The name of each variable that has been assigned so far.
    pub assigned: Vec<String>,
}

/// The letter that PowerShell reads `letter` as. Typographic quotes and dashes count as the plain
/// ones.
pub fn normalized(letter: char) -> char {
    match letter {
        '\u{2018}'..='\u{201b}' => '\'',
        '\u{201c}'..='\u{201e}' => '"',
        '\u{2013}'..='\u{2015}' => '-',
        '\r' => '\n',
        other => other,
    }
}

/// Whether a bare word ends before `letter`.
pub fn ends_word(letter: Option<char>) -> bool {
    letter.is_none_or(|letter| letter.is_whitespace() || "{}();,|&".contains(letter))
}

pub fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

impl<'s> PowerShellParser<'s> {
    pub fn rest(&self) -> &'s str {
        &self.script[self.at..]
    }

    /// The text from `start` up to the current position.
    pub fn since(&self, start: usize) -> &'s str {
        &self.script[start..self.at]
    }

    pub fn peek(&self) -> Option<char> {
        self.ahead(0)
    }

    /// The [`normalized`] letter that comes after the next `letters`.
    pub fn ahead(&self, letters: usize) -> Option<char> {
        self.rest().chars().nth(letters).map(normalized)
    }

    /// Takes the next letter, as it was written. The end of the script is a syntax error.
    pub fn take(&mut self) -> ParseResult<char> {
        let Some(letter) = self.rest().chars().next() else {
            return Err(self.failure(OpaqueReason::Syntax));
        };
        self.at += letter.len_utf8();
        Ok(letter)
    }

    pub fn take_while(&mut self, fits: impl Fn(char) -> bool) -> &'s str {
        let start = self.at;
        self.at += self
            .rest()
            .find(|letter| !fits(normalized(letter)))
            .unwrap_or(self.rest().len());
        self.since(start)
    }

    /// Whether `symbol`, which must be ASCII, comes next in any spelling.
    pub fn sees(&self, symbol: &str) -> bool {
        self.rest()
            .chars()
            .map(normalized)
            .take(symbol.len())
            .eq(symbol.chars())
    }

    /// Takes `symbol` if it comes next, and returns whether it did.
    pub fn eat(&mut self, symbol: &str) -> bool {
        let is_there = self.sees(symbol);
        if is_there {
            // A typographic letter has more bytes than the one that it stands for.
            let written = self.rest().chars().take(symbol.len());
            self.at += written.map(char::len_utf8).sum::<usize>();
        }
        is_there
    }

    /// Takes the first of `symbols` that comes next, and returns it.
    pub fn eat_any(&mut self, symbols: &[&'static str]) -> Option<&'static str> {
        symbols.iter().copied().find(|symbol| self.eat(symbol))
    }

    pub fn expect(&mut self, symbol: &str) -> ParseResult<()> {
        if self.eat(symbol) {
            Ok(())
        } else {
            Err(self.failure(OpaqueReason::Syntax))
        }
    }

    pub fn failure(&self, why: OpaqueReason) -> ParseFailure {
        ParseFailure { at: self.at, why }
    }

    /// Skips spaces, comments and continued lines.
    pub fn skip_blanks(&mut self) -> ParseResult<()> {
        loop {
            self.take_while(|letter| matches!(letter, ' ' | '\t'));
            if self.rest().starts_with("`\r\n") {
                self.at += 3;
            } else if self.sees("#") || self.sees("<#") {
                self.skip_comment()?;
            } else if !self.eat("`\n") {
                return Ok(());
            }
        }
    }

    fn skip_comment(&mut self) -> ParseResult<()> {
        // Straight after a word, `#` may be part of the word, and what follows it would run.
        let previous = self.script[..self.at].chars().next_back();
        let stands_apart = previous.is_none_or(|letter| " \t\r\n;{(|".contains(letter));
        let loads_modules = self
            .rest()
            .get(.."#requires".len())
            .is_some_and(|start| start.eq_ignore_ascii_case("#requires"));
        if !stands_apart || loads_modules {
            return Err(self.failure(OpaqueReason::Unsupported));
        }

        if self.eat("<#") {
            let Some(length) = self.rest().find("#>") else {
                return Err(self.failure(OpaqueReason::Syntax));
            };
            self.at += length + "#>".len();
        } else {
            self.take_while(|letter| letter != '\n');
        }
        Ok(())
    }

    pub fn skip_lines(&mut self) -> ParseResult<()> {
        self.skip_blanks()?;
        while self.eat("\n") {
            self.skip_blanks()?;
        }
        Ok(())
    }

    /// Takes `keyword` if it comes next, on this line or a later one.
    pub fn eat_keyword(&mut self, keyword: &str) -> ParseResult<bool> {
        let start = self.at;
        self.skip_lines()?;
        let word = self.take_while(is_name_letter);
        let is_there = word.eq_ignore_ascii_case(keyword) && ends_word(self.peek());
        if !is_there {
            self.at = start;
        }
        Ok(is_there)
    }

    /// Runs `parse` one level deeper, and fails when that is too deep.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> ParseResult<T>) -> ParseResult<T> {
        if self.level >= MOST_LEVELS {
            return Err(self.failure(OpaqueReason::OverLimit));
        }
        self.level += 1;
        let parsed = parse(self);
        self.level -= 1;
        parsed
    }

    /// Runs `parse` between the brackets `open` and `close`.
    pub fn between<T>(
        &mut self,
        open: &str,
        close: &str,
        parse: impl FnOnce(&mut Self) -> ParseResult<T>,
    ) -> ParseResult<T> {
        self.skip_lines()?;
        self.expect(open)?;
        self.skip_lines()?;
        let inside = self.nested(parse)?;
        self.skip_lines()?;
        self.expect(close)?;
        Ok(inside)
    }
}
