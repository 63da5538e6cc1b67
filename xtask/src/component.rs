//! Builds the guard component, which is committed because stock Rust has no WebAssembly target.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

use crate::{run, workspace};

/// The same sources give the same bytes only with the same compiler.
const TOOLCHAIN: &str = "1.96.0";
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

pub fn rebuild() -> Result<()> {
    let hash = hash_of_sources()?;
    fs::write(workspace().join(BUILT), build()?)?;
    Ok(fs::write(workspace().join(SOURCE_HASH), hash + "\n")?)
}

pub fn check() -> Result<()> {
    let is_same = build()? == fs::read(workspace().join(BUILT))?;
    ensure!(
        is_same,
        "{BUILT} is not what its sources build; run `cargo xtask component`"
    );
    Ok(())
}

fn build() -> Result<Vec<u8>> {
    let (toolchain, target_dir) = (toolchain()?, workspace().join("target/guard"));
    let cargo_home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
    let cargo_home = cargo_home
        .or_else(|| Some(std::env::home_dir()?.join(".cargo")))
        .context("no home folder")?;
    let mut cargo = Command::new(toolchain.join("bin/cargo"));
    cargo
        .current_dir(workspace())
        .env("RUSTC", toolchain.join("bin/rustc"))
        .env("CARGO_TARGET_DIR", &target_dir);

    // Panic messages hold source paths, which differ from one machine to the next.
    let registries = fs::read_dir(cargo_home.join("registry/src"))?
        .flatten()
        .map(|entry| (entry.path(), "crates"));
    let remapped = [(workspace().to_owned(), "."), (toolchain, "rust")]
        .into_iter()
        .chain(registries);
    let flags: Vec<String> = remapped
        .map(|(from, to)| format!("--remap-path-prefix={}={to}", from.display()))
        .collect();
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    run(cargo.args([
        "build",
        "--locked",
        "--package",
        "cleanup-component",
        "--profile",
        "component",
        "--target",
        TARGET,
    ]))?;

    let module = fs::read(
        target_dir
            .join(TARGET)
            .join("component/cleanup_component.wasm"),
    )?;
    wit_component::ComponentEncoder::default()
        .validate(true)
        .module(&module)?
        .encode()
}

/// The pinned compiler, from conda-forge, installed on first use.
fn toolchain() -> Result<PathBuf> {
    let folder = workspace().join(format!("target/tools/rust-{TOOLCHAIN}"));
    if !folder.join("lib/rustlib").join(TARGET).exists() {
        let mut micromamba = Command::new("micromamba");
        micromamba
            .args([
                "create",
                "--yes",
                "--quiet",
                "--channel",
                "conda-forge",
                "--prefix",
            ])
            .arg(&folder);
        run(micromamba
            .arg(format!("rust={TOOLCHAIN}"))
            .arg(format!("rust-std-{TARGET}={TOOLCHAIN}")))?;
    }
    Ok(folder)
}

fn hash_of_sources() -> Result<String> {
    let mut hasher = Sha256::new();
    for entry in SOURCES
        .iter()
        .flat_map(|source| walkdir::WalkDir::new(workspace().join(source)).sort_by_file_name())
    {
        let entry = entry?;
        if entry.file_type().is_file() {
            hasher.update(entry.file_name().as_encoded_bytes());
            hasher.update(Sha256::digest(fs::read(entry.path())?));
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
