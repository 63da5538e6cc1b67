//! Cuts a result to what a model can take in, and keeps the rest for `clean_more`.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use serde_json::{Value, json};

const BUDGET_TOKENS: usize = 3_600;
/// A longer list of the apps that are not installed only buries what was found.
const MOST_UNAVAILABLE: usize = 5;
const UNAVAILABLE: &str = "/coverage/unavailable";
/// Older cursors stop working.
const KEPT_CURSORS: usize = 1_000;

#[derive(Default)]
pub struct Pages(Mutex<Rest>);

#[derive(Default)]
struct Rest {
    issued: u64,
    lists: VecDeque<(String, Vec<Value>)>,
}

impl Pages {
    /// Lists are largest first, so it is their tails that go.
    pub fn first(&self, mut result: Value) -> Value {
        let mut tails: Vec<(String, Vec<Value>)> = Vec::new();
        // What is frozen for the executor tells a model nothing. A set's files are one call away.
        for (index, item) in result
            .get_mut("items")
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten()
            .enumerate()
        {
            let targets = item
                .as_object_mut()
                .and_then(|item| item.shift_remove("targets"));
            if let Some(Value::Array(targets)) = targets.filter(|_| item["kind"] == "set") {
                tails.push((
                    format!("/items/{index}/targets"),
                    targets.iter().map(member).collect(),
                ));
            }
        }
        if let Some(Value::Array(absent)) = result.pointer_mut(UNAVAILABLE)
            && absent.len() > MOST_UNAVAILABLE
        {
            tails.push((UNAVAILABLE.into(), absent.split_off(MOST_UNAVAILABLE)));
        }
        while tokens(&result) + tails.len() * 25 > BUDGET_TOKENS
            && let Some((_, pointer)) = heaviest_list(&result, "")
            && let Some(list) = result.pointer_mut(&pointer).and_then(Value::as_array_mut)
        {
            let mut tail = list.split_off(list.len() * 3 / 4);
            if let Some(earlier) = tails.iter().position(|(list, _)| *list == pointer) {
                tail.extend(tails.remove(earlier).1);
            }
            tails.push((pointer, tail));
        }

        if !tails.is_empty() {
            result["omitted"] = json!(tails.iter().map(|(_, tail)| tail.len()).sum::<usize>());
            let rest = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
            let way = |(list, tail): (String, Vec<Value>)| json!({ "list": list[1..], "omitted": tail.len(), "cursor": rest.keep(tail) });
            result["more"] = tails.into_iter().map(way).collect();
        }
        result
    }

    pub fn next(&self, cursor: &str) -> Option<Value> {
        let rest = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let rows = rest
            .lists
            .iter()
            .find(|(known, _)| known == cursor)?
            .1
            .clone();
        drop(rest);
        Some(self.first(json!({ "items": rows })))
    }
}

impl Rest {
    fn keep(&mut self, rows: Vec<Value>) -> String {
        self.issued += 1;
        self.lists.truncate(KEPT_CURSORS);
        let cursor = format!("c{}", self.issued);
        self.lists.push_front((cursor.clone(), rows));
        cursor
    }
}

/// A set's file: its path, with the copy that stays if there is one.
fn member(target: &Value) -> Value {
    match target.get("keeper") {
        Some(keeper) => json!({ "path": target["path"], "keeper": keeper }),
        None => target["path"].clone(),
    }
}

/// Paths and JSON take about three bytes a token, and so does a Chinese character.
fn tokens(value: &Value) -> usize {
    value.to_string().len() / 3
}

/// The weight and JSON pointer of the list to shorten. A list keeps its first row, and only then is that row's turn.
fn heaviest_list(value: &Value, pointer: &str) -> Option<(usize, String)> {
    match value {
        Value::Array(rows) if rows.len() > 1 => Some((tokens(value), pointer.into())),
        Value::Array(rows) => heaviest_list(rows.first()?, &format!("{pointer}/0")),
        Value::Object(fields) => {
            let (weight, list) = fields
                .iter()
                .filter_map(|(key, it)| heaviest_list(it, &format!("{pointer}/{key}")))
                .max()?;
            // What was examined matters less than what was found.
            Some((
                if pointer == "/coverage" {
                    weight * 10
                } else {
                    weight
                },
                list,
            ))
        }
        _ => None,
    }
}
