//! Where an argument points.

use super::analysis::Analysis;
use super::call::Cwd;
use super::remote::check_path;
use super::value::{Piece, Value};
use crate::facts::{EntryKind, follow, resolve};
use crate::l0::pattern::{Glob, PathPattern, Segment, Token};
use crate::path::{AbsPath, Os};

/// The work of resolving one path and holding it against the tables.
const LOOKUP: usize = 512;
/// The work of looking at one name that the disk gave.
const ENTRY: usize = 256;
/// No system opens a longer path.
const LONGEST_PATH: usize = 4096;

pub enum PathOperand {
    Path(Spellings),
    Pattern(PathPattern),
    Unknown,
}

pub struct Spellings {
    /// Going by the text alone.
    pub written: AbsPath,
    /// With the links among its parents followed: what `rm` removes.
    pub entry: AbsPath,
    /// With every link followed: what `cat` opens.
    pub target: AbsPath,
}

#[derive(Default)]
struct Walk {
    folders: Vec<AbsPath>,
    files: Vec<AbsPath>,
}

/// Git Bash calls `C:\x` `/c/x`.
fn native(os: Os, text: &str) -> String {
    match text.strip_prefix("/cygdrive").unwrap_or(text).as_bytes() {
        [b'/', drive, rest @ ..]
            if os == Os::Windows
                && drive.is_ascii_alphabetic()
                && matches!(rest, [] | [b'/', ..]) =>
        {
            format!("{}:/{}", char::from(*drive), String::from_utf8_lossy(rest))
        }
        _ => text.into(),
    }
}

/// The segments of `value`, which starts inside a name. `None` when they could lead anywhere.
fn segments(os: Os, value: &Value) -> Option<Vec<Segment>> {
    let mut segments = Vec::new();
    let mut name = Vec::new();
    // Only a POSIX shell's wildcard skips a leading dot.
    let mut searched = os == Os::Windows;
    let mut end_name = |name: &mut Vec<Token>, then_any_depth: bool| {
        let glob = Glob::new(std::mem::take(name), searched);
        if !matches!(glob.literal().as_deref(), Some("" | ".")) {
            segments.push(Segment::Name(glob));
        }
        segments.extend(then_any_depth.then_some(Segment::AnyDepth));
        searched |= then_any_depth;
    };
    for piece in value.pieces() {
        match piece {
            Piece::Text(text) => {
                for letter in text.chars() {
                    match u8::try_from(letter) {
                        Ok(byte) if os.is_separator(byte) => end_name(&mut name, false),
                        _ => name.push(Token::Is(letter)),
                    }
                }
            }
            Piece::AnyRun | Piece::Number => name.push(Token::AnyRun),
            Piece::AnyCharacter => name.push(Token::AnyCharacter),
            Piece::AnyDepth => end_name(&mut name, true),
            Piece::Folder | Piece::Unknown => return None,
        }
    }
    end_name(&mut name, false);
    Some(segments)
}

/// Whether a pattern could climb out of its base: by `..`, or by `.*`, which older shells match to it.
fn could_climb(pattern: &PathPattern) -> bool {
    pattern
        .globs()
        .any(|glob| glob.sample().starts_with('.') && glob.matches(b".."))
}

