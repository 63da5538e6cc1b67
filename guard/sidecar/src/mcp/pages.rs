//! Cuts a result to what a model can take in, and keeps the rest for `clean_more`.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::output::{ModelOutput, OmittedList, Output, to_json};

const BUDGET_TOKENS: usize = 3_600;
/// About what one entry of `more` adds to a result.
const TOKENS_PER_CURSOR: usize = 25;
/// A list in the least useful part of a result counts as this many times its size.
const LEAST_USEFUL_WEIGHT: usize = 10;
/// How many cursors are kept. Older ones stop working.
const KEPT_CURSORS: usize = 1_000;

#[derive(Default, Deserialize, JsonSchema)]
pub struct MoreArguments {
    pub cursor: String,
}

#[derive(Serialize, JsonSchema)]
pub struct MoreOutput {
    items: Vec<Value>,
}

impl Output for MoreOutput {}

/// A result as a model gets it: the tool's own fields, then those that the server adds.
#[derive(Serialize)]
struct PagedResult {
    #[serde(flatten)]
    result: Value,
    #[serde(flatten)]
    added: PageFields,
}

/// The fields that the server may add to any result.
#[derive(Serialize, JsonSchema)]
pub struct PageFields {
    /// How many rows were left out, over all the lists.
    #[serde(skip_serializing_if = "Option::is_none")]
    omitted: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    more: Vec<CursorJson>,
    /// What to do next. It comes last, where a model reads it just before it answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<String>,
}

/// The way to the rows that were left out of one list.
#[derive(Serialize, JsonSchema)]
struct CursorJson {
    list: String,
    omitted: usize,
    cursor: String,
}

/// The rows that were left out of earlier results, each list under its cursor.
#[derive(Default)]
pub struct Pages(Mutex<KeptLists>);

#[derive(Default)]
struct KeptLists {
    cursors_issued: u64,
    /// The newest is first.
    lists: VecDeque<(String, Vec<Value>)>,
}

impl Pages {
    /// As much of `output` as fits, with cursors for the rest and the instruction `next`.
    pub fn first(&self, mut output: ModelOutput, next: Option<String>) -> Value {
        cut_to_budget(&mut output);

        let more: Vec<CursorJson> = output
            .omitted
            .into_iter()
            .map(|list| self.kept().keep(list))
            .collect();
        let total = more.iter().map(|list| list.omitted).sum();
        let omitted = (!more.is_empty()).then_some(total);
        to_json(PagedResult {
            result: output.json,
            added: PageFields {
                omitted,
                more,
                next,
            },
        })
    }

    /// The page that `cursor` stands for, unless the cursor is unknown or too old.
    pub fn at(&self, cursor: &str) -> Option<Value> {
        let items = self.kept().rows(cursor)?;
        Some(self.first(ModelOutput::new(MoreOutput { items }), None))
    }

    fn kept(&self) -> MutexGuard<'_, KeptLists> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl KeptLists {
    fn keep(&mut self, list: OmittedList) -> CursorJson {
        self.cursors_issued += 1;
        let json = CursorJson {
            list: list.pointer.trim_start_matches('/').into(),
            omitted: list.rows.len(),
            cursor: format!("c{}", self.cursors_issued),
        };
        self.lists.truncate(KEPT_CURSORS);
        self.lists.push_front((json.cursor.clone(), list.rows));
        json
    }

    fn rows(&self, cursor: &str) -> Option<Vec<Value>> {
        let (_, rows) = self.lists.iter().find(|(known, _)| known == cursor)?;
        Some(rows.clone())
    }
}

/// Moves the last quarter of the heaviest list to `output.omitted`, again and again until the
/// result fits. Lists are sorted largest first, so their ends matter least.
fn cut_to_budget(output: &mut ModelOutput) {
    let ModelOutput {
        json,
        omitted,
        least_useful,
        ..
    } = output;
    while tokens(json) + omitted.len() * TOKENS_PER_CURSOR > BUDGET_TOKENS
        && let Some((_, pointer)) = heaviest_list(json, "", *least_useful)
        && let Some(Value::Array(list)) = json.pointer_mut(&pointer)
    {
        let mut rows = list.split_off(list.len() * 3 / 4);
        if let Some(earlier) = omitted.iter().position(|list| list.pointer == pointer) {
            rows.extend(omitted.remove(earlier).rows);
        }
        omitted.push(OmittedList { pointer, rows });
    }
}

/// Estimates the tokens in `value`. Paths, JSON and Chinese all take about three bytes a token.
fn tokens(value: &Value) -> usize {
    value.to_string().len() / 3
}

/// The weight and the JSON pointer of the list to shorten next, within the `value` at `pointer`.
///
/// A list always keeps its first row. Once only that row is left, the lists inside it are cut.
fn heaviest_list(
    value: &Value,
    pointer: &str,
    least_useful: Option<&str>,
) -> Option<(usize, String)> {
    let (weight, list) = match value {
        Value::Array(rows) if rows.len() > 1 => (tokens(value), pointer.into()),
        Value::Array(rows) => heaviest_list(rows.first()?, &format!("{pointer}/0"), least_useful)?,
        Value::Object(fields) => fields
            .iter()
            .filter_map(|(key, field)| {
                heaviest_list(field, &format!("{pointer}/{key}"), least_useful)
            })
            .max()?,
        _ => return None,
    };
    if least_useful == Some(pointer) {
        Some((weight * LEAST_USEFUL_WEIGHT, list))
    } else {
        Some((weight, list))
    }
}
