use serde_json::{Map, Value};
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::Fault;

pub fn parse(text: &str) -> Result<Value, Fault> {
    toml::from_str(text).map_err(|error| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        Fault(
            before.filter(|byte| *byte == b'\n').count() + 1,
            error.message().into(),
        )
    })
}

pub fn rewrite(text: &str, old: &Value, new: &Value) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    edit_table(document.as_table_mut(), old.as_object()?, new.as_object()?)?;
    Some(document.to_string())
}

fn edit_table(
    table: &mut dyn TableLike,
    old: &Map<String, Value>,
    new: &Map<String, Value>,
) -> Option<()> {
    for key in old.keys().filter(|key| !new.contains_key(*key)) {
        table.remove(key);
    }
    for (key, value) in new
        .iter()
        .filter(|(key, value)| old.get(*key) != Some(value))
    {
        match (old.get(key), value) {
            (Some(Value::Object(old)), Value::Object(new)) => {
                edit_table(table.get_mut(key)?.as_table_like_mut()?, old, new)?;
            }
            (Some(_), _) => {
                let (place, mut value) = (table.get_mut(key)?.as_value_mut()?, inline(value)?);
                *value.decor_mut() = place.decor().clone();
                *place = value;
            }
            (None, Value::Object(fields)) => {
                let mut inner = Table::new();
                inner.set_implicit(!fields.is_empty());
                edit_table(&mut inner, &Map::new(), fields)?;
                table.insert(key, Item::Table(inner));
            }
            (None, _) => _ = table.insert(key, Item::Value(inline(value)?)),
        }
    }
    Some(())
}

fn inline(value: &Value) -> Option<toml_edit::Value> {
    toml::Value::try_from(value).ok()?.to_string().parse().ok()
}
