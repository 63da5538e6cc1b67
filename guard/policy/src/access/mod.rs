//! What an allowed command must be able to reach when it runs confined. Everything else is then closed to it.

mod git;

use crate::facts::{EntryKind, follow};
use crate::judge::{Action, Setting, examine};
use crate::path::AbsPath;
use crate::shell::programs::environment::{FOLDER_VARIABLES, SYSTEM_VARIABLES};
use crate::shell::programs::needs::{self, Needs};
use crate::shell::programs::options::is_listed;
use crate::shell::{Analysis, Cwd, PathOperand, Uses, Value};

/// Programs, libraries and the kernel's facts. The kernel itself keeps other processes' memory and variables closed.
#[rustfmt::skip]
const SYSTEM_FILES: &[&str] = &[
    "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/proc", "/sys", "/run/udev", "/run/mount",
    "/run/blkid", "/run/systemd/userdb", "/var/lib/sss/mc", "/dev/zero", "/dev/urandom",
];

/// Where a program finds its service. They are handed on, and may not be printed.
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

/// With no file named, these only reshape what another program prints.
const FILTERS: &str =
    "head tail sort uniq grep egrep awk sed cut tr column wc numfmt echo true timeout";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Confinement {
    #[default]
    Possible,
    /// Its one program cannot work confined, and the rest are filters, so little is lost by running it unconfined.
    Waived,
    /// A part of it cannot work confined, and the rest must not escape with that part.
    Impossible,
}

#[derive(Debug, Default)]
pub struct Access {
    pub confinement: Confinement,
    /// Files and trees that may be read and run.
    pub readable: Vec<AbsPath>,
    /// Whether it may try to open a file that is not among those: a secret, or one that is named at run time.
    pub may_be_denied: bool,
    /// The variables that it inherits.
    pub variables: Vec<&'static str>,
    /// The programs that need a folder for temporary files.
    pub scratch_users: Vec<String>,
    pub asks_a_service: bool,
}

/// The places that the environment names.
pub struct Surroundings {
    /// Each variable that holds a full path.
    pub variables: Vec<(String, AbsPath)>,
    /// The folders of `PATH`, in order.
    pub program_folders: Vec<AbsPath>,
}

pub fn needed_by(setting: &Setting<'_>, action: &Action, surroundings: &Surroundings) -> Access {
    let mut uses = std::mem::take(&mut examine(setting, action).uses);
    uses.programs.dedup();
    let access = Access {
        confinement: confinement_of(&uses),
        ..Access::default()
    };
    let mut builder = AccessBuilder {
        setting,
        surroundings,
        access,
    };
    builder.add_system();
    for (name, cwd) in &uses.programs {
        builder.add_installation(name);
        needs::of(name).inspect(|needs| builder.add_needs(name, needs, cwd));
    }
    for (path, cwd) in &uses.opened {
        for target in builder.targets(path, cwd) {
            builder.access.may_be_denied |= setting.l0.reaches_secret(&target, false);
            builder.add_without_secrets(target);
        }
    }
    for (folder, cwd) in &uses.repositories {
        for folder in builder.targets(folder, cwd) {
            builder.add_repository(&folder);
        }
    }
    builder.access
}

fn confinement_of(uses: &Uses) -> Confinement {
    let resists = |name: &str| needs::of(name).is_some_and(|needs| needs.resists_confinement);
    let names = || uses.programs.iter().map(|(name, _)| name.as_str());
    if !names().any(resists) && !uses.looks_into_processes {
        return Confinement::Possible;
    }
    let stands_alone = names().all(|name| resists(name) || is_listed(FILTERS, name));
    let opens_files = names().any(|name| is_listed(FILTERS, name)) && !uses.opened.is_empty();
    if stands_alone && !opens_files {
        Confinement::Waived
    } else {
        Confinement::Impossible
    }
}

struct AccessBuilder<'a> {
    setting: &'a Setting<'a>,
    surroundings: &'a Surroundings,
    access: Access,
}

