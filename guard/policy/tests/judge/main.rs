//! The guard's verdicts. Every command in here is text: none is ever run.

mod advice;
mod comfort;
mod disk;
mod privacy;
mod properties;
mod tools;
mod verdicts;
mod windows;
mod windows_properties;

use cleanup_policy::facts::{Facts, NoFacts};
use cleanup_policy::judge::{Action, Setting, Shell, judge};
use cleanup_policy::l0::L0;
use cleanup_policy::machine::Machine;
use cleanup_policy::path::{AbsPath, Os};
use cleanup_policy::verdict::{Severity, Verdict};

struct Guard {
    machine: Machine,
    l0: L0,
    facts: Box<dyn Facts>,
    cwd: Option<AbsPath>,
}

impl Guard {
    /// For a person called Kim, who is in `~/site`.
    fn on(os: Os) -> Guard {
        Guard::with_facts(os, NoFacts)
    }

    fn with_facts(os: Os, facts: impl Facts + 'static) -> Guard {
        let home = match os {
            Os::Linux => "/home/kim",
            Os::Macos => "/Users/kim",
            Os::Windows => r"C:\Users\kim",
        };
        let machine = Machine::with_home(AbsPath::parse(os, home).unwrap());
        Guard {
            l0: L0::new(&machine, &facts),
            cwd: Some(machine.home.join("site")),
            machine,
            facts: Box::new(facts),
        }
    }

    fn judge(&self, action: &Action) -> Verdict {
        judge(
            &Setting {
                machine: &self.machine,
                l0: &self.l0,
                facts: &*self.facts,
                cwd: self.cwd.clone(),
            },
            action,
        )
    }

    fn run(&self, shell: Shell, command: &str) -> Verdict {
        self.judge(&Action::Run {
            shell,
            command: command.into(),
        })
    }

    fn bash(&self, command: &str) -> Verdict {
        self.run(Shell::Bash, command)
    }

    fn allows(&self, command: &str) -> bool {
        self.bash(command).finding.severity() == Severity::ReadOnly
    }

    #[track_caller]
    fn check(&self, rule: Severity, commands: &[&str]) {
        self.check_in(Shell::Bash, rule, commands);
    }

    #[track_caller]
    fn check_in(&self, shell: Shell, rule: Severity, commands: &[&str]) {
        let verdicts = commands
            .iter()
            .map(|command| (command, self.run(shell, command).finding));
        let wrong = verdicts.filter(|(_, finding)| finding.severity() != rule);
        let wrong: Vec<_> = wrong
            .map(|(command, finding)| format!("{command} is {:.60}", format!("{finding:?}")))
            .collect();
        assert!(wrong.is_empty(), "expected {rule:?}: {wrong:#?}");
    }
}
