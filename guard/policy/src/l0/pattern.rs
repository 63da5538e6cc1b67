//! Decides whether a shell's wildcard could match an L0 path, going by its text alone.
//!
//! A pattern is turned into a few sample paths, one for each protected place that it could reach.
//! Those are then judged like any other path.

use super::zone::{NameTest, Zone};
use super::{L0, L0Refusal, table};
use crate::path::{AbsPath, fold};

/// One element of a [`Glob`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Is(char),
    /// `?`
    AnyCharacter,
    /// `*`
    AnyRun,
}

impl Token {
    fn letter(&self) -> Option<char> {
        match self {
            Token::Is(letter) => Some(*letter),
            Token::AnyCharacter | Token::AnyRun => None,
        }
    }
}

/// A glob over one name. It ignores case, which can only make it match more.
#[derive(Clone, Debug)]
pub struct Glob {
    tokens: Vec<Token>,
    /// Whether a wildcard can match a leading dot. A search's can, and a shell's cannot.
    matches_hidden: bool,
}

impl Glob {
    pub fn new(tokens: Vec<Token>, matches_hidden: bool) -> Glob {
        Glob {
            tokens,
            matches_hidden,
        }
    }

    /// Returns the name itself, when the glob has no wildcard.
    pub fn literal(&self) -> Option<String> {
        self.tokens.iter().map(Token::letter).collect()
    }

    /// Returns one name that the glob matches.
    pub fn sample(&self) -> String {
        self.tokens
            .iter()
            .map(|token| token.letter().unwrap_or('_'))
            .collect()
    }

    pub fn matches(&self, name: &[u8]) -> bool {
        self.prefixes_matching(name)[self.tokens.len()]
    }

    fn could_start_with(&self, start: &[u8]) -> bool {
        self.prefixes_matching(start).contains(&true)
    }

    /// Returns a list whose item `n` says whether the first `n` tokens match all of `text`.
    ///
    /// It takes one pass over `text`, so no glob can make it backtrack.
    fn prefixes_matching(&self, text: &[u8]) -> Vec<bool> {
        let text: Vec<char> = String::from_utf8_lossy(&fold(text)).chars().collect();
        let mut reached = vec![false; self.tokens.len() + 1];
        reached[0] = self.matches_hidden
            || text.first() != Some(&'.')
            || self.tokens.first() == Some(&Token::Is('.'));
        self.skip_empty_runs(&mut reached);

        for letter in text {
            for (at, token) in self.tokens.iter().enumerate().rev() {
                reached[at + 1] = match token {
                    Token::Is(wanted) => reached[at] && wanted.to_lowercase().eq([letter]),
                    Token::AnyCharacter => reached[at],
                    Token::AnyRun => reached[at + 1],
                };
            }
            reached[0] = false;
            self.skip_empty_runs(&mut reached);
        }
        reached
    }

    /// Carries each match past a `*` that follows it, since that can match nothing.
    fn skip_empty_runs(&self, reached: &mut [bool]) {
        for (at, token) in self.tokens.iter().enumerate() {
            reached[at + 1] |= reached[at] && *token == Token::AnyRun;
        }
    }

    /// Whether the glob is written to find the names that the table's row `wanted` describes.
    ///
    /// That it could match one is not enough: `*` could match `a.kdbx` in any folder, and `*.json`
    /// could match `logins.json`. It has to spell out some of what sets the name apart.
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

    /// Returns a name that both this glob and `test` accept, if there is one.
    fn name_accepted_by(&self, test: &NameTest) -> Option<Vec<u8>> {
        match test {
            NameTest::Is(key) => self.matches(key).then(|| key.clone()),
            NameTest::StartsWith(start) if start.is_empty() => Some(self.sample().into()),
            NameTest::StartsWith(start) => self.could_start_with(start).then(|| start.clone()),
            NameTest::AnyDrive => None,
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

/// What a pattern asks of the path between two separators.
#[derive(Clone, Debug)]
pub enum Segment {
    Name(Glob),
    /// Any number of folders, as with `**`.
    AnyDepth,
}

/// A path with wildcards in it.
#[derive(Clone, Debug)]
pub struct PathPattern {
    /// The part before the first wildcard.
    pub base: AbsPath,
    pub segments: Vec<Segment>,
}

impl PathPattern {
    pub fn globs(&self) -> impl Iterator<Item = &Glob> {
        self.segments.iter().filter_map(|segment| match segment {
            Segment::Name(glob) => Some(glob),
            Segment::AnyDepth => None,
        })
    }

    /// Returns one path that the pattern matches.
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

    /// Returns a path that the pattern matches, and whose names pass `tests` for as far as those
    /// go.
    fn path_along(&self, tests: &[NameTest]) -> Option<AbsPath> {
        let mut tests = tests.iter();
        let mut path = self.base.clone();
        for segment in &self.segments {
            let names = match segment {
                Segment::Name(glob) => match tests.next() {
                    Some(test) => glob.name_accepted_by(test)?,
                    None => glob.sample().into(),
                },
                Segment::AnyDepth => tests
                    .by_ref()
                    .map(NameTest::sample)
                    .collect::<Vec<_>>()
                    .join(&b'/'),
            };
            path = path.join([b"./", &names[..]].concat());
        }
        Some(path)
    }

    /// Returns paths that the pattern matches: an ordinary one, and one for each zone that it can
    /// reach.
    ///
    /// A question about a path can then be asked of the pattern, by asking it of these.
    pub(super) fn samples_reaching<'a>(
        &self,
        zones: impl Iterator<Item = &'a Zone> + Clone,
    ) -> Vec<AbsPath> {
        let usual = self.base.usual_spelling().map(|base| PathPattern {
            base,
            segments: self.segments.clone(),
        });
        let mut samples = Vec::new();
        for pattern in std::iter::once(self).chain(&usual) {
            samples.extend(pattern.path_along(&[]));
            for zone in zones.clone().filter(|zone| zone.is_below(&pattern.base)) {
                let below_base = &zone.tests[pattern.base.names().len()..];
                samples.extend(pattern.path_along(below_base));
            }
        }
        samples
    }
}

impl L0 {
    /// Returns why some path that `pattern` could match is L0.
    pub(crate) fn refusal_of_pattern(&self, pattern: &PathPattern) -> Option<L0Refusal> {
        let names = table::SEALED_NAMES
            .iter()
            .flat_map(|(_, names)| names.iter());
        let aimed_at = names.filter(|name| pattern.globs().any(|glob| glob.aims_at(name)));
        let by_name = aimed_at.map(|name| pattern.base.join(name));
        pattern
            .samples_reaching(self.protected_zones())
            .into_iter()
            .chain(by_name)
            .find_map(|path| self.refusal(&path))
    }
}
