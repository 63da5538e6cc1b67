//! Paths as text: in JSON a name that is not UTF-8 has to survive, and for a reader no name may do anything.

use std::fmt::Write;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const MARK: char = char::REPLACEMENT_CHARACTER;

/// A path that is written as its own text, except that a byte which is not UTF-8 becomes U+FFFD and two hex digits.
/// A real U+FFFD is written as its three bytes, so no two paths share a spelling.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct SpelledPath(pub PathBuf);

impl SpelledPath {
    pub fn text_of(path: &Path) -> String {
        let mut text = String::new();
        for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
            text += &chunk
                .valid()
                .replace(MARK, "\u{fffd}EF\u{fffd}BF\u{fffd}BD");
            chunk
                .invalid()
                .iter()
                .for_each(|byte| _ = write!(text, "{MARK}{byte:02X}"));
        }
        text
    }

    pub fn from_bytes(bytes: Vec<u8>) -> SpelledPath {
        SpelledPath(cleanup_disk::path_from_bytes(bytes))
    }
}

impl From<SpelledPath> for String {
    fn from(path: SpelledPath) -> String {
        SpelledPath::text_of(&path)
    }
}

impl From<String> for SpelledPath {
    fn from(text: String) -> SpelledPath {
        let mut pieces = text.split(MARK);
        let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
        for piece in pieces {
            // Only a byte outside ASCII is ever escaped, so an escape cannot smuggle in a slash.
            match piece
                .get(..2)
                .and_then(|digits| u8::from_str_radix(digits, 16).ok())
                .filter(|byte| !byte.is_ascii())
            {
                Some(byte) => bytes.extend([byte].iter().chain(&piece.as_bytes()[2..])),
                None => bytes.extend(format!("{MARK}{piece}").bytes()),
            }
        }
        SpelledPath::from_bytes(bytes)
    }
}

impl From<PathBuf> for SpelledPath {
    fn from(path: PathBuf) -> SpelledPath {
        SpelledPath(path)
    }
}

impl Deref for SpelledPath {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

/// Whether a character could move the cursor, reorder a line or hide itself.
pub fn is_deceptive(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{ad}' | '\u{61c}' | '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{206f}' | '\u{e0000}'..='\u{e007f}')
}

/// `text` with each deceptive character written as an escape.
pub fn inert(text: &str) -> String {
    let escaped = |it: char| {
        if is_deceptive(it) {
            it.escape_default().to_string()
        } else {
            it.to_string()
        }
    };
    text.chars().map(escaped).collect()
}

/// A path for a reader. Where a name can hold a backslash it is doubled, so that no name looks like an escape.
pub fn shown(path: &Path) -> String {
    let text = SpelledPath::text_of(path);
    inert(&if std::path::is_separator('\\') {
        text
    } else {
        text.replace('\\', r"\\")
    })
}

/// A handle for a row, the same in every process, so that nobody has to retype its paths.
pub fn short_id<'a>(paths: impl IntoIterator<Item = &'a Path>) -> String {
    let mut hasher = Sha256::new();
    for path in paths {
        hasher.update(path.as_os_str().as_encoded_bytes());
        hasher.update([0]);
    }
    hex::encode(&hasher.finalize()[..6])
}

#[test]
fn any_name_comes_back_from_its_spelling() {
    let pieces: [&[u8]; 7] = [
        b"/",
        b"E9",
        b"\xe9",
        b"\xff",
        "\u{fffd}".as_bytes(),
        "文".as_bytes(),
        b"\xe6\x96",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..2000 {
        let path = SpelledPath::from_bytes(
            (0..6)
                .flat_map(|_| pieces[random.usize(..pieces.len())])
                .copied()
                .collect(),
        );
        assert_eq!(
            SpelledPath::from(String::from(path.clone())).as_os_str(),
            path.as_os_str()
        );
    }
}
