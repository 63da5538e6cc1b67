//! A knowledge rule, as far as it decides anything.

use std::cell::OnceCell;

use globset::{Candidate, Glob, GlobBuilder, GlobSet};

use super::Tier;
use super::built::Built;
use super::place::{BadTemplate, Place, Starts};
use crate::facts::{EntryInfo, EntryKind, Facts};
use crate::names::NameGlobs;
use crate::path::{AbsPath, Name};

#[derive(Clone, Debug)]
pub struct TierRule {
    pub tier: Tier,
    /// Templates for this machine's system.
    pub places: Vec<String>,
    /// Makes the rule take some files under its places, and not the places.
    pub files: Option<FileFilter>,
    /// Makes the rule take folders wherever they lie.
    pub built: Option<Built>,
    /// Makes the rule take only a place that has a newer version beside it.
    pub is_superseded: bool,
    /// Where the version that is the default is named, from the folder that holds the versions.
    pub default_named_in: Vec<String>,
    /// Names of files that mark their folder as something that no download brings back.
    pub local_markers: Vec<String>,
    /// Globs over the path below a place. Such a folder goes whole or stays.
    pub units: Vec<String>,
    /// Its contents are downloaded or built, so a name such as `test.pem` says nothing about them.
    pub is_generated: bool,
}

#[derive(Clone, Debug)]
pub struct FileFilter {
    /// None takes any name.
    pub names: Vec<String>,
    pub min_idle_days: u32,
    pub only_own: bool,
    pub members: Members,
}

/// What a set is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Members {
    /// The files at any depth. Their folders stay.
    AllFiles,
    /// The files that lie directly in the place.
    TopFiles,
    /// The files and folders that lie directly in the place. Each goes whole or stays.
    TopEntries,
    /// The same, without the files.
    TopFolders,
}

impl FileFilter {
    /// Whether `entry` has the right owner and age, going by its own times.
    pub(super) fn is_stale(&self, entry: EntryInfo) -> bool {
        entry.idle_days >= self.min_idle_days && (entry.is_own || !self.only_own)
    }
}

/// A rule on one machine.
pub struct PlacedRule {
    pub rule: TierRule,
    pub places: Vec<Place>,
    file_names: NameGlobs,
    units: Vec<Glob>,
    compiled_units: OnceCell<GlobSet>,
}

impl PlacedRule {
    pub fn new(rule: TierRule, starts: &Starts, facts: &dyn Facts) -> Result<Self, BadTemplate> {
        let places = rule
            .places
            .iter()
            .map(|template| Place::all(template, rule.files.is_some(), starts, facts));
        let unit = |glob: &String| {
            GlobBuilder::new(glob)
                .literal_separator(true)
                .backslash_escape(false)
                .build()
        };
        let units = rule.units.iter().map(unit).collect::<Result<_, _>>();
        Ok(PlacedRule {
            places: places
                .collect::<Result<Vec<_>, _>>()?
                .into_iter()
                .flatten()
                .collect(),
            file_names: NameGlobs::new(rule.files.iter().flat_map(|files| &files.names))
                .map_err(|_| BadTemplate)?,
            units: units.map_err(|_| BadTemplate)?,
            compiled_units: OnceCell::new(),
            rule,
        })
    }

    /// Whether the rule takes `path`, which is `place` or lies under it. With no `entry`, names alone decide.
    pub fn takes(&self, path: &AbsPath, place: &AbsPath, entry: Option<EntryInfo>) -> bool {
        // An L3 rule fences off all of its place. Its `files` only say which of them make a set.
        if self.rule.files.is_some() && self.rule.tier < Tier::L3 {
            return self.selects(path, place, entry);
        }
        // A link where a cache should be is the person's own redirection.
        path != place || entry.is_none_or(|entry| entry.kind != EntryKind::Link)
    }

    /// Whether `path` is, or lies in, a member of this rule's set.
    pub fn selects(&self, path: &AbsPath, place: &AbsPath, entry: Option<EntryInfo>) -> bool {
        let (Some(files), Some(below @ [_, ..])) = (&self.rule.files, path.below(place)) else {
            return false;
        };
        let is_named = |name: &Name| files.names.is_empty() || self.file_names.matches(&name.key);
        let is_stale_file =
            || entry.is_none_or(|entry| entry.kind == EntryKind::File && files.is_stale(entry));
        match files.members {
            Members::AllFiles => below.last().is_some_and(is_named) && is_stale_file(),
            Members::TopFiles => below.len() == 1 && is_named(&below[0]) && is_stale_file(),
            // The age of a whole entry takes a walk, which is left to the caller.
            Members::TopEntries | Members::TopFolders => is_named(&below[0]),
        }
    }

    /// The filter, if the rule's members are whole entries.
    pub fn entries(&self) -> Option<&FileFilter> {
        self.rule
            .files
            .as_ref()
            .filter(|files| matches!(files.members, Members::TopEntries | Members::TopFolders))
    }

    pub fn is_unit(&self, below_place: &[Name]) -> bool {
        let names: Vec<&[u8]> = below_place.iter().map(|name| name.key.as_slice()).collect();
        let units = self
            .compiled_units
            .get_or_init(|| GlobSet::new(&self.units).expect("each glob was parsed"));
        !names.is_empty() && units.is_match_candidate(&Candidate::from_bytes(&names.join(&b'/')))
    }
}
