//! Which file of a group to keep, and why.

use crate::{Sketch, SketchedFile};

/// What sets the file to keep above the next best of its group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum KeeperReason {
    MostPixels,
    /// It still has the camera's data, which exports and chat apps strip.
    CameraData,
    /// It is the longest file. At one size, blur and compression both make a file smaller.
    LargestFile,
    Newest,
    /// Nothing sets it above the next.
    Tie,
}

/// One respect in which a file can be the better one to keep. A higher `score` is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Merit {
    score: i64,
    reason: KeeperReason,
}

/// Scores `file` in each respect, the weightiest first, so that the better file's list is greater.
pub fn merits(file: &SketchedFile) -> Vec<Merit> {
    let merit = |score, reason| Merit { score, reason };
    let length = merit(file.bytes as i64, KeeperReason::LargestFile);
    match &file.sketch {
        Sketch::Photo(photo) => {
            let pixels = i64::from(photo.width) * i64::from(photo.height);
            vec![
                merit(pixels, KeeperReason::MostPixels),
                merit(photo.has_camera_data().into(), KeeperReason::CameraData),
                length,
            ]
        }
        Sketch::Document(_) => vec![merit(file.modified, KeeperReason::Newest), length],
    }
}

impl KeeperReason {
    /// Finds the weightiest respect in which the two differ.
    pub(crate) fn between(keeper: &SketchedFile, runner_up: &SketchedFile) -> KeeperReason {
        let mut pairs = merits(keeper).into_iter().zip(merits(runner_up));
        match pairs.find(|(kept, other)| kept != other) {
            Some((decisive, _)) => decisive.reason,
            None => KeeperReason::Tie,
        }
    }
}
