//! The tools as a client lists them, described by the command line's help unless a model needs other words.

use rmcp::model::{Tool, ToolAnnotations};
use serde_json::{Map, Value, json};

use super::MORE;
use super::results::Results;
use crate::tools::{Effect, TOOLS, by_tool_name};
use crate::words::{Lang, say};

pub fn tools(lang: Lang) -> Vec<Tool> {
    let commands = TOOLS
        .iter()
        .filter(|tool| tool.is_for_models)
        .map(|tool| (tool.name, tool.effect));
    let results = Results::load();
    let tool = |(command, effect)| {
        let asks = matches!(effect, Effect::Restores | Effect::Removes);
        let result = results.schema(if asks { "report" } else { command });
        describe(lang, command, effect).with_raw_output_schema(result.into())
    };
    commands
        .chain([(MORE.trim_start_matches("clean_"), Effect::Reads)])
        .map(tool)
        .collect()
}

/// The schema of a tool's arguments, with the `lang` that every tool takes.
fn arguments_of(tool: &str) -> Value {
    let mut schema = match by_tool_name(tool) {
        Some(entry) => (entry.schema)().to_value(),
        None => json!({ "properties": { "cursor": { "type": "string" } }, "required": ["cursor"] }),
    };
    schema["properties"]["lang"] = json!({ "type": "string", "enum": ["zh", "en"] });
    schema
}

pub fn argument_names(tool: &str) -> Vec<String> {
    arguments_of(tool)["properties"]
        .as_object()
        .into_iter()
        .flat_map(Map::keys)
        .cloned()
        .collect()
}

fn describe(lang: Lang, command: &str, effect: Effect) -> Tool {
    let generated = arguments_of(&format!("clean_{command}"));
    let mut properties = generated["properties"]
        .as_object()
        .cloned()
        .unwrap_or_default();
    // Model providers accept only a small part of JSON Schema, so only that part is kept.
    for (name, property) in &mut properties {
        let kind = property["type"].get(0).unwrap_or(&property["type"]);
        let help = lang.help_for_model(&format!("{command}-{name}"));
        let mut plain = json!({ "type": kind, "description": help.unwrap_or_else(|| lang.argument_help(command, name)) });
        for key in ["items", "enum"]
            .into_iter()
            .filter(|key| !property[key].is_null())
        {
            plain[key] = property[key].clone();
        }
        *property = plain;
    }
    let required = generated.get("required").cloned().unwrap_or(json!([]));
    let schema = [
        ("type", json!("object")),
        ("properties", properties.into()),
        ("required", required),
    ];
    let schema: Map<_, _> = schema
        .into_iter()
        .map(|(key, value)| (key.to_owned(), value))
        .collect();
    let hints = ToolAnnotations::new()
        .read_only(effect == Effect::Reads)
        .destructive(effect == Effect::Removes)
        .open_world(false);
    let help = lang
        .help_for_model(command)
        .unwrap_or_else(|| say!(lang, format!("help-{command}")));
    Tool::new(format!("clean_{command}"), help, schema).annotate(hints)
}
