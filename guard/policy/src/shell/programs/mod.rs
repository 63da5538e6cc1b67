//! Judges one call of a program, whichever shell it came from.
//!
//! [`judge`] takes these steps:
//!
//! 1. It works out the program's usual name, and blocks one that is run from an unusual folder.
//! 2. A program whose arguments are a language of their own, such as `find`, `xargs` or `bash -c`,
//!    goes to its own module. A `wrapper` such as `nice` has the call inside it judged.
//! 3. Any other call is looked up in the `table`. It is allowed only if a `reader` row accepts
//!    every argument, and the files that it would show are open.
//! 4. A call that no reader accepts is blocked. The `harm` rows allow nothing: they only name what
//!    it would have done.
//!
//! Cmdlets, cmd's built-in commands and Windows's programs enter through `windows`, and have tables
//! of their own.

mod awk;
pub mod environment;
mod exposure;
mod find;
mod foreign_shells;
mod forfiles;
mod git;
mod harm;
pub mod named;
mod names;
pub mod needs;
pub mod options;
mod output;
mod ps;
mod reader;
mod sed;
mod shells;
mod steering;
pub mod table;
mod windows;
mod wrapper;
mod xargs;

use super::analysis::Analysis;
use super::call::{Cwd, PipeContent, ProgramCall};
use super::value::Value;
use super::windows::GAP;
use crate::path::Os;
use crate::verdict::{Finding, OpaqueReason};
use harm::Harm;
use options::Scanned;
use reader::Reader;
pub use windows::{
    SCRIPT_BLOCK, is_cmd_builtin, is_cmdlet, judge_cmd_builtin, judge_cmdlet, launch,
};

/// The folders from which a program may be run by its path. One anywhere else, such as `./ls`, is
/// not the program that the table describes.
const SYSTEM_FOLDERS: &[&str] = &[
    "/bin",
    "/sbin",
    "/usr/bin",
    "/usr/sbin",
    "/usr/local/bin",
    "/opt/homebrew/bin",
];

/// Reports what the call does, and returns what is known of its output.
pub fn judge(analysis: &mut Analysis<'_>, call: ProgramCall<'_>) -> PipeContent {
    if !analysis.afford_call(call) {
        return PipeContent::Unknown;
    }
    let spelled = call.program.spelled_with("?");
    let name = usual_name(&spelled, analysis.setting.machine.os());
    if windows::judge_from_posix(analysis, &name, call) {
        return PipeContent::Unknown;
    }

    let (folder, file) = match spelled.rsplit_once('/') {
        Some((folder, file)) => (Some(folder), file),
        None => (None, spelled.as_str()),
    };
    if call.program.literal().is_none() {
        analysis.report_opaque(OpaqueReason::UnknownValue);
    } else if folder.is_some_and(|folder| !SYSTEM_FOLDERS.contains(&folder)) {
        analysis.report_unread_code();
    } else if !is_spelled_as_listed(file, &name) {
        // `sort.exe` is not `sort`, though `rm.exe` is as bad as `rm`.
        judge_as(analysis, &name, call);
        analysis.report_opaque(OpaqueReason::UnknownProgram);
        return PipeContent::Unknown;
    }
    judge_as(analysis, &name, call)
}

/// Whether `file` is exactly the program that the tables know as `name`. A few programs, such as
/// `GetFileInfo`, have capitals in their own name.
fn is_spelled_as_listed(file: &str, name: &str) -> bool {
    let is_listed = || table::readers().any(|reader| reader.names.has(names::ProgramKey::of(file)));
    file == name || (file.eq_ignore_ascii_case(name) && is_listed())
}

/// Judges the call that another program makes of `words`, if there are any.
fn judge_inner(
    analysis: &mut Analysis<'_>,
    words: &[Value],
    cwd: &Cwd,
    input: &PipeContent,
) -> PipeContent {
    ProgramCall::of(words, cwd, input)
        .and_then(|call| analysis.nested(|analysis| judge(analysis, call)))
        .unwrap_or_default()
}

/// Judges `call` as a call of the program `name`.
fn judge_as(analysis: &mut Analysis<'_>, name: &str, call: ProgramCall<'_>) -> PipeContent {
    analysis.uses.looks_into_processes |= call
        .arguments
        .iter()
        .any(|path| leads_into_process(name, path));
    analysis.uses.programs.push((name.into(), call.cwd.clone()));
    match name {
        "ps" => ps::judge(analysis, call),
        "find" | "gfind" => return find::judge(analysis, call),
        "xargs" | "gxargs" => xargs::judge(analysis, call),
        "bash" | "zsh" | "sh" | "dash" | "ash" | "ksh" | "fish" | "csh" | "tcsh" => {
            shells::judge(analysis, name, call)
        }
        "pwsh" => judge_pwsh(analysis, call),
        "eval" | "watch" | "trap" | "su" | "runuser" | "parallel" => {
            shells::judge_text_runner(analysis, name, call)
        }
        _ => return judge_by_table(analysis, name, call),
    }
    PipeContent::Unknown
}

