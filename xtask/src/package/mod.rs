//! Packs one system's release: the program's archive, and the DSH bundle as npm tarballs.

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
use archive::Archive;
use system::System;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const DOCUMENTS: [&str; 3] = ["LICENSE", "README.md", "README.zh.md"];
/// Links the C runtime in. Otherwise the program needs the Visual C++ runtime, which a fresh
/// Windows lacks.
const STATIC_C_RUNTIME: &str =
    "target.x86_64-pc-windows-msvc.rustflags=['-Ctarget-feature=+crt-static']";

struct Options {
    /// A program that is built already. Without one, the task builds it.
    program: Option<PathBuf>,
    system: System,
    out: PathBuf,
}

/// A file of the release. Its name is relative to the output folder.
struct ReleaseFile {
    name: String,
    contents: Vec<u8>,
}

/// The four files of one system's release.
struct Release {
    /// The program and the documents.
    archive: ReleaseFile,
    /// The DSH bundle with the program inside, to install from a file.
    standalone_bundle: ReleaseFile,
    /// The program alone, for an npm registry.
    platform_package: ReleaseFile,
    /// The DSH bundle alone, for an npm registry.
    registry_bundle: ReleaseFile,
}

pub fn run(arguments: &[&str]) -> Result<()> {
    let options = Options::parse(arguments)?;
    let path = match options.program {
        Some(path) => path,
        None => build(options.system)?,
    };
    let program = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;

    for file in Release::pack(options.system, &program)?.into_files() {
        let path = options.out.join(file.name);
        write_with_sum(&path, &file.contents)
            .with_context(|| format!("cannot write {}", path.display()))?;
        println!("{}", path.display());
    }
    Ok(())
}

impl Options {
    fn parse(arguments: &[&str]) -> Result<Options> {
        let mut program = None;
        let mut system = None;
        let mut out = workspace().join("target/dist");
        for option in arguments.chunks(2) {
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
        let system = match system {
            Some(system) => system,
            None => System::this_one()?,
        };
        Ok(Options {
            program,
            system,
            out,
        })
    }
}

fn build(system: System) -> Result<PathBuf> {
    crate::run(
        Command::new("cargo")
            .current_dir(workspace())
            .args(["build", "--release", "--locked", "--target-dir", "target"])
            .args(["--config", STATIC_C_RUNTIME]),
    )?;
    Ok(workspace()
        .join("target/release")
        .join(system.program_name()))
}

impl Release {
    fn pack(system: System, program: &[u8]) -> Result<Release> {
        let bundle = npm::BUNDLE_NAME;
        Ok(Release {
            archive: release_archive(system, program)?,
            standalone_bundle: npm_tarball(
                format!("{bundle}-{VERSION}-{system}.tgz"),
                npm::standalone_bundle(system, program)?,
            )?,
            platform_package: npm_tarball(
                format!("npm/{bundle}-{system}-{VERSION}.tgz"),
                npm::platform_package(system, program)?,
            )?,
            registry_bundle: npm_tarball(
                format!("npm/{bundle}-{VERSION}.tgz"),
                npm::registry_bundle()?,
            )?,
        })
    }

    fn into_files(self) -> [ReleaseFile; 4] {
        [
            self.archive,
            self.standalone_bundle,
            self.platform_package,
            self.registry_bundle,
        ]
    }
}

fn npm_tarball(name: String, package: Archive) -> Result<ReleaseFile> {
    let contents = package.under("package").tar_gz()?;
    Ok(ReleaseFile { name, contents })
}

fn release_archive(system: System, program: &[u8]) -> Result<ReleaseFile> {
    let folder = format!("cleanup-mode-{VERSION}-{system}");
    let mut archive = Archive::read(workspace(), &DOCUMENTS)?;
    archive.add_program(system.program_name(), program);
    let archive = archive.under(&folder);

    if system.is_windows() {
        Ok(ReleaseFile {
            name: folder + ".zip",
            contents: archive.zip()?,
        })
    } else {
        Ok(ReleaseFile {
            name: folder + ".tar.gz",
            contents: archive.tar_gz()?,
        })
    }
}

/// Writes a file, and beside it a sum for `sha256sum --check`. Each file has a sum of its own, so
/// that several systems' files can share a folder.
fn write_with_sum(path: &Path, contents: &[u8]) -> Result<()> {
    let folder = path.parent().context("it has no folder")?;
    let name = path.file_name().context("it has no name")?;
    fs::create_dir_all(folder)?;
    fs::write(path, contents)?;

    let sum = hex::encode(Sha256::digest(contents));
    let line = format!("{sum}  {}\n", name.display());
    fs::write(path.with_added_extension("sha256"), line)?;
    Ok(())
}
