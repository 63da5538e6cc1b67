//! The disk changes while a run is under way.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::support::{Client, Interrupter, Scratch, for_each_seed, snapshot, table};

const TREE: [&str; 4] = ["a/x/1", "a/x/2", "b/x/1", "c"];

/// Keeps exchanging each pair while `work` runs.
fn while_swapping(pairs: &[(PathBuf, PathBuf)], work: impl FnOnce()) {
    let is_over = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for (folder, link) in pairs.iter().cycle() {
                if is_over.load(Ordering::Relaxed) {
                    break;
                }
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

/// Whether some file under `folder` has these contents.
fn holds(folder: &Path, contents: &str) -> bool {
    let mut files = WalkDir::new(folder)
        .follow_root_links(false)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    files.any(|file| fs::read(file.path()).unwrap() == contents.as_bytes())
}

/// Returns `folder`, and a new link to `twin` in Documents to exchange it with.
fn with_link(scratch: &Scratch, folder: PathBuf, twin: &str) -> (PathBuf, PathBuf) {
    let link = format!("~/links/{}link", twin.replace('/', "-"));
    scratch.link(&link, Path::new("~/Documents").join(twin));
    (folder, scratch.path(link))
}

/// Returns where the run put the item whose path ends in `ending`.
fn location_of(scratch: &Scratch, session: &str, ending: &str) -> PathBuf {
    let rows = table(scratch, session);
    let is_item = |row: &&Value| row["path"].as_str().unwrap().ends_with(ending);
    let row = rows.iter().find(is_item).unwrap();
    row["location"].as_str().unwrap().into()
}

fn find_in_trash(scratch: &Scratch, name: &str) -> Option<PathBuf> {
    let entries = scratch.path("~/.local/share/Trash/files").read_dir().ok()?;
    let mut entries = entries.flatten();
    let entry = entries.find(|entry| entry.file_name().to_str().unwrap().starts_with(name))?;
    Some(entry.path())
}

/// Whether every file of the item `name` is still somewhere in the home.
fn is_intact(scratch: &Scratch, name: &str) -> bool {
    let mut files = TREE.iter().filter(|file| file.starts_with(name));
    files.all(|file| holds(&scratch.home, file))
}

#[test]
fn folders_that_keep_turning_into_links_lead_nowhere_else() {
    for_each_seed(24, 1000, race_against_links);
}

fn race_against_links(seed: u64) {
    let scratch = Scratch::new();
    let mut random = fastrand::Rng::with_seed(seed);
    let base = ["~/mine", "~/.cache/pip"][seed as usize % 2];
    for file in TREE {
        scratch.write(format!("{base}/{file}"), file);
        scratch.write(format!("~/Documents/{file}"), "canary");
    }
    let has_trash = random.u8(..3) > 0;
    let purges = random.bool() && has_trash;
    if !has_trash {
        scratch.forbid_trash();
    }

    let items = ["a", "b", "c"];
    let mut client = Client::start(&scratch);
    let paths = items.map(|item| format!("{base}/{item}"));
    let session = client.plan(&json!({ "paths": paths }));
    let planned =
        BTreeMap::from(items.map(|item| (item, identity(&scratch.path(base).join(item)))));
    let canaries = snapshot(&scratch.path("~/Documents"));

    let mut pairs = Vec::new();
    if purges {
        client.trash(&session);
        let a = location_of(&scratch, &session, "/a");
        let b = location_of(&scratch, &session, "/b");
        pairs.push(with_link(&scratch, a.join("x"), "a/x"));
        pairs.push(with_link(&scratch, b, "b"));
    } else {
        let choices = [&[""][..], &["a", "b"], &["a/x", "b"], &["a/x", "b/x"]];
        for twin in random.choice(choices).unwrap() {
            let folder = scratch.path(base).join(twin).components().collect();
            pairs.push(with_link(&scratch, folder, twin));
        }
    }
    let tool = if purges { "clean_purge" } else { "clean_apply" };
    let agrees = |question: &str| !question.contains("Free those");
    while_swapping(&pairs, || {
        client.attempt(tool, &json!({ "session": session }), agrees);
    });

    assert_eq!(snapshot(&scratch.path("~/Documents")), canaries);
    for row in table(&scratch, &session) {
        let name = row["path"].as_str().unwrap().rsplit('/').next().unwrap();
        let in_trash = find_in_trash(&scratch, name);
        let is_intact = is_intact(&scratch, name);
        let is_where_recorded = |path: &PathBuf| {
            !path.is_symlink() && path == Path::new(row["location"].as_str().unwrap())
        };
        let is_true = match row["result"].as_str().unwrap() {
            "trashed" if purges => is_intact,
            "trashed" => is_intact && in_trash.as_ref().is_some_and(is_where_recorded),
            "deleted" | "purged" => WalkDir::new(&scratch.home)
                .into_iter()
                .all(|entry| identity(entry.unwrap().path()) != planned[name]),
            "partial" => purges || !has_trash,
            "failed" => is_intact,
            _ => is_intact && in_trash.is_none(),
        };
        assert!(is_true, "{row}");
    }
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
    Interrupter::new(&scratch, &session, 3000, Duration::ZERO)
        .during(|| client.trash(&session), meddle);
    let mut user = user.unwrap();
    user.kill().unwrap();
    user.wait().unwrap();

    let rows = table(&scratch, &session);
    assert_eq!(rows[300]["result"], "skipped_locked");
    assert_eq!(rows[301]["result"], "skipped_protected");
}
