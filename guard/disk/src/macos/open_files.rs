//! What a process holds on to, from libproc. The layouts are those of `sys/proc_info.h`.

use std::ffi::{c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::path::{Path, PathBuf};

use libc::{proc_fdinfo, vnode_info_path};

use super::{path_from_bytes, text_in};
use crate::Identity;

const PROC_PIDFDVNODEPATHINFO: c_int = 2;
const PROC_PIDREGIONPATHINFO: c_int = 8;

/// `vnode_fdinfowithpath`.
#[repr(C)]
struct OpenFile {
    _flags_and_offset: [u64; 3],
    file: vnode_info_path,
}

/// `proc_regionwithpathinfo`.
#[repr(C)]
struct Region {
    _protection_and_pages: [u64; 10],
    address: u64,
    size: u64,
    file: vnode_info_path,
}

pub struct OpenFiles;

impl OpenFiles {
    pub fn now() -> OpenFiles {
        OpenFiles
    }

    /// This system has no list of them.
    pub fn sockets(&self) -> impl Iterator<Item = &Path> {
        std::iter::empty()
    }

    /// The files that it has open or mapped.
    pub fn held_by(&self, pid: u32) -> io::Result<Vec<PathBuf>> {
        let region_from = |address| {
            // SAFETY: a `Region` is plain numbers, and the call writes at most `size` bytes.
            unsafe {
                filled(|to, size| {
                    libc::proc_pidinfo(pid as c_int, PROC_PIDREGIONPATHINFO, address, to, size)
                })
            }
        };
        let next = |last: &Region| region_from(last.address.checked_add(last.size.max(1))?);
        let mapped = std::iter::successors(region_from(0), next).map(|region| region.file);
        let names = open_files(pid)?
            .chain(mapped)
            .map(|file| text_in(file.vip_path.as_flattened()));
        let mut paths: Vec<PathBuf> = names
            .filter(|name| !name.is_empty())
            .map(path_from_bytes)
            .collect();
        paths.dedup();
        Ok(paths)
    }
}

/// The disk bytes of each file that has no name left, and that the process still has open.
pub fn nameless_files(pid: u32) -> impl Iterator<Item = (Identity, u64)> {
    let files = open_files(pid)
        .into_iter()
        .flatten()
        .map(|file| file.vip_vi.vi_stat);
    files.filter(|file| file.vst_nlink == 0).map(|file| {
        (
            Identity {
                device: file.vst_dev.into(),
                inode: file.vst_ino,
                born: None,
            },
            file.vst_blocks as u64 * 512,
        )
    })
}

fn open_files(pid: u32) -> io::Result<impl Iterator<Item = vnode_info_path>> {
    let pid = pid as c_int;
    let list = |room: &mut [proc_fdinfo]| {
        let start = if room.is_empty() {
            std::ptr::null_mut()
        } else {
            room.as_mut_ptr().cast()
        };
        // SAFETY: it writes at most the given size. With no buffer it only says how much it would.
        match unsafe {
            libc::proc_pidinfo(
                pid,
                libc::PROC_PIDLISTFDS,
                0,
                start,
                size_of_val(room) as c_int,
            )
        } {
            ..=0 => Err(io::Error::last_os_error()),
            bytes => Ok(bytes as usize / size_of::<proc_fdinfo>()),
        }
    };
    let mut descriptors = vec![
        proc_fdinfo {
            proc_fd: 0,
            proc_fdtype: 0
        };
        list(&mut [])?
    ];
    let count = list(&mut descriptors)?;
    let files = descriptors
        .into_iter()
        .take(count)
        .filter(|it| it.proc_fdtype == libc::PROX_FDTYPE_VNODE as u32);
    let describe = move |descriptor: proc_fdinfo| -> Option<OpenFile> {
        // SAFETY: an `OpenFile` is plain numbers, and the call writes at most `size` bytes.
        unsafe {
            filled(|to, size| {
                libc::proc_pidfdinfo(pid, descriptor.proc_fd, PROC_PIDFDVNODEPATHINFO, to, size)
            })
        }
    };
    Ok(files.filter_map(describe).map(|open| open.file))
}

/// What `call` writes, if it says that it wrote all of it.
///
/// # Safety
/// Any bytes must make a valid `T`.
unsafe fn filled<T>(call: impl FnOnce(*mut c_void, c_int) -> c_int) -> Option<T> {
    let (mut value, size) = (MaybeUninit::<T>::zeroed(), size_of::<T>() as c_int);
    // SAFETY: by the caller's promise.
    (call(value.as_mut_ptr().cast(), size) == size).then(|| unsafe { value.assume_init() })
}

const _: () = assert!(size_of::<OpenFile>() == 1200 && size_of::<Region>() == 1272);
