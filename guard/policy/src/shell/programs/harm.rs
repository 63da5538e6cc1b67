//! A harm is a row of the table that names what a blocked call would have done.
//!
//! Matching is loose on purpose. The call is blocked whatever is found here, and a miss only leaves
//! it `opaque`.

use super::names::{ProgramKey, ProgramNames};
use super::options::{Style, is_listed};
use crate::shell::analysis::Analysis;
use crate::shell::call::ProgramCall;
use crate::shell::contents::ReadScope;
use crate::shell::files::FileChange;
use crate::shell::value::Value;
use crate::shell::windows::anywhere_under_parent;
use crate::verdict::{Finding, OpaqueReason};

/// What a blocked call would have done.
#[derive(Clone, Copy)]
pub enum HarmEffect {
    /// Makes this change to every operand.
    Each(FileChange),
    /// Makes this change to the first operand.
    First(FileChange),
    /// Removes what a pattern matches, all through its folder.
    RemovesAtAnyDepth,
    /// Alters every operand but the first, which is a mode, an owner or a script.
    AltersRest,
    /// Alters the file that follows the trigger, as in `-o FILE` and `of=FILE`.
    WritesTo,
    /// Puts files into the folder that follows the trigger.
    FillsFolder,
    Moves,
    Copies,
    /// Makes the last operand like the others, deleting what differs.
    Mirrors,
    /// Changes something that it does not name as a path.
    Changes,
    /// Deletes the things that it names, which are not files.
    Discards,
    /// Deletes what a search of its own finds.
    Sweeps,
    Escalates,
    Installs,
    ShowsSecret,
    ShowsEnvironment,
    /// Prints a file of the person's that it does not name.
    ShowsPrivate,
    Partitions,
    EditsRegistry,
    Network,
    RunsCode,
    Opaque(OpaqueReason),
}

pub struct Harm {
    pub names: ProgramNames,
    /// The arguments that make the row apply. An empty list always does.
    ///
    /// Alternatives are separated by commas, and each is words that must all be among the
    /// arguments. A word may end in `*`, and `=-S` is `-S` outside a cluster.
    triggers: &'static str,
    /// Flags whose next argument is no operand.
    valued_flags: &'static str,
    style: Style,
    effect: HarmEffect,
}

/// Starts a row that applies to every call of these programs.
pub const fn does(effect: HarmEffect, names: &'static str) -> Harm {
    Harm {
        names: ProgramNames::of(names),
        triggers: "",
        valued_flags: "",
        style: Style::Getopt,
        effect,
    }
}

/// Reports each of `harms` that applies to a blocked call of the program `key`.
pub fn report_all(
    analysis: &mut Analysis<'_>,
    harms: &[Harm],
    key: ProgramKey<'_>,
    call: ProgramCall<'_>,
) {
    let mut any_applied = false;
    for harm in harms.iter().filter(|harm| harm.names.has(key)) {
        any_applied |= harm.judge(analysis, call);
    }
    if !any_applied {
        check_named_secrets(analysis, call);
    }
}

/// If `argument` is `trigger`, perhaps clustered or abbreviated, returns the value attached to it,
/// which may be empty.
fn match_trigger(trigger: &str, argument: &Value) -> Option<Value> {
    let value_starts = end_of_trigger(trigger, argument.head())?;
    Some(argument.after(value_starts))
}

fn end_of_trigger(trigger: &str, argument: &str) -> Option<usize> {
    if let Some(start) = trigger.strip_suffix('*') {
        let given = argument.get(..start.len())?;
        // `-S` and `-s` differ, while `/MOV` and `/mov` do not.
        let fits = given == start || (!start.starts_with('-') && given.eq_ignore_ascii_case(start));
        return fits.then_some(given.len());
    }
    match trigger.as_bytes() {
        [b'=', ..] => (argument == &trigger[1..]).then_some(argument.len()),
        [b'-', b'-', ..] => {
            let (given, value) = argument.split_once('=').unwrap_or((argument, ""));
            let fits = given.len() > 3 && trigger.starts_with(given);
            fits.then_some(argument.len() - value.len())
        }
        [b'-', letter] if argument.starts_with('-') => {
            let mut cluster = argument
                .bytes()
                .skip(1)
                .take_while(u8::is_ascii_alphanumeric);
            cluster.position(|given| given == *letter).map(|at| at + 2)
        }
        _ => argument
            .eq_ignore_ascii_case(trigger)
            .then_some(argument.len()),
    }
}

