//! `clean_shell` and `shell`. Whatever could do harm here is aimed at a scratch canary.

use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Client, Scratch, assert_says};
use crate::wall::has_wall;

fn run(scratch: &Scratch, command: &str) -> Value {
    Client::start(scratch).call("clean_shell", &json!({ "command": command }))
}

#[test]
fn a_reading_command_runs_in_the_folder_given() {
    let scratch = Scratch::with(&["~/文档/a\u{1b}[2J.txt"]);
    let result = Client::start(&scratch).call(
        "clean_shell",
        &json!({ "command": "ls . absent", "cwd": "~/文档" }),
    );
    assert_eq!(result["stdout"], ".:\na\\u{1b}[2J.txt");
    assert_eq!(result["exitCode"], 2);
    assert_says(result["stderr"].as_str().unwrap(), "absent");
    assert_eq!(
        result["confined"],
        scratch.json(&["status"])["shellIsConfined"]
    );
}

#[test]
fn a_command_that_is_not_allowed_does_not_run_and_is_logged() {
    let scratch = Scratch::with(&["~/canary"]);
    let mut client = Client::start(&scratch);
    for (command, rule) in [
        ("rm canary", "(unplanned)"),
        ("cat canary", "(private)"),
        ("env", "(secret)"),
    ] {
        let result = client.attempt("clean_shell", &json!({ "command": command }), |_| false);
        assert_eq!(result["isError"], true);
        assert_says(result["content"][0]["text"].as_str().unwrap(), rule);
        assert_eq!(scratch.run(&["shell", command]).status, 1);
    }
    assert!(scratch.has("~/canary"));
    assert_says(
        &scratch.read("~/.local/state/dsh-clean/verdicts.log"),
        "rm canary",
    );
}

