//! Puts the names of a clause together into subjects, such as "WeChat's videos and pictures".

use super::clauses::Clause;
use super::names::LocalNames;
use super::word::{Role, Token, Word, doubt, has};
use crate::rules::{App, Doubt, DoubtCause, Facet, Knowledge, Place, Sort, Subject};

pub(super) struct Phrases<'a> {
    pub knowledge: &'a Knowledge,
    pub names: &'a LocalNames,
}

impl Phrases<'_> {
    /// Returns the subjects of `clause`. A phrase such as "everything else" gives one only beside
    /// another, since by itself it means whatever the sentence is about.
    pub fn subjects_of(&self, clause: &Clause) -> Result<Vec<Subject>, Doubt> {
        let mut subjects = Vec::new();
        let mut has_general_phrase = false;
        for phrase in clause.tokens.split(|token| token.is(Role::And)) {
            let of_phrase = self.subjects_in(phrase, clause.keeps())?;
            has_general_phrase |= of_phrase.is_empty() && has(phrase, &[Role::Rest, Role::Junk]);
            subjects.extend(of_phrase);
        }
        // What is shared makes a subject narrower, and what is kept must not be.
        if !clause.keeps() {
            self.share(&mut subjects);
            if has_general_phrase && !subjects.is_empty() {
                subjects.push(Subject::default());
            }
        }
        Ok(subjects)
    }

    /// Names that fit together are one subject, as in "Chrome browser cache". Others are a list.
    fn subjects_in(&self, phrase: &[Token], is_kept: bool) -> Result<Vec<Subject>, Doubt> {
        let words: Vec<&str> = phrase.iter().map(|token| &*token.typed).collect();
        let mut shared = Subject {
            words: words.join(" ").to_lowercase(),
            ..Subject::default()
        };
        let mut subjects: Vec<Subject> = Vec::new();
        for token in phrase {
            match &token.word {
                Word::Facet(facet) => self.add_facet(&mut subjects, facet),
                Word::Type(file_type) => shared.types.push(file_type.clone()),
                Word::Folder(folder) => shared
                    .places
                    .push(self.names.folders[folder].clone().into()),
                Word::VaguePlaces(places) if !is_kept => return Err(several(token, places)),
                Word::Places(places) | Word::VaguePlaces(places) => {
                    shared.places.extend_from_slice(places)
                }
                _ => {}
            }
        }
        drop_outer_places(&mut shared.places);

        // "npm temp files" is neither all of npm nor all temporary files.
        let topics = subjects.iter().filter(|subject| self.is_general(subject));
        if !is_kept && (1..subjects.len()).contains(&topics.count()) {
            return Err(doubt(phrase, DoubtCause::Together));
        }
        if subjects.is_empty() && !shared.is_everything() {
            subjects.push(Subject::default());
        }
        for subject in &mut subjects {
            subject.absorb(&shared);
            // To keep "the whisper model" is to keep all that goes by that name.
            if is_kept && subject.has_named_place() {
                subject.facets.clear();
                subject.types.clear();
            }
        }
        Ok(subjects)
    }

    fn add_facet(&self, subjects: &mut Vec<Subject>, facet: &Facet) {
        let alone = Subject {
            facets: vec![facet.clone()],
            ..Subject::default()
        };
        match subjects.last_mut() {
            Some(last) if self.fit_together(last, &alone) => last.absorb(&alone),
            _ => subjects.push(alone),
        }
    }

    /// Whether some app is in both. Two sorts, as in 「缓存日志」, are a list, unless one is "safe".
    pub fn fit_together(&self, one: &Subject, other: &Subject) -> bool {
        let mut both = one.clone();
        both.facets.extend_from_slice(&other.facets);
        let sorts = [Sort::Caches, Sort::Logs].map(Facet::Sort);
        let is_list = sorts.iter().all(|sort| both.facets.contains(sort));
        !is_list && both.apps_in(&self.knowledge.apps).next().is_some()
    }

    /// Whether it names no app, but at most topics and sorts.
    pub fn is_general(&self, subject: &Subject) -> bool {
        !subject.names_app(self.knowledge)
    }

    pub fn apps(&self) -> &[App] {
        &self.knowledge.apps
    }

    /// Whether it can only be found in a folder that is named.
    fn lives_in_folders(&self, subject: &Subject) -> bool {
        subject.is_about_projects(self.apps())
            || (!subject.has_group() && !subject.types.is_empty())
    }

    /// Lets the phrases of a list share what only one of them says.
    fn share(&self, subjects: &mut [Subject]) {
        let said = subjects.to_vec();
        for (at, subject) in subjects.iter_mut().enumerate() {
            let others = said[at + 1..].iter().chain(said[..at].iter().rev());
            for other in others {
                subject.absorb(&self.lent_by(other, subject));
            }
        }
    }

    /// Returns what `subject` leaves unsaid, and `other` says for both.
    fn lent_by(&self, other: &Subject, subject: &Subject) -> Subject {
        let mut lent = Subject::default();
        let has_path = !other.places.is_empty() && !other.has_named_place();
        let is_app_with_type = other.has_group() && !other.types.is_empty();

        if subject.is_only_places() {
            // "node_modules in ~/a and ~/b"
            if has_path && !subject.has_named_place() {
                lent.facets.clone_from(&other.facets);
                lent.types.clone_from(&other.types);
            }
            return lent;
        }
        if subject.places.is_empty() && has_path && !other.is_only_places() {
            // "Videos and photos in Downloads", but not "npm and the videos in Downloads".
            if self.lives_in_folders(subject) || !self.lives_in_folders(other) {
                lent.places.clone_from(&other.places);
            }
        } else if subject.facets.is_empty() && subject.places.is_empty() {
            // "WeChat's cache and videos"
            let groups = other.facets.iter().filter(|facet| facet.is_group());
            lent.facets.extend(groups.cloned());
        } else if subject.types.is_empty() && !self.is_general(subject) {
            // "WeChat and QQ videos", or "Slack and Discord logs".
            let is_bare = !subject.words.contains("cache") && !subject.words.contains("缓存");
            if is_bare && is_app_with_type {
                lent.types.clone_from(&other.types);
            } else if is_bare && other.has_group() {
                let sorts = other.facets.iter().filter(|facet| !facet.is_group());
                lent.facets.extend(sorts.cloned());
            }
        }
        lent
    }
}

/// "shop in ~/code" is only the project.
fn drop_outer_places(places: &mut Vec<Place>) {
    let all = places.clone();
    places.retain(|outer| {
        let is_inside =
            |inner: &Place| inner.path != outer.path && inner.path.starts_with(&outer.path);
        !all.iter().any(is_inside)
    });
}

fn several(token: &Token, places: &[Place]) -> Doubt {
    let paths = places.iter().map(|place| place.path.display().to_string());
    Doubt {
        near: paths.collect(),
        ..doubt([token], DoubtCause::SeveralNames)
    }
}
