//! No flag outside a row's list is accepted, in any spelling.

use crate::shell::call::{Cwd, PipeContent, ProgramCall};
use crate::shell::programs::options::{Grammar, Style, Takes, scan};
use crate::shell::programs::reader::Reader;
use crate::shell::programs::table;
use crate::shell::value::Value;

const TRIES_FOR_EACH_ROW: usize = 300;
const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyzRX1-#";
/// PowerShell gives these to every cmdlet.
const COMMON_PARAMETERS: [&str; 8] = [
    "erroraction",
    "ea",
    "warningaction",
    "wa",
    "verbose",
    "ob",
    "informationaction",
    "progressaction",
];

/// Makes a word mostly of the row's own flags and their letters, since those are what a parser
/// could mistake.
fn near_miss(random: &mut fastrand::Rng, names: &[&str]) -> String {
    let mut word = String::new();
    for _ in 0..random.usize(1..5) {
        let name = random
            .choice(names)
            .map_or("", |name| name.trim_start_matches(['-', '/']));
        match random.u8(..5) {
            0 => word.push(char::from(*random.choice(LETTERS).unwrap())),
            1 => word.push_str(name),
            2 => word.push_str(&name[..random.usize(..=name.len())]),
            _ => word.extend(name.chars().next()),
        }
    }
    let start = random.choice(["-", "--", "--", "/", "---"]).unwrap();
    let ending = random.choice(["", "", "", "=a", ":a"]).unwrap();
    format!("{start}{word}{ending}")
}

/// Whether a program would take `word` for flags that are all in its row. This shares no code with
/// the parser.
fn is_listed(grammar: Grammar, word: &str) -> bool {
    let entries: Vec<(&str, Takes)> = grammar.entries().collect();
    let lower_case = word[1..].to_ascii_lowercase();
    let mut bare_names = entries
        .iter()
        .map(|(name, takes)| (name[1..].to_ascii_lowercase(), *takes));
    match grammar.style {
        Style::Switches => bare_names.any(|(name, takes)| {
            lower_case == name || (takes == Takes::AttachedValue && lower_case.starts_with(&name))
        }),
        Style::Parameters => {
            COMMON_PARAMETERS.contains(&&*lower_case)
                || bare_names.any(|(name, _)| name.starts_with(&lower_case))
        }
        Style::Getopt if word.starts_with("--") => {
            let given = word.split('=').next().unwrap();
            entries
                .iter()
                .any(|(name, _)| *name == given || (grammar.abbreviates && name.starts_with(given)))
        }
        Style::Getopt => {
            entries
                .iter()
                .any(|(name, _)| *name == word && word != "-#")
                || is_cluster(&entries, &word[1..])
        }
    }
}

fn is_cluster(entries: &[(&str, Takes)], letters: &str) -> bool {
    for letter in letters.chars() {
        let is_letter = |name: &str| name[1..].chars().eq([letter]) && !"-#".contains(letter);
        match entries
            .iter()
            .find(|(name, _)| is_letter(name) || (*name == "-#" && letter.is_ascii_digit()))
        {
            None => return false,
            Some((_, Takes::Nothing)) => {}
            // The rest of the word is its value.
            Some(_) => return true,
        }
    }
    true
}

fn is_flag(grammar: Grammar, word: &str) -> bool {
    let has_mark = word.starts_with('-') || grammar.style == Style::Switches;
    has_mark && !["-", "--"].contains(&word)
}

fn is_accepted(row: &Reader, words: &[&str]) -> bool {
    let verb = row.first_verb().split_ascii_whitespace();
    let arguments: Vec<Value> = verb.chain(words.iter().copied()).map(Value::text).collect();
    let program = Value::text("program");
    let call = ProgramCall {
        program: &program,
        arguments: &arguments,
        cwd: &Cwd::unknown(),
        input: &PipeContent::Terminal,
    };
    // A row may also turn a call down for its operands, which would hide a fault in reading its
    // flags.
    let after_verb = &arguments[arguments.len() - words.len()..];
    row.accept(call).is_ok() || scan(row.grammar.unwrap(), after_verb).is_ok()
}

#[test]
fn no_row_accepts_a_flag_that_it_does_not_list() {
    let mut random = fastrand::Rng::with_seed(15);
    let mut unlisted = 0;
    let rows = table::readers()
        .chain(table::cmdlets())
        .chain(table::CMD_BUILTINS)
        .chain(table::WINDOWS);
    for row in rows {
        let Some(grammar) = row.grammar else { continue };
        let names: Vec<&str> = grammar.entries().map(|(name, _)| name).collect();
        for _ in 0..TRIES_FOR_EACH_ROW {
            let word = near_miss(&mut random, &names);
            if !is_flag(grammar, &word) || is_listed(grammar, &word) {
                continue;
            }
            unlisted += 1;
            for words in [
                &[&*word][..],
                &[&word, "a"],
                &["a", &word],
                &["a", &word, "b"],
            ] {
                assert!(
                    !is_accepted(row, words),
                    "{} accepts {words:?}",
                    row.names.listed
                );
            }
        }
    }
    assert!(
        unlisted > 20_000,
        "only {unlisted} unlisted flags were tried"
    );
}