/// Reports each secret that `call` names. One that is handed to a program we cannot follow is taken
/// to be shown.
fn check_named_secrets(analysis: &mut Analysis<'_>, call: ProgramCall<'_>) {
    for argument in call.arguments {
        let path_starts = argument.head().rfind(['=', '@']).map_or(0, |sign| sign + 1);
        analysis.check_named_secret(&argument.after(path_starts), call.cwd);
    }
}

impl Harm {
    /// Makes the row apply only with these triggers.
    pub const fn on(self, triggers: &'static str) -> Harm {
        Harm { triggers, ..self }
    }

    /// Names the flags whose next argument is no operand.
    pub const fn past(self, valued_flags: &'static str) -> Harm {
        Harm {
            valued_flags,
            ..self
        }
    }

    pub const fn styled(self, style: Style) -> Harm {
        Harm { style, ..self }
    }

    /// Reports the row's effect if it applies to `call`, and returns whether it did.
    fn judge(&self, analysis: &mut Analysis<'_>, call: ProgramCall<'_>) -> bool {
        if !analysis.afford(self.triggers.len() / 16 * call.arguments.len()) {
            return false;
        }
        let Some(trigger) = self.trigger_in(call) else {
            return false;
        };

        self.report_effect(analysis, call, trigger);
        if matches!(
            self.effect,
            HarmEffect::Network | HarmEffect::RunsCode | HarmEffect::WritesTo | HarmEffect::Changes
        ) {
            check_named_secrets(analysis, call);
        }
        true
    }

