//! What holds for every command, tried on generated ones. The seeds are fixed, so a failure
//! repeats.

use std::io::Write;
use std::process::{Command, Stdio};

use cleanup_policy::path::Os;
use cleanup_policy::verdict::Severity;
use fastrand::Rng;

use crate::TestGuard;

const READERS: &[&str] = &[
    "ls -l",
    "df -h | tail -1",
    "du -sh ~/*",
    "a=1",
    "cd /tmp",
    "echo \"it's\"",
    "[ -d a ]",
];
const DESTROYERS: &[&[&str]] = &[
    &["rm", "-r", "a"],
    &["find", ".", "-delete"],
    &["sort", "-o", "a", "b"],
    &["sed", "-i", "d", "a"],
    &["git", "clean", "-f"],
];
/// Scripts to put a command into. `@` stands for the command, which runs, and `%` for a harmless
/// one.
#[rustfmt::skip]
const FRAMES: &[&str] = &[
    "%; @", "@\n%", "% && @", "% || @", "{ @; } | cat", "( @ )", "{ @; } &\n%", "echo $( @ )",
    "echo \"$( @ )\"", "cat <( @ )", "b=$( @ )", "if %; then @; fi", "if @; then %; else %; fi",
    "for i in 1 2; do @; done", "while %; do @; done", "case a in b) %;; *) @;; esac",
    "echo ${c:-$( @ )}", "[[ -n $( @ ) ]]", "cat <<<\"$( @ )\"",
];
const WRAPPERS: &[&str] = &[
    "env",
    "nice -n 1",
    "timeout 5",
    "command",
    "time",
    "xargs",
    "LANG=C",
    "2>/dev/null",
];
#[rustfmt::skip]
const TOKENS: &[&str] = &[
    "ls", "ls", "echo a", " ", " ", " ", ";", "; ", "\n", "&", "&&", "|", "||", "(", ")", "{ ", "}",
    "; }", "$(", "`", "'", "\"", "\\", "#", "$a", "${a", ":-", "$((", "))", "((", "1", "[[ ", " ]]",
    "[", "]", "-d ", "== ", "if ", "; then ", "; fi", "fi", "for a in ", "; do ", "; done",
    "while ", "case a in ", ";;", " esac", "! ", "time ", "a=", "<", "<(", ">/dev/null", "2>&1",
    "<<E", "\nE\n", "<<<", "*", "~", ",", "é",
];

pub fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

fn single_quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// Quotes each letter of `word` in some way that leaves it the same word.
fn requoted(random: &mut Rng, word: &str) -> String {
    let quotes = [
        ("", ""),
        ("\\", ""),
        ("'", "'"),
        ("\"", "\""),
        ("$'", "'"),
        ("''", ""),
    ];
    word.chars()
        .map(|letter| (pick(random, &quotes), letter))
        .map(|((open, close), letter)| format!("{open}{letter}{close}"))
        .collect()
}

/// Puts `script` into a few layers of other scripts, each of which runs it.
fn framed(random: &mut Rng, mut script: String) -> String {
    for _ in 0..random.usize(..5) {
        script = match random.usize(..8) {
            0 => format!("bash -c {}", single_quoted(&script)),
            _ => pick(random, FRAMES)
                .replace('%', pick(random, READERS))
                .replace('@', &script),
        };
    }
    script
}

/// Strings a few tokens together at random.
fn soup(random: &mut Rng) -> String {
    (0..random.usize(1..10))
        .map(|_| pick(random, TOKENS))
        .collect()
}

#[test]
fn a_destructive_command_is_named_however_it_is_wrapped_or_quoted() {
    let guard = TestGuard::on(Os::Linux);
    let mut random = Rng::with_seed(1);
    for _ in 0..3_000 {
        let words: Vec<_> = pick(&mut random, DESTROYERS)
            .iter()
            .map(|word| requoted(&mut random, word))
            .collect();
        let command = format!("{} {}", pick(&mut random, WRAPPERS), words.join(" "));
        let script = framed(&mut random, command);
        let finding = guard.bash(&script).finding;
        // `case` inside a substitution is outside the subset, and hides what follows.
        let mildest = if script.contains("case") {
            Severity::Opaque
        } else {
            Severity::Unplanned
        };
        assert!(finding.severity() >= mildest, "{script}: {finding:?}");
    }
}

#[test]
fn no_script_excuses_a_destructive_command_beside_it() {
    let guard = TestGuard::on(Os::Linux);
    let mut random = Rng::with_seed(2);
    for _ in 0..10_000 {
        let script = soup(&mut random);
        let command = pick(&mut random, DESTROYERS).join(" ");
        for both in [
            format!("{command}\n{script}"),
            format!("{script}\n\n{command}"),
        ] {
            assert!(!guard.allows(&both), "{both}");
        }
    }
}

#[test]
fn arbitrary_text_gets_a_verdict_and_a_short_part() {
    let mut random = Rng::with_seed(3);
    let starts = [
        "", "sed ", "awk ", "find ", "sort -", "rm ", "cat ", "printf ", "xargs -I", "cd ",
    ];
    for guard in [Os::Linux, Os::Macos, Os::Windows].map(TestGuard::on) {
        for _ in 0..5_000 {
            let bytes: Vec<u8> = (0..random.usize(..8)).map(|_| random.u8(9..)).collect();
            let text = format!("{}{}", soup(&mut random), String::from_utf8_lossy(&bytes));
            let text = if random.bool() {
                single_quoted(&text)
            } else {
                text
            };
            let command = format!("{}{text}", pick(&mut random, &starts));
            assert!(guard.bash(&command).part.len() < 128, "{command}");
        }
    }
}

#[test]
fn the_deepest_script_fits_the_components_stack() {
    let judge_all = || {
        let guard = TestGuard::on(Os::Linux);
        for (open, close) in [
            ("echo \"$(", ")\""),
            ("if ", "; then ls; fi"),
            ("${a:-", "}"),
            ("( ", " )"),
            ("nice ", ""),
        ] {
            assert!(!guard.allows(&format!("{}rm a{}", open.repeat(63), close.repeat(63))));
            assert!(!guard.allows(&open.repeat(5_000).replace("nice ", "nice -x ")));
        }
    };
    std::thread::Builder::new()
        .stack_size(1 << 20)
        .spawn(judge_all)
        .unwrap()
        .join()
        .unwrap();
}

/// Whether the real bash can parse `script`. With `-n` it runs nothing.
fn bash_accepts(script: &str) -> bool {
    #[expect(clippy::disallowed_methods, reason = "it asks the real shell")]
    let mut bash = Command::new("bash")
        .arg("-n")
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    bash.stdin
        .take()
        .unwrap()
        .write_all(script.as_bytes())
        .unwrap();
    let output = bash.wait_with_output().unwrap();
    output.status.success() && output.stderr.is_empty()
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs bash 5")]
fn what_we_allow_is_valid_bash() {
    let guard = TestGuard::on(Os::Linux);
    let mut random = Rng::with_seed(4);
    let mut scripts: Vec<String> = (0..60_000).map(|_| soup(&mut random)).collect();
    scripts.extend((0..400).map(|_| framed(&mut random, "ls".into())));
    scripts.retain(|script| guard.allows(script));
    scripts.sort();
    scripts.dedup();
    assert!(scripts.len() > 500, "{}", scripts.len());

    scripts.retain(|script| !bash_accepts(script));
    assert_eq!(scripts, [""; 0]);
}
