//! Compiles the committed component to machine code, so that the program starts without a compiler
//! in it.

#[path = "src/sandbox/settings.rs"]
mod settings;

use std::path::PathBuf;
use std::{env, fs};

fn main() -> wasmtime::Result<()> {
    println!("cargo::rerun-if-changed=guard.wasm");
    let mut config = settings::config();
    // Naming the target turns off detection of this CPU's features, so the program runs on any
    // machine of its kind.
    config.target(&env::var("TARGET")?)?;
    let compiled =
        wasmtime::Engine::new(&config)?.precompile_component(&fs::read("guard.wasm")?)?;
    Ok(fs::write(
        PathBuf::from(env::var("OUT_DIR")?).join("guard.cwasm"),
        compiled,
    )?)
}
