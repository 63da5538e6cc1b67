//! Shell analysis, in two halves that meet at [`call::ProgramCall`].
//!
//! A front end ([`bash`], [`powershell`] or [`cmd`]) reads a script and lowers it to calls. [`programs`] judges each
//! call, and knows no shell's syntax. Both report to one [`Analysis`], which keeps the strictest finding.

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
