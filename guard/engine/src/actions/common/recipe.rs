//! How the catalogue describes running one of a system's own cleaners.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;

use regex_lite::Regex;
use serde::Deserialize;

/// One thing that a cleaner lists, as the groups that its pattern captured.
pub type ListEntry = Vec<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    systems: Vec<String>,
    /// The first of these that exists is the program.
    pub programs: Vec<String>,
    /// The first of these that exists is the store.
    pub places: Vec<String>,
    #[serde(default)]
    pub needs_root: bool,
    /// Its preview takes minutes, so discovery leaves it out.
    #[serde(default)]
    pub is_slow: bool,
    pub minutes: u64,
    #[serde(default)]
    variables: BTreeMap<String, String>,
    /// It gets these of our own variables, because they say what the person wants kept.
    #[serde(default)]
    passes: Vec<String>,
    /// Without this the cleaner cannot be confined, and is unavailable under a root.
    pub under_root: Option<UnderRoot>,
    pub list: Option<Probe>,
    /// The entries are tasks, which stay listed when they are done.
    #[serde(default)]
    pub lists_tasks: bool,
    pub size: Sizing,
    pub steps: Vec<RecipeStep>,
}

/// What confines a cleaner to a root.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UnderRoot {
    #[serde(default)]
    pub arguments: Vec<String>,
    #[serde(default)]
    pub variables: BTreeMap<String, String>,
    /// A variable that names a file of settings, and that file's text.
    pub settings: Option<(String, String)>,
}

/// A command that only reads, and the pattern that picks the answer out of what it prints.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Probe {
    pub program: Option<String>,
    pub run: Vec<String>,
    pattern: String,
    /// With this, an entry counts only if a line that is no entry matches it with the same first
    /// group.
    needs_other_line: Option<String>,
    /// The answer depends on this folder in the data folder of whoever asks. An administrator
    /// therefore asks as each user who has one, and takes the entries that they all share.
    pub depends_on_users_folder: Option<String>,
    /// It shows its question, is refused, and then reports a failure.
    #[serde(default)]
    pub ends_declined: bool,
    /// Some output, and what must be read from it.
    #[cfg_attr(not(test), expect(dead_code, reason = "the tests read it"))]
    example: (String, String),
}

/// How the size of what a cleaner would take is found.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Sizing {
    Unknown,
    /// It takes the files in the store that have one of these names, or all if none is given.
    Files(Vec<String>),
    /// It keeps a quarter of the store, within these bounds, and takes the rest.
    Excess {
        least: u64,
        most: u64,
    },
    /// It takes this path for each entry.
    Each(String),
    Printed(Probe),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RecipeStep {
    pub program: Option<String>,
    pub run: Vec<String>,
    /// The step runs once for each entry, with `{1}` and `{2}` filled in.
    #[serde(default)]
    pub each: bool,
    /// The step gets one more argument for each entry, filled in likewise.
    pub all: Option<String>,
}

impl Recipe {
    /// Returns the variables that are particular to it. `ours` looks one up in our environment.
    pub fn variables(&self, ours: impl Fn(&str) -> Option<OsString>) -> Vec<(&str, OsString)> {
        let passed = self
            .passes
            .iter()
            .filter_map(|name| Some((name.as_str(), ours(name)?)));
        let fixed = self
            .variables
            .iter()
            .map(|(name, value)| (name.as_str(), value.into()));
        passed.chain(fixed).collect()
    }

    pub fn is_for_this_system(&self) -> bool {
        self.systems
            .iter()
            .any(|system| system == cleanup_disk::PLATFORM)
    }
}

impl Probe {
    /// Returns the groups of each line that matches. A group that took no part is empty.
    pub fn entries(&self, output: &str) -> Vec<ListEntry> {
        let pattern = compiled(&self.pattern);
        let mut entries: BTreeSet<ListEntry> = output
            .lines()
            .filter_map(|line| groups_of(&pattern, line))
            .collect();
        if let Some(other) = self.needs_other_line.as_deref().map(compiled) {
            let names: BTreeSet<String> = output
                .lines()
                .filter(|line| !pattern.is_match(line))
                .filter_map(|line| groups_of(&other, line)?.into_iter().next())
                .collect();
            entries.retain(|entry| names.contains(&entry[0]));
        }
        entries.into_iter().collect()
    }

    /// Reads the first entry as a size, such as `1,024 kB`.
    pub fn bytes(&self, output: &str) -> Option<u64> {
        let text = self.entries(output).first()?.concat().replace(',', "");
        let size: bytesize::ByteSize = text.parse().ok()?;
        Some(size.0)
    }
}

fn compiled(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the tests run each pattern")
}

fn groups_of(pattern: &Regex, line: &str) -> Option<ListEntry> {
    let captures = pattern.captures(line)?;
    let texts = captures
        .iter()
        .skip(1)
        .map(|group| group.map_or("", |found| found.as_str()));
    Some(texts.map(str::to_owned).collect())
}

/// Returns an entry as the person reads it.
pub fn name_of(entry: &[String]) -> String {
    let fields: Vec<&str> = entry
        .iter()
        .map(String::as_str)
        .filter(|field| !field.is_empty())
        .collect();
    fields.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::actions::CATALOG;

    #[test]
    fn homebrew_is_told_what_the_person_wants_kept_and_nothing_else_of_ours() {
        let brew = CATALOG
            .entry("homebrew.cleanup")
            .unwrap()
            .cleaner
            .as_ref()
            .unwrap();
        let variables =
            BTreeMap::from_iter(brew.variables(|name| Some(format!("our {name}").into())));
        for name in [
            "HOMEBREW_NO_CLEANUP_FORMULAE",
            "HOMEBREW_CLEANUP_MAX_AGE_DAYS",
            "XDG_CONFIG_HOME",
        ] {
            assert_eq!(variables[name], *format!("our {name}"));
        }
        assert_eq!(variables["HOMEBREW_NO_AUTOREMOVE"], "1");
        assert!(!variables.contains_key("HOMEBREW_GITHUB_API_TOKEN"));
    }

    #[test]
    fn each_cleaner_reads_its_example() {
        for (chore, recipe) in CATALOG.cleaners() {
            if let Some(list) = &recipe.list {
                let (output, expected) = &list.example;
                let names: Vec<String> = list
                    .entries(output)
                    .iter()
                    .map(|entry| name_of(entry))
                    .collect();
                assert_eq!(names.join(", "), *expected, "{}", chore.id);
            }
            if let Sizing::Printed(size) = &recipe.size {
                let (output, expected) = &size.example;
                assert_eq!(
                    size.bytes(output),
                    Some(expected.parse().unwrap()),
                    "{}",
                    chore.id
                );
            }
        }
    }

    #[test]
    fn each_cleaner_has_fixed_programs_and_no_argument_that_takes_data() {
        for (chore, recipe) in CATALOG.cleaners() {
            let of_steps = recipe.steps.iter().flat_map(|step| &step.program);
            for program in recipe.programs.iter().chain(of_steps) {
                assert!(program.starts_with(['/', '~', '{', '$']), "{}", chore.id);
            }
            let arguments: String = recipe
                .steps
                .iter()
                .flat_map(|step| step.run.clone())
                .collect();
            for harmful in ["resetbase", "--purge", "--delete-data"] {
                assert!(!arguments.to_lowercase().contains(harmful), "{}", chore.id);
            }
        }
    }
}
