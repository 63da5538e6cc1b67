//! Adds our settings to a person's, and notes each step so that it can be taken back.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::host::OWN_NAME;

/// `at` is a JSON pointer.
#[derive(Serialize, Deserialize)]
#[serde(tag = "did", rename_all = "lowercase")]
pub enum Change {
    Add {
        at: String,
        value: Value,
    },
    Replace {
        at: String,
        value: Value,
        was: Value,
    },
    Append {
        at: String,
        value: Value,
    },
}

/// Where the person has something else than the table or list that we would add to.
pub struct Clash(pub String);

pub fn apply(settings: &mut Value, ours: &Value) -> Result<Vec<Change>, Clash> {
    let mut changes = Vec::new();
    add_to(settings, ours, "", &mut changes).map(|()| changes)
}

fn add_to(
    theirs: &mut Value,
    ours: &Value,
    at: &str,
    changes: &mut Vec<Change>,
) -> Result<(), Clash> {
    match (theirs, ours) {
        (Value::Array(theirs), Value::Array(ours)) => {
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
        (Value::Object(theirs), Value::Object(ours)) => {
            for (key, value) in ours {
                let at = format!("{at}/{key}");
                // Our server's entry is one value: two lists of arguments, merged, would be neither.
                let empty = match value {
                    Value::Object(_) if key != OWN_NAME => Some(json!({})),
                    Value::Array(_) => Some(json!([])),
                    _ => None,
                };
                let place = theirs.entry(key).or_insert_with(|| {
                    let value = empty.as_ref().unwrap_or(value);
                    changes.push(Change::Add {
                        at: at.clone(),
                        value: value.clone(),
                    });
                    value.clone()
                });
                if empty.is_some() {
                    add_to(place, value, &at, changes)?;
                } else if place != value {
                    let was = std::mem::replace(place, value.clone());
                    changes.push(Change::Replace {
                        at,
                        value: value.clone(),
                        was,
                    });
                }
            }
        }
        _ => return Err(Clash(at.into())),
    }
    Ok(())
}

/// What the person has changed since, or added to, stays.
pub fn revert(settings: &mut Value, changes: &[Change]) {
    for change in changes.iter().rev() {
        match change {
            Change::Append { at, value } => {
                if let Some(Value::Array(values)) = settings.pointer_mut(at) {
                    values.retain(|other| other != value);
                }
            }
            Change::Replace { at, value, was } => {
                if let Some(place) = settings.pointer_mut(at).filter(|place| *place == value) {
                    *place = was.clone();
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

/// A pointer, as people write a setting's name.
pub fn dotted(at: &str) -> String {
    at.trim_start_matches('/').replace('/', ".")
}
