//! One system's release: the program's archive, and the DSH bundle as npm tarballs.

mod archive;
mod npm;
mod system;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};

use crate::{USAGE, workspace};
use archive::Tree;
use system::System;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const DOCUMENTS: [&str; 3] = ["LICENSE", "README.md", "README.zh.md"];
/// Without it the program needs the Visual C++ runtime, which a fresh Windows lacks.
const STATIC_C_RUNTIME: &str =
    "target.x86_64-pc-windows-msvc.rustflags=['-Ctarget-feature=+crt-static']";

pub fn run(options: &[&str]) -> Result<()> {
    let (mut program, mut system, mut out) = (None, None, workspace().join("target/dist"));
    for option in options.chunks(2) {
        match *option {
            ["--program", path] => program = Some(PathBuf::from(path)),
            ["--system", name] => system = Some(System::named(name)?),
            ["--out", folder] => out = folder.into(),
            _ => bail!("{USAGE}"),
        }
    }
    ensure!(
        program.is_some() || system.is_none(),
        "--system needs --program: the task builds only for this system"
    );
    let system = system.map_or_else(System::this_one, Ok)?;
    let program = program.map_or_else(|| build(system), Ok)?;
    let program =
        fs::read(&program).with_context(|| format!("cannot read {}", program.display()))?;

    for (name, contents) in packages(system, &program)? {
        let path = out.join(name);
        write_with_sum(&path, &contents)
            .with_context(|| format!("cannot write {}", path.display()))?;
        println!("{}", path.display());
    }
    Ok(())
}

fn build(system: System) -> Result<PathBuf> {
    let mut cargo = Command::new("cargo");
    cargo.current_dir(workspace()).args([
        "build",
        "--release",
        "--locked",
        "--target-dir",
        "target",
    ]);
    crate::run(cargo.args(["--config", STATIC_C_RUNTIME]))?;
    Ok(workspace()
        .join("target/release")
        .join(system.program_name()))
}

/// Each file's name and bytes. Those under `npm/` are for a registry.
fn packages(system: System, program: &[u8]) -> Result<[(String, Vec<u8>); 4]> {
    let npm_tarball = |package: Tree| package.under("package").tar_gz();
    let bundle = npm::BUNDLE_NAME;
    Ok([
        release_archive(system, program)?,
        (
            format!("{bundle}-{VERSION}-{system}.tgz"),
            npm_tarball(npm::standalone_bundle(system, program)?)?,
        ),
        (
            format!("npm/{bundle}-{system}-{VERSION}.tgz"),
            npm_tarball(npm::platform_package(system, program)?)?,
        ),
        (
            format!("npm/{bundle}-{VERSION}.tgz"),
            npm_tarball(npm::registry_bundle()?)?,
        ),
    ])
}

fn release_archive(system: System, program: &[u8]) -> Result<(String, Vec<u8>)> {
    let name = format!("cleanup-mode-{VERSION}-{system}");
    let mut tree = Tree::read(workspace(), &DOCUMENTS)?;
    tree.add_program(system.program_name(), program);
    let tree = tree.under(&name);
    Ok(if system.is_windows() {
        (name + ".zip", tree.zip()?)
    } else {
        (name + ".tar.gz", tree.tar_gz()?)
    })
}

/// A sum for each file, as `sha256sum --check` reads it, so that several systems' files can share a folder.
fn write_with_sum(path: &Path, contents: &[u8]) -> Result<()> {
    let (folder, name) = path
        .parent()
        .zip(path.file_name())
        .context("it is not a file's path")?;
    fs::create_dir_all(folder)?;
    fs::write(path, contents)?;
    let line = format!(
        "{}  {}\n",
        hex::encode(Sha256::digest(contents)),
        name.display()
    );
    Ok(fs::write(path.with_added_extension("sha256"), line)?)
}
