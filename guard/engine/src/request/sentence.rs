//! Adds up the clauses of one sentence into what it asks for.

use super::action::{check_back_is_placed, is_order, only_looks, other_action};
use super::clauses::{Clause, clauses_of};
use super::limits::note_limits;
use super::phrases::Phrases;
use super::word::{Folder, Role, Token};
use crate::actions::TRASH;
use crate::rules::{Doubt, DoubtCause, Facet, FileType, Focus, RequestedAction, Sort, Subject};

/// What "old" means for projects, models and the person's own files, when no age is given.
const OLD_DAYS: u32 = 90;
/// What "large" means, when no size is given.
const LARGE_BYTES: u64 = 100 << 20;
/// With one of these, a clause has said why it names something.
const PURPOSES: [Role; 15] = [
    Role::Bulky,
    Role::Full,
    Role::Large,
    Role::Old,
    Role::Unused,
    Role::Look,
    Role::Show,
    Role::Find,
    Role::Offer,
    Role::Question,
    Role::Which,
    Role::Particle,
    Role::Junk,
    Role::Undo,
    Role::Move,
];

/// A sentence while it is read, clause by clause.
struct Sentence<'a> {
    phrases: &'a Phrases<'a>,
    clauses: &'a [Clause],
    focus: Focus,
    /// How many subjects at the end of `focus.wanted` were only spoken of, with no order yet.
    spoken_of: usize,
    /// Whether a clause forbids deleting anything.
    is_forbidden: bool,
    /// The clause that asks for what is old, and gives no age.
    vague_age: Option<&'a Clause>,
}

pub(super) fn read(tokens: &[Token], phrases: &Phrases<'_>) -> Result<Focus, Doubt> {
    let clauses = clauses_of(tokens)?;
    let other_action = other_action(&clauses)?;
    check_back_is_placed(&clauses)?;

    let mut sentence = Sentence {
        phrases,
        clauses: &clauses,
        focus: Focus::default(),
        spoken_of: 0,
        is_forbidden: false,
        vague_age: None,
    };
    match other_action {
        Some(action) => sentence.read_other_action(action)?,
        None => sentence.read_cleaning()?,
    }
    Ok(sentence.focus)
}

impl<'a> Sentence<'a> {
    fn read_cleaning(&mut self) -> Result<(), Doubt> {
        for (at, clause) in self.clauses.iter().enumerate() {
            let keeps_by_limit = note_limits(clause, &mut self.focus)?;
            let subjects = self.phrases.subjects_of(clause)?;
            if !clause.keeps() {
                self.want(at, subjects)?;
            } else if !keeps_by_limit {
                self.keep(clause, subjects)?;
            } else if !self.clauses.iter().any(is_order) {
                // 「只保留最近七天的日志」 asks to clean the other logs.
                self.focus.wanted.extend(subjects);
            }
        }

        let is_all_included = self.has(&[Role::All]) && self.has(&[Role::Also]);
        let is_all_alone = |clause: &Clause| clause.has(&[Role::All]) && !clause.keeps();
        if is_all_included && self.clauses.iter().any(is_all_alone) && self.all_leads() {
            self.focus.wanted.insert(0, Subject::default());
        }
        self.pick_files();
        self.give_vague_age()?;
        self.focus.action = self.cleaning_action()?;
        Ok(())
    }

    /// Whether "everything" stands before "including", with no name between.
    fn all_leads(&self) -> bool {
        let tokens = self.clauses.iter().flat_map(|clause| &clause.tokens);
        let mut before_also = tokens.take_while(|token| !token.is(Role::Also));
        let names_nothing = !before_also.clone().any(Token::is_name);
        names_nothing && before_also.any(|token| token.is(Role::All))
    }

