//! Expands braces, as in `{a,b}` and `{1..3}`.

use super::cursor::BashResult;
use super::syntax::{Expansion, Word, WordPart, bare_text, is_name_character};
use crate::verdict::OpaqueReason::{OverLimit, Unsupported};

/// The most words that one word may become.
const MOST_WORDS: usize = 1024;
/// The most parts that may be copied for one word.
const MOST_PARTS: usize = 128 * 1024;

/// Returns the words that `word` becomes, and the work that it took to make them.
pub fn expand<'s>(word: &[WordPart<'s>]) -> BashResult<(Vec<Word<'s>>, usize)> {
    let mut done = Vec::new();
    let mut pending = vec![word.to_vec()];
    let mut work = 0;
    while let Some(word) = pending.pop() {
        let Some(group) = first_group(&word)? else {
            if word.windows(2).any(lengthens_name) {
                return Err(Unsupported);
            }
            done.push(word);
            continue;
        };
        if word[group.open..group.close].iter().any(splits_group) {
            return Err(Unsupported);
        }

        work += group.choices.len() * word.len();
        if work > MOST_PARTS || done.len() + pending.len() + group.choices.len() > MOST_WORDS {
            return Err(OverLimit);
        }
        // `pending` is a stack, so the first choice goes on last.
        for choice in group.choices.iter().rev() {
            pending.push([&word[..group.open], choice, &word[group.close + 1..]].concat());
        }
    }
    Ok((done, work))
}

/// Whether a letter has come to stand straight after `$name`. Bash expands braces first, so
/// `$a{b,c}` reads `$ab`, where zsh reads `$a`.
fn lengthens_name(pair: &[WordPart<'_>]) -> bool {
    let [
        WordPart::Expansion { expansion, quoted },
        WordPart::Bare(next),
    ] = pair
    else {
        return false;
    };
    !quoted && matches!(**expansion, Expansion::Unbraced(_)) && is_name_character(*next)
}

/// Whether `part` could cut the braces around it in two. Zsh makes words of an array or of a
/// command's output before it looks for braces.
fn splits_group(part: &WordPart<'_>) -> bool {
    let WordPart::Expansion { expansion, quoted } = part else {
        return false;
    };
    match **expansion {
        Expansion::Output(_) => !quoted,
        Expansion::Elements(_) => true,
        _ => false,
    }
}

/// A pair of braces, by their positions in a word, and what they expand to.
struct BraceGroup<'s> {
    open: usize,
    close: usize,
    choices: Vec<Word<'s>>,
}

/// The group that starts at the first `{` of `word`. Returns `None` when there is nothing to
/// expand.
fn first_group<'s>(word: &[WordPart<'s>]) -> BashResult<Option<BraceGroup<'s>>> {
    let Some(open) = word.iter().position(|part| part.is_bare('{')) else {
        return Ok(None);
    };
    if let Some(group) = group_at(word, open) {
        return Ok(Some(group));
    }

    // `{}` and `{name}` stay as they are. Beside a comma or a range, each shell has its own idea of
    // what to do.
    let from_open = &word[open..];
    let last_close = from_open.iter().rposition(|part| part.is_bare('}'));
    let enclosed = &from_open[..last_close.unwrap_or(0)];
    if could_hold_range(enclosed) || enclosed.iter().any(|part| part.is_bare(',')) {
        Err(Unsupported)
    } else {
        Ok(None)
    }
}

/// The group whose `{` is at `open`, if that brace is closed and holds a list or a range.
fn group_at<'s>(word: &[WordPart<'s>], open: usize) -> Option<BraceGroup<'s>> {
    let mut depth = 0;
    let mut choices = Vec::new();
    let mut choice_starts = open + 1;
    for (at, part) in word.iter().enumerate().skip(open + 1) {
        match part {
            WordPart::Bare('{') => depth += 1,
            WordPart::Bare('}') if depth > 0 => depth -= 1,
            WordPart::Bare(',') if depth == 0 => {
                choices.push(word[choice_starts..at].to_vec());
                choice_starts = at + 1;
            }
            WordPart::Bare('}') => {
                let last = &word[choice_starts..at];
                if choices.is_empty() {
                    choices = number_range(last)?;
                } else {
                    choices.push(last.to_vec());
                }
                return Some(BraceGroup {
                    open,
                    close: at,
                    choices,
                });
            }
            _ => {}
        }
    }
    None
}

/// Whether `parts` could hold `..`. Zsh finds one even when it is quoted, or comes from a variable.
fn could_hold_range(parts: &[WordPart<'_>]) -> bool {
    let mut text = String::new();
    for part in parts {
        match part {
            WordPart::Bare(letter) => text.push(*letter),
            WordPart::Quoted(quoted) => text.push_str(quoted),
            WordPart::Expansion { .. } => return true,
        }
    }
    text.contains("..")
}

/// The words of a rising range such as `1..3`. It stops one past [`MOST_WORDS`].
fn number_range(inside: &[WordPart<'_>]) -> Option<Vec<Word<'static>>> {
    let text = bare_text(inside)?;
    let (first, last) = text.split_once("..")?;
    let numbers = plain_number(first)?..=plain_number(last)?;
    if numbers.is_empty() {
        return None;
    }
    let words = numbers
        .take(MOST_WORDS + 1)
        .map(|number| number.to_string().chars().map(WordPart::Bare).collect());
    Some(words.collect())
}

/// Reads a number that has no sign and no leading zero.
fn plain_number(text: &str) -> Option<u32> {
    let number: u32 = text.parse().ok()?;
    (number.to_string() == text).then_some(number)
}
