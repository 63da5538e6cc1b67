//! The state folder and the trash are on a volume with nothing left.

use std::fs::{self, File};
use std::io::Write;

use serde_json::{Value, json};

use crate::support::{Client, Scratch, Terminal, assert_says, column, results, table};

#[derive(Clone, Copy)]
enum Lack {
    Bytes,
    Inodes,
}
use Lack::{Bytes, Inodes};

/// Runs `test` on a machine whose `volume` is small, once for each file system and each way of
/// being full.
fn on_small_volumes(volume: &str, test: impl Fn(&Scratch, Lack)) {
    for (mount, lack) in [Scratch::mount, Scratch::mount_drive]
        .into_iter()
        .flat_map(|mount| [(mount, Bytes), (mount, Inodes)])
    {
        let mut scratch = Scratch::new();
        if mount(&mut scratch, volume) {
            for file in 0..30 {
                scratch.write(format!("~/.cache/pip/a/{file}"), vec![1; 400_000]);
            }
            for file in 0..30 {
                scratch.write(format!("~/videos/{file}"), vec![2; 100_000]);
            }
            scratch.folder("tmp");
            test(&scratch, lack);
        }
    }
}

fn fill(scratch: &Scratch, folder: &str, lack: Lack) {
    let folder = scratch.folder(folder);
    // As the user, who cannot reach the blocks that ext4 keeps for root.
    let script = match lack {
        Bytes => r#"cat /dev/zero >> "$0/log"; sync -f "$0"; dd if=/dev/zero bs=1k >> "$0/log""#,
        Inodes => r#"cd "$0"; seq -f "$$-%g" 2000 | xargs touch"#,
    };
    scratch
        .as_user("sh")
        .args(["-c", script])
        .arg(&folder)
        .output()
        .unwrap();
    let left = rustix::fs::statvfs(&folder).unwrap();
    assert_eq!(
        if matches!(lack, Bytes) {
            left.f_bavail
        } else {
            left.f_favail
        },
        0
    );
}

#[track_caller]
fn assert_audit_is_complete(scratch: &Scratch, session: &str, expected: &[&str]) {
    assert_eq!(column(&table(scratch, session).into(), "result"), expected);

    let journal = scratch.read(scratch.audit(session, "journal.jsonl"));
    let events: Value = journal
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
        .collect();
    let mut events = column(&events, "event");
    events.dedup();
    assert_says(&events.join(" "), "answer intent result finished");

    let mut files: Vec<_> = scratch
        .audit(session, "")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name())
        .collect();
    files.sort();
    assert_eq!(
        files,
        [
            "deleted.csv",
            "journal.jsonl",
            "manifest.json",
            "protected.json",
            "report.html",
            "report.md"
        ]
    );
    assert_eq!(results(&scratch.json(&["report", session])), expected);
}

#[test]
fn the_reserve_carries_a_whole_run_through_the_trash_and_is_set_aside_again() {
    on_small_volumes("", |scratch, lack| {
        scratch.plan(&["~/videos"]);
        fill(scratch, "~/filler", lack);
        let session = scratch.plan(&["~/.cache/pip", "~/videos"]);
        let report = Client::start(scratch).agree("clean_apply", &session);
        assert!(
            report["freeAfter"].as_u64() > report["freeBefore"].as_u64(),
            "{report}"
        );
        assert_audit_is_complete(scratch, &session, &["purged", "trashed"]);
        fs::remove_dir_all(scratch.path("~/filler")).unwrap();
        scratch.plan(&["~/videos"]);
        assert!(scratch.has("~/.local/state/dsh-clean/reserve/0"));
    });
}

#[test]
fn a_disk_that_fills_after_planning_is_still_cleaned() {
    on_small_volumes("", |scratch, lack| {
        let session = scratch.plan(&["~/.cache/pip"]);
        fill(scratch, "~/filler", lack);
        Client::start(scratch).agree("clean_apply", &session);
        assert_audit_is_complete(scratch, &session, &["purged"]);
    });
}

#[test]
fn with_no_reserve_the_run_waits_on_another_volume() {
    on_small_volumes("~", |scratch, lack| {
        fill(scratch, "~/filler", lack);
        let manifest = scratch.json(&["plan", "~/.cache/pip", "~/videos"]);
        assert_eq!(column(&manifest["items"], "disposition"), ["permanent"; 2]);
        let session = manifest["session"].as_str().unwrap();
        let mut client = Client::start(scratch);
        client.agree("clean_apply", session);
        assert_says(&client.questions[1], "too full");
        assert_says(&client.questions[2], "cannot be recovered");
        assert_audit_is_complete(scratch, session, &["deleted"; 2]);
        let spare = scratch
            .path("tmp")
            .read_dir()
            .unwrap()
            .next()
            .unwrap()
            .unwrap()
            .path();
        assert_eq!(spare.read_dir().unwrap().count(), 0);
    });
}

