//! Finds and reads the settings files that a host's `host.toml` lists.

use std::path::{Path, PathBuf};

use cleanup_engine::Environment;
use cleanup_engine::sandbox::Os;
use serde_json::Value;

use crate::hosts::HookHost;
use crate::hosts::definition::SettingsScope;
use crate::setup::settings::SettingsFile;
use crate::words::{Diagnostic, Lang};

/// The settings that apply when a host starts in one folder.
pub struct HostSettings<'a> {
    pub host: HookHost,
    pub folder: &'a Path,
    pub environment: &'a Environment,
    pub lang: Lang,
}

/// A setting's value, and the file that gives it.
pub struct SettingValue {
    pub file: PathBuf,
    pub value: Value,
}

impl HostSettings<'_> {
    pub fn read(&self, path: &Path) -> Result<SettingsFile, Diagnostic> {
        SettingsFile::read(self.host, path, self.lang)
    }

    /// The value of a dotted key in each of the named `files` that sets it, in their order. A file
    /// is read only when its turn comes.
    pub fn values_of(
        &self,
        key: &str,
        files: &[String],
    ) -> impl Iterator<Item = Result<SettingValue, Diagnostic>> {
        files
            .iter()
            .filter_map(move |name| self.value_in(name, key).transpose())
    }

    /// The value that counts, which is that of the first of `files` to set the key.
    pub fn deciding_value(
        &self,
        key: &str,
        files: &[String],
    ) -> Result<Option<SettingValue>, Diagnostic> {
        self.values_of(key, files).next().transpose()
    }

    fn value_in(&self, name: &str, key: &str) -> Result<Option<SettingValue>, Diagnostic> {
        let file = self.path_of(name);
        let value = self.read(&file)?.get(key).cloned();
        Ok(value.map(|value| SettingValue { file, value }))
    }

    /// The path of the file that has this name in `[doctor.files]`.
    pub fn path_of(&self, name: &str) -> PathBuf {
        let location = &self.host.definition().doctor.files[name];
        if let Some(moved) = location.variable.as_ref().and_then(std::env::var_os) {
            return moved.into();
        }
        let folder = match location.scope {
            SettingsScope::System => self.system_folder(),
            SettingsScope::Profile => self.profile(),
            SettingsScope::Project => self.folder.join(&self.host.profile().folder),
        };
        folder.join(&location.name)
    }

    pub fn profile(&self) -> PathBuf {
        self.host.profile().place(&self.environment.folders.home)
    }

    fn system_folder(&self) -> PathBuf {
        let folders = &self.host.definition().doctor.system_folder;
        let folder = Path::new(match Os::REAL {
            Os::Linux => &folders.linux,
            Os::Macos => &folders.macos,
            Os::Windows => &folders.windows,
        });
        let under_root = self.environment.bounds.place(folder);
        under_root.unwrap_or_else(|| folder.to_owned())
    }
}
