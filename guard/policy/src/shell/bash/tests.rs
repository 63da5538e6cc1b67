//! Compares our expansion of words with bash's. The generated words hold no command, and bash only
//! prints them.

mod scripts;
mod stand_ins;

use std::io::Write;
use std::process::{Command, Stdio};

use super::evaluate::BashEvaluator;
use super::state::{BashState, Binding};
use super::syntax::BashCommandKind;
use super::{Dialect, parse};
use crate::facts::NoFacts;
use crate::judge::Setting;
use crate::l0::L0;
use crate::machine::Machine;
use crate::path::{AbsPath, Os};
use crate::shell::{Analysis, Cwd, Value};
use crate::verdict::Finding;

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "a", "-b", "/", "=", ",", ".", "{", "}", "{x,y}", "{1..3}", "{}", "~", "'", "\"", "''", "\"\"",
    "'c d'", "\\", "\\\\", "\\ ", " ", "$one", "${one}", "\"$two\"", "$none", "\"$none\"",
    "${one:-z}", "$HOME", "$'\\t'", "$", "#", "!", "%", "文",
];
const VARIABLES: &[(&str, &str)] = &[("one", "v"), ("two", "p  q"), ("none", "")];

/// The arguments that `line` passes, when we claim to know every one of them.
fn known_arguments(setting: &Setting<'_>, line: &str) -> Option<Vec<String>> {
    let parsed = parse::script(line, Dialect::Bash, 0);
    let ([item], None) = (parsed.understood.as_slice(), parsed.failure) else {
        return None;
    };
    let BashCommandKind::Simple { words, .. } = &item.first.commands[0].kind else {
        return None;
    };

    let mut state = BashState::new(Cwd::unknown());
    for (name, text) in VARIABLES {
        state.set(name, Binding::Scalar(Value::text(text)));
    }
    let mut analysis = Analysis::new(setting);
    let fields = BashEvaluator::new(&mut analysis).fields(&words[1..], &state);
    if analysis.verdict().finding != Finding::ReadOnly {
        return None;
    }
    fields
        .iter()
        .map(|field| field.literal().map(String::from))
        .collect()
}

fn random_line(random: &mut fastrand::Rng) -> String {
    let mut line = String::from("show ");
    for _ in 0..random.usize(1..8) {
        line.push_str(random.choice(FRAGMENTS).unwrap());
    }
    line
}

/// What bash prints for `lines`, in which `show` prints each of its arguments as `<argument>`.
fn printed_by_bash<'l>(home: &AbsPath, lines: impl Iterator<Item = &'l String>) -> String {
    let mut script = String::from("show() { for word; do printf '<%s>' \"$word\"; done; echo; }\n");
    for line in lines {
        script.extend([line, "\n"]);
    }

    let mut bash = Command::new("bash")
        .arg("--norc")
        .env_clear()
        .env("HOME", home.to_string())
        .envs(VARIABLES.iter().copied())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = bash.stdin.take().unwrap();
    std::thread::spawn(move || input.write_all(script.as_bytes()));
    String::from_utf8(bash.wait_with_output().unwrap().stdout).unwrap()
}

#[test]
fn bash_passes_the_arguments_that_we_say_it_will() {
    let machine = Machine::with_home(AbsPath::parse(Os::Linux, "/nonexistent/kim").unwrap());
    let l0 = L0::new(&machine, &NoFacts);
    let setting = Setting {
        machine: &machine,
        l0: &l0,
        facts: &NoFacts,
        cwd: None,
    };
    let mut random = fastrand::Rng::with_seed(5);
    let cases: Vec<_> = (0..20_000)
        .map(|_| random_line(&mut random))
        .filter_map(|line| Some((known_arguments(&setting, &line)?, line)))
        .collect();
    assert!(cases.len() > 5_000);

    let output = printed_by_bash(&machine.home, cases.iter().map(|(_, line)| line));

    for ((arguments, line), printed) in cases.iter().zip(output.lines()) {
        let expected: String = arguments.iter().map(|word| format!("<{word}>")).collect();
        assert_eq!(expected, printed, "{line}");
    }
    assert_eq!(output.lines().count(), cases.len());
}
