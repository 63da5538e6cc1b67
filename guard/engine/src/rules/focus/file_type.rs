//! The types by which a person picks files.

use std::path::Path;

use cleanup_disk::survey::{TYPES, type_of_name};

use crate::model::{Error, nearest};
use crate::rules::Rule;

/// The type that every file has.
const ANY_TYPE: &str = "any";

/// A type of file, as the `types` argument gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileType {
    Any,
    /// One of the types by which a scan counts files.
    Code(&'static str),
    /// An ending, in lower case and with its dot.
    Ending(String),
}

impl FileType {
    /// Reads a code such as `video`, an ending such as `.iso`, or `any`.
    pub fn parse(text: &str) -> Result<FileType, Error> {
        let code = text.trim().to_lowercase();
        if code == ANY_TYPE {
            return Ok(FileType::Any);
        }
        if code.len() > 1 && code.starts_with('.') {
            return Ok(FileType::Ending(code));
        }
        // An ending that a scan knows needs no dot.
        let ending = format!(".{code}");
        match TYPES.into_iter().find(|known| *known == code) {
            Some(known) => Ok(FileType::Code(known)),
            None if type_of_name(ending.as_ref()) != type_of_name("".as_ref()) => {
                Ok(FileType::Ending(ending))
            }
            None => Err(Error::UnknownType {
                text: text.into(),
                near: nearest(text, TYPES),
            }),
        }
    }

    pub fn code(&self) -> &str {
        match self {
            FileType::Any => ANY_TYPE,
            FileType::Code(code) => code,
            FileType::Ending(ending) => ending,
        }
    }

    /// Whether each file of this type is also of type `other`.
    pub fn is_within(&self, other: &FileType) -> bool {
        match (self, other) {
            (_, FileType::Any) => true,
            (FileType::Ending(ending), FileType::Code(code)) => {
                type_of_name(ending.as_ref()) == *code
            }
            _ => self == other,
        }
    }

    /// Whether `file` is of this type. A rule may know better than the ending what it covers, as
    /// with a chat's pictures that end in `.dat`.
    pub fn matches(&self, file: &Path, rule: Option<&Rule>) -> bool {
        let name = file.file_name().unwrap_or_default();
        match self {
            FileType::Any => true,
            FileType::Code(code) => match rule.and_then(|rule| rule.file_type.as_deref()) {
                Some(of_rule) => of_rule == *code,
                None => type_of_name(name) == *code,
            },
            FileType::Ending(ending) => name.to_string_lossy().to_lowercase().ends_with(ending),
        }
    }
}
