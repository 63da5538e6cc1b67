//! The whole cleanup, as it goes on every system.

use serde_json::json;

use crate::support::{Client, Scratch, Terminal, assert_says, column, results, snapshot};

const MEBIBYTE: u64 = 1 << 20;

fn home() -> Scratch {
    let scratch = Scratch::with(&["~/.npm/_cacache/索引", "~/Documents/论文.md", "~/.ssh/id"]);
    scratch.write("~/.cache/pip/http-v2/wheel", vec![7; MEBIBYTE as usize]);
    scratch
}

#[test]
fn scan_discover_plan_apply_restore_and_purge() {
    let scratch = home();
    let mut client = Client::start(&scratch);
    let before = snapshot(&scratch.path("~/.cache/pip"));
    let status = client.call("clean_status", &json!({}));
    assert_eq!(
        status["stateDir"],
        json!(scratch.path("~/.local/state/dsh-clean"))
    );
    assert!(
        status["volumes"][0]["freeBytes"].as_u64() > Some(0),
        "{status}"
    );
    assert_eq!(status["volumes"][0]["hasTrash"], true, "{status}");

    let scan = client.call("clean_scan", &json!({ "path": "~" }));
    assert_eq!(scan["files"], 4);
    assert_eq!(scan["largestFiles"][0]["bytes"], json!(MEBIBYTE));

    let found = client.call(
        "clean_discover",
        &json!({ "topics": ["C 盘快满了，帮我看看能清什么"] }),
    );
    assert_eq!(
        scratch.paths(&found["items"]),
        ["~/.cache/pip", "~/.npm/_cacache"]
    );

    let session = client.plan(&json!({ "ids": [found["suggested"]["id"]] }));
    assert_eq!(results(&client.trash(&session)), ["trashed"; 2]);

    let [items, recorded] = scratch.trash();
    assert_eq!(items.len(), 2, "{items:?} {recorded:?}");
    assert_eq!(items, recorded, "{items:?} {recorded:?}");
    assert!(!scratch.has("~/.cache/pip"), "{items:?} {recorded:?}");

    client.ask(
        "clean_restore",
        &json!({ "session": session, "items": ["~/.cache/pip"] }),
        |_| true,
    );
    assert_eq!(snapshot(&scratch.path("~/.cache/pip")), before);
    assert_eq!(results(&client.agree("clean_purge", &session)), ["purged"]);
    assert_eq!(scratch.trash(), [[""; 0]; 2]);
    assert!(scratch.has("~/Documents/论文.md"));
    assert!(scratch.has("~/.ssh/id"));
}

#[test]
fn the_terminal_asks_in_chinese_and_takes_a_chinese_yes() {
    let scratch = home();
    let session = scratch.plan(&["~/Documents/论文.md"]);
    let mut terminal = Terminal::start(&scratch, &["apply", &session, "--lang", "zh"]);
    assert_says(&terminal.confirm("是"), "论文.md");
    assert_eq!(terminal.finish().0, 0);
    assert_eq!(results(&scratch.json(&["report", &session])), ["trashed"]);
}

#[test]
fn with_no_trash_it_goes_only_after_the_question_that_says_so() {
    let scratch = home();
    scratch.forbid_trash();
    let mut client = Client::start(&scratch);
    let session = scratch.plan(&["~/.cache/pip"]);
    assert_eq!(results(&client.trash(&session)), ["declined"]);
    assert_says(&client.questions[1], "cannot be recovered");
    assert_eq!(results(&client.agree("clean_apply", &session)), ["deleted"]);
}

#[test]
fn a_cache_is_split_around_what_is_protected_in_it_whatever_the_case_of_its_name() {
    let scratch = Scratch::with(&[
        "~/.cache/pip/a",
        "~/.cache/pip/Mine/Thesis",
        "~/.cache/pip/Mine/b",
    ]);
    scratch.run(&["protect", "~/.cache/pip/Mine/Thesis"]);
    let manifest = scratch.json(&["plan", "~/.cache/pip"]);
    assert_eq!(
        scratch.paths(&manifest["items"]),
        ["~/.cache/pip/Mine/b", "~/.cache/pip/a"]
    );
    assert_eq!(column(&manifest["refused"], "rule"), ["sealed-listed"]);
}

#[test]
fn a_file_with_two_names_is_scanned_once() {
    let scratch = home();
    std::fs::hard_link(
        scratch.path("~/.cache/pip/http-v2/wheel"),
        scratch.path("~/.cache/pip/again"),
    )
    .unwrap();
    let scan = scratch.json(&["scan", "~/.cache/pip"]);
    assert_eq!(scan["files"], 2);
    assert_eq!(scan["bytes"], json!(MEBIBYTE));
}
