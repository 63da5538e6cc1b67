//! The one form that every shell is lowered to.

use std::rc::Rc;

use super::value::Value;
use crate::path::AbsPath;

#[derive(Clone, Copy)]
pub struct ProgramCall<'a> {
    pub program: &'a Value,
    pub arguments: &'a [Value],
    pub cwd: &'a Cwd,
    pub input: &'a PipeContent,
}

impl<'a> ProgramCall<'a> {
    /// `None` when there are no words, and so no program.
    pub fn of(words: &'a [Value], cwd: &'a Cwd, input: &'a PipeContent) -> Option<ProgramCall<'a>> {
        words.split_first().map(|(program, arguments)| ProgramCall {
            program,
            arguments,
            cwd,
            input,
        })
    }
}

/// A file that the shell opens for a call.
pub enum Redirection {
    From(Value),
    /// For a program that only counts what it is given.
    Counted(Value),
    To(Value),
}

/// What is known of the text that one program hands to the next.
#[derive(Clone, Debug, Default)]
pub enum PipeContent {
    #[default]
    Unknown,
    /// Nothing is known to be piped in.
    Terminal,
    Number,
    /// One absolute path, from a question such as `pip cache dir`.
    Folder,
    /// The path of the folder that the shell is in.
    WorkingFolder,
    /// Lines that start with a size.
    Sizes,
    /// Paths of these shapes. Unless they are `delimited` by NUL, an odd name can pass for several.
    Paths {
        shapes: Vec<Value>,
        delimited: bool,
    },
    /// Probably this text. Good for naming a danger, never for allowing something.
    Probably(String),
}

/// Every folder that a command might be running in: there are two after a `cd` that may have failed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cwd(Rc<[AbsPath]>);

impl Cwd {
    const MOST_CANDIDATES: usize = 8;

    pub fn unknown() -> Cwd {
        Cwd::default()
    }

    pub fn any_of(folders: impl IntoIterator<Item = AbsPath>) -> Cwd {
        let mut distinct = Vec::new();
        for folder in folders {
            if !distinct.contains(&folder) {
                distinct.push(folder);
            }
        }
        if distinct.len() > Cwd::MOST_CANDIDATES {
            Cwd::unknown()
        } else {
            Cwd(distinct.into())
        }
    }

    /// `None` when it could be anywhere.
    pub fn candidates(&self) -> Option<&[AbsPath]> {
        (!self.0.is_empty()).then_some(&self.0)
    }

    pub fn or(&self, other: &Cwd) -> Cwd {
        match (self.candidates(), other.candidates()) {
            _ if self == other => self.clone(),
            (Some(these), Some(those)) => Cwd::any_of(these.iter().chain(those).cloned()),
            _ => Cwd::unknown(),
        }
    }
}
