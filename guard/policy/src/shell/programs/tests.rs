//! Every row of the tables is tested by its own examples.

#[cfg(target_os = "linux")]
mod experiment;
mod flags;

use super::names::ProgramKey;
use super::reader::Reader;
use super::table;
use crate::facts::NoFacts;
use crate::judge::{Setting, Shell, ToolAction, judge};
use crate::l0::L0;
use crate::machine::Machine;
use crate::path::{AbsPath, Os};
use crate::verdict::Finding;

/// Judges commands in one folder of the home, on a machine with an empty disk.
struct ExampleJudge {
    machine: Machine,
    l0: L0,
    cwd: AbsPath,
}

impl ExampleJudge {
    fn new(home: AbsPath, folder: &str) -> ExampleJudge {
        let machine = Machine::with_home(home);
        ExampleJudge {
            l0: L0::new(&machine, &NoFacts),
            cwd: machine.home.join(folder),
            machine,
        }
    }

    fn allows(&self, shell: Shell, command: &str) -> bool {
        let setting = Setting {
            machine: &self.machine,
            l0: &self.l0,
            facts: &NoFacts,
            cwd: Some(self.cwd.clone()),
        };
        let action = ToolAction::Run {
            shell,
            command: command.into(),
        };
        judge(&setting, &action).finding == Finding::ReadOnly
    }
}

fn check_examples<'r>(os: Os, shell: Shell, readers: impl Iterator<Item = &'r Reader>) {
    let home = match os {
        Os::Windows => r"C:\Users\kim",
        Os::Linux | Os::Macos => "/home/kim",
    };
    let guard = ExampleJudge::new(AbsPath::parse(os, home).unwrap(), "site");

    let mut wrong = Vec::new();
    for reader in readers {
        let (allowed, blocked) = reader.examples;
        let names = reader.names.listed;
        let is_named = |word: &str| reader.names.has(ProgramKey::of(&word.to_ascii_lowercase()));
        assert!(
            allowed.split([' ', '(', ')']).any(is_named),
            "{names} needs an allowed example"
        );
        assert!(
            !blocked.is_empty() || !reader.limits_arguments(),
            "{names} needs a blocked example"
        );

        if !guard.allows(shell, allowed) {
            wrong.push(allowed);
        }
        wrong.extend(
            blocked
                .iter()
                .filter(|command| guard.allows(shell, command)),
        );
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn every_row_allows_and_blocks_its_own_examples() {
    check_examples(Os::Linux, Shell::Bash, table::readers());
    check_examples(Os::Windows, Shell::PowerShell, table::cmdlets());
    let cmd_rows = table::CMD_BUILTINS.iter().chain(table::WINDOWS);
    check_examples(Os::Windows, Shell::Cmd, cmd_rows);
}
