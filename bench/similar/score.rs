//! A labelled set of files, and how well the groups match the labels.

use std::collections::HashMap;
use std::fmt;

use cleanup_similar::{FileFormat, Sketch, SketchedFile, group};

/// Files with a label each, their family. Files belong together when they have the same family.
#[derive(Default)]
pub struct LabelledSet {
    pub files: Vec<SketchedFile>,
    families: Vec<String>,
    /// The families of the files that got no sketch. They count against recall.
    skipped: Vec<String>,
}

impl LabelledSet {
    pub fn add(&mut self, family: &str, format: FileFormat, contents: Vec<u8>) {
        let bytes = contents.len() as u64;
        let order = self.files.len();
        match Sketch::of(format, &contents) {
            Ok(sketch) => {
                self.files.push(SketchedFile {
                    path: order.to_string().into(),
                    bytes,
                    modified: order as i64,
                    sketch,
                });
                self.families.push(family.into());
            }
            Err(_) => self.skipped.push(family.into()),
        }
    }

    pub fn score(&self) -> Score {
        let mut score = Score {
            files: self.files.len() + self.skipped.len(),
            skipped: self.skipped.len(),
            wanted: pairs_within(self.families.iter().chain(&self.skipped)),
            ..Score::default()
        };
        for group in group(&self.files) {
            let families: Vec<_> = group
                .others
                .iter()
                .chain([&group.keeper])
                .map(|&index| &self.families[index])
                .collect();
            score.found += pairs(families.len());
            score.right += pairs_within(families.iter().copied());
            let keeper = &self.families[group.keeper];
            if let Some(stranger) = families.iter().find(|family| **family != keeper) {
                score.confused.push(format!("{keeper} with {stranger}"));
            }
        }
        score
    }
}

fn pairs(count: usize) -> usize {
    count * (count - 1) / 2
}

fn pairs_within<'a>(families: impl Iterator<Item = &'a String>) -> usize {
    let mut counts = HashMap::new();
    for family in families {
        *counts.entry(family).or_default() += 1;
    }
    counts.into_values().map(pairs).sum()
}

/// How well the groups match the labels.
#[derive(Default)]
pub struct Score {
    files: usize,
    skipped: usize,
    /// The pairs of files that belong together.
    wanted: usize,
    /// The pairs that were grouped.
    found: usize,
    /// The pairs that are both.
    right: usize,
    /// One wrong pair from each group that has any.
    confused: Vec<String>,
}

impl Score {
    pub fn precision(&self) -> f64 {
        self.right as f64 / self.found as f64
    }

    pub fn recall(&self) -> f64 {
        self.right as f64 / self.wanted as f64
    }
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let share = |whole: usize| match whole {
            0 => "none".into(),
            _ => format!(
                "{:.1}% ({}/{whole})",
                self.right as f64 * 100.0 / whole as f64,
                self.right
            ),
        };
        let Score { files, skipped, .. } = self;
        write!(
            out,
            "{files} files, {skipped} skipped, precision {}, recall {}",
            share(self.found),
            share(self.wanted)
        )?;
        for pair in self.confused.iter().take(8) {
            write!(out, "\n    confused {pair}")?;
        }
        Ok(())
    }
}
