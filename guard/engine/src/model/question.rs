//! The questions that a person can be asked about a run.

use super::Item;

/// A question, with the items that it is about. Each item holds only the targets in question.
#[derive(Clone, Copy)]
pub enum Question<'a> {
    /// The manifest is larger than the configured limits.
    OverLimits(&'a [&'a Item]),
    /// All the L1 items are asked about at once.
    Regenerating(&'a [&'a Item]),
    /// The items of one L2 rule are asked about at once.
    WithConsequence(&'a [&'a Item]),
    /// Each L3 item has a question of its own.
    OwnData(&'a Item),
    /// Whatever will not go to a trash gets this further question.
    Permanent(&'a [&'a Item]),
    /// A run ends by offering to free the caches that it has just put in the trash.
    FreeNow(&'a [&'a Item]),
    Purge(&'a [&'a Item]),
    Restore(&'a [&'a Item]),
}

/// A question in the person's language.
pub struct Prompt {
    pub text: String,
    /// The same question with every file named, when `text` names only the largest.
    pub unabridged: Option<String>,
    pub is_irreversible: bool,
}

impl<'a> Question<'a> {
    pub fn items(&self) -> &[&'a Item] {
        match self {
            Question::OwnData(item) => std::slice::from_ref(item),
            Question::OverLimits(items)
            | Question::Regenerating(items)
            | Question::WithConsequence(items)
            | Question::Permanent(items)
            | Question::FreeNow(items)
            | Question::Purge(items)
            | Question::Restore(items) => items,
        }
    }

    pub fn is_irreversible(&self) -> bool {
        match self {
            Question::Permanent(_) | Question::FreeNow(_) | Question::Purge(_) => true,
            Question::OverLimits(_)
            | Question::Regenerating(_)
            | Question::WithConsequence(_)
            | Question::OwnData(_)
            | Question::Restore(_) => false,
        }
    }
}
