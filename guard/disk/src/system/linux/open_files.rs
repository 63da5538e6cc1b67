//! What a process holds on to, from `/proc`.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::path_from_bytes;
use crate::{Identity, with_links_followed};

/// Tells which files and sockets each process has open.
pub struct OpenFiles {
    /// The path that each socket is bound to, by what a descriptor's link says: `socket:[inode]`.
    sockets: HashMap<PathBuf, PathBuf>,
}

impl OpenFiles {
    pub fn now() -> OpenFiles {
        let table = fs::read("/proc/net/unix").unwrap_or_default();
        let rows = table.split(|&byte| byte == b'\n').skip(1);
        OpenFiles {
            sockets: rows.filter_map(bound_socket).collect(),
        }
    }

    /// Lists the path of each open socket, whoever has it.
    pub fn sockets(&self) -> impl Iterator<Item = &Path> {
        self.sockets.values().map(PathBuf::as_path)
    }

    /// Lists the sockets of a process, and the files that it has open or mapped.
    pub fn held_by(&self, pid: u32) -> io::Result<Vec<PathBuf>> {
        let process = Path::new("/proc").join(pid.to_string());
        let mut paths = Vec::new();
        for descriptor in fs::read_dir(process.join("fd"))?.flatten() {
            let Ok(target) = fs::read_link(descriptor.path()) else {
                continue;
            };
            paths.push(match self.sockets.get(&target) {
                Some(bound) => with_links_followed(&process.join("cwd").join(bound)),
                None => target,
            });
        }

        let maps = fs::read(process.join("maps"))?;
        paths.extend(maps.split(|&byte| byte == b'\n').filter_map(mapped_file));
        paths.dedup();
        Ok(paths)
    }
}

/// Takes the path from a line of `maps`. It is the last field, and no other field has a slash.
fn mapped_file(line: &[u8]) -> Option<PathBuf> {
    let start = line.iter().position(|&byte| byte == b'/')?;
    Some(path_from_bytes(line[start..].to_vec()))
}

/// Lists each file that a process has open and that has no name left, with its disk bytes.
pub fn nameless_files(pid: u32) -> impl Iterator<Item = (Identity, u64)> {
    let descriptors = fs::read_dir(format!("/proc/{pid}/fd"))
        .into_iter()
        .flatten();
    descriptors.filter_map(|descriptor| nameless_file(&descriptor.ok()?.path()))
}

fn nameless_file(descriptor: &Path) -> Option<(Identity, u64)> {
    // The link's text comes first, since asking about the file itself could reach a dead server.
    let target = fs::read_link(descriptor).ok()?;
    if !target.to_string_lossy().ends_with(" (deleted)") {
        return None;
    }
    let file = descriptor.metadata().ok()?;
    let identity = Identity {
        device: file.dev(),
        inode: file.ino(),
        born: None,
    };
    (file.nlink() == 0).then_some((identity, file.blocks() * 512))
}

/// Reads a row of `/proc/net/unix` as what a descriptor's link would say, and the socket's path.
///
/// A row has six fields, then the inode padded with blanks, and then the path.
fn bound_socket(row: &[u8]) -> Option<(PathBuf, PathBuf)> {
    let is_blank = |byte: &u8| *byte == b' ';
    let from_inode = row.splitn(7, is_blank).nth(6)?.trim_ascii_start();
    let mut fields = from_inode.splitn(2, is_blank);
    let inode = fields.next()?;
    let path = fields.next()?;
    // Such a name is not on the disk.
    if path.starts_with(b"@") {
        return None;
    }
    let link_text = path_from_bytes([b"socket:[", inode, b"]"].concat());
    Some((link_text, path_from_bytes(path.to_vec())))
}
