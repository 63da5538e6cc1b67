//! `cleanup-mode setup`: installs the preset into a chat host, or takes it out again.

pub mod document;
pub mod dsh;
pub mod folder;
mod merge;
pub mod preset;
pub mod receipt;

use std::path::{Path, PathBuf};

use cleanup_engine::disk::with_links_followed;
use cleanup_engine::{Environment, SpelledPath};
use serde_json::json;

use crate::Exit;
use crate::host::{HookHost, Host};
use crate::tools::Reply;
use crate::words::{Diagnostic, Lang, named, own_command, quoted, say};
use folder::Folder;
use receipt::Receipt;

#[derive(clap::Args)]
pub struct Arguments {
    host: Host,
    dir: Option<PathBuf>,
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    #[arg(long)]
    undo: bool,
}

pub fn run(
    Arguments {
        host,
        dir,
        profile,
        undo,
    }: Arguments,
    environment: &Environment,
    lang: Lang,
) -> Result<Reply, Diagnostic> {
    let Host::Hooked(host) = host else {
        let profile = profile.as_deref().unwrap_or("web");
        return if undo {
            dsh::undo(profile, lang)
        } else {
            dsh::install(dir, profile, environment, lang)
        };
    };
    if profile.is_some() {
        return Err(say!(lang, "usage-unexpected", argument = quoted("--profile")).into());
    }
    let dir = dir.unwrap_or(format!("~/cleanup-mode-{}", host.name()).into());
    let path = with_links_followed(
        &environment
            .absolute(&dir)
            .map_err(|error| lang.diagnostic(&error))?,
    );
    let receipt = Receipt::find(environment, host, &path, lang)?;
    if undo {
        let missing = || {
            say!(
                lang,
                "setup-not-there",
                host = host.title(),
                path = named(&path)
            )
        };
        let receipt =
            receipt.ok_or_else(|| Diagnostic::new(missing(), say!(lang, "hint-not-there")))?;
        return take_out(Folder {
            environment,
            lang,
            receipt,
        });
    }
    check_place(host, &path, environment, lang)?;
    install(Folder {
        environment,
        lang,
        receipt: receipt.unwrap_or(Receipt::blank(host, &path)),
    })
}

fn check_place(
    host: HookHost,
    path: &Path,
    environment: &Environment,
    lang: Lang,
) -> Result<(), Diagnostic> {
    let profile = host.profile(environment);
    // Hosts also read the settings of the folders above the one that they start in.
    let reaches_all_sessions = environment.folders.home.starts_with(path)
        || path.starts_with(&profile)
        || profile.starts_with(with_links_followed(&path.join(host.dot_folder())));
    let error = match environment.bounds.contains(path) {
        false => say!(lang, "setup-outside", path = named(path)),
        true if reaches_all_sessions => say!(
            lang,
            "setup-global",
            path = named(path),
            host = host.title()
        ),
        true => return Ok(()),
    };
    Err(Diagnostic::new(error, say!(lang, "hint-own-folder")))
}

fn install(mut folder: Folder<'_>) -> Result<Reply, Diagnostic> {
    let writes = folder.draft()?;
    folder.install(&writes)?;

    let Folder {
        environment,
        lang,
        receipt,
    } = &folder;
    let (host, replaced) = (receipt.host, receipt.replaced_keys());
    let steps = [
        say!(lang, format!("setup-next-{}", host.name())),
        say!(
            lang,
            "setup-next-doctor",
            command = own_command(environment, &["doctor".as_ref()])
        ),
    ];
    let mut lines = vec![say!(
        lang,
        "setup-ready",
        host = host.title(),
        path = named(&receipt.folder)
    )];
    if !replaced.is_empty() {
        lines.push(say!(
            lang,
            "setup-replaced",
            keys = lang.list(replaced.iter().map(|key| quoted(key)))
        ));
    }
    lines.extend(
        steps
            .iter()
            .zip(1..)
            .map(|(step, number)| format!("{number}. {step}")),
    );
    let written: Vec<_> = writes
        .into_iter()
        .map(|(path, _)| SpelledPath(path))
        .collect();
    let json = json!({ "host": host, "folder": receipt.folder, "written": written, "replaced": replaced, "next": steps });
    Ok(Reply::done(json, lines))
}

fn take_out(folder: Folder<'_>) -> Result<Reply, Diagnostic> {
    let kept = folder.undo()?;
    let Folder { lang, receipt, .. } = &folder;
    let mut lines = vec![say!(
        lang,
        "setup-undone",
        host = receipt.host.title(),
        path = named(&receipt.folder)
    )];
    lines.extend(
        kept.iter()
            .map(|path| say!(lang, "setup-kept", path = named(path))),
    );
    let exit = if kept.is_empty() {
        Exit::Done
    } else {
        Exit::Partly
    };
    Ok(Reply {
        exit,
        ..Reply::done(
            json!({ "host": receipt.host, "folder": receipt.folder, "kept": kept }),
            lines,
        )
    })
}
