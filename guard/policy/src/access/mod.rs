//! Lists what an allowed command must be able to reach when it runs confined. Everything else is
//! then closed to it.
//!
//! [`needed_by`] judges the command again, to learn which programs, files and repositories it uses.
//! It then adds, in this order: the system's own files, each program's installation and settings
//! (`programs`), the files that the command opens, and its repositories (`git`). Secrets are left
//! out of every tree that is added.

mod git;
mod programs;

use crate::facts::is_present_and_no_link;
use crate::judge::{Setting, ToolAction, examine};
use crate::path::AbsPath;
use crate::shell::programs::environment::{FOLDER_VARIABLES, SYSTEM_VARIABLES};
use crate::shell::programs::needs;
use crate::shell::programs::options::is_listed;
use crate::shell::{Analysis, Cwd, PathOperand, Uses, Value};

/// Programs, libraries and the kernel's facts. The kernel itself keeps other processes' memory and
/// variables closed.
#[rustfmt::skip]
const SYSTEM_FILES: &[&str] = &[
    "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/proc", "/sys", "/run/udev",
    "/run/mount", "/run/blkid", "/run/systemd/userdb", "/var/lib/sss/mc", "/dev/zero",
    "/dev/urandom",
];

/// The programs that, with no file named, only reshape what another program prints.
const FILTERS: &str =
    "head tail sort uniq grep egrep awk sed cut tr column wc numfmt echo true timeout";

/// Whether a command can run confined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Confinement {
    #[default]
    Possible,
    /// Its one program cannot work confined, and the rest are filters, so little is lost by running
    /// it unconfined.
    Waived,
    /// A part of it cannot work confined, and the rest must not escape with that part.
    Impossible,
}

/// What a confined command is given.
#[derive(Debug, Default)]
pub struct Access {
    pub confinement: Confinement,
    /// Files and trees that may be read and run.
    pub readable: Vec<AbsPath>,
    /// Whether it may try to open a file that is not among those: a secret, or one that is named at
    /// run time.
    pub may_be_denied: bool,
    /// The variables that it inherits.
    pub variables: Vec<&'static str>,
    /// The programs that need a folder for temporary files.
    pub scratch_users: Vec<String>,
    /// Whether it has to reach a service on this machine, through a socket.
    pub asks_a_service: bool,
}

/// The places that the environment names.
pub struct Surroundings {
    /// Each variable that holds a full path.
    pub variables: Vec<(String, AbsPath)>,
    /// The folders of `PATH`, in order.
    pub program_folders: Vec<AbsPath>,
}

/// Returns what `action` needs in order to run confined. This does not say whether it is allowed.
pub fn needed_by(
    setting: &Setting<'_>,
    action: &ToolAction,
    surroundings: &Surroundings,
) -> Access {
    let mut uses = std::mem::take(&mut examine(setting, action).uses);
    uses.programs.dedup();
    let mut builder = AccessBuilder {
        setting,
        surroundings,
        access: Access {
            confinement: confinement_of(&uses),
            ..Access::default()
        },
    };

    builder.add_system();
    for (name, cwd) in &uses.programs {
        builder.add_program(name, cwd);
    }
    for (path, cwd) in &uses.opened {
        builder.add_opened(path, cwd);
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
        for path in SYSTEM_FILES {
            self.access.readable.push(top.join(path));
        }
        self.add_without_secrets(top.join("/etc"));

        // The names that are left out are those that a shell sets for itself.
        let inherited = [FOLDER_VARIABLES, SYSTEM_VARIABLES]
            .into_iter()
            .flat_map(str::split_ascii_whitespace)
            .filter(|name| !["IFS", "PWD", "OLDPWD"].contains(name));
        self.access.variables.extend(inherited);
    }

    fn add_opened(&mut self, path: &Value, cwd: &Cwd) {
        for target in self.targets(path, cwd) {
            self.access.may_be_denied |= self.setting.l0.reaches_secret(&target, false);
            self.add_without_secrets(target);
        }
    }

    /// Makes `path` readable, unless it is a secret. A tree that holds a secret in a known place is
    /// added in parts, around it.
    fn add_without_secrets(&mut self, path: AbsPath) {
        let Setting { facts, l0, .. } = self.setting;
        if !l0.reaches_secret(&path, true) {
            self.access.readable.push(path);
            return;
        }
        if l0.reaches_secret(&path, false) {
            return;
        }
        for name in facts.list(&path).unwrap_or_default() {
            let child = path.join(name);
            // Adding a link would add whatever it leads to.
            if is_present_and_no_link(*facts, &child) {
                self.add_without_secrets(child);
            }
        }
    }

    /// Returns the paths that an argument leads to. A pattern with too many matches is taken as all
    /// of the folder that it starts in.
    fn targets(&mut self, path: &Value, cwd: &Cwd) -> Vec<AbsPath> {
        let mut analysis = Analysis::new(self.setting);
        let mut targets = Vec::new();
        for place in analysis.resolve_operand(path, cwd) {
            match place {
                PathOperand::Path(spellings) => targets.push(spellings.target),
                PathOperand::Pattern(pattern) => {
                    let matches = analysis.all_matches(&pattern);
                    if analysis.is_allowed_so_far() {
                        targets.extend(matches);
                    } else {
                        targets.push(pattern.base);
                    }
                }
                PathOperand::Unknown => self.access.may_be_denied = true,
            }
        }
        targets
    }
}
