//! An entry of the protected list, as `status` and `protect` return it.

use cleanup_engine::environment::protection::ProtectedEntry;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ProtectionJson {
    path: String,
    kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    added_at: Option<String>,
}

impl From<&ProtectedEntry> for ProtectionJson {
    fn from(protection: &ProtectedEntry) -> ProtectionJson {
        ProtectionJson {
            path: protection.path.clone(),
            kind: protection.kind.clone(),
            reason: protection.reason.clone(),
            added_at: protection.added_at.clone(),
        }
    }
}
