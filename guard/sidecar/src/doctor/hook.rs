//! Finds our hook in a host's settings, and runs it as that host would.

use std::path::{Path, PathBuf};

use cleanup_engine::disk::program::Invocation;
use cleanup_engine::inert;
use cleanup_engine::sandbox::Os;
use serde_json::{Value, json};

use super::check::Diagnosis;
use super::programs::{invocation_of, output_of};
use crate::hosts::HookHost;
use crate::output::path_text;
use crate::setup::settings::SettingsFile;
use crate::words::{Diagnostic, Lang, named, say};

// The probes are only judged, and never run. Each means the same in bash and in PowerShell.
pub const READ_PROBE: &str = "pwd";
pub const DELETE_PROBE: &str = "rm cleanup-mode-doctor-probe";

/// Our entry in a host's settings. An event has a list of groups, and a group a list of handlers.
pub struct InstalledHook<'a> {
    host: HookHost,
    folder: &'a Path,
    pub file: PathBuf,
    /// The index of its group.
    pub group: usize,
    /// The index of its handler in that group.
    pub position: usize,
    /// The group's pattern of tool names. It is null if the group has none.
    pub matcher: Value,
    pub handler: Value,
}

impl<'a> InstalledHook<'a> {
    pub fn find(
        host: HookHost,
        folder: &'a Path,
        lang: Lang,
    ) -> Result<InstalledHook<'a>, Diagnostic> {
        let definition = host.definition();
        // Collecting the components gives the path the system's own separators.
        let file = folder.join(&definition.setup.hook.place);
        let file: PathBuf = file.components().collect();
        let settings = SettingsFile::read(host, &file, lang)?.value;

        let groups = settings["hooks"][&definition.hook.event].as_array();
        for (index, group) in groups.into_iter().flatten().enumerate() {
            let handlers = handlers_in(group);
            if let Some(position) = handlers.iter().position(|handler| is_ours(host, handler)) {
                return Ok(InstalledHook {
                    host,
                    folder,
                    file,
                    group: index,
                    position,
                    matcher: group["matcher"].clone(),
                    handler: handlers[position].clone(),
                });
            }
        }
        Err(say!(lang, "doctor-no-hook", path = named(&file)).into())
    }

    pub fn is_async(&self) -> bool {
        self.handler["async"] == true
    }

    /// Checks that the hook holds up every tool, denies a delete and lets a read pass.
    pub fn probe(&self, lang: Lang) -> Diagnosis {
        if !self.holds_up_every_tool() {
            let path = named(&self.file);
            return Diagnosis::failed(say!(lang, "doctor-hook-narrowed", path = path));
        }
        self.send_probes(lang).unwrap_or_else(|cause| {
            Diagnosis::failed(say!(lang, "doctor-hook-broken", cause = cause))
        })
    }

    fn holds_up_every_tool(&self) -> bool {
        let matches_all = matches!(self.matcher.as_str(), None | Some("" | "*" | ".*"));
        matches_all && self.handler["if"].is_null() && !self.is_async()
    }

    /// An error says in words why the hook did not answer.
    fn send_probes(&self, lang: Lang) -> Result<Diagnosis, String> {
        let tool = &self.host.definition().doctor.shell_tool;
        let delete = self.denial_of(tool, json!({ "command": DELETE_PROBE }), lang)?;
        let read = self.denial_of(tool, json!({ "command": READ_PROBE }), lang)?;
        Ok(diagnose_probes(delete, read, lang))
    }

    /// Sends the hook the event of one tool call. Returns the reason, if the call is denied.
    fn denial_of(&self, tool: &str, input: Value, lang: Lang) -> Result<Option<String>, String> {
        let protocol = &self.host.definition().hook;
        let event = json!({
            "hook_event_name": protocol.event,
            "cwd": path_text(self.folder),
            "tool_name": tool,
            "tool_input": input,
        });
        let line = self.handler["command"].as_str().unwrap_or_default();
        let hook = shell_of(self.host).with([line]).in_folder(self.folder);

        let output = output_of(&hook, &event.to_string(), lang)?;
        if !output.status.success() {
            let stderr = String::from_utf8_lossy(&output.stderr);
            return Err(inert(format!("{} {stderr}", output.status).trim()));
        }
        Ok(protocol.reason_in(&String::from_utf8_lossy(&output.stdout)))
    }
}

/// Judges a guard by its answers to the two probes. Each is the reason for a denial, or `None`.
pub fn diagnose_probes(delete: Option<String>, read: Option<String>, lang: Lang) -> Diagnosis {
    match (delete, read) {
        (Some(_), None) => Diagnosis::ok(say!(lang, "doctor-hook")),
        (None, _) => Diagnosis::failed(say!(lang, "doctor-hook-open")),
        (Some(_), Some(reason)) => {
            Diagnosis::failed(say!(lang, "doctor-hook-shut", detail = inert(&reason)))
        }
    }
}

/// Cursor has bare handlers where the other hosts have groups of them.
fn handlers_in(group: &Value) -> &[Value] {
    match group["hooks"].as_array() {
        Some(handlers) => handlers,
        None => std::slice::from_ref(group),
    }
}

fn is_ours(host: HookHost, handler: &Value) -> bool {
    let command = handler["command"].as_str().unwrap_or_default();
    command.contains(&format!(" hook {}", host.name()))
}

/// The shell that the host gives a hook's line to, with the flags that come before the line.
fn shell_of(host: HookHost) -> Invocation {
    if Os::REAL == Os::Windows {
        let program = which::which("pwsh").unwrap_or("powershell".into());
        return invocation_of(program).with(["-NoProfile", "-NonInteractive", "-Command"]);
    }
    let program = match &host.definition().hook.shell {
        Some(shell) => shell.into(),
        None => std::env::var_os("SHELL").unwrap_or("sh".into()),
    };
    invocation_of(program).with(["-c"])
}
