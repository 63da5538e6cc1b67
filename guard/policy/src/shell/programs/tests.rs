#[cfg(target_os = "linux")]
mod experiment;
mod flags;

use super::names::Key;
use super::reader::Reader;
use super::table;
use crate::facts::NoFacts;
use crate::judge::{Action, Setting, Shell, judge};
use crate::l0::L0;
use crate::machine::Machine;
use crate::path::{AbsPath, Os};
use crate::verdict::Finding;

fn check_examples<'r>(
    os: Os,
    home: &str,
    shell: Shell,
    readers: impl IntoIterator<Item = &'r Reader>,
) {
    let machine = Machine::with_home(AbsPath::parse(os, home).unwrap());
    let l0 = L0::new(&machine, &NoFacts);
    let setting = Setting {
        machine: &machine,
        l0: &l0,
        facts: &NoFacts,
        cwd: Some(machine.home.join("site")),
    };
    let finding = |command: &str| {
        judge(
            &setting,
            &Action::Run {
                shell,
                command: command.into(),
            },
        )
        .finding
    };

    let mut wrong = Vec::new();
    for reader in readers {
        let (allowed, blocked) = reader.examples;
        let names = reader.names.listed;
        let is_named = |word: &str| reader.names.has(Key::of(&word.to_ascii_lowercase()));
        assert!(
            allowed.split([' ', '(', ')']).any(is_named),
            "{names} needs an allowed example"
        );
        assert!(
            !blocked.is_empty() || !reader.limits_arguments(),
            "{names} needs a blocked example"
        );
        wrong.extend((finding(allowed) != Finding::ReadOnly).then_some(allowed));
        wrong.extend(
            blocked
                .iter()
                .filter(|command| finding(command) == Finding::ReadOnly),
        );
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn every_row_allows_and_blocks_its_own_examples() {
    check_examples(Os::Linux, "/home/kim", Shell::Bash, table::readers());
    check_examples(
        Os::Windows,
        r"C:\Users\kim",
        Shell::PowerShell,
        table::cmdlets(),
    );
    check_examples(
        Os::Windows,
        r"C:\Users\kim",
        Shell::Cmd,
        table::CMD_BUILTINS.iter().chain(table::WINDOWS),
    );
}
