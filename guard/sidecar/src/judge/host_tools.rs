//! What a host's own tools do, from the table in its preset.

use std::collections::HashMap;
use std::sync::LazyLock;

use cleanup_engine::disk::Wall;
use cleanup_engine::sandbox::{Action, Os, Shell, bytes_of};
use cleanup_engine::{Environment, SpelledPath};
use serde::Deserialize;
use serde_json::Value;

use super::{Cwd, ShellName};
use crate::host::{HookHost, Host};
use crate::words::{Lang, own_command};

/// A host keeps its own time limit, which a model may raise this far.
const LONGEST_HOST_TIMEOUT_MS: &str = "600000";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    /// What the host puts before the names of our own tools.
    own_prefixes: Vec<String>,
    tools: HashMap<String, HostTool>,
}

/// Each string is the name of one of the tool's arguments.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
enum HostTool {
    Pass,
    Shell {
        shell: ShellName,
        command: String,
        /// The first of these that is given counts.
        #[serde(default)]
        cwd: Vec<String>,
        /// The shell may be in another folder than the call says, such as where an earlier one left it.
        #[serde(default)]
        persistent: bool,
        escalation: Option<String>,
    },
    Read {
        path: String,
    },
    Search {
        path: String,
        /// A pattern that picks the files to search.
        names: Option<String>,
    },
    List {
        path: String,
    },
    Write {
        path: Option<String>,
    },
    Code,
    /// Its work is out of the guard's sight. Unlike a tool that is missing, `extraTools` cannot let it through.
    Unseen,
}

fn table_of(host: Host) -> &'static Table {
    macro_rules! table {
        ($preset:literal) => {{
            const TEXT: &str =
                include_str!(concat!("../../../../presets/", $preset, "/tools.toml"));
            static TABLE: LazyLock<Table> =
                LazyLock::new(|| toml::from_str(TEXT).expect("the tests load each table"));
            &TABLE
        }};
    }
    match host {
        Host::Dsh => table!("dsh"),
        Host::Hooked(HookHost::Claude) => table!("claude"),
        Host::Hooked(HookHost::Codex) => table!("codex"),
        Host::Hooked(HookHost::Gemini) => table!("gemini"),
        Host::Hooked(HookHost::Cursor) => table!("cursor"),
    }
}

#[derive(Deserialize)]
pub struct HostCall {
    pub host: Host,
    pub tool: String,
    #[serde(default)]
    pub input: Value,
}

impl HostCall {
    /// The same call to bash, with its command handed to `cleanup-mode shell`. `None` when that would add no wall.
    pub(super) fn confined_input(&self, environment: &Environment, lang: Lang) -> Option<Value> {
        let HostTool::Shell { shell, command, .. } = table_of(self.host).tools.get(&self.tool)?
        else {
            return None;
        };
        if shell.on(Os::REAL) != Shell::Bash || !Wall::is_available() {
            return None;
        }
        let text = self.input[command].as_str()?;
        let words = [
            "--lang",
            lang.tag(),
            "shell",
            "--timeout-ms",
            LONGEST_HOST_TIMEOUT_MS,
            "--",
            text,
        ];
        let mut input = self.input.clone();
        input[command] = own_command(environment, &words.map(AsRef::as_ref)).into();
        Some(input)
    }

    /// The action and its folder, then other readings of the call that must be allowed too.
    pub(super) fn readings(
        &self,
        os: Os,
        cwd: Cwd,
        extra: &[String],
    ) -> ((Action, Cwd), Option<(Action, Cwd)>) {
        let table = table_of(self.host);
        let is_own = |prefix: &String| {
            self.tool
                .strip_prefix(prefix)
                .is_some_and(crate::mcp::is_own_tool)
        };
        let text = |argument: &String| self.input[argument].as_str().map(str::to_owned);
        let or_here = |argument| text(argument).unwrap_or(".".into());
        let is_set =
            |argument: &String| !matches!(self.input[argument], Value::Null | Value::Bool(false));
        let action = match table.tools.get(&self.tool) {
            None if table.own_prefixes.iter().any(is_own) || extra.contains(&self.tool) => {
                Action::Inert
            }
            None | Some(HostTool::Unseen) => Action::Unknown,
            Some(HostTool::Pass) => Action::Inert,
            Some(HostTool::Read { path }) => text(path).map_or(Action::Unknown, Action::Read),
            Some(HostTool::Search { path, names }) => {
                Action::Search((or_here(path), names.as_ref().and_then(text)))
            }
            Some(HostTool::List { path }) => Action::ListNames(or_here(path)),
            Some(HostTool::Write { path }) => Action::Write(path.as_ref().and_then(text)),
            Some(HostTool::Code) => Action::RunCode,
            Some(HostTool::Shell {
                escalation: Some(argument),
                ..
            }) if is_set(argument) => Action::Escalate,
            Some(HostTool::Shell {
                shell,
                command,
                cwd: folder,
                persistent,
                ..
            }) => {
                let run = text(command).map_or(Action::Unknown, |command| {
                    Action::Run((shell.on(os), command))
                });
                let cwd = match folder.iter().find_map(text) {
                    Some(folder) => {
                        cwd.map(|cwd| bytes_of(&SpelledPath::from_bytes(cwd).join(folder)))
                    }
                    None => cwd,
                };
                let anywhere = persistent.then(|| (run.clone(), None));
                return ((run, cwd), anywhere);
            }
        };
        ((action, cwd), None)
    }
}
