//! The shell commands of a model: running one that was allowed, and logging one that was not.

pub mod shell;
pub mod verdict_log;
