//! Who is using what.

use std::cell::Cell;
use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::io;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::{Deserialize, Serialize};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System, UpdateKind};

use crate::command_line::{CommandLine, name_of};
use crate::names::{comparable, with_parents_followed};
use crate::{system, with_links_followed};

/// A look at every process is trusted for this many times as long as it took.
const WORK_PER_LOOK: u32 = 10;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Process {
    pub name: String,
    pub pid: u32,
}

/// What keeps a path in use. It is stored in manifests and journals.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Holder {
    Process(Process),
    /// The system lists this socket as open, and does not say whose it is. `ssh-agent` hides itself so.
    Socket {
        socket: String,
    },
}

/// The programs that started us, nearest first, and the scripts that they interpret. An interpreter closes its script
/// once it has read it, so no list of open files shows where a chat agent runs from.
pub fn ancestor_programs() -> Vec<PathBuf> {
    let Ok(mut system) = System::new() else {
        return Vec::new();
    };
    let wanted = ProcessRefreshKind::nothing()
        .without_tasks()
        .with_exe(UpdateKind::Always)
        .with_cmd(UpdateKind::Always);
    let (mut programs, mut next) = (Vec::new(), Some(Pid::from_u32(std::process::id())));
    while let Some(pid) = next {
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
        let Some(process) = system.process(pid) else {
            break;
        };
        let script = process
            .cmd()
            .iter()
            .skip(1)
            .find(|argument| !argument.as_encoded_bytes().starts_with(b"-"));
        let paths = process.exe().into_iter().chain(script.map(Path::new));
        let is_ancestor = pid.as_u32() != std::process::id();
        programs.extend(
            paths
                .filter(|path| is_ancestor && path.is_absolute() && path.is_file())
                .map(Path::to_owned),
        );
        next = process.parent();
    }
    programs
}

/// The processes that keep deleted files of this device open, each with the disk bytes that it holds.
pub fn deleted_but_open(device: u64) -> Vec<(Process, u64)> {
    let names =
        RefreshKind::nothing().with_processes(ProcessRefreshKind::nothing().without_tasks());
    let (all, mut counted) = (System::new_with_specifics(names), HashSet::new());
    let holder = |(pid, details): (&Pid, &sysinfo::Process)| {
        let files = system::nameless_files(pid.as_u32())
            .filter(|(file, _)| file.device == device && counted.insert(*file));
        (
            Process {
                name: details.name().to_string_lossy().into(),
                pid: pid.as_u32(),
            },
            files.map(|(_, bytes)| bytes).sum(),
        )
    };
    all.iter()
        .flat_map(System::processes)
        .map(holder)
        .filter(|(_, bytes)| *bytes > 0)
        .collect()
}

/// The other processes, at one moment.
pub struct Processes {
    home: PathBuf,
    good_until: Instant,
    held: BTreeMap<PathBuf, Holder>,
    /// The ones that started us are left out.
    running: Vec<Running>,
    is_partial: Cell<bool>,
}

struct Running {
    process: Process,
    /// Its title, the name of its program, and that of the script which it interprets.
    names: Vec<String>,
    /// Its working folder, and what its command line names.
    places: Vec<PathBuf>,
    /// Whether it runs with the person's home, and so uses the caches in it.
    is_at_home: bool,
}

impl Running {
    fn of(process: Process, details: &sysinfo::Process, home: &Path, disk: &LocalDisk) -> Running {
        let variable = |name| variable_in(details.environ(), name);
        let search_path = variable("PATH");
        let command = CommandLine {
            words: details.cmd(),
            working_folder: details.cwd(),
            search_path: search_path.as_deref().map(Path::as_os_str),
        };
        let program = command
            .places_of_program()
            .into_iter()
            .find(|place| disk.has(place));
        let named = command
            .paths()
            .into_iter()
            .chain(program)
            .chain(variable("VIRTUAL_ENV"));
        let mut places: Vec<PathBuf> = named.flat_map(|path| disk.both_ends_of(&path)).collect();
        places.extend(details.cwd().map(|folder| comparable(folder).into_owned()));

        let mut names = vec![process.name.clone()];
        names.extend(
            details
                .exe()
                .map(|program| name_of(&program.to_string_lossy())),
        );
        names.extend(command.script_name());
        let homes = ["HOME", "USERPROFILE"].into_iter().filter_map(variable);
        let is_at_home = homes
            .into_iter()
            .any(|named| with_links_followed(&named) == home);
        Running {
            process,
            names,
            places,
            is_at_home,
        }
    }

