//! Loads the component's machine code, which the build script compiled.
//!
//! Where the system allows, the code runs where it lies in this program. Copying it would double
//! the time of a hook.

#![expect(unsafe_code, reason = "loading machine code cannot be checked")]

use std::ptr::NonNull;
use std::sync::{Arc, LazyLock};

use cleanup_disk::{CodeAligned, MAKE_EXECUTABLE, MakeExecutable};
use wasmtime::component::Component;
use wasmtime::{CustomCodeMemory, Engine};

static COMPILED: &CodeAligned<[u8]> =
    &CodeAligned(*include_bytes!(concat!(env!("OUT_DIR"), "/guard.cwasm")));

pub static COMPONENT: LazyLock<wasmtime::Result<Component>> = LazyLock::new(load);

fn load() -> wasmtime::Result<Component> {
    let in_place = MAKE_EXECUTABLE.map(|make_executable| Arc::new(InPlace(make_executable)) as _);
    let engine = Engine::new(super::settings::config().with_custom_code_memory(in_place))?;
    // SAFETY: the bytes are what this same wasmtime compiled in our build script. They are
    // static and read-only.
    unsafe {
        match MAKE_EXECUTABLE {
            Some(_) => Component::deserialize_raw(&engine, NonNull::from(&COMPILED.0)),
            None => Component::deserialize(&engine, &COMPILED.0),
        }
    }
}

/// Lets wasmtime run the code in `COMPILED`, and no other.
struct InPlace(MakeExecutable);

impl CustomCodeMemory for InPlace {
    fn required_alignment(&self) -> usize {
        1
    }

    fn publish_executable(&self, start: *const u8, length: usize) -> wasmtime::Result<()> {
        let offset = start.addr().wrapping_sub(COMPILED.0.as_ptr().addr());
        let code = COMPILED.0.get(offset..).and_then(|rest| rest.get(..length));
        let code = code.ok_or_else(|| wasmtime::Error::msg("only the guard's own code may run"))?;
        // SAFETY: `COMPILED` is an immutable static with no interior mutability, so it lies in
        // read-only pages.
        Ok(unsafe { self.0(code) }?)
    }

    /// There is nothing to undo, since the component lives as long as the process.
    fn unpublish_executable(&self, _: *const u8, _: usize) -> wasmtime::Result<()> {
        Ok(())
    }
}
