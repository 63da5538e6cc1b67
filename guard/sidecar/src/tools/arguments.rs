//! Arguments that several tools take.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use cleanup_engine::environment::checked_exceptions;
use cleanup_engine::plan::PathOrId;
use cleanup_engine::{Environment, Error, SpelledPath};
use schemars::JsonSchema;
use serde::Deserialize;

// A path as it was given. It is literal: `*` is a character in a name.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct GivenPath(#[schemars(with = "String")] SpelledPath);

impl From<OsString> for GivenPath {
    fn from(argument: OsString) -> GivenPath {
        // A script may hand back a path as our JSON spelled it.
        match argument.to_str() {
            Some(text) if !Path::new(text).exists() => GivenPath(text.to_owned().into()),
            Some(_) | None => GivenPath(PathBuf::from(argument).into()),
        }
    }
}

impl GivenPath {
    pub fn absolute(&self, environment: &Environment) -> Result<PathBuf, Error> {
        environment.absolute(&self.0)
    }

    pub fn text(&self) -> String {
        SpelledPath::text_of(&self.0)
    }
}

/// Makes each path absolute, with a leading `~` read as the home folder.
pub fn absolute(paths: &[GivenPath], environment: &Environment) -> Result<Vec<PathBuf>, Error> {
    paths
        .iter()
        .map(|path| path.absolute(environment))
        .collect()
}

/// Like [`absolute`], for paths that are to be left alone. One that does not exist is an error,
/// since a mistyped exception would keep nothing.
pub fn exceptions(paths: &[GivenPath], environment: &Environment) -> Result<Vec<PathBuf>, Error> {
    checked_exceptions(&absolute(paths, environment)?)
}

/// Like [`absolute`], but naming no path is an error.
pub fn at_least_one(paths: &[GivenPath], environment: &Environment) -> Result<Vec<PathBuf>, Error> {
    if paths.is_empty() {
        Err(Error::EmptyPath)
    } else {
        absolute(paths, environment)
    }
}

// The two filters that the tools which search all take.
#[derive(clap::Args, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Narrowing {
    #[arg(long, value_name = "PATH")]
    #[serde(default)]
    pub exclude: Vec<GivenPath>,
    #[arg(long, value_name = "N")]
    pub older_than_days: Option<u32>,
}

/// Keeps both readings of each word, for the engine to tell an id from a path.
pub fn paths_or_ids(
    given: &[GivenPath],
    environment: &Environment,
) -> Result<Vec<PathOrId>, Error> {
    let both_ways = |word: &GivenPath| {
        Ok(PathOrId {
            as_given: word.text(),
            as_path: word.absolute(environment)?,
        })
    };
    given.iter().map(both_ways).collect()
}
