//! Judges the programs that hand their command line to cmd, PowerShell or a Linux shell, by
//! following it into that shell.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::forfiles;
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

/// Judges the call if `name` is such a program, and returns whether it was.
///
/// `tail` is the command line after the program's name, and `words` is the same, split into
/// arguments.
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
        "forfiles" => forfiles::judge(analysis, words, cwd),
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

/// Splits `text` after its first word. The rest keeps its leading blanks.
pub fn first_word(text: &str) -> (&str, &str) {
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

    let unquoted = without_outer_quotes(tail);
    analysis.nested(|analysis| cmd::run(analysis, unquoted.as_deref().unwrap_or(tail), cwd));
}

/// Drops the first quote and the last, as `cmd /c` does with a script that starts with one.
///
/// cmd keeps them when they are around a program's path, but such a call is never allowed.
fn without_outer_quotes(script: &str) -> Option<String> {
    let rest = script.strip_prefix('"')?;
    let (inside, after) = rest.rsplit_once('"').unwrap_or((rest, ""));
    Some([inside, after].concat())
}

fn judge_powershell(analysis: &mut Analysis<'_>, name: &str, words: &[String], cwd: &Cwd) {
    let Some(script) = powershell_script(analysis, name, words) else {
        return analysis.report_unread_code();
    };
    analysis.nested(|analysis| powershell::run(analysis, &script.replace(GAP, "${_}"), cwd));
}

/// Reads PowerShell's own flags, and returns the script that follows them. Returns `None` when the
/// script is in a file or cannot be read.
fn powershell_script(analysis: &mut Analysis<'_>, name: &str, words: &[String]) -> Option<String> {
    let mut rest = words;
    loop {
        let (first, after) = rest.split_first()?;
        let Some(given) = first.strip_prefix(['-', '/']).map(str::to_ascii_lowercase) else {
            // To PowerShell 7, an operand is a file.
            return (name == "powershell").then(|| rest.join(" "));
        };
        let is = |full: &str, shortest: usize| given.len() >= shortest && full.starts_with(&given);
        let after_value = after.get(1..).unwrap_or_default();

        if is("command", 1) {
            return Some(after.join(" "));
        } else if is("encodedcommand", 1) || given == "ec" {
            let [encoded] = after else { return None };
            return decoded(encoded);
        } else if is("file", 1) {
            return None;
        } else if is("executionpolicy", 2) || given == "ep" {
            rest = after_value;
        } else if is("noprofile", 3) || is("nologo", 3) || is("noninteractive", 4) {
            rest = after;
        } else {
            analysis.report_opaque(OpaqueReason::UnknownOption);
            rest = if is("windowstyle", 1) {
                after_value
            } else {
                after
            };
        }
    }
}

/// Decodes the value of `-EncodedCommand`, which is UTF-16 in base64.
fn decoded(encoded: &str) -> Option<String> {
    let bytes = BASE64_STANDARD.decode(encoded).ok()?;
    let (pairs, []) = bytes.as_chunks() else {
        return None;
    };
    let units: Vec<u16> = pairs.iter().copied().map(u16::from_le_bytes).collect();
    String::from_utf16(&units).ok()
}

/// What `wsl` is asked to run.
struct LinuxCommand<'t> {
    line: &'t str,
    /// Whether the program is started directly, with no shell to read `line`.
    skips_shell: bool,
    /// Whether a user is named, who may be root.
    as_root: bool,
}

/// Reads the flags of `wsl`, and returns the command after them, if there is one.
fn linux_command(mut tail: &str) -> Option<LinuxCommand<'_>> {
    let mut as_root = false;
    loop {
        let (word, rest) = first_word(tail);
        tail = match word {
            "-d" | "--distribution" | "-u" | "--user" => {
                let (value, rest) = first_word(rest);
                as_root |= is_listed("-u --user", word);
                if value.contains('"') {
                    return None;
                }
                rest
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
    let words = WindowsCommandLine::split(command.line).unwrap_or_default();
    let words: Vec<Value> = words.iter().map(|word| Value::text(word)).collect();

    analysis.on_system(Os::Linux, cwd, |analysis, cwd| {
        let Some(call) = ProgramCall::of(&words, cwd, &PipeContent::Terminal) else {
            return analysis.report_unread_code();
        };
        if command.skips_shell {
            super::judge(analysis, call);
        } else {
            let script = command.line.replace(GAP, "${_}");
            bash::run_child(analysis, &script, Dialect::Bash, &[], cwd);
        }
    });
}

/// Reads the text that a blocked `Invoke-Expression` or `Start-Process` would run, only to name the
/// danger in it.
pub fn look_into_cmdlet(analysis: &mut Analysis<'_>, name: &str, call: ProgramCall<'_>) {
    let mut texts = call
        .arguments
        .iter()
        .filter(|argument| !argument.head().starts_with('-'))
        .map(|operand| operand.spelled_with("*"))
        .map(|text| text.strip_prefix("./").unwrap_or(&text).to_owned());
    let Some(first) = texts.next() else { return };
    let rest = texts.collect::<Vec<_>>().join(" ");

    analysis.nested(|analysis| match name {
        "invoke-expression" => powershell::run(analysis, &first, call.cwd),
        "start-process" => {
            let program = Value::text(&first);
            launch(analysis, &program, &rest, call.cwd, &PipeContent::Unknown);
        }
        _ => {}
    });
}
