//! The step that follows a result, spelled out, since a small model otherwise describes a call, or repeats one.

use serde_json::{Value, json};

use crate::words::{Lang, say};

/// `asked` is the call's own `lang`, which the next call must repeat for the questions to be in it.
pub fn step(command: &str, result: &Value, lang: Lang, asked: Option<Lang>) -> Option<String> {
    let written = |mut arguments: Value| {
        if let Some(asked) = asked {
            arguments["lang"] = json!(asked);
        }
        arguments.to_string()
    };
    match command {
        "discover" if result["onlyLooking"] == true => Some(say!(lang, "next-only-tell")),
        "discover" => {
            let id = result["suggested"]["id"].as_str()?;
            Some(say!(
                lang,
                "next-plan",
                arguments = written(json!({ "ids": [id] }))
            ))
        }
        "plan" if result["items"][0].is_object() => Some(say!(
            lang,
            "next-apply",
            arguments = written(json!({ "session": result["session"] }))
        )),
        "plan" => Some(say!(lang, "next-nothing-planned")),
        "apply" | "report" if result["state"] == "applied" => Some(say!(lang, "next-answer")),
        _ => None,
    }
}
