//! Runs a model's command: judged first, and then behind the kernel's wall where there is one.

use std::env;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cleanup_disk::program::Invocation;
use cleanup_disk::survey::TaskControl;
use cleanup_disk::transcript::{Openings, OutputLimits, Transcript};
use cleanup_disk::{Wall, path_from_bytes, real_path};

use crate::sandbox::{
    Access, Action, Confinement, Finding, Os, Shell, Surroundings, Verdict, bytes_of,
};
use crate::{Context, Error};

/// These keep a reader from waiting for a pager, and from writing or fetching on the side.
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

const SCRATCH_VARIABLE: &str = "CLEANUP_MODE_SCRATCH";

/// Windows cannot find or start programs without these.
const WINDOWS_VARIABLES: [&str; 5] = [
    "PATHEXT",
    "ComSpec",
    "ProgramFiles(x86)",
    "ProgramW6432",
    "ALLUSERSPROFILE",
];

/// PowerShell takes the command from a variable, because its versions read a quoted argument differently.
const COMMAND_VARIABLE: &str = "CLEANUP_MODE_COMMAND";
const POWERSHELL_START: &str = "[Console]::OutputEncoding = [Text.UTF8Encoding]::new(); \
    & ([ScriptBlock]::Create($env:CLEANUP_MODE_COMMAND)); \
    if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit [int]($Error.Count -gt 0)";

#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Duration,
    pub bytes: OutputLimits,
}

pub enum Outcome {
    Stopped(Verdict),
    /// Behind the wall a part of it would answer wrongly, as by finding that no process has a file open.
    CannotBeConfined,
    Ran(Run),
}

pub struct Run {
    pub transcript: Transcript,
    pub is_confined: bool,
    /// Whether the wall may have kept it from a file that it was to open.
    pub may_be_denied: bool,
}

pub fn run(
    context: Context<'_>,
    command: &str,
    folder: &Path,
    limits: Limits,
) -> Result<Outcome, Error> {
    // The shell starts in the real folder, so that is where the command has to be judged.
    let folder = &real_path(folder).map_err(Error::reading(folder))?;
    folder
        .join(".")
        .metadata()
        .map_err(Error::reading(folder))?;
    let shell = if Os::REAL == Os::Windows {
        Shell::Powershell
    } else {
        Shell::Bash
    };
    let action = Action::Run((shell, command.to_owned()));
    let mut guard = context.open_guard()?;
    let verdict = guard.judge(Some(&bytes_of(folder)), &action)?;
    if verdict.finding != Finding::ReadOnly {
        return Ok(Outcome::Stopped(verdict));
    }

    let access = guard.access_for(folder, &action, &surroundings())?;
    let is_confined = match access.confinement {
        Confinement::Impossible if Wall::is_available() => return Ok(Outcome::CannotBeConfined),
        Confinement::Possible => Wall::is_available(),
        Confinement::Waived | Confinement::Impossible => false,
    };
    let may_be_denied = is_confined && access.may_be_denied;
    let mut invocation = shell_running(command, folder, limits.time)?;
    invocation
        .variables
        .extend(variables(&access, &context.environment.folders.home));
    let ran = if is_confined {
        run_behind_wall(invocation.clone(), access, limits.bytes, context.control)
    } else {
        invocation.transcribe(None, limits.bytes, context.control)
    };
    let transcript = ran.map_err(|error| Error::Run(invocation.program, error))?;
    Ok(Outcome::Ran(Run {
        transcript,
        is_confined,
        may_be_denied,
    }))
}

fn run_behind_wall(
    mut shell: Invocation,
    access: Access,
    most: OutputLimits,
    control: &TaskControl,
) -> io::Result<Transcript> {
    let needs_scratch = !access.scratch_users.is_empty();
    let scratch = needs_scratch
        .then(|| tempfile::Builder::new().prefix("cleanup-mode-").tempdir())
        .transpose()?;
    let openings = Openings {
        readable: access
            .readable
            .into_iter()
            .map(path_from_bytes)
            .chain([shell.program.clone()])
            .collect(),
        scratch: scratch.as_ref().map(|folder| folder.path().to_owned()),
        services: access.asks_a_service,
    };
    // `sort` would spill a long input into temporary files, on a disk that may be full.
    shell
        .variables
        .push(bash_function("sort", "command sort -S 25%"));
    // Only these programs see the other folder, since the command may be about the real `$TMPDIR`.
    for name in &access.scratch_users {
        shell.variables.push(bash_function(
            name,
            &format!("TMPDIR=${SCRATCH_VARIABLE} command {name}"),
        ));
    }
    shell.variables.extend(
        openings
            .scratch
            .clone()
            .map(|folder| (SCRATCH_VARIABLE.into(), folder.into())),
    );
    shell.transcribe(Some(Wall::new(&openings)?), most, control)
}

/// The variable from which bash defines a function `name`, which runs `start` with its arguments.
fn bash_function(name: &str, start: &str) -> (OsString, OsString) {
    variable((
        &format!("BASH_FUNC_{name}%%"),
        &format!(r#"() {{ {start} "$@"; }}"#),
    ))
}

fn shell_running(command: &str, folder: &Path, limit: Duration) -> Result<Invocation, Error> {
    let find = |name: &str| {
        Invocation::from_path(name, &WINDOWS_VARIABLES, folder, limit)
            .map_err(|error| Error::Run(name.into(), error))
    };
    if Os::REAL != Os::Windows {
        return Ok(find("bash")?.with(["--noprofile", "--norc", "-c", "--", command]));
    }
    let mut powershell = find("pwsh").or_else(|_| find("powershell"))?;
    powershell
        .variables
        .push(variable((COMMAND_VARIABLE, command)));
    Ok(powershell.with([
        "-NoProfile",
        "-NonInteractive",
        "-Command",
        POWERSHELL_START,
    ]))
}

/// A relative folder on `PATH` would let the folder that is being looked at supply `ls`.
fn program_folders() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .filter(|folder| folder.is_absolute())
        .collect()
}

fn surroundings() -> Surroundings {
    let holding_paths = env::vars_os().filter(|(_, value)| Path::new(value).is_absolute());
    let as_text_and_bytes = |(name, path): (OsString, OsString)| {
        Some((name.into_string().ok()?, path.into_encoded_bytes()))
    };
    Surroundings {
        variables: holding_paths.filter_map(as_text_and_bytes).collect(),
        program_folders: program_folders()
            .iter()
            .map(|folder| bytes_of(folder))
            .collect(),
    }
}

/// Where a name comes twice, the later value counts.
fn variables(access: &Access, home: &Path) -> Vec<(OsString, OsString)> {
    let inherited = access
        .variables
        .iter()
        .filter_map(|name| Some((name.into(), env::var_os(name)?)));
    let mut variables: Vec<(OsString, OsString)> =
        inherited.chain(QUIET_VARIABLES.map(variable)).collect();
    variables.push(("HOME".into(), home.into()));
    variables.extend(
        env::join_paths(program_folders())
            .ok()
            .map(|folders| ("PATH".into(), folders)),
    );
    variables
}

fn variable((name, value): (&str, &str)) -> (OsString, OsString) {
    (name.into(), value.into())
}
