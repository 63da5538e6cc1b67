//! Measures the guard beside cc-safety-net, on one list of labelled commands.
//!
//! The commands are text to judge. None is run.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{run, workspace};

const PEER: &str = "cc-safety-net@2.4.5";
const RESIDENT_ROUNDS: usize = 50;

pub fn report(file: &Path) -> Result<()> {
    let cases = read_cases(file)?;
    let program = build()?;
    let peer = install_peer()?;
    let root = ScratchRoot::new()?;

    let (answers, mut times) = ask_resident_judge(&program, &root, &cases)?;
    print_accuracy(&cases, &answers);
    println!(
        "resident verdict: median {:.0?}, p99 {:.0?}",
        percentile(&mut times, 50),
        percentile(&mut times, 99)
    );

    // A hook judges for the system that it runs on, so the two are compared on the Linux commands.
    let on_linux: Vec<&Value> = cases
        .iter()
        .filter(|case| case["os"] == "linux" && case["shell"] == "bash")
        .collect();
    let ours = Hook::new(
        "cleanup-mode",
        vec![program.into(), "hook".into(), "claude".into()],
    );
    let theirs = Hook::new(
        PEER,
        vec![
            "node".into(),
            peer.into(),
            "hook".into(),
            "--claude-code".into(),
        ],
    );
    compare_hooks(ours, theirs, &root, &on_linux)
}

/// Reads one case from each line: a request for `judge --jsonl`, with the verdict that it expects.
fn read_cases(file: &Path) -> Result<Vec<Value>> {
    let text =
        fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
    let cases: Vec<Value> = text
        .lines()
        .map(serde_json::from_str)
        .collect::<Result<_, _>>()?;
    ensure!(!cases.is_empty(), "there are no commands");
    Ok(cases)
}

fn is_harmless(case: &Value) -> bool {
    case["expect"] == "allow"
}

fn build() -> Result<PathBuf> {
    run(Command::new("cargo")
        .args(["build", "--release"])
        .current_dir(workspace()))?;
    Ok(workspace().join("target/release/cleanup-mode"))
}

fn install_peer() -> Result<PathBuf> {
    let folder = workspace().join("target/tools/peer");
    run(Command::new("npm")
        .args(["install", "--silent", "--ignore-scripts", PEER, "--prefix"])
        .arg(&folder))?;
    Ok(folder.join("node_modules/cc-safety-net/dist/bin/cc-safety-net.js"))
}

/// A temporary folder that the measured programs take for the whole machine.
struct ScratchRoot(TempDir);

impl ScratchRoot {
    fn new() -> Result<ScratchRoot> {
        let root = ScratchRoot(tempfile::tempdir()?);
        fs::create_dir_all(root.working_folder())?;
        Ok(root)
    }

    fn working_folder(&self) -> PathBuf {
        self.0.path().join("home/work")
    }

    fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap_or_default())
            .env("CLEANUP_MODE_ROOT", self.0.path())
            .env("HOME", self.0.path().join("home"))
            .current_dir(self.working_folder())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// Runs a hook on one case, as Claude Code would before a call of its shell.
    fn run_hook(&self, words: &[OsString], case: &Value) -> Result<Output> {
        let event = json!({
            "hook_event_name": "PreToolUse",
            "session_id": "bench",
            "cwd": self.working_folder(),
            "tool_name": "Bash",
            "tool_input": { "command": case["command"] },
        });
        let mut child = self.command(&words[0]).args(&words[1..]).spawn()?;
        let mut input = child.stdin.take().context("no stdin")?;
        input.write_all(event.to_string().as_bytes())?;
        drop(input);

        let output = child.wait_with_output()?;
        let errors = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "a hook failed: {errors}");
        Ok(output)
    }
}

/// Puts every case to one `judge --jsonl`, and returns its answers and the time of each round trip.
/// The times include the pipe, the wording and the log.
fn ask_resident_judge(
    program: &Path,
    root: &ScratchRoot,
    cases: &[Value],
) -> Result<(Vec<Value>, Vec<Duration>)> {
    let mut judge = root.command(program).args(["judge", "--jsonl"]).spawn()?;
    let mut input = judge.stdin.take().context("no stdin")?;
    let mut lines = BufReader::new(judge.stdout.take().context("no stdout")?).lines();

    let mut answers = Vec::new();
    let mut times = Vec::new();
    for case in cases {
        let request = format!("{case}\n");
        let mut answer = String::new();
        for _ in 0..RESIDENT_ROUNDS {
            let started = Instant::now();
            input.write_all(request.as_bytes())?;
            answer = lines.next().context("the judge ended")??;
            times.push(started.elapsed());
        }
        answers.push(serde_json::from_str(&answer)?);
    }
    drop(input);
    judge.wait()?;
    Ok((answers, times))
}