    /// Returns the first of the row's triggers whose words are all among the arguments.
    fn trigger_in(&self, call: ProgramCall<'_>) -> Option<&'static str> {
        let is_given = |word: &str| {
            call.arguments
                .iter()
                .any(|argument| match_trigger(word, argument).is_some())
        };
        self.triggers
            .split(',')
            .find(|trigger| trigger.split_ascii_whitespace().all(is_given))
            .map(str::trim)
    }

    fn report_effect(&self, analysis: &mut Analysis<'_>, call: ProgramCall<'_>, trigger: &str) {
        let operands = self.operands(call, trigger);
        let mut change_all = |paths: &[&Value], change| {
            for path in paths {
                analysis.change(path, call.cwd, change);
            }
            analysis.report(Finding::Changes);
        };
        match self.effect {
            HarmEffect::Each(change) => change_all(&operands, change),
            HarmEffect::First(change) => change_all(&operands[..operands.len().min(1)], change),
            HarmEffect::RemovesAtAnyDepth => {
                for pattern in operands.iter().filter(|path| path.literal().is_none()) {
                    change_all(&[&anywhere_under_parent(pattern)], FileChange::Remove);
                }
            }
            HarmEffect::AltersRest => {
                change_all(operands.get(1..).unwrap_or_default(), FileChange::Alter)
            }
            HarmEffect::WritesTo => {
                for file in values_of(trigger, call) {
                    change_all(&[&file], FileChange::Alter);
                }
            }
            HarmEffect::FillsFolder => {
                for folder in values_of(trigger, call) {
                    change_all(&[&folder], FileChange::Fill);
                }
            }
            HarmEffect::Moves | HarmEffect::Copies | HarmEffect::Mirrors => {
                self.report_transfer(analysis, call, &operands)
            }
            HarmEffect::Discards if operands.iter().any(|name| name.literal().is_none()) => {
                analysis.report(Finding::Wildcard)
            }
            HarmEffect::Changes | HarmEffect::Discards => analysis.report(Finding::Changes),
            HarmEffect::Sweeps => analysis.report(Finding::Wildcard),
            HarmEffect::Escalates => analysis.report(Finding::Escalation),
            HarmEffect::Installs => analysis.report(Finding::Install),
            HarmEffect::ShowsSecret => analysis.report(Finding::Secret),
            HarmEffect::ShowsEnvironment => analysis.report(Finding::Environment),
            HarmEffect::ShowsPrivate => analysis.report(Finding::Private),
            HarmEffect::Partitions => analysis.report(Finding::Partition),
            HarmEffect::EditsRegistry => analysis.report(Finding::Registry),
            HarmEffect::Network => analysis.report_network(),
            HarmEffect::RunsCode => analysis.report_unread_code(),
            HarmEffect::Opaque(why) => analysis.report_opaque(why),
        }
    }

    /// Returns the arguments that are neither flags, nor their values, nor words of `trigger`.
    fn operands<'v>(&self, call: ProgramCall<'v>, trigger: &str) -> Vec<&'v Value> {
        let mut operands = Vec::new();
        let mut named_paths = Vec::new();
        let mut arguments = call.arguments.iter();
        while let Some(argument) = arguments.next().filter(|argument| !argument.is("--")) {
            match argument.literal() {
                Some(flag) if self.takes_value(flag) => {
                    arguments.next();
                }
                // A cmdlet's path is its first operand, wherever it stands.
                Some("-path" | "-literalpath" | "-filepath") if self.style == Style::Parameters => {
                    named_paths.extend(arguments.next());
                }
                Some(verb) if is_listed(trigger, verb) => {}
                _ if argument.head().starts_with('-') => {}
                _ if argument.head().starts_with('/') && self.style == Style::Switches => {}
                _ => operands.push(argument),
            }
        }
        named_paths
            .into_iter()
            .chain(operands)
            .chain(arguments)
            .collect()
    }

    fn takes_value(&self, flag: &str) -> bool {
        let is_shortened = |name: &str| {
            self.style == Style::Parameters && flag.len() > 2 && name.starts_with(flag)
        };
        self.valued_flags
            .split_ascii_whitespace()
            .any(|name| name == flag || is_shortened(name))
    }

    /// Reports a move or a copy. Its target is the last operand, or the folder after `-t`.
    fn report_transfer(
        &self,
        analysis: &mut Analysis<'_>,
        call: ProgramCall<'_>,
        operands: &[&Value],
    ) {
        let by_flag = values_of("--target-directory", call)
            .chain(values_of("-t", call))
            .next();
        let by_flag = by_flag.filter(|_| is_listed(self.valued_flags, "-t"));
        let (target, sources) = match (&by_flag, operands.split_last()) {
            (Some(target), _) => (target, operands),
            (None, Some((target, sources))) => (*target, sources),
            (None, None) => return analysis.report(Finding::Changes),
        };

        for source in sources {
            match self.effect {
                HarmEffect::Moves => analysis.change(source, call.cwd, FileChange::Move),
                _ if source.literal().is_some() => analysis.check_named_secret(source, call.cwd),
                _ => analysis.show_contents(source, call.cwd, ReadScope::File),
            }
        }
        let change = if matches!(self.effect, HarmEffect::Mirrors) {
            FileChange::Alter
        } else {
            FileChange::Fill
        };
        analysis.change(target, call.cwd, change);
    }
}

/// Yields the value of each use of `flag`, whether it is attached or the next argument.
fn values_of(flag: &str, call: ProgramCall<'_>) -> impl Iterator<Item = Value> {
    call.arguments
        .iter()
        .enumerate()
        .filter_map(move |(at, argument)| match match_trigger(flag, argument)? {
            attached if attached.is("") => call.arguments.get(at + 1).cloned(),
            attached => Some(attached),
        })
}
