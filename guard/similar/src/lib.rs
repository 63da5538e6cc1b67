//! Tells which photos and documents look alike.
//!
//! [`Sketch::of`] reduces a file's bytes to something small that holds no readable content, and [`group`] compares
//! the sketches. This crate opens no file.

#![forbid(unsafe_code)]

mod document;
mod format;
mod grouping;
mod keeper;
pub mod limits;
mod photo;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use document::Document;
pub use format::Format;
pub use grouping::{Group, Relation, group};
pub use keeper::Reason;
pub use photo::{Photo, ScreenshotSign};

pub struct File {
    pub path: PathBuf,
    pub bytes: u64,
    /// In nanoseconds since the epoch.
    pub modified: i64,
    pub sketch: Sketch,
}

#[derive(Serialize, Deserialize)]
pub enum Sketch {
    Photo(Box<Photo>),
    Document(Box<Document>),
}

/// Why a file has no sketch. It carries no parser's message, since those quote the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Skip {
    /// Damaged, encrypted, or not what its name says.
    Broken,
    /// Over one of the [`limits`], as it lies or when unpacked.
    TooLarge,
    TooSlow,
    /// An icon, a few words, or a scan with no text.
    TooLittle,
    Unsupported,
}

impl Sketch {
    /// A parser may panic, hang or take any amount of memory, so bytes from a stranger belong in a process of their own.
    pub fn of(format: Format, bytes: &[u8]) -> Result<Sketch, Skip> {
        let text = match format {
            Format::Picture => return Photo::of(bytes).map(|photo| Sketch::Photo(photo.into())),
            Format::Text => document::plain_text(bytes)?,
            Format::Docx => document::docx_text(bytes)?,
            Format::Pdf => document::pdf_text(bytes)?,
            Format::Unsupported => return Err(Skip::Unsupported),
        };
        Document::of(&text).map(|document| Sketch::Document(document.into()))
    }
}

impl File {
    pub fn photo(&self) -> Option<&Photo> {
        match &self.sketch {
            Sketch::Photo(photo) => Some(photo),
            Sketch::Document(_) => None,
        }
    }

    pub fn screenshot_sign(&self) -> Option<ScreenshotSign> {
        ScreenshotSign::of(&self.path, self.photo()?)
    }
}

/// SplitMix64's last step: each bit of the input moves every bit of the output.
fn mix(value: u64) -> u64 {
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

/// The same on every run, so that the groups are too.
fn hash(words: impl IntoIterator<Item = u64>) -> u64 {
    words
        .into_iter()
        .fold(0x9e37_79b9_7f4a_7c15, |state, word| mix(state ^ word))
}
