//! Follows objects through a pipeline, and sends each stage to a cmdlet or to a program.

use super::aliases;
use super::evaluate::Evaluator;
use super::object::Object;
use super::syntax::{Argument, Assigns, Head, Node, Stage};
use crate::path::Os;
use crate::shell::call::{PipeContent, ProgramCall};
use crate::shell::value::{Value, WordCount};
use crate::shell::{programs, windows};
use crate::verdict::OpaqueReason;

impl Evaluator<'_, '_> {
    pub fn pipeline(&mut self, stages: &[Stage<'_>], assigns: &Assigns) -> Object {
        let outer = self.interleaved.clone();
        self.forget(assigns);
        if stages.len() > 1 && outer.is_empty() {
            self.interleaved = assigns.clone();
        }
        let output = stages
            .iter()
            .fold(None, |input, stage| Some(self.stage(stage, input)));
        self.interleaved = outer;
        output.unwrap_or_default()
    }

    fn stage(&mut self, stage: &Stage<'_>, input: Option<Object>) -> Object {
        self.analysis.set_part(stage.source);
        let output = match &stage.head {
            Head::Expression(node) => self.value(node),
            Head::Command(Node::Block(body)) if stage.arguments.is_empty() => {
                self.for_each_item(body, &Object::Unknown);
                Object::Unknown
            }
            Head::Command(name) => self.command(name, stage, input),
        };
        for target in stage
            .outputs
            .iter()
            .filter(|it| !matches!(it, Node::Variable(name) if name == "null"))
        {
            let path = self.value(target).spelled();
            self.analysis.set_part(stage.source);
            self.analysis.write(&self.path(&path), &self.cwd);
        }
        // What is redirected may be all of the output, and errors that are merged in are not of its kind.
        match output {
            _ if stage.outputs.is_empty() && !stage.merges => output,
            Object::Files(_) if stage.merges => Object::Unknown,
            _ => output.any_part(),
        }
    }

    fn command(&mut self, name: &Node<'_>, stage: &Stage<'_>, input: Option<Object>) -> Object {
        let program = self.value(name).spelled();
        let os = self.analysis.setting.machine.os();
        let lower = program.spelled_with("?").to_ascii_lowercase();
        let unqualified = lower
            .strip_prefix("microsoft.powershell.")
            .and_then(|it| it.split_once('\\'));
        let cmdlet = aliases::resolve(unqualified.map_or(&lower, |(_, cmdlet)| cmdlet), os);
        if unqualified.is_some() {
            self.analysis.report_opaque(OpaqueReason::Unsupported);
        }
        if program.literal().is_some() && programs::is_cmdlet(cmdlet) {
            return self.cmdlet(cmdlet, stage, input);
        }
        let arguments = self.native_arguments(&stage.arguments);
        let input = input.map_or(PipeContent::Terminal, |_| PipeContent::Unknown);
        self.analysis.set_part(stage.source);
        self.could_fail = true;
        if os == Os::Windows {
            let line = windows::WindowsCommandLine::join(&arguments);
            // For cmd alone, 7 quotes arguments as 5.1 does, a `\"` aside.
            let versions_differ = match cmdlet {
                "cmd" | "cmd.exe" => arguments.iter().any(|it| it.head().contains(r#"\""#)),
                _ => line.is_ambiguous,
            };
            if versions_differ {
                self.analysis.report_opaque(OpaqueReason::Unsupported);
            }
            programs::launch(self.analysis, &program, &line.text, &self.cwd, &input);
        } else {
            programs::judge(
                self.analysis,
                ProgramCall {
                    program: &program,
                    arguments: &arguments,
                    cwd: &self.cwd,
                    input: &input,
                },
            );
        }
        Object::lines()
    }

    fn native_arguments(&mut self, arguments: &[Argument<'_>]) -> Vec<Value> {
        let globs = self.analysis.setting.machine.os() != Os::Windows;
        let mut values = Vec::new();
        for argument in arguments {
            match argument {
                Argument::Parameter(name) => {
                    if name.ends_with(':') {
                        self.analysis.report_opaque(OpaqueReason::Unsupported);
                    }
                    values.push(Value::text(name));
                }
                // `a,b` stays one argument. What any other list becomes depends on its spaces and on the version.
                Argument::Value {
                    node: node @ Node::List(_),
                    source,
                } => {
                    self.value(node);
                    let is_plain = source
                        .chars()
                        .all(|it| it.is_ascii_alphanumeric() || ",-=_".contains(it));
                    values.push(if is_plain {
                        Value::text(source)
                    } else {
                        Value::unknown_words()
                    });
                }
                Argument::Value { node, source } => {
                    let is_quoted = source.starts_with(['\'', '"'])
                        && matches!(node, Node::Text(_) | Node::Interpolated(_));
                    for value in self.value(node).values() {
                        values.push(if globs && !is_quoted {
                            self.globbed(value, source)
                        } else {
                            value
                        });
                    }
                }
            }
        }
        // Even when quoted, it turns off the quoting of what follows.
        if values.iter().any(|value| value.is("--%")) {
            self.analysis.report_opaque(OpaqueReason::Unsupported);
        }
        values
    }

    /// Off Windows, PowerShell expands `~` and wildcards for a program, as a POSIX shell would.
    fn globbed(&self, value: Value, source: &str) -> Value {
        // Even a lone `]` makes a word a pattern, and one that matches nothing keeps its `~`.
        let is_plainly_home = value.is(source)
            && (source == "~" || source.starts_with("~/"))
            && !source.contains(']');
        if value.head().starts_with('~') && !is_plainly_home {
            return Value::unknown();
        }
        let pattern = windows::wildcards(&self.in_home(&value));
        match value.count {
            WordCount::One if pattern.literal().is_none() => pattern.counted(WordCount::Any),
            count => pattern.counted(count),
        }
    }
}
