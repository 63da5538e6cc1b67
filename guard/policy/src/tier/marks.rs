//! Repositories and databases that are folders, known by what lies at their top.

use std::cell::RefCell;
use std::collections::BTreeMap;

use crate::facts::EntryKind;
use crate::path::AbsPath;
use crate::survey::Surveyor;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// A checkout of git, which can be asked what it tracks.
    Git,
    /// A checkout of another system.
    Checkout,
    /// A repository with no checkout. Package managers keep their downloads in this form too.
    Bare,
    Database,
}

const GIT: &str = ".git";
/// Mercurial, Subversion, Jujutsu, Sapling, Bazaar, Darcs, Pijul and Fossil.
const CHECKOUTS: [&str; 9] = [
    ".hg",
    ".svn",
    ".jj",
    ".sl",
    ".bzr",
    "_darcs",
    ".pijul",
    ".fslckout",
    "_FOSSIL_",
];

/// A folder has the mark when it holds all of these.
const SIGNS: &[(Mark, &[&str])] = &[
    (Mark::Bare, &["HEAD", "objects", "refs"]),
    (Mark::Bare, &["db/fs-type", "db/revs"]),
    (Mark::Database, &["PG_VERSION"]),
    (Mark::Database, &["ibdata1"]),
    (Mark::Database, &["WiredTiger"]),
    (Mark::Database, &["CURRENT", "LOCK"]),
];

/// The folders of [`SIGNS`] by which a walk notices a bare repository. The databases have names that are vetoed.
pub const FOLDERS_OF_BARE: [&str; 2] = ["refs", "revs"];

/// The names by which a walk notices a checkout.
pub fn checkout_names() -> impl Iterator<Item = String> {
    CHECKOUTS
        .iter()
        .chain([&GIT])
        .map(|name| name.to_lowercase())
}

/// Each folder is looked at once, however many files under it are classified.
#[derive(Default)]
pub struct Marks(RefCell<BTreeMap<Vec<u8>, Option<Mark>>>);

impl Marks {
    pub fn of(&self, disk: &impl Surveyor, folder: &AbsPath) -> Option<Mark> {
        *self
            .0
            .borrow_mut()
            .entry(folder.to_bytes())
            .or_insert_with(|| mark_of(disk, folder))
    }
}

fn mark_of(disk: &impl Surveyor, folder: &AbsPath) -> Option<Mark> {
    let holds = |name: &&str| disk.entry(&folder.join(name)).is_some();
    if is_git_checkout(disk, folder) {
        Some(Mark::Git)
    } else if CHECKOUTS.iter().any(holds) {
        Some(Mark::Checkout)
    } else {
        SIGNS
            .iter()
            .find(|(_, names)| names.iter().all(holds))
            .map(|(mark, _)| *mark)
    }
}

fn is_git_checkout(disk: &impl Surveyor, folder: &AbsPath) -> bool {
    let git = folder.join(GIT);
    match disk.entry(&git) {
        // uv plants an empty `.git` in its cache, precisely so that git sees no repository there.
        Some(entry) if entry.kind == EntryKind::File => !disk.is_empty_file(&git),
        entry => entry.is_some(),
    }
}
