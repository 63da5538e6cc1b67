//! `cleanup-mode doctor`: is the guard really in the path, in each folder that `setup` made and in DSH?

mod dsh;
mod hook;
mod programs;
mod switches;

use std::path::Path;

use cleanup_engine::{Environment, SpelledPath, disk};
use serde::Serialize;
use serde_json::{Value, json};

use crate::Exit;
use crate::host::HookHost;
use crate::setup::folder::Folder;
use crate::setup::receipt::Receipt;
use crate::tools::Reply;
use crate::words::{Diagnostic, Lang, named, own_command, quoted, say};

/// From best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Ok,
    Warning,
    Unknown,
    Failed,
}

type Finding = (Status, String);

#[derive(Serialize)]
struct Check {
    check: &'static str,
    status: Status,
    detail: String,
}

impl Check {
    fn new(check: &'static str, (status, detail): Finding) -> Check {
        Check {
            check,
            status,
            detail,
        }
    }

    fn line(&self, lang: Lang) -> String {
        let status = match self.status {
            Status::Ok => say!(lang, "doctor-ok"),
            Status::Warning => say!(lang, "doctor-warning"),
            Status::Unknown => say!(lang, "doctor-unknown"),
            Status::Failed => say!(lang, "doctor-failed"),
        };
        format!(
            "  {} {}",
            console::pad_str(&status, 8, console::Alignment::Left, None),
            self.detail
        )
    }
}

fn worst(checks: &[Check]) -> Status {
    checks
        .iter()
        .map(|check| check.status)
        .max()
        .unwrap_or(Status::Ok)
}

fn failed(diagnostic: Diagnostic) -> Finding {
    (Status::Failed, diagnostic.error)
}

pub fn run(environment: &Environment, lang: Lang) -> Reply {
    let mut checks = vec![
        Check::new("state", state(environment, lang)),
        Check::new("config", config(environment, lang)),
        Check::new("readable", readable(environment, lang)),
        Check::new("trash", trash(environment, lang)),
        Check::new("confinement", confinement(lang)),
    ];
    let mut examined = dsh::examine_profiles(environment, lang);
    for receipt in Receipt::all(environment, lang) {
        match receipt {
            Ok(receipt) => examined.push(examine(Folder {
                environment,
                lang,
                receipt,
            })),
            Err(diagnostic) => checks.push(Check::new("hosts", failed(diagnostic))),
        }
    }
    if examined.is_empty() {
        checks.push(Check::new(
            "hosts",
            (Status::Warning, say!(lang, "doctor-no-hosts")),
        ));
    }

    let version = env!("CARGO_PKG_VERSION");
    let mut lines = vec![format!("cleanup-mode {version}")];
    lines.extend(checks.iter().map(|check| check.line(lang)));
    lines.extend(examined.iter().flat_map(|folder| folder.lines.clone()));
    let is_sound = worst(&checks) < Status::Failed
        && examined.iter().all(|folder| folder.worst < Status::Failed);
    let hosts: Vec<Value> = examined.into_iter().map(|folder| folder.json).collect();
    let json = json!({ "version": version, "checks": checks, "hosts": hosts });
    Reply {
        exit: if is_sound { Exit::Done } else { Exit::Partly },
        ..Reply::done(json, lines)
    }
}

struct Examined {
    json: Value,
    lines: Vec<String>,
    worst: Status,
}

impl Examined {
    /// `decisive` has the checks that say whether the guard is in the path.
    fn new(
        (name, title): (&str, &str),
        folder: &Path,
        decisive: Vec<Check>,
        others: Vec<Check>,
        lang: Lang,
    ) -> Examined {
        let (guarded, verdict) = match worst(&decisive) {
            Status::Ok | Status::Warning => (Some(true), say!(lang, "doctor-guarded")),
            Status::Unknown => (None, say!(lang, "doctor-maybe-guarded")),
            Status::Failed => (Some(false), say!(lang, "doctor-unguarded")),
        };
        let checks: Vec<Check> = decisive.into_iter().chain(others).collect();
        let head = say!(
            lang,
            "doctor-host",
            host = title,
            path = named(folder),
            verdict = verdict
        );
        Examined {
            lines: [String::new(), head]
                .into_iter()
                .chain(checks.iter().map(|check| check.line(lang)))
                .collect(),
            worst: worst(&checks),
            json: json!({ "host": name, "folder": SpelledPath::text_of(folder), "guarded": guarded, "checks": checks }),
        }
    }
}

