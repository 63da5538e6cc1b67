//! Judges `xargs`, which makes arguments of its input, by judging the calls that it could make.

use super::options::{Grammar, Scanned, Takes, scan};
use super::wrapper::after_flags;
use crate::shell::analysis::Analysis;
use crate::shell::call::{PipeContent, ProgramCall};
use crate::shell::contents::ReadScope;
use crate::shell::value::{Piece, Value, WordCount};
use crate::verdict::OpaqueReason;

const FLAGS: &str = "-0 --null -r --no-run-if-empty -t --verbose -x -n= --max-args= -P= \
    --max-procs= -L= -s= -d= --delimiter= -I= -i=? --replace=? -a< --arg-file<";

pub fn judge(analysis: &mut Analysis<'_>, call: ProgramCall<'_>) {
    let scanned = scan(Grammar::leading(FLAGS), call.arguments).unwrap_or_default();
    let command = after_flags(analysis, FLAGS, call.arguments);
    for file in scanned.values(Takes::File) {
        analysis.show_contents(file, call.cwd, ReadScope::File);
    }

    let items = input_items(call.input, &scanned);
    let Some(calls) = possible_calls(analysis, &scanned, command, &items) else {
        return;
    };
    // With no program, it echoes.
    if command.is_empty() {
        return;
    }
    for words in &calls {
        super::judge_inner(analysis, words, call.cwd, &PipeContent::Terminal);
    }
}

/// Returns the shapes of the items in the input. Unless those are certain, an unknown one is among
/// them.
fn input_items(input: &PipeContent, scanned: &Scanned<'_>) -> Vec<Value> {
    let takes_input_as_is = !scanned.has("-d --delimiter -a --arg-file");
    let mut items = match input {
        PipeContent::Paths { shapes, delimited } => {
            if *delimited && scanned.has("-0 --null") && takes_input_as_is {
                return shapes.clone();
            }
            shapes.clone()
        }
        PipeContent::Folder if takes_input_as_is => return vec![Value::of(Piece::Folder)],
        PipeContent::Probably(text) => text.split_whitespace().map(Value::text).collect(),
        _ => Vec::new(),
    };
    items.push(Value::unknown());
    items
}

/// Returns the words of each call that `command` could become. When that cannot be worked out, it
/// blocks the call and returns `None`.
fn possible_calls(
    analysis: &mut Analysis<'_>,
    scanned: &Scanned<'_>,
    command: &[Value],
    items: &[Value],
) -> Option<Vec<Vec<Value>>> {
    let markers: Vec<Option<&str>> = scanned
        .named("-I -i --replace")
        .map(|flag| flag.value.as_ref().map_or(Some("{}"), Value::literal))
        .collect();
    let marker = match markers[..] {
        [] => return Some(vec![with_items_appended(command, items)]),
        [Some(marker)] if !marker.is_empty() => marker,
        _ => {
            analysis.report_opaque(OpaqueReason::UnknownValue);
            return None;
        }
    };

    let command_size: usize = command.iter().map(Value::size).sum();
    let mut calls = Vec::new();
    for item in items {
        if !analysis.afford(command_size.saturating_mul(item.size() / 2)) {
            return None;
        }
        calls.push(
            command
                .iter()
                .map(|word| word.replacing(marker, item))
                .collect(),
        );
    }
    // A later `-n` or `-L` can cancel the marker.
    if scanned.has("-n --max-args -L") {
        calls.push(with_items_appended(command, items));
    }
    Some(calls)
}

fn with_items_appended(command: &[Value], items: &[Value]) -> Vec<Value> {
    let items = items
        .iter()
        .map(|item| item.clone().counted(WordCount::Any));
    command.iter().cloned().chain(items).collect()
}
