//! Programs that hand their command line to cmd, PowerShell or a Linux shell.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::options::is_listed;
use super::windows::launch;
use crate::path::Os;
use crate::shell::analysis::Analysis;
use crate::shell::bash::{self, Dialect};
use crate::shell::call::{Cwd, PipeContent, ProgramCall};
use crate::shell::value::Value;
use crate::shell::windows::{GAP, WindowsCommandLine};
use crate::shell::{cmd, powershell};
use crate::verdict::{Finding, OpaqueReason};

/// Judges the call if `name` is one of them, and says whether it was. `words` is `tail`, split.
pub fn judge(
    analysis: &mut Analysis<'_>,
    name: &str,
    tail: &str,
    words: &[String],
    cwd: &Cwd,
) -> bool {
    match name {
        "cmd" => judge_cmd(analysis, tail, cwd),
        "powershell" | "pwsh" => judge_powershell(analysis, name, words, cwd),
        "forfiles" => judge_forfiles(analysis, words, cwd),
        // With no command, its flags are in the table.
        "wsl" if let Some(command) = linux_command(tail) => judge_wsl(analysis, command, cwd),
        _ => return false,
    }
    // What is spliced into a script is code, though it was meant as a file's name.
    if tail.contains(GAP) {
        analysis.report_unread_code();
    }
    true
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches([' ', '\t']);
    text.split_at(text.find([' ', '\t']).unwrap_or(text.len()))
}

fn judge_cmd(analysis: &mut Analysis<'_>, mut tail: &str, cwd: &Cwd) {
    loop {
        let (switch, rest) = first_word(tail);
        tail = rest.trim_start();
        match switch.to_ascii_lowercase().as_str() {
            "/c" => break,
            "/d" | "/s" | "/q" | "/u" | "/a" => {}
            other => {
                analysis.report_unread_code();
                if other == "/k" || other.is_empty() {
                    break;
                }
            }
        }
    }
    // It drops the first quote and the last, unless they are around a program's path, which is
    // never allowed.
    let unquoted = tail.strip_prefix('"').map(|rest| {
        rest.rsplit_once('"')
            .map_or(rest.into(), |(a, b)| [a, b].concat())
    });
    analysis.nested(|analysis| cmd::run(analysis, unquoted.as_deref().unwrap_or(tail), cwd));
}

fn judge_powershell(analysis: &mut Analysis<'_>, name: &str, words: &[String], cwd: &Cwd) {
    let mut rest = words;
    let script = loop {
        let Some((first, after)) = rest.split_first() else {
            break None;
        };
        let Some(given) = first.strip_prefix(['-', '/']).map(str::to_ascii_lowercase) else {
            // To PowerShell 7, an operand is a file.
            break (name == "powershell").then(|| rest.join(" "));
        };
        let is = |full: &str, shortest: usize| given.len() >= shortest && full.starts_with(&given);
        rest = after;
        if is("command", 1) {
            break Some(rest.join(" "));
        } else if is("encodedcommand", 1) || given == "ec" {
            break rest
                .split_first()
                .and_then(|(encoded, more)| decoded(encoded).filter(|_| more.is_empty()));
        } else if is("file", 1) {
            break None;
        } else if is("executionpolicy", 2) || given == "ep" {
            rest = rest.get(1..).unwrap_or_default();
        } else if !(is("noprofile", 3) || is("nologo", 3) || is("noninteractive", 4)) {
            analysis.report_opaque(OpaqueReason::UnknownOption);
            rest = rest
                .get(usize::from(is("windowstyle", 1))..)
                .unwrap_or_default();
        }
    };
    match script {
        Some(script) => drop(
            analysis
                .nested(|analysis| powershell::run(analysis, &script.replace(GAP, "${_}"), cwd)),
        ),
        None => analysis.report_unread_code(),
    }
}

fn decoded(encoded: &str) -> Option<String> {
    let bytes = BASE64_STANDARD.decode(encoded).ok()?;
    let (units, []) = bytes.as_chunks() else {
        return None;
    };
    String::from_utf16(
        &units
            .iter()
            .copied()
            .map(u16::from_le_bytes)
            .collect::<Vec<_>>(),
    )
    .ok()
}

struct LinuxCommand<'t> {
    line: &'t str,
    skips_shell: bool,
    as_root: bool,
}

fn linux_command(mut tail: &str) -> Option<LinuxCommand<'_>> {
    let mut as_root = false;
    loop {
        let (word, rest) = first_word(tail);
        tail = match word {
            "-d" | "--distribution" | "-u" | "--user" => {
                let (value, rest) = first_word(rest);
                as_root |= is_listed("-u --user", word);
                Some(rest).filter(|_| !value.contains('"'))?
            }
            "--" | "-e" | "--exec" => {
                return Some(LinuxCommand {
                    line: rest,
                    skips_shell: word != "--",
                    as_root,
                });
            }
            _ if word.is_empty() || word.starts_with(['-', '"', '~']) => return None,
            _ => {
                return Some(LinuxCommand {
                    line: tail,
                    skips_shell: false,
                    as_root,
                });
            }
        };
    }
}

