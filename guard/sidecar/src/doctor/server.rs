//! Starts our MCP server as a host's settings say, and compares its version with this program's.

use std::path::Path;

use cleanup_engine::disk::program::Invocation;
use cleanup_engine::inert;
use serde_json::{Value, json};

use super::VERSION;
use super::check::Diagnosis;
use super::programs::{invocation_of, output_of};
use crate::hosts::{HookHost, OWN_NAME};
use crate::setup::settings::SettingsFile;
use crate::words::{Diagnostic, Lang, named, say};

pub fn greet(host: HookHost, folder: &Path, lang: Lang) -> Result<Diagnosis, Diagnostic> {
    let definition = host.definition();
    let file = folder.join(&definition.setup.server_file().place);
    let settings = SettingsFile::read(host, &file, lang)?.value;
    let entry = &settings[&definition.doctor.server_table][OWN_NAME];
    let Some(program) = entry["command"].as_str() else {
        return Err(say!(lang, "doctor-no-server", path = named(&file)).into());
    };
    let arguments = entry["args"].as_array().into_iter().flatten();
    let server = invocation_of(program)
        .with(arguments.filter_map(Value::as_str))
        .in_folder(folder);

    Ok(match ask_version(&server, lang) {
        Ok(version) if version == VERSION => Diagnosis::ok(say!(lang, "doctor-server")),
        Ok(version) => {
            Diagnosis::warning(say!(lang, "doctor-server-other", version = inert(&version)))
        }
        Err(cause) => {
            let path = named(program.as_ref());
            Diagnosis::failed(say!(
                lang,
                "doctor-server-broken",
                path = path,
                cause = cause
            ))
        }
    })
}

/// Sends MCP's first request. An error says in words why no version came back.
fn ask_version(server: &Invocation, lang: Lang) -> Result<String, String> {
    let request = json!({
        "jsonrpc": "2.0",
        "id": 1,
        "method": "initialize",
        "params": {
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": { "name": "doctor", "version": VERSION },
        },
    });
    let output = output_of(server, &request.to_string(), lang)?;
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    match answer["result"]["serverInfo"]["version"].as_str() {
        Some(version) => Ok(version.to_owned()),
        None => Err(inert(String::from_utf8_lossy(&output.stderr).trim())),
    }
}
