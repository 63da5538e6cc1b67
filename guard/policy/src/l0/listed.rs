//! The person's protected list: its patterns over paths, and what it covers of a store that another program cleans.

use std::cell::OnceCell;

use globset::{Candidate, GlobBuilder, GlobMatcher};

use super::zone::Standing;
use super::{L0, SealReason};
use crate::names::{NameGlobs, folded, widened};
use crate::path::{AbsPath, Name, fold};
use crate::survey::{Surveyor, Watchlist};

/// A pattern such as `~/art/**/*.psd`. It ignores case, and covers all that lies under a folder that it matches.
#[derive(Clone, Debug)]
pub struct PathGlob {
    pub folder: AbsPath,
    /// The names that `glob` expects before those below `folder`, each with a `/` after it. It is empty unless `folder`
    /// is another name for a folder deeper in the pattern.
    pub lead: String,
    pub glob: String,
    /// Compiled on first use: most paths lie outside `folder`.
    matcher: OnceCell<GlobMatcher>,
}

fn matcher_of(glob: &str) -> Result<GlobMatcher, globset::Error> {
    Ok(GlobBuilder::new(glob)
        .literal_separator(true)
        .backslash_escape(false)
        .build()?
        .compile_matcher())
}

impl PathGlob {
    pub(super) fn new(folder: AbsPath, glob: &str) -> PathGlob {
        let glob = widened(&folded(glob));
        // A glob that does not parse must not protect less, so it stands for all of the folder.
        let is_valid = GlobBuilder::new(&glob)
            .backslash_escape(false)
            .build()
            .is_ok();
        PathGlob {
            folder,
            lead: String::new(),
            glob: if is_valid { glob } else { "**".into() },
            matcher: OnceCell::new(),
        }
    }

    /// The same pattern for paths under `here`, which is another name for the folder `there`.
    pub(super) fn under_twin(&self, here: &AbsPath, there: &AbsPath) -> Option<PathGlob> {
        if let Some(names) = self.folder.below(there) {
            let folder = names
                .iter()
                .fold(here.clone(), |folder, name| folder.join(&name.spelled));
            return Some(PathGlob {
                folder,
                ..self.clone()
            });
        }
        let step = |name: &Name| String::from_utf8_lossy(&fold(&name.key)).into_owned() + "/";
        let lead = there.below(&self.folder)?.iter().map(step).collect();
        Some(PathGlob {
            folder: here.clone(),
            lead,
            ..self.clone()
        })
    }

    /// How many names of `path` make the first file or folder on its way that matches.
    pub(crate) fn depth_of_match(&self, path: &AbsPath) -> Option<usize> {
        let below = path.below(&self.folder)?;
        let matcher = self
            .matcher
            .get_or_init(|| matcher_of(&self.glob).expect("it was parsed when it was made"));
        let mut text = self.lead.clone().into_bytes();
        for (count, name) in below.iter().enumerate() {
            text.extend(fold(&name.key));
            if matcher.is_match_candidate(&Candidate::from_bytes(&text)) {
                return Some(self.folder.names().len() + count + 1);
            }
            text.push(b'/');
        }
        None
    }
}

impl L0 {
    /// The protected patterns that could match something under `folder`.
    pub fn path_globs_reaching(&self, folder: &AbsPath) -> Vec<PathGlob> {
        let reaches = |pattern: &&PathGlob| {
            folder.is_within(&pattern.folder) || pattern.folder.is_within(folder)
        };
        self.path_globs.iter().filter(reaches).cloned().collect()
    }

    /// What the protected list covers at, above or inside `place`, whatever else seals it. Fails with a part of `place`
    /// that could not be searched.
    pub fn listed_at(
        &self,
        disk: &impl Surveyor,
        place: &AbsPath,
    ) -> Result<Option<AbsPath>, AbsPath> {
        let by_name = self
            .name_patterns
            .iter()
            .filter(|(_, seal)| *seal == SealReason::Listed);
        let names: Vec<String> = by_name.map(|(glob, _)| glob.clone()).collect();
        if let Some(listed) = self
            .listed_above(place, &names)
            .or_else(|| self.sealed_under(place, SealReason::Listed).next())
        {
            return Ok(Some(listed));
        }
        let watch = Watchlist {
            names,
            path_globs: self.path_globs_reaching(place),
            ..Watchlist::default()
        };
        if watch.names.is_empty() && watch.path_globs.is_empty() {
            return Ok(None);
        }
        let mut seen = disk
            .survey(place, &watch, None)
            .ok_or_else(|| place.clone())?;
        match (seen.hits.pop(), seen.unreadable.pop()) {
            (None, Some(unreadable)) => Err(unreadable),
            (None, None) if !seen.is_complete => Err(place.clone()),
            (listed, _) => Ok(listed),
        }
    }

    fn listed_above(&self, path: &AbsPath, names: &[String]) -> Option<AbsPath> {
        let mut zones = self.zones_sealed_as(SealReason::Listed);
        let by_place =
            zones.find(|zone| matches!(zone.standing_of(path), Standing::At | Standing::Inside));
        let by_pattern = || {
            self.path_globs
                .iter()
                .find_map(|pattern| pattern.depth_of_match(path))
        };
        let names = NameGlobs::built_in(names);
        let depth = by_place.map(|zone| zone.steps.len()).or_else(by_pattern);
        depth
            .map(|depth| path.prefix(depth))
            .or_else(|| path.ancestors().find(|above| names.matches_last_of(above)))
    }
}
