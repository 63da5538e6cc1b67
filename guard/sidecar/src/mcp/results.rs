//! The output schemas, from their short form in `results.toml`.

use serde_json::{Map, Value, json};

pub struct Results(Map<String, Value>);

impl Results {
    pub fn load() -> Results {
        Results(toml::from_str(include_str!("results.toml")).expect("the tests list the tools"))
    }

    pub fn schema(&self, command: &str) -> Map<String, Value> {
        let mut shape = self.0[command].clone();
        let required: Value = shape
            .as_object()
            .into_iter()
            .flat_map(Map::keys)
            .cloned()
            .collect();
        shape["omitted"] = json!("integer");
        shape["next"] = json!("string");
        shape["more"] = json!([{ "list": "string", "omitted": "integer", "cursor": "string" }]);
        let mut schema = spelled_out(&shape);
        schema.insert("required".into(), required);
        schema
    }
}

fn spelled_out(shape: &Value) -> Map<String, Value> {
    let keywords = match shape {
        Value::Array(row) => vec![
            ("type", json!("array")),
            ("items", spelled_out(&row[0]).into()),
        ],
        Value::Object(fields) => {
            let properties = fields
                .iter()
                .map(|(name, field)| (name, spelled_out(field)))
                .collect();
            vec![("type", json!("object")), ("properties", properties)]
        }
        kind => match kind.as_str().and_then(|kind| kind.strip_suffix('?')) {
            Some(kind) => vec![("type", json!([kind, "null"]))],
            None => vec![("type", kind.clone())],
        },
    };
    keywords
        .into_iter()
        .map(|(keyword, value)| (keyword.to_owned(), value))
        .collect()
}
