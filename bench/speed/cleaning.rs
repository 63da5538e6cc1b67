//! Discovery, planning and applying, on scratch machines.

use std::path::PathBuf;
use std::process::Stdio;

use rustix::process::{Pid, Signal};

use super::race::{Entrant, medians, seconds};
use super::{bare, trees};
use crate::support::{Client, Scratch, results};

/// Places that BleachBit knows too.
const CACHES: [&str; 4] = [
    "~/.cache/thumbnails",
    "~/.cache/google-chrome/Default/Cache",
    "~/.cache/chromium/Default/Cache",
    "~/.cache/mozilla/firefox/a.default/cache2",
];
const CLEANERS: [&str; 4] = [
    "thumbnails.cache",
    "google_chrome.cache",
    "chromium.cache",
    "firefox.cache",
];

fn with_caches(files: u64) -> Scratch {
    let scratch = Scratch::new();
    CACHES.iter().for_each(|cache| {
        trees::packages(&scratch.folder(cache), files / CACHES.len() as u64, 100)
    });
    scratch.hand_over_all();
    scratch
}

fn quietly(command: &mut std::process::Command) -> f64 {
    seconds(|| assert!(command.stdout(Stdio::null()).status().unwrap().success()))
}

pub fn discover() {
    println!("\n| `discover` | cleanup-mode | `bleachbit --preview` |\n|---|--:|--:|");
    for files in [2_000, 100_000] {
        let scratch = with_caches(files);
        let bleachbit = || {
            let mut command = scratch.as_user("bleachbit");
            command
                .arg("--preview")
                .args(CLEANERS)
                .stderr(Stdio::null());
            command
        };
        let found = scratch.json(&["discover"]);
        let ours: u64 = found["items"]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item["files"].as_u64().unwrap())
            .sum();
        let theirs = String::from_utf8(bleachbit().output().unwrap().stdout)
            .unwrap()
            .matches("/module-")
            .count();
        assert_eq!((ours, theirs as u64), (files, files));
        let times = medians(|| {
            vec![
                quietly(&mut scratch.program(&["discover", "--json"])),
                quietly(&mut bleachbit()),
            ]
        });
        println!(
            "| {files} cached files | {:.3} s | {:.1} |",
            times[0],
            times[1] / times[0]
        );
    }
}

pub fn plan_and_apply() {
    println!(
        "\n| Items | `scan` | `plan`, in scans | `apply`, in scans plus twice the bare loop |\n|---|--:|--:|--:|"
    );
    let caches = with_caches(400_000);
    measure(
        "4 caches, 400,000 files",
        &caches,
        "~/.cache",
        &CACHES,
        &CACHES.map(|cache| caches.path(cache)),
    );

    let mut scratch = Scratch::new();
    let names: Vec<String> = (0..10_000)
        .map(|number| format!("~/.npm/_logs/{}/{number}", number % 100))
        .collect();
    let files: Vec<PathBuf> = names
        .iter()
        .map(|name| scratch.write(name, "old"))
        .collect();
    scratch.let_days_pass(99);
    let logs = scratch.path("~/.npm/_logs").to_str().unwrap().to_owned();
    measure(
        "A set of 10,000 old log files",
        &scratch,
        &logs,
        &[&logs],
        &files,
    );
}

/// Each step is a process of its own, and every question is answered at once.
fn measure(label: &str, scratch: &Scratch, top: &str, planned: &[&str], moved: &[PathBuf]) {
    let times = medians(|| {
        rustix::fs::sync();
        let scan = quietly(&mut scratch.program(&["scan", top, "--json"]));
        let mut printed = Vec::new();
        let plan = seconds(|| {
            printed = scratch
                .program(&[&["plan", "--json"], planned].concat())
                .output()
                .unwrap()
                .stdout
        });
        let session = serde_json::from_slice::<serde_json::Value>(&printed).unwrap()["session"]
            .as_str()
            .unwrap()
            .to_owned();
        let apply = seconds(|| {
            assert!(
                results(&Client::start(scratch).trash(&session))
                    .iter()
                    .all(|it| *it == "trashed")
            )
        });
        Client::start(scratch).agree("clean_restore", &session);
        std::fs::remove_dir_all(scratch.audit(&session, "")).unwrap();

        let trash = scratch.path("bare-trash");
        rustix::fs::sync();
        let bare = seconds(|| bare::trash(moved, &trash));
        moved.iter().enumerate().for_each(|(at, path)| {
            std::fs::rename(trash.join(format!("files/{at}")), path).unwrap()
        });
        std::fs::remove_dir_all(trash).unwrap();
        vec![scan, plan, apply, bare]
    });
    let [scan, plan, apply, bare] = times[..] else {
        unreachable!()
    };
    let allowance = scan + 2.0 * bare;
    println!(
        "| {label} | {scan:.3} s | {:.2} ({plan:.3} s) | {:.2} ({apply:.3} s) |",
        plan / scan,
        apply / allowance
    );
}

/// From Ctrl-C to the program's end, at the worst of several moments.
pub fn cancelling() {
    let (scratch, million, copies) = (Scratch::new(), trees::million(), trees::duplicates());
    println!("\n| Cancelling | Longest wait |\n|---|--:|");
    for (command, tree) in [("scan", &million), ("dupes", &million), ("dupes", &copies)] {
        let entrant = Entrant::ours("", command, |_| None);
        let wait = |after: u64| {
            let mut running = entrant
                .command(&[], tree, &scratch)
                .stdout(Stdio::null())
                .spawn()
                .unwrap();
            std::thread::sleep(std::time::Duration::from_millis(after));
            rustix::process::kill_process(Pid::from_child(&running), Signal::INT).unwrap();
            seconds(|| _ = running.wait().unwrap())
        };
        let longest = [50, 150, 300, 600, 1200, 2400]
            .map(wait)
            .into_iter()
            .fold(0.0, f64::max);
        println!(
            "| `{command}` of `{}` | {:.0} ms |",
            tree.file_name().unwrap().display(),
            longest * 1000.0
        );
    }
}
