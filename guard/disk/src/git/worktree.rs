//! Inspects and removes a linked git worktree, with git's hooks and filters turned off.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::command::{GitCommand, Repository, entries};
use crate::survey::TaskControl;
use crate::system::{path_from_bytes, real_path, stat};
use crate::{Bounds, FileKind};

const TIME_LIMIT: Duration = Duration::from_secs(600);
/// A file that holds one path is shorter than this.
const LONGEST_POINTER_BYTES: u64 = 8192;
/// The files that git keeps while a merge, a rebase or the like is not over.
const MARKS_OF_UNFINISHED_WORK: [&str; 7] = [
    "MERGE_HEAD",
    "CHERRY_PICK_HEAD",
    "REVERT_HEAD",
    "BISECT_LOG",
    "rebase-merge",
    "rebase-apply",
    "sequencer",
];

/// A second checkout of a repository, as `git worktree add` makes it.
pub struct Worktree {
    pub path: PathBuf,
    /// The folder in which the repository keeps its records of this worktree.
    pub records: PathBuf,
    /// The `.git` folder that all worktrees of the repository share.
    pub repository: PathBuf,
}

/// What a worktree holds that its repository does not.
#[derive(Default)]
pub struct WorktreeState {
    /// The branch that is checked out, or `None` when `HEAD` is detached.
    pub branch: Option<String>,
    pub is_locked: bool,
    pub has_submodules: bool,
    /// The changed files. This includes those that git was told not to look at, and the marks of
    /// an operation that is not over.
    pub changed: Vec<PathBuf>,
    pub untracked: Vec<PathBuf>,
    pub ignored: Vec<PathBuf>,
}

impl Worktree {
    /// Recognises the worktree at `path`.
    ///
    /// Its repository must point back at `path`, as it does not at a submodule or a copy.
    pub fn at(path: &Path) -> Option<Worktree> {
        let git_file = path.join(".git");
        let records = follow_pointer(&git_file, b"gitdir: ")?;
        if follow_pointer(&records.join("gitdir"), b"")? != git_file {
            return None;
        }
        Some(Worktree {
            path: path.to_owned(),
            repository: follow_pointer(&records.join("commondir"), b"")?,
            records,
        })
    }

    /// Asks git what would be lost with this worktree.
    pub fn state(&self, control: &TaskControl) -> io::Result<WorktreeState> {
        let git = self.git(Some(control))?;
        let mut state = WorktreeState {
            branch: current_branch(&git, control)?,
            is_locked: self.records.join("locked").exists(),
            has_submodules: self.records.join("modules").exists(),
            changed: self.marks_of_unfinished_work(),
            ..WorktreeState::default()
        };

        let index_query = "ls-files -z -v --stage";
        let index = git.output_of(index_query.split(' '), Some(control))?;
        self.note_index(&index, &mut state);

        let status_query =
            "status --porcelain=v1 -z --no-renames --ignored=matching --ignore-submodules=all";
        let status = git.output_of(status_query.split(' '), Some(control))?;
        self.note_status(&status, &mut state);
        Ok(state)
    }

    /// Has git remove the worktree, and keeps its branch.
    ///
    /// The removal is never forced, so git too refuses a worktree that is not clean.
    pub fn remove(&self, bounds: &Bounds) -> io::Result<()> {
        // Git changes both folders, so both must lie within the bounds.
        bounds.locate(&self.path)?;
        bounds.locate(&self.records)?;

        let git = self
            .git(None)?
            .moved_to(Repository::InGitFolder(&self.repository));
        let arguments = [
            OsStr::new("worktree"),
            OsStr::new("remove"),
            self.path.as_os_str(),
        ];
        git.output_of(arguments, None)?;
        Ok(())
    }

    fn git(&self, control: Option<&TaskControl>) -> io::Result<GitCommand<'_>> {
        GitCommand::new(Repository::OfWorkTree(&self.path), TIME_LIMIT)?
            .without_hooks_or_filters(control)
    }

    fn marks_of_unfinished_work(&self) -> Vec<PathBuf> {
        MARKS_OF_UNFINISHED_WORK
            .iter()
            .map(|name| self.records.join(name))
            .filter(|mark| mark.exists())
            .collect()
    }

    /// Notes the submodules, and the files whose changes `git status` was told to overlook.
    ///
    /// An entry of `index` reads `<tag> <mode> <object> <stage>\t<name>`.
    fn note_index(&self, index: &[u8], state: &mut WorktreeState) {
        for entry in entries(index) {
            let name = entry.splitn(2, |&byte| byte == b'\t').last();
            let file = self.path_of(name.unwrap_or_default());
            let is_submodule = entry[1..].starts_with(b" 160000 ");
            let is_overlooked = entry[0] != b'H';

            state.has_submodules |= is_submodule;
            if is_overlooked && stat(&file).is_ok() {
                state.changed.push(file);
            }
        }
    }

    fn note_status(&self, status: &[u8], state: &mut WorktreeState) {
        for (code, name) in entries(status).filter_map(|entry| entry.split_at_checked(3)) {
            let list = match code {
                b"?? " => &mut state.untracked,
                b"!! " => &mut state.ignored,
                _ => &mut state.changed,
            };
            list.push(self.path_of(name));
        }
    }

    /// Makes a name that git printed into a full path, without the slash that ends a folder's.
    fn path_of(&self, name: &[u8]) -> PathBuf {
        let path = self.path.join(path_from_bytes(name.to_vec()));
        path.components().collect()
    }
}

fn current_branch(git: &GitCommand<'_>, control: &TaskControl) -> io::Result<Option<String>> {
    // With a detached `HEAD` this fails and prints nothing.
    let query = git.invocation(["symbolic-ref", "--quiet", "HEAD"]);
    let head = query.run(Some(control))?.stdout;
    let branch = head.trim_ascii_end().strip_prefix(b"refs/heads/");
    Ok(branch.map(|name| String::from_utf8_lossy(name).into_owned()))
}

/// Reads a file that holds `prefix` and a path, and resolves that path from the file's folder.
fn follow_pointer(file: &Path, prefix: &[u8]) -> Option<PathBuf> {
    let found = stat(file).ok()?;
    if found.kind != FileKind::File || found.length >= LONGEST_POINTER_BYTES {
        return None;
    }
    let contents = std::fs::read(file).ok()?;
    let target = contents.strip_prefix(prefix)?.trim_ascii_end();
    real_path(&file.parent()?.join(path_from_bytes(target.to_vec()))).ok()
}
