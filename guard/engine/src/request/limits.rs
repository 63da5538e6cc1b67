//! Tells what each size and length of time in a clause is for: a limit, a goal, or only a remark.

use super::clauses::Clause;
use super::word::{Role, Token, Word};
use crate::rules::{Doubt, DoubtCause, Focus};

/// With one of these, a length of time is how long a thing has lain idle.
const IDLE: [Role; 4] = [Role::Idle, Role::Unused, Role::Discard, Role::Dropped];
const OVER: [Role; 2] = [Role::Over, Role::OverAfter];
const UNDER: [Role; 2] = [Role::Under, Role::UnderAfter];

/// A size or a length of time, in its clause.
struct Quantity<'a> {
    clause: &'a Clause,
    at: usize,
}

/// What a quantity is for.
enum Use {
    MinBytes(u64),
    Goal(u64),
    Age(u32),
    /// It says how much room is left.
    Left,
    /// It only tells something, as in "my 256 GB disk".
    Remark,
}

/// Notes the limits of `clause` in `focus`.
pub(super) fn note_limits(clause: &Clause, focus: &mut Focus) -> Result<(), Doubt> {
    let unclear = || clause.doubt(DoubtCause::Limit);
    for (at, token) in clause.tokens.iter().enumerate() {
        let quantity = Quantity { clause, at };
        let is_noted = match token.word {
            Word::Size(bytes) => note(quantity.use_of_size(bytes).ok_or_else(unclear)?, focus),
            Word::Days(days) => {
                focus.is_unused |=
                    clause.has(&[Role::Unused, Role::Discard, Role::Used, Role::Need]);
                note(quantity.use_of_days(days).ok_or_else(unclear)?, focus)
            }
            Word::Drive(letter) => !clause.keeps() && set_once(&mut focus.drive, letter),
            // "95% full" is a remark, and "delete 50%" is no choice.
            Word::Role(Role::Percent) => {
                clause.has(&[Role::Full]) || !(clause.has_verb() || clause.has_name())
            }
            _ => true,
        };
        if !is_noted {
            return Err(unclear());
        }
    }
    check_nothing_dangles(clause)?;

    let is_about_drive = focus.drive.is_some() || clause.has(&[Role::Full, Role::Disk]);
    focus.is_about_volume |= is_about_drive;
    Ok(())
}

/// "Recent files" and "yesterday's videos" select by a time that is not given.
fn check_nothing_dangles(clause: &Clause) -> Result<(), Doubt> {
    let has_object = clause.has_name() || clause.has(&[Role::Files, Role::All]);
    let selects = has_object || clause.has_verb() || clause.exception.is_some();

    let compares = clause.has(&OVER) || clause.has(&UNDER) || clause.has(&[Role::Older]);
    let is_recent = clause.has(&[Role::Newer, Role::Used, Role::Changed]);
    let lacks_quantity = (compares || is_recent) && !clause.has_quantity();
    let is_dated = clause.has(&[Role::Moment, Role::JustNow]) && (has_object != clause.keeps());
    // What is kept for being old, large or idle cannot be told from what is not.
    let keeps_by_adjective = clause.keeps()
        && clause.has(&[Role::Old, Role::Large, Role::Unused])
        && !clause.has_quantity();
    let is_needed_lately = clause.keeps() && clause.has_name() && clause.has(&[Role::Need]);

    if selects && !is_needed_lately && (lacks_quantity || is_dated || keeps_by_adjective) {
        return Err(clause.doubt(DoubtCause::Limit));
    }
    Ok(())
}

/// Returns false if the request has another such limit already.
fn note(purpose: Use, focus: &mut Focus) -> bool {
    focus.is_about_volume |= matches!(purpose, Use::Left);
    match purpose {
        Use::MinBytes(bytes) => set_once(&mut focus.min_bytes, bytes),
        Use::Goal(bytes) => set_once(&mut focus.goal_bytes, bytes),
        Use::Age(days) => set_once(&mut focus.older_than_days, days),
        Use::Left | Use::Remark => true,
    }
}

fn set_once<T: Copy + PartialEq>(slot: &mut Option<T>, value: T) -> bool {
    *slot.get_or_insert(value) == value
}

