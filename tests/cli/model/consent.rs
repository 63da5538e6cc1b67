//! What the person asked for, and what they then read and agreed to.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::files::{FileNumber, ModelFile};

/// The files that a request is about. Nothing else may go, whatever the person answers.
#[derive(Clone, Debug)]
pub enum RequestScope {
    Places {
        within: Vec<PathBuf>,
        except: Option<PathBuf>,
        only_old: bool,
    },
    Files(BTreeSet<FileNumber>),
}

impl RequestScope {
    pub fn covers(&self, id: FileNumber, file: &ModelFile) -> bool {
        match self {
            RequestScope::Files(ids) => ids.contains(&id),
            RequestScope::Places {
                within,
                except,
                only_old,
            } => {
                let is_within = within.iter().any(|path| file.place.starts_with(path));
                let is_excepted = except
                    .as_ref()
                    .is_some_and(|path| file.place.starts_with(path));
                is_within && !is_excepted && (file.is_old || !only_old)
            }
        }
    }
}

/// What the questions that the person said yes to had in them.
#[derive(Default, Debug)]
pub struct AgreedPaths {
    /// Whether a question had a group of L1 files, which need not be named.
    has_regenerated_files: bool,
    named: Vec<PathBuf>,
    /// The paths that were named together with a copy that stays.
    named_as_copies: Vec<PathBuf>,
}

/// How the questions named a file.
#[derive(PartialEq, Debug)]
pub enum Mention {
    None,
    AsCopy,
    Plain,
}

impl AgreedPaths {
    /// Notes a question that the person said yes to. A path counts as named only where it starts a
    /// line, so "3 files in `Downloads`" names none of them.
    pub fn add(&mut self, question: &str) {
        self.has_regenerated_files |= question.contains("[L1]");
        for line in question.lines() {
            let Some((path, rest)) = line
                .trim_start()
                .strip_prefix('`')
                .and_then(|line| line.split_once('`'))
            else {
                continue;
            };
            let list = if rest.starts_with(", keeping") {
                &mut self.named_as_copies
            } else {
                &mut self.named
            };
            list.push(path.into());
        }
    }

    pub fn mention_of(&self, file: &ModelFile, location: &Path) -> Mention {
        let is_in = |paths: &[PathBuf]| {
            paths
                .iter()
                .any(|path| file.place.starts_with(path) || location.starts_with(path))
        };
        if is_in(&self.named) || (file.is_regenerated && self.has_regenerated_files) {
            Mention::Plain
        } else if is_in(&self.named_as_copies) {
            Mention::AsCopy
        } else {
            Mention::None
        }
    }
}
