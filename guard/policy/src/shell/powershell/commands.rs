//! Lowers a cmdlet to a call.

use super::cursor::plain;
use super::evaluate::Evaluator;
use super::object::Object;
use super::outputs::{last_word, made_without_fail};
use super::syntax::{Argument, Head, Node, Stage};
use crate::path::Os;
use crate::shell::call::{PipeContent, ProgramCall};
use crate::shell::programs::options::is_listed;
use crate::shell::remote::check_path;
use crate::shell::value::Value;
use crate::shell::{programs, windows};
use crate::verdict::{Finding, OpaqueReason};

/// These run their script blocks there and then, and hand none of them on.
const RUN_BLOCKS: &str = "foreach-object where-object select-object sort-object group-object measure-object \
    format-table format-list format-wide measure-command";
/// What is piped to these says which files they act on.
const TAKE_PIPED_PATHS: &str = "get-content import-csv select-string remove-item move-item rename-item copy-item \
    clear-content clear-item set-itemproperty remove-itemproperty set-location push-location";
/// These list the paths that are piped to them.
const LIST_PIPED_PATHS: &str =
    "get-childitem get-item get-itemproperty get-itempropertyvalue resolve-path";
/// A piped object's properties could set parameters that the table leaves out, such as `-LogPath`.
const TAKE_PIPED_OPTIONS: &str = "get-windowsoptionalfeature get-windowscapability get-windowsdriver \
    get-appxprovisionedpackage get-windowsreservedstoragestate get-ciminstance";
/// Only a switch keeps these from changing something.
const REHEARSED: &str = "optimize-volume";

impl Evaluator<'_, '_> {
    pub fn cmdlet(&mut self, name: &str, stage: &Stage<'_>, input: Option<Object>) -> Object {
        let items = input.clone().unwrap_or_default();
        let mut arguments = Vec::new();
        // Strings that are piped to a search are the text to search.
        if input.is_some()
            && is_listed(TAKE_PIPED_PATHS, name)
            && (name, is_text(&items)) != ("select-string", true)
        {
            arguments.extend(
                items
                    .paths()
                    .iter()
                    .flat_map(|path| [Value::text("-path"), self.path(path)]),
            );
        }
        // With several blocks, some run before or after the items.
        let item = if name == "foreach-object" && !has_one_block(stage) {
            &Object::Unknown
        } else {
            &items
        };
        self.lower(
            name,
            &stage.arguments,
            is_listed(RUN_BLOCKS, name).then_some(item),
            &mut arguments,
        );

        self.analysis.set_part(stage.source);
        if input.is_some() && is_listed(TAKE_PIPED_OPTIONS, name) {
            self.analysis.report_opaque(OpaqueReason::UnknownValue);
        }
        if is_listed(REHEARSED, name) && stage.arguments.iter().any(could_undo_switch) {
            self.analysis.report(Finding::Changes);
        }
        self.check_providers(name, &arguments);
        if is_listed(LIST_PIPED_PATHS, name) && is_text(&items) {
            let piped: Vec<Value> = items.paths().iter().map(|path| self.path(path)).collect();
            piped
                .iter()
                .for_each(|path| check_path(self.analysis, path));
            self.check_providers(name, &piped);
        }
        let (program, cwd) = (Value::text(name), self.cwd.clone());
        let call = ProgramCall {
            program: &program,
            arguments: &arguments,
            cwd: &cwd,
            input: &PipeContent::Unknown,
        };
        let scanned = programs::judge_cmdlet(self.analysis, name, call);
        let home = &self.analysis.setting.machine.home;
        if let (Some(scanned), None) = (&scanned, &input)
            && let Some(made) = made_without_fail(name, scanned, home)
        {
            return made;
        }
        self.could_fail = true;
        match scanned {
            Some(scanned) => self.output(name, &scanned, input),
            None if name == "foreach-object" => self.method(&items, &last_word(&arguments)),
            None => Object::Unknown,
        }
    }

