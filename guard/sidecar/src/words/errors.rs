//! An error names the thing and the cause; its hint gives a step that works.

use std::io;

use cleanup_engine::disk::PLATFORM;
use cleanup_engine::disk::facts::macos::is_privacy_denial;
use cleanup_engine::{ConfigFault, Error, ManifestFault, RuleFault, inert};

use super::{Lang, named, quoted, say};
use crate::KNOWLEDGE;

/// Why a command did nothing, ready to be read.
#[derive(Debug)]
pub struct Diagnostic {
    pub error: String,
    pub hint: Option<String>,
}

impl Diagnostic {
    pub fn new(error: String, hint: String) -> Diagnostic {
        Diagnostic {
            error,
            hint: Some(hint),
        }
    }

    pub fn text(&self, lang: Lang) -> String {
        say!(lang, "error", text = self.body(lang))
    }

    /// For a host that marks an error as one by itself.
    pub fn body(&self, lang: Lang) -> String {
        let hint = self
            .hint
            .iter()
            .map(|hint| format!("\n{}", say!(lang, "hint", text = hint)));
        self.error.clone() + &hint.collect::<String>()
    }
}

impl From<String> for Diagnostic {
    fn from(error: String) -> Diagnostic {
        Diagnostic { error, hint: None }
    }
}

impl Lang {
    pub fn io_cause(self, error: &io::Error) -> String {
        match error.kind() {
            io::ErrorKind::NotFound => say!(self, "io-not-found"),
            _ if is_privacy_denial(PLATFORM, error) => say!(self, "io-privacy"),
            io::ErrorKind::ResourceBusy => say!(self, "io-busy"),
            io::ErrorKind::PermissionDenied => say!(self, "io-denied"),
            io::ErrorKind::NotADirectory => say!(self, "io-not-a-folder"),
            io::ErrorKind::AlreadyExists => say!(self, "io-exists"),
            io::ErrorKind::DirectoryNotEmpty => say!(self, "io-not-empty"),
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => say!(self, "io-full"),
            io::ErrorKind::ReadOnlyFilesystem => say!(self, "io-read-only"),
            io::ErrorKind::CrossesDevices => say!(self, "io-other-volume"),
            _ => say!(self, "io-other", detail = inert(&error.to_string())),
        }
    }

    pub fn broken_stream(self, error: &io::Error) -> Diagnostic {
        say!(self, "error-stream", cause = self.io_cause(error)).into()
    }

