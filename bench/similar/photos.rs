//! Labelled sets that are made from real photos.

use std::path::PathBuf;

use cleanup_similar::FileFormat::Picture;
use fastrand::Rng;
use image::imageops::FilterType::{CatmullRom, Lanczos3, Triangle};
use image::{DynamicImage, GenericImageView, RgbImage};

use crate::make::{exif, invoice, jpeg, page, png};
use crate::score::LabelledSet;

pub struct SourcePhoto {
    name: String,
    picture: DynamicImage,
}

/// Reads each photo, and also cuts it into quarters. The quarters are hard negatives, since they
/// share a scene, a light and a texture.
pub fn originals(files: &[PathBuf]) -> Vec<SourcePhoto> {
    let mut originals = Vec::new();
    for file in files {
        let whole = DynamicImage::from(image::open(file).unwrap().into_rgb8());
        let whole = if whole.width() > 1280 {
            whole.thumbnail(1280, 1280)
        } else {
            whole
        };
        let width = whole.width() / 2;
        let height = whole.height() / 2;
        let quarters = [(0, 0), (width, 0), (0, height), (width, height)]
            .map(|(x, y)| whole.crop_imm(x, y, width, height));
        let parts = [whole.resize_exact(width, height, Triangle)]
            .into_iter()
            .chain(quarters)
            .enumerate();
        for (number, picture) in parts {
            let name = format!("{}#{number}", file.file_name().unwrap().display());
            originals.push(SourcePhoto { name, picture });
        }
    }
    originals
}

fn scaled(picture: &DynamicImage, percent: u32, random: &mut Rng) -> RgbImage {
    let filter = [Triangle, CatmullRom, Lanczos3][random.usize(..3)];
    picture
        .resize_exact(
            picture.width() * percent / 100,
            picture.height() * percent / 100,
            filter,
        )
        .into_rgb8()
}

/// Cuts out `percent` of each side, from a corner that is given in thousandths of the whole.
fn window(picture: &DynamicImage, percent: u32, (x, y): (u32, u32)) -> DynamicImage {
    let (width, height) = picture.dimensions();
    picture.crop_imm(
        width * x / 1000,
        height * y / 1000,
        width * percent / 100,
        height * percent / 100,
    )
}

/// Makes a set of each photo and three copies: recompressed, resized, and resized and stored on its
/// side.
pub fn copies(originals: &[SourcePhoto], random: &mut Rng) -> LabelledSet {
    let mut set = LabelledSet::default();
    for SourcePhoto { name, picture } in originals {
        let turned = scaled(&picture.rotate270(), random.u32(50..90), random);
        let original = picture.to_rgb8();
        set.add(name, Picture, png(&original));
        let recompressed = jpeg(&original, random.u8(30..80), Vec::new());
        set.add(name, Picture, recompressed);
        let smaller = scaled(picture, random.u32(35..80), random);
        set.add(name, Picture, jpeg(&smaller, random.u8(50..95), Vec::new()));
        set.add(name, Picture, jpeg(&turned, random.u8(60..95), exif(6, 0)));
    }
    add_forms(&mut set, 40, random);
    set
}

/// Adds pictures of invoices from one template, which are hard negatives.
fn add_forms(set: &mut LabelledSet, count: usize, random: &mut Rng) {
    let terms = "Payment is due within thirty days of the date above.\n".repeat(12);
    for number in 0..count {
        set.add(
            &format!("form {number}"),
            Picture,
            png(&page(&invoice(&terms, random), 794, 1123)),
        );
    }
}

/// Makes a set of every third photo and a copy that keeps `percent` of each side.
pub fn crops(originals: &[SourcePhoto], percent: u32, random: &mut Rng) -> LabelledSet {
    let mut set = LabelledSet::default();
    for SourcePhoto { name, picture } in originals.iter().step_by(3) {
        let margin = (100 - percent) * 10;
        let corner = (random.u32(..=margin), random.u32(..=margin));
        set.add(name, Picture, png(&picture.to_rgb8()));
        set.add(
            name,
            Picture,
            png(&window(picture, percent, corner).into_rgb8()),
        );
    }
    set
}

/// Makes bursts of three frames a second apart, with the camera moving by up to 3% and the exposure
/// changing. The next scene follows at once, so time alone tells nothing.
pub fn bursts(originals: &[SourcePhoto], random: &mut Rng) -> LabelledSet {
    let mut set = LabelledSet::default();
    let frames = originals
        .iter()
        .step_by(2)
        .flat_map(|original| [original; 3]);
    for (second, SourcePhoto { name, picture }) in (0..).zip(frames) {
        let frame = window(picture, 94, (random.u32(..=30), random.u32(..=30)))
            .brighten(random.i32(-5..=5));
        set.add(name, Picture, jpeg(&frame.into_rgb8(), 90, exif(1, second)));
    }
    set
}

/// Cuts a small picture out of some photo, so that each is new.
pub fn snippet(originals: &[SourcePhoto], random: &mut Rng) -> Vec<u8> {
    let picture = &originals[random.usize(..originals.len())].picture;
    let x = random.u32(..picture.width() - 80);
    let y = random.u32(..picture.height() - 80);
    png(&picture.crop_imm(x, y, 80, 80).into_rgb8())
}
