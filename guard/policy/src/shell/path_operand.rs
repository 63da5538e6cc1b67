//! Works out which paths an argument could name.

use super::analysis::Analysis;
use super::call::Cwd;
use super::remote::check_path;
use super::value::{Piece, Value};
use crate::facts::{EntryKind, follow, resolve};
use crate::l0::pattern::{Glob, PathPattern, Segment, Token};
use crate::path::{AbsPath, Os};

/// The work of resolving one path and holding it against the tables.
const PATH_LOOKUP_WORK: usize = 512;
/// The work of looking at one name that the disk gave.
const ENTRY_WORK: usize = 256;
/// A longer argument is treated as unknown, since no system opens such a path.
const LONGEST_PATH: usize = 4096;

/// What an argument names when it is used as a path.
pub enum PathOperand {
    Path(Spellings),
    Pattern(PathPattern),
    Unknown,
}

/// One path in three forms, which differ when links are involved.
pub struct Spellings {
    /// The path as its text alone gives it.
    pub written: AbsPath,
    /// The path with the links among its parents followed. This is what `rm` removes.
    pub entry: AbsPath,
    /// The path with every link followed. This is what `cat` opens.
    pub target: AbsPath,
}

/// Everything that was found in a tree, with links followed.
#[derive(Default)]
struct TreeListing {
    folders: Vec<AbsPath>,
    files: Vec<AbsPath>,
}

/// Turns Git Bash's `/c/x` and Cygwin's `/cygdrive/c/x` into `c:/x`. Other text is left alone.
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

/// Gathers the segments of a pattern, one token at a time.
struct SegmentBuilder {
    segments: Vec<Segment>,
    /// The tokens since the last separator.
    name: Vec<Token>,
    /// Whether a wildcard matches a leading dot. In a POSIX shell it does not, but in a search it
    /// does.
    matches_hidden: bool,
}

impl SegmentBuilder {
    fn push_text(&mut self, os: Os, text: &str) {
        for letter in text.chars() {
            match u8::try_from(letter) {
                Ok(byte) if os.is_separator(byte) => self.end_name(),
                _ => self.name.push(Token::Is(letter)),
            }
        }
    }

    fn push_any_depth(&mut self) {
        self.end_name();
        self.segments.push(Segment::AnyDepth);
        self.matches_hidden = true;
    }

    fn end_name(&mut self) {
        let glob = Glob::new(std::mem::take(&mut self.name), self.matches_hidden);
        if !matches!(glob.literal().as_deref(), Some("" | ".")) {
            self.segments.push(Segment::Name(glob));
        }
    }
}

/// Splits the relative pattern `value` into segments. Returns `None` when it could lead anywhere.
fn segments(os: Os, value: &Value) -> Option<Vec<Segment>> {
    let mut builder = SegmentBuilder {
        segments: Vec::new(),
        name: Vec::new(),
        matches_hidden: os == Os::Windows,
    };
    for piece in value.pieces() {
        match piece {
            Piece::Text(text) => builder.push_text(os, text),
            Piece::AnyRun | Piece::Number => builder.name.push(Token::AnyRun),
            Piece::AnyCharacter => builder.name.push(Token::AnyCharacter),
            Piece::AnyDepth => builder.push_any_depth(),
            Piece::Folder | Piece::Unknown => return None,
        }
    }
    builder.end_name();
    Some(builder.segments)
}

/// The work of resolving `value`, whose known start is `head`, from one folder.
fn resolving_work(value: &Value, head: &str) -> usize {
    // A path is resolved once for each parent, and a pattern is tried on each row of the tables.
    let passes = if value.literal().is_some() {
        1 + head.matches('/').count()
    } else {
        64
    };
    PATH_LOOKUP_WORK + value.size() * passes
}

/// Whether a pattern could climb out of its base: by `..`, or by `.*`, which older shells match to
/// it.
fn could_climb(pattern: &PathPattern) -> bool {
    pattern
        .globs()
        .any(|glob| glob.sample().starts_with('.') && glob.matches(b".."))
}

