//! A rule's place: a folder on this machine, then globs for the names below it.

use crate::facts::{EntryKind, Facts, follow, resolve};
use crate::l0::{L0, Protection};
use crate::machine::Machine;
use crate::names::NameGlobs;
use crate::path::AbsPath;
use crate::survey::children;

/// A place that cannot be right on any machine.
#[derive(Debug)]
pub struct BadTemplate;

pub struct Place {
    base: AbsPath,
    globs: Vec<NameGlobs>,
}

/// The folders that templates start with.
pub struct Starts(Vec<(String, AbsPath)>);

impl Starts {
    /// A variable may have several values. One that could not be a folder of an app's own is dropped.
    pub fn new(
        machine: &Machine,
        l0: &L0,
        facts: &dyn Facts,
        variables: &[(String, Vec<u8>)],
    ) -> Starts {
        let usable = |(name, value): &(String, Vec<u8>)| {
            let folder = follow(facts, &AbsPath::parse(machine.os(), value)?, b".");
            let is_anchor = l0
                .refusal(&folder)
                .is_some_and(|refusal| refusal.protection == Protection::Anchor);
            let is_library = ["{documents}", "{downloads}"].contains(&name.as_str());
            // In a home that is `/home` itself, these look like other users' homes.
            let is_usual = [("{cache}", ".cache"), ("{config}", ".config")]
                .iter()
                .any(|(known, usual)| name == known && folder == machine.home.join(usual));
            ((is_library || is_usual || !is_anchor) && !machine.home.is_within(&folder))
                .then(|| (name.clone(), folder))
        };
        let fixed = [
            (String::new(), machine.top()),
            ("~".into(), machine.home.clone()),
        ];
        Starts(
            fixed
                .into_iter()
                .chain(variables.iter().filter_map(usable))
                .collect(),
        )
    }

    pub fn folder(&self, name: &str) -> Option<&AbsPath> {
        self.0
            .iter()
            .find(|(known, _)| known == name)
            .map(|(_, folder)| folder)
    }
}

impl Place {
    /// One for each folder that the start of `template` stands for: `/`, `~`, `D:`, `{folder}` or `$VARIABLE`. A set
    /// leaves its folder standing, so its place may be a known folder itself.
    pub fn all(
        template: &str,
        is_of_set: bool,
        starts: &Starts,
        facts: &dyn Facts,
    ) -> Result<Vec<Place>, BadTemplate> {
        let mut parts = template.split('/');
        let start = parts.next().filter(|start| {
            start.is_empty() || start.starts_with(['~', '{', '$']) || start.ends_with(':')
        });
        let (start, parts) = (start.ok_or(BadTemplate)?, parts.collect::<Vec<_>>());
        // A variable can name any folder, so only what its program puts there may be taken.
        let takes_anything = match parts.first() {
            None => !(is_of_set && start.starts_with('{')),
            Some(first) => *first == "*" && start.starts_with('$'),
        };
        if takes_anything
            || parts
                .iter()
                .any(|part| ["", ".", ".."].contains(part) || part.contains("**"))
        {
            return Err(BadTemplate);
        }
        let (literal, globs) = parts.split_at(
            parts
                .iter()
                .take_while(|part| !part.contains(['*', '?', '[', '{']))
                .count(),
        );
        let globs = || {
            globs
                .iter()
                .map(|glob| NameGlobs::new([glob]).map_err(|_| BadTemplate))
                .collect::<Result<_, _>>()
        };
        // The place itself is never followed: `~/.cache/pip` may be a link to anything.
        let locate = if literal.len() == parts.len() {
            resolve
        } else {
            follow
        };
        let place = |(_, folder): &(String, AbsPath)| {
            Ok(Place {
                base: locate(facts, folder, &folder.join(literal.join("/")).to_bytes()),
                globs: globs()?,
            })
        };
        let drive = AbsPath::parse(starts.0[0].1.os(), start).map(|top| (start.to_owned(), top));
        starts
            .0
            .iter()
            .filter(|(name, _)| name == start)
            .chain(&drive)
            .map(place)
            .collect()
    }

    /// The last name before any glob. Every path in this place has it. The top of a volume has none.
    pub fn landmark(&self) -> Option<&[u8]> {
        self.base.name().map(|name| &*name.key)
    }

    /// The instance of this place that is `path` or holds it.
    pub fn around(&self, path: &AbsPath) -> Option<AbsPath> {
        let below = path.below(&self.base)?.get(..self.globs.len())?;
        let is_match = self
            .globs
            .iter()
            .zip(below)
            .all(|(glob, name)| glob.matches(&name.key));
        is_match.then(|| path.prefix(self.base.names().len() + below.len()))
    }

    /// Whether an instance could lie beneath `folder`.
    pub fn may_lie_under(&self, folder: &AbsPath) -> bool {
        let is_deeper = self.base.names().len() + self.globs.len() > folder.names().len();
        is_deeper && (self.base.is_within(folder) || folder.is_within(&self.base))
    }

    /// The instances that exist, with no link entered or taken.
    pub fn instances(&self, facts: &dyn Facts) -> Vec<AbsPath> {
        let is_no_link = |path: &AbsPath| {
            facts
                .entry(path)
                .is_some_and(|entry| entry.kind != EntryKind::Link)
        };
        let start = std::iter::once(self.base.clone())
            .filter(is_no_link)
            .collect();
        self.globs
            .iter()
            .fold(start, |parents: Vec<AbsPath>, glob| {
                let is_match = |child: &AbsPath| glob.matches_last_of(child);
                parents
                    .iter()
                    .flat_map(|parent| children(facts, parent))
                    .filter(is_match)
                    .filter(is_no_link)
                    .collect()
            })
    }
}
