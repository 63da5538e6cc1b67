//! What the ids that this process has handed out stand for.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cleanup_engine::manifest::Item;
use cleanup_engine::plan::Wish;
use cleanup_engine::short_id;

/// Files that were found equal.
pub type Equals = Arc<[PathBuf]>;

#[derive(Clone)]
pub enum Meaning {
    Places(Vec<Wish>),
    /// One file of a group.
    Copy(Equals, PathBuf),
    Group(Equals),
}

#[derive(Default)]
pub struct Ids(Mutex<HashMap<String, Meaning>>);

impl Ids {
    fn known(&self) -> MutexGuard<'_, HashMap<String, Meaning>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn issue(&self, id: String, meaning: Meaning) -> String {
        self.known().insert(id.clone(), meaning);
        id
    }

    pub fn meaning(&self, id: &str) -> Option<Meaning> {
        self.known().get(id).cloned()
    }

    pub fn of_path(&self, path: &Path) -> String {
        self.issue(
            short_id([path]),
            Meaning::Places(vec![path.to_owned().into()]),
        )
    }

    pub fn of_all(&self, items: &[&Item]) -> String {
        let id = short_id(items.iter().map(|item| item.id.as_ref()));
        self.issue(
            id,
            Meaning::Places(items.iter().map(|item| Wish::from(*item)).collect()),
        )
    }

    pub fn remember(&self, items: &[Item]) {
        self.known().extend(
            items
                .iter()
                .map(|item| (item.id.clone(), Meaning::Places(vec![item.into()]))),
        );
    }

    /// Issues an id for a group of equal files, and one for each file. A file's id differs from
    /// that of its path, which knows of no other copy.
    pub fn of_group(&self, hash: &str, files: &Equals) -> (String, Vec<String>) {
        let of_copy = |file: &PathBuf| {
            self.issue(
                short_id([hash.as_ref(), &**file]),
                Meaning::Copy(files.clone(), file.clone()),
            )
        };
        (
            self.issue(hash[..12].into(), Meaning::Group(files.clone())),
            files.iter().map(of_copy).collect(),
        )
    }
}
