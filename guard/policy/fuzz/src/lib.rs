//! What every target does with its input. The input is only judged, never run.

use cleanup_policy::facts::NoFacts;
use cleanup_policy::judge::{Setting, Shell, ToolAction, judge};
use cleanup_policy::l0::L0;
use cleanup_policy::machine::Machine;
use cleanup_policy::path::{AbsPath, Os};

const HOMES: [(Os, &str); 3] = [
    (Os::Linux, "/home/kim"),
    (Os::Macos, "/Users/kim"),
    (Os::Windows, r"C:\Users\kim"),
];

thread_local! {
    static MACHINES: [(Machine, L0); 3] = HOMES.map(|(os, home)| {
        let machine = Machine::with_home(AbsPath::parse(os, home).unwrap());
        let l0 = L0::new(&machine, &NoFacts);
        (machine, l0)
    });
}

/// Judges the command on each system. An odd length stands for a persistent shell, whose folder is
/// not known.
pub fn judge_everywhere(shell: Shell, bytes: &[u8]) {
    let action = ToolAction::Run {
        shell,
        command: String::from_utf8_lossy(bytes).into(),
    };
    MACHINES.with(|machines| {
        for (machine, l0) in machines {
            let cwd = bytes
                .len()
                .is_multiple_of(2)
                .then(|| machine.home.join("site"));
            judge(
                &Setting {
                    machine,
                    l0,
                    facts: &NoFacts,
                    cwd,
                },
                &action,
            );
        }
    });
}
