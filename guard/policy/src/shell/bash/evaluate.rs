//! Follows every path through a script, and hands each call that could happen to the policy.

use super::expand::has_inner_tilde;
use super::state::{Binding, Exits, State};
use super::syntax::{
    Assigned, Assignment, Command, Connector, Expansion, Form, Item, List, Part, Pipeline,
    Redirect, Word, bare_text,
};
use crate::shell::analysis::Analysis;
use crate::shell::call::{PipeContent, ProgramCall, Redirection};
use crate::shell::programs::{self, environment};
use crate::shell::value::{Value, WordCount};
use crate::verdict::{Finding, OpaqueReason, Remedy};

/// The work of judging one command, its words aside.
const COMMAND: usize = 128;

pub struct Evaluator<'e, 'a> {
    pub analysis: &'e mut Analysis<'a>,
    /// The states in which `break` or `continue` may leave the body of the innermost loop.
    pub jumps: Option<State>,
    /// The states in which an error may drop the rest of the line. The next line still runs.
    pub aborts: Option<State>,
}

pub fn add_state(states: &mut Option<State>, state: &State) {
    *states = Some(or_any(state.clone(), states.as_ref()));
}

fn or_any(state: State, other: Option<&State>) -> State {
    other.map_or_else(|| state.clone(), |other| state.or(other))
}

/// Whether the command is `wc` with nothing in its words that could read its input first.
fn only_counts(form: &Form<'_>) -> bool {
    let Form::Simple { assignments, words } = form else {
        return false;
    };
    let words: Option<Vec<String>> = words.iter().map(|word| bare_text(word)).collect();
    assignments.is_empty()
        && words.is_some_and(|words| words.first().is_some_and(|program| program == "wc"))
}

/// `< <(list)` opens no file.
fn could_fail(redirect: &Redirect<'_>) -> bool {
    let Redirect::From(word) = redirect else {
        return true;
    };
    !matches!(&word[..], [Part::Expansion { expansion, .. }] if matches!(**expansion, Expansion::Pipe(_)))
}

pub fn script(analysis: &mut Analysis<'_>, items: &List<'_>, mut state: State) {
    let mut evaluator = Evaluator {
        analysis,
        jumps: None,
        aborts: None,
    };
    for item in items {
        state = evaluator.item(item, state).0.merged();
        if item.ends_line {
            state = or_any(state, evaluator.aborts.take().as_ref());
        }
    }
}

impl Evaluator<'_, '_> {
    fn list(&mut self, items: &List<'_>, state: State) -> Exits {
        items.iter().fold(Exits::either_way(state), |before, item| {
            self.item(item, before.merged()).0
        })
    }

    /// Judges `items` in a shell of their own, and returns what is known of their output.
    pub fn subshell(&mut self, items: &List<'_>, state: &State) -> PipeContent {
        let output = self.analysis.nested(|analysis| {
            let mut child = Evaluator {
                analysis,
                jumps: None,
                aborts: None,
            };
            match items.as_slice() {
                [only] => child.item(only, state.clone()).1,
                _ => {
                    child.list(items, state.clone());
                    PipeContent::Unknown
                }
            }
        });
        output.unwrap_or_default()
    }

    fn item(&mut self, item: &Item<'_>, before: State) -> (Exits, PipeContent) {
        let (mut exits, mut output) = self.pipeline(&item.first, before.clone());
        for (connector, pipeline) in &item.rest {
            output = PipeContent::Unknown;
            exits = match connector {
                Connector::And => {
                    let next = self.pipeline(pipeline, exits.success).0;
                    Exits {
                        success: next.success,
                        failure: next.failure.or(&exits.failure),
                    }
                }
                Connector::Or => {
                    let next = self.pipeline(pipeline, exits.failure).0;
                    Exits {
                        success: next.success.or(&exits.success),
                        failure: next.failure,
                    }
                }
            };
        }
        // Bash sends the whole item to the background, zsh only its last pipeline.
        (
            if item.in_background {
                Exits::either_way(before.or(&exits.merged()))
            } else {
                exits
            },
            output,
        )
    }

    fn pipeline(&mut self, pipeline: &Pipeline<'_>, before: State) -> (Exits, PipeContent) {
        let (mut exits, mut stream) = (Exits::either_way(before.clone()), PipeContent::Terminal);
        for command in &pipeline.commands {
            (exits, stream) = self.command(command, before.clone(), stream);
        }
        if pipeline.commands.len() > 1 || pipeline.timed {
            // What the last command sets is lost in bash, and kept in zsh. After `time` it is the other way round.
            exits = Exits::either_way(before.or(&exits.merged()));
        }
        (
            if pipeline.negated {
                Exits {
                    success: exits.failure,
                    failure: exits.success,
                }
            } else {
                exits
            },
            stream,
        )
    }

