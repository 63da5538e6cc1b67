//! Which files may be opened: a person's own, by the guard's word on each.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Instant;

use cleanup_disk::Stat;
use cleanup_disk::survey::{
    Failure, Gaps, Limits, Names, Selection, Survey, Walk, WalkOptions, WatchList, survey,
};
use cleanup_similar::Format;

use crate::sandbox::{Classifier, Tier, TierReason, Veto};
use crate::{Context, Error, SpelledPath};

/// Programs keep their state and their secrets under such names.
const HIDDEN: &str = ".*";
const WEIGHTS: [&str; 6] = [
    "*.safetensors",
    "*.gguf",
    "*.ckpt",
    "*.onnx",
    "*.pth",
    "pytorch_model*.bin",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exclusion {
    /// L0, or a key.
    Protected,
    /// A bundle, repository or environment.
    Whole,
    ModelStore,
    /// A rule makes it L1 or L2, so it is for discovery.
    AppData,
}

pub(super) struct Candidate {
    pub path: PathBuf,
    pub stat: Stat,
    pub format: Format,
}

pub(super) struct Candidates {
    /// In order of path, with one name for each.
    pub files: Vec<Candidate>,
    pub unreadable: Vec<Failure>,
    pub left_out: Vec<(PathBuf, Exclusion)>,
    pub is_complete: bool,
}

/// The place that rules a file out, and why.
type Bar = Option<(PathBuf, Exclusion)>;

impl Candidates {
    pub fn under(
        context: Context<'_>,
        folders: &[PathBuf],
        exclude: &[PathBuf],
        deadline: Option<Instant>,
    ) -> Result<Candidates, Error> {
        let mut classifier = Classifier::here(context)?;
        let (Survey { mut selected, .. }, Gaps { errors, cut, .. }) =
            walk(context, folders, exclude, deadline)?.with_gaps();
        selected.sort_by(|(one, _), (other, _)| one.cmp(other));
        let stores = model_stores(&selected, folders);

        let (mut files, mut left_out, mut is_complete) =
            (Vec::new(), BTreeMap::new(), cut.is_none());
        let (mut by_folder, mut seen) = (HashMap::<PathBuf, Bar>::new(), HashSet::new());
        for (path, stat) in selected {
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                is_complete = false;
                break;
            }
            let (Some(format), Some(folder)) = (Format::of(&path), path.parent()) else {
                continue;
            };
            if !by_folder.contains_key(folder) {
                by_folder.insert(folder.into(), bar_around(&mut classifier, &stores, &path)?);
            }
            match by_folder[folder]
                .clone()
                .map_or_else(|| bar_on(&mut classifier, &path), |bar| Ok(Some(bar)))?
            {
                Some((place, why)) => _ = left_out.insert(place, why),
                None if seen.insert(stat.identity) => files.push(Candidate { path, stat, format }),
                None => {}
            }
            context.control.count_entries(1);
        }
        Ok(Candidates {
            files,
            unreadable: errors,
            left_out: left_out.into_iter().collect(),
            is_complete,
        })
    }
}

/// Lists names, and opens no file.
fn walk(
    context: Context<'_>,
    folders: &[PathBuf],
    exclude: &[PathBuf],
    deadline: Option<Instant>,
) -> Result<Walk, Error> {
    let names = |globs: &[String]| Names::new(globs).expect("the globs are constants");
    let wanted: Vec<String> = Format::extensions()
        .map(|it| format!("*.{it}"))
        .chain(WEIGHTS.map(Into::into))
        .collect();
    let exclude: Vec<PathBuf> = exclude
        .iter()
        .filter_map(|path| cleanup_disk::real_path(path).ok())
        .collect();
    // A folder inside another has a walk of its own.
    let mut watch = WatchList::new([&exclude, folders].concat(), names(&[HIDDEN.into()]));
    watch.selection = Some(Selection {
        names: Some(names(&wanted)),
        ..Selection::default()
    });

    let (limits, mut all) = (
        Limits {
            deadline,
            ..Limits::default()
        },
        Walk::default(),
    );
    for folder in folders
        .iter()
        .filter(|folder| !exclude.iter().any(|excluded| folder.starts_with(excluded)))
    {
        all = all.join(
            survey(folder, &watch, WalkOptions::within(limits), context.control)
                .map_err(Error::reading(folder))?,
        );
    }
    Ok(all)
}

/// Folders that hold weights. One stray download does not make a store of a folder that the person named.
fn model_stores(selected: &[(PathBuf, Stat)], named: &[PathBuf]) -> HashSet<PathBuf> {
    let holders = selected
        .iter()
        .filter(|(path, _)| Format::of(path).is_none())
        .filter_map(|(path, _)| path.parent());
    let is_store = |folder: &&Path| {
        !named.iter().any(|it| it == folder)
            || cleanup_disk::stat(&folder.join("config.json")).is_ok()
    };
    holders.filter(is_store).map(Into::into).collect()
}

/// The same for every file of a folder.
fn bar_around(
    classifier: &mut Classifier,
    stores: &HashSet<PathBuf>,
    file: &Path,
) -> Result<Bar, Error> {
    let whole = classifier
        .guard
        .wholes_around(&[file.into()])?
        .pop()
        .flatten();
    let store = || file.ancestors().find(|folder| stores.contains(*folder));
    Ok(whole
        .map(|whole| (whole.0, Exclusion::Whole))
        .or_else(|| Some((store()?.into(), Exclusion::ModelStore))))
}

fn bar_on(classifier: &mut Classifier, file: &Path) -> Result<Bar, Error> {
    let assessment = classifier.classify(file)?;
    let why = match assessment.tier {
        Tier::L0 => Exclusion::Protected,
        Tier::L3 if assessment.ground == TierReason::Veto(Veto::Key) => Exclusion::Protected,
        Tier::L3 => return Ok(None),
        Tier::L1 | Tier::L2 => Exclusion::AppData,
    };
    Ok(Some((SpelledPath::from_bytes(assessment.at).0, why)))
}
