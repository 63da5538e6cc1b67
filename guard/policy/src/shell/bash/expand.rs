//! Turns words into values, in the shell's order: braces, tildes, substitutions, splitting at
//! blanks, and globs.

use super::braces;
use super::evaluate::BashEvaluator;
use super::globs::{GlobUnit, globbed};
use super::state::{BashState, Binding};
use super::syntax::{Expansion, Word, WordPart};
use super::tilde::has_inner_tilde;
use crate::shell::value::{Piece, Value, WordCount};
use crate::verdict::OpaqueReason;

/// A word whose substitutions are done, and which is yet to be split and globbed.
struct SubstitutedWord {
    units: Vec<GlobUnit>,
    /// Whether every part is an unquoted expansion that may be empty.
    may_vanish: bool,
    /// Whether an expansion may turn into words that are not known.
    may_split: bool,
    /// Whether an unquoted expansion may be a list of names, or a folder with a blank in it.
    may_repeat: bool,
}

impl SubstitutedWord {
    /// Begins a word with what its `~` expanded to, if it had one.
    fn starting_with(tilde: Option<Value>) -> SubstitutedWord {
        SubstitutedWord {
            may_vanish: tilde.is_none(),
            may_split: false,
            may_repeat: false,
            units: tilde.map(GlobUnit::Fixed).into_iter().collect(),
        }
    }

    /// Adds something that is certain to be part of the word.
    fn push(&mut self, unit: GlobUnit) {
        self.units.push(unit);
        self.may_vanish = false;
    }

    fn push_unquoted(&mut self, value: Value) {
        self.may_split |= !survives_unquoted(&value);
        self.may_repeat |= value.pieces().contains(&Piece::Folder);
        self.may_vanish &= !value.has_text();
        match value.literal() {
            Some(text) => self.units.extend(text.chars().map(GlobUnit::Bare)),
            None => self.units.push(GlobUnit::Fixed(value)),
        }
    }

    /// Splits the word at its unquoted blanks, and adds each argument to `fields`.
    fn split_into(&self, fields: &mut Vec<Value>) {
        for field in self.units.split(GlobUnit::is_blank) {
            if field.is_empty() {
                continue;
            }
            let mut value = globbed(field);
            if self.may_vanish || self.may_split {
                // After a split, what stands next to the expansion could be in any of the words.
                value.count = WordCount::Any;
            } else if self.may_repeat {
                value.count = WordCount::OneOrMore;
            }
            fields.push(value);
        }
        // Bash splits and globs the value of a variable, and zsh does not. This stands for whatever
        // either makes.
        if self.may_split {
            fields.push(Value::unknown_words());
        }
    }
}

