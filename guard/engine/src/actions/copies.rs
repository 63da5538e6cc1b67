//! Extra copies of a file. Each is tied to a *keeper*, the copy that stays, so the last cannot go.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cleanup_disk::dupes::are_copies;
use cleanup_disk::{FileKind, is_in_memory, mount_point};

use super::common::trashing::{self, FromTrash};
use super::select::Extent;
use super::set::largest_paths;
use super::{Actor, Checked, Choice, Inspection, ItemBuilder, Job, RunState, Shape, Source, Undo};
use crate::model::{
    Action, Candidate, Disposition, Error, Item, ItemKind, Outcome, Reason, Refusal, Tier,
};

pub(super) struct Copies;

/// A group of files that were found equal, and the person's choice among them.
#[derive(Clone, Debug)]
pub(crate) struct CopyGroup {
    pub files: Arc<[PathBuf]>,
    /// The files that go. `None` is all of them that no exception keeps.
    pub extras: Option<Vec<PathBuf>>,
    /// Groups that were chosen in bulk are asked about together.
    pub is_bulk: bool,
    /// Whether the files were found equal by an earlier run, and may differ by now.
    pub is_stale: bool,
}

/// The copy that a group is left with.
enum Keeper<'a> {
    Lasting(&'a Path),
    /// It lies in a cache or the like, and so could go unasked.
    Fleeting(&'a Path),
    None,
}

/// The copies that make one item: those of one group, or of all the groups that were chosen in
/// bulk, that lie on one volume and go the same way for the same reason.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SetKey {
    group: Option<usize>,
    volume: PathBuf,
    disposition: Disposition,
    is_shared: bool,
}

impl CopyGroup {
    pub(super) fn chosen(&self) -> &[PathBuf] {
        self.extras.as_deref().unwrap_or(&self.files)
    }
}

impl From<CopyGroup> for Choice {
    /// All groups share one source, because a keeper in one group must not be an extra in another.
    fn from(group: CopyGroup) -> Choice {
        Choice::new(Source::new(&Copies, PathBuf::new()), Extent::Copies(group))
    }
}

impl Actor for Copies {
    fn name(&self) -> &'static str {
        "copies"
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
        let extras_by_group = extras_by_group(asked);
        // A file that goes with an earlier item of the manifest cannot be a keeper either.
        let planned = asked.earlier.iter().flat_map(|item| &item.targets);
        let mut going: HashSet<&Path> = planned.map(|target| &*target.path).collect();
        going.extend(extras_by_group.iter().flatten().map(PathBuf::as_path));

        let mut sets = BTreeMap::new();
        let mut candidates = Vec::new();
        for (index, (group, extras)) in asked.copies.iter().zip(&extras_by_group).enumerate() {
            let keeper = keeper_of(builder, group, extras, &going)?;
            let wholes = builder.classifier.guard.wholes_around(extras)?;
            for (file, whole) in extras.iter().zip(wholes) {
                match extra_copy(builder, file, &keeper, whole.as_deref())? {
                    Err(refusal) => candidates.push(Err(refusal)),
                    Ok(copy) if !asked.selector.is_old_enough(&copy.targets[0]) => {
                        candidates.push(Err(copy.refused(Reason::TooNew, file)));
                    }
                    Ok(copy) => add_to_set(&mut sets, (!group.is_bulk).then_some(index), copy),
                }
            }
        }
        candidates.extend(sets.into_values().map(Ok));
        Ok(candidates)
    }

    fn choices(&self, item: &Item) -> Vec<Choice> {
        let pairs = item.targets.iter().filter_map(|target| {
            let keeper = target.keeper.clone()?.0;
            let extra = target.path.0.clone();
            Some(CopyGroup {
                files: [keeper, extra.clone()].into(),
                extras: Some(vec![extra]),
                is_bulk: true,
                is_stale: true,
            })
        });
        pairs.map(Choice::from).collect()
    }

    fn plan_arguments<'a>(&self, item: &'a Item) -> Vec<&'a Path> {
        largest_paths(item)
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

