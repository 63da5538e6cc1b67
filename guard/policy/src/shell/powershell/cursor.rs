//! A place in a script, and the small steps that every part of the parser takes from it.

use crate::shell::analysis::{MOST_LEVELS, ParseFailure};
use crate::verdict::OpaqueReason;

pub type Parse<T> = Result<T, ParseFailure>;

pub struct Parser<'s> {
    pub script: &'s str,
    pub at: usize,
    pub level: usize,
    pub assigned: Vec<String>,
}

/// PowerShell reads typographic quotes and dashes as the plain ones.
pub fn plain(letter: char) -> char {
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

impl<'s> Parser<'s> {
    pub fn rest(&self) -> &'s str {
        &self.script[self.at..]
    }

    pub fn since(&self, start: usize) -> &'s str {
        &self.script[start..self.at]
    }

    pub fn peek(&self) -> Option<char> {
        self.ahead(0)
    }

    pub fn ahead(&self, letters: usize) -> Option<char> {
        self.rest().chars().nth(letters).map(plain)
    }

    /// The next letter, as it was written.
    pub fn take(&mut self) -> Parse<char> {
        let letter = self
            .rest()
            .chars()
            .next()
            .ok_or(self.stop(OpaqueReason::Syntax))?;
        self.at += letter.len_utf8();
        Ok(letter)
    }

    pub fn take_while(&mut self, fits: impl Fn(char) -> bool) -> &'s str {
        let start = self.at;
        self.at += self
            .rest()
            .find(|letter| !fits(plain(letter)))
            .unwrap_or(self.rest().len());
        self.since(start)
    }

    pub fn sees(&self, symbol: &str) -> bool {
        self.rest()
            .chars()
            .map(plain)
            .take(symbol.len())
            .eq(symbol.chars())
    }

    pub fn eat(&mut self, symbol: &str) -> bool {
        let is_there = self.sees(symbol);
        if is_there {
            self.at += self
                .rest()
                .chars()
                .take(symbol.len())
                .map(char::len_utf8)
                .sum::<usize>();
        }
        is_there
    }

    pub fn expect(&mut self, symbol: &str) -> Parse<()> {
        if self.eat(symbol) {
            Ok(())
        } else {
            Err(self.stop(OpaqueReason::Syntax))
        }
    }

    pub fn stop(&self, why: OpaqueReason) -> ParseFailure {
        ParseFailure { at: self.at, why }
    }

    /// Passes spaces, comments and continued lines.
    pub fn skip_blanks(&mut self) -> Parse<()> {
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

    fn skip_comment(&mut self) -> Parse<()> {
        // Straight after a word it may be part of the word, and what follows would run.
        let stands_apart = self.script[..self.at]
            .chars()
            .next_back()
            .is_none_or(|it| " \t\r\n;{(|".contains(it));
        let loads_modules = self
            .rest()
            .get(..9)
            .is_some_and(|start| start.eq_ignore_ascii_case("#requires"));
        if !stands_apart || loads_modules {
            return Err(self.stop(OpaqueReason::Unsupported));
        }
        if self.eat("<#") {
            self.at += self
                .rest()
                .find("#>")
                .ok_or(self.stop(OpaqueReason::Syntax))?
                + 2;
        } else {
            self.take_while(|letter| letter != '\n');
        }
        Ok(())
    }

    pub fn skip_lines(&mut self) -> Parse<()> {
        self.skip_blanks()?;
        while self.eat("\n") {
            self.skip_blanks()?;
        }
        Ok(())
    }

    /// Takes `keyword` if it comes next, on this line or a later one.
    pub fn eat_keyword(&mut self, keyword: &str) -> Parse<bool> {
        let start = self.at;
        self.skip_lines()?;
        let is_there = self
            .take_while(is_name_letter)
            .eq_ignore_ascii_case(keyword)
            && ends_word(self.peek());
        if !is_there {
            self.at = start;
        }
        Ok(is_there)
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        if self.level >= MOST_LEVELS {
            return Err(self.stop(OpaqueReason::OverLimit));
        }
        self.level += 1;
        let parsed = parse(self);
        self.level -= 1;
        parsed
    }

    /// What `parse` reads between two brackets.
    pub fn between<T>(
        &mut self,
        open: &str,
        close: &str,
        parse: impl FnOnce(&mut Self) -> Parse<T>,
    ) -> Parse<T> {
        self.skip_lines()?;
        self.expect(open)?;
        self.skip_lines()?;
        let inside = self.nested(parse)?;
        self.skip_lines()?;
        self.expect(close)?;
        Ok(inside)
    }
}