    fn command(
        &mut self,
        command: &Command<'_>,
        before: State,
        mut input: PipeContent,
    ) -> (Exits, PipeContent) {
        if !self.analysis.afford(COMMAND) {
            return (Exits::either_way(before), PipeContent::Unknown);
        }
        self.analysis.set_part(command.source);
        let mut keeps_output = true;
        for redirect in &command.redirects {
            keeps_output &= matches!(
                redirect,
                Redirect::From(_)
                    | Redirect::To {
                        descriptor: Some(2),
                        ..
                    }
            );
            if let Redirect::From(file) = redirect
                && only_counts(&command.form)
            {
                self.count(file, &before);
                continue;
            }
            self.redirect(redirect, &before, &mut input, &mut keeps_output);
        }
        let (mut exits, output) = match &command.form {
            Form::Simple { assignments, words } => {
                // Shells differ on whether `a=x <$a` reads the old value or the new.
                if words.is_empty() && !assignments.is_empty() && !command.redirects.is_empty() {
                    self.analysis.report_opaque(OpaqueReason::Unsupported);
                }
                self.simple(assignments, words, before.clone(), &input)
            }
            compound => (
                self.compound(compound, before.clone()),
                PipeContent::Unknown,
            ),
        };
        if command.redirects.iter().any(could_fail) {
            // When a file cannot be opened, the command does not run.
            exits.failure = exits.failure.or(&before);
        }
        (
            exits,
            if keeps_output {
                output
            } else {
                PipeContent::Unknown
            },
        )
    }

    /// `wc -l < file` opens the file, and shows none of it.
    fn count(&mut self, file: &Word<'_>, state: &State) {
        for path in self.fields(std::slice::from_ref(file), state) {
            self.analysis
                .redirect(&Redirection::Counted(path), &state.cwd);
        }
    }

    fn redirect(
        &mut self,
        redirect: &Redirect<'_>,
        state: &State,
        input: &mut PipeContent,
        keeps_output: &mut bool,
    ) {
        let (word, open): (_, fn(Value) -> Redirection) = match redirect {
            Redirect::From(word) => (word, Redirection::From),
            Redirect::To { path, .. } => (path, Redirection::To),
            Redirect::Text(word) => {
                *input = PipeContent::Probably(self.joined(word, state).spelled_with("$_"));
                return;
            }
            Redirect::Merge => return,
        };
        if matches!(redirect, Redirect::From(_)) {
            *input = PipeContent::Terminal;
        }
        for path in self.fields(std::slice::from_ref(word), state) {
            // `2>/dev/stdout` mixes error messages into the output.
            *keeps_output &= matches!(redirect, Redirect::From(_)) || path.is("/dev/null");
            self.analysis.redirect(&open(path), &state.cwd);
        }
    }

    fn compound(&mut self, form: &Form<'_>, state: State) -> Exits {
        match form {
            Form::Group(body) => return self.list(body, state),
            Form::If {
                branches,
                otherwise,
            } => return self.conditional(branches, otherwise, state),
            Form::For { name, words, body } => {
                return Exits::either_way(self.for_loop(name, words, body, state));
            }
            Form::Loop { condition, body } => {
                return Exits::either_way(self.until_stable(state, |this, state| {
                    let tested = this.list(condition, state).merged();
                    this.list(body, tested.clone()).merged().or(&tested)
                }));
            }
            Form::Case { words, arms } => {
                self.for_effects(words, &state);
                let after = arms.iter().fold(state.clone(), |after, arm| {
                    after.or(&self.list(arm, state.clone()).merged())
                });
                return Exits::either_way(after);
            }
            Form::Subshell(body) => {
                self.subshell(body, &state);
            }
            Form::Test { words, numbers } => {
                self.for_effects(words, &state);
                for word in numbers {
                    let value = self.joined(word, &state);
                    self.require_number(&value, &state);
                }
            }
            Form::Arithmetic(operands) => self.arithmetic(operands, &state),
            Form::Function(body) => {
                self.analysis.report_opaque(OpaqueReason::ShellState);
                self.command(body, State::new(state.cwd.clone()), PipeContent::Unknown);
            }
            Form::Simple { .. } => self.analysis.report_opaque(OpaqueReason::Unsupported),
        }
        Exits::either_way(state)
    }

