//! Sets made from real texts.

use std::fs;
use std::path::PathBuf;

use cleanup_similar::Format;
use fastrand::Rng;

use crate::make::{docx, invoice, pdf};
use crate::score::Set;

const TEXTS: usize = 400;

pub struct Original {
    name: String,
    lines: Vec<String>,
}

/// A sample of those that have 20 lines or more. Of texts that are equal, one.
pub fn originals(files: &[PathBuf], random: &mut Rng) -> Vec<Original> {
    let read = |file: &PathBuf| {
        let text = fs::read_to_string(file).ok()?;
        let lines: Vec<String> = text
            .lines()
            .filter(|line| !line.trim().is_empty())
            .map(Into::into)
            .collect();
        (lines.len() >= 20).then(|| Original {
            name: file.file_name().unwrap().display().to_string(),
            lines,
        })
    };
    let mut originals: Vec<Original> = files.iter().filter_map(read).collect();
    originals.sort_by(|one, other| one.lines.cmp(&other.lines));
    originals.dedup_by(|one, other| one.lines == other.lines);
    random.shuffle(&mut originals);
    originals.truncate(TEXTS);
    originals
}

fn any_line<'a>(originals: &'a [Original], random: &mut Rng) -> &'a String {
    let lines = &originals[random.usize(..originals.len())].lines;
    &lines[random.usize(..lines.len())]
}

fn add_in_any_format(set: &mut Set, family: &str, text: &str, random: &mut Rng) {
    match random.u8(..4) {
        0 => set.add(family, Format::Text, text.into()),
        1 => set.add(
            family,
            Format::Text,
            format!("# {}", text.replace('\n', "\n\n- ")).into(),
        ),
        2 => set.add(family, Format::Docx, docx(text)),
        _ => set.add(family, Format::Pdf, pdf(text)),
    }
}

/// Each text and two revisions, one after the other, that each drop, add or replace 2 to 8% of the lines.
/// The hard negatives are invoices, 20 from each of 10 templates, and whichever texts their authors wrote alike.
pub fn versions(originals: &[Original], random: &mut Rng) -> Set {
    let mut set = Set::default();
    for Original { name, lines } in originals {
        let mut lines = lines.clone();
        for _ in 0..3 {
            add_in_any_format(&mut set, name, &lines.join("\n"), random);
            for _ in 0..(lines.len() * random.usize(2..=8)).div_ceil(100) {
                let (at, (dropped, added)) = (
                    random.usize(..lines.len()),
                    [(1, 0), (0, 1), (1, 1)][random.usize(..3)],
                );
                lines.splice(
                    at..at + dropped,
                    (0..added).map(|_| any_line(originals, random).clone()),
                );
            }
        }
    }
    for template in 0..10 {
        let terms = paragraph(originals, 4 + 4 * template, random);
        for number in 0..20 {
            add_in_any_format(
                &mut set,
                &format!("invoice {template}.{number}"),
                &invoice(&terms, random),
                random,
            );
        }
    }
    set
}

/// Letters from one template that differ in a name alone.
pub fn letters(originals: &[Original], random: &mut Rng) -> Set {
    let (mut set, body) = (Set::default(), paragraph(originals, 20, random));
    for name in ["Ana", "Bo", "Chen", "Dara", "Emil"] {
        add_in_any_format(&mut set, name, &format!("Dear {name},\n{body}"), random);
    }
    set
}

/// Books as their publisher made them, each as a PDF and as plain text with the same name.
pub fn editions(files: &[PathBuf]) -> Set {
    let mut set = Set::default();
    for file in files {
        set.add(
            &file.file_stem().unwrap().to_string_lossy(),
            Format::of(file).unwrap(),
            fs::read(file).unwrap(),
        );
    }
    set
}

pub fn paragraph(originals: &[Original], lines: usize, random: &mut Rng) -> String {
    (0..lines)
        .map(|_| any_line(originals, random).as_str())
        .collect::<Vec<_>>()
        .join("\n")
}
