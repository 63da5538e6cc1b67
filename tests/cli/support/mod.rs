mod ambush;
mod client;
#[cfg(target_os = "linux")]
mod clock;
#[cfg(unix)]
pub mod engine;
mod layout;
mod scratch;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
mod terminal;
mod volumes;

pub use ambush::Ambush;
pub use client::Client;
pub use scratch::{Scratch, snapshot};
use serde_json::Value;
pub use system::is_root;
pub use terminal::Terminal;

/// One field of each row, as text.
pub fn column<'a>(rows: &'a Value, field: &str) -> Vec<&'a str> {
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| row[field].as_str().unwrap())
        .collect()
}

pub fn results(report: &Value) -> Vec<&str> {
    column(&report["items"], "result")
}

#[track_caller]
pub fn assert_says(text: &str, expected: &str) {
    let is_said = text.contains(expected)
        || (cfg!(windows)
            && text
                .replace('\\', "/")
                .contains(&expected.replace('\\', "/")));
    assert!(is_said, "expected {expected:?} in:\n{text}");
}

/// In CI a test that cannot run fails. Elsewhere the note goes straight to the stream, because the test runner hides
/// what a passing test prints.
pub fn say_skipped(what: &str) {
    assert!(
        std::env::var_os("CI").is_none(),
        "this machine cannot {what}, and in CI every test has to run"
    );
    let note = format!(
        "skipped, since this machine cannot {what}: {}\n",
        std::thread::current().name().unwrap()
    );
    std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).unwrap();
}

/// A run's `deleted.csv`, as rows of JSON.
pub fn table(scratch: &Scratch, session: &str) -> Vec<Value> {
    let mut table = csv::Reader::from_path(scratch.audit(session, "deleted.csv")).unwrap();
    table
        .deserialize::<std::collections::BTreeMap<String, String>>()
        .map(|row| serde_json::json!(row.unwrap()))
        .collect()
}

/// Runs `round` on each seed below `quick`, or below `long` when `CLEANUP_MODE_LONG` is set.
pub fn for_each_seed(quick: u64, long: u64, round: impl Fn(u64) + Sync) {
    let count = if std::env::var_os("CLEANUP_MODE_LONG").is_some() {
        long
    } else {
        quick
    };
    let round = &round;
    std::thread::scope(|scope| {
        for first in 0..2 {
            let named = |seed| std::thread::Builder::new().name(format!("seed {seed}"));
            let alone = move |seed| {
                named(seed)
                    .spawn_scoped(scope, move || round(seed))
                    .unwrap()
                    .join()
                    .unwrap()
            };
            scope.spawn(move || (first..count).step_by(2).for_each(alone));
        }
    });
}
