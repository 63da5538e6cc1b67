//! What cannot be seen or done is reported as that, and never as absent or as done.

use std::fs::File;

use serde_json::json;

use crate::support::{Client, Scratch, assert_says, column, results};

const TRASH: &str = "~/.local/share/Trash";

#[test]
fn a_run_in_a_trash_that_cannot_be_read_is_neither_empty_nor_forgotten() {
    let scratch = Scratch::with(&["~/thesis", "~/a", "~/b"]);
    scratch.configure(r#"{"audit": {"keepSessions": 1}}"#);
    let mut client = Client::start(&scratch);
    let session = scratch.plan(&["~/thesis"]);
    client.trash(&session);
    client.trash(&scratch.plan(&["~/a"]));

    scratch.set_mode(TRASH, 0);
    scratch.plan(&["~/b"]);
    let report = scratch.json(&["report", &session]);
    assert_eq!(report["trashedBytes"], json!(null));
    let history = scratch.json(&["history", "~/thesis"]);
    assert_eq!(
        column(&history["sessions"][0]["taken"], "result"),
        ["trashed"]
    );
    assert_eq!(
        results(&client.agree("clean_purge", &session)),
        ["not_attempted"]
    );
    let status = scratch.json(&["status"]);
    assert_eq!(status["volumes"][0]["trashItems"], json!(null));
    assert_says(
        status["hints"][0].as_str().unwrap(),
        "Trash` cannot be read",
    );
    let found = scratch.json(&["discover", "--topics", "trash"]);
    assert_eq!(scratch.paths(&found["coverage"]["inaccessible"]), [TRASH]);

    scratch.set_mode(TRASH, 0o700);
    assert_eq!(
        results(&client.agree("clean_restore", &session)),
        ["restored"]
    );
}

#[test]
fn after_a_crash_nothing_is_written_off_while_the_trash_cannot_be_read() {
    let scratch = Scratch::with(&["~/thesis"]);
    let session = scratch.plan(&["~/thesis"]);
    Client::start(&scratch).trash(&session);
    let journal = scratch.audit(&session, "journal.jsonl");
    let whole = scratch.read(&journal);
    let until_the_intent: String = whole
        .split_inclusive('\n')
        .take_while(|line| !line.contains(r#""result""#))
        .collect();
    scratch.write(journal, until_the_intent);
    scratch.write(scratch.audit(&session, "unsettled"), "");

    scratch.set_mode(TRASH, 0);
    assert_says(
        &scratch.run(&["report", &session]).stdout,
        "not known where it is",
    );
    scratch.set_mode(TRASH, 0o700);
    assert_eq!(
        results(&Client::start(&scratch).agree("clean_restore", &session)),
        ["restored"]
    );
}

#[test]
fn a_yes_to_freeing_the_space_that_cannot_be_carried_out_is_reported() {
    let scratch = Scratch::with(&["~/.cache/pip/a"]);
    let session = scratch.plan(&["~/.cache/pip"]);
    let mut lock = None;
    let take_the_lock_at_the_offer = |question: &str| {
        if question.contains("cannot be recovered") {
            let home = File::open(&scratch.home).unwrap();
            home.lock().unwrap();
            lock = Some(home);
        }
        true
    };
    let report = Client::start(&scratch).ask(
        "clean_apply",
        &json!({ "session": session }),
        take_the_lock_at_the_offer,
    );
    assert_eq!(results(&report), ["trashed"]);
    assert_says(
        report["message"].as_str().unwrap(),
        "another run is changing files",
    );
}

#[test]
fn a_home_that_cannot_be_walked_counts_as_unreadable_in_the_account() {
    let scratch = Scratch::with(&["~/a"]);
    scratch.set_mode("~", 0o300);
    let found = scratch.json(&["discover", "--volume", "~"]);
    assert_eq!(found["account"]["unreadableSamples"], json!([scratch.home]));
}
