//! The programs that the guard knows, as data.
//!
//! - A row that starts with `reads` allows one way to call a program. [`super::reader`] explains
//!   its parts, and [`super::options`] how its flags are written. Each row brings an example that
//!   it allows and some that it blocks, and the tests judge them all.
//! - A row that starts with `does` names what a blocked call would have done ([`super::harm`]).
//! - A row that starts with `wraps` is a program that runs another ([`super::wrapper`]).
//! - `needs` says what a program must reach when it runs confined ([`super::needs`]).

mod analyzers;
mod cmdlets;
mod containers;
mod files;
mod git;
mod harms;
mod macos;
mod needs;
mod packages;
mod storage;
mod system;
mod system_cmdlets;
mod text;
mod tools;
mod windows;
mod windows_harms;

use super::harm::Harm;
use super::names::ProgramKey;
use super::reader::Reader;
use super::wrapper::{Wrapper, WrapperEffect, wraps};
pub use harms::ROWS as HARMS;
pub use needs::ROWS as NEEDS;
pub use windows::{BUILTINS as CMD_BUILTINS, ROWS as WINDOWS};
pub use windows_harms::{
    BUILTINS as CMD_BUILTIN_HARMS, CHANGING_VERBS, CMDLETS as CMDLET_HARMS,
    PROGRAMS as WINDOWS_HARMS,
};

/// Yields the rows for the programs of Linux and macOS.
pub fn readers() -> impl Iterator<Item = &'static Reader> {
    let tables = [
        files::ROWS,
        analyzers::ROWS,
        text::ROWS,
        system::ROWS,
        storage::ROWS,
        packages::ROWS,
        containers::ROWS,
        tools::ROWS,
        git::ROWS,
        macos::ROWS,
    ];
    tables.into_iter().flatten()
}

pub fn cmdlets() -> impl Iterator<Item = &'static Reader> {
    cmdlets::ROWS.iter().chain(system_cmdlets::ROWS)
}

/// Whether some row of `readers` or `harms` is about the program `name`.
pub fn knows(readers: &[Reader], harms: &[Harm], name: &str) -> bool {
    let key = ProgramKey::of(name);
    readers
        .iter()
        .map(|row| row.names)
        .chain(harms.iter().map(|row| row.names))
        .any(|names| names.has(key))
}

/// Each row gives the programs, their flags, how many operands come before the inner call, and what
/// they do besides running it.
#[rustfmt::skip]
pub const WRAPPERS: &[Wrapper] = &[
    wraps("env", "-i --ignore-environment -u= --unset=", 0, WrapperEffect::Variables),
    wraps("timeout gtimeout", "-k= --kill-after= -s= --signal= --foreground --preserve-status -v",
        1, WrapperEffect::Nothing),
    wraps("nice", "-n= --adjustment= -#", 0, WrapperEffect::Nothing),
    wraps("ionice", "-c= --class= -n= --classdata= -t", 0, WrapperEffect::Nothing),
    wraps("stdbuf", "-i= -o= -e=", 0, WrapperEffect::Nothing),
    wraps("time", "-p -v -l", 0, WrapperEffect::Nothing),
    wraps("command", "-p", 0, WrapperEffect::Nothing),
    wraps("builtin exec nohup setsid busybox toybox caffeinate strace ltrace unbuffer noglob xcrun \
        arch fakeroot systemd-run unshare", "-a= -u= -d=", 0, WrapperEffect::Unfollowed),
    wraps("flock taskset chrt", "-w= -c", 1, WrapperEffect::Unfollowed),
    wraps("sudo doas pkexec run0 gsudo", "-u= --user= -g= -p= -C= -D= -n -E -H -S -A -k -b -i -s",
        0, WrapperEffect::Privileges),
    wraps("chroot", "", 1, WrapperEffect::Privileges),
];
