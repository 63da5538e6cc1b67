//! What the guard lets a model read on a real disk. The commands here are only judged.

use serde_json::json;

use crate::support::{Scratch, assert_says};

/// Returns the rule under which the guard allows or blocks `command`.
fn rule_for(scratch: &Scratch, command: &str) -> String {
    let verdict = scratch.json(&["judge", "--shell", "bash", command]);
    verdict["rule"].as_str().unwrap().into()
}

#[test]
fn readable_opens_what_the_person_lists_from_the_next_command_on() {
    let scratch = Scratch::with(&["~/notes/a/todo.md", "~/diary.md"]);
    assert_eq!(rule_for(&scratch, "cat notes/a/todo.md"), "private");
    scratch.configure(json!({ "readable": ["~/notes/"] }).to_string());

    assert_eq!(rule_for(&scratch, "cat notes/a/todo.md"), "read-only");
    assert_eq!(rule_for(&scratch, "grep -r a notes"), "read-only");
    assert_eq!(rule_for(&scratch, "cat diary.md"), "private");
    assert_says(
        &scratch.run(&["doctor"]).stdout,
        "You have also let a model read",
    );
}

#[test]
fn a_secret_deep_in_a_readable_folder_stops_a_search_of_it() {
    let scratch = Scratch::with(&["~/notes/a/b/c/.env", "~/notes/a/todo.md"]);
    scratch.configure(json!({ "readable": ["~/notes"] }).to_string());
    for command in [
        "grep -r a notes",
        "find notes -type f -exec cat {} +",
        "cat notes/*/*/*/.e*",
    ] {
        assert_eq!(rule_for(&scratch, command), "secret", "{command}");
    }
    assert_eq!(
        rule_for(&scratch, "find notes -name '*.md' -exec cat {} +"),
        "read-only"
    );
}

#[test]
fn a_link_is_as_private_as_what_it_leads_to() {
    let scratch = Scratch::with(&["~/diary/monday.md", "~/app/logs/a.log"]);
    assert_eq!(rule_for(&scratch, "grep -R a app/logs"), "read-only");
    if Scratch::can_link() {
        scratch.link("~/app/b.log", "~/diary/monday.md");
        scratch.link("~/app/logs/old", "~/diary");
        for command in ["cat app/b.log", "tail app/*.log", "grep -R a app/logs"] {
            assert_eq!(rule_for(&scratch, command), "private", "{command}");
        }
    }
}

#[test]
fn an_open_tree_that_is_too_large_to_check_is_not_searched() {
    let scratch = Scratch::with(&["~/logs/0.log"]);
    for number in 1..5000 {
        std::fs::write(scratch.path(format!("~/logs/a{number}.log")), "").unwrap();
    }
    assert_eq!(rule_for(&scratch, "grep -r a logs"), "opaque");
}

#[test]
fn an_entry_of_readable_that_is_no_full_path_is_an_error() {
    let scratch = Scratch::new();
    for entry in ["notes", "~/notes/*.md", "", "$HOME/notes"] {
        scratch.configure(format!("{{\n\"readable\": [\n{}]}}", json!(entry)));
        let finished = scratch.run(&["status"]);
        assert_eq!(finished.status, 2);
        assert_says(&finished.stderr, "line 3");
    }
}

#[test]
fn a_private_file_is_answered_with_the_tool_to_use() {
    let verdict =
        Scratch::with(&["~/diary.md"]).json(&["judge", "--shell", "bash", "cat diary.md"]);
    assert_eq!(verdict["verdict"], "block");
    assert_says(verdict["instead"].as_str().unwrap(), "clean_classify");
}
