//! Parses statements and pipelines. A keyword that is missing here is read as an unknown program,
//! and so blocked.

use super::cursor::{PowerShellParser, ends_word, is_name_letter};
use super::syntax::{
    AssignmentRange, Node, ParsedPowerShell, PipelineStage, StageHead, StatementList,
};
use crate::shell::analysis::ParseResult;
use crate::verdict::OpaqueReason::{Syntax, Unsupported};

const ASSIGNMENT_OPERATORS: [&str; 6] = ["=", "+=", "-=", "*=", "/=", "%="];

/// Parses `script`, which is already nested `level` deep.
pub fn parse(script: &str, level: usize) -> ParsedPowerShell<'_> {
    let mut parser = PowerShellParser {
        script,
        at: 0,
        level,
        assigned: Vec::new(),
    };
    let mut understood = Vec::new();
    let failure = match parser.statements_into(&mut understood) {
        Err(failure) => Some(failure),
        Ok(()) if parser.peek().is_some() => Some(parser.failure(Syntax)),
        Ok(()) => None,
    };
    ParsedPowerShell {
        understood,
        assigned: parser.assigned,
        failure,
    }
}

impl<'s> PowerShellParser<'s> {
    /// Parses up to a closing bracket or the end. After an error, `statements` keeps what came
    /// before it.
    fn statements_into(&mut self, statements: &mut Vec<Node<'s>>) -> ParseResult<()> {
        while self.skip_to_entry()? {
            statements.push(self.statement()?);
        }
        Ok(())
    }

    /// Skips separators, and returns whether anything comes before the closing bracket.
    pub fn skip_to_entry(&mut self) -> ParseResult<bool> {
        self.skip_lines()?;
        while self.eat(";") {
            self.skip_lines()?;
        }
        Ok(!matches!(self.peek(), None | Some(')' | '}')))
    }

    /// Fails unless the statement ends here.
    pub fn expect_end(&mut self) -> ParseResult<()> {
        self.skip_blanks()?;
        if matches!(self.peek(), None | Some('\n' | ';' | ')' | '}')) {
            Ok(())
        } else {
            Err(self.failure(Syntax))
        }
    }

    /// The assignments that were parsed since there were `earlier` of them.
    fn assigned_since(&self, earlier: usize) -> AssignmentRange {
        earlier..self.assigned.len()
    }

