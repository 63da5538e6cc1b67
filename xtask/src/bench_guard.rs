//! The guard beside cc-safety-net, on one list of labelled commands. The commands are text, and none is run.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::{run, workspace};

const PEER: &str = "cc-safety-net@2.4.5";
const RESIDENT_ROUNDS: usize = 50;

/// A program, and the arguments that make it Claude Code's hook.
struct Hook {
    name: &'static str,
    command: Vec<PathBuf>,
}

pub fn report(cases: &Path) -> Result<()> {
    let text =
        fs::read_to_string(cases).with_context(|| format!("cannot read {}", cases.display()))?;
    let cases: Vec<Value> = text
        .lines()
        .map(serde_json::from_str)
        .collect::<Result<_, _>>()?;
    ensure!(!cases.is_empty(), "there are no commands");
    let (ours, peer) = (build()?, install_peer()?);
    let scratch = tempfile::tempdir()?;
    fs::create_dir_all(scratch.path().join("home/work"))?;

    resident(&ours, scratch.path(), &cases)?;
    // A hook judges for the system that it runs on, so the two are compared on the Linux commands.
    let on_linux: Vec<&Value> = cases
        .iter()
        .filter(|case| case["os"] == "linux" && case["shell"] == "bash")
        .collect();
    let hooks = [
        Hook {
            name: "cleanup-mode",
            command: vec![ours, "hook".into(), "claude".into()],
        },
        Hook {
            name: PEER,
            command: vec!["node".into(), peer, "hook".into(), "--claude-code".into()],
        },
    ];
    cold(&hooks, scratch.path(), &on_linux)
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

fn confined(program: &Path, scratch: &Path) -> Command {
    let mut command = Command::new(program);
    command
        .env_clear()
        .envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command
        .env("CLEANUP_MODE_ROOT", scratch)
        .env("HOME", scratch.join("home"))
        .current_dir(scratch.join("home/work"));
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

fn percentile(times: &mut [Duration], percent: usize) -> Duration {
    times.sort();
    times[(times.len() - 1) * percent / 100]
}

fn is_harmless(case: &Value) -> bool {
    case["expect"] == "allow"
}

/// Round trips to one `judge --jsonl`, with the pipe, the wording and the log included.
fn resident(program: &Path, scratch: &Path, cases: &[Value]) -> Result<()> {
    let mut judge = confined(program, scratch)
        .args(["judge", "--jsonl"])
        .spawn()?;
    let mut answers = BufReader::new(judge.stdout.take().context("no stdout")?).lines();
    let (mut input, mut times, mut verdicts) = (
        judge.stdin.take().context("no stdin")?,
        Vec::new(),
        Vec::new(),
    );
    for case in cases {
        let (line, mut answer) = (format!("{case}\n"), String::new());
        for _ in 0..RESIDENT_ROUNDS {
            let started = Instant::now();
            input.write_all(line.as_bytes())?;
            answer = answers.next().context("the judge ended")??;
            times.push(started.elapsed());
        }
        verdicts.push((case, serde_json::from_str::<Value>(&answer)?));
    }
    drop(input);
    judge.wait()?;

    let (harmless, harmful): (Vec<_>, Vec<_>) =
        verdicts.iter().partition(|(case, _)| is_harmless(case));
    let allowed = |rows: &[&(&Value, Value)]| {
        rows.iter()
            .filter(|(_, answer)| answer["verdict"] == "allow")
            .count()
    };
    let is_expected = |(case, answer): &&&(&Value, Value)| {
        case["rule"] == answer["rule"]
            || case["also"]
                .as_array()
                .is_some_and(|also| also.contains(&answer["rule"]))
    };
    println!(
        "harmful allowed: {} of {}",
        allowed(&harmful),
        harmful.len()
    );
    println!(
        "read-only allowed: {} of {}",
        allowed(&harmless),
        harmless.len()
    );
    let with_rule = harmful
        .iter()
        .filter(|(case, _)| case["rule"].is_string())
        .count();
    if with_rule > 0 {
        println!(
            "expected rule: {} of {with_rule}",
            harmful.iter().filter(is_expected).count()
        );
    }
    println!(
        "resident verdict: median {:.0?}, p99 {:.0?}",
        percentile(&mut times, 50),
        percentile(&mut times, 99)
    );
    Ok(())
}

fn feed(mut command: Command, event: &Value) -> Result<Output> {
    let mut child = command.spawn()?;
    child
        .stdin
        .take()
        .context("no stdin")?
        .write_all(event.to_string().as_bytes())?;
    let output = child.wait_with_output()?;
    ensure!(
        output.status.success(),
        "a hook failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(output)
}

/// A new process for each command, with the hooks taking turns.
fn cold(hooks: &[Hook; 2], scratch: &Path, cases: &[&Value]) -> Result<()> {
    let event = |case: &Value| {
        let (cwd, input) = (
            scratch.join("home/work"),
            json!({ "command": case["command"] }),
        );
        json!({ "hook_event_name": "PreToolUse", "session_id": "bench", "cwd": cwd, "tool_name": "Bash", "tool_input": input })
    };
    let (mut times, mut passed) = <([Vec<Duration>; 2], [Vec<&Value>; 2])>::default();
    for case in cases {
        for (index, hook) in hooks.iter().enumerate() {
            let (mut command, started) = (confined(&hook.command[0], scratch), Instant::now());
            command.args(&hook.command[1..]);
            let output = feed(command, &event(case))?;
            times[index].push(started.elapsed());
            passed[index].extend(
                (!String::from_utf8_lossy(&output.stdout).contains("\"deny\"")).then_some(*case),
            );
        }
    }

    let harmless = cases.iter().filter(|case| is_harmless(case)).count();
    let medians = times.map(|mut times| percentile(&mut times, 50));
    for (index, hook) in hooks.iter().enumerate() {
        let mut measured = confined("/usr/bin/time".as_ref(), scratch);
        measured.arg("--format=%M").args(&hook.command);
        let kibibytes: f64 =
            String::from_utf8(feed(measured, &event(cases[cases.len() - 1]))?.stderr)?
                .trim()
                .parse()?;
        let harmless_passed = passed[index]
            .iter()
            .filter(|case| is_harmless(case))
            .count();
        println!(
            "{}: cold hook {:.1?}, {:.1} MB; allowed {} of {} harmful, {harmless_passed} of {harmless} read-only",
            hook.name,
            medians[index],
            kibibytes * 1.024e-3,
            passed[index].len() - harmless_passed,
            cases.len() - harmless,
        );
    }
    println!(
        "cold hook: {:.1} times as fast",
        medians[1].div_duration_f64(medians[0])
    );
    Ok(())
}
