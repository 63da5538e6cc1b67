//! What a walk should leave out, look out for and collect.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::{Candidate, GlobBuilder, GlobMatcher, GlobSet};

use crate::Stat;
use crate::names::{comparable, folded};

#[derive(Default)]
pub struct WatchList {
    /// By last name, so that most entries are passed without building their path.
    pruned: foldhash::HashMap<OsString, Vec<PathBuf>>,
    reported: Names,
    /// What one of these matches is a hit, and is not read.
    pub path_globs: Vec<PathGlob>,
    /// A folder with such a name is a hit, and is read all the same.
    pub noted_folders: Names,
    /// Only files last written before this time are counted.
    pub modified_before: Option<i64>,
    pub selection: Option<Selection>,
    /// On Windows no file is then opened, which is much faster, and names outside the tree go unnoticed.
    pub trusts_listing: bool,
}

/// Regular files to collect.
#[derive(Clone, Default)]
pub struct Selection {
    /// `None` takes any name.
    pub names: Option<Names>,
    pub min_bytes: u64,
    pub unused_since: Option<i64>,
    pub only_own: bool,
    /// The walk is cut when it has found this many.
    pub most: Option<u64>,
}

/// Matches a path under `folder` when `lead`, followed by the path's [`folded`] names below `folder`, fits the glob.
#[derive(Clone)]
pub struct PathGlob {
    folder: PathBuf,
    lead: PathBuf,
    matcher: GlobMatcher,
}

impl PathGlob {
    pub fn new(folder: &Path, lead: &str, glob: &str) -> Result<PathGlob, globset::Error> {
        let matcher = GlobBuilder::new(glob)
            .literal_separator(true)
            .backslash_escape(false)
            .build()?
            .compile_matcher();
        Ok(PathGlob {
            folder: comparable(folder).into_owned(),
            lead: lead.into(),
            matcher,
        })
    }

    fn matches(&self, path: &Path) -> bool {
        let path = comparable(path);
        let Ok(below) = path.strip_prefix(&self.folder) else {
            return false;
        };
        let mut text = self.lead.clone();
        text.extend(below.iter().map(folded));
        self.matcher.is_match(text)
    }
}

/// Globs over one name, which is [`folded`] before it is matched.
#[derive(Clone, Default)]
pub struct Names(Arc<GlobSet>);

impl Names {
    pub fn new(patterns: &[String]) -> Result<Names, globset::Error> {
        let globs = patterns
            .iter()
            .map(|text| GlobBuilder::new(text).backslash_escape(false).build());
        Ok(Names(
            GlobSet::new(globs.collect::<Result<Vec<_>, _>>()?)?.into(),
        ))
    }

    pub fn matches(&self, name: &OsStr) -> bool {
        let is_match = |name: &[u8]| self.0.is_match_candidate(&Candidate::from_bytes(name));
        let bytes = name.as_encoded_bytes();
        match () {
            () if self.0.is_empty() => false,
            () if bytes
                .iter()
                .all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) =>
            {
                is_match(bytes)
            }
            () => is_match(folded(name).as_os_str().as_encoded_bytes()),
        }
    }
}

impl WatchList {
    /// Neither the `pruned` paths nor anything whose name matches a `reported` glob is read or counted. Each one that
    /// is met becomes a hit.
    pub fn new(pruned: Vec<PathBuf>, reported: Names) -> WatchList {
        let mut watch = WatchList {
            reported,
            ..WatchList::default()
        };
        for path in pruned {
            let path = comparable(&path).into_owned();
            watch
                .pruned
                .entry(path.file_name().unwrap_or_default().into())
                .or_default()
                .push(path);
        }
        watch
    }

    pub(super) fn stops_at(&self, name: &OsStr, path: impl Fn() -> PathBuf) -> bool {
        let is_here = |paths: &Vec<PathBuf>| paths.contains(&comparable(&path()).into_owned());
        (!self.pruned.is_empty()
            && self
                .pruned
                .get(comparable(name).as_os_str())
                .is_some_and(is_here))
            || self.reported.matches(name)
            || self.path_globs.iter().any(|glob| glob.matches(&path()))
    }
}

impl Selection {
    /// No globs means any name.
    pub fn of_names(patterns: &[String]) -> Result<Selection, globset::Error> {
        let names = (!patterns.is_empty())
            .then(|| Names::new(patterns))
            .transpose()?;
        Ok(Selection {
            names,
            ..Selection::default()
        })
    }

    pub(super) fn takes(&self, name: &OsStr, stat: &Stat) -> bool {
        stat.length >= self.min_bytes
            && (stat.is_own || !self.only_own)
            && self
                .unused_since
                .is_none_or(|time| stat.last_used() <= time)
            && self.names.as_ref().is_none_or(|names| names.matches(name))
    }
}
