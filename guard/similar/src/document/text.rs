//! The text of each kind of document, up to [`UNPACKED_BYTES`].

use std::io::{Cursor, Read};

use lopdf::{DecompressError, LoadOptions};
use quick_xml::events::Event;

use crate::Skip;
use crate::limits::UNPACKED_BYTES;

/// Decodes UTF-8, or UTF-16 that has a byte order mark.
pub fn plain_text(bytes: &[u8]) -> Result<String, Skip> {
    if bytes.len() > UNPACKED_BYTES {
        return Err(Skip::TooLarge);
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed {
        Err(Skip::Unsupported)
    } else {
        Ok(text.into_owned())
    }
}

pub fn docx_text(bytes: &[u8]) -> Result<String, Skip> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|_| Skip::Broken)?;
    let body = archive
        .by_name("word/document.xml")
        .map_err(|_| Skip::Broken)?;
    let mut xml = Vec::new();
    // The length that an archive declares may be false.
    body.take(UNPACKED_BYTES as u64 + 1)
        .read_to_end(&mut xml)
        .map_err(|_| Skip::Broken)?;
    text_in_word_xml(&plain_text(&xml)?)
}

/// Joins the `<w:t>` elements, and ends a line at each `</w:p>`.
fn text_in_word_xml(xml: &str) -> Result<String, Skip> {
    let mut reader = quick_xml::Reader::from_str(xml);
    let mut text = String::new();
    let mut is_in_text = false;
    loop {
        match reader.read_event().map_err(|_| Skip::Broken)? {
            // Field codes and deleted words are in other elements.
            Event::Start(tag) => is_in_text = tag.local_name().into_inner() == "t",
            Event::End(tag) => {
                is_in_text = false;
                if tag.local_name().into_inner() == "p" {
                    text.push('\n');
                }
            }
            Event::Text(run) if is_in_text => text += &run,
            Event::GeneralRef(reference) if is_in_text => {
                if let Ok(Some(character)) = reference.resolve_char_ref() {
                    text.push(character);
                }
            }
            Event::Eof => return Ok(text),
            _ => {}
        }
    }
}

impl From<lopdf::Error> for Skip {
    fn from(error: lopdf::Error) -> Skip {
        match error {
            lopdf::Error::Decompress(DecompressError::MemoryLimitExceeded { .. }) => Skip::TooLarge,
            _ => Skip::Broken,
        }
    }
}

pub fn pdf_text(bytes: &[u8]) -> Result<String, Skip> {
    let options = LoadOptions {
        max_decompressed_size: Some(UNPACKED_BYTES),
        ..LoadOptions::default()
    };
    let pdf = lopdf::Document::load_mem_with_options(bytes, options)?;
    if pdf.is_encrypted() {
        return Err(Skip::Broken);
    }

    let mut text = String::new();
    for page in pdf.get_pages().into_keys() {
        // Text with a hole in it could hide the very words that differ.
        text += &pdf.extract_text_with_limit(&[page], UNPACKED_BYTES)?;
        if text.len() > UNPACKED_BYTES {
            return Err(Skip::TooLarge);
        }
    }
    Ok(text)
}
