//! Mends the mistakes that people make when they type or paste a path.

use crate::is_deceptive;

/// A pattern that ends in one of these means all of the folder before it.
const WHOLE_FOLDER_ENDINGS: [&str; 4] = ["/", "/*", "/**", "/*.*"];

/// Returns what the person most likely meant to write, with `/` between names.
pub fn tidied(written: &str) -> String {
    let unquoted = written.trim().trim_matches(['"', '\'']);
    let plain = with_plain_characters(unquoted);
    without_whole_folder_ending(&without_spaces_in_choices(&plain))
}

fn with_plain_characters(text: &str) -> String {
    let mut tidy = String::new();
    for character in text.chars() {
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
    tidy
}

/// People leave a space after the commas of `*.{psd, ai}`.
fn without_spaces_in_choices(text: &str) -> String {
    let Some((start, rest)) = text.split_once('{') else {
        return text.to_owned();
    };
    let choices: Vec<&str> = rest.split(',').map(str::trim_start).collect();
    format!("{start}{{{}", choices.join(","))
}

/// Turns `~/art/*` into `~/art`. The top of a volume keeps its slash.
fn without_whole_folder_ending(mut text: &str) -> String {
    while let Some(rest) = WHOLE_FOLDER_ENDINGS
        .iter()
        .find_map(|ending| text.strip_suffix(ending))
    {
        let is_top = rest.is_empty() || rest.ends_with(':');
        if is_top {
            return format!("{rest}/");
        }
        text = rest;
    }
    text.to_owned()
}
