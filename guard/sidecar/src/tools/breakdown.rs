//! A scan's totals by type and by age, and what grew.

use cleanup_engine::SpelledPath;
use cleanup_engine::disk::survey::{AGE_LIMITS, TYPES};
use cleanup_engine::measure::growth::{Grown, Growth};
use cleanup_engine::sandbox::{Size, Survey};
use serde_json::{Value, json};

use super::Call;
use super::listing::{gauge, section};
use crate::words::{Lang, named, say, size};

/// Largest first, without those that have no files.
fn types(found: &Survey) -> Vec<(&'static str, &Size)> {
    let mut rows: Vec<_> = TYPES
        .into_iter()
        .zip(&found.by_type)
        .filter(|(_, size)| size.files > 0)
        .collect();
    rows.sort_by_key(|(_, size)| std::cmp::Reverse(size.disk_bytes));
    rows
}

/// Each band's first day, and the day that it ends before.
fn ages(found: &Survey) -> impl Iterator<Item = (u32, Option<u32>, &Size)> {
    let starts = std::iter::once(0).chain(AGE_LIMITS);
    starts
        .zip(&found.by_age)
        .enumerate()
        .map(|(at, (start, size))| (start, AGE_LIMITS.get(at).copied(), size))
}

pub fn by_type(found: &Survey) -> Value {
    let row = |(name, it): (_, &Size)| json!({ "type": name, "bytes": it.bytes, "diskBytes": it.disk_bytes, "files": it.files });
    types(found).into_iter().map(row).collect()
}

pub fn by_age(found: &Survey) -> Value {
    let row = |(from, to, it): (_, _, &Size)| json!({ "fromDays": from, "toDays": to, "bytes": it.bytes, "diskBytes": it.disk_bytes, "files": it.files });
    ages(found).map(row).collect()
}

pub fn growth(call: &Call<'_>, growth: &Growth) -> Value {
    let row = |it: &Grown| {
        let path = SpelledPath::text_of(&it.path);
        json!({ "id": call.ids.of_path(&it.path), "path": path, "diskBytes": it.now, "grewBy": it.by, "atLeast": it.is_at_least })
    };
    json!({ "since": format!("{:.0}", growth.since), "grewBy": growth.bytes, "folders": growth.folders.iter().map(row).collect::<Value>() })
}

pub fn lines(lang: Lang, found: &Survey, growth: Option<&Growth>) -> Vec<String> {
    let line = |it: &Size, label: String| {
        format!(
            "{} {label}",
            gauge(it.disk_bytes, found.measure.size.disk_bytes)
        )
    };
    let by_type = types(found)
        .into_iter()
        .map(|(name, it)| line(it, say!(lang, format!("type-{name}"))));
    let by_age = ages(found)
        .filter(|(_, _, it)| it.files > 0)
        .map(|(from, to, it)| match to {
            Some(to) => line(it, say!(lang, "age-between", from = from, to = to)),
            None => line(it, say!(lang, "age-over", from = from)),
        });
    let mut lines = [
        section(say!(lang, "scan-types"), by_type),
        section(say!(lang, "scan-ages"), by_age),
    ]
    .concat();
    if let Some(Growth {
        since,
        bytes,
        folders,
    }) = growth
    {
        let days = jiff::Timestamp::now().duration_since(*since).as_hours() / 24;
        let change = format!(
            "{}{}",
            if *bytes < 0 { '-' } else { '+' },
            size(bytes.unsigned_abs())
        );
        lines.extend([
            String::new(),
            say!(lang, "scan-growth", days = days, change = change),
        ]);
        let row = |it: &Grown| {
            format!(
                "{:>12} {}",
                format!(
                    "{}{}",
                    if it.is_at_least { "≥ +" } else { "+" },
                    size(it.by)
                ),
                named(&it.path)
            )
        };
        lines.extend(folders.iter().map(row));
    }
    lines
}
