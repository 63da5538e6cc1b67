//! The findings, for a program and for a person.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use cleanup_engine::SpelledPath;
use cleanup_engine::manifest::Tier;
use cleanup_engine::measure::similar::{
    Exclusion, File, Findings, Group, Obstacle, Reason, Relation, ScreenshotSign, Skip, limits,
};
use serde_json::{Value, json};

use crate::tools::Call;
use crate::tools::listing::{section, shortfall_lines, truncated_by};
use crate::words::{Lang, named, say, size};

/// Of each list but the groups. The JSON has them all.
const ROWS_SHOWN: usize = 20;

pub fn extra_bytes(files: &[File], group: &Group) -> u64 {
    group.others.iter().map(|&index| files[index].bytes).sum()
}

/// Names, sizes and verdicts: nothing of what is in a file.
pub struct View<'a> {
    pub call: &'a Call<'a>,
    pub found: &'a Findings,
    pub top: usize,
}

impl View<'_> {
    fn groups(&self) -> impl Iterator<Item = &Group> {
        self.found.groups.iter().take(self.top)
    }

    fn extra_bytes(&self) -> u64 {
        self.found
            .groups
            .iter()
            .map(|group| extra_bytes(&self.found.files, group))
            .sum()
    }

    /// Largest first.
    fn screenshots(&self) -> Vec<&File> {
        let mut shots: Vec<&File> = self
            .found
            .files
            .iter()
            .filter(|file| file.screenshot_sign().is_some())
            .collect();
        shots.sort_by_key(|file| Reverse(file.bytes));
        shots
    }

    /// An icon or a short note is no failure, and is only counted.
    pub fn failures(&self) -> impl Iterator<Item = &(PathBuf, Obstacle)> {
        self.found
            .skipped
            .iter()
            .filter(|(_, obstacle)| !matches!(obstacle, Obstacle::Content(Skip::TooLittle)))
    }

    fn too_little(&self) -> usize {
        self.found.skipped.len() - self.failures().count()
    }

    pub fn json(&self) -> Value {
        let (lang, found) = (self.call.lang, self.found);
        let group = |group: &Group| {
            json!({
                "kind": relation_code(group.relation),
                "extraBytes": extra_bytes(&found.files, group),
                "keeper": self.file_json(&found.files[group.keeper]),
                "reason": reason_code(group.reason),
                "why": why_kept(lang, group),
                "others": group.others.iter().map(|&index| self.file_json(&found.files[index])).collect::<Value>(),
            })
        };
        let passed = |path: &Path, code: &str, why| json!({ "path": SpelledPath::text_of(path), "reason": code, "why": why });
        let skipped = self
            .failures()
            .map(|(path, it)| passed(path, obstacle_code(it), why_skipped(lang, it)));
        let left_out = found
            .left_out
            .iter()
            .map(|(path, it)| passed(path, exclusion_code(*it), why_left_out(lang, *it)));
        json!({
            "comparedFiles": found.files.len(),
            "similarGroups": found.groups.len(),
            "extraBytes": self.extra_bytes(),
            "tooLittleToCompare": self.too_little(),
            "truncated": found.cut.is_some(),
            "truncatedBy": truncated_by(found.cut),
            "groups": self.groups().map(group).collect::<Value>(),
            "screenshots": self.screenshots().into_iter().map(|file| self.file_json(file)).collect::<Value>(),
            "skipped": skipped.collect::<Value>(),
            "leftOut": left_out.collect::<Value>(),
        })
    }

    fn file_json(&self, file: &File) -> Value {
        let (id, path) = (
            self.call.ids.of_path(&file.path),
            SpelledPath::text_of(&file.path),
        );
        let mut json = json!({ "id": id, "path": path, "tier": Tier::L3, "bytes": file.bytes });
        if let Some(photo) = file.photo() {
            (json["width"], json["height"]) = (photo.width.into(), photo.height.into());
        }
        if let Some(sign) = file.screenshot_sign() {
            json["screenshotBy"] = json!(match sign {
                ScreenshotSign::Name => "name",
                ScreenshotSign::Look => "look",
            });
        }
        json
    }

    pub fn lines(&self) -> Vec<String> {
        let (lang, found) = (self.call.lang, self.found);
        let (files, groups) = (found.files.len(), found.groups.len());
        let mut lines = vec![say!(
            lang,
            "similar-head",
            files = files,
            groups = groups,
            size = size(self.extra_bytes())
        )];
        for group in self.groups() {
            let (key, extra) = (
                format!("similar-{}", relation_code(group.relation)),
                extra_bytes(&found.files, group),
            );
            let keeper = format!(
                "{}  {}",
                file_line(&found.files[group.keeper]),
                why_kept(lang, group)
            );
            let rows = [keeper].into_iter().chain(
                group
                    .others
                    .iter()
                    .map(|&index| file_line(&found.files[index])),
            );
            lines.extend(section(
                say!(
                    lang,
                    key,
                    count = group.others.len() + 1,
                    size = size(extra)
                ),
                rows,
            ));
        }
        lines
            .extend((groups > self.top).then(|| say!(lang, "and-more", count = groups - self.top)));

        let list = |heading: String, mut rows: Vec<String>| {
            let unlisted = rows.split_off(rows.len().min(ROWS_SHOWN)).len();
            rows.extend((unlisted > 0).then(|| say!(lang, "and-more", count = unlisted)));
            section(heading, rows)
        };
        let skipped = self
            .failures()
            .map(|(path, it)| format!("  {}  {}", named(path), why_skipped(lang, it)));
        let left_out = found
            .left_out
            .iter()
            .map(|(path, it)| format!("  {}  {}", named(path), why_left_out(lang, *it)));
        lines.extend(list(
            say!(lang, "similar-screenshots"),
            self.screenshots().into_iter().map(file_line).collect(),
        ));
        lines.extend(list(say!(lang, "similar-skipped"), skipped.collect()));
        lines.extend(list(say!(lang, "left-out"), left_out.collect()));
        lines.push(String::new());
        lines.extend(
            (self.too_little() > 0)
                .then(|| say!(lang, "similar-too-little", count = self.too_little())),
        );
        lines.extend(shortfall_lines(lang, found.cut, 0, &[]));
        lines.push(say!(lang, "similar-next"));
        lines
    }
}