    fn read_other_action(&mut self, action: RequestedAction) -> Result<(), Doubt> {
        for clause in self.clauses {
            let subjects = self.phrases.subjects_of(clause)?;
            if action == RequestedAction::Dupes {
                note_limits(clause, &mut self.focus)?;
            }
            let has_app = subjects.iter().any(|subject| !subject.facets.is_empty());
            let has_days = |token: &Token| matches!(token.word, super::word::Word::Days(_));
            let is_beyond_it = match action {
                RequestedAction::Dupes => has_app,
                RequestedAction::Undo => clause.keeps() || clause.tokens.iter().any(has_days),
                _ => false,
            };
            if is_beyond_it {
                return Err(clause.doubt(DoubtCause::Together));
            }
            if clause.keeps() {
                self.focus.kept.extend(subjects);
            } else {
                self.focus.wanted.extend(subjects);
            }
        }
        self.focus.action = action;
        Ok(())
    }

    fn has(&self, roles: &[Role]) -> bool {
        self.clauses.iter().any(|clause| clause.has(roles))
    }

    fn want(&mut self, at: usize, subjects: Vec<Subject>) -> Result<(), Doubt> {
        let clause = &self.clauses[at];
        let has_purpose = clause.has_verb() || clause.has(&PURPOSES) || clause.exception.is_some();
        // "I work with Docker" and "npm untouched" name something, and not in order to clean it.
        let is_aside = clause.is_remark || (clause.has(&[Role::Idle]) && !self.has_age());
        let is_unexplained = clause.has_name() && is_aside && !has_purpose && !self.has_age();
        let may_mean_never_mind = clause.has(&[Role::Dropped])
            && !clause.has(&[Role::Clean])
            && self.clauses[..at].iter().any(is_order);
        if (is_unexplained && self.clauses.len() > 1) || may_mean_never_mind {
            return Err(clause.doubt(DoubtCause::GoOrStay));
        }

        let is_unneeded = clause.has(&[Role::Discard]) && clause.has(&[Role::Clean]);
        if is_unneeded || clause.has(&[Role::Old, Role::Idle, Role::Unused]) {
            self.focus.is_unused |= is_unneeded || clause.has(&[Role::Unused]);
            self.vague_age = Some(clause);
        }
        if !subjects.is_empty() {
            let earlier = self.focus.wanted.len();
            self.add_wanted(clause, subjects);
            let added = self.focus.wanted.len().saturating_sub(earlier);
            self.spoken_of = if clause.has_verb() {
                0
            } else {
                self.spoken_of + added
            };
        } else if clause.has_verb() {
            self.spoken_of = 0;
        }
        Ok(())
    }

    fn has_age(&self) -> bool {
        self.focus.older_than_days.is_some()
    }

    /// A later clause may say more about an earlier one's subject, or name one of its own.
    fn add_wanted(&mut self, clause: &Clause, subjects: Vec<Subject>) {
        let is_only = clause.has(&[Role::Only]);
        let first_spoken = self.focus.wanted.len() - self.spoken_of;
        let earlier = std::mem::take(&mut self.focus.wanted);
        let mut is_refined = vec![false; earlier.len()];
        let mut added = Vec::new();
        for subject in subjects {
            let count = added.len();
            for (at, before) in earlier.iter().enumerate() {
                let is_narrowed = is_only && self.phrases.fit_together(before, &subject);
                let is_context = at >= first_spoken || !clause.has_verb();
                if is_narrowed || self.completes(before, &subject, is_context, at >= first_spoken) {
                    is_refined[at] = true;
                    added.push(refined(before, &subject));
                }
            }
            if added.len() == count {
                added.push(subject);
            }
        }

        let unchanged = earlier.into_iter().zip(is_refined);
        let unchanged = unchanged.filter(|(_, is_refined)| !is_refined && !is_only);
        self.focus.wanted = unchanged.map(|(subject, _)| subject).chain(added).collect();
        self.spoken_of = self.spoken_of.min(self.focus.wanted.len());
    }

