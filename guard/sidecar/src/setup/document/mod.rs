//! A host's settings file, read as one value and rewritten with its comments, layout and line endings.

mod json;
mod toml;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use cleanup_engine::{Error, inert};
use serde_json::Value;

use crate::host::HookHost;
use crate::words::{Diagnostic, Lang, named, say};

pub const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Document {
    /// An object. It is empty where there is no file.
    pub value: Value,
    pub has_mark: bool,
    path: PathBuf,
    format: Format,
    /// With no mark, and with `\n` for `newline`.
    text: String,
    newline: &'static str,
}

#[derive(Clone, Copy)]
enum Format {
    Json { has_comments: bool },
    Toml,
}

/// A line, and the parser's own words.
struct Fault(usize, String);

impl Format {
    fn parse(self, text: &str) -> Result<Value, Fault> {
        match self {
            Format::Json { has_comments } => json::parse(text, has_comments),
            Format::Toml => toml::parse(text),
        }
    }
}

impl Document {
    /// No more lenient than the host, which may pass over a file that it cannot parse, and so over our hook.
    pub fn read(host: HookHost, path: &Path, lang: Lang) -> Result<Document, Diagnostic> {
        let bytes = match std::fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            other => other.map_err(|error| lang.diagnostic(&Error::Read(path.into(), error)))?,
        };
        let whole = String::from_utf8(bytes)
            .map_err(|_| unusable(path, &say!(lang, "config-encoding"), lang))?;
        let text = whole
            .trim_start_matches(BYTE_ORDER_MARK)
            .replace("\r\n", "\n");
        let format = match path.extension() {
            Some(extension) if extension == "toml" => Format::Toml,
            _ => Format::Json {
                has_comments: host == HookHost::Gemini,
            },
        };
        let value = format.parse(&text).map_err(|Fault(line, detail)| {
            unusable(
                path,
                &say!(
                    lang,
                    "settings-syntax",
                    line = line,
                    detail = inert(&detail)
                ),
                lang,
            )
        })?;
        if !value.is_object() {
            return Err(unusable(path, &say!(lang, "settings-not-object"), lang));
        }
        let newline = if whole.contains("\r\n") { "\r\n" } else { "\n" };
        Ok(Document {
            value,
            has_mark: whole.starts_with(BYTE_ORDER_MARK),
            path: path.into(),
            format,
            text,
            newline,
        })
    }

    /// The text, changed only where `value` differs. It has no byte-order mark, which not every host can read.
    pub fn holding(&self, value: &Value, lang: Lang) -> Result<String, Diagnostic> {
        let text = match self.format {
            Format::Json { .. } => json::rewrite(&self.text, &self.value, value),
            Format::Toml => toml::rewrite(&self.text, &self.value, value),
        };
        // A key that is there twice, for one, would hide the edit.
        let text = text.filter(|text| self.format.parse(text).is_ok_and(|reread| reread == *value));
        let text =
            text.ok_or_else(|| unusable(&self.path, &say!(lang, "settings-ambiguous"), lang))?;
        Ok(text.replace('\n', self.newline))
    }
}

pub fn unusable(path: &Path, cause: &str, lang: Lang) -> Diagnostic {
    Diagnostic::new(
        say!(lang, "settings-unusable", path = named(path), cause = cause),
        say!(lang, "hint-settings"),
    )
}