#[test]
fn with_no_room_anywhere_only_caches_go_and_the_audit_is_written_afterwards() {
    on_small_volumes("", |scratch, lack| {
        fill(scratch, "~/filler", lack);
        let mut client = Client::start(scratch);
        let manifest = client.call(
            "clean_plan",
            &json!({ "paths": ["~/.cache/pip", "~/videos"] }),
        );
        assert_eq!(column(&manifest["refused"], "rule"), ["no-room"]);
        assert_eq!(manifest["heldInMemory"], true);
        let session = manifest["session"].as_str().unwrap();
        assert_says(
            client.trash(session)["hints"][0].as_str().unwrap(),
            "only in memory",
        );
        assert!(scratch.has("~/.cache/pip/a/0"));
        client.agree("clean_apply", session);
        assert_audit_is_complete(scratch, session, &["deleted"]);
        assert!(scratch.has("~/videos/0"));
        assert!(!scratch.has("~/.cache/pip"));
    });
}

#[test]
fn on_the_command_line_a_manifest_in_memory_is_applied_by_the_process_that_plans_it() {
    on_small_volumes("", |scratch, lack| {
        fill(scratch, "~/filler", lack);
        assert_says(
            &scratch.run(&["plan", "~/.cache/pip"]).stdout,
            " plan --apply ",
        );
        assert_eq!(scratch.json(&["history", "--all"])["sessions"], json!([]));
        let mut terminal = Terminal::start(scratch, &["plan", "--apply", "~/.cache/pip"]);
        terminal.confirm("y");
        assert_says(&terminal.confirm("y"), "cannot be recovered");
        assert_eq!(terminal.finish().0, 0);
        assert_audit_is_complete(
            scratch,
            column(&scratch.json(&["history", "--all"])["sessions"], "session")[0],
            &["deleted"],
        );
    });
}

#[test]
fn the_trash_can_be_purged_with_no_room_and_no_reserve() {
    on_small_volumes("", |scratch, lack| {
        let session = scratch.plan(&["~/videos"]);
        let mut client = Client::start(scratch);
        client.trash(&session);
        fs::remove_dir_all(scratch.path("~/.local/state/dsh-clean/reserve")).unwrap();
        fill(scratch, "~/filler", lack);
        client.agree("clean_purge", &session);
        assert_audit_is_complete(scratch, &session, &["purged"]);
    });
}

#[test]
fn a_persons_files_do_not_go_on_an_intent_that_is_only_in_memory() {
    let mut scratch = Scratch::new();
    if !scratch.mount("") {
        return;
    }
    let files: Vec<String> = (0..40).map(|file| format!("~/mine/{file}")).collect();
    for file in files.iter() {
        scratch.write(file, "mine");
    }
    scratch.folder("tmp");
    scratch.forbid_trash();
    let session = scratch.plan(&files.iter().map(String::as_str).collect::<Vec<_>>());
    fs::remove_dir_all(scratch.path("~/.local/state/dsh-clean/reserve")).unwrap();
    fill(&scratch, "~/filler", Bytes);
    assert_says(
        Client::start(&scratch).agree("clean_apply", &session)["items"][0]["error"]
            .as_str()
            .unwrap(),
        "had room",
    );
    assert!(files.iter().all(|file| scratch.has(file)));
}

#[test]
fn a_full_data_drive_has_no_room_for_a_trash_record_and_says_so() {
    let mut scratch = Scratch::new();
    if !scratch.mount("data") {
        return;
    }
    let film = scratch.write("data/film", "");
    assert!(
        File::create(&film)
            .unwrap()
            .write_all(&vec![1; 65 << 20])
            .is_err()
    );

    let session = scratch.plan(&[film.to_str().unwrap()]);
    let mut client = Client::start(&scratch);
    assert_eq!(results(&client.trash(&session)), ["declined"]);
    assert_eq!(results(&client.agree("clean_apply", &session)), ["deleted"]);
}

#[test]
fn a_spare_folder_that_is_closed_to_us_is_passed_over() {
    let mut scratch = Scratch::with(&["~/a"]);
    scratch
        .variables
        .push(("XDG_RUNTIME_DIR", scratch.folder("other")));
    scratch.set_mode("other", 0);
    let session = scratch.plan(&["~/a"]);
    assert_eq!(
        column(&scratch.json(&["history", "--all"])["sessions"], "session"),
        [session]
    );
}
