//! Wildcards in a protected path, as the globs that the guard takes.

use std::path::{Path, PathBuf};

use globset::GlobBuilder;

use super::on_disk::as_on_disk;

pub const WILDCARDS: [char; 2] = ['*', '?'];
const BRACKETS: [char; 2] = ['[', '{'];

pub fn is_glob(text: &str) -> bool {
    GlobBuilder::new(text)
        .backslash_escape(false)
        .build()
        .is_ok()
}

/// The folder before the first wildcard, and the glob from there on. `None` for a plain path.
pub fn pattern_of(place: &Path, home: &Path) -> Option<(PathBuf, String)> {
    let names: Vec<_> = place.iter().collect();
    let literal_count = if place.starts_with(home) {
        home.iter().count()
    } else {
        0
    };
    let is_special = |at: &usize| {
        names[*at]
            .to_str()
            .is_some_and(|name| name.contains(WILDCARDS) || name.contains(BRACKETS))
    };
    let first = (literal_count..names.len()).find(is_special)?;
    let globs: Vec<String> = names[first..]
        .iter()
        .map(|name| glob_of_name(&name.to_string_lossy()))
        .collect();
    Some((
        as_on_disk(&names[..first].iter().collect::<PathBuf>()),
        globs.join("/"),
    ))
}

fn glob_of_name(name: &str) -> String {
    if let Some(ending) = name.strip_prefix("**").filter(|ending| !ending.is_empty()) {
        return format!(
            "**/{}",
            glob_of_name(&format!("*{}", ending.trim_start_matches('*')))
        );
    }
    // The brackets of `Photos [2020]` may be a pattern's or the name's own, so both are matched.
    let literal = escaped(name, &['[', ']', '{', '}', ',']);
    let either = format!("{{{literal},{name}}}");
    if name.contains(BRACKETS) && is_glob(&either) && is_glob(name) {
        either
    } else {
        literal
    }
}

pub fn escaped(text: &str, special: &[char]) -> String {
    let escape = |character: char| {
        if special.contains(&character) {
            format!("[{character}]")
        } else {
            character.into()
        }
    };
    text.chars().map(escape).collect()
}
