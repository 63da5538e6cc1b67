//! Absolute paths of three systems, compared by component.

use std::fmt;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Os {
    Linux,
    Macos,
    Windows,
}

impl Os {
    pub fn is_separator(self, byte: u8) -> bool {
        byte == b'/' || (self == Os::Windows && byte == b'\\')
    }

    /// The form in which this system's usual file system compares a name.
    pub fn key(self, name: &[u8]) -> Vec<u8> {
        match self {
            Os::Linux => name.to_vec(),
            Os::Macos => fold(name),
            Os::Windows => {
                // Win32 drops trailing dots and spaces, and `name:stream` opens `name`.
                let name = name.split(|&byte| byte == b':').next().unwrap_or(name);
                let end = name
                    .iter()
                    .rposition(|byte| !b". ".contains(byte))
                    .map_or(0, |last| last + 1);
                fold(&name[..end])
            }
        }
    }
}

/// Lower case, composed. Bytes that are not UTF-8 stay as they are.
pub fn fold(name: &[u8]) -> Vec<u8> {
    match str::from_utf8(name) {
        Ok(text) if !text.is_ascii() => text
            .chars()
            .flat_map(char::to_lowercase)
            .nfc()
            .collect::<String>()
            .into(),
        _ => name.to_ascii_lowercase(),
    }
}

/// One component. It is shared, since a path's parents are made over and over.
#[derive(Clone, Debug)]
pub struct Name(Arc<Forms>);

/// As it was spelled, and as it compares.
#[derive(Debug)]
pub struct Forms {
    pub spelled: Vec<u8>,
    pub key: Vec<u8>,
}

impl std::ops::Deref for Name {
    type Target = Forms;

    fn deref(&self) -> &Forms {
        &self.0
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.key == other.key
    }
}

impl Eq for Name {}

/// An absolute path with no `.`, `..` or empty component. On Windows the first name is the drive or the share.
///
/// It is normalised by its text alone. [`crate::facts::resolve`] also follows the links among its parents.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AbsPath {
    os: Os,
    names: Vec<Name>,
}

impl AbsPath {
    /// `None` when `text` is not absolute on `os`.
    pub fn parse(os: Os, text: impl AsRef<[u8]>) -> Option<AbsPath> {
        let text = text.as_ref();
        let (names, rest) = match os {
            Os::Linux | Os::Macos => (Vec::new(), text.strip_prefix(b"/")?),
            Os::Windows => split_windows_volume(text).map(|(volume, rest)| (vec![volume], rest))?,
        };
        Some(AbsPath { os, names }.descend(rest))
    }

    /// Where `text` leads when this is the working folder.
    pub fn join(&self, text: impl AsRef<[u8]>) -> AbsPath {
        let text = text.as_ref();
        AbsPath::parse(self.os, text).unwrap_or_else(|| match text.first() {
            Some(&first) if self.os.is_separator(first) => {
                self.prefix(self.root_depth()).descend(text)
            }
            _ => self.clone().descend(text),
        })
    }

    fn descend(mut self, relative: &[u8]) -> AbsPath {
        let os = self.os;
        for part in relative.split(|&byte| os.is_separator(byte)) {
            if part == b".." {
                self.names
                    .truncate(self.names.len().saturating_sub(1).max(self.root_depth()));
            } else if part != b"." {
                let key = os.key(part);
                if !key.is_empty() {
                    self.names.push(Name(
                        Forms {
                            spelled: part.to_vec(),
                            key,
                        }
                        .into(),
                    ));
                }
            }
        }
        self
    }

    fn root_depth(&self) -> usize {
        usize::from(self.os == Os::Windows)
    }

    pub fn os(&self) -> Os {
        self.os
    }

    pub fn names(&self) -> &[Name] {
        &self.names
    }

    /// The last component. A volume's root has none.
    pub fn name(&self) -> Option<&Name> {
        self.names[self.root_depth()..].last()
    }

    /// The ancestor made of the first `depth` names.
    pub fn prefix(&self, depth: usize) -> AbsPath {
        AbsPath {
            os: self.os,
            names: self.names[..depth].to_vec(),
        }
    }

    pub fn parent(&self) -> Option<AbsPath> {
        self.name().map(|_| self.prefix(self.names.len() - 1))
    }

    /// This path, then each parent up to the root.
    pub fn ancestors(&self) -> impl Iterator<Item = AbsPath> {
        std::iter::successors(Some(self.clone()), AbsPath::parent)
    }

    /// The names that lead from `folder` to here: empty for `folder` itself, `None` outside it.
    pub fn below(&self, folder: &AbsPath) -> Option<&[Name]> {
        let (start, rest) = self.names.split_at_checked(folder.names.len())?;
        // Paths tend to begin alike, so the end tells them apart sooner.
        start
            .iter()
            .rev()
            .eq(folder.names.iter().rev())
            .then_some(rest)
    }

