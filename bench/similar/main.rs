//! Measures precision, recall and scaling. `bench/similar/run` gathers the sources and starts it.

mod documents;
#[path = "../../tests/cli/similar/make.rs"]
mod make;
mod photos;
mod score;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use cleanup_similar::{Format, group};
use fastrand::Rng;

use score::Set;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [sources, seed] = &arguments[..] else {
        panic!("usage: evaluate SOURCES SEED")
    };
    let files = |kind| files_in(&Path::new(sources).join(kind));
    let random = &mut Rng::with_seed(seed.parse().expect("the seed is a number"));
    let (photos, texts) = (
        photos::originals(&files("photos")),
        documents::originals(&files("texts"), random),
    );
    let show = |title: &str, set: Set| {
        let score = set.score();
        println!("{title}: {score}");
        score
    };

    println!(
        "From {} photos and {} texts",
        files("photos").len(),
        texts.len()
    );
    let copies = show("Resized and recompressed", photos::copies(&photos, random));
    show("Bursts", photos::bursts(&photos, random));
    for percent in [98, 95, 80] {
        show(
            &format!("Cropped to {percent}%"),
            photos::crops(&photos, percent, random),
        );
    }
    let versions = show("Documents", documents::versions(&texts, random));
    show(
        "Letters that differ in a name",
        documents::letters(&texts, random),
    );
    show(
        "Published PDF beside its text",
        documents::editions(&files("editions")),
    );

    let [few, many] = [600, 6000].map(|count| seconds_for(count, &photos, &texts, random));
    println!("Ten times the files: {:.1} times as long", many / few);

    let is_met =
        copies.precision() >= 0.99 && copies.recall() >= 0.95 && versions.precision() >= 0.95;
    if is_met {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    files.sort();
    files
}

/// A third are pictures, a third texts, and a third invoices from one template, which crowd the index the most.
fn seconds_for(
    count: usize,
    photos: &[photos::Original],
    texts: &[documents::Original],
    random: &mut Rng,
) -> f64 {
    let terms = documents::paragraph(texts, 20, random);
    let file = |number| match number % 3 {
        0 => (Format::Picture, photos::snippet(photos, random)),
        1 => (Format::Text, documents::paragraph(texts, 40, random).into()),
        _ => (Format::Text, make::invoice(&terms, random).into()),
    };
    let (files, mut set, started): (Vec<_>, _, _) = (
        (0..count).map(file).collect(),
        Set::default(),
        Instant::now(),
    );
    files
        .into_iter()
        .for_each(|(format, contents)| set.add("", format, contents));
    let sketching = started.elapsed();
    let groups = group(&set.files).len();
    let all = started.elapsed();
    println!(
        "{count} files, {groups} groups: {sketching:.2?} to sketch, {:.2?} to group",
        all - sketching
    );
    all.as_secs_f64()
}
