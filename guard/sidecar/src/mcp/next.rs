//! Spells out the step that follows a result. Without it, a small model tends to describe a call
//! instead of making it, or to repeat one.

use serde_json::{Value, json};

use crate::output::NextStep;
use crate::words::{Lang, say};

/// The instruction for `step`. `asked` is the `lang` argument of the call that led to it, which the
/// next call has to repeat so that the questions are in that language.
pub fn instruction(step: &NextStep, lang: Lang, asked: Option<Lang>) -> String {
    match step {
        NextStep::OnlyTell => say!(lang, "next-only-tell"),
        NextStep::Plan { id } => {
            let arguments = with_lang(json!({ "ids": [id] }), asked);
            say!(lang, "next-plan", arguments = arguments)
        }
        NextStep::Apply { session } => {
            let arguments = with_lang(json!({ "session": session }), asked);
            say!(lang, "next-apply", arguments = arguments)
        }
        NextStep::NothingPlanned => say!(lang, "next-nothing-planned"),
        NextStep::Answer => say!(lang, "next-answer"),
    }
}

fn with_lang(mut arguments: Value, asked: Option<Lang>) -> String {
    if let Some(asked) = asked {
        arguments["lang"] = asked.tag().into();
    }
    arguments.to_string()
}