    /// Whether one subject lacks what the other says, as in "WeChat is huge, delete the videos".
    fn completes(
        &self,
        before: &Subject,
        later: &Subject,
        is_context: bool,
        is_spoken: bool,
    ) -> bool {
        let can_be_placed = |subject: &Subject| {
            let is_anywhere =
                self.phrases.is_general(subject) || subject.is_about_projects(self.phrases.apps());
            subject.places.is_empty() && is_anywhere
        };
        let says_where = |subject: &Subject| subject.has_group() || !subject.places.is_empty();
        let is_placed = (before.is_only_places() && is_spoken && can_be_placed(later))
            || (later.is_only_places() && is_context && can_be_placed(before));
        let is_part = !says_where(later) && (is_spoken || !later.types.is_empty());
        is_placed || (is_part && says_where(before) && before.types.is_empty())
    }

    fn keep(&mut self, clause: &'a Clause, mut subjects: Vec<Subject>) -> Result<(), Doubt> {
        // "Delete bert and keep the other models" keeps what it does not ask for anyway.
        if clause.has(&[Role::Rest]) {
            let has_wanted = |other: &Clause| !other.keeps() && other.has_name();
            self.is_forbidden |= !self.clauses.iter().any(has_wanted);
            return Ok(());
        }
        if !clause.namesakes.is_empty() {
            subjects.push(Subject {
                places: clause.namesakes.clone(),
                ..Subject::default()
            });
        }
        if subjects.is_empty() {
            return self.keep_unnamed(clause);
        }

        for mut subject in subjects {
            if subject.has_named_place() {
                subject.facets.clear();
                subject.types.clear();
            }
            // "My documents" are also whatever lies in that folder.
            let documents = &self.phrases.names.folders[&Folder::Documents];
            let is_documents = subject.types == [FileType::Code("document")];
            if is_documents && subject.places.is_empty() && documents.is_dir() {
                self.focus.kept.push(Subject {
                    places: vec![documents.clone().into()],
                    ..Subject::default()
                });
            }
            self.focus.kept.push(subject);
        }
        Ok(())
    }

    /// Reads "don't delete anything", "but I need it" and "keep the ones that I use".
    fn keep_unnamed(&mut self, clause: &'a Clause) -> Result<(), Doubt> {
        let is_by_worth = clause.has(&[Role::Need, Role::Valued]);
        let is_described = clause.has(&[Role::Keep]) || clause.exception.is_some();
        if self.spoken_of > 0 && !clause.has(&[Role::All]) {
            let first = self.focus.wanted.len() - std::mem::take(&mut self.spoken_of);
            self.focus.kept.extend(self.focus.wanted.drain(first..));
            self.is_forbidden |= !self.clauses.iter().any(is_order);
        } else if is_by_worth && is_described {
            self.focus.is_unused = true;
            self.vague_age = Some(clause);
        } else if clause.has(&[Role::Files, Role::Junk]) && self.clauses.iter().any(is_order) {
            // "Clean up, but keep my files" is what a cleanup does anyway.
            if self
                .focus
                .wanted
                .iter()
                .any(|subject| !subject.types.is_empty())
            {
                return Err(clause.doubt(DoubtCause::GoOrStay));
            }
        } else if is_by_worth && !self.focus.wanted.is_empty() || clause.exception.is_some() {
            return Err(clause.doubt(DoubtCause::GoOrStay));
        } else if !is_by_worth {
            // In "I use Docker, so leave it" the thing is kept already.
            let is_restated = !self.focus.kept.is_empty() && !clause.has(&[Role::All]);
            self.is_forbidden |= !is_restated || !self.clauses.iter().any(is_order);
        }
        Ok(())
    }

