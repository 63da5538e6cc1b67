//! Whether a pattern could match an L0 path, going by its text.

use super::zone::{Standing, Step, Zone};
use super::{L0, L0Refusal, table};
use crate::path::{AbsPath, fold};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Is(char),
    AnyCharacter,
    AnyRun,
}

/// A glob over one name. It ignores case, which can only make it match more.
#[derive(Clone, Debug)]
pub struct Glob {
    tokens: Vec<Token>,
    /// A shell's wildcard skips a leading dot. A search's does not.
    matches_hidden: bool,
}

impl Glob {
    pub fn new(tokens: Vec<Token>, matches_hidden: bool) -> Glob {
        Glob {
            tokens,
            matches_hidden,
        }
    }

    /// The name itself, when there is no wildcard.
    pub fn literal(&self) -> Option<String> {
        self.tokens
            .iter()
            .map(|token| {
                if let Token::Is(letter) = token {
                    Some(letter)
                } else {
                    None
                }
            })
            .collect()
    }

    /// One name that it matches.
    pub fn sample(&self) -> String {
        self.tokens
            .iter()
            .map(|token| {
                if let Token::Is(letter) = token {
                    *letter
                } else {
                    '_'
                }
            })
            .collect()
    }

    pub fn matches(&self, name: &[u8]) -> bool {
        self.prefixes_matching(name)[self.tokens.len()]
    }

    fn could_start_with(&self, start: &[u8]) -> bool {
        self.prefixes_matching(start).contains(&true)
    }

    /// For each count of leading tokens, whether those match all of `text`.
    fn prefixes_matching(&self, text: &[u8]) -> Vec<bool> {
        let text: Vec<char> = String::from_utf8_lossy(&fold(text)).chars().collect();
        let mut reached = vec![false; self.tokens.len() + 1];
        reached[0] = self.matches_hidden
            || text.first() != Some(&'.')
            || self.tokens.first() == Some(&Token::Is('.'));
        let skip_empty_runs = |reached: &mut [bool]| {
            for (at, token) in self.tokens.iter().enumerate() {
                reached[at + 1] |= reached[at] && *token == Token::AnyRun;
            }
        };
        skip_empty_runs(&mut reached);
        for letter in text {
            for (at, token) in self.tokens.iter().enumerate().rev() {
                reached[at + 1] = match token {
                    Token::Is(wanted) => reached[at] && wanted.to_lowercase().eq([letter]),
                    Token::AnyCharacter => reached[at],
                    Token::AnyRun => reached[at + 1],
                };
            }
            reached[0] = false;
            skip_empty_runs(&mut reached);
        }
        reached
    }

    /// Whether it is written to find the names that `wanted` describes. `*` could match `a.kdbx` in any folder, and
    /// `*.json` could match `logins.json`, so to count, a glob has to spell out some of what sets the name apart.
    pub(super) fn aims_at(&self, wanted: &str) -> bool {
        let is_any_type = self.tokens == [Token::AnyRun, Token::Is('.'), Token::AnyRun];
        let spells_something = !is_any_type
            && self
                .tokens
                .iter()
                .any(|token| matches!(token, Token::Is(_)));
        let is_by_type = self.tokens.starts_with(&[Token::AnyRun, Token::Is('.')]);
        let example = match wanted.strip_prefix('*') {
            Some(ending) => Some(format!("_{ending}")),
            None => (!is_by_type).then(|| wanted.replace('*', "")),
        };
        let matches_example = example.is_some_and(|example| self.matches(example.as_bytes()));
        spells_something && (matches_example || name_fits(wanted, &fold(self.sample().as_bytes())))
    }

    /// A name that both this and `step` accept.
    fn meeting(&self, step: &Step) -> Option<Vec<u8>> {
        match step {
            Step::Is(key) => self.matches(key).then(|| key.clone()),
            Step::StartsWith(start) if start.is_empty() => Some(self.sample().into()),
            Step::StartsWith(start) => self.could_start_with(start).then(|| start.clone()),
            Step::AnyDrive => None,
        }
    }
}

/// Matches a folded name against a row of a table, which holds at most one `*`.
pub(crate) fn name_fits(row: &str, name: &[u8]) -> bool {
    match row.split_once('*') {
        Some((start, end)) => name
            .strip_prefix(start.as_bytes())
            .is_some_and(|rest| rest.ends_with(end.as_bytes())),
        None => name == row.as_bytes(),
    }
}

#[derive(Clone, Debug)]
pub enum Segment {
    Name(Glob),
    AnyDepth,
}

#[derive(Clone, Debug)]
pub struct PathPattern {
    /// The part before the first wildcard.
    pub base: AbsPath,
    pub segments: Vec<Segment>,
}

impl PathPattern {
    pub fn globs(&self) -> impl Iterator<Item = &Glob> {
        self.segments.iter().filter_map(|segment| {
            if let Segment::Name(glob) = segment {
                Some(glob)
            } else {
                None
            }
        })
    }

    /// One path that this matches.
    pub fn sample(&self) -> AbsPath {
        self.globs().fold(self.base.clone(), |path, glob| {
            path.join(format!("./{}", glob.sample()))
        })
    }

    /// Whether it goes into folders at any depth.
    pub fn descends(&self) -> bool {
        self.segments
            .iter()
            .any(|segment| matches!(segment, Segment::AnyDepth))
    }

    /// A path that this matches, led by `steps` for as far as they go.
    fn path_along(&self, steps: &[Step]) -> Option<AbsPath> {
        let mut steps = steps.iter();
        let mut path = self.base.clone();
        for segment in &self.segments {
            let names = match segment {
                Segment::Name(glob) => match steps.next() {
                    Some(step) => glob.meeting(step)?,
                    None => glob.sample().into(),
                },
                Segment::AnyDepth => steps
                    .by_ref()
                    .map(Step::sample)
                    .collect::<Vec<_>>()
                    .join(&b'/'),
            };
            path = path.join([b"./", &names[..]].concat());
        }
        Some(path)
    }

    /// Paths that this matches: an ordinary one, and one for each zone that it can reach. Whatever holds for a path
    /// can then be asked of a pattern, by asking it of these.
    pub(super) fn witnesses<'a>(
        &self,
        zones: impl Iterator<Item = &'a Zone> + Clone,
    ) -> Vec<AbsPath> {
        let usual = self.base.usual_spelling().map(|base| PathPattern {
            base,
            segments: self.segments.clone(),
        });
        let mut found = Vec::new();
        for pattern in std::iter::once(self).chain(&usual) {
            let beneath = zones
                .clone()
                .filter(|zone| zone.standing_of(&pattern.base) == Standing::Above);
            let routes = beneath.map(|zone| &zone.steps[pattern.base.names().len()..]);
            found.extend(
                std::iter::once(&[][..])
                    .chain(routes)
                    .filter_map(|steps| pattern.path_along(steps)),
            );
        }
        found
    }
}

impl L0 {
    /// Why some path that `pattern` could match is L0.
    pub(crate) fn refusal_of_pattern(&self, pattern: &PathPattern) -> Option<L0Refusal> {
        let names = table::SEALED_NAMES
            .iter()
            .flat_map(|(_, names)| names.iter());
        let aimed_at = names.filter(|name| pattern.globs().any(|glob| glob.aims_at(name)));
        let by_name = aimed_at.map(|name| pattern.base.join(name));
        pattern
            .witnesses(self.protected_zones())
            .into_iter()
            .chain(by_name)
            .find_map(|path| self.refusal(&path))
    }
}
