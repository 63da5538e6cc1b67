//! Parses statements and pipelines. A keyword that is missing here is read as an unknown program, and so blocked.

use super::cursor::{Parse, Parser, ends_word, is_name_letter};
use super::syntax::{Body, Head, Node, Parsed, Stage};
use crate::verdict::OpaqueReason::{Syntax, Unsupported};

pub fn parse(script: &str, level: usize) -> Parsed<'_> {
    let mut parser = Parser {
        script,
        at: 0,
        level,
        assigned: Vec::new(),
    };
    let mut understood = Vec::new();
    let stop = parser
        .statements_into(&mut understood)
        .err()
        .or(parser.peek().map(|_| parser.stop(Syntax)));
    Parsed {
        understood,
        assigned: parser.assigned,
        stop,
    }
}

impl<'s> Parser<'s> {
    fn statements_into(&mut self, statements: &mut Vec<Node<'s>>) -> Parse<()> {
        while self.skip_to_entry()? {
            statements.push(self.statement()?);
        }
        Ok(())
    }

    /// Passes separators, and says whether anything comes before the closing bracket.
    pub fn skip_to_entry(&mut self) -> Parse<bool> {
        self.skip_lines()?;
        while self.eat(";") {
            self.skip_lines()?;
        }
        Ok(!matches!(self.peek(), None | Some(')' | '}')))
    }

    pub fn expect_end(&mut self) -> Parse<()> {
        self.skip_blanks()?;
        if matches!(self.peek(), None | Some('\n' | ';' | ')' | '}')) {
            Ok(())
        } else {
            Err(self.stop(Syntax))
        }
    }

