//! The verdict on one tool call.

use crate::facts::Facts;
use crate::l0::L0;
use crate::machine::Machine;
use crate::path::{AbsPath, Os};
use crate::shell::{Change, Cwd, Inquiry, Reach, Value, bash, check_path, cmd, powershell};
use crate::verdict::{Finding, OpaqueReason, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shell {
    Bash,
    PowerShell,
    Cmd,
}

/// What a host's tool is about to do.
#[derive(Clone, Debug)]
pub enum Action {
    Run {
        shell: Shell,
        command: String,
    },
    /// Print one file.
    Read(String),
    /// Print matching lines from a tree. `names` is a pattern that picks the files to search.
    Search {
        path: String,
        names: Option<String>,
    },
    /// Print names, and no contents.
    List(String),
    /// Write a file, when the tool names one.
    Write(Option<String>),
    /// Run code in some language other than a shell's.
    RunCode,
    /// Ask the host for more privileges.
    Escalate,
    /// Touch neither files nor programs: a to-do list, a question, one of our own tools.
    Inert,
    Unknown,
}

/// Where an action would happen.
pub struct Setting<'a> {
    pub machine: &'a Machine,
    pub l0: &'a L0,
    /// [`crate::facts::NoFacts`] when the machine is not the real one.
    pub facts: &'a dyn Facts,
    /// `None` in a persistent shell, which an earlier command may have moved.
    pub cwd: Option<AbsPath>,
}

/// Runs nothing. The only trees that it lists are open ones whose contents would be shown, up to a limit.
pub fn judge(setting: &Setting<'_>, action: &Action) -> Verdict {
    examine(setting, action).verdict()
}

pub(crate) fn examine<'a>(setting: &'a Setting<'a>, action: &Action) -> Inquiry<'a> {
    let mut inquiry = Inquiry::new(setting);
    let cwd = Cwd::any_of(setting.cwd.clone());
    match action {
        Action::Run {
            shell: Shell::Bash,
            command,
        } => bash::run(&mut inquiry, command, &cwd),
        Action::Run {
            shell: Shell::PowerShell,
            command,
        } => powershell::run(&mut inquiry, command, &cwd),
        Action::Run {
            shell: Shell::Cmd,
            command,
        } => {
            inquiry.on_system(Os::Windows, &cwd, |inquiry, cwd| {
                cmd::run(inquiry, command, cwd)
            });
        }
        Action::Read(path) => {
            inquiry.turn_to(path);
            inquiry.print(&tool_path(setting, path), &cwd, Reach::File);
        }
        Action::Search { path, names } => {
            inquiry.turn_to(path);
            inquiry.search(&tool_path(setting, path), names.as_deref(), &cwd);
        }
        Action::Write(Some(path)) => {
            inquiry.turn_to(path);
            inquiry.change(&tool_path(setting, path), &cwd, Change::Alter);
        }
        Action::Write(None) => inquiry.report(Finding::Changes),
        Action::RunCode => inquiry.opaque(OpaqueReason::Interpreter),
        Action::Escalate => inquiry.report(Finding::Escalation),
        Action::Unknown => inquiry.opaque(OpaqueReason::UnknownTool),
        Action::List(path) => {
            inquiry.turn_to(path);
            check_path(&mut inquiry, &tool_path(setting, path));
        }
        Action::Inert => {}
    }
    inquiry
}

/// A tool's path is literal, but some hosts expand a leading `~`.
fn tool_path(setting: &Setting<'_>, path: &str) -> Value {
    match path.strip_prefix('~') {
        Some(rest)
            if rest
                .bytes()
                .next()
                .is_none_or(|byte| setting.machine.os().is_separator(byte)) =>
        {
            Value::text(&setting.machine.home.to_string()).then_text(rest)
        }
        _ => Value::text(path),
    }
}
