//! Works out what grew since the last scan of a folder.
//!
//! Each scan stores a small summary. The summaries are disposable: one is only ever set beside a
//! fresh measurement, and nothing is planned from it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use cleanup_disk::survey::{SummaryScope, Survey};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Environment, SpelledPath, short_id};

/// How many summaries are kept. Those of the folders that were scanned longest ago are dropped.
const MOST_KEPT: usize = 20;
/// A folder that grew by fewer bytes is not named.
const LEAST_GROWTH: u64 = 1 << 20;
const STORED_SCOPE: SummaryScope = SummaryScope::BRIEF;

/// How a folder has changed since its last scan.
pub struct Growth {
    pub since: Timestamp,
    /// The change in disk bytes, which is negative if the folder shrank.
    pub bytes: i64,
    /// The folders that grew, most first. They do not overlap.
    pub folders: Vec<GrownFolder>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct GrownFolder {
    pub path: PathBuf,
    pub disk_bytes: u64,
    pub grew_by: u64,
    /// Whether the folder was too small for the last summary, and so may have grown by more.
    pub is_at_least: bool,
}

/// What is stored of a scan. Its sizes are in disk bytes.
#[derive(Serialize, Deserialize)]
struct ScanSummary {
    at: Timestamp,
    total: u64,
    /// The largest folders, by their path below the root.
    folders: BTreeMap<SpelledPath, u64>,
}

/// Stores the summary of a scan, and compares it with the last that had the same root and
/// exclusions. It returns `None` if there was none.
pub(super) fn since_last_scan(
    environment: &Environment,
    root: &Path,
    exclude: &[PathBuf],
    survey: &Survey,
) -> Option<Growth> {
    let file = summary_file(environment, root, exclude);
    let before = ScanSummary::read(&file);
    let now = ScanSummary::of(root, survey);
    if let Err(error) = store(environment, &file, &now, before.is_none()) {
        tracing::debug!(%error, "this scan's summary was not kept");
    }
    let before = before?;

    let mut folders = grown_within(Path::new(""), &before, &now);
    for folder in &mut folders {
        folder.path = root.join(&folder.path);
    }
    folders.sort_by_key(|folder| Reverse(folder.grew_by));
    Some(Growth {
        since: before.at,
        bytes: now.total.wrapping_sub(before.total) as i64,
        folders,
    })
}

fn summary_file(environment: &Environment, root: &Path, exclude: &[PathBuf]) -> PathBuf {
    let id = short_id(std::iter::once(root).chain(exclude.iter().map(PathBuf::as_path)));
    environment.state.join("scans").join(format!("{id}.json"))
}

impl ScanSummary {
    /// Summarises a scan. The scan's own summary may be longer and deeper than what is stored.
    fn of(root: &Path, survey: &Survey) -> ScanSummary {
        let folders = survey
            .summary
            .iter()
            .filter_map(|(path, bytes)| Some((path.strip_prefix(root).ok()?, *bytes)))
            .filter(|(below, _)| below.iter().count() <= STORED_SCOPE.depth as usize)
            .take(STORED_SCOPE.folders)
            .map(|(below, bytes)| (below.to_owned().into(), bytes))
            .collect();
        ScanSummary {
            at: Timestamp::now(),
            total: survey.size.disk_bytes,
            folders,
        }
    }

    /// Reads a stored summary. One that is torn does not parse, and counts as none.
    fn read(file: &Path) -> Option<ScanSummary> {
        serde_json::from_slice(&std::fs::read(file).ok()?).ok()
    }

    /// Says whether the summary had no room for more folders, so that small ones may be missing.
    fn is_full(&self) -> bool {
        self.folders.len() >= STORED_SCOPE.folders
    }

