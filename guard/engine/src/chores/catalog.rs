//! `knowledge/chores.toml`. It is closed: nothing but a new release adds a program or an argument to it.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde::Deserialize;

use crate::manifest::Tier;
use crate::rules::{Focus, Text};

pub static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../../knowledge/chores.toml")).expect("the tests load it")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Catalog {
    chore: Vec<About>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct About {
    pub id: String,
    pub app: String,
    pub tier: Tier,
    pub what: Text,
    pub why: Text,
    pub loss: Text,
    pub source: String,
    /// It removes software that the person may be using, so it is only ever planned by its id.
    #[serde(default)]
    pub(crate) uninstalls: bool,
    /// A request with one of these words means this chore, and not the other chores of its app.
    #[serde(default)]
    words: Vec<String>,
    /// Commands that an agent would type for it.
    #[serde(default)]
    replaces: Vec<String>,
    #[serde(default)]
    remedies: Vec<String>,
    pub(super) cleaner: Option<Cleaner>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Cleaner {
    pub systems: Vec<String>,
    /// The first that exists is taken, of each.
    pub programs: Vec<String>,
    pub places: Vec<String>,
    #[serde(default)]
    pub needs_root: bool,
    /// Its preview takes minutes, so discovery leaves it out.
    #[serde(default)]
    pub is_slow: bool,
    pub minutes: u64,
    #[serde(default)]
    variables: BTreeMap<String, String>,
    /// Those of our own variables that it gets, because they say what the person wants kept.
    #[serde(default)]
    passes: Vec<String>,
    /// Without it the cleaner cannot be confined, and is unavailable under a root.
    pub under_root: Option<UnderRoot>,
    pub list: Option<Probe>,
    /// The entries are tasks, which stay when they are done.
    #[serde(default)]
    pub lists_tasks: bool,
    pub size: Sizing,
    pub steps: Vec<Step>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct UnderRoot {
    #[serde(default)]
    pub arguments: Vec<String>,
    #[serde(default)]
    pub variables: BTreeMap<String, String>,
    /// A variable that names a file of settings, and that file's text.
    pub settings: Option<(String, String)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Probe {
    pub program: Option<String>,
    pub run: Vec<String>,
    pattern: String,
    /// With this, an entry counts only if a line that is no entry matches it with the same first group.
    needs_other_line: Option<String>,
    /// The answer depends on this folder in the data folder of whoever asks. An administrator therefore asks as each
    /// user who has one, and takes the entries that they all share.
    pub depends_on_users_folder: Option<String>,
    /// It shows its question, is refused, and then reports a failure.
    #[serde(default)]
    pub ends_declined: bool,
    #[cfg_attr(not(test), expect(dead_code, reason = "the tests read it"))]
    example: (String, String),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Sizing {
    Unknown,
    /// The files in the place that have one of these names, or any, and no name outside it.
    Files(Vec<String>),
    /// All but a quarter of the place, which is kept within these bounds.
    Excess {
        least: u64,
        most: u64,
    },
    /// A path for each entry.
    Each(String),
    Printed(Probe),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Step {
    pub program: Option<String>,
    pub run: Vec<String>,
    /// Once for each entry, with `{1}` and `{2}` filled in.
    #[serde(default)]
    pub each: bool,
    /// One more argument for each entry, filled in likewise.
    pub all: Option<String>,
}

impl Catalog {
    /// Whether the request names the app of `chore`, and does not single out other chores of that app.
    pub(crate) fn is_named(&self, chore: &About, focus: &Focus) -> bool {
        let is_singled_out = |about: &About| about.words.iter().any(|word| focus.asks_for(word));
        let mut of_app = self.chore.iter().filter(|about| about.app == chore.app);
        focus.named.contains(&chore.app) && (is_singled_out(chore) || !of_app.any(is_singled_out))
    }

    pub fn about(&self, id: &str) -> Option<&About> {
        self.chore.iter().find(|about| about.id == id)
    }

    pub(super) fn cleaner(&self, id: &str) -> Option<(&About, &Cleaner)> {
        self.about(id)
            .and_then(|about| Some((about, about.cleaner.as_ref()?)))
    }

    /// The cleaners of this system that are quick to preview.
    pub(crate) fn quick_cleaners(&self) -> impl Iterator<Item = &About> {
        self.chore.iter().filter(|about| {
            about
                .cleaner
                .as_ref()
                .is_some_and(|it| it.is_for_this_system() && !it.is_slow)
        })
    }

    /// The chore that does what `command` was meant to. It only gives advice, so a loose match will do.
    pub fn replacing(&self, command: &str) -> Option<&About> {
        let command = command.to_lowercase();
        let is_in_command = |phrase: &String| {
            let mut words = command
                .split([' ', '/', '\\', '=', '\'', '"'])
                .map(|it| it.trim_end_matches(".exe"));
            phrase
                .split(' ')
                .all(|wanted| words.any(|word| word == wanted))
        };
        self.chore
            .iter()
            .find(|about| about.replaces.iter().any(is_in_command))
    }

    pub fn for_remedy(&self, remedy: &str) -> Option<&About> {
        self.chore
            .iter()
            .find(|about| about.remedies.iter().any(|id| id == remedy))
    }
}

impl About {
    /// Whether `plan` takes its id. The others have an id for each thing, which discovery gives.
    pub fn is_planned_by_name(&self) -> bool {
        self.cleaner.is_some() || self.id == super::TRASH
    }
}

impl Cleaner {
    /// The variables that are particular to it. `ours` looks one up in this program's environment.
    pub fn variables(&self, ours: impl Fn(&str) -> Option<OsString>) -> Vec<(&str, OsString)> {
        let passed = self
            .passes
            .iter()
            .filter_map(|name| Some((name.as_str(), ours(name)?)));
        passed
            .chain(
                self.variables
                    .iter()
                    .map(|(name, value)| (name.as_str(), value.into())),
            )
            .collect()
    }

    pub fn is_for_this_system(&self) -> bool {
        self.systems
            .iter()
            .any(|system| system == cleanup_disk::PLATFORM)
    }
}

impl Probe {
    /// The groups of each line that matches. A group that took no part is empty.
    pub fn entries(&self, output: &str) -> Vec<Vec<String>> {
        let compiled = |pattern: &str| Regex::new(pattern).expect("the tests run each pattern");
        let pattern = compiled(&self.pattern);
        let mut entries: BTreeSet<Vec<String>> = output
            .lines()
            .filter_map(|line| groups_of(&pattern, line))
            .collect();
        if let Some(other) = self.needs_other_line.as_deref().map(compiled) {
            let other_lines = output.lines().filter(|line| !pattern.is_match(line));
            let names: BTreeSet<String> = other_lines
                .filter_map(|line| groups_of(&other, line)?.into_iter().next())
                .collect();
            entries.retain(|entry| names.contains(&entry[0]));
        }
        entries.into_iter().collect()
    }

    pub fn bytes(&self, output: &str) -> Option<u64> {
        self.entries(output)
            .first()?
            .concat()
            .replace(',', "")
            .parse::<bytesize::ByteSize>()
            .ok()
            .map(|size| size.0)
    }
}

fn groups_of(pattern: &Regex, line: &str) -> Option<Vec<String>> {
    let groups = pattern.captures(line)?;
    Some(
        groups
            .iter()
            .skip(1)
            .map(|group| group.map_or("", |found| found.as_str()).to_owned())
            .collect(),
    )
}

/// An entry as the person reads it.
pub(super) fn name_of(entry: &[String]) -> String {
    entry
        .iter()
        .map(String::as_str)
        .filter(|field| !field.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn homebrew_is_told_what_the_person_wants_kept_and_nothing_else_of_ours() {
    let (_, brew) = CATALOG.cleaner("homebrew.cleanup").unwrap();
    let variables: BTreeMap<_, _> = brew
        .variables(|name| Some(format!("our {name}").into()))
        .into_iter()
        .collect();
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
fn each_cleaner_reads_its_example_and_has_only_fixed_programs() {
    for (about, cleaner) in CATALOG
        .chore
        .iter()
        .filter_map(|about| CATALOG.cleaner(&about.id))
    {
        if let Some(
            list @ Probe {
                example: (output, expected),
                ..
            },
        ) = &cleaner.list
        {
            let entries: Vec<String> = list
                .entries(output)
                .iter()
                .map(|entry| name_of(entry))
                .collect();
            assert_eq!(entries.join(", "), *expected, "{}", about.id);
        }
        if let Sizing::Printed(
            size @ Probe {
                example: (output, expected),
                ..
            },
        ) = &cleaner.size
        {
            assert_eq!(
                size.bytes(output),
                Some(expected.parse().unwrap()),
                "{}",
                about.id
            );
        }
        let mut programs = cleaner
            .programs
            .iter()
            .chain(cleaner.steps.iter().flat_map(|step| &step.program));
        assert!(
            programs.all(|program| program.starts_with(['/', '~', '{', '$'])),
            "{}",
            about.id
        );
        let arguments = cleaner
            .steps
            .iter()
            .flat_map(|step| step.run.clone())
            .collect::<String>()
            .to_lowercase();
        assert!(
            !["resetbase", "--purge", "--delete-data"]
                .iter()
                .any(|it| arguments.contains(it)),
            "{}",
            about.id
        );
    }
}

#[test]
fn each_chore_names_an_app_and_remedies_that_exist() {
    let knowledge = crate::rules::tests::shipped();
    let is_remedy = |id: &String| {
        knowledge
            .apps
            .iter()
            .flat_map(|app| &app.remedies)
            .any(|remedy| remedy.id == *id)
    };
    for about in &CATALOG.chore {
        assert!(
            knowledge.app(&about.app).is_some() && knowledge.rule(&about.id).is_none(),
            "{}",
            about.id
        );
        assert!(
            about.remedies.iter().all(is_remedy) && about.tier > Tier::L1,
            "{}",
            about.id
        );
    }
}
