//! The figures of a report are measured, each thing once.

use std::fs::{self, File};
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Client, Scratch, assert_says, results};

const MIB: usize = 1 << 20;

fn mebibytes(bytes: &Value) -> i64 {
    (bytes.as_f64().unwrap() / MIB as f64).round() as i64
}

fn gain(report: &Value) -> i64 {
    mebibytes(&json!(
        report["freeAfter"].as_i64().unwrap() - report["freeBefore"].as_i64().unwrap()
    ))
}

#[test]
fn what_was_trashed_and_deleted_is_measured_when_it_goes() {
    let scratch = Scratch::new();
    for (name, size) in [("shrinks", 20), ("linked", 4), ("plain", 2)] {
        scratch.write(format!("~/.cache/pip/{name}"), vec![1; size * MIB]);
    }
    let session = scratch.plan(&["~/.cache/pip"]);
    scratch.write("~/.cache/pip/shrinks", "");
    let mut client = Client::start(&scratch);
    assert_eq!(mebibytes(&client.trash(&session)["trashedBytes"]), 6);

    let in_trash = scratch
        .path("~/.local/share/Trash/files")
        .join(&scratch.trash()[0][0]);
    fs::hard_link(in_trash.join("linked"), scratch.path("~/also")).unwrap();
    assert_eq!(
        mebibytes(&client.agree("clean_purge", &session)["removedBytes"]),
        2
    );
}

#[test]
fn two_mounts_of_one_file_system_count_once() {
    let mut scratch = Scratch::new();
    if !scratch.mount("one") {
        return;
    }
    let shared = scratch.folder("one/shared");
    assert!(scratch.mount_with("two", &["--bind", shared.to_str().unwrap()]));

    let paths = ["one/a", "two/b"].map(|file| scratch.write(file, vec![1; 8 * MIB]));
    let mut client = Client::start(&scratch);
    let session = client.plan(&json!({ "paths": paths }));
    client.trash(&session);
    let report = client.agree("clean_purge", &session);
    assert_eq!(mebibytes(&report["freeAfter"]), 64);
    assert_eq!(gain(&report), 16);
}

#[test]
fn a_later_purge_is_set_beside_the_free_space_of_its_own_day() {
    let mut scratch = Scratch::new();
    if !scratch.mount("data") {
        return;
    }
    let mut client = Client::start(&scratch);
    let session = client.plan(&json!({ "paths": [scratch.write("data/old", vec![1; 8 * MIB])] }));
    client.trash(&session);
    scratch.write("data/new", vec![1; 30 * MIB]);
    client.agree("clean_purge", &session);
    assert_eq!(gain(&scratch.json(&["report", &session])), 8);
}

/// A machine that is all one btrfs. `None` where it cannot be mounted.
fn on_btrfs() -> Option<Scratch> {
    let mut scratch = Scratch::new();
    let image = scratch.outside.join("btrfs.img");
    File::create(&image).unwrap().set_len(400 << 20).unwrap();
    assert!(
        Command::new("mkfs.btrfs")
            .arg("-q")
            .arg(&image)
            .output()
            .unwrap()
            .status
            .success()
    );

    scratch
        .mount_with("", &["-o", "loop", image.to_str().unwrap()])
        .then_some(())?;
    scratch.folder("tmp");
    scratch.write("~/.cache/pip/a", vec![1; 100 * MIB]);
    assert!(
        Command::new("sync")
            .arg("-f")
            .arg(&scratch.root)
            .status()
            .unwrap()
            .success()
    );

    Some(scratch)
}

#[test]
#[ignore = "needs mkfs.btrfs"]
fn on_btrfs_freed_space_shows_at_once_and_subvolumes_count_once() {
    let Some(scratch) = on_btrfs() else { return };
    assert!(
        Command::new("btrfs")
            .args(["-q", "subvolume", "create"])
            .arg(scratch.path("data"))
            .status()
            .unwrap()
            .success()
    );

    let mut client = Client::start(&scratch);
    let session = client.plan(&json!({ "paths": ["~/.cache/pip", scratch.write("data/a", "a")] }));
    let report = client.agree("clean_apply", &session);
    assert!((95..=105).contains(&gain(&report)), "{report}");
    assert!(mebibytes(&report["freeAfter"]) < 400, "{report}");
}

#[test]
#[ignore = "needs mkfs.btrfs"]
fn on_a_full_btrfs_the_audit_is_saved_once_there_is_room() {
    let Some(scratch) = on_btrfs() else { return };
    let fill = r#"cat /dev/zero > big; sync -f .; i=0; while head -c 2000 /dev/zero > "small$i"; do i=$((i+1)); done"#;
    scratch.as_user("sh").args(["-c", fill]).output().unwrap();
    let mut client = Client::start(&scratch);
    let session = client.plan(&json!({ "paths": ["~/.cache/pip"] }));
    let report = client.agree("clean_apply", &session);
    drop(client);
    assert!(gain(&report) > 90, "{report}");
    assert_eq!(
        mebibytes(&scratch.json(&["report", &session])["removedBytes"]),
        100
    );
}

#[test]
fn the_largest_are_those_that_take_the_most_room() {
    let scratch = Scratch::new();
    scratch.write("~/d/dense/a", vec![1; MIB]);
    File::options()
        .write(true)
        .open(scratch.write("~/d/sparse/a", ""))
        .unwrap()
        .set_len(1 << 32)
        .unwrap();
    let found = scratch.json(&["scan", "~/d", "--top", "1"]);
    assert_eq!(
        [&found["largestFiles"], &found["topDirs"]].map(|rows| scratch.paths(rows)),
        [["~/d/dense/a"], ["~/d/dense"]]
    );
}

#[test]
fn a_read_only_volume_is_called_that_at_the_act_and_at_planning() {
    let mut scratch = Scratch::new();
    if !scratch.mount("data") {
        return;
    }
    let file = scratch.write("data/a", "a");
    let session = scratch.plan(&[file.to_str().unwrap()]);
    assert!(
        Command::new("mount")
            .args(["-o", "remount,ro"])
            .arg(scratch.path("data"))
            .status()
            .unwrap()
            .success()
    );

    let report = Client::start(&scratch).trash(&session);
    assert_eq!(results(&report), ["failed"]);
    assert_says(report["items"][0]["error"].as_str().unwrap(), "read-only");
    assert_says(
        &scratch.run(&["plan", file.to_str().unwrap()]).stderr,
        "is on a read-only volume",
    );
}

#[test]
fn output_that_cannot_be_written_is_an_error() {
    let scratch = Scratch::new();
    for words in [&["status"][..], &["scan", "~", "--json"], &["--help"]] {
        let full = File::options().write(true).open("/dev/full").unwrap();
        let output = scratch.program(words).stdout(full).output().unwrap();
        assert!(!output.status.success(), "{words:?}");
        assert_says(&String::from_utf8_lossy(&output.stderr), "the disk is full");
    }
}
