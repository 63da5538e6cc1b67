//! Tells a screenshot from a photo.

use std::path::Path;

use super::PhotoSketch;

/// The words by which systems and chat apps name a screenshot, in lower case.
const NAMES: &[&str] = &[
    "screenshot",
    "screen shot",
    "snipaste",
    "截图",
    "截屏",
    "屏幕快照",
    "截圖",
    "螢幕擷取",
];

/// The sizes of common monitors, laptops, tablets and phones, longer side first.
#[rustfmt::skip]
const SCREENS: &[(u32, u32)] = &[
    (1280, 720), (1280, 800), (1366, 768), (1440, 900), (1600, 900), (1680, 1050), (1920, 1080),
    (1920, 1200), (2560, 1440), (2560, 1600), (2880, 1800), (2940, 1912), (3024, 1964),
    (3456, 2234), (3840, 2160), (5120, 2880),
    (2048, 1536), (2360, 1640), (2388, 1668), (2732, 2048),
    (1334, 750), (1792, 828), (2340, 1080), (2400, 1080), (2436, 1125), (2532, 1170), (2556, 1179),
    (2622, 1206), (2778, 1284), (2796, 1290), (2868, 1320), (3120, 1440), (3200, 1440),
];

/// Why a picture seems to be a screenshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScreenshotSign {
    /// Its own name says so, or its folder's does.
    Name,
    /// It has a screen's size, is mostly one tone, and no camera took it.
    Look,
}

impl ScreenshotSign {
    pub(crate) fn of(path: &Path, photo: &PhotoSketch) -> Option<ScreenshotSign> {
        if is_named_as_screenshot(path) {
            Some(ScreenshotSign::Name)
        } else if looks_like_screenshot(photo) {
            Some(ScreenshotSign::Look)
        } else {
            None
        }
    }
}

fn is_named_as_screenshot(path: &Path) -> bool {
    let file_and_folder = path.iter().rev().take(2);
    file_and_folder
        .map(|name| name.to_string_lossy().to_lowercase())
        .any(|name| NAMES.iter().any(|known| name.contains(known)))
}

fn looks_like_screenshot(photo: &PhotoSketch) -> bool {
    let longer = photo.width.max(photo.height);
    let shorter = photo.width.min(photo.height);
    SCREENS.contains(&(longer, shorter)) && photo.print.is_some() && !photo.has_camera_data()
}
