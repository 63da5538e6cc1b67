//! Checks the repository that git is asked about. Its own config can make even `git status` run a
//! program.

use super::options::Scanned;
use crate::facts::follow;
use crate::path::AbsPath;
use crate::shell::analysis::Analysis;
use crate::shell::call::Cwd;
use crate::shell::path_operand::PathOperand;
use crate::shell::value::{Piece, Value};
use crate::verdict::OpaqueReason;

/// The flags that may come before git's subcommand.
pub const LEADING_FLAGS: &str = "-C= --no-pager -P --no-optional-locks";

/// How much of a repository a subcommand looks at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RepositoryUse {
    /// The commits and references alone.
    History,
    /// The files too. That refreshes the index, which has a hook, and enters submodules, which have
    /// their own config.
    WorkTree,
}

/// Keys that name no program and fetch nothing. `*` is any subsection, or any ending.
#[rustfmt::skip]
const INERT_KEYS: &[&str] = &[
    "core.repositoryformatversion", "core.filemode", "core.bare", "core.logallrefupdates",
    "core.ignorecase", "core.precomposeunicode", "core.symlinks", "core.autocrlf", "core.eol",
    "core.safecrlf", "core.quotepath", "core.longpaths", "core.worktree", "core.sparsecheckout*",
    "core.untrackedcache", "core.sharedrepository", "core.excludesfile", "core.whitespace",
    "core.abbrev", "core.editor", "remote.*.url", "remote.*.pushurl", "remote.*.fetch",
    "remote.*.push", "remote.*.prune", "remote.*.tagopt", "remote.*.mirror", "remote.*.gh-resolved",
    "remote.pushdefault", "extensions.objectformat", "extensions.refstorage",
    "extensions.worktreeconfig", "lfs.repositoryformatversion", "lfs.*.access", "branch.*",
    "user.*", "pull.*", "push.*", "fetch.*", "rebase.*", "commit.*", "tag.*", "color.*", "advice.*",
    "init.*", "gc.auto", "maintenance.*", "rerere.*", "index.*", "gui.*", "alias.*", "include.path",
    "includeif.*", "credential.*", "http.*", "safe.*",
];

/// Whether a repository that sets `key` still runs nothing when it is used in this way.
fn is_inert(key: &str, repository_use: RepositoryUse) -> bool {
    let fits = |row: &&str| match row.split_once('*') {
        Some((start, end)) => key.starts_with(start) && key.ends_with(end),
        None => key == *row,
    };
    match key {
        "hooks.post-index-change" | "core.hookspath" => repository_use == RepositoryUse::History,
        _ if key.starts_with("submodule.") => repository_use == RepositoryUse::History,
        _ => key.starts_with("hooks.") || INERT_KEYS.iter().any(fits),
    }
}

/// Blocks the call unless every repository that it could run in sets only inert keys.
pub fn check_repository(
    analysis: &mut Analysis<'_>,
    cwd: &Cwd,
    scanned: &Scanned<'_>,
    repository_use: RepositoryUse,
) {
    let here = Value::text(".");
    let named: Vec<&Value> = scanned
        .named("-C")
        .filter_map(|flag| flag.value.as_ref())
        .collect();
    let folder = match named.as_slice() {
        [] => &here,
        [folder] if !folder.pieces().contains(&Piece::AnyDepth) => folder,
        _ => return analysis.report_opaque(OpaqueReason::UnknownValue),
    };
    analysis
        .uses
        .repositories
        .push((folder.clone(), cwd.clone()));

    let facts = analysis.setting.facts;
    for place in analysis.resolve_operand(folder, cwd) {
        let folders: Vec<AbsPath> = match place {
            PathOperand::Path(path) => vec![path.target],
            PathOperand::Pattern(pattern) => analysis.matches_on_disk(&pattern),
            PathOperand::Unknown => return analysis.report_opaque(OpaqueReason::UnknownValue),
        };
        // Links are listed both ways, and only where they lead matters.
        let is_real = |folder: &&AbsPath| follow(facts, folder, b".") == **folder;
        for folder in folders.iter().filter(is_real) {
            let keys = facts.git_config(folder);
            if !keys.is_some_and(|keys| keys.iter().all(|key| is_inert(key, repository_use))) {
                return analysis.report_opaque(OpaqueReason::Interpreter);
            }
        }
    }
}
