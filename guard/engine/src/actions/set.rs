//! A set: the files under one folder that a rule picks by age or type, frozen into a literal list.

use std::path::{Path, PathBuf};

use super::common::trashing::{self, FromTrash};
use super::{Actor, Checked, Choice, Inspection, ItemBuilder, Job, RunState, Shape, Source, Undo};
use crate::model::{Candidate, Error, Item, Outcome};

pub(super) struct Set;

impl Actor for Set {
    fn name(&self) -> &'static str {
        "set"
    }

    fn shape(&self) -> Shape {
        Shape::List
    }

    fn undo(&self) -> Option<&'static dyn Undo> {
        Some(&FromTrash)
    }

    fn inspect(
        &self,
        builder: &mut ItemBuilder<'_>,
        asked: &Inspection<'_>,
    ) -> Result<Vec<Candidate>, Error> {
        builder.candidates(asked.place, &asked.selector.except)
    }

    fn choices(&self, item: &Item) -> Vec<Choice> {
        vec![Choice::members(Source::new(&Set, &*item.path), item)]
    }

    fn count(&self, item: &Item) -> u64 {
        item.files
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
