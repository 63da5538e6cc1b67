//! The two spellings of a path.
//!
//! People and the guard write `C:\x`. The system is given `\\?\C:\x`, in which length is no limit,
//! and a name such as `NUL` or `a.` means itself.

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::path::{Component, Path, PathBuf, Prefix};

use crate::facts::windows::wide_from_bytes;

pub fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
    OsString::from_wide(&wide_from_bytes(&bytes)).into()
}

/// Encodes text as UTF-16, with the zero that ends it.
pub(super) fn zero_terminated(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}

/// Returns the spelling in which the system takes every name as it is.
pub fn literal(path: &Path) -> PathBuf {
    respelled(path, r"\\?\", r"\\?\UNC\")
}

/// Follows every link in `path`, which must exist, and returns it as people write it.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    // Asked about `a.`, the system may answer with `a`, which is another file.
    if let Some((parent, name)) = path.parent().zip(path.file_name())
        && path.iter().any(ends_in_dot_or_blank)
        && super::stat(path).is_ok_and(|found| found.kind != crate::FileKind::Link)
    {
        return Ok(real_path(parent)?.join(name));
    }
    // A shell reads `link.` as `link`, so the guard has to as well.
    let real = literal(path)
        .canonicalize()
        .or_else(|_| path.canonicalize())?;
    Ok(respelled(&real, "", r"\\"))
}

fn ends_in_dot_or_blank(name: &OsStr) -> bool {
    name != ".." && matches!(name.as_encoded_bytes().last(), Some(b'.' | b' '))
}

/// Writes an absolute path again with another start, only backslashes, and no `.` or `..`.
fn respelled(path: &Path, before_drive: &str, before_server: &str) -> PathBuf {
    let mut parts = path.components();
    let Some(Component::Prefix(prefix)) = parts.next().filter(|_| path.is_absolute()) else {
        return path.to_owned();
    };
    let mut text: OsString = match prefix.kind() {
        Prefix::Disk(letter) | Prefix::VerbatimDisk(letter) => {
            format!(r"{before_drive}{}:\", char::from(letter)).into()
        }
        Prefix::UNC(server, share) | Prefix::VerbatimUNC(server, share) => {
            let mut top = OsString::from(before_server);
            for name in [server, share] {
                top.push(name);
                top.push(r"\");
            }
            top
        }
        Prefix::Verbatim(_) | Prefix::DeviceNS(_) => return path.to_owned(),
    };
    let mut names = Vec::new();
    for part in parts {
        match part {
            Component::Normal(name) => names.push(name),
            Component::ParentDir => _ = names.pop(),
            Component::Prefix(_) | Component::RootDir | Component::CurDir => {}
        }
    }
    text.push(names.join(r"\".as_ref()));
    text.into()
}

#[test]
fn a_path_goes_to_the_system_as_it_is_and_comes_back_plain() {
    for (given, for_system, plain) in [
        (r"C:/a/../NUL/b. ", r"\\?\C:\NUL\b. ", r"C:\NUL\b. "),
        (r"C:\", r"\\?\C:\", r"C:\"),
        (r"\\nas\share\a", r"\\?\UNC\nas\share\a", r"\\nas\share\a"),
    ] {
        assert_eq!(literal(given.as_ref()).as_os_str(), for_system);
        assert_eq!(respelled(for_system.as_ref(), "", r"\\").as_os_str(), plain);
    }
}
