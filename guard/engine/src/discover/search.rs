//! What a discovery is asked to look for.

use std::path::{Path, PathBuf};
use std::time::Duration;

use cleanup_disk::mount_point;

use crate::Context;
use crate::actions::Selector;
use crate::environment::Environment;
use crate::model::Error;
use crate::rules::{Focus, size_in};
use crate::sandbox::Os;

#[derive(Default)]
pub struct Search {
    /// Only what lies under one of these is meant. With none, every known place is, and no project.
    pub under: Vec<PathBuf>,
    pub focus: Focus,
    pub exclude: Vec<PathBuf>,
    pub older_than_days: Option<u32>,
    /// Only what lies on the volume of this path is meant, and all that is on it is accounted for.
    pub volume: Option<PathBuf>,
    /// How long the measuring of what is not proposed may take.
    pub timeout: Option<Duration>,
    /// A brief search leaves out the remedies, and the breakdown of the volume.
    pub is_brief: bool,
}

impl Search {
    /// Makes a search from topics, which may be ids, lists of ids or sentences, and from a goal
    /// such as `20 GB`.
    pub fn from_words(
        context: Context<'_>,
        topics: &[String],
        goal: Option<&str>,
    ) -> Result<Search, Error> {
        let mut focus = Focus::default();
        if let Some(goal) = goal {
            let bytes = goal.parse().ok().or(size_in(&goal.to_lowercase()));
            focus.goal_bytes = Some(bytes.ok_or_else(|| Error::BadSize(goal.into()))?);
        }

        let knowledge = context.shipped.with_own_rules(context.environment)?;
        for topic in topics {
            // Each name of a bare list is understood by itself, so that a mistyped one is noticed.
            let is_list = !topic.contains(' ') && topic.is_ascii();
            for part in topic.split(|letter| is_list && letter == ',') {
                focus.extend(Focus::understand(part, &knowledge)?);
            }
        }
        Ok(Search {
            focus,
            ..Search::default()
        })
    }

    /// Puts together what the arguments and the words say, with every path resolved.
    pub(super) fn selector(&self, environment: &Environment) -> Result<Selector, Error> {
        let mut selector = Selector::default();
        selector.keep_paths(self.exclude.clone());
        for folder in &self.under {
            selector.under.push(existing(folder)?);
        }
        for folder in &self.focus.under {
            selector.under.push(as_written(folder, environment)?);
        }
        for kept in &self.focus.kept {
            selector.keep_paths([as_written(kept, environment)?]);
        }
        selector.volume = self
            .path_on_volume(environment)?
            .map(|path| mount_point(&path));
        selector.older_than_days = self
            .older_than_days
            .max(self.focus.older_than_days)
            .filter(|days| *days > 0);
        Ok(selector)
    }

    fn path_on_volume(&self, environment: &Environment) -> Result<Option<PathBuf>, Error> {
        match (&self.volume, self.focus.drive) {
            (Some(path), _) => existing(path).map(Some),
            // On other systems people say "C drive" and mean their disk.
            (None, Some(letter)) if Os::REAL == Os::Windows => {
                as_written(&format!(r"{letter}:\"), environment).map(Some)
            }
            (None, _) => Ok(None),
        }
    }
}

fn existing(path: &Path) -> Result<PathBuf, Error> {
    cleanup_disk::real_path(path).map_err(Error::reading(path))
}

/// Resolves a path from a sentence. Under a root, `/var/log` means the one beneath it.
fn as_written(text: &str, environment: &Environment) -> Result<PathBuf, Error> {
    let path = environment.absolute(Path::new(text))?;
    existing(&environment.bounds.place(&path).unwrap_or(path))
}
