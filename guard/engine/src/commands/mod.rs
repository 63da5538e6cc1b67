//! A model's shell commands: `shell` runs one that is allowed, and `verdict_log` records one that
//! is not.

mod invocation;
pub mod shell;
pub mod verdict_log;
