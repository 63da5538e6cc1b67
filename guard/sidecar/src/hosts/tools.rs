//! The keys of `presets/HOST/tools.toml`, which says what each of a host's own tools does.

use std::collections::HashMap;

use cleanup_engine::sandbox::{Os, Shell};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ToolTable {
    /// What the host puts before the names of our own tools.
    pub own_prefixes: Vec<String>,
    /// A tool that is missing here is blocked.
    pub tools: HashMap<String, HostTool>,
}

/// What one tool does. Each string is the name of one of the tool's arguments.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
pub enum HostTool {
    /// It touches no file.
    Pass,
    Shell(ShellTool),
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
    /// It runs a program that the model wrote.
    Code,
    /// Its work is out of the guard's sight. Unlike a tool that is missing from the table,
    /// `extraTools` cannot let it through.
    Unseen,
}

/// A tool that runs a command. Each string is the name of one of its arguments.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ShellTool {
    pub shell: ShellName,
    pub command: String,
    /// The arguments that can name the working folder. The first that is given counts.
    #[serde(default)]
    pub cwd: Vec<String>,
    /// Whether the shell may be in another folder than the call says, such as the one where an
    /// earlier command left it.
    #[serde(default)]
    pub persistent: bool,
    /// The argument that asks to leave the host's sandbox.
    pub escalation: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ShellName {
    Bash,
    Powershell,
    Cmd,
    /// The system's usual one.
    #[value(skip)]
    Native,
}

impl ShellName {
    pub fn on(self, os: Os) -> Shell {
        match self {
            ShellName::Powershell => Shell::Powershell,
            ShellName::Cmd => Shell::Cmd,
            ShellName::Native if os == Os::Windows => Shell::Powershell,
            ShellName::Bash | ShellName::Native => Shell::Bash,
        }
    }
}
