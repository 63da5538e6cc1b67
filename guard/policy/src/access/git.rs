//! Adds the files that git reads for one repository. Its settings can spread them over the disk.

use super::AccessBuilder;
use crate::facts::{follow, holds};
use crate::path::AbsPath;
use crate::shell::Cwd;

const PERSONAL_SETTINGS: [&str; 2] = ["~/.gitconfig", "~/.config/git/config"];
const PERSONAL_LISTS: [&str; 2] = ["~/.config/git/ignore", "~/.config/git/attributes"];
/// These keys name another file of settings, or a list of patterns.
const KEYS_OF_FILES: [&str; 3] = ["path", "excludesfile", "attributesfile"];
/// Git follows includes this deep.
const MOST_INCLUDES: usize = 10;

impl AccessBuilder<'_> {
    /// Adds the repository at or above `folder`. Git compares the work tree with the index, so that
    /// is added too.
    pub(super) fn add_repository(&mut self, folder: &AbsPath) {
        for file in PERSONAL_SETTINGS.iter().chain(&PERSONAL_LISTS) {
            for path in self.paths_of(file, &Cwd::unknown()) {
                self.add_git_settings(&path, MOST_INCLUDES);
            }
        }

        let facts = self.setting.facts;
        let is_top = |folder: &AbsPath| holds(facts, folder, ".git") || self.is_git_folder(folder);
        let Some(top) = folder.ancestors().find(is_top) else {
            return;
        };
        if let Some(git_folder) = self.git_folder_of(&top) {
            self.add_git_settings(&git_folder.join("config"), MOST_INCLUDES);
            self.add_borrowed_objects(&git_folder.join("objects"));
            self.access.readable.push(git_folder);
        }
        self.add_without_secrets(top);
    }

    /// Returns the folder that holds the repository's objects. In a linked work tree, `.git` is a
    /// file that points into the main one.
    fn git_folder_of(&self, top: &AbsPath) -> Option<AbsPath> {
        let facts = self.setting.facts;
        let pointer = facts.text_of(&top.join(".git")).unwrap_or_default();
        let start = pointer.trim().strip_prefix("gitdir: ").unwrap_or(".git");
        follow(facts, top, start.as_bytes())
            .ancestors()
            .find(|folder| self.is_git_folder(folder))
    }

    /// Adds a file of git's settings, and each file that it names in turn.
    fn add_git_settings(&mut self, file: &AbsPath, includes_left: usize) {
        let facts = self.setting.facts;
        let target = follow(facts, file, b".");
        let Some(text) = facts.text_of(&target) else {
            return;
        };
        let Some(folder) = file.parent() else {
            return;
        };
        self.add_without_secrets(target);
        if includes_left == 0 {
            return;
        }

        for named in text.lines().filter_map(file_named_by) {
            let path = match named.strip_prefix("~/") {
                Some(in_home) => self.setting.machine.home.join(in_home),
                None => folder.join(named),
            };
            self.add_git_settings(&path, includes_left - 1);
        }
    }

    /// Adds the objects that a clone made with `--shared` keeps in another repository.
    fn add_borrowed_objects(&mut self, objects: &AbsPath) {
        let facts = self.setting.facts;
        let alternates = facts.text_of(&objects.join("info/alternates"));
        for line in alternates.unwrap_or_default().lines() {
            let borrowed = follow(facts, objects, line.as_bytes());
            if borrowed
                .parent()
                .is_some_and(|folder| self.is_git_folder(&folder))
            {
                self.access.readable.push(borrowed);
            }
        }
    }

    fn is_git_folder(&self, folder: &AbsPath) -> bool {
        let facts = self.setting.facts;
        holds(facts, folder, "HEAD") && holds(facts, folder, "objects")
    }
}

/// Returns the file that one line of git's settings names, if its key is one of [`KEYS_OF_FILES`].
fn file_named_by(line: &str) -> Option<&str> {
    // A setting may follow its `[section]` on the same line.
    let (key, value) = line.rsplit(']').next()?.split_once('=')?;
    let names_file = KEYS_OF_FILES
        .iter()
        .any(|known| key.trim().eq_ignore_ascii_case(known));
    names_file.then(|| value.trim().trim_matches('"'))
}
