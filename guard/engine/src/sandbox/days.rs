//! The guard counts ages in whole days, and the disk layer in nanoseconds since the epoch.

const DAY: i64 = 86_400 * 1_000_000_000;

/// Gives the time `days` days ago, in nanoseconds since the epoch.
pub(crate) fn days_ago(days: u32) -> i64 {
    let now = jiff::Timestamp::now().as_nanosecond() as i64;
    now.saturating_sub(i64::from(days).saturating_mul(DAY))
}

/// Counts the whole days that have passed since `time`. A time in the future gives 0.
pub(crate) fn days_since(time: i64) -> u32 {
    let days = days_ago(0).saturating_sub(time) / DAY;
    days.try_into().unwrap_or(0)
}
