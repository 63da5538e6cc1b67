//! `judge --jsonl`: one request a line, and one answer for each, in order.

use std::io::{self, BufRead, Read, Write};

use cleanup_engine::inert;
use serde::Deserialize;
use serde_json::Value;

use super::{HostCall, Judge, LONGEST_REQUEST, Ruling, Setting, Subject, without_mark};
use crate::Exit;
use crate::words::{Lang, json_text, say};

#[derive(Deserialize)]
struct Request {
    command: Option<String>,
    call: Option<HostCall>,
    #[serde(flatten)]
    setting: Setting,
}

/// `defaults` are the flags, for the requests that do not say.
pub fn serve(judge: &mut Judge<'_>, defaults: &Setting, lang: Lang) -> io::Result<Exit> {
    let (mut input, mut output, mut exit) = (io::stdin().lock(), io::stdout().lock(), Exit::Done);
    loop {
        let mut line = Vec::new();
        if input
            .by_ref()
            .take(LONGEST_REQUEST)
            .read_until(b'\n', &mut line)?
            == 0
        {
            return Ok(exit);
        }
        if line.len() as u64 == LONGEST_REQUEST && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
        let line = without_mark(&line).trim_ascii();
        if line.is_empty() {
            continue;
        }
        let object = serde_json::from_slice::<Value>(line);
        let field = |name: &str| {
            object
                .as_ref()
                .map_or(Value::Null, |object| object[name].clone())
        };
        let (id, lang) = (
            field("id"),
            field("lang")
                .as_str()
                .and_then(Lang::from_tag)
                .unwrap_or(lang),
        );
        let (ruling, status) = match object.and_then(|object| read(object, defaults)) {
            Ok((setting, subject)) => {
                let ruling = judge.rule(&setting, subject, lang);
                let status = ruling.exit();
                (ruling, status)
            }
            Err(error) => {
                let diagnostic = say!(lang, "error-request", detail = inert(&error.to_string()));
                (Ruling::unjudged(diagnostic.into(), lang), Exit::Nothing)
            }
        };
        exit = exit.max(status);
        let mut answer = ruling.json();
        answer["id"] = id;
        if let Some(input) = ruling.confined_input {
            answer["confinedInput"] = input;
        }
        writeln!(output, "{}", json_text(&answer))?;
    }
}

fn read(object: Value, defaults: &Setting) -> serde_json::Result<(Setting, Subject)> {
    let Request {
        command,
        call,
        setting,
    } = serde_json::from_value(object)?;
    let subject = command.map(Subject::Command).or(call.map(Subject::Call));
    let defaults = defaults.clone();
    let setting = Setting {
        os: setting.os.or(defaults.os),
        shell: setting.shell.or(defaults.shell),
        home: setting.home.or(defaults.home),
        cwd: setting.cwd.or(defaults.cwd),
    };
    Ok((
        setting,
        subject.ok_or(serde::de::Error::missing_field("command"))?,
    ))
}