    fn goes_by_one_of(&self, programs: &[String]) -> bool {
        self.names
            .iter()
            .any(|name| programs.iter().any(|program| goes_by(name, program)))
    }
}

fn variable_in(environment: &[OsString], name: &str) -> Option<PathBuf> {
    let value = environment.iter().find_map(|entry| {
        entry
            .as_encoded_bytes()
            .strip_prefix(name.as_bytes())?
            .strip_prefix(b"=")
    });
    Some(system::path_from_bytes(value?.to_vec()))
}

/// Looks at paths that other processes name, but not on a network mount, whose server may never answer.
struct LocalDisk {
    remote_mounts: Vec<PathBuf>,
}

impl LocalDisk {
    fn now(home: &Path) -> LocalDisk {
        let remote = system::volumes()
            .unwrap_or_default()
            .into_iter()
            .filter(|volume| volume.is_remote);
        // If the home's server were gone, we would not have come this far.
        let mounts = remote
            .map(|volume| volume.mount)
            .filter(|mount| !home.starts_with(mount));
        LocalDisk {
            remote_mounts: mounts.collect(),
        }
    }

    fn has(&self, path: &Path) -> bool {
        !self
            .remote_mounts
            .iter()
            .any(|mount| path.starts_with(mount))
            && system::stat(path).is_ok()
    }

    /// `path` with the links among its parents followed, and with a last link followed too. An environment's `python`
    /// is a link that leads out of it, and a command in `bin` is one that leads in. Empty if it does not exist.
    fn both_ends_of(&self, path: &Path) -> Vec<PathBuf> {
        if !self.has(path) {
            return Vec::new();
        }
        let ends = [with_parents_followed(path), with_links_followed(path)];
        ends.iter()
            .map(|end| comparable(end).into_owned())
            .collect()
    }
}

