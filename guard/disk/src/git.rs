//! Questions for git. Neither runs a hook or any program that a repository configures.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::program::Invocation;
use crate::survey::TaskControl;
use crate::system::path_from_bytes;

const TIME_TO_ANSWER: Duration = Duration::from_secs(60);
/// Enough to find the person's settings, and none that points git at another repository.
const PASSED_VARIABLES: [&str; 5] = [
    "PATH",
    "HOME",
    "USERPROFILE",
    "XDG_CONFIG_HOME",
    "SystemRoot",
];

/// The paths at or under `path` that are in the index of the repository at `work_tree`. `None` if git cannot tell.
pub fn tracked(work_tree: &Path, path: &Path, control: &TaskControl) -> Option<Vec<PathBuf>> {
    // A broken `.git` must be an error, not a reason to look at the repository above it.
    let words = [
        "--git-dir=.git",
        "--literal-pathspecs",
        "-c",
        "core.fsmonitor=false",
        "ls-files",
        "-z",
        "--",
    ];
    let names = output_of(
        &git(work_tree, TIME_TO_ANSWER)
            .ok()?
            .with(words)
            .with([path]),
        control,
    )?;
    Some(
        entries(&names)
            .map(|name| work_tree.join(path_from_bytes(name.to_vec())))
            .collect(),
    )
}

/// The keys in the own config of the repository at or above `folder`, and `hooks.<name>` for each hook. Empty
/// outside a repository, `None` if git cannot tell.
pub fn settings(folder: &Path, control: &TaskControl) -> Option<Vec<String>> {
    let is_repository = |it: &Path| {
        it.join(".git").exists() || (it.join("HEAD").is_file() && it.join("refs").is_dir())
    };
    if !folder.ancestors().any(is_repository) {
        return Some(Vec::new());
    }
    let git = git(folder, TIME_TO_ANSWER).ok()?;
    let listing = output_of(
        &git.with([
            "config",
            "--list",
            "--name-only",
            "--show-scope",
            "--includes",
            "-z",
        ]),
        control,
    )?;
    let fields: Vec<&[u8]> = entries(&listing).collect();
    let own = fields
        .chunks_exact(2)
        .filter(|pair| matches!(pair[0], b"local" | b"worktree"));
    let keys = own.map(|pair| String::from_utf8_lossy(pair[1]).to_lowercase());

    let hooks_folder = output_of(&git.with(["rev-parse", "--git-path", "hooks"]), control)?;
    let hooks = folder
        .join(path_from_bytes(hooks_folder.trim_ascii_end().to_vec()))
        .read_dir();
    let hooks = hooks
        .into_iter()
        .flatten()
        .flatten()
        .map(|hook| format!("hooks.{}", hook.file_name().display()));
    Some(
        keys.chain(hooks.filter(|hook| !hook.ends_with(".sample")))
            .collect(),
    )
}

pub(crate) fn git(folder: &Path, limit: Duration) -> io::Result<Invocation> {
    Invocation::from_path("git", &PASSED_VARIABLES, folder, limit)
}

fn output_of(git: &Invocation, control: &TaskControl) -> Option<Vec<u8>> {
    git.run(Some(control)).ok()?.into_stdout().ok()
}

pub(crate) fn entries(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output
        .split(|&byte| byte == 0)
        .filter(|entry| !entry.is_empty())
}