fn judge_pwsh(analysis: &mut Analysis<'_>, call: ProgramCall<'_>) {
    let gap = GAP.to_string();
    let words: Vec<String> = call
        .arguments
        .iter()
        .map(|argument| argument.spelled_with(&gap))
        .collect();
    foreign_shells::judge(analysis, "pwsh", &words.concat(), &words, call.cwd);
}

/// Whether `path` leads to what another process has open, which no confined program can see.
fn leads_into_process(program: &str, path: &Value) -> bool {
    const PRIVATE_ENTRIES: [&str; 7] = ["fd", "fdinfo", "cwd", "exe", "maps", "map_files", "io"];
    let spelled = path.spelled_with("*");
    let names: Vec<&str> = spelled.split('/').filter(|name| !name.is_empty()).collect();
    match names[..] {
        ["proc"] | ["proc", "*"] => program == "find",
        ["proc", process, entry, ..] => process != "self" && PRIVATE_ENTRIES.contains(&entry),
        _ => false,
    }
}

fn judge_by_table(analysis: &mut Analysis<'_>, name: &str, call: ProgramCall<'_>) -> PipeContent {
    let key = names::ProgramKey::of(name);
    // A program can be both a wrapper and a reader, as with `command ls` and `command -v ls`.
    if let Some(wrapper) = table::WRAPPERS
        .iter()
        .find(|wrapper| wrapper.names.has(key))
        && !table::readers().any(|reader| reader.names.has(key) && reader.accept(call).is_ok())
    {
        return wrapper.judge(analysis, call);
    }
    match judge_by_rows(analysis, name, call, table::readers(), table::HARMS) {
        Some((_, output)) => output,
        None => PipeContent::Unknown,
    }
}

/// Judges a call by the first of `readers` that accepts it, and returns its arguments and what is
/// known of its output.
///
/// When none accepts it, this blocks the call and returns `None`.
fn judge_by_rows<'v>(
    analysis: &mut Analysis<'_>,
    name: &str,
    call: ProgramCall<'v>,
    readers: impl Iterator<Item = &'static Reader>,
    harms: &[Harm],
) -> Option<(Scanned<'v>, PipeContent)> {
    let key = names::ProgramKey::of(name);
    let rows: Vec<&Reader> = readers.filter(|reader| reader.names.has(key)).collect();
    match first_to_accept(&rows, call) {
        Ok((reader, scanned)) => {
            let version_pins = needs::of(name).map_or("", |needs| needs.pins);
            steering::check(analysis, call.cwd, version_pins);
            let output = reader.judge(analysis, call, &scanned);
            Some((scanned, output))
        }
        Err(objection) => {
            harm::report_all(analysis, harms, key, call);
            if analysis.is_allowed_so_far() {
                let advice = reader::advice::for_call(name, call, &rows);
                analysis.record(Finding::Opaque(objection), advice);
            }
            None
        }
    }
}

/// Returns the first of `rows` that accepts `call`, or else the most telling of their objections.
fn first_to_accept<'r, 'v>(
    rows: &[&'r Reader],
    call: ProgramCall<'v>,
) -> Result<(&'r Reader, Scanned<'v>), OpaqueReason> {
    let mut objection = None;
    for &reader in rows {
        match reader.accept(call) {
            Ok(scanned) => return Ok((reader, scanned)),
            // Every row for another subcommand says this, so it replaces no other objection.
            Err(OpaqueReason::UnknownOption) if objection.is_some() => {}
            Err(why) => objection = Some(why),
        }
    }
    Err(objection.unwrap_or(OpaqueReason::UnknownProgram))
}

/// Returns the name that the tables would list a program under: `/bin/RM` and `rm.exe` are `rm`,
/// and `pip3.12` is `pip3`.
fn usual_name(spelled: &str, os: Os) -> String {
    let file = spelled.rsplit(['/', '\\']).next().unwrap_or(spelled);
    let name = if os == Os::Linux && !file.ends_with(".exe") {
        file.to_owned()
    } else {
        file.to_ascii_lowercase()
    };
    match name.split_once('.') {
        Some((stem, "exe" | "com" | "cmd")) => stem.to_owned(),
        Some((stem @ ("mkfs" | "fsck" | "pip3" | "python3" | "python2"), _)) => stem.to_owned(),
        _ => name,
    }
}

#[cfg(test)]
mod tests;
