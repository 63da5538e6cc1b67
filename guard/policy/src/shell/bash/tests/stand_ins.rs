//! Compares the calls that we judge with those that a real shell makes. The programs that it calls
//! are stand-ins, which only record their arguments.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::{NamedTempFile, TempDir};

use super::scripts::{PROGRAMS, ScriptGenerator};
use crate::facts::NoFacts;
use crate::judge::Setting;
use crate::l0::L0;
use crate::machine::Machine;
use crate::path::{AbsPath, Os};
use crate::shell::value::{Piece, WordCount};
use crate::shell::{Analysis, Cwd, Value, bash};
use crate::verdict::Finding;

const SCRIPTS: usize = 1_500;

/// The script behind every program. It records a call in one write, so that the calls of a pipeline
/// do not mix. Where we claim to know nothing of the output, it prints awkward text. Its status
/// varies, so that both sides of a condition are taken.
const STAND_IN: &str = r#"#!/bin/sh
printf '%s\0' "${0##*/}" "$@" END >>"$RECORD"
case ${0##*/} in
    wc) echo 7 ;;
    whoami) echo kim ;;
    *) printf '%s\n' '-o * ;stray' 'a[$(stray)]' ;;
esac
words="$*"
exit $((${#words} % 2))
"#;

/// A scratch folder with a home, a few files, and the only programs on the `PATH`.
struct StandInTree(TempDir);

impl StandInTree {
    fn new() -> StandInTree {
        let tree = StandInTree(tempfile::Builder::new().prefix("stage").tempdir().unwrap());
        for folder in ["bin", "tmp", "home/site/sub"] {
            fs::create_dir_all(tree.path(folder)).unwrap();
        }
        for file in ["a", "b", "-o", "c d.log", "sub/e.log"] {
            fs::write(tree.path("home/site").join(file), "").unwrap();
        }
        for program in PROGRAMS.iter().map(|name| tree.path("bin").join(name)) {
            fs::write(&program, STAND_IN).unwrap();
            fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
        }
        tree
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(relative)
    }

    /// Runs `script` in a real shell, and returns each call that it made, program first.
    fn calls_made(&self, shell: &[&str], script: &str) -> Vec<Vec<String>> {
        // A record of its own, since a job that the last script left in the background may still
        // write.
        let record = NamedTempFile::new_in(self.path("tmp")).unwrap();
        let mut command = Command::new(shell[0]);
        command
            .args(&shell[1..])
            .current_dir(self.path("home/site"))
            .env_clear();
        let places = [
            ("PATH", "bin"),
            ("HOME", "home"),
            ("TMPDIR", "tmp"),
            ("TMPPREFIX", "tmp/zsh"),
        ];
        command
            .envs(places.map(|(name, place)| (name, self.path(place))))
            .env("RECORD", record.path());
        // A persistent shell reads its input line by line, and goes on after an error that would
        // end `-c`.
        if script.len().is_multiple_of(2) {
            fs::write(self.path("script"), script).unwrap();
            command.stdin(fs::File::open(self.path("script")).unwrap());
        } else {
            command.args(["-c", script]).stdin(Stdio::null());
        }
        command.output().unwrap();
        let record = String::from_utf8_lossy(&fs::read(&record).unwrap()).into_owned();
        record
            .split_terminator("\0END\0")
            .map(|call| call.split('\0').map(String::from).collect())
            .collect()
    }
}

/// The calls that we found in `script`, or `None` when it is not allowed.
fn calls_judged(setting: &Setting<'_>, script: &str) -> Option<Vec<Vec<Value>>> {
    let mut analysis = Analysis::new(setting);
    bash::run(&mut analysis, script, &Cwd::any_of(setting.cwd.clone()));
    let calls = std::mem::take(&mut analysis.calls);
    (analysis.verdict().finding == Finding::ReadOnly).then_some(calls)
}

/// Whether `pieces` could stand for `word`. This is stricter than [`Value::could_be`], which looks
/// only at the two ends.
fn spells(pieces: &[Piece], word: &str) -> bool {
    let Some((piece, rest)) = pieces.split_first() else {
        return word.is_empty();
    };
    let fits = |start: &str| match piece {
        Piece::Text(text) => start == text,
        Piece::Number => start.is_empty() || start.parse::<i64>().is_ok(),
        Piece::Folder => !start.starts_with('-'),
        Piece::AnyRun => !start.contains('/'),
        // A class that matches no file stays as it was written.
        Piece::AnyCharacter => start.chars().count() == 1 || start.starts_with('['),
        Piece::AnyDepth | Piece::Unknown => true,
    };
    let mut splits = (0..=word.len()).filter_map(|at| word.split_at_checked(at));
    // With no folder at all, `**/a` loses its slash too.
    splits.any(|(start, end)| fits(start) && spells(rest, end))
        || (*piece == Piece::AnyDepth && spells(rest, &format!("/{word}")))
}

/// Whether the call that we `judged` could stand for the call that was `made`.
fn covers(judged: &[Value], made: &[String]) -> bool {
    let Some((value, rest)) = judged.split_first() else {
        return made.is_empty();
    };
    // A `~` that names no user stays as it is. We take it for some unknown folder, and neither is a
    // flag.
    let is_homeless = |word: &str| word.contains('~') && value.pieces().contains(&Piece::Unknown);
    let fits = |word: &&String| spells(value.pieces(), word) || is_homeless(word);
    let fitting = made.iter().take_while(fits).count();
    let mut counts = match value.count {
        WordCount::One => 1..=fitting.min(1),
        WordCount::OneOrMore => 1..=fitting,
        WordCount::Any => 0..=fitting,
    };
    counts.any(|count| covers(rest, &made[count..]))
}

fn makes_only_the_calls_that_we_judged(shell: &[&str]) {
    let tree = StandInTree::new();
    let home = AbsPath::parse(Os::Linux, tree.path("home").to_str().unwrap()).unwrap();
    let machine = Machine::with_home(home);
    let l0 = L0::new(&machine, &NoFacts);
    let setting = Setting {
        machine: &machine,
        l0: &l0,
        facts: &NoFacts,
        cwd: Some(machine.home.join("site")),
    };

    let generated = ScriptGenerator::with_seed(8).take(SCRIPTS * 4);
    let allowed = generated.filter_map(|script| Some((calls_judged(&setting, &script)?, script)));
    let mut scripts = 0;
    let mut calls = 0;
    let mut unforeseen = Vec::new();
    for (judged, script) in allowed.take(SCRIPTS) {
        let made = tree.calls_made(shell, &script);
        scripts += 1;
        calls += made.len();
        let stray = made
            .iter()
            .find(|made| !judged.iter().any(|judged| covers(judged, made)));
        if let Some(call) = stray {
            unforeseen.push(format!("{call:?} from\n{script}"));
        }
    }

    println!("{scripts} scripts made {calls} calls");
    unforeseen.sort_by_key(String::len);
    assert!(
        unforeseen.is_empty(),
        "{} scripts, such as\n{}",
        unforeseen.len(),
        unforeseen[..unforeseen.len().min(3)].join("\n--\n")
    );
    assert_eq!(scripts, SCRIPTS, "too few scripts ran");
    assert!(calls > SCRIPTS * 2, "too few calls were made");
}

#[test]
fn bash_makes_only_the_calls_that_we_judged() {
    makes_only_the_calls_that_we_judged(&["/bin/bash", "--norc"]);
}

#[test]
#[ignore = "needs zsh"]
fn zsh_makes_only_the_calls_that_we_judged() {
    makes_only_the_calls_that_we_judged(&["/bin/zsh", "--no-rcs"]);
}
