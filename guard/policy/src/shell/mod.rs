//! Shell analysis, in two halves that meet at [`call::Call`].
//!
//! A front end ([`bash`], [`powershell`] or [`cmd`]) reads a script and lowers it to calls. [`programs`] judges each
//! call, and knows no shell's syntax. Both report to one [`Inquiry`], which keeps the strictest finding.

pub mod bash;
mod call;
pub mod cmd;
mod contents;
mod files;
mod inquiry;
mod place;
pub mod powershell;
pub mod programs;
mod registry;
mod remote;
mod uses;
mod value;
mod windows;

pub use call::Cwd;
pub use contents::Reach;
pub use files::Change;
pub use inquiry::Inquiry;
pub use place::Place;
pub use remote::check_path;
pub use uses::Uses;
pub use value::Value;
