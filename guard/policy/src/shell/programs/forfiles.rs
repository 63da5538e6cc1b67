//! Judges `forfiles`, which runs a command for each file that it finds. Only an `echo` is allowed.

use super::foreign_shells::first_word;
use super::options::is_listed;
use super::windows::launch;
use crate::shell::analysis::Analysis;
use crate::shell::call::{Cwd, PipeContent};
use crate::shell::value::Value;
use crate::shell::windows::GAP;
use crate::verdict::OpaqueReason;

/// The variables in a command that stand for a file's name, or a part of it.
const NAME_VARIABLES: [&str; 5] = ["@path", "@relpath", "@file", "@fname", "@ext"];

pub fn judge(analysis: &mut Analysis<'_>, words: &[String], cwd: &Cwd) {
    let words: Vec<String> = words.iter().map(|word| word.to_ascii_lowercase()).collect();
    let mut folder = ".";
    for (index, word) in words.iter().enumerate() {
        match (word.strip_prefix(['/', '-']), words.get(index + 1)) {
            (Some("p"), Some(value)) => folder = value,
            (Some("c"), Some(command)) => judge_command(analysis, command, folder, cwd),
            (Some(other), _) if other.starts_with('c') => analysis.report_unread_code(),
            _ => {}
        }
    }
}

/// Judges the value of `/c`, as it would run for the files in `folder`.
fn judge_command(analysis: &mut Analysis<'_>, command: &str, folder: &str, cwd: &Cwd) {
    // This is how forfiles spells a tab.
    let mut command = command.replace("0x09", " ");
    // Each name is put in between quotes, which is safe only while the command has none of its own,
    // and `0x22` is a quote too. A program other than cmd would lose its first argument.
    if command.contains(['"', '^', '%'])
        || command.contains("0x")
        || !command.starts_with("cmd /c ")
    {
        analysis.report_unread_code();
    }

    let searched = analysis.cwd_after_cd(cwd, &Value::text(folder));
    let searched = searched
        .candidates()
        .map_or(GAP.into(), |folders| folders[0].to_string());
    let any_file = format!(r#""{searched}\*""#);
    for variable in NAME_VARIABLES {
        command = command.replace(variable, &any_file);
    }

    let (program, tail) = first_word(&command);
    // It runs in the folder of each file, where a name alone could be any file.
    if !tail.strip_prefix(" /c ").is_some_and(only_echoes) || tail.contains(['&', '|', '<']) {
        analysis.report_opaque(OpaqueReason::UnknownValue);
    }
    let program = Value::text(program);
    analysis.nested(|analysis| {
        launch(
            analysis,
            &program,
            tail,
            &Cwd::unknown(),
            &PipeContent::Unknown,
        )
    });
}

/// Whether the command is `echo`, perhaps behind tests of a file's size or kind. A name could not
/// be tested safely.
fn only_echoes(command: &str) -> bool {
    let spaced = command.replace("==", " equ ");
    let words: Vec<&str> = spaced.split(' ').filter(|word| !word.is_empty()).collect();
    let mut rest = &words[..];
    while let ["if", test @ ..] = rest {
        let test = test.strip_prefix(&["/i"]).unwrap_or(test);
        rest = match test.strip_prefix(&["not"]).unwrap_or(test) {
            [left, _, right, after @ ..] if is_size_or_kind(left) && is_size_or_kind(right) => {
                after
            }
            _ => return false,
        };
    }
    matches!(rest, ["echo", _, ..])
}

fn is_size_or_kind(operand: &str) -> bool {
    is_listed("@fsize @isdir true false", operand)
        || operand.bytes().all(|byte| byte.is_ascii_digit())
}
