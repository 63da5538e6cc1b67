//! Rows that several tools show.

use std::path::Path;

use cleanup_engine::model::{Item, Refusal, Tier};

use crate::words::{Lang, named, say, size};

const BAR_CELLS: u64 = 16;
const FILES_SHOWN: usize = 10;
/// The most rows that the text shows. A split folder can leave thousands of rows. The JSON has them
/// all.
const ROWS_SHOWN: usize = 200;

/// Returns a size, and a bar that sets it beside the largest.
pub fn gauge(bytes: u64, largest: u64) -> String {
    let whole = u128::from(largest.max(bytes).max(1));
    let filled = (u128::from(bytes) * u128::from(BAR_CELLS)).div_ceil(whole) as usize;
    let empty = BAR_CELLS as usize - filled;
    format!(
        "{:>10} {}{}",
        size(bytes),
        "█".repeat(filled),
        "·".repeat(empty)
    )
}

/// Returns a heading and its rows, or nothing when there are no rows.
pub fn section(heading: String, rows: impl IntoIterator<Item = String>) -> Vec<String> {
    let rows: Vec<String> = rows.into_iter().collect();
    if rows.is_empty() {
        return rows;
    }
    [vec![String::new(), heading], rows].concat()
}

pub fn item_lines(lang: Lang, items: &[Item]) -> Vec<String> {
    let sizes = items.iter().map(|item| item.reclaimable_bytes);
    let largest = sizes.max().unwrap_or(0);
    let mut lines = Vec::new();
    for item in items.iter().take(ROWS_SHOWN) {
        let amount = if item.size_is_unknown {
            format!("{:>10}", lang.item_size(item))
        } else {
            gauge(item.reclaimable_bytes, largest)
        };
        lines.push(format!("{:?} {amount} {}", item.tier, lang.subject(item)));
        for note in item_notes(lang, item) {
            lines.push(format!("     {note}"));
        }
    }
    lines.extend(and_more(lang, items.len()));
    lines
}

fn item_notes(lang: Lang, item: &Item) -> Vec<String> {
    let description = lang.description(item);
    let mut notes = lang.particulars(item);
    if item.tier != Tier::L1 {
        notes.extend(lang.largest_files(item, FILES_SHOWN));
    }
    notes.push(say!(
        lang,
        "item-about",
        what = description.what,
        why = description.why,
        id = &item.id
    ));
    notes.push(say!(lang, "you-lose", loss = description.loss));
    for caution in lang.cautions(item) {
        notes.push(format!("! {caution}"));
    }
    notes
}

pub fn refusal_lines(lang: Lang, refused: &[Refusal]) -> Vec<String> {
    let mut rows = Vec::new();
    for refusal in refused.iter().take(ROWS_SHOWN) {
        let why = lang.why_refused(refusal);
        rows.push(tier_line(refusal.tier, &refusal.path, &why));
    }
    rows.extend(and_more(lang, refused.len()));
    section(say!(lang, "left-out"), rows)
}

/// Most reasons name the path themselves, and then it is not repeated.
pub fn tier_line(tier: Tier, path: &Path, why: &str) -> String {
    let path = named(path);
    if why.contains(&path) {
        format!("{tier:?} {why}")
    } else {
        format!("{tier:?} {path}  {why}")
    }
}

fn and_more(lang: Lang, total: usize) -> Option<String> {
    (total > ROWS_SHOWN).then(|| say!(lang, "and-more", count = total - ROWS_SHOWN))
}

/// Returns the hint to grant Full Disk Access, if it is lacking. Without it, macOS hides much of a
/// home.
pub fn access_hint(call: &super::Call<'_>) -> Option<String> {
    let is_lacking = call.environment.folders.lack_full_disk_access();
    is_lacking.then(|| say!(call.lang, "hint-full-disk-access"))
}
