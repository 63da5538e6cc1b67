//! Reads whether a host trusts a folder. A host skips the hook of a folder that it does not trust.

use std::path::{Path, PathBuf};

use cleanup_engine::disk::with_links_followed;
use serde_json::{Value, json};

use super::check::Diagnosis;
use super::hook::InstalledHook;
use super::host_settings::HostSettings;
use crate::hosts::definition::{RulePrecedence, Trust, TrustedFolders};
use crate::setup::receipt::sha256_hex;
use crate::words::{Diagnostic, say};

/// What a host's records say about a folder.
enum TrustState {
    Trusted,
    /// The host will ask, and does not go on without an answer, so no chat runs unguarded.
    WillAsk,
    FolderUntrusted,
    /// The folder is trusted, and the hook as it is now is not.
    HookUntrusted,
}

pub fn folder_trusted(settings: &HostSettings<'_>, hook: &InstalledHook<'_>) -> Diagnosis {
    let lang = settings.lang;
    let state = match &settings.host.definition().doctor.trust {
        Some(Trust::Claude) => in_claude(settings),
        Some(Trust::Codex) => in_codex(settings, hook),
        Some(Trust::TrustedFolders(trust)) => in_trusted_folders(settings, trust),
        None => return Diagnosis::unknown(say!(lang, "doctor-trust-unknown")),
    };
    let title = settings.host.title();
    match state {
        Ok(TrustState::Trusted) => Diagnosis::ok(say!(lang, "doctor-trusted")),
        Ok(TrustState::WillAsk) => Diagnosis::warning(say!(lang, "doctor-trust-pending")),
        Ok(TrustState::FolderUntrusted) => {
            Diagnosis::failed(say!(lang, "doctor-untrusted", host = title))
        }
        Ok(TrustState::HookUntrusted) => Diagnosis::failed(say!(lang, "doctor-hook-untrusted")),
        Err(diagnostic) => Diagnosis::unknown(diagnostic.error),
    }
}

fn in_claude(settings: &HostSettings<'_>) -> Result<TrustState, Diagnostic> {
    // The file lies in a profile that was moved, and otherwise in the home.
    let mut file = settings.profile().join(".claude.json");
    if !file.exists() {
        file = settings.environment.folders.home.join(".claude.json");
    }
    let state = settings.read(&file)?.value;
    for (folder, project) in by_folder(&state["projects"]) {
        if settings.folder.starts_with(folder) && project["hasTrustDialogAccepted"] == true {
            return Ok(TrustState::Trusted);
        }
    }
    Ok(TrustState::WillAsk)
}

fn in_codex(
    settings: &HostSettings<'_>,
    hook: &InstalledHook<'_>,
) -> Result<TrustState, Diagnostic> {
    let config = settings.read(&codex_config(settings))?.value;
    let project = codex_project(&config["projects"], settings.folder);
    if project.is_none_or(|project| project["trust_level"] != "trusted") {
        return Ok(TrustState::FolderUntrusted);
    }
    if codex_record(settings, hook)?["trusted_hash"] != codex_hash(hook) {
        return Ok(TrustState::HookUntrusted);
    }
    Ok(TrustState::Trusted)
}

pub fn codex_config(settings: &HostSettings<'_>) -> PathBuf {
    settings.profile().join("config.toml")
}

/// Codex's entry for `folder`, or else for the git repository that holds it.
fn codex_project<'a>(projects: &'a Value, folder: &Path) -> Option<&'a Value> {
    let repository = folder.ancestors().find(|above| above.join(".git").exists());
    let mut candidates = std::iter::once(folder).chain(repository);
    let (_, project) = candidates
        .find_map(|candidate| by_folder(projects).find(|(listed, _)| listed == candidate))?;
    Some(project)
}

/// What Codex's `/hooks` has recorded about our hook, which it knows by its file and position.
pub fn codex_record(
    settings: &HostSettings<'_>,
    hook: &InstalledHook<'_>,
) -> Result<Value, Diagnostic> {
    let file = hook.file.display();
    let key = format!("{file}:pre_tool_use:{}:{}", hook.group, hook.position);
    let config = settings.read(&codex_config(settings))?.value;
    Ok(config["hooks"]["state"][key].clone())
}

/// Codex hashes a hook with its defaults filled in and its keys sorted.
fn codex_hash(hook: &InstalledHook<'_>) -> String {
    let mut handler = hook.handler.clone();
    handler["async"] = hook.is_async().into();
    let mut identity = json!({ "event_name": "pre_tool_use", "hooks": [handler] });
    if !hook.matcher.is_null() {
        identity["matcher"] = hook.matcher.clone();
    }
    identity.sort_all_objects();
    format!("sha256:{}", sha256_hex(identity.to_string().as_bytes()))
}

fn in_trusted_folders(
    settings: &HostSettings<'_>,
    trust: &TrustedFolders,
) -> Result<TrustState, Diagnostic> {
    let asks_for_trust = match settings.deciding_value(&trust.key, &trust.files)? {
        Some(setting) => setting.value != false,
        None => trust.is_on_by_default,
    };
    if !asks_for_trust {
        return Ok(TrustState::Trusted);
    }

    let rules = settings.read(&settings.path_of(&trust.rules))?.value;
    let covering = by_folder(&rules)
        .map(|(path, level)| TrustRule { path, level })
        .filter(|rule| settings.folder.starts_with(rule.covered_folder()));
    let deciding = match trust.precedence {
        RulePrecedence::LongestPath => covering.max_by_key(|rule| rule.path.as_os_str().len()),
        RulePrecedence::DeepestFolder => {
            covering.max_by_key(|rule| (rule.covered_folder().iter().count(), rule.distrusts()))
        }
    };
    match deciding {
        Some(rule) if !rule.distrusts() => Ok(TrustState::Trusted),
        Some(_) | None => Ok(TrustState::FolderUntrusted),
    }
}

/// One entry of a file of trusted folders.
struct TrustRule<'a> {
    path: PathBuf,
    level: &'a Value,
}

impl TrustRule<'_> {
    fn covered_folder(&self) -> &Path {
        match self.path.parent() {
            Some(parent) if self.level == "TRUST_PARENT" => parent,
            Some(_) | None => &self.path,
        }
    }

    fn distrusts(&self) -> bool {
        self.level == "DO_NOT_TRUST"
    }
}

/// The entries of a table whose keys are paths, with the links in those paths followed.
fn by_folder(table: &Value) -> impl Iterator<Item = (PathBuf, &Value)> {
    let entries = table.as_object().into_iter().flatten();
    entries.map(|(path, value)| (with_links_followed(path.as_ref()), value))
}
