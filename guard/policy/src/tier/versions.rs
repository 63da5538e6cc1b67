//! Decides which of several installed versions of a tool are superseded.

use crate::facts::{EntryKind, Facts, follow, is_kind};
use crate::path::AbsPath;
use crate::survey::{Surveyor, children};

/// How many aliases are followed. nvm's default may be `lts/*`, which names `lts/iron`, which names
/// a version.
const MOST_ALIASES: usize = 4;

/// Whether a sibling differs from `place` by a higher version alone, and nothing says that `place`
/// is the one in use.
///
/// `default_named_in` is [`super::TierRule::default_named_in`].
pub fn is_superseded(disk: &impl Surveyor, place: &AbsPath, default_named_in: &[String]) -> bool {
    let Some(folder) = place.parent() else {
        return false;
    };
    let siblings = children(disk, &folder);
    let newer: Vec<&AbsPath> = siblings
        .iter()
        .filter(|other| is_newer(disk, other, place))
        .collect();
    if newer.is_empty() || siblings.iter().any(|link| leads_into(disk, link, place)) {
        return false;
    }

    let is_default = default_named_in.iter().any(|source| {
        let source = folder.join(source);
        let search = DefaultSearch {
            folder: source.join(".."),
            place,
            newer: &newer,
        };
        search.leads_to_place(disk, &source, MOST_ALIASES)
    });
    !is_default
}

fn is_newer(facts: &dyn Facts, other: &AbsPath, place: &AbsPath) -> bool {
    let (shape, numbers) = shape_and_numbers(place);
    let (other_shape, other_numbers) = shape_and_numbers(other);
    // An empty folder is an installation that never finished. One that cannot be listed may be such
    // a folder.
    let is_finished = || match facts.entry(other).map(|entry| entry.kind) {
        Some(EntryKind::File) => true,
        Some(EntryKind::Folder) => !children(facts, other).is_empty(),
        Some(EntryKind::Link | EntryKind::Special | EntryKind::Placeholder) | None => false,
    };
    other_shape == shape && other_numbers > numbers && is_finished()
}

/// Splits a name such as `x-1.10` into its shape, `x-#`, and its numbers, 1 and 10.
fn shape_and_numbers(path: &AbsPath) -> (String, Vec<u64>) {
    let name = String::from_utf8_lossy(path.name().map_or(&[][..], |name| &name.key));
    let mut shape = String::new();
    for letter in name.chars() {
        if !letter.is_ascii_digit() && !matches!(letter, '.' | '#') {
            shape.push(letter);
        } else if !shape.ends_with('#') {
            shape.push('#');
        }
    }
    let numbers = name
        .split(|letter: char| !letter.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok())
        .collect();
    (shape, numbers)
}

/// Whether `link` is a link that leads to `place` or into it.
fn leads_into(facts: &dyn Facts, link: &AbsPath, place: &AbsPath) -> bool {
    is_kind(facts, link, EntryKind::Link) && follow(facts, link, b".").is_within(place)
}

/// A search through a version manager's aliases, to learn whether its default is `place`.
struct DefaultSearch<'a> {
    /// The folder that every alias is named from, even by an alias that lies deeper.
    folder: AbsPath,
    place: &'a AbsPath,
    newer: &'a [&'a AbsPath],
}

impl DefaultSearch<'_> {
    /// Whether `source` names the place. It is a link to a version, or a file in which some word is
    /// a version or the name of another such file.
    fn leads_to_place(&self, disk: &impl Surveyor, source: &AbsPath, depth: usize) -> bool {
        if leads_into(disk, source, self.place) {
            return true;
        }
        let file = follow(disk, source, b".");
        if depth == 0 || !is_kind(disk, &file, EntryKind::File) {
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
                || (is_alias && self.leads_to_place(disk, &self.folder.join(word), depth - 1))
        })
    }

    /// Whether `word` is a version that means the place. `18` stands for the newest version that
    /// starts so.
    fn is_version_of_place(&self, word: &str) -> bool {
        starts_with_version(self.place, word)
            && !self
                .newer
                .iter()
                .any(|other| starts_with_version(other, word))
    }
}

/// Whether the name of `place` starts with `version`, in whole numbers: `v18.20.4` starts with
/// `18`, `v18.20` and itself, and not with `18.2`.
fn starts_with_version(place: &AbsPath, version: &str) -> bool {
    let name = String::from_utf8_lossy(place.name().map_or(&[][..], |name| &name.spelled));
    let rest = name
        .trim_start_matches('v')
        .strip_prefix(version.trim_start_matches('v'));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '-']))
}
