//! Rows that several tools show.

use std::path::Path;

use cleanup_engine::manifest::{Item, Refusal, Tier};

use crate::words::{Lang, named, say, size};

const BAR_CELLS: u64 = 16;
const FILES_SHOWN: usize = 10;
/// A split folder can leave thousands of rows. The JSON has them all.
const ROWS_SHOWN: usize = 200;

/// A size, and a bar that sets it beside the largest.
pub fn gauge(bytes: u64, largest: u64) -> String {
    let filled = (u128::from(bytes) * u128::from(BAR_CELLS))
        .div_ceil(largest.max(bytes).max(1).into()) as usize;
    format!(
        "{:>10} {}{}",
        size(bytes),
        "█".repeat(filled),
        "·".repeat(BAR_CELLS as usize - filled)
    )
}

/// A heading and its rows, or nothing when there are no rows.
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

pub fn item_lines(lang: Lang, items: &[Item]) -> Vec<String> {
    let largest = items
        .iter()
        .map(|item| item.reclaimable_bytes)
        .max()
        .unwrap_or(0);
    let lines = |item: &Item| {
        let amount = if item.size_is_unknown {
            format!("{:>10}", lang.item_size(item))
        } else {
            gauge(item.reclaimable_bytes, largest)
        };
        let head = format!("{:?} {amount} {}", item.tier, lang.subject(item));
        let about = say!(
            lang,
            "item-about",
            what = &item.description.what,
            why = &item.description.why,
            id = &item.id
        );
        let cautions = lang
            .cautions(item)
            .into_iter()
            .map(|caution| format!("! {caution}"));
        let notes = [about, say!(lang, "you-lose", loss = &item.description.loss)].into_iter();
        let files = if item.tier == Tier::L1 {
            Vec::new()
        } else {
            lang.largest_files(item, FILES_SHOWN)
        };
        let notes = lang
            .particulars(item)
            .into_iter()
            .chain(files)
            .chain(notes)
            .chain(cautions);
        std::iter::once(head).chain(notes.map(|note| format!("     {note}")))
    };
    items
        .iter()
        .take(ROWS_SHOWN)
        .flat_map(lines)
        .chain(and_more(lang, items.len()))
        .collect()
}

/// Most reasons name the path themselves.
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
        .map(|it| tier_line(it.tier, &it.path, &it.why));
    section(
        say!(lang, "left-out"),
        rows.chain(and_more(lang, refused.len())),
    )
}

/// On macOS, much of a home is hidden from a program without Full Disk Access.
pub fn access_hint(call: &super::Call<'_>) -> Option<String> {
    call.environment
        .folders
        .lack_full_disk_access()
        .then(|| say!(call.lang, "hint-full-disk-access"))
}
