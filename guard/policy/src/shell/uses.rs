//! What a command was seen to use. From it, [`crate::access`] works out what the command needs in
//! order to run.

use super::call::Cwd;
use super::value::Value;

/// The programs, files and repositories that one action uses.
#[derive(Default)]
pub struct Uses {
    /// Each program's name, with the folder that it runs in.
    pub programs: Vec<(String, Cwd)>,
    /// The files and trees that are opened, whether or not they are shown.
    pub opened: Vec<(Value, Cwd)>,
    /// A folder inside each repository that git is asked about.
    pub repositories: Vec<(Value, Cwd)>,
    /// Whether an argument leads to what another process has open, as `/proc/*/fd` does.
    pub looks_into_processes: bool,
}
