//! A fresh machine in a folder. The program only ever starts from here: confined, with a cleared environment, and
//! as an unprivileged user.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File, FileTimes, Permissions};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use serde_json::Value;
use walkdir::WalkDir;

use super::system::{self, hand_over};
use super::{layout, say_skipped};

const PROGRAM: &str = if cfg!(windows) {
    "cleanup-mode.exe"
} else {
    "cleanup-mode"
};

pub struct Scratch {
    /// Holds the root, and what must lie outside it.
    pub outside: PathBuf,
    pub root: PathBuf,
    pub home: PathBuf,
    pub variables: Vec<(&'static str, PathBuf)>,
    pub(super) mounts: Vec<PathBuf>,
    pub(super) days_ahead: u64,
    _folder: tempfile::TempDir,
}

pub struct Finished {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Scratch {
        let folder = tempfile::tempdir().unwrap();
        system::set_mode(folder.path(), 0o755);
        let outside = cleanup_engine::disk::real_path(folder.path()).unwrap();
        let (root, home) = (
            outside.join("root"),
            outside
                .join("root")
                .join(layout::HOME)
                .components()
                .collect(),
        );
        // The checkout may be closed to the unprivileged user. `CLEANUP_MODE_BIN` tests an installed program.
        let built = std::env::var_os("CLEANUP_MODE_BIN")
            .unwrap_or(env!("CARGO_BIN_EXE_cleanup-mode").into());
        if fs::hard_link(&built, outside.join(PROGRAM)).is_err() {
            // A copy made in this process could be held open by another test's child, and then not start.
            let is_copied = Command::new("cp")
                .arg(&built)
                .arg(outside.join(PROGRAM))
                .status()
                .is_ok_and(|it| it.success());
            assert!(is_copied || fs::copy(&built, outside.join(PROGRAM)).is_ok());
        }
        let scratch = Scratch {
            outside,
            root,
            home,
            variables: Vec::new(),
            mounts: Vec::new(),
            days_ahead: 0,
            _folder: folder,
        };
        scratch.folder("~");
        scratch.folder("tmp");
        scratch
    }

    /// A machine with these files, each holding its own name.
    pub fn with(files: &[&str]) -> Scratch {
        let scratch = Scratch::new();
        files.iter().for_each(|file| _ = scratch.write(file, file));
        scratch
    }

    /// `~` is the home, and any other path starts at the root.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = path.as_ref();
        let path = path
            .to_str()
            .map_or(path.to_owned(), |text| layout::here(text).into());
        path.strip_prefix("~")
            .map_or(self.root.join(&path), |rest| self.home.join(rest))
            .components()
            .collect()
    }

    /// The inverse of [`Scratch::path`], for each row's `path`.
    pub fn paths(&self, rows: &Value) -> Vec<String> {
        let short = |path: &str| {
            let top = format!("{}{}", self.root.display(), std::path::MAIN_SEPARATOR);
            let path = path
                .replace(self.home.to_str().unwrap(), "~")
                .replace(&top, "");
            layout::as_on_linux(&path.replace(std::path::MAIN_SEPARATOR, "/"))
        };
        let mut paths: Vec<String> = super::column(rows, "path").into_iter().map(short).collect();
        paths.sort();
        paths
    }

    pub fn has(&self, path: impl AsRef<Path>) -> bool {
        self.path(path).symlink_metadata().is_ok()
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn folder(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = self.path(path);
        fs::create_dir_all(&path).unwrap();
        path.ancestors()
            .take_while(|folder| folder.starts_with(&self.root))
            .for_each(hand_over);
        path
    }

    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(path);
        self.folder(path.parent().unwrap());
        fs::write(&path, contents).unwrap();
        hand_over(&path);
        path
    }

    pub fn link(&self, path: &str, target: impl AsRef<Path>) {
        self.folder(self.path(path).parent().unwrap());
        system::link(&self.path(target), &self.path(path));
        hand_over(&self.path(path));
    }

    /// False, with a note, where [`Scratch::link`] makes nothing.
    pub fn can_link() -> bool {
        let scratch = Scratch::with(&["file"]);
        scratch.link("link", "file");
        scratch.path("link").is_symlink() || {
            say_skipped("make links");
            false
        }
    }

    /// Sets back the times that a program can set back, as `cp -a` and `unzip` do.
    pub fn backdate(&self, path: &str, days: u64) {
        let then = SystemTime::now() - Duration::from_secs(days * 86_400);
        system::open_to_set_times(&self.path(path))
            .set_times(FileTimes::new().set_accessed(then).set_modified(then))
            .unwrap();
    }

