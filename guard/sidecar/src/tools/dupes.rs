//! `dupes`: groups of files with equal contents.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use cleanup_engine::measure::dupes::{DupesQuery, DupesReport, Duplicates, EqualFiles, dupes};
use cleanup_engine::request::size_in;
use cleanup_engine::{Error, SpelledPath};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments::{GivenPath, Narrowing, absolute, at_least_one};
use super::gaps::{ErrorSampleJson, TruncationJson, error_samples, gap_lines};
use super::listing::section;
use super::{Call, Effect, Ids, PathArguments, Tool};
use crate::output::{CopySearch, Output, Reply, path_text, path_texts};
use crate::words::{Lang, named, say, size};

const DEFAULT_GROUPS: u32 = 20;

#[derive(clap::Args, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DupesArguments {
    #[arg(skip)]
    path: Option<GivenPath>,
    #[arg(required = true, value_name = "PATH")]
    #[serde(default)]
    paths: Vec<GivenPath>,
    #[arg(long, value_name = "SIZE", value_parser = size_in)]
    min_bytes: Option<u64>,
    #[arg(long, value_name = "N")]
    top_groups: Option<u32>,
    #[arg(long, value_name = "N")]
    max_hash_bytes: Option<u64>,
    #[arg(long, value_name = "N")]
    timeout_ms: Option<u64>,
    #[command(flatten)]
    #[serde(flatten)]
    narrowing: Narrowing,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DupesOutput {
    root: String,
    roots: Vec<String>,
    scanned_files: u64,
    duplicate_groups: u64,
    wasted_bytes: u64,
    reclaimable_bytes: u64,
    unhashed_large_files: u64,
    errors: u64,
    #[serde(flatten)]
    truncation: TruncationJson,
    elapsed_ms: u64,
    groups: Vec<EqualFilesJson>,
    error_samples: Vec<ErrorSampleJson>,
}

impl Output for DupesOutput {}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct EqualFilesJson {
    id: String,
    hash: String,
    bytes: u64,
    count: usize,
    wasted_bytes: u64,
    reclaimable_bytes: u64,
    file_ids: Vec<String>,
    files: Vec<String>,
    part_of: Option<Vec<Option<String>>>,
}

impl Tool for DupesArguments {
    const NAME: &str = "dupes";
    const EFFECT: Effect = Effect::Reads;
    type Output = DupesOutput;

    fn path_arguments(&mut self) -> Option<PathArguments<'_>> {
        Some(PathArguments {
            flag: "exclude",
            kept: &mut self.narrowing.exclude,
            paths: &mut self.paths,
            searches: Vec::new(),
        })
    }

    fn run(self, call: &mut Call<'_>) -> Result<Reply<DupesOutput>, Error> {
        let started = Instant::now();
        let query = self.query(call)?;
        let DupesReport { found, part_of } = dupes(call.context(), &query)?;

        let mut groups = Vec::new();
        let mut lines = vec![heading(call.lang, &found)];
        let mut for_model = [lines.clone(), closing_lines(call.lang, &found)].concat();
        for (group, part_of) in found.groups.iter().zip(&part_of) {
            let row = EqualFilesJson::new(group, part_of, call.ids);
            let (title, files) = group_lines(call.lang, group, part_of, &row.id);
            for_model.push(format!("# {title}"));
            for_model.extend(with_ids(&files, &row.file_ids));
            lines.extend(section(title, files.iter().map(|file| format!("  {file}"))));
            groups.push(row);
        }
        lines.extend(closing_lines(call.lang, &found));

        let output = DupesOutput::new(call.lang, &query.roots, &found, groups, started.elapsed());
        let reply = Reply::done(output, lines).with_brief(call.brief(|brief| brief.add(for_model)));
        Ok(reply.partly_if(!found.gaps.is_empty()))
    }
}

impl From<CopySearch> for DupesArguments {
    fn from(search: CopySearch) -> DupesArguments {
        let given = |paths: Vec<String>| {
            paths
                .into_iter()
                .map(|path| OsString::from(path).into())
                .collect()
        };
        DupesArguments {
            path: None,
            paths: given(search.paths),
            min_bytes: search.min_bytes,
            top_groups: None,
            max_hash_bytes: None,
            timeout_ms: None,
            narrowing: Narrowing {
                exclude: given(search.exclude),
                older_than_days: search.older_than_days,
            },
        }
    }
}

