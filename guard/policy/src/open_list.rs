//! The open list: the few files whose contents a model may see. Every other file is private.
//!
//! A secret is refused before this list is asked, so nothing here, and nothing in
//! [`Machine::readable`], can open one.

use crate::facts::{Facts, follow};
use crate::l0::pattern::name_fits;
use crate::l0::zone::{Zone, ZoneRelation};
use crate::machine::Machine;
use crate::path::{AbsPath, fold};

/// The places that are open, with all that lies under them. They are written as in the L0 table.
#[rustfmt::skip]
const PLACES: &[&str] = &[
    // The system's public facts.
    "/etc/fstab", "/etc/mtab", "/etc/hostname", "/etc/passwd", "/etc/group", "/etc/issue",
    "/etc/debian_version", "/etc/timezone", "/etc/wsl.conf", "/etc/updatedb.conf",
    "/usr/lib/os-release", "/var/lib/dpkg/status", "/proc/meminfo", "/proc/mounts", "/proc/swaps",
    "/proc/partitions", "/proc/diskstats", "/proc/filesystems", "/proc/version", "/proc/cpuinfo",
    "/proc/loadavg", "/proc/uptime", "/proc/mdstat", "/proc/vmstat", "/proc/stat", "/proc/sys/fs",
    "/proc/sys/vm", "/proc/sys/kernel/core_pattern", "/proc/sys/kernel/osrelease", "/proc/spl",
    "/proc/*/mounts", "/proc/*/mountinfo", "/proc/*/status", "/proc/*/comm", "/proc/*/io",
    "/sys/block", "/sys/class", "/sys/devices", "/sys/fs",
    "/System/Library/CoreServices/SystemVersion.plist", "~/.config/user-dirs.dirs", "~/.wslconfig",
    // The settings that say how long logs, dumps, snapshots and temporary files are kept.
    "/etc/logrotate.conf", "/etc/logrotate.d", "/etc/systemd/journald.conf*",
    "/etc/systemd/coredump.conf*", "/usr/lib/systemd/journald.conf*", "/etc/tmpfiles.d",
    "/usr/lib/tmpfiles.d", "/etc/rsyslog.conf", "/etc/rsyslog.d", "/etc/newsyslog.conf",
    "/etc/newsyslog.d", "/etc/asl.conf", "/etc/docker/daemon.json", "/etc/snapper/configs",
    // Logs.
    "/var/log", "/Library/Logs", "~/Library/Logs", "?:/Windows/Logs", "~/.xsession-errors*",
    // What describes an installed app.
    "/usr/share/applications",
    // Our reports, where they usually are.
    "~/.local/state/dsh-clean/audit", "~/Library/Application Support/dsh-clean/audit",
    "~/AppData/Local/dsh-clean/audit",
];

/// The names of project manifests and markers, in lower case and with at most one `*`.
///
/// Build scripts, `requirements.txt` and most lock files are left out, because people write
/// passwords and private addresses into them.
#[rustfmt::skip]
const MANIFESTS: &[&str] = &[
    "package.json", "pnpm-workspace.yaml", "tsconfig.json", "cargo.toml", "cargo.lock", "go.mod",
    "go.work", "pyproject.toml", "setup.cfg", "pom.xml", "composer.json", "pubspec.yaml",
    "package.swift", "cmakelists.txt", "*.csproj", "*.sln", "pyvenv.cfg", "cachedir.tag",
    ".gitignore", ".dockerignore", ".nvmrc", ".node-version", ".python-version", ".ruby-version",
    ".tool-versions", "rust-toolchain", "rust-toolchain.toml", "appxmanifest.xml", "*.trashinfo",
];

