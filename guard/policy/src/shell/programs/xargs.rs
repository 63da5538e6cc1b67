//! `xargs`, which makes arguments of its input.

use super::options::{Grammar, Takes, scan};
use super::wrapper::past_flags;
use crate::shell::analysis::Analysis;
use crate::shell::call::{PipeContent, ProgramCall};
use crate::shell::contents::ReadScope;
use crate::shell::value::{Piece, Value, WordCount};
use crate::verdict::OpaqueReason;

const FLAGS: &str = "-0 --null -r --no-run-if-empty -t --verbose -x -n= --max-args= -P= --max-procs= -L= -s= -d= \
                     --delimiter= -I= -i=? --replace=? -a< --arg-file<";

pub fn judge(analysis: &mut Analysis<'_>, call: ProgramCall<'_>) {
    let scanned = scan(Grammar::leading(FLAGS), call.arguments).unwrap_or_default();
    let words = past_flags(analysis, FLAGS, call.arguments);
    for file in scanned.values(Takes::File) {
        analysis.show_contents(file, call.cwd, ReadScope::File);
    }
    let takes_input_as_is = !scanned.has("-d --delimiter -a --arg-file");
    let (mut items, is_exact) = match call.input {
        PipeContent::Paths { shapes, delimited } => (
            shapes.clone(),
            *delimited && scanned.has("-0 --null") && takes_input_as_is,
        ),
        PipeContent::Probably(text) => (text.split_whitespace().map(Value::text).collect(), false),
        PipeContent::Folder if takes_input_as_is => (vec![Value::of(Piece::Folder)], true),
        _ => (Vec::new(), false),
    };
    items.extend((!is_exact).then(Value::unknown));

    let markers: Vec<_> = scanned
        .named("-I -i --replace")
        .map(|flag| flag.value.as_ref().map_or(Some("{}"), Value::literal))
        .collect();
    let appended = || {
        words
            .iter()
            .cloned()
            .chain(
                items
                    .iter()
                    .map(|item| item.clone().counted(WordCount::Any)),
            )
            .collect()
    };
    let mut calls: Vec<Vec<Value>> = Vec::new();
    match markers.as_slice() {
        [] => calls.push(appended()),
        [Some(marker)] if !marker.is_empty() => {
            for item in &items {
                if !analysis.afford(
                    words
                        .iter()
                        .map(Value::size)
                        .sum::<usize>()
                        .saturating_mul(item.size() / 2),
                ) {
                    return;
                }
                calls.push(
                    words
                        .iter()
                        .map(|word| word.replacing(marker, item))
                        .collect(),
                );
            }
            // A later `-n` or `-L` can cancel the marker.
            calls.extend(scanned.has("-n --max-args -L").then(appended));
        }
        _ => analysis.report_opaque(OpaqueReason::UnknownValue),
    }
    // With no program, it echoes.
    for words in calls.iter().filter(|_| !words.is_empty()) {
        super::judge_inner(analysis, words, call.cwd, &PipeContent::Terminal);
    }
}
