//! What counts as old, in a temporary folder and among logs.

use serde_json::json;

use crate::support::{Client, Scratch, assert_says, column};

/// Each file or folder that discovery proposes, as `tier path`.
fn proposed(scratch: &Scratch) -> Vec<String> {
    let found = scratch.json(&["discover"]);
    let mut rows = Vec::new();
    for item in found["items"].as_array().unwrap() {
        rows.extend(
            scratch
                .paths(&item["targets"])
                .iter()
                .map(|path| format!("{} {path}", item["tier"].as_str().unwrap())),
        );
    }
    rows.sort();
    rows
}

#[test]
fn what_arrived_just_now_with_old_dates_is_not_old() {
    let files = [
        "tmp/moved.txt",
        "tmp/pip-install-a1b2c3d4/setup.py",
        "~/Downloads/setup.deb",
        "var/tmp/flatpak-cache-A/a",
    ];
    let mut scratch = Scratch::with(&files);
    for file in files.iter().chain(&["tmp/pip-install-a1b2c3d4"]) {
        scratch.backdate(file, 900);
    }
    assert_eq!(proposed(&scratch), [""; 0]);

    scratch.let_days_pass(40);
    assert_eq!(proposed(&scratch).len(), files.len());
}

#[test]
fn an_entry_of_the_temporary_folder_goes_whole_or_stays() {
    let mut scratch = Scratch::with(&[
        "tmp/idle/a",
        "tmp/idle/deep/b",
        "tmp/busy/old",
        "tmp/busy/deep/new",
        "tmp/keyed/a",
        "tmp/keyed/server.key",
        "tmp/kept/a",
        "tmp/kept/b",
    ]);
    scratch.let_days_pass(11);
    scratch.touch("tmp/busy/deep/new");
    assert_eq!(proposed(&scratch), ["L2 tmp/idle", "L2 tmp/kept"]);

    let [temp, kept] =
        ["tmp", "tmp/kept/a"].map(|path| scratch.path(path).to_str().unwrap().to_owned());
    let manifest = scratch.json(&["plan", &temp, "--except", &kept]);
    assert_eq!(
        scratch.paths(&manifest["items"][0]["targets"]),
        ["tmp/idle"]
    );
    assert_eq!(manifest["refused"], json!([]));
}

#[test]
fn only_a_programs_scratch_goes_unnamed_and_a_sessions_files_stay() {
    let mut scratch = Scratch::with(&[
        "tmp/pip-unpack-a1b2c3d4/a.whl",
        "tmp/interview.wav",
        "tmp/xauth_AbCdEf",
        "var/tmp/audacity-ana/unsaved.aup3unsaved",
    ]);
    scratch.let_days_pass(40);
    assert_eq!(
        proposed(&scratch),
        [
            "L1 tmp/pip-unpack-a1b2c3d4",
            "L2 tmp/interview.wav",
            "L2 var/tmp/audacity-ana"
        ]
    );

    let session = scratch.plan(&[scratch.path("tmp").to_str().unwrap()]);
    let mut client = Client::start(&scratch);
    client.ask("clean_apply", &json!({ "session": session }), |question| {
        !question.contains("will not come back by itself")
    });
    assert_says(&client.questions[1], "/tmp/interview.wav ");
    assert_eq!(scratch.trash()[0].len(), 1);
}

#[test]
fn a_persons_name_for_something_is_not_taken_for_a_programs() {
    let mut scratch = Scratch::with(&[
        "tmp/pip-install-2024.log",
        "tmp/pip-install-commands/a",
        "tmp/rustclasses/a",
    ]);
    scratch.let_days_pass(40);
    assert_eq!(
        proposed(&scratch),
        [
            "L2 tmp/pip-install-2024.log",
            "L2 tmp/pip-install-commands",
            "L2 tmp/rustclasses"
        ]
    );
}

#[test]
fn build_output_in_an_entry_is_found_only_when_that_entry_is_named() {
    let scratch = Scratch::with(&["tmp/job/package.json", "tmp/job/node_modules/a/index.js"]);
    let found_under = |folder| {
        scratch.paths(&scratch.json(&["discover", scratch.path(folder).to_str().unwrap()])["items"])
    };
    assert_eq!(found_under("tmp"), [""; 0]);
    assert_eq!(found_under("tmp/job"), ["tmp/job/node_modules"]);
}

#[test]
fn a_set_is_partial_when_an_entry_cannot_be_read() {
    let mut scratch = Scratch::with(&["tmp/old", "tmp/job/closed/a"]);
    scratch.set_mode("tmp/job/closed", 0);
    scratch.let_days_pass(40);
    assert_eq!(scratch.json(&["discover"])["items"][0]["partial"], true);
}

#[test]
fn a_dated_log_is_rotated_only_once_it_is_idle_and_records_have_a_question_of_their_own() {
    let logs = [
        "app.log-20261229",
        "auth.log.1",
        "dpkg.log.1",
        "syslog.1",
        "wtmp.1",
    ]
    .map(|name| format!("var/log/{name}"));
    let mut scratch = Scratch::with(&logs.each_ref().map(String::as_str));
    let tiers = |scratch: &Scratch| {
        let paths = logs.each_ref().map(|log| scratch.path(log));
        let classified = Client::start(scratch).call("clean_classify", &json!({ "paths": paths }));
        column(&classified["items"], "tier").join(" ")
    };
    assert_eq!(tiers(&scratch), "L3 L2 L2 L1 L2");

    scratch.let_days_pass(8);
    assert_eq!(tiers(&scratch), "L1 L2 L2 L1 L2");
}
