//! What the starts of places stand for on this machine: known folders, the environment, and apps' own settings.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use cleanup_disk::Presence;

use super::{Condition, Knowledge, Setting};
use crate::Environment;
use crate::sandbox::Os;

const LARGEST_CONFIG: u64 = 1 << 20;

impl Knowledge {
    /// A name may come several times. The guard drops the values that could not be an app's own folder.
    pub(crate) fn variables(&self, environment: &Environment) -> Vec<(String, PathBuf)> {
        let folders = &environment.folders;
        let known = [
            ("{cache}", folders.cache.clone()),
            ("{config}", folders.config.clone()),
            ("{data}", folders.data.clone()),
            ("{state}", folders.state.clone()),
            ("{local}", folders.local.clone()),
            ("{roaming}", folders.roaming.clone()),
            ("{documents}", folders.documents.clone()),
            ("{downloads}", folders.downloads.clone()),
            ("{temp}", folders.temp.clone()),
        ];
        let mut variables = Vec::from(known.map(|(name, folder)| (name.to_owned(), folder)));

        let remedies = self
            .apps
            .iter()
            .flat_map(|app| &app.remedies)
            .map(|remedy| &remedy.places);
        let places = self
            .rules
            .iter()
            .map(|rule| &rule.places)
            .chain(remedies)
            .flat_map(|it| it.for_system(Os::REAL));
        let names: BTreeSet<String> = places
            .filter_map(|it| Some(it.strip_prefix('$')?.split('/').next()?.into()))
            .collect();
        variables.extend(
            names
                .iter()
                .filter_map(|name| Some((format!("${name}"), std::env::var_os(name)?.into()))),
        );

        for setting in self.apps.iter().flat_map(|app| &app.settings) {
            let values = setting.values_in_files(environment, &variables);
            variables.extend(
                values
                    .into_iter()
                    .map(|value| (format!("${}", setting.variable), value)),
            );
        }
        variables
    }

    /// Drops each rule that depends on a setting which the person has not made.
    pub(crate) fn drop_rules_not_in_force(
        &mut self,
        environment: &Environment,
        variables: &[(String, PathBuf)],
    ) {
        self.rules.retain(|rule| {
            rule.when
                .as_ref()
                .is_none_or(|condition| condition.holds(environment, variables))
        });
    }
}

impl Setting {
    fn files_here(
        &self,
        environment: &Environment,
        variables: &[(String, PathBuf)],
    ) -> Vec<PathBuf> {
        self.files
            .for_system(Os::REAL)
            .into_iter()
            .filter_map(|file| located(&file, environment, variables))
            .collect()
    }

    fn values_in_files(
        &self,
        environment: &Environment,
        variables: &[(String, PathBuf)],
    ) -> Vec<PathBuf> {
        let texts = self
            .files_here(environment, variables)
            .into_iter()
            .filter_map(|file| text_of(&file));
        texts
            .filter_map(|text| value_in(&text, &self.key, &environment.folders.home))
            .collect()
    }
}

impl Condition {
    /// One place that says so is enough, since what was made under that setting outlasts an override. A file that
    /// cannot be read may say so.
    fn holds(&self, environment: &Environment, variables: &[(String, PathBuf)]) -> bool {
        let is_unreadable = |file: &PathBuf| {
            Presence::of_anything_at(file) != Presence::Absent && text_of(file).is_none()
        };
        if self
            .setting
            .files_here(environment, variables)
            .iter()
            .any(is_unreadable)
        {
            return true;
        }
        let mut values = self.setting.values_in_files(environment, variables);
        values.extend(std::env::var_os(&self.setting.variable).map(PathBuf::from));
        values
            .iter()
            .any(|value| value.as_os_str().eq_ignore_ascii_case(&self.is))
    }
}

/// A template with no glob, as a path.
pub(crate) fn located(
    template: &str,
    environment: &Environment,
    variables: &[(String, PathBuf)],
) -> Option<PathBuf> {
    let (start, rest) = template.split_once('/').unwrap_or((template, ""));
    let folder = match start {
        "" => environment.top(),
        "~" => environment.folders.home.clone(),
        _ => match variables.iter().find(|(name, _)| name == start) {
            Some((_, folder)) => folder.clone(),
            None => std::env::var_os(start.strip_prefix('$')?)?.into(),
        },
    };
    Some(folder.iter().chain(Path::new(rest)).collect()).filter(|path: &PathBuf| path.is_absolute())
}

fn text_of(file: &Path) -> Option<String> {
    file.metadata()
        .ok()
        .filter(|metadata| metadata.is_file() && metadata.len() <= LARGEST_CONFIG)?;
    let bytes = std::fs::read(file).ok()?;
    Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// The last value of `key`, in a file of `key = value`, `key: value` or `key "value"` lines. Nothing else of the file
/// is kept, since it may also hold a token.
fn value_in(text: &str, key: &str, home: &Path) -> Option<PathBuf> {
    let value = text.rsplit(['\n', '\r']).find_map(|line| {
        let (name, rest) = line
            .trim_start()
            .trim_start_matches('"')
            .split_at_checked(key.len())?;
        let rest = name
            .eq_ignore_ascii_case(key)
            .then_some(rest)?
            .trim_start_matches('"');
        let value = rest
            .strip_prefix(['=', ':', ' ', '\t'])?
            .trim_start_matches(['=', ':', ' ', '\t'])
            .trim_end();
        let is_quoted = value.starts_with(['"', '\'']);
        if is_quoted {
            value[1..].split(['"', '\'']).next()
        } else {
            value.split(" #").next()
        }
    })?;
    let in_home = ["~/", "${HOME}/", "$HOME/"]
        .iter()
        .find_map(|start| value.strip_prefix(start));
    Some(in_home.map_or(value.into(), |rest| home.join(rest)))
}
