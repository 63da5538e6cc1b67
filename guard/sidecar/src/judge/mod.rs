//! `cleanup-mode judge` and `cleanup-mode hook`: asks the guard about one command or tool call.
//!
//! Whatever goes wrong here comes out as a block.

mod call;
mod event;
pub mod hook;
mod stream;

use std::path::Path;

use cleanup_engine::environment::config::Config;
use cleanup_engine::sandbox::{Finding, Guard, Machine, Os, ToolAction, Verdict, bytes_of};
use cleanup_engine::{Environment, Error};
use serde::Deserialize;

use crate::hosts::profile;
use crate::hosts::tools::ShellName;
use crate::output::{Decision, Ruling};
use crate::words::Lang;
use call::HostCall;
pub use stream::serve;

/// The most bytes that are read of one request. It is far above the longest command that is judged,
/// so that a long command is refused by the guard, with its reason, and not here.
const LONGEST_REQUEST: u64 = 16 << 20;

/// The home of an imagined Windows machine. The real home is no path at all there.
const IMAGINED_WINDOWS_HOME: &[u8] = br"C:\Users\Default";

/// Windows PowerShell starts what it pipes with a byte-order mark.
fn without_byte_order_mark(request: &[u8]) -> &[u8] {
    request
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(request)
}

/// Where a command would run. Each field defaults to the real one.
#[derive(Clone, Default, clap::Args, Deserialize)]
pub struct Circumstances {
    #[arg(long)]
    os: Option<OsName>,
    #[arg(long)]
    shell: Option<ShellName>,
    #[arg(long, value_name = "DIR")]
    home: Option<String>,
    #[arg(long, value_name = "DIR")]
    cwd: Option<String>,
}

impl Circumstances {
    /// Takes from `defaults` each field that is not given.
    fn or(self, defaults: Circumstances) -> Circumstances {
        Circumstances {
            os: self.os.or(defaults.os),
            shell: self.shell.or(defaults.shell),
            home: self.home.or(defaults.home),
            cwd: self.cwd.or(defaults.cwd),
        }
    }
}

#[derive(Clone, Copy, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
enum OsName {
    Linux,
    Macos,
    Windows,
}

impl From<OsName> for Os {
    fn from(name: OsName) -> Os {
        match name {
            OsName::Linux => Os::Linux,
            OsName::Macos => Os::Macos,
            OsName::Windows => Os::Windows,
        }
    }
}

/// What is to be judged.
pub enum Subject {
    Command(String),
    Call(HostCall),
}

impl Subject {
    /// What the log says was judged. Of a tool call that is only the name, because its arguments
    /// may hold a file's contents.
    fn for_log(&self) -> &str {
        match self {
            Subject::Command(command) => command,
            Subject::Call(call) => &call.tool,
        }
    }
}

/// One thing that a subject may do, and the folder that it would do it in.
struct Interpretation {
    action: ToolAction,
    /// The working folder, if it is known.
    cwd: Option<Vec<u8>>,
}

pub struct Judge<'a> {
    environment: &'a Environment,
    /// The guard is kept for as long as the requests describe the same machine.
    guard: Option<(Machine, Guard)>,
}

impl<'a> Judge<'a> {
    pub fn new(environment: &'a Environment) -> Judge<'a> {
        Judge {
            environment,
            guard: None,
        }
    }

    /// Judges `subject`, and logs it unless it is allowed.
    pub fn rule(&mut self, circumstances: &Circumstances, subject: Subject, lang: Lang) -> Ruling {
        let mut ruling = match self.verdict(circumstances, &subject) {
            Ok(verdict) => Ruling::of(&verdict, lang),
            Err(error) => Ruling::unjudged(lang.diagnostic(&error), lang),
        };
        ruling.log(self.environment, subject.for_log());
        if let (Decision::Allow, Subject::Call(call)) = (ruling.verdict, &subject) {
            ruling.confined_input = call.confined_input(self.environment, lang);
        }
        ruling
    }

    fn verdict(
        &mut self,
        circumstances: &Circumstances,
        subject: &Subject,
    ) -> Result<Verdict, Error> {
        let config = self.environment.config()?;
        let machine = self.machine(circumstances, &config);
        let cwd = self.working_folder(circumstances, &machine)?;
        let stated = match subject {
            Subject::Command(command) => {
                let shell = circumstances.shell.unwrap_or(ShellName::Native);
                let action = ToolAction::Run((shell.on(machine.os), command.clone()));
                Interpretation { action, cwd }
            }
            Subject::Call(call) => call.interpret(machine.os, cwd, &config.extra_tools),
        };
        let may_run_anywhere = matches!(subject, Subject::Call(call) if call.may_run_anywhere());

        // A guard that fails is not put back, so the next request gets a new one.
        let mut guard = match self.guard.take() {
            Some((opened_for, guard)) if opened_for == machine => guard,
            Some(_) | None => Guard::open(&machine, Default::default())?,
        };
        let mut verdict = guard.judge(stated.cwd.as_ref(), &stated.action)?;
        if may_run_anywhere && verdict.finding == Finding::ReadOnly {
            verdict = guard.judge(None, &stated.action)?;
        }
        self.guard = Some((machine, guard));
        Ok(verdict)
    }

    /// The real machine, or one that the caller imagines.
    fn machine(&self, circumstances: &Circumstances, config: &Config) -> Machine {
        let real = self.environment.machine(config);
        let os = circumstances.os.map_or(Os::REAL, Os::from);
        let home = match &circumstances.home {
            Some(home) => home.clone().into_bytes(),
            None if os == Os::REAL => return real,
            None if os == Os::Windows => IMAGINED_WINDOWS_HOME.into(),
            None => real.home.clone(),
        };
        let mut machine = if os == Os::REAL {
            Machine { home, ..real }
        } else {
            Machine::imagined(os, home)
        };
        let hosts_places = profile::sealed_places_in(&machine.home);
        machine.sealed.extend(hosts_places);
        machine
    }

    fn working_folder(
        &self,
        circumstances: &Circumstances,
        machine: &Machine,
    ) -> Result<Option<Vec<u8>>, Error> {
        Ok(match &circumstances.cwd {
            Some(cwd) if machine.is_real => {
                Some(bytes_of(&self.environment.absolute(Path::new(cwd))?))
            }
            Some(cwd) => Some(cwd.clone().into_bytes()),
            None if machine.is_real => std::env::current_dir().ok().map(|cwd| bytes_of(&cwd)),
            None => Some(machine.home.clone()),
        })
    }
}
