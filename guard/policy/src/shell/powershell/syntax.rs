//! A PowerShell script, in no more detail than judging it needs.

use std::ops::Range;

use crate::shell::analysis::ParseFailure;

/// Which entries of [`Parsed::assigned`] lie inside a piece of the script.
pub type Assigns = Range<usize>;

pub struct Parsed<'s> {
    /// Everything before the stop.
    pub understood: Vec<Node<'s>>,
    /// The name of each variable that is assigned, in the order of the text.
    pub assigned: Vec<String>,
    pub stop: Option<ParseFailure>,
}

/// Statements that run in order, but perhaps not at all, or not to the end.
pub struct Body<'s> {
    pub statements: Vec<Node<'s>>,
    pub assigns: Assigns,
}

pub enum Node<'s> {
    Text(String),
    Interpolated(Vec<Node<'s>>),
    Number,
    /// In lower case, with any drive or scope: `env:temp`.
    Variable(String),
    /// In lower case, without `System.`.
    Type(String),
    Cast(String, Box<Node<'s>>),
    List(Vec<Node<'s>>),
    /// The keys and values of `@{ }`.
    Table(Vec<Node<'s>>),
    /// `{ }` as a value.
    Block(Body<'s>),
    /// `( )`, `$( )` or `@( )`.
    Group(Body<'s>),
    /// Precedence is left out: whatever the order, every operand is judged.
    Operation {
        operators: Vec<String>,
        operands: Vec<Node<'s>>,
    },
    Access {
        source: &'s str,
        of: Box<Node<'s>>,
        steps: Vec<Step<'s>>,
    },
    /// `replaces` is false for `+=` and `++`.
    Assignment {
        source: &'s str,
        target: Box<Node<'s>>,
        value: Box<Node<'s>>,
        replaces: bool,
    },
    Pipeline {
        stages: Vec<Stage<'s>>,
        assigns: Assigns,
    },
    /// The parts of `if` or `a && b`, each of which runs at most once.
    Branches(Vec<Body<'s>>),
    /// The parts of `for`, `while`, `do`, `switch` or `try`, which may repeat, or have a `$_` of their own.
    Loop {
        parts: Vec<Body<'s>>,
        assigns: Assigns,
    },
    ForEach {
        name: String,
        items: Box<Node<'s>>,
        body: Body<'s>,
    },
    Function {
        source: &'s str,
        body: Body<'s>,
    },
}

pub enum Step<'s> {
    /// An index, or a property whose name is computed.
    Element(Node<'s>),
    /// A method when it has arguments, even none. The name is in lower case.
    Member {
        name: String,
        is_static: bool,
        arguments: Option<Vec<Node<'s>>>,
    },
}

pub struct Stage<'s> {
    pub source: &'s str,
    pub head: Head<'s>,
    pub arguments: Vec<Argument<'s>>,
    /// The targets of `>` and `>>`.
    pub outputs: Vec<Node<'s>>,
    /// Whether it has `2>&1` or the like.
    pub merges: bool,
}

pub enum Head<'s> {
    Expression(Node<'s>),
    Command(Node<'s>),
}

pub enum Argument<'s> {
    /// With its dash, and with its colon when the next argument is attached to it.
    Parameter(String),
    Value {
        node: Node<'s>,
        source: &'s str,
    },
}
