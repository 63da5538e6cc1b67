//! A call to a program, which is the form that every shell's commands are reduced to.

use std::rc::Rc;

use super::value::Value;
use crate::path::AbsPath;

/// One run of a program, after the shell has expanded its words.
#[derive(Clone, Copy)]
pub struct ProgramCall<'a> {
    pub program: &'a Value,
    pub arguments: &'a [Value],
    pub cwd: &'a Cwd,
    pub input: &'a PipeContent,
}

impl<'a> ProgramCall<'a> {
    /// Takes the first word as the program, and the rest as its arguments. Returns `None` when
    /// there are no words.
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
    /// The file is the call's input.
    From(Value),
    /// The file is the input of a program that only counts it, so its contents are not shown.
    Counted(Value),
    /// The file is written.
    To(Value),
}

/// What is known of the text that one program hands to the next.
#[derive(Clone, Debug, Default)]
pub enum PipeContent {
    #[default]
    Unknown,
    /// Nothing is known to be piped in.
    Terminal,
    /// One number, such as `wc -l` prints.
    Number,
    /// One absolute path, from a question such as `pip cache dir`.
    Folder,
    /// The path of the folder that the shell is in.
    WorkingFolder,
    /// Lines that start with a size.
    Sizes,
    /// Paths that match one of `shapes`. Unless they are `delimited` by NUL, a name with a blank or
    /// a newline in it can be read as several.
    Paths { shapes: Vec<Value>, delimited: bool },
    /// Text that is likely but not certain. It may be used to name a danger, and never to allow
    /// something.
    Probably(String),
}

/// Every folder that a command might be running in. There are two after a `cd` that may have
/// failed, and none are listed when the folder is unknown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cwd(Rc<[AbsPath]>);

impl Cwd {
    const MOST_CANDIDATES: usize = 8;

    pub fn unknown() -> Cwd {
        Cwd::default()
    }

    /// The command runs in one of `folders`. With none, or too many to follow, the folder is
    /// unknown.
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

    /// The possible folders, or `None` when the command could be anywhere.
    pub fn candidates(&self) -> Option<&[AbsPath]> {
        (!self.0.is_empty()).then_some(&self.0)
    }

    /// Where a command could be running when either `self` or `other` may hold.
    pub fn or(&self, other: &Cwd) -> Cwd {
        match (self.candidates(), other.candidates()) {
            _ if self == other => self.clone(),
            (Some(these), Some(those)) => Cwd::any_of(these.iter().chain(those).cloned()),
            _ => Cwd::unknown(),
        }
    }
}
