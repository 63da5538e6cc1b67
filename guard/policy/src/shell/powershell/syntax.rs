//! The syntax tree of a PowerShell script, in no more detail than judging it needs.

use std::ops::Range;

use crate::shell::analysis::ParseFailure;

/// Which entries of [`ParsedPowerShell::assigned`] lie inside a piece of the script.
pub type AssignmentRange = Range<usize>;

/// As much of a script as could be parsed.
pub struct ParsedPowerShell<'s> {
    /// The statements before the failure, or all of them.
    pub understood: Vec<Node<'s>>,
    /// The name of each variable that is assigned, in the order of the text.
    pub assigned: Vec<String>,
    pub failure: Option<ParseFailure>,
}

/// Statements that run in order, but perhaps not at all, or not to the end.
pub struct StatementList<'s> {
    pub statements: Vec<Node<'s>>,
    pub assigns: AssignmentRange,
}

/// A statement or an expression. Each `source` is the text as it was written, for a verdict to
/// quote.
pub enum Node<'s> {
    Text(String),
    /// A string with variables or `$( )` in it, as its parts.
    Interpolated(Vec<Node<'s>>),
    Number,
    /// A variable's name in lower case, with any drive or scope, as in `env:temp`.
    Variable(String),
    /// A type's name in lower case, without `System.`.
    Type(String),
    /// `[type] operand`.
    Cast(String, Box<Node<'s>>),
    /// `a, b`.
    List(Vec<Node<'s>>),
    /// The keys and values of `@{ }`.
    Table(Vec<Node<'s>>),
    /// `{ }` as a value.
    Block(StatementList<'s>),
    /// `( )`, `$( )` or `@( )`.
    Group(StatementList<'s>),
    /// Operands with operators between them. Precedence is left out, because every operand is
    /// judged whatever the order.
    Operation {
        operators: Vec<String>,
        operands: Vec<Node<'s>>,
    },
    /// A value followed by members and indexes, as in `$a.b[0].c()`.
    Access {
        source: &'s str,
        of: Box<Node<'s>>,
        steps: Vec<AccessStep<'s>>,
    },
    /// An assignment. `replaces` is false for `+=` and `++`, which build on the old value.
    Assignment {
        source: &'s str,
        target: Box<Node<'s>>,
        value: Box<Node<'s>>,
        replaces: bool,
    },
    Pipeline {
        stages: Vec<PipelineStage<'s>>,
        assigns: AssignmentRange,
    },
    /// The parts of `if` or `a && b`, each of which runs at most once.
    Branches(Vec<StatementList<'s>>),
    /// The parts of `for`, `while`, `do`, `switch` or `try`, which may repeat, or have a `$_` of
    /// their own.
    Loop {
        parts: Vec<StatementList<'s>>,
        assigns: AssignmentRange,
    },
    ForEach {
        name: String,
        items: Box<Node<'s>>,
        body: StatementList<'s>,
    },
    Function {
        source: &'s str,
        body: StatementList<'s>,
    },
}

impl<'s> Node<'s> {
    /// The only one of `items`, or else a list of them.
    pub fn one_or_list(mut items: Vec<Node<'s>>) -> Node<'s> {
        if items.len() == 1 {
            items.remove(0)
        } else {
            Node::List(items)
        }
    }
}

/// One member or index in a [`Node::Access`].
pub enum AccessStep<'s> {
    /// An index, or a property whose name is computed.
    Element(Node<'s>),
    /// A property, or a method when there is a list of arguments, even an empty one. The name is in
    /// lower case.
    Member {
        name: String,
        is_static: bool,
        arguments: Option<Vec<Node<'s>>>,
    },
}

/// One element of a pipeline, with its arguments and redirections.
pub struct PipelineStage<'s> {
    pub source: &'s str,
    pub head: StageHead<'s>,
    pub arguments: Vec<Argument<'s>>,
    /// The targets of `>` and `>>`.
    pub outputs: Vec<Node<'s>>,
    /// Whether it has `2>&1` or the like.
    pub merges: bool,
}

/// What a stage starts with: a value, or the name of a command.
pub enum StageHead<'s> {
    Expression(Node<'s>),
    Command(Node<'s>),
}

pub enum Argument<'s> {
    /// A parameter's name with its dash, and with its colon when the next argument is attached to
    /// it.
    Parameter(String),
    Value {
        node: Node<'s>,
        source: &'s str,
    },
}
