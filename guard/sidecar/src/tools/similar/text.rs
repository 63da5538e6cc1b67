//! The result of `similar`, for a person.

use cleanup_engine::measure::similar::{
    Exclusion, Obstacle, SimilarGroup, SimilarReport, SketchedFile, limits,
};

use super::codes::{exclusion_code, obstacle_code, reason_code, relation_code};
use crate::tools::gaps::truncation_line;
use crate::tools::listing::section;
use crate::words::{Lang, named, say, size};

/// Each list but that of the groups shows this many rows. The JSON has them all.
const ROWS_SHOWN: usize = 20;

/// Describes the first `top` groups, the screenshots, and what was not compared.
pub fn lines(lang: Lang, report: &SimilarReport, top: usize) -> Vec<String> {
    let mut lines = vec![say!(
        lang,
        "similar-head",
        files = report.files.len(),
        groups = report.groups.len(),
        size = size(report.all_extra_bytes()),
    )];
    for group in report.groups.iter().take(top) {
        lines.extend(group_lines(lang, report, group));
    }
    if report.groups.len() > top {
        lines.push(say!(lang, "and-more", count = report.groups.len() - top));
    }

    let screenshots = report.screenshots().into_iter().map(file_line).collect();
    lines.extend(short_list(
        lang,
        say!(lang, "similar-screenshots"),
        screenshots,
    ));
    lines.extend(uncompared_lines(lang, report));

    lines.push(String::new());
    if report.too_little_to_compare > 0 {
        lines.push(say!(
            lang,
            "similar-too-little",
            count = report.too_little_to_compare
        ));
    }
    if let Some(cut) = report.cut {
        lines.push(truncation_line(lang, cut));
    }
    lines.push(say!(lang, "similar-next"));
    lines
}

/// Lists a group's files, with the one to keep first.
fn group_lines(lang: Lang, report: &SimilarReport, group: &SimilarGroup) -> Vec<String> {
    let heading = say!(
        lang,
        format!("similar-{}", relation_code(group.relation)),
        count = group.others.len() + 1,
        size = size(report.extra_bytes(group)),
    );
    let keeper = file_line(&report.files[group.keeper]);
    let mut rows = vec![format!("{keeper}  {}", why_kept(lang, group))];
    rows.extend(report.others(group).map(file_line));
    section(heading, rows)
}

fn uncompared_lines(lang: Lang, report: &SimilarReport) -> Vec<String> {
    let skipped = report
        .skipped
        .iter()
        .map(|(path, obstacle)| format!("  {}  {}", named(path), why_skipped(lang, obstacle)))
        .collect();
    let left_out = report
        .left_out
        .iter()
        .map(|(path, exclusion)| format!("  {}  {}", named(path), why_left_out(lang, *exclusion)))
        .collect();

    let mut lines = short_list(lang, say!(lang, "similar-skipped"), skipped);
    lines.extend(short_list(lang, say!(lang, "left-out"), left_out));
    lines
}

/// Makes a section of the first rows, and says how many more there are.
fn short_list(lang: Lang, heading: String, mut rows: Vec<String>) -> Vec<String> {
    if rows.len() > ROWS_SHOWN {
        let unlisted = rows.len() - ROWS_SHOWN;
        rows.truncate(ROWS_SHOWN);
        rows.push(say!(lang, "and-more", count = unlisted));
    }
    section(heading, rows)
}

fn file_line(file: &SketchedFile) -> String {
    let line = format!("  {:>10}  {}", size(file.bytes), named(&file.path));
    match file.photo() {
        Some(photo) => format!("{line}  {}×{}", photo.width, photo.height),
        None => line,
    }
}

pub fn why_kept(lang: Lang, group: &SimilarGroup) -> String {
    say!(lang, format!("similar-keep-{}", reason_code(group.reason)))
}

pub fn why_left_out(lang: Lang, exclusion: Exclusion) -> String {
    say!(lang, format!("similar-out-{}", exclusion_code(exclusion)))
}

pub fn why_skipped(lang: Lang, obstacle: &Obstacle) -> String {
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
