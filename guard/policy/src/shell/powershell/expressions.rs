//! Parses expressions.

use super::cursor::{PowerShellParser, ends_word, is_name_letter};
use super::syntax::{AccessStep, Node};
use crate::shell::analysis::ParseResult;
use crate::shell::programs::options::is_listed;
use crate::verdict::OpaqueReason::{Syntax, Unsupported};

/// The named operators that may also start with `c` or `i`, to say whether case counts.
const COMPARISONS: &str =
    "eq ne gt ge lt le like notlike match notmatch replace split contains notcontains in notin";
const OTHER_OPERATORS: &str = "and or xor band bor bxor shl shr join f is isnot as";
const SYMBOL_OPERATORS: [&str; 7] = ["..", "??", "+", "-", "*", "/", "%"];
/// The named operators that may stand before a single operand.
const PREFIX_OPERATORS: &str = "not bnot join split";

/// Whether `-word` is an operator between two operands.
fn is_named_operator(word: &str) -> bool {
    is_listed(OTHER_OPERATORS, word)
        || is_listed(COMPARISONS, word)
        || word
            .strip_prefix(['c', 'i'])
            .is_some_and(|rest| is_listed(COMPARISONS, rest))
}

impl<'s> PowerShellParser<'s> {
    /// Whether what starts a pipeline is a value rather than a command's name.
    pub fn starts_expression(&mut self) -> bool {
        match self.peek() {
            // A command's name may start with a digit too, as `7z` does.
            Some('0'..='9') => self.sees_lone_number() || self.sees_sum(),
            Some(first) => "$(@'\"[{-+!,".contains(first),
            None => false,
        }
    }

    fn sees_lone_number(&mut self) -> bool {
        let start = self.at;
        let is_number = self.eat_number() && (ends_word(self.peek()) || self.sees(".."));
        self.at = start;
        is_number
    }

    fn sees_sum(&self) -> bool {
        let after_digits = self
            .rest()
            .trim_start_matches(|letter: char| letter.is_ascii_digit());
        after_digits.starts_with(['+', '*', '/'])
    }

