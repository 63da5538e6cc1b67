//! One channel of a small square picture, and the ways to compare two.

use std::f32::consts::PI;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// The noise floor for the squared step between two cells. Without it, two clear skies would never
/// agree.
const NOISE: f32 = 1.0;

/// How many cosine waves, in each direction, go into a perceptual hash.
pub const WAVES: usize = 11;

/// A square of levels from 0 to 255, row by row.
#[derive(Serialize, Deserialize)]
pub struct Plane {
    side: usize,
    levels: Vec<u8>,
}

impl Plane {
    pub fn new(side: usize, levels: Vec<u8>) -> Plane {
        debug_assert_eq!(levels.len(), side * side);
        Plane { side, levels }
    }

    /// Averages it down to a smaller `side`, which must divide its own.
    pub fn shrunk(&self, side: usize) -> Plane {
        let factor = self.side / side;
        let mut sums = vec![0; side * side];
        for (y, row) in self.levels.chunks(self.side).enumerate() {
            for (x, run) in row.chunks(factor).enumerate() {
                sums[y / factor * side + x] += run.iter().copied().map(usize::from).sum::<usize>();
            }
        }
        let area = factor * factor;
        let means = sums.into_iter().map(|sum| ((sum + area / 2) / area) as u8);
        Plane::new(side, means.collect())
    }

    /// Sets one bit for each pair of slow waves, if the picture holds more of it than of most.
    pub fn perceptual_hash(&self) -> u128 {
        let amounts = self.cosine_transform();
        let mut sorted = amounts.clone();
        sorted.sort_by(f32::total_cmp);
        let median = sorted[sorted.len() / 2];
        amounts
            .iter()
            .fold(0, |bits, &amount| bits << 1 | u128::from(amount > median))
    }

    /// Measures how much the picture holds of each pair of the slowest [`WAVES`], across and down.
    fn cosine_transform(&self) -> Vec<f32> {
        let waves: Vec<Vec<f32>> = (0..WAVES)
            .map(|number| cosine_wave(number, self.side))
            .collect();
        let levels: Vec<f32> = self.levels.iter().copied().map(f32::from).collect();

        let mut amounts = Vec::new();
        for across in &waves {
            let rows = levels.chunks(self.side);
            let by_row: Vec<f32> = rows.map(|row| dot_product(row, across)).collect();
            amounts.extend(waves.iter().map(|down| dot_product(&by_row, down)));
        }
        amounts
    }

    /// Measures how well the edges agree when `other` is moved by some cells right and down.
    ///
    /// The result is 1 for the same picture, and near 0 for unrelated ones. Levels alone would make
    /// any two landscapes agree, for being bright above and dark below.
    pub fn likeness(&self, other: &Plane, (right, down): (isize, isize)) -> f32 {
        let mut shared = 0.0;
        let mut total = 0.0;
        for y in self.overlap(down) {
            for x in self.overlap(right) {
                let moved = other.steps(x.wrapping_add_signed(right), y.wrapping_add_signed(down));
                for (one, other) in self.steps(x, y).into_iter().zip(moved) {
                    shared += 2.0 * one * other + NOISE;
                    total += one * one + other * other + NOISE;
                }
            }
        }
        shared / total
    }

    /// Returns the rows, or columns, that have a next one both here and after `shift`.
    fn overlap(&self, shift: isize) -> Range<usize> {
        let start = (-shift).max(0) as usize;
        let end = self.side - 1 - shift.max(0) as usize;
        start..end
    }

    /// Returns how the level changes from a cell to the one on its right, and to the one below.
    fn steps(&self, x: usize, y: usize) -> [f32; 2] {
        let at = y * self.side + x;
        [1, self.side].map(|next| f32::from(self.levels[at + next]) - f32::from(self.levels[at]))
    }

    pub fn mean_gap(&self, other: &Plane) -> f32 {
        self.gaps(other).map(f32::from).sum::<f32>() / self.levels.len() as f32
    }

    pub fn widest_gap(&self, other: &Plane) -> u8 {
        self.gaps(other).max().unwrap_or(0)
    }

    fn gaps(&self, other: &Plane) -> impl Iterator<Item = u8> {
        self.levels
            .iter()
            .zip(&other.levels)
            .map(|(one, other)| one.abs_diff(*other))
    }

    /// Whether half of it lies within four neighbouring levels.
    pub fn is_mostly_one_tone(&self) -> bool {
        let mut counts = [0; 256];
        for &level in &self.levels {
            counts[usize::from(level)] += 1;
        }
        counts
            .windows(4)
            .any(|near| near.iter().sum::<usize>() * 2 >= self.levels.len())
    }
}

/// Samples a cosine that makes `number` half turns over `length` cells.
fn cosine_wave(number: usize, length: usize) -> Vec<f32> {
    (0..length)
        .map(|at| (PI * number as f32 * (at as f32 + 0.5) / length as f32).cos())
        .collect()
}

fn dot_product(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}
