//! Parses expressions.

use super::cursor::{Parse, Parser, ends_word, is_name_letter};
use super::syntax::{Node, Step};
use crate::shell::programs::options::is_listed;
use crate::verdict::OpaqueReason::{Syntax, Unsupported};

/// These may also start with `c` or `i`, to say whether case counts.
const COMPARISONS: &str =
    "eq ne gt ge lt le like notlike match notmatch replace split contains notcontains in notin";
const OTHER_OPERATORS: &str = "and or xor band bor bxor shl shr join f is isnot as";
const PREFIXES: &str = "not bnot join split";

impl<'s> Parser<'s> {
    /// Whether what starts a pipeline is a value rather than a command's name.
    pub fn starts_expression(&mut self) -> bool {
        let start = self.at;
        let is_number = self.eat_number() && (ends_word(self.peek()) || self.sees(".."));
        self.at = start;
        let is_sum = || {
            self.rest()
                .trim_start_matches(|it: char| it.is_ascii_digit())
                .starts_with(['+', '*', '/'])
        };
        is_number
            || self
                .peek()
                .is_some_and(|it| "$(@'\"[{-+!,".contains(it) || (it.is_ascii_digit() && is_sum()))
    }

    /// Among a method's arguments a comma makes no list.
    pub fn expression(&mut self, makes_lists: bool) -> Parse<Node<'s>> {
        let (mut operators, mut operands) = (Vec::new(), vec![self.list(makes_lists)?]);
        while let Some(operator) = self.operator() {
            operators.push(operator);
            self.skip_lines()?;
            operands.push(self.list(makes_lists)?);
        }
        if self.eat("? ") {
            self.skip_lines()?;
            operands.push(self.nested(|this| this.expression(false))?);
            self.expect(": ")?;
            self.skip_lines()?;
            operands.push(self.nested(|this| this.expression(false))?);
            operators.extend(["?".into(), ":".into()]);
        }
        Ok(if operators.is_empty() {
            operands.remove(0)
        } else {
            Node::Operation {
                operators,
                operands,
            }
        })
    }

    fn list(&mut self, makes_lists: bool) -> Parse<Node<'s>> {
        let mut items = vec![self.unary()?];
        self.skip_blanks()?;
        while makes_lists && self.eat(",") {
            self.skip_lines()?;
            items.push(self.unary()?);
            self.skip_blanks()?;
        }
        Ok(if items.len() == 1 {
            items.remove(0)
        } else {
            Node::List(items)
        })
    }

    /// Takes a dash and the word after it, if `is_wanted` accepts that word.
    fn dashed(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<String> {
        let start = self.at;
        let word = self
            .eat("-")
            .then(|| self.take_while(char::is_alphabetic).to_ascii_lowercase());
        let word = word.filter(|word| is_wanted(word));
        if word.is_none() {
            self.at = start;
        }
        word
    }

    fn operator(&mut self) -> Option<String> {
        let is_named = |word: &str| {
            let compares = |word: &str| is_listed(COMPARISONS, word);
            is_listed(OTHER_OPERATORS, word)
                || compares(word)
                || word.strip_prefix(['c', 'i']).is_some_and(compares)
        };
        if matches!(self.ahead(1), Some('=' | '>')) || self.sees("++") || self.sees("--") {
            return None;
        }
        let symbols = ["..", "??", "+", "-", "*", "/", "%"];
        self.dashed(is_named).or_else(|| {
            symbols
                .into_iter()
                .find(|symbol| self.eat(symbol))
                .map(String::from)
        })
    }

    fn unary(&mut self) -> Parse<Node<'s>> {
        let start = self.at;
        if self.eat("++") || self.eat("--") {
            let target = self.postfixed()?;
            return self.assignment(start, target, Node::Number, false);
        }
        if self.dashed(|word| is_listed(PREFIXES, word)).is_some()
            || ["-", "+", "!", ","].iter().any(|it| self.eat(it))
        {
            // A pipeline that starts with `-1a` or `!1` is a command.
            if self.since(start).len() == 1
                && !self.since(start).starts_with('-')
                && self.eat_number()
            {
                return Err(self.stop(Unsupported));
            }
            self.skip_lines()?;
            return Ok(Node::Operation {
                operators: vec![String::new()],
                operands: vec![self.nested(Self::unary)?],
            });
        }
        let value = self.postfixed()?;
        if self.eat("++") || self.eat("--") {
            return self.assignment(start, value, Node::Number, false);
        }
        let Node::Type(name) = value else {
            return Ok(value);
        };
        self.skip_blanks()?;
        match self.peek() {
            Some(next) if "$(@'\"[{".contains(next) || next.is_ascii_digit() => {
                Ok(Node::Cast(name, self.nested(Self::unary)?.into()))
            }
            _ => Ok(Node::Type(name)),
        }
    }

    /// A value, with any members and indexes that follow it.
    pub fn postfixed(&mut self) -> Parse<Node<'s>> {
        let start = self.at;
        let of = self.primary()?;
        let mut steps = Vec::new();
        loop {
            let is_static = self.eat("::");
            if is_static || (!self.sees("..") && self.eat(".")) {
                steps.push(self.member(is_static)?);
            } else if self.sees("[")
                && !(steps.is_empty() && matches!(of, Node::Type(_) | Node::Number))
            {
                steps.push(Step::Element(
                    self.between("[", "]", |this| this.expression(true))?,
                ));
            } else {
                break;
            }
        }
        Ok(if steps.is_empty() {
            of
        } else {
            Node::Access {
                source: self.since(start),
                of: of.into(),
                steps,
            }
        })
    }

    fn member(&mut self, is_static: bool) -> Parse<Step<'s>> {
        if !is_static && matches!(self.peek(), Some('$' | '\'' | '"' | '(')) {
            let name = self.nested(Self::primary)?;
            return if self.sees("(") || self.sees("{") {
                Err(self.stop(Unsupported))
            } else {
                Ok(Step::Element(name))
            };
        }
        let name = self.take_while(is_name_letter).to_ascii_lowercase();
        let arguments = match self.peek() {
            _ if !name.starts_with(|first: char| first.is_alphabetic() || first == '_') => {
                return Err(self.stop(Unsupported));
            }
            Some('(') => Some(self.between("(", ")", Self::method_arguments)?),
            Some('{') => Some(vec![Node::Block(self.braced()?)]),
            _ => None,
        };
        Ok(Step::Member {
            name,
            is_static,
            arguments,
        })
    }

    fn method_arguments(&mut self) -> Parse<Vec<Node<'s>>> {
        let mut arguments = Vec::new();
        while !self.sees(")") {
            if !arguments.is_empty() {
                self.expect(",")?;
                self.skip_lines()?;
            }
            arguments.push(self.expression(false)?);
            self.skip_lines()?;
        }
        Ok(arguments)
    }

    fn primary(&mut self) -> Parse<Node<'s>> {
        match (self.peek(), self.ahead(1)) {
            (Some('$'), Some('(')) => self.between("$(", ")", Self::statements).map(Node::Group),
            (Some('@'), Some('(')) => self.between("@(", ")", Self::statements).map(Node::Group),
            (Some('@'), Some('{')) => self.between("@{", "}", Self::entries).map(Node::Table),
            (Some('@'), Some('\'' | '"')) => self.here_string(),
            (Some('@'), _) => Err(self.stop(Unsupported)),
            (Some('('), _) => self.parenthesized().map(Node::Group),
            (Some('{'), _) => self.braced().map(Node::Block),
            (Some('['), _) => self.type_name().map(Node::Type),
            (Some('\'' | '"'), _) => self.quoted(),
            (Some('$'), _) => self
                .variable()?
                .map(Node::Variable)
                .ok_or(self.stop(Syntax)),
            _ if self.eat_number() && (self.sees("..") || !self.sees(".")) => Ok(Node::Number),
            _ => Err(self.stop(Syntax)),
        }
    }

    fn entries(&mut self) -> Parse<Vec<Node<'s>>> {
        let mut entries = Vec::new();
        while self.skip_to_entry()? {
            if self.peek().is_some_and(char::is_alphabetic) {
                self.take_while(is_name_letter);
            } else {
                entries.push(self.postfixed()?);
            }
            self.skip_blanks()?;
            self.expect("=")?;
            self.skip_lines()?;
            entries.push(match self.statement()? {
                // It is only made if the entries before it were.
                Node::Assignment { .. } => return Err(self.stop(Unsupported)),
                value => value,
            });
            self.expect_end()?;
        }
        Ok(entries)
    }

    pub fn type_name(&mut self) -> Parse<String> {
        self.expect("[")?;
        let start = self.at;
        let is_part = |letter: char| letter.is_ascii_alphanumeric() || ".+".contains(letter);
        self.take_while(is_part);
        if self.eat("[") {
            self.take_while(is_part);
            self.expect("]")?;
        }
        let name = self.since(start).to_ascii_lowercase();
        if name.is_empty() || !self.eat("]") {
            return Err(self.stop(Unsupported));
        }
        Ok(name.strip_prefix("system.").unwrap_or(&name).into())
    }

    /// Takes a number such as `2`, `1.5GB` or `0xA`, unless it is only the start of a word.
    fn eat_number(&mut self) -> bool {
        let start = self.at;
        let is_digit = |letter: char| letter.is_ascii_digit();
        let has_digits = if self.eat("0x") {
            !self
                .take_while(|letter| letter.is_ascii_hexdigit())
                .is_empty()
        } else {
            let whole = self.take_while(is_digit);
            if self.ahead(1).is_some_and(is_digit) && self.eat(".") {
                self.take_while(is_digit);
            }
            !whole.is_empty()
        };
        let unit = self.take_while(is_name_letter).to_ascii_lowercase();
        let is_whole_word =
            ends_word(self.peek()) || self.peek().is_some_and(|next| "+-*/%.]=".contains(next));
        let is_number = has_digits
            && is_whole_word
            && (unit.is_empty() || is_listed("kb mb gb tb pb l", &unit));
        if !is_number {
            self.at = start;
        }
        is_number
    }
}
