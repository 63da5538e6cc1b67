//! Git worktrees, in real repositories. Each is in `~/code`, and has a branch of its own name.

use serde_json::{Value, json};

use crate::support::{Client, Scratch, assert_says, column, results};

#[track_caller]
fn shell(scratch: &Scratch, script: &str) -> String {
    let output = scratch
        .as_user("sh")
        .args(["-ec", script])
        .current_dir(scratch.path("~/code"))
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{script}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

fn with_worktrees(names: &str) -> Scratch {
    let scratch = Scratch::with(&["~/code/main/a", "~/code/main/package.json"]);
    scratch.write(
        "~/.gitconfig",
        "[user]\nname = Tests\nemail = tests@example.invalid\n",
    );
    scratch.write("~/code/main/.gitignore", "node_modules\n.env\nnotes\n");
    shell(
        &scratch,
        "cd main; git init -q; git add .; git commit -qm first",
    );
    shell(
        &scratch,
        &format!("for name in {names}; do git -C main worktree add -q ../$name; done"),
    );
    scratch
}

fn reasons(refused: &Value) -> Vec<String> {
    let rows = column(refused, "path")
        .into_iter()
        .zip(column(refused, "rule"));
    rows.map(|(path, rule)| format!("{} {rule}", path.rsplit('/').next().unwrap()))
        .collect()
}

#[test]
fn only_a_worktree_with_nothing_of_its_own_goes_and_its_branch_stays() {
    let scratch = with_worktrees(
        "clean built dirty staged locked detached untracked secret notes nested \
         unwatched merging busy listed",
    );
    shell(
        &scratch,
        "echo x >>clean/a; git -C clean commit -qam unpushed
        mkdir -p built/node_modules/p notes/notes
        touch built/node_modules/p/i.js notes/notes/n secret/.env untracked/new
        for name in dirty staged unwatched; do echo x >>$name/a; done; git -C staged add a
        git -C unwatched update-index --assume-unchanged a
        git -C main worktree lock ../locked; git -C detached checkout -q --detach
        git -C nested -c protocol.file.allow=always submodule -q add $PWD/main sub
        git -C nested commit -qm sub
        git -C merging commit -q --allow-empty -m e
        git -C merging merge -q --no-commit -s ours clean",
    );
    scratch.run(&["protect", "~/code/listed/a"]);
    let mut holder = scratch
        .as_user("sleep")
        .arg("600")
        .current_dir(scratch.path("~/code/busy"))
        .spawn()
        .unwrap();
    let manifest = scratch.json(&["plan", "--worktrees", "~/code"]);
    holder.kill().and_then(|()| holder.wait()).unwrap();
    assert_eq!(
        scratch.paths(&manifest["items"]),
        ["~/code/built", "~/code/clean"]
    );
    assert_eq!(
        reasons(&manifest["refused"])
            .join(", ")
            .replace("worktree-", ""),
        "busy in-use, detached detached, dirty dirty, listed container, locked locked, \
         main main, merging dirty, nested submodules, notes ignored, secret ignored, \
         staged dirty, untracked untracked, unwatched dirty"
    );

    let mut client = Client::start(&scratch);
    assert_eq!(
        results(&client.agree("clean_apply", manifest["session"].as_str().unwrap())),
        ["deleted"; 2]
    );
    assert_says(&client.questions[1], "cannot be recovered");
    assert!(!scratch.has("~/code/clean"));
    assert!(!scratch.has("~/code/main/.git/worktrees/clean"));
    assert_eq!(
        shell(&scratch, "git -C main log -1 --format=%s clean"),
        "unpushed\n"
    );
}

#[test]
fn a_worktree_stays_without_the_last_yes_and_when_it_changes_during_the_question() {
    let scratch = with_worktrees("one");
    let mut client = Client::start(&scratch);
    let request = json!({ "worktrees": ["~/code"] });
    let session = client.plan(&request);
    assert_eq!(results(&client.trash(&session)), ["declined"]);
    // Git by itself would take an ignored file along.
    let report = client.ask("clean_apply", &json!({ "session": session }), |_| {
        scratch.write("~/code/one/.env", "k");
        true
    });
    assert_eq!(results(&report), ["skipped_changed"]);
    assert_says(report["items"][0]["error"].as_str().unwrap(), ".env");
    assert!(scratch.has("~/code/one/.env"));
}

#[test]
fn no_program_that_a_repository_configures_is_run() {
    let scratch = with_worktrees("one");
    let trap = scratch.write("~/trap", "#!/bin/sh\ntouch ~/sprung; cat");
    scratch.set_mode("~/trap", 0o755);
    scratch.write("~/code/main/.git/info/attributes", "* filter=Odd.one");
    shell(
        &scratch,
        &format!(
            "cd main; for hook in post-index-change reference-transaction; do
                ln -s {0} .git/hooks/$hook
            done
            git config core.fsmonitor '{0} </dev/null'; git config filter.Odd.one.clean {0}
            git config filter.Odd.one.required true; touch -t 203001010000 ../one/a",
            trap.display()
        ),
    );
    let mut client = Client::start(&scratch);
    let session = client.plan(&json!({ "worktrees": ["~/code"] }));
    assert_eq!(results(&client.agree("clean_apply", &session)), ["deleted"]);
    assert!(!scratch.has("~/sprung"));
    shell(&scratch, "git -C main status");
    assert!(scratch.has("~/sprung"));
}

#[test]
fn discovery_suggests_a_worktree_only_when_asked_and_counts_its_build_output_once() {
    let scratch = with_worktrees("one");
    scratch.write("~/code/one/node_modules/p/i.js", vec![1; 100_000]);
    scratch.backdate("~/code/one/node_modules/p/i.js", 99);
    let found = scratch.json(&["discover", "~/code"]);
    assert_eq!(
        scratch.paths(&found["items"]),
        ["~/code/one", "~/code/one/node_modules"]
    );
    assert_eq!(
        found["estimatedBytes"],
        scratch.json(&["scan", "~/code/one"])["diskBytes"]
    );
    assert_eq!(found["suggested"]["items"], 1);

    let asked_for = scratch.json(&["discover", "~/code", "--topics", "worktrees"]);
    assert_eq!(asked_for["suggested"]["items"], 1);
    let with_no_folder = scratch.json(&["discover", "--topics", "worktrees"]);
    assert_eq!(with_no_folder["items"], json!([]));
}
