//! `xargs`, which makes arguments of its input.

use super::options::{Grammar, Takes, scan};
use super::wrapper::past_flags;
use crate::shell::call::{Call, Stream};
use crate::shell::contents::Reach;
use crate::shell::inquiry::Inquiry;
use crate::shell::value::{Count, Piece, Value};
use crate::verdict::OpaqueReason;

const FLAGS: &str = "-0 --null -r --no-run-if-empty -t --verbose -x -n= --max-args= -P= --max-procs= -L= -s= -d= \
                     --delimiter= -I= -i=? --replace=? -a< --arg-file<";

pub fn judge(inquiry: &mut Inquiry<'_>, call: Call<'_>) {
    let scanned = scan(Grammar::leading(FLAGS), call.arguments).unwrap_or_default();
    let words = past_flags(inquiry, FLAGS, call.arguments);
    for file in scanned.values(Takes::File) {
        inquiry.print(file, call.cwd, Reach::File);
    }
    let takes_input_as_is = !scanned.has("-d --delimiter -a --arg-file");
    let (mut items, is_exact) = match call.input {
        Stream::Paths { shapes, delimited } => (
            shapes.clone(),
            *delimited && scanned.has("-0 --null") && takes_input_as_is,
        ),
        Stream::Probably(text) => (text.split_whitespace().map(Value::text).collect(), false),
        Stream::Folder if takes_input_as_is => (vec![Value::of(Piece::Folder)], true),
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
            .chain(items.iter().map(|item| item.clone().counted(Count::Any)))
            .collect()
    };
    let mut calls: Vec<Vec<Value>> = Vec::new();
    match markers.as_slice() {
        [] => calls.push(appended()),
        [Some(marker)] if !marker.is_empty() => {
            for item in &items {
                if !inquiry.afford(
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
        _ => inquiry.opaque(OpaqueReason::UnknownValue),
    }
    // With no program, it echoes.
    for words in calls.iter().filter(|_| !words.is_empty()) {
        super::judge_inner(inquiry, words, call.cwd, &Stream::Terminal);
    }
}