#[test]
fn only_the_variables_that_name_places_are_inherited() {
    let mut scratch = Scratch::with(&["~/ls"]);
    scratch.set_mode("~/ls", 0o755);
    // The guard lets a script read `TARGET`, since an earlier command may have set it.
    scratch.variables = vec![
        ("TARGET", "canary".into()),
        ("GOPATH", "/go".into()),
        ("PATH", ".:/usr/bin:/bin".into()),
    ];
    assert_eq!(
        run(&scratch, r#"echo "$TARGET$GOPATH"; ls"#)["stdout"],
        "/go\nls"
    );
}

#[test]
fn long_output_is_cut_at_a_line_and_says_so() {
    let result = run(&Scratch::new(), "seq 1000000 99999999999");
    assert_eq!(result["truncated"], true);
    assert!(result.to_string().len() < 12_000);
    let printed = result["stdout"].as_str().unwrap();
    assert!(printed.lines().all(|line| line.len() == 7));
}

#[test]
fn many_errors_do_not_cost_the_answer() {
    let result = run(&Scratch::new(), "ls absent{1..500}; echo done");
    assert_eq!(result["stdout"], "done");
    assert_eq!(result["truncated"], false);
}

#[test]
fn nothing_outlives_the_time_limit() {
    if !has_wall() {
        return;
    }
    let scratch = Scratch::new();
    let log = scratch.write("~/a.log", "a line\n").display().to_string();
    let arguments =
        json!({ "command": format!("timeout 600 tail -f {log} & sleep 600"), "timeoutMs": 1000 });
    let result = Client::start(&scratch).call("clean_shell", &arguments);
    assert_eq!(result["timedOut"], true);
    assert_eq!(result["exitCode"], Value::Null);

    // A killed process takes a moment to go.
    for _ in 0..200 {
        if !is_in_a_command_line(&log) {
            break;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    assert!(!is_in_a_command_line(&log));
}

fn is_in_a_command_line(text: &str) -> bool {
    std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|process| std::fs::read_to_string(process.path().join("cmdline")).ok())
        .any(|line| line.contains(text))
}

#[test]
fn what_the_guard_allows_works_behind_the_wall() {
    let scratch = Scratch::with(&[
        "~/app/logs/a.log",
        "~/app/package.json",
        "~/notes/a.md",
        "~/diary.md",
    ]);
    scratch.configure(json!({ "readable": ["~/notes"] }).to_string());
    for (command, expected) in [
        ("grep -rh log app/logs", "~/app/logs/a.log"),
        ("cat app/*.json", "~/app/package.json"),
        ("cat notes/a.md", "~/notes/a.md"),
        ("wc -c < diary.md", "10"),
        ("grep -rl diary ~ | wc -l", "1"),
        (
            "find . -name '*.md' -exec wc -c {} + | tail -1 | tr -d ' '",
            "22total",
        ),
        ("seq 2000000 | sort -n | tail -1", "2000000"),
        ("seq 3 | tac | head -1", "3"),
        ("grep -rh --include='*.log' log app", "~/app/logs/a.log"),
        ("comm -12 <(ls app) <(ls app) | head -1", "logs"),
        ("timeout 9 nice du -s app >/dev/null; df . | wc -l", "2"),
    ] {
        let result = run(&scratch, command);
        assert_eq!(result["stdout"], expected, "{command}: {result}");
    }
}

#[test]
#[ignore = "needs git, rg and apt"]
fn a_program_gets_what_its_row_says_that_it_needs() {
    let scratch = Scratch::with(&["~/app/a.txt"]);
    scratch.write(
        "~/.gitconfig",
        "[include]\n\tpath = ~/.gitconfig.local\n[core]\n\texcludesFile = ~/ignored\n",
    );
    scratch.write(
        "~/.gitconfig.local",
        "[user]\nname = Ana\nemail = ana@localhost\n",
    );
    scratch.write("~/ignored", "*.tmp");
    scratch.write("~/app/deep/.gitignore", "*.o");
    let furnish = "cd app; git init -q; git add .; git commit -qm a; git worktree add -q ../other
        echo b >../other/a.txt
        git clone -q --shared . ../shared; touch a.tmp deep/a.o";
    let status = scratch.as_user("bash").args(["-ec", furnish]).status();
    assert!(status.unwrap().success());

    let printed = |command| run(&scratch, command)["stdout"].take();
    assert_eq!(
        printed("git -C other status -s; git config --get user.name"),
        " M a.txt\nAna"
    );
    assert_eq!(
        printed("git -C app status -s; git -C shared log --format=%s"),
        "a"
    );
    assert_eq!(printed("rg --files app"), "app/a.txt");
    assert_says(
        printed("apt-cache policy git").as_str().unwrap(),
        "Installed",
    );
    assert_eq!(scratch.path("tmp").read_dir().unwrap().count(), 0);
}

#[test]
fn a_program_that_the_wall_would_mislead_runs_alone_or_not_at_all() {
    if !has_wall() {
        return;
    }
    let scratch = Scratch::with(&["~/a.log"]);
    assert_eq!(run(&scratch, "lsof a.log | head")["confined"], false);
    for command in [
        "lsof a.log; du",
        "lsof a.log | grep -f a.log",
        "ls -l /proc/*/fd 2>/dev/null",
    ] {
        let finished = scratch.run(&["shell", command]);
        assert_eq!(finished.status, 2, "{command}");
        assert_eq!(finished.stdout.as_str(), "", "{command}");
        assert_says(&finished.stderr, "a command of its own");
    }
}

#[test]
fn a_file_that_the_wall_keeps_closed_is_noted_even_with_errors_hidden() {
    if !has_wall() {
        return;
    }
    let result = run(
        &Scratch::with(&["~/a.iso"]),
        r#"ls | while read -r f; do md5sum "$f" 2>/dev/null; done"#,
    );
    assert_says(result["notes"][0].as_str().unwrap(), "may be incomplete");
}

#[test]
fn a_link_in_a_project_opens_nothing_for_a_program_that_reads_its_name() {
    if !has_wall() {
        return;
    }
    let scratch = Scratch::with(&["~/diary/a.md", "~/app/a.log"]);
    scratch.link("~/app/.ignore", "~/diary");
    let result = run(
        &scratch,
        r#"cd app; rg a a.log; du "$(echo --files0-from=../diary/a.md)""#,
    );
    assert_says(result["stderr"].as_str().unwrap(), "Permission denied");
}

#[test]
fn a_confining_hook_hands_the_same_command_to_our_shell_and_approves_nothing() {
    if !has_wall() {
        return;
    }
    let scratch = Scratch::new();
    let input = json!({ "command": "echo 'it'\\''s' \\\n  \"$HOME\" 文", "description": "Greet" });
    for (host, tool, field) in [
        ("claude", "Bash", "updatedInput"),
        ("gemini", "run_shell_command", "tool_input"),
    ] {
        let event = json!({ "tool_name": tool, "tool_input": input }).to_string();
        let answer = scratch
            .run_with_input(&["hook", host, "--confine"], &event)
            .stdout;
        assert!(!answer.contains("ecision"), "{answer}");
        let replaced =
            &serde_json::from_str::<Value>(&answer).unwrap()["hookSpecificOutput"][field];
        assert_eq!(replaced["description"], "Greet");

        let command = replaced["command"].as_str().unwrap();
        assert_says(command, " shell ");
        let output = scratch
            .as_user("bash")
            .args(["-c", command])
            .output()
            .unwrap();
        assert_eq!(
            String::from_utf8_lossy(&output.stdout),
            format!("it's {} 文\n", scratch.home.display())
        );
    }
}
