//! Developer tasks.

#![expect(clippy::disallowed_methods, reason = "it runs the build tools")]

mod bench_guard;
mod component;
mod known;
mod package;

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

const USAGE: &str = "usage: cargo xtask component [--check]
       cargo xtask known
       cargo xtask bench-guard COMMANDS.jsonl
       cargo xtask package [--program PATH [--system SYSTEM]] [--out DIR]";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["component"] => component::rebuild(),
        ["component", "--check"] => component::check(),
        ["bench-guard", cases] => bench_guard::report(cases.as_ref()),
        ["known"] => known::write(),
        ["package", ref options @ ..] => package::run(options),
        _ => bail!("{USAGE}"),
    }
}

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("xtask lies in the workspace")
}

fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().to_owned();
    let status = command
        .status()
        .with_context(|| format!("could not start {}", program.display()))?;
    ensure!(status.success(), "{} failed: {status}", program.display());
    Ok(())
}
