//! The catalogue of chores, `knowledge/chores.toml`.
//!
//! It is closed: nothing but a new release adds a program or an argument to it.

use std::sync::{Arc, LazyLock};

use serde::Deserialize;

use super::recipe::Recipe;
use crate::model::{Reason, RuleWords, Text, Tier};
use crate::rules::{Focus, Subject};

pub static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
    let text = include_str!("../../../../../knowledge/chores.toml");
    toml::from_str(text).expect("the tests load the catalogue")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Catalog {
    #[serde(rename = "chore")]
    entries: Vec<ChoreEntry>,
}

/// What the catalogue says about one chore.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChoreEntry {
    pub id: String,
    pub app: String,
    pub tier: Tier,
    pub what: Text,
    pub why: Text,
    pub loss: Text,
    pub source: String,
    /// It removes software that the person may be using, so it is only ever planned by its id.
    #[serde(default)]
    uninstalls: bool,
    /// A request with one of these words means this chore, and not the other chores of its app.
    #[serde(default)]
    words: Vec<String>,
    /// The commands that an agent would type to do the same.
    #[serde(default)]
    replaces: Vec<String>,
    #[serde(default)]
    remedies: Vec<String>,
    /// How a system's own cleaner is run. The other chores have code of their own.
    pub(in crate::actions) cleaner: Option<Recipe>,
}

impl Catalog {
    pub fn entry(&self, id: &str) -> Option<&ChoreEntry> {
        self.entries.iter().find(|entry| entry.id == id)
    }

    /// Lists the systems' own cleaners.
    pub(in crate::actions) fn cleaners(&self) -> impl Iterator<Item = (&ChoreEntry, &Recipe)> {
        self.entries
            .iter()
            .filter_map(|entry| Some((entry, entry.cleaner.as_ref()?)))
    }

    /// Lists the apps whose chores get their ids from a discovery. A cleaner's id is its name.
    pub(crate) fn apps_that_give_ids(&self) -> Vec<String> {
        let entries = self.entries.iter().filter(|entry| entry.cleaner.is_none());
        entries.map(|entry| entry.app.clone()).collect()
    }

    /// Whether a request names this chore, so that it may be suggested although it cannot be
    /// undone.
    ///
    /// The request has to name its app, and must not single out other chores of that app.
    pub(crate) fn is_asked_for(&self, id: &str, focus: &Focus) -> bool {
        let Some(chore) = self.entry(id).filter(|chore| !chore.uninstalls) else {
            return false;
        };
        let is_said_in = |subjects: &[Subject], entry: &ChoreEntry| {
            let mut said = subjects.iter().map(|subject| &subject.words);
            said.any(|words| entry.words.iter().any(|word| words.contains(word)))
        };
        let is_singled_out = |entry: &ChoreEntry| is_said_in(&focus.wanted, entry);
        let mut of_app = self.entries.iter().filter(|entry| entry.app == chore.app);
        focus.names(&chore.app)
            && !is_said_in(&focus.kept, chore)
            && (is_singled_out(chore) || !of_app.any(is_singled_out))
    }

    /// Returns the chore that does what `command` was meant to. It only gives advice, so a loose
    /// match will do.
    pub fn replacing(&self, command: &str) -> Option<&ChoreEntry> {
        let command = command.to_lowercase();
        let is_in_command = |phrase: &String| {
            let mut words = command
                .split([' ', '/', '\\', '=', '\'', '"'])
                .map(|word| word.trim_end_matches(".exe"));
            phrase
                .split(' ')
                .all(|wanted| words.any(|word| word == wanted))
        };
        self.entries
            .iter()
            .find(|entry| entry.replaces.iter().any(is_in_command))
    }

    /// Returns the chore that does what a remedy tells the person to do by hand.
    pub fn for_remedy(&self, remedy: &str) -> Option<&ChoreEntry> {
        self.entries
            .iter()
            .find(|entry| entry.remedies.iter().any(|id| id == remedy))
    }
}

impl ChoreEntry {
    /// Whether `plan` takes its id. The others have an id for each thing, which discovery gives.
    pub fn is_planned_by_name(&self) -> bool {
        self.cleaner.is_some() || self.id == crate::actions::TRASH
    }

    pub(super) fn reason(&self) -> Reason {
        let words = RuleWords {
            what: self.what.clone(),
            why: self.why.clone(),
            loss: self.loss.clone(),
        };
        Reason::Rule {
            id: self.id.clone(),
            words: Some(Arc::new(words)),
        }
    }
}

#[test]
fn each_chore_names_an_app_and_remedies_that_exist() {
    let knowledge = crate::rules::tests::shipped();
    let remedies: Vec<_> = knowledge
        .apps
        .iter()
        .flat_map(|app| &app.remedies)
        .collect();
    for entry in &CATALOG.entries {
        assert!(knowledge.app(&entry.app).is_some(), "{}", entry.id);
        assert!(knowledge.rule(&entry.id).is_none(), "{}", entry.id);
        assert!(entry.tier > Tier::L1, "{}", entry.id);
        for id in &entry.remedies {
            assert!(remedies.iter().any(|remedy| remedy.id == *id), "{id}");
        }
    }
}