impl DupesArguments {
    fn query(self, call: &Call<'_>) -> Result<DupesQuery, Error> {
        let roots: Vec<GivenPath> = self.path.into_iter().chain(self.paths).collect();
        Ok(DupesQuery {
            roots: at_least_one(&roots, call.environment)?,
            exclude: absolute(&self.narrowing.exclude, call.environment)?,
            top: self.top_groups.unwrap_or(DEFAULT_GROUPS) as usize,
            min_bytes: self.min_bytes,
            max_bytes: self.max_hash_bytes,
            timeout_ms: self.timeout_ms.or(call.timeout_ms),
            older_than_days: self.narrowing.older_than_days,
        })
    }
}

impl DupesOutput {
    fn new(
        lang: Lang,
        roots: &[PathBuf],
        found: &Duplicates,
        groups: Vec<EqualFilesJson>,
        elapsed: Duration,
    ) -> DupesOutput {
        DupesOutput {
            root: path_text(&roots[0]),
            roots: path_texts(roots),
            scanned_files: found.scanned_files,
            duplicate_groups: found.group_count,
            wasted_bytes: found.wasted_bytes,
            reclaimable_bytes: found.reclaimable_bytes,
            unhashed_large_files: found.unhashed_files,
            errors: found.gaps.error_count,
            truncation: TruncationJson::new(found.gaps.cut),
            elapsed_ms: elapsed.as_millis() as u64,
            groups,
            error_samples: error_samples(lang, &found.gaps),
        }
    }
}

impl EqualFilesJson {
    fn new(group: &EqualFiles, part_of: &[Option<SpelledPath>], ids: &Ids) -> EqualFilesJson {
        let hash = hex::encode(group.sha256);
        let (id, file_ids) = ids.of_group(&hash, &group.paths[..].into());
        let wholes: Vec<_> = part_of
            .iter()
            .map(|whole| whole.as_deref().map(path_text))
            .collect();
        EqualFilesJson {
            id,
            hash,
            bytes: group.length,
            count: group.paths.len(),
            wasted_bytes: group.wasted_bytes(),
            reclaimable_bytes: group.reclaimable_bytes,
            file_ids,
            files: path_texts(&group.paths),
            part_of: wholes.iter().any(Option::is_some).then_some(wholes),
        }
    }
}

fn heading(lang: Lang, found: &Duplicates) -> String {
    say!(
        lang,
        "dupes-head",
        groups = found.group_count,
        files = found.scanned_files,
        size = size(found.reclaimable_bytes),
    )
}

/// Returns a group's heading, and a row for each of its files.
fn group_lines(
    lang: Lang,
    group: &EqualFiles,
    part_of: &[Option<SpelledPath>],
    id: &str,
) -> (String, Vec<String>) {
    let heading = say!(
        lang,
        "dupes-group",
        count = group.paths.len(),
        each = size(group.length),
        size = size(group.reclaimable_bytes),
        id = id,
    );
    let rows = group
        .paths
        .iter()
        .zip(part_of)
        .map(|(file, whole)| match whole {
            Some(whole) => {
                let note = say!(lang, "dupes-part-of", path = named(whole));
                format!("{}  {note}", named(file))
            }
            None => named(file),
        });
    (heading, rows.collect())
}

/// Puts each file's id before its row, for a model to plan it by.
fn with_ids(files: &[String], ids: &[String]) -> impl Iterator<Item = String> {
    let rows = ids.iter().zip(files);
    rows.map(|(id, file)| format!("- {id} {file}"))
}

/// Says what the list leaves out.
fn closing_lines(lang: Lang, found: &Duplicates) -> Vec<String> {
    let mut lines = Vec::new();
    let unlisted = found.group_count - found.groups.len() as u64;
    if unlisted > 0 {
        lines.push(say!(lang, "and-more", count = unlisted));
    }
    if found.unhashed_files > 0 {
        lines.push(say!(lang, "dupes-unhashed", count = found.unhashed_files));
    }
    lines.extend(gap_lines(lang, &found.gaps));
    lines
}
