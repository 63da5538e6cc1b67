//! A picture's sketch. Its perceptual hash finds candidates, and small copies of it settle each one.

mod decode;
mod plane;
mod screenshot;

use image::RgbImage;
use serde::{Deserialize, Serialize};

use crate::{Relation, Skip, hash};
use plane::Plane;
pub use screenshot::ScreenshotSign;

const FINE: usize = 128;
const COARSE: usize = 32;
const COLOUR: usize = 8;

const HASH_BITS: u64 = (plane::WAVES * plane::WAVES) as u64;
const BANDS: u64 = 32;
const BITS_A_BAND: u64 = 20;

const MOST_STRETCH: f32 = 1.03;
/// The rest are in levels of 255, or are a [`Plane::likeness`].
const COPY_LIKENESS: f32 = 0.9;
const COPY_COLOUR_GAP: f32 = 4.0;
const PAGE_GAP: u8 = 8;
const BURST_LIKENESS: f32 = 0.7;
const BURST_COLOUR_GAP: f32 = 16.0;
/// How far the camera may move, in cells of [`COARSE`].
const BURST_DRIFT: isize = 2;
const BURST_SECONDS: u64 = 10;

#[derive(Serialize, Deserialize)]
pub struct Photo {
    /// As it is shown, after the EXIF rotation.
    pub width: u32,
    pub height: u32,
    /// In seconds by the camera's clock.
    taken: Option<u64>,
    hash: u128,
    shapes: Plane,
    colours: [Plane; 3],
    /// Only of a picture that is mostly one tone. Two filled-in forms, or two screens of one app, differ in small print.
    print: Option<Plane>,
}

impl Photo {
    pub(crate) fn of(bytes: &[u8]) -> Result<Photo, Skip> {
        let decode::Decoded {
            width,
            height,
            taken,
            square,
        } = decode::upright(bytes, FINE as u32)?;
        let grey = Plane::new(FINE, image::imageops::grayscale(&square).into_raw());
        let shapes = grey.shrunk(COARSE);
        let colours = [0, 1, 2].map(|index| channel(&square, index).shrunk(COLOUR));
        let print = Some(grey).filter(Plane::is_mostly_one_tone);
        Ok(Photo {
            width,
            height,
            taken,
            hash: shapes.perceptual_hash(),
            shapes,
            colours,
            print,
        })
    }

    pub(crate) fn has_camera_data(&self) -> bool {
        self.taken.is_some()
    }

    /// Copies almost surely share a band of their hashes, and the frames of a burst share a span of time.
    pub(crate) fn keys(&self) -> impl Iterator<Item = u64> {
        let bit = |band, index| (self.hash >> (hash([band, index]) % HASH_BITS)) as u64 & 1;
        let band = move |band| {
            hash([(0..BITS_A_BAND).fold(band, |bits, index| bits << 1 | bit(band, index))])
        };
        let spans = self
            .taken
            .into_iter()
            .flat_map(|time| [0, 1].map(|next| hash([BANDS, time / BURST_SECONDS + next])));
        (0..BANDS).map(band).chain(spans)
    }

    pub(crate) fn relation_to(&self, other: &Photo) -> Option<Relation> {
        let stretch =
            (self.width as f32 * other.height as f32) / (self.height as f32 * other.width as f32);
        let seconds_apart = self
            .taken
            .zip(other.taken)
            .map(|(one, other)| one.abs_diff(other));
        match seconds_apart {
            _ if stretch.max(stretch.recip()) > MOST_STRETCH => None,
            None | Some(0) if self.is_copy_of(other) => Some(Relation::Copies),
            Some(0..=BURST_SECONDS) if self.shows_scene_of(other) => Some(Relation::Burst),
            None | Some(_) => None,
        }
    }

    fn is_copy_of(&self, other: &Photo) -> bool {
        self.colour_gap(other) <= COPY_COLOUR_GAP
            && self.shapes.likeness(&other.shapes, (0, 0)) >= COPY_LIKENESS
            && self.has_print_of(other)
    }

    fn shows_scene_of(&self, other: &Photo) -> bool {
        let drift = || -BURST_DRIFT..=BURST_DRIFT;
        let mut shifts = drift().flat_map(|x| drift().map(move |y| (x, y)));
        self.colour_gap(other) <= BURST_COLOUR_GAP
            && self.has_print_of(other)
            && shifts.any(|shift| self.shapes.likeness(&other.shapes, shift) >= BURST_LIKENESS)
    }

    fn has_print_of(&self, other: &Photo) -> bool {
        self.print
            .as_ref()
            .zip(other.print.as_ref())
            .is_none_or(|(one, other)| one.widest_gap(other) <= PAGE_GAP)
    }

    fn colour_gap(&self, other: &Photo) -> f32 {
        self.colours
            .iter()
            .zip(&other.colours)
            .map(|(one, other)| one.mean_gap(other))
            .fold(0.0, f32::max)
    }
}

fn channel(square: &RgbImage, index: usize) -> Plane {
    Plane::new(FINE, square.pixels().map(|pixel| pixel[index]).collect())
}
