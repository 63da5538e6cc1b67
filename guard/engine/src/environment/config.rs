//! `config.json`, which people edit by hand. If it cannot be understood, nothing runs.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::environment::protection::{ProtectedEntry, place_of};
use crate::environment::write_whole;
use crate::{ConfigFault, Environment, Error, is_deceptive};

const VERSION: u32 = 1;
#[rustfmt::skip]
const KEYS: [&str; 14] = [
    "version", "protected", "path", "kind", "limits", "maxBytesPerManifest", "maxItemsPerManifest", "batchSize",
    "audit", "redactHome", "keepSessions", "language", "extraTools", "readable",
];

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Config {
    version: Option<u32>,
    pub protected: Vec<ProtectedEntry>,
    pub limits: Limits,
    pub audit: Audit,
    pub language: Option<String>,
    /// Tools that may run although the host's table does not know them.
    pub extra_tools: Vec<String>,
    /// Files and folders whose contents a model may see. Nothing in this program adds one.
    readable: Vec<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Limits {
    pub max_bytes_per_manifest: u64,
    pub max_items_per_manifest: u64,
    /// How many intents are made durable at once.
    pub batch_size: std::num::NonZeroUsize,
}

impl Default for Limits {
    fn default() -> Limits {
        let batch_size = const { std::num::NonZeroUsize::new(200).unwrap() };
        Limits {
            max_bytes_per_manifest: 10 << 30,
            max_items_per_manifest: 5000,
            batch_size,
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Audit {
    pub redact_home: bool,
    pub keep_sessions: usize,
}

impl Default for Audit {
    fn default() -> Audit {
        Audit {
            redact_home: false,
            keep_sessions: 30,
        }
    }
}

impl Config {
    /// A missing file is the default configuration.
    pub fn read(path: &Path, home: &Path) -> Result<Config, Error> {
        Ok(read_both_ways(path, home)?.0)
    }

    pub fn readable_places(&self, home: &Path) -> Vec<PathBuf> {
        self.readable
            .iter()
            .filter_map(|entry| readable_place(entry, home))
            .collect()
    }
}

/// `None` unless the entry is one full path. Unlike a protection it is never guessed at, since a wrong guess would show
/// more than was meant.
fn readable_place(entry: &str, home: &Path) -> Option<PathBuf> {
    let place = place_of(entry.trim(), home)?;
    let is_pattern = entry.contains(['*', '?']) && !place.exists();
    (!is_pattern && !entry.contains(is_deceptive)).then_some(place)
}

/// The configuration, and the document with the keys that we do not know.
fn read_both_ways(path: &Path, home: &Path) -> Result<(Config, Value), Error> {
    let bytes = match std::fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound && !path.is_symlink() => {
            return Ok((Config::default(), json!({ "version": VERSION })));
        }
        other => other.map_err(Error::reading(path))?,
    };
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
    let at = |line, fault| Error::Config {
        path: path.to_owned(),
        line,
        fault,
    };
    let line_of = |needle: &str| {
        text.lines()
            .position(|line| line.contains(needle))
            .unwrap_or(0)
            + 1
    };
    if is_garbled {
        return Err(at(line_of("\u{fffd}"), ConfigFault::Encoding));
    }
    let syntax = |error: serde_json::Error| {
        let words = error.to_string();
        at(
            error.line().max(1),
            ConfigFault::Syntax(words.split(" at line ").next().unwrap_or_default().into()),
        )
    };
    let document: serde_json::Map<String, Value> = serde_json::from_str(&text).map_err(syntax)?;
    let document = Value::Object(document);
    if let Some(key) = miscased_key(&document) {
        return Err(at(
            line_of(&json!(key).to_string()),
            ConfigFault::MiscasedKey(key.into()),
        ));
    }
    if let Some(key) = stray_protection_key(&document) {
        return Err(at(
            line_of(&json!(key).to_string()),
            ConfigFault::StrayKey(key.into()),
        ));
    }
    if let Some(path) = document["protected"]
        .as_array()
        .into_iter()
        .flatten()
        .find_map(Value::as_str)
    {
        return Err(at(
            line_of(&json!(path).to_string()),
            ConfigFault::BarePath(path.into()),
        ));
    }
    let config: Config = serde_json::from_str(&text).map_err(syntax)?;
    if config.version > Some(VERSION) {
        return Err(at(line_of("\"version\""), ConfigFault::NewerVersion));
    }
    if let Some(entry) = config
        .readable
        .iter()
        .find(|entry| readable_place(entry, home).is_none())
    {
        return Err(at(
            line_of(&json!(entry).to_string()),
            ConfigFault::BadReadable(entry.clone()),
        ));
    }
    match config
        .protected
        .iter()
        .find_map(|entry| Some((entry, entry.check(home).err()?)))
    {
        Some((entry, fault)) => Err(at(line_of(&json!(entry.path).to_string()), fault)),
        None => Ok((config, document)),
    }
}

fn miscased_key(document: &Value) -> Option<&str> {
    let entries = document["protected"].as_array().into_iter().flatten();
    let objects = [document, &document["limits"], &document["audit"]]
        .into_iter()
        .chain(entries);
    let mut keys = objects
        .filter_map(Value::as_object)
        .flat_map(|object| object.keys().map(String::as_str));
    keys.find(|key| {
        !KEYS.contains(key)
            && KEYS
                .iter()
                .any(|known| known.eq_ignore_ascii_case(key.trim()))
    })
}

/// A key that we do not know, under which the person has put what they meant to protect.
fn stray_protection_key(document: &Value) -> Option<&str> {
    let in_entry = |(key, value): &(&String, &Value)| {
        *key != "path"
            && could_hold_paths(value)
            && ["path", "glob", "pattern"]
                .iter()
                .any(|word| key.to_lowercase().starts_with(word))
    };
    let entries = document["protected"]
        .as_array()
        .into_iter()
        .flatten()
        .flat_map(fields_of)
        .filter(in_entry);
    let at_top = fields_of(document).filter(|(key, _)| *key != "protected");
    let nested = fields_of(&document["limits"]).chain(fields_of(&document["audit"]));
    let lists = at_top
        .chain(nested)
        .filter(|(key, value)| means_protected(key) && could_hold_paths(value));
    lists.chain(entries).map(|(key, _)| key.as_str()).next()
}

fn could_hold_paths(value: &Value) -> bool {
    value.is_array()
        || value.is_object()
        || value
            .as_str()
            .is_some_and(|text| text.contains(['/', '\\', '*']))
}

fn fields_of(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn means_protected(key: &str) -> bool {
    const OTHER_WORDS: [&str; 10] = [
        "protect",
        "keep",
        "except",
        "exclu",
        "ignore",
        "whitelist",
        "never",
        "保护",
        "保留",
        "白名单",
    ];
    let key = key.trim().to_lowercase();
    let is_slip = strsim::damerau_levenshtein(&key, "protected") <= 2;
    is_slip || OTHER_WORDS.iter().any(|word| key.contains(word))
}

/// Adds the entries that are not on the list yet. Nothing in this program takes one off.
pub fn protect(environment: &Environment, entries: Vec<ProtectedEntry>) -> Result<(), Error> {
    let home = &environment.folders.home;
    entries
        .iter()
        .try_for_each(|entry| entry.check(home))
        .map_err(Error::BadProtection)?;
    let _lock = environment.lock_config()?;
    let (mut config, mut document) = read_both_ways(&environment.config_path(), home)?;
    let mut list = document["protected"]
        .as_array()
        .cloned()
        .unwrap_or_default();
    for entry in entries {
        if !config
            .protected
            .iter()
            .any(|known| known.covered(home) == entry.covered(home))
        {
            list.push(json!(entry));
            config.protected.push(entry);
        }
    }
    document["protected"] = list.into();
    let (path, text) = (environment.config_path(), format!("{document:#}\n"));
    environment
        .with_room(|| write_whole(&path, text.as_bytes()))
        .map_err(Error::writing(&path))
}
