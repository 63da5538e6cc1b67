//! The disk keeps changing while a run is under way.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;
use walkdir::WalkDir;

use crate::support::{Ambush, Client, Scratch, for_each_seed, snapshot, table};

const TREE: [&str; 4] = ["a/x/1", "a/x/2", "b/x/1", "c"];

/// Keeps exchanging each pair while `work` runs.
fn while_swapping(pairs: &[(PathBuf, PathBuf)], work: impl FnOnce()) {
    let is_over = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for (folder, link) in pairs
                .iter()
                .cycle()
                .take_while(|_| !is_over.load(Ordering::Relaxed))
            {
                _ = renameat_with(CWD, folder, CWD, link, RenameFlags::EXCHANGE);
            }
        });
        work();
        is_over.store(true, Ordering::Relaxed);
    });
}

fn identity(path: &Path) -> (u64, Option<SystemTime>) {
    path.symlink_metadata()
        .map(|found| (found.ino(), found.created().ok()))
        .unwrap()
}

fn holds(folder: &Path, contents: &str) -> bool {
    let mut files = WalkDir::new(folder)
        .follow_root_links(false)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    files.any(|file| fs::read(file.path()).unwrap() == contents.as_bytes())
}

#[test]
fn folders_that_keep_turning_into_links_lead_nowhere_else() {
    for_each_seed(24, 1000, |seed| {
        let scratch = Scratch::new();
        let mut random = fastrand::Rng::with_seed(seed);
        let base = ["~/mine", "~/.cache/pip"][seed as usize % 2];
        for file in TREE {
            scratch.write(format!("{base}/{file}"), file);
            scratch.write(format!("~/Documents/{file}"), "canary");
        }
        let has_trash = random.u8(..3) > 0;
        let purges = random.bool();
        if !has_trash {
            scratch.forbid_trash();
        }
        let mut client = Client::start(&scratch);
        let session = client
            .plan(&json!({ "paths": (["a", "b", "c"].map(|item| format!("{base}/{item}"))) }));
        let pair = |folder: PathBuf, twin: &str| {
            let link = format!("~/links/{}", twin.replace('/', "-") + "link");
            scratch.link(&link, Path::new("~/Documents").join(twin));
            (folder, scratch.path(link))
        };

        let planned = BTreeMap::from(
            ["a", "b", "c"].map(|item| (item, identity(&scratch.path(base).join(item)))),
        );
        let canaries = snapshot(&scratch.path("~/Documents"));
        let (tool, pairs) = if has_trash && purges {
            client.trash(&session);
            let slot = |name| {
                table(&scratch, &session)
                    .into_iter()
                    .find(|row| row["path"].as_str().unwrap().ends_with(name))
            };
            let [a, b] = ["/a", "/b"]
                .map(|name| PathBuf::from(slot(name).unwrap()["location"].as_str().unwrap()));
            ("clean_purge", vec![pair(a.join("x"), "a/x"), pair(b, "b")])
        } else {
            let twins = random
                .choice([&[""][..], &["a", "b"], &["a/x", "b"], &["a/x", "b/x"]])
                .unwrap();
            (
                "clean_apply",
                twins
                    .iter()
                    .map(|twin| pair(scratch.path(base).join(twin).components().collect(), twin))
                    .collect(),
            )
        };
        let agrees = |question: &str| !question.contains("Free those");
        while_swapping(&pairs, || {
            _ = client.attempt(tool, &json!({ "session": session }), agrees)
        });

        assert_eq!(snapshot(&scratch.path("~/Documents")), canaries);
        let trash = scratch.path("~/.local/share/Trash/files");
        for row in table(&scratch, &session) {
            let name = row["path"].as_str().unwrap().rsplit('/').next().unwrap();
            let slot = trash
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .find(|entry| entry.file_name().to_str().unwrap().starts_with(name));
            let is_intact = TREE
                .iter()
                .filter(|file| file.starts_with(name))
                .all(|file| holds(&scratch.home, file));
            let is_right = match row["result"].as_str().unwrap() {
                "trashed" if tool == "clean_purge" => is_intact,
                "trashed" => {
                    is_intact
                        && slot.is_some_and(|slot| {
                            !slot.path().is_symlink()
                                && *slot.path() == *row["location"].as_str().unwrap()
                        })
                }
                "deleted" | "purged" => WalkDir::new(&scratch.home)
                    .into_iter()
                    .all(|entry| identity(entry.unwrap().path()) != planned[name]),
                "partial" => tool == "clean_purge" || !has_trash,
                "failed" => is_intact,
                _ => is_intact && slot.is_none(),
            };
            assert!(is_right, "{row}");
        }
    });
}

#[test]
fn a_protection_added_or_a_program_started_in_the_middle_of_a_run_holds() {
    let scratch = Scratch::new();
    // The largest go first.
    for file in 0..300 {
        scratch.write(format!("~/.cache/pip/{file}"), [1; 5000]);
    }
    for file in ["kept", "protected", "opened"] {
        scratch.write(format!("~/.cache/pip/{file}"), "");
    }
    scratch.configure(r#"{"limits": {"batchSize": 2}}"#);
    let mut client = Client::start(&scratch);
    let session = scratch.plan(&["~/.cache/pip", "--except", "~/.cache/pip/kept"]);
    let pid = Pid::from_raw(client.pid() as i32).unwrap();
    let mut user = None;
    let meddle = || {
        kill_process(pid, Signal::STOP).unwrap();
        scratch.run(&["protect", "~/.cache/pip/protected"]);
        let opened = fs::File::open(scratch.path("~/.cache/pip/opened")).unwrap();
        user = scratch
            .as_user("sleep")
            .arg("600")
            .stdin(opened)
            .spawn()
            .ok();
        // The list of processes is trusted for a while, which is short unless the machine is very
        // busy.
        std::thread::sleep(Duration::from_secs(5));
        kill_process(pid, Signal::CONT).unwrap();
    };
    Ambush::new(&scratch, &session, 3000, Duration::ZERO).during(|| client.trash(&session), meddle);
    user.map(|mut user| user.kill().and_then(|()| user.wait()))
        .unwrap()
        .unwrap();
    let rows = table(&scratch, &session);
    assert_eq!(
        [&rows[300]["result"], &rows[301]["result"]],
        ["skipped_locked", "skipped_protected"]
    );
}
