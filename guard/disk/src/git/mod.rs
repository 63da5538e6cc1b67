//! Questions for git. None of them runs a hook, or any program that a repository configures.

mod command;
pub mod worktree;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use command::{GitCommand, Repository, entries};

use crate::survey::TaskControl;
use crate::system::path_from_bytes;

const TIME_TO_ANSWER: Duration = Duration::from_secs(60);

/// Lists the paths at or under `path` that are in the index of the repository at `work_tree`.
///
/// It returns `None` if git cannot tell.
pub fn tracked(work_tree: &Path, path: &Path, control: &TaskControl) -> Option<Vec<PathBuf>> {
    let git = GitCommand::new(Repository::DotGitIn(work_tree), TIME_TO_ANSWER).ok()?;
    let flags = ["--literal-pathspecs", "ls-files", "-z", "--"].map(OsStr::new);
    let arguments = flags.into_iter().chain([path.as_os_str()]);
    let names = git.output_of(arguments, Some(control)).ok()?;
    let paths = entries(&names).map(|name| work_tree.join(path_from_bytes(name.to_vec())));
    Some(paths.collect())
}

/// Lists the keys that the repository at or above `folder` sets, and `hooks.<name>` for each hook.
///
/// The list is empty outside a repository, and `None` if git cannot tell.
pub fn settings(folder: &Path, control: &TaskControl) -> Option<Vec<String>> {
    if !folder.ancestors().any(is_repository) {
        return Some(Vec::new());
    }
    let git = GitCommand::new(Repository::Enclosing(folder), TIME_TO_ANSWER).ok()?;
    let mut keys = own_keys(&git, control)?;
    keys.extend(hook_keys(&git, folder, control)?);
    Some(keys)
}

fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists() || (folder.join("HEAD").is_file() && folder.join("refs").is_dir())
}

/// Lists the keys in the repository's own settings, without the person's and the system's.
fn own_keys(git: &GitCommand<'_>, control: &TaskControl) -> Option<Vec<String>> {
    let query = "config --list --name-only --show-scope --includes -z";
    let listing = git.output_of(query.split(' '), Some(control)).ok()?;
    let fields: Vec<&[u8]> = entries(&listing).collect();
    let (scopes_and_keys, _) = fields.as_chunks();
    let keys = scopes_and_keys
        .iter()
        .filter(|[scope, _]| matches!(*scope, b"local" | b"worktree"))
        .map(|[_, key]| String::from_utf8_lossy(key).to_lowercase());
    Some(keys.collect())
}

fn hook_keys(git: &GitCommand<'_>, folder: &Path, control: &TaskControl) -> Option<Vec<String>> {
    let query = ["rev-parse", "--git-path", "hooks"];
    let answer = git.output_of(query, Some(control)).ok()?;
    let hooks_folder = folder.join(path_from_bytes(answer.trim_ascii_end().to_vec()));
    let Ok(hooks) = hooks_folder.read_dir() else {
        return Some(Vec::new());
    };
    let keys = hooks
        .flatten()
        .map(|hook| format!("hooks.{}", hook.file_name().display()))
        .filter(|key| !key.ends_with(".sample"));
    Some(keys.collect())
}
