//! The one way to build a git command, so that a repository cannot make git run another program.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::Path;
use std::time::Duration;

use crate::program::Invocation;
use crate::survey::TaskControl;
use crate::system::path_from_bytes;

/// These are enough to find the person's settings, and none points git at another repository.
const PASSED_VARIABLES: [&str; 5] = [
    "PATH",
    "HOME",
    "USERPROFILE",
    "XDG_CONFIG_HOME",
    "SystemRoot",
];
/// These keep git from writing the index or fetching while it only reads.
const FIXED_VARIABLES: [(&str, &str); 2] =
    [("GIT_OPTIONAL_LOCKS", "0"), ("GIT_NO_LAZY_FETCH", "1")];
/// This setting is a flag, because git before 2.31 ignores settings in variables.
const NO_FILE_MONITOR: [&str; 2] = ["-c", "core.fsmonitor=false"];
const FIXED_SETTINGS: [(&str, &str); 5] = [
    ("core.fsmonitor", "false"),
    ("core.untrackedCache", "false"),
    ("protocol.allow", "never"),
    ("status.showUntrackedFiles", "all"),
    ("status.submoduleSummary", "false"),
];

/// Which repository git works on.
#[derive(Clone, Copy)]
pub(super) enum Repository<'a> {
    /// The one that git finds at or above this folder.
    Enclosing(&'a Path),
    /// The one whose `.git` is in this very folder. A broken `.git` is then an error, and not a
    /// reason to look at the repository above it.
    DotGitIn(&'a Path),
    /// The same, with this folder as its work tree, whatever its settings say.
    OfWorkTree(&'a Path),
    /// The one whose own files, such as `HEAD` and `refs`, are in this folder.
    InGitFolder(&'a Path),
}

/// Builds git commands that start no file monitor, take no optional lock and reach no network.
///
/// That is enough to read settings and the index. A command that looks at the files of a work tree
/// also needs [`GitCommand::without_hooks_or_filters`].
pub(super) struct GitCommand<'a> {
    git: Invocation,
    repository: Repository<'a>,
    settings: Vec<(OsString, &'static str)>,
}

impl<'a> GitCommand<'a> {
    pub fn new(repository: Repository<'a>, limit: Duration) -> io::Result<GitCommand<'a>> {
        let mut git = Invocation::from_path("git", &PASSED_VARIABLES, Path::new(""), limit)?;
        for (name, value) in FIXED_VARIABLES {
            git.variables.push((name.into(), value.into()));
        }
        Ok(GitCommand {
            git: git.with(NO_FILE_MONITOR),
            repository,
            settings: FIXED_SETTINGS
                .map(|(key, value)| (key.into(), value))
                .into(),
        })
    }

    /// Also turns off the hooks, and each filter that the repository's settings name.
    ///
    /// It fails as `Unsupported` with a git that is too old to obey.
    pub fn without_hooks_or_filters(mut self, control: Option<&TaskControl>) -> io::Result<Self> {
        let keys = self.output_of(["config", "--list", "--name-only", "-z"], control)?;
        for key in entries(&keys).filter(|key| key.starts_with(b"filter.")) {
            let key = path_from_bytes(key.to_vec()).into_os_string();
            self.settings.push((key, ""));
        }
        self.settings.push(("core.hooksPath".into(), "/dev/null"));

        let scope_query = self.invocation(["config", "--show-scope", "core.hooksPath"]);
        if scope_query.run(control)?.stdout.starts_with(b"command") {
            Ok(self)
        } else {
            Err(io::ErrorKind::Unsupported.into())
        }
    }

    /// Keeps the settings, and points git at another folder.
    pub fn moved_to(self, repository: Repository<'a>) -> GitCommand<'a> {
        GitCommand { repository, ..self }
    }

    /// Runs git and returns its output. It is an error if git fails.
    pub fn output_of(
        &self,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
        control: Option<&TaskControl>,
    ) -> io::Result<Vec<u8>> {
        self.invocation(arguments).run(control)?.into_stdout()
    }

    pub fn invocation(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Invocation {
        let (folder, flags): (&Path, &[&str]) = match self.repository {
            Repository::Enclosing(folder) => (folder, &[]),
            Repository::DotGitIn(folder) => (folder, &["--git-dir=.git"]),
            Repository::OfWorkTree(folder) => (folder, &["--git-dir=.git", "--work-tree=."]),
            Repository::InGitFolder(folder) => (folder, &["--git-dir=."]),
        };
        let mut git = self.git.with(flags).with(arguments).in_folder(folder);
        git.variables.extend(self.settings_as_variables());
        git
    }

    /// Settings in variables also hold for the git that git starts.
    fn settings_as_variables(&self) -> Vec<(OsString, OsString)> {
        let count = self.settings.len().to_string();
        let mut variables = vec![("GIT_CONFIG_COUNT".into(), count.into())];
        for (number, (key, value)) in self.settings.iter().enumerate() {
            variables.push((format!("GIT_CONFIG_KEY_{number}").into(), key.clone()));
            variables.push((format!("GIT_CONFIG_VALUE_{number}").into(), value.into()));
        }
        variables
    }
}

/// Splits the output of a git command that was given `-z`.
pub(super) fn entries(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output
        .split(|&byte| byte == 0)
        .filter(|entry| !entry.is_empty())
}
