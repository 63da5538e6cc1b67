//! The syntax tree for the subset of bash that the guard follows.

use std::rc::Rc;

/// Commands in sequence: a whole script, or the body of a compound command.
pub type List<'s> = Vec<AndOrList<'s>>;

/// Pipelines joined by `&&` and `||`.
pub struct AndOrList<'s> {
    pub first: Pipeline<'s>,
    pub rest: Vec<(Connector, Pipeline<'s>)>,
    pub in_background: bool,
    /// Whether a newline follows. An error that drops the rest of a line has no effect past it.
    pub ends_line: bool,
}

/// `&&` or `||`.
#[derive(Clone, Copy)]
pub enum Connector {
    And,
    Or,
}

/// Commands joined by `|`, perhaps after `time` or `!`.
pub struct Pipeline<'s> {
    pub timed: bool,
    pub negated: bool,
    pub commands: Vec<BashCommand<'s>>,
}

pub struct BashCommand<'s> {
    /// The command as it was written, for a verdict to quote.
    pub source: &'s str,
    pub kind: BashCommandKind<'s>,
    pub redirects: Vec<BashRedirect<'s>>,
}

pub enum BashCommandKind<'s> {
    Simple {
        assignments: Vec<Assignment<'s>>,
        words: Vec<Word<'s>>,
    },
    Subshell(List<'s>),
    Group(List<'s>),
    If {
        /// The condition and the body of the `if`, and of each `elif`.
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
    /// `case`, whose `words` are the subject and all the patterns.
    Case {
        words: Vec<Word<'s>>,
        arms: Vec<List<'s>>,
    },
    /// `[[ ]]`, whose `numbers` are evaluated as arithmetic.
    Test {
        words: Vec<Word<'s>>,
        numbers: Vec<Word<'s>>,
    },
    /// `(( ))`, of which only the operands are kept.
    Arithmetic(Vec<Expansion<'s>>),
    /// A function's definition, of which only the body is kept.
    Function(Box<BashCommand<'s>>),
}

pub struct Assignment<'s> {
    pub name: &'s str,
    pub value: AssignedValue<'s>,
}

pub enum AssignedValue<'s> {
    Scalar(Word<'s>),
    Array(Vec<Word<'s>>),
}

/// A redirection as it was written, before its word is expanded.
pub enum BashRedirect<'s> {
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

pub type Word<'s> = Vec<WordPart<'s>>;

#[derive(Clone)]
pub enum WordPart<'s> {
    /// Unquoted, so it may be part of a glob, a brace or a tilde.
    Bare(char),
    Quoted(String),
    Expansion {
        expansion: Rc<Expansion<'s>>,
        quoted: bool,
    },
}

impl WordPart<'_> {
    /// Whether this is `letter`, unquoted.
    pub fn is_bare(&self, letter: char) -> bool {
        matches!(self, WordPart::Bare(bare) if *bare == letter)
    }
}

/// Something in a word that the shell replaces with a value.
pub enum Expansion<'s> {
    /// `$name`, which has no braces to mark its end.
    Unbraced(&'s str),
    /// `${name}` or `$1`.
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
    /// `$(( ))`, of which only the operands are kept.
    Arithmetic(Vec<Expansion<'s>>),
    /// `$( )`, or a command in backquotes.
    Output(List<'s>),
    /// `<( )`.
    Pipe(List<'s>),
}

impl<'s> Expansion<'s> {
    /// The name of the variable that this expansion reads, if it reads one.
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

/// The text of a word that has no expansion or quote in it.
pub fn bare_text(word: &[WordPart<'_>]) -> Option<String> {
    word.iter()
        .map(|part| match part {
            WordPart::Bare(letter) => Some(*letter),
            _ => None,
        })
        .collect()
}

pub fn is_name_character(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// Whether `text` is a valid name for a variable.
pub fn is_name(text: &str) -> bool {
    text.chars().all(is_name_character) && text.starts_with(|first: char| !first.is_ascii_digit())
}