    /// Gives the most that a folder can have held if the summary does not list it.
    fn most_if_unlisted(&self) -> u64 {
        if !self.is_full() {
            return 0;
        }
        self.folders.values().copied().min().unwrap_or(0)
    }
}

fn store(
    environment: &Environment,
    path: &Path,
    summary: &ScanSummary,
    is_new: bool,
) -> io::Result<()> {
    if is_new {
        make_room(environment, path.parent().unwrap_or(path))?;
    }

    // Truncating the file first would make ext4 write it out at once.
    let text = serde_json::to_vec(summary)?;
    let mut file = File::options()
        .create(true)
        .write(true)
        .truncate(false)
        .open(path)?;
    file.write_all(&text)?;
    file.set_len(text.len() as u64)
}

/// Drops the oldest summaries in `folder`, so that there is room for one more.
fn make_room(environment: &Environment, folder: &Path) -> io::Result<()> {
    cleanup_disk::create_private_folders(folder)?;
    let mut entries: Vec<_> = folder.read_dir()?.flatten().collect();
    entries.sort_by_cached_key(|entry| {
        let modified = entry.metadata().and_then(|metadata| metadata.modified());
        Reverse(modified.ok())
    });
    for old in entries.iter().skip(MOST_KEPT - 1) {
        environment.bounds.locate(&old.path())?.remove()?;
    }
    Ok(())
}

/// Lists the folders in `parent` that grew. Where the folders inside one explain most of its
/// growth, they are listed in its place.
fn grown_within(parent: &Path, before: &ScanSummary, now: &ScanSummary) -> Vec<GrownFolder> {
    let most_if_unlisted = before.most_if_unlisted();
    let children = now
        .folders
        .iter()
        .filter(|(path, _)| path.parent() == Some(parent));

    let mut grown = Vec::new();
    for (path, &disk_bytes) in children {
        let earlier = before.folders.get(path).copied();
        let grew_by = disk_bytes.saturating_sub(earlier.unwrap_or(most_if_unlisted));
        // Even if the folder did not grow, something in it may have while something else shrank.
        let inside = match earlier {
            Some(_) => grown_within(path, before, now),
            None => Vec::new(),
        };

        if grew_by < LEAST_GROWTH || explain_most_of(&inside, grew_by) {
            grown.extend(inside);
        } else {
            grown.push(GrownFolder {
                path: path.0.clone(),
                disk_bytes,
                grew_by,
                is_at_least: earlier.is_none() && before.is_full(),
            });
        }
    }
    grown
}

/// Says whether the folders that each make up a tenth of `growth` together make up four fifths.
fn explain_most_of(folders: &[GrownFolder], growth: u64) -> bool {
    let explained: u64 = folders
        .iter()
        .map(|folder| folder.grew_by)
        .filter(|&part| part >= growth / 10)
        .sum();
    explained >= growth / 5 * 4
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(mebibytes: impl IntoIterator<Item = (impl Into<String>, u64)>) -> ScanSummary {
        let folders = mebibytes
            .into_iter()
            .map(|(path, size)| (path.into().into(), size << 20))
            .collect();
        ScanSummary {
            at: Timestamp::UNIX_EPOCH,
            total: 0,
            folders,
        }
    }

    fn grown(before: &ScanSummary, now: &ScanSummary) -> Vec<String> {
        grown_within(Path::new(""), before, now)
            .into_iter()
            .map(|folder| {
                let mark = if folder.is_at_least { "+" } else { "" };
                format!("{} {}{mark}", folder.path.display(), folder.grew_by >> 20)
            })
            .collect()
    }

    #[test]
    fn the_folder_that_explains_the_growth_is_named_and_a_new_one_whole() {
        let before = summary([
            ("a", 50),
            ("a/b", 10),
            ("even", 90),
            ("even/up", 1),
            ("spread", 5),
            ("spread/x", 1),
        ]);
        let now = [
            ("a", 150),
            ("a/b", 105),
            ("even", 90),
            ("even/up", 41),
            ("new", 7),
            ("new/x", 7),
            ("spread", 65),
            ("spread/x", 21),
        ];
        assert_eq!(
            grown(&before, &summary(now)),
            ["a/b 95", "even/up 40", "new 7", "spread 60"]
        );
        assert_eq!(grown(&before, &before), [""; 0]);
    }

    #[test]
    fn what_the_last_summary_had_no_room_for_is_not_taken_to_have_been_empty() {
        let before = summary((0..STORED_SCOPE.folders).map(|number| (number.to_string(), 10)));
        assert_eq!(
            grown(&before, &summary([("just-in", 10), ("large", 100)])),
            ["large 90+"]
        );
    }
}
