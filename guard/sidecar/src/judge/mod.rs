//! `cleanup-mode judge`. Whatever goes wrong here comes out as a block.

pub mod hook;
mod host_tools;
pub mod protocol;
mod stream;

use std::path::Path;

use cleanup_engine::environment::config::Config;
use cleanup_engine::sandbox::{Action, Finding, Guard, Machine, Os, Shell, Verdict, bytes_of};
use cleanup_engine::{Environment, Error, commands::verdict_log};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Exit;
use crate::words::{Diagnostic, Lang, say};
use host_tools::HostCall;
pub use stream::serve;

/// Far above the longest command that is judged, so that the guard, not this, is what refuses a long one.
const LONGEST_REQUEST: u64 = 16 << 20;

/// A working folder, if it is known.
type Cwd = Option<Vec<u8>>;

/// Windows PowerShell starts what it pipes with a byte-order mark.
fn without_mark(request: &[u8]) -> &[u8] {
    request
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(request)
}

/// Where a command would run. Each defaults to the real one.
#[derive(Clone, Default, clap::Args, Deserialize)]
pub struct Setting {
    #[arg(long)]
    os: Option<OsName>,
    #[arg(long)]
    shell: Option<ShellName>,
    #[arg(long, value_name = "DIR")]
    home: Option<String>,
    #[arg(long, value_name = "DIR")]
    cwd: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
enum OsName {
    Linux,
    Macos,
    Windows,
}

#[derive(Clone, Copy, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ShellName {
    Bash,
    Powershell,
    Cmd,
    /// The system's usual one.
    #[value(skip)]
    Native,
}

impl ShellName {
    fn on(self, os: Os) -> Shell {
        match self {
            ShellName::Powershell => Shell::Powershell,
            ShellName::Cmd => Shell::Cmd,
            ShellName::Native if os == Os::Windows => Shell::Powershell,
            ShellName::Bash | ShellName::Native => Shell::Bash,
        }
    }
}

pub enum Subject {
    Command(String),
    Call(HostCall),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Allow,
    /// Not this way.
    Block,
    /// Not at all.
    Refuse,
}

impl Decision {
    pub fn code(self) -> &'static str {
        match self {
            Decision::Allow => "allow",
            Decision::Block => "block",
            Decision::Refuse => "refuse",
        }
    }
}

pub struct Ruling {
    pub verdict: Decision,
    pub rule: &'static str,
    pub reason: String,
    pub instead: String,
    /// For an allowed call to a host's shell, the arguments that would run it behind the kernel's wall.
    pub confined_input: Option<Value>,
}

impl Ruling {
    pub fn json(&self) -> Value {
        json!({ "verdict": self.verdict.code(), "rule": self.rule, "reason": self.reason, "instead": self.instead })
    }

    pub fn exit(&self) -> Exit {
        if self.verdict == Decision::Allow {
            Exit::Done
        } else {
            Exit::Partly
        }
    }

    /// What a model is told when its call is stopped.
    pub fn denial(&self, lang: Lang) -> String {
        say!(
            lang,
            "hook-denial",
            rule = self.rule,
            reason = &self.reason,
            instead = &self.instead
        )
    }

    /// Records what was not allowed.
    pub fn log(&self, environment: &Environment, what: &str) {
        if self.verdict != Decision::Allow
            && let Err(error) = verdict_log::append(
                environment,
                &[self.verdict.code(), self.rule, what, &self.reason],
            )
        {
            tracing::warn!(%error, "a verdict was not logged");
        }
    }

    pub fn of(verdict: &Verdict, lang: Lang) -> Ruling {
        let (decision, rule) = match verdict.finding {
            Finding::Protected(_) => (Decision::Refuse, "l0"),
            Finding::Registry => (Decision::Refuse, "registry"),
            Finding::Partition => (Decision::Refuse, "partition"),
            Finding::Secret | Finding::Environment => (Decision::Refuse, "secret"),
            Finding::Install => (Decision::Refuse, "install"),
            Finding::Wildcard => (Decision::Block, "wildcard"),
            Finding::Escalation => (Decision::Block, "escalation"),
            Finding::Removes(_) | Finding::Changes => (Decision::Block, "unplanned"),
            Finding::Private => (Decision::Block, "private"),
            Finding::Opaque(_) => (Decision::Block, "opaque"),
            Finding::ReadOnly => (Decision::Allow, "read-only"),
        };
        let (reason, instead) = lang.verdict(verdict);
        Ruling {
            verdict: decision,
            rule,
            reason,
            instead,
            confined_input: None,
        }
    }

