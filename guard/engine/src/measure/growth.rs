//! What grew since the last scan of a folder. The summaries are disposable, and only ever set beside a fresh measurement.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use cleanup_disk::survey::SummaryScope;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::sandbox::Survey;
use crate::{Environment, SpelledPath, short_id};

/// The summaries of the folders that were scanned longest ago are dropped.
const MOST_KEPT: usize = 20;
const LEAST_GROWTH: u64 = 1 << 20;

/// In disk bytes.
#[derive(Serialize, Deserialize)]
struct Summary {
    at: Timestamp,
    total: u64,
    /// By the path below the root.
    folders: BTreeMap<SpelledPath, u64>,
}

pub struct Growth {
    pub since: Timestamp,
    pub bytes: i64,
    /// They do not overlap. What grew most comes first.
    pub folders: Vec<Grown>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Grown {
    pub path: PathBuf,
    pub now: u64,
    pub by: u64,
    /// It was too small for the last summary, so it may have grown by more.
    pub is_at_least: bool,
}

/// Keeps the summary of a whole scan, and compares it with the last one that had the same root and exclusions.
pub fn since_last_scan(
    environment: &Environment,
    root: &Path,
    exclude: &[PathBuf],
    found: &Survey,
) -> Option<Growth> {
    let below_root = |(path, bytes): &(Vec<u8>, u64)| {
        Some((
            SpelledPath::from_bytes(path.clone())
                .strip_prefix(root)
                .ok()?
                .to_owned()
                .into(),
            *bytes,
        ))
    };
    let is_shallow =
        |(path, _): &(SpelledPath, u64)| path.iter().count() <= SummaryScope::BRIEF.depth as usize;
    let folders = found
        .summary
        .iter()
        .filter_map(below_root)
        .filter(is_shallow)
        .take(SummaryScope::BRIEF.folders)
        .collect();
    let now = Summary {
        at: Timestamp::now(),
        total: found.measure.size.disk_bytes,
        folders,
    };
    let name = short_id(std::iter::once(root).chain(exclude.iter().map(PathBuf::as_path)));
    let file = environment.state.join("scans").join(name + ".json");
    let before: Option<Summary> = std::fs::read(&file)
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok());
    if let Err(error) = keep(environment, &file, &now, before.is_none()) {
        tracing::debug!(%error, "this scan's summary was not kept");
    }
    let before = before?;
    let mut folders = grown_within(Path::new(""), &before, &now);
    folders
        .iter_mut()
        .for_each(|folder| folder.path = root.join(&folder.path));
    folders.sort_by_key(|folder| std::cmp::Reverse(folder.by));
    Some(Growth {
        since: before.at,
        bytes: now.total.wrapping_sub(before.total) as i64,
        folders,
    })
}

fn keep(environment: &Environment, file: &Path, summary: &Summary, is_new: bool) -> io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    if is_new {
        cleanup_disk::create_private_folders(folder)?;
        let mut kept: Vec<_> = folder.read_dir()?.flatten().collect();
        kept.sort_by_cached_key(|it| {
            std::cmp::Reverse(it.metadata().and_then(|it| it.modified()).ok())
        });
        kept.iter()
            .skip(MOST_KEPT - 1)
            .try_for_each(|old| environment.bounds.locate(&old.path())?.remove())?;
    }
    // Truncating first would make ext4 write it out at once. A torn one does not parse, and counts as none.
    let (text, mut file) = (
        serde_json::to_vec(summary)?,
        std::fs::File::options()
            .create(true)
            .write(true)
            .truncate(false)
            .open(file)?,
    );
    io::Write::write_all(&mut file, &text).and_then(|()| file.set_len(text.len() as u64))
}

/// A folder gives way to those in it, when they explain most of its growth.
fn grown_within(folder: &Path, before: &Summary, now: &Summary) -> Vec<Grown> {
    let is_whole = before.folders.len() < SummaryScope::BRIEF.folders;
    let unlisted = if is_whole {
        0
    } else {
        before.folders.values().copied().min().unwrap_or(0)
    };
    let mut grown = Vec::new();
    for (path, &bytes) in now
        .folders
        .iter()
        .filter(|(path, _)| path.parent() == Some(folder))
    {
        let earlier = before.folders.get(path);
        let by = bytes.saturating_sub(*earlier.unwrap_or(&unlisted));
        // Something in it may have grown while something else shrank.
        let mut inner = if earlier.is_some() {
            grown_within(path, before, now)
        } else {
            Vec::new()
        };
        let notable = inner
            .iter()
            .map(|it| it.by)
            .filter(|part| *part >= by / 10)
            .sum::<u64>();
        if by < LEAST_GROWTH || notable >= by / 5 * 4 {
            grown.append(&mut inner);
        } else {
            grown.push(Grown {
                path: path.0.clone(),
                now: bytes,
                by,
                is_at_least: earlier.is_none() && !is_whole,
            });
        }
    }
    grown
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(mebibytes: impl IntoIterator<Item = (impl Into<String>, u64)>) -> Summary {
        let folders = mebibytes
            .into_iter()
            .map(|(path, size)| (path.into().into(), size << 20))
            .collect();
        Summary {
            at: Timestamp::UNIX_EPOCH,
            total: 0,
            folders,
        }
    }

    fn grown(before: &Summary, now: &Summary) -> Vec<String> {
        let line = |it: Grown| {
            format!(
                "{} {}{}",
                it.path.display(),
                it.by >> 20,
                ["", "+"][usize::from(it.is_at_least)]
            )
        };
        grown_within(Path::new(""), before, now)
            .into_iter()
            .map(line)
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
        let before =
            summary((0..SummaryScope::BRIEF.folders).map(|number| (number.to_string(), 10)));
        assert_eq!(
            grown(&before, &summary([("just-in", 10), ("large", 100)])),
            ["large 90+"]
        );
    }
}
