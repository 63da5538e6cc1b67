//! The skills as prompts, for a client that loads no skills of its own.

use rmcp::model::{GetPromptResult, Prompt, PromptMessage, Role};

use crate::skills;

pub fn all() -> Vec<Prompt> {
    skills::all()
        .map(|skill| Prompt::new(skill.field("name"), Some(skill.field("description")), None))
        .collect()
}

pub fn named(name: &str) -> Option<GetPromptResult> {
    let message = PromptMessage::new_text(Role::User, skills::named(name)?.body());
    Some(GetPromptResult::new(vec![message]))
}
