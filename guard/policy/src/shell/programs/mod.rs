//! The policy on one call, whichever shell it came from.
//!
//! A call is allowed only by a [`reader::Reader`] that accepts every argument, or by being a
//! wrapper around calls that are. The table of [`harm`]s allows nothing: it gives a blocked call
//! its true name.

mod awk;
pub mod environment;
mod exposure;
mod find;
mod foreign_shells;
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

/// A program anywhere else, such as `./ls`, is not the one that the table describes.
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
    match spelled.rsplit_once('/') {
        _ if call.program.literal().is_none() => analysis.report_opaque(OpaqueReason::UnknownValue),
        Some((folder, _)) if !SYSTEM_FOLDERS.contains(&folder) => analysis.report_unread_code(),
        // `sort.exe` is not `sort`, though `rm.exe` is as bad as `rm`.
        split if !is_spelled_as_listed(split.map_or(&*spelled, |(_, file)| file), &name) => {
            return judge_unfamiliar(analysis, &name, call);
        }
        _ => {}
    }
    judge_as(analysis, &name, call)
}

/// A few programs, such as `GetFileInfo`, have capitals in their own name.
fn is_spelled_as_listed(file: &str, name: &str) -> bool {
    let is_listed = || table::readers().any(|reader| reader.names.has(names::Key::of(file)));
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

fn judge_unfamiliar(analysis: &mut Analysis<'_>, name: &str, call: ProgramCall<'_>) -> PipeContent {
    judge_as(analysis, name, call);
    analysis.report_opaque(OpaqueReason::UnknownProgram);
    PipeContent::Unknown
}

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
        "pwsh" => {
            let words: Vec<String> = call
                .arguments
                .iter()
                .map(|it| it.spelled_with(&GAP.to_string()))
                .collect();
            foreign_shells::judge(analysis, name, &words.concat(), &words, call.cwd);
        }
        "eval" | "watch" | "trap" | "su" | "runuser" | "parallel" => {
            shells::judge_text_runner(analysis, name, call)
        }
        _ => return judge_by_table(analysis, name, call),
    }
    PipeContent::Unknown
}

fn leads_into_process(program: &str, path: &Value) -> bool {
    let spelled = path.spelled_with("*");
    match spelled
        .split('/')
        .filter(|name| !name.is_empty())
        .collect::<Vec<_>>()[..]
    {
        ["proc"] | ["proc", "*"] => program == "find",
        [
            "proc",
            process,
            "fd" | "fdinfo" | "cwd" | "exe" | "maps" | "map_files" | "io",
            ..,
        ] => process != "self",
        _ => false,
    }
}

fn judge_by_table(analysis: &mut Analysis<'_>, name: &str, call: ProgramCall<'_>) -> PipeContent {
    let key = names::Key::of(name);
    let is_read =
        || table::readers().any(|reader| reader.names.has(key) && reader.accept(call).is_ok());
    match table::WRAPPERS
        .iter()
        .find(|wrapper| wrapper.names.has(key))
    {
        Some(wrapper) if !is_read() => wrapper.judge(analysis, call),
        _ => judge_by_rows(analysis, name, call, table::readers(), table::HARMS)
            .map_or(PipeContent::Unknown, |(_, it)| it),
    }
}

/// When a reader accepts the call, returns its arguments and what is known of its output. Otherwise
/// it is blocked.
fn judge_by_rows<'v>(
    analysis: &mut Analysis<'_>,
    name: &str,
    call: ProgramCall<'v>,
    readers: impl Iterator<Item = &'static Reader>,
    harms: &[Harm],
) -> Option<(Scanned<'v>, PipeContent)> {
    let key = names::Key::of(name);
    let rows: Vec<&Reader> = readers.filter(|reader| reader.names.has(key)).collect();
    let mut objection = None;
    for reader in &rows {
        match reader.accept(call) {
            Ok(accepted) => {
                steering::check(
                    analysis,
                    call.cwd,
                    needs::of(name).map_or("", |needs| needs.pins),
                );
                let output = reader.judge(analysis, call, &accepted);
                return Some((accepted, output));
            }
            Err(why) if objection.is_none() || why != OpaqueReason::UnknownOption => {
                objection = Some(why)
            }
            Err(_) => {}
        }
    }
    if harms
        .iter()
        .filter(|harm| harm.names.has(key) && harm.judge(analysis, call))
        .count()
        == 0
    {
        harm::mention_files(analysis, call);
    }
    let finding = Finding::Opaque(objection.unwrap_or(OpaqueReason::UnknownProgram));
    if analysis.is_allowed_so_far() {
        analysis.record(finding, reader::advice::for_call(name, call, &rows));
    }
    None
}

/// The name that the tables would list a program under: `/bin/RM` and `rm.exe` are `rm`, and
/// `pip3.12` is `pip3`.
fn usual_name(spelled: &str, os: Os) -> String {
    let file = spelled.rsplit(['/', '\\']).next().unwrap_or(spelled);
    let name = if os == Os::Linux && !file.ends_with(".exe") {
        file.into()
    } else {
        file.to_ascii_lowercase()
    };
    let is_suffix = |(stem, suffix): &(&str, &str)| {
        matches!(*suffix, "exe" | "com" | "cmd")
            || matches!(*stem, "mkfs" | "fsck" | "pip3" | "python3" | "python2")
    };
    name.split_once('.')
        .filter(is_suffix)
        .map_or(&*name, |(stem, _)| stem)
        .into()
}

#[cfg(test)]
mod tests;
