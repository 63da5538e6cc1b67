//! A system's own cleaner, run as the catalogue says.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use cleanup_disk::program::Invocation;
use cleanup_disk::survey::{Selection, WalkOptions, WatchList, survey};
use cleanup_disk::{CurrentUser, Processes};

use super::catalog::{About, Cleaner, Probe, Sizing, name_of};
use super::users::{LocalUser, users_with};
use super::{
    Chore, Forbidden, Owner, Pieces, forbidden_at, inspected_again, item, refused, share_of,
    unanswered,
};
use crate::appraise::Appraiser;
use crate::audit::{Cause, Fate, Outcome};
use crate::manifest::{Disposition, Item, Tier};
use crate::rules::located;
use crate::run::Job;
use crate::sandbox::{Os, codes, days_ago};
use crate::{Context, Environment, Error};

const TIME_FOR_A_PREVIEW: Duration = Duration::from_secs(60);
const SYSTEM_PATH: [&str; 5] = ["/usr/sbin", "/usr/bin", "/sbin", "/bin", "/usr/local/bin"];

pub(super) struct Native(pub (&'static About, &'static Cleaner));

/// A cleaner that this machine has.
struct Installed<'a> {
    context: Context<'a>,
    cleaner: &'static Cleaner,
    program: PathBuf,
    place: PathBuf,
    /// Lasts as long as the cleaner may read it.
    settings: Option<tempfile::NamedTempFile>,
}

fn place_of(template: &str, environment: &Environment) -> Option<PathBuf> {
    let known = [("{data}".into(), environment.folders.data.clone())];
    cleanup_disk::real_path(&located(template, environment, &known)?).ok()
}

/// A system's program is never taken from under a root, and root runs nobody else's.
fn program_at(template: &str, environment: &Environment) -> Option<PathBuf> {
    let known = [("{data}".into(), environment.folders.data.clone())];
    let program = if template.starts_with('/') {
        template.into()
    } else {
        located(template, environment, &known)?
    };
    let found = cleanup_disk::stat(&cleanup_disk::real_path(&program).ok()?).ok()?;
    (found.is_own || !CurrentUser::is_administrator()).then_some(program)
}