    /// Expands words whose values do not matter, for the commands inside them.
    fn for_effects(&mut self, words: &[Word<'_>], state: &State) {
        for word in words {
            self.joined(word, state);
        }
    }

    fn conditional(
        &mut self,
        branches: &[(List<'_>, List<'_>)],
        otherwise: &List<'_>,
        mut state: State,
    ) -> Exits {
        let mut taken = None;
        for (condition, body) in branches {
            let tested = self.list(condition, state);
            add_state(&mut taken, &self.list(body, tested.success).merged());
            state = tested.failure;
        }
        Exits::either_way(or_any(self.list(otherwise, state).merged(), taken.as_ref()))
    }

    fn for_loop(
        &mut self,
        name: &str,
        words: &[Word<'_>],
        body: &List<'_>,
        mut state: State,
    ) -> State {
        // A `break` skips the later turns, and what they would have set.
        let mut left_early = None;
        for value in self.fields(words, &state) {
            let turn = |this: &mut Self, mut state: State| {
                this.assign(
                    name,
                    Binding::Scalar(value.clone().counted(WordCount::One)),
                    &mut state,
                );
                let after = this.list(body, state).merged();
                this.jumps
                    .iter()
                    .for_each(|jump| add_state(&mut left_early, jump));
                after
            };
            state = match value.count {
                WordCount::One => self.one_turn(state, turn),
                WordCount::OneOrMore | WordCount::Any => self.until_stable(state, turn),
            };
        }
        or_any(state, left_early.as_ref())
    }

    fn one_turn(&mut self, state: State, turn: impl FnOnce(&mut Self, State) -> State) -> State {
        let outer_jumps = self.jumps.take();
        let after = turn(self, state);
        or_any(
            after,
            std::mem::replace(&mut self.jumps, outer_jumps).as_ref(),
        )
    }

    /// Repeats `turn` until that teaches nothing new. Each round can only forget, so it ends.
    fn until_stable(
        &mut self,
        mut state: State,
        mut turn: impl FnMut(&mut Self, State) -> State,
    ) -> State {
        loop {
            let after = state.or(&self.one_turn(state.clone(), &mut turn));
            if after == state || !self.analysis.afford(COMMAND) {
                return after;
            }
            state = after;
        }
    }

    fn simple(
        &mut self,
        assignments: &[Assignment<'_>],
        words: &[Word<'_>],
        mut state: State,
        input: &PipeContent,
    ) -> (Exits, PipeContent) {
        // To zsh, `{ls,a}` is a group, or an error after which a here-document's lines are commands.
        if matches!(
            words.first().and_then(|word| word.first()),
            Some(Part::Bare('{'))
        ) {
            self.analysis.report_opaque(OpaqueReason::Unsupported);
        }
        let values = self.fields(words, &state);
        let mut assigned = state.clone();
        for Assignment { name, value } in assignments {
            let binding = match value {
                Assigned::Scalar(word) => Binding::Scalar(self.joined(word, &assigned)),
                Assigned::Array(words) if words.iter().any(|word| has_inner_tilde(word)) => {
                    self.fields(words, &assigned);
                    Binding::Array(vec![Value::unknown_words()])
                }
                Assigned::Array(words) => Binding::Array(self.fields(words, &assigned)),
            };
            match (values.first(), &binding) {
                (None, _) => self.assign(name, binding, &mut assigned),
                (Some(program), Binding::Scalar(_)) if *name == "IFS" && program.is("read") => {}
                (Some(_), Binding::Scalar(value))
                    if environment::only_affects_display(name, value) => {}
                (Some(_), _) => self.analysis.report_opaque(OpaqueReason::ShellState),
            }
        }
        let cwd = state.cwd.clone();
        let Some(call) = ProgramCall::of(&values, &cwd, input) else {
            return (Exits::either_way(assigned), PipeContent::Unknown);
        };
        let before = state.clone();
        match self.builtin(call, &mut state) {
            Some(output) if state.cwd != before.cwd => (
                Exits {
                    success: state,
                    failure: before,
                },
                output,
            ),
            Some(output) => (Exits::either_way(state), output),
            None => (
                Exits::either_way(state),
                programs::judge(self.analysis, call),
            ),
        }
    }

    pub fn assign(&mut self, name: &str, binding: Binding, state: &mut State) {
        let is_harmless = environment::is_plain_variable(name)
            || matches!(&binding, Binding::Scalar(value) if environment::only_affects_display(name, value));
        if !is_harmless {
            self.analysis.advise(
                Finding::Opaque(OpaqueReason::ShellState),
                Remedy::RenameVariable.about(name),
            );
        }
        state.set(name, binding);
    }
}
