//! A cleaner that this machine has: its commands, its list and the size of its store.

use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use cleanup_disk::CurrentUser;
use cleanup_disk::program::Invocation;
use cleanup_disk::survey::{Selection, WalkOptions, WatchList, survey};
use tempfile::NamedTempFile;

use super::users::{LocalUser, users_with};
use crate::Context;
use crate::actions::common::recipe::{ListEntry, Probe, Recipe, RecipeStep, Sizing, UnderRoot};
use crate::environment::Environment;
use crate::rules::located;
use crate::sandbox::Os;

const TIME_FOR_A_PREVIEW: Duration = Duration::from_secs(60);
const SYSTEM_PATH: [&str; 5] = ["/usr/sbin", "/usr/bin", "/sbin", "/bin", "/usr/local/bin"];

pub struct InstalledCleaner<'a> {
    context: Context<'a>,
    pub recipe: &'static Recipe,
    pub program: PathBuf,
    pub store: PathBuf,
    /// The settings that confine it to a root. The file has to last while the cleaner may read it.
    settings: Option<NamedTempFile>,
}

/// What a cleaner would take.
pub struct Estimate {
    pub bytes: Option<u64>,
    /// How much it is told to leave, if it takes only an excess.
    pub keep_bytes: Option<u64>,
}

impl<'a> InstalledCleaner<'a> {
    /// Returns `None` if the machine lacks the cleaner, or if it cannot be confined to our root.
    pub fn find(context: Context<'a>, recipe: &'static Recipe) -> Option<InstalledCleaner<'a>> {
        let environment = context.environment;
        if !recipe.is_for_this_system() {
            return None;
        }
        let store = recipe
            .places
            .iter()
            .find_map(|place| place_of(place, environment))
            .filter(|store| environment.bounds.contains(store))?;
        let program = recipe
            .programs
            .iter()
            .find_map(|program| program_at(program, environment))?;
        let mut cleaner = InstalledCleaner {
            context,
            recipe,
            program,
            store,
            settings: None,
        };

