//! The JSON that the contract promises, as types of its own.
//!
//! No engine type is serialised into a result, so renaming a field in the engine breaks no client.
//! A type that only one tool returns stands in that tool's file. This folder has the shared ones.

mod reply;

use std::path::Path;

use cleanup_engine::SpelledPath;
use cleanup_engine::manifest::Tier;
use schemars::JsonSchema;
use serde::Serialize;

pub use reply::{Reply, to_json};

/// The result of a tool. The tool's output schema over MCP is derived from this type.
///
/// Most results need no method: `impl Output for ScanOutput {}` is enough.
pub trait Output: Serialize + JsonSchema {}

impl Output for serde_json::Value {}

/// A path as JSON spells it. Bytes that are not UTF-8 are escaped, so the text can be handed back.
pub fn path_text(path: &Path) -> String {
    SpelledPath::text_of(path)
}

pub fn path_texts(paths: &[impl AsRef<Path>]) -> Vec<String> {
    paths.iter().map(|path| path_text(path.as_ref())).collect()
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
pub enum TierJson {
    L1,
    L2,
    L3,
    L0,
}

impl From<Tier> for TierJson {
    fn from(tier: Tier) -> TierJson {
        match tier {
            Tier::L1 => TierJson::L1,
            Tier::L2 => TierJson::L2,
            Tier::L3 => TierJson::L3,
            Tier::L0 => TierJson::L0,
        }
    }
}
