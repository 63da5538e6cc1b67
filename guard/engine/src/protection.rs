//! One entry of the protected list. It protects everything that it could be read to mean, or it is an error.

use std::path::{Path, PathBuf};

use cleanup_disk::{Presence, folded};
use globset::GlobBuilder;
use serde::{Deserialize, Serialize};

use crate::guard::Os;
use crate::{ConfigFault, SpelledPath, is_deceptive};

const WILDCARDS: [char; 2] = ['*', '?'];
const BRACKETS: [char; 2] = ['[', '{'];
/// People put these between several patterns or paths, and mean a list.
const LIST_MARKS: [char; 6] = [';', '|', ',', '；', '，', '、'];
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
        let added_at = Some(jiff::ZonedDateTime::now().strftime("%Y-%m-%dT%H:%M:%S%:z").to_string());
        Protection { path: SpelledPath::text_of(path), kind: prefix(), reason, added_at }
    }

    pub fn of_glob(glob: &str, reason: Option<String>) -> Protection {
        Protection { kind: "glob".into(), ..Protection::of_path(glob.as_ref(), reason) }
    }

    fn is(&self, kind: &str) -> bool {
        self.kind.trim().eq_ignore_ascii_case(kind)
    }

    /// Fails for an entry that would protect nothing, or not what it seems to.
    pub(crate) fn check(&self, home: &Path) -> Result<(), ConfigFault> {
        let tidy = tidied(&self.path);
        match place_of(&tidy, home) {
            _ if !self.is("prefix") && !self.is("glob") => Err(ConfigFault::UnknownKind(self.kind.clone())),
            _ if place_of(&self.path, home).is_some_and(|place| exists(&place)) => Ok(()),
            Some(_) if is_list_of_paths(&tidy) => Err(ConfigFault::List(self.path.clone())),
            Some(_) if tidy.split('/').any(is_variable) => Err(ConfigFault::Variable(self.path.clone())),
            Some(_) => Ok(()),
            None if self.is("prefix") => Err(ConfigFault::RelativePath(self.path.clone())),
            None if is_list_of_globs(&tidy) => Err(ConfigFault::List(self.path.clone())),
            None if tidy.is_empty() || tidy.contains('/') || tidy.starts_with('!') || !is_glob(&tidy) => {
                Err(ConfigFault::BadGlob(self.path.clone()))
            }
            None => Ok(()),
        }
    }

    /// A stray space, the other slash, the wrong case or a wildcard makes it cover more, never less.
    pub(crate) fn covered(&self, home: &Path) -> Covered {
        let tidy = tidied(&self.path);
        let Some(tidy_place) = place_of(&tidy, home) else { return names_covered(self.path.trim(), tidy) };
        let mut places: Vec<PathBuf> = place_of(&self.path, home).into_iter().chain([tidy_place.clone()]).collect();
        places.extend(places.clone().iter().map(|place| as_on_disk(place)));
        places.sort();
        places.dedup();
        let mut patterns = Vec::from_iter(pattern_of(&tidy_place, home));
        patterns.extend(places.iter().filter_map(|place| in_any_case(place)));
        Covered { places, patterns, names: Vec::new() }
    }

    /// Whether it names a place that is not there. That may be a drive that is unplugged, or a typing mistake.
    pub fn is_missing(&self, home: &Path) -> bool {
        let Covered { places, patterns, names } = self.covered(home);
        let has_wildcard = |glob: &str| glob.contains(WILDCARDS) || glob.contains(',');
        let folders = patterns.iter().filter(|(_, glob)| has_wildcard(glob)).map(|(folder, _)| folder);
        names.is_empty()
            && places.iter().chain(folders).all(|place| Presence::of_anything_at(place) == Presence::Absent)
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
    let is_top = |rest: &str| rest.is_empty() || rest.ends_with(':');
    while let Some(rest) = WHOLE_FOLDER_ENDINGS.iter().find_map(|ending| tidy.strip_suffix(ending)) {
        if is_top(rest) {
            return format!("{rest}/");
        }
        tidy.truncate(rest.len());
    }
    tidy
}

fn place_of(text: &str, home: &Path) -> Option<PathBuf> {
    let path = SpelledPath::from(text.to_owned()).0;
    path.strip_prefix("~").map(|rest| home.join(rest)).ok().or(path.is_absolute().then_some(path))
}

fn names_covered(written: &str, tidy: String) -> Covered {
    let mut names = vec![written.to_owned(), tidy.clone()];
    // `.psd` may be a hidden name, or may mean every file of that type.
    if tidy.starts_with('.') && !tidy.contains(WILDCARDS) {
        names.push(format!("*{tidy}"));
    }
    names.retain(|name| !name.contains(['/', '\\']) && is_glob(name));
    names.dedup();
    Covered { names, ..Covered::default() }
}

