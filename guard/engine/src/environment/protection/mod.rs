//! One entry of the protected list. It protects everything that it could be read to mean, or it is an error.

mod ambiguity;
mod on_disk;
mod pattern;

use std::path::{Path, PathBuf};

use cleanup_disk::Presence;
use serde::{Deserialize, Serialize};

use self::ambiguity::{
    is_list_of_file_types, is_list_of_paths, is_negation, is_variable, parts_of,
};
use self::on_disk::{as_on_disk, in_any_case};
use self::pattern::{WILDCARDS, is_glob, pattern_of};
use crate::{ConfigFault, SpelledPath, is_deceptive};

/// A pattern that ends so means all of the folder before it.
const WHOLE_FOLDER_ENDINGS: [&str; 4] = ["/", "/*", "/**", "/*.*"];

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Protection {
    pub path: String,
    #[serde(default = "prefix")]
    pub kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub added_at: Option<String>,
}

fn prefix() -> String {
    "prefix".into()
}

/// All that an entry covers.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Covered {
    /// Each with all that is under it.
    pub places: Vec<PathBuf>,
    /// Globs over a name, at any depth.
    pub names: Vec<String>,
    /// Each is a folder, and a glob over the path below it.
    pub patterns: Vec<(PathBuf, String)>,
}

impl Protection {
    pub fn of_path(path: &Path, reason: Option<String>) -> Protection {
        let added_at = Some(
            jiff::ZonedDateTime::now()
                .strftime("%Y-%m-%dT%H:%M:%S%:z")
                .to_string(),
        );
        Protection {
            path: SpelledPath::text_of(path),
            kind: prefix(),
            reason,
            added_at,
        }
    }

    pub fn of_glob(glob: &str, reason: Option<String>) -> Protection {
        Protection {
            kind: "glob".into(),
            ..Protection::of_path(glob.as_ref(), reason)
        }
    }

    fn is(&self, kind: &str) -> bool {
        self.kind.trim().eq_ignore_ascii_case(kind)
    }

    /// Fails for an entry that would protect nothing, or not what it seems to.
    pub(crate) fn check(&self, home: &Path) -> Result<(), ConfigFault> {
        if !self.is("prefix") && !self.is("glob") {
            return Err(ConfigFault::UnknownKind(self.kind.clone()));
        }
        // Whatever else it looks like, it names something that is there.
        if place_of(&self.path, home).is_some_and(|place| exists(&place)) {
            return Ok(());
        }
        let tidy = tidied(&self.path);
        if place_of(&tidy, home).is_some() {
            self.check_path(&tidy)
        } else {
            self.check_name(&tidy)
        }
    }

    fn check_path(&self, tidy: &str) -> Result<(), ConfigFault> {
        if is_list_of_paths(tidy) {
            return Err(ConfigFault::List(self.path.clone()));
        }
        if tidy.split('/').any(is_variable) {
            return Err(ConfigFault::Variable(self.path.clone()));
        }
        Ok(())
    }

    fn check_name(&self, tidy: &str) -> Result<(), ConfigFault> {
        if self.is("prefix") {
            return Err(ConfigFault::RelativePath(self.path.clone()));
        }
        if is_list_of_file_types(tidy) {
            return Err(ConfigFault::List(self.path.clone()));
        }
        if tidy.is_empty() || tidy.contains('/') || is_negation(tidy) || !is_glob(tidy) {
            return Err(ConfigFault::BadGlob(self.path.clone()));
        }
        Ok(())
    }

    /// A stray space, the other slash, the wrong case or a wildcard makes it cover more, never less.
    pub(crate) fn covered(&self, home: &Path) -> Covered {
        let tidy = tidied(&self.path);
        let Some(tidy_place) = place_of(&tidy, home) else {
            return names_covered(self.path.trim(), tidy);
        };
        let mut places: Vec<PathBuf> = place_of(&self.path, home)
            .into_iter()
            .chain([tidy_place.clone()])
            .collect();
        // A shell writes `My\ Docs`.
        places.extend(place_of(&tidied(&self.path.replace("\\ ", " ")), home));
        places.extend(places.clone().iter().map(|place| as_on_disk(place)));
        places.sort();
        places.dedup();
        let mut patterns = Vec::from_iter(pattern_of(&tidy_place, home));
        patterns.extend(places.iter().filter_map(|place| in_any_case(place)));
        Covered {
            places,
            patterns,
            names: Vec::new(),
        }
    }

    /// Whether it names a place that is not there. That may be a drive that is unplugged, or a typing mistake.
    pub fn is_missing(&self, home: &Path) -> bool {
        let Covered {
            places,
            patterns,
            names,
        } = self.covered(home);
        let has_wildcard = |glob: &str| glob.contains(WILDCARDS) || glob.contains(',');
        let folders = patterns
            .iter()
            .filter(|(_, glob)| has_wildcard(glob))
            .map(|(folder, _)| folder);
        names.is_empty()
            && places
                .iter()
                .chain(folders)
                .all(|place| Presence::of_anything_at(place) == Presence::Absent)
    }
}

fn exists(path: &Path) -> bool {
    Presence::of_anything_at(path) == Presence::Here
}

/// What the person most likely meant to write, with `/` between names.
fn tidied(written: &str) -> String {
    let mut tidy = String::new();
    for character in written.trim().trim_matches(['"', '\'']).chars() {
        match character {
            '\\' => tidy.push('/'),
            '＊' => tidy.push('*'),
            // JSON has read the single backslash of `C:\temp` as part of an escape.
            '\t' => tidy.push_str("/t"),
            '\n' => tidy.push_str("/n"),
            '\r' => tidy.push_str("/r"),
            '\u{8}' => tidy.push_str("/b"),
            '\u{c}' => tidy.push_str("/f"),
            // Windows puts an invisible mark before a path that is copied from a file's properties.
            _ if is_deceptive(character) => {}
            _ => tidy.push(character),
        }
    }
    // People leave a space after the commas of `*.{psd, ai}`.
    if let Some((start, choices)) = tidy.split_once('{') {
        tidy = format!(
            "{start}{{{}",
            choices
                .split(',')
                .map(str::trim_start)
                .collect::<Vec<_>>()
                .join(",")
        );
    }
    let is_top = |rest: &str| rest.is_empty() || rest.ends_with(':');
    while let Some(rest) = WHOLE_FOLDER_ENDINGS
        .iter()
        .find_map(|ending| tidy.strip_suffix(ending))
    {
        if is_top(rest) {
            return format!("{rest}/");
        }
        tidy.truncate(rest.len());
    }
    tidy
}

pub(crate) fn place_of(text: &str, home: &Path) -> Option<PathBuf> {
    let path = SpelledPath::from(text.to_owned()).0;
    path.strip_prefix("~")
        .map(|rest| home.join(rest))
        .ok()
        .or(path.is_absolute().then_some(path))
}

fn names_covered(written: &str, tidy: String) -> Covered {
    let mut names = vec![written.to_owned(), tidy.clone()];
    // `a*, b*` may be one name or two. `!a` may be a name, or ask to keep `a`.
    for part in parts_of(tidy.trim_start_matches('!')) {
        // A part such as the last of `a,*` is no name, and would protect every file.
        if part.chars().any(char::is_alphanumeric) {
            names.push(part.to_owned());
        }
        // `.psd` may be a hidden name, or may mean every file of that type.
        if part.starts_with('.') && !part.contains(WILDCARDS) {
            names.push(format!("*{part}"));
        }
    }
    names.retain(|name| !name.contains(['/', '\\']) && is_glob(name));
    names.dedup();
    Covered {
        names,
        ..Covered::default()
    }
}
