//! Measures how time and memory grow from a manifest of 5,000 items to one of 50,000.
//!
//! Run it with `cargo bench --bench scale`. It reads the memory from Linux's `/proc`.

#![allow(
    clippy::disallowed_methods,
    reason = "it changes its own scratch trees"
)]

#[expect(dead_code, unused_imports, reason = "it serves the tests too")]
#[path = "../tests/cli/support/mod.rs"]
mod support;

use std::process::Command;
use std::time::Instant;

use serde_json::json;
use support::{Client, Scratch, table};

/// What one step took.
struct StepCost {
    seconds: f64,
    peak_mebibytes: f64,
}

fn main() {
    let small = measure_run(5_000);
    let large = measure_run(50_000);
    for (index, step) in ["plan", "apply", "purge"].iter().enumerate() {
        let few = &small[index];
        let many = &large[index];
        println!(
            "{step}: {:.2} s to {:.2} s ({:.1}x), {:.0} MiB to {:.0} MiB ({:.1}x)",
            few.seconds,
            many.seconds,
            many.seconds / few.seconds,
            few.peak_mebibytes,
            many.peak_mebibytes,
            many.peak_mebibytes / few.peak_mebibytes,
        );
    }
}

/// Plans, applies and purges a manifest of so many items.
fn measure_run(items: usize) -> [StepCost; 3] {
    let scratch = Scratch::with(&["~/.cache/pip/kept"]);
    for item in 0..items {
        scratch.write(format!("~/.cache/pip/{item}"), "cached");
    }

    // The exception splits the folder, so that each file is an item.
    let request = json!({ "paths": ["~/.cache/pip"], "except": ["~/.cache/pip/kept"] });
    let (session, plan) = measure_step(&scratch, |client| client.plan(&request));
    let (_, apply) = measure_step(&scratch, |client| client.trash(&session));
    let (_, purge) = measure_step(&scratch, |client| client.agree("clean_purge", &session));

    let rows = table(&scratch, &session);
    let purged = rows.iter().filter(|row| row["result"] == "purged").count();
    assert_eq!(purged, items);
    [plan, apply, purge]
}

/// Runs one step in a process of its own.
fn measure_step<T>(scratch: &Scratch, step: impl FnOnce(&mut Client) -> T) -> (T, StepCost) {
    // Otherwise only the larger tree would have reached the disk by the time that it is removed.
    _ = Command::new("sync").status();
    let mut client = Client::start(scratch);
    let started = Instant::now();
    let result = step(&mut client);
    let cost = StepCost {
        seconds: started.elapsed().as_secs_f64(),
        peak_mebibytes: peak_mebibytes(client.pid()),
    };
    (result, cost)
}

fn peak_mebibytes(pid: u32) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let (_, rest) = status.split_once("VmHWM:").unwrap();
    let kibibytes: f64 = rest.split_whitespace().next().unwrap().parse().unwrap();
    kibibytes / 1024.0
}
