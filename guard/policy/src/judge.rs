//! The entry point for judging one tool call of a host agent.

use crate::facts::Facts;
use crate::l0::L0;
use crate::machine::Machine;
use crate::path::{AbsPath, Os};
use crate::shell::{
    Analysis, Cwd, FileChange, ReadScope, Value, bash, check_path, cmd, powershell,
};
use crate::verdict::{Finding, OpaqueReason, Verdict};

/// The language that a command is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shell {
    Bash,
    PowerShell,
    Cmd,
}

/// What a host's tool is about to do.
#[derive(Clone, Debug)]
pub enum ToolAction {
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

/// The machine and the folder in which an action would happen.
pub struct Setting<'a> {
    pub machine: &'a Machine,
    pub l0: &'a L0,
    /// The disk. It is [`crate::facts::NoFacts`] when the machine is not the real one.
    pub facts: &'a dyn Facts,
    /// The working folder. It is `None` in a persistent shell, which an earlier command may have
    /// moved.
    pub cwd: Option<AbsPath>,
}

/// Returns the strictest finding about `action`, without running any of it.
///
/// The only trees that it lists are those on the open list whose contents would be shown, and only
/// up to a limit.
pub fn judge(setting: &Setting<'_>, action: &ToolAction) -> Verdict {
    examine(setting, action).verdict()
}

/// Reads `action`, and returns all that was learnt: the findings, and the programs and files that
/// it uses.
pub(crate) fn examine<'a>(setting: &'a Setting<'a>, action: &ToolAction) -> Analysis<'a> {
    let mut analysis = Analysis::new(setting);
    let cwd = Cwd::any_of(setting.cwd.clone());
    match action {
        ToolAction::Run { shell, command } => match shell {
            Shell::Bash => bash::run(&mut analysis, command, &cwd),
            Shell::PowerShell => powershell::run(&mut analysis, command, &cwd),
            Shell::Cmd => analysis.on_system(Os::Windows, &cwd, |analysis, cwd| {
                cmd::run(analysis, command, cwd)
            }),
        },
        ToolAction::Read(path) => {
            analysis.set_part(path);
            analysis.show_contents(&tool_path(setting, path), &cwd, ReadScope::File);
        }
        ToolAction::Search { path, names } => {
            analysis.set_part(path);
            analysis.search_contents(&tool_path(setting, path), names.as_deref(), &cwd);
        }
        ToolAction::Write(Some(path)) => {
            analysis.set_part(path);
            analysis.change(&tool_path(setting, path), &cwd, FileChange::Alter);
        }
        ToolAction::Write(None) => analysis.report(Finding::Changes),
        ToolAction::RunCode => analysis.report_opaque(OpaqueReason::Interpreter),
        ToolAction::Escalate => analysis.report(Finding::Escalation),
        ToolAction::Unknown => analysis.report_opaque(OpaqueReason::UnknownTool),
        ToolAction::List(path) => {
            analysis.set_part(path);
            check_path(&mut analysis, &tool_path(setting, path));
        }
        ToolAction::Inert => {}
    }
    analysis
}

/// Reads a path that was given to a tool. It is literal, except that some hosts expand a leading
/// `~`.
fn tool_path(setting: &Setting<'_>, path: &str) -> Value {
    let os = setting.machine.os();
    if let Some(rest) = path.strip_prefix('~')
        && rest.bytes().next().is_none_or(|byte| os.is_separator(byte))
    {
        return Value::text(&setting.machine.home.to_string()).then_text(rest);
    }
    Value::text(path)
}