    pub fn statements(&mut self) -> ParseResult<StatementList<'s>> {
        let earlier = self.assigned.len();
        let mut statements = Vec::new();
        self.statements_into(&mut statements)?;
        Ok(StatementList {
            statements,
            assigns: self.assigned_since(earlier),
        })
    }

    /// Makes a list of the one statement that `parse` reads.
    fn body_of(
        &mut self,
        parse: impl FnOnce(&mut Self) -> ParseResult<Node<'s>>,
    ) -> ParseResult<StatementList<'s>> {
        let earlier = self.assigned.len();
        let statement = parse(self)?;
        Ok(StatementList {
            statements: vec![statement],
            assigns: self.assigned_since(earlier),
        })
    }

    pub fn braced(&mut self) -> ParseResult<StatementList<'s>> {
        self.between("{", "}", Self::statements)
    }

    pub fn parenthesized(&mut self) -> ParseResult<StatementList<'s>> {
        self.between("(", ")", |parser| parser.body_of(Self::chain))
    }

    pub fn statement(&mut self) -> ParseResult<Node<'s>> {
        let start = self.at;
        let earlier = self.assigned.len();
        let word = self.take_while(is_name_letter).to_ascii_lowercase();
        // In `foreach-object`, `foreach` is no keyword.
        let keyword = if ends_word(self.peek()) { &word } else { "" };

        let parts = match keyword {
            "if" => return self.conditional(),
            "try" => return self.try_catch(),
            "foreach" => return self.for_each(),
            "function" | "filter" => return self.function(start),
            "return" | "break" | "continue" | "exit" | "throw" => return self.jump(),
            "while" => vec![self.parenthesized()?, self.braced()?],
            "do" => self.do_loop()?,
            "for" => self.for_loop()?,
            "switch" => self.switch()?,
            _ => {
                self.at = start;
                return self.chain();
            }
        };
        Ok(Node::Loop {
            parts,
            assigns: self.assigned_since(earlier),
        })
    }

    fn conditional(&mut self) -> ParseResult<Node<'s>> {
        let mut parts = vec![self.parenthesized()?, self.braced()?];
        while self.eat_keyword("elseif")? {
            parts.extend([self.parenthesized()?, self.braced()?]);
        }
        if self.eat_keyword("else")? {
            parts.push(self.braced()?);
        }
        Ok(Node::Branches(parts))
    }

    /// Parses the rest of `try`. It becomes a [`Node::Loop`] because `catch` has a `$_` of its own.
    fn try_catch(&mut self) -> ParseResult<Node<'s>> {
        let mut parts = vec![self.braced()?];
        while self.eat_keyword("catch")? {
            self.skip_lines()?;
            if self.sees("[") {
                self.type_name()?;
            }
            parts.push(self.braced()?);
        }
        if self.eat_keyword("finally")? {
            parts.push(self.braced()?);
        }
        if parts.len() > 1 {
            Ok(Node::Loop {
                parts,
                assigns: 0..0,
            })
        } else {
            Err(self.failure(Syntax))
        }
    }

    fn for_each(&mut self) -> ParseResult<Node<'s>> {
        let (name, items) = self.between("(", ")", Self::for_each_header)?;
        // The loop's variable counts as assigned by the body.
        let earlier = self.assigned.len();
        self.assigned.push(name.clone());
        let mut body = self.braced()?;
        body.assigns.start = earlier;
        Ok(Node::ForEach {
            name,
            items: items.into(),
            body,
        })
    }

    /// Parses `$name in items`.
    fn for_each_header(&mut self) -> ParseResult<(String, Node<'s>)> {
        let name = self.variable()?.ok_or(self.failure(Syntax))?;
        if !self.eat_keyword("in")? {
            return Err(self.failure(Syntax));
        }
        self.skip_lines()?;
        let items = self.body_of(Self::pipeline)?;
        Ok((name, Node::Group(items)))
    }

    fn function(&mut self, start: usize) -> ParseResult<Node<'s>> {
        self.take_while(|letter| !matches!(letter, '{' | '\n'));
        Ok(Node::Function {
            source: self.since(start),
            body: self.braced()?,
        })
    }

    /// Parses what follows `return` and its like. The jump itself is dropped, so the statements
    /// after it are judged too.
    fn jump(&mut self) -> ParseResult<Node<'s>> {
        if self.expect_end().is_ok() {
            return Ok(Node::Branches(Vec::new()));
        }
        let value = self.body_of(Self::chain)?;
        Ok(Node::Branches(vec![value]))
    }

    fn do_loop(&mut self) -> ParseResult<Vec<StatementList<'s>>> {
        let body = self.braced()?;
        if !self.eat_keyword("while")? && !self.eat_keyword("until")? {
            return Err(self.failure(Syntax));
        }
        Ok(vec![body, self.parenthesized()?])
    }

    fn for_loop(&mut self) -> ParseResult<Vec<StatementList<'s>>> {
        let mut parts = self.between("(", ")", |parser| {
            let mut parts = vec![parser.body_of(Self::chain)?];
            for _ in ["condition", "step"] {
                parser.expect(";")?;
                parser.skip_lines()?;
                parts.push(parser.body_of(Self::chain)?);
            }
            Ok(parts)
        })?;
        parts.push(self.braced()?);
        Ok(parts)
    }

    fn switch(&mut self) -> ParseResult<Vec<StatementList<'s>>> {
        self.skip_blanks()?;
        // Other options are refused, because `-File` reads a file.
        if self.eat("-") && !self.eat_keyword("regex")? && !self.eat_keyword("wildcard")? {
            return Err(self.failure(Unsupported));
        }
        let mut parts = vec![self.parenthesized()?];
        self.between("{", "}", |parser| parser.switch_cases(&mut parts))?;
        Ok(parts)
    }

    /// Adds the label and the body of each case to `parts`.
    fn switch_cases(&mut self, parts: &mut Vec<StatementList<'s>>) -> ParseResult<()> {
        loop {
            parts.push(self.body_of(Self::switch_label)?);
            parts.push(self.braced()?);
            if !self.skip_to_entry()? {
                return Ok(());
            }
        }
    }

    fn switch_label(&mut self) -> ParseResult<Node<'s>> {
        match self.argument_value()? {
            // A script block here is a test that runs at once.
            Node::Block(test) => Ok(Node::Group(test)),
            label => Ok(label),
        }
    }

    /// Parses pipelines joined by `&&` and `||`, or an assignment.
    fn chain(&mut self) -> ParseResult<Node<'s>> {
        let earlier = self.assigned.len();
        let first = self.pipeline()?;
        if matches!(first, Node::Assignment { .. }) || !self.sees_connector() {
            return Ok(first);
        }

        let mut parts = vec![StatementList {
            statements: vec![first],
            assigns: self.assigned_since(earlier),
        }];
        while self.eat("&&") || self.eat("||") {
            self.skip_lines()?;
            parts.push(self.body_of(Self::chained_pipeline)?);
        }
        Ok(Node::Branches(parts))
    }

    fn sees_connector(&self) -> bool {
        self.sees("&&") || self.sees("||")
    }

    /// Parses the pipeline after a `&&` or `||`, where an assignment is not allowed.
    fn chained_pipeline(&mut self) -> ParseResult<Node<'s>> {
        match self.pipeline()? {
            Node::Assignment { .. } => Err(self.failure(Syntax)),
            pipeline => Ok(pipeline),
        }
    }

    /// Parses stages joined by `|`, or an assignment, which starts in the same way.
    fn pipeline(&mut self) -> ParseResult<Node<'s>> {
        let start = self.at;
        let earlier = self.assigned.len();
        let head = if self.starts_expression() {
            let expression = self.expression()?;
            if let Some(operator) = self.eat_any(&ASSIGNMENT_OPERATORS) {
                self.skip_lines()?;
                let value = self.nested(Self::statement)?;
                return self.assignment(start, expression, value, operator == "=");
            }
            StageHead::Expression(expression)
        } else {
            StageHead::Command(self.command_name()?)
        };

        let mut stages = vec![self.stage(start, head)?];
        while !self.sees("||") && self.eat("|") {
            stages.push(self.piped_stage()?);
        }
        if !self.sees_connector() {
            self.expect_end()?;
        }
        Ok(Node::Pipeline {
            stages,
            assigns: self.assigned_since(earlier),
        })
    }

    /// Parses the stage after a `|`, which must be a command.
    fn piped_stage(&mut self) -> ParseResult<PipelineStage<'s>> {
        self.skip_lines()?;
        if self.starts_expression() {
            return Err(self.failure(Syntax));
        }
        let start = self.at;
        let head = StageHead::Command(self.command_name()?);
        self.stage(start, head)
    }

    /// Makes the node for an assignment that began at `start`, and notes the variable that it sets.
    pub fn assignment(
        &mut self,
        start: usize,
        target: Node<'s>,
        value: Node<'s>,
        replaces: bool,
    ) -> ParseResult<Node<'s>> {
        let without_cast = match &target {
            Node::Cast(_, typed) => typed,
            other => other,
        };
        match without_cast {
            Node::Variable(name) => self.assigned.push(name.clone()),
            Node::Access { .. } => {}
            _ => return Err(self.failure(Unsupported)),
        }
        Ok(Node::Assignment {
            source: self.since(start),
            target: target.into(),
            value: value.into(),
            replaces,
        })
    }
}
