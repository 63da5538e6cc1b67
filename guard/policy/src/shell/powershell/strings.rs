//! Parses quoted strings and here-strings, and the escapes and variables inside them.

use super::cursor::{PowerShellParser, ends_word, is_name_letter, normalized};
use super::syntax::Node;
use crate::shell::analysis::ParseResult;
use crate::verdict::OpaqueReason::{Syntax, Unsupported};

/// The text, variables and `$( )` of a string that is being read.
#[derive(Default)]
pub struct StringParts<'s> {
    nodes: Vec<Node<'s>>,
}

impl<'s> StringParts<'s> {
    fn push(&mut self, letter: char) {
        match self.nodes.last_mut() {
            Some(Node::Text(text)) => text.push(letter),
            _ => self.nodes.push(Node::Text(letter.into())),
        }
    }

    pub fn has_brace_beside_expansion(&self) -> bool {
        self.nodes.len() > 1
            && self
                .nodes
                .iter()
                .any(|node| matches!(node, Node::Text(text) if text.contains(['{', '}'])))
    }

    fn drop_last_carriage_return(&mut self) {
        if let Some(Node::Text(text)) = self.nodes.last_mut()
            && text.ends_with('\r')
        {
            text.pop();
        }
    }

    fn drop_first_newline(&mut self) {
        if let Some(Node::Text(text)) = self.nodes.first_mut() {
            let length = if text.starts_with("\r\n") { 2 } else { 1 };
            text.drain(..text.len().min(length));
        }
    }

    pub fn joined(mut self) -> Node<'s> {
        if let [Node::Text(_)] = self.nodes[..] {
            self.nodes.remove(0)
        } else {
            Node::Interpolated(self.nodes)
        }
    }
}

impl<'s> PowerShellParser<'s> {
    /// Parses a string in single or double quotes.
    pub fn quoted(&mut self) -> ParseResult<Node<'s>> {
        let mut parts = StringParts::default();
        self.quoted_into(&mut parts)?;
        Ok(parts.joined())
    }

    pub fn quoted_into(&mut self, parts: &mut StringParts<'s>) -> ParseResult<()> {
        let quote = normalized(self.take()?);
        loop {
            if self.peek() == Some(quote) {
                self.take()?;
                // Two quotes stand for one.
                if self.peek() != Some(quote) {
                    return Ok(());
                }
                parts.push(self.take()?);
            } else if quote == '\'' {
                parts.push(self.take()?);
            } else {
                self.expanded_into(parts, true)?;
            }
        }
    }

    /// Parses `@' '@` or `@" "@`, whose text is the lines between the two marks.
    pub fn here_string(&mut self) -> ParseResult<Node<'s>> {
        self.expect("@")?;
        let quote = normalized(self.take()?);
        self.take_while(|letter| matches!(letter, ' ' | '\t'));
        if !self.sees("\n") {
            return Err(self.failure(Syntax));
        }

        let start = self.at;
        let end_mark = format!("\n{quote}@");
        let mut parts = StringParts::default();
        while !self.eat(&end_mark) {
            if quote == '\'' {
                parts.push(self.take()?);
            } else if self.sees("`\n") {
                return Err(self.failure(Unsupported));
            } else {
                self.expanded_into(&mut parts, false)?;
            }
        }

        // The line breaks next to the marks are no part of the text.
        if self.since(start).contains("\r\n") {
            parts.drop_last_carriage_return();
        }
        parts.drop_first_newline();
        Ok(parts.joined())
    }

    /// Adds one letter, escape, variable or `$( )` to `parts`. `doubles_quotes` says whether `""`
    /// stands for one quote here.
    pub fn expanded_into(
        &mut self,
        parts: &mut StringParts<'s>,
        doubles_quotes: bool,
    ) -> ParseResult<()> {
        if self.sees("$(") {
            parts.nodes.push(self.embedded(doubles_quotes)?);
        } else if let Some(name) = self.variable()? {
            parts.nodes.push(Node::Variable(name));
        } else if self.eat("`") {
            parts.push(self.escaped_letter()?);
        } else {
            parts.push(self.take()?);
        }
        Ok(())
    }

    /// Parses what follows a backquote.
    fn escaped_letter(&mut self) -> ParseResult<char> {
        match self.take()? {
            'n' => Ok('\n'),
            'r' => Ok('\r'),
            't' => Ok('\t'),
            // These are control characters, and the escapes that only PowerShell 7 has.
            '0' | 'a' | 'b' | 'f' | 'v' | 'e' | 'u' => Err(self.failure(Unsupported)),
            other => Ok(other),
        }
    }

    /// Parses a `$( )` in a string. PowerShell finds its end by counting brackets, quoted or not,
    /// and undoubles the quotes in it before parsing it. So it is followed only where neither makes
    /// a difference.
    fn embedded(&mut self, doubles_quotes: bool) -> ParseResult<Node<'s>> {
        let start = self.at;
        let body = self.between("$(", ")", Self::statements)?;
        let text: String = self.since(start + 1).chars().map(normalized).collect();
        let is_rewritten = doubles_quotes && (text.contains("\"\"") || text.contains("`\""));
        if closing_bracket(&text) != Some(text.len() - 1) || is_rewritten {
            return Err(self.failure(Unsupported));
        }
        Ok(Node::Group(body))
    }

    /// Parses the variable that comes next, if one does, and returns its name in lower case.
    pub fn variable(&mut self) -> ParseResult<Option<String>> {
        if self.peek() != Some('$') {
            return Ok(None);
        }
        let name = match self.ahead(1) {
            Some('{') => {
                self.at += 2;
                let name = self.take_while(|letter| !"{}`".contains(letter));
                self.expect("}")?;
                name
            }
            Some('?') if ends_word(self.ahead(2)) => {
                self.at += 2;
                "?"
            }
            Some('$' | '^' | '?' | ':') => return Err(self.failure(Unsupported)),
            Some(first) if is_variable_letter(first) => {
                self.at += 1;
                self.qualified_name()
            }
            _ => return Ok(None),
        };
        if name.is_empty() || name.ends_with(':') {
            return Err(self.failure(Syntax));
        }
        Ok(Some(name.to_ascii_lowercase()))
    }

    /// Takes a variable's name with any drive or scope, as in `env:TEMP`.
    fn qualified_name(&mut self) -> &'s str {
        let start = self.at;
        self.take_while(is_variable_letter);
        while !self.sees("::") && self.eat(":") {
            self.take_while(is_variable_letter);
        }
        self.since(start)
    }
}

fn is_variable_letter(letter: char) -> bool {
    is_name_letter(letter) || letter == '?'
}

/// Where the bracket that starts `text` is closed, going only by a count of brackets.
fn closing_bracket(text: &str) -> Option<usize> {
    let mut open_brackets = 0;
    for (at, letter) in text.char_indices() {
        match letter {
            '(' => open_brackets += 1,
            ')' => open_brackets -= 1,
            _ => {}
        }
        if open_brackets == 0 {
            return Some(at);
        }
    }
    None
}