/// Folders in which a log is private, because it is likely to be a diary or a conversation, or may
/// have been one.
#[rustfmt::skip]
const PERSONAL_FOLDERS: &[&str] = &[
    "documents", "desktop", "文档", "桌面", "irclogs", "chatlogs", "*weechat", "hexchat", ".irssi",
    ".znc", ".purple", "wechat files", "xwechat_files", "tencent files", ".dsh", ".claude",
    ".codex", ".gemini", ".cursor", "mail", "maildir", ".thunderbird", "dropbox", "onedrive*",
    "google drive", "nextcloud", "cloudstorage", "mobile documents", "trash", ".trash*",
    "$recycle.bin",
];

/// Files that are not secrets by nature, but often hold a token. They are open only when they are
/// listed themselves, and not when their folder is.
#[rustfmt::skip]
const MAY_HOLD_TOKENS: &[&str] = &[
    "pip.conf", "pip.ini", ".yarnrc", ".yarnrc.yml", ".condarc", ".gitconfig", ".gitmodules",
    "*_history", "*_history.txt", ".bashrc", ".zshrc", ".profile", ".bash_profile", ".zshenv",
    "mcp.json", ".mcp.json",
];

const OUR_SKILLS: &[&str] = &[
    "cleanup",
    "cleanup-linux",
    "cleanup-macos",
    "cleanup-windows",
];
const ARCHIVE_ENDINGS: &[&str] = &[".gz", ".xz", ".bz2", ".zst"];

/// The open list, laid over one machine.
pub struct OpenList {
    places: Vec<Zone>,
    /// Documents and its like, wherever this person keeps them and whatever they are called.
    libraries: Vec<Zone>,
    /// The machine's `/etc`, and that of a root which stands for it.
    settings_folders: Vec<Zone>,
}

impl OpenList {
    pub fn new(machine: &Machine, facts: &dyn Facts) -> OpenList {
        let zones_of = |path: &AbsPath| zones_with_link_target(facts, path);
        let homes: Vec<Zone> = zones_of(&machine.home).collect();
        let mut tops = vec![Zone::top(machine.os())];
        tops.extend(machine.root.iter().flat_map(zones_of));

        let mut places: Vec<Zone> = machine.readable.iter().flat_map(zones_of).collect();
        for place in PLACES {
            match place.strip_prefix('~') {
                Some(in_home) => places.extend(homes.iter().map(|home| home.then(in_home))),
                None => places.extend(tops.iter().map(|top| top.then(place))),
            }
        }

        let libraries = machine
            .anchors
            .iter()
            .filter(|folder| !is_downloads(folder) && **folder != machine.home)
            .flat_map(zones_of)
            .collect();
        OpenList {
            places,
            libraries,
            settings_folders: tops.iter().map(|top| top.then("/etc")).collect(),
        }
    }

    /// Whether the file at `path`, which has had its links followed, may be shown.
    pub fn has_file(&self, path: &AbsPath) -> bool {
        let names = lower_case_names(path);
        let Some((name, folders)) = names.split_last() else {
            return self.is_in_open_place(path);
        };
        let is_in_git_folder = folders.last().is_some_and(|folder| folder == ".git");
        if fits_any(MAY_HOLD_TOKENS, name) || (name == "config" && is_in_git_folder) {
            return is_related_to_any(&self.places, path, &[ZoneRelation::At]);
        }
        self.is_in_open_place(path)
            || self.is_release_file(path, name)
            || fits_any(MANIFESTS, name)
            || (is_log_name(name) && !self.is_personal(path, folders))
            || describes_an_app(name, folders)
            || is_our_skill(name, folders)
            || (name == "head" && is_in_git_folder)
    }

    /// Whether a search of `path` could be allowed. Each file under it then has to be open too.
    pub fn may_have_tree(&self, path: &AbsPath) -> bool {
        let names = lower_case_names(path);
        let is_log_folder = names
            .last()
            .is_some_and(|name| fits_any(&["log", "logs", "_logs"], name));
        self.has_file(path) || (is_log_folder && !self.is_personal(path, &names))
    }

