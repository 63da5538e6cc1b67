//! What PowerShell and cmd share: the standard variables, wildcards, and the command line that a program is given.

use super::value::{Piece, Value, WordCount};
use crate::machine::Machine;

/// Stands in a command line for text that is not known.
pub const GAP: char = '\u{e000}';

/// A standard variable, by its lower-case name, with the value that Windows gives it unless a person changes it.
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
    Some(
        text.strip_prefix('~')
            .map_or_else(|| text.into(), |rest| format!("{home}{rest}")),
    )
}

/// `C:a` lies in a folder that the drive remembers, and `Env:a` on no disk, so neither is a known path.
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

fn with_wildcards(value: &Value, has_classes: bool) -> Value {
    let mut in_class = false;
    let mut add = |pattern: Value, letter: char| match letter {
        _ if in_class => {
            in_class = letter != ']';
            pattern
        }
        // `\\?\` is a prefix.
        '?' if !pattern.is(r"\\") => pattern.then(&Piece::AnyCharacter),
        '*' => pattern.then(&Piece::AnyRun),
        '[' if has_classes => {
            in_class = true;
            pattern.then(&Piece::AnyCharacter)
        }
        '`' if has_classes => pattern.then(&Piece::Unknown),
        // To the file system these are wildcards too.
        '<' | '>' if !has_classes => pattern.then(&Piece::AnyRun),
        GAP => pattern.then(&Piece::Unknown),
        _ => pattern.then_text(letter.encode_utf8(&mut [0; 4])),
    };
    let pattern = value
        .pieces()
        .iter()
        .fold(Value::default(), |pattern, piece| match piece {
            Piece::Text(text) => text.chars().fold(pattern, &mut add),
            other => pattern.then(other),
        });
    if in_class {
        pattern.then(&Piece::Unknown)
    } else {
        pattern
    }
}

/// As PowerShell reads a path: with `*`, `?` and `[a-z]`.
pub fn wildcards(value: &Value) -> Value {
    with_wildcards(value, true)
}

/// As cmd and Windows's programs read a path: with `*` and `?`.
pub fn pattern(value: &Value) -> Value {
    on_plain_drive(with_wildcards(value, false))
}

/// The last name of `path`, at any depth under its folder.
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

/// Windows hands a program one string, which the program splits for itself.
pub struct WindowsCommandLine {
    pub text: String,
    /// Whether shells differ on how to quote some argument of it.
    pub is_ambiguous: bool,
}

impl WindowsCommandLine {
    /// As PowerShell 5.1 does it: quotes around an argument that has a bare space, and no escapes.
    pub fn join(arguments: &[Value]) -> WindowsCommandLine {
        let mut is_ambiguous = false;
        let words = arguments.iter().map(|argument| {
            let text = argument.spelled_with(&GAP.to_string());
            let needs_quotes = text
                .split('"')
                .step_by(2)
                .any(|outside| outside.contains(char::is_whitespace));
            is_ambiguous |=
                text.is_empty() || text.contains('"') || (needs_quotes && text.ends_with('\\'));
            let word = if needs_quotes {
                format!("\"{text}\"")
            } else {
                text
            };
            // It may be missing, so that what follows moves up.
            if argument.count == WordCount::One || word.contains(GAP) {
                word
            } else {
                format!("{word} {GAP}")
            }
        });
        WindowsCommandLine {
            text: words.collect::<Vec<_>>().join(" "),
            is_ambiguous,
        }
    }

    /// As Git Bash and WSL do it: so that [`Self::split`] gives the arguments back.
    pub fn escape(arguments: &[Value]) -> WindowsCommandLine {
        let texts: Vec<String> = arguments
            .iter()
            .map(|argument| argument.spelled_with(&GAP.to_string()))
            .collect();
        let quoted = |text: &String| {
            let doubled = |part: &str| part.to_owned() + &part[part.trim_end_matches('\\').len()..];
            format!(
                "\"{}\"",
                text.split('"')
                    .map(doubled)
                    .collect::<Vec<_>>()
                    .join("\\\"")
            )
        };
        WindowsCommandLine {
            text: texts.iter().map(quoted).collect::<Vec<_>>().join(" "),
            is_ambiguous: false,
        }
    }

    /// As the C runtime does it. `None` when a doubled quote makes runtimes differ.
    pub fn split(line: &str) -> Option<Vec<String>> {
        let (mut words, mut word) = (Vec::new(), None::<String>);
        let (mut is_quoted, mut letters) = (false, line.chars().peekable());
        while let Some(letter) = letters.next() {
            if !is_quoted && matches!(letter, ' ' | '\t') {
                words.extend(word.take());
                continue;
            }
            let word = word.get_or_insert_default();
            match letter {
                '\\' => {
                    let count = 1 + std::iter::from_fn(|| letters.next_if_eq(&'\\')).count();
                    let precedes_quote = letters.peek() == Some(&'"');
                    word.push_str(&"\\".repeat(if precedes_quote { count / 2 } else { count }));
                    word.extend(letters.next_if(|_| precedes_quote && count % 2 == 1));
                }
                '"' if is_quoted && letters.peek() == Some(&'"') => return None,
                '"' => is_quoted = !is_quoted,
                _ => word.push(letter),
            }
        }
        words.extend(word);
        Some(words)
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
        assert_eq!(WindowsCommandLine::split(r#""a""b c""#), None);
    }
}
