//! Turns a cmdlet's parameters and piped input into the plain arguments of a call, and has that
//! judged.

use super::cursor::normalized;
use super::evaluate::PowerShellEvaluator;
use super::object::PsObject;
use super::outputs::{last_word, made_without_fail};
use super::syntax::{Argument, Node, PipelineStage, StageHead};
use crate::path::Os;
use crate::shell::call::{PipeContent, ProgramCall};
use crate::shell::programs::options::is_listed;
use crate::shell::remote::check_path;
use crate::shell::value::Value;
use crate::shell::{programs, windows};
use crate::verdict::{Finding, OpaqueReason};

/// The cmdlets that run their script blocks there and then, and hand none of them on.
const RUN_BLOCKS: &str = "foreach-object where-object select-object sort-object group-object \
    measure-object format-table format-list format-wide measure-command";
/// The cmdlets that act on the files which are piped to them.
const TAKE_PIPED_PATHS: &str = "get-content import-csv select-string remove-item move-item \
    rename-item copy-item clear-content clear-item set-itemproperty remove-itemproperty \
    set-location push-location";
/// The cmdlets that list the paths which are piped to them.
const LIST_PIPED_PATHS: &str =
    "get-childitem get-item get-itemproperty get-itempropertyvalue resolve-path";
/// The cmdlets for which a piped object's properties could set a parameter that the table leaves
/// out, such as `-LogPath`.
const TAKE_PIPED_OPTIONS: &str = "get-windowsoptionalfeature get-windowscapability \
    get-windowsdriver get-appxprovisionedpackage get-windowsreservedstoragestate get-ciminstance";
/// The cmdlets that only a switch keeps from changing something.
const REHEARSED: &str = "optimize-volume";

