//! Checks each DSH profile that has our bundle, however it was installed.

use std::path::{Path, PathBuf};

use cleanup_engine::disk::with_links_followed;
use cleanup_engine::{Environment, SpelledPath, inert};
use serde_json::{Value, json};

use super::hook::{DELETE, READ};
use super::programs::{invocation_of, output_of, version_of};
use super::{Check, Examined, Finding, Status};
use crate::setup::dsh::{BUNDLE, PACKAGE, POINTER};
use crate::words::{Lang, named, say};

/// The version that `tests/js/run dsh` pins.
const TRIED_VERSION: &str = "0.2.1-rc.2";

pub fn examine_profiles(environment: &Environment, lang: Lang) -> Vec<Examined> {
    let moved = std::env::var_os("DSH_HOME")
        .map(PathBuf::from)
        .filter(|path| path.is_absolute());
    let profiles = moved
        .unwrap_or(environment.folders.home.join(".dsh"))
        .join("profiles");
    let mut folders = entries_of(&profiles);
    folders.retain(|folder| {
        json_in(&folder.join("package.json"))["dependencies"][PACKAGE].is_string()
    });
    folders.iter().map(|folder| examine(folder, lang)).collect()
}

fn examine(profile: &Path, lang: Lang) -> Examined {
    let bundle = with_links_followed(&profile.join("node_modules").join(PACKAGE));
    let decisive = vec![
        Check::new("hook", guard(&bundle, lang)),
        Check::new("enabled", enabled(profile, lang)),
    ];
    let others = vec![
        Check::new("files", files(&bundle, lang)),
        Check::new("version", version_of("dsh", "DSH", TRIED_VERSION, lang)),
    ];
    Examined::new(("dsh", "DSH"), profile, decisive, others, lang)
}

fn enabled(profile: &Path, lang: Lang) -> Finding {
    let file = profile.join("package.json");
    let bundles = &json_in(&file)["dsh"]["profile"]["bundles"];
    if bundles
        .as_array()
        .is_some_and(|bundles| bundles.contains(&json!(PACKAGE)))
    {
        return (Status::Ok, say!(lang, "doctor-dsh-enabled"));
    }
    (
        Status::Failed,
        say!(lang, "doctor-dsh-disabled", path = named(&file)),
    )
}

/// Asks the program that the plugin would start about a delete and a read, as the plugin would.
fn guard(bundle: &Path, lang: Lang) -> Finding {
    let Some(program) = program_of(bundle) else {
        return (
            Status::Failed,
            say!(lang, "doctor-dsh-no-program", path = named(bundle)),
        );
    };
    let verdict_on = |command: &str| {
        let request = json!({ "call": { "host": "dsh", "tool": "clean_shell", "input": { "command": command } } });
        let output = output_of(
            &invocation_of(&program).with(["judge", "--jsonl"]),
            &request.to_string(),
            lang,
        )?;
        serde_json::from_slice::<Value>(&output.stdout)
            .map_err(|_| inert(String::from_utf8_lossy(&output.stderr).trim()))
    };
    match (verdict_on(DELETE), verdict_on(READ)) {
        (Err(cause), _) | (_, Err(cause)) => (
            Status::Failed,
            say!(
                lang,
                "doctor-dsh-broken",
                path = named(&program),
                cause = cause
            ),
        ),
        (Ok(delete), _) if delete["verdict"] == "allow" => {
            (Status::Failed, say!(lang, "doctor-hook-open"))
        }
        (_, Ok(read)) if read["verdict"] == "allow" => (Status::Ok, say!(lang, "doctor-hook")),
        (_, Ok(read)) => (
            Status::Failed,
            say!(
                lang,
                "doctor-hook-shut",
                detail = inert(read["reason"].as_str().unwrap_or_default())
            ),
        ),
    }
}

/// In the order of `findProgram` in the plugin.
fn program_of(bundle: &Path) -> Option<PathBuf> {
    if !bundle.join("package.json").exists() {
        return None;
    }
    let named = std::env::var_os("CLEANUP_MODE_BIN")
        .filter(|path| !path.is_empty())
        .map(PathBuf::from);
    let recorded = || serde_json::from_value(json_in(&bundle.join(POINTER))["program"].take()).ok();
    named
        .or_else(|| recorded().map(|SpelledPath(path)| path))
        .or_else(|| packaged_program(bundle))
}

/// The package for this system lies inside the bundle, or beside it.
fn packaged_program(bundle: &Path) -> Option<PathBuf> {
    let packages = [
        entries_of(&bundle.join("node_modules")),
        entries_of(bundle.parent()?),
    ]
    .concat();
    let is_for_a_system = |package: &&PathBuf| {
        package
            .file_name()
            .is_some_and(|name| name.to_string_lossy().starts_with(&format!("{PACKAGE}-")))
    };
    let name = format!("cleanup-mode{}", std::env::consts::EXE_SUFFIX);
    packages
        .iter()
        .filter(is_for_a_system)
        .map(|package| package.join("bin").join(&name))
        .find(|file| file.exists())
}

/// A plugin from another version may not ask for the confinement that this program offers.
fn files(bundle: &Path, lang: Lang) -> Finding {
    let code = BUNDLE.dirs().flat_map(|folder| folder.files());
    let is_stale = |file: &&include_dir::File<'_>| {
        std::fs::read(bundle.join(file.path())).ok().as_deref() != Some(file.contents())
    };
    match code.filter(is_stale).count() {
        0 => (Status::Ok, say!(lang, "doctor-dsh-files")),
        count => (
            Status::Warning,
            say!(lang, "doctor-dsh-files-differ", count = count),
        ),
    }
}

fn entries_of(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<PathBuf> = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    entries.sort();
    entries
}

/// Null when the file is missing or is not JSON.
fn json_in(file: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(file).unwrap_or_default()).unwrap_or_default()
}
