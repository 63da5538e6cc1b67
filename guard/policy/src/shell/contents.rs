//! Whether the contents of the file that an argument names may be shown.

use super::analysis::Analysis;
use super::call::Cwd;
use super::path_operand::PathOperand;
use super::value::{Piece, Value};
use crate::facts::follow;
use crate::judge::Setting;
use crate::l0::pattern::PathPattern;
use crate::l0::secrets::is_secret_name;
use crate::path::AbsPath;
use crate::verdict::{Finding, OpaqueReason, Remedy};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReadScope {
    File,
    Tree,
}

/// These hold nothing, or what another part of the command printed. The last stands for `<( )`.
const STREAMS: [&str; 3] = ["/dev/null", "/dev/stdin", "/dev/fd/63"];

impl Analysis<'_> {
    /// The contents of `path` are shown.
    pub fn show_contents(&mut self, path: &Value, cwd: &Cwd, reach: ReadScope) {
        if STREAMS.iter().any(|stream| path.is(stream)) {
            return;
        }
        self.note_opened(path, cwd);
        for place in self.resolve_operand(path, cwd) {
            match &place {
                PathOperand::Unknown if ends_in_secret_name(path) => self.report(Finding::Secret),
                PathOperand::Unknown => {
                    let advice = Remedy::SpellOut.about(path.spelled_with("…"));
                    self.advise(Finding::Opaque(OpaqueReason::UnknownValue), advice);
                }
                known if self.reaches_secret(known, reach) => self.report(Finding::Secret),
                PathOperand::Path(spellings) => self.print_path(&spellings.target, reach),
                PathOperand::Pattern(pattern) => self.print_matches(pattern, reach),
            }
        }
    }

    /// Lines are shown from the files under `path` that `names` picks, or from all of them.
    pub fn search_contents(&mut self, path: &Value, names: Option<&str>, cwd: &Cwd) {
        let Some(names) = names else {
            return self.show_contents(path, cwd, ReadScope::Tree);
        };
        let folder = path.clone().then_text("/");
        self.check_named_secret(&folder.clone().then_text(names), cwd);
        match plain_name_pattern(names) {
            // A file that is named outright is searched whatever the pattern says.
            Some(name) if self.is_folder(path, cwd) => {
                self.show_contents(
                    &folder.then(&Piece::AnyDepth).then_text("/").then_all(&name),
                    cwd,
                    ReadScope::File,
                );
            }
            _ => self.show_contents(path, cwd, ReadScope::Tree),
        }
    }

    /// `path` is opened by something that shows only a count, a hash or names.
    pub(super) fn note_opened(&mut self, path: &Value, cwd: &Cwd) {
        self.uses.opened.push((path.clone(), cwd.clone()));
    }

    /// `path` is handed to something that may not show it at all, so only a secret that is named outright counts.
    pub(super) fn check_named_secret(&mut self, path: &Value, cwd: &Cwd) {
        let is_plain_file =
            path.literal().is_some() && !STREAMS.iter().any(|stream| path.is(stream));
        if is_plain_file
            && self
                .resolve_operand(path, cwd)
                .iter()
                .any(|place| self.reaches_secret(place, ReadScope::File))
        {
            self.report(Finding::Secret);
        }
    }

    fn print_path(&mut self, target: &AbsPath, reach: ReadScope) {
        match reach {
            ReadScope::File => self.print_file(target),
            ReadScope::Tree if !self.open_list().may_have_tree(target) => {
                self.report_private(target.to_string())
            }
            // An open folder can hold a key, or a link to a diary.
            ReadScope::Tree => {
                for file in self.files_under(target) {
                    self.print_file(&file);
                }
            }
        }
    }

    fn print_file(&mut self, target: &AbsPath) {
        if self.setting.l0.reaches_secret(target, false) {
            self.report(Finding::Secret);
        } else if !self.open_list().has_file(target) {
            self.report_private(target.to_string());
        }
    }

    fn print_matches(&mut self, pattern: &PathPattern, reach: ReadScope) {
        let aims_at_open_files = self.open_list().has_file(&pattern.sample());
        // A search for any file is turned down without a look at the disk, which could be a long one.
        let matches = if aims_at_open_files || !pattern.descends() {
            self.all_matches(pattern)
        } else {
            Vec::new()
        };
        if matches.is_empty() && !aims_at_open_files {
            self.report_private(pattern.base.to_string());
        }
        for target in matches {
            self.print_path(&target, reach);
        }
    }

    fn report_private(&mut self, path: String) {
        self.advise(Finding::Private, Remedy::AskAboutFile.about(path));
    }

    fn reaches_secret(&mut self, place: &PathOperand, reach: ReadScope) -> bool {
        let setting = self.setting;
        let descending = reach == ReadScope::Tree;
        let is_secret = |path: &AbsPath| {
            setting.l0.reaches_secret(path, descending)
                || (descending && shows_secret(setting, path))
        };
        match place {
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

/// A look at the top of a tree finds the `.env` of a project, or a link to a key, with no walk.
fn shows_secret(setting: &Setting<'_>, folder: &AbsPath) -> bool {
    const MOST_LINKS_TRIED: usize = 64;
    let names = setting.facts.list(folder).unwrap_or_default();
    let leads_to_secret = |name: &Vec<u8>| {
        setting
            .l0
            .reaches_secret(&follow(setting.facts, folder, name), true)
    };
    names.iter().any(|name| is_secret_name(name))
        || names.iter().take(MOST_LINKS_TRIED).any(leads_to_secret)
}

/// Hosts agree on what `*.log` and `package.json` pick, and not on lists, negations or paths.
fn plain_name_pattern(names: &str) -> Option<Value> {
    let name = names.strip_prefix("**/").unwrap_or(names);
    let ending = name.strip_prefix('*');
    let text = ending.unwrap_or(name);
    let start = if ending.is_some() {
        Value::of(Piece::AnyRun)
    } else {
        Value::default()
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