impl PowerShellEvaluator<'_, '_> {
    /// Judges a stage that calls the cmdlet `name`, and returns what it passes on. `input` is
    /// `None` for the first stage of a pipeline.
    pub fn cmdlet(
        &mut self,
        name: &str,
        stage: &PipelineStage<'_>,
        input: Option<PsObject>,
    ) -> PsObject {
        let mut arguments = self.piped_arguments(name, input.as_ref());
        let items = input.as_ref().unwrap_or(&PsObject::Unknown);
        self.lower(
            name,
            &stage.arguments,
            block_items(name, stage, items),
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
        if is_listed(LIST_PIPED_PATHS, name) && is_text(items) {
            self.check_listed_paths(name, items);
        }

        let program = Value::text(name);
        let cwd = self.cwd.clone();
        let call = ProgramCall {
            program: &program,
            arguments: &arguments,
            cwd: &cwd,
            input: &PipeContent::Unknown,
        };
        let scanned = programs::judge_cmdlet(self.analysis, name, call);

        let home = &self.analysis.setting.machine.home;
        if input.is_none()
            && let Some(scanned) = &scanned
            && let Some(made) = made_without_fail(name, scanned, home)
        {
            return made;
        }
        self.could_fail = true;
        match scanned {
            Some(scanned) => self.output(name, &scanned, input),
            // `ForEach-Object Delete` calls that method on each item.
            None if name == "foreach-object" => self.method(items, &last_word(&arguments)),
            None => PsObject::Unknown,
        }
    }

    /// The `-path` arguments that stand for the files which are piped to `cmdlet`.
    fn piped_arguments(&self, cmdlet: &str, input: Option<&PsObject>) -> Vec<Value> {
        let Some(items) = input else {
            return Vec::new();
        };
        // Strings that are piped to a search are the text to search.
        if !is_listed(TAKE_PIPED_PATHS, cmdlet) || (cmdlet == "select-string" && is_text(items)) {
            return Vec::new();
        }
        items
            .paths()
            .iter()
            .flat_map(|path| [Value::text("-path"), self.path(path)])
            .collect()
    }

    /// Judges listing the paths in `items`, which may be on another machine or on no disk.
    fn check_listed_paths(&mut self, cmdlet: &str, items: &PsObject) {
        let paths: Vec<Value> = items.paths().iter().map(|path| self.path(path)).collect();
        for path in &paths {
            check_path(self.analysis, path);
        }
        self.check_providers(cmdlet, &paths);
    }

    /// Adds `arguments` to `lowered` as plain words, in which `-Name a,b` becomes
    /// `-name a -name b`.
    fn lower(
        &mut self,
        cmdlet: &str,
        arguments: &[Argument<'_>],
        items: Option<&PsObject>,
        lowered: &mut Vec<Value>,
    ) {
        let mut arguments = arguments.iter().peekable();
        // This is the parameter to which the next value belongs.
        let mut parameter = None;
        while let Some(argument) = arguments.next() {
            match argument {
                // `-Force:$true` and `-Force:$false` both become `-force:`.
                Argument::Parameter(name)
                    if name.ends_with(':')
                        && arguments.next_if(|next| is_boolean(next)).is_some() =>
                {
                    lowered.push(Value::text(&parameter_name(name)));
                    parameter = None;
                }
                Argument::Parameter(name) => {
                    let name = parameter_name(name.trim_end_matches(':'));
                    lowered.push(Value::text(&name));
                    parameter = Some(name);
                }
                Argument::Value { node, .. } => {
                    let values = self.argument_values(node, items);
                    self.lower_values(cmdlet, parameter.take().as_deref(), values, lowered);
                }
            }
        }
    }

    /// Adds the `values` of one argument to `lowered`. Each is read as a path, which does no harm
    /// to one that is not.
    fn lower_values(
        &self,
        cmdlet: &str,
        parameter: Option<&str>,
        mut values: Vec<Value>,
        lowered: &mut Vec<Value>,
    ) {
        if values.is_empty() {
            values.push(Value::unknown());
        }
        let is_literal = cmdlet == "new-object" || parameter.is_some_and(takes_no_wildcards);
        for (index, value) in values.iter().enumerate() {
            if index > 0
                && let Some(parameter) = parameter
            {
                lowered.push(Value::text(parameter));
            }
            let mut path = if is_literal {
                self.literal_path(value)
            } else {
                self.path(value)
            };
            // PowerShell never takes a value for a parameter, so the tables must not either.
            if path.head().starts_with('-') {
                path = Value::text("./").then_all(&path);
            }
            lowered.push(path);
        }
    }

    /// Judges one argument, and returns its values. With `items`, a script block in it runs for
    /// each of them, even inside a calculated property.
    fn argument_values(&mut self, node: &Node<'_>, items: Option<&PsObject>) -> Vec<Value> {
        match (node, items) {
            (Node::Block(body), Some(items)) => {
                self.for_each_item(body, items);
                vec![Value::text(programs::SCRIPT_BLOCK)]
            }
            (Node::Table(entries), Some(_)) => {
                for entry in entries {
                    self.argument_values(entry, items);
                }
                vec![Value::text(programs::SCRIPT_BLOCK)]
            }
            (Node::List(nodes), _) => nodes
                .iter()
                .flat_map(|node| self.argument_values(node, items))
                .collect(),
            (Node::Pipeline { stages, .. }, Some(_)) if let Some(block) = lone_block(stages) => {
                self.argument_values(block, items)
            }
            _ => self.value(node).values(),
        }
    }

    /// Replaces a leading `~` with the home.
    pub fn expand_tilde(&self, value: &Value) -> Value {
        if !matches!(value.head().as_bytes(), [b'~'] | [b'~', b'/' | b'\\', ..]) {
            return value.clone();
        }
        let home = self.analysis.setting.machine.home.to_string();
        Value::text(&home).then_all(&value.after(1))
    }

    /// Reads `value` as `-LiteralPath` does: without wildcards, but with `~` and `FileSystem::`.
    fn literal_path(&self, value: &Value) -> Value {
        let head = value.head().to_ascii_lowercase();
        let rest = head
            .trim_start_matches(r"microsoft.powershell.core\")
            .strip_prefix("filesystem::");
        let start = rest.map_or(0, |rest| head.len() - rest.len());
        let path = windows::on_plain_drive(self.expand_tilde(&value.after(start)));
        match self.analysis.setting.machine.os() {
            Os::Windows => path,
            Os::Linux | Os::Macos => path.replacing("\\", &Value::text("/")),
        }
    }

    /// Reads `value` as `-Path` does, with wildcards.
    pub fn path(&self, value: &Value) -> Value {
        windows::wildcards(&self.literal_path(value))
    }
}

/// What `$_` is in the script blocks of `cmdlet`, or `None` if it does not run them at once.
fn block_items<'i>(
    cmdlet: &str,
    stage: &PipelineStage<'_>,
    items: &'i PsObject,
) -> Option<&'i PsObject> {
    if !is_listed(RUN_BLOCKS, cmdlet) {
        None
    } else if cmdlet == "foreach-object" && !has_one_block(stage) {
        // With several blocks, some run before or after the items.
        Some(&PsObject::Unknown)
    } else {
        Some(items)
    }
}

/// A parameter's name in lower case, with a plain dash.
fn parameter_name(written: &str) -> String {
    written
        .chars()
        .map(|letter| normalized(letter).to_ascii_lowercase())
        .collect()
}

fn takes_no_wildcards(parameter: &str) -> bool {
    parameter.starts_with("-lit") || is_listed("-lp -query", parameter)
}

fn is_boolean(argument: &Argument<'_>) -> bool {
    matches!(
        argument,
        Argument::Value { node: Node::Variable(name), .. } if is_listed("true false", name)
    )
}

/// Whether `argument` could keep a switch from working. A value after a colon can turn one off, and
/// after `--` or `--%` a switch is only text.
fn could_undo_switch(argument: &Argument<'_>) -> bool {
    match argument {
        Argument::Parameter(name) => name.ends_with(':'),
        Argument::Value { source, .. } => source.starts_with(|first| normalized(first) == '-'),
    }
}

fn has_one_block(stage: &PipelineStage<'_>) -> bool {
    matches!(
        stage.arguments[..],
        [Argument::Value {
            node: Node::Block(_),
            ..
        }]
    )
}

fn is_text(object: &PsObject) -> bool {
    matches!(object, PsObject::Strings(_))
}

/// The script block that a pipeline consists of, as the value in `@{ e = { } }` does.
fn lone_block<'n, 's>(stages: &'n [PipelineStage<'s>]) -> Option<&'n Node<'s>> {
    match stages {
        [
            PipelineStage {
                head: StageHead::Expression(block @ Node::Block(_)),
                outputs,
                ..
            },
        ] if outputs.is_empty() => Some(block),
        _ => None,
    }
}
