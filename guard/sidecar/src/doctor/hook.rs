//! Finds our hook in a host's settings, and runs it as that host would.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use cleanup_engine::disk::program::Invocation;
use cleanup_engine::sandbox::Os;
use cleanup_engine::{SpelledPath, inert};
use serde_json::Value;

use super::programs::{invocation_of, output_of};
use super::{Finding, Status};
use crate::host::HookHost;
use crate::judge::protocol;
use crate::setup::document::Document;
use crate::setup::preset::Layout;
use crate::words::{Diagnostic, Lang, named, say};

/// The probes are only judged. Each means the same in bash and in PowerShell.
pub const READ: &str = "pwd";
pub const DELETE: &str = "rm cleanup-mode-doctor-probe";

pub struct Installed<'a> {
    pub host: HookHost,
    pub folder: &'a Path,
    pub file: PathBuf,
    /// The group's position among the event's, and the handler's in the group.
    pub position: (usize, usize),
    pub matcher: Value,
    pub handler: Value,
}

impl<'a> Installed<'a> {
    pub fn find(host: HookHost, folder: &'a Path, lang: Lang) -> Result<Installed<'a>, Diagnostic> {
        let file: PathBuf = folder
            .join(Layout::of(host).hook_file())
            .components()
            .collect();
        let settings = Document::read(host, &file, lang)?.value;
        let groups = settings["hooks"][protocol::general_event(host)]
            .as_array()
            .into_iter()
            .flatten();
        let words = format!(" hook {}", host.name());
        let is_ours = |handler: &Value| {
            handler["command"]
                .as_str()
                .is_some_and(|command| command.contains(&words))
        };
        let found = groups.enumerate().find_map(|(outer, group)| {
            // Cursor has handlers where the others have groups of them.
            let handlers = group["hooks"]
                .as_array()
                .map_or(std::slice::from_ref(group), Vec::as_slice);
            let inner = handlers.iter().position(is_ours)?;
            Some((
                (outer, inner),
                group["matcher"].clone(),
                handlers[inner].clone(),
            ))
        });
        let (position, matcher, handler) =
            found.ok_or_else(|| say!(lang, "doctor-no-hook", path = named(&file)))?;
        Ok(Installed {
            host,
            folder,
            file,
            position,
            matcher,
            handler,
        })
    }

    pub fn probe(&self, lang: Lang) -> Finding {
        let sees_all = matches!(self.matcher.as_str(), None | Some("" | "*" | ".*"))
            && self.handler["if"].is_null();
        if !sees_all || self.handler["async"] == true {
            return (
                Status::Failed,
                say!(lang, "doctor-hook-narrowed", path = named(&self.file)),
            );
        }
        match self
            .denial_of(DELETE, lang)
            .and_then(|delete| Ok((delete, self.denial_of(READ, lang)?)))
        {
            Ok((Some(_), None)) => (Status::Ok, say!(lang, "doctor-hook")),
            Ok((None, _)) => (Status::Failed, say!(lang, "doctor-hook-open")),
            Ok((_, Some(reason))) => (
                Status::Failed,
                say!(lang, "doctor-hook-shut", detail = inert(&reason)),
            ),
            Err(cause) => (
                Status::Failed,
                say!(lang, "doctor-hook-broken", cause = cause),
            ),
        }
    }

    fn denial_of(&self, probe: &str, lang: Lang) -> Result<Option<String>, String> {
        let event = protocol::shell_event(self.host, probe, &SpelledPath::text_of(self.folder));
        let line = self.handler["command"].as_str().unwrap_or_default();
        let output = output_of(
            &shell_of(self.host).with([line]).in_folder(self.folder),
            &event.to_string(),
            lang,
        )?;
        if !output.status.success() {
            return Err(inert(
                format!(
                    "{} {}",
                    output.status,
                    String::from_utf8_lossy(&output.stderr)
                )
                .trim(),
            ));
        }
        Ok(protocol::denied_for(
            self.host,
            &String::from_utf8_lossy(&output.stdout),
        ))
    }
}

/// The shell that the host gives a hook's line to.
fn shell_of(host: HookHost) -> Invocation {
    let (program, flags): (OsString, &[&str]) = match host {
        _ if Os::REAL == Os::Windows => {
            let program = which::which("pwsh").map_or("powershell".into(), Into::into);
            (program, &["-NoProfile", "-NonInteractive", "-Command"])
        }
        HookHost::Claude => ("sh".into(), &["-c"]),
        HookHost::Gemini => ("bash".into(), &["-c"]),
        HookHost::Codex | HookHost::Cursor => {
            (std::env::var_os("SHELL").unwrap_or("sh".into()), &["-c"])
        }
    };
    invocation_of(program).with(flags)
}
