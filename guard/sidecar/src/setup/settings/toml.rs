//! Parses TOML settings, and edits their text in place.

use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::{Fields, SettingsSyntaxError, changed_fields, removed_keys};

pub fn parse(text: &str) -> Result<Value, SettingsSyntaxError> {
    toml::from_str(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let newlines_before = text.bytes().take(offset).filter(|byte| *byte == b'\n');
        SettingsSyntaxError {
            line: newlines_before.count() + 1,
            detail: error.message().into(),
        }
    })
}

/// Edits `text`, which means `old`, so that it means `new`. Returns `None` if that cannot be done.
pub fn rewrite(text: &str, old: &Value, new: &Value) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    edit_table(document.as_table_mut(), old.as_object()?, new.as_object()?)?;
    Some(document.to_string())
}

fn edit_table(table: &mut dyn TableLike, old: &Fields, new: &Fields) -> Option<()> {
    for key in removed_keys(old, new) {
        table.remove(key);
    }
    for (key, value) in changed_fields(old, new) {
        match (old.get(key), value) {
            (Some(Value::Object(old)), Value::Object(new)) => {
                edit_table(table.get_mut(key)?.as_table_like_mut()?, old, new)?;
            }
            (Some(_), _) => replace_value(table.get_mut(key)?.as_value_mut()?, value)?,
            (None, Value::Object(fields)) => {
                table.insert(key, Item::Table(new_table(fields)?));
            }
            (None, _) => {
                table.insert(key, Item::Value(to_inline(value)?));
            }
        }
    }
    Some(())
}

/// Keeps the spaces and the comment around the value.
fn replace_value(current: &mut toml_edit::Value, value: &Value) -> Option<()> {
    let mut replacement = to_inline(value)?;
    *replacement.decor_mut() = current.decor().clone();
    *current = replacement;
    Some(())
}

fn new_table(fields: &Fields) -> Option<Table> {
    let mut table = Table::new();
    // A table that holds only other tables then gets no header of its own.
    table.set_implicit(!fields.is_empty());
    edit_table(&mut table, &Fields::new(), fields)?;
    Some(table)
}

fn to_inline(value: &Value) -> Option<toml_edit::Value> {
    let text = toml::Value::try_from(value).ok()?.to_string();
    text.parse().ok()
}
