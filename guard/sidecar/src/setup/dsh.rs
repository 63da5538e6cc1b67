//! `cleanup-mode setup dsh`: unpacks the bundle that is inside this program, and adds it to a DSH
//! profile.

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use cleanup_engine::disk::create_private_folders;
use cleanup_engine::disk::program::{Invocation, ProgramOutput};
use cleanup_engine::{Environment, Error, SpelledPath, inert};
use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};

use crate::output::{Reply, path_text, to_json};
use crate::skills::SKILLS;
use crate::words::{Diagnostic, Lang, named, quoted, say};

pub static BUNDLE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../presets/dsh");

/// The host's name, which is also its command.
pub const NAME: &str = "dsh";
/// The bundle's name as an npm package.
pub const PACKAGE: &str = "dsh-cleanup-mode";
pub const POINTER_FILE: &str = "sidecar.json";

/// These versions have no presets. They take the bundle all the same, and then cannot start the
/// profile at all.
const VERSIONS_WITHOUT_PRESETS: [&str; 2] = ["0.0.", "0.1."];

/// The file that tells the plugin where this program is. It also marks its folder as ours.
#[derive(Serialize, Deserialize)]
pub struct Pointer {
    pub program: SpelledPath,
}

#[derive(Serialize)]
pub struct DshSetupOutput {
    host: &'static str,
    profile: String,
    /// Where the bundle was unpacked. An undo leaves this out.
    #[serde(skip_serializing_if = "Option::is_none")]
    bundle: Option<String>,
}

pub fn install(
    dir: Option<PathBuf>,
    profile: &str,
    environment: &Environment,
    lang: Lang,
) -> Result<Reply<DshSetupOutput>, Diagnostic> {
    check_version(lang)?;
    let folder = match dir {
        Some(dir) => environment.absolute(&dir),
        None => Ok(environment.state.join("dsh-bundle")),
    };
    let folder = folder.map_err(|error| lang.diagnostic(&error))?;
    unpack(&folder).map_err(|error| lang.diagnostic(&Error::writing(&folder)(error)))?;

    let mut link = OsString::from("link:");
    link.push(&folder);
    change_plugins(profile, "add", &link, lang)?;

    let path = named(&folder);
    let line = say!(lang, "setup-done", profile = quoted(profile), path = path);
    let output = DshSetupOutput {
        host: NAME,
        profile: profile.into(),
        bundle: Some(path_text(&folder)),
    };
    Ok(Reply::done(output, vec![line]))
}

/// Takes the bundle out of a profile. Its folder stays, since another profile may link it.
pub fn undo(profile: &str, lang: Lang) -> Result<Reply<DshSetupOutput>, Diagnostic> {
    change_plugins(profile, "remove", PACKAGE.as_ref(), lang)?;
    let line = say!(lang, "setup-dsh-undone", profile = quoted(profile));
    let output = DshSetupOutput {
        host: NAME,
        profile: profile.into(),
        bundle: None,
    };
    Ok(Reply::done(output, vec![line]))
}

fn check_version(lang: Lang) -> Result<(), Diagnostic> {
    let output = run_dsh(&["--version".as_ref()], lang)?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let version = printed.trim();
    let mut too_old = VERSIONS_WITHOUT_PRESETS.iter();
    if too_old.any(|start| version.starts_with(start)) {
        let error = say!(lang, "setup-old-dsh", version = inert(version));
        return Err(Diagnostic::new(error, say!(lang, "hint-setup")));
    }
    Ok(())
}

fn unpack(folder: &Path) -> io::Result<()> {
    // Someone's own `package.json` is not ours to replace.
    let has_entries = folder
        .read_dir()
        .is_ok_and(|mut entries| entries.next().is_some());
    if has_entries && !folder.join(POINTER_FILE).exists() {
        return Err(ErrorKind::DirectoryNotEmpty.into());
    }

    create_private_folders(&folder.join("skills"))?;
    let pointer = to_json(Pointer {
        program: SpelledPath(std::env::current_exe()?),
    });
    std::fs::write(folder.join(POINTER_FILE), format!("{pointer:#}\n"))?;
    BUNDLE.extract(folder)?;
    SKILLS.extract(folder.join("skills"))
}

/// Runs `dsh plugin`, with `add` or `remove` as the `verb`.
fn change_plugins(profile: &str, verb: &str, plugin: &OsStr, lang: Lang) -> Result<(), Diagnostic> {
    let mut arguments = Vec::from(["plugin", "--profile", profile, verb].map(OsStr::new));
    arguments.push(plugin);
    run_dsh(&arguments, lang)?;
    Ok(())
}

fn run_dsh(arguments: &[&OsStr], lang: Lang) -> Result<ProgramOutput, Diagnostic> {
    // On Windows it is `dsh.cmd`, which only `which` looks for.
    let program = which::which(NAME).unwrap_or(NAME.into());
    // An install may download for long, and the person can end it with Ctrl-C.
    let dsh = Invocation::inheriting(program, Duration::MAX).with(arguments);
    let detail = match dsh.run_in_foreground(b"") {
        Ok(output) if output.status.success() => return Ok(output),
        Ok(output) => printed_by(output),
        Err(error) => lang.io_cause(&error),
    };
    let error = say!(lang, "setup-failed", detail = detail);
    Err(Diagnostic::new(error, say!(lang, "hint-setup")))
}

/// Both of a program's streams, made safe for a terminal line by line.
fn printed_by(output: ProgramOutput) -> String {
    let bytes = [output.stdout, output.stderr].concat();
    let text = String::from_utf8_lossy(&bytes);
    let lines: Vec<String> = text.trim().lines().map(inert).collect();
    lines.join("\n")
}
