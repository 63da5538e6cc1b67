//! Parses one word: its quotes, escapes and command substitutions.

use std::rc::Rc;

use super::Dialect;
use super::cursor::{BashParser, BashResult, ends_word};
use super::syntax::{Expansion, List, Word, WordPart, bare_text};
use crate::verdict::OpaqueReason::{Syntax, Unsupported};

pub fn expansion_part(expansion: Expansion<'_>, quoted: bool) -> WordPart<'_> {
    WordPart::Expansion {
        expansion: Rc::new(expansion),
        quoted,
    }
}

/// The word `"$@"`.
pub fn all_arguments() -> Word<'static> {
    vec![expansion_part(Expansion::Elements("@"), true)]
}

fn push_quoted(word: &mut Word<'_>, letter: char) {
    match word.last_mut() {
        Some(WordPart::Quoted(text)) => text.push(letter),
        _ => word.push(WordPart::Quoted(letter.into())),
    }
}

impl<'s> BashParser<'s> {
    /// Skips blanks, and parses the word that comes next, if one does.
    pub fn next_word(&mut self) -> BashResult<Option<Word<'s>>> {
        self.skip_blanks();
        let word = self.word()?;
        if word.is_empty() {
            return Ok(None);
        }
        if matches!(self.peek(), Some('<' | '>')) && could_be_descriptor(&word) {
            return Err(Unsupported);
        }
        Ok(Some(word))
    }

    pub fn required_word(&mut self) -> BashResult<Word<'s>> {
        self.next_word()?.ok_or(Syntax)
    }

    /// Parses the word that starts here. The result is empty when none does.
    pub fn word(&mut self) -> BashResult<Word<'s>> {
        let mut word = Vec::new();
        if self.eat("<(") {
            self.reject_in_posix()?;
            word.push(expansion_part(Expansion::Pipe(self.substitution()?), true));
        }
        while self.peek().is_some_and(|letter| !ends_word(letter)) {
            match self.next()? {
                '\'' => {
                    let text = self.take_while(|letter| letter != '\'');
                    word.push(WordPart::Quoted(text.into()));
                    self.expect("'")?;
                }
                '"' => self.double_quoted(&mut word)?,
                '\\' => match self.next()? {
                    '\n' => return Err(Unsupported),
                    letter => push_quoted(&mut word, letter),
                },
                '`' => word.push(expansion_part(self.backquoted()?, false)),
                '$' if self.eat("'") => word.push(WordPart::Quoted(self.escaped_text()?)),
                '$' => word.push(self.dollar(false)?),
                '!' if self.recalls_history() => return Err(Unsupported),
                // Dash leaves braces as they are.
                ',' | '.' if self.dialect == Dialect::Posix && opens_brace(&word) => {
                    return Err(Unsupported);
                }
                letter => word.push(WordPart::Bare(letter)),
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

    fn double_quoted(&mut self, word: &mut Word<'s>) -> BashResult<()> {
        let before = word.len();
        while !self.eat("\"") {
            self.quoted_piece(word, "$`\"\\")?;
        }
        // `""` is an argument, though an empty one.
        if word.len() == before {
            word.push(WordPart::Quoted(String::new()));
        }
        Ok(())
    }

    /// Parses the body of a here-document, in which expansions work and quotes are plain letters.
    pub fn here_text(&mut self) -> BashResult<Word<'s>> {
        let mut word = Vec::new();
        while self.peek().is_some() {
            self.quoted_piece(&mut word, "$`\\")?;
        }
        Ok(word)
    }

    /// Adds one letter or expansion of quoted text to `word`. A backslash escapes only the letters
    /// in `escapable`.
    fn quoted_piece(&mut self, word: &mut Word<'s>, escapable: &str) -> BashResult<()> {
        match self.next()? {
            '\\' if self.peek() == Some('\n') => return Err(Unsupported),
            '\\' if self.peek().is_some_and(|next| escapable.contains(next)) => {
                push_quoted(word, self.next()?)
            }
            '`' => word.push(expansion_part(self.backquoted()?, true)),
            '$' => word.push(self.dollar(true)?),
            '!' if self.recalls_history() => return Err(Unsupported),
            letter => push_quoted(word, letter),
        }
        Ok(())
    }

    /// Parses the rest of `$'...'`. Numeric escapes are refused: they serve to disguise, and shells
    /// differ on them.
    fn escaped_text(&mut self) -> BashResult<String> {
        self.reject_in_posix()?;
        let mut text = String::new();
        loop {
            let letter = match self.next()? {
                '\'' => return Ok(text),
                // The exception is a lone `$'\0'`, as in `read -d $'\0'`, which is an empty word.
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
            };
            text.push(letter);
        }
    }

    fn inside_substitution(&mut self) -> BashResult<List<'s>> {
        let start = self.at;
        let was_inside = std::mem::replace(&mut self.in_substitution, true);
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

    /// Parses the rest of `$( )` or `<( )`.
    pub fn substitution(&mut self) -> BashResult<List<'s>> {
        let list = self.inside_substitution()?;
        self.expect(")")?;
        Ok(list)
    }

    /// Parses the rest of a command in backquotes. Backslashes have rules of their own there, so
    /// they are refused.
    fn backquoted(&mut self) -> BashResult<Expansion<'s>> {
        let length = self.rest().find('`').ok_or(Syntax)?;
        if self.rest()[..length].contains('\\') {
            return Err(Unsupported);
        }
        let list = self.within(self.at + length, Self::inside_substitution)?;
        self.expect("`")?;
        Ok(Expansion::Output(list))
    }
}

/// Whether `word` would name a descriptor if it came straight before `<` or `>`, as `10` and
/// `{name}` do.
fn could_be_descriptor(word: &[WordPart<'_>]) -> bool {
    bare_text(word)
        .is_some_and(|text| text.starts_with('{') || text.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Whether `word` ends in an unmatched `}`. Zsh splits that off, and takes it for the end of a
/// group.
fn closes_group(word: &[WordPart<'_>]) -> bool {
    let Some((WordPart::Bare('}'), before)) = word.split_last() else {
        return false;
    };
    let depth = before.iter().fold(0_usize, |depth, part| match part {
        WordPart::Bare('{') => depth + 1,
        WordPart::Bare('}') => depth.saturating_sub(1),
        _ => depth,
    });
    depth == 0
}

/// Whether `word` may have begun a brace expansion. A long word is taken to have, which saves
/// searching it again at every comma.
fn opens_brace(word: &[WordPart<'_>]) -> bool {
    const LONGEST_SEARCHED: usize = 256;

    word.len() > LONGEST_SEARCHED
        || word
            .windows(2)
            .any(|pair| pair[0].is_bare('{') && !pair[1].is_bare('}'))
        || word.last().is_some_and(|last| last.is_bare('{'))
}
