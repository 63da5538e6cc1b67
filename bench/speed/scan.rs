use std::path::PathBuf;

use super::race::{Entrant, field, heading, memory_row, row};
use super::{bare, trees};

/// The first number on the last line, before what pdu says about hard links.
fn total(output: &str) -> Option<u64> {
    output
        .split("Hardlinks")
        .next()?
        .trim_end()
        .lines()
        .last()?
        .split(|it: char| !it.is_ascii_digit())
        .find(|it| !it.is_empty())?
        .parse()
        .ok()
}

/// Each peer in its fastest way of giving a total in disk bytes.
fn entrants() -> Vec<Entrant> {
    let bare_loop = format!(
        "{} {}",
        std::env::current_exe().unwrap().display(),
        bare::MODE
    );
    let peers = [
        ("bare loop", &*bare_loop),
        ("diskus", "diskus"),
        (
            "pdu",
            "pdu --deduplicate-hardlinks --max-depth=1 --bytes-format=plain --silent-errors",
        ),
        ("dua", "dua --format=bytes aggregate"),
        (
            "gdu",
            "gdu --non-interactive --no-progress --no-color --no-prefix --summarize",
        ),
        (
            "dust",
            "dust --depth=0 --output-format=b --no-colors --no-progress --no-percent-bars",
        ),
        ("du", "du --summarize --block-size=1"),
    ];
    let peers = peers.map(|(name, words)| Entrant {
        name,
        words: words.into(),
        answer: |it| total(&console::strip_ansi_codes(it)),
    });
    [Entrant::ours("cleanup-mode", "scan --json", |it| {
        field(it, "/diskBytes")
    })]
    .into_iter()
    .chain(peers)
    .collect()
}

pub fn speed() {
    let entrants = entrants();
    let trees = [
        ("`/usr`", PathBuf::from("/usr")),
        ("A million files", trees::million()),
        ("200,000 in one folder", trees::wide()),
        ("5,000 levels", trees::deep()),
    ];
    heading("`scan`", &entrants);
    let rows: Vec<_> = trees
        .iter()
        .map(|(label, tree)| row(label, &entrants, tree, false))
        .collect();
    let mean = |column: usize| {
        let logs: Vec<f64> = rows
            .iter()
            .filter_map(|row| row[column])
            .map(f64::ln)
            .collect();
        format!(
            "{:.2}",
            (logs.iter().sum::<f64>() / logs.len() as f64).exp()
        )
    };
    println!(
        "| **Geometric mean** | | {} |",
        (0..rows[0].len()).map(mean).collect::<Vec<_>>().join(" | ")
    );
    for (label, tree) in [&trees[0], &trees[2]] {
        row(&format!("{label}, cold"), &entrants, tree, true);
    }
}

pub fn memory() {
    let (entrants, [one, five]) = (entrants(), [trees::million(), trees::five_million()]);
    heading("`scan`, peak memory", &entrants);
    memory_row("A million files", &entrants, &one);
    memory_row("Five million", &entrants[..1], &five);
}
