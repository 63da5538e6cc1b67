//! Judges what a call that fits a row does to files: those that it shows or opens, and those that
//! could steer it.

use super::accept::{scripts_and_files, values_and_operands};
use super::{Descent, Operands, Reader};
use crate::shell::analysis::Analysis;
use crate::shell::call::{PipeContent, ProgramCall};
use crate::shell::contents::ReadScope;
use crate::shell::programs::options::{Scanned, Style, Takes};
use crate::shell::programs::output::KnownOutput;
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

        if let Some(leak) = self.leak.filter(|leak| (leak.happens)(scanned)) {
            let (kind, subject) = leak.advice;
            analysis.advise(Finding::Environment, kind.about(subject));
        }
        steering::check(analysis, call.cwd, self.steering_files);
        if let Some(repository_use) = self.git {
            git::check_repository(analysis, call.cwd, scanned, repository_use);
        }

        match self.output {
            KnownOutput::FolderUnless(files)
                if steering::find(analysis, call.cwd, files).is_some() =>
            {
                PipeContent::Unknown
            }
            output => output.of(call, scanned),
        }
    }

    fn judge_shown_files(
        &self,
        analysis: &mut Analysis<'_>,
        call: ProgramCall<'_>,
        scanned: &Scanned<'_>,
    ) {
        let descends = self.may_descend(scanned);
        let mut shown = self.shown_operands(scanned);
        // A search with no file named reads the working folder, unless it reads a pipe instead.
        let here = Value::text(".");
        let reads_pipe =
            matches!(self.descent, Descent::Always) && !matches!(call.input, PipeContent::Terminal);
        if descends && shown.is_empty() && !reads_pipe {
            shown.push(&here);
        }

        let is_quiet = scanned
            .named(self.quiet_flags)
            .any(|flag| !flag.follows_operand);
        for file in shown.iter().filter(|file| !file.is("-")) {
            if is_quiet {
                analysis.note_opened(file, call.cwd);
                analysis.check_named_secret(file, call.cwd);
                check_path(analysis, file);
            } else if descends {
                self.judge_search(analysis, call, scanned, file);
            } else {
                analysis.show_contents(file, call.cwd, ReadScope::File);
            }
        }
        for file in scanned.values(Takes::File).filter(|file| !file.is("-")) {
            analysis.show_contents(file, call.cwd, ReadScope::File);
        }

        // To some systems, a flag after an operand and its value are more files to show.
        if !shown.is_empty() {
            let late_flags = scanned.flags.iter().filter(|flag| flag.follows_operand);
            for value in late_flags.filter_map(|flag| flag.value.as_ref()) {
                analysis.check_named_secret(value, call.cwd);
            }
        }
    }

    /// Whether the call could go into the folders that it is given.
    fn may_descend(&self, scanned: &Scanned<'_>) -> bool {
        match self.descent {
            Descent::Never => false,
            Descent::Always => true,
            Descent::With(flags) => {
                let could_be_flag =
                    |operand: &&Value| operand.pieces().first() == Some(&Piece::Unknown);
                scanned.has(flags)
                    || (scanned.operands.len() > 1 && scanned.operands.iter().any(could_be_flag))
            }
        }
    }

    fn shown_operands<'s>(&self, scanned: &'s Scanned<'_>) -> Vec<&'s Value> {
        match self.operands {
            Operands::Contents | Operands::OneContents => scanned.operands.clone(),
            Operands::FirstContents => scanned.operands.iter().copied().take(1).collect(),
            Operands::Pattern | Operands::Script(_) => {
                let (_, files) = scripts_and_files(scanned);
                files
            }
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
        }
    }

    /// Judges a search that shows lines from the files under `path`.
    fn judge_search(
        &self,
        analysis: &mut Analysis<'_>,
        call: ProgramCall<'_>,
        scanned: &Scanned<'_>,
        path: &Value,
    ) {
        let is_windows_program = self
            .grammar
            .is_some_and(|grammar| grammar.style == Style::Switches);
        if is_windows_program {
            // It takes the last name of `path` for a pattern, and looks for that all through the
            // folder.
            analysis.show_contents(&anywhere_under_parent(path), call.cwd, ReadScope::File);
        } else {
            analysis.search_contents(path, self.picked_names(scanned), call.cwd);
        }
    }

    /// Returns the one pattern of file names that a search is limited to, if that is certain.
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

    /// Judges the operands that are not shown. They may still be opened, or lie on another machine.
    fn judge_other_operands(
        &self,
        analysis: &mut Analysis<'_>,
        call: ProgramCall<'_>,
        scanned: &Scanned<'_>,
    ) {
        match self.operands {
            // The files among these have been judged as they were shown.
            Operands::Text | Operands::Pattern | Operands::Script(_) => return,
            Operands::Opened => {
                for file in &scanned.operands {
                    analysis.note_opened(file, call.cwd);
                }
            }
            Operands::LocalFiles => {
                for file in values_and_operands(scanned) {
                    analysis.note_opened(file, call.cwd);
                }
            }
            Operands::RegistryKeys => {
                let scope = if scanned.has("/s") {
                    KeyScope::Subkeys
                } else {
                    KeyScope::OwnValues
                };
                for key in &scanned.operands {
                    registry::print(analysis, key, scope);
                }
            }
            _ => {}
        }
        for path in values_and_operands(scanned) {
            check_path(analysis, path);
        }
    }

    /// Notes that the call opens the `.gitignore` files of the trees that it lists. If it were
    /// confined without them, it would list other files.
    ///
    /// They can lie anywhere in a tree, and above it in its repository.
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
        if !reads_them {
            return;
        }

        let here = Value::text(".");
        let mut trees = scanned.operands.clone();
        // A single operand may be a pattern to look for, and no tree.
        if trees.len() <= 1 {
            trees.push(&here);
        }
        for tree in trees {
            analysis.note_opened(tree, call.cwd);
            let repository = (tree.clone(), call.cwd.clone());
            analysis.uses.repositories.push(repository);
        }
    }
}
