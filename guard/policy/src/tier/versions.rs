//! Which of several installed versions are superseded.

use crate::facts::{EntryKind, Facts, follow};
use crate::path::AbsPath;
use crate::survey::{Surveyor, children};

/// nvm's default may be `lts/*`, which names `lts/iron`, which names a version.
const MOST_ALIASES: usize = 4;

/// A name with each run of digits and dots taken out, and the numbers that were there.
fn shape_and_numbers(path: &AbsPath) -> (String, Vec<u64>) {
    let name = String::from_utf8_lossy(path.name().map_or(&[][..], |name| &name.key));
    let mut shape: Vec<char> = name
        .chars()
        .map(|it| {
            if it.is_ascii_digit() || it == '.' {
                '#'
            } else {
                it
            }
        })
        .collect();
    shape.dedup_by(|a, b| (*a, *b) == ('#', '#'));
    (
        shape.into_iter().collect(),
        name.split(|it: char| !it.is_ascii_digit())
            .filter_map(|it| it.parse().ok())
            .collect(),
    )
}

/// Whether a sibling differs from `place` by a higher version alone, and nothing says that `place` is the one in use.
/// `default_named_in` is as the rule has it.
pub fn is_superseded(disk: &impl Surveyor, place: &AbsPath, default_named_in: &[String]) -> bool {
    let Some(folder) = place.parent() else {
        return false;
    };
    let siblings = children(disk, &folder);
    let newer: Vec<&AbsPath> = siblings
        .iter()
        .filter(|other| is_newer(disk, other, place))
        .collect();
    let is_default = |source: &String| {
        let source = folder.join(source);
        Aliases {
            folder: source.join(".."),
            place,
            newer: &newer,
        }
        .lead_to_place(disk, &source, MOST_ALIASES)
    };
    !newer.is_empty()
        && !siblings.iter().any(|link| leads_into(disk, link, place))
        && !default_named_in.iter().any(is_default)
}

fn is_newer(facts: &dyn Facts, other: &AbsPath, place: &AbsPath) -> bool {
    let (shape, numbers) = shape_and_numbers(place);
    let (other_shape, other_numbers) = shape_and_numbers(other);
    // An empty folder is an installation that never finished, and one that cannot be listed may be.
    let is_whole = || match facts.entry(other).map(|entry| entry.kind) {
        Some(EntryKind::File) => true,
        Some(EntryKind::Folder) => !children(facts, other).is_empty(),
        Some(EntryKind::Link | EntryKind::Special | EntryKind::Placeholder) | None => false,
    };
    other_shape == shape && other_numbers > numbers && is_whole()
}

fn leads_into(facts: &dyn Facts, link: &AbsPath, place: &AbsPath) -> bool {
    facts
        .entry(link)
        .is_some_and(|entry| entry.kind == EntryKind::Link)
        && follow(facts, link, b".").is_within(place)
}

/// The question whether a manager's default is `place`.
struct Aliases<'a> {
    /// Every alias is named from this folder, also by an alias that lies deeper.
    folder: AbsPath,
    place: &'a AbsPath,
    newer: &'a [&'a AbsPath],
}

impl Aliases<'_> {
    /// `source` is a link to a version, or a file in which some word is a version or the name of another such file.
    fn lead_to_place(&self, disk: &impl Surveyor, source: &AbsPath, depth: usize) -> bool {
        if leads_into(disk, source, self.place) {
            return true;
        }
        let file = follow(disk, source, b".");
        if depth == 0
            || !disk
                .entry(&file)
                .is_some_and(|entry| entry.kind == EntryKind::File)
        {
            return false;
        }
        // Settings that cannot be read could name any version.
        let Some(text) = disk.text_of(&file) else {
            return true;
        };
        let words = text.split(|letter: char| letter.is_whitespace() || "\"'=".contains(letter));
        words.filter(|word| !word.is_empty()).any(|word| {
            let is_alias = !word.starts_with(['/', '.']) && !word.contains(':');
            self.is_version_of_place(word)
                || (is_alias && self.lead_to_place(disk, &self.folder.join(word), depth - 1))
        })
    }

    /// `18` stands for the newest version that starts so.
    fn is_version_of_place(&self, word: &str) -> bool {
        starts_with_version(self.place, word)
            && !self
                .newer
                .iter()
                .any(|other| starts_with_version(other, word))
    }
}

/// `v18.20.4` starts with `18`, `v18.20` and itself, and not with `18.2`.
fn starts_with_version(place: &AbsPath, version: &str) -> bool {
    let name = String::from_utf8_lossy(place.name().map_or(&[][..], |name| &name.spelled));
    let rest = name
        .trim_start_matches('v')
        .strip_prefix(version.trim_start_matches('v'));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '-']))
}
