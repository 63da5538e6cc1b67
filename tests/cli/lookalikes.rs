//! Things that other cleaners have taken for caches or build output.

use serde_json::json;

use crate::support::{Client, Scratch, column};

/// Makes every file years old, says yes to all that discovery proposes, and returns each item as
/// `tier path`.
#[track_caller]
fn clean_all(precious: &[&str], junk: &[&str]) -> Vec<String> {
    let mut scratch = Scratch::with(&[precious, junk].concat());
    scratch.let_days_pass(900);
    let mut client = Client::start(&scratch);
    let found = client.call("clean_discover", &json!({ "paths": [scratch.root] }));
    let ids = column(&found["items"], "id");
    if !ids.is_empty() {
        let session = client.plan(&json!({ "ids": ids }));
        client.agree("clean_apply", &session);
    }
    for file in precious.iter() {
        assert!(scratch.has(file), "{file} was taken");
    }
    for file in junk.iter() {
        assert!(!scratch.has(file), "{file} was left");
    }
    let row = |item: &serde_json::Value| {
        format!(
            "{} {}",
            item["tier"].as_str().unwrap(),
            scratch.paths(&json!([item]))[0]
        )
    };
    found["items"].as_array().unwrap().iter().map(row).collect()
}

#[test]
#[cfg(target_os = "linux")]
fn poetrys_environments_are_not_its_cache() {
    let found = clean_all(
        &[],
        &[
            "~/.cache/pypoetry/virtualenvs/p/pyvenv.cfg",
            "~/.cache/pypoetry/cache/x",
        ],
    );
    assert_eq!(
        found,
        [
            "L1 ~/.cache/pypoetry/cache",
            "L2 ~/.cache/pypoetry/virtualenvs/p"
        ]
    );
}

#[test]
#[cfg(target_os = "linux")]
fn an_ides_index_goes_and_its_history_and_settings_stay() {
    let precious = [
        "~/.config/JetBrains/I/options/a.xml",
        "~/.cache/JetBrains/I/LocalHistory/x",
    ];
    assert_eq!(
        clean_all(&precious, &["~/.cache/JetBrains/I/index/x"]),
        ["L1 ~/.cache/JetBrains/I/index"]
    );
}

#[test]
fn a_name_an_age_or_a_missing_owner_is_no_evidence() {
    let precious = [
        "~/.cache/keepassxc/keepassxc.ini",
        "~/.cache/evolution/mail/x",
        "~/.config/libreoffice/4/user/uno_packages/cache/uno_packages/e.oxt",
        "~/site/.htpasswd",
        "~/site/.a.txt.swp",
        "~/.claude/projects/p/memory/MEMORY.md",
        "~/Library/LaunchAgents/environment.plist",
        "~/svc/Temp/old.tmp",
    ];
    assert_eq!(
        clean_all(&precious, &["~/.cache/pip/a"]),
        ["L1 ~/.cache/pip"]
    );
}

#[test]
fn what_no_build_makes_again_stays_whatever_lies_beside_it() {
    let precious = [
        "~/p/Cargo.toml",
        "~/p/target/deploy/p-keypair.json",
        "~/node_modules/u/package.json",
        "~/node_modules/u/dist/i.js",
        "~/r/.git/HEAD",
        "~/r/CMakeLists.txt",
        "~/r/cmake/Find.cmake",
        "~/r/build/run.sh",
    ];
    assert_eq!(clean_all(&precious, &[]), [""; 0]);
}

#[test]
fn a_variable_that_is_empty_or_relative_does_not_mean_here() {
    for value in ["", ".", "p", "/"] {
        let mut scratch = Scratch::with(&[
            "~/registry/src/a/b/c",
            "~/p/registry/src/a/b/c",
            "registry/src/a/b/c",
        ]);
        scratch.variables.push(("CARGO_HOME", value.into()));
        assert_eq!(scratch.json(&["discover"])["items"], json!([]), "{value:?}");
    }
}