impl Processes {
    pub fn snapshot(home: &Path) -> Processes {
        let started = Instant::now();
        let mut snapshot = Processes {
            home: home.to_owned(),
            good_until: started,
            held: Default::default(),
            running: Default::default(),
            is_partial: false.into(),
        };
        let wanted = ProcessRefreshKind::nothing()
            .without_tasks()
            .with_environ(UpdateKind::Always);
        let wanted = wanted
            .with_exe(UpdateKind::Always)
            .with_cwd(UpdateKind::Always)
            .with_cmd(UpdateKind::Always);
        let Ok(all) = System::new_with_specifics(RefreshKind::nothing().with_processes(wanted))
        else {
            return Processes {
                is_partial: true.into(),
                ..snapshot
            };
        };
        let own = Pid::from_u32(std::process::id());
        let own_program = all.process(own).and_then(sysinfo::Process::exe);
        let lineage: HashSet<Pid> =
            std::iter::successors(Some(own), |&pid| all.process(pid)?.parent()).collect();
        let open_files = system::OpenFiles::now();
        let disk = LocalDisk::now(home);

        // These come first, so that the process replaces its socket wherever it can be seen.
        for socket in open_files.sockets().filter(|socket| socket.is_absolute()) {
            let holder = Holder::Socket {
                socket: socket.to_string_lossy().into_owned(),
            };
            snapshot.held.extend(
                disk.both_ends_of(socket)
                    .into_iter()
                    .map(|path| (path, holder.clone())),
            );
        }
        for (pid, details) in all.processes().iter().filter(|(pid, _)| **pid != own) {
            let process = Process {
                name: details.name().to_string_lossy().into_owned(),
                pid: pid.as_u32(),
            };
            let open = open_files.held_by(process.pid);
            *snapshot.is_partial.get_mut() |= open
                .as_ref()
                .is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied);
            let opened = open
                .iter()
                .flatten()
                .map(PathBuf::as_path)
                .chain(details.exe())
                .chain(details.cwd());
            let mut paths: Vec<PathBuf> =
                opened.map(|path| comparable(path).into_owned()).collect();
            // The `sudo` that started us, and another run of ours, name a path only in order to clean it.
            if !lineage.contains(pid) && details.exe() != own_program {
                let running = Running::of(process.clone(), details, home, &disk);
                paths.extend(running.places.iter().cloned());
                snapshot.running.push(running);
            }
            snapshot.held.extend(
                paths
                    .into_iter()
                    .map(|path| (path, Holder::Process(process.clone()))),
            );
        }
        snapshot.good_until = Instant::now() + started.elapsed() * WORK_PER_LOOK;
        snapshot
    }

    /// Looks again if it is time to, so that a program started during a long run is seen.
    pub fn refreshed(&mut self) -> &Processes {
        if Instant::now() > self.good_until {
            let fresh = Processes::snapshot(&self.home);
            *self = Processes {
                is_partial: (self.is_partial() || fresh.is_partial()).into(),
                ..fresh
            };
        }
        self
    }

    /// Whether some could not be looked into.
    pub fn is_partial(&self) -> bool {
        self.is_partial.get()
    }

    /// What holds `path`, or something under it.
    pub fn holding(&self, path: &Path) -> Option<Holder> {
        let key = &*comparable(path);
        let first = self
            .held
            .range::<Path, _>((Bound::Included(key), Bound::Unbounded))
            .next();
        let listed = first
            .filter(|(held, _)| held.starts_with(key))
            .map(|(_, holder)| holder.clone());
        listed.or_else(|| {
            system::user_of(path)
                .inspect_err(|_| self.is_partial.set(true))
                .ok()?
                .map(Holder::Process)
        })
    }

    /// A process of the person's that goes by one of these names.
    pub fn named(&self, programs: &[String]) -> Option<Holder> {
        self.first(|running| running.is_at_home && running.goes_by_one_of(programs))
    }

    /// A process that goes by one of these names, and works in `folder` or was given something in it.
    pub fn working_in(&self, folder: &Path, programs: &[String]) -> Option<Holder> {
        let folder = comparable(folder);
        let is_inside = |running: &Running| {
            running
                .places
                .iter()
                .any(|place| place.starts_with(&folder))
        };
        self.first(|running| running.goes_by_one_of(programs) && is_inside(running))
    }

    fn first(&self, fits: impl Fn(&Running) -> bool) -> Option<Holder> {
        self.running
            .iter()
            .find(|running| fits(running))
            .map(|running| Holder::Process(running.process.clone()))
    }
}

fn goes_by(title: &str, program: &str) -> bool {
    /// Linux keeps no more of a name.
    const LONGEST_TITLE: usize = 15;
    let [title, program] =
        [title, program].map(|name| name.to_lowercase().trim_end_matches(".exe").to_owned());
    // Some programs put their arguments in their title: `pnpm install`.
    title == program
        || title.split(' ').next() == Some(&program)
        || (title.len() == LONGEST_TITLE && program.starts_with(&title))
}

#[test]
fn a_program_is_known_by_its_title_however_the_system_writes_it() {
    for (title, program) in [
        ("Code.exe", "code"),
        ("pnpm install", "pnpm"),
        ("telegram-deskto", "telegram-desktop"),
    ] {
        assert!(goes_by(title, program), "{title}");
    }
    assert!(!goes_by("pnpm", "npm") && !goes_by("go", "goland"));
}
