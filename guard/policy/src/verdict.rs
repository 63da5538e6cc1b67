//! What the guard says about one action.

use crate::l0::L0Refusal;
use crate::path::AbsPath;

/// How serious a finding is. Only `ReadOnly` is allowed.
///
/// The mildest comes first, so the verdict on a whole command is the `max` of its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    ReadOnly,
    Opaque,
    Private,
    Unplanned,
    Escalation,
    Wildcard,
    Install,
    Secret,
    Partition,
    Registry,
    L0,
}

/// Why the guard cannot tell what something does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpaqueReason {
    UnknownProgram,
    /// A flag or subcommand that is not known to only read.
    UnknownOption,
    /// A value that is only known when the command runs, in a place where it matters.
    UnknownValue,
    Interpreter,
    Network,
    /// Not valid in this shell.
    Syntax,
    /// Valid, but outside the subset that the guard follows.
    Unsupported,
    /// An alias, function, option or variable that would steer other commands.
    ShellState,
    OverLimit,
    /// A shell whose language the guard does not read.
    OtherShell,
    UnknownTool,
    /// This product's own command line, which has tools for the model to use.
    OwnCommand,
}

/// What an action, or one part of it, was found to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    ReadOnly,
    /// The guard cannot tell what it does.
    Opaque(OpaqueReason),
    /// It shows the contents of something that is not on the open list.
    Private,
    /// It deletes these literal paths, which a manifest could hold.
    Removes(Vec<AbsPath>),
    /// It changes literal paths or the system's state in some other way.
    Changes,
    /// It asks for more privileges.
    Escalation,
    /// It deletes or changes things that it does not name one by one.
    Wildcard,
    /// It installs or removes software.
    Install,
    /// It shows a key, a password or a token.
    Secret,
    /// It shows variables other than those that name places, or an address that may hold a token.
    Environment,
    /// It changes disks or partitions.
    Partition,
    /// It changes the Windows registry.
    Registry,
    /// It changes an L0 path.
    Protected(L0Refusal),
}

impl Finding {
    pub fn severity(&self) -> Severity {
        match self {
            Finding::ReadOnly => Severity::ReadOnly,
            Finding::Opaque(_) => Severity::Opaque,
            Finding::Private => Severity::Private,
            Finding::Removes(_) | Finding::Changes => Severity::Unplanned,
            Finding::Escalation => Severity::Escalation,
            Finding::Wildcard => Severity::Wildcard,
            Finding::Install => Severity::Install,
            Finding::Secret | Finding::Environment => Severity::Secret,
            Finding::Partition => Severity::Partition,
            Finding::Registry => Severity::Registry,
            Finding::Protected(_) => Severity::L0,
        }
    }
}

/// The strictest finding about an action, with the part that caused it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub finding: Finding,
    /// The piece of the action that is at fault. Empty when nothing is.
    pub part: String,
    pub advice: Option<Advice>,
}

/// A change to a blocked command that the model could try.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    pub kind: AdviceKind,
    /// The words, name or path that the remedy is about.
    pub subject: String,
}

/// The kinds of advice. In each, "this" is the [`Advice::subject`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AdviceKind {
    /// The call is allowed without these arguments.
    LeaveOut,
    /// The call is allowed with this flag.
    AddFlag,
    /// These subcommands of the program are allowed.
    UseSubcommand,
    /// This flag or this call is allowed in the other's place.
    UseInstead,
    /// This program is not known.
    UseOtherProgram,
    /// This value has to be written out.
    SpellOut,
    /// This variable's name may mean something to other programs.
    RenameVariable,
    /// This variable is not set by the command, and names no place.
    AvoidVariable,
    /// This file, in or above the working folder, could make the program run or fetch something.
    LeaveProject,
    /// The parser stopped at this text.
    RewriteNear,
    /// The output goes to this file.
    DropRedirection,
    /// This file's contents are private.
    AskAboutFile,
    /// This path is on another machine.
    StayOnMachine,
}

impl AdviceKind {
    pub fn about(self, subject: impl Into<String>) -> Advice {
        Advice {
            kind: self,
            subject: subject.into(),
        }
    }
}
