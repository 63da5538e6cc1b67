//! `docs/known.md`: the list of what the rules know, written from the rules.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use toml::{Table, Value};

use crate::workspace;

const PAGE: &str = "docs/known.md";
const SYSTEMS: [(&str, &str); 3] = [
    ("linux", "Linux"),
    ("macos", "macOS"),
    ("windows", "Windows"),
];

struct App {
    id: String,
    file: Table,
}

fn read(path: PathBuf) -> Result<Table> {
    fs::read_to_string(&path)?
        .parse()
        .with_context(|| path.display().to_string())
}

fn list<'a>(table: &'a Table, key: &str) -> &'a [Value] {
    table
        .get(key)
        .and_then(Value::as_array)
        .map_or(&[], Vec::as_slice)
}

fn in_both_languages(text: &Value) -> String {
    match ["en", "zh"].map(|language| {
        text.get(language)
            .unwrap_or(text)
            .as_str()
            .unwrap_or_default()
    }) {
        [en, zh] if en == zh => en.into(),
        [en, zh] => format!("{en} ({zh})"),
    }
}

impl App {
    /// Remedies and what lies anywhere do not count.
    fn has_place_on(&self, system: &str) -> bool {
        let places = list(&self.file, "rule")
            .iter()
            .filter_map(|rule| rule.get("places"));
        let mut places = places
            .flat_map(|it| ["all", system].map(|key| it.get(key)))
            .flatten()
            .filter_map(Value::as_array)
            .flatten();
        places.any(|place| place.as_str().is_some_and(|it| !it.starts_with('$')))
    }

    fn is_project(&self) -> bool {
        list(&self.file, "rule")
            .iter()
            .any(|rule| rule.get("built").is_some())
    }

    fn is_proved(&self) -> bool {
        workspace()
            .join(format!("tests/js/proofs/apps/{}.js", self.id))
            .exists()
    }

    fn row(&self, kinds: &Table) -> String {
        let tier = |rule: &'_ Value| {
            Some(
                rule.get("tier")
                    .or_else(|| kinds.get(rule.get("like")?.as_str()?)?.get("tier"))?
                    .as_str()?
                    .to_owned(),
            )
        };
        let tiers: BTreeSet<String> = list(&self.file, "rule").iter().filter_map(tier).collect();
        let extras = ["residue", "remedy"]
            .into_iter()
            .filter(|key| self.file.contains_key(*key))
            .map(String::from);
        let remedy_on = |system: &str| {
            list(&self.file, "remedy").iter().any(|it| {
                ["all", system]
                    .iter()
                    .any(|key| it["places"].get(key).is_some())
            })
        };
        let systems = SYSTEMS
            .iter()
            .filter(|(key, _)| self.is_project() || self.has_place_on(key) || remedy_on(key));
        format!(
            "| [{}](../knowledge/apps/{}.toml) | {} | {} | {} |\n",
            in_both_languages(&self.file["name"]),
            self.id,
            systems
                .map(|(_, name)| *name)
                .collect::<Vec<_>>()
                .join(", "),
            tiers
                .into_iter()
                .chain(extras)
                .collect::<Vec<_>>()
                .join(", "),
            if self.is_proved() {
                "**Proved**"
            } else {
                "Documented"
            },
        )
    }
}

fn page() -> Result<String> {
    let folder = workspace().join("knowledge");
    let (topics, kinds) = (
        read(folder.join("topics.toml"))?,
        read(folder.join("kinds.toml"))?,
    );
    let paths: BTreeSet<PathBuf> = fs::read_dir(folder.join("apps"))?
        .flatten()
        .map(|entry| entry.path())
        .collect();
    let app = |path: PathBuf| {
        Ok(App {
            id: path.file_stem().unwrap_or_default().display().to_string(),
            file: read(path)?,
        })
    };
    let apps: Vec<App> = paths.into_iter().map(app).collect::<Result<_>>()?;

    let count = |counts: &dyn Fn(&App) -> bool| apps.iter().filter(|app| counts(app)).count();
    let placed = count(&|app| SYSTEMS.iter().any(|(key, _)| app.has_place_on(key)));
    let [linux, macos, windows] = SYSTEMS.map(|(key, _)| count(&|app| app.has_place_on(key)));
    let mut page = format!(
        "# What is known\n\n`cargo xtask known` writes this page from `knowledge/`.\n\n\
         There are places for {placed} apps and areas of the system: {linux} on Linux, {macos} on macOS and {windows} on Windows.\n\
         Another {} kinds of project are known by their structure. {} are [proved](knowledge.md#proofs) on Linux. The rest are\n\
         documented only: a model wrote the rule from the source that it names, and the app itself was not run.\n",
        count(&App::is_project),
        count(&App::is_proved),
    );
    for topic in list(&topics, "topic") {
        let has_entries = |app: &&App| {
            ["rule", "remedy", "residue"]
                .iter()
                .any(|key| app.file.contains_key(*key))
        };
        let of_topic = apps
            .iter()
            .filter(has_entries)
            .filter(|app| app.file["topic"] == topic["id"]);
        let rows: String = of_topic.map(|app| app.row(&kinds)).collect();
        if !rows.is_empty() {
            let name = in_both_languages(&topic["name"]);
            page += &format!(
                "\n## {name}\n\n| App | Systems | Has | Evidence |\n|---|---|---|---|\n{rows}"
            );
        }
    }
    Ok(page)
}

pub fn write() -> Result<()> {
    Ok(fs::write(workspace().join(PAGE), page()?)?)
}

#[test]
fn the_page_says_what_the_rules_say() {
    assert!(
        fs::read_to_string(workspace().join(PAGE)).unwrap() == page().unwrap(),
        "run `cargo xtask known`"
    );
}
