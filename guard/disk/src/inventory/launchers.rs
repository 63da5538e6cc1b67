//! What the person's commands, menu entries and services lead to. A folder that one of them needs is installed
//! software, however much it looks like a project.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::InventoryRoots;
use crate::{FileKind, system, with_links_followed, with_parents_followed};

/// A launcher says what it starts near its top.
const BYTES_READ: u64 = 4096;
const COMMANDS_IN_HOME: [&str; 2] = [".local/bin", "bin"];
const COMMANDS_UNDER_TOP: [&str; 2] = ["usr/local/bin", "opt/homebrew/bin"];

/// Each path has the links among its parents followed. The folders of `PATH` are among them.
pub fn launched(grounds: &InventoryRoots<'_>) -> Vec<PathBuf> {
    let folders = grounds.folders;
    let mut commands: Vec<PathBuf> = grounds
        .programs
        .iter()
        .map(|folder| with_links_followed(folder))
        .collect();
    let mut launched: BTreeSet<PathBuf> = commands.iter().cloned().collect();
    // The system's own commands lead to no project, and are thousands.
    commands.retain(|folder| folder.starts_with(&folders.home));
    commands.extend(COMMANDS_IN_HOME.map(|folder| folders.home.join(folder)));
    commands.extend(COMMANDS_UNDER_TOP.map(|folder| grounds.top.join(folder)));
    let entries = [
        folders.data.join("applications"),
        folders.config.join("autostart"),
        folders.config.join("systemd/user"),
        folders.home.join("Library/LaunchAgents"),
        grounds.top.join("etc/systemd/system"),
    ];
    let all: BTreeSet<PathBuf> = commands.into_iter().chain(entries).collect();
    for launcher in all
        .iter()
        .flat_map(|folder| folder.read_dir())
        .flatten()
        .flatten()
    {
        launched.extend(targets_of(&launcher.path(), &folders.home));
    }
    launched.into_iter().collect()
}

fn targets_of(launcher: &Path, home: &Path) -> Vec<PathBuf> {
    // An environment's `python` leads on to the system's, so the first step counts as well as the last.
    if let Ok(target) = launcher.read_link() {
        return vec![
            with_parents_followed(&launcher.parent().unwrap_or(launcher).join(target)),
            with_links_followed(launcher),
        ];
    }
    let text = start_of_text(launcher).unwrap_or_default();
    let named = paths_in(&text, home)
        .into_iter()
        .filter(|path| system::stat(path).is_ok());
    named.map(|path| with_parents_followed(&path)).collect()
}

/// `None` for machine code, and for what cannot be read.
fn start_of_text(file: &Path) -> Option<String> {
    let stat = system::stat(file)
        .ok()
        .filter(|stat| stat.kind == FileKind::File)?;
    let mut start = Vec::new();
    system::open_to_read(file, &stat)
        .ok()?
        .take(BYTES_READ)
        .read_to_end(&mut start)
        .ok()?;
    (!start.contains(&0)).then(|| String::from_utf8_lossy(&start).into_owned())
}

/// Each word, and each quoted text, that is a full path or starts with a name for the home.
fn paths_in(text: &str, home: &Path) -> Vec<PathBuf> {
    let quoted = text.split(['"', '\'', '<', '>', '\n']);
    let words = text.split(|letter: char| letter.is_whitespace() || "\"'<>=!;".contains(letter));
    let path_of = |word: &str| {
        let in_home = ["~/", "$HOME/", "${HOME}/", "%h/"]
            .iter()
            .find_map(|start| word.strip_prefix(start));
        in_home
            .map(|rest| home.join(rest))
            .or_else(|| Path::new(word).is_absolute().then(|| word.into()))
    };
    quoted.chain(words).filter_map(path_of).collect()
}
