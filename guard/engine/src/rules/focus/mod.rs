//! Reads a request in plain words, such as "clean dev caches but keep npm", by keywords alone.

mod clause;
mod literals;

use clause::{Clause, RequestSubject, split_into_clauses};
pub use literals::size_in;
use literals::{days_in, drive_in, mentions};

use super::{App, Knowledge, PROJECTS, RequestWords};
use crate::Error;

/// What a request asks a cleanup to look at, and to leave alone. The default takes everything.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Focus {
    /// The ids of the topics and apps to clean. An empty list means all of them.
    pub wanted: Vec<String>,
    /// Those of `wanted` that a word of their own asked for, as "docker" does, and not a word that
    /// several share.
    pub named: Vec<String>,
    /// The clauses that ask for something by name, in lower case.
    pub clauses: Vec<String>,
    /// The ids of the topics and apps to leave alone.
    pub unwanted: Vec<String>,
    /// The paths to look under, as they were written.
    pub under: Vec<String>,
    /// The paths to leave alone, as they were written.
    pub kept: Vec<String>,
    /// How much to free, as in "free 20 GB".
    pub goal_bytes: Option<u64>,
    /// How long a thing must have been idle, as in "older than 60 days".
    pub older_than_days: Option<u32>,
    /// Whether it is about a whole volume, as in "the disk is nearly full".
    pub is_about_volume: bool,
    /// The letter of the drive that it names, as in 「D 盘」, "drive D" or `D:`.
    pub drive: Option<char>,
    /// Whether it forbids all deleting, as in "don't delete anything".
    pub is_only_looking: bool,
}

impl Focus {
    /// Reads `request`. It fails when that is not about cleaning at all, as with a mistyped
    /// command.
    pub fn understand(request: &str, knowledge: &Knowledge) -> Result<Focus, Error> {
        let subjects = RequestSubject::all_in(knowledge);
        // An id such as `apps` or `windows` is an everyday word, so it counts only by itself.
        let id = request.trim().to_lowercase();
        if subjects.iter().any(|subject| subject.id == id) {
            return Ok(Focus {
                wanted: vec![id.clone()],
                named: vec![id],
                ..Focus::default()
            });
        }

        let words = &knowledge.words;
        let mut focus = Focus::default();
        let mut is_about_cleaning = false;
        let mut is_keeping = false;
        for clause in split_into_clauses(request) {
            is_about_cleaning |= clause.mentions_any(&words.general);
            // "Keep npm, pip and uv" runs on through its commas.
            is_keeping =
                clause.asks_to_keep(words) || (is_keeping && clause.is_only_names(&subjects));

            focus.note_limits(&clause, words);
            let keywords = clause.keywords(&subjects, &words.idioms);
            if is_keeping {
                focus.note_kept(&clause, &keywords, &subjects);
            } else {
                focus.note_wanted(&clause, &keywords, &subjects);
            }
        }

        if focus == Focus::default() && !is_about_cleaning {
            return Err(Error::UnknownTopic(request.into()));
        }
        Ok(focus)
    }

    /// Notes what means the same in a clause that keeps and in one that cleans.
    fn note_limits(&mut self, clause: &Clause, words: &RequestWords) {
        self.is_only_looking |= clause.forbids_all_deleting(words);
        self.is_about_volume |= clause.mentions_any(&words.whole_volume);
        self.older_than_days = self.older_than_days.max(days_in(&clause.text));
    }

    fn note_kept(
        &mut self,
        clause: &Clause,
        keywords: &[&String],
        subjects: &[RequestSubject<'_>],
    ) {
        self.kept.extend_from_slice(&clause.paths);
        add_subjects(&mut self.unwanted, keywords, subjects);
    }

    fn note_wanted(
        &mut self,
        clause: &Clause,
        keywords: &[&String],
        subjects: &[RequestSubject<'_>],
    ) {
        self.drive = self.drive.or(drive_in(&clause.text));
        self.goal_bytes = self.goal_bytes.or(size_in(&clause.text));
        self.under.extend_from_slice(&clause.paths);
        add_subjects(&mut self.wanted, keywords, subjects);
        for keyword in keywords {
            self.named.extend(subjects_named_by(keyword, subjects));
            self.clauses.push(clause.text.clone());
        }
    }

    /// Whether `word` stands in a clause that asks for something by name.
    pub fn asks_for(&self, word: &str) -> bool {
        self.clauses.iter().any(|clause| mentions(clause, word))
    }

    /// Adds what another request asks for. Of two goals or drives the first holds, and of two ages
    /// the longer.
    pub fn extend(&mut self, other: Focus) {
        self.wanted.extend(other.wanted);
        self.named.extend(other.named);
        self.clauses.extend(other.clauses);
        self.unwanted.extend(other.unwanted);
        self.under.extend(other.under);
        self.kept.extend(other.kept);
        self.goal_bytes = self.goal_bytes.or(other.goal_bytes);
        self.older_than_days = self.older_than_days.max(other.older_than_days);
        self.drive = self.drive.or(other.drive);
        self.is_about_volume |= other.is_about_volume;
        self.is_only_looking |= other.is_only_looking;
    }

    /// Whether `app` is among what was asked for, and not among what is to be left alone.
    pub fn takes(&self, app: &App) -> bool {
        // What a developer's tools leave includes what they leave in projects.
        let means_app = |id: &String| {
            *id == app.id || *id == app.topic || (id == "dev" && app.topic == PROJECTS)
        };
        let is_wanted = self.wanted.is_empty() || self.wanted.iter().any(means_app);
        is_wanted && !self.unwanted.iter().any(means_app)
    }
}

/// Adds the id of each subject that has one of `keywords`, unless it is there already.
fn add_subjects(ids: &mut Vec<String>, keywords: &[&String], subjects: &[RequestSubject<'_>]) {
    for subject in subjects {
        let is_meant = keywords.iter().any(|keyword| subject.has_keyword(keyword));
        if is_meant && !ids.iter().any(|id| id == subject.id) {
            ids.push(subject.id.to_owned());
        }
    }
}

/// Finds the subject that `keyword` singles out: the only one that has it, or the one of that id.
fn subjects_named_by(keyword: &str, subjects: &[RequestSubject<'_>]) -> Vec<String> {
    let meant: Vec<_> = subjects
        .iter()
        .filter(|subject| subject.has_keyword(keyword))
        .collect();
    meant
        .iter()
        .filter(|subject| meant.len() == 1 || subject.id == keyword)
        .map(|subject| subject.id.to_owned())
        .collect()
}
