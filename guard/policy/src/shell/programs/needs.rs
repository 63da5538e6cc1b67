//! What a program needs beyond the system's own files, in order to run confined and still answer
//! truly.

use super::names::{ProgramKey, ProgramNames};
use super::table::NEEDS;

/// A row of the table of needs.
#[derive(Clone, Copy)]
pub struct Needs {
    names: ProgramNames,
    /// The files and folders that it reads, separated by spaces. Each starts with `/`, `~/`, a
    /// variable such as `$CARGO_HOME`, or `./` for a name in or above the working folder.
    pub files: &'static str,
    /// The files in a project that choose another version of it, which it would then fetch or run.
    pub pins: &'static str,
    /// It puts its question to a service on this machine, through a socket.
    pub asks_a_service: bool,
    /// It cannot answer without temporary files, so it is given an empty folder for them.
    pub uses_scratch: bool,
    /// It needs what no confined program has: a device, a privilege, or a look at other processes.
    pub resists_confinement: bool,
}

/// Starts a row for programs that need nothing.
pub const fn program(names: &'static str) -> Needs {
    Needs {
        names: ProgramNames::of(names),
        files: "",
        pins: "",
        asks_a_service: false,
        uses_scratch: false,
        resists_confinement: false,
    }
}

/// Returns the row of the program `name`, if it has one.
pub fn of(name: &str) -> Option<&'static Needs> {
    let key = ProgramKey::of(name);
    NEEDS.iter().find(|needs| needs.names.has(key))
}

impl Needs {
    pub const fn reading(self, files: &'static str) -> Needs {
        Needs { files, ..self }
    }

    pub const fn pinned_by(self, pins: &'static str) -> Needs {
        Needs { pins, ..self }
    }

    pub const fn asking_a_service(self) -> Needs {
        Needs {
            asks_a_service: true,
            ..self
        }
    }

    pub const fn using_scratch(self) -> Needs {
        Needs {
            uses_scratch: true,
            ..self
        }
    }

    pub const fn resisting_confinement(self) -> Needs {
        Needs {
            resists_confinement: true,
            ..self
        }
    }
}

#[test]
fn no_program_has_two_rows() {
    for row in NEEDS {
        for name in row.names.listed.split(' ') {
            assert_eq!(of(name).unwrap().names.listed, row.names.listed, "{name}");
        }
    }
}
