//! Turns words into values: tildes, variables, substitutions, splitting and globs.

use super::braces;
use super::evaluate::{Evaluator, add_state};
use super::state::{Binding, State};
use super::syntax::{Expansion, Part, Word, bare_text, is_name};
use crate::path::{AbsPath, Os};
use crate::shell::call::PipeContent;
use crate::shell::programs::environment;
use crate::shell::value::{Piece, Value, WordCount};
use crate::verdict::OpaqueReason;

/// One step of a word whose expansions are done, and whose globs are not.
enum Unit {
    Bare(char),
    Fixed(Value),
}

fn has_bare(unit: &Unit, letter: char) -> bool {
    matches!(unit, Unit::Bare(bare) if *bare == letter)
}

/// Whether splitting and globbing leave it as it is.
fn survives_unquoted(value: &Value) -> bool {
    value.pieces().iter().all(|piece| match piece {
        Piece::Text(text) => !text.contains([' ', '\t', '\n', '*', '?', '[', '\\', '(']),
        Piece::Number | Piece::Folder => true,
        Piece::AnyRun | Piece::AnyCharacter | Piece::AnyDepth | Piece::Unknown => false,
    })
}

/// To zsh, a glob that matches no file is an error, and so is `=name` when there is no such program.
fn could_be_refused(word: &[Part<'_>]) -> bool {
    let is_glob = word
        .iter()
        .any(|part| matches!(part, Part::Bare('*' | '?' | '[')));
    !matches!(word, [Part::Bare('[' | '=')]) && (is_glob || matches!(word, [Part::Bare('='), ..]))
}

/// In an assignment, whether such a `~` is expanded depends on the shell and on what comes before it.
pub fn has_inner_tilde(word: &[Part<'_>]) -> bool {
    word.iter()
        .skip(1)
        .any(|part| matches!(part, Part::Bare('~')))
}

fn globbed(units: &[Unit]) -> Value {
    let (mut value, mut rest, mut has_glob) = (Value::default(), units, false);
    // Remembered, so that a run of `[` with no `]` is searched once.
    let mut may_close = true;
    while let Some((unit, after)) = rest.split_first() {
        rest = after;
        let wildcard = match unit {
            Unit::Fixed(fixed) => {
                value = value.then_all(fixed);
                continue;
            }
            // Zsh descends at `**/`.
            Unit::Bare('*') if matches!(after, [Unit::Bare('*'), Unit::Bare('/' | '*'), ..]) => {
                rest = &after[1..];
                Value::of(Piece::AnyDepth)
            }
            Unit::Bare('*') => Value::of(Piece::AnyRun),
            Unit::Bare('?') => Value::of(Piece::AnyCharacter),
            Unit::Bare('[') if may_close && after.iter().any(|unit| has_bare(unit, ']')) => {
                let is_member =
                    |unit: &Unit| matches!(unit, Unit::Bare(letter) if !"[]/".contains(*letter));
                let members = after.iter().take_while(|unit| is_member(unit)).count();
                let is_negation =
                    members == 1 && (has_bare(&after[0], '!') || has_bare(&after[0], '^'));
                if members == 0
                    || is_negation
                    || !after.get(members).is_some_and(|unit| has_bare(unit, ']'))
                {
                    // Where such a class ends is not worth knowing.
                    return value.then(&Piece::Unknown).counted(WordCount::OneOrMore);
                }
                rest = &after[members + 1..];
                Value::of(Piece::AnyCharacter)
            }
            Unit::Bare(letter) => {
                may_close &= *letter != '[';
                value = value.then_text(letter.encode_utf8(&mut [0; 4]));
                continue;
            }
        };
        value = value.then_all(&wildcard);
        has_glob = true;
    }
    value.counted(if has_glob {
        WordCount::OneOrMore
    } else {
        WordCount::One
    })
}

fn as_shell_spells(path: &AbsPath) -> Value {
    let text = path.to_string();
    Value::text(&if path.os() == Os::Windows {
        text.replace('\\', "/")
    } else {
        text
    })
}

impl Evaluator<'_, '_> {
    /// The arguments that `words` become.
    pub fn fields(&mut self, words: &[Word<'_>], state: &State) -> Vec<Value> {
        let mut fields = Vec::new();
        for word in words {
            if !word.iter().any(|part| matches!(part, Part::Bare('{'))) {
                self.fields_of(word, state, &mut fields);
                continue;
            }
            match braces::expand(word) {
                Ok((words, work)) if self.analysis.afford(work) => {
                    for word in &words {
                        // Bash drops the empty word of `{a,}`, and zsh keeps it.
                        fields.extend(word.is_empty().then(Value::unknown_words));
                        self.fields_of(word, state, &mut fields);
                    }
                }
                failed => {
                    let why = failed.err().unwrap_or(OpaqueReason::OverLimit);
                    self.analysis.report_opaque(why);
                    fields.push(Value::unknown_words());
                    if why == OpaqueReason::OverLimit {
                        break;
                    }
                }
            }
        }
        fields
    }

    fn fields_of(&mut self, word: &[Part<'_>], state: &State, fields: &mut Vec<Value>) {
        if !self.analysis.afford(word.len() + 8) {
            return;
        }
        if let [
            Part::Expansion {
                expansion,
                quoted: true,
            },
        ] = word
            && let Expansion::Elements(name) = **expansion
            && let Some(Binding::Array(elements)) = state.get(name)
        {
            if self
                .analysis
                .afford(elements.iter().map(|element| element.size() + 8).sum())
            {
                fields.extend(elements.iter().cloned());
            }
            return;
        }
        if could_be_refused(word) {
            add_state(&mut self.aborts, state);
        }
        let (mut units, word) = self.tilde(word, state);
        let (mut may_vanish, mut may_split, mut may_repeat) = (units.is_empty(), false, false);
        for part in word {
            match part {
                Part::Bare(letter) => units.push(Unit::Bare(*letter)),
                Part::Quoted(text) if self.analysis.afford(text.len()) => {
                    units.push(Unit::Fixed(Value::text(text)))
                }
                Part::Quoted(_) => return,
                Part::Expansion { expansion, quoted } => {
                    let value = self.value_of(expansion, state);
                    let splits = !quoted && !survives_unquoted(&value);
                    may_split |= splits || matches!(**expansion, Expansion::Elements(_));
                    may_repeat |= !quoted && value.pieces().contains(&Piece::Folder);
                    may_vanish &= !quoted
                        && !value
                            .pieces()
                            .iter()
                            .any(|piece| matches!(piece, Piece::Text(_)));
                    match value.literal() {
                        Some(text) if !quoted => units.extend(text.chars().map(Unit::Bare)),
                        _ => units.push(Unit::Fixed(value)),
                    }
                    continue;
                }
            }
            may_vanish = false;
        }
        for field in units
            .split(|unit| matches!(unit, Unit::Bare(' ' | '\t' | '\n')))
            .filter(|it| !it.is_empty())
        {
            let value = globbed(field);
            fields.push(match () {
                // After a split, what stands next to the expansion could be in any of the words.
                () if may_vanish || may_split => value.counted(WordCount::Any),
                // A list of names, or a folder with a blank in it.
                () if may_repeat => value.counted(WordCount::OneOrMore),
                () => value,
            });
        }
        // Bash splits and globs the value of a variable, and zsh does not. This stands for whatever either makes.
        fields.extend(may_split.then(Value::unknown_words));
    }

    /// The value of a word where nothing is split or globbed, as in an assignment.
    pub fn joined(&mut self, word: &[Part<'_>], state: &State) -> Value {
        if matches!(word, [Part::Bare('='), _, ..]) {
            add_state(&mut self.aborts, state);
        }
        let (start, rest) = self.tilde(word, state);
        let value = rest.iter().fold(globbed(&start), |value, part| match part {
            Part::Bare(letter) => value.then_text(letter.encode_utf8(&mut [0; 4])),
            Part::Quoted(text) => value.then_text(text),
            Part::Expansion { expansion, .. } => value.then_all(&self.value_of(expansion, state)),
        });
        let is_certain = !has_inner_tilde(word);
        if self.analysis.afford(value.size()) && is_certain {
            value.counted(WordCount::One)
        } else {
            Value::unknown()
        }
    }

    /// Expands a `~` at the start of the word, or of the value in `of=~/x`, and returns the rest.
    fn tilde<'w, 's>(
        &mut self,
        word: &'w [Part<'s>],
        state: &State,
    ) -> (Vec<Unit>, &'w [Part<'s>]) {
        let Some(at) = word.iter().position(|part| matches!(part, Part::Bare('~'))) else {
            return (Vec::new(), word);
        };
        // Zsh also expands it after something that turns out empty, as in `""~`.
        let could_be_empty = |part: &Part<'_>| match part {
            Part::Bare(_) => false,
            Part::Quoted(text) => text.is_empty(),
            Part::Expansion { .. } => true,
        };
        if at > 0 && word[..at].iter().all(could_be_empty) {
            self.analysis.report_opaque(OpaqueReason::Unsupported);
        }
        let key = bare_text(&word[..at])
            .filter(|key| at == 0 || key.strip_suffix('=').is_some_and(is_name));
        let Some(key) = key else {
            return (Vec::new(), word);
        };
        let end = word
            .iter()
            .position(|part| matches!(part, Part::Bare('/')))
            .unwrap_or(word.len());
        let home = &self.analysis.setting.machine.home;
        let is_own = |user: &str| {
            user.is_empty()
                || home
                    .name()
                    .is_some_and(|name| name.spelled == user.as_bytes())
        };
        let (folder, rest) = match bare_text(&word[at + 1..end]) {
            Some(user) if is_own(&user) => (as_shell_spells(home), &word[end..]),
            Some(user) if user == "root" && home.os() == Os::Linux => {
                (Value::text("/root"), &word[end..])
            }
            _ => {
                // To zsh, a user who does not exist is an error.
                add_state(&mut self.aborts, state);
                // `~+`, `~-` and `~2` are folders that the shell has been in, to zsh even when quoted.
                let is_recent = |part: &&Part<'_>| {
                    matches!(part, Part::Bare('+' | '-' | '0'..='9') | Part::Quoted(_))
                };
                let recent = word[at + 1..].iter().take_while(is_recent);
                (
                    Value::text("/").then(&Piece::Unknown),
                    &word[at + 1 + recent.count()..],
                )
            }
        };
        (vec![Unit::Fixed(Value::text(&key).then_all(&folder))], rest)
    }

    fn value_of(&mut self, expansion: &Expansion<'_>, state: &State) -> Value {
        if let Some(name) = expansion
            .variable()
            .filter(|name| state.get(name).is_none())
        {
            environment::read(self.analysis, name);
        }
        let value = match expansion {
            Expansion::Unbraced(name) | Expansion::Variable(name) => {
                let value = self.variable(name, state);
                // Under `set -u`, a variable that is not set is an error.
                if value.literal().is_none() && state.get(name).is_none() {
                    add_state(&mut self.aborts, state);
                }
                value
            }
            Expansion::Elements(name) | Expansion::Length(name) => {
                if !matches!(state.get(name), Some(Binding::Array(_))) {
                    add_state(&mut self.aborts, state);
                }
                if matches!(expansion, Expansion::Length(_)) {
                    Value::of(Piece::Number)
                } else {
                    Value::unknown()
                }
            }
            Expansion::Default(name, word) => {
                add_state(&mut self.aborts, state);
                let (value, default) = (self.variable(name, state), self.joined(word, state));
                match value.pieces() {
                    pieces if pieces.iter().any(|piece| matches!(piece, Piece::Text(_))) => value,
                    [Piece::Folder] if !default.could_be_flag() && survives_unquoted(&default) => {
                        value
                    }
                    [Piece::Number] if default.is_number() => value,
                    _ => Value::unknown(),
                }
            }
            Expansion::Edited(_, word) => {
                add_state(&mut self.aborts, state);
                self.joined(word, state);
                Value::unknown()
            }
            Expansion::Number => Value::of(Piece::Number),
            Expansion::Arithmetic(operands) => {
                self.arithmetic(operands, state);
                Value::of(Piece::Number)
            }
            Expansion::Output(list) => match self.subshell(list, state) {
                PipeContent::Number => Value::of(Piece::Number),
                PipeContent::Folder => Value::of(Piece::Folder),
                PipeContent::WorkingFolder => self.variable("PWD", state),
                _ => Value::unknown(),
            },
            Expansion::Pipe(list) => {
                self.subshell(list, state);
                Value::text("/dev/fd/63")
            }
        };
        if self.analysis.afford(value.size()) {
            value
        } else {
            Value::unknown()
        }
    }

    pub fn variable(&self, name: &str, state: &State) -> Value {
        let home = &self.analysis.setting.machine.home;
        match (state.get(name), name, state.cwd.candidates()) {
            (Some(Binding::Scalar(value)), ..) => value.clone(),
            (Some(Binding::Array(_)), ..) => Value::unknown(),
            (None, "HOME", _) => as_shell_spells(home),
            (None, "USERPROFILE", _) if home.os() == Os::Windows => as_shell_spells(home),
            (None, "PWD", Some([cwd])) => as_shell_spells(cwd),
            (None, "PWD", _) => Value::text("/").then(&Piece::Unknown),
            (None, ..) => Value::of(environment::inherited(name)),
        }
    }

    pub fn arithmetic(&mut self, operands: &[Expansion<'_>], state: &State) {
        for operand in operands {
            let value = self.value_of(operand, state);
            self.require_number(&value, state);
        }
        add_state(&mut self.aborts, state);
    }

    /// Bash evaluates an operand's text in turn, and `a[$(command)]` runs the command.
    pub fn require_number(&mut self, value: &Value, state: &State) {
        add_state(&mut self.aborts, state);
        if !value.is_number() {
            self.analysis.report_opaque(OpaqueReason::UnknownValue);
        }
    }
}
