//! What an allowed command must be able to reach when it runs confined. Everything else is then closed to it.

use crate::facts::{Kind, follow};
use crate::judge::{Action, Setting, examine};
use crate::path::AbsPath;
use crate::shell::programs::environment::{FOLDER_VARIABLES, SYSTEM_VARIABLES};
use crate::shell::programs::needs::{self, Needs};
use crate::shell::{Cwd, Inquiry, Place, Uses, Value};

/// Programs, libraries and the kernel's facts. The kernel itself keeps other processes' memory and variables closed.
#[rustfmt::skip]
const SYSTEM_FILES: &[&str] = &[
    "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/proc", "/sys", "/run/udev", "/run/mount",
    "/run/blkid", "/run/systemd/userdb", "/var/lib/sss/mc", "/dev/zero", "/dev/urandom",
];

/// Where a program finds its service. They are handed on, and may not be printed.
const SERVICE_VARIABLES: &str = "DOCKER_HOST DOCKER_CONTEXT CONTAINER_HOST DBUS_SESSION_BUS_ADDRESS";

/// Folders in the home that a variable can move.
const MOVABLE_FOLDERS: [(&str, &str); 3] =
    [("~/.config/", "$XDG_CONFIG_HOME/"), ("~/.cache/", "$XDG_CACHE_HOME/"), ("~/.local/share/", "$XDG_DATA_HOME/")];

/// A program in a folder of one of these names is installed in the folder above.
const PROGRAM_FOLDERS: [&[u8]; 4] = [b"bin", b"sbin", b"shims", b"condabin"];

#[derive(Debug, Default)]
pub struct Access {
    /// Files and trees that may be read and run.
    pub readable: Vec<AbsPath>,
    /// The variables that it inherits.
    pub variables: Vec<&'static str>,
    /// The programs that need a folder for temporary files.
    pub scratch_users: Vec<String>,
    pub asks_a_service: bool,
    pub inspects_processes: bool,
}

/// `places` has each variable that holds a path, and each folder of `PATH` under that name, in order.
pub fn needed_by(setting: &Setting<'_>, action: &Action, places: &[(String, AbsPath)]) -> Access {
    let Uses { mut programs, opened, repositories } = std::mem::take(&mut examine(setting, action).uses);
    let mut planner = Planner { setting, places, access: Access::default() };
    planner.add_system();
    programs.dedup();
    for (name, cwd) in &programs {
        planner.add_installation(name);
        needs::of(name).inspect(|needs| planner.add_needs(name, needs, cwd));
    }
    for (path, cwd) in &opened {
        for target in planner.targets(path, cwd) {
            planner.add_without_secrets(target);
        }
    }
    for (folder, cwd) in &repositories {
        for folder in planner.targets(folder, cwd) {
            planner.add_repository(&folder);
        }
    }
    planner.access
}

struct Planner<'a> {
    setting: &'a Setting<'a>,
    places: &'a [(String, AbsPath)],
    access: Access,
}

