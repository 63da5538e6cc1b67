//! A file, folder or link that goes as a whole, to the trash if one can take it.

use std::path::{Path, PathBuf};

use super::common::trashing::{self, FromTrash};
use super::{Actor, Checked, Choice, Inspection, ItemBuilder, Job, RunState, Shape, Source, Undo};
use crate::model::{Candidate, Error, Item, Outcome};

pub(super) struct File;

impl Source {
    /// Makes the source for whatever lies at a literal path. The guard may divide it into several
    /// files, folders and sets.
    pub fn path(path: &Path) -> Source {
        Source::new(&File, path)
    }
}

impl Actor for File {
    fn name(&self) -> &'static str {
        "file"
    }

    fn shape(&self) -> Shape {
        Shape::Whole
    }

    fn undo(&self) -> Option<&'static dyn Undo> {
        Some(&FromTrash)
    }

    fn is_suggested_unnamed(&self) -> bool {
        true
    }

    fn inspect(
        &self,
        builder: &mut ItemBuilder<'_>,
        asked: &Inspection<'_>,
    ) -> Result<Vec<Candidate>, Error> {
        builder.candidates(asked.place, asked.selector.except())
    }

    fn choices(&self, item: &Item) -> Vec<Choice> {
        vec![Source::path(&item.path).into()]
    }

    fn plan_arguments<'a>(&self, item: &'a Item) -> Vec<&'a Path> {
        vec![&item.path]
    }

    fn destination(
        &self,
        run: &mut RunState<'_>,
        job: Job<'_>,
    ) -> Result<Option<PathBuf>, Outcome> {
        trashing::destination(run, job)
    }

    fn recheck<'j>(&self, run: &mut RunState<'_>, job: Job<'j>) -> Result<Checked<'j>, Outcome> {
        trashing::recheck(run, job)
    }

    fn perform(
        &self,
        run: &mut RunState<'_>,
        checked: Checked<'_>,
        destination: Option<&Path>,
    ) -> Result<Outcome, Outcome> {
        trashing::perform(run, checked, destination)
    }
}
