//! Decides what a shell command would do, without running it.
//!
//! The work has two halves, which meet at [`call::ProgramCall`]. A front end ([`bash`],
//! [`powershell`] or [`cmd`]) parses a script and finds every call that it could make. Then
//! [`programs`] judges each call, and knows no shell's syntax. Both halves report to one
//! [`Analysis`], which keeps the strictest finding and limits the work.
//!
//! The other modules are shared by both halves:
//!
//! - [`value`] describes an argument, of which some parts may be unknown.
//! - [`path_operand`] works out which paths an argument could name.
//! - [`contents`], [`files`], [`registry`] and [`remote`] judge showing a file, changing one,
//!   showing a registry key and reaching another machine.
//! - [`windows`] holds what PowerShell and cmd have in common.
//! - [`uses`] lists what a command would need access to.

mod analysis;
pub mod bash;
mod call;
pub mod cmd;
mod contents;
mod files;
mod path_operand;
pub mod powershell;
pub mod programs;
mod registry;
mod remote;
mod uses;
mod value;
mod windows;

pub use analysis::Analysis;
pub use call::Cwd;
pub use contents::ReadScope;
pub use files::FileChange;
pub use path_operand::PathOperand;
pub use remote::check_path;
pub use uses::Uses;
pub use value::Value;
