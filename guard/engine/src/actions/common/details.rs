//! Finds what helps a person to recognise an item: a model's real name, or a project's age.

use std::path::{Path, PathBuf};

use cleanup_disk::survey::{Limits, Names, TaskControl, WalkOptions, WatchList, survey};
use jiff::Timestamp;

use crate::model::{Details, Project};
use crate::rules::{Built, NamedBy, Rule};

/// This much of a project is enough to tell when it was last worked on.
const SAMPLE: Limits = Limits {
    depth: Some(4),
    entries: Some(3000),
    deadline: None,
};
/// Ollama keeps a file at `manifests/<host>/<namespace>/<model>/<tag>` for each model.
const OLLAMA_TAG_DEPTH: usize = 4;

/// Returns the details of the item at `path`, which `rule` covers.
pub(super) fn of(rule: &Rule, path: &Path, control: &TaskControl) -> Details {
    Details {
        app: Some(rule.app.clone()),
        names: rule
            .named_by
            .map(|way| model_names(way, path))
            .unwrap_or_default(),
        project: rule
            .built
            .as_ref()
            .and_then(|built| project(built, path, control)),
        proof: rule.proof.clone(),
        after: rule.after,
    }
}

/// Returns the names of the models that lie at `path`.
pub(crate) fn model_names(way: NamedBy, path: &Path) -> Vec<String> {
    match way {
        NamedBy::Folder => vec![name_of(path)],
        // The folder of `owner/name` is called `models--owner--name`.
        NamedBy::Hub => match name_of(path).split_once("--") {
            Some((_, name)) => vec![name.replace("--", "/")],
            None => Vec::new(),
        },
        NamedBy::Ollama => ollama_names(path),
    }
}

/// `path` is Ollama's store, or a folder directly in it.
fn ollama_names(path: &Path) -> Vec<String> {
    let mut places = path
        .ancestors()
        .take(2)
        .map(|store| store.join("manifests"));
    let mut level = Vec::from_iter(places.find(|manifests| manifests.is_dir()));
    for _ in 0..OLLAMA_TAG_DEPTH {
        level = level.iter().flat_map(|folder| children(folder)).collect();
    }
    let name_and_tag = |tag: &PathBuf| Some(format!("{}:{}", name_of(tag.parent()?), name_of(tag)));
    let mut names: Vec<String> = level.iter().filter_map(name_and_tag).collect();
    names.sort();
    names
}

/// Returns the project that `part` was built in. It may be a part of a folder that was split.
fn project(built: &Built, part: &Path, control: &TaskControl) -> Option<Project> {
    let is_output = |folder: &&Path| built.folders.iter().any(|name| folder.ends_with(name));
    let output = part.ancestors().find(is_output).unwrap_or(part);
    let path = output.parent()?;
    let lock_file = first_match(path, &built.locks);
    if lock_file.is_none() && first_match(path, &built.beside).is_none() {
        return None;
    }

    // Fetching and building are not working on it, so their folders are left out.
    let not_sources = Names::new(&[".*".into(), "node_modules".into()]).ok()?;
    let watch_list = WatchList::new(vec![output.to_owned()], not_sources);
    let sample = survey(path, &watch_list, WalkOptions::within(SAMPLE), control).ok()?;
    let last_edit = sample.even_if_partial().last_modified;
    let last_commit =
        cleanup_disk::stat(&path.join(".git/logs/HEAD")).map_or(0, |log| log.modified);

    Some(Project {
        path: path.to_owned().into(),
        last_active: Timestamp::from_nanosecond(last_edit.max(last_commit).into()).ok()?,
        lock_file: lock_file.map(|file| name_of(&file)),
    })
}

fn first_match(folder: &Path, globs: &[String]) -> Option<PathBuf> {
    let globs: Vec<String> = globs.iter().map(|glob| glob.to_lowercase()).collect();
    let names = Names::new(&globs).ok()?;
    children(folder)
        .filter(|file| names.matches(file.file_name().unwrap_or_default()))
        .min()
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

/// Returns the last name of `path`, as text.
pub(crate) fn name_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}
