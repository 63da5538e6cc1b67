//! Parses compound commands: groups, conditions, loops, `case`, `[[ ]]` and functions.

use super::cursor::{BashParser, BashResult, ends_word};
use super::parse::CLOSING_KEYWORDS;
use super::syntax::{BashCommandKind, List, Word, bare_text, is_name};
use super::words::all_arguments;
use crate::verdict::OpaqueReason::{Syntax, Unsupported};

/// The keywords with which no command that we follow may start.
const OTHER_KEYWORDS: &[&str] = &["in", "]]", "!", "select", "coproc", "time"];
/// The letters of the tests that take one operand, such as `-d`. `-v` is left out, because it
/// evaluates a subscript, which can run a command.
const UNARY_TESTS: &str = "abcdefghknprstuwxzGLNOS";
/// The comparisons whose operands are evaluated as arithmetic.
const NUMBER_TESTS: &[&str] = &["-eq", "-ne", "-lt", "-le", "-gt", "-ge"];
const OTHER_TESTS: &[&str] = &["=", "==", "!=", "=~", "-nt", "-ot", "-ef"];

impl<'s> BashParser<'s> {
    /// Parses a compound command. Returns `None` when a simple command starts here.
    pub fn compound(&mut self) -> BashResult<Option<BashCommandKind<'s>>> {
        if self.eat("((") {
            self.reject_in_posix()?;
            return Ok(Some(BashCommandKind::Arithmetic(self.arithmetic()?)));
        }
        if self.eat("(") {
            let body = self.list()?;
            self.expect(")")?;
            return Ok(Some(BashCommandKind::Subshell(body)));
        }
        let keyword = self.keyword();
        let rest_of_form = match keyword {
            "{" => |parser: &mut Self| parser.list_until("}").map(BashCommandKind::Group),
            "if" => Self::conditional,
            "for" => Self::for_loop,
            "while" | "until" => Self::while_loop,
            "case" => Self::case,
            "[[" => Self::test,
            "function" => Self::function,
            "time" if self.rest().starts_with("time -p ") => return Ok(None),
            _ if CLOSING_KEYWORDS.contains(&keyword) => return Err(Syntax),
            _ if OTHER_KEYWORDS.contains(&keyword) => return Err(Unsupported),
            _ => return Ok(None),
        };
        self.at += keyword.len();
        rest_of_form(self).map(Some)
    }

    /// Parses a list of at least one command.
    fn list(&mut self) -> BashResult<List<'s>> {
        let items = self.list_or_nothing()?;
        if items.is_empty() {
            Err(Syntax)
        } else {
            Ok(items)
        }
    }

    fn list_until(&mut self, closer: &str) -> BashResult<List<'s>> {
        let items = self.list()?;
        self.expect_keyword(closer)?;
        Ok(items)
    }

    fn conditional(&mut self) -> BashResult<BashCommandKind<'s>> {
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
        Ok(BashCommandKind::If {
            branches,
            otherwise,
        })
    }

    fn for_loop(&mut self) -> BashResult<BashCommandKind<'s>> {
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
        Ok(BashCommandKind::For {
            name,
            words,
            body: self.list_until("done")?,
        })
    }

    fn while_loop(&mut self) -> BashResult<BashCommandKind<'s>> {
        Ok(BashCommandKind::Loop {
            condition: self.list_until("do")?,
            body: self.list_until("done")?,
        })
    }

    fn case(&mut self) -> BashResult<BashCommandKind<'s>> {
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
        Ok(BashCommandKind::Case { words, arms })
    }

    fn function(&mut self) -> BashResult<BashCommandKind<'s>> {
        self.required_word()?;
        self.function_body()
    }

    /// Parses what follows a function's name.
    pub fn function_body(&mut self) -> BashResult<BashCommandKind<'s>> {
        self.skip_blanks();
        self.eat("()");
        self.skip_lines()?;
        Ok(BashCommandKind::Function(Box::new(
            self.nested(Self::command)?,
        )))
    }

    /// Parses the rest of `[[ ]]`.
    fn test(&mut self) -> BashResult<BashCommandKind<'s>> {
        self.reject_in_posix()?;
        let mut words = Vec::new();
        let mut numbers = Vec::new();
        loop {
            self.test_condition(&mut words, &mut numbers)?;
            if self.eat_keyword("]]") {
                return Ok(BashCommandKind::Test { words, numbers });
            }
            if !self.eat("&&") && !self.eat("||") {
                return Err(Unsupported);
            }
        }
    }

    /// Parses one condition, such as `-d a` or `a -lt b`, and adds its operands to `words` or
    /// `numbers`.
    fn test_condition(
        &mut self,
        words: &mut Vec<Word<'s>>,
        numbers: &mut Vec<Word<'s>>,
    ) -> BashResult<()> {
        self.eat_keyword("!");
        let first = self.test_operand()?;
        self.skip_blanks();

        if let Some(text) = bare_text(&first)
            && let Some(letter) = text.strip_prefix('-')
        {
            if letter.len() != 1 || !UNARY_TESTS.contains(letter) {
                return Err(Unsupported);
            }
            words.push(self.test_operand()?);
            return Ok(());
        }

        let operator = self.keyword();
        if NUMBER_TESTS.contains(&operator) && self.eat(operator) {
            numbers.extend([first, self.test_operand()?]);
        } else if OTHER_TESTS.contains(&operator) && self.eat(operator) {
            words.extend([first, self.test_operand()?]);
        } else {
            words.push(first);
        }
        Ok(())
    }

    fn test_operand(&mut self) -> BashResult<Word<'s>> {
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
