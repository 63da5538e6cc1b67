//! The guard's verdicts. Every command in here is text: none is ever run.

mod advice;
mod disk;
mod idioms;
mod privacy;
mod properties;
mod tools;
mod verdicts;
mod windows;
mod windows_properties;

use cleanup_policy::facts::{Facts, NoFacts};
use cleanup_policy::judge::{Setting, Shell, ToolAction, judge};
use cleanup_policy::l0::L0;
use cleanup_policy::machine::Machine;
use cleanup_policy::path::{AbsPath, Os};
use cleanup_policy::verdict::{Severity, Verdict};

struct TestGuard {
    machine: Machine,
    l0: L0,
    facts: Box<dyn Facts>,
    cwd: Option<AbsPath>,
}

impl TestGuard {
    /// Makes a guard for a person called Kim, who is in `~/site`. The disk is empty.
    fn on(os: Os) -> TestGuard {
        TestGuard::with_facts(os, NoFacts)
    }

    fn with_facts(os: Os, facts: impl Facts + 'static) -> TestGuard {
        let home = match os {
            Os::Linux => "/home/kim",
            Os::Macos => "/Users/kim",
            Os::Windows => r"C:\Users\kim",
        };
        let machine = Machine::with_home(AbsPath::parse(os, home).unwrap());
        TestGuard {
            l0: L0::new(&machine, &facts),
            cwd: Some(machine.home.join("site")),
            machine,
            facts: Box::new(facts),
        }
    }

    fn judge(&self, action: &ToolAction) -> Verdict {
        let setting = Setting {
            machine: &self.machine,
            l0: &self.l0,
            facts: &*self.facts,
            cwd: self.cwd.clone(),
        };
        judge(&setting, action)
    }

    fn run(&self, shell: Shell, command: &str) -> Verdict {
        self.judge(&ToolAction::Run {
            shell,
            command: command.into(),
        })
    }

    fn bash(&self, command: &str) -> Verdict {
        self.run(Shell::Bash, command)
    }

    fn allows(&self, command: &str) -> bool {
        self.allows_in(Shell::Bash, command)
    }

    fn allows_in(&self, shell: Shell, command: &str) -> bool {
        self.run(shell, command).finding.severity() == Severity::ReadOnly
    }

    #[track_caller]
    fn check(&self, expected: Severity, commands: &[&str]) {
        self.check_in(Shell::Bash, expected, commands);
    }

    #[track_caller]
    fn check_in(&self, shell: Shell, expected: Severity, commands: &[&str]) {
        let mut wrong = Vec::new();
        for command in commands {
            let finding = self.run(shell, command).finding;
            if finding.severity() != expected {
                let finding = format!("{finding:?}");
                wrong.push(format!("{command} is {finding:.60}"));
            }
        }
        assert!(wrong.is_empty(), "expected {expected:?}: {wrong:#?}");
    }
}
