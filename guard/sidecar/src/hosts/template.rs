//! Fills the blanks in a JSON or TOML template.
//!
//! A blank is a whole string, such as `"{hook}"`, so nothing that fills it needs escaping.

use serde_json::Value;

/// Replaces each string that is a key of `blanks` with that key's value. Where a list fills a blank
/// inside a list, its elements take the blank's place.
pub fn fill(template: Value, blanks: &Value) -> Value {
    match template {
        Value::String(text) => blanks.get(&text).cloned().unwrap_or(text.into()),
        Value::Array(elements) => Value::Array(fill_list(elements, blanks)),
        Value::Object(fields) => fields
            .into_iter()
            .map(|(key, value)| (key, fill(value, blanks)))
            .collect(),
        Value::Null | Value::Bool(_) | Value::Number(_) => template,
    }
}

fn fill_list(elements: Vec<Value>, blanks: &Value) -> Vec<Value> {
    let mut filled = Vec::new();
    for element in elements {
        match element.as_str().and_then(|text| blanks.get(text)) {
            Some(Value::Array(values)) => filled.extend_from_slice(values),
            _ => filled.push(fill(element, blanks)),
        }
    }
    filled
}

/// Returns what `filled` has at the first place where `template` has `blank`. Lists are not
/// searched.
pub fn find_blank<'a>(template: &Value, filled: &'a Value, blank: &str) -> Option<&'a Value> {
    if template == blank {
        return Some(filled);
    }
    template
        .as_object()?
        .iter()
        .find_map(|(key, inner)| find_blank(inner, filled.get(key)?, blank))
}
