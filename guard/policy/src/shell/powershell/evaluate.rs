//! Walks a script once. A variable is known only from its assignment to the end of the braces around that, and not
//! at all where a loop or another stage of a pipeline could change it, so no two states ever need merging.

use std::collections::BTreeMap;

use super::object::Object;
use super::syntax::{Assigns, Body, Node};
use super::types;
use crate::shell::analysis::Analysis;
use crate::shell::call::Cwd;
use crate::shell::value::Value;
use crate::verdict::OpaqueReason;

/// The work of judging one node, its text aside.
const NODE: usize = 24;

pub struct Evaluator<'e, 'a> {
    pub analysis: &'e mut Analysis<'a>,
    pub assigned: &'e [String],
    /// What is not in here is unknown: an earlier command may have set it.
    pub variables: BTreeMap<String, Object>,
    /// `$_`.
    pub item: Object,
    pub cwd: Cwd,
    /// The assignments of the outermost pipeline, whose stages take turns.
    pub interleaved: Assigns,
    pub repeats: bool,
    /// Inside a script block that is kept as a value, and so may run in the midst of some later script.
    pub is_stored: bool,
    /// Set by whatever can throw. A failed assignment leaves the old value, and the script goes on.
    pub could_fail: bool,
    /// Whether the script has asked for processes, each of which carries an environment.
    pub has_processes: bool,
}

impl<'e, 'a> Evaluator<'e, 'a> {
    pub fn new(analysis: &'e mut Analysis<'a>, assigned: &'e [String], cwd: Cwd) -> Self {
        Evaluator {
            analysis,
            assigned,
            variables: BTreeMap::new(),
            item: Object::Unknown,
            cwd,
            interleaved: 0..0,
            repeats: false,
            is_stored: false,
            could_fail: false,
            has_processes: false,
        }
    }

    pub fn statements(&mut self, statements: &[Node<'_>]) -> Object {
        Object::sequence(self.each(statements))
    }

    pub fn each(&mut self, nodes: &[Node<'_>]) -> Vec<Object> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    fn body(&mut self, body: &Body<'_>) -> Object {
        let Some(part) = self.analysis.descend() else {
            return Object::Unknown;
        };
        let output = self.statements(&body.statements);
        self.analysis.ascend(part);
        self.forget(&body.assigns);
        output
    }

    /// Judges one of any number of runs of `body`, with `item` as `$_`.
    pub fn turn(&mut self, body: &Body<'_>, item: Object) -> Object {
        let outer = (
            std::mem::replace(&mut self.repeats, true),
            std::mem::replace(&mut self.item, item),
        );
        let output = self.body(body);
        (self.repeats, self.item) = outer;
        self.could_fail = true;
        output
    }

    /// Judges a script block that runs there and then, for each of `items`.
    pub fn for_each_item(&mut self, body: &Body<'_>, items: &Object) {
        self.forget(&body.assigns);
        for item in items.turns() {
            self.turn(body, item);
        }
    }

    pub fn value(&mut self, node: &Node<'_>) -> Object {
        let object = if self.analysis.afford(NODE) {
            self.unmetered_value(node)
        } else {
            Object::Unknown
        };
        if self.analysis.afford(object.size()) {
            object
        } else {
            Object::Unknown
        }
    }

    fn unmetered_value(&mut self, node: &Node<'_>) -> Object {
        match node {
            Node::Text(text) => return Object::string(Value::text(text)),
            Node::Interpolated(parts) => return concatenation(&self.each(parts)),
            Node::Number => return Object::Number,
            Node::Variable(name) => return self.variable(name),
            Node::List(items) => return self.statements(items),
            Node::Group(body) => return self.body(body),
            Node::Table(entries) => {
                self.each(entries);
                return Object::Collection;
            }
            Node::Cast(name, operand) => return self.cast(name, operand),
            Node::Operation {
                operators,
                operands,
            } => return self.operation(operators, operands),
            Node::Access { source, of, steps } => return self.access(source, of, steps),
            Node::Pipeline { stages, assigns } => return self.pipeline(stages, assigns),
            Node::Type(name) => self.require_plain_type(name),
            Node::Block(body) => self.stored_block(body),
            Node::Assignment {
                source,
                target,
                value,
                replaces,
            } => self.assignment(source, target, value, *replaces),
            Node::Branches(parts) => parts.iter().for_each(|part| drop(self.body(part))),
            Node::Loop { parts, assigns } => {
                self.forget(assigns);
                parts
                    .iter()
                    .for_each(|part| drop(self.turn(part, Object::Unknown)));
            }
            Node::ForEach { name, items, body } => {
                let items = self.value(items);
                self.forget(&body.assigns);
                for item in items.turns() {
                    self.assign(name, item);
                    self.turn(body, self.item.clone());
                }
            }
            Node::Function { source, body } => {
                self.analysis.set_part(source);
                self.analysis.report_opaque(OpaqueReason::ShellState);
                self.stored_block(body);
            }
        }
        Object::Unknown
    }

    fn stored_block(&mut self, body: &Body<'_>) {
        let mut later = Evaluator::new(self.analysis, self.assigned, Cwd::unknown());
        later.is_stored = true;
        later.turn(body, Object::Unknown);
    }

    /// A cast runs the type's constructor, and `[IO.StreamWriter]'a'` empties a file.
    pub fn require_plain_type(&mut self, name: &str) {
        if !types::is_plain(name) {
            self.analysis.set_part(&format!("[{name}]"));
            self.analysis.report_opaque(OpaqueReason::Interpreter);
        }
    }

    fn cast(&mut self, name: &str, operand: &Node<'_>) -> Object {
        self.require_plain_type(name);
        let object = self.value(operand);
        let is_empty = matches!(operand, Node::Group(body) if body.statements.is_empty());
        match object {
            Object::Collection if matches!(operand, Node::Table(_)) && types::is_table(name) => {
                Object::Collection
            }
            _ if is_empty && types::is_list(name) => Object::Collection,
            _ => {
                self.could_fail = true;
                if name == "string" {
                    Object::string(object.spelled())
                } else {
                    Object::Unknown
                }
            }
        }
    }

    fn operation(&mut self, operators: &[String], operands: &[Node<'_>]) -> Object {
        // `-as` casts to a type that a string may name.
        if operators
            .iter()
            .zip(&operands[1..])
            .any(|(it, right)| it == "as" && !matches!(right, Node::Type(_)))
        {
            self.analysis.report_opaque(OpaqueReason::UnknownValue);
        }
        let objects = self.each(operands);
        if objects[0].as_string().is_some() && operators.iter().all(|operator| operator == "+") {
            return concatenation(&objects);
        }
        self.could_fail = true;
        Object::Unknown
    }
}

fn concatenation(parts: &[Object]) -> Object {
    Object::string(parts.iter().fold(Value::default(), |text, part| {
        text.then_all(&part.spelled())
    }))
}
