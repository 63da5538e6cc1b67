//! Parses a command's name, its arguments and its redirections.

use super::cursor::{PowerShellParser, ends_word, is_name_letter};
use super::strings::StringParts;
use super::syntax::{Argument, Node, PipelineStage, StageHead};
use crate::shell::analysis::ParseResult;
use crate::verdict::OpaqueReason::{Syntax, Unsupported};

impl<'s> PowerShellParser<'s> {
    /// Parses a command's name. It may be computed only after `&` or `.`.
    pub fn command_name(&mut self) -> ParseResult<Node<'s>> {
        if self.eat("&") || self.eat(". ") {
            self.skip_blanks()?;
            return self.argument_value();
        }
        match self.bare_word()? {
            name @ Node::Text(_) => Ok(name),
            _ => Err(self.failure(Unsupported)),
        }
    }

    /// Parses the arguments and redirections that follow `head`, which began at `start`.
    pub fn stage(&mut self, start: usize, head: StageHead<'s>) -> ParseResult<PipelineStage<'s>> {
        let takes_arguments = matches!(head, StageHead::Command(_));
        let mut arguments = Vec::new();
        let mut outputs = Vec::new();
        let mut merges = false;
        let mut redirected = Vec::new();
        loop {
            self.skip_blanks()?;
            if let Some(stream) = self.redirected_stream() {
                if redirected.contains(&stream) {
                    return Err(self.failure(Syntax));
                }
                redirected.push(stream);
                if stream != '1' && self.eat("&1") {
                    merges = true;
                } else {
                    outputs.push(self.redirection_target()?);
                }
            } else if takes_arguments && !self.ends_stage() {
                arguments.push(self.argument()?);
            } else {
                break;
            }
        }
        Ok(PipelineStage {
            source: self.since(start),
            head,
            arguments,
            outputs,
            merges,
        })
    }

    fn ends_stage(&self) -> bool {
        self.peek().is_none_or(|next| "\n;|&)}".contains(next))
    }

    /// Takes `>`, `2>` or the like if one comes next, and returns the stream that it names.
    fn redirected_stream(&mut self) -> Option<char> {
        let mut stream = '1';
        if let Some(named @ ('1'..='6' | '*')) = self.peek()
            && self.ahead(1) == Some('>')
        {
            stream = named;
            self.at += 1;
        }
        self.eat(">").then_some(stream)
    }

    /// Parses what follows the first sign of `>` or `>>`.
    fn redirection_target(&mut self) -> ParseResult<Node<'s>> {
        self.eat(">");
        self.skip_blanks()?;
        self.argument_value()
    }

    fn argument(&mut self) -> ParseResult<Argument<'s>> {
        let is_parameter = self.sees("-")
            && self
                .ahead(1)
                .is_some_and(|first| first.is_alphabetic() || "_?".contains(first));
        if is_parameter {
            self.parameter()
        } else {
            self.listed_values()
        }
    }

    fn parameter(&mut self) -> ParseResult<Argument<'s>> {
        let start = self.at;
        self.take()?;
        self.take_while(|letter| is_name_letter(letter) || "-?=".contains(letter));
        if self.sees(":") && self.ahead(1).is_some_and(starts_attached_value) {
            self.at += 1;
        } else if !ends_word(self.peek()) {
            // `-a.b` reaches a program as two arguments.
            return Err(self.failure(Unsupported));
        }
        Ok(Argument::Parameter(self.since(start).into()))
    }

    /// Parses one value, or several with commas between them.
    fn listed_values(&mut self) -> ParseResult<Argument<'s>> {
        let start = self.at;
        let mut items = vec![self.argument_value()?];
        self.skip_blanks()?;
        while self.eat(",") {
            self.skip_lines()?;
            items.push(self.argument_value()?);
            self.skip_blanks()?;
        }
        Ok(Argument::Value {
            node: Node::one_or_list(items),
            source: self.since(start).trim_end(),
        })
    }

    /// Parses one value among a command's arguments, which is an expression or a bare word.
    pub fn argument_value(&mut self) -> ParseResult<Node<'s>> {
        let start = self.at;
        let is_expression = self.sees_expression_argument()?;
        // Where an expression ends, the next argument starts, with or without a space.
        let value = if is_expression {
            self.postfixed()?
        } else {
            self.bare_word()?
        };

        let stops_parsing = self.since(start) == "--%";
        let runs_on = is_expression && matches!(self.peek(), Some('.' | '-'));
        if stops_parsing || runs_on {
            return Err(self.failure(Unsupported));
        }
        Ok(value)
    }

    /// Whether the next argument is an expression, as `$a.b` is, and not a word, as `$a\b` is.
    fn sees_expression_argument(&mut self) -> ParseResult<bool> {
        let start = self.at;
        let is_expression = match self.variable()? {
            Some(_) if self.sees("=") => return Err(self.failure(Unsupported)),
            Some(_) => ends_word(self.peek()) || self.sees(".") || self.sees("["),
            None => self.sees("$(") || self.peek().is_some_and(|first| "(@{'\"".contains(first)),
        };
        self.at = start;
        Ok(is_expression)
    }

    /// Parses a word that starts without a quote. It may still hold quotes and variables.
    fn bare_word(&mut self) -> ParseResult<Node<'s>> {
        // These would be a label, a bracket, or the operator that runs a script.
        if self.sees(":")
            || self.sees("]")
            || (self.sees(".") && matches!(self.ahead(1), Some('$' | '\'' | '"')))
        {
            return Err(self.failure(Unsupported));
        }

        let start = self.at;
        let mut parts = StringParts::default();
        while !ends_word(self.peek()) {
            match self.peek() {
                Some('\'' | '"') => self.quoted_into(&mut parts)?,
                // In a word these are letters, though they were meant to redirect or to continue
                // the line.
                Some('<' | '>') => return Err(self.failure(Unsupported)),
                Some('`') if self.could_continue_line(start) => {
                    return Err(self.failure(Unsupported));
                }
                _ => self.expanded_into(&mut parts, true)?,
            }
        }

        // Beside a variable, a quoted brace is read as a place to fill: `$a'{0}'` has `$a` twice.
        if parts.has_brace_beside_expansion() {
            return Err(self.failure(Unsupported));
        }
        if self.at == start {
            return Err(self.failure(Syntax));
        }
        Ok(parts.joined())
    }

    /// Whether the backquote that comes next looks like the end of a line that is continued.
    fn could_continue_line(&self, word_starts: usize) -> bool {
        self.ahead(1)
            .is_none_or(|next| next == '\n' || (self.at == word_starts && next.is_whitespace()))
    }
}

/// Whether `letter` can start the value in `-Name:value`.
fn starts_attached_value(letter: char) -> bool {
    letter == '(' || !(ends_word(Some(letter)) || "->".contains(letter))
}