impl Quantity<'_> {
    fn follows(&self, roles: &[Role]) -> bool {
        let previous = self.clause.tokens[..self.at].last();
        previous.is_some_and(|previous| previous.is_any(roles))
    }

    fn precedes(&self, roles: &[Role]) -> bool {
        let next = self.clause.tokens.get(self.at + 1);
        next.is_some_and(|next| next.is_any(roles))
    }

    fn is_over(&self) -> bool {
        self.follows(&[Role::Over]) || self.precedes(&[Role::OverAfter])
    }

    fn is_under(&self) -> bool {
        self.follows(&[Role::Under]) || self.precedes(&[Role::UnderAfter])
    }

    /// Whether its clause says nothing about what should happen.
    fn is_in_remark(&self) -> bool {
        let clause = self.clause;
        clause.is_remark && !clause.has_name() && !clause.has_verb() && clause.exception.is_none()
    }

    /// Returns `None` if its use is not clear.
    fn use_of_size(&self, bytes: u64) -> Option<Use> {
        let clause = self.clause;
        if clause.keeps() {
            self.is_under().then_some(Use::MinBytes(bytes))
        } else if self.is_to_be_freed() {
            Some(Use::Goal(bytes))
        } else if clause.has(&[Role::Left]) || self.precedes(&[Role::Free]) {
            Some(Use::Left)
        } else if self.only_tells_size() {
            Some(Use::Remark)
        } else if self.is_over() {
            Some(Use::MinBytes(bytes))
        } else {
            self.is_amount().then_some(Use::Goal(bytes))
        }
    }

    /// Whether it follows "free", with no name between.
    fn is_to_be_freed(&self) -> bool {
        let before = self.clause.tokens[..self.at].iter().rev();
        let mut since_name = before.take_while(|token| !token.is_name());
        since_name.any(|token| token.is(Role::Free)) && !self.is_under()
    }

    /// Whether it is as in "Docker takes 40 GB", "npm is 5 GB" or "my 256 GB disk".
    fn only_tells_size(&self) -> bool {
        let clause = self.clause;
        let is_statement =
            clause.has(&[Role::Bulky, Role::Full]) || (clause.is_remark && !self.is_over());
        self.follows(&[Role::Bulky])
            || self.precedes(&[Role::Disk])
            || (is_statement && !clause.has_verb())
    }

    /// Whether it is as in "clean 5 GB of caches", and not the size of one file.
    fn is_amount(&self) -> bool {
        let clause = self.clause;
        let is_of_files =
            |token: &Token| matches!(token.word, Word::Type(_)) || token.is(Role::Files);
        let is_placed = self.follows(&[Role::Clean]) || !clause.has_name();
        is_placed && !clause.tokens.iter().any(is_of_files) && !self.is_under()
    }

    /// Returns `None` unless it spares what is newer, or is only a remark.
    fn use_of_days(&self, days: u32) -> Option<Use> {
        if self.is_in_remark() && !self.clause.has(&IDLE) && !self.says_older() {
            return Some(Use::Remark);
        }
        let spares_newer = if self.clause.keeps() {
            self.keeps_newer()
        } else {
            self.asks_for_older()
        };
        spares_newer.then_some(Use::Age(days))
    }

    fn says_older(&self) -> bool {
        self.is_over() || self.clause.has(&[Role::Older, Role::Old])
    }

    fn keeps_newer(&self) -> bool {
        let clause = self.clause;
        let is_bare = !clause.has_name() && !clause.is_remark;
        let is_recent = is_bare || clause.has(&[Role::Newer, Role::Used, Role::Changed]);
        // "Less than a week old" has the word "old" in it.
        let is_young = self.is_under() || (is_recent && !self.says_older());
        is_young && !clause.has(&IDLE)
    }

    fn asks_for_older(&self) -> bool {
        let clause = self.clause;
        if clause.has(&IDLE) {
            true
        } else if clause.has(&[Role::Used, Role::Changed]) {
            // "Last used over a year ago" is idle, and "used a week ago" is not.
            self.is_over()
        } else {
            self.says_older() && !self.is_under() && !clause.has(&[Role::Newer])
        }
    }
}
