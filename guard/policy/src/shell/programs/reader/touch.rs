//! What is left to ask about a call that fits a row: the files that it shows, and those that could
//! steer it.

use super::accept::scripts_and_files;
use super::{Descent, Operands, Reader};
use crate::shell::analysis::Analysis;
use crate::shell::call::{PipeContent, ProgramCall};
use crate::shell::contents::ReadScope;
use crate::shell::programs::options::{Scanned, Style, Takes};
use crate::shell::programs::output::Output;
use crate::shell::programs::{git, steering};
use crate::shell::registry::{self, KeyScope};
use crate::shell::remote::check_path;
use crate::shell::value::{Piece, Value};
use crate::shell::windows::anywhere_under_parent;
use crate::verdict::Finding;

impl Reader {
    /// Judges a call that this row accepted, and returns what is known of its output.
    pub fn judge(
        &self,
        analysis: &mut Analysis<'_>,
        call: ProgramCall<'_>,
        scanned: &Scanned<'_>,
    ) -> PipeContent {
        self.judge_shown_files(analysis, call, scanned);
        self.judge_other_operands(analysis, call, scanned);
        self.open_ignore_files(analysis, call, scanned);
        if let Some(exposure) = self.exposure.filter(|exposure| (exposure.happens)(scanned)) {
            let (remedy, subject) = exposure.advice;
            analysis.advise(Finding::Environment, remedy.about(subject));
        }
        steering::check(analysis, call.cwd, self.steering_files);
        if let Some(touches) = self.git {
            git::check_repository(analysis, call.cwd, scanned, touches);
        }
        match self.output {
            Output::FolderUnless(files) if steering::find(analysis, call.cwd, files).is_some() => {
                PipeContent::Unknown
            }
            output => output.of(call, scanned),
        }
    }

    fn judge_other_operands(
        &self,
        analysis: &mut Analysis<'_>,
        call: ProgramCall<'_>,
        scanned: &Scanned<'_>,
    ) {
        let values = || {
            scanned
                .values(Takes::Value)
                .chain(scanned.operands.iter().copied())
        };
        match self.operands {
            // The files among these have been judged as they were shown.
            Operands::Text | Operands::Pattern | Operands::Script(_) => return,
            Operands::Opened => scanned
                .operands
                .iter()
                .for_each(|file| analysis.note_opened(file, call.cwd)),
            Operands::LocalFiles => values().for_each(|file| analysis.note_opened(file, call.cwd)),
            Operands::RegistryKeys => {
                let shown = if scanned.has("/s") {
                    KeyScope::Subkeys
                } else {
                    KeyScope::OwnValues
                };
                scanned
                    .operands
                    .iter()
                    .for_each(|key| registry::print(analysis, key, shown));
            }
            _ => {}
        }
        values().for_each(|path| check_path(analysis, path));
    }

    /// They can lie anywhere in a tree, and above it in its repository. Without them it would list
    /// other files.
    fn open_ignore_files(
        &self,
        analysis: &mut Analysis<'_>,
        call: ProgramCall<'_>,
        scanned: &Scanned<'_>,
    ) {
        let reads_them = match self.ignore_files {
            Descent::Never => false,
            Descent::With(flags) => scanned.has(flags),
            Descent::Always => true,
        };
        let here = Value::text(".");
        let trees = scanned
            .operands
            .iter()
            .copied()
            .chain((scanned.operands.len() <= 1).then_some(&here));
        for tree in trees.filter(|_| reads_them) {
            analysis.note_opened(tree, call.cwd);
            analysis
                .uses
                .repositories
                .push((tree.clone(), call.cwd.clone()));
        }
    }

    /// The one pattern that a search is limited to, if it is certain.
    fn picked_names<'s>(&self, scanned: &'s Scanned<'_>) -> Option<&'s str> {
        let (flags, undone_by) = self.name_flags;
        // A value that is not known could be another such flag.
        let mut values = scanned
            .flags
            .iter()
            .filter_map(|flag| flag.value.as_ref())
            .chain(scanned.operands.iter().copied());
        let is_certain = values.all(|value| value.literal().is_some()) && !scanned.has(undone_by);
        match scanned.named(flags).collect::<Vec<_>>()[..] {
            [only] if is_certain => only.value.as_ref()?.literal(),
            _ => None,
        }
    }

    fn judge_shown_files(
        &self,
        analysis: &mut Analysis<'_>,
        call: ProgramCall<'_>,
        scanned: &Scanned<'_>,
    ) {
        let descends = match self.descent {
            Descent::Never => false,
            Descent::With(flags) => {
                let could_be_one =
                    |operand: &&Value| operand.pieces().first() == Some(&Piece::Unknown);
                scanned.has(flags)
                    || (scanned.operands.len() > 1 && scanned.operands.iter().any(could_be_one))
            }
            Descent::Always => true,
        };
        let here = Value::text(".");
        let mut shown = match self.operands {
            Operands::Contents | Operands::OneContents => scanned.operands.clone(),
            Operands::Pattern | Operands::Script(_) => scripts_and_files(scanned).1,
            Operands::FirstContents => scanned.operands.iter().copied().take(1).collect(),
            Operands::None
            | Operands::Text
            | Operands::Opened
            | Operands::RegistryKeys
            | Operands::OneOrMore(_)
            | Operands::Names
            | Operands::Words
            | Operands::LocalFiles
            | Operands::Only(_)
            | Operands::One(_) => Vec::new(),
        };
        let reads_pipe =
            matches!(self.descent, Descent::Always) && !matches!(call.input, PipeContent::Terminal);
        shown.extend((descends && shown.is_empty() && !reads_pipe).then_some(&here));
        let is_quiet = scanned
            .named(self.quiet_flags)
            .any(|flag| !flag.follows_operand);
        for file in shown.iter().filter(|file| !file.is("-")) {
            match (is_quiet, descends) {
                (true, _) => {
                    analysis.note_opened(file, call.cwd);
                    analysis.check_named_secret(file, call.cwd);
                    check_path(analysis, file);
                }
                // On Windows what is searched for is the last name, all through its folder.
                (false, true)
                    if self
                        .grammar
                        .is_some_and(|grammar| grammar.style == Style::Switches) =>
                {
                    analysis.show_contents(&anywhere_under_parent(file), call.cwd, ReadScope::File);
                }
                (false, true) => {
                    analysis.search_contents(file, self.picked_names(scanned), call.cwd)
                }
                (false, false) => analysis.show_contents(file, call.cwd, ReadScope::File),
            }
        }
        for file in scanned.values(Takes::File).filter(|file| !file.is("-")) {
            analysis.show_contents(file, call.cwd, ReadScope::File);
        }
        let late_flags = scanned
            .flags
            .iter()
            .filter(|flag| flag.follows_operand && !shown.is_empty());
        for value in late_flags.filter_map(|flag| flag.value.as_ref()) {
            analysis.check_named_secret(value, call.cwd);
        }
    }
}
