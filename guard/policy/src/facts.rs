//! What the policy may ask of a disk. Every question only reads.

use crate::path::{AbsPath, Os};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Folder,
    Link,
    /// A socket, pipe or device.
    Special,
    /// Its contents are in a cloud.
    Placeholder,
}

/// A directory entry, with no link followed.
#[derive(Clone, Copy, Debug)]
pub struct EntryInfo {
    pub kind: EntryKind,
    pub is_mount: bool,
    pub is_remote: bool,
    /// Whether the user who runs us owns it.
    pub is_own: bool,
    /// Whole days since the newest of its times.
    pub idle_days: u32,
}

pub trait Facts {
    /// The path with every link followed, or `None` when it does not exist.
    fn real_path(&self, path: &[u8]) -> Option<Vec<u8>>;

    fn entry(&self, path: &AbsPath) -> Option<EntryInfo>;

    /// A folder's names, or `None` when it cannot be listed.
    fn list(&self, folder: &AbsPath) -> Option<Vec<Vec<u8>>>;

    /// The lower-case keys that the repository at or above `folder` sets in its own config, and `hooks.<name>` for
    /// each of its hooks. Empty outside a repository, `None` when git cannot tell.
    fn git_config(&self, folder: &AbsPath) -> Option<Vec<String>>;

    /// The text of a small file of settings. `None` when it is large or cannot be read.
    fn text_of(&self, _file: &AbsPath) -> Option<String> {
        None
    }
}

/// Stands in for the disk of a system other than the real one.
pub struct NoFacts;

impl Facts for NoFacts {
    fn real_path(&self, _: &[u8]) -> Option<Vec<u8>> {
        None
    }

    fn entry(&self, _: &AbsPath) -> Option<EntryInfo> {
        None
    }

    fn list(&self, _: &AbsPath) -> Option<Vec<Vec<u8>>> {
        None
    }

    fn git_config(&self, _: &AbsPath) -> Option<Vec<String>> {
        Some(Vec::new())
    }
}

/// A disk that is there, and that we cannot look at, such as WSL's. Nothing that depends on its files is allowed.
pub struct Unseen;

impl Facts for Unseen {
    fn real_path(&self, _: &[u8]) -> Option<Vec<u8>> {
        None
    }

    fn entry(&self, _: &AbsPath) -> Option<EntryInfo> {
        None
    }

    fn list(&self, _: &AbsPath) -> Option<Vec<Vec<u8>>> {
        None
    }

    fn git_config(&self, _: &AbsPath) -> Option<Vec<String>> {
        None
    }
}

/// What `text` names when `cwd` is the working folder. Links among its parents are followed, so `link/..` goes where
/// the system would take it, but a final link stays a link.
pub fn resolve(facts: &dyn Facts, cwd: &AbsPath, text: &[u8]) -> AbsPath {
    let os = cwd.os();
    let full = match AbsPath::parse(os, text) {
        Some(_) => text.to_vec(),
        None if text.first().is_some_and(|&byte| os.is_separator(byte)) => {
            cwd.join(text).to_bytes()
        }
        None => [&cwd.to_bytes()[..], text].join(&b'/'),
    };
    let end = full
        .iter()
        .rposition(|&byte| !os.is_separator(byte))
        .unwrap_or(0);
    // The deepest parent that exists decides; what lies below it can hold no link.
    let separators = (1..end).rev().filter(|&at| os.is_separator(full[at]));
    let mut through_parents = separators.filter_map(|at| {
        let parent = AbsPath::parse(os, facts.real_path(&full[..=at])?)?;
        Some(parent.join([b"./", &full[at..]].concat()))
    });
    let path = through_parents.next().unwrap_or_else(|| cwd.join(text));
    as_on_disk(facts, &path).unwrap_or(path)
}

/// With its last name in its true case, and in full where Windows also knows it as `SECRET~1`.
fn as_on_disk(facts: &dyn Facts, path: &AbsPath) -> Option<AbsPath> {
    let os = Some(path.os()).filter(|os| *os != Os::Linux)?;
    facts.entry(path).filter(|entry| {
        matches!(entry.kind, EntryKind::File | EntryKind::Folder) && !entry.is_mount
    })?;
    // macOS may answer with another name of the same file.
    AbsPath::parse(os, facts.real_path(&path.to_bytes())?)
        .filter(|real| os == Os::Windows || real == path)
}

/// Like [`resolve`], but a final link is followed too.
pub fn follow(facts: &dyn Facts, cwd: &AbsPath, text: &[u8]) -> AbsPath {
    let path = resolve(facts, cwd, text);
    facts
        .real_path(&path.to_bytes())
        .and_then(|real| AbsPath::parse(path.os(), real))
        .unwrap_or(path)
}

#[test]
fn a_short_name_is_resolved_and_a_link_is_not() {
    /// Everything on it is really called `Vault.kdbx`.
    struct Disk(EntryKind);
    impl Facts for Disk {
        fn real_path(&self, path: &[u8]) -> Option<Vec<u8>> {
            Some(if path.ends_with(b"\\") {
                path.into()
            } else {
                br"C:\a\Vault.kdbx".into()
            })
        }

        fn entry(&self, _: &AbsPath) -> Option<EntryInfo> {
            Some(EntryInfo {
                kind: self.0,
                is_mount: false,
                is_remote: false,
                is_own: true,
                idle_days: 0,
            })
        }

        fn list(&self, _: &AbsPath) -> Option<Vec<Vec<u8>>> {
            None
        }

        fn git_config(&self, _: &AbsPath) -> Option<Vec<String>> {
            None
        }
    }
    let short = AbsPath::parse(Os::Windows, r"C:\a\VAULT~1.KDB").unwrap();
    let resolved = [EntryKind::File, EntryKind::Link]
        .map(|kind| resolve(&Disk(kind), &short, &short.to_bytes()).to_string());
    assert_eq!(resolved, [r"C:\a\Vault.kdbx", r"C:\a\VAULT~1.KDB"]);
}
