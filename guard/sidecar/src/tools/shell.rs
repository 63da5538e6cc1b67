use std::time::Duration;

use cleanup_engine::commands::shell::{self, Limits, Outcome, Run};
use cleanup_engine::disk::transcript::{Ending, OutputLimits};
use cleanup_engine::{Error, inert};
use serde_json::json;

use super::arguments::GivenPath;
use super::{Call, Effect, Reply, Tool};
use crate::Exit;
use crate::judge::Ruling;
use crate::words::{Diagnostic, Lang, say};

/// Within what the contract gives one result over MCP.
const SERVED_BYTES: OutputLimits = OutputLimits {
    output: 8_000,
    errors: 1_500,
};
/// As much as the hosts' own shells hand to a model.
const PRINTED_BYTES: OutputLimits = OutputLimits {
    output: 28_000,
    errors: 1_500,
};
const USUAL_TIMEOUT_MS: u64 = 110_000;
/// What the wall's two halves make a program say.
const DENIALS: [&str; 3] = ["Permission denied", "Function not implemented", "权限不够"];

#[derive(clap::Args, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Shell {
    command: String,
    #[arg(long, value_name = "DIR")]
    cwd: Option<GivenPath>,
    #[arg(long, value_name = "N")]
    timeout_ms: Option<u32>,
}

impl Tool for Shell {
    const NAME: &str = "shell";
    const EFFECT: Effect = Effect::Reads;
    type Output = serde_json::Value;

    fn run(self, call: &mut Call<'_>) -> Result<Reply, Error> {
        let lang = call.lang;
        let folder = self.cwd.map_or_else(
            || call.environment.absolute(".".as_ref()),
            |cwd| cwd.absolute(call.environment),
        )?;
        let timeout_ms = self
            .timeout_ms
            .map(u64::from)
            .or(call.timeout_ms)
            .unwrap_or(USUAL_TIMEOUT_MS);
        let bytes = if call.is_served {
            SERVED_BYTES
        } else {
            PRINTED_BYTES
        };
        let limits = Limits {
            time: Duration::from_millis(timeout_ms),
            bytes,
        };
        Ok(
            match shell::run(call.context(), &self.command, &folder, limits)? {
                Outcome::Stopped(verdict) => {
                    let ruling = Ruling::of(&verdict, lang);
                    ruling.log(call.environment, &self.command);
                    Reply {
                        exit: ruling.exit(),
                        ..Reply::failed(ruling.denial(lang).into())
                    }
                }
                Outcome::CannotBeConfined => Reply::failed(Diagnostic::new(
                    say!(lang, "shell-unconfinable"),
                    say!(lang, "hint-unconfinable"),
                )),
                Outcome::Ran(run) => reply(&run, lang),
            },
        )
    }
}

fn reply(
    Run {
        transcript,
        is_confined,
        may_be_denied,
    }: &Run,
    lang: Lang,
) -> Reply {
    let was_stopped = !matches!(transcript.ending, Ending::Exited(_));
    let output = lines_of(&transcript.output.bytes, was_stopped);
    let errors = lines_of(&transcript.errors.bytes, transcript.errors.is_cut);
    let exit_code = match transcript.ending {
        Ending::Exited(code) => code,
        Ending::OutOfTime | Ending::TooMuchOutput | Ending::Cancelled => None,
    };
    let was_denied = errors
        .iter()
        .any(|line| DENIALS.iter().any(|denial| line.contains(denial)));
    let notes = [
        (transcript.ending == Ending::OutOfTime).then(|| say!(lang, "shell-out-of-time")),
        transcript
            .output
            .is_cut
            .then(|| say!(lang, "shell-output-cut")),
        transcript
            .errors
            .is_cut
            .then(|| say!(lang, "shell-errors-cut")),
        (*is_confined && was_denied).then(|| say!(lang, "shell-denied")),
        (*may_be_denied && !was_denied).then(|| say!(lang, "shell-may-be-denied")),
    ];
    let notes: Vec<String> = notes.into_iter().flatten().collect();
    let json = json!({
        "exitCode": exit_code,
        "stdout": output.join("\n"),
        "stderr": errors.join("\n"),
        "truncated": transcript.output.is_cut,
        "timedOut": transcript.ending == Ending::OutOfTime,
        "confined": is_confined,
        "notes": notes,
    });
    let exit = match exit_code {
        Some(0) => Exit::Done,
        Some(1) | None => Exit::Partly,
        Some(_) => Exit::Nothing,
    };
    Reply {
        exit,
        asides: [errors, notes].concat(),
        ..Reply::done(json, output)
    }
}

/// The output is full of files' names, so nothing in it may move a cursor or hide itself. Tabs keep their meaning.
fn lines_of(bytes: &[u8], is_cut: bool) -> Vec<String> {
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
