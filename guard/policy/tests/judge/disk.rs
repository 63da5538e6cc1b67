//! Verdicts that depend on what is on the disk.

use cleanup_policy::facts::{EntryInfo, EntryKind, Facts};
use cleanup_policy::path::{AbsPath, Os};
use cleanup_policy::verdict::Severity;

use crate::TestGuard;

const LINKS: &[(&str, &str)] = &[
    ("/srv/app/conf", "/etc"),
    ("/srv/app/notes.txt", "/home/kim/.aws/config"),
];
const FILES: &[&str] = &[
    "/srv/web/.yarnrc",
    "/srv/web/.npmrc",
    "/srv/web/rust-toolchain.toml",
    "/srv/web/go.mod",
];
const FOLDERS: &[(&str, &[&str])] = &[
    ("/srv/app", &["conf", "notes.txt", "readme.md"]),
    ("/srv/api", &[".env", "main.go"]),
    ("/git", &["hooked", "monitored", "plain"]),
];

/// A disk with the links, files and folders above.
struct ServerDisk;

impl Facts for ServerDisk {
    fn real_path(&self, path: &[u8]) -> Option<Vec<u8>> {
        let mut real = AbsPath::parse(Os::Linux, "/")?;
        for name in str::from_utf8(path).ok()?.split('/') {
            let next = real.join(name);
            real = match LINKS.iter().find(|(link, _)| *link == next.to_string()) {
                Some((_, target)) => real.join(target),
                None => next,
            };
        }
        Some(real.to_bytes())
    }

    fn entry(&self, path: &AbsPath) -> Option<EntryInfo> {
        let file = EntryInfo {
            kind: EntryKind::File,
            is_mount: false,
            is_remote: false,
            is_own: true,
            idle_days: 0,
        };
        FILES.contains(&path.to_string().as_str()).then_some(file)
    }

    fn list(&self, folder: &AbsPath) -> Option<Vec<Vec<u8>>> {
        let (_, names) = FOLDERS
            .iter()
            .find(|(path, _)| *path == folder.to_string())?;
        Some(names.iter().map(|name| name.as_bytes().to_vec()).collect())
    }

    fn git_config(&self, folder: &AbsPath) -> Option<Vec<String>> {
        let keys: &[&str] = match folder.to_string().as_str() {
            "/git/plain" => &["core.bare", "remote.origin.url", "hooks.pre-commit"],
            "/git/hooked" => &["hooks.post-index-change"],
            "/git/monitored" => &["core.fsmonitor"],
            _ => return None,
        };
        Some(keys.iter().map(|key| key.to_string()).collect())
    }
}

#[test]
fn a_link_is_followed_where_the_command_would_follow_it() {
    let guard = TestGuard::with_facts(Os::Linux, ServerDisk);
    guard.check(
        Severity::L0,
        &[
            "rm -r /srv/app/conf/",
            "rm /srv/app/conf/*",
            "rm -r /srv/app/conf/../usr",
            "> /srv/app/notes.txt",
        ],
    );
    guard.check(Severity::Unplanned, &["rm /srv/app/conf"]);
}

#[test]
fn a_secret_is_found_behind_a_link_or_a_glob() {
    let guard = TestGuard::with_facts(Os::Linux, ServerDisk);
    guard.check(
        Severity::Secret,
        &[
            "cat /srv/app/notes.txt",
            "cat /srv/app/*.txt",
            "grep -r a /srv/api",
            "grep -R a /srv/app",
        ],
    );
    guard.check(Severity::ReadOnly, &["grep -rl a /srv/api"]);
    guard.check(Severity::Private, &["cat /srv/app/*.md", "cat /srv/api/*"]);
}

#[test]
fn git_does_not_run_where_the_repository_names_a_program() {
    let guard = TestGuard::with_facts(Os::Linux, ServerDisk);
    guard.check(
        Severity::ReadOnly,
        &["git -C /git/plain status", "git -C /git/hooked log"],
    );
    guard.check(
        Severity::Opaque,
        &[
            "git -C /git/hooked status",
            "cd /git/monitored && git log",
            "git -C /git/unreadable status",
            "for r in /git/*; do git -C \"$r\" status; done",
        ],
    );
}

#[test]
fn a_project_may_not_steer_a_package_manager() {
    let guard = TestGuard::with_facts(Os::Linux, ServerDisk);
    guard.check(
        Severity::ReadOnly,
        &[
            "yarn cache dir",
            "find $(npm get cache)",
            "cd /srv/web && du $(npm get cache)",
        ],
    );
    guard.check(
        Severity::Opaque,
        &[
            "cd /srv/web/src && yarn cache dir",
            "cd /srv/web && find $(npm get cache)",
        ],
    );
}

#[test]
fn a_pinned_toolchain_is_not_fetched_to_tell_its_version() {
    let guard = TestGuard::with_facts(Os::Linux, ServerDisk);
    for question in [
        "rustc --version",
        "cargo --version",
        "rustup show",
        "go version",
        "go env GOCACHE",
    ] {
        guard.check(Severity::ReadOnly, &[question]);
        guard.check(
            Severity::Opaque,
            &[&format!("cd /srv/web/src && {question}")],
        );
    }
}
