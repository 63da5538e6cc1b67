//! The files that git reads for one repository, which its settings can spread over the disk.

use super::AccessBuilder;
use crate::facts::follow;
use crate::path::AbsPath;
use crate::shell::Cwd;

const PERSONAL_SETTINGS: [&str; 2] = ["~/.gitconfig", "~/.config/git/config"];
const PERSONAL_LISTS: [&str; 2] = ["~/.config/git/ignore", "~/.config/git/attributes"];
/// These keys name another file of settings, or a list of patterns.
const KEYS_OF_FILES: [&str; 3] = ["path", "excludesfile", "attributesfile"];
/// Git follows includes this deep.
const MOST_INCLUDES: usize = 10;

impl AccessBuilder<'_> {
    /// Adds the repository at or above `folder`. Git compares the work tree with the index, so that is added too.
    pub(super) fn add_repository(&mut self, folder: &AbsPath) {
        for file in PERSONAL_SETTINGS.iter().chain(&PERSONAL_LISTS) {
            for path in self.paths_of(file, &Cwd::unknown()) {
                self.add_git_settings(&path, MOST_INCLUDES);
            }
        }
        let is_top = |folder: &AbsPath| self.has(folder, ".git") || self.is_git_folder(folder);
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

    /// In a linked work tree, `.git` is a file that points into the main one.
    fn git_folder_of(&self, top: &AbsPath) -> Option<AbsPath> {
        let facts = self.setting.facts;
        let pointer = facts.text_of(&top.join(".git")).unwrap_or_default();
        let start = pointer.trim().strip_prefix("gitdir: ").unwrap_or(".git");
        follow(facts, top, start.as_bytes())
            .ancestors()
            .find(|folder| self.is_git_folder(folder))
    }

    fn add_git_settings(&mut self, file: &AbsPath, includes_left: usize) {
        let facts = self.setting.facts;
        let target = follow(facts, file, b".");
        let (Some(text), Some(folder)) = (facts.text_of(&target), file.parent()) else {
            return;
        };
        self.add_without_secrets(target);
        let settings = text
            .lines()
            .filter_map(|line| line.rsplit(']').next()?.split_once('='));
        for (key, value) in settings.filter(|_| includes_left > 0) {
            if KEYS_OF_FILES
                .iter()
                .any(|known| key.trim().eq_ignore_ascii_case(known))
            {
                let value = value.trim().trim_matches('"');
                let in_home = value
                    .strip_prefix("~/")
                    .map(|rest| self.setting.machine.home.join(rest));
                self.add_git_settings(
                    &in_home.unwrap_or_else(|| folder.join(value)),
                    includes_left - 1,
                );
            }
        }
    }

    /// A clone that was made with `--shared` keeps its objects in another repository.
    fn add_borrowed_objects(&mut self, objects: &AbsPath) {
        let facts = self.setting.facts;
        for line in facts
            .text_of(&objects.join("info/alternates"))
            .unwrap_or_default()
            .lines()
        {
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
        self.has(folder, "HEAD") && self.has(folder, "objects")
    }

    fn has(&self, folder: &AbsPath, name: &str) -> bool {
        self.setting.facts.entry(&folder.join(name)).is_some()
    }
}
