//! Follows every path through lists, pipelines and simple commands, and has each call judged.

use super::state::{BashState, Binding, ExitStates, PossibleStates};
use super::syntax::{
    AndOrList, AssignedValue, Assignment, BashCommand, BashCommandKind, BashRedirect, Connector,
    Expansion, List, Pipeline, Word, WordPart, bare_text,
};
use super::tilde::has_inner_tilde;
use crate::shell::analysis::Analysis;
use crate::shell::call::{PipeContent, ProgramCall, Redirection};
use crate::shell::programs::{self, environment};
use crate::shell::value::Value;
use crate::verdict::{AdviceKind, Finding, OpaqueReason};

/// The work of judging one command, its words aside.
pub const COMMAND_WORK: usize = 128;

/// Walks the commands of one shell. A subshell gets an evaluator of its own.
pub struct BashEvaluator<'e, 'a> {
    pub analysis: &'e mut Analysis<'a>,
    /// The states in which `break` or `continue` may leave the body of the innermost loop.
    pub jump_states: PossibleStates,
    /// The states in which an error may drop the rest of the line. The next line still runs.
    pub abort_states: PossibleStates,
}

/// What is known after a command has run.
struct CommandEffect {
    exits: ExitStates,
    output: PipeContent,
}

impl CommandEffect {
    fn with_unknown_output(exits: ExitStates) -> CommandEffect {
        CommandEffect {
            exits,
            output: PipeContent::Unknown,
        }
    }
}

/// Judges a whole script, which starts in `state`.
pub fn script(analysis: &mut Analysis<'_>, items: &List<'_>, mut state: BashState) {
    let mut evaluator = BashEvaluator::new(analysis);
    for item in items {
        state = evaluator.and_or_list(item, state).exits.merged();
        if item.ends_line {
            let aborted = std::mem::take(&mut evaluator.abort_states);
            state = aborted.or(state);
        }
    }
}

impl<'e, 'a> BashEvaluator<'e, 'a> {
    pub fn new(analysis: &'e mut Analysis<'a>) -> Self {
        BashEvaluator {
            analysis,
            jump_states: PossibleStates::default(),
            abort_states: PossibleStates::default(),
        }
    }

    /// Judges `items` in order, and returns the states that the last one leaves.
    pub fn list(&mut self, items: &List<'_>, state: BashState) -> ExitStates {
        let mut exits = ExitStates::either_way(state);
        for item in items {
            exits = self.and_or_list(item, exits.merged()).exits;
        }
        exits
    }

    /// Judges `items` in a shell of their own, and returns what is known of their output.
    pub fn subshell(&mut self, items: &List<'_>, state: &BashState) -> PipeContent {
        let output = self.analysis.nested(|analysis| {
            let mut child = BashEvaluator::new(analysis);
            match items.as_slice() {
                [only] => child.and_or_list(only, state.clone()).output,
                _ => {
                    child.list(items, state.clone());
                    PipeContent::Unknown
                }
            }
        });
        output.unwrap_or_default()
    }

    /// Blocks the definition of a function, and judges its body in case that names a worse danger.
    pub fn function(&mut self, body: &BashCommand<'_>, state: &BashState) {
        self.analysis.report_opaque(OpaqueReason::ShellState);
        self.command(
            body,
            BashState::new(state.cwd.clone()),
            PipeContent::Unknown,
        );
    }

    fn and_or_list(&mut self, item: &AndOrList<'_>, before: BashState) -> CommandEffect {
        let mut effect = self.pipeline(&item.first, before.clone());
        for (connector, pipeline) in &item.rest {
            let exits = self.connected(*connector, pipeline, effect.exits);
            effect = CommandEffect::with_unknown_output(exits);
        }
        if item.in_background {
            // Bash sends the whole list to the background, and zsh only its last pipeline.
            effect.exits = ExitStates::either_way(before.or(&effect.exits.merged()));
        }
        effect
    }

