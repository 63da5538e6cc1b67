//! What a reader prints, in the few cases where knowing lets a later command be allowed.

use super::options::{Flag, Scanned, Takes, is_listed};
use crate::shell::call::{PipeContent, ProgramCall};
use crate::shell::value::Value;

#[derive(Clone, Copy)]
pub enum Output {
    Unknown,
    /// One of the program's own folders.
    Folder,
    /// The same, unless one of these files lets a project say what is printed.
    FolderUnless(&'static str),
    Worked(fn(ProgramCall<'_>, &Scanned<'_>) -> PipeContent),
}

impl Output {
    pub fn of(self, call: ProgramCall<'_>, scanned: &Scanned<'_>) -> PipeContent {
        match self {
            Output::Unknown => PipeContent::Unknown,
            Output::Folder | Output::FolderUnless(_)
                if scanned.flags.is_empty() && scanned.operands.len() <= 1 =>
            {
                PipeContent::Folder
            }
            Output::Folder | Output::FolderUnless(_) => PipeContent::Unknown,
            Output::Worked(work_out) => work_out(call, scanned),
        }
    }
}

fn number_if(is_number: bool) -> PipeContent {
    if is_number {
        PipeContent::Number
    } else {
        PipeContent::Unknown
    }
}

fn is_exactly(call: ProgramCall<'_>, forms: &[&[&str]]) -> bool {
    forms.iter().any(|form| {
        call.arguments
            .iter()
            .map(Value::literal)
            .eq(form.iter().copied().map(Some))
    })
}

pub const ECHO: Output = Output::Worked(|call, _| {
    let words = call
        .arguments
        .iter()
        .skip_while(|word| word.head().starts_with('-'));
    PipeContent::Probably(
        words
            .map(|word| word.spelled_with("$_"))
            .collect::<Vec<_>>()
            .join(" "),
    )
});

pub const COUNT: Output =
    Output::Worked(|call, _| number_if(is_exactly(call, &[&["-l"], &["-c"], &["-w"]])));

pub const USER_ID: Output = Output::Worked(|call, _| {
    if is_exactly(call, &[&["-un"]]) {
        PipeContent::Folder
    } else {
        number_if(is_exactly(call, &[&["-u"], &["-g"]]))
    }
});

pub const SECONDS: Output = Output::Worked(|call, _| number_if(is_exactly(call, &[&["+%s"]])));

pub const WORKING_FOLDER: Output = Output::Worked(|call, _| {
    if call.arguments.is_empty() {
        PipeContent::WorkingFolder
    } else {
        PipeContent::Unknown
    }
});

/// `grep -c` on a pipe. With files it would print their names too.
pub const MATCH_COUNT: Output = Output::Worked(|call, _| {
    let is_pattern = |value: &Value| value.literal().is_some() && !value.could_be_flag();
    number_if(matches!(call.arguments, [flag, pattern] if flag.is("-c") && is_pattern(pattern)))
});

/// `tr` that keeps only digits, or takes the padding off a number.
pub const DIGITS: Output = Output::Worked(|call, _| {
    let keeps_digits = is_exactly(call, &[&["-dc", "0-9"], &["-cd", "0-9"]]);
    let deletes =
        matches!(call.arguments, [flag, letters] if flag.is("-d") && !letters.could_be_flag());
    number_if(keeps_digits || (deletes && matches!(call.input, PipeContent::Number)))
});

/// Ids, and the names of containers and volumes, start with a letter or a digit, and hold no blank.
pub const CONTAINER_IDS: Output = Output::Worked(|_, scanned| {
    let is_one_name = |format: &Value| {
        ["{{.ID}}", "{{.Names}}", "{{.Name}}"]
            .iter()
            .any(|field| format.is(field))
    };
    let keeps_list_bare = |flag: &Flag| match flag.name {
        "--format" => flag.value.as_ref().is_some_and(is_one_name),
        name => is_listed("-q --quiet -a --all -f --filter", name),
    };
    let is_bare_list =
        scanned.flags.iter().all(keeps_list_bare) && scanned.has("-q --quiet --format");
    if is_bare_list {
        PipeContent::Folder
    } else {
        PipeContent::Unknown
    }
});

/// With a name that is not known, a line of `du` could be followed by a line of the name.
pub const SIZES: Output = Output::Worked(|_, scanned| match scanned.operands.as_slice() {
    [path]
        if scanned.has("-s --summarize") && path.literal().is_some_and(|it| !it.contains('\n')) =>
    {
        let is_plain = scanned
            .flags
            .iter()
            .all(|flag| flag.takes == Takes::Nothing);
        if is_plain && !scanned.has("--help --version") {
            PipeContent::Sizes
        } else {
            PipeContent::Unknown
        }
    }
    _ => PipeContent::Unknown,
});

pub const FIRST_COLUMN: Output = Output::Worked(|call, _| {
    let forms: &[&[&str]] = &[&["-f1"], &["-f", "1"], &["{print $1}"], &["{ print $1 }"]];
    number_if(matches!(call.input, PipeContent::Sizes) && is_exactly(call, forms))
});

pub const FILE_STATUS: Output = Output::Worked(|call, _| {
    let is_numeric = |format: &Value| {
        ["%s", "%Y", "%X", "%b"]
            .iter()
            .any(|numeric| format.is(numeric))
    };
    number_if(match call.arguments {
        [flag, format, path] => flag.is("-c") && is_numeric(format) && !path.could_be_flag(),
        [flag, path] => {
            flag.head().starts_with("-c") && is_numeric(&flag.after(2)) && !path.could_be_flag()
        }
        _ => false,
    })
});
