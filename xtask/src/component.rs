//! Builds the guard component, which is committed because stock Rust has no WebAssembly target.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::{run, workspace};

const TARGET: &str = "wasm32-unknown-unknown";
const BUILT: &str = "guard/engine/guard.wasm";
const SOURCE_HASH: &str = "guard/engine/guard.wasm.sources";
const SOURCES: [&str; 5] = [
    "wit",
    "guard/policy/Cargo.toml",
    "guard/policy/src",
    "guard/component/Cargo.toml",
    "guard/component/src",
];

/// Builds the component, and records the hash of the sources that it came from.
pub fn rebuild() -> Result<()> {
    let hash = hash_of_sources()?;
    fs::write(workspace().join(BUILT), build()?)?;
    fs::write(workspace().join(SOURCE_HASH), hash + "\n")?;
    Ok(())
}

/// Fails unless the sources build the committed component, byte for byte.
pub fn check() -> Result<()> {
    let is_same = build()? == fs::read(workspace().join(BUILT))?;
    ensure!(
        is_same,
        "{BUILT} is not what its sources build; run `cargo xtask component`"
    );
    Ok(())
}

fn build() -> Result<Vec<u8>> {
    let toolchain = pinned_toolchain()?;
    let target_dir = workspace().join("target/guard");
    run(Command::new(toolchain.join("bin/cargo"))
        .current_dir(workspace())
        .env("RUSTC", toolchain.join("bin/rustc"))
        .env("CARGO_TARGET_DIR", &target_dir)
        .env(
            "CARGO_ENCODED_RUSTFLAGS",
            remapping_flags(&toolchain)?.join("\x1f"),
        )
        .args(["build", "--locked", "--package", "cleanup-component"])
        .args(["--profile", "component", "--target", TARGET]))?;

    let module = target_dir
        .join(TARGET)
        .join("component/cleanup_component.wasm");
    wit_component::ComponentEncoder::default()
        .validate(true)
        .module(&fs::read(module)?)?
        .encode()
}

/// Returns the folder of the pinned compiler, which is installed on first use.
fn pinned_toolchain() -> Result<PathBuf> {
    let folder = run(Command::new(workspace().join(".ci/toolchain")).arg(TARGET))?;
    Ok(folder.trim_end().into())
}

/// Returns the flags that keep this machine's paths out of the component's panic messages.
fn remapping_flags(toolchain: &Path) -> Result<Vec<String>> {
    let remap = |from: &Path, to| format!("--remap-path-prefix={}={to}", from.display());
    let mut flags = vec![remap(workspace(), "."), remap(toolchain, "rust")];
    for registry in fs::read_dir(cargo_home()?.join("registry/src"))? {
        flags.push(remap(&registry?.path(), "crates"));
    }
    Ok(flags)
}

fn cargo_home() -> Result<PathBuf> {
    match std::env::var_os("CARGO_HOME") {
        Some(folder) => Ok(folder.into()),
        None => Ok(std::env::home_dir()
            .context("no home folder")?
            .join(".cargo")),
    }
}

fn hash_of_sources() -> Result<String> {
    let mut hasher = Sha256::new();
    for source in SOURCES {
        for entry in WalkDir::new(workspace().join(source)).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                hasher.update(entry.file_name().as_encoded_bytes());
                hasher.update(Sha256::digest(fs::read(entry.path())?));
            }
        }
    }
    Ok(hex::encode(hasher.finalize()))
}

#[test]
fn the_committed_component_was_built_from_these_sources() {
    let recorded = fs::read_to_string(workspace().join(SOURCE_HASH)).unwrap();
    assert_eq!(
        recorded.trim(),
        hash_of_sources().unwrap(),
        "run `cargo xtask component`"
    );
}
