//! Which of several equal files can be the one that stays, and which cannot be an extra one.

use super::marks::Mark;
use super::whole::ENVIRONMENT_MARKERS;
use super::{Classifier, Tier, TierReason, Veto};
use crate::facts::EntryKind;
use crate::l0::{Protection, SealReason};
use crate::names::NameGlobs;
use crate::path::AbsPath;
use crate::survey::{Surveyor, Watchlist};

/// A name is no reason to remove a folder, but it is reason enough not to rely on one.
#[rustfmt::skip]
const FLEETING_NAMES: &[&str] = &[
    "*cache", "*caches", "cache*", "tmp", ".tmp", "temp", "trash", "node_modules", "site-packages", "dist-packages",
    ".git", ".hg", ".svn", ".stversions", ".snapshots",
];
/// These are build output when one of [`PROJECT_MARKERS`] is beside them.
const OUTPUT_NAMES: &[&str] = &["build", "_build", "dist", "target", "out", "obj", "_site"];
const PROJECT_MARKERS: [&str; 7] = [
    ".git",
    "package.json",
    "pyproject.toml",
    "setup.py",
    "Makefile",
    "CMakeLists.txt",
    "Cargo.toml",
];
const PROGRAM_FOLDER_NAMES: &[&str] = &["bin", "sbin", "libexec"];

/// A folder with one of these is a web site, or a library of Zotero or Calibre. It finds each file by its place.
const INDEXES: [&str; 4] = ["index.html", "index.php", "zotero.sqlite", "metadata.db"];

pub struct CopyNames {
    fleeting: NameGlobs,
    output: NameGlobs,
    program_folders: NameGlobs,
}

impl CopyNames {
    pub fn new() -> CopyNames {
        CopyNames {
            fleeting: NameGlobs::built_in(FLEETING_NAMES),
            output: NameGlobs::built_in(OUTPUT_NAMES),
            program_folders: NameGlobs::built_in(PROGRAM_FOLDER_NAMES),
        }
    }
}

impl<D: Surveyor> Classifier<D> {
    /// Whether a file is the person's own, and lies where neither we nor its program will one day clean it away.
    pub fn will_last(&self, text: &[u8]) -> bool {
        let file = self.resolve(text);
        let is_own = match self.l0.refusal(&file) {
            Some(refusal) => refusal.protection == Protection::Sealed(SealReason::Listed),
            None => !self.machine.is_outside_root(&file),
        };
        let is_left_by_rules =
            self.coverage.eventual_cover(&self.disk, &file).is_none() || self.is_in_own_set(&file);
        let is_in_cache_home = self
            .coverage
            .starts
            .folder("{cache}")
            .is_some_and(|cache| file.is_within(cache));
        is_own
            && is_left_by_rules
            && !is_in_cache_home
            && !self.belongs_to_program(&file)
            && !self
                .folders_below_home(&file)
                .iter()
                .any(|folder| self.is_fleeting(folder))
    }

    /// Whether a file is a program, or one that an installed program relies on.
    pub fn is_installed(&self, text: &[u8]) -> bool {
        let file = self.resolve(text);
        let installations = &self.coverage.builds.installations;
        let folders = self.folders_below_home(&file);
        let is_command = folders.first().is_some_and(|folder| {
            self.copy_names.program_folders.matches_last_of(folder)
                || installations.is_launched(folder)
        });
        // An installer that was downloaded twice is not installed.
        let is_download = self.coverage.starts.folder("{downloads}") == file.parent().as_ref();
        is_command
            || installations.is_launched(&file)
            || self.belongs_to_program(&file)
            || folders.iter().any(|folder| self.is_indexed(folder))
            || (!is_download && self.disk.is_program(&file))
    }

    /// Whether `file` lies among a program's files, which the program may replace or remove without asking.
    fn belongs_to_program(&self, file: &AbsPath) -> bool {
        let installations = &self.coverage.builds.installations;
        let is_in_programs_place = installations.is_in_place_for_programs(&self.machine, file)
            && !self.is_in_own_set(file)
            && self.reason_for(file, None, &Watchlist::default()).0
                != TierReason::Veto(Veto::Synced);
        is_in_programs_place
            || self
                .folders_below_home(file)
                .iter()
                .any(|folder| self.is_top_of_program(folder))
    }

    fn is_top_of_program(&self, folder: &AbsPath) -> bool {
        let installations = &self.coverage.builds.installations;
        let has = |name: &str| self.disk.entry(&folder.join(name)).is_some();
        let is_prefix = || has("bin") && (has("lib") || has("lib64") || has("libexec"));
        let has_launched_program = || {
            installations
                .launched_directly_from(folder)
                .any(|launched| self.is_program_file(launched))
        };
        installations.is_deployed(&self.disk, &self.machine, folder)
            || (!self.machine.anchors.contains(folder) && (is_prefix() || has_launched_program()))
    }

    fn is_program_file(&self, path: &AbsPath) -> bool {
        self.disk
            .entry(path)
            .is_some_and(|entry| entry.kind == EntryKind::File)
            && self.disk.is_program(path)
    }

    fn is_indexed(&self, folder: &AbsPath) -> bool {
        let has = |name: &&str| self.disk.entry(&folder.join(name)).is_some();
        !self.machine.anchors.contains(folder) && INDEXES.iter().any(has)
    }

    /// Whether a rule knows `file` as the person's own among an app's files, as it does a chat's attachments.
    fn is_in_own_set(&self, file: &AbsPath) -> bool {
        let cover = self.coverage.eventual_cover(&self.disk, file);
        cover
            .is_some_and(|cover| cover.reason.tier() == Tier::L3 && cover.rule.rule.files.is_some())
    }

    /// The folders that hold `file`, nearest first, short of the home or the root. Where those lie says nothing of it.
    fn folders_below_home(&self, file: &AbsPath) -> Vec<AbsPath> {
        let is_below =
            |folder: &AbsPath| *folder != self.machine.home && *folder != self.machine.top();
        file.ancestors().skip(1).take_while(is_below).collect()
    }

    fn is_fleeting(&self, folder: &AbsPath) -> bool {
        let has = |name: &str| self.disk.entry(&folder.join(name)).is_some();
        let is_beside_project = || {
            PROJECT_MARKERS
                .iter()
                .any(|marker| has(&format!("../{marker}")))
        };
        self.copy_names.fleeting.matches_last_of(folder)
            || (self.copy_names.output.matches_last_of(folder) && is_beside_project())
            || ENVIRONMENT_MARKERS.into_iter().any(has)
            || self.disk.is_cache_tag(&folder.join("CACHEDIR.TAG"))
            || matches!(
                self.marks.of(&self.disk, folder),
                Some(Mark::Bare | Mark::Database)
            )
    }
}
