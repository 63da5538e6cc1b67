//! Our expansion beside the real one. The generated words hold no command, and bash only prints them.

mod scripts;
mod stand_ins;

use std::io::Write;
use std::process::{Command, Stdio};

use super::evaluate::Evaluator;
use super::state::{Binding, State};
use super::syntax::Form;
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
    "a", "-b", "/", "=", ",", ".", "{", "}", "{x,y}", "{1..3}", "{}", "~", "'", "\"", "''", "\"\"", "'c d'", "\\",
    "\\\\", "\\ ", " ", "$one", "${one}", "\"$two\"", "$none", "\"$none\"", "${one:-z}", "$HOME", "$'\\t'", "$", "#",
    "!", "%", "文",
];
const VARIABLES: &[(&str, &str)] = &[("one", "v"), ("two", "p  q"), ("none", "")];

/// The arguments that `line` passes, when we claim to know every one of them.
fn known_arguments(setting: &Setting<'_>, line: &str) -> Option<Vec<String>> {
    let parsed = parse::script(line, Dialect::Bash, 0);
    let ([item], None) = (parsed.understood.as_slice(), parsed.stop) else {
        return None;
    };
    let Form::Simple { words, .. } = &item.first.commands[0].form else {
        return None;
    };
    let mut state = State::new(Cwd::unknown());
    VARIABLES
        .iter()
        .for_each(|(name, text)| state.set(name, Binding::Scalar(Value::text(text))));
    let mut analysis = Analysis::new(setting);
    let fields = Evaluator {
        analysis: &mut analysis,
        jumps: None,
        aborts: None,
    }
    .fields(&words[1..], &state);
    let literals = fields
        .iter()
        .map(|field| field.literal().map(String::from))
        .collect::<Option<_>>();
    literals.filter(|_| analysis.verdict().finding == Finding::ReadOnly)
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
    let mut line = || {
        format!(
            "show {}",
            (0..random.usize(1..8))
                .map(|_| *random.choice(FRAGMENTS).unwrap())
                .collect::<String>()
        )
    };
    let cases: Vec<_> = (0..20_000)
        .map(|_| line())
        .filter_map(|line| Some((known_arguments(&setting, &line)?, line)))
        .collect();
    assert!(cases.len() > 5_000);

    let mut script = String::from("show() { for word; do printf '<%s>' \"$word\"; done; echo; }\n");
    cases
        .iter()
        .for_each(|(_, line)| script.extend([line, "\n"]));
    let mut bash = Command::new("bash");
    bash.env_clear()
        .env("HOME", machine.home.to_string())
        .envs(VARIABLES.iter().copied());
    let mut bash = bash
        .arg("--norc")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = bash.stdin.take().unwrap();
    std::thread::spawn(move || input.write_all(script.as_bytes()));
    let output = String::from_utf8(bash.wait_with_output().unwrap().stdout).unwrap();

    for ((arguments, line), printed) in cases.iter().zip(output.lines()) {
        assert_eq!(
            arguments
                .iter()
                .map(|word| format!("<{word}>"))
                .collect::<String>(),
            printed,
            "{line}"
        );
    }
    assert_eq!(output.lines().count(), cases.len());
}