    /// `-Name a,b` becomes `-name a -name b`. Each value is read as a path, which does no harm to any other.
    fn lower(
        &mut self,
        cmdlet: &str,
        arguments: &[Argument<'_>],
        items: Option<&Object>,
        lowered: &mut Vec<Value>,
    ) {
        let mut arguments = arguments.iter().peekable();
        let mut parameter = None;
        while let Some(argument) = arguments.next() {
            match argument {
                Argument::Parameter(name) => {
                    let is_settled =
                        name.ends_with(':') && arguments.next_if(|next| is_boolean(next)).is_some();
                    let name = if is_settled {
                        name
                    } else {
                        name.trim_end_matches(':')
                    };
                    let name: String = name
                        .chars()
                        .map(|it| plain(it).to_ascii_lowercase())
                        .collect();
                    lowered.push(Value::text(&name));
                    parameter = Some(name).filter(|_| !is_settled);
                }
                Argument::Value { node, .. } => {
                    let parameter = parameter.take();
                    let is_literal = cmdlet == "new-object"
                        || parameter.as_ref().is_some_and(|it| {
                            it.starts_with("-lit") || is_listed("-lp -query", it)
                        });
                    let mut values = self.argument(node, items);
                    values.extend(values.is_empty().then(Value::unknown));
                    for (index, value) in values.iter().enumerate() {
                        lowered.extend(parameter.as_deref().filter(|_| index > 0).map(Value::text));
                        let path = if is_literal {
                            self.literal_path(value)
                        } else {
                            self.path(value)
                        };
                        // No value is ever taken for a parameter.
                        lowered.push(if path.head().starts_with('-') {
                            Value::text("./").then_all(&path)
                        } else {
                            path
                        });
                    }
                }
            }
        }
    }

    /// With `items`, script blocks run for each of them, calculated properties too.
    fn argument(&mut self, node: &Node<'_>, items: Option<&Object>) -> Vec<Value> {
        match (node, items) {
            (Node::Block(body), Some(items)) => self.for_each_item(body, items),
            (Node::Table(entries), Some(_)) => entries
                .iter()
                .for_each(|entry| drop(self.argument(entry, items))),
            (Node::List(nodes), _) => {
                return nodes
                    .iter()
                    .flat_map(|node| self.argument(node, items))
                    .collect();
            }
            (Node::Pipeline { stages, .. }, Some(_)) if let Some(block) = lone_block(stages) => {
                return self.argument(block, items);
            }
            _ => return self.value(node).values(),
        }
        vec![Value::text(programs::SCRIPT_BLOCK)]
    }

    pub fn in_home(&self, value: &Value) -> Value {
        match value.head().as_bytes() {
            [b'~'] | [b'~', b'/' | b'\\', ..] => {
                Value::text(&self.analysis.setting.machine.home.to_string())
                    .then_all(&value.after(1))
            }
            _ => value.clone(),
        }
    }

    fn literal_path(&self, value: &Value) -> Value {
        let head = value.head().to_ascii_lowercase();
        let rest = head
            .trim_start_matches(r"microsoft.powershell.core\")
            .strip_prefix("filesystem::");
        let start = rest.map_or(0, |rest| head.len() - rest.len());
        let path = windows::on_plain_drive(self.in_home(&value.after(start)));
        match self.analysis.setting.machine.os() {
            Os::Windows => path,
            Os::Linux | Os::Macos => path.replacing("\\", &Value::text("/")),
        }
    }

    pub fn path(&self, value: &Value) -> Value {
        windows::wildcards(&self.literal_path(value))
    }
}

fn is_boolean(argument: &Argument<'_>) -> bool {
    matches!(argument, Argument::Value { node: Node::Variable(name), .. } if is_listed("true false", name))
}

/// A value after a colon can turn a switch off, and after `--` or `--%` a switch is only text.
fn could_undo_switch(argument: &Argument<'_>) -> bool {
    match argument {
        Argument::Parameter(name) => name.ends_with(':'),
        Argument::Value { source, .. } => source.starts_with(|first| plain(first) == '-'),
    }
}

fn has_one_block(stage: &Stage<'_>) -> bool {
    matches!(
        stage.arguments[..],
        [Argument::Value {
            node: Node::Block(_),
            ..
        }]
    )
}

fn is_text(object: &Object) -> bool {
    matches!(object, Object::Strings(_))
}

fn lone_block<'n, 's>(stages: &'n [Stage<'s>]) -> Option<&'n Node<'s>> {
    match stages {
        [
            Stage {
                head: Head::Expression(block @ Node::Block(_)),
                outputs,
                ..
            },
        ] if outputs.is_empty() => Some(block),
        _ => None,
    }
}
