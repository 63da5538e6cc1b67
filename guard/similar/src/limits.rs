//! What one file may cost. `docs/similar.md` states the same figures.

use std::time::Duration;

const MIB: usize = 1 << 20;

pub const FILE_BYTES: u64 = 64 * MIB as u64;
/// About 130 megapixels of colour.
pub const PIXEL_BYTES: u64 = 384 * MIB as u64;
/// A document's text, a docx's XML, or one stream of a PDF.
pub const UNPACKED_BYTES: usize = 16 * MIB;
/// All that is allocated while one picture is read, and while one document is.
pub const PICTURE_MEMORY: usize = 768 * MIB;
pub const DOCUMENT_MEMORY: usize = 256 * MIB;
pub const TIME: Duration = Duration::from_secs(20);

/// In pixels. Anything narrower is an icon.
pub const SHORTEST_SIDE: u32 = 64;
/// In bytes of letters and digits: about 25 English words, or 40 Chinese characters.
pub const SHORTEST_TEXT: usize = 120;
