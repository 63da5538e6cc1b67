//! Checks each DSH profile that has our bundle, however it was installed.

use std::path::{Path, PathBuf};

use cleanup_engine::disk::with_links_followed;
use cleanup_engine::{Environment, SpelledPath, inert};
use include_dir::{Dir, File};
use serde::Deserialize;
use serde_json::{Value, json};

use super::check::{Check, Diagnosis, HostReport};
use super::hook::{DELETE_PROBE, READ_PROBE, diagnose_probes};
use super::programs::{compare_version, invocation_of, output_of};
use crate::hosts::Host;
use crate::setup::dsh::{BUNDLE, NAME, PACKAGE, POINTER_FILE, Pointer};
use crate::words::{Lang, named, say};

const TITLE: &str = "DSH";
/// The version that the DSH test suite pins.
const TRIED_VERSION: &str = "0.2.1-rc.2";

pub fn examine_profiles(environment: &Environment, lang: Lang) -> Vec<HostReport> {
    let dsh = Host::named(NAME).expect("presets/ has a folder for DSH");
    let dsh_home = dsh.profile().named_place(&environment.folders.home);
    entries_of(&dsh_home.join("profiles"))
        .iter()
        .filter(|profile| has_our_bundle(profile))
        .map(|profile| examine(profile, lang))
        .collect()
}

fn has_our_bundle(profile: &Path) -> bool {
    json_in(&profile.join("package.json"))["dependencies"][PACKAGE].is_string()
}

fn examine(profile: &Path, lang: Lang) -> HostReport {
    let bundle = with_links_followed(&profile.join("node_modules").join(PACKAGE));
    let decisive = vec![
        Check::new("hook", probe(&bundle, lang)),
        Check::new("enabled", bundle_enabled(profile, lang)),
    ];
    let others = vec![
        Check::new("files", compare_files(&bundle, lang)),
        Check::new("version", compare_version(NAME, TITLE, TRIED_VERSION, lang)),
    ];
    HostReport::new(NAME, TITLE, profile, decisive, others, lang)
}

fn bundle_enabled(profile: &Path, lang: Lang) -> Diagnosis {
    let file = profile.join("package.json");
    let package = json_in(&file);
    let bundles = package["dsh"]["profile"]["bundles"].as_array();
    if bundles.is_some_and(|bundles| bundles.contains(&PACKAGE.into())) {
        Diagnosis::ok(say!(lang, "doctor-dsh-enabled"))
    } else {
        Diagnosis::failed(say!(lang, "doctor-dsh-disabled", path = named(&file)))
    }
}

/// Asks the program that the plugin would start about a delete and a read, as the plugin would.
fn probe(bundle: &Path, lang: Lang) -> Diagnosis {
    let Some(program) = program_of(bundle) else {
        return Diagnosis::failed(say!(lang, "doctor-dsh-no-program", path = named(bundle)));
    };
    let delete = denial_of(&program, DELETE_PROBE, lang);
    let read = denial_of(&program, READ_PROBE, lang);
    match (delete, read) {
        (Ok(delete), Ok(read)) => diagnose_probes(delete, read, lang),
        (Err(cause), _) | (_, Err(cause)) => {
            let path = named(&program);
            Diagnosis::failed(say!(lang, "doctor-dsh-broken", path = path, cause = cause))
        }
    }
}

/// What `doctor` needs of an answer of `judge --jsonl`. It may come from another version.
#[derive(Deserialize)]
struct ProbeAnswer {
    verdict: String,
    #[serde(default)]
    reason: String,
}

/// Returns the reason, if `command` is denied. An error says in words why no verdict came.
fn denial_of(program: &Path, command: &str, lang: Lang) -> Result<Option<String>, String> {
    let call = json!({ "host": NAME, "tool": "clean_shell", "input": { "command": command } });
    let request = json!({ "call": call });
    let judge = invocation_of(program).with(["judge", "--jsonl"]);
    let output = output_of(&judge, &request.to_string(), lang)?;
    match serde_json::from_slice::<ProbeAnswer>(&output.stdout) {
        Ok(answer) if answer.verdict == "allow" => Ok(None),
        Ok(answer) => Ok(Some(answer.reason)),
        Err(_) => Err(inert(String::from_utf8_lossy(&output.stderr).trim())),
    }
}

/// Finds the program in the same places, and the same order, as the plugin's `findProgram`.
fn program_of(bundle: &Path) -> Option<PathBuf> {
    if !bundle.join("package.json").exists() {
        return None;
    }
    if let Some(named) = std::env::var_os("CLEANUP_MODE_BIN")
        && !named.is_empty()
    {
        return Some(named.into());
    }
    if let Ok(Pointer { program }) = serde_json::from_value(json_in(&bundle.join(POINTER_FILE))) {
        let SpelledPath(program) = program;
        return Some(program);
    }
    packaged_program(bundle)
}

/// Finds the program in the npm package for this system, which lies inside the bundle or beside it.
fn packaged_program(bundle: &Path) -> Option<PathBuf> {
    let mut packages = entries_of(&bundle.join("node_modules"));
    packages.extend(entries_of(bundle.parent()?));
    let name = format!("cleanup-mode{}", std::env::consts::EXE_SUFFIX);
    packages
        .iter()
        .filter(|package| is_package_for_a_system(package))
        .map(|package| package.join("bin").join(&name))
        .find(|file| file.exists())
}

fn is_package_for_a_system(package: &Path) -> bool {
    let name = package.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(&format!("{PACKAGE}-"))
}

/// Compares the plugin's code with ours. A plugin from another version may not ask for the
/// confinement that this program offers.
fn compare_files(bundle: &Path, lang: Lang) -> Diagnosis {
    let code = BUNDLE.dirs().flat_map(Dir::files);
    match code.filter(|file| !is_installed(file, bundle)).count() {
        0 => Diagnosis::ok(say!(lang, "doctor-dsh-files")),
        count => Diagnosis::warning(say!(lang, "doctor-dsh-files-differ", count = count)),
    }
}

fn is_installed(file: &File<'_>, bundle: &Path) -> bool {
    std::fs::read(bundle.join(file.path())).is_ok_and(|installed| installed == file.contents())
}

/// The paths in a folder, sorted. A folder that cannot be listed has none.
fn entries_of(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = folder.read_dir() else {
        return Vec::new();
    };
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// Returns null when the file is missing or is not JSON.
fn json_in(file: &Path) -> Value {
    let bytes = std::fs::read(file).unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}
