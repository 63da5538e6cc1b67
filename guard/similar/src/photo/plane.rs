//! One channel of a small square picture, and the ways to compare two.

use std::f32::consts::PI;

use serde::{Deserialize, Serialize};

/// Steps between cells that are well below this, squared, are noise. Without it two clear skies would never agree.
const NOISE: f32 = 1.0;

pub const WAVES: usize = 11;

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

    /// `side` divides this one's.
    pub fn shrunk(&self, side: usize) -> Plane {
        let (factor, mut sums) = (self.side / side, vec![0; side * side]);
        for (y, row) in self.levels.chunks(self.side).enumerate() {
            for (x, run) in row.chunks(factor).enumerate() {
                sums[y / factor * side + x] += run.iter().copied().map(usize::from).sum::<usize>();
            }
        }
        let area = factor * factor;
        Plane::new(
            side,
            sums.into_iter()
                .map(|sum| ((sum + area / 2) / area) as u8)
                .collect(),
        )
    }

    /// One bit for each pair of the slowest cosine [`WAVES`]: whether the picture holds more of it than of most.
    pub fn perceptual_hash(&self) -> u128 {
        let wave = |n: usize| {
            (0..self.side)
                .map(move |at| (PI * n as f32 * (at as f32 + 0.5) / self.side as f32).cos())
        };
        let waves: Vec<Vec<f32>> = (0..WAVES).map(|n| wave(n).collect()).collect();
        let dot =
            |one: &[f32], other: &[f32]| one.iter().zip(other).map(|(a, b)| a * b).sum::<f32>();
        let levels: Vec<f32> = self.levels.iter().copied().map(f32::from).collect();

        let mut amounts = Vec::new();
        for across in &waves {
            let by_row: Vec<f32> = levels
                .chunks(self.side)
                .map(|row| dot(row, across))
                .collect();
            amounts.extend(waves.iter().map(|down| dot(&by_row, down)));
        }
        let mut sorted = amounts.clone();
        sorted.sort_by(f32::total_cmp);
        amounts.iter().fold(0, |bits, &amount| {
            bits << 1 | u128::from(amount > sorted[sorted.len() / 2])
        })
    }

    /// How well the edges agree when `other` is moved by `shift`: 1 for the same, near 0 for unrelated pictures.
    /// Levels alone would make any two landscapes agree, for being bright above and dark below.
    pub fn likeness(&self, other: &Plane, (right, down): (isize, isize)) -> f32 {
        let overlap =
            |shift: isize| (-shift).max(0) as usize..self.side - 1 - shift.max(0) as usize;
        let (mut shared, mut total) = (0.0, 0.0);
        for (x, y) in overlap(down).flat_map(|y| overlap(right).map(move |x| (x, y))) {
            let moved = other.steps(x.wrapping_add_signed(right), y.wrapping_add_signed(down));
            for (one, other) in self.steps(x, y).into_iter().zip(moved) {
                shared += 2.0 * one * other + NOISE;
                total += one * one + other * other + NOISE;
            }
        }
        shared / total
    }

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
        self.levels
            .iter()
            .for_each(|&level| counts[usize::from(level)] += 1);
        counts
            .windows(4)
            .any(|near| near.iter().sum::<usize>() * 2 >= self.levels.len())
    }
}
