//! What PowerShell and cmd share: the standard variables, wildcards, and the command line that a
//! program is given.

use std::iter::Peekable;
use std::str::Chars;

use super::value::{Piece, Value, WordCount};
use crate::machine::Machine;

/// The private-use character that stands in a command line for text that is not known.
pub const GAP: char = '\u{e000}';

/// The default value of a standard Windows variable, whose `name` is in lower case. A person may
/// have changed it.
pub fn variable(machine: &Machine, name: &str) -> Option<String> {
    let home = machine.home.to_string();
    let text = match name {
        "userprofile" => "~",
        "localappdata" => r"~\AppData\Local",
        "appdata" => r"~\AppData\Roaming",
        "temp" | "tmp" => r"~\AppData\Local\Temp",
        "onedrive" => r"~\OneDrive",
        "systemdrive" => "C:",
        "systemroot" | "windir" => r"C:\Windows",
        "programfiles" | "programw6432" => r"C:\Program Files",
        "programfiles(x86)" => r"C:\Program Files (x86)",
        "commonprogramfiles" => r"C:\Program Files\Common Files",
        "programdata" | "allusersprofile" => r"C:\ProgramData",
        "public" => r"C:\Users\Public",
        "homedrive" => home.get(..2)?,
        "homepath" => home.get(2..)?,
        "username" => home.rsplit('\\').next()?,
        _ => return None,
    };
    match text.strip_prefix('~') {
        Some(rest) => Some(format!("{home}{rest}")),
        None => Some(text.into()),
    }
}

/// Marks `path` as unknown unless it is relative or starts like `C:\`. `C:a` lies in a folder that
/// only the drive remembers, and `Env:a` is on no disk.
pub fn on_plain_drive(path: Value) -> Value {
    let first_name = path.head().split(['/', '\\']).next().unwrap_or_default();
    let is_plain = first_name
        .find(':')
        .is_none_or(|colon| colon == 1 && first_name.len() == 2);
    if is_plain {
        path
    } else {
        path.then(&Piece::Unknown)
    }
}

/// Turns the wildcards in the text of `value` into pieces. `has_classes` says whether `[a-z]` is
/// one.
fn with_wildcards(value: &Value, has_classes: bool) -> Value {
    let mut pattern = Value::default();
    let mut in_class = false;
    for piece in value.pieces() {
        let Piece::Text(text) = piece else {
            pattern = pattern.then(piece);
            continue;
        };
        for letter in text.chars() {
            if in_class {
                in_class = letter != ']';
            } else {
                in_class = has_classes && letter == '[';
                pattern = then_letter(pattern, letter, has_classes);
            }
        }
    }
    if in_class {
        pattern.then(&Piece::Unknown)
    } else {
        pattern
    }
}

/// Appends `letter` to `pattern`, as a wildcard if it is one.
fn then_letter(pattern: Value, letter: char, has_classes: bool) -> Value {
    match letter {
        // `\\?\` is a prefix.
        '?' if !pattern.is(r"\\") => pattern.then(&Piece::AnyCharacter),
        '*' => pattern.then(&Piece::AnyRun),
        '[' if has_classes => pattern.then(&Piece::AnyCharacter),
        '`' if has_classes => pattern.then(&Piece::Unknown),
        // To the file system these are wildcards too.
        '<' | '>' if !has_classes => pattern.then(&Piece::AnyRun),
        GAP => pattern.then(&Piece::Unknown),
        _ => pattern.then_text(letter.encode_utf8(&mut [0; 4])),
    }
}

/// Reads a path as PowerShell does, with the wildcards `*`, `?` and `[a-z]`.
pub fn wildcards(value: &Value) -> Value {
    with_wildcards(value, true)
}

/// Reads a path as cmd and Windows programs do, with the wildcards `*` and `?`.
pub fn pattern(value: &Value) -> Value {
    on_plain_drive(with_wildcards(value, false))
}

/// A pattern for the last name of `path` at any depth under its folder: `a/b` becomes `a/**/b`.
pub fn anywhere_under_parent(path: &Value) -> Value {
    let name_starts = path.head().rfind(['/', '\\']).map_or(0, |slash| slash + 1);
    let folder = if name_starts == 0 {
        "./"
    } else {
        &path.head()[..name_starts]
    };
    Value::text(folder)
        .then(&Piece::AnyDepth)
        .then_text("/")
        .then_all(&path.after(name_starts))
}

