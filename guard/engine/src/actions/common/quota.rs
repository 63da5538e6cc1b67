//! Keeps count of the room in trashes that have a quota, as Windows' Recycle Bin has.

use std::collections::BTreeMap;
use std::path::PathBuf;

use cleanup_disk::Trash;

/// What is left of each trash's quota during one plan or run. `None` is no limit.
#[derive(Default)]
pub(crate) struct Quotas(BTreeMap<PathBuf, Option<u64>>);

impl Quotas {
    /// Sets `bytes` aside in `trash`, and tells whether they fitted.
    pub fn take(&mut self, trash: &Trash, bytes: u64) -> bool {
        let quota = self
            .0
            .entry(trash.folder().to_owned())
            .or_insert_with(|| trash.free_quota());
        Quotas::take_from(quota, bytes)
    }

    pub fn take_from(quota: &mut Option<u64>, bytes: u64) -> bool {
        match quota {
            Some(left) if *left < bytes => false,
            Some(left) => {
                *left -= bytes;
                true
            }
            None => true,
        }
    }
}
