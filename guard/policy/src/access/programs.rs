//! Adds what one program needs: its installation, and what the table of needs lists for it.

use super::AccessBuilder;
use crate::facts::{follow, is_present_and_no_link};
use crate::path::AbsPath;
use crate::shell::Cwd;
use crate::shell::programs::needs::{self, Needs};

/// The variables that tell a program where its service is. They are handed on, and may not be
/// printed.
const SERVICE_VARIABLES: &str =
    "DOCKER_HOST DOCKER_CONTEXT CONTAINER_HOST DBUS_SESSION_BUS_ADDRESS";

/// Folders in the home that a variable can move.
const MOVABLE_FOLDERS: [(&str, &str); 3] = [
    ("~/.config/", "$XDG_CONFIG_HOME/"),
    ("~/.cache/", "$XDG_CACHE_HOME/"),
    ("~/.local/share/", "$XDG_DATA_HOME/"),
];

/// A program in a folder of one of these names is installed in the folder above.
const PROGRAM_FOLDERS: [&[u8]; 4] = [b"bin", b"sbin", b"shims", b"condabin"];

impl AccessBuilder<'_> {
    pub(super) fn add_program(&mut self, name: &str, cwd: &Cwd) {
        self.add_installation(name);
        if let Some(needs) = needs::of(name) {
            self.add_needs(name, needs, cwd);
        }
    }

    /// Adds the folder that the program is installed in, and that of the file which it is a link
    /// to.
    fn add_installation(&mut self, name: &str) {
        let Some(found) = self.find_on_path(name) else {
            return;
        };
        for file in [follow(self.setting.facts, &found, b"."), found] {
            let installation = self.installation_of(&file);
            let readable = &self.access.readable;
            if !readable.iter().any(|added| installation.is_within(added)) {
                self.add_without_secrets(installation);
            }
        }
    }

    fn find_on_path(&self, name: &str) -> Option<AbsPath> {
        let facts = self.setting.facts;
        self.surroundings
            .program_folders
            .iter()
            .map(|folder| follow(facts, folder, b".").join(name))
            .find(|file| facts.entry(file).is_some())
    }

    /// Returns `/opt/a` for `/opt/a/bin/program`, and the file alone for a program that lies in no
    /// such folder.
    fn installation_of(&self, program: &AbsPath) -> AbsPath {
        let Some(folder) = program.parent().filter(is_program_folder) else {
            return program.clone();
        };
        // `~/bin` and `~/.local/bin` lie among the person's own files.
        let home = &self.setting.machine.home;
        let is_shared = |above: &AbsPath| home.is_within(above) || *above == home.join(".local");
        folder
            .parent()
            .filter(|above| !is_shared(above))
            .unwrap_or(folder)
    }

    fn add_needs(&mut self, name: &str, needs: &Needs, cwd: &Cwd) {
        if needs.asks_a_service {
            self.access.asks_a_service = true;
            self.access.variables.extend(SERVICE_VARIABLES.split(' '));
        }
        if needs.uses_scratch {
            self.access.scratch_users.push(name.into());
        }
        for file in needs.files.split_ascii_whitespace() {
            for path in self.paths_of(file, cwd) {
                self.add_needed_path(&path);
            }
        }
    }

    /// Adds a path from the table of needs. A secret is added only when the table names it itself.
    fn add_needed_path(&mut self, path: &AbsPath) {
        let target = follow(self.setting.facts, path, b".");
        if self.setting.l0.reaches_secret(path, false) {
            self.access.readable.push(target);
        } else {
            self.add_without_secrets(target);
        }
    }

    /// Returns the paths on this machine that `file` stands for. It is written as in
    /// [`Needs::files`].
    pub(super) fn paths_of(&self, file: &str, cwd: &Cwd) -> Vec<AbsPath> {
        let home = &self.setting.machine.home;
        let (start, rest) = file.split_once('/').unwrap_or((file, ""));
        match start {
            "" => vec![home.join(file)],
            "~" => {
                let mut paths = vec![home.join(rest)];
                if let Some(moved) = moved_by_variable(file) {
                    paths.extend(self.paths_of(&moved, cwd));
                }
                paths
            }
            "." => self.paths_in_project(rest, cwd),
            variable => self.paths_under_variable(variable, rest),
        }
    }

    /// Returns each `name` that lies in or above the working folder.
    fn paths_in_project(&self, name: &str, cwd: &Cwd) -> Vec<AbsPath> {
        // A project may be a stranger's, so a link in it must not open what it leads to.
        cwd.candidates()
            .unwrap_or_default()
            .iter()
            .flat_map(AbsPath::ancestors)
            .map(|folder| folder.join(name))
            .filter(|path| is_present_and_no_link(self.setting.facts, path))
            .collect()
    }

    fn paths_under_variable(&self, variable: &str, rest: &str) -> Vec<AbsPath> {
        // A variable that is set to the home must not open all of it.
        self.surroundings
            .variables
            .iter()
            .filter(|(name, _)| variable.strip_prefix('$') == Some(name))
            .map(|(_, folder)| folder.join(rest))
            .filter(|path| !self.setting.machine.home.is_within(path))
            .collect()
    }
}

fn is_program_folder(folder: &AbsPath) -> bool {
    folder
        .name()
        .is_some_and(|name| PROGRAM_FOLDERS.contains(&name.key.as_slice()))
}

/// Turns `~/.config/a` into `$XDG_CONFIG_HOME/a`, and likewise for the other movable folders.
fn moved_by_variable(file: &str) -> Option<String> {
    MOVABLE_FOLDERS
        .iter()
        .find_map(|(usual, variable)| Some([variable, file.strip_prefix(usual)?].concat()))
}
