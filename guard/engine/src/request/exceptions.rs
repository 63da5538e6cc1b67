//! Reads "except pip", "not pip" and 「pip 除外」, which say the opposite of the clause that they are in.

use super::clauses::{Clause, Stance, stance_of};
use super::word::{Role, Token};
use crate::rules::{Doubt, DoubtCause};

const BEFORE: [Role; 2] = [Role::Except, Role::Excluded];
/// These end an exception, as 「都」 does in 「除了微信都清理」.
const ENDS: [Role; 7] = [
    Role::Clean,
    Role::Free,
    Role::Keep,
    Role::Each,
    Role::Rest,
    Role::Also,
    Role::ExceptAfter,
];

/// How a clause is an exception.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Exception {
    /// Whether its word follows the names, as 「除外」 does.
    pub is_after: bool,
    /// Whether it is an exception to the clause after it, since its sentence starts with it.
    pub leads: bool,
}

/// Returns what is left of `whole`, and its exceptions.
pub(super) fn take_out(whole: Clause) -> Result<(Clause, Vec<Clause>), Doubt> {
    let mut tokens = whole.tokens.clone();
    let mut exceptions = Vec::new();
    let mut add = |tokens: Vec<Token>, is_after, leads| {
        exceptions.push(Clause {
            exception: Some(Exception { is_after, leads }),
            ..whole.with_tokens(tokens)
        });
    };

    while let Some(start) = tokens.iter().position(|token| token.is_any(&BEFORE)) {
        let word = tokens.remove(start);
        let body: Vec<Token> = tokens.drain(start..end_of(&tokens, start)).collect();
        let next = tokens.get(start);
        if next.is_some_and(|next| next.is(Role::ExceptAfter)) {
            tokens.remove(start);
        } else if body.is_empty() && !next.is_some_and(|next| next.is(Role::Keep)) {
            return Err(whole.with_tokens(vec![word]).doubt(DoubtCause::GoOrStay));
        }
        add(body, false, start == 0 && tokens.is_empty());
    }

    while let Some(end) = tokens.iter().position(|token| token.is(Role::ExceptAfter)) {
        let verb = tokens[..end]
            .iter()
            .rposition(|token| stance_of(token).is_some());
        let start = verb.map_or(0, |verb| verb + 1);
        let mut body: Vec<Token> = tokens.drain(start..=end).collect();
        body.pop();
        // In 「清理浏览器 Chrome 除外」 nothing says where the exception starts.
        let names = body.iter().filter(|token| token.is_name()).count();
        let runs_on = verb.is_some() && start == tokens.len() && names > 1;
        if body.is_empty() || runs_on {
            return Err(whole.doubt(DoubtCause::GoOrStay));
        }
        add(body, true, false);
    }
    Ok((whole.with_tokens(tokens), exceptions))
}

fn end_of(tokens: &[Token], start: usize) -> usize {
    let ends = |at: &usize| {
        let follows_name = *at > start && tokens[at - 1].is_name();
        let token = &tokens[*at];
        token.is_any(&ENDS) || token.is_any(&BEFORE) || (token.is(Role::All) && follows_name)
    };
    (start..tokens.len()).find(ends).unwrap_or(tokens.len())
}

/// Gives each exception the stance that is opposite to its host's.
pub(super) fn settle(clauses: &mut Vec<Clause>) -> Result<(), Doubt> {
    let mut spent = Vec::new();
    for at in 0..clauses.len() {
        if clauses[at].exception.is_none() {
            continue;
        }
        let host = host_of(clauses, at);
        let exception = &clauses[at];
        let stance = match host.map(|host| (host, &clauses[host])) {
            // 「除了 npm，pip 也清」 adds to a list.
            Some((_, host)) if host.has(&[Role::Also]) && host.has_name() => None,
            // "Keep everything except npm" cleans npm, and says nothing else.
            Some((index, host)) if host.keeps() && !host.has_name() => {
                spent.push(index);
                Some(Stance::Go)
            }
            Some((_, host)) if host.keeps() => None,
            _ if exception.stance == Some(Stance::Go) => None,
            _ => Some(Stance::Stay),
        };
        let stance = stance.ok_or_else(|| exception.doubt(DoubtCause::GoOrStay))?;
        clauses[at].stance = Some(stance);
    }

    spent.dedup();
    for index in spent.into_iter().rev() {
        clauses.remove(index);
    }
    Ok(())
}

/// Finds the nearest clause with a verb. For an exception that leads, a later one comes first.
fn host_of(clauses: &[Clause], at: usize) -> Option<usize> {
    let is_host = |index: &usize| clauses[*index].exception.is_none() && clauses[*index].has_verb();
    let earlier = (0..at).rev().find(is_host);
    let later = (at + 1..clauses.len()).find(is_host);
    let leads = clauses[at]
        .exception
        .is_some_and(|exception| exception.leads);
    let is_taken_up = |later: &usize| clauses[*later].has(&[Role::Rest, Role::Each, Role::All]);
    later
        .filter(|later| leads && is_taken_up(later) && !clauses[*later].keeps())
        .or(earlier)
        .or(later)
}