    pub fn diagnostic(self, error: &Error) -> Diagnostic {
        match error {
            Error::Run(path, cause) => say!(
                self,
                "error-run",
                path = named(path),
                cause = self.io_cause(cause)
            )
            .into(),
            Error::Read(path, cause) => say!(
                self,
                "error-read",
                path = named(path),
                cause = self.io_cause(cause)
            )
            .into(),
            Error::Write(path, cause) => say!(
                self,
                "error-write",
                path = named(path),
                cause = self.io_cause(cause)
            )
            .into(),
            Error::NotAbsolute(path) => say!(self, "error-not-absolute", path = named(path)).into(),
            Error::EmptyPath => say!(self, "error-empty-path").into(),
            Error::EmptySelection => Diagnostic::new(
                say!(self, "error-empty-selection"),
                say!(self, "hint-empty-selection"),
            ),
            Error::AmbiguousPath { flag, path } => Diagnostic::new(
                say!(
                    self,
                    "error-ambiguous-path",
                    flag = *flag,
                    path = named(path)
                ),
                say!(self, "hint-ambiguous-path", flag = *flag),
            ),
            Error::NoThread(cause) => Diagnostic::new(
                say!(self, "error-no-thread", cause = self.io_cause(cause)),
                say!(self, "hint-no-thread"),
            ),
            Error::NoHome => {
                Diagnostic::new(say!(self, "error-no-home"), say!(self, "hint-no-home"))
            }
            Error::Config { path, line, fault } => Diagnostic::new(
                say!(
                    self,
                    "error-config",
                    path = named(path),
                    line = *line,
                    cause = self.config_cause(fault)
                ),
                match fault {
                    ConfigFault::BadReadable(_) => say!(self, "hint-readable"),
                    _ => say!(self, "hint-config"),
                },
            ),
            Error::BadProtection(fault) => self.config_cause(fault).into(),
            Error::Rule { path, line, fault } => Diagnostic::new(
                say!(
                    self,
                    "error-config",
                    path = named(path),
                    line = *line,
                    cause = self.rule_cause(fault)
                ),
                say!(self, "hint-rule"),
            ),
            Error::BadSize(text) => say!(self, "error-size", text = quoted(text)).into(),
            Error::Guard(detail) => Diagnostic::new(
                say!(self, "error-guard", detail = inert(detail)),
                say!(self, "hint-guard"),
            ),
            Error::UnknownTopic(text) => {
                let topics = KNOWLEDGE.topics.iter().map(|topic| topic.id.clone());
                let hint = say!(self, "hint-topic", topics = self.list(topics));
                Diagnostic::new(say!(self, "error-topic", text = quoted(text)), hint)
            }
            Error::UnknownId(id) => Diagnostic::new(
                say!(self, "error-id", id = quoted(id)),
                say!(self, "hint-id"),
            ),
            Error::UnknownSession(session) => Diagnostic::new(
                say!(self, "error-session", session = quoted(session)),
                say!(self, "hint-session"),
            ),
            Error::Manifest(session, fault) => {
                let cause = match fault {
                    ManifestFault::Edited => say!(self, "manifest-edited"),
                    ManifestFault::Expired => say!(self, "manifest-expired"),
                    ManifestFault::Foreign => say!(self, "manifest-foreign"),
                    ManifestFault::Legacy => say!(self, "manifest-legacy"),
                    ManifestFault::NewerFormat => say!(self, "newer-format"),
                };
                Diagnostic::new(
                    say!(
                        self,
                        "error-manifest",
                        session = quoted(session),
                        cause = cause
                    ),
                    say!(self, "hint-plan-again"),
                )
            }
            Error::Busy(holder) => Diagnostic::new(
                say!(self, "error-busy", holder = inert(holder)),
                say!(self, "hint-busy"),
            ),
            Error::Interrupted => say!(self, "error-interrupted").into(),
        }
    }

    fn rule_cause(self, fault: &RuleFault) -> String {
        match fault {
            RuleFault::Encoding => say!(self, "config-encoding"),
            RuleFault::TooLarge => say!(self, "rule-too-large"),
            RuleFault::Syntax(detail) => say!(self, "config-syntax", detail = inert(detail)),
            RuleFault::Missing("tier") => say!(self, "rule-tier"),
            RuleFault::Missing(key) => say!(self, "rule-missing", text = quoted(key)),
            RuleFault::Unknown(name) => say!(self, "rule-unknown", text = quoted(name)),
            RuleFault::Repeated(id) => say!(self, "rule-repeated", text = quoted(id)),
            RuleFault::Place(place) => say!(self, "rule-place", text = quoted(place)),
            RuleFault::Refused => say!(self, "rule-refused"),
        }
    }

    fn config_cause(self, fault: &ConfigFault) -> String {
        match fault {
            ConfigFault::Encoding => say!(self, "config-encoding"),
            ConfigFault::Syntax(detail) => say!(self, "config-syntax", detail = inert(detail)),
            ConfigFault::NewerVersion => say!(self, "newer-format"),
            ConfigFault::MiscasedKey(key) => say!(self, "config-miscased", text = quoted(key)),
            ConfigFault::StrayKey(key) => say!(self, "config-stray-key", text = quoted(key)),
            ConfigFault::BarePath(path) => {
                say!(
                    self,
                    "config-bare-path",
                    entry = quoted(&serde_json::json!({ "path": path }).to_string())
                )
            }
            ConfigFault::List(text) => say!(self, "config-list", text = quoted(text)),
            ConfigFault::Variable(path) => say!(self, "config-variable", text = quoted(path)),
            ConfigFault::RelativePath(path) => say!(self, "config-relative", text = quoted(path)),
            ConfigFault::BadGlob(glob) => say!(self, "config-bad-glob", text = quoted(glob)),
            ConfigFault::BadReadable(entry) => say!(self, "config-readable", text = quoted(entry)),
            ConfigFault::UnknownKind(kind) => say!(self, "config-kind", text = quoted(kind)),
        }
    }
}
