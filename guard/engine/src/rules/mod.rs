//! The rules in `knowledge/`, the person's own, and those that follow from what was uninstalled.

mod classifier;
mod file;
mod focus;
mod own;
mod residue;
mod rule;
mod variables;

use std::path::Path;

use rayon::prelude::*;
use serde::Deserialize;

use crate::Error;
pub use classifier::Classifier;
pub use focus::{Focus, size_in};
pub(crate) use residue::inventory;
pub use rule::{After, App, BySystem, Examples, Proof, Remedy, Rule, Text};
pub(crate) use rule::{Built, Files, NamedBy, Origin};
use rule::{Condition, Residue, Setting};
pub(crate) use variables::located;

/// Topics that the engine itself puts things under.
pub const PROJECTS: &str = "projects";
pub const RESIDUE: &str = "residue";
const OWN: &str = "own";

#[derive(Clone, Debug)]
pub struct Knowledge {
    pub topics: Vec<Topic>,
    pub apps: Vec<App>,
    pub rules: Vec<Rule>,
    pub(crate) words: Words,
    kinds: file::Kinds,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TopicsFile {
    words: Words,
    topic: Vec<Topic>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Words {
    general: Vec<String>,
    whole_volume: Vec<String>,
    negations: Vec<String>,
    bare_order: Vec<String>,
    discards: Vec<String>,
    idioms: Vec<String>,
    pub project_folders: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Topic {
    pub id: String,
    pub name: Text,
    keywords: Vec<String>,
}

impl Knowledge {
    /// `apps` are each file's path and text.
    pub fn parse<'a>(
        topics: &str,
        kinds: &str,
        apps: impl IntoIterator<Item = (&'a Path, &'a str)>,
    ) -> Result<Knowledge, Error> {
        let TopicsFile {
            words,
            topic: topics,
        } = file::parse("topics.toml".as_ref(), topics)?;
        let kinds = file::parse("kinds.toml".as_ref(), kinds)?;
        let mut knowledge = Knowledge {
            topics,
            words,
            kinds,
            apps: Vec::new(),
            rules: Vec::new(),
        };
        let apps: Vec<_> = apps.into_iter().collect();
        let files: Vec<_> = apps
            .par_iter()
            .map(|(path, text)| file::parse(path, text))
            .collect();
        for ((path, text), file) in apps.into_iter().zip(files) {
            knowledge.add(
                &path.file_stem().unwrap_or_default().to_string_lossy(),
                path,
                text,
                file?,
            )?;
        }
        Ok(knowledge)
    }

    pub fn rule(&self, id: &str) -> Option<&Rule> {
        self.rules.iter().find(|rule| rule.id == id)
    }

    pub fn app(&self, id: &str) -> Option<&App> {
        self.apps.iter().find(|app| app.id == id)
    }
}

#[cfg(test)]
mod examples;
#[cfg(test)]
pub(crate) mod tests;
