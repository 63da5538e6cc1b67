//! Judges a cmdlet, a command built into cmd, or a program that Windows starts, each by its own
//! table.

use super::names::ProgramKey;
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
const PORTABLE: &str = "git docker podman ollama go cargo rustc rustup dotnet java node deno bun \
    uv rg fd dust gdu jq du df grep head tail wc ccache sccache dua duf diskus pdu erd eza lsd \
    fclones jdupes git-sizer";
/// More portable programs. These may be batch files, whose arguments cmd parses again.
const PORTABLE_SCRIPTS: &str = "npm pnpm yarn pip pip3 python python3 pipx poetry conda mamba \
    micromamba gem composer code nvm fnm volta pyenv hf huggingface-cli";
/// Windows programs whose names, in Git Bash, mean the POSIX programs.
const ALSO_POSIX: &str = "find sort tree more timeout whoami hostname shutdown expand";

const SYSTEM_FOLDERS: &[&str] = &[
    r"c:\windows\system32",
    r"c:\windows",
    r"c:\windows\system32\wbem",
];

/// Whether `name`, in lower case, has a cmdlet's form, and is not a program that happens to.
pub fn is_cmdlet(name: &str) -> bool {
    const VERBS: &str = "get set new remove clear add move copy rename test select sort group \
        measure where foreach format out write convert convertto convertfrom compare join split \
        resolve import export invoke start stop restart enable disable install uninstall update \
        push pop tee optimize initialize resize reset repair mount dismount compress expand \
        register unregister delete";
    name.split_once('-').is_some_and(|(verb, noun)| {
        is_listed(VERBS, verb) && noun.bytes().all(|byte| byte.is_ascii_alphanumeric())
    })
}

/// Judges a call of the cmdlet `name`, and returns its arguments when a row allows it.
pub fn judge_cmdlet<'v>(
    analysis: &mut Analysis<'_>,
    name: &str,
    call: ProgramCall<'v>,
) -> Option<Scanned<'v>> {
    if !analysis.afford_call(call) {
        return None;
    }
    if let Some((scanned, _)) =
        judge_by_rows(analysis, name, call, table::cmdlets(), table::CMDLET_HARMS)
    {
        return Some(scanned);
    }
    foreign_shells::look_into_cmdlet(analysis, name, call);
    report_harm_of_verb(analysis, name);
    None
}

/// Names what a blocked cmdlet would have done, going by its verb.
fn report_harm_of_verb(analysis: &mut Analysis<'_>, name: &str) {
    let verb = name.split_once('-').map_or(name, |(verb, _)| verb);
    if matches!(verb, "install" | "uninstall") {
        return analysis.report(Finding::Install);
    }
    let key = ProgramKey::of(name);
    let has_own_row = table::CMDLET_HARMS.iter().any(|harm| harm.names.has(key));
    if !has_own_row && is_listed(table::CHANGING_VERBS, verb) {
        analysis.report(Finding::Changes);
    }
}

pub fn is_cmd_builtin(name: &str) -> bool {
    table::knows(table::CMD_BUILTINS, table::CMD_BUILTIN_HARMS, name)
}

