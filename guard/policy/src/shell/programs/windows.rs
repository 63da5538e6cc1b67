//! Finds the rows for a cmdlet, a command built into cmd, or a program that Windows starts.

use super::names::Key;
use super::options::{Scanned, is_listed};
use super::{foreign_shells, judge_by_rows, table, usual_name};
use crate::path::Os;
use crate::shell::analysis::Analysis;
use crate::shell::call::{Cwd, PipeContent, ProgramCall};
use crate::shell::value::Value;
use crate::shell::windows::{GAP, WindowsCommandLine, pattern};
use crate::verdict::{Finding, OpaqueReason};

/// What a cmdlet's script block is lowered to, once it has been judged.
pub const SCRIPT_BLOCK: &str = "{}";

/// Programs that take the same arguments on Windows as elsewhere. Under another name from the POSIX
/// tables, such as `expand`, Windows may have a program that does something else.
const PORTABLE: &str = "git docker podman ollama go cargo rustc rustup dotnet java node deno bun uv rg fd dust gdu jq \
    du df grep head tail wc ccache sccache dua duf diskus pdu erd eza lsd fclones jdupes git-sizer";
/// The same, but these may be batch files, whose arguments cmd parses again.
const PORTABLE_SCRIPTS: &str = "npm pnpm yarn pip pip3 python python3 pipx poetry conda mamba micromamba gem composer \
    code nvm fnm volta pyenv hf huggingface-cli";
/// In Git Bash these are the POSIX programs.
const ALSO_POSIX: &str = "find sort tree more timeout whoami hostname shutdown expand";

const SYSTEM_FOLDERS: &[&str] = &[
    r"c:\windows\system32",
    r"c:\windows",
    r"c:\windows\system32\wbem",
];

/// Whether `name`, in lower case, has a cmdlet's form, and is not a program that happens to.
pub fn is_cmdlet(name: &str) -> bool {
    const VERBS: &str = "get set new remove clear add move copy rename test select sort group measure where foreach \
        format out write convert convertto convertfrom compare join split resolve import export invoke start stop \
        restart enable disable install uninstall update push pop tee optimize initialize resize reset repair mount \
        dismount compress expand register unregister delete";
    name.split_once('-').is_some_and(|(verb, noun)| {
        is_listed(VERBS, verb) && noun.bytes().all(|it| it.is_ascii_alphanumeric())
    })
}

/// Returns the cmdlet's arguments, when it is one that only reads.
pub fn judge_cmdlet<'v>(
    analysis: &mut Analysis<'_>,
    name: &str,
    call: ProgramCall<'v>,
) -> Option<Scanned<'v>> {
    if !analysis.afford_call(call) {
        return None;
    }
    let accepted = judge_by_rows(analysis, name, call, table::cmdlets(), table::CMDLET_HARMS);
    if accepted.is_none() {
        foreign_shells::look_into_cmdlet(analysis, name, call);
        match name.split_once('-').map_or(name, |(verb, _)| verb) {
            "install" | "uninstall" => analysis.report(Finding::Install),
            _ if table::CMDLET_HARMS
                .iter()
                .any(|harm| harm.names.has(Key::of(name))) => {}
            verb if is_listed(table::CHANGING_VERBS, verb) => analysis.report(Finding::Changes),
            _ => {}
        }
    }
    accepted.map(|(scanned, _)| scanned)
}

pub fn is_cmd_builtin(name: &str) -> bool {
    table::knows(table::CMD_BUILTINS, table::CMD_BUILTIN_HARMS, name)
}

pub fn judge_cmd_builtin(analysis: &mut Analysis<'_>, name: &str, call: ProgramCall<'_>) {
    if analysis.afford_call(call) {
        judge_by_rows(
            analysis,
            name,
            call,
            table::CMD_BUILTINS.iter(),
            table::CMD_BUILTIN_HARMS,
        );
    }
}

fn is_windows_program(name: &str) -> bool {
    is_listed("cmd powershell pwsh wsl forfiles", name)
        || table::knows(table::WINDOWS, table::WINDOWS_HARMS, name)
}

