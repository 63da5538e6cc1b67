//! The result of `similar`, for a program.

use cleanup_engine::measure::similar::{SimilarGroup, SimilarReport, SketchedFile};
use schemars::JsonSchema;
use serde::Serialize;

use super::codes::{exclusion_code, obstacle_code, reason_code, relation_code, screenshot_code};
use super::text::{why_kept, why_left_out, why_skipped};
use crate::output::{Output, TierJson, path_text};
use crate::tools::gaps::TruncationJson;
use crate::tools::{Call, Ids};
use crate::words::Lang;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SimilarOutput {
    #[serde(flatten)]
    pub comparison: ComparisonJson,
    pub state: SimilarState,
    pub message: Option<String>,
    pub roots: Vec<String>,
    pub elapsed_ms: u64,
}

impl Output for SimilarOutput {}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum SimilarState {
    Compared,
    Declined,
    Unasked,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ComparisonJson {
    compared_files: usize,
    similar_groups: usize,
    extra_bytes: u64,
    too_little_to_compare: usize,
    #[serde(flatten)]
    truncation: TruncationJson,
    groups: Vec<SimilarGroupJson>,
    screenshots: Vec<ComparedFileJson>,
    skipped: Vec<UncomparedJson>,
    left_out: Vec<UncomparedJson>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SimilarGroupJson {
    kind: &'static str,
    extra_bytes: u64,
    keeper: ComparedFileJson,
    reason: &'static str,
    why: String,
    others: Vec<ComparedFileJson>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ComparedFileJson {
    id: String,
    path: String,
    tier: TierJson,
    bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    width: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    height: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    screenshot_by: Option<&'static str>,
}

#[derive(Serialize, JsonSchema)]
struct UncomparedJson {
    path: String,
    reason: &'static str,
    why: String,
}

impl ComparisonJson {
    /// Lists the first `top` groups. The totals cover them all.
    pub fn new(call: &Call<'_>, report: &SimilarReport, top: usize) -> ComparisonJson {
        ComparisonJson {
            compared_files: report.files.len(),
            similar_groups: report.groups.len(),
            extra_bytes: report.all_extra_bytes(),
            too_little_to_compare: report.too_little_to_compare,
            truncation: TruncationJson::new(report.cut),
            groups: report
                .groups
                .iter()
                .take(top)
                .map(|group| SimilarGroupJson::new(call, report, group))
                .collect(),
            screenshots: report
                .screenshots()
                .into_iter()
                .map(|file| ComparedFileJson::new(file, call.ids))
                .collect(),
            skipped: skipped_rows(call.lang, report),
            left_out: left_out_rows(call.lang, report),
        }
    }
}

impl SimilarGroupJson {
    fn new(call: &Call<'_>, report: &SimilarReport, group: &SimilarGroup) -> SimilarGroupJson {
        SimilarGroupJson {
            kind: relation_code(group.relation),
            extra_bytes: report.extra_bytes(group),
            keeper: ComparedFileJson::new(&report.files[group.keeper], call.ids),
            reason: reason_code(group.reason),
            why: why_kept(call.lang, group),
            others: report
                .others(group)
                .map(|file| ComparedFileJson::new(file, call.ids))
                .collect(),
        }
    }
}

impl ComparedFileJson {
    fn new(file: &SketchedFile, ids: &Ids) -> ComparedFileJson {
        ComparedFileJson {
            id: ids.of_path(&file.path),
            path: path_text(&file.path),
            // Only a person's own files are compared.
            tier: TierJson::L3,
            bytes: file.bytes,
            width: file.photo().map(|photo| photo.width),
            height: file.photo().map(|photo| photo.height),
            screenshot_by: file.screenshot_sign().map(screenshot_code),
        }
    }
}

fn skipped_rows(lang: Lang, report: &SimilarReport) -> Vec<UncomparedJson> {
    report
        .skipped
        .iter()
        .map(|(path, obstacle)| UncomparedJson {
            path: path_text(path),
            reason: obstacle_code(obstacle),
            why: why_skipped(lang, obstacle),
        })
        .collect()
}

fn left_out_rows(lang: Lang, report: &SimilarReport) -> Vec<UncomparedJson> {
    report
        .left_out
        .iter()
        .map(|(path, exclusion)| UncomparedJson {
            path: path_text(path),
            reason: exclusion_code(*exclusion),
            why: why_left_out(lang, *exclusion),
        })
        .collect()
}
