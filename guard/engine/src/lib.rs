//! The nine steps, from discovery to the report. It prints nothing and words nothing: see [`Narrator`].

pub mod appraise;
pub mod audit;
pub mod chores;
pub mod commands;
pub mod copies;
mod details;
pub mod discover;
pub mod environment;
mod error;
mod exceptions;
pub mod manifest;
pub mod measure;
mod near;
pub mod plan;
pub mod rules;
pub mod run;
pub mod sandbox;
mod spelling;
mod tally;
mod trash_room;

use std::path::Path;

pub use cleanup_disk as disk;
pub use environment::Environment;
pub use error::{ConfigFault, Error, ManifestFault, RuleFault};
pub use exceptions::checked_exceptions;
pub use near::nearest;
pub use spelling::{SpelledPath, inert, is_deceptive, short_id, shown};

/// Puts the engine's findings into the person's language.
pub trait Narrator {
    /// `rule` is a shipped rule's id or one of [`sandbox::GROUND_CODES`], and `evidence` is where it applies.
    fn describe(&self, rule: &str, evidence: &Path) -> manifest::Description;

    fn describe_rule(&self, rule: &rules::Rule) -> manifest::Description;

    fn explain(&self, cause: &audit::Cause) -> String;

    fn question(&self, question: &run::Question<'_>, session: &audit::Session<'_>) -> run::Prompt;

    /// The text of `report.md`.
    fn report(&self, record: &audit::Record) -> String;

    /// The text of `report.html`. Each name passes through `redacted`.
    fn page(&self, record: &audit::Record, redacted: &dyn Fn(String) -> String) -> String;
}

/// What one command works with.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub environment: &'a Environment,
    /// The rules that come with the program. Measuring never needs them.
    pub shipped: &'a std::sync::LazyLock<rules::Knowledge>,
    pub narrator: &'a dyn Narrator,
    pub control: &'a std::sync::Arc<disk::survey::TaskControl>,
}
