//! Asks the host and our own server for their versions.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cleanup_engine::disk::program::{Invocation, ProgramOutput};
use cleanup_engine::inert;
use serde_json::{Value, json};

use super::{Finding, Status};
use crate::host::{HookHost, OWN_NAME};
use crate::setup::document::Document;
use crate::setup::preset::Layout;
use crate::words::{Diagnostic, Lang, named, say};

const PATIENCE: Duration = Duration::from_secs(30);

/// The version that `tests/js/run hosts` pins.
fn tried_version(host: HookHost) -> Option<&'static str> {
    match host {
        HookHost::Claude => Some("2.1.358"),
        HookHost::Codex => Some("0.177.3"),
        HookHost::Gemini => Some("0.72.0"),
        HookHost::Cursor => None,
    }
}

/// Prepares to run `program` as a host would, with all of our variables.
pub fn invocation_of(program: impl Into<PathBuf>) -> Invocation {
    Invocation::inheriting(program, PATIENCE)
}

/// Runs a program with one short line of input. An error is the cause, in words.
pub fn output_of(program: &Invocation, line: &str, lang: Lang) -> Result<ProgramOutput, String> {
    program
        .run_in_foreground(format!("{line}\n").as_bytes())
        .map_err(|error| match error.kind() {
            ErrorKind::TimedOut => say!(lang, "doctor-no-answer"),
            _ => lang.io_cause(&error),
        })
}

pub fn host_version(host: HookHost, lang: Lang) -> Finding {
    let Some(tried) = tried_version(host) else {
        return (
            Status::Unknown,
            say!(lang, "doctor-never-tried", host = host.title()),
        );
    };
    version_of(host.name(), host.title(), tried, lang)
}

pub fn version_of(command: &str, title: &str, tried: &str, lang: Lang) -> Finding {
    let ask = |program| output_of(&invocation_of(program).with(["--version"]), "", lang).ok();
    let said = which::which(command)
        .ok()
        .and_then(ask)
        .map(|output| output.stdout)
        .unwrap_or_default();
    let said = String::from_utf8_lossy(&said);
    let Some(version) = said
        .split_whitespace()
        .find(|word| numbers(word).len() >= 3)
    else {
        return (
            Status::Unknown,
            say!(lang, "doctor-no-version", command = command),
        );
    };
    let status = if numbers(version) < numbers(tried) {
        Status::Warning
    } else {
        Status::Ok
    };
    (
        status,
        say!(
            lang,
            "doctor-version",
            host = title,
            version = inert(version),
            tried = tried
        ),
    )
}

fn numbers(version: &str) -> Vec<u64> {
    version
        .split(['.', '-'])
        .map_while(|part| part.parse().ok())
        .collect()
}

/// Starts the server as the settings say, and greets it.
pub fn server(host: HookHost, folder: &Path, lang: Lang) -> Result<Finding, Diagnostic> {
    let file = folder.join(Layout::of(host).server_file());
    let settings = Document::read(host, &file, lang)?.value;
    let entry = &settings[if host == HookHost::Codex {
        "mcp_servers"
    } else {
        "mcpServers"
    }][OWN_NAME];
    let program = entry["command"]
        .as_str()
        .ok_or_else(|| say!(lang, "doctor-no-server", path = named(&file)))?;
    let arguments = entry["args"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str);

    let ours = env!("CARGO_PKG_VERSION");
    let client = json!({ "name": "doctor", "version": ours });
    let parameters =
        json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
    let greeting =
        json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": parameters });
    let broken = |cause: String| {
        say!(
            lang,
            "doctor-server-broken",
            path = named(program.as_ref()),
            cause = cause
        )
    };
    let output = output_of(
        &invocation_of(program).with(arguments).in_folder(folder),
        &greeting.to_string(),
        lang,
    );
    let ProgramOutput { stdout, stderr, .. } = output.map_err(broken)?;
    let answer: Value = serde_json::from_slice(&stdout).unwrap_or_default();
    match answer["result"]["serverInfo"]["version"].as_str() {
        Some(version) if version == ours => Ok((Status::Ok, say!(lang, "doctor-server"))),
        Some(version) => Ok((
            Status::Warning,
            say!(lang, "doctor-server-other", version = inert(version)),
        )),
        None => Err(broken(inert(String::from_utf8_lossy(&stderr).trim())).into()),
    }
}

/// Codex does not tell the hook which shell a model asks for, so its own has to be off.
pub fn codex_shell(folder: &Path, lang: Lang) -> Result<Finding, Diagnostic> {
    let file = folder.join(Layout::of(HookHost::Codex).server_file());
    let is_off =
        Document::read(HookHost::Codex, &file, lang)?.value["features"]["shell_tool"] == false;
    Ok(match is_off {
        true => (Status::Ok, say!(lang, "doctor-shell-off")),
        false => (
            Status::Failed,
            say!(lang, "doctor-shell-on", path = named(&file)),
        ),
    })
}
