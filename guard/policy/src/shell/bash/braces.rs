//! Brace expansion: `{a,b}` and `{1..3}`.

use super::syntax::{Expansion, Part, Word, bare_text, is_name_character};
use crate::verdict::OpaqueReason::{self, OverLimit, Unsupported};

const MOST_WORDS: usize = 1024;
/// The most parts that may be copied for one word.
const MOST_PARTS: usize = 128 * 1024;

fn is_bare(part: &Part<'_>, letter: char) -> bool {
    matches!(part, Part::Bare(bare) if *bare == letter)
}

/// The words, and the work it took to make them.
pub fn expand<'s>(word: &[Part<'s>]) -> Result<(Vec<Word<'s>>, usize), OpaqueReason> {
    let (mut done, mut pending, mut work) = (Vec::new(), vec![word.to_vec()], 0);
    while let Some(word) = pending.pop() {
        let Some(Group {
            open,
            close,
            choices,
        }) = first_group(&word)?
        else {
            if word.windows(2).any(lengthens_name) {
                return Err(Unsupported);
            }
            done.push(word);
            continue;
        };
        if word[open..close].iter().any(splits_group) {
            return Err(Unsupported);
        }
        work += choices.len() * word.len();
        if work > MOST_PARTS || done.len() + pending.len() + choices.len() > MOST_WORDS {
            return Err(OverLimit);
        }
        pending.extend(
            choices
                .iter()
                .rev()
                .map(|choice| [&word[..open], choice, &word[close + 1..]].concat()),
        );
    }
    Ok((done, work))
}

/// Bash expands braces first, so `$a{b,c}` reads `$ab`. Zsh reads `$a`.
fn lengthens_name(pair: &[Part<'_>]) -> bool {
    matches!(pair, [Part::Expansion { expansion, quoted: false }, Part::Bare(next)]
        if matches!(**expansion, Expansion::Unbraced(_)) && is_name_character(*next))
}

/// Zsh makes words of an array or of a command's output before it looks for braces.
fn splits_group(part: &Part<'_>) -> bool {
    matches!(part, Part::Expansion { expansion, quoted }
        if matches!((&**expansion, quoted), (Expansion::Output(_), false) | (Expansion::Elements(_), _)))
}

struct Group<'s> {
    open: usize,
    close: usize,
    choices: Vec<Word<'s>>,
}

fn first_group<'s>(word: &[Part<'s>]) -> Result<Option<Group<'s>>, OpaqueReason> {
    let Some(open) = word.iter().position(|part| is_bare(part, '{')) else {
        return Ok(None);
    };
    let (mut depth, mut cuts) = (0, vec![open]);
    for (at, part) in word.iter().enumerate().skip(open + 1) {
        match part {
            Part::Bare('{') => depth += 1,
            Part::Bare('}') if depth > 0 => depth -= 1,
            Part::Bare(',') if depth == 0 => cuts.push(at),
            Part::Bare('}') => {
                cuts.push(at);
                let choices = match cuts.len() {
                    2 => sequence(&word[open + 1..at]),
                    _ => Some(
                        cuts.windows(2)
                            .map(|cut| word[cut[0] + 1..cut[1]].to_vec())
                            .collect(),
                    ),
                };
                match choices {
                    Some(choices) => {
                        return Ok(Some(Group {
                            open,
                            close: at,
                            choices,
                        }));
                    }
                    None => break,
                }
            }
            _ => {}
        }
    }
    // `{}` and `{name}` stay as they are. Beside a comma or a range, each shell has its own idea of what to do.
    let rest = &word[open..word
        .iter()
        .rposition(|part| is_bare(part, '}'))
        .unwrap_or(0)
        .max(open)];
    if could_hold_range(rest) || rest.iter().any(|part| is_bare(part, ',')) {
        Err(Unsupported)
    } else {
        Ok(None)
    }
}

/// Zsh finds a `..` that is quoted, or comes from a variable.
fn could_hold_range(parts: &[Part<'_>]) -> bool {
    let mut text = String::new();
    for part in parts {
        match part {
            Part::Bare(letter) => text.push(*letter),
            Part::Quoted(quoted) => text.push_str(quoted),
            Part::Expansion { .. } => return true,
        }
    }
    text.contains("..")
}

fn sequence(inside: &[Part<'_>]) -> Option<Vec<Word<'static>>> {
    let text = bare_text(inside)?;
    let (first, last) = text.split_once("..")?;
    let plain_number = |text: &str| {
        text.parse::<u32>()
            .ok()
            .filter(|number| number.to_string() == text)
    };
    let numbers = plain_number(first)?..=plain_number(last)?;
    let words = numbers
        .take(MOST_WORDS + 1)
        .map(|number| number.to_string().chars().map(Part::Bare).collect());
    Some(words.collect::<Vec<_>>()).filter(|words| !words.is_empty())
}
