//! Which files are looked at, by their names.

use std::path::Path;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    Picture,
    Text,
    Docx,
    Pdf,
    /// Known, so that a folder of these is not reported as free of look-alikes.
    Unsupported,
}

const BY_EXTENSION: &[(Format, &[&str])] = &[
    (Format::Picture, &["jpg", "jpeg", "png", "webp"]),
    (Format::Text, &["txt", "md", "markdown"]),
    (Format::Docx, &["docx"]),
    (Format::Pdf, &["pdf"]),
    (
        Format::Unsupported,
        &["heic", "heif", "avif", "tif", "tiff", "doc"],
    ),
];

impl Format {
    pub fn extensions() -> impl Iterator<Item = &'static str> {
        BY_EXTENSION
            .iter()
            .flat_map(|(_, extensions)| extensions.iter().copied())
    }

    pub fn of(path: &Path) -> Option<Format> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        BY_EXTENSION
            .iter()
            .find(|(_, known)| known.contains(&extension.as_str()))
            .map(|(format, _)| *format)
    }
}
