//! The calls that only read, and would still show an environment.

use super::options::Scanned;
use super::reader::{Exposure, scripts_and_files};
use crate::shell::value::Value;
use crate::verdict::Remedy;

/// The fields of a container or an image that hold no variables, commands or labels.
#[rustfmt::skip]
const PLAIN_FIELDS: &[&str] = &[
    ".Id", ".ID", ".Name", ".Image", ".Created", ".CreatedAt", ".CreatedSince", ".State", ".Size", ".SizeRw",
    ".SizeRootFs", ".VirtualSize", ".LogPath", ".Driver", ".GraphDriver", ".Mounts", ".Source", ".Destination", ".Type",
    ".RW", ".RepoTags", ".RepoDigests", ".RootFS", ".Parent", ".Os", ".Architecture", ".Metadata", ".RestartCount",
    ".Config.Image", ".Config.Volumes", ".HostConfig.LogConfig", ".HostConfig.Binds", ".Mountpoint", ".Scope",
];

/// `inspect` prints a container's variables or a volume's password, and `history` the lines that
/// set an image's.
pub const CONTAINER_DETAILS: Exposure = Exposure {
    happens: |scanned| {
        let mut formats = values_of(scanned, "-f --format").peekable();
        formats.peek().is_none()
            || !formats.all(|format| format.is_some_and(shows_only_plain_fields))
    },
    advice: (Remedy::UseInstead, "--format '{{.Id}} {{.Size}}'"),
};

pub const JQ_FILTER: Exposure = Exposure {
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
    advice: (Remedy::LeaveOut, "env"),
};

pub const AWK_PROGRAM: Exposure = Exposure {
    happens: |scanned| {
        scripts_and_files(scanned)
            .0
            .iter()
            .any(|program| program.head().contains("ENVIRON"))
    },
    advice: (Remedy::LeaveOut, "ENVIRON"),
};

/// A download's attributes hold the address that it came from, which is often signed.
pub const ATTRIBUTE_VALUES: Exposure = Exposure {
    happens: |scanned| scanned.has("-l -p -x -d -n --dump --name"),
    advice: (Remedy::UseInstead, "ls -l"),
};

/// So does Spotlight's record of it, beside its title and its text.
pub const SPOTLIGHT_RECORD: Exposure = Exposure {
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
        let mut names = values_of(scanned, "-name --name").peekable();
        names.peek().is_none() || !names.all(|name| name.is_some_and(is_plain))
    },
    advice: (Remedy::UseInstead, "-name kMDItemLastUsedDate"),
};

/// The long forms of an entry include the environment of each program that has crashed.
pub const JOURNAL_FIELDS: Exposure = Exposure {
    happens: |scanned| {
        let is_short = |format: &str| format.starts_with("short") || format == "cat";
        !values_of(scanned, "-o --output").all(|format| format.is_some_and(is_short))
    },
    advice: (Remedy::UseInstead, "--output=short"),
};

/// A unit's properties include `Environment`.
pub const UNIT_PROPERTIES: Exposure = Exposure {
    happens: |scanned| {
        let mut properties = values_of(scanned, "-p --property").peekable();
        let is_plain = |name: &str| {
            !name.is_empty()
                && !name.contains(' ')
                && !name.contains("Environment")
                && !name.contains("Credential")
        };
        properties.peek().is_none()
            || !properties.all(|names| names.is_some_and(|names| names.split(',').all(is_plain)))
    },
    advice: (Remedy::UseInstead, "--property=ActiveState"),
};

/// In JSON, conda also lists its variables, and a token is among them.
pub const CONDA_DETAILS: Exposure = Exposure {
    happens: |scanned| scanned.has("--json") && !scanned.has("-e --envs --base"),
    advice: (Remedy::LeaveOut, "--json"),
};

/// A remote's address often has a token in it.
pub const REMOTE_ADDRESSES: Exposure = Exposure {
    happens: |scanned| scanned.has("-v --verbose"),
    advice: (Remedy::LeaveOut, "-v"),
};

/// Each is `None` when it is only known at run time.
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