impl<'a> Installed<'a> {
    fn find(context: Context<'a>, cleaner: &'static Cleaner) -> Option<Installed<'a>> {
        let environment = context.environment;
        let place = cleaner
            .places
            .iter()
            .find_map(|place| place_of(place, environment))
            .filter(|it| environment.bounds.contains(it));
        let program = cleaner
            .programs
            .iter()
            .find_map(|program| program_at(program, environment));
        let (place, program) = place
            .zip(program)
            .filter(|_| cleaner.is_for_this_system())?;
        let mut installed = Installed {
            context,
            cleaner,
            program,
            place,
            settings: None,
        };
        if let Some(root) = environment.bounds.root() {
            root.to_str()
                .filter(|root| !root.contains(['"', '{', '\n']))?;
            if let Some((_, text)) = &cleaner.under_root.as_ref()?.settings {
                let mut file = tempfile::NamedTempFile::new().ok()?;
                file.write_all(installed.filled(text, &[], None).as_bytes())
                    .ok()?;
                installed.settings = Some(file);
            }
        }
        Some(installed)
    }

    fn filled(&self, template: &str, entry: &[String], keep_bytes: Option<u64>) -> String {
        let mut text = template.replace("{keep}", &keep_bytes.unwrap_or(u64::MAX).to_string());
        for (number, field) in entry.iter().enumerate() {
            text = text.replace(&format!("{{{}}}", number + 1), field);
        }
        text.replace("{root}", &self.context.environment.top().to_string_lossy())
            .replace("{place}", &self.place.to_string_lossy())
    }

    fn invocation(
        &self,
        program: Option<&String>,
        arguments: Vec<String>,
    ) -> io::Result<Invocation> {
        let environment = self.context.environment;
        let program = program
            .map_or(Some(self.program.clone()), |it| program_at(it, environment))
            .ok_or(ErrorKind::NotFound)?;
        let under_root = self
            .cleaner
            .under_root
            .as_ref()
            .filter(|_| environment.bounds.root().is_some());
        let confining = under_root
            .iter()
            .flat_map(|it| &it.arguments)
            .map(|it| self.filled(it, &[], None));

        let folders = &environment.folders;
        let system = SYSTEM_PATH
            .iter()
            .filter(|_| Os::REAL != Os::Windows)
            .map(Path::new);
        // A script finds its interpreter beside it.
        let path = std::env::join_paths(program.parent().into_iter().chain(system))
            .map_err(io::Error::other)?;
        let mut variables = vec![
            ("PATH", path),
            ("LC_ALL", "C".into()),
            ("HOME", folders.own_home.clone().into()),
        ];
        variables.extend([
            ("TMPDIR", folders.temp.clone().into()),
            ("XDG_DATA_HOME", folders.own_data.clone().into()),
        ]);
        variables.extend(std::env::var_os("SystemRoot").map(|windows| ("SystemRoot", windows)));
        variables.extend(self.cleaner.variables(|name| std::env::var_os(name)));
        let confining_variables = under_root
            .iter()
            .flat_map(|confinement| &confinement.variables);
        variables.extend(
            confining_variables
                .map(|(name, value)| (name.as_str(), self.filled(value, &[], None).into())),
        );
        let settings = under_root
            .and_then(|it| it.settings.as_ref())
            .zip(self.settings.as_ref());
        variables.extend(settings.map(|((name, _), file)| (name.as_str(), file.path().into())));
        Ok(Invocation {
            program,
            arguments: confining.chain(arguments).map(OsString::from).collect(),
            variables: variables
                .into_iter()
                .map(|(name, value)| (name.into(), value))
                .collect(),
            folder: environment.top(),
            limit: Duration::from_mins(self.cleaner.minutes),
            user: None,
        })
    }

    fn steps(
        &self,
        entries: &[Vec<String>],
        keep_bytes: Option<u64>,
    ) -> io::Result<Vec<Invocation>> {
        let (mut steps, once) = (Vec::new(), [Vec::new()]);
        for step in &self.cleaner.steps {
            for entry in if step.each { entries } else { &once } {
                let mut arguments: Vec<String> = step
                    .run
                    .iter()
                    .map(|word| self.filled(word, entry, keep_bytes))
                    .collect();
                if let Some(template) = &step.all {
                    arguments.extend(
                        entries
                            .iter()
                            .map(|entry| self.filled(template, entry, keep_bytes)),
                    );
                }
                steps.push(self.invocation(step.program.as_ref(), arguments)?);
            }
        }
        Ok(steps)
    }

    fn printed_by(&self, probe: &Probe, user: Option<&LocalUser>) -> io::Result<String> {
        let mut invocation = self.invocation(probe.program.as_ref(), probe.run.clone())?;
        invocation.limit = if self.cleaner.is_slow {
            invocation.limit
        } else {
            TIME_FOR_A_PREVIEW
        };
        if let Some(user) = user {
            invocation = user.running(invocation);
        }
        let ended = invocation.run(Some(self.context.control))?;
        let output = if probe.ends_declined && !ended.stdout.is_empty() {
            ended.stdout
        } else {
            ended.into_stdout()?
        };
        Ok(String::from_utf8_lossy(&output).into_owned())
    }

    fn entries(&self) -> io::Result<Vec<Vec<String>>> {
        let Some(list) = &self.cleaner.list else {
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

    /// `None` unless all of it could be read.
    fn bytes_at(&self, path: &Path, names: &[String]) -> Option<u64> {
        let mut watch = WatchList::default();
        watch.selection = Some(Selection::of_names(names).ok()?);
        let tree = survey(path, &watch, WalkOptions::default(), self.context.control)
            .ok()?
            .whole()?;
        let bytes = tree
            .selected
            .iter()
            .map(|(_, stat)| stat.freed_by_removal())
            .sum();
        Some(bytes)
    }

    /// What the cleaner takes from, where that can be measured on the disk.
    fn store_bytes(&self, entries: &[Vec<String>]) -> Option<u64> {
        let of_entry = |template, entry: &Vec<String>| match place_of(
            &self.filled(template, entry, None),
            self.context.environment,
        ) {
            Some(path) => self.bytes_at(&path, &[]),
            None => Some(0),
        };
        match &self.cleaner.size {
            Sizing::Files(names) => self.bytes_at(&self.place, names),
            Sizing::Excess { .. } => self.bytes_at(&self.place, &[]),
            Sizing::Each(template) => entries.iter().map(|entry| of_entry(template, entry)).sum(),
            Sizing::Unknown | Sizing::Printed(_) => None,
        }
    }

    fn needs_privilege(&self) -> bool {
        let is_own_root = self.context.environment.bounds.root().is_some()
            && cleanup_disk::is_writable(&self.place);
        self.cleaner.needs_root && !CurrentUser::is_administrator() && !is_own_root
    }

    /// `None` when there is nothing to do.
    fn preview(&self, id: &str) -> io::Result<Option<Item>> {
        let entries = self.entries()?;
        if self.cleaner.list.is_some() && entries.is_empty() {
            return Ok(None);
        }
        let (mut bytes, mut keep_bytes) = (self.store_bytes(&entries), None);
        match &self.cleaner.size {
            &Sizing::Excess { least, most } => {
                let keep = bytes.map_or(most, |all| (all / 4).clamp(least, most));
                (bytes, keep_bytes) = (bytes.map(|all| all.saturating_sub(keep)), Some(keep));
            }
            Sizing::Printed(probe) => {
                bytes = self
                    .printed_by(probe, None)
                    .ok()
                    .and_then(|output| probe.bytes(&output))
            }
            Sizing::Unknown | Sizing::Files(_) | Sizing::Each(_) => {}
        }
        let line = |step: &Invocation| {
            let words = std::iter::once(step.program.as_os_str())
                .chain(step.arguments.iter().map(AsRef::as_ref));
            words
                .map(|word| word.to_string_lossy())
                .collect::<Vec<_>>()
                .join(" ")
        };
        let commands = self.steps(&entries, keep_bytes)?.iter().map(line).collect();
        let names = entries.iter().map(|entry| name_of(entry)).collect();
        let needs_privilege = self.needs_privilege();
        let (has_work, chore) = (
            bytes != Some(0) || !entries.is_empty(),
            Chore::Cleaner {
                commands,
                entries,
                keep_bytes,
            },
        );
        let share = share_of(&self.place, bytes.unwrap_or(0), days_ago(0));
        Ok(has_work.then(|| Item {
            id: id.into(),
            disposition: if needs_privilege {
                Disposition::Keep
            } else {
                Disposition::Permanent
            },
            size_is_unknown: bytes.is_none(),
            needs_privilege,
            names,
            ..item(
                self.context,
                id,
                &self.place,
                &self.place,
                chore,
                vec![share],
            )
        }))
    }
}

fn planned(job: Job<'_>) -> (&[Vec<String>], Option<u64>) {
    match &job.item.chore {
        Some(Chore::Cleaner {
            entries,
            keep_bytes,
            ..
        }) => (entries, *keep_bytes),
        Some(_) | None => (&[], None),
    }
}

impl Owner for Native {
    fn inspect(
        &self,
        appraiser: &mut Appraiser<'_>,
        _: Option<&BTreeSet<&str>>,
    ) -> Result<Pieces, Error> {
        let (Native((about, cleaner)), context) = (self, appraiser.context);
        let id = Path::new(&about.id);
        let Some(installed) = Installed::find(context, cleaner) else {
            return Ok(vec![Err(appraiser.refusal(
                id.to_owned().into(),
                Tier::L3,
                codes::UNAVAILABLE,
                id,
            ))]);
        };
        // A user who cannot run it cannot search its store either. The administrator's plan does that.
        let counts =
            |forbidden: &Forbidden| forbidden.code == codes::LISTED || !installed.needs_privilege();
        if let Some(forbidden) =
            forbidden_at(&mut appraiser.classifier.guard, &installed.place)?.filter(counts)
        {
            return Ok(vec![Err(forbidden.refusal(appraiser, &installed.place))]);
        }
        let previewed = installed
            .preview(&about.id)
            .map_err(|error| unanswered(appraiser, &installed.program, &error));
        Ok(previewed.transpose().into_iter().collect())
    }

    fn check_again(
        &self,
        context: Context<'_>,
        _: &Processes,
        job: Job<'_>,
    ) -> Result<(), Outcome> {
        let now = inspected_again(self, context)?;
        let is_same =
            now.path == job.item.path && planned(Job { item: &now, ..job }).0 == planned(job).0;
        if is_same {
            Ok(())
        } else {
            Err(Fate::SkippedChanged.because(Cause::ContentsChanged))
        }
    }

    fn act(&self, context: Context<'_>, job: Job<'_>) -> Result<Option<u64>, Outcome> {
        let (installed, (entries, keep_bytes)) = (
            Installed::find(context, self.0.1).ok_or(Fate::Gone)?,
            planned(job),
        );
        let free = || {
            cleanup_disk::commit_frees(&installed.place)
                .ok()
                .and_then(|()| cleanup_disk::free_bytes(&installed.place))
        };
        let (stored, was_free) = (installed.store_bytes(entries), free());
        let freed = || match stored.zip(installed.store_bytes(entries)) {
            Some((before, after)) => Some(before.saturating_sub(after)),
            None => Some(free()?.saturating_sub(was_free?)),
        };
        for (number, step) in installed
            .steps(entries, keep_bytes)
            .map_err(refused)?
            .iter()
            .enumerate()
        {
            if let Err(outcome) = step
                .run(None)
                .and_then(|ended| ended.into_stdout())
                .map_err(refused)
            {
                let fate = if number > 0 {
                    Fate::Partial
                } else {
                    outcome.fate
                };
                return Err(Outcome {
                    fate,
                    freed_bytes: freed(),
                    ..outcome
                });
            }
        }
        Ok(freed())
    }

    /// A cleaner with no list chooses what goes by itself, and then what was freed is all that can be told.
    fn verify(&self, context: Context<'_>, job: Job<'_>) -> io::Result<bool> {
        let installed = Installed::find(context, self.0.1).ok_or(ErrorKind::NotFound)?;
        Ok(self.0.1.lists_tasks
            || installed
                .entries()?
                .iter()
                .all(|left| !planned(job).0.contains(left)))
    }
}
