//! Expands `~` and `~user`.

use super::evaluate::BashEvaluator;
use super::state::BashState;
use super::substitute::as_shell_spells;
use super::syntax::{WordPart, bare_text, is_name};
use crate::path::{AbsPath, Os};
use crate::shell::value::{Piece, Value};
use crate::verdict::OpaqueReason;

impl BashEvaluator<'_, '_> {
    /// Expands a `~` at the start of `word`, or after the key in `of=~/x`. Returns the expanded
    /// start, if there is one, and the rest of the word.
    pub fn expand_tilde<'w, 's>(
        &mut self,
        word: &'w [WordPart<'s>],
        state: &BashState,
    ) -> (Option<Value>, &'w [WordPart<'s>]) {
        let Some(at) = word.iter().position(|part| part.is_bare('~')) else {
            return (None, word);
        };
        // Zsh also expands it after something that turns out empty, as in `""~`.
        if at > 0 && word[..at].iter().all(could_be_empty) {
            self.analysis.report_opaque(OpaqueReason::Unsupported);
        }
        let Some(key) = bare_text(&word[..at]) else {
            return (None, word);
        };
        if at > 0 && !key.strip_suffix('=').is_some_and(is_name) {
            return (None, word);
        }

        let slash = word.iter().position(|part| part.is_bare('/'));
        let user_ends = slash.unwrap_or(word.len());
        let own_home = &self.analysis.setting.machine.home;
        let user = bare_text(&word[at + 1..user_ends]);
        if let Some(home) = user.and_then(|user| home_of(&user, own_home)) {
            return (Some(Value::text(&key).then_all(&home)), &word[user_ends..]);
        }

        // To zsh, a user who does not exist is an error.
        self.abort_states.add(state);
        let some_folder = Value::text(&key).then_text("/").then(&Piece::Unknown);
        (Some(some_folder), after_history_mark(&word[at + 1..]))
    }
}

/// Whether `word` has a `~` after its start. In an assignment, whether that is expanded depends on
/// the shell and on what comes before it.
pub fn has_inner_tilde(word: &[WordPart<'_>]) -> bool {
    word.iter().skip(1).any(|part| part.is_bare('~'))
}

fn could_be_empty(part: &WordPart<'_>) -> bool {
    match part {
        WordPart::Bare(_) => false,
        WordPart::Quoted(text) => text.is_empty(),
        WordPart::Expansion { .. } => true,
    }
}

/// The home of `user`, if it is known. An empty name means the person's own.
fn home_of(user: &str, own_home: &AbsPath) -> Option<Value> {
    if user.is_empty()
        || own_home
            .name()
            .is_some_and(|name| name.spelled == user.as_bytes())
    {
        Some(as_shell_spells(own_home))
    } else if user == "root" && own_home.os() == Os::Linux {
        Some(Value::text("/root"))
    } else {
        None
    }
}

/// Skips the mark in `~+`, `~-` or `~2`, which names a folder that the shell has been in. Zsh reads
/// it even when it is quoted.
fn after_history_mark<'w, 's>(parts: &'w [WordPart<'s>]) -> &'w [WordPart<'s>] {
    let length = parts
        .iter()
        .take_while(|part| {
            matches!(
                part,
                WordPart::Bare('+' | '-' | '0'..='9') | WordPart::Quoted(_)
            )
        })
        .count();
    &parts[length..]
}
