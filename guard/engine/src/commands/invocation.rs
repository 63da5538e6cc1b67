//! Sets up the shell that runs a model's command: its program, its arguments and its variables.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cleanup_disk::program::Invocation;

use crate::Error;
use crate::sandbox::{Os, Shell, Surroundings, bytes_of};

/// The shell that commands are written for on this system.
pub const SHELL: Shell = match Os::REAL {
    Os::Windows => Shell::Powershell,
    Os::Linux | Os::Macos => Shell::Bash,
};

/// These keep a program from waiting for a pager, and from writing or fetching on the side.
const QUIET_VARIABLES: [(&str, &str); 8] = [
    ("PAGER", "cat"),
    ("NO_COLOR", "1"),
    ("GIT_OPTIONAL_LOCKS", "0"),
    ("HOMEBREW_NO_AUTO_UPDATE", "1"),
    ("RUSTUP_AUTO_INSTALL", "0"),
    ("GOTOOLCHAIN", "local"),
    ("PIP_DISABLE_PIP_VERSION_CHECK", "1"),
    ("npm_config_update_notifier", "false"),
];

/// Windows cannot find or start programs without these.
const WINDOWS_VARIABLES: [&str; 5] = [
    "PATHEXT",
    "ComSpec",
    "ProgramFiles(x86)",
    "ProgramW6432",
    "ALLUSERSPROFILE",
];

/// This variable names the one folder that a confined command may write in.
const SCRATCH_VARIABLE: &str = "CLEANUP_MODE_SCRATCH";

/// PowerShell takes the command from this variable, because its versions read a quoted argument
/// differently.
const COMMAND_VARIABLE: &str = "CLEANUP_MODE_COMMAND";
const POWERSHELL_START: &str = "[Console]::OutputEncoding = [Text.UTF8Encoding]::new(); \
    & ([ScriptBlock]::Create($env:CLEANUP_MODE_COMMAND)); \
    if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit [int]($Error.Count -gt 0)";

/// Describes this process's variables and `PATH` to the guard.
pub fn surroundings() -> Surroundings {
    let variables = env::vars_os()
        .filter(|(_, value)| Path::new(value).is_absolute())
        .filter_map(|(name, path)| Some((name.into_string().ok()?, path.into_encoded_bytes())))
        .collect();
    Surroundings {
        variables,
        program_folders: program_folders()
            .iter()
            .map(|folder| bytes_of(folder))
            .collect(),
    }
}

/// Sets up the shell to run `command` in `folder`. It gets the `inherited` variables from this
/// process, and those that every command gets.
pub fn shell_running(
    command: &str,
    folder: &Path,
    time_limit: Duration,
    inherited: &[String],
    home: &Path,
) -> Result<Invocation, Error> {
    let mut shell = if SHELL == Shell::Powershell {
        powershell_running(command, folder, time_limit)?
    } else {
        find_shell("bash", folder, time_limit)?.with(["--noprofile", "--norc", "-c", "--", command])
    };

    // Where a name is set twice, the later value counts.
    for name in inherited {
        if let Some(value) = env::var_os(name) {
            set_variable(&mut shell, name, value);
        }
    }
    for (name, value) in QUIET_VARIABLES {
        set_variable(&mut shell, name, value);
    }
    set_variable(&mut shell, "HOME", home);
    if let Ok(folders) = env::join_paths(program_folders()) {
        set_variable(&mut shell, "PATH", folders);
    }
    Ok(shell)
}

/// Keeps a confined bash away from the real folder for temporary files, where it cannot write.
pub fn redirect_temporary_files(
    bash: &mut Invocation,
    scratch_users: &[String],
    scratch: Option<&Path>,
) {
    // `sort` would spill a long input into temporary files, on a disk that may be full.
    define_function(bash, "sort", "command sort -S 25%");

    // Only these programs see the scratch folder: the command may be about the real `$TMPDIR`.
    for name in scratch_users {
        define_function(
            bash,
            name,
            &format!("TMPDIR=${SCRATCH_VARIABLE} command {name}"),
        );
    }
    if let Some(folder) = scratch {
        set_variable(bash, SCRATCH_VARIABLE, folder);
    }
}

fn powershell_running(
    command: &str,
    folder: &Path,
    time_limit: Duration,
) -> Result<Invocation, Error> {
    let mut powershell = find_shell("pwsh", folder, time_limit)
        .or_else(|_| find_shell("powershell", folder, time_limit))?;
    set_variable(&mut powershell, COMMAND_VARIABLE, command);
    Ok(powershell.with([
        "-NoProfile",
        "-NonInteractive",
        "-Command",
        POWERSHELL_START,
    ]))
}

fn find_shell(name: &str, folder: &Path, time_limit: Duration) -> Result<Invocation, Error> {
    Invocation::from_path(name, &WINDOWS_VARIABLES, folder, time_limit)
        .map_err(|error| Error::Run(name.into(), error))
}

/// Lists the absolute folders of `PATH`. A relative one would let the folder that is being looked
/// at supply its own `ls`.
fn program_folders() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .filter(|folder| folder.is_absolute())
        .collect()
}

/// Has bash define a function `name`, which runs `start` with the function's arguments.
fn define_function(bash: &mut Invocation, name: &str, start: &str) {
    let body = format!(r#"() {{ {start} "$@"; }}"#);
    set_variable(bash, &format!("BASH_FUNC_{name}%%"), body);
}

fn set_variable(shell: &mut Invocation, name: &str, value: impl Into<OsString>) {
    shell.variables.push((name.into(), value.into()));
}
