//! Parses redirections and here-documents.

use super::cursor::{Outcome, Parser, ends_word};
use super::syntax::{Part, Redirect, Word, bare_text, is_name};
use crate::verdict::OpaqueReason::{Syntax, Unsupported};

impl<'s> Parser<'s> {
    /// Input may only go to descriptor 0, and only 1 and 2 are merged. Otherwise a file that was opened for reading
    /// could become `/dev/stdout`, and be opened again for writing.
    pub fn redirect(&mut self, redirects: &mut Vec<Redirect<'s>>) -> Outcome<bool> {
        self.skip_blanks();
        let descriptor = match self.rest().as_bytes() {
            [digit @ b'1'..=b'9', b'>', ..] => Some(digit - b'0'),
            [b'<' | b'>', b'(', ..] => return Ok(false),
            [b'<' | b'>', ..] | [b'&', b'>', ..] => None,
            _ => return Ok(false),
        };
        self.at += usize::from(descriptor.is_some());
        redirects.push(if self.eat("<<<") {
            self.extension()?;
            Redirect::Text(self.required_word()?)
        } else if self.eat("<<") {
            Redirect::Text(self.here_document()?)
        } else if self.eat("&>>") || self.eat("&>") {
            self.extension()?;
            Redirect::To {
                descriptor,
                path: self.required_word()?,
            }
        } else if self.eat(">&") {
            let path = self.required_word()?;
            match bare_text(&path).as_deref() {
                Some("1" | "2") => Redirect::Merge,
                _ => Redirect::To {
                    descriptor: None,
                    path,
                },
            }
        } else if self.eat(">>") || self.eat(">|") || self.eat("<>") || self.eat(">") {
            Redirect::To {
                descriptor,
                path: self.required_word()?,
            }
        } else {
            self.expect("<")?;
            Redirect::From(self.required_word()?)
        });
        Ok(true)
    }

    /// Reads the body at once, and leaves a note to jump over it at the end of this line.
    fn here_document(&mut self) -> Outcome<Word<'s>> {
        let strips_tabs = self.eat("-");
        self.skip_blanks();
        let marker = self.take_while(|letter| !ends_word(letter));
        let unquoted = ['\'', '"']
            .iter()
            .find_map(|&quote| marker.strip_prefix(quote)?.strip_suffix(quote));
        let delimiter = unquoted.unwrap_or(marker);
        if !is_name(delimiter) || self.in_substitution || self.here_document.is_some() {
            return Err(Unsupported);
        }
        let newline = self.at + self.rest().find('\n').ok_or(Syntax)?;
        let mut end = newline + 1;
        for line in self.source[end..].split_inclusive('\n') {
            let text = line.strip_suffix('\n').unwrap_or(line);
            if delimiter
                == if strips_tabs {
                    text.trim_start_matches('\t')
                } else {
                    text
                }
            {
                let back = std::mem::replace(&mut self.at, newline + 1);
                let body = match unquoted {
                    Some(_) => vec![Part::Quoted(self.source[self.at..end].into())],
                    None => self.within(end, Self::here_text)?,
                };
                (self.at, self.here_document) = (back, Some((newline, end + line.len())));
                return Ok(body);
            }
            // A joined line could spell the delimiter.
            if text.ends_with('\\') {
                return Err(Unsupported);
            }
            end += line.len();
        }
        Err(Syntax)
    }
}
