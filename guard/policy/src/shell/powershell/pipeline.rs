//! Follows objects through a pipeline, and sends each stage to a cmdlet or to a program.

use super::aliases;
use super::evaluate::PowerShellEvaluator;
use super::object::PsObject;
use super::syntax::{Argument, AssignmentRange, Node, PipelineStage, StageHead};
use crate::path::Os;
use crate::shell::call::{PipeContent, ProgramCall};
use crate::shell::value::{Value, WordCount};
use crate::shell::{programs, windows};
use crate::verdict::OpaqueReason;

impl PowerShellEvaluator<'_, '_> {
    /// Judges `stages` in order, and returns what the last one passes on.
    pub fn pipeline(
        &mut self,
        stages: &[PipelineStage<'_>],
        assigns: &AssignmentRange,
    ) -> PsObject {
        let outer = self.interleaved.clone();
        self.forget(assigns);
        if stages.len() > 1 && outer.is_empty() {
            self.interleaved = assigns.clone();
        }

        let mut piped = None;
        for stage in stages {
            piped = Some(self.stage(stage, piped));
        }
        self.interleaved = outer;
        piped.unwrap_or_default()
    }

    fn stage(&mut self, stage: &PipelineStage<'_>, input: Option<PsObject>) -> PsObject {
        self.analysis.set_part(stage.source);
        let output = match &stage.head {
            StageHead::Expression(node) => self.value(node),
            StageHead::Command(Node::Block(body)) if stage.arguments.is_empty() => {
                self.for_each_item(body, &PsObject::Unknown);
                PsObject::Unknown
            }
            StageHead::Command(name) => self.command(name, stage, input),
        };
        self.redirections(stage);

        // What is redirected may be all of the output, and errors that are merged in are not of its
        // kind.
        match output {
            _ if stage.outputs.is_empty() && !stage.merges => output,
            PsObject::Files(_) if stage.merges => PsObject::Unknown,
            _ => output.any_part(),
        }
    }

    /// Judges writing to each file that `stage` is redirected to.
    fn redirections(&mut self, stage: &PipelineStage<'_>) {
        for target in &stage.outputs {
            if matches!(target, Node::Variable(name) if name == "null") {
                continue;
            }
            let path = self.value(target).spelled();
            self.analysis.set_part(stage.source);
            self.analysis.write(&self.path(&path), &self.cwd);
        }
    }

    /// Judges a stage that calls `name`, which is a cmdlet, an alias or a native program.
    fn command(
        &mut self,
        name: &Node<'_>,
        stage: &PipelineStage<'_>,
        input: Option<PsObject>,
    ) -> PsObject {
        let program = self.value(name).spelled();
        let os = self.analysis.setting.machine.os();
        let lower_case = program.spelled_with("?").to_ascii_lowercase();
        let resolved = aliases::resolve(self.without_module(&lower_case), os);
        if program.literal().is_some() && programs::is_cmdlet(resolved) {
            return self.cmdlet(resolved, stage, input);
        }

        let arguments = self.native_arguments(&stage.arguments);
        let input = match input {
            Some(_) => PipeContent::Unknown,
            None => PipeContent::Terminal,
        };
        self.analysis.set_part(stage.source);
        self.could_fail = true;
        if os == Os::Windows {
            let line = self.command_line(resolved, &arguments);
            programs::launch(self.analysis, &program, &line, &self.cwd, &input);
        } else {
            let call = ProgramCall {
                program: &program,
                arguments: &arguments,
                cwd: &self.cwd,
                input: &input,
            };
            programs::judge(self.analysis, call);
        }
        PsObject::lines()
    }

    /// Takes the module off a name such as `microsoft.powershell.management\remove-item`. Such a
    /// name is blocked, and is followed only in case it names a worse danger.
    fn without_module<'n>(&mut self, name: &'n str) -> &'n str {
        if let Some(rest) = name.strip_prefix("microsoft.powershell.")
            && let Some((_, cmdlet)) = rest.split_once('\\')
        {
            self.analysis.report_opaque(OpaqueReason::Unsupported);
            return cmdlet;
        }
        name
    }

    /// The one string that `program` is given on Windows. It is blocked where 5.1 and 7 would make
    /// different ones.
    fn command_line(&mut self, program: &str, arguments: &[Value]) -> String {
        let line = windows::WindowsCommandLine::join(arguments);
        let versions_differ = match program {
            // For cmd alone, 7 quotes arguments as 5.1 does, except for `\"`.
            "cmd" | "cmd.exe" => arguments
                .iter()
                .any(|argument| argument.head().contains(r#"\""#)),
            _ => line.is_ambiguous,
        };
        if versions_differ {
            self.analysis.report_opaque(OpaqueReason::Unsupported);
        }
        line.text
    }

    /// The arguments that a native program is given.
    fn native_arguments(&mut self, arguments: &[Argument<'_>]) -> Vec<Value> {
        let mut values = Vec::new();
        for argument in arguments {
            match argument {
                Argument::Parameter(name) => {
                    if name.ends_with(':') {
                        self.analysis.report_opaque(OpaqueReason::Unsupported);
                    }
                    values.push(Value::text(name));
                }
                Argument::Value { node, source } => values.extend(self.native_values(node, source)),
            }
        }
        // Even when quoted, `--%` turns off the quoting of what follows.
        if values.iter().any(|value| value.is("--%")) {
            self.analysis.report_opaque(OpaqueReason::Unsupported);
        }
        values
    }

    /// What one argument, written as `source`, becomes for a native program.
    fn native_values(&mut self, node: &Node<'_>, source: &str) -> Vec<Value> {
        let object = self.value(node);
        if matches!(node, Node::List(_)) {
            return vec![native_list(source)];
        }
        let values = object.values();
        let is_quoted = source.starts_with(['\'', '"'])
            && matches!(node, Node::Text(_) | Node::Interpolated(_));
        if is_quoted || self.analysis.setting.machine.os() == Os::Windows {
            return values;
        }
        values
            .into_iter()
            .map(|value| self.globbed(value, source))
            .collect()
    }

    /// Expands `~` and wildcards in `value`, as PowerShell does for a native program on Linux and
    /// macOS.
    fn globbed(&self, value: Value, source: &str) -> Value {
        // Even a lone `]` makes a word a pattern, and one that matches nothing keeps its `~`.
        let is_plainly_home = value.is(source)
            && (source == "~" || source.starts_with("~/"))
            && !source.contains(']');
        if value.head().starts_with('~') && !is_plainly_home {
            return Value::unknown();
        }
        let pattern = windows::wildcards(&self.expand_tilde(&value));
        match value.count {
            WordCount::One if pattern.literal().is_none() => pattern.counted(WordCount::Any),
            count => pattern.counted(count),
        }
    }
}

/// What a list becomes for a native program. `a,b` stays one argument, and any other list depends
/// on its spaces and on the version.
fn native_list(source: &str) -> Value {
    let is_plain = source
        .chars()
        .all(|letter| letter.is_ascii_alphanumeric() || ",-=_".contains(letter));
    if is_plain {
        Value::text(source)
    } else {
        Value::unknown_words()
    }
}
