//! The subset of bash that the guard follows.

use std::rc::Rc;

pub type List<'s> = Vec<Item<'s>>;

/// Pipelines joined by `&&` and `||`.
pub struct Item<'s> {
    pub first: Pipeline<'s>,
    pub rest: Vec<(Connector, Pipeline<'s>)>,
    pub in_background: bool,
    pub ends_line: bool,
}

#[derive(Clone, Copy)]
pub enum Connector {
    And,
    Or,
}

pub struct Pipeline<'s> {
    pub timed: bool,
    pub negated: bool,
    pub commands: Vec<Command<'s>>,
}

pub struct Command<'s> {
    pub source: &'s str,
    pub form: Form<'s>,
    pub redirects: Vec<Redirect<'s>>,
}

pub enum Form<'s> {
    Simple {
        assignments: Vec<Assignment<'s>>,
        words: Vec<Word<'s>>,
    },
    Subshell(List<'s>),
    Group(List<'s>),
    If {
        branches: Vec<(List<'s>, List<'s>)>,
        otherwise: List<'s>,
    },
    For {
        name: &'s str,
        words: Vec<Word<'s>>,
        body: List<'s>,
    },
    /// `while` and `until`.
    Loop {
        condition: List<'s>,
        body: List<'s>,
    },
    /// `words` are the subject and all the patterns.
    Case {
        words: Vec<Word<'s>>,
        arms: Vec<List<'s>>,
    },
    /// `[[ ]]`, whose `numbers` are evaluated as arithmetic.
    Test {
        words: Vec<Word<'s>>,
        numbers: Vec<Word<'s>>,
    },
    /// `(( ))`, by its operands.
    Arithmetic(Vec<Expansion<'s>>),
    Function(Box<Command<'s>>),
}

pub struct Assignment<'s> {
    pub name: &'s str,
    pub value: Assigned<'s>,
}

pub enum Assigned<'s> {
    Scalar(Word<'s>),
    Array(Vec<Word<'s>>),
}

pub enum Redirect<'s> {
    From(Word<'s>),
    To {
        descriptor: Option<u8>,
        path: Word<'s>,
    },
    /// A here-string or a here-document.
    Text(Word<'s>),
    /// `2>&1` and its like.
    Merge,
}

pub type Word<'s> = Vec<Part<'s>>;

#[derive(Clone)]
pub enum Part<'s> {
    /// Unquoted, so it may be part of a glob, a brace or a tilde.
    Bare(char),
    Quoted(String),
    Expansion {
        expansion: Rc<Expansion<'s>>,
        quoted: bool,
    },
}

pub enum Expansion<'s> {
    /// `$name`, which has no braces to mark its end.
    Unbraced(&'s str),
    Variable(&'s str),
    /// `$@`, or `${name[@]}`.
    Elements(&'s str),
    /// `${name:-word}`.
    Default(&'s str, Word<'s>),
    /// A variable that was cut or edited, by a pattern that may hold expansions of its own.
    Edited(&'s str, Word<'s>),
    /// `$?` and its like.
    Number,
    /// `${#name}`.
    Length(&'s str),
    Arithmetic(Vec<Expansion<'s>>),
    Output(List<'s>),
    /// `<( )`.
    Pipe(List<'s>),
}

impl<'s> Expansion<'s> {
    /// The name of the variable that it reads.
    pub fn variable(&self) -> Option<&'s str> {
        match self {
            Expansion::Unbraced(name)
            | Expansion::Variable(name)
            | Expansion::Elements(name)
            | Expansion::Default(name, _)
            | Expansion::Edited(name, _)
            | Expansion::Length(name) => Some(name),
            Expansion::Number
            | Expansion::Arithmetic(_)
            | Expansion::Output(_)
            | Expansion::Pipe(_) => None,
        }
    }
}

/// The text of a word that has no expansion, glob or quote in it.
pub fn bare_text(word: &[Part<'_>]) -> Option<String> {
    word.iter()
        .map(|part| {
            if let Part::Bare(letter) = part {
                Some(*letter)
            } else {
                None
            }
        })
        .collect()
}

pub fn is_name_character(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

pub fn is_name(text: &str) -> bool {
    text.chars().all(is_name_character) && text.starts_with(|first: char| !first.is_ascii_digit())
}
