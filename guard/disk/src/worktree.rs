//! A linked git worktree. Git is run with every hook, monitor and filter that it could start turned off.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::git::{self, entries};
use crate::program::Invocation;
use crate::survey::TaskControl;
use crate::system::{path_from_bytes, real_path, stat};
use crate::{Bounds, Kind};

const LIMIT: Duration = Duration::from_secs(600);
const SETTINGS: [(&str, &str); 6] = [
    ("core.fsmonitor", "false"),
    ("core.hooksPath", "/dev/null"),
    ("core.untrackedCache", "false"),
    ("protocol.allow", "never"),
    ("status.showUntrackedFiles", "all"),
    ("status.submoduleSummary", "false"),
];
/// What git keeps of a merge, rebase or the like that is not over.
const UNDER_WAY: [&str; 7] = [
    "MERGE_HEAD",
    "CHERRY_PICK_HEAD",
    "REVERT_HEAD",
    "BISECT_LOG",
    "rebase-merge",
    "rebase-apply",
    "sequencer",
];

pub struct Worktree {
    pub path: PathBuf,
    /// What the repository keeps about this worktree.
    pub records: PathBuf,
    pub repository: PathBuf,
}

#[derive(Default)]
pub struct State {
    /// `None` when it is detached.
    pub branch: Option<String>,
    pub is_locked: bool,
    pub has_submodules: bool,
    /// Also those that git was told not to look at, and the marks of an operation that is under way.
    pub changed: Vec<PathBuf>,
    pub untracked: Vec<PathBuf>,
    pub ignored: Vec<PathBuf>,
}

/// Where the one line of a small file leads, from that file's folder.
fn pointed_to(file: &Path, prefix: &[u8]) -> Option<PathBuf> {
    stat(file)
        .ok()
        .filter(|it| it.kind == Kind::File && it.length < 8192)?;
    let line = std::fs::read(file)
        .ok()?
        .strip_prefix(prefix)?
        .trim_ascii_end()
        .to_vec();
    real_path(&file.parent()?.join(path_from_bytes(line))).ok()
}

impl Worktree {
    /// `None` unless a repository points back at `path`, as it does not at a submodule or a copy.
    pub fn at(path: &Path) -> Option<Worktree> {
        let records = pointed_to(&path.join(".git"), b"gitdir: ")?;
        pointed_to(&records.join("gitdir"), b"").filter(|back| *back == path.join(".git"))?;
        Some(Worktree {
            path: path.to_owned(),
            repository: pointed_to(&records.join("commondir"), b"")?,
            records,
        })
    }

    pub fn state(&self, control: &TaskControl) -> io::Result<State> {
        let git = self.git(Some(control))?;
        let ask = |words: &str| git.with(words.split(' ')).run(Some(control));
        let full = |name: &[u8]| {
            self.path
                .join(path_from_bytes(name.to_vec()))
                .components()
                .collect::<PathBuf>()
        };
        let head = ask("symbolic-ref --quiet HEAD")?.output;
        let mut state = State {
            branch: head
                .trim_ascii_end()
                .strip_prefix(b"refs/heads/")
                .map(|it| String::from_utf8_lossy(it).into()),
            is_locked: self.records.join("locked").exists(),
            has_submodules: self.records.join("modules").exists(),
            changed: UNDER_WAY
                .iter()
                .map(|it| self.records.join(it))
                .filter(|it| it.exists())
                .collect(),
            ..State::default()
        };
        // Each entry is a tag, a mode, more, a tab and a name.
        for entry in entries(&ask("ls-files -z -v --stage")?.into_stdout()?) {
            let file = full(
                entry
                    .splitn(2, |&byte| byte == b'\t')
                    .last()
                    .unwrap_or_default(),
            );
            state.has_submodules |= entry[1..].starts_with(b" 160000 ");
            state
                .changed
                .extend((entry[0] != b'H' && stat(&file).is_ok()).then_some(file));
        }
        let status =
            "status --porcelain=v1 -z --no-renames --ignored=matching --ignore-submodules=all";
        for (code, name) in
            entries(&ask(status)?.into_stdout()?).filter_map(|it| it.split_at_checked(3))
        {
            match code {
                b"?? " => state.untracked.push(full(name)),
                b"!! " => state.ignored.push(full(name)),
                _ => state.changed.push(full(name)),
            }
        }
        Ok(state)
    }

    /// Never forced, so git too refuses one that is not clean. The branch stays.
    pub fn remove(&self, bounds: &Bounds) -> io::Result<()> {
        [&self.path, &self.records]
            .into_iter()
            .try_for_each(|path| bounds.locate(path).map(drop))?;
        let git = Invocation {
            arguments: vec!["--git-dir=.".into()],
            folder: self.repository.clone(),
            ..self.git(None)?
        };
        let words = [
            "worktree".as_ref(),
            "remove".as_ref(),
            self.path.as_os_str(),
        ];
        git.with(words).run(None)?.into_stdout().map(drop)
    }

    /// The settings are variables, so that they also hold for the git that git starts.
    fn git(&self, control: Option<&TaskControl>) -> io::Result<Invocation> {
        let mut git = git::git(&self.path, LIMIT)?.with(["--git-dir=.git", "--work-tree=."]);
        let fixed = [("GIT_OPTIONAL_LOCKS", "0"), ("GIT_NO_LAZY_FETCH", "1")];
        git.variables
            .extend(fixed.map(|(name, value)| (name.into(), value.into())));
        let keys = git
            .with(["config", "--list", "--name-only", "-z"])
            .run(control)?
            .into_stdout()?;
        let filters = entries(&keys).filter(|key| key.starts_with(b"filter."));
        let filters = filters.map(|key| (path_from_bytes(key.to_vec()).into_os_string(), ""));
        let settings: Vec<(OsString, &str)> = SETTINGS
            .map(|(key, it)| (key.into(), it))
            .into_iter()
            .chain(filters)
            .collect();
        git.variables
            .push(("GIT_CONFIG_COUNT".into(), settings.len().to_string().into()));
        for (number, (key, value)) in settings.into_iter().enumerate() {
            git.variables
                .push((format!("GIT_CONFIG_KEY_{number}").into(), key));
            git.variables
                .push((format!("GIT_CONFIG_VALUE_{number}").into(), value.into()));
        }
        // Before 2.31 git ignores these variables.
        let hooks = git
            .with(["config", "--show-scope", "core.hooksPath"])
            .run(control)?
            .output;
        if hooks.starts_with(b"command") {
            Ok(git)
        } else {
            Err(io::ErrorKind::Unsupported.into())
        }
    }
}
