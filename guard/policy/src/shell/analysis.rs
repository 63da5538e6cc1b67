//! Collects the findings on one action, and limits the work of finding them.

use std::cell::OnceCell;

use super::call::{Cwd, ProgramCall};
use super::remote;
use super::uses::Uses;
use crate::facts::Unseen;
use crate::judge::Setting;
use crate::l0::L0;
use crate::machine::Machine;
use crate::open_list::OpenList;
use crate::path::{AbsPath, Os};
use crate::verdict::{Advice, AdviceKind, Finding, OpaqueReason, Verdict};

/// The longest script that is read.
const MOST_BYTES: usize = 64 * 1024;
/// How deeply brackets, substitutions and child shells may nest.
pub const MOST_LEVELS: usize = 64;
/// The work allowed for one action, in units of about one byte handled. A limit on length is not
/// enough, because loops, braces and variables multiply a short command.
const MOST_WORK: usize = 1024 * 1024;
/// How much of the offending part a verdict quotes.
const LONGEST_PART: usize = 120;
/// How much of the text at which a parser stopped is quoted back.
const LONGEST_EXCERPT: usize = 24;
/// The work of searching the tables.
const TABLE_LOOKUP_WORK: usize = 256;
/// The work of building the L0 table for the system on the other side of WSL.
const OTHER_SYSTEM_WORK: usize = 32 * 1024;

/// The part that was being judged before [`Analysis::descend`].
pub struct OuterPart(String);

/// Where a parser could go no further, and why.
#[derive(Clone, Copy)]
pub struct ParseFailure {
    pub at: usize,
    pub why: OpaqueReason,
}

/// The result of a parsing step that records where it failed.
pub type ParseResult<T> = Result<T, ParseFailure>;

/// The state of judging one action. Every check reports to it, and [`Analysis::verdict`] returns
/// the strictest finding.
pub struct Analysis<'a> {
    pub setting: &'a Setting<'a>,
    strictest: Verdict,
    /// The piece of the action that is being judged, which a verdict quotes.
    part: String,
    work_left: usize,
    /// How deeply that piece is nested.
    level: usize,
    /// Whether any part uses the network.
    downloads: bool,
    /// The first part that runs code which the guard has not read.
    runs_code: Option<String>,
    /// The first part that reads an environment variable which may hold a secret, and the
    /// variable's name.
    reads_variable: Option<(String, String)>,
    /// The files whose contents may be shown. It is built on first use, because most commands show
    /// no file.
    open_list: OnceCell<OpenList>,
    pub uses: Uses,
    /// Every call that was judged, program first, to compare with what a real shell runs.
    #[cfg(test)]
    pub calls: Vec<Vec<super::Value>>,
}

