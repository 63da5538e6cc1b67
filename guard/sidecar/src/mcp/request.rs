//! A call as the client made it, and the checks of its arguments before any work starts.

use cleanup_engine::nearest;
use serde_json::{Map, Value};

use super::catalog;
use crate::words::{Diagnostic, Lang, quoted, say};

/// An error echoes at most this many characters of a name.
const LONGEST_NAME_SHOWN: usize = 80;
/// Gemini CLI adds this argument to every tool, to put the model's calls in order, and passes it on
/// to the tool.
const ADDED_BY_HOST: &str = "wait_for_previous";

/// A call of one tool, as the client made it.
#[derive(Clone, PartialEq)]
pub struct ToolRequest {
    pub tool: String,
    pub arguments: Map<String, Value>,
}

impl ToolRequest {
    /// The language that the `lang` argument asks for.
    pub fn asked_lang(&self) -> Option<Lang> {
        Lang::from_tag(self.arguments.get("lang")?.as_str()?)
    }

    /// Refuses an argument that the tool does not have, since ignoring a misspelt filter would
    /// widen the call.
    pub fn refuse_unknown_arguments(&self, lang: Lang) -> Result<(), Diagnostic> {
        let known = catalog::argument_names(&self.tool);
        let mut names = self.arguments.keys();
        let Some(unknown) = names.find(|name| !known.contains(name) && *name != ADDED_BY_HOST)
        else {
            return Ok(());
        };

        let unknown: String = unknown.chars().take(LONGEST_NAME_SHOWN).collect();
        let error = say!(
            lang,
            "error-argument",
            tool = &self.tool,
            name = quoted(&unknown)
        );
        let hint = match nearest(&unknown, known.iter().map(String::as_str)) {
            Some(near) => say!(lang, "hint-near", name = quoted(near)),
            None => {
                let names = lang.list(known.iter().map(|name| quoted(name)));
                say!(lang, "hint-arguments", names = names)
            }
        };
        Err(Diagnostic::new(error, hint))
    }

    /// Drops each argument that is `null`. Many models write that for one they mean to leave out.
    pub fn drop_null_arguments(&mut self) {
        self.arguments.retain(|_, value| !value.is_null());
    }
}