impl AccessBuilder<'_> {
    fn add_system(&mut self) {
        let top = self.setting.machine.home.join("/");
        self.access
            .readable
            .extend(SYSTEM_FILES.iter().map(|path| top.join(path)));
        self.add_without_secrets(top.join("/etc"));
        let names = [FOLDER_VARIABLES, SYSTEM_VARIABLES]
            .into_iter()
            .flat_map(str::split_ascii_whitespace);
        // A shell sets these for itself.
        self.access
            .variables
            .extend(names.filter(|name| !["IFS", "PWD", "OLDPWD"].contains(name)));
    }

    /// A tree that holds a secret in a known place is added in parts, around it.
    fn add_without_secrets(&mut self, path: AbsPath) {
        let Setting { facts, l0, .. } = self.setting;
        if !l0.reaches_secret(&path, true) {
            self.access.readable.push(path);
        } else if !l0.reaches_secret(&path, false) {
            let inside = facts
                .list(&path)
                .unwrap_or_default()
                .into_iter()
                .map(|name| path.join(name));
            // Adding a link would add whatever it leads to.
            for entry in inside.filter(|entry| {
                facts
                    .entry(entry)
                    .is_some_and(|entry| entry.kind != EntryKind::Link)
            }) {
                self.add_without_secrets(entry);
            }
        }
    }

    /// Adds the folder that the program is installed in, and that of the file which it is a link to.
    fn add_installation(&mut self, name: &str) {
        let facts = self.setting.facts;
        let mut files = self
            .surroundings
            .program_folders
            .iter()
            .map(|folder| follow(facts, folder, b".").join(name));
        let Some(found) = files.find(|file| facts.entry(file).is_some()) else {
            return;
        };
        for file in [follow(facts, &found, b"."), found] {
            let installation = self.installation_of(&file);
            if !self
                .access
                .readable
                .iter()
                .any(|added| installation.is_within(added))
            {
                self.add_without_secrets(installation);
            }
        }
    }

    fn installation_of(&self, program: &AbsPath) -> AbsPath {
        let home = &self.setting.machine.home;
        let is_program_folder = |folder: &AbsPath| {
            folder
                .name()
                .is_some_and(|name| PROGRAM_FOLDERS.contains(&&*name.key))
        };
        let Some(folder) = program.parent().filter(is_program_folder) else {
            return program.clone();
        };
        // `~/bin` and `~/.local/bin` lie among the person's own files.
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
        self.access
            .scratch_users
            .extend(needs.uses_scratch.then(|| name.into()));
        for file in needs.files.split_ascii_whitespace() {
            for path in self.paths_of(file, cwd) {
                self.add_setting(&path);
            }
        }
    }

    /// A secret is added only when it is named itself.
    fn add_setting(&mut self, path: &AbsPath) {
        let target = follow(self.setting.facts, path, b".");
        if self.setting.l0.reaches_secret(path, false) {
            self.access.readable.push(target);
        } else {
            self.add_without_secrets(target);
        }
    }

    /// What a file in the table of needs stands for on this machine.
    fn paths_of(&self, file: &str, cwd: &Cwd) -> Vec<AbsPath> {
        let home = &self.setting.machine.home;
        let (start, rest) = file.split_once('/').unwrap_or((file, ""));
        match start {
            "" => vec![home.join(file)],
            "~" => {
                let moved = |(usual, variable): &(&str, &str)| {
                    Some([variable, file.strip_prefix(usual)?].concat())
                };
                let elsewhere = MOVABLE_FOLDERS
                    .iter()
                    .find_map(moved)
                    .map(|file| self.paths_of(&file, cwd));
                [vec![home.join(rest)], elsewhere.unwrap_or_default()].concat()
            }
            "." => {
                let folders = cwd
                    .candidates()
                    .unwrap_or_default()
                    .iter()
                    .flat_map(AbsPath::ancestors);
                // A project may be a stranger's, so a link in it must not open what it leads to.
                let is_plain = |path: &AbsPath| {
                    self.setting
                        .facts
                        .entry(path)
                        .is_some_and(|entry| entry.kind != EntryKind::Link)
                };
                folders
                    .map(|folder| folder.join(rest))
                    .filter(is_plain)
                    .collect()
            }
            variable => {
                let values = self
                    .surroundings
                    .variables
                    .iter()
                    .filter(|(name, _)| variable.strip_prefix('$') == Some(name));
                // A variable that is set to the home must not open all of it.
                values
                    .map(|(_, folder)| folder.join(rest))
                    .filter(|path| !home.is_within(path))
                    .collect()
            }
        }
    }

    /// What an argument leads to. A pattern with too many matches is taken as all of the folder that it starts in.
    fn targets(&mut self, path: &Value, cwd: &Cwd) -> Vec<AbsPath> {
        let mut analysis = Analysis::new(self.setting);
        let mut targets = Vec::new();
        for place in analysis.resolve_operand(path, cwd) {
            match place {
                PathOperand::Path(spellings) => targets.push(spellings.target),
                PathOperand::Pattern(pattern) => {
                    let matches = analysis.all_matches(&pattern);
                    targets.extend(if analysis.is_allowed_so_far() {
                        matches
                    } else {
                        vec![pattern.base]
                    });
                }
                PathOperand::Unknown => self.access.may_be_denied = true,
            }
        }
        targets
    }
}