impl<'a> Analysis<'a> {
    pub fn new(setting: &'a Setting<'a>) -> Analysis<'a> {
        Analysis {
            setting,
            strictest: Verdict {
                finding: Finding::ReadOnly,
                part: String::new(),
                advice: None,
            },
            part: String::new(),
            work_left: MOST_WORK,
            level: 0,
            downloads: false,
            runs_code: None,
            reads_variable: None,
            open_list: OnceCell::new(),
            uses: Uses::default(),
            #[cfg(test)]
            calls: Vec::new(),
        }
    }

    pub(super) fn open_list(&self) -> &OpenList {
        self.open_list
            .get_or_init(|| OpenList::new(self.setting.machine, self.setting.facts))
    }

    /// Names the piece of the action that the next findings are about.
    pub fn set_part(&mut self, part: &str) {
        self.part = shortened(part, LONGEST_PART);
    }

    /// Starts on `script`, and returns whether to parse it. A script that is too long is reported
    /// instead.
    #[must_use]
    pub fn begin(&mut self, script: &str) -> bool {
        self.set_part(script);
        if script.len() > MOST_BYTES {
            self.report_opaque(OpaqueReason::OverLimit);
            return false;
        }
        remote::check_script(self, script);
        self.afford(script.len())
    }

    /// Reports the parser's failure, if there was one, and returns whether to judge the commands
    /// that were parsed. Those before a failure are judged too, as they may name a worse danger.
    #[must_use]
    pub fn report_parse_failure(&mut self, script: &str, failure: Option<ParseFailure>) -> bool {
        let Some(ParseFailure { at, why }) = failure else {
            return true;
        };
        self.set_part(line_at(script, at));
        if why == OpaqueReason::OverLimit {
            self.report_opaque(why);
            return false;
        }
        let advice = AdviceKind::RewriteNear.about(excerpt_at(script, at));
        self.advise(Finding::Opaque(why), advice);
        true
    }

    /// Reports a finding about the current part.
    pub fn report(&mut self, finding: Finding) {
        self.record(finding, None);
    }

    /// Reports a finding, with advice on what to do instead.
    pub fn advise(&mut self, finding: Finding, advice: Advice) {
        self.record(finding, Some(advice));
    }

    /// Keeps `finding` if it is the strictest so far, so nothing later in a command can excuse
    /// something earlier. The paths of several removals are gathered into one finding.
    pub(super) fn record(&mut self, finding: Finding, advice: Option<Advice>) {
        match (&mut self.strictest.finding, finding) {
            (Finding::Removes(paths), Finding::Removes(more)) => {
                for path in more {
                    if !paths.contains(&path) {
                        paths.push(path);
                    }
                }
            }
            (current, finding) if finding.severity() > current.severity() => {
                self.strictest = Verdict {
                    finding,
                    part: self.part.clone(),
                    advice: advice.and_then(quotable),
                };
            }
            _ => {}
        }
    }

    pub fn is_allowed_so_far(&self) -> bool {
        self.strictest.finding == Finding::ReadOnly
    }

    /// Reports that the guard cannot tell what the current part would do.
    pub fn report_opaque(&mut self, why: OpaqueReason) {
        self.report(Finding::Opaque(why));
    }

    pub fn report_network(&mut self) {
        self.downloads = true;
        self.report_opaque(OpaqueReason::Network);
    }

    /// Reports that the current part runs code which the guard has not read.
    pub fn report_unread_code(&mut self) {
        self.runs_code.get_or_insert_with(|| self.part.clone());
        self.report_opaque(OpaqueReason::Interpreter);
    }

    /// Notes a read of an environment variable that may hold a secret. It becomes the verdict only
    /// if nothing else blocks the action.
    pub fn report_closed_variable(&mut self, name: &str) {
        self.reads_variable
            .get_or_insert_with(|| (self.part.clone(), name.into()));
    }

    /// Charges `work` against the limit, and returns whether any is left. When none is, the action
    /// is already blocked, so the caller may simply stop.
    #[must_use]
    pub fn afford(&mut self, work: usize) -> bool {
        self.work_left = self.work_left.saturating_sub(work);
        if self.work_left == 0 {
            self.report_opaque(OpaqueReason::OverLimit);
        }
        self.work_left > 0
    }

    /// Charges for looking `call` up in the tables, as [`Self::afford`] does.
    #[must_use]
    pub(super) fn afford_call(&mut self, call: ProgramCall<'_>) -> bool {
        #[cfg(test)]
        self.calls.push(
            std::iter::once(call.program)
                .chain(call.arguments)
                .cloned()
                .collect(),
        );
        self.afford(TABLE_LOOKUP_WORK + call.arguments.len() * 8)
    }

    pub fn level(&self) -> usize {
        self.level
    }

    /// Goes one level deeper. When that is too deep, it blocks the action and returns `None`.
    #[must_use]
    pub fn descend(&mut self) -> Option<OuterPart> {
        if self.level >= MOST_LEVELS {
            self.report_opaque(OpaqueReason::OverLimit);
            return None;
        }
        self.level += 1;
        Some(OuterPart(self.part.clone()))
    }

    /// Undoes [`Self::descend`], so that later findings quote the outer part again.
    pub fn ascend(&mut self, outer: OuterPart) {
        self.level -= 1;
        self.part = outer.0;
    }

    /// Runs `look` one level deeper. When that is too deep, it blocks the action and returns
    /// `None`.
    pub fn nested<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let outer = self.descend()?;
        let result = look(self);
        self.ascend(outer);
        Some(result)
    }

    /// Runs `look` on something that executes on `os`. Across the border of WSL, the home, the
    /// working folder and the disk are unknown.
    pub fn on_system(&mut self, os: Os, cwd: &Cwd, look: impl FnOnce(&mut Analysis<'_>, &Cwd)) {
        if os == self.setting.machine.os() {
            return look(self, cwd);
        }
        let Some(machine) = placeholder_machine(os) else {
            return;
        };
        if !self.afford(OTHER_SYSTEM_WORK) {
            return;
        }

        let setting = Setting {
            machine: &machine,
            l0: &L0::new(&machine, &Unseen),
            facts: &Unseen,
            cwd: None,
        };
        let mut other = Analysis {
            part: self.part.clone(),
            work_left: self.work_left,
            level: self.level,
            ..Analysis::new(&setting)
        };
        other.nested(|other| look(other, &Cwd::unknown()));
        self.work_left = other.work_left;

        let verdict = other.verdict();
        let finding = match verdict.finding {
            // A plan on this system could not hold the other system's paths.
            Finding::Removes(_) => Finding::Changes,
            finding => finding,
        };
        self.part = verdict.part;
        self.record(finding, verdict.advice);
    }

    /// Adds the findings that depend on the whole action, and returns the strictest.
    pub fn verdict(mut self) -> Verdict {
        // Downloading and running code is an install, whether a pipe, a substitution or a file
        // joins the two.
        if self.downloads
            && let Some(part) = self.runs_code.take()
        {
            self.part = part;
            self.report(Finding::Install);
        }

        // A command that is stopped anyway shows nothing, and `rm -r $OUT` is better named for what
        // it would destroy.
        if self.is_allowed_so_far()
            && let Some((part, name)) = self.reads_variable.take()
        {
            self.part = part;
            self.advise(Finding::Environment, AdviceKind::AvoidVariable.about(name));
        }
        self.strictest
    }
}

