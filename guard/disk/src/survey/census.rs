//! Totals by a file's type and by its age. Both come from what the walk has in hand anyway.

use std::ffi::OsStr;

use super::Size;

/// The last is for every other ending.
pub const TYPES: [&str; 10] = [
    "video",
    "image",
    "audio",
    "document",
    "archive",
    "installer",
    "model",
    "code",
    "log",
    "other",
];
/// Each band of age ends at so many days. One more band follows.
pub const AGE_LIMITS: [u32; 4] = [7, 30, 180, 365];
const DAY: i64 = 86_400 * 1_000_000_000;

#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    pub by_type: [Size; TYPES.len()],
    /// By the time since the last write.
    pub by_age: [Size; AGE_LIMITS.len() + 1],
}

impl Census {
    /// `age` is in nanoseconds.
    pub(super) fn count(&mut self, name: &OsStr, age: i64, size: Size) {
        self.by_type[type_of(name.as_encoded_bytes())] += size;
        self.by_age[AGE_LIMITS
            .iter()
            .filter(|&&days| age >= i64::from(days) * DAY)
            .count()] += size;
    }

    pub(super) fn absorb(&mut self, other: Census) {
        let own = self.by_type.iter_mut().chain(&mut self.by_age);
        own.zip(other.by_type.into_iter().chain(other.by_age))
            .for_each(|(own, other)| *own += other);
    }
}

/// An index into [`TYPES`].
#[rustfmt::skip]
fn type_of(name: &[u8]) -> usize {
    let mut lower = [0; 11];
    let length = name.iter().rev().take(lower.len() + 1).position(|&byte| byte == b'.').unwrap_or(0);
    lower.iter_mut().zip(&name[name.len() - length..]).for_each(|(to, from)| *to = from.to_ascii_lowercase());
    match &lower[..length] {
        b"mp4" | b"mov" | b"mkv" | b"avi" | b"webm" | b"wmv" | b"flv" | b"m4v" | b"mpg" | b"rmvb" | b"m2ts" => 0,
        b"jpg" | b"jpeg" | b"png" | b"gif" | b"heic" | b"webp" | b"avif" | b"bmp" | b"tif" | b"tiff" | b"svg" | b"psd"
        | b"dng" | b"cr2" | b"cr3" | b"nef" | b"arw" => 1,
        b"mp3" | b"flac" | b"wav" | b"m4a" | b"aac" | b"ogg" | b"opus" | b"ape" | b"wma" | b"ncm" => 2,
        b"pdf" | b"doc" | b"docx" | b"xls" | b"xlsx" | b"ppt" | b"pptx" | b"odt" | b"ods" | b"wps" | b"epub" | b"txt"
        | b"md" | b"csv" => 3,
        b"zip" | b"rar" | b"7z" | b"tar" | b"gz" | b"tgz" | b"xz" | b"bz2" | b"zst" => 4,
        b"iso" | b"dmg" | b"pkg" | b"msi" | b"msix" | b"deb" | b"rpm" | b"apk" | b"ipa" | b"appimage" | b"whl" => 5,
        b"safetensors" | b"gguf" | b"onnx" | b"ckpt" | b"pt" | b"pth" => 6,
        b"exe" | b"dll" | b"so" | b"dylib" | b"a" | b"o" | b"rlib" | b"rmeta" | b"pdb" | b"jar" | b"class" | b"pyc"
        | b"wasm" | b"node" | b"js" | b"mjs" | b"ts" | b"map" | b"json" | b"py" | b"rs" | b"go" | b"java" | b"c" | b"h"
        | b"cpp" => 7,
        b"log" | b"journal" | b"dmp" | b"etl" => 8,
        _ => 9,
    }
}

#[test]
fn a_type_goes_by_the_last_ending_in_any_case() {
    let names = [
        "旅行.MOV",
        "a.png",
        "a.flac",
        "a.pdf",
        "a.tar.gz",
        "a.iso",
        "a.safetensors",
        "a.rs",
        "a.log",
        "mp4",
    ];
    assert_eq!(names.map(|name| TYPES[type_of(name.as_bytes())]), TYPES);
    assert_eq!(
        ["", ".", "a.xsafetensors"].map(|name| TYPES[type_of(name.as_bytes())]),
        ["other"; 3]
    );
}
