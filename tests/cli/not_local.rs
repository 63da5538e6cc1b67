//! Files that are synced to a cloud, or lie on a network volume.

use serde_json::json;

use crate::support::{Client, Scratch, assert_says, column};

#[test]
fn whatever_is_synced_is_the_persons_and_its_question_names_the_cloud() {
    let mut scratch = Scratch::with(&[
        "~/坚果云/a",
        "~/OneDrive - Contoso/k.pem",
        "~/notes/a",
        "data/box/a",
        "~/old/Dropbox/a",
        "~/notes/.stfolder/x",
        "~/Nextcloud/cache/pip/a",
    ]);
    scratch.link("~/Dropbox", "data/box");
    scratch
        .variables
        .push(("XDG_CACHE_HOME", scratch.path("~/Nextcloud/cache")));
    assert_eq!(scratch.json(&["discover"])["items"], json!([]));

    let mut client = Client::start(&scratch);
    let paths = [
        "~/坚果云/a",
        "~/OneDrive - Contoso/k.pem",
        "~/notes/a",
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

    let [synced, local] = &client.questions[..] else {
        panic!("{:#?}", client.questions);
    };
    for words in ["Dropbox", "other devices"] {
        assert!(synced.contains(words), "{synced}");
        assert!(!local.contains(words), "{local}");
    }
}

fn json_within_a_minute(scratch: &Scratch, arguments: &[&str]) -> serde_json::Value {
    let output = scratch
        .as_user("timeout")
        .args(["-sKILL", "60"])
        .arg(scratch.outside.join("cleanup-mode"))
        .args(arguments)
        .arg("--json")
        .output()
        .unwrap();
    serde_json::from_slice(&output.stdout).expect("it hung")
}

#[test]
fn a_dead_network_mount_hangs_neither_status_nor_a_scan_of_its_parent() {
    let mut scratch = Scratch::with(&["~/.cache/pip/a"]);
    let Some(_server) = scratch.mount_dead("~/nas") else {
        return;
    };

    let status = json_within_a_minute(&scratch, &["status"]);
    assert_eq!(status["volumes"][1]["isRemote"], true);
    assert_eq!(status["volumes"][1]["freeBytes"], json!(null));

    let scan = json_within_a_minute(&scratch, &["scan", "~"]);
    assert_eq!(scan["skippedMounts"], json!([scratch.path("~/nas")]));

    let found = json_within_a_minute(&scratch, &["discover"]);
    assert_eq!(column(&found["items"], "rule"), ["pip.cache"]);
}
