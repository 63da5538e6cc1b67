//! The chat hosts.

use std::path::PathBuf;

use clap::builder::PossibleValue;
use cleanup_engine::Environment;
use cleanup_engine::disk::with_links_followed;
use serde::{Deserialize, Serialize};

/// What our MCP server and our hook are called in a host's settings.
pub const OWN_NAME: &str = "cleanup-mode";

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Host {
    /// Its plugin asks through `judge --jsonl`.
    Dsh,
    #[serde(untagged)]
    Hooked(HookHost),
}

/// A host that runs `cleanup-mode hook` before each tool call.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum HookHost {
    Claude,
    Codex,
    Gemini,
    Cursor,
}

impl clap::ValueEnum for Host {
    fn value_variants<'a>() -> &'a [Host] {
        use HookHost::{Claude, Codex, Cursor, Gemini};
        &[
            Host::Dsh,
            Host::Hooked(Claude),
            Host::Hooked(Codex),
            Host::Hooked(Gemini),
            Host::Hooked(Cursor),
        ]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        match self {
            Host::Dsh => Some("dsh".into()),
            Host::Hooked(host) => host.to_possible_value(),
        }
    }
}

impl HookHost {
    /// On our command line, and as its own command.
    pub fn name(self) -> &'static str {
        match self {
            HookHost::Claude => "claude",
            HookHost::Codex => "codex",
            HookHost::Gemini => "gemini",
            HookHost::Cursor => "cursor",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            HookHost::Claude => "Claude Code",
            HookHost::Codex => "Codex",
            HookHost::Gemini => "Gemini CLI",
            HookHost::Cursor => "Cursor",
        }
    }

    /// Where it looks for settings, both in a project and in the home.
    pub fn dot_folder(self) -> String {
        format!(".{}", self.name())
    }

    /// The folder of the settings that apply to all its sessions.
    pub fn profile(self, environment: &Environment) -> PathBuf {
        let named = |variable| {
            std::env::var_os(variable)
                .map(PathBuf::from)
                .filter(|path| path.is_absolute())
        };
        let moved = match self {
            HookHost::Claude => named("CLAUDE_CONFIG_DIR"),
            HookHost::Codex => named("CODEX_HOME"),
            HookHost::Gemini => named("GEMINI_CLI_HOME").map(|home| home.join(self.dot_folder())),
            HookHost::Cursor => None,
        };
        with_links_followed(&moved.unwrap_or(environment.folders.home.join(self.dot_folder())))
    }
}
