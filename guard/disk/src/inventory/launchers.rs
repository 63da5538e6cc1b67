//! Finds what the person's commands, menu entries and services lead to.
//!
//! A folder that such a launcher needs is installed software, however much it looks like a project.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::InventoryRoots;
use crate::{FileKind, system, with_links_followed, with_parents_followed};

/// A launcher says what it starts near its top.
const BYTES_READ: u64 = 4096;
/// The ways in which scripts and systemd units spell the home.
const HOME_PREFIXES: [&str; 4] = ["~/", "$HOME/", "${HOME}/", "%h/"];

/// Lists the folders of `PATH`, and each path that a launcher leads to.
///
/// Each path has the links among its parents followed.
pub fn launched(roots: &InventoryRoots<'_>) -> Vec<PathBuf> {
    let search_path = roots.programs.iter();
    let mut launched: BTreeSet<PathBuf> = search_path
        .map(|folder| with_links_followed(folder))
        .collect();
    for folder in launcher_folders(roots, &launched) {
        let Ok(launchers) = folder.read_dir() else {
            continue;
        };
        for launcher in launchers.flatten() {
            launched.extend(targets_of(&launcher.path(), &roots.folders.home));
        }
    }
    launched.into_iter().collect()
}

fn launcher_folders(
    roots: &InventoryRoots<'_>,
    search_path: &BTreeSet<PathBuf>,
) -> BTreeSet<PathBuf> {
    let known = roots.folders;
    let usual = [
        known.home.join(".local/bin"),
        known.home.join("bin"),
        roots.top.join("usr/local/bin"),
        roots.top.join("opt/homebrew/bin"),
        known.data.join("applications"),
        known.config.join("autostart"),
        known.config.join("systemd/user"),
        known.home.join("Library/LaunchAgents"),
        roots.top.join("etc/systemd/system"),
    ];
    // The system's own commands lead to no project, and there are thousands of them.
    let in_home = search_path
        .iter()
        .filter(|folder| folder.starts_with(&known.home));
    in_home.cloned().chain(usual).collect()
}

/// Lists where a link leads, or the existing paths that a script or a settings file names.
fn targets_of(launcher: &Path, home: &Path) -> Vec<PathBuf> {
    if let Ok(target) = launcher.read_link() {
        // An environment's `python` leads on to the system's, so the first step counts too.
        let first_step = launcher.parent().unwrap_or(launcher).join(target);
        return vec![
            with_parents_followed(&first_step),
            with_links_followed(launcher),
        ];
    }
    let text = start_of_text(launcher).unwrap_or_default();
    paths_in(&text, home)
        .into_iter()
        .filter(|path| system::stat(path).is_ok())
        .map(|path| with_parents_followed(&path))
        .collect()
}

/// Reads the start of a text file. It returns `None` for machine code, and on any error.
fn start_of_text(path: &Path) -> Option<String> {
    let stat = system::stat(path).ok()?;
    if stat.kind != FileKind::File {
        return None;
    }
    let file = system::open_to_read(path, &stat).ok()?;
    let mut start = Vec::new();
    file.take(BYTES_READ).read_to_end(&mut start).ok()?;
    let is_text = !start.contains(&0);
    is_text.then(|| String::from_utf8_lossy(&start).into_owned())
}

/// Finds each word, and each quoted text, that is a full path or starts in the home.
fn paths_in(text: &str, home: &Path) -> Vec<PathBuf> {
    let quoted = text.split(['"', '\'', '<', '>', '\n']);
    let words = text.split(|letter: char| letter.is_whitespace() || "\"'<>=!;".contains(letter));
    quoted
        .chain(words)
        .filter_map(|word| as_path(word, home))
        .collect()
}

fn as_path(word: &str, home: &Path) -> Option<PathBuf> {
    let in_home = HOME_PREFIXES
        .iter()
        .find_map(|prefix| word.strip_prefix(prefix));
    match in_home {
        Some(rest) => Some(home.join(rest)),
        None => Path::new(word).is_absolute().then(|| word.into()),
    }
}
