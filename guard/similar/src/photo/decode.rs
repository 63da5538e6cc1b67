//! From a picture's bytes to a small square of it, upright.

use std::io::Cursor;

use image::imageops::FilterType;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, Limits, Rgb, RgbImage, Rgba};
use rexif::{ExifTag, TagValue};

use crate::{Skip, limits};

/// Down to this side, a plain average is as good as a filter and several times as fast.
const AVERAGED_SIDE: u32 = 1024;

pub struct Decoded {
    pub width: u32,
    pub height: u32,
    pub taken: Option<u64>,
    pub square: RgbImage,
}

impl From<ImageError> for Skip {
    fn from(error: ImageError) -> Skip {
        if matches!(error, ImageError::Limits(_)) {
            Skip::TooLarge
        } else {
            Skip::Broken
        }
    }
}

pub fn upright(bytes: &[u8], side: u32) -> Result<Decoded, Skip> {
    // Chat apps save one format under another's name.
    let mut reader = ImageReader::new(Cursor::new(bytes))
        .with_guessed_format()
        .map_err(|_| Skip::Broken)?;
    let mut allowance = Limits::no_limits();
    allowance.max_alloc = Some(limits::PIXEL_BYTES);
    reader.limits(allowance.clone());
    let mut decoder = reader.into_decoder()?;
    allowance.reserve(decoder.total_bytes())?;
    let (width, height) = decoder.dimensions();
    if width.min(height) < limits::SHORTEST_SIDE {
        return Err(Skip::TooLittle);
    }
    let exif = decoder.exif_metadata().ok().flatten().unwrap_or_default();
    let orientation = Orientation::from_exif_chunk(&exif).unwrap_or(Orientation::NoTransforms);

    let mut picture = DynamicImage::from_decoder(decoder)?;
    if width.max(height) > 2 * AVERAGED_SIDE {
        picture = picture.thumbnail_exact(width.min(AVERAGED_SIDE), height.min(AVERAGED_SIDE));
    }
    let mut small = picture.resize_exact(side, side, FilterType::Triangle);
    small.apply_orientation(orientation);
    let small = small.into_rgba8();

    use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
    let is_on_its_side = matches!(
        orientation,
        Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH
    );
    let (width, height) = if is_on_its_side {
        (height, width)
    } else {
        (width, height)
    };
    let square = RgbImage::from_fn(side, side, |x, y| on_white(small[(x, y)]));
    Ok(Decoded {
        width,
        height,
        taken: time_taken(&exif),
        square,
    })
}

fn on_white(Rgba([red, green, blue, alpha]): Rgba<u8>) -> Rgb<u8> {
    Rgb([red, green, blue]
        .map(|level| 255 - (u16::from(255 - level) * u16::from(alpha) / 255) as u8))
}

/// Only gaps of seconds matter, so every month has 31 days. A clock that was never set gives nothing.
fn time_taken(exif: &[u8]) -> Option<u64> {
    let entries = rexif::parse_buffer_quiet(exif).0.ok()?.entries;
    let entry = entries
        .into_iter()
        .find(|entry| entry.tag == ExifTag::DateTimeOriginal)?;
    let TagValue::Ascii(text) = entry.value else {
        return None;
    };
    let mut fields = text
        .split([':', ' '])
        .map(|field| field.parse::<u16>().ok().map(u64::from));
    let units = [1, 12, 31, 24, 60, 60];
    units
        .into_iter()
        .try_fold(0, |time, unit| Some(time * unit + fields.next()??))
        .filter(|&time| time > 0)
}