/// A program's arguments as the one string that Windows hands it, and that it splits for itself.
pub struct WindowsCommandLine {
    pub text: String,
    /// Whether shells differ on how to quote some argument of it.
    pub is_ambiguous: bool,
}

impl WindowsCommandLine {
    /// Joins `arguments` as PowerShell 5.1 does: it quotes an argument that has a bare space, and
    /// escapes nothing.
    pub fn join(arguments: &[Value]) -> WindowsCommandLine {
        let mut words = Vec::with_capacity(arguments.len());
        let mut is_ambiguous = false;
        for argument in arguments {
            let mut word = argument.spelled_with(&GAP.to_string());
            let needs_quotes = has_unquoted_space(&word);
            is_ambiguous |=
                word.is_empty() || word.contains('"') || (needs_quotes && word.ends_with('\\'));
            if needs_quotes {
                word = format!("\"{word}\"");
            }
            // The argument may be missing or repeated, which shifts those after it.
            if argument.count != WordCount::One && !word.contains(GAP) {
                word.extend([' ', GAP]);
            }
            words.push(word);
        }
        WindowsCommandLine {
            text: words.join(" "),
            is_ambiguous,
        }
    }

    /// Joins `arguments` as Git Bash and WSL do, so that [`Self::split`] gives them back.
    pub fn escape(arguments: &[Value]) -> WindowsCommandLine {
        let words: Vec<String> = arguments
            .iter()
            .map(|argument| quoted(&argument.spelled_with(&GAP.to_string())))
            .collect();
        WindowsCommandLine {
            text: words.join(" "),
            is_ambiguous: false,
        }
    }

    /// Splits `line` as the C runtime does. Returns `None` at a doubled quote, which runtimes read
    /// differently.
    pub fn split(line: &str) -> Option<Vec<String>> {
        let mut words = Vec::new();
        let mut word: Option<String> = None;
        let mut is_quoted = false;
        let mut letters = line.chars().peekable();
        while let Some(letter) = letters.next() {
            if !is_quoted && matches!(letter, ' ' | '\t') {
                words.extend(word.take());
                continue;
            }
            let word = word.get_or_insert_default();
            match letter {
                '\\' => read_backslashes(&mut letters, word),
                '"' if is_quoted && letters.peek() == Some(&'"') => return None,
                '"' => is_quoted = !is_quoted,
                _ => word.push(letter),
            }
        }
        words.extend(word);
        Some(words)
    }
}

fn has_unquoted_space(text: &str) -> bool {
    let mut outside_quotes = text.split('"').step_by(2);
    outside_quotes.any(|part| part.contains(char::is_whitespace))
}

/// Puts `text` in quotes. Each quote in it is escaped, and the backslashes before any quote are
/// doubled.
fn quoted(text: &str) -> String {
    let parts: Vec<String> = text
        .split('"')
        .map(|part| {
            let last_backslashes = &part[part.trim_end_matches('\\').len()..];
            part.to_owned() + last_backslashes
        })
        .collect();
    format!("\"{}\"", parts.join("\\\""))
}

/// Reads a run of backslashes, of which the first has been taken. Before a quote each pair stands
/// for one, and an odd one escapes the quote.
fn read_backslashes(letters: &mut Peekable<Chars<'_>>, word: &mut String) {
    let mut count = 1;
    while letters.next_if_eq(&'\\').is_some() {
        count += 1;
    }
    if letters.peek() != Some(&'"') {
        word.push_str(&"\\".repeat(count));
        return;
    }
    word.push_str(&"\\".repeat(count / 2));
    if count % 2 == 1 {
        word.extend(letters.next());
    }
}

#[cfg(test)]
mod tests {
    use super::WindowsCommandLine;

    #[test]
    fn backslashes_are_special_only_before_a_quote() {
        for (line, words) in [
            (r#"a\b  "c d"e"#, &[r"a\b", "c de"][..]),
            (r#""C:\my files\" /L"#, &[r#"C:\my files" /L"#]),
            (r#""C:\my files\\" /L"#, &[r"C:\my files\", "/L"]),
            (r#""" a"#, &["", "a"]),
        ] {
            assert_eq!(WindowsCommandLine::split(line).unwrap(), words);
        }
    }

    #[test]
    fn a_doubled_quote_is_not_split() {
        assert_eq!(WindowsCommandLine::split(r#""a""b c""#), None);
    }
}