impl Planner<'_> {
    fn add_system(&mut self) {
        let top = self.setting.machine.home.join("/");
        self.access.readable.extend(SYSTEM_FILES.iter().map(|path| top.join(path)));
        self.add_without_secrets(top.join("/etc"));
        let names = [FOLDER_VARIABLES, SYSTEM_VARIABLES].into_iter().flat_map(str::split_ascii_whitespace);
        // A shell sets these for itself.
        self.access.variables.extend(names.filter(|name| !["IFS", "PWD", "OLDPWD"].contains(name)));
    }

    /// A tree that holds a secret in a known place is added in parts, around it.
    fn add_without_secrets(&mut self, path: AbsPath) {
        let Setting { facts, l0, .. } = self.setting;
        if !l0.reaches_secret(&path, true) {
            self.access.readable.push(path);
        } else if !l0.reaches_secret(&path, false) {
            let inside = facts.list(&path).unwrap_or_default().into_iter().map(|name| path.join(name));
            // Adding a link would add whatever it leads to.
            for entry in inside.filter(|entry| facts.entry(entry).is_some_and(|entry| entry.kind != Kind::Link)) {
                self.add_without_secrets(entry);
            }
        }
    }

    /// Adds the folder that the program is installed in, and that of the file which it is a link to.
    fn add_installation(&mut self, name: &str) {
        let facts = self.setting.facts;
        let on_path = self.places.iter().filter(|(variable, _)| variable == "PATH");
        let mut files = on_path.map(|(_, folder)| follow(facts, folder, b".").join(name));
        let Some(found) = files.find(|file| facts.entry(file).is_some()) else { return };
        for file in [follow(facts, &found, b"."), found] {
            let installation = self.installation_of(&file);
            if !self.access.readable.iter().any(|added| installation.is_within(added)) {
                self.add_without_secrets(installation);
            }
        }
    }

    fn installation_of(&self, program: &AbsPath) -> AbsPath {
        let home = &self.setting.machine.home;
        let is_program_folder =
            |folder: &AbsPath| folder.name().is_some_and(|name| PROGRAM_FOLDERS.contains(&&*name.key));
        let Some(folder) = program.parent().filter(is_program_folder) else { return program.clone() };
        // `~/bin` and `~/.local/bin` lie among the person's own files.
        let is_shared = |above: &AbsPath| home.is_within(above) || *above == home.join(".local");
        folder.parent().filter(|above| !is_shared(above)).unwrap_or(folder)
    }

    fn add_needs(&mut self, name: &str, needs: &Needs, cwd: &Cwd) {
        if needs.asks_a_service {
            self.access.asks_a_service = true;
            self.access.variables.extend(SERVICE_VARIABLES.split(' '));
        }
        self.access.scratch_users.extend(needs.uses_scratch.then(|| name.into()));
        self.access.inspects_processes |= needs.inspects_processes;
        for file in needs.files.split_ascii_whitespace() {
            let moved = MOVABLE_FOLDERS
                .iter()
                .find_map(|(usual, variable)| Some([variable, file.strip_prefix(usual)?].concat()));
            for spelling in moved.as_deref().into_iter().chain([file]) {
                let paths = self.paths_of(spelling, cwd);
                self.access.readable.extend(paths);
            }
        }
    }

    /// What a file in the table of needs stands for on this machine.
    fn paths_of(&self, file: &str, cwd: &Cwd) -> Vec<AbsPath> {
        let home = &self.setting.machine.home;
        let (start, rest) = file.split_once('/').unwrap_or((file, ""));
        match start {
            "" => vec![home.join(file)],
            "~" => vec![home.join(rest)],
            "." => {
                let folders = cwd.candidates().unwrap_or_default().iter().flat_map(AbsPath::ancestors);
                folders.map(|folder| folder.join(rest)).collect()
            }
            variable => {
                let values = self.places.iter().filter(|(name, _)| variable.strip_prefix('$') == Some(name));
                // A variable that is set to the home must not open all of it.
                values.map(|(_, folder)| folder.join(rest)).filter(|path| !home.is_within(path)).collect()
            }
        }
    }

    /// What an argument leads to. A pattern with too many matches is taken as all of the folder that it starts in.
    fn targets(&self, path: &Value, cwd: &Cwd) -> Vec<AbsPath> {
        let mut inquiry = Inquiry::new(self.setting);
        let mut targets = Vec::new();
        for place in inquiry.places(path, cwd) {
            match place {
                Place::Path(spellings) => targets.push(spellings.target),
                Place::Pattern(pattern) => {
                    let matches = inquiry.all_matches(&pattern);
                    targets.extend(if inquiry.is_allowed_so_far() { matches } else { vec![pattern.base] });
                }
                Place::Unknown => {}
            }
        }
        targets
    }

    /// Git compares the files of a work tree with its index, and a linked work tree keeps that index elsewhere.
    fn add_repository(&mut self, folder: &AbsPath) {
        let facts = self.setting.facts;
        let has = |folder: &AbsPath, name: &str| facts.entry(&folder.join(name)).is_some();
        let is_top = |folder: &AbsPath| has(folder, ".git") || (has(folder, "HEAD") && has(folder, "refs"));
        let Some(top) = folder.ancestors().find(is_top) else { return };
        let pointer = facts.text_of(&top.join(".git"));
        let elsewhere = pointer.as_deref().and_then(|text| text.trim().strip_prefix("gitdir: "));
        let elsewhere = elsewhere.map(|path| follow(facts, &top, path.as_bytes()));
        let is_git_folder = |folder: &AbsPath| has(folder, "HEAD") && has(folder, "objects");
        self.access.readable.extend(elsewhere.and_then(|path| path.ancestors().find(is_git_folder)));
        self.add_without_secrets(top);
    }
}
