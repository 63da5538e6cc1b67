//! Bash's grammar within one word: quotes and expansions.

use std::rc::Rc;

use super::Dialect;
use super::cursor::{Outcome, Parser, ends_word};
use super::syntax::{Expansion, List, Part, Word, bare_text, is_name, is_name_character};
use crate::verdict::OpaqueReason::{Syntax, Unsupported};

fn part(expansion: Expansion<'_>, quoted: bool) -> Part<'_> {
    Part::Expansion {
        expansion: Rc::new(expansion),
        quoted,
    }
}

/// `"$@"`.
pub fn all_arguments() -> Word<'static> {
    vec![part(Expansion::Elements("@"), true)]
}

fn push_quoted(word: &mut Word<'_>, letter: char) {
    match word.last_mut() {
        Some(Part::Quoted(text)) => text.push(letter),
        _ => word.push(Part::Quoted(letter.into())),
    }
}

impl<'s> Parser<'s> {
    pub fn next_word(&mut self) -> Outcome<Option<Word<'s>>> {
        self.skip_blanks();
        let word = self.word()?;
        // `2>` and `{name}>` are descriptors.
        let is_descriptor =
            |text: &str| text.starts_with('{') || text.bytes().all(|byte| byte.is_ascii_digit());
        match bare_text(&word) {
            _ if word.is_empty() => Ok(None),
            Some(text) if matches!(self.peek(), Some('<' | '>')) && is_descriptor(&text) => {
                Err(Unsupported)
            }
            _ => Ok(Some(word)),
        }
    }

    pub fn required_word(&mut self) -> Outcome<Word<'s>> {
        self.next_word()?.ok_or(Syntax)
    }

    /// Empty when no word starts here.
    pub fn word(&mut self) -> Outcome<Word<'s>> {
        let mut word = Vec::new();
        if self.eat("<(") {
            self.extension()?;
            word.push(part(Expansion::Pipe(self.substitution()?), true));
        }
        while self.peek().is_some_and(|letter| !ends_word(letter)) {
            match self.next()? {
                '\'' => {
                    word.push(Part::Quoted(
                        self.take_while(|letter| letter != '\'').into(),
                    ));
                    self.expect("'")?;
                }
                '"' => self.double_quoted(&mut word)?,
                '\\' => match self.next()? {
                    '\n' => return Err(Unsupported),
                    letter => push_quoted(&mut word, letter),
                },
                '`' => word.push(part(self.backquoted()?, false)),
                '$' if self.eat("'") => word.push(Part::Quoted(self.escaped_text()?)),
                '$' => word.push(self.dollar(false)?),
                '!' if self.recalls_history() => return Err(Unsupported),
                // Dash leaves braces as they are.
                ',' | '.' if self.dialect == Dialect::Posix && opens_brace(&word) => {
                    return Err(Unsupported);
                }
                letter => word.push(Part::Bare(letter)),
            }
        }
        // `a<(b)` is one word to bash.
        let touches_pipe = self.rest().starts_with("<(") || self.rest().starts_with(">(");
        if touches_pipe || closes_group(&word) {
            Err(Unsupported)
        } else {
            Ok(word)
        }
    }

    /// Whether the `!` just read could splice an earlier line into this one.
    fn recalls_history(&self) -> bool {
        self.dialect == Dialect::Interactive
            && self.peek().is_some_and(|next| !" \t\n=\"".contains(next))
            && !self.source[..self.at].ends_with(".[!")
    }

    fn double_quoted(&mut self, word: &mut Word<'s>) -> Outcome<()> {
        let before = word.len();
        while !self.eat("\"") {
            self.quoted_piece(word, "$`\"\\")?;
        }
        // `""` is an argument, though an empty one.
        word.extend((word.len() == before).then(|| Part::Quoted(String::new())));
        Ok(())
    }

    pub fn here_text(&mut self) -> Outcome<Word<'s>> {
        let mut word = Vec::new();
        while self.peek().is_some() {
            self.quoted_piece(&mut word, "$`\\")?;
        }
        Ok(word)
    }

    fn quoted_piece(&mut self, word: &mut Word<'s>, escapable: &str) -> Outcome<()> {
        match self.next()? {
            '\\' if self.peek() == Some('\n') => return Err(Unsupported),
            '\\' if self.peek().is_some_and(|next| escapable.contains(next)) => {
                push_quoted(word, self.next()?)
            }
            '`' => word.push(part(self.backquoted()?, true)),
            '$' => word.push(self.dollar(true)?),
            '!' if self.recalls_history() => return Err(Unsupported),
            letter => push_quoted(word, letter),
        }
        Ok(())
    }

    /// The rest of `$'...'`. Numeric escapes are left out: they serve to disguise, and shells differ on them.
    fn escaped_text(&mut self) -> Outcome<String> {
        self.extension()?;
        let mut text = String::new();
        loop {
            text.push(match self.next()? {
                '\'' => return Ok(text),
                '\\' if text.is_empty() && self.eat("0'") && self.peek().is_none_or(ends_word) => {
                    return Ok(text);
                }
                '\\' => match self.next()? {
                    'n' => '\n',
                    't' => '\t',
                    'r' => '\r',
                    '\\' => '\\',
                    _ => return Err(Unsupported),
                },
                letter => letter,
            });
        }
    }

    fn inside_substitution(&mut self) -> Outcome<List<'s>> {
        let (start, was_inside) = (self.at, std::mem::replace(&mut self.in_substitution, true));
        let list = self.list_or_nothing();
        self.in_substitution = was_inside;
        // Old versions of bash look for the closing bracket inside comments too.
        let has_comment = |line: &str| line.trim_start().starts_with('#') || line.contains(" #");
        let text = &self.source[start..self.at];
        if !was_inside && text.contains('\n') && text.lines().any(has_comment) {
            Err(Unsupported)
        } else {
            list
        }
    }

    fn substitution(&mut self) -> Outcome<List<'s>> {
        let list = self.inside_substitution()?;
        self.expect(")")?;
        Ok(list)
    }

    /// Backslashes have rules of their own between backquotes, so there may be none.
    fn backquoted(&mut self) -> Outcome<Expansion<'s>> {
        let length = self.rest().find('`').ok_or(Syntax)?;
        if self.rest()[..length].contains('\\') {
            return Err(Unsupported);
        }
        let list = self.within(self.at + length, Self::inside_substitution)?;
        self.expect("`")?;
        Ok(Expansion::Output(list))
    }

    /// What follows a `$`.
    fn dollar(&mut self, quoted: bool) -> Outcome<Part<'s>> {
        // A comma counts only inside quotes, because braces would make `$HOME` of `{$,}HOME`.
        let stands_alone =
            |next: char| " \t\n/|).;".contains(next) || (quoted && "\"',".contains(next));
        if self.peek().is_none_or(stands_alone) {
            return Ok(Part::Quoted("$".into()));
        }
        Ok(part(self.expansion()?, quoted))
    }

    fn expansion(&mut self) -> Outcome<Expansion<'s>> {
        if self.eat("((") {
            return self.nested(Self::arithmetic).map(Expansion::Arithmetic);
        }
        if self.eat("(") {
            return self.substitution().map(Expansion::Output);
        }
        if self.eat("{") {
            return self.nested(Self::braced);
        }
        let start = self.at;
        let expansion = match self.next()? {
            '#' if self
                .peek()
                .is_some_and(|next| is_name_character(next) || "*@?$#-!".contains(next)) =>
            {
                return Err(Unsupported);
            }
            '?' | '$' | '#' => Expansion::Number,
            '@' => Expansion::Elements("@"),
            '*' => Expansion::Edited("@", Vec::new()),
            '0'..='9' if self.peek().is_none_or(|next| !next.is_ascii_digit()) => {
                Expansion::Variable(&self.source[start..self.at])
            }
            'a'..='z' | 'A'..='Z' | '_' => {
                self.take_while(is_name_character);
                Expansion::Unbraced(&self.source[start..self.at])
            }
            _ => return Err(Unsupported),
        };
        // To zsh, `$a[1]` is a subscript, `$a:h` an edit, `$#a` a length, and `é` a letter of the name.
        match self.rest().as_bytes() {
            [b'[' | 0x80.., ..] if !self.rest().starts_with(is_wide_punctuation) => {
                Err(Unsupported)
            }
            [b'(' | b'{', ..] if matches!(expansion, Expansion::Number) => Err(Unsupported),
            [b':', b'a'..=b'z' | b'A'..=b'Z' | b'&', ..] => Err(Unsupported),
            _ => Ok(expansion),
        }
    }

    /// The rest of `${...}`.
    fn braced(&mut self) -> Outcome<Expansion<'s>> {
        let is_length = self.eat("#");
        let name = self.take_while(is_name_character);
        if name.is_empty() {
            return Err(Unsupported);
        }
        let is_array = self.eat("[@]");
        if self.eat("}") {
            return Ok(match (is_length, is_array) {
                (true, _) => Expansion::Length(name),
                (false, true) => Expansion::Elements(name),
                (false, false) => Expansion::Variable(name),
            });
        }
        match self.rest().as_bytes() {
            _ if is_length || is_array => Err(Unsupported),
            [b':', b'-', ..] => {
                self.at += 2;
                Ok(Expansion::Default(name, self.braced_operand()?))
            }
            [b':', b'?', b'}', ..] => {
                self.at += 3;
                Ok(Expansion::Default(name, Vec::new()))
            }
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

    /// Quotes and brackets in here mean different things inside and outside double quotes, so there may be none.
    fn braced_operand(&mut self) -> Outcome<Word<'s>> {
        let mut word = Vec::new();
        loop {
            match self.next()? {
                '}' => return Ok(word),
                '$' => word.push(part(self.expansion()?, true)),
                '\'' | '"' | '\\' | '`' | '{' | '(' | ')' | '<' | '>' | '!' | '\n' => {
                    return Err(Unsupported);
                }
                letter => word.push(Part::Bare(letter)),
            }
        }
    }

    /// The operands of arithmetic, up to its `))`. There is no assignment and no subscript.
    pub fn arithmetic(&mut self) -> Outcome<Vec<Expansion<'s>>> {
        let mut operands = Vec::new();
        let mut open = 0_usize;
        loop {
            let token = self.take_while(is_name_character);
            if is_name(token) {
                operands.push(Expansion::Variable(token));
            } else if !token.bytes().all(|byte| byte.is_ascii_digit()) {
                return Err(Unsupported);
            }
            if ["++", "--", "<<", ">>"]
                .iter()
                .any(|operator| self.rest().starts_with(operator))
            {
                return Err(Unsupported);
            }
            if ["==", "!=", "<=", ">="]
                .iter()
                .any(|comparison| self.eat(comparison))
            {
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
                '(' => open += 1,
                ')' if open > 0 => open -= 1,
                ')' if self.eat(")") => return Ok(operands),
                ' ' | '+' | '-' | '*' | '/' | '%' | '<' | '>' | '&' | '|' | '?' | ':' => {}
                _ => return Err(Unsupported),
            }
        }
    }
}

fn is_wide_punctuation(letter: char) -> bool {
    !letter.is_ascii() && !letter.is_alphanumeric()
}

/// Zsh splits an unmatched `}` off the end of a word, and takes it for the end of a group.
fn closes_group(word: &[Part<'_>]) -> bool {
    let Some((Part::Bare('}'), before)) = word.split_last() else {
        return false;
    };
    let depth = before.iter().fold(0_usize, |depth, part| match part {
        Part::Bare('{') => depth + 1,
        Part::Bare('}') => depth.saturating_sub(1),
        _ => depth,
    });
    depth == 0
}

/// Whether a `{` is still open, as far back as it is worth looking.
fn opens_brace(word: &[Part<'_>]) -> bool {
    const LONGEST: usize = 256;
    let is_open = |pair: &[Part<'_>]| matches!(pair, [Part::Bare('{'), next] if !matches!(next, Part::Bare('}')));
    word.len() > LONGEST
        || word.windows(2).any(is_open)
        || matches!(word.last(), Some(Part::Bare('{')))
}