/// Returns the files that are to go from each group, less those that an exception keeps.
fn extras_by_group(asked: &Inspection<'_>) -> Vec<Vec<PathBuf>> {
    let is_kept = |file: &Path| asked.selector.kept_at(file).is_some();
    let extras_of = |group: &&CopyGroup| {
        group
            .chosen()
            .iter()
            .filter(|file| !is_kept(file))
            .cloned()
            .collect()
    };
    asked.copies.iter().map(extras_of).collect()
}

fn keeper_of<'a>(
    builder: &mut ItemBuilder<'_>,
    group: &'a CopyGroup,
    extras: &[PathBuf],
    going: &HashSet<&Path>,
) -> Result<Keeper<'a>, Error> {
    let mut keeper = Keeper::None;
    for file in group.files.iter().filter(|file| stays(file, going)) {
        let is_equal =
            |extra: &PathBuf| are_copies(file, extra, builder.context.control).unwrap_or(false);
        if group.is_stale && !extras.iter().all(is_equal) {
            continue;
        }
        // A file in memory is gone after a restart, so it cannot stand in for one on a disk.
        let ends_sooner = is_in_memory(file) && !extras.iter().all(|extra| is_in_memory(extra));
        if !ends_sooner && builder.classifier.will_last(file)? {
            return Ok(Keeper::Lasting(file));
        }
        keeper = Keeper::Fleeting(file);
    }
    Ok(keeper)
}

fn stays(file: &Path, going: &HashSet<&Path>) -> bool {
    let is_going = file.ancestors().any(|path| going.contains(path));
    !is_going && cleanup_disk::stat(file).is_ok_and(|stat| stat.kind == FileKind::File)
}

/// Returns `file` as an item of one copy. `whole` is the bundle or database that it is part of.
fn extra_copy(
    builder: &mut ItemBuilder<'_>,
    file: &Path,
    keeper: &Keeper<'_>,
    whole: Option<&Path>,
) -> Result<Candidate, Error> {
    let refused =
        |reason, evidence: &Path| Ok(Err(Refusal::new(file, Tier::L3, reason).about(evidence)));

    let item = match builder
        .candidates(file, &[])?
        .into_iter()
        .next()
        .transpose()
    {
        Ok(item) => item,
        Err(refusal) => return Ok(Err(refusal)),
    };
    if let Some(whole) = whole {
        return refused(Reason::CopyInWhole, whole);
    }
    let is_in_cache = item
        .as_ref()
        .is_some_and(|item| item.tier.may_be_proposed());
    let is_installed = builder.classifier.is_installed(file)?;
    let keeper = match *keeper {
        Keeper::None => return refused(Reason::CopyLast, file),
        _ if is_in_cache => return refused(Reason::CopyInCache, file),
        _ if is_installed => return refused(Reason::CopyInstalled, file),
        Keeper::Fleeting(keeper) => return refused(Reason::CopyKeeperMayGo, keeper),
        Keeper::Lasting(keeper) => keeper,
    };

    // Something else may have taken its name since the search.
    let is_that_file =
        |item: &Item| item.action == Action::File(ItemKind::File) && *item.path == *file;
    let Some(mut item) = item.filter(is_that_file) else {
        return refused(Reason::Missing, file);
    };
    item.targets[0].keeper = Some(keeper.to_owned().into());
    item.action = Action::Copies;
    item.reason = if item.reason.is_shared() {
        Reason::CopySynced
    } else {
        Reason::Copy
    };
    item.evidence = None;
    Ok(Ok(item))
}

fn add_to_set(sets: &mut BTreeMap<SetKey, Item>, group: Option<usize>, copy: Item) {
    let file = &copy.path;
    let key = SetKey {
        group,
        volume: mount_point(file),
        disposition: copy.disposition,
        is_shared: copy.reason.is_shared(),
    };
    let set = sets.entry(key).or_insert_with(|| Item {
        targets: Vec::new(),
        ..copy.clone()
    });
    // The path of a set is the deepest folder that holds all of its files.
    while !file.starts_with(&*set.path) || set.path == *file {
        set.path.0.pop();
    }
    set.in_use_by = set.in_use_by.take().or(copy.in_use_by);
    set.targets.extend(copy.targets);
}
