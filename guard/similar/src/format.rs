//! Which files are looked at, by their names.

use std::path::Path;

use serde::{Deserialize, Serialize};

/// The kind of file that a name's ending stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileFormat {
    Picture,
    Text,
    Docx,
    Pdf,
    /// This is a picture or a document that is not read. It is counted, so that a folder of these
    /// is not reported as free of look-alikes.
    Unsupported,
}

const BY_EXTENSION: &[(FileFormat, &[&str])] = &[
    (FileFormat::Picture, &["jpg", "jpeg", "png", "webp"]),
    (FileFormat::Text, &["txt", "md", "markdown"]),
    (FileFormat::Docx, &["docx"]),
    (FileFormat::Pdf, &["pdf"]),
    (
        FileFormat::Unsupported,
        &["heic", "heif", "avif", "tif", "tiff", "doc"],
    ),
];

impl FileFormat {
    /// Lists every ending that has a format, in lower case.
    pub fn extensions() -> impl Iterator<Item = &'static str> {
        BY_EXTENSION
            .iter()
            .flat_map(|(_, extensions)| extensions.iter().copied())
    }

    /// Returns the format of `path`, or `None` if it is no picture or document.
    pub fn of(path: &Path) -> Option<FileFormat> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        BY_EXTENSION
            .iter()
            .find(|(_, known)| known.contains(&extension.as_str()))
            .map(|(format, _)| *format)
    }
}
