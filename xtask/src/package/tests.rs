//! What the files hold. `tests/js/dsh/package.test.js` installs them.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use flate2::read::GzDecoder;
use serde_json::{Value, json};

use super::*;

const PROGRAM: &[u8] = b"stands for the program";

fn packages_for(system: &str) -> [(String, Vec<u8>); 4] {
    packages(System::named(system).unwrap(), PROGRAM).unwrap()
}

/// Each file's mode and contents.
fn unpack(tarball: &[u8]) -> BTreeMap<String, (u32, Vec<u8>)> {
    let mut files = BTreeMap::new();
    for entry in tar::Archive::new(GzDecoder::new(tarball))
        .entries()
        .unwrap()
    {
        let (mut entry, mut contents) = (entry.unwrap(), Vec::new());
        entry.read_to_end(&mut contents).unwrap();
        let path = String::from_utf8(entry.path_bytes().into()).unwrap();
        files.insert(path, (entry.header().mode().unwrap(), contents));
    }
    files
}

fn manifest_of(tarball: &[u8]) -> Value {
    serde_json::from_slice(&unpack(tarball)["package/package.json"].1).unwrap()
}

#[test]
fn the_archive_holds_an_executable_program_and_the_documents() {
    let [(name, archive), ..] = packages_for("darwin-arm64");
    let (folder, files) = (
        format!("cleanup-mode-{VERSION}-darwin-arm64"),
        unpack(&archive),
    );

    assert_eq!(name, format!("{folder}.tar.gz"));
    assert_eq!(
        files[&format!("{folder}/cleanup-mode")],
        (0o755, PROGRAM.into())
    );
    for document in ["LICENSE", "README.md", "README.zh.md"] {
        assert_eq!(
            files[&format!("{folder}/{document}")],
            (0o644, fs::read(workspace().join(document)).unwrap())
        );
    }
}

#[test]
fn windows_gets_a_zip_and_an_exe() {
    let [(name, archive), _, (_, platform), _] = packages_for("win32-x64");
    let (folder, mut program) = (format!("cleanup-mode-{VERSION}-win32-x64"), Vec::new());
    let mut archive = zip::ZipArchive::new(Cursor::new(archive)).unwrap();
    archive
        .by_name(&format!("{folder}/cleanup-mode.exe"))
        .unwrap()
        .read_to_end(&mut program)
        .unwrap();

    assert_eq!((name, program), (format!("{folder}.zip"), PROGRAM.into()));
    assert_eq!(unpack(&platform)["package/bin/cleanup-mode.exe"].1, PROGRAM);
}

#[test]
fn a_platform_package_says_where_it_runs() {
    let limits = |system| {
        let manifest = manifest_of(&packages_for(system)[2].1);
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
    let [_, standalone, _, registry] = packages_for("linux-x64");
    let (standalone, registry) = (manifest_of(&standalone.1), manifest_of(&registry.1));

    assert_eq!(
        (&standalone["private"], &registry["private"]),
        (&json!(true), &Value::Null)
    );
    for system in System::ALL {
        let platform = manifest_of(&packages(system, PROGRAM).unwrap()[2].1);
        assert_eq!(
            registry["optionalDependencies"][platform["name"].as_str().unwrap()],
            VERSION
        );
    }
}

#[test]
fn every_system_packs_the_same_registry_bundle() {
    assert!(packages_for("linux-x64")[3] == packages_for("win32-x64")[3]);
}
