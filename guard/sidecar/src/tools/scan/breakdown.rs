//! A scan's totals by type and by age, in the order that they are shown.

use std::cmp::Reverse;

use cleanup_engine::disk::survey::{AGE_LIMITS, Census, Size, TYPES};

/// The files that were last written within a range of days.
pub struct AgeBand {
    pub from_days: u32,
    /// The band ends before this day. The oldest band has no end.
    pub to_days: Option<u32>,
    pub size: Size,
}

/// Lists the types that have any files, largest first.
pub fn types(census: &Census) -> Vec<(&'static str, Size)> {
    let mut rows: Vec<_> = TYPES.into_iter().zip(census.by_type).collect();
    rows.retain(|(_, size)| size.files > 0);
    rows.sort_by_key(|(_, size)| Reverse(size.disk_bytes));
    rows
}

/// Lists every band of age, newest first.
pub fn ages(census: &Census) -> Vec<AgeBand> {
    let starts = std::iter::once(0).chain(AGE_LIMITS);
    starts
        .zip(census.by_age)
        .enumerate()
        .map(|(index, (from_days, size))| AgeBand {
            from_days,
            to_days: AGE_LIMITS.get(index).copied(),
            size,
        })
        .collect()
}
