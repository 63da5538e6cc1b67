//! Looks for settings that make a host pass over a hook that works, or leave its own shell on.

use std::path::{Path, PathBuf};

use super::check::Diagnosis;
use super::hook::InstalledHook;
use super::host_settings::HostSettings;
use super::trust;
use crate::hosts::definition::{HookSwitch, OffWhen, Trust};
use crate::hosts::{HookHost, OWN_NAME};
use crate::setup::settings::SettingsFile;
use crate::words::{Diagnostic, Lang, named, quoted, say};

/// The setting that switches the hook off.
struct SwitchedOff {
    file: PathBuf,
    key: &'static str,
}

pub fn hook_enabled(settings: &HostSettings<'_>, hook: &InstalledHook<'_>) -> Diagnosis {
    let lang = settings.lang;
    if settings.host.definition().doctor.switches.is_empty() {
        return Diagnosis::unknown(say!(lang, "doctor-enabled-unknown"));
    }
    match find_switched_off(settings, hook) {
        Ok(None) => Diagnosis::ok(say!(lang, "doctor-enabled")),
        Ok(Some(SwitchedOff { file, key })) => {
            let path = named(&file);
            Diagnosis::failed(say!(
                lang,
                "doctor-disabled",
                path = path,
                key = quoted(key)
            ))
        }
        Err(diagnostic) => Diagnosis::unknown(diagnostic.error),
    }
}

fn find_switched_off(
    settings: &HostSettings<'_>,
    hook: &InstalledHook<'_>,
) -> Result<Option<SwitchedOff>, Diagnostic> {
    let checks = &settings.host.definition().doctor;
    for switch in &checks.switches {
        if let Some(file) = file_that_switches_off(settings, switch)? {
            let key = &switch.key;
            return Ok(Some(SwitchedOff { file, key }));
        }
    }
    // Codex can also switch off a single hook, in the record that holds its trust.
    if let Some(Trust::Codex) = checks.trust
        && trust::codex_record(settings, hook)?["enabled"] == false
    {
        return Ok(Some(SwitchedOff {
            file: trust::codex_config(settings),
            key: "hooks.state",
        }));
    }
    Ok(None)
}

fn file_that_switches_off(
    settings: &HostSettings<'_>,
    switch: &HookSwitch,
) -> Result<Option<PathBuf>, Diagnostic> {
    let off = match switch.off_when {
        OffWhen::True => true,
        OffWhen::False => false,
        OffWhen::ListsOurHook => return file_that_lists_our_hook(settings, switch),
    };
    match settings.deciding_value(&switch.key, &switch.files)? {
        Some(setting) if setting.value == off => Ok(Some(setting.file)),
        Some(_) | None => Ok(None),
    }
}

fn file_that_lists_our_hook(
    settings: &HostSettings<'_>,
    switch: &HookSwitch,
) -> Result<Option<PathBuf>, Diagnostic> {
    for setting in settings.values_of(&switch.key, &switch.files) {
        let setting = setting?;
        let names = setting.value.as_array();
        if names.is_some_and(|names| names.contains(&OWN_NAME.into())) {
            return Ok(Some(setting.file));
        }
    }
    Ok(None)
}

/// Checks that `key` in the server's settings still keeps the host's own shell off.
pub fn own_shell(
    host: HookHost,
    folder: &Path,
    key: &str,
    lang: Lang,
) -> Result<Diagnosis, Diagnostic> {
    let file = folder.join(&host.definition().setup.server_file().place);
    let settings = SettingsFile::read(host, &file, lang)?;
    let title = host.title();
    if settings.get(key).is_some_and(|is_on| is_on == false) {
        return Ok(Diagnosis::ok(say!(lang, "doctor-shell-off", host = title)));
    }
    let detail = say!(lang, "doctor-shell-on", host = title, path = named(&file));
    Ok(Diagnosis::failed(detail))
}
