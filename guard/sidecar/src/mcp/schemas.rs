//! The tools' schemas: derived from their types by schemars, then reduced to a plain subset.
//!
//! Model providers accept only a small part of JSON Schema, and every keyword costs tokens.

use schemars::generate::SchemaSettings;
use schemars::{Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

use super::pages::PageFields;

/// How many levels of objects have their fields listed: the result itself, and its rows.
const LEVELS_DESCRIBED: usize = 2;

/// Derives the schema of one type.
pub type DeriveSchema = fn(SchemaGenerator) -> Schema;

type JsonObject = Map<String, Value>;

/// The names of a tool's arguments.
pub fn argument_names(derive: DeriveSchema) -> Vec<String> {
    properties(&derive_input(derive))
        .map(|(name, _)| name.clone())
        .collect()
}

/// The schema of a tool's arguments. `describe` gives the help for an argument's name.
pub fn input(derive: DeriveSchema, describe: impl Fn(&str) -> String) -> JsonObject {
    let schema = derive_input(derive);
    let mut arguments = JsonObject::new();
    for (name, argument) in properties(&schema) {
        // An optional argument is listed with its own type alone, without `null`.
        let mut plain = json!({ "type": types(argument).first(), "description": describe(name) });
        for keyword in ["items", "enum"] {
            if let Some(value) = argument.get(keyword) {
                plain[keyword] = value.clone();
            }
        }
        arguments.insert(name.clone(), plain);
    }
    object_schema(arguments, &schema)
}

/// The schema of a tool's result, with the fields that the server may add to any result.
pub fn output(derive: DeriveSchema) -> JsonObject {
    let schema = derive_output(derive);
    let added = derive_output(SchemaGenerator::into_root_schema_for::<PageFields>);

    let mut fields = plain_fields(&schema, LEVELS_DESCRIBED);
    fields.extend(plain_fields(&added, LEVELS_DESCRIBED));
    object_schema(fields, &schema)
}

/// Derives a schema of arguments, and adds the `lang` that every tool takes.
fn derive_input(derive: DeriveSchema) -> Value {
    let mut schema = derive(inlining_settings().into_generator()).to_value();
    schema["properties"]["lang"] = json!({ "type": "string", "enum": ["zh", "en"] });
    schema
}

fn derive_output(derive: DeriveSchema) -> Value {
    derive(inlining_settings().for_serialize().into_generator()).to_value()
}

fn inlining_settings() -> SchemaSettings {
    SchemaSettings::default().with(|settings| settings.inline_subschemas = true)
}

/// The schema of an object with these fields, which requires the same ones as `derived`.
fn object_schema(fields: JsonObject, derived: &Value) -> JsonObject {
    JsonObject::from_iter([
        ("type".into(), "object".into()),
        ("properties".into(), fields.into()),
        ("required".into(), required(derived).into()),
    ])
}

/// The plain schema of each field of an object, or of any variant of an enum.
fn plain_fields(schema: &Value, levels: usize) -> JsonObject {
    let mut fields = JsonObject::new();
    for variant in variants(schema) {
        let required = required(variant);
        for (name, field) in properties(variant) {
            // A field that may be absent is left out when it has no value, and so is never null.
            let may_be_null = required.contains(&name.as_str());
            let field = plain(field, may_be_null, levels - 1);
            match fields.get(name) {
                // Where the variants disagree about a field, it may be anything.
                Some(other) if *other != field => fields[name] = json!({}),
                _ => _ = fields.insert(name.clone(), field),
            }
        }
    }
    fields
}

/// Keeps only the keywords `type`, `items` and `properties`, the last for `levels` levels of
/// objects. The result allows every value that `schema` allows, apart from null if that is barred.
fn plain(schema: &Value, may_be_null: bool, levels: usize) -> Value {
    let mut types = types(schema);
    if !may_be_null {
        types.retain(|name| *name != "null");
    }
    let mut plain_schema = match types[..] {
        [] => return json!({}),
        [only] => json!({ "type": only }),
        _ => json!({ "type": types }),
    };

    if let Some(row) = schema.get("items").filter(|row| row.is_object()) {
        plain_schema["items"] = plain(row, true, levels);
    }
    if levels > 0 {
        let fields = plain_fields(schema, levels);
        if !fields.is_empty() {
            plain_schema["properties"] = fields.into();
        }
    }
    plain_schema
}

/// The alternatives of an enum's schema. Any other schema is its own only alternative.
fn variants(schema: &Value) -> Vec<&Value> {
    let alternatives = schema.get("oneOf").or(schema.get("anyOf"));
    match (schema.get("type"), alternatives) {
        (None, Some(Value::Array(alternatives))) => {
            alternatives.iter().flat_map(variants).collect()
        }
        _ => vec![schema],
    }
}

/// The JSON types that a schema allows, each once.
fn types(schema: &Value) -> Vec<&str> {
    let mut types = Vec::new();
    for name in variants(schema)
        .into_iter()
        .flat_map(|variant| strings(&variant["type"]))
    {
        if !types.contains(&name) {
            types.push(name);
        }
    }
    types
}

fn required(schema: &Value) -> Vec<&str> {
    strings(&schema["required"])
}

fn properties(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}

/// The value of a keyword that holds one string or a list of them.
fn strings(keyword: &Value) -> Vec<&str> {
    match keyword {
        Value::Array(values) => values.iter().filter_map(Value::as_str).collect(),
        value => value.as_str().into_iter().collect(),
    }
}

#[cfg(test)]
mod tests {
    use schemars::JsonSchema;
    use serde::Serialize;

    use super::*;
    use crate::tools::TOOLS;

    /// A doc comment, which must not reach the schema.
    #[derive(Serialize, JsonSchema)]
    struct SampleOutput {
        unknown: Option<u64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        absent: Option<String>,
        rows: Vec<SampleRow>,
    }

    #[derive(Serialize, JsonSchema)]
    #[serde(untagged)]
    #[expect(dead_code, reason = "only its schema is used")]
    enum SampleRow {
        Measured { size: u64, inner: PageFields },
        Failed { size: String, error: String },
    }

    #[test]
    fn an_output_schema_keeps_only_the_types_of_a_result_and_its_rows() {
        let schema = output(SchemaGenerator::into_root_schema_for::<SampleOutput>);
        let fields = &schema["properties"];

        assert_eq!(schema["required"], json!(["unknown", "rows"]));
        assert_eq!(fields["unknown"], json!({ "type": ["integer", "null"] }));
        assert_eq!(fields["absent"], json!({ "type": "string" }));
        assert_eq!(fields["next"], json!({ "type": "string" }));
        let row =
            json!({ "size": {}, "inner": { "type": "object" }, "error": { "type": "string" } });
        assert_eq!(
            fields["rows"]["items"],
            json!({ "type": "object", "properties": row })
        );
    }

    #[test]
    fn no_tool_returns_a_field_that_the_server_adds() {
        let added = derive_output(SchemaGenerator::into_root_schema_for::<PageFields>);
        for tool in TOOLS {
            let fields = plain_fields(&derive_output(tool.output_schema), 1);
            for (name, _) in properties(&added) {
                assert!(!fields.contains_key(name), "{} returns {name}", tool.name);
            }
        }
    }
}
