//! `shell`: runs a command that only reads, after the guard has judged it.

use std::time::Duration;

use cleanup_engine::commands::shell::{self, ShellLimits, ShellOutcome, ShellRun};
use cleanup_engine::disk::transcript::{Ending, OutputLimits};
use cleanup_engine::{Error, inert};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments::GivenPath;
use super::{Call, Effect, Tool};
use crate::Exit;
use crate::output::{Output, Reply, Ruling};
use crate::words::{Diagnostic, Lang, say};

/// How much output is kept over MCP. It fits into what the contract allows one result.
const SERVED_BYTES: OutputLimits = OutputLimits {
    output: 8_000,
    errors: 1_500,
};
/// How much output the command line prints. The hosts' own shells hand a model about as much.
const PRINTED_BYTES: OutputLimits = OutputLimits {
    output: 28_000,
    errors: 1_500,
};
const DEFAULT_TIMEOUT_MS: u64 = 110_000;
/// What a confined program prints when the kernel denies it a file or a system call.
const DENIALS: [&str; 3] = ["Permission denied", "Function not implemented", "权限不够"];

#[derive(clap::Args, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ShellArguments {
    command: String,
    #[arg(long, value_name = "DIR")]
    cwd: Option<GivenPath>,
    #[arg(long, value_name = "N")]
    timeout_ms: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ShellOutput {
    exit_code: Option<i32>,
    stdout: String,
    stderr: String,
    truncated: bool,
    timed_out: bool,
    confined: bool,
    notes: Vec<String>,
}

impl Output for ShellOutput {}

impl Tool for ShellArguments {
    const NAME: &str = "shell";
    const EFFECT: Effect = Effect::Reads;
    type Output = ShellOutput;

    fn run(self, call: &mut Call<'_>) -> Result<Reply<ShellOutput>, Error> {
        let lang = call.lang;
        let folder = match &self.cwd {
            Some(cwd) => cwd.absolute(call.environment)?,
            None => call.environment.absolute(".".as_ref())?,
        };

        let outcome = shell::run(call.context(), &self.command, &folder, self.limits(call))?;
        Ok(match outcome {
            ShellOutcome::Ran(run) => transcript_reply(&run, lang),
            ShellOutcome::Stopped(verdict) => {
                let ruling = Ruling::of(&verdict, lang);
                ruling.log(call.environment, &self.command);
                Reply {
                    exit: ruling.exit(),
                    ..Reply::failed(ruling.denial(lang).into())
                }
            }
            ShellOutcome::CannotBeConfined => Reply::failed(Diagnostic::new(
                say!(lang, "shell-unconfinable"),
                say!(lang, "hint-unconfinable"),
            )),
        })
    }
}

impl ShellArguments {
    fn limits(&self, call: &Call<'_>) -> ShellLimits {
        let timeout_ms = self.timeout_ms.map(u64::from).or(call.timeout_ms);
        ShellLimits {
            time: Duration::from_millis(timeout_ms.unwrap_or(DEFAULT_TIMEOUT_MS)),
            bytes: if call.is_served {
                SERVED_BYTES
            } else {
                PRINTED_BYTES
            },
        }
    }
}

fn transcript_reply(run: &ShellRun, lang: Lang) -> Reply<ShellOutput> {
    let transcript = &run.transcript;
    let was_stopped = !matches!(transcript.ending, Ending::Exited(_));
    let stdout = inert_lines(&transcript.output.bytes, was_stopped);
    let stderr = inert_lines(&transcript.errors.bytes, transcript.errors.is_cut);
    let notes = notes(run, &stderr, lang);
    let exit_code = match transcript.ending {
        Ending::Exited(code) => code,
        Ending::OutOfTime | Ending::TooMuchOutput | Ending::Cancelled => None,
    };

    let output = ShellOutput {
        exit_code,
        stdout: stdout.join("\n"),
        stderr: stderr.join("\n"),
        truncated: transcript.output.is_cut,
        timed_out: transcript.ending == Ending::OutOfTime,
        confined: run.is_confined,
        notes: notes.clone(),
    };
    let exit = match exit_code {
        Some(0) => Exit::Done,
        Some(1) | None => Exit::Partly,
        Some(_) => Exit::Nothing,
    };
    Reply {
        exit,
        asides: [stderr, notes].concat(),
        ..Reply::done(output, stdout)
    }
}

/// Says in which ways the output may be incomplete.
fn notes(run: &ShellRun, stderr: &[String], lang: Lang) -> Vec<String> {
    let transcript = &run.transcript;
    let was_denied = stderr
        .iter()
        .any(|line| DENIALS.iter().any(|denial| line.contains(denial)));

    let mut notes = Vec::new();
    if transcript.ending == Ending::OutOfTime {
        notes.push(say!(lang, "shell-out-of-time"));
    }
    if transcript.output.is_cut {
        notes.push(say!(lang, "shell-output-cut"));
    }
    if transcript.errors.is_cut {
        notes.push(say!(lang, "shell-errors-cut"));
    }
    if run.is_confined && was_denied {
        notes.push(say!(lang, "shell-denied"));
    }
    if run.may_be_denied && !was_denied {
        notes.push(say!(lang, "shell-may-be-denied"));
    }
    notes
}

/// Splits a program's output into lines in which nothing can move a cursor or hide itself, since
/// such output is full of file names. Tabs keep their meaning.
fn inert_lines(bytes: &[u8], is_cut: bool) -> Vec<String> {
    let text = String::from_utf8_lossy(bytes);
    let mut lines: Vec<String> = text
        .lines()
        .map(|line| line.split('\t').map(inert).collect::<Vec<_>>().join("\t"))
        .collect();
    // Half of a size or a path would pass for a whole one.
    if is_cut && !bytes.ends_with(b"\n") && lines.len() > 1 {
        lines.pop();
    }
    lines
}