/// Judges `program`, started on Windows with the command line `tail`.
pub fn launch(
    analysis: &mut Analysis<'_>,
    program: &Value,
    tail: &str,
    cwd: &Cwd,
    input: &PipeContent,
) {
    if !analysis.afford(tail.len() * 8) {
        return;
    }
    let spelled = program
        .spelled_with("?")
        .to_ascii_lowercase()
        .replace('/', "\\");
    let name = usual_name(&spelled, Os::Windows);
    match spelled.rsplit_once('\\') {
        _ if program.literal().is_none() => analysis.report_opaque(OpaqueReason::UnknownValue),
        Some((folder, _)) if !SYSTEM_FOLDERS.contains(&folder) => analysis.report_unread_code(),
        _ => {}
    }
    let words = WindowsCommandLine::split(tail).unwrap_or_else(|| {
        // cmd reads its own line, and has no such rule.
        if name != "cmd" {
            analysis.report_opaque(OpaqueReason::Unsupported);
        }
        tail.replace('"', "")
            .split_whitespace()
            .map(String::from)
            .collect()
    });
    if foreign_shells::judge(analysis, &name, tail, &words, cwd) {
        return;
    }
    let is_native = is_windows_program(&name);
    let argument = |word: &String| match word {
        // It may hold a quote, and so be any arguments at all.
        _ if word.contains(GAP) => Value::unknown_words(),
        _ if !is_native && !word.contains(['*', '?']) => Value::text(word),
        _ => pattern(&Value::text(word)),
    };
    let program = Value::text(&name);
    let arguments: Vec<Value> = match name.as_str() {
        // A wildcard may stand for the names that a loop found, and one of those could be a verb.
        "wmic" if !tail.contains([GAP, '*', '?']) => {
            words.iter().flat_map(|word| wmic_words(word)).collect()
        }
        "find" if !tail.contains(GAP) => {
            // What it looks for is text, in which a colon names no drive.
            let sought = words.iter().position(|word| !word.starts_with(['/', '-']));
            let read = |(at, word): (usize, &String)| {
                if Some(at) == sought && !word.contains(['*', '?']) {
                    Value::text(word)
                } else {
                    argument(word)
                }
            };
            words.iter().enumerate().map(read).collect()
        }
        _ => words.iter().map(argument).collect(),
    };
    let call = ProgramCall {
        program: &program,
        arguments: &arguments,
        cwd,
        input,
    };
    if is_native {
        if analysis.afford_call(call) {
            judge_by_rows(
                analysis,
                &name,
                call,
                table::WINDOWS.iter(),
                table::WINDOWS_HARMS,
            );
        }
        return;
    }
    super::judge(analysis, call);
    if is_listed(PORTABLE_SCRIPTS, &name)
        && tail.contains(['&', '|', '<', '>', '^', '%', '!', '(', ')', GAP])
    {
        analysis.report_opaque(OpaqueReason::UnknownValue);
    } else if !is_listed(PORTABLE_SCRIPTS, &name) && !is_listed(PORTABLE, &name) {
        analysis.report_opaque(OpaqueReason::UnknownProgram);
    }
}

/// wmic takes no paths, and starts a switch at any slash, as in `list/format:value`.
fn wmic_words(word: &str) -> Vec<Value> {
    let mut parts = word.split('/');
    let operand = parts
        .next()
        .filter(|operand| !operand.is_empty())
        .map(Value::text);
    operand
        .into_iter()
        .chain(parts.map(|switch| Value::text("/").then_text(switch)))
        .collect()
}

/// Judges a call from Git Bash or WSL, if it is to one of Windows's own programs.
pub fn judge_from_posix(analysis: &mut Analysis<'_>, name: &str, call: ProgramCall<'_>) -> bool {
    let os = analysis.setting.machine.os();
    let is_exe = call.program.head().to_ascii_lowercase().ends_with(".exe");
    let is_reachable =
        (os == Os::Windows && !is_listed(ALSO_POSIX, name)) || (os == Os::Linux && is_exe);
    if !is_reachable || !is_windows_program(name) {
        return false;
    }
    // Git Bash rewrites what looks like a path: `/c` becomes `C:\`, and `//c` becomes `/c`.
    let converted = call
        .arguments
        .iter()
        .map(|argument| match argument.head().as_bytes() {
            [b'/', b'/', rest @ ..] if os == Os::Windows && !rest.contains(&b'/') => {
                argument.after(1)
            }
            [b'/', ..] if os == Os::Windows => {
                analysis.report_opaque(OpaqueReason::Unsupported);
                argument.clone()
            }
            _ => argument.clone(),
        });
    let converted: Vec<Value> = converted.collect();
    let line = match name {
        "powershell" | "pwsh" => WindowsCommandLine::escape(&converted),
        _ => WindowsCommandLine::join(&converted),
    };
    if line.is_ambiguous {
        analysis.report_opaque(OpaqueReason::Unsupported);
    }
    analysis.on_system(Os::Windows, call.cwd, |analysis, cwd| {
        launch(analysis, call.program, &line.text, cwd, call.input)
    });
    true
}
