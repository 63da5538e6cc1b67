//! Writes pictures and documents, for the evaluation and for `tests/cli/similar.rs`.

use std::io::{Cursor, Write};

use image::codecs::jpeg::JpegEncoder;
use image::{ImageEncoder, ImageFormat, Rgb, RgbImage};
use lopdf::{Document, Object, Stream, dictionary};

pub fn png(picture: &RgbImage) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// `exif` may be empty.
pub fn jpeg(picture: &RgbImage, quality: u8, exif: Vec<u8>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut bytes, quality);
    encoder.set_exif_metadata(exif).unwrap();
    encoder.encode_image(picture).unwrap();
    bytes
}

/// Orientation 1 is upright, and 6 is shown after a quarter turn to the right. `second` is of one day.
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

/// A white page of `text`. Each character is a fixed pattern of 5 × 7 dots, which is all that a comparison sees.
pub fn page(text: &str, width: u32, height: u32) -> RgbImage {
    const DOT: u32 = 2;
    let lines: Vec<&[u8]> = text.lines().map(str::as_bytes).collect();
    RgbImage::from_fn(width, height, |x, y| {
        let (x, y) = (x / DOT, y / DOT);
        let character = lines
            .get(y as usize / 14)
            .and_then(|line| line.get(x as usize / 6))
            .filter(|&&it| it != b' ');
        let dots = character.map_or(0, |&it| {
            u64::from(it).pow(3).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 20
        });
        Rgb(
            [if x % 6 < 5 && y % 14 < 7 && dots >> (y % 14 * 5 + x % 6) & 1 == 1 {
                0
            } else {
                255
            }; 3],
        )
    })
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
    let show = |line: &str| {
        format!(
            "<{}> Tj T*\n",
            line.encode_utf16()
                .map(|it| format!("{it:04x}"))
                .collect::<String>()
        )
    };
    pdf_of_stream(
        format!(
            "BT /F 10 Tf\n{}ET",
            text.lines().map(show).collect::<String>()
        )
        .into(),
    )
}

/// One page, whose font `/F` takes UTF-16.
pub fn pdf_of_stream(content: Vec<u8>) -> Vec<u8> {
    let mut pdf = Document::with_version("1.5");
    let font =
        dictionary! { "Type" => "Font", "Subtype" => "Type0", "Encoding" => "UniGB-UTF16-H" };
    let resources = dictionary! { "Font" => dictionary! { "F" => pdf.add_object(font) } };
    let (pages, content) = (
        pdf.new_object_id(),
        pdf.add_object(Stream::new(dictionary! {}, content)),
    );
    let page = dictionary! { "Type" => "Page", "Parent" => pages, "Contents" => content, "Resources" => resources };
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

/// Fills in a template: the `terms`, under a head with another number, date, customer and amounts each time.
pub fn invoice(terms: &str, random: &mut fastrand::Rng) -> String {
    let customer: String = (0..9).map(|_| random.lowercase()).collect();
    let (number, month, day) = (
        random.u32(10_000..99_999),
        random.u8(1..13),
        random.u8(1..29),
    );
    let net = random.u32(100..9_000);
    let (tax, total) = (f64::from(net) * 0.2, f64::from(net) * 1.2);
    format!(
        "Invoice {number}\nDate 2025-{month:02}-{day:02}\nTo {customer} Ltd\nAccount 40-47-84 70872490\n\
         Tax number 987654321\nNet {net}.00\nTax {tax:.2}\nTotal {total:.2}\n{terms}"
    )
}