/// A machine that runs `os`, with a made-up home.
fn placeholder_machine(os: Os) -> Option<Machine> {
    let home = match os {
        Os::Windows => r"C:\Users\user",
        Os::Linux | Os::Macos => "/home/user",
    };
    AbsPath::parse(os, home).map(Machine::with_home)
}

/// Shortens the subject of `advice`. Returns `None` when the subject is wholly unknown, so that
/// there is nothing to quote.
fn quotable(advice: Advice) -> Option<Advice> {
    if advice.subject.trim_matches(['…', ' ']).is_empty() {
        return None;
    }
    let subject = shortened(&advice.subject, LONGEST_PART * 2);
    Some(advice.kind.about(subject))
}

/// The line of `script` that holds the byte `at`.
fn line_at(script: &str, at: usize) -> &str {
    let line_starts = script[..at].rfind('\n').map_or(0, |newline| newline + 1);
    script[line_starts..].lines().next().unwrap_or(script)
}

/// The text at which a parser stopped. It starts with the word before `at`, because the parser has
/// often read a letter or two of what it could not follow.
fn excerpt_at(script: &str, at: usize) -> String {
    let last_blank = script[..at].trim_end().rfind([' ', '\t', '\n']);
    let word_starts = last_blank.map_or(0, |blank| blank + 1);
    let rest_of_line = script[word_starts..].lines().next().unwrap_or_default();
    shortened(rest_of_line, LONGEST_EXCERPT)
}

fn shortened(text: &str, longest: usize) -> String {
    let end = text.floor_char_boundary(longest);
    let ellipsis = if end < text.len() { "…" } else { "" };
    [text[..end].trim(), ellipsis].concat()
}
