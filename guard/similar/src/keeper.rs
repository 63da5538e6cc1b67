//! Which file of a group to keep, and why.

use crate::{File, Sketch};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    MostPixels,
    /// Exports and chat apps strip it.
    CameraData,
    /// At one size, blur and compression both make a file smaller.
    LargestFile,
    Newest,
    /// Nothing sets it above the next.
    Tie,
}

/// In order of weight. More is better.
pub fn merit(file: &File) -> Vec<(i64, Reason)> {
    let length = (file.bytes as i64, Reason::LargestFile);
    match &file.sketch {
        Sketch::Photo(photo) => vec![
            (
                i64::from(photo.width) * i64::from(photo.height),
                Reason::MostPixels,
            ),
            (photo.has_camera_data().into(), Reason::CameraData),
            length,
        ],
        Sketch::Document(_) => vec![(file.modified, Reason::Newest), length],
    }
}

impl Reason {
    pub(crate) fn between(keeper: &File, runner_up: &File) -> Reason {
        let decisive = merit(keeper)
            .into_iter()
            .zip(merit(runner_up))
            .find(|(kept, other)| kept != other);
        decisive.map_or(Reason::Tie, |((_, reason), _)| reason)
    }
}