    /// Parses an expression in which a comma makes a list.
    pub fn expression(&mut self) -> ParseResult<Node<'s>> {
        self.operation(Self::list)
    }

    /// Parses an expression that ends at a comma, as a method's argument does.
    fn expression_before_comma(&mut self) -> ParseResult<Node<'s>> {
        self.operation(Self::list_item)
    }

    /// Parses operands, each with `operand`, and the operators between them.
    fn operation(
        &mut self,
        operand: fn(&mut Self) -> ParseResult<Node<'s>>,
    ) -> ParseResult<Node<'s>> {
        let mut operators = Vec::new();
        let mut operands = vec![operand(self)?];
        while let Some(operator) = self.operator() {
            operators.push(operator);
            self.skip_lines()?;
            operands.push(operand(self)?);
        }

        if self.eat("? ") {
            self.skip_lines()?;
            operands.push(self.nested(Self::expression_before_comma)?);
            self.expect(": ")?;
            self.skip_lines()?;
            operands.push(self.nested(Self::expression_before_comma)?);
            operators.extend(["?".into(), ":".into()]);
        }

        if operators.is_empty() {
            Ok(operands.remove(0))
        } else {
            Ok(Node::Operation {
                operators,
                operands,
            })
        }
    }

    /// Parses one value, or several with commas between them.
    fn list(&mut self) -> ParseResult<Node<'s>> {
        let mut items = vec![self.list_item()?];
        while self.eat(",") {
            self.skip_lines()?;
            items.push(self.list_item()?);
        }
        Ok(Node::one_or_list(items))
    }

    fn list_item(&mut self) -> ParseResult<Node<'s>> {
        let item = self.unary()?;
        self.skip_blanks()?;
        Ok(item)
    }

    /// Takes a dash and the word after it, if `is_wanted` accepts that word in lower case.
    fn dashed(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<String> {
        let start = self.at;
        if !self.eat("-") {
            return None;
        }
        let word = self.take_while(char::is_alphabetic).to_ascii_lowercase();
        if !is_wanted(&word) {
            self.at = start;
            return None;
        }
        Some(word)
    }

    /// Takes the operator between two operands, if one comes next.
    fn operator(&mut self) -> Option<String> {
        // `+=`, `*>`, `++` and `--` only start like one.
        if matches!(self.ahead(1), Some('=' | '>')) || self.sees("++") || self.sees("--") {
            return None;
        }
        self.dashed(is_named_operator)
            .or_else(|| self.eat_any(&SYMBOL_OPERATORS).map(String::from))
    }

    /// Parses a value with any prefix operator, cast, `++` or `--`.
    fn unary(&mut self) -> ParseResult<Node<'s>> {
        let start = self.at;
        if self.eat("++") || self.eat("--") {
            let target = self.postfixed()?;
            return self.assignment(start, target, Node::Number, false);
        }
        if self.eat_prefix_operator() {
            return self.prefixed(self.since(start));
        }

        let value = self.postfixed()?;
        if self.eat("++") || self.eat("--") {
            return self.assignment(start, value, Node::Number, false);
        }
        match value {
            Node::Type(name) => self.cast_or_type(name),
            value => Ok(value),
        }
    }

    fn eat_prefix_operator(&mut self) -> bool {
        self.dashed(|word| is_listed(PREFIX_OPERATORS, word))
            .is_some()
            || self.eat_any(&["-", "+", "!", ","]).is_some()
    }

    /// Parses the operand after the prefix `operator`.
    fn prefixed(&mut self, operator: &str) -> ParseResult<Node<'s>> {
        // A pipeline that starts with `!1` is a command.
        if matches!(operator, "+" | "!" | ",") && self.eat_number() {
            return Err(self.failure(Unsupported));
        }
        self.skip_lines()?;
        Ok(Node::Operation {
            operators: vec![String::new()],
            operands: vec![self.nested(Self::unary)?],
        })
    }

    /// Parses what follows `[name]`, which is a cast when that is a value.
    fn cast_or_type(&mut self, name: String) -> ParseResult<Node<'s>> {
        self.skip_blanks()?;
        match self.peek() {
            Some(next) if "$(@'\"[{".contains(next) || next.is_ascii_digit() => {
                Ok(Node::Cast(name, self.nested(Self::unary)?.into()))
            }
            _ => Ok(Node::Type(name)),
        }
    }

    /// Parses a value, with any members and indexes that follow it.
    pub fn postfixed(&mut self) -> ParseResult<Node<'s>> {
        let start = self.at;
        let of = self.primary()?;
        let mut steps = Vec::new();
        loop {
            // In `[int][char]$a`, the second bracket is a cast.
            let takes_index = !steps.is_empty() || !matches!(of, Node::Type(_) | Node::Number);
            let is_static = self.eat("::");
            if is_static || (!self.sees("..") && self.eat(".")) {
                steps.push(self.member(is_static)?);
            } else if takes_index && self.sees("[") {
                let index = self.between("[", "]", Self::expression)?;
                steps.push(AccessStep::Element(index));
            } else {
                break;
            }
        }

        if steps.is_empty() {
            return Ok(of);
        }
        Ok(Node::Access {
            source: self.since(start),
            of: of.into(),
            steps,
        })
    }

    /// Parses what follows `.` or `::`.
    fn member(&mut self, is_static: bool) -> ParseResult<AccessStep<'s>> {
        if !is_static && matches!(self.peek(), Some('$' | '\'' | '"' | '(')) {
            return self.computed_property();
        }
        let name = self.take_while(is_name_letter).to_ascii_lowercase();
        if !name.starts_with(|first: char| first.is_alphabetic() || first == '_') {
            return Err(self.failure(Unsupported));
        }
        let arguments = match self.peek() {
            Some('(') => Some(self.between("(", ")", Self::method_arguments)?),
            Some('{') => Some(vec![Node::Block(self.braced()?)]),
            _ => None,
        };
        Ok(AccessStep::Member {
            name,
            is_static,
            arguments,
        })
    }

    /// Parses the name in `$a.$name`. A method that is named in this way is refused.
    fn computed_property(&mut self) -> ParseResult<AccessStep<'s>> {
        let name = self.nested(Self::primary)?;
        if self.sees("(") || self.sees("{") {
            return Err(self.failure(Unsupported));
        }
        Ok(AccessStep::Element(name))
    }

    fn method_arguments(&mut self) -> ParseResult<Vec<Node<'s>>> {
        let mut arguments = Vec::new();
        while !self.sees(")") {
            if !arguments.is_empty() {
                self.expect(",")?;
                self.skip_lines()?;
            }
            arguments.push(self.expression_before_comma()?);
            self.skip_lines()?;
        }
        Ok(arguments)
    }

    /// Parses a value that has no operator: a string, a variable, a number, or something in
    /// brackets.
    fn primary(&mut self) -> ParseResult<Node<'s>> {
        match (self.peek(), self.ahead(1)) {
            (Some('$'), Some('(')) => self.between("$(", ")", Self::statements).map(Node::Group),
            (Some('@'), Some('(')) => self.between("@(", ")", Self::statements).map(Node::Group),
            (Some('@'), Some('{')) => self.between("@{", "}", Self::entries).map(Node::Table),
            (Some('@'), Some('\'' | '"')) => self.here_string(),
            (Some('@'), _) => Err(self.failure(Unsupported)),
            (Some('('), _) => self.parenthesized().map(Node::Group),
            (Some('{'), _) => self.braced().map(Node::Block),
            (Some('['), _) => self.type_name().map(Node::Type),
            (Some('\'' | '"'), _) => self.quoted(),
            (Some('$'), _) => self
                .variable()?
                .map(Node::Variable)
                .ok_or(self.failure(Syntax)),
            _ if self.eat_number() && (self.sees("..") || !self.sees(".")) => Ok(Node::Number),
            _ => Err(self.failure(Syntax)),
        }
    }

    /// Parses the inside of `@{ }`, and returns its values and those keys that are not bare words.
    fn entries(&mut self) -> ParseResult<Vec<Node<'s>>> {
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
            let value = self.statement()?;
            // An assignment here happens only if the entries before it did not fail.
            if matches!(value, Node::Assignment { .. }) {
                return Err(self.failure(Unsupported));
            }
            entries.push(value);
            self.expect_end()?;
        }
        Ok(entries)
    }

    /// Parses `[name]` or `[name[inner]]`, and returns the name in lower case, without `System.`.
    pub fn type_name(&mut self) -> ParseResult<String> {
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
            return Err(self.failure(Unsupported));
        }
        Ok(name.strip_prefix("system.").unwrap_or(&name).into())
    }

    /// Takes a number such as `2`, `1.5GB` or `0xA`, unless it is only the start of a word.
    fn eat_number(&mut self) -> bool {
        let start = self.at;
        let is_number = self.eat_digits() && self.eat_number_ending();
        if !is_number {
            self.at = start;
        }
        is_number
    }

    /// Takes the digits of a number, and returns whether it starts with any.
    fn eat_digits(&mut self) -> bool {
        if self.eat("0x") {
            let digits = self.take_while(|letter| letter.is_ascii_hexdigit());
            return !digits.is_empty();
        }
        let whole = self.take_while(|letter| letter.is_ascii_digit());
        if self.ahead(1).is_some_and(|next| next.is_ascii_digit()) && self.eat(".") {
            self.take_while(|letter| letter.is_ascii_digit());
        }
        !whole.is_empty()
    }

    /// Takes the letters after a number's digits, and returns whether they are at most a unit.
    fn eat_number_ending(&mut self) -> bool {
        let unit = self.take_while(is_name_letter).to_ascii_lowercase();
        let is_whole_word =
            ends_word(self.peek()) || self.peek().is_some_and(|next| "+-*/%.]=".contains(next));
        is_whole_word && (unit.is_empty() || is_listed("kb mb gb tb pb l", &unit))
    }
}
