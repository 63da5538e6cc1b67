//! A bare path straight after a flag's value. The grammar takes it for something to act on, and the person has usually
//! meant one more value, as with `--except album/a album/b`, `--except album/*` or `--dupes photos backup`.

use std::path::PathBuf;

use clap::ArgMatches;
use cleanup_engine::disk::with_links_followed;
use cleanup_engine::{Environment, Error};

use super::arguments::GivenPath;

/// The paths of one command line.
pub struct PathArguments<'a> {
    /// The flag that names something to leave alone, and its values.
    pub flag: &'static str,
    pub kept: &'a mut Vec<GivenPath>,
    /// The bare paths.
    pub paths: &'a mut Vec<GivenPath>,
    /// The other flags that name a folder to search in, each with its values.
    pub searches: Vec<(&'static str, &'a mut Vec<GivenPath>)>,
}

impl PathArguments<'_> {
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

    /// Decides each bare path that follows an exception. One that holds the exception is what the flag was about,
    /// and one inside something else that is worked on is kept too. Any other is an error.
    fn settle_exceptions(
        self,
        bare: Vec<BarePath>,
        matches: &ArgMatches,
        environment: &Environment,
    ) -> Result<(), Error> {
        let place_of = |path: &GivenPath| {
            path.absolute(environment)
                .map(|path| with_links_followed(&path))
        };
        let searched = self.searches.iter().flat_map(|(_, folders)| folders.iter());
        let worked_on = bare.iter().map(|bare| &bare.path).chain(searched);
        let all_places: Vec<PathBuf> = worked_on.map(place_of).collect::<Result<_, _>>()?;
        let mut kept_positions = positions(matches, self.flag);
        for BarePath { path, position } in bare {
            let Some(before) = kept_positions.iter().position(|kept| kept + 1 == position) else {
                self.paths.push(path);
                continue;
            };
            let place = place_of(&path)?;
            if all_places
                .iter()
                .any(|other| place.starts_with(other) && place != *other)
            {
                self.kept.push(path);
                kept_positions.push(position);
            } else if place_of(&self.kept[before])?.starts_with(&place) {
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
    /// Its place among the words of the command line.
    position: usize,
}

fn positions(matches: &ArgMatches, argument: &str) -> Vec<usize> {
    matches.indices_of(argument).into_iter().flatten().collect()
}

/// Takes out each unbroken row of paths that starts straight after one of `values`.
fn take_following(bare: &mut Vec<BarePath>, mut values: Vec<usize>) -> Vec<GivenPath> {
    let follows = |bare: &mut BarePath| {
        let is_next = values.iter().any(|value| value + 1 == bare.position);
        values.extend(is_next.then_some(bare.position));
        is_next
    };
    bare.extract_if(.., follows).map(|bare| bare.path).collect()
}
