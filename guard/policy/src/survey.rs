//! Walks: what the policy tells one to leave unread, and what it learns from one.

use crate::facts::{Facts, follow, resolve};
use crate::l0::{L0, PathGlob, Protection, SealReason};
use crate::names::NameGlobs;
use crate::path::AbsPath;
use crate::tier::{FileFilter, KEY_NAMES};

/// What a walk must not read. Whatever it meets of this comes back as a hit.
#[derive(Clone, Debug, Default)]
pub struct Watchlist {
    pub pruned: Vec<AbsPath>,
    /// Globs over a name.
    pub names: Vec<String>,
    pub path_globs: Vec<PathGlob>,
    /// Globs over a folder's name. Such a folder is a hit, and is read all the same.
    pub noted_folders: Vec<String>,
}

impl Watchlist {
    /// For measuring: an excluded link hides neither more nor less than its owner would think.
    pub fn excluding(facts: &dyn Facts, excluded: &[Vec<u8>], from: &AbsPath) -> Watchlist {
        let both_ends = |text: &Vec<u8>| [resolve(facts, from, text), follow(facts, from, text)];
        Watchlist {
            pruned: excluded.iter().flat_map(both_ends).collect(),
            ..Watchlist::default()
        }
    }

    /// For comparing contents under `roots`. Secrets are never opened, and a copy in the trash is no copy to keep.
    /// Returns the roots that may be read at all.
    pub fn guard_contents(
        &mut self,
        l0: &L0,
        facts: &dyn Facts,
        mut roots: Vec<AbsPath>,
    ) -> Vec<AbsPath> {
        let keys = NameGlobs::built_in(KEY_NAMES);
        let is_unopened = |path: &AbsPath| {
            l0.reaches_secret(path, false)
                || l0.refusal(path).is_some_and(|refusal| {
                    refusal.protection == Protection::Sealed(SealReason::Trash)
                })
                || keys.matches_last_of(path)
        };
        roots.retain(|root| !is_unopened(root) && !self.covers(root));
        for seal in [SealReason::Secret, SealReason::Trash] {
            let places = roots.iter().flat_map(|root| l0.sealed_under(root, seal));
            self.pruned
                .extend(places.flat_map(|place| matching(facts, &place)));
            self.names.extend(
                l0.sealed_names()
                    .iter()
                    .filter(|(_, why)| *why == seal)
                    .map(|(glob, _)| glob.clone()),
            );
        }
        self.names
            .extend(KEY_NAMES.iter().map(|&glob| glob.to_owned()));
        roots
    }

    pub fn covers(&self, path: &AbsPath) -> bool {
        self.pruned.iter().any(|pruned| path.is_within(pruned))
    }
}

/// What exists of a place from the L0 table, such as `/home/*/.aws`, in which a trailing `*` is any ending.
pub(crate) fn matching(facts: &dyn Facts, place: &AbsPath) -> Vec<AbsPath> {
    let top = place.ancestors().last().unwrap_or_else(|| place.clone());
    let steps = &place.names()[top.names().len()..];
    let mut found = steps.iter().fold(vec![top], |parents, step| {
        match step.key.strip_suffix(b"*") {
            None => parents
                .iter()
                .map(|parent| parent.join(&step.spelled))
                .collect(),
            Some(start) => {
                let is_match =
                    |child: &AbsPath| child.name().is_some_and(|name| name.key.starts_with(start));
                parents
                    .iter()
                    .flat_map(|parent| children(facts, parent))
                    .filter(is_match)
                    .collect()
            }
        }
    });
    found.retain(|path| facts.entry(path).is_some());
    found
}

/// Nothing, when `folder` cannot be listed.
pub(crate) fn children(facts: &dyn Facts, folder: &AbsPath) -> Vec<AbsPath> {
    // Windows can hold a name such as `...`, which reads as the folder itself.
    facts
        .list(folder)
        .unwrap_or_default()
        .iter()
        .map(|name| folder.join(name))
        .filter(|it| it != folder)
        .collect()
}

/// What one walk met. `M` is the host's measurement, which the policy only hands back.
pub struct WalkReport<M> {
    pub measure: M,
    /// Whole days since the newest time of anything in the tree.
    pub idle_days: u32,
    pub hits: Vec<AbsPath>,
    pub mounts: Vec<AbsPath>,
    pub unreadable: Vec<AbsPath>,
    pub selected: Vec<AbsPath>,
    /// False when the walk was cut short, or a list above is not whole.
    pub is_complete: bool,
}

/// The facts that take a walk or another program to find. Classifying needs them; judging a command never does.
pub trait Surveyor: Facts {
    type Measure;

    /// `None` when `root` itself cannot be read.
    fn survey(
        &self,
        root: &AbsPath,
        watch: &Watchlist,
        collect: Option<&FileFilter>,
    ) -> Option<WalkReport<Self::Measure>>;

    /// Whether a walk of `path` should have worked.
    fn is_walkable(&self, path: &AbsPath) -> bool {
        self.entry(path).is_some()
    }

    fn is_empty_file(&self, path: &AbsPath) -> bool;

    /// Whether the file starts with the signature of a `CACHEDIR.TAG`.
    fn is_cache_tag(&self, path: &AbsPath) -> bool;

    /// Whether the file starts as machine code or a script does. One that cannot be read may.
    fn is_program(&self, path: &AbsPath) -> bool;

    /// The tracked files at or under `path`. `None` when git cannot tell.
    fn git_tracked(&self, work_tree: &AbsPath, path: &AbsPath) -> Option<Vec<AbsPath>>;
}
