//! The findings on one action, and the limits on the work of finding them.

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
use crate::verdict::{Advice, Finding, OpaqueReason, Remedy, Verdict};

const MOST_BYTES: usize = 64 * 1024;
pub const MOST_LEVELS: usize = 64;
/// Loops, braces and variables multiply a short command. One unit is about one byte handled.
const MOST_WORK: usize = 1024 * 1024;
const LONGEST_PART: usize = 120;
/// How much of the text at which a parser stopped is quoted back.
const LONGEST_EXCERPT: usize = 24;
/// The work of searching the tables.
const LOOKUP: usize = 256;
/// The work of laying the L0 table over another system.
const OTHER_SYSTEM: usize = 32 * 1024;

/// The part that was being judged before [`Analysis::descend`].
pub struct OuterPart(String);

/// Where a parser could go no further, and why.
#[derive(Clone, Copy)]
pub struct ParseFailure {
    pub at: usize,
    pub why: OpaqueReason,
}

pub struct Analysis<'a> {
    pub setting: &'a Setting<'a>,
    strictest: Verdict,
    /// The piece of the action that findings are now laid to.
    part: String,
    work_left: usize,
    level: usize,
    downloads: bool,
    /// The first part that runs code which the guard has not read.
    runs_code: Option<String>,
    /// The first part that reads a closed variable, and the variable's name.
    reads_variable: Option<(String, String)>,
    /// Built on first use: most commands show no file.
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

    /// Lays the findings that follow to `part`.
    pub fn set_part(&mut self, part: &str) {
        self.part = shortened(part, LONGEST_PART);
    }

    /// Whether `script` is short enough to be read.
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

    /// Reports any stop, and says whether to judge what came before it, which may name a worse danger.
    #[must_use]
    pub fn report_parse_failure(&mut self, script: &str, stop: Option<ParseFailure>) -> bool {
        let Some(ParseFailure { at, why }) = stop else {
            return true;
        };
        let line_starts = script[..at].rfind('\n').map_or(0, |newline| newline + 1);
        self.set_part(script[line_starts..].lines().next().unwrap_or(script));
        // The parser has often read a letter or two of what it could not follow.
        let word_starts = script[..at]
            .trim_end()
            .rfind([' ', '\t', '\n'])
            .map_or(0, |blank| blank + 1);
        let excerpt = shortened(
            script[word_starts..].lines().next().unwrap_or_default(),
            LONGEST_EXCERPT,
        );
        let advice = (why != OpaqueReason::OverLimit).then(|| Remedy::RewriteNear.about(excerpt));
        self.record(Finding::Opaque(why), advice);
        why != OpaqueReason::OverLimit
    }

    pub fn report(&mut self, finding: Finding) {
        self.record(finding, None);
    }

    pub fn advise(&mut self, finding: Finding, advice: Advice) {
        self.record(finding, Some(advice));
    }

    /// Findings only ever get stricter, so nothing later in a command can excuse something earlier.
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
                // Of a value that is wholly unknown there is nothing to quote.
                let advice =
                    advice.filter(|advice| !advice.subject.trim_matches(['…', ' ']).is_empty());
                let advice = advice.map(|advice| {
                    advice
                        .remedy
                        .about(shortened(&advice.subject, LONGEST_PART * 2))
                });
                self.strictest = Verdict {
                    finding,
                    part: self.part.clone(),
                    advice,
                };
            }
            _ => {}
        }
    }

    pub fn is_allowed_so_far(&self) -> bool {
        self.strictest.finding == Finding::ReadOnly
    }

    pub fn report_opaque(&mut self, why: OpaqueReason) {
        self.report(Finding::Opaque(why));
    }

    pub fn report_network(&mut self) {
        self.downloads = true;
        self.report_opaque(OpaqueReason::Network);
    }

    pub fn report_unread_code(&mut self) {
        self.runs_code.get_or_insert_with(|| self.part.clone());
        self.report_opaque(OpaqueReason::Interpreter);
    }

    pub fn report_closed_variable(&mut self, name: &str) {
        self.reads_variable
            .get_or_insert_with(|| (self.part.clone(), name.into()));
    }

    /// Whether there is room for `work` more. When there is not, the action is already blocked.
    #[must_use]
    pub fn afford(&mut self, work: usize) -> bool {
        self.work_left = self.work_left.saturating_sub(work);
        if self.work_left == 0 {
            self.report_opaque(OpaqueReason::OverLimit);
        }
        self.work_left > 0
    }

    /// Whether there is room to look `call` up in the tables.
    #[must_use]
    pub(super) fn afford_call(&mut self, call: ProgramCall<'_>) -> bool {
        #[cfg(test)]
        self.calls.push(
            std::iter::once(call.program)
                .chain(call.arguments)
                .cloned()
                .collect(),
        );
        self.afford(LOOKUP + call.arguments.len() * 8)
    }

    pub fn level(&self) -> usize {
        self.level
    }

    /// Goes one level deeper, unless that is too deep.
    #[must_use]
    pub fn descend(&mut self) -> Option<OuterPart> {
        if self.level >= MOST_LEVELS {
            self.report_opaque(OpaqueReason::OverLimit);
            return None;
        }
        self.level += 1;
        Some(OuterPart(self.part.clone()))
    }

    /// Comes back, so that what was found about other parts is not laid to this one.
    pub fn ascend(&mut self, outer: OuterPart) {
        self.level -= 1;
        self.part = outer.0;
    }

    pub fn nested<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let outer = self.descend()?;
        let result = look(self);
        self.ascend(outer);
        Some(result)
    }

    /// Looks at something that runs on `os`. Across the border of WSL, the home, the folder and the disk are unknown.
    pub fn on_system(&mut self, os: Os, cwd: &Cwd, look: impl FnOnce(&mut Analysis<'_>, &Cwd)) {
        if os == self.setting.machine.os() {
            return look(self, cwd);
        }
        let home = AbsPath::parse(
            os,
            if os == Os::Windows {
                r"C:\Users\user"
            } else {
                "/home/user"
            },
        );
        let Some(machine) = home
            .map(Machine::with_home)
            .filter(|_| self.afford(OTHER_SYSTEM))
        else {
            return;
        };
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
        let Verdict {
            finding,
            part,
            advice,
        } = other.verdict();
        self.part = part;
        // A plan here could not hold the other system's paths.
        self.record(
            if matches!(finding, Finding::Removes(_)) {
                Finding::Changes
            } else {
                finding
            },
            advice,
        );
    }

    pub fn verdict(mut self) -> Verdict {
        // By a pipe, a substitution or a file in between: the route makes no difference.
        if let Some(part) = self.runs_code.take().filter(|_| self.downloads) {
            self.part = part;
            self.report(Finding::Install);
        }
        // A command that is stopped anyway shows nothing, and `rm -r $OUT` is better named for what it would destroy.
        if let Some((part, name)) = self
            .reads_variable
            .take()
            .filter(|_| self.is_allowed_so_far())
        {
            self.part = part;
            self.advise(Finding::Environment, Remedy::AvoidVariable.about(name));
        }
        self.strictest
    }
}

fn shortened(text: &str, longest: usize) -> String {
    let end = text.floor_char_boundary(longest);
    [text[..end].trim(), if end < text.len() { "…" } else { "" }].concat()
}
