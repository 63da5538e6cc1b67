//! A document's sketch: a MinHash of its wording, and the hashes of its figures.

mod text;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::{Skip, hash, limits};
pub(crate) use text::{docx_text, pdf_text, plain_text};

/// In bytes of UTF-8: four Chinese characters, or two to three English words. So nothing has to find the words.
const SHINGLE: usize = 12;
const BINS: usize = 256;
const BINS_A_BAND: usize = 4;
const EMPTY: u32 = u32::MAX;
/// The share of shingles that two versions have in common.
const VERSION_OVERLAP: f32 = 0.7;

/// Shorter numbers count pages and clauses.
const DIGITS_A_FIGURE: usize = 3;
const MOST_FIGURES: usize = 256;

#[derive(Serialize, Deserialize)]
pub struct Document {
    /// One hash sorts each shingle into a bin, and each bin keeps its least.
    least: Vec<u32>,
    /// Sorted. Of more than [`MOST_FIGURES`] the least are kept, which is the same sample in every document.
    figures: Vec<u64>,
}

impl Document {
    pub(crate) fn of(text: &str) -> Result<Document, Skip> {
        let text: String = text.nfkc().flat_map(char::to_lowercase).collect();
        // Spaces, line ends and marks are what differs between a PDF, a docx and Markdown.
        let letters: String = text
            .chars()
            .filter(|character| character.is_alphanumeric())
            .collect();
        if letters.len() < limits::SHORTEST_TEXT {
            return Err(Skip::TooLittle);
        }
        let mut least = vec![EMPTY; BINS];
        for shingle in letters.as_bytes().windows(SHINGLE).map(hash_of) {
            let bin = &mut least[shingle as usize % BINS];
            *bin = (*bin).min((shingle >> 32) as u32);
        }
        Ok(Document {
            least,
            figures: figures_in(&text),
        })
    }

    /// Versions almost surely share a band.
    pub(crate) fn keys(&self) -> impl Iterator<Item = u64> {
        let bands = (0..)
            .zip(self.least.chunks(BINS_A_BAND))
            .filter(|(_, bins)| bins.iter().any(|&bin| bin != EMPTY));
        bands.map(|(band, bins)| hash(bins.iter().copied().map(u64::from).chain([band])))
    }

    pub(crate) fn is_version_of(&self, other: &Document) -> bool {
        self.overlap(other) >= VERSION_OVERLAP && !self.has_other_figures_than(other)
    }

    fn overlap(&self, other: &Document) -> f32 {
        let used = self
            .least
            .iter()
            .zip(&other.least)
            .filter(|&(&one, &other)| (one, other) != (EMPTY, EMPTY));
        used.clone().filter(|(one, other)| one == other).count() as f32 / used.count() as f32
    }

    /// A revision adds or drops figures, and may move a date. A template that is filled in again replaces them.
    fn has_other_figures_than(&self, other: &Document) -> bool {
        let shared = self
            .figures
            .iter()
            .filter(|figure| other.figures.binary_search(figure).is_ok())
            .count();
        let fewer = self.figures.len().min(other.figures.len());
        let replaced = fewer - shared;
        replaced >= 2 && replaced * 5 >= fewer
    }
}

/// Amounts, dates and serial numbers, each with its inner marks.
fn figures_in(text: &str) -> Vec<u64> {
    let runs =
        text.split(|character: char| !character.is_ascii_digit() && !".,-/".contains(character));
    let digits = runs.map(|run| run.bytes().filter(u8::is_ascii_digit).collect::<Vec<_>>());
    let mut figures: Vec<u64> = digits
        .filter(|it| it.len() >= DIGITS_A_FIGURE)
        .map(|it| hash_of(&it))
        .collect();
    figures.sort_unstable();
    figures.dedup();
    figures.into_iter().take(MOST_FIGURES).collect()
}

fn hash_of(bytes: &[u8]) -> u64 {
    hash(bytes.chunks(8).map(|chunk| {
        chunk
            .iter()
            .fold(0, |word, &byte| word << 8 | u64::from(byte))
    }))
}
