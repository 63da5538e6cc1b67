//! What, in a host's other settings, makes it pass over a hook that works.

use std::path::{Path, PathBuf};

use cleanup_engine::Environment;
use cleanup_engine::disk::with_links_followed;
use cleanup_engine::sandbox::Os;
use serde_json::{Value, json};

use super::hook::Installed;
use super::{Finding, Status};
use crate::host::{HookHost, OWN_NAME};
use crate::setup::document::Document;
use crate::setup::receipt::hash;
use crate::words::{Diagnostic, Lang, named, quoted, say};

pub fn enabled(hook: &Installed<'_>, environment: &Environment, lang: Lang) -> Finding {
    let switched_off = match hook.host {
        HookHost::Cursor => return (Status::Unknown, say!(lang, "doctor-enabled-unknown")),
        _ => Settings {
            hook,
            environment,
            lang,
        }
        .switched_off(),
    };
    match switched_off {
        Ok(None) => (Status::Ok, say!(lang, "doctor-enabled")),
        Ok(Some((path, key))) => (
            Status::Failed,
            say!(
                lang,
                "doctor-disabled",
                path = named(&path),
                key = quoted(key)
            ),
        ),
        Err(diagnostic) => (Status::Unknown, diagnostic.error),
    }
}

pub fn trust(hook: &Installed<'_>, environment: &Environment, lang: Lang) -> Finding {
    let settings = Settings {
        hook,
        environment,
        lang,
    };
    let finding = match hook.host {
        HookHost::Claude => settings.claude_trust(),
        HookHost::Codex => settings.codex_trust(),
        HookHost::Gemini => settings.gemini_trust(),
        HookHost::Cursor => Ok((Status::Unknown, say!(lang, "doctor-trust-unknown"))),
    };
    finding.unwrap_or_else(|diagnostic| (Status::Unknown, diagnostic.error))
}

struct Settings<'a> {
    hook: &'a Installed<'a>,
    environment: &'a Environment,
    lang: Lang,
}

