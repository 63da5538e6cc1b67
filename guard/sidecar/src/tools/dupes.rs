use std::path::PathBuf;
use std::time::Instant;

use cleanup_engine::sandbox::{Group, Guard, Lengths, Options};
use cleanup_engine::{Error, SpelledPath};
use serde_json::{Value, json};

use super::arguments::{GivenPath, Narrowing, at_least_one, exceptions};
use super::ids::Equals;
use super::listing::{error_samples, path_of, section, shortfall_lines, truncated_by};
use super::{Call, Effect, PathArguments, Reply, Tool};
use crate::words::{named, say, size};

#[derive(clap::Args, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Dupes {
    #[arg(skip)]
    path: Option<GivenPath>,
    #[arg(required = true, value_name = "PATH")]
    #[serde(default)]
    paths: Vec<GivenPath>,
    #[arg(long, value_name = "N")]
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

pub const DEFAULT_LENGTHS: Lengths = Lengths {
    min: 1024,
    max: None,
};

pub fn files_of(group: &Group) -> Equals {
    group.files.iter().map(|file| path_of(file).0).collect()
}

fn wasted(group: &Group) -> u64 {
    group.bytes.saturating_mul(group.files.len() as u64 - 1)
}

impl Tool for Dupes {
    const NAME: &str = "dupes";
    const EFFECT: Effect = Effect::Reads;
    type Output = serde_json::Value;

    fn path_arguments(&mut self) -> Option<PathArguments<'_>> {
        Some(PathArguments {
            flag: "exclude",
            kept: &mut self.narrowing.exclude,
            paths: &mut self.paths,
            searches: Vec::new(),
        })
    }

    fn run(self, call: &mut Call<'_>) -> Result<Reply, Error> {
        let (started, lang) = (Instant::now(), call.lang);
        let roots = at_least_one(
            &self.path.into_iter().chain(self.paths).collect::<Vec<_>>(),
            call.environment,
        )?;
        let lengths = Lengths {
            min: self.min_bytes.unwrap_or(DEFAULT_LENGTHS.min),
            max: self.max_hash_bytes,
        };
        let options = Options {
            top: self.top_groups.unwrap_or(20),
            max_depth: None,
            max_entries: None,
            timeout_ms: self.timeout_ms.or(call.timeout_ms),
            older_than_days: self.narrowing.older_than_days,
        };
        let exclude = exceptions(&self.narrowing.exclude, call.environment)?;
        let mut guard = Guard::here(call.context())?;
        let found = guard.dupes(&roots, &exclude, lengths, options)?;

        let (mut groups, mut group_lines) = (Vec::new(), Vec::new());
        for group in &found.groups {
            let (hash, files) = (hex::encode(&group.sha256), files_of(group));
            let ((id, file_ids), wholes) = (
                call.ids.of_group(&hash, &files),
                guard.wholes_around(&files)?,
            );
            let row = |(file, whole): (&PathBuf, &Option<SpelledPath>)| match whole {
                Some(whole) => format!(
                    "  {}  {}",
                    named(file),
                    say!(lang, "dupes-part-of", path = named(whole))
                ),
                None => format!("  {}", named(file)),
            };
            let (each, freed) = (size(group.bytes), size(group.reclaimable_bytes));
            let heading = say!(
                lang,
                "dupes-group",
                count = files.len(),
                each = each,
                size = freed,
                id = &id
            );
            group_lines.extend(section(heading, files.iter().zip(&wholes).map(row)));
            groups.push(json!({
                "id": id,
                "hash": hash,
                "bytes": group.bytes,
                "count": files.len(),
                "wastedBytes": wasted(group),
                "reclaimableBytes": group.reclaimable_bytes,
                "fileIds": file_ids,
                "files": files.iter().map(|file| SpelledPath::text_of(file)).collect::<Value>(),
                "partOf": wholes.iter().any(Option::is_some).then_some(wholes),
            }));
        }
        let json = json!({
            "root": SpelledPath::text_of(&roots[0]),
            "roots": roots.iter().map(|root| SpelledPath::text_of(root)).collect::<Value>(),
            "scannedFiles": found.scanned_files,
            "duplicateGroups": found.group_count,
            "wastedBytes": found.wasted_bytes,
            "reclaimableBytes": found.reclaimable_bytes,
            "unhashedLargeFiles": found.unhashed_files,
            "errors": found.error_count,
            "truncated": found.cut.is_some(),
            "truncatedBy": truncated_by(found.cut),
            "elapsedMs": started.elapsed().as_millis() as u64,
            "groups": groups,
            "errorSamples": error_samples(lang, &found.errors),
        });

        let freed = size(found.reclaimable_bytes);
        let head = say!(
            lang,
            "dupes-head",
            groups = found.group_count,
            files = found.scanned_files,
            size = freed
        );
        let mut lines = [vec![head], group_lines].concat();
        let unlisted = found.group_count - found.groups.len() as u64;
        lines.extend((unlisted > 0).then(|| say!(lang, "and-more", count = unlisted)));
        lines.extend(
            (found.unhashed_files > 0)
                .then(|| say!(lang, "dupes-unhashed", count = found.unhashed_files)),
        );
        lines.extend(shortfall_lines(
            lang,
            found.cut,
            found.error_count,
            &found.errors,
        ));
        Ok(Reply::done(json, lines).partly_if(found.cut.is_some() || found.error_count > 0))
    }
}
