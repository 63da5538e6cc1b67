//! A bare path straight after `--except PATH`. The grammar takes it for something to act on, and the person has
//! usually meant one more thing to keep, as with `--except album/a album/b` or `--except album/*`.

use std::path::PathBuf;

use clap::ArgMatches;
use cleanup_engine::disk::with_links_followed;
use cleanup_engine::{Error, Site};

use super::arguments::GivenPath;

/// The paths of one command line.
pub struct PathArguments<'a> {
    /// The flag that names something to leave alone, and its values.
    pub flag: &'static str,
    pub kept: &'a mut Vec<GivenPath>,
    /// The bare paths.
    pub paths: &'a mut Vec<GivenPath>,
    /// The folders that other flags name to work in.
    pub folders: &'a [GivenPath],
}

impl PathArguments<'_> {
    /// Decides each bare path that follows the flag's value. One that holds that value is what the flag was about,
    /// and one inside something else that is worked on is kept too. Any other is an error.
    pub fn settle(self, matches: &ArgMatches, site: &Site) -> Result<(), Error> {
        let place_of = |path: &GivenPath| path.absolute(site).map(|path| with_links_followed(&path));
        let positions = |name| -> Vec<usize> { matches.indices_of(name).into_iter().flatten().collect() };
        let all_places: Vec<PathBuf> = self.paths.iter().chain(self.folders).map(place_of).collect::<Result<_, _>>()?;
        let mut kept_positions = positions(self.flag);
        for (path, position) in std::mem::take(self.paths).into_iter().zip(positions("paths")) {
            let Some(before) = kept_positions.iter().position(|kept| kept + 1 == position) else {
                self.paths.push(path);
                continue;
            };
            let place = place_of(&path)?;
            if all_places.iter().any(|other| place.starts_with(other) && place != *other) {
                self.kept.push(path);
                kept_positions.push(position);
            } else if place_of(&self.kept[before])?.starts_with(&place) {
                self.paths.push(path);
            } else {
                return Err(Error::AmbiguousPath { flag: self.flag, path: place });
            }
        }
        Ok(())
    }
}
