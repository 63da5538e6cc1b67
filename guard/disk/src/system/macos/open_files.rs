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

/// The layout of `vnode_fdinfowithpath`.
#[repr(C)]
struct DescriptorInfo {
    _flags_and_offset: [u64; 3],
    file: vnode_info_path,
}

/// The layout of `proc_regionwithpathinfo`.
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

    /// Lists nothing, since this system has no list of open sockets.
    pub fn sockets(&self) -> impl Iterator<Item = &Path> {
        std::iter::empty()
    }

    /// Lists the files that a process has open or mapped.
    pub fn held_by(&self, pid: u32) -> io::Result<Vec<PathBuf>> {
        let pid = pid as c_int;
        let mut paths: Vec<PathBuf> = open_files(pid)?
            .chain(mapped_files(pid))
            .map(|file| text_in(file.vip_path.as_flattened()))
            .filter(|name| !name.is_empty())
            .map(path_from_bytes)
            .collect();
        paths.dedup();
        Ok(paths)
    }
}

/// Lists each file that a process has open and that has no name left, with its disk bytes.
pub fn nameless_files(pid: u32) -> impl Iterator<Item = (Identity, u64)> {
    let files = open_files(pid as c_int).into_iter().flatten();
    files.filter_map(|file| {
        let stat = file.vip_vi.vi_stat;
        let identity = Identity {
            device: stat.vst_dev.into(),
            inode: stat.vst_ino,
            born: None,
        };
        (stat.vst_nlink == 0).then_some((identity, stat.vst_blocks as u64 * 512))
    })
}

fn mapped_files(pid: c_int) -> impl Iterator<Item = vnode_info_path> {
    let next = move |last: &Region| region_from(pid, last.address.checked_add(last.size.max(1))?);
    std::iter::successors(region_from(pid, 0), next).map(|region| region.file)
}

/// Finds the first region of a process's memory at or after `address`.
fn region_from(pid: c_int, address: u64) -> Option<Region> {
    // SAFETY: a `Region` is plain numbers, and the call writes at most `size` bytes.
    unsafe { filled(|to, size| libc::proc_pidinfo(pid, PROC_PIDREGIONPATHINFO, address, to, size)) }
}

fn open_files(pid: c_int) -> io::Result<impl Iterator<Item = vnode_info_path>> {
    let blank = proc_fdinfo {
        proc_fd: 0,
        proc_fdtype: 0,
    };
    let mut descriptors = vec![blank; list_descriptors(pid, &mut [])?];
    let count = list_descriptors(pid, &mut descriptors)?;
    descriptors.truncate(count);

    let files = descriptors
        .into_iter()
        .filter(|descriptor| descriptor.proc_fdtype == libc::PROX_FDTYPE_VNODE as u32)
        .filter_map(move |descriptor| file_behind(pid, descriptor.proc_fd));
    Ok(files.map(|open| open.file))
}

/// Fills `room` and returns the count. With no room, it only says how much it would need.
fn list_descriptors(pid: c_int, room: &mut [proc_fdinfo]) -> io::Result<usize> {
    let size = size_of_val(room) as c_int;
    let start = if room.is_empty() {
        std::ptr::null_mut()
    } else {
        room.as_mut_ptr().cast()
    };
    // SAFETY: it writes at most `size` bytes.
    let bytes = unsafe { libc::proc_pidinfo(pid, libc::PROC_PIDLISTFDS, 0, start, size) };
    if bytes <= 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(bytes as usize / size_of::<proc_fdinfo>())
}

fn file_behind(pid: c_int, descriptor: c_int) -> Option<DescriptorInfo> {
    // SAFETY: a `DescriptorInfo` is plain numbers, and the call writes at most `size` bytes.
    unsafe {
        filled(|to, size| libc::proc_pidfdinfo(pid, descriptor, PROC_PIDFDVNODEPATHINFO, to, size))
    }
}

/// Has `call` write a `T`, and returns that if the call says that it wrote all of it.
///
/// # Safety
/// Any bytes must make a valid `T`.
unsafe fn filled<T>(call: impl FnOnce(*mut c_void, c_int) -> c_int) -> Option<T> {
    let mut value = MaybeUninit::<T>::zeroed();
    let size = size_of::<T>() as c_int;
    if call(value.as_mut_ptr().cast(), size) != size {
        return None;
    }
    // SAFETY: the caller has promised that any bytes are valid.
    Some(unsafe { value.assume_init() })
}

const _: () = assert!(size_of::<DescriptorInfo>() == 1200 && size_of::<Region>() == 1272);
