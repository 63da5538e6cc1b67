//! `judge --jsonl`: one request a line, and one answer for each, in order.

use std::io::{self, BufRead, Read, Write};

use serde::de::Error as _;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::without_byte_order_mark;
use super::{Circumstances, HostCall, Judge, LONGEST_REQUEST, Ruling, Subject};
use crate::Exit;
use crate::output::to_json;
use crate::words::{Lang, json_text};

#[derive(Deserialize)]
struct StreamRequest {
    command: Option<String>,
    call: Option<HostCall>,
    #[serde(flatten)]
    circumstances: Circumstances,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct StreamAnswer<'a> {
    #[serde(flatten)]
    ruling: &'a Ruling,
    /// The request's own `id`, or null.
    id: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    confined_input: Option<&'a Value>,
}

/// Answers until stdin ends, and returns the worst status of any request. `defaults` and `lang`
/// come from the flags, and apply to the requests that do not say otherwise.
pub fn serve(judge: &mut Judge<'_>, defaults: &Circumstances, lang: Lang) -> io::Result<Exit> {
    let mut input = io::stdin().lock();
    let mut output = io::stdout().lock();
    let mut worst = Exit::Done;
    while let Some(line) = read_line(&mut input)? {
        let line = without_byte_order_mark(&line).trim_ascii();
        if line.is_empty() {
            continue;
        }
        let (answer, exit) = answer(judge, line, defaults, lang);
        writeln!(output, "{answer}")?;
        worst = worst.max(exit);
    }
    Ok(worst)
}

/// Returns `None` at the end of the input. A line that is too long is cut, and so fails to parse.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    let mut limited = input.by_ref().take(LONGEST_REQUEST);
    if limited.read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    if line.len() as u64 == LONGEST_REQUEST && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok(Some(line))
}

fn answer(
    judge: &mut Judge<'_>,
    line: &[u8],
    defaults: &Circumstances,
    default_lang: Lang,
) -> (String, Exit) {
    // These two are read apart from the rest, because the answer to a malformed request needs them.
    let object = serde_json::from_slice::<Value>(line);
    let fields = object.as_ref().unwrap_or(&Value::Null);
    let id = fields["id"].clone();
    let lang = fields["lang"].as_str().and_then(Lang::from_tag);
    let lang = lang.unwrap_or(default_lang);

    let (ruling, exit) = match object.and_then(parse) {
        Ok((circumstances, subject)) => {
            let ruling = judge.rule(&circumstances.or(defaults.clone()), subject, lang);
            let exit = ruling.exit();
            (ruling, exit)
        }
        Err(error) => (Ruling::malformed(&error, lang), Exit::Nothing),
    };
    let answer = StreamAnswer {
        ruling: &ruling,
        id,
        confined_input: ruling.confined_input.as_ref(),
    };
    (json_text(&to_json(answer)), exit)
}

fn parse(object: Value) -> serde_json::Result<(Circumstances, Subject)> {
    let request: StreamRequest = serde_json::from_value(object)?;
    let subject = match (request.command, request.call) {
        (Some(command), _) => Subject::Command(command),
        (None, Some(call)) => Subject::Call(call),
        (None, None) => return Err(serde_json::Error::missing_field("command")),
    };
    Ok((request.circumstances, subject))
}
