//! `cargo bench --bench scale`: how time and memory grow from a manifest of 5,000 items to one of 50,000. It reads
//! the memory from Linux's `/proc`.

#![allow(
    clippy::disallowed_methods,
    reason = "it changes its own scratch trees"
)]

#[expect(dead_code, unused_imports, reason = "it serves the tests too")]
#[path = "../tests/cli/support/mod.rs"]
mod support;

use std::time::Instant;

use serde_json::json;
use support::{Client, Scratch, table};

const STEPS: [&str; 3] = ["plan", "apply", "purge"];

/// Seconds and peak MiB of each step, each in a process of its own.
fn measure(items: usize) -> [(f64, f64); 3] {
    let scratch = Scratch::with(&["~/.cache/pip/kept"]);
    (0..items).for_each(|item| _ = scratch.write(format!("~/.cache/pip/{item}"), "cached"));
    let mut session = String::new();
    let figures = STEPS.map(|step| {
        // Otherwise only the larger tree would have reached the disk by the time that it is removed.
        _ = std::process::Command::new("sync").status();
        let (mut client, started) = (Client::start(&scratch), Instant::now());
        match step {
            "plan" => {
                session = client
                    .plan(&json!({ "paths": ["~/.cache/pip"], "except": ["~/.cache/pip/kept"] }))
            }
            "apply" => _ = client.trash(&session),
            _ => _ = client.agree("clean_purge", &session),
        }
        let status = std::fs::read_to_string(format!("/proc/{}/status", client.pid())).unwrap();
        let peak = status
            .split_once("VmHWM:")
            .unwrap()
            .1
            .split_whitespace()
            .next()
            .unwrap();
        (
            started.elapsed().as_secs_f64(),
            peak.parse::<f64>().unwrap() / 1024.0,
        )
    });
    assert_eq!(
        table(&scratch, &session)
            .iter()
            .filter(|row| row["result"] == "purged")
            .count(),
        items
    );
    figures
}

fn main() {
    for ((step, few), many) in STEPS.iter().zip(measure(5_000)).zip(measure(50_000)) {
        let (time, memory) = (many.0 / few.0, many.1 / few.1);
        println!(
            "{step}: {:.2} s to {:.2} s ({time:.1}x), {:.0} MiB to {:.0} MiB ({memory:.1}x)",
            few.0, many.0, few.1, many.1
        );
    }
}
