//! Names and paths, as this system resolves and compares them.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::{FileKind, system};

/// The form in which this system's usual file system compares a name or a path.
pub(crate) fn comparable<Text: AsRef<OsStr> + ?Sized>(text: &Text) -> Cow<'_, Path> {
    if system::IGNORES_CASE {
        folded(text.as_ref()).into()
    } else {
        Path::new(text).into()
    }
}

/// In lower case, with accents composed.
pub fn folded(text: &OsStr) -> PathBuf {
    match text.to_str() {
        Some(text) if !text.is_ascii() => text
            .chars()
            .flat_map(char::to_lowercase)
            .nfc()
            .collect::<String>()
            .into(),
        _ => text.to_ascii_lowercase().into(),
    }
}

/// Like [`crate::real_path`], for a path whose end may not exist yet.
pub fn with_links_followed(path: &Path) -> PathBuf {
    let followed = |ancestor: &Path| {
        let rest = path.strip_prefix(ancestor).ok()?;
        Some(
            system::real_path(ancestor)
                .ok()?
                .components()
                .chain(rest.components())
                .collect(),
        )
    };
    path.ancestors()
        .find_map(followed)
        .unwrap_or_else(|| path.to_owned())
}

/// As a manifest has it: the links among its parents are followed, and a last one is not.
pub fn with_parents_followed(path: &Path) -> PathBuf {
    match path.parent().zip(path.file_name()) {
        Some((parent, name)) => with_links_followed(parent).join(name),
        None => with_links_followed(path),
    }
}

pub fn names_in(folder: &Path) -> io::Result<Vec<OsString>> {
    // Listing it would download it.
    if system::stat(folder)?.kind == FileKind::Placeholder {
        return Err(io::ErrorKind::Unsupported.into());
    }
    system::literal(folder)
        .read_dir()?
        .map(|entry| Ok(entry?.file_name()))
        .collect()
}

#[test]
fn case_and_normal_form_fold_away() {
    assert_eq!(
        folded("AppData/CAFE\u{301}".as_ref()),
        folded("appdata/caf\u{e9}".as_ref())
    );
    assert_ne!(folded("cafe".as_ref()), folded("caf\u{e9}".as_ref()));
}