    pub fn statements(&mut self) -> Parse<Body<'s>> {
        let (first, mut statements) = (self.assigned.len(), Vec::new());
        self.statements_into(&mut statements)?;
        Ok(Body {
            statements,
            assigns: first..self.assigned.len(),
        })
    }

    fn body_of(&mut self, parse: impl FnOnce(&mut Self) -> Parse<Node<'s>>) -> Parse<Body<'s>> {
        let first = self.assigned.len();
        Ok(Body {
            statements: vec![parse(self)?],
            assigns: first..self.assigned.len(),
        })
    }

    pub fn braced(&mut self) -> Parse<Body<'s>> {
        self.between("{", "}", Self::statements)
    }

    pub fn parenthesized(&mut self) -> Parse<Body<'s>> {
        self.between("(", ")", |this| this.body_of(Self::chain))
    }

    pub fn statement(&mut self) -> Parse<Node<'s>> {
        let (start, first) = (self.at, self.assigned.len());
        let word = self.take_while(is_name_letter).to_ascii_lowercase();
        let parts = match if ends_word(self.peek()) {
            word.as_str()
        } else {
            ""
        } {
            "if" => return self.conditional(),
            "try" => return self.attempt(),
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
            assigns: first..self.assigned.len(),
        })
    }

    fn conditional(&mut self) -> Parse<Node<'s>> {
        let mut parts = vec![self.parenthesized()?, self.braced()?];
        while self.eat_keyword("elseif")? {
            parts.extend([self.parenthesized()?, self.braced()?]);
        }
        if self.eat_keyword("else")? {
            parts.push(self.braced()?);
        }
        Ok(Node::Branches(parts))
    }

    fn attempt(&mut self) -> Parse<Node<'s>> {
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
            Err(self.stop(Syntax))
        }
    }

    fn for_each(&mut self) -> Parse<Node<'s>> {
        let (name, items) = self.between("(", ")", |this| {
            let name = this.variable()?.ok_or(this.stop(Syntax))?;
            if !this.eat_keyword("in")? {
                return Err(this.stop(Syntax));
            }
            this.skip_lines()?;
            Ok((name, Node::Group(this.body_of(Self::pipeline)?)))
        })?;
        let first = self.assigned.len();
        self.assigned.push(name.clone());
        let Body {
            statements,
            assigns,
        } = self.braced()?;
        Ok(Node::ForEach {
            name,
            items: items.into(),
            body: Body {
                statements,
                assigns: first..assigns.end,
            },
        })
    }

    fn function(&mut self, start: usize) -> Parse<Node<'s>> {
        self.take_while(|letter| !matches!(letter, '{' | '\n'));
        Ok(Node::Function {
            source: self.since(start),
            body: self.braced()?,
        })
    }

    fn jump(&mut self) -> Parse<Node<'s>> {
        let has_value = self.expect_end().is_err();
        Ok(Node::Branches(if has_value {
            vec![self.body_of(Self::chain)?]
        } else {
            Vec::new()
        }))
    }

    fn do_loop(&mut self) -> Parse<Vec<Body<'s>>> {
        let body = self.braced()?;
        if !self.eat_keyword("while")? && !self.eat_keyword("until")? {
            return Err(self.stop(Syntax));
        }
        Ok(vec![body, self.parenthesized()?])
    }

    fn for_loop(&mut self) -> Parse<Vec<Body<'s>>> {
        let mut parts = self.between("(", ")", |this| {
            let mut parts = vec![this.body_of(Self::chain)?];
            for _ in ["condition", "step"] {
                this.expect(";")?;
                this.skip_lines()?;
                parts.push(this.body_of(Self::chain)?);
            }
            Ok(parts)
        })?;
        parts.push(self.braced()?);
        Ok(parts)
    }

    fn switch(&mut self) -> Parse<Vec<Body<'s>>> {
        self.skip_blanks()?;
        if self.eat("-") {
            // Not `-File`, which reads one.
            if !self.eat_keyword("regex")? && !self.eat_keyword("wildcard")? {
                return Err(self.stop(Unsupported));
            }
        }
        let mut parts = vec![self.parenthesized()?];
        self.between("{", "}", |this| {
            loop {
                parts.push(this.body_of(|this| match this.argument_value()? {
                    Node::Block(test) => Ok(Node::Group(test)),
                    label => Ok(label),
                })?);
                parts.push(this.braced()?);
                if !this.skip_to_entry()? {
                    return Ok(());
                }
            }
        })?;
        Ok(parts)
    }

    /// Pipelines joined by `&&` and `||`, or an assignment.
    fn chain(&mut self) -> Parse<Node<'s>> {
        let first = self.assigned.len();
        let pipeline = self.pipeline()?;
        if matches!(pipeline, Node::Assignment { .. }) || !(self.sees("&&") || self.sees("||")) {
            return Ok(pipeline);
        }
        let mut parts = vec![Body {
            statements: vec![pipeline],
            assigns: first..self.assigned.len(),
        }];
        while self.eat("&&") || self.eat("||") {
            self.skip_lines()?;
            parts.push(self.body_of(|this| match this.pipeline()? {
                Node::Assignment { .. } => Err(this.stop(Syntax)),
                pipeline => Ok(pipeline),
            })?);
        }
        Ok(Node::Branches(parts))
    }

    fn pipeline(&mut self) -> Parse<Node<'s>> {
        let (start, first) = (self.at, self.assigned.len());
        let head = if self.starts_expression() {
            let expression = self.expression(true)?;
            if let Some(operator) = ["=", "+=", "-=", "*=", "/=", "%="]
                .into_iter()
                .find(|it| self.eat(it))
            {
                self.skip_lines()?;
                let value = self.nested(Self::statement)?;
                return self.assignment(start, expression, value, operator == "=");
            }
            Head::Expression(expression)
        } else {
            Head::Command(self.command_name()?)
        };
        let mut stages: Vec<Stage<'s>> = vec![self.stage(start, head)?];
        while !self.sees("||") && self.eat("|") {
            self.skip_lines()?;
            if self.starts_expression() {
                return Err(self.stop(Syntax));
            }
            let start = self.at;
            let head = Head::Command(self.command_name()?);
            stages.push(self.stage(start, head)?);
        }
        if !self.sees("&&") && !self.sees("||") {
            self.expect_end()?;
        }
        Ok(Node::Pipeline {
            stages,
            assigns: first..self.assigned.len(),
        })
    }

    pub fn assignment(
        &mut self,
        start: usize,
        target: Node<'s>,
        value: Node<'s>,
        replaces: bool,
    ) -> Parse<Node<'s>> {
        match if let Node::Cast(_, typed) = &target {
            typed
        } else {
            &target
        } {
            Node::Variable(name) => self.assigned.push(name.clone()),
            Node::Access { .. } => {}
            _ => return Err(self.stop(Unsupported)),
        }
        Ok(Node::Assignment {
            source: self.since(start),
            target: target.into(),
            value: value.into(),
            replaces,
        })
    }
}
