//! Reads sizes and lengths of time, in digits or in English or Chinese numerals.

use super::lexicon::{Lexicon, Unit};
use super::word::{Role, Word};

/// A larger number before 「年」 is a date.
const MOST_DAYS: f64 = 100.0 * 365.0;
/// A unit such as 「个星期」 has no more pieces than this.
const LONGEST_UNIT: usize = 3;

/// Returns the quantity that `keys` start with, and how many of them it takes.
///
/// The units of size are binary, as they are where sizes are shown.
pub(super) fn quantity(keys: &[&str], lexicon: &Lexicon) -> Option<(Word, usize)> {
    let (number, mut taken) = in_digits(keys).or_else(|| in_numerals(keys, lexicon))?;
    match keys.get(taken) {
        Some(&"%") => return Some((Word::Role(Role::Percent), taken + 1)),
        Some(&"-") => taken += 1,
        _ => {}
    }

    let (unit, length) = (1..=LONGEST_UNIT).rev().find_map(|length| {
        let key = keys.get(taken..taken + length)?.join(" ");
        Some((*lexicon.units.get(&key)?, length))
    })?;
    let word = match unit {
        Unit::Bytes(bytes) => Word::Size((number * bytes as f64) as u64),
        Unit::Days(days) if number * days as f64 > MOST_DAYS => return None,
        Unit::Days(days) => Word::Days((number * days as f64).ceil() as u32),
    };
    Some((word, taken + length))
}

fn in_digits(keys: &[&str]) -> Option<(f64, usize)> {
    let digits = keys.first()?.replace(',', "");
    let is_number = digits.starts_with(|first: char| first.is_ascii_digit());
    Some((digits.parse().ok().filter(|_| is_number)?, 1))
}

/// Reads "twenty five", "two hundred" or 「一百二十」.
///
/// It gives `None` for what has no one value, such as 「两三」, and for 「一百五」, which is 150 to
/// some and 105 to others.
fn in_numerals(keys: &[&str], lexicon: &Lexicon) -> Option<(f64, usize)> {
    let values: Vec<u32> = keys
        .iter()
        .map_while(|key| lexicon.numerals.get(*key).copied())
        .collect();
    let mut total = 0;
    let mut digit = None;
    let mut last_place = u32::MAX;
    for &value in &values {
        match value {
            10 | 100 | 1000 if value < last_place => {
                total += digit.take().unwrap_or(1) * value;
                last_place = value;
            }
            1..10 if digit.is_none() => digit = Some(value),
            11..100 if digit.is_none() && last_place > 10 => {
                total += value;
                last_place = 10;
            }
            _ => return None,
        }
    }
    let skips_tens = digit.is_some() && (100..=1000).contains(&last_place);
    let number = total + digit.unwrap_or(0);
    (number > 0 && !skips_tens).then_some((f64::from(number), values.len()))
}