impl Settings<'_> {
    fn read(&self, path: &Path) -> Result<Value, Diagnostic> {
        Ok(Document::read(self.hook.host, path, self.lang)?.value)
    }

    fn of_folder(&self, name: &str) -> PathBuf {
        self.hook
            .folder
            .join(self.hook.host.dot_folder())
            .join(name)
    }

    fn of_person(&self, name: &str) -> PathBuf {
        self.hook.host.profile(self.environment).join(name)
    }

    /// An administrator's, given for Linux, macOS and Windows.
    fn of_system(&self, [linux, macos, windows]: [&str; 3], name: &str) -> PathBuf {
        let path = Path::new(match Os::REAL {
            Os::Linux => linux,
            Os::Macos => macos,
            Os::Windows => windows,
        });
        self.environment
            .bounds
            .place(path)
            .unwrap_or(path.into())
            .join(name)
    }

    /// The first of `layers` that sets the dotted key, and its value there.
    fn deciding(
        &self,
        layers: &[PathBuf],
        key: &str,
    ) -> Result<Option<(PathBuf, Value)>, Diagnostic> {
        for path in layers {
            if let Some(value) = self
                .read(path)?
                .pointer(&format!("/{}", key.replace('.', "/")))
            {
                return Ok(Some((path.clone(), value.clone())));
            }
        }
        Ok(None)
    }

    /// The file and key that switch the hook off.
    fn switched_off(&self) -> Result<Option<(PathBuf, &'static str)>, Diagnostic> {
        let is = |layers: &[PathBuf], key: &'static str, off: bool| {
            self.deciding(layers, key).map(|found| {
                found
                    .filter(|(_, value)| *value == off)
                    .map(|(path, _)| (path, key))
            })
        };
        match self.hook.host {
            HookHost::Claude => {
                let places = [
                    "/etc/claude-code",
                    "/Library/Application Support/ClaudeCode",
                    r"C:\Program Files\ClaudeCode",
                ];
                let layers = [
                    self.of_system(places, "managed-settings.json"),
                    self.of_folder("settings.local.json"),
                    self.of_folder("settings.json"),
                    self.of_person("settings.json"),
                ];
                Ok(is(&layers, "disableAllHooks", true)?.or(is(
                    &layers[..1],
                    "allowManagedHooksOnly",
                    true,
                )?))
            }
            HookHost::Codex => {
                let places = ["/etc/codex", "/etc/codex", r"C:\ProgramData\OpenAI\Codex"];
                let required = self.of_system(places, "requirements.toml");
                let layers = [
                    required,
                    self.of_folder("config.toml"),
                    self.of_person("config.toml"),
                ];
                let alone = (self.codex_state()?["enabled"] == false)
                    .then(|| (layers[2].clone(), "hooks.state"));
                Ok(is(&layers, "features.hooks", false)?
                    .or(is(&layers[..1], "allow_managed_hooks_only", true)?)
                    .or(alone))
            }
            HookHost::Gemini => {
                let layers = [
                    self.gemini_system(),
                    self.of_folder("settings.json"),
                    self.of_person("settings.json"),
                ];
                for path in &layers {
                    let settings = self.read(path)?;
                    if settings["hooksConfig"]["disabled"]
                        .as_array()
                        .is_some_and(|it| it.contains(&json!(OWN_NAME)))
                    {
                        return Ok(Some((path.clone(), "hooksConfig.disabled")));
                    }
                }
                is(&layers, "hooksConfig.enabled", false)
            }
            HookHost::Cursor => Ok(None),
        }
    }

    fn trusted(&self) -> Finding {
        (Status::Ok, say!(self.lang, "doctor-trusted"))
    }

    fn untrusted(&self) -> Finding {
        (
            Status::Failed,
            say!(self.lang, "doctor-untrusted", host = self.hook.host.title()),
        )
    }

    /// It does not go on without an answer, so no chat runs unguarded for lack of one.
    fn claude_trust(&self) -> Result<Finding, Diagnostic> {
        let moved = Some(self.of_person(".claude.json")).filter(|path| path.exists());
        let state =
            self.read(&moved.unwrap_or(self.environment.folders.home.join(".claude.json")))?;
        let mut accepted =
            by_folder(&state["projects"]).filter(|(_, it)| it["hasTrustDialogAccepted"] == true);
        let is_trusted = accepted.any(|(folder, _)| self.hook.folder.starts_with(folder));
        Ok(if is_trusted {
            self.trusted()
        } else {
            (Status::Warning, say!(self.lang, "doctor-trust-pending"))
        })
    }

    fn codex_trust(&self) -> Result<Finding, Diagnostic> {
        let (config, folder) = (self.read(&self.of_person("config.toml"))?, self.hook.folder);
        let repository = folder.ancestors().find(|it| it.join(".git").exists());
        let entry_for =
            |wanted: &Path| by_folder(&config["projects"]).find(|(folder, _)| folder == wanted);
        let entry = entry_for(folder).or_else(|| entry_for(repository?));
        if entry.is_none_or(|(_, project)| project["trust_level"] != "trusted") {
            return Ok(self.untrusted());
        }
        // Codex hashes the hook with its defaults filled in and its keys sorted.
        let mut identity = json!({ "event_name": "pre_tool_use", "hooks": [self.hook.handler] });
        identity["hooks"][0]["async"] = json!(self.hook.handler["async"] == true);
        if !self.hook.matcher.is_null() {
            identity["matcher"] = self.hook.matcher.clone();
        }
        identity.sort_all_objects();
        let is_trusted = self.codex_state()?["trusted_hash"]
            == format!("sha256:{}", hash(identity.to_string().as_bytes()));
        Ok(if is_trusted {
            self.trusted()
        } else {
            (Status::Failed, say!(self.lang, "doctor-hook-untrusted"))
        })
    }

    /// What `/hooks` has recorded about ours.
    fn codex_state(&self) -> Result<Value, Diagnostic> {
        let (group, handler) = self.hook.position;
        let key = format!(
            "{}:pre_tool_use:{group}:{handler}",
            self.hook.file.display()
        );
        Ok(self.read(&self.of_person("config.toml"))?["hooks"]["state"][key].clone())
    }

    fn gemini_trust(&self) -> Result<Finding, Diagnostic> {
        let layers = [self.gemini_system(), self.of_person("settings.json")];
        if self
            .deciding(&layers, "security.folderTrust.enabled")?
            .is_some_and(|(_, asks)| asks == false)
        {
            return Ok(self.trusted());
        }
        let moved = std::env::var_os("GEMINI_CLI_TRUSTED_FOLDERS_PATH").map(PathBuf::from);
        let rules = self.read(&moved.unwrap_or(self.of_person("trustedFolders.json")))?;
        let covering = by_folder(&rules).filter(|(folder, level)| {
            self.hook.folder.starts_with(
                folder
                    .parent()
                    .filter(|_| *level == "TRUST_PARENT")
                    .unwrap_or(folder),
            )
        });
        let nearest = covering.max_by_key(|(folder, _)| folder.as_os_str().len());
        Ok(
            if nearest.is_some_and(|(_, level)| level != "DO_NOT_TRUST") {
                self.trusted()
            } else {
                self.untrusted()
            },
        )
    }

    fn gemini_system(&self) -> PathBuf {
        let places = [
            "/etc/gemini-cli",
            "/Library/Application Support/GeminiCli",
            r"C:\ProgramData\gemini-cli",
        ];
        let moved = std::env::var_os("GEMINI_CLI_SYSTEM_SETTINGS_PATH").map(PathBuf::from);
        moved.unwrap_or(self.of_system(places, "settings.json"))
    }
}

/// The entries of a table whose keys are paths.
fn by_folder(table: &Value) -> impl Iterator<Item = (PathBuf, &Value)> {
    table
        .as_object()
        .into_iter()
        .flatten()
        .map(|(path, value)| (with_links_followed(path.as_ref()), value))
}