fn judge_wsl(analysis: &mut Analysis<'_>, command: LinuxCommand<'_>, cwd: &Cwd) {
    if command.as_root {
        analysis.report(Finding::Escalation);
    }
    let words: Vec<Value> = WindowsCommandLine::split(command.line)
        .unwrap_or_default()
        .iter()
        .map(|it| Value::text(it))
        .collect();
    analysis.on_system(Os::Linux, cwd, |analysis, cwd| {
        match ProgramCall::of(&words, cwd, &PipeContent::Terminal) {
            Some(call) if command.skips_shell => drop(super::judge(analysis, call)),
            Some(_) => bash::run_child(
                analysis,
                &command.line.replace(GAP, "${_}"),
                Dialect::Bash,
                &[],
                cwd,
            ),
            None => analysis.report_unread_code(),
        }
    });
}

/// It puts each name into its command between quotes, which is safe only while the command has none
/// of its own.
fn judge_forfiles(analysis: &mut Analysis<'_>, words: &[String], cwd: &Cwd) {
    let words: Vec<String> = words.iter().map(|word| word.to_ascii_lowercase()).collect();
    let mut folder = ".";
    for (switch, value) in words
        .iter()
        .zip(words.iter().skip(1).map(Some).chain([None]))
    {
        match (switch.strip_prefix(['/', '-']), value) {
            (Some("p"), Some(value)) => folder = value,
            (Some("c"), Some(line)) => {
                // This is how it spells a tab.
                let line = line.replace("0x09", " ");
                // `0x22` is a quote too, and any other program would lose its first argument.
                if line.contains(['"', '^', '%'])
                    || line.contains("0x")
                    || !line.starts_with("cmd /c ")
                {
                    analysis.report_unread_code();
                }
                let found = format!(
                    "\"{}\\*\"",
                    analysis
                        .cwd_after_cd(cwd, &Value::text(folder))
                        .candidates()
                        .map_or(GAP.into(), |it| it[0].to_string())
                );
                let names = ["@path", "@relpath", "@file", "@fname", "@ext"];
                let line = names
                    .iter()
                    .fold(line, |line, name| line.replace(name, &found));
                let (program, tail) = first_word(&line);
                // It runs in the folder of each file, where a name alone could be any file.
                if !tail.strip_prefix(" /c ").is_some_and(only_echoes)
                    || tail.contains(['&', '|', '<'])
                {
                    analysis.report_opaque(OpaqueReason::UnknownValue);
                }
                analysis.nested(|analysis| {
                    launch(
                        analysis,
                        &Value::text(program),
                        tail,
                        &Cwd::unknown(),
                        &PipeContent::Unknown,
                    )
                });
            }
            (Some(other), _) if other.starts_with('c') => analysis.report_unread_code(),
            _ => {}
        }
    }
}

/// Whether the command is `echo`, perhaps behind tests of a file's size or kind. A name could not
/// be tested safely.
fn only_echoes(command: &str) -> bool {
    let is_plain = |operand: &&str| {
        is_listed("@fsize @isdir true false", operand)
            || operand.bytes().all(|byte| byte.is_ascii_digit())
    };
    let spaced = command.replace("==", " equ ");
    let words: Vec<&str> = spaced.split(' ').filter(|word| !word.is_empty()).collect();
    let mut rest = &words[..];
    while let ["if", test @ ..] = rest {
        let test = test.strip_prefix(&["/i"]).unwrap_or(test);
        rest = match test.strip_prefix(&["not"]).unwrap_or(test) {
            [left, _, right, after @ ..] if is_plain(left) && is_plain(right) => after,
            _ => return false,
        };
    }
    matches!(rest, ["echo", _, ..])
}

/// These are never allowed. Their text is read only to name the danger in it.
pub fn look_into_cmdlet(analysis: &mut Analysis<'_>, name: &str, call: ProgramCall<'_>) {
    let operands = call
        .arguments
        .iter()
        .filter(|argument| !argument.head().starts_with('-'));
    let mut texts = operands
        .map(|it| it.spelled_with("*"))
        .map(|it| it.strip_prefix("./").unwrap_or(&it).to_owned());
    let Some(first) = texts.next() else { return };
    let rest = texts.collect::<Vec<_>>().join(" ");
    analysis.nested(|analysis| match name {
        "invoke-expression" => powershell::run(analysis, &first, call.cwd),
        "start-process" => launch(
            analysis,
            &Value::text(&first),
            &rest,
            call.cwd,
            &PipeContent::Unknown,
        ),
        _ => {}
    });
}