fn is_glob(text: &str) -> bool {
    GlobBuilder::new(text).backslash_escape(false).build().is_ok()
}

/// `text` without what stands between brackets or braces, where a comma is part of the pattern.
fn outside_brackets(text: &str) -> String {
    let mut depth = 0_u32;
    let is_outside = |character: &char| {
        match character {
            '[' | '{' => depth += 1,
            ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
    };
    text.chars().filter(is_outside).collect()
}

/// `*.psd;*.ai`, or `*.psd *.ai`.
fn is_list_of_globs(text: &str) -> bool {
    outside_brackets(text).contains(LIST_MARKS) || text.split(' ').filter(|word| word.starts_with("*.")).count() > 1
}

/// `~/a, ~/b`, or `~/art/*.psd;*.ai`.
fn is_list_of_paths(text: &str) -> bool {
    let is_path = |part: &str| part.starts_with("~/") || part.starts_with('/') || part.get(1..3) == Some(":/");
    let has_second_path = text.split(LIST_MARKS).flat_map(|part| part.split(' ')).skip(1).any(is_path);
    has_second_path || text.split('/').any(|name| name.contains('*') && is_list_of_globs(name))
}

/// `$USER`, `${USER}` or `%USERNAME%`, which nothing here fills in.
fn is_variable(name: &str) -> bool {
    let inner = name.strip_prefix('$').or_else(|| name.strip_prefix('%')?.strip_suffix('%'));
    let inner = inner.unwrap_or_default().trim_matches(['{', '}']);
    !inner.is_empty() && inner.chars().all(|letter| letter.is_ascii_alphabetic() || letter == '_')
}

/// The folder before the first wildcard, and the glob from there on. `None` for a plain path.
fn pattern_of(place: &Path, home: &Path) -> Option<(PathBuf, String)> {
    let names: Vec<_> = place.iter().collect();
    let literal_count = if place.starts_with(home) { home.iter().count() } else { 0 };
    let is_special =
        |at: &usize| names[*at].to_str().is_some_and(|name| name.contains(WILDCARDS) || name.contains(BRACKETS));
    let first = (literal_count..names.len()).find(is_special)?;
    let globs: Vec<String> = names[first..].iter().map(|name| glob_of_name(&name.to_string_lossy())).collect();
    Some((as_on_disk(&names[..first].iter().collect::<PathBuf>()), globs.join("/")))
}

fn glob_of_name(name: &str) -> String {
    if let Some(ending) = name.strip_prefix("**").filter(|ending| !ending.is_empty()) {
        return format!("**/{}", glob_of_name(&format!("*{}", ending.trim_start_matches('*'))));
    }
    // The brackets of `Photos [2020]` may be a pattern's or the name's own, so both are matched.
    let literal = escaped(name, &['[', ']', '{', '}', ',']);
    match name.contains(BRACKETS) && is_glob(&format!("{{{literal},{name}}}")) && is_glob(name) {
        true => format!("{{{literal},{name}}}"),
        false => literal,
    }
}

fn escaped(text: &str, special: &[char]) -> String {
    let escape =
        |character: char| if special.contains(&character) { format!("[{character}]") } else { character.into() };
    text.chars().map(escape).collect()
}

/// `path`, with each name that does not exist replaced by one that differs from it only in case or in how its accents
/// are encoded.
fn as_on_disk(path: &Path) -> PathBuf {
    path.iter().fold(PathBuf::new(), |folder, name| {
        let twin = || {
            let siblings = folder.read_dir().ok()?.flatten();
            siblings.map(|entry| entry.file_name()).find(|other| folded(other) == folded(name))
        };
        let exact = folder.join(name);
        if exact.exists() { exact } else { twin().map_or(exact, |twin| folder.join(twin)) }
    })
}

/// Linux compares paths exactly, but a FAT stick or a Windows drive answers to any case. A pattern ignores case, so
/// on such a volume `place` is also protected as one.
fn in_any_case(place: &Path) -> Option<(PathBuf, String)> {
    let swapped = |letter: char| {
        if letter.is_ascii_lowercase() { letter.to_ascii_uppercase() } else { letter.to_ascii_lowercase() }
    };
    let answers_to_other_case = |path: &Path| {
        let name = path.file_name()?.to_str()?;
        let other: String = name.chars().map(swapped).collect();
        let twin = cleanup_disk::stat(&path.with_file_name(&other)).ok()?;
        Some(other != name && twin.identity == cleanup_disk::stat(path).ok()?.identity)
    };
    let outermost = place.ancestors().filter(|path| Os::REAL == Os::Linux && answers_to_other_case(path) == Some(true));
    let folder = outermost.last()?.parent()?;
    let below = place.strip_prefix(folder).ok()?.to_str()?;
    Some((folder.to_owned(), escaped(below, &['[', ']', '{', '}', '*', '?'])))
}
