//! A host's settings file. It is read as one value, and rewritten with its comments, layout and
//! line endings.

mod json;
mod toml;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use cleanup_engine::{Error, inert};
use serde_json::{Map, Value};

use crate::hosts::HookHost;
use crate::words::{Diagnostic, Lang, named, say};

pub const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct SettingsFile {
    /// The settings, as an object. It is empty where there is no file.
    pub value: Value,
    pub has_byte_order_mark: bool,
    path: PathBuf,
    format: SettingsFormat,
    /// The file's text without a byte-order mark, and with `\n` for each `newline`.
    text: String,
    newline: &'static str,
}

#[derive(Clone, Copy)]
enum SettingsFormat {
    Json { has_comments: bool },
    Toml,
}

struct SettingsSyntaxError {
    line: usize,
    /// The parser's own words.
    detail: String,
}

impl SettingsFormat {
    fn of(path: &Path, host: HookHost) -> SettingsFormat {
        if path.extension() == Some("toml".as_ref()) {
            return SettingsFormat::Toml;
        }
        let has_comments = host.definition().setup.json_has_comments;
        SettingsFormat::Json { has_comments }
    }

    fn parse(self, text: &str) -> Result<Value, SettingsSyntaxError> {
        match self {
            SettingsFormat::Json { has_comments } => json::parse(text, has_comments),
            SettingsFormat::Toml => toml::parse(text),
        }
    }
}

impl SettingsFile {
    /// Reads a file no more leniently than the host does. A host may pass over a file that it
    /// cannot parse, and so over our hook.
    pub fn read(host: HookHost, path: &Path, lang: Lang) -> Result<SettingsFile, Diagnostic> {
        let whole = read_text(path, lang)?;
        let text = whole
            .trim_start_matches(BYTE_ORDER_MARK)
            .replace("\r\n", "\n");

        let format = SettingsFormat::of(path, host);
        let value = format.parse(&text).map_err(|error| {
            let detail = inert(&error.detail);
            let cause = say!(lang, "settings-syntax", line = error.line, detail = detail);
            unusable(path, &cause, lang)
        })?;
        if !value.is_object() {
            return Err(unusable(path, &say!(lang, "settings-not-object"), lang));
        }

        Ok(SettingsFile {
            value,
            has_byte_order_mark: whole.starts_with(BYTE_ORDER_MARK),
            path: path.into(),
            format,
            text,
            newline: if whole.contains("\r\n") { "\r\n" } else { "\n" },
        })
    }

    /// The value of a dotted key, such as `features.hooks`.
    pub fn get(&self, key: &str) -> Option<&Value> {
        key.split('.')
            .try_fold(&self.value, |table, name| table.get(name))
    }

    /// The file's text, changed only where `settings` differ from it. The text has no byte-order
    /// mark, which not every host can read.
    pub fn text_with(&self, settings: &Value, lang: Lang) -> Result<String, Diagnostic> {
        let rewritten = match self.format {
            SettingsFormat::Json { .. } => json::rewrite(&self.text, &self.value, settings),
            SettingsFormat::Toml => toml::rewrite(&self.text, &self.value, settings),
        };
        // The result is read back, because a key that is there twice would hide the edit.
        if let Some(text) = rewritten
            && let Ok(reread) = self.format.parse(&text)
            && reread == *settings
        {
            return Ok(text.replace('\n', self.newline));
        }
        let cause = say!(lang, "settings-ambiguous");
        Err(unusable(&self.path, &cause, lang))
    }
}

/// A file that is not there reads as empty.
fn read_text(path: &Path, lang: Lang) -> Result<String, Diagnostic> {
    let bytes = match std::fs::read(path) {
        Ok(bytes) => bytes,
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        Err(error) => return Err(lang.diagnostic(&Error::Read(path.into(), error))),
    };
    String::from_utf8(bytes).map_err(|_| unusable(path, &say!(lang, "config-encoding"), lang))
}

type Fields = Map<String, Value>;

fn removed_keys<'a>(old: &'a Fields, new: &'a Fields) -> impl Iterator<Item = &'a String> {
    old.keys().filter(|key| !new.contains_key(*key))
}

/// The fields of `new` that `old` lacks, or has with another value.
fn changed_fields<'a>(
    old: &'a Fields,
    new: &'a Fields,
) -> impl Iterator<Item = (&'a String, &'a Value)> {
    new.iter()
        .filter(|(key, value)| old.get(*key) != Some(value))
}

/// The error for a file that `setup` will not touch, because of `cause`.
pub fn unusable(path: &Path, cause: &str, lang: Lang) -> Diagnostic {
    Diagnostic::new(
        say!(lang, "settings-unusable", path = named(path), cause = cause),
        say!(lang, "hint-settings"),
    )
}
