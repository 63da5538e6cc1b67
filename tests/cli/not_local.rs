//! Synced folders and network mounts.

use serde_json::json;

use crate::support::{Client, Scratch, assert_says, column};

#[test]
fn whatever_is_synced_is_the_persons_and_its_question_names_the_cloud() {
    let synced = [
        "~/坚果云/a",
        "~/OneDrive - Contoso/k.pem",
        "~/notes/a",
        "data/box/a",
        "~/old/Dropbox/a",
    ];
    let mut scratch = Scratch::with(
        &[
            &synced[..],
            &["~/notes/.stfolder/x", "~/Nextcloud/cache/pip/a"],
        ]
        .concat(),
    );
    scratch.link("~/Dropbox", "data/box");
    scratch
        .variables
        .push(("XDG_CACHE_HOME", scratch.path("~/Nextcloud/cache")));
    assert_eq!(scratch.json(&["discover"])["items"], json!([]));

    let mut client = Client::start(&scratch);
    let paths = [
        synced[0],
        synced[1],
        synced[2],
        "~/Dropbox/a",
        "~/old",
        "~/Nextcloud/cache/pip",
    ];
    client.trash(&scratch.plan(&paths));
    assert_eq!(client.questions.len(), paths.len());

    for question in &client.questions {
        assert_says(question, "This is your own data");
        assert_says(
            question,
            "also from the cloud or server and from your other devices",
        );
    }
}

#[test]
fn a_copy_in_a_synced_folder_is_asked_about_apart() {
    let scratch = Scratch::new();
    for file in ["~/keep/f", "~/Dropbox/f", "~/loose/f"] {
        scratch.write(file, [1; 2000]);
    }
    let mut client = Client::start(&scratch);
    client.trash(&scratch.plan(&["--dupes", "~", "--except", "~/keep"]));
    let warned = client.questions.iter().map(|question| {
        (
            question.contains("Dropbox"),
            question.contains("other devices"),
        )
    });
    assert_eq!(warned.collect::<Vec<_>>(), [(true, true), (false, false)]);
}

#[test]
fn a_dead_network_mount_hangs_neither_status_nor_a_scan_of_its_parent() {
    let mut scratch = Scratch::with(&["~/.cache/pip/a"]);
    let Some(_server) = scratch.mount_dead("~/nas") else {
        return;
    };
    let json_within_a_minute = |arguments: &[&str]| -> serde_json::Value {
        let mut command = scratch.as_user("timeout");
        let output = command
            .args(["-sKILL", "60"])
            .arg(scratch.outside.join("cleanup-mode"))
            .args(arguments)
            .arg("--json");
        serde_json::from_slice(&output.output().unwrap().stdout).expect("it hung")
    };
    let nas = &json_within_a_minute(&["status"])["volumes"][1];
    assert_eq!(nas["isRemote"], true);
    assert_eq!(nas["freeBytes"], json!(null));
    assert_eq!(
        json_within_a_minute(&["scan", "~"])["skippedMounts"],
        json!([scratch.path("~/nas")])
    );
    assert_eq!(
        column(&json_within_a_minute(&["discover"])["items"], "rule"),
        ["pip.cache"]
    );
}