    /// "Large files" and "everything in Downloads older than a year" are files of any type.
    fn pick_files(&mut self) {
        let wants = |roles: &[Role]| {
            let mut wanting = self.clauses.iter().filter(|clause| !clause.keeps());
            wanting.any(|clause| clause.has(roles))
        };
        let is_large = |pair: &[Token]| pair[0].is(Role::Large) && pair[1].is_object();
        let mut pairs = self
            .clauses
            .iter()
            .flat_map(|clause| clause.tokens.windows(2));
        let says_large = pairs.any(is_large) && !self.has(&[Role::Bulky])
            || wants(&[Role::Large]) && wants(&[Role::Files]);
        if says_large {
            self.focus.min_bytes.get_or_insert(LARGE_BYTES);
        }

        let has_limit =
            self.focus.min_bytes.is_some() || self.has_age() || self.vague_age.is_some();
        if self.focus.wanted.is_empty() && wants(&[Role::Files]) && self.focus.min_bytes.is_some() {
            self.focus.wanted.push(Subject::default());
            self.focus.wanted[0].types.push(FileType::Any);
        }
        let folders = &self.phrases.names.folders;
        let is_personal = |subject: &Subject| {
            let mut personal = folders
                .iter()
                .filter(|(folder, _)| **folder != Folder::Home);
            personal.any(|(_, path)| subject.places[0].path.starts_with(path))
        };
        let says_files = wants(&[Role::Files]);
        let says_all =
            wants(&[Role::All, Role::Junk]) && self.vague_age.is_none() || self.has_age();
        for subject in &mut self.focus.wanted {
            let is_folder = subject.is_only_places() && !subject.has_named_place();
            if is_folder && has_limit && (says_files || (says_all && is_personal(subject))) {
                subject.types.push(FileType::Any);
            }
        }
    }

    /// Caches and logs have their own ages. For the rest "old" has to mean something.
    fn give_vague_age(&mut self) -> Result<(), Doubt> {
        let Some(clause) = self.vague_age.filter(|_| !self.has_age()) else {
            self.focus.is_unused &= self.has_age();
            return Ok(());
        };
        let apps = self.phrases.apps();
        let needs_age = |subject: &&Subject| {
            let is_models = subject.facets.contains(&Facet::Sort(Sort::Models));
            let is_own = is_models || !subject.types.is_empty() || subject.is_only_places();
            (is_own || subject.is_about_projects(apps)) && !subject.has_named_place()
        };
        let count = self.focus.wanted.iter().filter(needs_age).count();
        if count == 0 {
            self.focus.is_unused = false;
        } else if count == self.focus.wanted.len() {
            self.focus.older_than_days = Some(OLD_DAYS);
        } else {
            return Err(clause.doubt(DoubtCause::Limit));
        }
        Ok(())
    }

    fn cleaning_action(&mut self) -> Result<RequestedAction, Doubt> {
        let looks = self.is_forbidden || only_looks(self.clauses);
        let wanted = &self.focus.wanted;
        let is_own_files =
            |subject: &Subject| subject.facets.is_empty() && !subject.types.is_empty();
        let lacks_place = |subject: &Subject| is_own_files(subject) && subject.places.is_empty();
        let is_any_file = |subject: &Subject| subject.types == [FileType::Any];

        let has_order = self.clauses.iter().any(is_order);
        let is_search = wanted.iter().all(|subject| {
            is_any_file(subject) && (lacks_place(subject) || !has_order && !self.has_age())
        });
        if !wanted.is_empty() && wanted.iter().all(is_own_files) && (looks || is_search) {
            return Ok(RequestedAction::Find);
        }
        if looks {
            return Ok(RequestedAction::Look);
        }
        if let Some(subject) = wanted.iter().find(|subject| lacks_place(subject)) {
            return Err(doubt_about(subject, DoubtCause::NoPlace));
        }

        let is_trash = |subject: &&Subject| subject.label() == TRASH;
        match wanted.iter().find(is_trash) {
            None => Ok(RequestedAction::Clean),
            Some(_) if wanted.len() == 1 => Ok(RequestedAction::EmptyTrash),
            // That cannot be undone, so it is asked for by itself.
            Some(trash) => Err(doubt_about(trash, DoubtCause::Together)),
        }
    }
}

/// Returns `before` with the conditions of `later`. Of two places the later one holds.
fn refined(before: &Subject, later: &Subject) -> Subject {
    let mut both = before.clone();
    if !later.places.is_empty() {
        both.places.clear();
    }
    if !later.types.is_empty() {
        both.types.clear();
    }
    both.absorb(later);
    both
}

fn doubt_about(subject: &Subject, cause: DoubtCause) -> Doubt {
    Doubt {
        words: subject.words.trim().into(),
        cause,
        near: Vec::new(),
    }
}