    fn unjudged(Diagnostic { error, hint }: Diagnostic, lang: Lang) -> Ruling {
        let instead = hint.unwrap_or_else(|| say!(lang, "instead-mend"));
        Ruling {
            verdict: Decision::Block,
            rule: "opaque",
            reason: error,
            instead,
            confined_input: None,
        }
    }
}

pub struct Judge<'a> {
    environment: &'a Environment,
    /// Kept for as long as the requests describe the same machine.
    guard: Option<(Machine, Guard)>,
}

impl<'a> Judge<'a> {
    pub fn new(environment: &'a Environment) -> Judge<'a> {
        Judge {
            environment,
            guard: None,
        }
    }

    pub fn rule(&mut self, setting: &Setting, subject: Subject, lang: Lang) -> Ruling {
        let mut ruling = match self.verdict(setting, &subject) {
            Ok(verdict) => Ruling::of(&verdict, lang),
            Err(error) => Ruling::unjudged(lang.diagnostic(&error), lang),
        };
        // Of a tool call only the name: its arguments may hold a file's contents, and the reason names the part.
        let (Subject::Command(what) | Subject::Call(HostCall { tool: what, .. })) = &subject;
        ruling.log(self.environment, what);
        if let (Decision::Allow, Subject::Call(call)) = (ruling.verdict, &subject) {
            ruling.confined_input = call.confined_input(self.environment, lang);
        }
        ruling
    }

    fn verdict(&mut self, setting: &Setting, subject: &Subject) -> Result<Verdict, Error> {
        let config = self.environment.config()?;
        let machine = self.machine(setting, &config);
        let cwd = match &setting.cwd {
            Some(cwd) if machine.is_real => {
                Some(bytes_of(&self.environment.absolute(Path::new(cwd))?))
            }
            Some(cwd) => Some(cwd.clone().into_bytes()),
            None if machine.is_real => std::env::current_dir().ok().map(|cwd| bytes_of(&cwd)),
            None => Some(machine.home.clone()),
        };
        let ((action, cwd), other_reading) = match subject {
            Subject::Command(command) => {
                let shell = setting.shell.unwrap_or(ShellName::Native).on(machine.os);
                ((Action::Run((shell, command.clone())), cwd), None)
            }
            Subject::Call(call) => call.readings(machine.os, cwd, &config.extra_tools),
        };
        // A guard that fails is dropped here, and the next request gets a new one.
        let mut guard = match self.guard.take() {
            Some((opened_for, guard)) if opened_for == machine => guard,
            Some(_) | None => Guard::open(&machine, Default::default())?,
        };
        let mut verdict = guard.judge(cwd.as_ref(), &action)?;
        if let Some((action, cwd)) = other_reading.filter(|_| verdict.finding == Finding::ReadOnly)
        {
            verdict = guard.judge(cwd.as_ref(), &action)?;
        }
        self.guard = Some((machine, guard));
        Ok(verdict)
    }

    fn machine(&self, setting: &Setting, config: &Config) -> Machine {
        let real = self.environment.machine(config);
        let os = setting.os.map_or(Os::REAL, |os| match os {
            OsName::Linux => Os::Linux,
            OsName::Macos => Os::Macos,
            OsName::Windows => Os::Windows,
        });
        let home = setting.home.clone().map(String::into_bytes);
        match os {
            _ if os == Os::REAL => Machine {
                home: home.unwrap_or(real.home),
                ..real
            },
            // The real home is no path at all there.
            Os::Windows => Machine::imagined(os, home.unwrap_or(br"C:\Users\Default".into())),
            Os::Linux | Os::Macos => Machine::imagined(os, home.unwrap_or(real.home)),
        }
    }
}
