//! What can be told about one process from its command line and its environment.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Process;
use super::command_line::{ProcessArguments, name_of};
use crate::names::comparable;
use crate::{system, with_links_followed, with_parents_followed};

/// Linux keeps no more of a process's title.
const LONGEST_TITLE: usize = 15;

/// A process, with the names that it goes by and the places that it works in.
pub struct RunningProgram {
    pub process: Process,
    /// Its title, the name of its program, and that of the script which it interprets.
    names: Vec<String>,
    /// Its working folder, and the paths that its command line names, in comparable form.
    pub places: Vec<PathBuf>,
    /// Whether it runs with the person's home, and so uses the caches in it.
    pub is_at_home: bool,
}

impl RunningProgram {
    pub fn of(
        process: Process,
        details: &sysinfo::Process,
        home: &Path,
        disks: &LocalDisks,
    ) -> RunningProgram {
        let search_path = variable_in(details.environ(), "PATH");
        let arguments = ProcessArguments {
            words: details.cmd(),
            working_folder: details.cwd(),
            search_path: search_path.as_deref().map(Path::as_os_str),
        };
        let is_at_home = ["HOME", "USERPROFILE"]
            .into_iter()
            .filter_map(|name| variable_in(details.environ(), name))
            .any(|its_home| with_links_followed(&its_home) == home);
        RunningProgram {
            names: names_of(&process, details, &arguments),
            places: places_of(details, &arguments, disks),
            process,
            is_at_home,
        }
    }

    pub fn goes_by_one_of(&self, programs: &[String]) -> bool {
        self.names
            .iter()
            .any(|name| programs.iter().any(|program| goes_by(name, program)))
    }

    /// Whether it works in `folder`, or was given something in it. `folder` is in comparable form.
    pub fn works_in(&self, folder: &Path) -> bool {
        self.places.iter().any(|place| place.starts_with(folder))
    }
}

fn names_of(
    process: &Process,
    details: &sysinfo::Process,
    arguments: &ProcessArguments<'_>,
) -> Vec<String> {
    let mut names = vec![process.name.clone()];
    if let Some(program) = details.exe() {
        names.push(name_of(&program.to_string_lossy()));
    }
    names.extend(arguments.script_name());
    names
}

fn places_of(
    details: &sysinfo::Process,
    arguments: &ProcessArguments<'_>,
    disks: &LocalDisks,
) -> Vec<PathBuf> {
    let program = arguments
        .places_of_program()
        .into_iter()
        .find(|place| disks.has(place));
    let mut named = arguments.paths();
    named.extend(program);
    named.extend(variable_in(details.environ(), "VIRTUAL_ENV"));

    let mut places: Vec<PathBuf> = named
        .iter()
        .flat_map(|path| disks.both_ends_of(path))
        .collect();
    if let Some(working_folder) = details.cwd() {
        places.push(comparable(working_folder).into_owned());
    }
    places
}

/// Finds the value of a variable among entries of the form `NAME=value`.
fn variable_in(environment: &[OsString], name: &str) -> Option<PathBuf> {
    let value = environment.iter().find_map(|entry| {
        let rest = entry.as_encoded_bytes().strip_prefix(name.as_bytes())?;
        rest.strip_prefix(b"=")
    })?;
    Some(system::path_from_bytes(value.to_vec()))
}

/// Whether a process with this title is `program`.
fn goes_by(title: &str, program: &str) -> bool {
    let plain = |name: &str| name.to_lowercase().trim_end_matches(".exe").to_owned();
    let title = plain(title);
    let program = plain(program);

    // Some programs put their arguments in their title, as in `pnpm install`.
    let is_first_word = title.split(' ').next() == Some(&program);
    let is_cut_short = title.len() == LONGEST_TITLE && program.starts_with(&title);
    title == program || is_first_word || is_cut_short
}

/// Looks at the paths that other processes name, but not on a network mount, whose server may
/// never answer.
pub struct LocalDisks {
    remote_mounts: Vec<PathBuf>,
}

impl LocalDisks {
    pub fn now(home: &Path) -> LocalDisks {
        let remote_mounts = system::volumes()
            .unwrap_or_default()
            .into_iter()
            // If the home's server were gone, we would not have come this far.
            .filter(|volume| volume.is_remote && !home.starts_with(&volume.mount))
            .map(|volume| volume.mount)
            .collect();
        LocalDisks { remote_mounts }
    }

    fn has(&self, path: &Path) -> bool {
        let mut remote_mounts = self.remote_mounts.iter();
        let is_remote = remote_mounts.any(|mount| path.starts_with(mount));
        !is_remote && system::stat(path).is_ok()
    }

    /// Returns where `path` itself lies and where it leads, or nothing if it does not exist.
    ///
    /// Both count for a link: an environment's `python` leads out of the environment, and a
    /// command in `bin` leads into one.
    pub fn both_ends_of(&self, path: &Path) -> Vec<PathBuf> {
        if !self.has(path) {
            return Vec::new();
        }
        [with_parents_followed(path), with_links_followed(path)]
            .map(|end| comparable(&end).into_owned())
            .into()
    }
}

#[test]
fn a_program_is_known_by_its_title_however_the_system_writes_it() {
    assert!(goes_by("Code.exe", "code"));
    assert!(goes_by("pnpm install", "pnpm"));
    assert!(goes_by("telegram-deskto", "telegram-desktop"));
    assert!(!goes_by("pnpm", "npm"));
    assert!(!goes_by("go", "goland"));
}