pub fn judge_cmd_builtin(analysis: &mut Analysis<'_>, name: &str, call: ProgramCall<'_>) {
    if analysis.afford_call(call) {
        let readers = table::CMD_BUILTINS.iter();
        judge_by_rows(analysis, name, call, readers, table::CMD_BUILTIN_HARMS);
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
    let name = identify(analysis, program);
    let words = split_command_line(analysis, &name, tail);
    if foreign_shells::judge(analysis, &name, tail, &words, cwd) {
        return;
    }

    let is_native = is_windows_program(&name);
    let call = ProgramCall {
        program: &Value::text(&name),
        arguments: &arguments_of(&name, is_native, tail, &words),
        cwd,
        input,
    };
    if !is_native {
        judge_portable(analysis, &name, tail, call);
    } else if analysis.afford_call(call) {
        let readers = table::WINDOWS.iter();
        judge_by_rows(analysis, &name, call, readers, table::WINDOWS_HARMS);
    }
}

/// Returns the program's usual name. It blocks a program that is not known, or is run from an
/// unusual folder.
fn identify(analysis: &mut Analysis<'_>, program: &Value) -> String {
    let spelled = program
        .spelled_with("?")
        .to_ascii_lowercase()
        .replace('/', "\\");
    if program.literal().is_none() {
        analysis.report_opaque(OpaqueReason::UnknownValue);
    } else if let Some((folder, _)) = spelled.rsplit_once('\\')
        && !SYSTEM_FOLDERS.contains(&folder)
    {
        analysis.report_unread_code();
    }
    usual_name(&spelled, Os::Windows)
}

/// Splits `tail` into words. Where that cannot be done with certainty, it blocks the call and
/// guesses.
fn split_command_line(analysis: &mut Analysis<'_>, name: &str, tail: &str) -> Vec<String> {
    if let Some(words) = WindowsCommandLine::split(tail) {
        return words;
    }
    // cmd reads its own line, so how other programs would split it does not matter.
    if name != "cmd" {
        analysis.report_opaque(OpaqueReason::Unsupported);
    }
    let unquoted = tail.replace('"', "");
    unquoted.split_whitespace().map(String::from).collect()
}

/// Returns the arguments that the program `name` would make of `words`.
fn arguments_of(name: &str, is_native: bool, tail: &str, words: &[String]) -> Vec<Value> {
    // A wildcard may stand for the names that a loop found, and one of those could be a verb.
    if name == "wmic" && !tail.contains([GAP, '*', '?']) {
        return words.iter().flat_map(|word| wmic_words(word)).collect();
    }

    // What `find` looks for is text, in which a colon names no drive.
    let sought_at = if name == "find" && !tail.contains(GAP) {
        words.iter().position(|word| !word.starts_with(['/', '-']))
    } else {
        None
    };
    let mut arguments = Vec::with_capacity(words.len());
    for (index, word) in words.iter().enumerate() {
        let is_text = !is_native || sought_at == Some(index);
        let argument = if word.contains(GAP) {
            // It may hold a quote, and so be any arguments at all.
            Value::unknown_words()
        } else if is_text && !word.contains(['*', '?']) {
            Value::text(word)
        } else {
            pattern(&Value::text(word))
        };
        arguments.push(argument);
    }
    arguments
}

/// Judges a program that is not Windows's own by the POSIX tables, and blocks it unless those hold
/// on Windows too.
fn judge_portable(analysis: &mut Analysis<'_>, name: &str, tail: &str, call: ProgramCall<'_>) {
    super::judge(analysis, call);
    if is_listed(PORTABLE_SCRIPTS, name) {
        if tail.contains(['&', '|', '<', '>', '^', '%', '!', '(', ')', GAP]) {
            analysis.report_opaque(OpaqueReason::UnknownValue);
        }
    } else if !is_listed(PORTABLE, name) {
        analysis.report_opaque(OpaqueReason::UnknownProgram);
    }
}

/// Splits a word as wmic does. It takes no paths, and starts a switch at any slash, as in
/// `list/format:value`.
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

/// Judges a call from Git Bash or WSL if it is to one of Windows's own programs, and returns
/// whether it was.
pub fn judge_from_posix(analysis: &mut Analysis<'_>, name: &str, call: ProgramCall<'_>) -> bool {
    let os = analysis.setting.machine.os();
    let is_reachable = match os {
        Os::Windows => !is_listed(ALSO_POSIX, name),
        Os::Linux => call.program.head().to_ascii_lowercase().ends_with(".exe"),
        Os::Macos => false,
    };
    if !is_reachable || !is_windows_program(name) {
        return false;
    }

    let arguments: Vec<Value> = if os == Os::Windows {
        call.arguments
            .iter()
            .map(|argument| as_git_bash_passes(analysis, argument))
            .collect()
    } else {
        call.arguments.to_vec()
    };
    let line = match name {
        "powershell" | "pwsh" => WindowsCommandLine::escape(&arguments),
        _ => WindowsCommandLine::join(&arguments),
    };
    if line.is_ambiguous {
        analysis.report_opaque(OpaqueReason::Unsupported);
    }
    analysis.on_system(Os::Windows, call.cwd, |analysis, cwd| {
        launch(analysis, call.program, &line.text, cwd, call.input)
    });
    true
}

/// Returns an argument as Git Bash hands it to a Windows program, which turns `//c` into `/c`.
///
/// It also rewrites whatever else looks like a path, as `/c` to `C:\`. That is not followed, and
/// blocks the call.
fn as_git_bash_passes(analysis: &mut Analysis<'_>, argument: &Value) -> Value {
    match argument.head().as_bytes() {
        [b'/', b'/', rest @ ..] if !rest.contains(&b'/') => return argument.after(1),
        [b'/', ..] => analysis.report_opaque(OpaqueReason::Unsupported),
        _ => {}
    }
    argument.clone()
}
