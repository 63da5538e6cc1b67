//! The calls that only read, and would still show an environment or an address with a token in it.
//! A row names one of these with [`super::reader::Reader::exposes`].

use super::options::Scanned;
use super::reader::{EnvironmentLeak, scripts_and_files};
use crate::shell::value::Value;
use crate::verdict::AdviceKind;

/// The fields of a container or an image that hold no variables, commands or labels.
#[rustfmt::skip]
const PLAIN_FIELDS: &[&str] = &[
    ".Id", ".ID", ".Name", ".Image", ".Created", ".CreatedAt", ".CreatedSince", ".State", ".Size",
    ".SizeRw", ".SizeRootFs", ".VirtualSize", ".LogPath", ".Driver", ".GraphDriver", ".Mounts",
    ".Source", ".Destination", ".Type", ".RW", ".RepoTags", ".RepoDigests", ".RootFS", ".Parent",
    ".Os", ".Architecture", ".Metadata", ".RestartCount", ".Config.Image", ".Config.Volumes",
    ".HostConfig.LogConfig", ".HostConfig.Binds", ".Mountpoint", ".Scope",
];

/// `inspect` prints a container's variables or a volume's password, and `history` the lines that
/// set an image's.
pub const CONTAINER_DETAILS: EnvironmentLeak = EnvironmentLeak {
    happens: |scanned| !is_limited_by(scanned, "-f --format", shows_only_plain_fields),
    advice: (AdviceKind::UseInstead, "--format '{{.Id}} {{.Size}}'"),
};

/// A filter reads the environment through `env` and `$ENV`.
pub const JQ_FILTER: EnvironmentLeak = EnvironmentLeak {
    happens: |scanned| {
        let (filters, _) = scripts_and_files(scanned);
        let is_part_of_name =
            |letter: char| letter.is_ascii_alphanumeric() || "._".contains(letter);
        let reads_variables = |word: &str| matches!(word.split('.').next(), Some("env" | "ENV"));
        filters.iter().any(|filter| {
            filter
                .head()
                .split(|letter| !is_part_of_name(letter))
                .any(reads_variables)
        })
    },
    advice: (AdviceKind::LeaveOut, "env"),
};

/// A program reads the environment through `ENVIRON`.
pub const AWK_PROGRAM: EnvironmentLeak = EnvironmentLeak {
    happens: |scanned| {
        let (programs, _) = scripts_and_files(scanned);
        programs
            .iter()
            .any(|program| program.head().contains("ENVIRON"))
    },
    advice: (AdviceKind::LeaveOut, "ENVIRON"),
};

/// A download's attributes hold the address that it came from, which is often signed.
pub const ATTRIBUTE_VALUES: EnvironmentLeak = EnvironmentLeak {
    happens: |scanned| scanned.has("-l -p -x -d -n --dump --name"),
    advice: (AdviceKind::UseInstead, "ls -l"),
};

/// Spotlight's record of a download holds its address too, beside its title and its text.
pub const SPOTLIGHT_RECORD: EnvironmentLeak = EnvironmentLeak {
    happens: |scanned| {
        let plain_endings = [
            "Date",
            "Size",
            "Count",
            "Kind",
            "Type",
            "Name",
            "Version",
            "Identifier",
        ];
        let is_plain = |name: &str| plain_endings.iter().any(|ending| name.ends_with(ending));
        !is_limited_by(scanned, "-name --name", is_plain)
    },
    advice: (AdviceKind::UseInstead, "-name kMDItemLastUsedDate"),
};

/// The long forms of an entry include the environment of each program that has crashed.
pub const JOURNAL_FIELDS: EnvironmentLeak = EnvironmentLeak {
    happens: |scanned| {
        let is_short = |format: &str| format.starts_with("short") || format == "cat";
        !values_of(scanned, "-o --output").all(|format| format.is_some_and(is_short))
    },
    advice: (AdviceKind::UseInstead, "--output=short"),
};

/// A unit's properties include `Environment`.
pub const UNIT_PROPERTIES: EnvironmentLeak = EnvironmentLeak {
    happens: |scanned| {
        let is_plain = |name: &str| {
            !name.is_empty()
                && !name.contains(' ')
                && !name.contains("Environment")
                && !name.contains("Credential")
        };
        !is_limited_by(scanned, "-p --property", |names| {
            names.split(',').all(is_plain)
        })
    },
    advice: (AdviceKind::UseInstead, "--property=ActiveState"),
};

/// In JSON, conda also lists its variables, and a token is among them.
pub const CONDA_DETAILS: EnvironmentLeak = EnvironmentLeak {
    happens: |scanned| scanned.has("--json") && !scanned.has("-e --envs --base"),
    advice: (AdviceKind::LeaveOut, "--json"),
};

/// A remote's address often has a token in it.
pub const REMOTE_ADDRESSES: EnvironmentLeak = EnvironmentLeak {
    happens: |scanned| scanned.has("-v --verbose"),
    advice: (AdviceKind::LeaveOut, "-v"),
};

/// Whether one of `flags` is given to pick what is printed, and each use of them picks only what
/// `is_plain` accepts.
fn is_limited_by(scanned: &Scanned<'_>, flags: &str, is_plain: impl Fn(&str) -> bool) -> bool {
    let mut values = values_of(scanned, flags).peekable();
    values.peek().is_some() && values.all(|value| value.is_some_and(&is_plain))
}

/// Yields the value of each use of `flags`, or `None` for one that is only known at run time.
fn values_of<'s>(
    scanned: &'s Scanned<'_>,
    flags: &'s str,
) -> impl Iterator<Item = Option<&'s str>> {
    scanned
        .named(flags)
        .map(|flag| flag.value.as_ref().and_then(Value::literal))
}

/// Whether a Go template names some fields, all of them plain. A lone `.` or `$` is the whole
/// record.
fn shows_only_plain_fields(template: &str) -> bool {
    let is_part_of_path = |letter: char| letter.is_alphanumeric() || "._$".contains(letter);
    let is_plain = |path: &str| {
        PLAIN_FIELDS.iter().any(|field| {
            path.strip_prefix(field)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        })
    };
    // A `}}` inside a string would not end the action, so everything after the first `{{` counts as
    // code.
    let Some((_, code)) = template.split_once("{{") else {
        return false;
    };
    let mut paths = code
        .split(|letter| !is_part_of_path(letter))
        .filter(|word| word.contains(['.', '$']));
    paths.all(is_plain)
}
