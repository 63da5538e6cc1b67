//! Parses compound commands: groups, conditions, loops, `case`, `[[ ]]` and functions.

use super::cursor::{Outcome, Parser, ends_word};
use super::parse::CLOSERS;
use super::syntax::{Form, List, Word, bare_text, is_name};
use super::words::all_arguments;
use crate::verdict::OpaqueReason::{Syntax, Unsupported};

const OTHER_KEYWORDS: &[&str] = &["in", "]]", "!", "select", "coproc", "time"];
const UNARY_TESTS: &str = "abcdefghknprstuwxzGLNOS";
const NUMBER_TESTS: &[&str] = &["-eq", "-ne", "-lt", "-le", "-gt", "-ge"];
const OTHER_TESTS: &[&str] = &["=", "==", "!=", "=~", "-nt", "-ot", "-ef"];

impl<'s> Parser<'s> {
    /// `None` when a simple command starts here.
    pub fn compound(&mut self) -> Outcome<Option<Form<'s>>> {
        if self.eat("((") {
            self.extension()?;
            return Ok(Some(Form::Arithmetic(self.arithmetic()?)));
        }
        if self.eat("(") {
            let body = self.list()?;
            self.expect(")")?;
            return Ok(Some(Form::Subshell(body)));
        }
        let keyword = self.keyword();
        let rest_of_form = match keyword {
            "{" => |parser: &mut Self| parser.list_until("}").map(Form::Group),
            "if" => Self::conditional,
            "for" => Self::for_loop,
            "while" | "until" => Self::while_loop,
            "case" => Self::case,
            "[[" => Self::test,
            "function" => Self::function,
            "time" if self.rest().starts_with("time -p ") => return Ok(None),
            _ if CLOSERS.contains(&keyword) => return Err(Syntax),
            _ if OTHER_KEYWORDS.contains(&keyword) => return Err(Unsupported),
            _ => return Ok(None),
        };
        self.at += keyword.len();
        rest_of_form(self).map(Some)
    }

    fn list(&mut self) -> Outcome<List<'s>> {
        let items = self.list_or_nothing()?;
        if items.is_empty() {
            Err(Syntax)
        } else {
            Ok(items)
        }
    }

    fn list_until(&mut self, closer: &str) -> Outcome<List<'s>> {
        let items = self.list()?;
        self.expect_keyword(closer)?;
        Ok(items)
    }

    fn conditional(&mut self) -> Outcome<Form<'s>> {
        let mut branches = Vec::new();
        while branches.is_empty() || self.eat_keyword("elif") {
            branches.push((self.list_until("then")?, self.list()?));
        }
        let otherwise = if self.eat_keyword("else") {
            self.list()?
        } else {
            Vec::new()
        };
        self.expect_keyword("fi")?;
        Ok(Form::If {
            branches,
            otherwise,
        })
    }

    fn for_loop(&mut self) -> Outcome<Form<'s>> {
        self.skip_blanks();
        let name = self.take_while(|letter| !ends_word(letter));
        if !is_name(name) {
            return Err(Unsupported);
        }
        let mut words = Vec::new();
        if self.eat_keyword("in") {
            while let Some(word) = self.next_word()? {
                words.push(word);
            }
        } else {
            words.push(all_arguments());
        }
        self.eat(";");
        self.skip_lines()?;
        self.expect_keyword("do")?;
        Ok(Form::For {
            name,
            words,
            body: self.list_until("done")?,
        })
    }

    fn while_loop(&mut self) -> Outcome<Form<'s>> {
        Ok(Form::Loop {
            condition: self.list_until("do")?,
            body: self.list_until("done")?,
        })
    }

    fn case(&mut self) -> Outcome<Form<'s>> {
        // The bash that macOS ships ends `$( )` at a pattern's `)`.
        if self.in_substitution {
            return Err(Unsupported);
        }
        let mut words = vec![self.required_word()?];
        let mut arms = Vec::new();
        self.expect_keyword("in")?;
        self.skip_lines()?;
        while !self.eat_keyword("esac") {
            loop {
                words.push(self.required_word()?);
                self.skip_blanks();
                if !self.eat("|") {
                    break;
                }
            }
            self.expect(")")?;
            arms.push(self.list_or_nothing()?);
            if !self.eat(";;") && self.keyword() != "esac" {
                return Err(Syntax);
            }
            self.skip_lines()?;
        }
        Ok(Form::Case { words, arms })
    }

    fn function(&mut self) -> Outcome<Form<'s>> {
        self.required_word()?;
        self.function_body()
    }

    pub fn function_body(&mut self) -> Outcome<Form<'s>> {
        self.skip_blanks();
        self.eat("()");
        self.skip_lines()?;
        Ok(Form::Function(Box::new(self.nested(Self::command)?)))
    }

    fn test(&mut self) -> Outcome<Form<'s>> {
        self.extension()?;
        let (mut words, mut numbers) = (Vec::new(), Vec::new());
        loop {
            self.eat_keyword("!");
            let first = self.test_operand()?;
            self.skip_blanks();
            let operator = self.keyword();
            match bare_text(&first)
                .as_deref()
                .and_then(|text| text.strip_prefix('-'))
            {
                Some(letter) if letter.len() == 1 && UNARY_TESTS.contains(letter) => {
                    words.push(self.test_operand()?)
                }
                // `-v` evaluates a subscript, which can run a command.
                Some(_) => return Err(Unsupported),
                None if NUMBER_TESTS.contains(&operator) && self.eat(operator) => {
                    numbers.extend([first, self.test_operand()?]);
                }
                None if OTHER_TESTS.contains(&operator) && self.eat(operator) => {
                    words.extend([first, self.test_operand()?]);
                }
                None => words.push(first),
            }
            if self.eat_keyword("]]") {
                return Ok(Form::Test { words, numbers });
            }
            if !self.eat("&&") && !self.eat("||") {
                return Err(Unsupported);
            }
        }
    }

    fn test_operand(&mut self) -> Outcome<Word<'s>> {
        self.skip_blanks();
        if matches!(self.keyword(), "]]" | "!" | "") {
            return Err(Unsupported);
        }
        let word = self.required_word()?;
        // After `=~`, an operator that touches the word is part of it.
        if self.peek() == Some(' ') {
            Ok(word)
        } else {
            Err(Unsupported)
        }
    }
}