fn examine(mut folder: Folder<'_>) -> Examined {
    let (environment, lang, host, path) = (
        folder.environment,
        folder.lang,
        folder.receipt.host,
        folder.receipt.folder.clone(),
    );
    let decisive = match hook::Installed::find(host, &path, lang) {
        Ok(hook) => vec![
            Check::new("hook", hook.probe(lang)),
            Check::new("enabled", switches::enabled(&hook, environment, lang)),
            Check::new("trust", switches::trust(&hook, environment, lang)),
        ],
        Err(diagnostic) => vec![Check::new("hook", failed(diagnostic))],
    };
    let mut others = vec![
        Check::new(
            "server",
            programs::server(host, &path, lang).unwrap_or_else(failed),
        ),
        Check::new("files", files(&mut folder)),
        Check::new("version", programs::host_version(host, lang)),
    ];
    if host == HookHost::Codex {
        others.push(Check::new(
            "shell",
            programs::codex_shell(&path, lang).unwrap_or_else(failed),
        ));
    }
    Examined::new((host.name(), host.title()), &path, decisive, others, lang)
}

fn confinement(lang: Lang) -> Finding {
    match disk::Wall::is_available() {
        true => (Status::Ok, say!(lang, "doctor-wall")),
        false => (Status::Warning, say!(lang, "shell-no-wall")),
    }
}

fn files(folder: &mut Folder<'_>) -> Finding {
    let (lang, host, SpelledPath(path)) = (
        folder.lang,
        folder.receipt.host,
        folder.receipt.folder.clone(),
    );
    let command = own_command(
        folder.environment,
        &["setup".as_ref(), host.name().as_ref(), &path],
    );
    match folder.draft() {
        Ok(writes) if writes.is_empty() => (Status::Ok, say!(lang, "doctor-files")),
        Ok(writes) => (
            Status::Warning,
            say!(
                lang,
                "doctor-files-differ",
                count = writes.len(),
                command = command
            ),
        ),
        Err(diagnostic) => (Status::Warning, diagnostic.error),
    }
}

fn state(environment: &Environment, lang: Lang) -> Finding {
    let nearest = environment.state.ancestors().find(|path| path.exists());
    match nearest.is_some_and(|path| path.is_dir() && disk::is_writable(path)) {
        true => (
            Status::Ok,
            say!(lang, "doctor-state", path = named(&environment.state)),
        ),
        false => (
            Status::Failed,
            say!(
                lang,
                "doctor-state-closed",
                path = named(&environment.state)
            ),
        ),
    }
}

fn config(environment: &Environment, lang: Lang) -> Finding {
    let protected = match environment.config() {
        Ok(config) => config.protected,
        Err(error) => return failed(lang.diagnostic(&error)),
    };
    let missing = protected
        .iter()
        .filter(|entry| entry.is_missing(&environment.folders.home));
    let missing: Vec<String> = missing.map(|entry| quoted(&entry.path)).collect();
    if missing.is_empty() {
        return (Status::Ok, say!(lang, "doctor-config"));
    }
    (
        Status::Warning,
        say!(lang, "doctor-protected-missing", paths = lang.list(missing)),
    )
}

/// A fault in the file itself is the business of [`config`].
fn readable(environment: &Environment, lang: Lang) -> Finding {
    let home = &environment.folders.home;
    let places = environment
        .config()
        .map(|config| config.readable_places(home))
        .unwrap_or_default();
    let listed = |keep: &dyn Fn(&Path) -> bool| -> Vec<String> {
        places
            .iter()
            .filter(|place| keep(place))
            .map(|place| named(place))
            .collect()
    };
    let missing = listed(&|place| !place.exists());
    if !missing.is_empty() {
        (
            Status::Warning,
            say!(lang, "doctor-readable-missing", paths = lang.list(missing)),
        )
    } else if places.iter().any(|place| home.starts_with(place)) {
        (Status::Warning, say!(lang, "doctor-readable-home"))
    } else if places.is_empty() {
        (Status::Ok, say!(lang, "doctor-readable-none"))
    } else {
        (
            Status::Ok,
            say!(
                lang,
                "doctor-readable",
                paths = lang.list(listed(&|_| true))
            ),
        )
    }
}

fn trash(environment: &Environment, lang: Lang) -> Finding {
    if let Some(folder) = environment.unreadable_trash(&environment.folders.home) {
        return (
            Status::Warning,
            say!(lang, "trash-unreadable", path = named(&folder)),
        );
    }
    match environment.trash_for(&environment.folders.home) {
        Some(trash) => (
            Status::Ok,
            say!(lang, "doctor-trash", path = named(trash.folder())),
        ),
        None => (Status::Warning, say!(lang, "doctor-no-trash")),
    }
}