    /// Judges the `pipeline` after a `&&` or `||`, which runs after only one of the `earlier`
    /// exits.
    fn connected(
        &mut self,
        connector: Connector,
        pipeline: &Pipeline<'_>,
        earlier: ExitStates,
    ) -> ExitStates {
        match connector {
            Connector::And => {
                let next = self.pipeline(pipeline, earlier.success).exits;
                ExitStates {
                    success: next.success,
                    failure: next.failure.or(&earlier.failure),
                }
            }
            Connector::Or => {
                let next = self.pipeline(pipeline, earlier.failure).exits;
                ExitStates {
                    success: next.success.or(&earlier.success),
                    failure: next.failure,
                }
            }
        }
    }

    fn pipeline(&mut self, pipeline: &Pipeline<'_>, before: BashState) -> CommandEffect {
        let mut effect = CommandEffect {
            exits: ExitStates::either_way(before.clone()),
            output: PipeContent::Terminal,
        };
        for command in &pipeline.commands {
            effect = self.command(command, before.clone(), effect.output);
        }

        if pipeline.commands.len() > 1 || pipeline.timed {
            // What the last command sets is lost in bash, and kept in zsh. After `time` it is the
            // other way round.
            effect.exits = ExitStates::either_way(before.or(&effect.exits.merged()));
        }
        if pipeline.negated {
            std::mem::swap(&mut effect.exits.success, &mut effect.exits.failure);
        }
        effect
    }

    fn command(
        &mut self,
        command: &BashCommand<'_>,
        before: BashState,
        mut input: PipeContent,
    ) -> CommandEffect {
        if !self.analysis.afford(COMMAND_WORK) {
            return CommandEffect::with_unknown_output(ExitStates::either_way(before));
        }
        self.analysis.set_part(command.source);
        let keeps_output = self.redirects(command, &before, &mut input);

        let mut effect = match &command.kind {
            BashCommandKind::Simple { assignments, words } => {
                // Shells differ on whether `a=x <$a` reads the old value or the new.
                if words.is_empty() && !assignments.is_empty() && !command.redirects.is_empty() {
                    self.analysis.report_opaque(OpaqueReason::Unsupported);
                }
                self.simple(assignments, words, before.clone(), &input)
            }
            compound => CommandEffect::with_unknown_output(self.compound(compound, before.clone())),
        };

        if command.redirects.iter().any(could_fail) {
            // When a file cannot be opened, the command does not run.
            effect.exits.failure = effect.exits.failure.or(&before);
        }
        if !keeps_output {
            effect.output = PipeContent::Unknown;
        }
        effect
    }

    /// Judges the redirections of `command`, and replaces `input` if one of them does. Returns
    /// whether the command's own output, and nothing else, still goes down the pipe.
    fn redirects(
        &mut self,
        command: &BashCommand<'_>,
        state: &BashState,
        input: &mut PipeContent,
    ) -> bool {
        let mut keeps_output = true;
        for redirect in &command.redirects {
            match redirect {
                // `wc -l < file` opens the file, and shows none of it.
                BashRedirect::From(file) if only_counts(&command.kind) => {
                    self.open_files(file, Redirection::Counted, state);
                }
                BashRedirect::From(file) => {
                    *input = PipeContent::Terminal;
                    self.open_files(file, Redirection::From, state);
                }
                BashRedirect::To { descriptor, path } => {
                    let is_discarded = self.open_files(path, Redirection::To, state);
                    // Any other target for errors could mix them in, as `2>/dev/stdout` does.
                    keeps_output &= *descriptor == Some(2) && is_discarded;
                }
                BashRedirect::Text(word) => {
                    *input = PipeContent::Probably(self.joined(word, state).spelled_with("$_"));
                    keeps_output = false;
                }
                BashRedirect::Merge => keeps_output = false,
            }
        }
        keeps_output
    }

    /// Judges opening each file that `word` expands to, and returns whether all are `/dev/null`.
    fn open_files(
        &mut self,
        word: &Word<'_>,
        redirection: fn(Value) -> Redirection,
        state: &BashState,
    ) -> bool {
        let mut are_all_null = true;
        for path in self.fields(std::slice::from_ref(word), state) {
            are_all_null &= path.is("/dev/null");
            self.analysis.redirect(&redirection(path), &state.cwd);
        }
        are_all_null
    }