    pub fn set_mode(&self, path: &str, mode: u32) {
        system::set_mode(&self.path(path), mode);
    }

    /// Gives the user what another program made here.
    pub fn hand_over_all(&self) {
        WalkDir::new(&self.root)
            .into_iter()
            .for_each(|entry| hand_over(entry.unwrap().path()));
    }

    pub fn configure(&self, contents: impl AsRef<[u8]>) {
        self.write("~/.local/state/dsh-clean/config.json", contents);
    }

    pub fn audit(&self, session: &str, file: &str) -> PathBuf {
        self.path("~/.local/state/dsh-clean/audit/sessions")
            .join(session)
            .join(file)
    }

    /// Leaves no place where a trash could be made.
    pub fn forbid_trash(&self) {
        self.write("~/.local/share/Trash", "not a folder");
        if cfg!(unix) {
            self.set_mode("", 0o555);
        }
    }

    /// The names of the items in the home's trash, and those that its records are for.
    pub fn trash(&self) -> [Vec<String>; 2] {
        let (trash, depth) = (
            self.path("~/.local/share/Trash"),
            if cfg!(target_os = "macos") { 1 } else { 2 },
        );
        let entries = WalkDir::new(trash)
            .min_depth(depth)
            .max_depth(depth)
            .sort_by_file_name()
            .into_iter()
            .flatten();
        let names = entries.map(|entry| entry.file_name().to_str().unwrap().to_owned());
        let (records, items): (Vec<_>, Vec<_>) =
            names.partition(|it| it.ends_with(".trashinfo") || it.starts_with("$I"));
        let mut recorded: Vec<_> = records
            .iter()
            .map(|it| it.replace(".trashinfo", "").replace("$I", "$R"))
            .collect();
        recorded.sort();
        // Finder's notes are not ours to write.
        [
            items.clone(),
            if cfg!(target_os = "macos") {
                items
            } else {
                recorded
            },
        ]
    }

    /// Any program, as the user of this machine.
    pub fn as_user(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(system::VARIABLES)
            .env("CLEANUP_MODE_ROOT", &self.root)
            .current_dir(&self.home);
        let (homes, temps) = (["HOME", "USERPROFILE"], ["TMPDIR", "TMP"]);
        command
            .envs(homes.map(|name| (name, &self.home)))
            .envs(temps.map(|name| (name, self.root.join("tmp"))));
        command.envs(self.variables.clone());
        system::drop_privileges(&mut command);
        command
    }

    /// Detached, so that it never finds the terminal of whoever runs the tests.
    pub fn program(&self, arguments: &[&str]) -> Command {
        let mut command = self.as_user(self.outside.join(PROGRAM));
        system::detach(command.args(arguments.iter().map(|argument| layout::here(argument))));
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Finished {
        self.run_with_input(arguments, "")
    }

    pub fn run_with_input(&self, arguments: &[&str], input: &str) -> Finished {
        fs::write(self.outside.join("input"), input).unwrap();
        let input = Stdio::from(File::open(self.outside.join("input")).unwrap());
        let output = self.program(arguments).stdin(input).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|stream| String::from_utf8(stream).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Finished {
            status: output.status.code().unwrap(),
            stdout,
            stderr,
        }
    }

    pub fn json(&self, arguments: &[&str]) -> Value {
        let finished = self.run(&[arguments, &["--json"]].concat());
        serde_json::from_str(&finished.stdout).unwrap_or_else(|_| panic!("{}", finished.stderr))
    }

    /// Returns the session.
    pub fn plan(&self, paths: &[&str]) -> String {
        self.json(&[&["plan"], paths].concat())["session"]
            .as_str()
            .unwrap()
            .to_owned()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        self.mounts
            .iter()
            .rev()
            .for_each(|mount| _ = Command::new("umount").arg("--lazy").arg(mount).status());
        system::open_up(&self.root);
    }
}

/// Each entry's mode, modification time and contents.
pub fn snapshot(folder: &Path) -> BTreeMap<PathBuf, (Permissions, SystemTime, Vec<u8>)> {
    let describe = |entry: walkdir::DirEntry| {
        let metadata = entry.metadata().unwrap();
        let contents = if metadata.is_file() {
            fs::read(entry.path()).unwrap()
        } else {
            Vec::new()
        };
        (
            entry.into_path(),
            (
                metadata.permissions(),
                metadata.modified().unwrap(),
                contents,
            ),
        )
    };
    WalkDir::new(folder)
        .into_iter()
        .map(Result::unwrap)
        .map(describe)
        .collect()
}
