//! Follows compound commands. Every branch is judged, and a loop is repeated until another turn
//! would teach nothing new.

use super::evaluate::{BashEvaluator, COMMAND_WORK};
use super::state::{BashState, Binding, ExitStates, PossibleStates};
use super::syntax::{BashCommandKind, List, Word};
use crate::shell::value::WordCount;
use crate::verdict::OpaqueReason;

impl BashEvaluator<'_, '_> {
    /// Judges any command but a simple one.
    pub fn compound(&mut self, kind: &BashCommandKind<'_>, mut state: BashState) -> ExitStates {
        match kind {
            // Only a group passes on which state goes with which status.
            BashCommandKind::Group(body) => return self.list(body, state),
            BashCommandKind::If {
                branches,
                otherwise,
            } => state = self.conditional(branches, otherwise, state),
            BashCommandKind::For { name, words, body } => {
                state = self.for_loop(name, words, body, state)
            }
            BashCommandKind::Loop { condition, body } => {
                state = self.while_loop(condition, body, state)
            }
            BashCommandKind::Case { words, arms } => state = self.case(words, arms, &state),
            BashCommandKind::Subshell(body) => {
                self.subshell(body, &state);
            }
            BashCommandKind::Test { words, numbers } => self.test(words, numbers, &state),
            BashCommandKind::Arithmetic(operands) => self.arithmetic(operands, &state),
            BashCommandKind::Function(body) => self.function(body, &state),
            BashCommandKind::Simple { .. } => {
                self.analysis.report_opaque(OpaqueReason::Unsupported)
            }
        }
        ExitStates::either_way(state)
    }

    fn conditional(
        &mut self,
        branches: &[(List<'_>, List<'_>)],
        otherwise: &List<'_>,
        mut state: BashState,
    ) -> BashState {
        let mut after_branches = PossibleStates::default();
        for (condition, body) in branches {
            let tested = self.list(condition, state);
            after_branches.add(&self.list(body, tested.success).merged());
            state = tested.failure;
        }
        after_branches.or(self.list(otherwise, state).merged())
    }

    fn case(&mut self, words: &[Word<'_>], arms: &[List<'_>], before: &BashState) -> BashState {
        self.expand_for_effects(words, before);
        // It may be that no arm matches.
        let mut after = before.clone();
        for arm in arms {
            after = after.or(&self.list(arm, before.clone()).merged());
        }
        after
    }

    fn test(&mut self, words: &[Word<'_>], numbers: &[Word<'_>], state: &BashState) {
        self.expand_for_effects(words, state);
        for word in numbers {
            let value = self.joined(word, state);
            self.require_number(&value, state);
        }
    }

    /// Expands words whose values do not matter, to judge the commands inside them.
    fn expand_for_effects(&mut self, words: &[Word<'_>], state: &BashState) {
        for word in words {
            self.joined(word, state);
        }
    }

    fn while_loop(&mut self, condition: &List<'_>, body: &List<'_>, state: BashState) -> BashState {
        self.until_stable(state, |evaluator, state| {
            let tested = evaluator.list(condition, state).merged();
            evaluator.list(body, tested.clone()).merged().or(&tested)
        })
    }

    /// Judges `body` once for each known item, and until stable for each that may be several.
    fn for_loop(
        &mut self,
        name: &str,
        words: &[Word<'_>],
        body: &List<'_>,
        mut state: BashState,
    ) -> BashState {
        // A `break` skips the later turns, and what they would have set.
        let mut left_early = PossibleStates::default();
        for value in self.fields(words, &state) {
            let turn = |evaluator: &mut Self, mut state: BashState| {
                let item = Binding::Scalar(value.clone().counted(WordCount::One));
                evaluator.assign(name, item, &mut state);
                let after = evaluator.list(body, state).merged();
                left_early.add_all(&evaluator.jump_states);
                after
            };
            state = match value.count {
                WordCount::One => self.one_turn(state, turn),
                WordCount::OneOrMore | WordCount::Any => self.until_stable(state, turn),
            };
        }
        left_early.or(state)
    }

    /// Runs `turn`, and returns what holds whether it reached its end or left by `break` or
    /// `continue`.
    fn one_turn(
        &mut self,
        state: BashState,
        turn: impl FnOnce(&mut Self, BashState) -> BashState,
    ) -> BashState {
        let outer_jumps = std::mem::take(&mut self.jump_states);
        let after = turn(self, state);
        let own_jumps = std::mem::replace(&mut self.jump_states, outer_jumps);
        own_jumps.or(after)
    }

    /// Returns what holds after any number of runs of `turn`. It repeats them until the state stops
    /// changing, which it must, because each round can only make less known.
    fn until_stable(
        &mut self,
        mut state: BashState,
        mut turn: impl FnMut(&mut Self, BashState) -> BashState,
    ) -> BashState {
        loop {
            let after = state.or(&self.one_turn(state.clone(), &mut turn));
            if after == state || !self.analysis.afford(COMMAND_WORK) {
                return after;
            }
            state = after;
        }
    }
}
