use std::io::IsTerminal;
use std::time::Instant;

use cleanup_engine::measure::growth::since_last_scan;
use cleanup_engine::sandbox::{FileRow, FolderRow, Guard, Options, Os};
use cleanup_engine::{Error, SpelledPath};
use serde_json::{Value, json};

use super::arguments::{GivenPath, Narrowing, absolute};
use super::listing::{error_samples, gauge, path_of, section, shortfall_lines, truncated_by};
use super::{Call, Effect, Reply, Tool, breakdown};
use crate::review::{browse, has_desktop};
use crate::words::{named, page, say, size};

const ROWS_ON_A_MAP: u32 = 5000;

#[derive(clap::Args, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Scan {
    path: GivenPath,
    #[arg(long, value_name = "N")]
    top: Option<u32>,
    #[arg(long, value_name = "N")]
    max_depth: Option<u32>,
    #[arg(long, value_name = "N")]
    max_entries: Option<u64>,
    #[arg(long, value_name = "N")]
    timeout_ms: Option<u64>,
    #[arg(long)]
    #[serde(skip)]
    html: bool,
    #[command(flatten)]
    #[serde(flatten)]
    narrowing: Narrowing,
}

impl Tool for Scan {
    const NAME: &str = "scan";
    const EFFECT: Effect = Effect::Reads;
    type Output = serde_json::Value;

    fn run(self, call: &mut Call<'_>) -> Result<Reply, Error> {
        let (started, lang) = (Instant::now(), call.lang);
        let root =
            cleanup_engine::disk::with_links_followed(&self.path.absolute(call.environment)?);
        let options = Options {
            top: self
                .top
                .unwrap_or(if self.html { ROWS_ON_A_MAP } else { 10 }),
            max_depth: self.max_depth,
            max_entries: self.max_entries,
            timeout_ms: self.timeout_ms.or(call.timeout_ms),
            older_than_days: self.narrowing.older_than_days,
        };
        let exclude = absolute(&self.narrowing.exclude, call.environment)?;
        let found = Guard::here(call.context())?.scan(&root, &exclude, options)?;
        let is_whole = found.cut.is_none()
            && options.older_than_days.is_none()
            && options.top > 0
            && found.folders > 0;
        let mut growth = is_whole
            .then(|| since_last_scan(call.environment, &root, &exclude, &found))
            .flatten();
        growth
            .iter_mut()
            .for_each(|growth| growth.folders.truncate(options.top as usize));
        let total = found.measure.size;

        let folder = |FolderRow { path, size }: &FolderRow| -> Value {
            let path = path_of(path);
            json!({ "id": call.ids.of_path(&path), "path": path, "bytes": size.bytes, "diskBytes": size.disk_bytes, "files": size.files })
        };
        let file = |row: &FileRow| -> Value {
            let path = path_of(&row.path);
            let modified = jiff::Timestamp::from_nanosecond(row.modified.into())
                .ok()
                .map(|time| format!("{time:.3}"));
            json!({ "id": call.ids.of_path(&path), "path": path, "bytes": row.bytes, "diskBytes": row.disk_bytes, "modified": modified })
        };
        let notes = [
            (found.placeholders > 0)
                .then(|| say!(lang, "scan-placeholders", count = found.placeholders)),
            (Os::REAL == Os::Macos).then(|| say!(lang, "scan-clones")),
            (Os::REAL == Os::Windows).then(|| say!(lang, "scan-outside-links")),
        ];
        let notes: Vec<String> = notes.into_iter().flatten().collect();
        let json = json!({
            "root": SpelledPath::text_of(&root),
            "bytes": total.bytes,
            "diskBytes": total.disk_bytes,
            "reclaimableBytes": found.measure.reclaimable_bytes,
            "files": total.files,
            "dirs": found.folders,
            "links": found.links,
            "placeholders": found.placeholders,
            "errors": found.error_count,
            "truncated": found.cut.is_some(),
            "truncatedBy": truncated_by(found.cut),
            "elapsedMs": started.elapsed().as_millis() as u64,
            "hotspots": found.hotspots.iter().map(folder).collect::<Value>(),
            "topDirs": found.top_folders.iter().map(folder).collect::<Value>(),
            "largestFiles": found.largest_files.iter().map(file).collect::<Value>(),
            "byType": breakdown::by_type(&found),
            "byAge": breakdown::by_age(&found),
            "growth": growth.as_ref().map(|growth| breakdown::growth(call, growth)),
            "unfinished": found.unfinished.iter().map(|folder| path_of(folder)).collect::<Vec<_>>(),
            "skippedMounts": found.mounts.iter().map(|mount| path_of(mount)).collect::<Vec<_>>(),
            "notes": notes,
            "errorSamples": error_samples(lang, &found.errors),
        });

        let line = |path: &[u8], bytes| {
            format!(
                "{} {}",
                gauge(bytes, total.disk_bytes),
                named(&path_of(path))
            )
        };
        let folder_line = |row: &FolderRow| line(&row.path, row.size.disk_bytes);
        let mut lines = vec![say!(
            lang,
            "scan-head",
            path = named(&root),
            size = size(total.disk_bytes),
            reclaimable = size(found.measure.reclaimable_bytes),
            files = total.files,
            folders = found.folders,
        )];
        lines.extend(notes);
        let (shortfall, is_partial) = (
            shortfall_lines(lang, found.cut, found.error_count, &found.errors),
            found.cut.is_some() || found.error_count > 0,
        );
        if self.html {
            let view = page::of_scan(
                lang,
                &root,
                &found,
                [lines, shortfall].concat(),
                options.top as usize,
            );
            return Ok(Reply::done(
                json,
                vec![delivered(call, page::document(lang, "view", view))?],
            )
            .partly_if(is_partial));
        }
        lines.extend(section(
            say!(lang, "scan-hotspots"),
            found.hotspots.iter().map(folder_line),
        ));
        lines.extend(section(
            say!(lang, "scan-folders"),
            found.top_folders.iter().map(folder_line),
        ));
        lines.extend(section(
            say!(lang, "scan-files"),
            found
                .largest_files
                .iter()
                .map(|it| line(&it.path, it.disk_bytes)),
        ));
        lines.extend(breakdown::lines(lang, &found, growth.as_ref()));
        for (heading, paths) in [
            ("scan-mounts", &found.mounts),
            ("scan-unfinished", &found.unfinished),
        ] {
            lines.extend(section(
                say!(lang, heading),
                paths.iter().map(|it| format!("  {}", named(&path_of(it)))),
            ));
        }
        Ok(Reply::done(json, [lines, shortfall].concat()).partly_if(is_partial))
    }
}

/// What to print for a map. A terminal has no use for the page itself.
fn delivered(call: &Call<'_>, page: String) -> Result<String, Error> {
    if !std::io::stdout().is_terminal() {
        return Ok(page);
    }
    let file = call.environment.state.join("map.html");
    let written = cleanup_engine::disk::create_private_folders(&call.environment.state)
        .and_then(|()| std::fs::write(&file, page));
    written.map_err(Error::writing(&file))?;
    _ = has_desktop(call.environment).then(|| browse(&file));
    Ok(say!(call.lang, "map-written", path = named(&file)))
}
