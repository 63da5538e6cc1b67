//! Estimates how many tokens a model takes to read a result.

use serde_json::Value;

/// Paths, JSON and Chinese all take about three bytes a token.
const BYTES_PER_TOKEN: usize = 3;

pub fn in_text(text: &str) -> usize {
    text.len().div_ceil(BYTES_PER_TOKEN)
}

pub fn in_json(value: &Value) -> usize {
    in_text(&value.to_string())
}
