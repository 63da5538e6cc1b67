//! Judges the programs that take a POSIX shell's script as text, such as `bash -c` and `eval`.

use super::options::{Grammar, scan};
use super::wrapper::after_flags;
use crate::shell::analysis::Analysis;
use crate::shell::bash::{self, Dialect};
use crate::shell::call::{PipeContent, ProgramCall};
use crate::shell::value::Value;
use crate::verdict::{Finding, OpaqueReason};

/// The flags that a shell may be given. `-l` is among them because hosts start their own shell with
/// it.
const FLAGS: &str = "-c -e -u -l --login --noprofile --norc";

/// Judges `bash -c SCRIPT NAME ARGUMENT...` by its script. A shell that is started in any other way
/// is blocked.
pub fn judge(analysis: &mut Analysis<'_>, shell: &str, call: ProgramCall<'_>) {
    let dialect = match shell {
        "bash" | "zsh" => Dialect::Bash,
        "sh" | "dash" => Dialect::Posix,
        _ => {
            analysis.report_opaque(OpaqueReason::OtherShell);
            Dialect::Bash
        }
    };

    let takes_text = match scan(Grammar::leading(FLAGS), call.arguments) {
        Ok(scanned) => scanned.has("-c"),
        Err(_) => call
            .arguments
            .iter()
            .any(|argument| argument.head().starts_with('-') && argument.head().ends_with('c')),
    };
    if takes_text
        && let Some((script, arguments)) =
            after_flags(analysis, FLAGS, call.arguments).split_first()
    {
        return run(analysis, script, dialect, arguments, call);
    }

    analysis.report_unread_code();
    if let PipeContent::Probably(script) = call.input {
        run(analysis, &Value::text(script), dialect, &[], call);
    }
}

/// Blocks a program such as `eval` or `watch`. Its text is read only to name the danger in it.
pub fn judge_text_runner(analysis: &mut Analysis<'_>, name: &str, call: ProgramCall<'_>) {
    let mut words = call.arguments;
    let mut ending = "";
    match name {
        "su" | "runuser" => {
            analysis.report(Finding::Escalation);
            let starts_command = |word: &Value| {
                ["-c", "-lc", "--command", "--"]
                    .iter()
                    .any(|flag| word.is(flag))
            };
            words = words
                .iter()
                .position(starts_command)
                .map_or(&[], |flag| &words[flag + 1..]);
        }
        "watch" => words = after_flags(analysis, "-n= --interval= -d -t", words),
        "parallel" => {
            words = after_flags(analysis, "-0 -j= -n= -X -m", words);
            ending = " $_";
        }
        _ => {}
    }

    let script = words.iter().fold(Value::default(), |script, word| {
        script.then_all(word).then_text(" ")
    });
    run(
        analysis,
        &script.then_text(ending),
        Dialect::Bash,
        &[],
        call,
    );
    analysis.report_opaque(OpaqueReason::Interpreter);
}

fn run(
    analysis: &mut Analysis<'_>,
    script: &Value,
    dialect: Dialect,
    arguments: &[Value],
    call: ProgramCall<'_>,
) {
    // What is spliced into a script is code, though it was meant as a file's name.
    if script.literal().is_none() {
        analysis.report_unread_code();
    }
    let text = script.spelled_with("${_}");
    bash::run_child(analysis, &text, dialect, arguments, call.cwd);
}
