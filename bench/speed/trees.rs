//! The seeded trees. Each is built once, and kept.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use rayon::prelude::*;
use rustix::fs::{Mode, OFlags};

const MIB: usize = 1 << 20;

fn kept(name: &str, build: impl FnOnce(&Path)) -> PathBuf {
    let all = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("speed");
    let (tree, mark) = (all.join(name), all.join(name.replace('/', "-") + ".done"));
    if !mark.exists() {
        eprintln!("building {name}");
        _ = fs::remove_dir_all(&tree);
        fs::create_dir_all(&tree).unwrap();
        build(&tree);
        fs::write(mark, "").unwrap();
        rustix::fs::sync();
    }
    tree
}

/// Like `node_modules`: a hundred files to a package, in a dozen folders.
pub fn packages(top: &Path, files: u64, longest: usize) {
    (0..files / 100).into_par_iter().for_each(|package| {
        let (mut random, mut folders) = (
            Rng::with_seed(package),
            vec![top.join(format!("{}/package-{package}", package % 50))],
        );
        for number in 0..11 {
            folders.push(folders[random.usize(..folders.len())].join(format!("lib{number}")));
        }
        folders
            .iter()
            .for_each(|folder| fs::create_dir_all(folder).unwrap());
        for number in 0..100 {
            let name = format!(
                "module-{number}.{}",
                ["js", "d.ts", "json", "js.map", "md"][random.usize(..5)]
            );
            fs::write(
                folders[random.usize(..folders.len())].join(name),
                vec![b'x'; random.usize(..=longest)],
            )
            .unwrap();
        }
    });
}

pub fn million() -> PathBuf {
    kept("millions/1", |top| packages(top, 1_000_000, 2000))
}

/// The million, and four million empty files.
pub fn five_million() -> PathBuf {
    kept("millions/4", |top| packages(top, 4_000_000, 0));
    million().parent().unwrap().to_owned()
}

pub fn wide() -> PathBuf {
    kept("wide", |top| {
        (0..200_000)
            .for_each(|number| fs::write(top.join(format!("IMG_{number}.jpg")), "x").unwrap())
    })
}

pub fn deep() -> PathBuf {
    kept("deep", |top| {
        let mut folder = rustix::fs::open(top, OFlags::DIRECTORY, Mode::empty()).unwrap();
        for _ in 0..5000 {
            let file =
                rustix::fs::openat(&folder, "file", OFlags::CREATE | OFlags::WRONLY, Mode::RUSR)
                    .unwrap();
            rustix::io::write(file, b"x").unwrap();
            rustix::fs::mkdirat(&folder, "d", Mode::RWXU).unwrap();
            folder = rustix::fs::openat(&folder, "d", OFlags::DIRECTORY, Mode::empty()).unwrap();
        }
    })
}

/// Films, photos and documents. A quarter have a true copy, and another quarter a twin that differs by one byte: at the
/// start, somewhere in the middle or at the end. One in ten has a second name.
pub fn duplicates() -> PathBuf {
    kept("duplicates", |top| {
        for (kind, count, lengths) in [
            ("films", 24, 20 * MIB..60 * MIB),
            ("photos", 400, MIB..5 * MIB),
            ("notes", 8000, 2000..100_000),
        ] {
            ["one", "other"]
                .iter()
                .for_each(|side| fs::create_dir_all(top.join(side).join(kind)).unwrap());
            (0..count).into_par_iter().for_each(|number: u64| {
                let mut random = Rng::with_seed(count * 1_000_000 + number);
                let mut bytes = vec![0; random.usize(lengths.clone())];
                random.fill(&mut bytes);
                let [one, other] =
                    ["one", "other"].map(|side| top.join(format!("{side}/{kind}/{number}")));
                fs::write(&one, &bytes).unwrap();
                if number.is_multiple_of(10) {
                    fs::hard_link(&one, one.with_extension("link")).unwrap();
                }
                let length = bytes.len();
                let place = [0, random.usize(length / 4..length * 3 / 4), length - 1]
                    [number as usize / 4 % 3];
                bytes[place] ^= u8::from(number % 4 == 1);
                if number % 4 < 2 {
                    fs::write(other, bytes).unwrap();
                }
            });
        }
    })
}
