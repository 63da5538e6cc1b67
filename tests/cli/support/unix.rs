//! Users, modes and links on Linux and macOS.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, lchown};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

/// The id of the user who runs the program when root runs the tests.
pub const USER: u32 = 4242;
pub const VARIABLES: [(&str, &str); 1] = [("PATH", "/usr/bin:/bin")];

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// Makes [`USER`] the owner of `path`, when root runs the tests.
pub fn hand_over(path: &Path) {
    if is_root() {
        lchown(path, Some(USER), Some(USER)).unwrap();
    }
}

pub fn drop_privileges(command: &mut Command) {
    if is_root() {
        command.uid(USER).gid(USER);
    }
}

#[expect(
    unsafe_code,
    reason = "the standard library cannot start a session yet"
)]
pub fn detach(command: &mut Command) {
    // SAFETY: between fork and exec it makes one system call, and allocates nothing.
    unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
}

pub fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

pub fn link(target: &Path, path: &Path) {
    std::os::unix::fs::symlink(target, path).unwrap();
}

pub fn open_to_set_times(path: &Path) -> File {
    File::open(path).unwrap()
}

/// Undoes any mode that a test set under `folder`, which could otherwise not be removed.
pub fn open_up(folder: &Path) {
    _ = Command::new("chmod")
        .args(["-R", "u+rwX"])
        .arg(folder)
        .status();
}