    /// Whether this is `folder` or lies under it.
    pub fn is_within(&self, folder: &AbsPath) -> bool {
        self.below(folder).is_some()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let names: Vec<&[u8]> = self
            .names
            .iter()
            .map(|name| name.spelled.as_slice())
            .collect();
        match self.os {
            Os::Linux | Os::Macos => [b"/".to_vec(), names.join(&b'/')].concat(),
            Os::Windows => [names[0], &names[1..].join(&b'\\')].join(&b'\\'),
        }
    }

    /// The same place under its usual name, when this is a view of it: `/private/etc` and the data volume on
    /// macOS, a Windows drive as WSL and Git Bash show it.
    pub fn usual_spelling(&self) -> Option<AbsPath> {
        let keys: Vec<&[u8]> = self
            .names
            .iter()
            .take(3)
            .map(|name| name.key.as_slice())
            .collect();
        let without = |count: usize| AbsPath {
            os: self.os,
            names: self.names[count..].to_vec(),
        };
        let on_drive = |letter: u8, count: usize| {
            AbsPath::parse(
                Os::Windows,
                [&[letter, b':'][..], &without(count).to_bytes()].concat(),
            )
        };
        match (self.os, keys.as_slice()) {
            (Os::Macos, [b"system", b"volumes", b"data"]) => {
                without(3).usual_spelling().or(Some(without(3)))
            }
            (Os::Macos, [b"private", b"etc" | b"var" | b"tmp", ..]) => Some(without(1)),
            (Os::Linux, [b"mnt" | b"cygdrive", [letter], ..]) => on_drive(*letter, 2),
            (Os::Linux, [[letter], ..]) => on_drive(*letter, 1),
            _ => None,
        }
    }
}

/// Splits `C:\x`, `\\server\share\x` and their `\\?\` forms into the volume and the rest.
fn split_windows_volume(text: &[u8]) -> Option<(Name, &[u8])> {
    let is_separator = |byte: &u8| Os::Windows.is_separator(*byte);
    let volume = |spelled: Vec<u8>| {
        Name(
            Forms {
                key: fold(&spelled),
                spelled,
            }
            .into(),
        )
    };
    let share = match text {
        [letter, b':', rest @ ..]
            if letter.is_ascii_alphabetic() && rest.first().is_none_or(is_separator) =>
        {
            return Some((volume(text[..2].to_vec()), rest));
        }
        [a, b, b'?' | b'.', c, rest @ ..] if [a, b, c].into_iter().all(is_separator) => {
            match rest {
                [unc @ .., _]
                    if unc.len() > 3
                        && unc[..3].eq_ignore_ascii_case(b"unc")
                        && is_separator(&unc[3]) =>
                {
                    &rest[4..]
                }
                [_, b':', ..] => return split_windows_volume(rest),
                _ => return None,
            }
        }
        [a, b, rest @ ..] if is_separator(a) && is_separator(b) => rest,
        _ => return None,
    };
    let mut parts = share.splitn(3, is_separator);
    let (server, share) = (parts.next()?, parts.next()?);
    Some((
        volume([br"\\", server, br"\", share].concat()),
        parts.next().unwrap_or_default(),
    ))
}

impl fmt::Display for AbsPath {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&String::from_utf8_lossy(&self.to_bytes()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(os: Os, text: &str) -> AbsPath {
        AbsPath::parse(os, text).unwrap()
    }

    #[test]
    fn spellings_of_one_place_are_equal() {
        for (os, one, other) in [
            (Os::Linux, "/a//b/./c/../d/", "/a/b/d"),
            (Os::Linux, "/../..", "/"),
            (Os::Macos, "/Users/ANA/Cafe\u{301}", "/users/ana/caf\u{e9}"),
            (
                Os::Windows,
                r"\\?\C:\Windows. \System32",
                "c:/windows/system32",
            ),
            (Os::Windows, r"\\?\UNC\nas\share\a", r"\\NAS\share\b\..\a"),
            (
                Os::Windows,
                r"C:\..\pagefile.sys::$DATA",
                r"C:\pagefile.sys",
            ),
        ] {
            assert_eq!(path(os, one), path(os, other));
        }
    }

    #[test]
    fn linux_keeps_case_backslashes_and_bytes() {
        assert_ne!(path(Os::Linux, "/a"), path(Os::Linux, "/A"));
        assert_eq!(
            AbsPath::parse(Os::Linux, b"/a\\b/\xff").unwrap().to_bytes(),
            b"/a\\b/\xff"
        );
    }

    #[test]
    fn a_shared_start_is_not_containment() {
        assert!(!path(Os::Linux, "/cache/pipx").is_within(&path(Os::Linux, "/cache/pip")));
        assert!(path(Os::Linux, "/cache/pip/x").is_within(&path(Os::Linux, "/cache/pip")));
    }

    #[test]
    fn a_lone_backslash_is_the_root_of_the_working_drive() {
        assert_eq!(
            path(Os::Windows, r"D:\work\x").join(r"\").to_string(),
            r"D:\"
        );
    }

    #[test]
    fn relative_text_is_not_a_path() {
        for (os, text) in [
            (Os::Linux, ""),
            (Os::Linux, "a/b"),
            (Os::Windows, "C:a"),
            (Os::Windows, r"\a"),
        ] {
            assert_eq!(AbsPath::parse(os, text), None);
        }
    }
}
