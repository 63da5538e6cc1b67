//! What a process holds on to, from `/proc`.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::path_from_bytes;
use crate::{Identity, with_links_followed};

pub struct OpenFiles {
    /// From what a descriptor's link says, `socket:[inode]`, to the path that the socket was bound to.
    sockets: HashMap<PathBuf, PathBuf>,
}

impl OpenFiles {
    pub fn now() -> OpenFiles {
        let table = fs::read("/proc/net/unix").unwrap_or_default();
        OpenFiles {
            sockets: table
                .split(|&byte| byte == b'\n')
                .skip(1)
                .filter_map(bound_socket)
                .collect(),
        }
    }

    /// The path of each open socket, whoever has it.
    pub fn sockets(&self) -> impl Iterator<Item = &Path> {
        self.sockets.values().map(PathBuf::as_path)
    }

    /// Its sockets, and the files that it has open or mapped.
    pub fn held_by(&self, pid: u32) -> io::Result<Vec<PathBuf>> {
        let process = Path::new("/proc").join(pid.to_string());
        let descriptors = fs::read_dir(process.join("fd"))?
            .flatten()
            .map(|entry| entry.path());
        let on_disk = |held: PathBuf| match self.sockets.get(&held) {
            Some(bound) => with_links_followed(&process.join("cwd").join(bound)),
            None => held,
        };
        let mut paths: Vec<PathBuf> = descriptors
            .filter_map(|link| fs::read_link(link).ok())
            .map(on_disk)
            .collect();

        // A mapping's path is its last field, and no other field has a slash.
        let maps = fs::read(process.join("maps"))?;
        let mapped = maps
            .split(|&byte| byte == b'\n')
            .filter_map(|line| line.get(line.iter().position(|&b| b == b'/')?..));
        paths.extend(mapped.map(|path| path_from_bytes(path.to_vec())));
        paths.dedup();
        Ok(paths)
    }
}

/// The disk bytes of each file that has no name left, and that the process still has open.
pub fn nameless_files(pid: u32) -> impl Iterator<Item = (Identity, u64)> {
    let descriptors = fs::read_dir(format!("/proc/{pid}/fd"))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    // The link's text first, since asking about the file itself could reach a dead server.
    let is_deleted = |link: &PathBuf| {
        fs::read_link(link).is_ok_and(|it| it.to_string_lossy().ends_with(" (deleted)"))
    };
    let files = descriptors
        .filter(is_deleted)
        .filter_map(|link| link.metadata().ok())
        .filter(|file| file.nlink() == 0);
    files.map(|file| {
        (
            Identity {
                device: file.dev(),
                inode: file.ino(),
                born: None,
            },
            file.blocks() * 512,
        )
    })
}

/// Six fields, the inode padded with blanks, and the path. A name that starts with `@` is not on the disk.
fn bound_socket(line: &[u8]) -> Option<(PathBuf, PathBuf)> {
    let blank = |byte: &u8| *byte == b' ';
    let mut rest = line
        .splitn(7, blank)
        .nth(6)?
        .trim_ascii_start()
        .splitn(2, blank);
    let (inode, path) = (
        rest.next()?,
        rest.next().filter(|path| !path.starts_with(b"@"))?,
    );
    Some((
        path_from_bytes([b"socket:[", inode, b"]"].concat()),
        path_from_bytes(path.to_vec()),
    ))
}
