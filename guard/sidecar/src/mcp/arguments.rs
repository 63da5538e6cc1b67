//! Refuses an argument that a tool does not have. Ignoring a misspelt filter would widen the call.

use cleanup_engine::nearest;
use serde_json::{Map, Value};

use super::catalog;
use crate::words::{Diagnostic, Lang, quoted, say};

/// In characters. An error does not echo more of a name than this.
const LONGEST_NAME_SHOWN: usize = 80;
/// Gemini CLI adds this argument to every tool, to put the model's calls in order, and passes it on to the tool.
const ADDED_BY_HOST: &str = "wait_for_previous";

pub fn refuse_unknown(
    tool: &str,
    arguments: &Map<String, Value>,
    lang: Lang,
) -> Result<(), Diagnostic> {
    let known = catalog::argument_names(tool);
    let is_unknown = |name: &&String| !known.contains(name) && *name != ADDED_BY_HOST;
    let Some(unknown) = arguments.keys().find(is_unknown) else {
        return Ok(());
    };
    let unknown: String = unknown.chars().take(LONGEST_NAME_SHOWN).collect();
    let hint = match nearest(&unknown, known.iter().map(String::as_str)) {
        Some(near) => say!(lang, "hint-near", name = quoted(near)),
        None => say!(
            lang,
            "hint-arguments",
            names = lang.list(known.iter().map(|name| quoted(name)))
        ),
    };
    Err(Diagnostic::new(
        say!(lang, "error-argument", tool = tool, name = quoted(&unknown)),
        hint,
    ))
}
