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

/// Notes the limits of `clause` in `focus`. It returns whether they are all that the clause keeps,
/// as in "keep the last week of logs".
pub(super) fn note_limits(clause: &Clause, focus: &mut Focus) -> Result<bool, Doubt> {
    let mut is_limited = false;
    for (at, token) in clause.tokens.iter().enumerate() {
        let quantity = Quantity { clause, at };
        let noted = match token.word {
            Word::Size(bytes) => quantity.note_size(bytes, focus),
            Word::Days(days) => quantity.note_days(days, focus),
            Word::Drive(_) if clause.keeps() => None,
            Word::Drive(letter) => set_once(&mut focus.drive, letter),
            _ => continue,
        };
        is_limited |= noted.ok_or_else(|| clause.doubt(DoubtCause::Limit))?;
    }
    check_nothing_dangles(clause)?;

    let is_about_drive = focus.drive.is_some() || clause.has(&[Role::Full, Role::Disk]);
    focus.is_about_volume |= is_about_drive;
    Ok(is_limited && clause.keeps())
}

/// "Recent files" and "yesterday's videos" select by a time that is not given.
fn check_nothing_dangles(clause: &Clause) -> Result<(), Doubt> {
    let has_object = clause.has_name() || clause.has(&[Role::Files, Role::All]);
    let selects = has_object || clause.has_verb() || clause.exception.is_some();

    let compares = clause.has(&OVER) || clause.has(&UNDER) || clause.has(&[Role::Older]);
    let is_recent = clause.has(&[Role::Newer, Role::Used, Role::Changed]);
    let lacks_quantity = (compares || is_recent) && !clause.has_quantity();
    let is_dated = clause.has(&[Role::Moment]) && (has_object != clause.keeps());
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

/// Returns `None` if another value was given already.
fn set_once<T: PartialEq>(slot: &mut Option<T>, value: T) -> Option<bool> {
    if slot.as_ref().is_some_and(|earlier| *earlier != value) {
        return None;
    }
    *slot = Some(value);
    Some(true)
}

/// The methods that note it return whether it is a limit, or `None` if that is not clear.
impl Quantity<'_> {
    /// Whether the token `distance` places before it has one of `roles`.
    fn follows(&self, distance: usize, roles: &[Role]) -> bool {
        let at = self.at.checked_sub(distance);
        at.is_some_and(|at| self.clause.tokens[at].is_any(roles))
    }

    fn precedes(&self, roles: &[Role]) -> bool {
        let next = self.clause.tokens.get(self.at + 1);
        next.is_some_and(|next| next.is_any(roles))
    }

    fn is_over(&self) -> bool {
        self.follows(1, &[Role::Over]) || self.precedes(&[Role::OverAfter])
    }

    fn is_under(&self) -> bool {
        self.follows(1, &[Role::Under]) || self.precedes(&[Role::UnderAfter])
    }

    /// Whether its clause says nothing about what should happen.
    fn is_in_remark(&self) -> bool {
        let clause = self.clause;
        clause.is_remark && !clause.has_name() && !clause.has_verb() && clause.exception.is_none()
    }

    fn note_size(&self, bytes: u64, focus: &mut Focus) -> Option<bool> {
        let clause = self.clause;
        if clause.keeps() {
            return set_once(&mut focus.min_bytes, bytes).filter(|_| self.is_under());
        }

        let before = &clause.tokens[..self.at];
        let since_free = before.iter().rposition(|token| token.is(Role::Free));
        let is_goal = since_free.is_some_and(|free| !before[free..].iter().any(Token::is_name));
        if is_goal && !self.is_under() {
            return set_once(&mut focus.goal_bytes, bytes);
        }

        let is_left = clause.has(&[Role::Left]) || self.precedes(&[Role::Free]);
        let is_complaint = self.follows(1, &[Role::Bulky])
            || (clause.has(&[Role::Bulky, Role::Full]) && !clause.has_verb());
        // "npm is 5 GB" tells its size.
        let is_told = clause.is_remark && !clause.has_verb() && !self.is_over();
        if is_left || is_complaint || is_told || self.precedes(&[Role::Disk]) {
            focus.is_about_volume |= is_left;
            return Some(false);
        }
        if self.is_over() {
            return set_once(&mut focus.min_bytes, bytes);
        }

        let is_type = |token: &Token| matches!(token.word, Word::Type(_)) || token.is(Role::Files);
        let is_amount = self.follows(1, &[Role::Clean]) && !clause.tokens.iter().any(is_type);
        let is_alone = !clause.has_name() && !clause.has(&[Role::Files]);
        set_once(&mut focus.goal_bytes, bytes)
            .filter(|_| (is_amount || is_alone) && !self.is_under())
    }

    fn note_days(&self, days: u32, focus: &mut Focus) -> Option<bool> {
        let clause = self.clause;
        let is_idle = clause.has(&IDLE);
        let is_older = self.is_over() || clause.has(&[Role::Older, Role::Old]);
        let is_newer = self.is_under() || clause.has(&[Role::Newer]);
        let is_in_use = clause.has(&[Role::Used, Role::Changed]);

        let spares_newer = if clause.keeps() {
            let is_span = !clause.has_name() && !clause.is_remark;
            // "Less than a week old" has the word "old" in it.
            let is_young = self.is_under() || (!is_older && (is_newer || is_in_use || is_span));
            is_young && !is_idle
        } else {
            // "Last used over a year ago" has the word "last" in it.
            let is_long_ago = is_older && (!is_newer || (is_in_use && self.is_over()));
            is_idle || (is_long_ago && !self.is_under() && (!is_in_use || self.is_over()))
        };
        if self.is_in_remark() && !is_idle && !is_older {
            return Some(false);
        }
        focus.is_unused |= clause.has(&[Role::Unused, Role::Discard, Role::Used, Role::Need]);
        set_once(&mut focus.older_than_days, days).filter(|_| spares_newer)
    }
}
