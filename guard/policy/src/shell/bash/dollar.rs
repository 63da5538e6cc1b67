//! Parses what follows a `$`: variables, `${ }` and arithmetic.

use super::cursor::{BashParser, BashResult};
use super::syntax::{Expansion, Word, WordPart, is_name, is_name_character};
use super::words::expansion_part;
use crate::verdict::OpaqueReason::Unsupported;

const REFUSED_OPERATORS: [&str; 4] = ["++", "--", "<<", ">>"];
/// These are the only operators that may hold `=`, which otherwise assigns.
const COMPARISONS: [&str; 4] = ["==", "!=", "<=", ">="];

impl<'s> BashParser<'s> {
    /// Parses what follows a `$`, which is an expansion unless the sign stands alone.
    pub fn dollar(&mut self, quoted: bool) -> BashResult<WordPart<'s>> {
        // A comma counts only inside quotes, because braces would make `$HOME` of `{$,}HOME`.
        let stands_alone = self
            .peek()
            .is_none_or(|next| " \t\n/|).;".contains(next) || (quoted && "\"',".contains(next)));
        if stands_alone {
            return Ok(WordPart::Quoted("$".into()));
        }
        Ok(expansion_part(self.expansion()?, quoted))
    }

    fn expansion(&mut self) -> BashResult<Expansion<'s>> {
        if self.eat("((") {
            return self.nested(Self::arithmetic).map(Expansion::Arithmetic);
        }
        if self.eat("(") {
            return self.substitution().map(Expansion::Output);
        }
        if self.eat("{") {
            return self.nested(Self::braced);
        }
        let expansion = self.unbraced()?;
        if self.could_continue(&expansion) {
            return Err(Unsupported);
        }
        Ok(expansion)
    }

    /// Parses the rest of `$name`, `$1`, `$?` and their like.
    fn unbraced(&mut self) -> BashResult<Expansion<'s>> {
        let start = self.at;
        match self.next()? {
            // To zsh, `$#a` is a length.
            '#' if self.peek().is_some_and(starts_parameter) => Err(Unsupported),
            '?' | '$' | '#' => Ok(Expansion::Number),
            '@' => Ok(Expansion::Elements("@")),
            '*' => Ok(Expansion::Edited("@", Vec::new())),
            '0'..='9' if self.peek().is_none_or(|next| !next.is_ascii_digit()) => {
                Ok(Expansion::Variable(&self.source[start..self.at]))
            }
            'a'..='z' | 'A'..='Z' | '_' => {
                self.take_while(is_name_character);
                Ok(Expansion::Unbraced(&self.source[start..self.at]))
            }
            _ => Err(Unsupported),
        }
    }

    /// Whether a shell could read what comes next as part of `expansion`. To zsh, `$a[1]` is a
    /// subscript, `$a:h` an edit, and `é` a letter of the name.
    fn could_continue(&self, expansion: &Expansion<'_>) -> bool {
        match self.rest().as_bytes() {
            [b'[' | 0x80.., ..] => !self.rest().starts_with(is_wide_punctuation),
            [b'(' | b'{', ..] => matches!(expansion, Expansion::Number),
            [b':', b'a'..=b'z' | b'A'..=b'Z' | b'&', ..] => true,
            _ => false,
        }
    }

    /// Parses the rest of `${...}`.
    fn braced(&mut self) -> BashResult<Expansion<'s>> {
        let is_length = self.eat("#");
        let name = self.take_while(is_name_character);
        if name.is_empty() {
            return Err(Unsupported);
        }
        let is_array = self.eat("[@]");
        let is_closed = self.eat("}");
        match (is_closed, is_length, is_array) {
            (true, true, _) => Ok(Expansion::Length(name)),
            (true, false, true) => Ok(Expansion::Elements(name)),
            (true, false, false) => Ok(Expansion::Variable(name)),
            (false, false, false) => self.braced_operation(name),
            (false, ..) => Err(Unsupported),
        }
    }

    /// Parses what follows the name in `${name:-word}`, `${name%pattern}` and their like.
    fn braced_operation(&mut self, name: &'s str) -> BashResult<Expansion<'s>> {
        if self.eat(":-") {
            return Ok(Expansion::Default(name, self.braced_operand()?));
        }
        if self.eat(":?}") {
            return Ok(Expansion::Default(name, Vec::new()));
        }
        match self.rest().as_bytes() {
            [b'#' | b'%' | b'/' | b'-' | b'+' | b'^' | b',', ..] | [b':', b'+' | b'?', ..] => {
                Ok(Expansion::Edited(name, self.braced_operand()?))
            }
            // An offset is arithmetic, so only digits will do.
            [b':', b'0'..=b'9', ..] => {
                self.take_while(|letter| letter.is_ascii_digit() || letter == ':');
                if self.eat("}") {
                    Ok(Expansion::Edited(name, Vec::new()))
                } else {
                    Err(Unsupported)
                }
            }
            _ => Err(Unsupported),
        }
    }

    /// Parses up to the closing brace. Quotes and brackets are refused, because in here they mean
    /// different things inside and outside double quotes.
    fn braced_operand(&mut self) -> BashResult<Word<'s>> {
        let mut word = Vec::new();
        loop {
            match self.next()? {
                '}' => return Ok(word),
                '$' => word.push(expansion_part(self.expansion()?, true)),
                '\'' | '"' | '\\' | '`' | '{' | '(' | ')' | '<' | '>' | '!' | '\n' => {
                    return Err(Unsupported);
                }
                letter => word.push(WordPart::Bare(letter)),
            }
        }
    }

    /// Parses arithmetic up to its `))`, and returns the operands that are not plain numbers.
    /// Assignments and subscripts are refused.
    pub fn arithmetic(&mut self) -> BashResult<Vec<Expansion<'s>>> {
        let mut operands = Vec::new();
        let mut open_brackets = 0_usize;
        loop {
            let token = self.take_while(is_name_character);
            if is_name(token) {
                operands.push(Expansion::Variable(token));
            } else if !token.bytes().all(|byte| byte.is_ascii_digit()) {
                return Err(Unsupported);
            }

            let rest = self.rest();
            if REFUSED_OPERATORS.iter().any(|sign| rest.starts_with(sign)) {
                return Err(Unsupported);
            }
            if COMPARISONS.iter().any(|sign| self.eat(sign)) {
                continue;
            }
            match self.next()? {
                // Digits next to a name would make another name of it.
                '$' if token.is_empty() => {
                    operands.push(self.expansion()?);
                    if self.peek().is_some_and(is_name_character) {
                        return Err(Unsupported);
                    }
                }
                '(' => open_brackets += 1,
                ')' if open_brackets > 0 => open_brackets -= 1,
                ')' if self.eat(")") => return Ok(operands),
                ' ' | '+' | '-' | '*' | '/' | '%' | '<' | '>' | '&' | '|' | '?' | ':' => {}
                _ => return Err(Unsupported),
            }
        }
    }
}

/// Whether `letter` starts the name of a variable, or is that of a special parameter.
fn starts_parameter(letter: char) -> bool {
    is_name_character(letter) || "*@?$#-!".contains(letter)
}

fn is_wide_punctuation(letter: char) -> bool {
    !letter.is_ascii() && !letter.is_alphanumeric()
}