fn file_line(file: &File) -> String {
    let pixels = file
        .photo()
        .map(|photo| format!("  {}×{}", photo.width, photo.height));
    format!(
        "  {:>10}  {}{}",
        size(file.bytes),
        named(&file.path),
        pixels.unwrap_or_default()
    )
}

fn why_kept(lang: Lang, group: &Group) -> String {
    say!(lang, format!("similar-keep-{}", reason_code(group.reason)))
}

fn why_left_out(lang: Lang, exclusion: Exclusion) -> String {
    say!(lang, format!("similar-out-{}", exclusion_code(exclusion)))
}

fn why_skipped(lang: Lang, obstacle: &Obstacle) -> String {
    match obstacle {
        Obstacle::Unreadable(error) => lang.io_cause(error),
        Obstacle::Content(_) => say!(
            lang,
            format!("similar-skip-{}", obstacle_code(obstacle)),
            file = size(limits::FILE_BYTES),
            pixels = size(limits::PIXEL_BYTES),
            text = size(limits::UNPACKED_BYTES as u64),
            seconds = limits::TIME.as_secs(),
        ),
    }
}

fn relation_code(relation: Relation) -> &'static str {
    match relation {
        Relation::Copies => "copies",
        Relation::Burst => "burst",
        Relation::Versions => "versions",
    }
}

fn reason_code(reason: Reason) -> &'static str {
    match reason {
        Reason::MostPixels => "most-pixels",
        Reason::CameraData => "camera-data",
        Reason::LargestFile => "largest",
        Reason::Newest => "newest",
        Reason::Tie => "tie",
    }
}

fn exclusion_code(exclusion: Exclusion) -> &'static str {
    match exclusion {
        Exclusion::Protected => "protected",
        Exclusion::Whole => "whole",
        Exclusion::ModelStore => "model-store",
        Exclusion::AppData => "app-data",
    }
}

fn obstacle_code(obstacle: &Obstacle) -> &'static str {
    match obstacle {
        Obstacle::Unreadable(_) => "unreadable",
        Obstacle::Content(Skip::Broken) => "broken",
        Obstacle::Content(Skip::TooLarge) => "too-large",
        Obstacle::Content(Skip::TooSlow) => "too-slow",
        Obstacle::Content(Skip::TooLittle) => "too-little",
        Obstacle::Content(Skip::Unsupported) => "unsupported",
    }
}
