//! Turns a call to one of a host's own tools into an action that the guard can judge.

use std::path::Path;

use cleanup_engine::disk::Wall;
use cleanup_engine::sandbox::{Os, Shell, ToolAction, bytes_of};
use cleanup_engine::{Environment, SpelledPath};
use serde::Deserialize;
use serde_json::Value;

use super::Interpretation;
use crate::hosts::Host;
use crate::hosts::tools::{HostTool, ShellTool};
use crate::words::{Lang, own_command};

/// The time limit of a confined command. A host keeps its own, which a model may raise this far.
const LONGEST_HOST_TIMEOUT_MS: &str = "600000";

#[derive(Deserialize)]
pub struct HostCall {
    pub host: Host,
    pub tool: String,
    /// The tool's arguments.
    #[serde(default)]
    pub input: Value,
}

impl HostCall {
    /// Says what the call does, and where. `cwd` is the host's working folder, and `extra_tools`
    /// are those that the person lets through unjudged.
    pub(super) fn interpret(
        &self,
        os: Os,
        cwd: Option<Vec<u8>>,
        extra_tools: &[String],
    ) -> Interpretation {
        let action = match self.table_entry() {
            Some(HostTool::Shell(tool)) => return self.interpret_command(tool, os, cwd),
            Some(HostTool::Pass) => ToolAction::Inert,
            Some(HostTool::Read { path }) => self
                .text(path)
                .map_or(ToolAction::Unknown, ToolAction::Read),
            Some(HostTool::Search { path, names }) => {
                let names = names.as_ref().and_then(|names| self.text(names));
                ToolAction::Search((self.path_or_here(path), names))
            }
            Some(HostTool::List { path }) => ToolAction::ListNames(self.path_or_here(path)),
            Some(HostTool::Write { path }) => {
                ToolAction::Write(path.as_ref().and_then(|path| self.text(path)))
            }
            Some(HostTool::Code) => ToolAction::RunCode,
            None if self.is_to_our_own_tool() || extra_tools.contains(&self.tool) => {
                ToolAction::Inert
            }
            Some(HostTool::Unseen) | None => ToolAction::Unknown,
        };
        Interpretation { action, cwd }
    }

    fn interpret_command(&self, tool: &ShellTool, os: Os, cwd: Option<Vec<u8>>) -> Interpretation {
        if let Some(argument) = &tool.escalation
            && self.is_set(argument)
        {
            let action = ToolAction::Escalate;
            return Interpretation { action, cwd };
        }
        let action = match self.text(&tool.command) {
            Some(command) => ToolAction::Run((tool.shell.on(os), command)),
            None => ToolAction::Unknown,
        };
        let cwd = match tool.cwd.iter().find_map(|argument| self.text(argument)) {
            Some(folder) => cwd.map(|cwd| bytes_of(&SpelledPath::from_bytes(cwd).join(folder))),
            None => cwd,
        };
        Interpretation { action, cwd }
    }

    /// Whether the call goes to a shell that may be in another folder than it says. Such a command
    /// must also be harmless in an unknown folder.
    pub(super) fn may_run_anywhere(&self) -> bool {
        matches!(self.table_entry(), Some(HostTool::Shell(tool)) if tool.persistent)
    }

    /// The arguments of the same call to bash, with its command handed to `cleanup-mode shell`.
    /// Returns `None` when that would add no wall.
    pub(super) fn confined_input(&self, environment: &Environment, lang: Lang) -> Option<Value> {
        let HostTool::Shell(tool) = self.table_entry()? else {
            return None;
        };
        if tool.shell.on(Os::REAL) != Shell::Bash || !Wall::is_available() {
            return None;
        }
        let command = self.text(&tool.command)?;
        let words = [
            "--lang",
            lang.tag(),
            "shell",
            "--timeout-ms",
            LONGEST_HOST_TIMEOUT_MS,
            "--",
            &command,
        ];
        let mut input = self.input.clone();
        input[&tool.command] = own_command(environment, &words.map(Path::new)).into();
        Some(input)
    }

    fn table_entry(&self) -> Option<&'static HostTool> {
        self.host.tools().tools.get(&self.tool)
    }

    fn is_to_our_own_tool(&self) -> bool {
        let prefixes = &self.host.tools().own_prefixes;
        prefixes
            .iter()
            .filter_map(|prefix| self.tool.strip_prefix(prefix))
            .any(crate::tools::is_own_tool)
    }

    fn text(&self, argument: &str) -> Option<String> {
        self.input[argument].as_str().map(str::to_owned)
    }

    fn path_or_here(&self, argument: &str) -> String {
        self.text(argument).unwrap_or(".".into())
    }

    fn is_set(&self, argument: &str) -> bool {
        !matches!(self.input[argument], Value::Null | Value::Bool(false))
    }
}
