//! A labelled set of files, and how well the groups match the labels.

use std::collections::HashMap;
use std::fmt;

use cleanup_similar::{File, Format, Sketch, group};

/// Files belong together when they have the same family.
#[derive(Default)]
pub struct Set {
    pub files: Vec<File>,
    families: Vec<String>,
    /// Those of files that got no sketch. They count against recall.
    skipped: Vec<String>,
}

impl Set {
    pub fn add(&mut self, family: &str, format: Format, contents: Vec<u8>) {
        let (bytes, order) = (contents.len() as u64, self.files.len());
        match Sketch::of(format, &contents) {
            Ok(sketch) => {
                self.files.push(File {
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
                .map(|&it| &self.families[it])
                .collect();
            score.found += pairs(families.len());
            score.right += pairs_within(families.iter().copied());
            let keeper = &self.families[group.keeper];
            score.confused.extend(
                families
                    .iter()
                    .find(|it| **it != keeper)
                    .map(|it| format!("{keeper} with {it}")),
            );
        }
        score
    }
}

fn pairs(count: usize) -> usize {
    count * (count - 1) / 2
}

fn pairs_within<'a>(families: impl Iterator<Item = &'a String>) -> usize {
    let mut counts = HashMap::new();
    families.for_each(|family| *counts.entry(family).or_default() += 1);
    counts.into_values().map(pairs).sum()
}

/// Counted in pairs of files.
#[derive(Default)]
pub struct Score {
    files: usize,
    skipped: usize,
    wanted: usize,
    found: usize,
    right: usize,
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
        self.confused
            .iter()
            .take(8)
            .try_for_each(|pair| write!(out, "\n    confused {pair}"))
    }
}
