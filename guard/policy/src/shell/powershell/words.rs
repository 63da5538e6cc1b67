//! Parses a command's name and arguments, and strings of every kind.

use super::cursor::{Parse, Parser, ends_word, is_name_letter, plain};
use super::syntax::{Argument, Head, Node, Stage};
use crate::verdict::OpaqueReason::{Syntax, Unsupported};

/// A string that is being read.
#[derive(Default)]
struct Parts<'s>(Vec<Node<'s>>);

impl<'s> Parts<'s> {
    fn push(&mut self, letter: char) {
        match self.0.last_mut() {
            Some(Node::Text(text)) => text.push(letter),
            _ => self.0.push(Node::Text(letter.into())),
        }
    }

    fn joined(mut self) -> Node<'s> {
        if let [Node::Text(_)] = self.0[..] {
            self.0.remove(0)
        } else {
            Node::Interpolated(self.0)
        }
    }
}

impl<'s> Parser<'s> {
    pub fn command_name(&mut self) -> Parse<Node<'s>> {
        if self.eat("&") || self.eat(". ") {
            self.skip_blanks()?;
            return self.argument_value();
        }
        match self.bare_word()? {
            name @ Node::Text(_) => Ok(name),
            _ => Err(self.stop(Unsupported)),
        }
    }

    /// The arguments and redirections that follow `head`, which began at `start`.
    pub fn stage(&mut self, start: usize, head: Head<'s>) -> Parse<Stage<'s>> {
        let (mut arguments, mut outputs, mut merges) = (Vec::new(), Vec::new(), false);
        let mut redirected = Vec::new();
        loop {
            self.skip_blanks()?;
            if let Some(stream) = self.redirected_stream() {
                if redirected.contains(&stream) {
                    return Err(self.stop(Syntax));
                }
                redirected.push(stream);
                if stream != '1' && self.eat("&1") {
                    merges = true;
                } else {
                    self.eat(">");
                    self.skip_blanks()?;
                    outputs.push(self.argument_value()?);
                }
            } else if matches!(head, Head::Expression(_))
                || self.peek().is_none_or(|it| "\n;|&)}".contains(it))
            {
                return Ok(Stage {
                    source: self.since(start),
                    head,
                    arguments,
                    outputs,
                    merges,
                });
            } else if self.sees("-")
                && self
                    .ahead(1)
                    .is_some_and(|it| it.is_alphabetic() || "_?".contains(it))
            {
                arguments.push(self.parameter()?);
            } else {
                arguments.push(self.listed_values()?);
            }
        }
    }

    fn redirected_stream(&mut self) -> Option<char> {
        let named = self
            .peek()
            .filter(|stream| "123456*".contains(*stream) && self.ahead(1) == Some('>'));
        self.at += usize::from(named.is_some());
        self.eat(">").then_some(named.unwrap_or('1'))
    }

    fn parameter(&mut self) -> Parse<Argument<'s>> {
        let dash = self.take()?;
        let name = format!(
            "{dash}{}",
            self.take_while(|it| is_name_letter(it) || "-?=".contains(it))
        );
        match self.peek() {
            Some(':')
                if self.ahead(1).is_some_and(|next| {
                    next == '(' || !(ends_word(Some(next)) || "->".contains(next))
                }) =>
            {
                self.at += 1;
                Ok(Argument::Parameter(name + ":"))
            }
            next if ends_word(next) => Ok(Argument::Parameter(name)),
            // `-a.b` reaches a program as two arguments.
            _ => Err(self.stop(Unsupported)),
        }
    }

    fn listed_values(&mut self) -> Parse<Argument<'s>> {
        let start = self.at;
        let mut items = vec![self.argument_value()?];
        self.skip_blanks()?;
        while self.eat(",") {
            self.skip_lines()?;
            items.push(self.argument_value()?);
            self.skip_blanks()?;
        }
        let node = if items.len() == 1 {
            items.remove(0)
        } else {
            Node::List(items)
        };
        Ok(Argument::Value {
            node,
            source: self.since(start).trim_end(),
        })
    }

    pub fn argument_value(&mut self) -> Parse<Node<'s>> {
        let start = self.at;
        let is_value = match self.variable()? {
            Some(_) if self.sees("=") => return Err(self.stop(Unsupported)),
            Some(_) => ends_word(self.peek()) || self.sees(".") || self.sees("["),
            None => self.sees("$(") || self.peek().is_some_and(|first| "(@{'\"".contains(first)),
        };
        self.at = start;
        // Where such a value ends, the next argument starts, with or without a space.
        let value = if is_value {
            self.postfixed()?
        } else {
            self.bare_word()?
        };
        let is_odd = self.since(start) == "--%"
            || (is_value && self.peek().is_some_and(|next| ".-".contains(next)));
        if is_odd {
            Err(self.stop(Unsupported))
        } else {
            Ok(value)
        }
    }

    fn bare_word(&mut self) -> Parse<Node<'s>> {
        let (start, mut parts) = (self.at, Parts::default());
        // These would be a label, a bracket, or the operator that runs a script.
        if self.sees(":")
            || self.sees("]")
            || (self.sees(".") && matches!(self.ahead(1), Some('$' | '\'' | '"')))
        {
            return Err(self.stop(Unsupported));
        }
        while !ends_word(self.peek()) {
            match self.peek() {
                Some('\'' | '"') => self.quoted_into(&mut parts)?,
                // In a word these are letters, though they were meant to redirect or to continue the line.
                Some('<' | '>') => return Err(self.stop(Unsupported)),
                Some('`')
                    if self.ahead(1).is_none_or(|next| {
                        next == '\n' || (self.at == start && next.is_whitespace())
                    }) =>
                {
                    return Err(self.stop(Unsupported));
                }
                _ => self.expanded_into(&mut parts, true)?,
            }
        }
        // Beside a variable, a quoted brace is read as a place to fill: `$a'{0}'` has `$a` twice.
        let has_brace =
            |part: &Node<'_>| matches!(part, Node::Text(text) if text.contains(['{', '}']));
        if parts.0.len() > 1 && parts.0.iter().any(has_brace) {
            return Err(self.stop(Unsupported));
        }
        if self.at == start {
            Err(self.stop(Syntax))
        } else {
            Ok(parts.joined())
        }
    }

    pub fn quoted(&mut self) -> Parse<Node<'s>> {
        let mut parts = Parts::default();
        self.quoted_into(&mut parts)?;
        Ok(parts.joined())
    }

    fn quoted_into(&mut self, parts: &mut Parts<'s>) -> Parse<()> {
        let quote = plain(self.take()?);
        loop {
            let is_quote = self.peek() == Some(quote);
            if is_quote {
                self.take()?;
                if self.peek() != Some(quote) {
                    return Ok(());
                }
            }
            if is_quote || quote == '\'' {
                parts.push(self.take()?);
            } else {
                self.expanded_into(parts, true)?;
            }
        }
    }

    pub fn here_string(&mut self) -> Parse<Node<'s>> {
        self.expect("@")?;
        let quote = plain(self.take()?);
        self.take_while(|letter| matches!(letter, ' ' | '\t'));
        let (start, end, mut parts) = (self.at, format!("\n{quote}@"), Parts::default());
        if !self.sees("\n") {
            return Err(self.stop(Syntax));
        }
        while !self.eat(&end) {
            match (quote, self.peek()) {
                ('\'', _) => parts.push(self.take()?),
                (_, Some('`')) if self.ahead(1) == Some('\n') => return Err(self.stop(Unsupported)),
                _ => self.expanded_into(&mut parts, false)?,
            }
        }
        if let Some(Node::Text(text)) = parts
            .0
            .last_mut()
            .filter(|_| self.since(start).contains("\r\n"))
        {
            text.truncate(text.strip_suffix('\r').unwrap_or(text).len());
        }
        if let Some(Node::Text(text)) = parts.0.first_mut() {
            text.drain(..text.len().min(if text.starts_with("\r\n") { 2 } else { 1 }));
        }
        Ok(parts.joined())
    }

    /// One letter, escape, variable or `$( )`.
    fn expanded_into(&mut self, parts: &mut Parts<'s>, doubles_quotes: bool) -> Parse<()> {
        if self.sees("$(") {
            parts.0.push(self.embedded(doubles_quotes)?);
        } else if let Some(name) = self.variable()? {
            parts.0.push(Node::Variable(name));
        } else if self.eat("`") {
            parts.push(match self.take()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                // Control characters, and the escapes that only PowerShell 7 has.
                '0' | 'a' | 'b' | 'f' | 'v' | 'e' | 'u' => return Err(self.stop(Unsupported)),
                other => other,
            });
        } else {
            parts.push(self.take()?);
        }
        Ok(())
    }

    /// PowerShell finds the end of a `$( )` in a string by counting brackets, quoted or not, and undoubles the quotes
    /// in it before parsing it. So it is followed only where neither makes a difference.
    fn embedded(&mut self, doubles_quotes: bool) -> Parse<Node<'s>> {
        let start = self.at;
        let body = self.between("$(", ")", Self::statements)?;
        let text: String = self.since(start + 1).chars().map(plain).collect();
        let mut open = 0;
        let counted_end = text.find(|letter| {
            open += i32::from(letter == '(') - i32::from(letter == ')');
            open == 0
        });
        let is_rewritten = doubles_quotes && (text.contains("\"\"") || text.contains("`\""));
        if counted_end != Some(text.len() - 1) || is_rewritten {
            return Err(self.stop(Unsupported));
        }
        Ok(Node::Group(body))
    }

    /// The name of the variable that comes next, if one does.
    pub fn variable(&mut self) -> Parse<Option<String>> {
        let is_part = |letter: char| is_name_letter(letter) || letter == '?';
        let name = match (self.peek(), self.ahead(1)) {
            (Some('$'), Some('{')) => {
                self.at += 2;
                let name = self.take_while(|letter| !"{}`".contains(letter));
                self.expect("}")?;
                name
            }
            (Some('$'), Some('?')) if ends_word(self.ahead(2)) => {
                self.at += 2;
                "?"
            }
            (Some('$'), Some('$' | '^' | '?' | ':')) => return Err(self.stop(Unsupported)),
            (Some('$'), Some(first)) if is_part(first) => {
                self.at += 1;
                let start = self.at;
                self.take_while(is_part);
                while !self.sees("::") && self.eat(":") {
                    self.take_while(is_part);
                }
                self.since(start)
            }
            _ => return Ok(None),
        };
        if name.is_empty() || name.ends_with(':') {
            Err(self.stop(Syntax))
        } else {
            Ok(Some(name.to_ascii_lowercase()))
        }
    }
}
