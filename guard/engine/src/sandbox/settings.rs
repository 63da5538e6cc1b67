//! The settings of wasmtime. The build script shares this file, because precompiled code only loads
//! under the settings that it was compiled with.

pub fn config() -> wasmtime::Config {
    let mut config = wasmtime::Config::new();
    config.consume_fuel(true);
    // The default reserves gigabytes of address space, which fails under `ulimit -v`.
    config
        .memory_reservation(MOST_MEMORY as u64)
        .memory_may_move(false);
    // A hook lives for one verdict, so what speeds up a second instance only slows its start.
    config.memory_init_cow(false);
    config
}

/// An instance that needs more memory than this traps.
pub const MOST_MEMORY: usize = 256 << 20;
