//! Recognises entries that do not mean what they literally say: lists, negations and variables.

use super::pattern::WILDCARDS;

/// People put these between several patterns or paths, and mean a list.
const LIST_MARKS: [char; 6] = [';', '|', ',', '；', '，', '、'];

/// Splits `text` at the marks of a list. Between brackets or braces, a comma is part of the
/// pattern.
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

/// Whether `text` is like `*.psd;*.ai`, `*.psd,ai` or `*.psd *.ai`.
///
/// `Smith, John*` may well be one name, and is not among these.
pub fn is_list_of_file_types(text: &str) -> bool {
    let is_file_type = |part: &&str| part.starts_with("*.");
    let parts = parts_of(text);
    let is_marked_list = parts.len() > 1 && parts.iter().any(is_file_type);
    let is_spaced_list = text.split(' ').filter(is_file_type).count() > 1;
    is_marked_list || is_spaced_list
}

/// Whether `text` is like `~/a, ~/b`, `~/a:~/b`, `~/art/*.psd;*.ai` or `~/art/a*,b*`.
pub fn is_list_of_paths(text: &str) -> bool {
    let words = text.split(LIST_MARKS).flat_map(|part| part.split(' '));
    let has_second_path = words.skip(1).any(is_start_of_path) || text.contains(":~/");
    let has_list_as_name = text
        .split('/')
        .any(|name| is_list_of_file_types(name) || has_two_patterns(name));
    has_second_path || has_list_as_name
}

fn is_start_of_path(word: &str) -> bool {
    word.starts_with("~/") || word.starts_with('/') || word.get(1..3) == Some(":/")
}

fn has_two_patterns(name: &str) -> bool {
    let parts = parts_of(name);
    parts.iter().filter(|part| part.contains(WILDCARDS)).count() > 1
}

/// Whether `text` is like `!*.tmp`, which in other programs makes an exception to a pattern.
pub fn is_negation(text: &str) -> bool {
    text.starts_with("!*")
}

/// Whether `name` is like `$USER`, `${USER}` or `%USERNAME%`, which nothing here fills in.
///
/// `$Backup` is more likely the name of a folder.
pub fn is_variable(name: &str) -> bool {
    if let Some(inner) = name.strip_prefix('%') {
        return inner.len() > 1 && inner.ends_with('%');
    }
    let Some(braced) = name.strip_prefix('$') else {
        return false;
    };
    let inner = braced.trim_matches(['{', '}']);
    let is_capital = |letter: char| letter.is_ascii_uppercase() || letter == '_';
    !inner.is_empty() && inner.chars().all(is_capital)
}
