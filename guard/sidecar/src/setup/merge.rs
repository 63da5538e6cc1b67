//! Adds our settings to a person's, and notes each step so that it can be taken back.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::hosts::OWN_NAME;

/// One step of a merge, as a receipt stores it. Each `at` is a JSON pointer.
#[derive(Serialize, Deserialize)]
#[serde(tag = "did", rename_all = "lowercase")]
pub enum Change {
    /// A key was added.
    Add { at: String, value: Value },
    /// The person's value for a key was replaced.
    Replace {
        at: String,
        value: Value,
        was: Value,
    },
    /// A value was added to the end of a list.
    Append { at: String, value: Value },
}

/// The person has something else where we would add to a table or a list.
pub struct Clash {
    /// A JSON pointer to the place.
    pub at: String,
}

/// Adds `ours` to `settings`, and returns the changes in the order that they were made.
pub fn apply(settings: &mut Value, ours: &Value) -> Result<Vec<Change>, Clash> {
    let mut changes = Vec::new();
    merge(settings, ours, "", &mut changes)?;
    Ok(changes)
}

fn merge(
    theirs: &mut Value,
    ours: &Value,
    at: &str,
    changes: &mut Vec<Change>,
) -> Result<(), Clash> {
    match (theirs, ours) {
        (Value::Array(theirs), Value::Array(ours)) => merge_lists(theirs, ours, at, changes),
        (Value::Object(theirs), Value::Object(ours)) => merge_tables(theirs, ours, at, changes)?,
        _ => return Err(Clash { at: at.into() }),
    }
    Ok(())
}

fn merge_lists(theirs: &mut Vec<Value>, ours: &[Value], at: &str, changes: &mut Vec<Change>) {
    for value in ours {
        if !theirs.contains(value) {
            theirs.push(value.clone());
            changes.push(Change::Append {
                at: at.into(),
                value: value.clone(),
            });
        }
    }
}

fn merge_tables(
    theirs: &mut Map<String, Value>,
    ours: &Map<String, Value>,
    table_at: &str,
    changes: &mut Vec<Change>,
) -> Result<(), Clash> {
    for (key, value) in ours {
        let at = format!("{table_at}/{key}");
        let empty_container = empty_container_for(key, value);
        if !theirs.contains_key(key) {
            let added = empty_container.as_ref().unwrap_or(value);
            theirs.insert(key.clone(), added.clone());
            changes.push(Change::Add {
                at: at.clone(),
                value: added.clone(),
            });
        }

        let their_value = &mut theirs[key];
        if empty_container.is_some() {
            merge(their_value, value, &at, changes)?;
        } else if their_value != value {
            let was = std::mem::replace(their_value, value.clone());
            let value = value.clone();
            changes.push(Change::Replace { at, value, was });
        }
    }
    Ok(())
}

/// Returns the empty table or list into which `value` is merged piece by piece, or `None` if it is
/// set as a whole. Our server's entry is set whole: two lists of arguments, merged, would be
/// neither.
fn empty_container_for(key: &str, value: &Value) -> Option<Value> {
    match value {
        Value::Object(_) if key != OWN_NAME => Some(Value::Object(Map::new())),
        Value::Array(_) => Some(Value::Array(Vec::new())),
        _ => None,
    }
}

/// Takes `changes` back. What the person has changed since, or added to, stays.
pub fn revert(settings: &mut Value, changes: &[Change]) {
    for change in changes.iter().rev() {
        match change {
            Change::Append { at, value } => {
                if let Some(Value::Array(values)) = settings.pointer_mut(at) {
                    values.retain(|other| other != value);
                }
            }
            Change::Replace { at, value, was } => {
                if let Some(current) = settings.pointer_mut(at)
                    && current == value
                {
                    *current = was.clone();
                }
            }
            Change::Add { at, value } => {
                if let Some((parent, key)) = at.rsplit_once('/')
                    && let Some(Value::Object(fields)) = settings.pointer_mut(parent)
                    && fields.get(key) == Some(value)
                {
                    fields.shift_remove(key);
                }
            }
        }
    }
}

/// Spells a JSON pointer as people write a setting's name: `/a/b` becomes `a.b`.
pub fn dotted(at: &str) -> String {
    at.trim_start_matches('/').replace('/', ".")
}
