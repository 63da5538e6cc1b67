use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstObject, CstRootNode};
use serde_json::{Map, Value, json};

use super::Fault;

pub fn parse(text: &str, has_comments: bool) -> Result<Value, Fault> {
    // The syntax tree takes comments whatever its options say.
    if !has_comments && !text.trim().is_empty() {
        return text
            .parse()
            .map_err(|error: serde_json::Error| Fault(error.line(), error.to_string()));
    }
    let options = ParseOptions {
        allow_comments: true,
        allow_loose_object_property_names: false,
        allow_trailing_commas: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    let root = CstRootNode::parse(text, &options)
        .map_err(|it| Fault(it.line_display(), it.kind().to_string()))?;
    Ok(root.to_serde_value().unwrap_or(json!({})))
}

pub fn rewrite(text: &str, old: &Value, new: &Value) -> Option<String> {
    let root = CstRootNode::parse(text, &ParseOptions::default()).ok()?;
    edit_object(
        &root.object_value_or_set(),
        old.as_object()?,
        new.as_object()?,
    )?;
    Some(root.to_string())
}

fn edit_object(
    object: &CstObject,
    old: &Map<String, Value>,
    new: &Map<String, Value>,
) -> Option<()> {
    for key in old.keys().filter(|key| !new.contains_key(*key)) {
        object.get(key)?.remove();
    }
    for (key, value) in new
        .iter()
        .filter(|(key, value)| old.get(*key) != Some(value))
    {
        match (old.get(key), value) {
            (Some(Value::Object(old)), Value::Object(new)) => {
                edit_object(&object.object_value(key)?, old, new)?
            }
            (Some(Value::Array(old)), Value::Array(new)) => {
                edit_array(&object.array_value(key)?, old, new)
            }
            (Some(_), _) => object.get(key)?.set_value(input(value)),
            (None, _) => _ = object.append(key, input(value)),
        }
    }
    Some(())
}

/// Keeps the elements that `new` starts with, and the comments among them.
fn edit_array(array: &CstArray, old: &[Value], new: &[Value]) {
    let mut wanted = new.iter().peekable();
    for (element, value) in array.elements().into_iter().zip(old) {
        if wanted.next_if_eq(&value).is_none() {
            element.remove();
        }
    }
    wanted.for_each(|value| _ = array.append(input(value)));
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(values) => CstInputValue::Array(values.iter().map(input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields
                .iter()
                .map(|(key, it)| (key.clone(), input(it)))
                .collect(),
        ),
    }
}
