//! Decides what a bare path means when it comes straight after a flag's value.
//!
//! The grammar takes it for something to act on. The person has usually meant one more value of the
//! flag, as with `--except album/a album/b`, `--except album/*` or `--dupes photos backup`.

use std::path::PathBuf;

use clap::ArgMatches;
use cleanup_engine::disk::with_links_followed;
use cleanup_engine::{Environment, Error};

use super::arguments::GivenPath;

/// The paths of one command line.
pub struct PathArguments<'a> {
    /// The flag that names something to leave alone.
    pub flag: &'static str,
    /// The values of that flag.
    pub kept: &'a mut Vec<GivenPath>,
    /// The bare paths.
    pub paths: &'a mut Vec<GivenPath>,
    /// The other flags that name a folder to search in, each with its values.
    pub searches: Vec<(&'static str, &'a mut Vec<GivenPath>)>,
}

impl PathArguments<'_> {
    /// Moves each bare path to the list that the person meant it for.
    pub fn settle(mut self, matches: &ArgMatches, environment: &Environment) -> Result<(), Error> {
        let paths = std::mem::take(self.paths).into_iter();
        let mut bare: Vec<BarePath> = paths
            .zip(positions(matches, "paths"))
            .map(|(path, position)| BarePath { path, position })
            .collect();
        for (flag, folders) in &mut self.searches {
            folders.extend(take_following(&mut bare, positions(matches, flag)));
        }
        self.settle_exceptions(bare, matches, environment)
    }

    /// Decides about each bare path that follows an exception.
    ///
    /// One inside something else that is worked on is another exception. One that holds the
    /// exception is what the exception was about, and is worked on. Any other is an error.
    fn settle_exceptions(
        self,
        bare: Vec<BarePath>,
        matches: &ArgMatches,
        environment: &Environment,
    ) -> Result<(), Error> {
        let searched = self.searches.iter().flat_map(|(_, folders)| folders.iter());
        let worked_on = bare.iter().map(|bare| &bare.path).chain(searched);
        let all_places: Vec<PathBuf> = worked_on
            .map(|path| resolved(path, environment))
            .collect::<Result<_, _>>()?;

        let mut kept_positions = positions(matches, self.flag);
        for BarePath { path, position } in bare {
            let Some(before) = kept_positions.iter().position(|kept| kept + 1 == position) else {
                self.paths.push(path);
                continue;
            };
            let place = resolved(&path, environment)?;
            let is_inside_another = all_places
                .iter()
                .any(|other| place.starts_with(other) && place != *other);
            if is_inside_another {
                self.kept.push(path);
                kept_positions.push(position);
            } else if resolved(&self.kept[before], environment)?.starts_with(&place) {
                self.paths.push(path);
            } else {
                return Err(Error::AmbiguousPath {
                    flag: self.flag,
                    path: place,
                });
            }
        }
        Ok(())
    }
}

struct BarePath {
    path: GivenPath,
    /// The path's index among the words of the command line.
    position: usize,
}

fn resolved(path: &GivenPath, environment: &Environment) -> Result<PathBuf, Error> {
    Ok(with_links_followed(&path.absolute(environment)?))
}

fn positions(matches: &ArgMatches, argument: &str) -> Vec<usize> {
    matches.indices_of(argument).into_iter().flatten().collect()
}

/// Takes out each unbroken row of paths that starts straight after a flag's value.
fn take_following(bare: &mut Vec<BarePath>, mut value_positions: Vec<usize>) -> Vec<GivenPath> {
    let mut taken = Vec::new();
    for path in std::mem::take(bare) {
        if value_positions
            .iter()
            .any(|value| value + 1 == path.position)
        {
            value_positions.push(path.position);
            taken.push(path.path);
        } else {
            bare.push(path);
        }
    }
    taken
}
