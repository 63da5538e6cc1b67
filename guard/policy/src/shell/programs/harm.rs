//! A row of the table that names what a blocked call would have done.
//!
//! Matching is loose on purpose. The call is blocked whatever is found here, and a miss only leaves
//! it `opaque`.

use super::names::Names;
use super::options::{Style, is_listed};
use crate::shell::analysis::Analysis;
use crate::shell::call::ProgramCall;
use crate::shell::contents::ReadScope;
use crate::shell::files::FileChange;
use crate::shell::value::Value;
use crate::shell::windows::anywhere_under_parent;
use crate::verdict::{Finding, OpaqueReason};

#[derive(Clone, Copy)]
pub enum Effect {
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
    pub names: Names,
    /// Alternatives separated by commas, each of words that must all be among the arguments. A word
    /// may end in `*`, and `=-S` is `-S` outside a cluster.
    triggers: &'static str,
    /// Flags whose next argument is no operand.
    valued_flags: &'static str,
    style: Style,
    effect: Effect,
}

pub const fn does(effect: Effect, names: &'static str) -> Harm {
    Harm {
        names: Names::of(names),
        triggers: "",
        valued_flags: "",
        style: Style::Getopt,
        effect,
    }
}

/// Whether `argument` is `trigger`, perhaps clustered or abbreviated, and if so the value attached
/// to it.
fn matched(trigger: &str, argument: &Value) -> Option<Value> {
    let head = argument.head();
    let (given, value_starts) = head
        .split_once('=')
        .map_or((head, head.len()), |(given, _)| (given, given.len() + 1));
    let end = match (trigger.strip_suffix('*'), trigger.as_bytes()) {
        // `-S` and `-s` differ, while `/MOV` and `/mov` do not.
        (Some(start), _) => {
            let fits = |it: &&str| {
                *it == start || (!start.starts_with('-') && it.eq_ignore_ascii_case(start))
            };
            head.get(..start.len()).filter(fits).map(str::len)
        }
        (None, [b'=', ..]) => (head == &trigger[1..]).then_some(head.len()),
        (None, [b'-', b'-', ..]) => {
            (given.len() > 3 && trigger.starts_with(given)).then_some(value_starts)
        }
        (None, [b'-', letter]) if head.starts_with('-') => head
            .bytes()
            .skip(1)
            .take_while(u8::is_ascii_alphanumeric)
            .position(|it| it == *letter)
            .map(|at| at + 2),
        (None, _) => head.eq_ignore_ascii_case(trigger).then_some(head.len()),
    };
    end.map(|end| argument.after(end))
}

/// A secret that is handed to a program we cannot follow is taken to be shown.
pub fn mention_files(analysis: &mut Analysis<'_>, call: ProgramCall<'_>) {
    for argument in call.arguments {
        let path_starts = argument.head().rfind(['=', '@']).map_or(0, |sign| sign + 1);
        analysis.check_named_secret(&argument.after(path_starts), call.cwd);
    }
}

impl Harm {
    pub const fn on(self, triggers: &'static str) -> Harm {
        Harm { triggers, ..self }
    }

    pub const fn past(self, valued_flags: &'static str) -> Harm {
        Harm {
            valued_flags,
            ..self
        }
    }

    pub const fn styled(self, style: Style) -> Harm {
        Harm { style, ..self }
    }

    /// Whether the row applied.
    pub fn judge(&self, analysis: &mut Analysis<'_>, call: ProgramCall<'_>) -> bool {
        if !analysis.afford(self.triggers.len() / 16 * call.arguments.len()) {
            return false;
        }
        let is_given = |word: &str| {
            call.arguments
                .iter()
                .any(|argument| matched(word, argument).is_some())
        };
        let fires = |trigger: &&str| trigger.split_ascii_whitespace().all(is_given);
        let Some(trigger) = self.triggers.split(',').find(fires).map(str::trim) else {
            return false;
        };
        let operands = self.operands(call, trigger);
        let mut change_all = |paths: &[&Value], change| {
            paths
                .iter()
                .for_each(|path| analysis.change(path, call.cwd, change));
            analysis.report(Finding::Changes);
        };
        match self.effect {
            Effect::Each(change) => change_all(&operands, change),
            Effect::First(change) => change_all(&operands[..operands.len().min(1)], change),
            Effect::RemovesAtAnyDepth => {
                let patterns = operands.iter().filter(|path| path.literal().is_none());
                patterns.for_each(|path| {
                    change_all(&[&anywhere_under_parent(path)], FileChange::Remove)
                });
            }
            Effect::AltersRest => {
                change_all(operands.get(1..).unwrap_or_default(), FileChange::Alter)
            }
            Effect::WritesTo => {
                values_of(trigger, call).for_each(|path| change_all(&[&path], FileChange::Alter))
            }
            Effect::FillsFolder => {
                values_of(trigger, call).for_each(|path| change_all(&[&path], FileChange::Fill))
            }
            Effect::Moves | Effect::Copies | Effect::Mirrors => {
                self.transfer(analysis, call, &operands)
            }
            Effect::Discards if operands.iter().any(|it| it.literal().is_none()) => {
                analysis.report(Finding::Wildcard)
            }
            Effect::Changes | Effect::Discards => analysis.report(Finding::Changes),
            Effect::Sweeps => analysis.report(Finding::Wildcard),
            Effect::Escalates => analysis.report(Finding::Escalation),
            Effect::Installs => analysis.report(Finding::Install),
            Effect::ShowsSecret => analysis.report(Finding::Secret),
            Effect::ShowsEnvironment => analysis.report(Finding::Environment),
            Effect::ShowsPrivate => analysis.report(Finding::Private),
            Effect::Partitions => analysis.report(Finding::Partition),
            Effect::EditsRegistry => analysis.report(Finding::Registry),
            Effect::Network => analysis.report_network(),
            Effect::RunsCode => analysis.report_unread_code(),
            Effect::Opaque(why) => analysis.report_opaque(why),
        }
        if matches!(
            self.effect,
            Effect::Network | Effect::RunsCode | Effect::WritesTo | Effect::Changes
        ) {
            mention_files(analysis, call);
        }
        true
    }

    fn operands<'v>(&self, call: ProgramCall<'v>, trigger: &str) -> Vec<&'v Value> {
        let (mut operands, mut named_paths) = (Vec::new(), Vec::new());
        let mut arguments = call.arguments.iter();
        while let Some(argument) = arguments.next().filter(|argument| !argument.is("--")) {
            match argument.literal() {
                Some(flag) if self.takes_value(flag) => drop(arguments.next()),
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

    fn transfer(&self, analysis: &mut Analysis<'_>, call: ProgramCall<'_>, operands: &[&Value]) {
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
                Effect::Moves => analysis.change(source, call.cwd, FileChange::Move),
                _ if source.literal().is_some() => analysis.check_named_secret(source, call.cwd),
                _ => analysis.show_contents(source, call.cwd, ReadScope::File),
            }
        }
        let change = if matches!(self.effect, Effect::Mirrors) {
            FileChange::Alter
        } else {
            FileChange::Fill
        };
        analysis.change(target, call.cwd, change);
    }
}

/// The value of each use of `flag`, attached or next.
fn values_of(flag: &str, call: ProgramCall<'_>) -> impl Iterator<Item = Value> {
    call.arguments
        .iter()
        .enumerate()
        .filter_map(move |(at, argument)| match matched(flag, argument)? {
            attached if attached.is("") => call.arguments.get(at + 1).cloned(),
            attached => Some(attached),
        })
}
