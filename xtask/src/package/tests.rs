//! Tests of what the release's files hold. `tests/js/dsh/package.test.js` installs them.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use flate2::read::GzDecoder;
use serde_json::{Value, json};

use super::*;

const PROGRAM: &[u8] = b"stands for the program";

fn release_for(system: &str) -> Release {
    Release::pack(System::named(system).unwrap(), PROGRAM).unwrap()
}

/// Returns the mode and contents of each file in a tarball.
fn unpack(tarball: &ReleaseFile) -> BTreeMap<String, (u32, Vec<u8>)> {
    let mut archive = tar::Archive::new(GzDecoder::new(tarball.contents.as_slice()));
    let mut files = BTreeMap::new();
    for entry in archive.entries().unwrap() {
        let mut entry = entry.unwrap();
        let mut contents = Vec::new();
        entry.read_to_end(&mut contents).unwrap();
        let path = String::from_utf8(entry.path_bytes().into()).unwrap();
        files.insert(path, (entry.header().mode().unwrap(), contents));
    }
    files
}

fn manifest_of(tarball: &ReleaseFile) -> Value {
    let (_, contents) = &unpack(tarball)["package/package.json"];
    serde_json::from_slice(contents).unwrap()
}

#[test]
fn the_archive_holds_an_executable_program_and_the_documents() {
    let archive = release_for("darwin-arm64").archive;
    let folder = format!("cleanup-mode-{VERSION}-darwin-arm64");
    let files = unpack(&archive);

    assert_eq!(archive.name, format!("{folder}.tar.gz"));
    assert_eq!(
        files[&format!("{folder}/cleanup-mode")],
        (0o755, PROGRAM.into())
    );
    for document in ["LICENSE", "README.md", "README.zh.md"] {
        let source = fs::read(workspace().join(document)).unwrap();
        assert_eq!(files[&format!("{folder}/{document}")], (0o644, source));
    }
}

#[test]
fn windows_gets_a_zip_and_an_exe() {
    let release = release_for("win32-x64");
    let folder = format!("cleanup-mode-{VERSION}-win32-x64");
    let mut zip = zip::ZipArchive::new(Cursor::new(&release.archive.contents)).unwrap();
    let mut entry = zip.by_name(&format!("{folder}/cleanup-mode.exe")).unwrap();
    let mut program = Vec::new();
    entry.read_to_end(&mut program).unwrap();

    assert_eq!(release.archive.name, format!("{folder}.zip"));
    assert_eq!(program, PROGRAM);
    let (_, for_npm) = &unpack(&release.platform_package)["package/bin/cleanup-mode.exe"];
    assert_eq!(for_npm, PROGRAM);
}

#[test]
fn a_platform_package_says_where_it_runs() {
    let limits = |system| {
        let manifest = manifest_of(&release_for(system).platform_package);
        json!([manifest["os"], manifest["cpu"], manifest["libc"]])
    };
    assert_eq!(
        limits("linux-arm64"),
        json!([["linux"], ["arm64"], ["glibc"]])
    );
    assert_eq!(limits("darwin-x64"), json!([["darwin"], ["x64"], null]));
}

#[test]
fn only_the_bundle_that_serves_every_system_can_be_published() {
    let release = release_for("linux-x64");
    let standalone = manifest_of(&release.standalone_bundle);
    let registry = manifest_of(&release.registry_bundle);

    assert_eq!(standalone["private"], true);
    assert_eq!(registry["private"], Value::Null);
    for system in System::ALL {
        let platform = manifest_of(&release_for(&system.to_string()).platform_package);
        let name = platform["name"].as_str().unwrap();
        assert_eq!(registry["optionalDependencies"][name], VERSION);
    }
}

#[test]
fn every_system_packs_the_same_registry_bundle() {
    let from_linux = release_for("linux-x64").registry_bundle;
    let from_windows = release_for("win32-x64").registry_bundle;

    assert_eq!(from_linux.name, from_windows.name);
    assert!(from_linux.contents == from_windows.contents);
}
