//! Collects what a sentence wants. A later clause may say more about an earlier one's subject, as
//! in "WeChat is huge, delete the videos", or name one of its own.

use super::clauses::Clause;
use super::phrases::Phrases;
use super::word::Role;
use crate::rules::Subject;

#[derive(Default)]
pub(super) struct Wanted {
    pub subjects: Vec<Subject>,
    /// How many subjects at the end were only spoken of, with no verb to say that they go.
    spoken_of: usize,
}

impl Wanted {
    pub fn add(&mut self, clause: &Clause, subjects: Vec<Subject>, phrases: &Phrases<'_>) {
        // "I'm done with shop" leaves it to the next clause to say what of it goes.
        let only_gives_up_place = !subjects.is_empty()
            && subjects.iter().all(|subject| !subject.places.is_empty())
            && !clause.has(&[Role::Clean, Role::Free]);
        let count_before = self.subjects.len();
        if !subjects.is_empty() {
            self.merge(clause, subjects, phrases);
        }
        let added = self.subjects.len().saturating_sub(count_before);
        self.spoken_of = if clause.has_verb() && !only_gives_up_place {
            0
        } else {
            self.subjects.len().min(self.spoken_of + added)
        };
    }

    pub fn has_only_spoken_of(&self) -> bool {
        self.spoken_of > 0
    }

    /// Takes out the subjects that were only spoken of, since they turn out to stay.
    pub fn take_spoken_of(&mut self) -> Vec<Subject> {
        let count = std::mem::take(&mut self.spoken_of);
        self.subjects.split_off(self.subjects.len() - count)
    }

    /// With "only", the new subjects take the place of all the earlier ones.
    fn merge(&mut self, clause: &Clause, subjects: Vec<Subject>, phrases: &Phrases<'_>) {
        let earlier = std::mem::take(&mut self.subjects);
        let first_spoken_of = earlier.len() - self.spoken_of;
        let refines = |at: usize, later: &Subject| {
            let pair = Pair {
                earlier: &earlier[at],
                later,
                is_spoken_of: at >= first_spoken_of,
            };
            pair.is_one_subject(clause, phrases)
        };

        for (at, subject) in earlier.iter().enumerate() {
            let is_refined = subjects.iter().any(|later| refines(at, later));
            if !is_refined && !clause.has(&[Role::Only]) {
                self.subjects.push(subject.clone());
            }
        }
        for later in &subjects {
            let refined_ones = (0..earlier.len()).filter(|at| refines(*at, later));
            let merged = Vec::from_iter(refined_ones.map(|at| refined(&earlier[at], later)));
            if merged.is_empty() {
                self.subjects.push(later.clone());
            }
            self.subjects.extend(merged);
        }
    }
}

/// The subjects of two clauses.
struct Pair<'a> {
    earlier: &'a Subject,
    later: &'a Subject,
    /// Whether the earlier one was only spoken of.
    is_spoken_of: bool,
}

impl Pair<'_> {
    /// Whether the later one, which is in `clause`, only says more about the earlier one.
    fn is_one_subject(&self, clause: &Clause, phrases: &Phrases<'_>) -> bool {
        let narrows = clause.has(&[Role::Only]) && phrases.fit_together(self.earlier, self.later);
        let is_placed_before = self.is_spoken_of && gives_place(self.earlier, self.later, phrases);
        let is_placed_after = !clause.has_verb() && gives_place(self.later, self.earlier, phrases);
        let is_part = is_part_of(self.earlier, self.later, self.is_spoken_of);
        narrows || is_part || is_placed_before || is_placed_after
    }
}

/// Whether `later` is a type or a sort that needs `earlier` to say whose, or where.
fn is_part_of(earlier: &Subject, later: &Subject, is_spoken_of: bool) -> bool {
    let says_where = |subject: &Subject| subject.has_group() || !subject.places.is_empty();
    let needs_place = !says_where(later) && (is_spoken_of || !later.types.is_empty());
    needs_place && says_where(earlier) && earlier.types.is_empty()
}

/// Whether `folder` says where `other` is meant, as in "under /var, clean logs".
fn gives_place(folder: &Subject, other: &Subject, phrases: &Phrases<'_>) -> bool {
    let is_anywhere = phrases.is_general(other) || other.is_about_projects(phrases.apps());
    folder.is_only_places() && other.places.is_empty() && is_anywhere
}

/// Returns `earlier` with the conditions of `later`, whose places and types replace its own.
fn refined(earlier: &Subject, later: &Subject) -> Subject {
    let mut both = earlier.clone();
    if !later.places.is_empty() {
        both.places.clear();
    }
    if !later.types.is_empty() {
        both.types.clear();
    }
    both.absorb(later);
    both.drop_needless_sort();
    both
}
