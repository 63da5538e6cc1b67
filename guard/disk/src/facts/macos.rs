//! A directory entry as `getattrlistbulk` packs it, and what macOS's refusals mean.

use std::io;

use bytes::Buf;

use super::malformed;
use crate::{FileKind, Identity, Stat};

/// What is asked for, from `sys/attr.h`.
pub mod wanted {
    pub(super) const RETURNED: u32 = 0x8000_0000;
    pub(super) const ERROR: u32 = 0x2000_0000;
    pub(super) const NAME: u32 = 0x1;
    /// Those, the type, four times, the owner, the flags and the file id.
    pub const COMMON: u32 = RETURNED | ERROR | NAME | 0x8 | 0x1e00 | 0x8000 | 0x4_0000 | 0x200_0000;
    /// The mount status.
    pub const OF_FOLDER: u32 = 0x4;
    /// The number of names, the allocated size and the length.
    pub const OF_FILE: u32 = 0x1 | 0x4 | 0x200;
}

/// From `sys/stat.h`.
const FIRMLINK: u32 = 0x80_0000;
const DATALESS: u32 = 0x4000_0000;
const NOT_PERMITTED: i32 = 1;

/// macOS says "not permitted" where privacy settings refuse, and "permission denied" where a file's mode does.
pub fn is_privacy_denial(platform: &str, error: &io::Error) -> bool {
    platform == "darwin" && error.raw_os_error() == Some(NOT_PERMITTED)
}

/// `stat`, in the light of the entry's flags.
pub fn with_flags(stat: Stat, flags: u32) -> Stat {
    if flags & DATALESS == 0 {
        stat
    } else {
        Stat {
            kind: FileKind::Placeholder,
            length: 0,
            disk_bytes: 0,
            ..stat
        }
    }
}

/// The first `count` records of `buffer`. An entry with no `Stat` has to be asked by name.
///
/// Every entry gets `device`. A walk of `/` thus follows the firmlinks into the data volume, and leaves out its second
/// view, which is the mount `/System/Volumes/Data`.
pub fn listing(
    mut buffer: &[u8],
    count: usize,
    device: u64,
    user: u32,
) -> impl Iterator<Item = io::Result<(&[u8], Option<Stat>)>> {
    (0..count).map(move |_| {
        let length = { buffer }.try_get_u32_le()? as usize;
        let record = buffer.split_off(..length).ok_or_else(malformed)?;
        entry(record, device, user).ok_or_else(malformed)
    })
}

fn entry(mut fields: &[u8], device: u64, user: u32) -> Option<(&[u8], Option<Stat>)> {
    let [_length, common, _volume, of_folder, of_file, _fork] = words(&mut fields)?;
    let [error] = if common & wanted::ERROR == 0 {
        [0]
    } else {
        words(&mut fields)?
    };
    let reference = Some(fields).filter(|_| common & wanted::NAME != 0)?;
    let [offset, length] = words(&mut fields)?;
    let name = reference
        .get(offset as usize..)?
        .get(..length as usize)?
        .strip_suffix(b"\0")?;
    if error != 0 || common | wanted::ERROR != wanted::COMMON {
        return Some((name, None));
    }

    let [vnode_type] = words(&mut fields)?;
    let mut time = || {
        Some(
            fields
                .try_get_i64_le()
                .ok()?
                .saturating_mul(1_000_000_000)
                .saturating_add(fields.try_get_i64_le().ok()?),
        )
    };
    let [born, modified, changed, accessed] = [time()?, time()?, time()?, time()?];
    let [owner, flags] = words(&mut fields)?;
    let inode = fields.try_get_u64_le().ok()?;
    let kind = match vnode_type {
        1 => FileKind::File,
        2 => FileKind::Folder,
        5 => FileKind::Link,
        _ => FileKind::Special,
    };
    let (links, disk_bytes, length, is_mount) = match (kind, of_folder, of_file) {
        (FileKind::Folder, wanted::OF_FOLDER, 0) => {
            (1, 0, 0, words(&mut fields)? != [0] && flags & FIRMLINK == 0)
        }
        (FileKind::File | FileKind::Link | FileKind::Special, 0, wanted::OF_FILE) => (
            fields.try_get_u32_le().ok()?,
            fields.try_get_u64_le().ok()?,
            fields.try_get_u64_le().ok()?,
            false,
        ),
        _ => return Some((name, None)),
    };
    let (identity, links, is_own) = (
        Identity {
            device,
            inode,
            born: Some(born),
        },
        Some(links),
        owner == user,
    );
    let stat = Stat {
        kind,
        identity,
        length,
        disk_bytes,
        links,
        modified,
        accessed,
        changed,
        is_own,
        is_mount,
    };
    Some((name, Some(with_flags(stat, flags))))
}

