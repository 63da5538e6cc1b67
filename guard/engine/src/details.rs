//! What helps the person to recognise an item: a model's real name, a project's age.

use std::path::{Path, PathBuf};

use cleanup_disk::survey::{Limits, Names, TaskControl, WalkOptions, WatchList, survey};
use jiff::Timestamp;

use crate::manifest::Project;
use crate::rules::{Built, NamedBy};

/// Enough of a project to tell when it was last worked on.
const SAMPLE: Limits = Limits {
    depth: Some(4),
    entries: Some(3000),
    deadline: None,
};

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

pub(crate) fn model_names(way: NamedBy, path: &Path) -> Vec<String> {
    match way {
        NamedBy::Folder => vec![name_of(path)],
        NamedBy::Hub => name_of(path)
            .split_once("--")
            .map(|(_, name)| name.replace("--", "/"))
            .into_iter()
            .collect(),
        // `manifests/<host>/<namespace>/<model>/<tag>`, in the store that `path` is or is a part of.
        NamedBy::Ollama => {
            let manifests = path
                .ancestors()
                .take(2)
                .map(|store| store.join("manifests"))
                .filter(|it| it.is_dir())
                .take(1);
            let tags = (0..4).fold(manifests.collect(), |above: Vec<PathBuf>, _| {
                above.iter().flat_map(|it| children(it)).collect()
            });
            let mut names: Vec<_> = tags
                .iter()
                .filter_map(|tag| Some(format!("{}:{}", name_of(tag.parent()?), name_of(tag))))
                .collect();
            names.sort();
            names
        }
    }
}

/// `None` for a piece of a folder that was split, and for a folder that belongs to no project.
pub(crate) fn project(built: &Built, folder: &Path, control: &TaskControl) -> Option<Project> {
    let (path, markers) = (folder.parent()?, [&built.beside[..], &built.locks].concat());
    let find = |globs: &[String]| {
        let names = Names::new(
            &globs
                .iter()
                .map(|glob| glob.to_lowercase())
                .collect::<Vec<_>>(),
        )
        .ok()?;
        children(path)
            .filter(|file| names.matches(file.file_name().unwrap_or_default()))
            .min()
    };
    find(&markers)?;
    // Fetching and building are not working on it.
    let not_sources = Names::new(&[".*".into(), "node_modules".into()]).ok()?;
    let sources = survey(
        path,
        &WatchList::new(vec![folder.to_owned()], not_sources),
        WalkOptions::within(SAMPLE),
        control,
    )
    .ok()?
    .even_if_partial();
    let last_commit =
        cleanup_disk::stat(&path.join(".git/logs/HEAD")).map_or(0, |log| log.modified);
    Some(Project {
        last_active: Timestamp::from_nanosecond(sources.last_modified.max(last_commit).into())
            .ok()?,
        lock_file: find(&built.locks).map(|file| name_of(&file)),
        path: path.to_owned().into(),
    })
}
