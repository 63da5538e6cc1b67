//! Rows that several tools show.

use std::path::Path;

use cleanup_engine::manifest::{Item, Refusal, Tier};

use crate::words::{Lang, named, say, size};

const BAR_CELLS: u64 = 16;
const FILES_SHOWN: usize = 10;
/// How many rows a list shows, since a split folder can leave thousands. The JSON has them all.
const ROWS_SHOWN: usize = 200;

/// A size, followed by a bar that compares it with `largest`.
pub fn gauge(bytes: u64, largest: u64) -> String {
    let whole = u128::from(largest.max(bytes).max(1));
    let filled_cells = (u128::from(bytes) * u128::from(BAR_CELLS)).div_ceil(whole) as usize;
    let filled = "█".repeat(filled_cells);
    let empty = "·".repeat(BAR_CELLS as usize - filled_cells);
    format!("{:>10} {filled}{empty}", size(bytes))
}

/// A blank line, a heading and its rows, or nothing when there are no rows.
pub fn section(heading: String, rows: impl IntoIterator<Item = String>) -> Vec<String> {
    let rows: Vec<String> = rows.into_iter().collect();
    if rows.is_empty() {
        rows
    } else {
        [vec![String::new(), heading], rows].concat()
    }
}

fn and_more(lang: Lang, total: usize) -> Option<String> {
    (total > ROWS_SHOWN).then(|| say!(lang, "and-more", count = total - ROWS_SHOWN))
}

/// A row for each item, with its notes indented under it.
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

/// What a person needs to know to decide about an item.
fn item_notes(lang: Lang, item: &Item) -> Vec<String> {
    let description = &item.description;
    let mut notes = lang.particulars(item);
    if item.tier != Tier::L1 {
        notes.extend(lang.largest_files(item, FILES_SHOWN));
    }
    notes.push(say!(
        lang,
        "item-about",
        what = &description.what,
        why = &description.why,
        id = &item.id
    ));
    notes.push(say!(lang, "you-lose", loss = &description.loss));
    for caution in lang.cautions(item) {
        notes.push(format!("! {caution}"));
    }
    notes
}

/// A path's tier and the reason for it. Most reasons name the path, which is then not repeated.
pub fn tier_line(tier: Tier, path: &Path, why: &str) -> String {
    let path = named(path);
    if why.contains(&path) {
        format!("{tier:?} {why}")
    } else {
        format!("{tier:?} {path}  {why}")
    }
}

pub fn refusal_lines(lang: Lang, refused: &[Refusal]) -> Vec<String> {
    let rows = refused
        .iter()
        .take(ROWS_SHOWN)
        .map(|refusal| tier_line(refusal.tier, &refusal.path, &refusal.why));
    section(
        say!(lang, "left-out"),
        rows.chain(and_more(lang, refused.len())),
    )
}

/// The hint to grant Full Disk Access, without which macOS hides much of a home.
pub fn access_hint(call: &super::Call<'_>) -> Option<String> {
    call.environment
        .folders
        .lack_full_disk_access()
        .then(|| say!(call.lang, "hint-full-disk-access"))
}
