//! The programs that the guard knows, as data. [`super::options`] explains how flags are written.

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
use super::names::Key;
use super::reader::Reader;
use super::wrapper::{Adds, Wrapper, wraps};
pub use harms::ROWS as HARMS;
pub use needs::ROWS as NEEDS;
pub use windows::{BUILTINS as CMD_BUILTINS, ROWS as WINDOWS};
pub use windows_harms::{
    BUILTINS as CMD_BUILTIN_HARMS, CHANGING_VERBS, CMDLETS as CMDLET_HARMS,
    PROGRAMS as WINDOWS_HARMS,
};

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

pub fn knows(readers: &[Reader], harms: &[Harm], name: &str) -> bool {
    let key = Key::of(name);
    readers
        .iter()
        .map(|row| row.names)
        .chain(harms.iter().map(|row| row.names))
        .any(|names| names.has(key))
}

#[rustfmt::skip]
pub const WRAPPERS: &[Wrapper] = &[
    wraps("env", "-i --ignore-environment -u= --unset=", 0, Adds::Variables),
    wraps("timeout gtimeout", "-k= --kill-after= -s= --signal= --foreground --preserve-status -v", 1, Adds::Nothing),
    wraps("nice", "-n= --adjustment= -#", 0, Adds::Nothing),
    wraps("ionice", "-c= --class= -n= --classdata= -t", 0, Adds::Nothing),
    wraps("stdbuf", "-i= -o= -e=", 0, Adds::Nothing),
    wraps("time", "-p -v -l", 0, Adds::Nothing),
    wraps("command", "-p", 0, Adds::Nothing),
    wraps("builtin exec nohup setsid busybox toybox caffeinate strace ltrace unbuffer noglob xcrun arch fakeroot \
        systemd-run unshare", "-a= -u= -d=", 0, Adds::Unfollowed),
    wraps("flock taskset chrt", "-w= -c", 1, Adds::Unfollowed),
    wraps("sudo doas pkexec run0 gsudo", "-u= --user= -g= -p= -C= -D= -n -E -H -S -A -k -b -i -s", 0, Adds::Privileges),
    wraps("chroot", "", 1, Adds::Privileges),
];
