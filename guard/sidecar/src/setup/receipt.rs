//! What `setup` did to one folder. It is kept in the state folder, which no model can change.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use cleanup_engine::{Environment, Error, SpelledPath, inert, short_id};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::merge::{Change, dotted};
use super::settings::unusable;
use crate::hosts::HookHost;
use crate::words::{Diagnostic, Lang, say};

const RECEIPTS_FOLDER: &str = "hosts";

/// The record by which a setup is undone. It is a stored format, and its paths start at `folder`.
///
/// Each run adds to the receipt before it writes, so a run that was cut short can be undone too.
#[derive(Serialize, Deserialize)]
pub struct Receipt {
    pub host: HookHost,
    pub folder: SpelledPath,
    /// What was merged into each settings file, in order.
    pub(super) changes: BTreeMap<PathBuf, Vec<Change>>,
    /// The hash of each text that we ever wrote to a file of our own.
    pub(super) texts: BTreeMap<PathBuf, BTreeSet<String>>,
    /// The files and folders that were not there before.
    pub(super) created: BTreeSet<PathBuf>,
    /// The files that had a byte-order mark.
    pub(super) marked: BTreeSet<PathBuf>,
}

impl Receipt {
    pub fn blank(host: HookHost, folder: &Path) -> Receipt {
        Receipt {
            host,
            folder: SpelledPath(folder.into()),
            changes: BTreeMap::new(),
            texts: BTreeMap::new(),
            created: BTreeSet::new(),
            marked: BTreeSet::new(),
        }
    }

    /// Where this receipt is stored.
    pub fn path(&self, environment: &Environment) -> PathBuf {
        let name = format!("{}-{}.json", self.host.name(), short_id([&*self.folder]));
        environment.state.join(RECEIPTS_FOLDER).join(name)
    }

    /// Returns `None` if the folder was not set up for this host.
    pub fn find(
        environment: &Environment,
        host: HookHost,
        folder: &Path,
        lang: Lang,
    ) -> Result<Option<Receipt>, Diagnostic> {
        let path = Receipt::blank(host, folder).path(environment);
        if !path.exists() {
            return Ok(None);
        }
        Receipt::read(&path, lang).map(Some)
    }

    /// Reads every receipt, in the order of their names.
    pub fn all(environment: &Environment, lang: Lang) -> Vec<Result<Receipt, Diagnostic>> {
        let Ok(entries) = environment.state.join(RECEIPTS_FOLDER).read_dir() else {
            return Vec::new();
        };
        let paths: BTreeSet<PathBuf> = entries
            .flatten()
            .map(|entry| entry.path())
            .filter(|path| path.extension() == Some("json".as_ref()))
            .collect();
        paths.iter().map(|path| Receipt::read(path, lang)).collect()
    }

    fn read(path: &Path, lang: Lang) -> Result<Receipt, Diagnostic> {
        let bytes = std::fs::read(path)
            .map_err(|error| lang.diagnostic(&Error::Read(path.into(), error)))?;
        serde_json::from_slice(&bytes).map_err(|error| {
            let cause = say!(lang, "config-syntax", detail = inert(&error.to_string()));
            unusable(path, &cause, lang)
        })
    }

    /// Records that `text` is about to be written at `place`.
    pub(super) fn note_text(&mut self, place: &Path, text: &[u8]) {
        let hashes = self.texts.entry(place.into()).or_default();
        hashes.insert(sha256_hex(text));
    }

    pub(super) fn has_written(&self, place: &Path, text: &[u8]) -> bool {
        self.texts
            .get(place)
            .is_some_and(|hashes| hashes.contains(&sha256_hex(text)))
    }

    /// Records which of `place` and the folders above it do not exist yet.
    pub(super) fn note_what_is_missing(&mut self, place: &Path) {
        for ancestor in place.ancestors() {
            if !self.folder.join(ancestor).exists() {
                self.created.insert(ancestor.into());
            }
        }
    }

    /// The keys of the person's settings that ours stand in for.
    pub fn replaced_keys(&self) -> BTreeSet<String> {
        let changes = self.changes.values().flatten();
        changes
            .filter_map(|change| match change {
                Change::Replace { at, .. } => Some(dotted(at)),
                Change::Add { .. } | Change::Append { .. } => None,
            })
            .collect()
    }
}

pub fn sha256_hex(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
