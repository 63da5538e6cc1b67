//! Writes pictures and documents, for the tests of `similar` and for `bench/similar`.

use std::io::{Cursor, Write};

use image::codecs::jpeg::JpegEncoder;
use image::{ImageEncoder, ImageFormat, Rgb, RgbImage};
use lopdf::{Document, Object, Stream, dictionary};

pub fn png(picture: &RgbImage) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// Encodes a JPEG with the given EXIF block, which may be empty.
pub fn jpeg(picture: &RgbImage, quality: u8, exif: Vec<u8>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut bytes, quality);
    encoder.set_exif_metadata(exif).unwrap();
    encoder.encode_image(picture).unwrap();
    bytes
}

/// Builds an EXIF block with an orientation, and a time that is `second` seconds into one day.
///
/// Orientation 1 is upright, and 6 is shown after a quarter turn to the right.
pub fn exif(orientation: u32, second: u32) -> Vec<u8> {
    let entry = |tag: u16, kind: u16, count: u32, value: u32| {
        [
            &tag.to_le_bytes()[..],
            &kind.to_le_bytes(),
            &count.to_le_bytes(),
            &value.to_le_bytes(),
        ]
        .concat()
    };
    let directory =
        |entries: &[Vec<u8>]| [&[entries.len() as u8, 0], &entries.concat()[..], &[0; 4]].concat();
    let first = directory(&[entry(0x0112, 3, 1, orientation), entry(0x8769, 4, 1, 38)]);
    let time = format!(
        "2025:05:01 {:02}:{:02}:{:02}\0",
        second / 3600,
        second / 60 % 60,
        second % 60
    );
    [
        b"II*\0\x08\0\0\0",
        &first[..],
        &directory(&[entry(0x9003, 2, 20, 56)]),
        time.as_bytes(),
    ]
    .concat()
}

/// Draws `text` on a white page. Each character is a fixed pattern of 5 × 7 dots, which is all that
/// a comparison sees.
pub fn page(text: &str, width: u32, height: u32) -> RgbImage {
    const PIXELS_IN_A_DOT: u32 = 2;
    let lines: Vec<&[u8]> = text.lines().map(str::as_bytes).collect();
    RgbImage::from_fn(width, height, |x, y| {
        let is_black = has_ink(&lines, x / PIXELS_IN_A_DOT, y / PIXELS_IN_A_DOT);
        Rgb(if is_black { [0; 3] } else { [255; 3] })
    })
}

/// Whether a dot is part of a character. With its margins, a character takes 6 × 14 dots.
fn has_ink(lines: &[&[u8]], x: u32, y: u32) -> bool {
    let line = lines.get(y as usize / 14);
    let Some(&character) = line.and_then(|line| line.get(x as usize / 6)) else {
        return false;
    };
    let column = x % 6;
    let row = y % 14;
    if character == b' ' || column >= 5 || row >= 7 {
        return false;
    }
    let pattern = u64::from(character)
        .pow(3)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15)
        >> 20;
    pattern >> (row * 5 + column) & 1 == 1
}

pub fn docx(text: &str) -> Vec<u8> {
    let paragraph = |line| format!("<w:p><w:r><w:t>{line}</w:t></w:r></w:p>");
    let body: String = text
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .lines()
        .map(paragraph)
        .collect();
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive
        .start_file(
            "word/document.xml",
            zip::write::SimpleFileOptions::default(),
        )
        .unwrap();
    let namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
    write!(
        archive,
        r#"<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>"#
    )
    .unwrap();
    archive.finish().unwrap().into_inner()
}

pub fn pdf(text: &str) -> Vec<u8> {
    let mut content = String::from("BT /F 10 Tf\n");
    for line in text.lines() {
        let hex: String = line
            .encode_utf16()
            .map(|unit| format!("{unit:04x}"))
            .collect();
        content += &format!("<{hex}> Tj T*\n");
    }
    content += "ET";
    pdf_of_stream(content.into())
}

/// Makes a PDF of one page, whose font `/F` takes UTF-16.
pub fn pdf_of_stream(content: Vec<u8>) -> Vec<u8> {
    let mut pdf = Document::with_version("1.5");
    let font =
        dictionary! { "Type" => "Font", "Subtype" => "Type0", "Encoding" => "UniGB-UTF16-H" };
    let resources = dictionary! { "Font" => dictionary! { "F" => pdf.add_object(font) } };
    let pages = pdf.new_object_id();
    let content = pdf.add_object(Stream::new(dictionary! {}, content));
    let page = dictionary! {
        "Type" => "Page",
        "Parent" => pages,
        "Contents" => content,
        "Resources" => resources,
    };
    let kids = vec![Object::from(pdf.add_object(page))];
    pdf.set_object(
        pages,
        dictionary! { "Type" => "Pages", "Kids" => kids, "Count" => 1 },
    );
    let catalog = pdf.add_object(dictionary! { "Type" => "Catalog", "Pages" => pages });
    pdf.trailer.set("Root", catalog);
    pdf.compress();
    let mut bytes = Vec::new();
    pdf.save_to(&mut bytes).unwrap();
    bytes
}

/// Writes the `terms` under a heading with a new number, date, customer and amounts.
pub fn invoice(terms: &str, random: &mut fastrand::Rng) -> String {
    let customer: String = (0..9).map(|_| random.lowercase()).collect();
    let number = random.u32(10_000..99_999);
    let month = random.u8(1..13);
    let day = random.u8(1..29);
    let net = random.u32(100..9_000);
    let tax = f64::from(net) * 0.2;
    let total = f64::from(net) * 1.2;
    format!(
        "Invoice {number}\nDate 2025-{month:02}-{day:02}\nTo {customer} Ltd\n\
         Account 40-47-84 70872490\nTax number 987654321\n\
         Net {net}.00\nTax {tax:.2}\nTotal {total:.2}\n{terms}"
    )
}
