//! Walks a script once, and works out what is known of each value.
//!
//! A variable is known only from its assignment to the end of the braces around that, and not at
//! all where a loop or another stage of a pipeline could change it. So, unlike in bash, no two
//! states ever need merging.

use std::collections::BTreeMap;

use super::object::PsObject;
use super::syntax::{AssignmentRange, Node, StatementList};
use super::types;
use crate::shell::analysis::Analysis;
use crate::shell::call::Cwd;
use crate::shell::value::Value;
use crate::verdict::OpaqueReason;

/// The work of judging one node, its text aside.
const NODE_WORK: usize = 24;

pub struct PowerShellEvaluator<'e, 'a> {
    pub analysis: &'e mut Analysis<'a>,
    /// The name of each variable that the script assigns, in the order of the text.
    pub assigned: &'e [String],
    /// The variables whose values are known. Any other is unknown, since an earlier command may
    /// have set it.
    pub variables: BTreeMap<String, PsObject>,
    /// The value of `$_`.
    pub item: PsObject,
    pub cwd: Cwd,
    /// The assignments in the outermost pipeline that has several stages. Its stages take turns, so
    /// those do not happen in the order of the text.
    pub interleaved: AssignmentRange,
    /// Whether the current statement may run more than once.
    pub repeats: bool,
    /// Whether this is inside a script block that is kept as a value, and so may run in the midst
    /// of some later script.
    pub is_stored: bool,
    /// Whether anything since the current assignment began can throw. A failed assignment leaves
    /// the old value, and the script goes on.
    pub could_fail: bool,
    /// Whether the script has asked for processes, each of which carries an environment.
    pub has_processes: bool,
}

impl<'e, 'a> PowerShellEvaluator<'e, 'a> {
    pub fn new(analysis: &'e mut Analysis<'a>, assigned: &'e [String], cwd: Cwd) -> Self {
        PowerShellEvaluator {
            analysis,
            assigned,
            variables: BTreeMap::new(),
            item: PsObject::Unknown,
            cwd,
            interleaved: 0..0,
            repeats: false,
            is_stored: false,
            could_fail: false,
            has_processes: false,
        }
    }

