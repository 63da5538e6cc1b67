//! Divides a request into clauses, each of which says that things go or that they stay.

use super::exceptions::{self, Exception};
use super::negation::{drop_auxiliaries, fold_negations};
use super::word::{Role, Token, Word, doubt, has};
use crate::rules::{Doubt, DoubtCause, Facet, Place, Sort};

/// With one of these, what follows "but" is a clause of its own, and no exception.
const CLAUSE_MARKS: [Role; 7] = [
    Role::Only,
    Role::Except,
    Role::ExceptAfter,
    Role::Excluded,
    Role::Look,
    Role::Bulky,
    Role::Show,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stance {
    Go,
    Stay,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Clause {
    pub tokens: Vec<Token>,
    /// What its own verb says, or what it takes from its neighbours. With none, things go.
    pub stance: Option<Stance>,
    /// Whether it has the words of a statement, such as "I" or "is".
    pub is_remark: bool,
    pub exception: Option<Exception>,
    /// The projects that go by one of its words. A clause that keeps also keeps them.
    pub namesakes: Vec<Place>,
}

impl Clause {
    pub fn has(&self, roles: &[Role]) -> bool {
        has(&self.tokens, roles)
    }

    pub fn has_name(&self) -> bool {
        self.tokens.iter().any(Token::is_name)
    }

    pub fn has_quantity(&self) -> bool {
        self.tokens.iter().any(Token::is_quantity)
    }

    pub fn keeps(&self) -> bool {
        self.stance == Some(Stance::Stay)
    }

    /// Whether it has a verb of its own that says "go" or "stay".
    pub fn has_verb(&self) -> bool {
        self.tokens.iter().any(|token| stance_of(token).is_some())
    }

    /// Whether it only goes on with a list, as "pip and uv" does after "keep npm,".
    fn is_bare_list(&self) -> bool {
        let is_listed = |token: &Token| token.is_object() || token.is_any(&[Role::And, Role::Also]);
        self.stance.is_none()
            && !self.is_remark
            && self.has_name()
            && !self.has(&[Role::Rest])
            && self.tokens.iter().all(is_listed)
    }

    /// Divides it into the phrases of a list that pass `test`, and the others.
    pub fn divided_by(&self, test: impl Fn(&[Token]) -> bool) -> (Clause, Clause) {
        let phrases = self.tokens.split_inclusive(|token| token.is(Role::And));
        let (passing, others): (Vec<_>, Vec<_>) = phrases.partition(|phrase| test(phrase));
        let joined = |phrases: Vec<&[Token]>| Clause {
            tokens: phrases.concat(),
            ..self.clone()
        };
        (joined(passing), joined(others))
    }

    pub fn doubt(&self, cause: DoubtCause) -> Doubt {
        doubt(&self.tokens, cause)
    }

    pub fn with_tokens(&self, tokens: Vec<Token>) -> Clause {
        Clause {
            stance: tokens.iter().find_map(stance_of),
            tokens,
            ..self.clone()
        }
    }
}

pub(super) fn stance_of(token: &Token) -> Option<Stance> {
    match token.role()? {
        Role::Clean | Role::Cleaned | Role::ToTrash | Role::Free => Some(Stance::Go),
        Role::Discard | Role::Dropped => Some(Stance::Go),
        Role::Keep | Role::Need | Role::Valued => Some(Stance::Stay),
        _ => None,
    }
}

pub(super) fn clauses_of(tokens: &[Token]) -> Result<Vec<Clause>, Doubt> {
    let mut clauses = Vec::new();
    let mut follows_but = false;
    for stretch in tokens.split_inclusive(|token| token.is_any(&[Role::Break, Role::But])) {
        let mut whole = prepared(stretch)?;
        if follows_but && is_bare_exception(&whole) {
            whole.exception = Some(Exception::default());
            clauses.push(whole);
        } else {
            let (host, excepted) = exceptions::take_out(whole)?;
            clauses.extend(split_by_stance(&host)?);
            clauses.extend(excepted);
        }
        follows_but = has(stretch, &[Role::But]);
    }
    clauses.retain(|clause| !clause.tokens.is_empty());

    join_lists(&mut clauses);
    exceptions::settle(&mut clauses)?;
    Ok(clauses)
}

/// Drops the small words of what lies between two marks, and folds its negations.
fn prepared(stretch: &[Token]) -> Result<Clause, Doubt> {
    let is_remark = has(stretch, &[Role::Chatter, Role::Worry]);
    let small_words = [
        Role::Glue,
        Role::Chatter,
        Role::Worry,
        Role::Break,
        Role::But,
    ];
    let mut tokens = stretch.to_vec();
    tokens.retain(|token| !token.is_any(&small_words));
    settle_by_next_word(&mut tokens)?;
    drop_purpose(&mut tokens);
    tokens.retain(|token| !token.is(Role::For));
    drop_auxiliaries(&mut tokens);
    fold_negations(&mut tokens, is_remark)?;
    tokens.retain(|token| !token.is(Role::Glue));

    if is_warning(stretch) && has(&tokens, &[Role::Clean]) {
        return Err(doubt(&tokens, DoubtCause::GoOrStay));
    }

    let with_other_meaning = stretch.iter().filter(|token| !token.word.is_place());
    let namesakes = with_other_meaning.flat_map(|token| token.namesakes.clone());
    let clause = Clause {
        is_remark,
        namesakes: namesakes.collect(),
        ..Clause::default()
    };
    Ok(clause.with_tokens(tokens))
}

/// Whether it may tell what cleaning a thing would lead to, as "deleting npm is painful" and
/// 「模型删了我就完了」 do.
fn is_warning(stretch: &[Token]) -> bool {
    let Some(verb) = stretch.iter().rposition(|token| token.is(Role::Clean)) else {
        return false;
    };
    let has_name = |tokens: &[Token]| tokens.iter().any(Token::is_name);
    let (before, after) = stretch.split_at(verb);
    let goes_on = has_name(before) && !has_name(after) && has(after, &[Role::Chatter]);
    goes_on || (has_name(stretch) && has(stretch, &[Role::Worry]))
}

/// Reads the words that mean something only before a quantity or a type.
fn settle_by_next_word(tokens: &mut Vec<Token>) -> Result<(), Doubt> {
    for at in 1..tokens.len() {
        match (tokens[at - 1].role(), &tokens[at].word) {
            (Some(Role::Beneath), Word::Size(_) | Word::Days(_)) => {
                tokens[at - 1].word = Word::Role(Role::Under);
            }
            (Some(Role::Portion), Word::Type(_))
            | (Some(Role::Beneath | Role::Under), Word::Role(Role::Percent)) => {
                return Err(doubt(&tokens[at - 1..=at], DoubtCause::Limit));
            }
            _ => {}
        }
    }
    tokens.retain(|token| !token.is_any(&[Role::Beneath, Role::Portion]));
    Ok(())
}

/// Drops what the space is wanted for. "Free 20 GB for a game" is not about games.
fn drop_purpose(tokens: &mut Vec<Token>) {
    let starts_purpose = |at: &usize| {
        let follows_goal = *at > 0 && has(&tokens[..*at], &[Role::Free, Role::Need]);
        let follows_name = tokens[..*at].iter().any(Token::is_name);
        tokens[*at].is(Role::Purpose)
            || (tokens[*at].is(Role::For) && follows_goal && !follows_name)
    };
    if let Some(start) = (0..tokens.len()).find(starts_purpose) {
        let objects = tokens[start + 1..]
            .iter()
            .take_while(|token| token.is_object());
        let purpose = start + 1..start + 1 + objects.count();
        let sizes = tokens[purpose.clone()]
            .iter()
            .filter(|token| !token.is_name());
        let sizes = Vec::from_iter(sizes.cloned());
        tokens.splice(purpose, sizes);
    }
}

/// Whether it is the "pip" of "everything but pip".
fn is_bare_exception(clause: &Clause) -> bool {
    let has_object = clause.tokens.iter().any(|token| token.role().is_none());
    has_object && !clause.has_verb() && !clause.is_remark && !clause.has(&CLAUSE_MARKS)
}

/// Splits wherever a verb that says "go" meets one that says "stay" with no mark between them.
fn split_by_stance(whole: &Clause) -> Result<Vec<Clause>, Doubt> {
    let tokens = &whole.tokens;
    // In "list npm without deleting anything", npm is what is listed, and not what is kept.
    let side_of = |at: usize| {
        let looks = tokens[at].is_any(&[Role::Show, Role::Find, Role::Look]);
        stance_of(&tokens[at]).or(looks.then_some(Stance::Go))
    };
    let verbs = Vec::from_iter((0..tokens.len()).filter(|at| side_of(*at).is_some()));

    if let [verb] = verbs[..] {
        return split_around_keep(whole, verb);
    }

    let mut clauses = Vec::new();
    let mut start = 0;
    for (number, pair) in verbs.windows(2).enumerate() {
        let (left, right) = (pair[0], pair[1]);
        if side_of(left) == side_of(right) {
            continue;
        }
        let end = verbs.get(number + 2).copied().unwrap_or(tokens.len());
        let border = border(
            &tokens[start..left],
            &tokens[left + 1..right],
            &tokens[right..end],
        );
        let border = left + 1 + border.ok_or_else(|| whole.doubt(DoubtCause::GoOrStay))?;
        clauses.push(whole.with_tokens(tokens[start..border].to_vec()));
        start = border;
    }
    clauses.push(whole.with_tokens(tokens[start..].to_vec()));
    Ok(clauses)
}

/// In 「模型只留 llama」 the name before the verb says what the kept one is among.
fn split_around_keep(whole: &Clause, verb: usize) -> Result<Vec<Clause>, Doubt> {
    let (before, after) = whole.tokens.split_at(verb);
    let has_name = |tokens: &[Token]| tokens.iter().any(Token::is_name);
    let is_between_names = after[0].is(Role::Keep) && has_name(before) && has_name(after);
    match before.split_last() {
        _ if !is_between_names => Ok(vec![whole.clone()]),
        Some((last, among)) if last.is(Role::Only) => Ok([among, after]
            .map(|part| whole.with_tokens(part.to_vec()))
            .into()),
        _ => Err(whole.doubt(DoubtCause::GoOrStay)),
    }
}

/// Returns how many of the tokens `between` two verbs belong to the first, if that is clear.
///
/// They go to the verb that has nothing to be about on its other side.
fn border(before: &[Token], between: &[Token], after: &[Token]) -> Option<usize> {
    let has_object = |tokens: &[Token]| tokens.iter().any(Token::is_object);
    let only_position = |role| {
        let mut positions = (0..between.len()).filter(|at| between[*at].is(role));
        positions.next().filter(|_| positions.next().is_none())
    };
    let and_at_end = between.last().is_some_and(|last| last.is(Role::And));
    if !has_object(between) || and_at_end {
        return Some(between.len());
    }
    match (has_object(before), has_object(after)) {
        (false, true) => Some(between.len()),
        (true, false) => Some(0),
        (false, false) => {
            let is_general = between[0].is_any(&[Role::Junk, Role::Disk, Role::Space])
                || between[0].word == Word::Facet(Facet::Sort(Sort::Caches));
            // In 「清理缓存 pip 留着」 the first verb has its object at once.
            let after_general = (is_general && has_object(&between[1..])).then_some(1);
            let at_word = only_position(Role::Rest).or(only_position(Role::And));
            at_word
                .or(after_general
                    .filter(|_| after.first().and_then(stance_of) == Some(Stance::Stay)))
        }
        (true, true) => only_position(Role::Rest),
    }
}

/// Joins each bare list to the clause that it goes on with, or that goes on with it.
///
/// Where it could belong to either, it is kept.
fn join_lists(clauses: &mut Vec<Clause>) {
    for at in (0..clauses.len()).rev() {
        let starts_with_name = |clause: &Clause| clause.tokens.first().is_some_and(Token::is_name);
        let leads_to_keep = clauses.get(at + 1).is_some_and(|next| {
            let is_verb_last = next.keeps() && starts_with_name(next);
            is_verb_last || next.exception.is_some_and(|exception| exception.is_after)
        });
        if clauses[at].is_bare_list() && clauses[at].exception.is_none() && leads_to_keep {
            let next = clauses.remove(at + 1);
            let list = std::mem::replace(&mut clauses[at], next.clone());
            clauses[at].tokens = list.tokens;
            append(&mut clauses[at], next);
            clauses[at].namesakes.extend(list.namesakes);
        }
    }

    let mut at = 1;
    while at < clauses.len() {
        let earlier = &clauses[at - 1];
        let takes_list = earlier.exception.is_some() || (earlier.keeps() && earlier.has_name());
        if takes_list && clauses[at].is_bare_list() && clauses[at].exception.is_none() {
            let list = clauses.remove(at);
            append(&mut clauses[at - 1], list);
        } else {
            at += 1;
        }
    }
}

fn append(clause: &mut Clause, list: Clause) {
    let joint = list.tokens.first().map(|first| Token {
        word: Word::Role(Role::And),
        ..first.clone()
    });
    clause.tokens.extend(joint);
    clause.tokens.extend(list.tokens);
    clause.namesakes.extend(list.namesakes);
}