impl BashEvaluator<'_, '_> {
    /// The arguments that `words` become. POSIX calls them fields.
    pub fn fields(&mut self, words: &[Word<'_>], state: &BashState) -> Vec<Value> {
        let mut fields = Vec::new();
        for word in words {
            if !word.iter().any(|part| part.is_bare('{')) {
                self.add_fields(word, state, &mut fields);
            } else if let Err(why) = self.add_braced_fields(word, state, &mut fields) {
                self.analysis.report_opaque(why);
                fields.push(Value::unknown_words());
                if why == OpaqueReason::OverLimit {
                    break;
                }
            }
        }
        fields
    }

    /// Expands the braces in `word`, and adds the arguments of each result to `fields`.
    fn add_braced_fields(
        &mut self,
        word: &[WordPart<'_>],
        state: &BashState,
        fields: &mut Vec<Value>,
    ) -> Result<(), OpaqueReason> {
        let (words, work) = braces::expand(word)?;
        if !self.analysis.afford(work) {
            return Err(OpaqueReason::OverLimit);
        }
        for word in &words {
            // Bash drops the empty word of `{a,}`, and zsh keeps it.
            if word.is_empty() {
                fields.push(Value::unknown_words());
            }
            self.add_fields(word, state, fields);
        }
        Ok(())
    }

    /// Adds the arguments that `word` becomes to `fields`. Its braces are already expanded.
    fn add_fields(&mut self, word: &[WordPart<'_>], state: &BashState, fields: &mut Vec<Value>) {
        if !self.analysis.afford(word.len() + 8) {
            return;
        }
        if let Some(elements) = known_elements(word, state) {
            let work = elements.iter().map(|element| element.size() + 8).sum();
            if self.analysis.afford(work) {
                fields.extend_from_slice(elements);
            }
            return;
        }

        if could_be_refused(word) {
            self.abort_states.add(state);
        }
        if let Some(substituted) = self.substitute(word, state) {
            substituted.split_into(fields);
        }
    }

    /// Fills in the tilde and the expansions of `word`. Returns `None` at the limit on work.
    fn substitute(&mut self, word: &[WordPart<'_>], state: &BashState) -> Option<SubstitutedWord> {
        let (tilde, rest) = self.expand_tilde(word, state);
        let mut substituted = SubstitutedWord::starting_with(tilde);
        for part in rest {
            match part {
                WordPart::Bare(letter) => substituted.push(GlobUnit::Bare(*letter)),
                WordPart::Quoted(text) => {
                    if !self.analysis.afford(text.len()) {
                        return None;
                    }
                    substituted.push(GlobUnit::Fixed(Value::text(text)));
                }
                WordPart::Expansion { expansion, quoted } => {
                    let value = self.value_of(expansion, state);
                    // An array becomes several words even in quotes.
                    substituted.may_split |= matches!(**expansion, Expansion::Elements(_));
                    if *quoted {
                        substituted.push(GlobUnit::Fixed(value));
                    } else {
                        substituted.push_unquoted(value);
                    }
                }
            }
        }
        Some(substituted)
    }

    /// The value of a word where nothing is split or globbed, as in an assignment.
    pub fn joined(&mut self, word: &[WordPart<'_>], state: &BashState) -> Value {
        // To zsh, `=name` is an error when there is no such program.
        if matches!(word, [WordPart::Bare('='), _, ..]) {
            self.abort_states.add(state);
        }

        let (tilde, rest) = self.expand_tilde(word, state);
        let mut value = tilde.unwrap_or_default();
        for part in rest {
            value = match part {
                WordPart::Bare(letter) => value.then_text(letter.encode_utf8(&mut [0; 4])),
                WordPart::Quoted(text) => value.then_text(text),
                WordPart::Expansion { expansion, .. } => {
                    value.then_all(&self.value_of(expansion, state))
                }
            };
        }

        if self.analysis.afford(value.size()) && !has_inner_tilde(word) {
            value.counted(WordCount::One)
        } else {
            Value::unknown()
        }
    }
}

/// The elements of the array, when `word` is exactly `"${name[@]}"` and the script has set `name`.
fn known_elements<'b>(word: &[WordPart<'_>], state: &'b BashState) -> Option<&'b [Value]> {
    if let [WordPart::Expansion { expansion, quoted }] = word
        && *quoted
        && let Expansion::Elements(name) = **expansion
        && let Some(Binding::Array(elements)) = state.get(name)
    {
        Some(elements)
    } else {
        None
    }
}

/// Whether splitting and globbing leave `value` as it is.
pub fn survives_unquoted(value: &Value) -> bool {
    value.pieces().iter().all(|piece| match piece {
        Piece::Text(text) => !text.contains([' ', '\t', '\n', '*', '?', '[', '\\', '(']),
        Piece::Number | Piece::Folder => true,
        Piece::AnyRun | Piece::AnyCharacter | Piece::AnyDepth | Piece::Unknown => false,
    })
}

/// Whether zsh could fail to expand `word`. To it, a glob that matches no file is an error, and so
/// is `=name` when there is no such program.
fn could_be_refused(word: &[WordPart<'_>]) -> bool {
    match word {
        [WordPart::Bare('[' | '=')] => false,
        [WordPart::Bare('='), ..] => true,
        _ => word
            .iter()
            .any(|part| matches!(part, WordPart::Bare('*' | '?' | '['))),
    }
}
