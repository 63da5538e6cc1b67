//! Decides whether the contents of the file that an argument names may be shown.

use super::analysis::Analysis;
use super::call::Cwd;
use super::path_operand::PathOperand;
use super::value::{Piece, Value};
use crate::facts::follow;
use crate::judge::Setting;
use crate::l0::pattern::PathPattern;
use crate::l0::secrets::is_secret_name;
use crate::path::AbsPath;
use crate::verdict::{AdviceKind, Finding, OpaqueReason};

/// Whether a program reads only the file that it is given, or everything under a folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReadScope {
    File,
    Tree,
}

/// Paths that hold nothing, or only what another part of the command printed. The last stands for
/// `<( )`.
const STREAMS: [&str; 3] = ["/dev/null", "/dev/stdin", "/dev/fd/63"];

fn is_stream(path: &Value) -> bool {
    STREAMS.iter().any(|stream| path.is(stream))
}

impl Analysis<'_> {
    /// Judges showing the contents of `path`. Secrets are blocked, and so is every file that is not
    /// on the open list.
    pub fn show_contents(&mut self, path: &Value, cwd: &Cwd, scope: ReadScope) {
        if is_stream(path) {
            return;
        }
        self.note_opened(path, cwd);
        for operand in self.resolve_operand(path, cwd) {
            match &operand {
                PathOperand::Unknown if ends_in_secret_name(path) => self.report(Finding::Secret),
                PathOperand::Unknown => {
                    let advice = AdviceKind::SpellOut.about(path.spelled_with("…"));
                    self.advise(Finding::Opaque(OpaqueReason::UnknownValue), advice);
                }
                known if self.reaches_secret(known, scope) => self.report(Finding::Secret),
                PathOperand::Path(spellings) => self.show_path(&spellings.target, scope),
                PathOperand::Pattern(pattern) => self.show_matches(pattern, scope),
            }
        }
    }

    /// Judges showing lines from the files under `path` that the pattern `names` picks, or from all
    /// of them.
    pub fn search_contents(&mut self, path: &Value, names: Option<&str>, cwd: &Cwd) {
        let Some(names) = names else {
            return self.show_contents(path, cwd, ReadScope::Tree);
        };
        let folder = path.clone().then_text("/");
        self.check_named_secret(&folder.clone().then_text(names), cwd);
        match plain_name_pattern(names) {
            // A file that is named outright is searched whatever the pattern says.
            Some(name) if self.is_folder(path, cwd) => {
                let picked = folder.then(&Piece::AnyDepth).then_text("/").then_all(&name);
                self.show_contents(&picked, cwd, ReadScope::File);
            }
            _ => self.show_contents(path, cwd, ReadScope::Tree),
        }
    }

    /// Notes that `path` is opened. That blocks nothing, so it suits a program that shows only a
    /// count, a hash or names.
    pub(super) fn note_opened(&mut self, path: &Value, cwd: &Cwd) {
        self.uses.opened.push((path.clone(), cwd.clone()));
    }

    /// Blocks `path` only if it names a secret outright. This is for a program that is handed the
    /// path and may not show it at all.
    pub(super) fn check_named_secret(&mut self, path: &Value, cwd: &Cwd) {
        if path.literal().is_none() || is_stream(path) {
            return;
        }
        let operands = self.resolve_operand(path, cwd);
        if operands
            .iter()
            .any(|operand| self.reaches_secret(operand, ReadScope::File))
        {
            self.report(Finding::Secret);
        }
    }

    fn show_path(&mut self, target: &AbsPath, scope: ReadScope) {
        match scope {
            ReadScope::File => self.show_file(target),
            ReadScope::Tree if !self.open_list().may_have_tree(target) => {
                self.report_private(target.to_string())
            }
            // An open folder can hold a key, or a link to a diary.
            ReadScope::Tree => {
                for file in self.files_under(target) {
                    self.show_file(&file);
                }
            }
        }
    }

    fn show_file(&mut self, target: &AbsPath) {
        if self.setting.l0.reaches_secret(target, false) {
            self.report(Finding::Secret);
        } else if !self.open_list().has_file(target) {
            self.report_private(target.to_string());
        }
    }

    fn show_matches(&mut self, pattern: &PathPattern, scope: ReadScope) {
        let aims_at_open_files = self.open_list().has_file(&pattern.sample());
        // A recursive search for any file is turned down without a walk of the disk, which could
        // take long.
        let matches = if aims_at_open_files || !pattern.descends() {
            self.all_matches(pattern)
        } else {
            Vec::new()
        };
        if matches.is_empty() && !aims_at_open_files {
            self.report_private(pattern.base.to_string());
        }
        for target in matches {
            self.show_path(&target, scope);
        }
    }

    fn report_private(&mut self, path: String) {
        self.advise(Finding::Private, AdviceKind::AskAboutFile.about(path));
    }

    fn reaches_secret(&mut self, operand: &PathOperand, scope: ReadScope) -> bool {
        let setting = self.setting;
        let descending = scope == ReadScope::Tree;
        let is_secret = |path: &AbsPath| {
            setting.l0.reaches_secret(path, descending)
                || (descending && has_secret_at_top(setting, path))
        };
        match operand {
            PathOperand::Path(path) => {
                is_secret(&path.written) || (path.target != path.written && is_secret(&path.target))
            }
            PathOperand::Pattern(pattern) => {
                setting.l0.pattern_reaches_secret(pattern, descending)
                    || self.matches_on_disk(pattern).iter().any(is_secret)
            }
            PathOperand::Unknown => false,
        }
    }
}

/// Whether `folder` directly holds a secret, such as a project's `.env`, or a link to one. It does
/// not walk the tree.
fn has_secret_at_top(setting: &Setting<'_>, folder: &AbsPath) -> bool {
    const MOST_LINKS_TRIED: usize = 64;

    let names = setting.facts.list(folder).unwrap_or_default();
    if names.iter().any(|name| is_secret_name(name)) {
        return true;
    }
    names.iter().take(MOST_LINKS_TRIED).any(|name| {
        let target = follow(setting.facts, folder, name);
        setting.l0.reaches_secret(&target, true)
    })
}

/// Reads a search tool's pattern for file names, if it is as simple as `*.log` or `package.json`.
/// Hosts agree on what those pick, and differ on lists, negations and paths.
fn plain_name_pattern(names: &str) -> Option<Value> {
    let name = names.strip_prefix("**/").unwrap_or(names);
    let (start, text) = match name.strip_prefix('*') {
        Some(ending) => (Value::of(Piece::AnyRun), ending),
        None => (Value::default(), name),
    };
    let is_plain = !name.is_empty()
        && text
            .chars()
            .all(|letter| letter.is_alphanumeric() || "._-".contains(letter));
    is_plain.then(|| start.then_text(text))
}

fn ends_in_secret_name(path: &Value) -> bool {
    path.spelled_with("_")
        .rsplit(['/', '\\'])
        .next()
        .is_some_and(|name| is_secret_name(name.as_bytes()))
}
