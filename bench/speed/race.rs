//! Timing several programs against each other.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::Scratch;

const FEWEST_ROUNDS: usize = 3;
const MOST_ROUNDS: usize = 21;
const TIME_FOR_A_ROW: Duration = Duration::from_secs(12);
/// A peer that has no answer after so many seconds is left out.
const PATIENCE: &str = "12";
const DROP_CACHES: &str = "/proc/sys/vm/drop_caches";

pub struct Entrant {
    pub name: &'static str,
    /// Split at blanks. The tree comes last.
    pub words: String,
    /// The figure on which all must agree, from what it printed.
    pub answer: fn(&str) -> Option<u64>,
}

impl Entrant {
    pub fn ours(name: &'static str, arguments: &str, answer: fn(&str) -> Option<u64>) -> Entrant {
        Entrant {
            name,
            words: format!("{} {arguments}", env!("CARGO_BIN_EXE_cleanup-mode")),
            answer,
        }
    }

    /// These only read, so they run as whoever runs the benchmark. What they store goes to `scratch`.
    pub fn command(&self, before: &[&str], tree: &Path, scratch: &Scratch) -> Command {
        let mut words = before
            .iter()
            .copied()
            .chain(self.words.split(' '))
            .map(OsStr::new)
            .chain([tree.as_os_str()]);
        let mut command = Command::new(words.next().unwrap());
        command
            .args(words)
            .env("HOME", &scratch.home)
            .env("CLEANUP_MODE_ROOT", &scratch.root)
            .current_dir(&scratch.home);
        command.stdin(Stdio::null());
        command
    }

    pub fn answer_for(&self, tree: &Path, scratch: &Scratch) -> Option<u64> {
        let output = self
            .command(&["timeout", PATIENCE], tree, scratch)
            .output()
            .unwrap();
        assert_ne!(
            output.status.code(),
            Some(127),
            "{} is not installed",
            self.name
        );
        (self.answer)(&String::from_utf8_lossy(&output.stdout))
    }

    pub fn seconds(&self, tree: &Path, scratch: &Scratch) -> f64 {
        seconds(|| {
            _ = self
                .command(&[], tree, scratch)
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .status()
                .unwrap()
        })
    }

    pub fn peak_megabytes(&self, tree: &Path, scratch: &Scratch) -> f64 {
        let output = self
            .command(&["/usr/bin/time", "--format=\n%M"], tree, scratch)
            .output()
            .unwrap();
        String::from_utf8_lossy(&output.stderr)
            .lines()
            .last()
            .unwrap()
            .parse::<f64>()
            .unwrap()
            * 1024.0
            / 1e6
    }
}

pub fn seconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

/// The median of each figure that `round` gives. Taking turns spreads the machine's moods over all.
pub fn medians(mut round: impl FnMut() -> Vec<f64>) -> Vec<f64> {
    let (started, mut rounds) = (Instant::now(), Vec::new());
    while rounds.len() < FEWEST_ROUNDS
        || (rounds.len() < MOST_ROUNDS && started.elapsed() < TIME_FOR_A_ROW)
    {
        rounds.push(round());
    }
    let median = |column: usize| {
        let mut figures: Vec<f64> = rounds.iter().map(|round| round[column]).collect();
        figures.sort_by(f64::total_cmp);
        figures[figures.len() / 2]
    };
    (0..rounds[0].len()).map(median).collect()
}

/// False where this user may not.
fn forget_files() -> bool {
    rustix::fs::sync();
    std::fs::write(DROP_CACHES, "3").is_ok()
}

pub fn heading(first: &str, entrants: &[Entrant]) {
    let names: Vec<&str> = entrants.iter().map(|entrant| entrant.name).collect();
    println!(
        "\n| {first} | {} |\n|---|{}",
        names.join(" | "),
        "--:|".repeat(names.len())
    );
}

/// Prints our time, then how many times as long each other entrant takes, and returns those ratios. One whose answer is
/// not ours is left out.
pub fn row(label: &str, entrants: &[Entrant], tree: &Path, is_cold: bool) -> Vec<Option<f64>> {
    let scratch = Scratch::new();
    if is_cold && !forget_files() {
        println!("| {label}: not run, since only root can empty the cache |");
        return Vec::new();
    }
    // A first pass fills the cache, so that nobody fails for being first.
    entrants[0].seconds(tree, &scratch);
    let answers: Vec<_> = entrants
        .iter()
        .map(|entrant| entrant.answer_for(tree, &scratch))
        .collect();
    // Some count a folder's own blocks, or a file's second name, and some do not.
    let agrees =
        |answer: &Option<u64>| answer.is_some_and(|it| it.abs_diff(answers[0].unwrap()) * 50 <= it);
    assert!(
        answers[1..].iter().any(agrees),
        "nobody agrees with us on {label}: {answers:?}"
    );
    let time = |(entrant, answer): (&Entrant, _)| {
        if is_cold && agrees(answer) && forget_files() {
            // The program itself is read back in first.
            entrant.seconds(&scratch.root, &scratch);
        }
        if agrees(answer) {
            entrant.seconds(tree, &scratch)
        } else {
            f64::NAN
        }
    };
    let times = medians(|| entrants.iter().zip(&answers).map(time).collect());
    let ratios: Vec<_> = times[1..]
        .iter()
        .map(|time| Some(time / times[0]).filter(|ratio| ratio.is_finite()))
        .collect();
    let cell = |(ratio, answer): (&Option<f64>, &Option<u64>)| match (ratio, answer) {
        (Some(ratio), _) => format!("{ratio:.2}"),
        (None, Some(answer)) => format!(
            "says {:.0}%",
            *answer as f64 * 100.0 / answers[0].unwrap() as f64
        ),
        (None, None) => "no answer".into(),
    };
    println!(
        "| {label} | {:.3} s | {} |",
        times[0],
        ratios
            .iter()
            .zip(&answers[1..])
            .map(cell)
            .collect::<Vec<_>>()
            .join(" | ")
    );
    ratios
}

pub fn memory_row(label: &str, entrants: &[Entrant], tree: &Path) {
    let scratch = Scratch::new();
    let cells: Vec<_> = entrants
        .iter()
        .map(|it| format!("{:.0} MB", it.peak_megabytes(tree, &scratch)))
        .collect();
    println!("| {label} | {} |", cells.join(" | "));
}

pub fn field(json: &str, pointer: &str) -> Option<u64> {
    serde_json::from_str::<serde_json::Value>(json)
        .ok()?
        .pointer(pointer)?
        .as_u64()
}