impl Analysis<'_> {
    /// Every place that `value` could mean. Never empty.
    pub fn resolve_operand(&mut self, value: &Value, cwd: &Cwd) -> Vec<PathOperand> {
        check_path(self, value);
        let os = self.setting.machine.os();
        let head = native(os, value.head());
        let absolute = AbsPath::parse(os, &head).map(|path| [path]);
        let Some(folders) = absolute.as_ref().map(|path| &path[..]).or(cwd.candidates()) else {
            return vec![PathOperand::Unknown];
        };
        // A path is resolved once for each parent, and a pattern is tried on each row of the tables.
        let passes = if value.literal().is_some() {
            1 + head.matches('/').count()
        } else {
            64
        };
        let work = LOOKUP + value.size() * passes;
        if value.size() > LONGEST_PATH || !self.afford(folders.len() * work) {
            return vec![PathOperand::Unknown];
        }
        let facts = self.setting.facts;
        if value.literal().is_some() {
            let spellings = |folder: &AbsPath| Spellings {
                written: folder.join(&head),
                entry: resolve(facts, folder, head.as_bytes()),
                target: follow(facts, folder, head.as_bytes()),
            };
            return folders
                .iter()
                .map(spellings)
                .map(PathOperand::Path)
                .collect();
        }

        let name_starts = value
            .head()
            .bytes()
            .rposition(|byte| os.is_separator(byte))
            .map_or(0, |slash| slash + 1);
        let Some(segments) = segments(os, &value.after(name_starts)) else {
            return vec![PathOperand::Unknown];
        };
        let base = native(os, &value.head()[..name_starts]);
        let bases = Cwd::any_of(
            folders
                .iter()
                .flat_map(|at| [at.join(&base), follow(facts, at, base.as_bytes())]),
        );
        let patterns = bases.candidates().into_iter().flatten();
        let patterns: Vec<_> = patterns
            .map(|at| PathPattern {
                base: at.clone(),
                segments: segments.clone(),
            })
            .collect();
        let is_lost = patterns.first().is_none_or(could_climb);
        patterns
            .into_iter()
            .map(PathOperand::Pattern)
            .chain(is_lost.then_some(PathOperand::Unknown))
            .collect()
    }

    /// What `pattern` matches on the real disk, as found and with links followed. A search is only followed into its
    /// first folder.
    pub(super) fn matches_on_disk(&mut self, pattern: &PathPattern) -> Vec<AbsPath> {
        let facts = self.setting.facts;
        let mut found = vec![pattern.base.clone()];
        for glob in pattern.globs() {
            found = self.entries_matching(&found, glob);
        }
        if !self.afford(found.len() * LOOKUP) {
            return Vec::new();
        }
        let targets: Vec<AbsPath> = found.iter().map(|path| follow(facts, path, b".")).collect();
        found.extend(targets);
        found
    }

    /// All that `pattern` matches on the real disk, with links followed. When that is too much work, the action is
    /// blocked and this is empty.
    pub fn all_matches(&mut self, pattern: &PathPattern) -> Vec<AbsPath> {
        let mut found = vec![pattern.base.clone()];
        for segment in &pattern.segments {
            found = match segment {
                Segment::Name(glob) => self.entries_matching(&found, glob),
                Segment::AnyDepth => found
                    .iter()
                    .flat_map(|folder| self.walk(folder).folders)
                    .collect(),
            };
        }
        if !self.afford(found.len() * ENTRY) {
            return Vec::new();
        }
        found
            .iter()
            .map(|path| follow(self.setting.facts, path, b"."))
            .collect()
    }

    /// The files at or under `top`, with links followed.
    pub(super) fn files_under(&mut self, top: &AbsPath) -> Vec<AbsPath> {
        self.walk(top).files
    }

    /// It follows links, as `grep -R` does, and stops at the limit on work.
    fn walk(&mut self, top: &AbsPath) -> Walk {
        let facts = self.setting.facts;
        let mut walk = Walk::default();
        let mut waiting = vec![top.clone()];
        while let Some(path) = waiting.pop() {
            if !self.afford(ENTRY) {
                return Walk::default();
            }
            let target = follow(facts, &path, b".");
            match facts.entry(&target).map(|entry| entry.kind) {
                // A link that is still a link leads nowhere.
                None | Some(EntryKind::Link) => {}
                Some(EntryKind::Folder) if walk.folders.contains(&target) => {}
                Some(EntryKind::Folder) => {
                    waiting.extend(
                        facts
                            .list(&target)
                            .unwrap_or_default()
                            .iter()
                            .map(|name| target.join(name)),
                    );
                    walk.folders.push(target);
                }
                Some(EntryKind::File | EntryKind::Special | EntryKind::Placeholder) => {
                    walk.files.push(target)
                }
            }
        }
        walk
    }

    fn entries_matching(&mut self, folders: &[AbsPath], glob: &Glob) -> Vec<AbsPath> {
        let facts = self.setting.facts;
        let mut found = Vec::new();
        for folder in folders {
            let names = match glob.literal() {
                Some(name) => vec![name.into_bytes()],
                None => facts.list(&follow(facts, folder, b".")).unwrap_or_default(),
            };
            if !self.afford(LOOKUP + names.len() * 16) {
                return Vec::new();
            }
            found.extend(
                names
                    .iter()
                    .filter(|name| glob.matches(name))
                    .map(|name| folder.join(name)),
            );
        }
        found
    }

    /// Where `cd target` leads.
    pub(super) fn cwd_after_cd(&mut self, cwd: &Cwd, target: &Value) -> Cwd {
        let mut folders = Vec::new();
        for place in self.resolve_operand(target, cwd) {
            let PathOperand::Path(path) = place else {
                return Cwd::unknown();
            };
            // A shell takes `..` off the text, and asks the disk only if that fails.
            folders.push(path.written);
            folders.extend(target.head().contains("..").then_some(path.target));
        }
        Cwd::any_of(folders)
    }
}