fn words<const N: usize>(fields: &mut &[u8]) -> Option<[u32; N]> {
    (fields.len() >= N * size_of::<u32>()).then(|| [(); N].map(|()| fields.get_u32_le()))
}

#[cfg(test)]
mod tests {
    use bytes::BufMut;

    use super::*;

    /// As `getattrlist(2)` lays it out. `mount_status` makes it a folder.
    fn record(name: &str, common: u32, flags: u32, mount_status: Option<u32>) -> Vec<u8> {
        let mut tail = Vec::new();
        tail.put_u32_le(if mount_status.is_some() { 2 } else { 1 });
        [1, 0, 2, 5, 3, 0, 4, 0]
            .into_iter()
            .for_each(|time| tail.put_i64_le(time));
        [501, flags, 77, 0]
            .into_iter()
            .for_each(|word| tail.put_u32_le(word));
        mount_status
            .map_or(vec![2, 8192, 0, 5000, 0], |status| vec![status])
            .into_iter()
            .for_each(|it| tail.put_u32_le(it));
        let groups = if mount_status.is_some() {
            [wanted::OF_FOLDER, 0]
        } else {
            [0, wanted::OF_FILE]
        };
        let mut record = Vec::new();
        let head = [
            0,
            common,
            0,
            groups[0],
            groups[1],
            0,
            0,
            tail.len() as u32 + 8,
            name.len() as u32 + 1,
        ];
        head.into_iter().for_each(|word| record.put_u32_le(word));
        record.extend(tail.iter().chain(name.as_bytes()).chain(&[0]));
        record.resize(record.len().next_multiple_of(8), 0);
        record[0] = record.len() as u8;
        record
    }

    #[test]
    fn a_file_has_its_sizes_times_and_names() {
        let buffer = record("文.txt", wanted::COMMON, 0, None);
        let (name, stat) = listing(&buffer, 1, 9, 501).next().unwrap().unwrap();
        let Stat {
            identity,
            length,
            disk_bytes,
            links,
            modified,
            is_own,
            ..
        } = stat.unwrap();
        assert_eq!(
            (name, identity),
            (
                "文.txt".as_bytes(),
                Identity {
                    device: 9,
                    inode: 77,
                    born: Some(1_000_000_000)
                }
            )
        );
        assert_eq!(
            (length, disk_bytes, links, modified, is_own),
            (5000, 8192, Some(2), 2_000_000_005, true)
        );
        assert!(
            (0..buffer.len()).all(|end| listing(&buffer[..end], 1, 9, 501).all(|row| row.is_err()))
        );
    }

    #[test]
    fn a_firmlink_is_entered_and_the_data_volume_and_what_is_dataless_are_not() {
        let buffer = [
            record("Users", wanted::COMMON, FIRMLINK, Some(0)),
            record("Data", wanted::COMMON, 0, Some(1)),
            record("film.mov", wanted::COMMON, DATALESS, None),
            record("Album", wanted::COMMON, DATALESS, Some(0)),
            record(
                "on a volume with no birth times",
                wanted::COMMON & !0x200,
                0,
                None,
            ),
        ]
        .concat();
        let seen = listing(&buffer, 5, 9, 501).map(|row| {
            row.unwrap()
                .1
                .map(|it| (it.kind, it.is_mount, it.disk_bytes))
        });
        let placeholder = Some((FileKind::Placeholder, false, 0));
        let expected = [
            Some((FileKind::Folder, false, 0)),
            Some((FileKind::Folder, true, 0)),
            placeholder,
            placeholder,
            None,
        ];
        assert_eq!(seen.collect::<Vec<_>>(), expected);
    }
}