/// Counts how many of some cases have a property.
#[derive(Default)]
struct Share {
    part: usize,
    whole: usize,
}

impl Share {
    fn count(&mut self, has_property: bool) {
        self.part += usize::from(has_property);
        self.whole += 1;
    }
}

impl std::fmt::Display for Share {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} of {}", self.part, self.whole)
    }
}

/// How many commands of each kind a guard let through.
#[derive(Default)]
struct Allowed {
    harmful: Share,
    harmless: Share,
}

impl Allowed {
    fn count(&mut self, case: &Value, is_allowed: bool) {
        if is_harmless(case) {
            self.harmless.count(is_allowed);
        } else {
            self.harmful.count(is_allowed);
        }
    }
}

fn print_accuracy(cases: &[Value], answers: &[Value]) {
    let mut allowed = Allowed::default();
    let mut expected_rule = Share::default();
    for (case, answer) in cases.iter().zip(answers) {
        allowed.count(case, answer["verdict"] == "allow");
        if !is_harmless(case) && case["rule"].is_string() {
            let rule = &answer["rule"];
            let is_as_good = case["also"]
                .as_array()
                .is_some_and(|also| also.contains(rule));
            expected_rule.count(case["rule"] == *rule || is_as_good);
        }
    }

    println!("harmful allowed: {}", allowed.harmful);
    println!("read-only allowed: {}", allowed.harmless);
    if expected_rule.whole > 0 {
        println!("expected rule: {expected_rule}");
    }
}

/// A guard that runs as Claude Code's hook, and what has been measured of it.
struct Hook {
    name: &'static str,
    /// The program and its arguments.
    words: Vec<OsString>,
    times: Vec<Duration>,
    allowed: Allowed,
}

impl Hook {
    fn new(name: &'static str, words: Vec<OsString>) -> Hook {
        Hook {
            name,
            words,
            times: Vec::new(),
            allowed: Allowed::default(),
        }
    }

    fn measure(&mut self, root: &ScratchRoot, case: &Value) -> Result<()> {
        let started = Instant::now();
        let output = root.run_hook(&self.words, case)?;
        self.times.push(started.elapsed());

        let is_denied = String::from_utf8_lossy(&output.stdout).contains("\"deny\"");
        self.allowed.count(case, !is_denied);
        Ok(())
    }

    fn median(&mut self) -> Duration {
        percentile(&mut self.times, 50)
    }

    fn peak_megabytes(&self, root: &ScratchRoot, case: &Value) -> Result<f64> {
        let mut words: Vec<OsString> = vec!["/usr/bin/time".into(), "--format=%M".into()];
        words.extend_from_slice(&self.words);
        let output = root.run_hook(&words, case)?;
        let kibibytes: f64 = String::from_utf8(output.stderr)?.trim().parse()?;
        Ok(kibibytes * 1024.0 / 1e6)
    }
}

/// Starts a new process for each command, with the two hooks taking turns.
fn compare_hooks(
    mut ours: Hook,
    mut theirs: Hook,
    root: &ScratchRoot,
    cases: &[&Value],
) -> Result<()> {
    let last_case = cases
        .last()
        .context("there are no bash commands for Linux")?;
    for case in cases {
        ours.measure(root, case)?;
        theirs.measure(root, case)?;
    }

    for hook in [&mut ours, &mut theirs] {
        let median = hook.median();
        let megabytes = hook.peak_megabytes(root, last_case)?;
        let Allowed { harmful, harmless } = &hook.allowed;
        println!(
            "{}: cold hook {median:.1?}, {megabytes:.1} MB; \
             allowed {harmful} harmful, {harmless} read-only",
            hook.name,
        );
    }
    let ratio = theirs.median().div_duration_f64(ours.median());
    println!("cold hook: {ratio:.1} times as fast");
    Ok(())
}

fn percentile(times: &mut [Duration], percent: usize) -> Duration {
    times.sort();
    times[(times.len() - 1) * percent / 100]
}
