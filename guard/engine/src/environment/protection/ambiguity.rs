//! Entries that do not mean what they literally say: lists, negations and variables.

use super::pattern::WILDCARDS;

/// People put these between several patterns or paths, and mean a list.
const LIST_MARKS: [char; 6] = [';', '|', ',', '；', '，', '、'];

/// What stands between the marks of a list. Between brackets or braces, a comma is part of the pattern.
pub fn parts_of(text: &str) -> Vec<&str> {
    let mut depth = 0_u32;
    let is_mark = |character: char| {
        match character {
            '[' | '{' => depth += 1,
            ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && LIST_MARKS.contains(&character)
    };
    text.split(is_mark).map(str::trim).collect()
}

/// `*.psd;*.ai`, `*.psd,ai` or `*.psd *.ai`. `Smith, John*` may well be one name, and is not among these.
pub fn is_list_of_file_types(text: &str) -> bool {
    let is_file_type = |part: &&str| part.starts_with("*.");
    let parts = parts_of(text);
    (parts.len() > 1 && parts.iter().any(is_file_type))
        || text.split(' ').filter(is_file_type).count() > 1
}

/// `~/a, ~/b`, `~/art/*.psd;*.ai` or `~/art/a*,b*`.
pub fn is_list_of_paths(text: &str) -> bool {
    let is_path = |part: &str| {
        part.starts_with("~/") || part.starts_with('/') || part.get(1..3) == Some(":/")
    };
    let has_second_path = text
        .split(LIST_MARKS)
        .flat_map(|part| part.split(' '))
        .skip(1)
        .any(is_path);
    let has_two_patterns = |name: &str| {
        parts_of(name)
            .iter()
            .filter(|part| part.contains(WILDCARDS))
            .count()
            > 1
    };
    has_second_path
        || text.contains(":~/")
        || text
            .split('/')
            .any(|name| is_list_of_file_types(name) || has_two_patterns(name))
}

/// `!*.tmp`, which in other programs makes an exception to an earlier pattern.
pub fn is_negation(text: &str) -> bool {
    text.starts_with("!*")
}

/// `$USER`, `${USER}` or `%USERNAME%`, which nothing here fills in. `$Backup` is more likely a folder's name.
pub fn is_variable(name: &str) -> bool {
    if let Some(inner) = name.strip_prefix('%') {
        return inner.len() > 1 && inner.ends_with('%');
    }
    let inner = name
        .strip_prefix('$')
        .unwrap_or_default()
        .trim_matches(['{', '}']);
    !inner.is_empty()
        && inner
            .chars()
            .all(|letter| letter.is_ascii_uppercase() || letter == '_')
}