impl Analysis<'_> {
    /// Everything that `value` could name from any of the folders in `cwd`. It is never empty.
    pub fn resolve_operand(&mut self, value: &Value, cwd: &Cwd) -> Vec<PathOperand> {
        check_path(self, value);

        let os = self.setting.machine.os();
        let head = native(os, value.head());
        let absolute = AbsPath::parse(os, &head);
        let folders = match (&absolute, cwd.candidates()) {
            (Some(path), _) => std::slice::from_ref(path),
            (None, Some(folders)) => folders,
            (None, None) => return vec![PathOperand::Unknown],
        };

        let work = folders.len() * resolving_work(value, &head);
        if value.size() > LONGEST_PATH || !self.afford(work) {
            return vec![PathOperand::Unknown];
        }
        if value.literal().is_some() {
            self.resolve_literal(&head, folders)
        } else {
            self.resolve_pattern(value, folders)
        }
    }

    fn resolve_literal(&self, path: &str, folders: &[AbsPath]) -> Vec<PathOperand> {
        let facts = self.setting.facts;
        let spellings = folders.iter().map(|folder| Spellings {
            written: folder.join(path),
            entry: resolve(facts, folder, path.as_bytes()),
            target: follow(facts, folder, path.as_bytes()),
        });
        spellings.map(PathOperand::Path).collect()
    }

    /// Splits `value` into the folder that its known start names, and a pattern below that.
    fn resolve_pattern(&self, value: &Value, folders: &[AbsPath]) -> Vec<PathOperand> {
        let os = self.setting.machine.os();
        let facts = self.setting.facts;
        let last_slash = value.head().bytes().rposition(|byte| os.is_separator(byte));
        let name_starts = last_slash.map_or(0, |slash| slash + 1);
        let Some(segments) = segments(os, &value.after(name_starts)) else {
            return vec![PathOperand::Unknown];
        };

        // The base counts both as it is written and with its links followed.
        let base = native(os, &value.head()[..name_starts]);
        let bases = Cwd::any_of(
            folders
                .iter()
                .flat_map(|folder| [folder.join(&base), follow(facts, folder, base.as_bytes())]),
        );
        let patterns: Vec<_> = bases
            .candidates()
            .unwrap_or_default()
            .iter()
            .map(|base| PathPattern {
                base: base.clone(),
                segments: segments.clone(),
            })
            .collect();

        let could_be_anywhere = patterns.first().is_none_or(could_climb);
        let mut operands: Vec<_> = patterns.into_iter().map(PathOperand::Pattern).collect();
        if could_be_anywhere {
            operands.push(PathOperand::Unknown);
        }
        operands
    }

    /// What `pattern` matches on the real disk, both as found and with links followed. To stay
    /// cheap, it looks no deeper than the first folder of a recursive search.
    pub(super) fn matches_on_disk(&mut self, pattern: &PathPattern) -> Vec<AbsPath> {
        let facts = self.setting.facts;
        let mut found = vec![pattern.base.clone()];
        for glob in pattern.globs() {
            found = self.entries_matching(&found, glob);
        }
        if !self.afford(found.len() * PATH_LOOKUP_WORK) {
            return Vec::new();
        }
        let targets: Vec<AbsPath> = found.iter().map(|path| follow(facts, path, b".")).collect();
        found.extend(targets);
        found
    }

    /// All that `pattern` matches on the real disk, with links followed. When that is too much
    /// work, the action is blocked and the result is empty.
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
        if !self.afford(found.len() * ENTRY_WORK) {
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

    /// Lists the tree at `top`, following links as `grep -R` does. When that is too much work, the
    /// action is blocked and the listing is empty.
    fn walk(&mut self, top: &AbsPath) -> TreeListing {
        let facts = self.setting.facts;
        let mut walk = TreeListing::default();
        let mut waiting = vec![top.clone()];
        while let Some(path) = waiting.pop() {
            if !self.afford(ENTRY_WORK) {
                return TreeListing::default();
            }
            let target = follow(facts, &path, b".");
            match facts.entry(&target).map(|entry| entry.kind) {
                // Links were just followed, so one that remains leads nowhere.
                None | Some(EntryKind::Link) => {}
                Some(EntryKind::Folder) if walk.folders.contains(&target) => {}
                Some(EntryKind::Folder) => {
                    let names = facts.list(&target).unwrap_or_default();
                    waiting.extend(names.iter().map(|name| target.join(name)));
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
            if !self.afford(PATH_LOOKUP_WORK + names.len() * 16) {
                return Vec::new();
            }
            let matching = names.iter().filter(|name| glob.matches(name));
            found.extend(matching.map(|name| folder.join(name)));
        }
        found
    }

    /// Where the shell is after `cd target` succeeds.
    pub(super) fn cwd_after_cd(&mut self, cwd: &Cwd, target: &Value) -> Cwd {
        let mut folders = Vec::new();
        for operand in self.resolve_operand(target, cwd) {
            let PathOperand::Path(path) = operand else {
                return Cwd::unknown();
            };
            // A shell takes `..` off the text, and asks the disk only if that fails.
            folders.push(path.written);
            if target.head().contains("..") {
                folders.push(path.target);
            }
        }
        Cwd::any_of(folders)
    }
}
