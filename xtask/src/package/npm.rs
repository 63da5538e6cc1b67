//! The npm packages: the DSH bundle, and for each system a package that holds only the program.

use std::fs;

use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};

use super::{Archive, DOCUMENTS, System, VERSION};
use crate::workspace;

pub const BUNDLE_NAME: &str = "dsh-cleanup-mode";
const BUNDLE_SOURCE: &str = "presets/dsh";

/// Names the package that holds one system's program. `presets/dsh/lib/program.js` looks for this
/// name, and for `bin/` inside.
fn platform_package_name(system: System) -> String {
    format!("{BUNDLE_NAME}-{system}")
}

pub fn platform_package(system: System, program: &[u8]) -> Result<Archive> {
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
    let mut files = Archive::read(workspace(), &["LICENSE"])?;
    files.add("package.json", format!("{manifest:#}\n"));
    files.add_program(&format!("bin/{}", system.program_name()), program);
    Ok(files)
}

/// Makes the bundle for a registry, from which the package manager fetches the platform package
/// that fits.
pub fn registry_bundle() -> Result<Archive> {
    let mut manifest = bundle_manifest(&System::ALL)?;
    manifest.shift_remove("private");
    bundle(manifest)
}

/// Makes a bundle that holds one platform package, so that installing it asks no registry.
///
/// It stays private. If it were published, it would give every system this one's program.
pub fn standalone_bundle(system: System, program: &[u8]) -> Result<Archive> {
    let name = platform_package_name(system);
    let mut manifest = bundle_manifest(&[system])?;
    manifest.insert("bundleDependencies".into(), json!([name]));
    let inside = platform_package(system, program)?.under(&format!("node_modules/{name}"));
    Ok(bundle(manifest)?.with(inside))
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

fn bundle(manifest: Map<String, Value>) -> Result<Archive> {
    let mut files = Archive::read(
        &workspace().join(BUNDLE_SOURCE),
        &["cordis.patch.yml", "lib"],
    )?;
    files.add("package.json", format!("{:#}\n", Value::Object(manifest)));
    Ok(files
        .with(Archive::read(workspace(), &["skills"])?)
        .with(Archive::read(workspace(), &DOCUMENTS)?))
}
