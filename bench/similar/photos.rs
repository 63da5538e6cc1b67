//! Sets made from real photos.

use std::path::PathBuf;

use cleanup_similar::Format::Picture;
use fastrand::Rng;
use image::imageops::FilterType::{CatmullRom, Lanczos3, Triangle};
use image::{DynamicImage, RgbImage};

use crate::make::{exif, invoice, jpeg, page, png};
use crate::score::Set;

pub struct Original {
    name: String,
    picture: DynamicImage,
}

/// Each photo and its four quarters. The quarters are hard negatives: one scene, one light, one texture.
pub fn originals(files: &[PathBuf]) -> Vec<Original> {
    let mut originals = Vec::new();
    for file in files {
        let whole = DynamicImage::from(image::open(file).unwrap().into_rgb8());
        let whole = if whole.width() > 1280 {
            whole.thumbnail(1280, 1280)
        } else {
            whole
        };
        let (width, height) = (whole.width() / 2, whole.height() / 2);
        let quarters = [(0, 0), (width, 0), (0, height), (width, height)]
            .map(|(x, y)| whole.crop_imm(x, y, width, height));
        let parts = [whole.resize_exact(width, height, Triangle)]
            .into_iter()
            .chain(quarters)
            .enumerate();
        let name = |part| format!("{}#{part}", file.file_name().unwrap().display());
        originals.extend(parts.map(|(part, picture)| Original {
            name: name(part),
            picture,
        }));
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

/// `percent` of each side, from a corner that is given in thousandths of the whole.
fn window(picture: &DynamicImage, percent: u32, (x, y): (u32, u32)) -> DynamicImage {
    let (width, height) = (picture.width(), picture.height());
    picture.crop_imm(
        width * x / 1000,
        height * y / 1000,
        width * percent / 100,
        height * percent / 100,
    )
}

/// The original, and three copies: recompressed, resized, and resized and stored on its side.
pub fn copies(originals: &[Original], random: &mut Rng) -> Set {
    let mut set = Set::default();
    for Original { name, picture } in originals {
        let turned = scaled(&picture.rotate270(), random.u32(50..90), random);
        set.add(name, Picture, png(&picture.to_rgb8()));
        set.add(
            name,
            Picture,
            jpeg(&picture.to_rgb8(), random.u8(30..80), Vec::new()),
        );
        set.add(
            name,
            Picture,
            jpeg(
                &scaled(picture, random.u32(35..80), random),
                random.u8(50..95),
                Vec::new(),
            ),
        );
        set.add(name, Picture, jpeg(&turned, random.u8(60..95), exif(6, 0)));
    }
    add_forms(&mut set, 40, random);
    set
}

/// Hard negatives: pictures of invoices from one template.
fn add_forms(set: &mut Set, count: usize, random: &mut Rng) {
    let terms = "Payment is due within thirty days of the date above.\n".repeat(12);
    for number in 0..count {
        set.add(
            &format!("form {number}"),
            Picture,
            png(&page(&invoice(&terms, random), 794, 1123)),
        );
    }
}

/// The original, and a copy that keeps `percent` of each side.
pub fn crops(originals: &[Original], percent: u32, random: &mut Rng) -> Set {
    let mut set = Set::default();
    for Original { name, picture } in originals.iter().step_by(3) {
        let corner = [(); 2].map(|()| random.u32(..=(100 - percent) * 10));
        set.add(name, Picture, png(&picture.to_rgb8()));
        set.add(
            name,
            Picture,
            png(&window(picture, percent, corner.into()).into_rgb8()),
        );
    }
    set
}

/// Three frames a second apart, with the camera moving by up to 3% and the exposure changing. The next scene follows
/// at once, so time alone tells nothing.
pub fn bursts(originals: &[Original], random: &mut Rng) -> Set {
    let mut set = Set::default();
    let frames = originals
        .iter()
        .step_by(2)
        .flat_map(|original| [original; 3]);
    for (second, Original { name, picture }) in (0..).zip(frames) {
        let frame = window(picture, 94, (random.u32(..=30), random.u32(..=30)))
            .brighten(random.i32(-5..=5));
        set.add(name, Picture, jpeg(&frame.into_rgb8(), 90, exif(1, second)));
    }
    set
}

/// A small picture that is new each time: some part of some photo.
pub fn snippet(originals: &[Original], random: &mut Rng) -> Vec<u8> {
    let picture = &originals[random.usize(..originals.len())].picture;
    png(&picture
        .crop_imm(
            random.u32(..picture.width() - 80),
            random.u32(..picture.height() - 80),
            80,
            80,
        )
        .into_rgb8())
}
