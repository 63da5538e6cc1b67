//! Parses redirections and here-documents.

use std::ops::Range;

use super::cursor::{BashParser, BashResult, HereDocumentSpan, ends_word};
use super::syntax::{BashRedirect, Word, WordPart, bare_text, is_name};
use crate::verdict::OpaqueReason::{Syntax, Unsupported};

impl<'s> BashParser<'s> {
    /// Adds the redirection that comes next to `redirects`, and returns whether there was one.
    ///
    /// Input may only go to descriptor 0, and only 1 and 2 are merged. Otherwise a file that was
    /// opened for reading could become `/dev/stdout`, and be opened again for writing.
    pub fn redirect(&mut self, redirects: &mut Vec<BashRedirect<'s>>) -> BashResult<bool> {
        self.skip_blanks();
        let descriptor = match self.rest().as_bytes() {
            [digit @ b'1'..=b'9', b'>', ..] => {
                self.at += 1;
                Some(digit - b'0')
            }
            [b'<' | b'>', b'(', ..] => return Ok(false),
            [b'<' | b'>', ..] | [b'&', b'>', ..] => None,
            _ => return Ok(false),
        };
        redirects.push(self.operator_and_target(descriptor)?);
        Ok(true)
    }

    fn operator_and_target(&mut self, descriptor: Option<u8>) -> BashResult<BashRedirect<'s>> {
        if self.eat("<<<") {
            self.reject_in_posix()?;
            self.required_word().map(BashRedirect::Text)
        } else if self.eat("<<") {
            self.here_document().map(BashRedirect::Text)
        } else if self.eat("&>>") || self.eat("&>") {
            self.reject_in_posix()?;
            let path = self.required_word()?;
            Ok(BashRedirect::To { descriptor, path })
        } else if self.eat(">&") {
            let path = self.required_word()?;
            match bare_text(&path).as_deref() {
                Some("1" | "2") => Ok(BashRedirect::Merge),
                _ => Ok(BashRedirect::To {
                    descriptor: None,
                    path,
                }),
            }
        } else if self.eat(">>") || self.eat(">|") || self.eat("<>") || self.eat(">") {
            let path = self.required_word()?;
            Ok(BashRedirect::To { descriptor, path })
        } else {
            self.expect("<")?;
            self.required_word().map(BashRedirect::From)
        }
    }

    /// Parses what follows `<<`, and returns the body. The body is read at once, and
    /// [`Self::skip_lines`] jumps over it at the end of this line.
    fn here_document(&mut self) -> BashResult<Word<'s>> {
        let strips_tabs = self.eat("-");
        self.skip_blanks();
        let marker = self.take_while(|letter| !ends_word(letter));
        let inside_quotes = ['\'', '"']
            .iter()
            .find_map(|&quote| marker.strip_prefix(quote)?.strip_suffix(quote));
        let delimiter = inside_quotes.unwrap_or(marker);
        if !is_name(delimiter) || self.in_substitution || self.here_document.is_some() {
            return Err(Unsupported);
        }

        let newline = self.at + self.rest().find('\n').ok_or(Syntax)?;
        let start = newline + 1;
        let last_line = self.find_delimiter(start, delimiter, strips_tabs)?;

        let after_marker = std::mem::replace(&mut self.at, start);
        // Quotes around the delimiter turn off expansion in the body.
        let body = match inside_quotes {
            Some(_) => vec![WordPart::Quoted(self.source[start..last_line.start].into())],
            None => self.within(last_line.start, Self::here_text)?,
        };
        self.at = after_marker;
        self.here_document = Some(HereDocumentSpan {
            newline,
            resume: last_line.end,
        });
        Ok(body)
    }

    /// Finds the line that ends a here-document whose body starts at `start`.
    fn find_delimiter(
        &self,
        mut start: usize,
        delimiter: &str,
        strips_tabs: bool,
    ) -> BashResult<Range<usize>> {
        for line in self.source[start..].split_inclusive('\n') {
            let mut text = line.strip_suffix('\n').unwrap_or(line);
            if strips_tabs {
                text = text.trim_start_matches('\t');
            }
            if text == delimiter {
                return Ok(start..start + line.len());
            }
            // A joined line could spell the delimiter.
            if text.ends_with('\\') {
                return Err(Unsupported);
            }
            start += line.len();
        }
        Err(Syntax)
    }
}
