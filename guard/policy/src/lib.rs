//! What may be run and what may be removed, on Linux, macOS and Windows.
//!
//! Everything here takes facts and returns a decision with its reason. There is no I/O and no `cfg(os)`: the system
//! is an argument, and the disk is seen only through [`facts::Facts`].

#![forbid(unsafe_code)]
#![cfg_attr(
    test,
    allow(clippy::disallowed_methods, reason = "tests ask the real shells")
)]

pub mod access;
pub mod facts;
pub mod judge;
pub mod l0;
pub mod machine;
pub mod names;
mod open_list;
pub mod path;
mod shell;
pub mod survey;
pub mod tier;
pub mod verdict;
