//! What a reader prints, in the few cases where knowing lets a later command be allowed.

use super::options::{Flag, Scanned, Takes, is_listed};
use crate::shell::call::{PipeContent, ProgramCall};
use crate::shell::value::Value;

/// What a row says about the output of its calls.
#[derive(Clone, Copy)]
pub enum KnownOutput {
    Unknown,
    /// One of the program's own folders.
    Folder,
    /// One of the program's own folders, unless one of these files lets a project say what is
    /// printed.
    FolderUnless(&'static str),
    /// Whatever this function works out from the call.
    Computed(fn(ProgramCall<'_>, &Scanned<'_>) -> PipeContent),
}

impl KnownOutput {
    pub fn of(self, call: ProgramCall<'_>, scanned: &Scanned<'_>) -> PipeContent {
        match self {
            KnownOutput::Unknown => PipeContent::Unknown,
            KnownOutput::Folder | KnownOutput::FolderUnless(_)
                if scanned.flags.is_empty() && scanned.operands.len() <= 1 =>
            {
                PipeContent::Folder
            }
            KnownOutput::Folder | KnownOutput::FolderUnless(_) => PipeContent::Unknown,
            KnownOutput::Computed(work_out) => work_out(call, scanned),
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

/// Whether the call's arguments are, word for word, one of `forms`.
fn is_exactly(call: ProgramCall<'_>, forms: &[&[&str]]) -> bool {
    forms.iter().any(|form| {
        call.arguments
            .iter()
            .map(Value::literal)
            .eq(form.iter().copied().map(Some))
    })
}

/// `echo` probably prints its operands.
pub const ECHO: KnownOutput = KnownOutput::Computed(|call, _| {
    let words: Vec<String> = call
        .arguments
        .iter()
        .skip_while(|word| word.head().starts_with('-'))
        .map(|word| word.spelled_with("$_"))
        .collect();
    PipeContent::Probably(words.join(" "))
});

/// `wc` prints a bare number when it counts one thing in its input.
pub const COUNT: KnownOutput =
    KnownOutput::Computed(|call, _| number_if(is_exactly(call, &[&["-l"], &["-c"], &["-w"]])));

/// `id` prints the user's name, or the number of the user or group.
pub const USER_ID: KnownOutput = KnownOutput::Computed(|call, _| {
    if is_exactly(call, &[&["-un"]]) {
        PipeContent::Folder
    } else {
        number_if(is_exactly(call, &[&["-u"], &["-g"]]))
    }
});

/// `date +%s` prints a number.
pub const SECONDS: KnownOutput =
    KnownOutput::Computed(|call, _| number_if(is_exactly(call, &[&["+%s"]])));

pub const WORKING_FOLDER: KnownOutput = KnownOutput::Computed(|call, _| {
    if call.arguments.is_empty() {
        PipeContent::WorkingFolder
    } else {
        PipeContent::Unknown
    }
});

/// `grep -c` on a pipe prints a number. With files it would print their names too.
pub const MATCH_COUNT: KnownOutput = KnownOutput::Computed(|call, _| {
    let is_pattern = |value: &Value| value.literal().is_some() && !value.could_be_flag();
    number_if(matches!(call.arguments, [flag, pattern] if flag.is("-c") && is_pattern(pattern)))
});

/// `tr` prints a number when it keeps only digits, or takes the padding off a number.
pub const DIGITS: KnownOutput = KnownOutput::Computed(|call, _| {
    let keeps_digits = is_exactly(call, &[&["-dc", "0-9"], &["-cd", "0-9"]]);
    let deletes =
        matches!(call.arguments, [flag, letters] if flag.is("-d") && !letters.could_be_flag());
    number_if(keeps_digits || (deletes && matches!(call.input, PipeContent::Number)))
});

/// A bare list of ids, or of the names of containers or volumes, is as safe as a folder's path:
/// each starts with a letter or a digit, and holds no blank.
pub const CONTAINER_IDS: KnownOutput = KnownOutput::Computed(|_, scanned| {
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

/// `du -s` of one known path prints a line that starts with a size. A name that is not known could
/// add a line of its own.
pub const SIZES: KnownOutput = KnownOutput::Computed(|_, scanned| {
    let [path] = scanned.operands.as_slice() else {
        return PipeContent::Unknown;
    };
    let prints_one_size = scanned.has("-s --summarize")
        && path.literal().is_some_and(|text| !text.contains('\n'))
        && scanned
            .flags
            .iter()
            .all(|flag| flag.takes == Takes::Nothing)
        && !scanned.has("--help --version");
    if prints_one_size {
        PipeContent::Sizes
    } else {
        PipeContent::Unknown
    }
});

/// `cut` and `awk` print a number when they take the first column of sizes.
pub const FIRST_COLUMN: KnownOutput = KnownOutput::Computed(|call, _| {
    let forms: &[&[&str]] = &[&["-f1"], &["-f", "1"], &["{print $1}"], &["{ print $1 }"]];
    number_if(matches!(call.input, PipeContent::Sizes) && is_exactly(call, forms))
});

/// `stat -c` prints a number when it is asked for one size or time.
pub const FILE_STATUS: KnownOutput = KnownOutput::Computed(|call, _| {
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
