//! The audit files that no disk had room for. They last as long as this process.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The contents of each file, by the name of its run and its own name.
type FileContents = BTreeMap<(String, &'static str), Vec<u8>>;

/// Audit files that are kept in memory. Clones of a store share the same files.
#[derive(Clone, Debug, Default)]
pub(crate) struct MemoryStore(Arc<Mutex<FileContents>>);

impl MemoryStore {
    pub fn files(&self) -> MutexGuard<'_, FileContents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