        if let Some(root) = environment.bounds.root() {
            // The root goes into the settings as it is, so it must not be able to end a quotation.
            root.to_str()
                .filter(|root| !root.contains(['"', '{', '\n']))?;
            if let Some((_, text)) = &recipe.under_root.as_ref()?.settings {
                let mut file = NamedTempFile::new().ok()?;
                file.write_all(cleaner.filled(text, &[], None).as_bytes())
                    .ok()?;
                cleaner.settings = Some(file);
            }
        }
        Some(cleaner)
    }

    pub fn needs_privilege(&self) -> bool {
        let is_under_root = self.context.environment.bounds.root().is_some();
        let is_own_root = is_under_root && cleanup_disk::is_writable(&self.store);
        self.recipe.needs_root && !CurrentUser::is_administrator() && !is_own_root
    }

    /// Asks the cleaner what it would remove. One that has no list gives no entries.
    pub fn entries(&self) -> io::Result<Vec<ListEntry>> {
        let Some(list) = &self.recipe.list else {
            return Ok(Vec::new());
        };
        let users = match &list.depends_on_users_folder {
            Some(folder) => users_with(folder, self.context.environment)?,
            None => Vec::new(),
        };
        let mut entries = list.entries(&self.printed_by(list, users.first())?);
        for user in users.iter().skip(1) {
            let theirs = list.entries(&self.printed_by(list, Some(user))?);
            entries.retain(|entry| theirs.contains(entry));
        }
        Ok(entries)
    }

    pub fn estimate(&self, entries: &[ListEntry]) -> Estimate {
        let stored = self.stored_bytes(entries);
        match &self.recipe.size {
            &Sizing::Excess { least, most } => {
                let keep = stored.map_or(most, |all| (all / 4).clamp(least, most));
                Estimate {
                    bytes: stored.map(|all| all.saturating_sub(keep)),
                    keep_bytes: Some(keep),
                }
            }
            Sizing::Printed(probe) => {
                let output = self.printed_by(probe, None).ok();
                Estimate {
                    bytes: output.and_then(|output| probe.bytes(&output)),
                    keep_bytes: None,
                }
            }
            Sizing::Unknown | Sizing::Files(_) | Sizing::Each(_) => Estimate {
                bytes: stored,
                keep_bytes: None,
            },
        }
    }

    /// Measures what the cleaner takes from, where that can be done on the disk.
    pub fn stored_bytes(&self, entries: &[ListEntry]) -> Option<u64> {
        match &self.recipe.size {
            Sizing::Files(names) => self.bytes_at(&self.store, names),
            Sizing::Excess { .. } => self.bytes_at(&self.store, &[]),
            Sizing::Each(template) => entries
                .iter()
                .map(|entry| self.bytes_of_entry(template, entry))
                .sum(),
            Sizing::Unknown | Sizing::Printed(_) => None,
        }
    }

    /// Returns the commands that remove `entries`, in order.
    pub fn steps(
        &self,
        entries: &[ListEntry],
        keep_bytes: Option<u64>,
    ) -> io::Result<Vec<Invocation>> {
        let once = [ListEntry::new()];
        let mut invocations = Vec::new();
        for step in &self.recipe.steps {
            let rounds = if step.each { entries } else { &once };
            for entry in rounds {
                let arguments = self.arguments_of(step, entry, entries, keep_bytes);
                invocations.push(self.invocation(step.program.as_deref(), arguments)?);
            }
        }
        Ok(invocations)
    }

    fn arguments_of(
        &self,
        step: &RecipeStep,
        entry: &[String],
        all: &[ListEntry],
        keep_bytes: Option<u64>,
    ) -> Vec<String> {
        let mut arguments: Vec<String> = step
            .run
            .iter()
            .map(|word| self.filled(word, entry, keep_bytes))
            .collect();
        if let Some(template) = &step.all {
            arguments.extend(
                all.iter()
                    .map(|entry| self.filled(template, entry, keep_bytes)),
            );
        }
        arguments
    }

    /// Fills the blanks of a template from the catalogue.
    fn filled(&self, template: &str, entry: &[String], keep_bytes: Option<u64>) -> String {
        let mut text = template.replace("{keep}", &keep_bytes.unwrap_or(u64::MAX).to_string());
        for (index, field) in entry.iter().enumerate() {
            text = text.replace(&format!("{{{}}}", index + 1), field);
        }
        text.replace("{root}", &self.context.environment.top().to_string_lossy())
            .replace("{place}", &self.store.to_string_lossy())
    }

    fn confinement(&self) -> Option<&UnderRoot> {
        self.context.environment.bounds.root()?;
        self.recipe.under_root.as_ref()
    }

    /// With no `program`, it is the cleaner's own.
    fn invocation(&self, program: Option<&str>, arguments: Vec<String>) -> io::Result<Invocation> {
        let environment = self.context.environment;
        let program = match program {
            Some(template) => program_at(template, environment).ok_or(ErrorKind::NotFound)?,
            None => self.program.clone(),
        };
        let confining = self
            .confinement()
            .into_iter()
            .flat_map(|confinement| &confinement.arguments)
            .map(|word| self.filled(word, &[], None));
        Ok(Invocation {
            arguments: confining.chain(arguments).map(OsString::from).collect(),
            variables: self.variables_for(&program)?,
            program,
            folder: environment.top(),
            limit: Duration::from_mins(self.recipe.minutes),
            user: None,
        })
    }

    fn variables_for(&self, program: &Path) -> io::Result<Vec<(OsString, OsString)>> {
        let folders = &self.context.environment.folders;
        let mut variables = vec![
            ("PATH", search_path(program)?),
            ("LC_ALL", "C".into()),
            ("HOME", folders.own_home.clone().into()),
            ("TMPDIR", folders.temp.clone().into()),
            ("XDG_DATA_HOME", folders.own_data.clone().into()),
        ];
        if let Some(windows) = std::env::var_os("SystemRoot") {
            variables.push(("SystemRoot", windows));
        }
        variables.extend(self.recipe.variables(|name| std::env::var_os(name)));

        if let Some(confinement) = self.confinement() {
            for (name, value) in &confinement.variables {
                variables.push((name, self.filled(value, &[], None).into()));
            }
            if let (Some((name, _)), Some(file)) = (&confinement.settings, &self.settings) {
                variables.push((name, file.path().into()));
            }
        }
        Ok(variables
            .into_iter()
            .map(|(name, value)| (name.into(), value))
            .collect())
    }

    fn printed_by(&self, probe: &Probe, user: Option<&LocalUser>) -> io::Result<String> {
        let mut invocation = self.invocation(probe.program.as_deref(), probe.run.clone())?;
        if !self.recipe.is_slow {
            invocation.limit = TIME_FOR_A_PREVIEW;
        }
        if let Some(user) = user {
            invocation = user.running(invocation);
        }
        let output = invocation.run(Some(self.context.control))?;
        let printed = if probe.ends_declined && !output.stdout.is_empty() {
            output.stdout
        } else {
            output.into_stdout()?
        };
        Ok(String::from_utf8_lossy(&printed).into_owned())
    }

    fn bytes_of_entry(&self, template: &str, entry: &[String]) -> Option<u64> {
        match place_of(
            &self.filled(template, entry, None),
            self.context.environment,
        ) {
            Some(path) => self.bytes_at(&path, &[]),
            None => Some(0),
        }
    }

    /// Returns `None` unless all of it could be read.
    fn bytes_at(&self, path: &Path, names: &[String]) -> Option<u64> {
        let mut watch_list = WatchList::default();
        watch_list.selection = Some(Selection::of_names(names).ok()?);
        let walk = survey(
            path,
            &watch_list,
            WalkOptions::default(),
            self.context.control,
        )
        .ok()?;
        let files = walk.whole()?.selected;
        Some(files.iter().map(|(_, stat)| stat.freed_by_removal()).sum())
    }
}

/// Returns the `PATH` for a cleaner. A script finds its interpreter beside it, so the program's own
/// folder comes first.
fn search_path(program: &Path) -> io::Result<OsString> {
    let mut folders = Vec::from_iter(program.parent());
    if Os::REAL != Os::Windows {
        folders.extend(SYSTEM_PATH.map(Path::new));
    }
    std::env::join_paths(folders).map_err(io::Error::other)
}

fn expanded(template: &str, environment: &Environment) -> Option<PathBuf> {
    let known = [("{data}".into(), environment.folders.data.clone())];
    located(template, environment, &known)
}

fn place_of(template: &str, environment: &Environment) -> Option<PathBuf> {
    cleanup_disk::real_path(&expanded(template, environment)?).ok()
}

/// A system's program is never taken from under a root, and root runs nobody else's.
fn program_at(template: &str, environment: &Environment) -> Option<PathBuf> {
    let program = if template.starts_with('/') {
        template.into()
    } else {
        expanded(template, environment)?
    };
    let found = cleanup_disk::stat(&cleanup_disk::real_path(&program).ok()?).ok()?;
    (found.is_own || !CurrentUser::is_administrator()).then_some(program)
}
