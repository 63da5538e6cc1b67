//! Which files to ask about, where a system can only be asked about files one by one.

use std::cmp::Reverse;
use std::io;
use std::path::{Path, PathBuf};

use crate::survey::{Selection, TaskControl, WalkOptions, WatchList, survey};

const MOST_LISTED: u64 = 100_000;
/// A running program holds these however old they are.
const LOADED: [&str; 5] = ["dll", "exe", "jar", "node", "pyd"];

/// The `most` files under `folder` that a program is likeliest to have open, and whether they are all there are.
pub fn likeliest_open(folder: &Path, most: usize) -> io::Result<(Vec<PathBuf>, bool)> {
    let mut watch = WatchList::default();
    (watch.selection, watch.trusts_listing) = (
        Some(Selection {
            most: Some(MOST_LISTED),
            ..Selection::default()
        }),
        true,
    );
    let walk = survey(
        folder,
        &watch,
        WalkOptions::default(),
        &TaskControl::default(),
    )?;
    let is_whole = walk.is_whole();
    let mut found = walk.even_if_partial();
    let is_all = found.selected.len() <= most && is_whole;
    let is_loaded = |path: &Path| {
        path.extension()
            .is_some_and(|it| LOADED.iter().any(|ending| it.eq_ignore_ascii_case(ending)))
    };
    found
        .selected
        .sort_by_cached_key(|(path, stat)| Reverse((is_loaded(path), stat.modified)));
    Ok((
        found
            .selected
            .into_iter()
            .take(most)
            .map(|(path, _)| path)
            .collect(),
        is_all,
    ))
}

#[test]
fn libraries_come_first_and_then_what_was_written_last() {
    let folder = tempfile::tempdir().unwrap();
    for (second, name) in ["a.DLL", "old.log", "new.log"].into_iter().enumerate() {
        let written =
            std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000 + second as u64);
        std::fs::File::create(folder.path().join(name))
            .unwrap()
            .set_modified(written)
            .unwrap();
    }
    let expected = ["a.DLL", "new.log"].map(|name| folder.path().join(name));
    assert_eq!(
        likeliest_open(folder.path(), 2).unwrap(),
        (expected.into(), false)
    );
    assert!(likeliest_open(folder.path(), 3).unwrap().1);
}
