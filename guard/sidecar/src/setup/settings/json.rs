//! Parses JSON settings, and edits their text in place.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstObject, CstRootNode};
use serde_json::Value;

use super::{Fields, SettingsSyntaxError, changed_fields, removed_keys};

const ONLY_COMMENTS_ALLOWED: ParseOptions = ParseOptions {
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

/// A blank text is an empty object.
pub fn parse(text: &str, has_comments: bool) -> Result<Value, SettingsSyntaxError> {
    // The syntax tree takes comments whatever its options say, so strict JSON needs another parser.
    if !has_comments && !text.trim().is_empty() {
        return serde_json::from_str(text).map_err(|error| SettingsSyntaxError {
            line: error.line(),
            detail: error.to_string(),
        });
    }
    match CstRootNode::parse(text, &ONLY_COMMENTS_ALLOWED) {
        Ok(root) => Ok(root.to_serde_value().unwrap_or(Fields::new().into())),
        Err(error) => Err(SettingsSyntaxError {
            line: error.line_display(),
            detail: error.kind().to_string(),
        }),
    }
}

/// Edits `text`, which means `old`, so that it means `new`. Returns `None` if that cannot be done.
pub fn rewrite(text: &str, old: &Value, new: &Value) -> Option<String> {
    let root = CstRootNode::parse(text, &ParseOptions::default()).ok()?;
    let object = root.object_value_or_set();
    edit_object(&object, old.as_object()?, new.as_object()?)?;
    Some(root.to_string())
}

fn edit_object(object: &CstObject, old: &Fields, new: &Fields) -> Option<()> {
    for key in removed_keys(old, new) {
        object.get(key)?.remove();
    }
    for (key, value) in changed_fields(old, new) {
        match (old.get(key), value) {
            (Some(Value::Object(old)), Value::Object(new)) => {
                edit_object(&object.object_value(key)?, old, new)?;
            }
            (Some(Value::Array(old)), Value::Array(new)) => {
                edit_array(&object.array_value(key)?, old, new);
            }
            (Some(_), _) => object.get(key)?.set_value(to_node(value)),
            (None, _) => {
                object.append(key, to_node(value));
            }
        }
    }
    Some(())
}

/// Keeps the elements that `new` starts with, and the comments among them, and appends the rest.
fn edit_array(array: &CstArray, old: &[Value], new: &[Value]) {
    let mut wanted = new.iter().peekable();
    for (element, value) in array.elements().into_iter().zip(old) {
        if wanted.next_if_eq(&value).is_none() {
            element.remove();
        }
    }
    for value in wanted {
        array.append(to_node(value));
    }
}

fn to_node(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(values) => CstInputValue::Array(values.iter().map(to_node).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields
                .iter()
                .map(|(key, value)| (key.clone(), to_node(value)))
                .collect(),
        ),
    }
}