    /// Judges `statements` in order, and returns their combined output.
    pub fn statements(&mut self, statements: &[Node<'_>]) -> PsObject {
        PsObject::sequence(self.each(statements))
    }

    /// Judges `nodes` in order, and returns the value of each.
    pub fn each(&mut self, nodes: &[Node<'_>]) -> Vec<PsObject> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    /// Judges statements that may not run to their end, so what they assign is unknown afterwards.
    fn body(&mut self, body: &StatementList<'_>) -> PsObject {
        let Some(part) = self.analysis.descend() else {
            return PsObject::Unknown;
        };
        let output = self.statements(&body.statements);
        self.analysis.ascend(part);
        self.forget(&body.assigns);
        output
    }

    /// Judges one of any number of runs of `body`, with `item` as `$_`.
    fn turn(&mut self, body: &StatementList<'_>, item: PsObject) {
        let outer_repeats = std::mem::replace(&mut self.repeats, true);
        let outer_item = std::mem::replace(&mut self.item, item);
        self.body(body);
        self.repeats = outer_repeats;
        self.item = outer_item;
        self.could_fail = true;
    }

    /// Judges a script block that runs there and then, for each of `items`.
    pub fn for_each_item(&mut self, body: &StatementList<'_>, items: &PsObject) {
        self.forget(&body.assigns);
        for item in items.turns() {
            self.turn(body, item);
        }
    }

    /// Judges `node`, and returns what is known of its value.
    pub fn value(&mut self, node: &Node<'_>) -> PsObject {
        let object = if self.analysis.afford(NODE_WORK) {
            self.unmetered_value(node)
        } else {
            PsObject::Unknown
        };
        if self.analysis.afford(object.size()) {
            object
        } else {
            PsObject::Unknown
        }
    }

    fn unmetered_value(&mut self, node: &Node<'_>) -> PsObject {
        match node {
            Node::Text(text) => return PsObject::string(Value::text(text)),
            Node::Interpolated(parts) => return concatenation(&self.each(parts)),
            Node::Number => return PsObject::Number,
            Node::Variable(name) => return self.variable(name),
            Node::List(items) => return self.statements(items),
            Node::Group(body) => return self.body(body),
            Node::Table(entries) => {
                self.each(entries);
                return PsObject::Collection;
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
            Node::Branches(parts) => self.branches(parts),
            Node::Loop { parts, assigns } => self.loop_parts(parts, assigns),
            Node::ForEach { name, items, body } => self.for_each_loop(name, items, body),
            Node::Function { source, body } => self.function(source, body),
        }
        PsObject::Unknown
    }

    fn branches(&mut self, parts: &[StatementList<'_>]) {
        for part in parts {
            self.body(part);
        }
    }

    fn loop_parts(&mut self, parts: &[StatementList<'_>], assigns: &AssignmentRange) {
        // An earlier turn may have made any of the loop's assignments.
        self.forget(assigns);
        for part in parts {
            self.turn(part, PsObject::Unknown);
        }
    }

    fn for_each_loop(&mut self, name: &str, items: &Node<'_>, body: &StatementList<'_>) {
        let items = self.value(items);
        self.forget(&body.assigns);
        for item in items.turns() {
            self.assign(name, item);
            self.turn(body, self.item.clone());
        }
    }

    /// Blocks the definition of a function, and judges its body in case that names a worse danger.
    fn function(&mut self, source: &str, body: &StatementList<'_>) {
        self.analysis.set_part(source);
        self.analysis.report_opaque(OpaqueReason::ShellState);
        self.stored_block(body);
    }

    /// Judges a script block that may run at any later time, with no folder or variable known.
    fn stored_block(&mut self, body: &StatementList<'_>) {
        let mut later = PowerShellEvaluator::new(self.analysis, self.assigned, Cwd::unknown());
        later.is_stored = true;
        later.turn(body, PsObject::Unknown);
    }

    /// Blocks a type that is not known to be harmless. A cast runs the type's constructor, and
    /// `[IO.StreamWriter]'a'` empties a file.
    pub fn require_plain_type(&mut self, name: &str) {
        if !types::is_plain(name) {
            self.analysis.set_part(&format!("[{name}]"));
            self.analysis.report_opaque(OpaqueReason::Interpreter);
        }
    }

    fn cast(&mut self, name: &str, operand: &Node<'_>) -> PsObject {
        self.require_plain_type(name);
        let object = self.value(operand);
        let makes_collection = match operand {
            Node::Table(_) => matches!(object, PsObject::Collection) && types::is_table(name),
            Node::Group(body) => body.statements.is_empty() && types::is_list(name),
            _ => false,
        };
        if makes_collection {
            return PsObject::Collection;
        }

        self.could_fail = true;
        if name == "string" {
            PsObject::string(object.spelled())
        } else {
            PsObject::Unknown
        }
    }

    /// Judges the operands. The only result that is worked out is that of adding to a string.
    fn operation(&mut self, operators: &[String], operands: &[Node<'_>]) -> PsObject {
        // `-as` casts to a type that a string may name.
        let mut right_sides = operators.iter().zip(&operands[1..]);
        if right_sides.any(|(operator, right)| operator == "as" && !matches!(right, Node::Type(_)))
        {
            self.analysis.report_opaque(OpaqueReason::UnknownValue);
        }

        let objects = self.each(operands);
        if objects[0].as_string().is_some() && operators.iter().all(|operator| operator == "+") {
            return concatenation(&objects);
        }
        self.could_fail = true;
        PsObject::Unknown
    }
}

fn concatenation(parts: &[PsObject]) -> PsObject {
    let mut text = Value::default();
    for part in parts {
        text = text.then_all(&part.spelled());
    }
    PsObject::string(text)
}