    fn simple(
        &mut self,
        assignments: &[Assignment<'_>],
        words: &[Word<'_>],
        state: BashState,
        input: &PipeContent,
    ) -> CommandEffect {
        // To zsh, `{ls,a}` is a group, or an error after which a here-document's lines are
        // commands.
        let first_part = words.first().and_then(|word| word.first());
        if first_part.is_some_and(|part| part.is_bare('{')) {
            self.analysis.report_opaque(OpaqueReason::Unsupported);
        }

        let values = self.fields(words, &state);
        let Some(call) = ProgramCall::of(&values, &state.cwd, input) else {
            let after = self.assign_all(assignments, state);
            return CommandEffect::with_unknown_output(ExitStates::either_way(after));
        };
        self.check_environment(assignments, call.program, &state);
        self.call(call, &state)
    }

    /// Follows assignments that have no program after them, and so change the shell itself.
    fn assign_all(&mut self, assignments: &[Assignment<'_>], mut state: BashState) -> BashState {
        for Assignment { name, value } in assignments {
            let binding = self.binding(value, &state);
            self.assign(name, binding, &mut state);
        }
        state
    }

    /// Blocks the assignments before `program`, as in `LD_PRELOAD=a ls`, unless they are known to
    /// be harmless.
    fn check_environment(
        &mut self,
        assignments: &[Assignment<'_>],
        program: &Value,
        state: &BashState,
    ) {
        for Assignment { name, value } in assignments {
            match self.binding(value, state) {
                Binding::Scalar(_) if *name == "IFS" && program.is("read") => {}
                Binding::Scalar(value) if environment::only_affects_display(name, &value) => {}
                _ => self.analysis.report_opaque(OpaqueReason::ShellState),
            }
        }
    }

    fn binding(&mut self, value: &AssignedValue<'_>, state: &BashState) -> Binding {
        match value {
            AssignedValue::Scalar(word) => Binding::Scalar(self.joined(word, state)),
            AssignedValue::Array(words) => {
                let elements = self.fields(words, state);
                if words.iter().any(|word| has_inner_tilde(word)) {
                    Binding::Array(vec![Value::unknown_words()])
                } else {
                    Binding::Array(elements)
                }
            }
        }
    }

    /// Follows a builtin, or has any other program judged.
    fn call(&mut self, call: ProgramCall<'_>, before: &BashState) -> CommandEffect {
        let mut after = before.clone();
        if !self.builtin(call, &mut after) {
            return CommandEffect {
                exits: ExitStates::either_way(after),
                output: programs::judge(self.analysis, call),
            };
        }
        if after.cwd == before.cwd {
            return CommandEffect::with_unknown_output(ExitStates::either_way(after));
        }
        // A `cd` that fails leaves the shell where it was.
        CommandEffect::with_unknown_output(ExitStates {
            success: after,
            failure: before.clone(),
        })
    }

    /// Sets a variable in `state`, and blocks the script if that name could steer the shell or a
    /// program.
    pub fn assign(&mut self, name: &str, binding: Binding, state: &mut BashState) {
        if !is_harmless_assignment(name, &binding) {
            let advice = AdviceKind::RenameVariable.about(name);
            self.analysis
                .advise(Finding::Opaque(OpaqueReason::ShellState), advice);
        }
        state.set(name, binding);
    }
}

fn is_harmless_assignment(name: &str, binding: &Binding) -> bool {
    if environment::is_plain_variable(name) {
        return true;
    }
    matches!(binding, Binding::Scalar(value) if environment::only_affects_display(name, value))
}

/// Whether the command is `wc` with nothing in its words that could read its input first.
fn only_counts(kind: &BashCommandKind<'_>) -> bool {
    let BashCommandKind::Simple { assignments, words } = kind else {
        return false;
    };
    let words: Option<Vec<String>> = words.iter().map(|word| bare_text(word)).collect();
    assignments.is_empty()
        && words.is_some_and(|words| words.first().is_some_and(|program| program == "wc"))
}

/// Whether setting up `redirect` could fail. Only `< <(list)` cannot, since it opens no file.
fn could_fail(redirect: &BashRedirect<'_>) -> bool {
    let BashRedirect::From(word) = redirect else {
        return true;
    };
    let [WordPart::Expansion { expansion, .. }] = word.as_slice() else {
        return true;
    };
    !matches!(**expansion, Expansion::Pipe(_))
}
