//! `cleanup-mode setup dsh`: unpacks the bundle that is inside this program, and adds it to a DSH profile.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cleanup_engine::disk::program::{Invocation, ProgramOutput};
use cleanup_engine::{Environment, Error, SpelledPath, inert};
use include_dir::{Dir, include_dir};
use serde_json::json;

use crate::skills::SKILLS;
use crate::tools::Reply;
use crate::words::{Diagnostic, Lang, named, quoted, say};

pub static BUNDLE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../presets/dsh");
pub const PACKAGE: &str = "dsh-cleanup-mode";
/// Tells the plugin where this program is, and marks the folder as ours.
pub const POINTER: &str = "sidecar.json";

pub fn install(
    dir: Option<PathBuf>,
    profile: &str,
    environment: &Environment,
    lang: Lang,
) -> Result<Reply, Diagnostic> {
    let version = String::from_utf8_lossy(&dsh(["--version".into()], lang)?.stdout)
        .trim()
        .to_owned();
    // These have no presets, take the bundle all the same, and then cannot start the profile at all.
    if ["0.0.", "0.1."].iter().any(|old| version.starts_with(old)) {
        return Err(Diagnostic::new(
            say!(lang, "setup-old-dsh", version = inert(&version)),
            say!(lang, "hint-setup"),
        ));
    }
    let folder = dir.map_or(Ok(environment.state.join("dsh-bundle")), |dir| {
        environment.absolute(&dir)
    });
    let folder = folder
        .and_then(|folder| unpack(&folder).map(|()| folder))
        .map_err(|error| lang.diagnostic(&error))?;

    let mut link = OsString::from("link:");
    link.push(&folder);
    dsh(
        [
            "plugin".into(),
            "--profile".into(),
            profile.into(),
            "add".into(),
            link,
        ],
        lang,
    )?;
    let line = say!(
        lang,
        "setup-done",
        profile = quoted(profile),
        path = named(&folder)
    );
    let json = json!({ "host": "dsh", "profile": profile, "bundle": SpelledPath(folder) });
    Ok(Reply::done(json, vec![line]))
}

/// The unpacked bundle stays, since another profile may link it.
pub fn undo(profile: &str, lang: Lang) -> Result<Reply, Diagnostic> {
    dsh(
        ["plugin", "--profile", profile, "remove", PACKAGE].map(Into::into),
        lang,
    )?;
    let line = say!(lang, "setup-dsh-undone", profile = quoted(profile));
    Ok(Reply::done(
        json!({ "host": "dsh", "profile": profile }),
        vec![line],
    ))
}

fn unpack(folder: &Path) -> Result<(), Error> {
    let write = || {
        // Someone's own `package.json` is not ours to replace.
        if !folder.join(POINTER).exists()
            && folder
                .read_dir()
                .is_ok_and(|mut names| names.next().is_some())
        {
            return Err(ErrorKind::DirectoryNotEmpty.into());
        }
        cleanup_engine::disk::create_private_folders(&folder.join("skills"))?;
        let pointer = json!({ "program": SpelledPath(std::env::current_exe()?) });
        std::fs::write(folder.join(POINTER), format!("{pointer:#}\n"))?;
        BUNDLE.extract(folder)?;
        SKILLS.extract(folder.join("skills"))
    };
    write().map_err(Error::writing(folder))
}

fn dsh<const N: usize>(arguments: [OsString; N], lang: Lang) -> Result<ProgramOutput, Diagnostic> {
    // On Windows it is `dsh.cmd`, which only `which` looks for.
    let program = which::which("dsh").unwrap_or("dsh".into());
    // An install may download for long, and the person can end it with Ctrl-C.
    let dsh = Invocation::inheriting(program, Duration::MAX).with(arguments);
    let detail = match dsh.run_in_foreground(b"") {
        Ok(output) if output.status.success() => return Ok(output),
        Ok(output) => {
            let said = [output.stdout, output.stderr].concat();
            String::from_utf8_lossy(&said)
                .trim()
                .lines()
                .map(inert)
                .collect::<Vec<_>>()
                .join("\n")
        }
        Err(error) => lang.io_cause(&error),
    };
    Err(Diagnostic::new(
        say!(lang, "setup-failed", detail = detail),
        say!(lang, "hint-setup"),
    ))
}
