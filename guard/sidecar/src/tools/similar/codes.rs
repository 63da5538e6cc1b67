//! The codes by which the JSON names a verdict. The keys of its messages are made from them too.

use cleanup_engine::measure::similar::{
    Exclusion, KeeperReason, Obstacle, Relation, ScreenshotSign, Skip,
};

pub fn relation_code(relation: Relation) -> &'static str {
    match relation {
        Relation::Copies => "copies",
        Relation::Burst => "burst",
        Relation::Versions => "versions",
    }
}

pub fn reason_code(reason: KeeperReason) -> &'static str {
    match reason {
        KeeperReason::MostPixels => "most-pixels",
        KeeperReason::CameraData => "camera-data",
        KeeperReason::LargestFile => "largest",
        KeeperReason::Newest => "newest",
        KeeperReason::Tie => "tie",
    }
}

pub fn exclusion_code(exclusion: Exclusion) -> &'static str {
    match exclusion {
        Exclusion::Protected => "protected",
        Exclusion::Whole => "whole",
        Exclusion::ModelStore => "model-store",
        Exclusion::AppData => "app-data",
    }
}

pub fn obstacle_code(obstacle: &Obstacle) -> &'static str {
    match obstacle {
        Obstacle::Unreadable(_) => "unreadable",
        Obstacle::Content(Skip::Broken) => "broken",
        Obstacle::Content(Skip::TooLarge) => "too-large",
        Obstacle::Content(Skip::TooSlow) => "too-slow",
        Obstacle::Content(Skip::TooLittle) => "too-little",
        Obstacle::Content(Skip::Unsupported) => "unsupported",
    }
}

pub fn screenshot_code(sign: ScreenshotSign) -> &'static str {
    match sign {
        ScreenshotSign::Name => "name",
        ScreenshotSign::Look => "look",
    }
}
