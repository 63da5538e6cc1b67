//! The npm packages: the DSH bundle, and for each system a package that holds only the program.

use std::fs;

use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};

use super::{DOCUMENTS, System, Tree, VERSION};
use crate::workspace;

pub const BUNDLE_NAME: &str = "dsh-cleanup-mode";
const BUNDLE_SOURCE: &str = "presets/dsh";

/// `presets/dsh/lib/program.js` looks for this name, and for `bin/` inside.
fn platform_package_name(system: System) -> String {
    format!("{BUNDLE_NAME}-{system}")
}

pub fn platform_package(system: System, program: &[u8]) -> Result<Tree> {
    let mut manifest = json!({
        "name": platform_package_name(system),
        "version": VERSION,
        "description": format!("清理模式的程序 / The Cleanup Mode program ({system})"),
        "license": env!("CARGO_PKG_LICENSE"),
        "os": [system.os],
        "cpu": [system.cpu],
    });
    if system.os == "linux" {
        manifest["libc"] = json!(["glibc"]);
    }
    let mut tree = Tree::read(workspace(), &["LICENSE"])?;
    tree.add("package.json", format!("{manifest:#}\n"));
    tree.add_program(&format!("bin/{}", system.program_name()), program);
    Ok(tree)
}

/// The package manager fetches the one platform package that fits.
pub fn registry_bundle() -> Result<Tree> {
    let mut manifest = bundle_manifest(&System::ALL)?;
    manifest.shift_remove("private");
    bundle(manifest)
}

/// Holds one platform package and names no other, so installing it asks no registry. It stays private: published, it
/// would give every system this one's program.
pub fn standalone_bundle(system: System, program: &[u8]) -> Result<Tree> {
    let name = platform_package_name(system);
    let mut manifest = bundle_manifest(&[system])?;
    manifest.insert("bundleDependencies".into(), json!([name]));
    Ok(bundle(manifest)?
        .with(platform_package(system, program)?.under(&format!("node_modules/{name}"))))
}

fn bundle_manifest(systems: &[System]) -> Result<Map<String, Value>> {
    let source = fs::read(workspace().join(BUNDLE_SOURCE).join("package.json"))?;
    let mut manifest: Map<String, Value> = serde_json::from_slice(&source)?;
    ensure!(
        manifest["version"] == VERSION,
        "set the version in {BUNDLE_SOURCE}/package.json to {VERSION}"
    );
    let packages = systems
        .iter()
        .map(|system| (platform_package_name(*system), VERSION));
    manifest.insert("optionalDependencies".into(), packages.collect());
    Ok(manifest)
}

fn bundle(manifest: Map<String, Value>) -> Result<Tree> {
    let mut tree = Tree::read(
        &workspace().join(BUNDLE_SOURCE),
        &["cordis.patch.yml", "lib"],
    )?;
    tree.add("package.json", format!("{:#}\n", Value::Object(manifest)));
    Ok(tree
        .with(Tree::read(workspace(), &["skills"])?)
        .with(Tree::read(workspace(), &DOCUMENTS)?))
}
