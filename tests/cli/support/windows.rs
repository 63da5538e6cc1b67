//! Attributes and links on Windows.

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::Command;

pub const USER: u32 = 0;
pub const VARIABLES: [(&str, &str); 2] = [
    ("PATH", r"C:\Windows\System32"),
    ("SystemRoot", r"C:\Windows"),
];

pub fn is_root() -> bool {
    false
}

pub fn hand_over(_: &Path) {}

pub fn drop_privileges(_: &mut Command) {}

pub fn detach(command: &mut Command) {
    const DETACHED_PROCESS: u32 = 0x8;
    command.creation_flags(DETACHED_PROCESS);
}

/// Of a mode, only "read-only" means anything here.
pub fn set_mode(path: &Path, mode: u32) {
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(mode & 0o200 == 0);
    fs::set_permissions(path, permissions).unwrap();
}

/// Makes a link, or a junction for a folder. It makes nothing under Wine, nor for a file when the
/// user lacks the right.
pub fn link(target: &Path, path: &Path) {
    let made = if target.is_dir() {
        junction::create(target, path)
    } else {
        std::os::windows::fs::symlink_file(target, path)
    };
    if made.is_err() {
        _ = fs::remove_dir(path);
    }
}

pub fn open_to_set_times(path: &Path) -> File {
    const WRITE_ATTRIBUTES: u32 = 0x100;
    const ALSO_FOLDERS: u32 = 0x200_0000;
    File::options()
        .access_mode(WRITE_ATTRIBUTES)
        .custom_flags(ALSO_FOLDERS)
        .open(path)
        .unwrap()
}

pub fn open_up(_: &Path) {}
