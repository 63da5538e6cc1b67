//! What `setup` did to one folder. It is kept in the state folder, which no model can change.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use cleanup_engine::{Environment, Error, SpelledPath, inert, short_id};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::document::unusable;
use super::merge::{Change, dotted};
use crate::host::HookHost;
use crate::words::{Diagnostic, Lang, say};

const RECEIPTS: &str = "hosts";

/// Paths start at `folder`. Each run adds to the receipt before it writes, so one that was cut short can be undone.
#[derive(Serialize, Deserialize)]
pub struct Receipt {
    pub host: HookHost,
    pub folder: SpelledPath,
    pub(super) changes: BTreeMap<PathBuf, Vec<Change>>,
    /// The hash of each text that we ever wrote to a file of our own.
    pub(super) texts: BTreeMap<PathBuf, BTreeSet<String>>,
    /// The files and folders that were not there.
    pub(super) created: BTreeSet<PathBuf>,
    /// The files that had a byte-order mark.
    pub(super) marked: BTreeSet<PathBuf>,
}

impl Receipt {
    pub fn blank(host: HookHost, folder: &Path) -> Receipt {
        let (changes, texts, created, marked) = Default::default();
        Receipt {
            host,
            folder: SpelledPath(folder.into()),
            changes,
            texts,
            created,
            marked,
        }
    }

    pub fn path(&self, environment: &Environment) -> PathBuf {
        environment.state.join(RECEIPTS).join(format!(
            "{}-{}.json",
            self.host.name(),
            short_id([&*self.folder])
        ))
    }

    pub fn find(
        environment: &Environment,
        host: HookHost,
        folder: &Path,
        lang: Lang,
    ) -> Result<Option<Receipt>, Diagnostic> {
        let path = Receipt::blank(host, folder).path(environment);
        path.exists()
            .then(|| Receipt::read(&path, lang))
            .transpose()
    }

    pub fn all(environment: &Environment, lang: Lang) -> Vec<Result<Receipt, Diagnostic>> {
        let paths = environment
            .state
            .join(RECEIPTS)
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let paths: BTreeSet<_> = paths
            .filter(|path| path.extension().is_some_and(|it| it == "json"))
            .collect();
        paths.iter().map(|path| Receipt::read(path, lang)).collect()
    }

    fn read(path: &Path, lang: Lang) -> Result<Receipt, Diagnostic> {
        let bytes = std::fs::read(path)
            .map_err(|error| lang.diagnostic(&Error::Read(path.into(), error)))?;
        serde_json::from_slice(&bytes).map_err(|error| {
            unusable(
                path,
                &say!(lang, "config-syntax", detail = inert(&error.to_string())),
                lang,
            )
        })
    }

    pub(super) fn has_written(&self, place: &Path, text: &[u8]) -> bool {
        self.texts
            .get(place)
            .is_some_and(|hashes| hashes.contains(&hash(text)))
    }

    /// The person's settings that ours stand in for.
    pub fn replaced_keys(&self) -> BTreeSet<String> {
        let replaced = |change: &Change| match change {
            Change::Replace { at, .. } => Some(dotted(at)),
            Change::Add { .. } | Change::Append { .. } => None,
        };
        self.changes
            .values()
            .flatten()
            .filter_map(replaced)
            .collect()
    }
}

pub fn hash(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