    fn is_personal(&self, path: &AbsPath, folders: &[String]) -> bool {
        folders
            .iter()
            .any(|folder| fits_any(PERSONAL_FOLDERS, folder))
            || is_related_to_any(&self.libraries, path, &[ZoneRelation::Inside])
    }

    fn is_in_open_place(&self, path: &AbsPath) -> bool {
        is_related_to_any(
            &self.places,
            path,
            &[ZoneRelation::At, ZoneRelation::Inside],
        )
    }

    /// Whether `path` names the distribution. Each has its own such file, as in
    /// `/etc/redhat-release`.
    fn is_release_file(&self, path: &AbsPath, name: &str) -> bool {
        let is_settings_folder = |folder: AbsPath| {
            is_related_to_any(&self.settings_folders, &folder, &[ZoneRelation::At])
        };
        name.ends_with("release") && path.parent().is_some_and(is_settings_folder)
    }
}

/// Yields a zone for `path`, for where it leads if it is a link, and for the usual spelling of
/// that.
fn zones_with_link_target(facts: &dyn Facts, path: &AbsPath) -> impl Iterator<Item = Zone> + use<> {
    let target = follow(facts, path, b".");
    let usual = target.usual_spelling();
    [path.clone(), target]
        .into_iter()
        .chain(usual)
        .map(|spelling| Zone::at(&spelling))
}

fn is_downloads(folder: &AbsPath) -> bool {
    folder
        .name()
        .is_some_and(|name| fold(&name.key) == b"downloads")
}

/// Whether `path`, under either of its spellings, has one of `relations` to some zone.
fn is_related_to_any(zones: &[Zone], path: &AbsPath, relations: &[ZoneRelation]) -> bool {
    let is_related = |path: &AbsPath| {
        zones
            .iter()
            .any(|zone| relations.contains(&zone.relation_of(path)))
    };
    is_related(path)
        || path
            .usual_spelling()
            .is_some_and(|usual| is_related(&usual))
}

fn lower_case_names(path: &AbsPath) -> Vec<String> {
    path.names()
        .iter()
        .map(|name| String::from_utf8_lossy(&fold(&name.key)).into_owned())
        .collect()
}

fn fits_any(rows: &[&str], name: &str) -> bool {
    rows.iter().any(|row| name_fits(row, name.as_bytes()))
}

/// Whether `name` is like `a.log`, or a rotated form such as `a.log.1` or `a.log-20260101.gz`.
fn is_log_name(name: &str) -> bool {
    let unpacked = ARCHIVE_ENDINGS
        .iter()
        .find_map(|ending| name.strip_suffix(ending))
        .unwrap_or(name);
    let unrotated =
        unpacked.trim_end_matches(|letter: char| letter.is_ascii_digit() || ".-".contains(letter));
    // LevelDB calls its data `000003.log`, and browsers and chat apps keep their sessions in it.
    let is_date = |stem: &str| stem.len() == "20260101".len() && stem.starts_with("20");
    let is_database = |stem: &str| stem.bytes().all(|byte| byte.is_ascii_digit()) && !is_date(stem);
    unrotated
        .strip_suffix(".log")
        .is_some_and(|stem| !is_database(stem))
}

/// Whether the file is the metadata of a macOS app.
///
/// It has to lie in a bundle, because an iPhone's backup has an `Info.plist` too, with the phone's
/// number in it.
fn describes_an_app(name: &str, folders: &[String]) -> bool {
    // `defaults read` takes the name without its ending.
    let is_metadata = fits_any(&["info.plist", "info", "version.plist"], name);
    is_metadata
        && folders
            .iter()
            .any(|folder| fits_any(&["*.app", "*.framework", "*.bundle"], folder))
}

fn is_our_skill(name: &str, folders: &[String]) -> bool {
    let [.., skills, skill] = folders else {
        return false;
    };
    name == "skill.md" && skills == "skills" && fits_any(OUR_SKILLS, skill)
}
