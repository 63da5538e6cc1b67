//! The `rule` of a path that no knowledge rule decided. These strings are part of the JSON.

use super::{Protection, SealReason, TierReason, Veto};
use crate::rules::Knowledge;

/// Those that other code refers to.
pub mod codes {
    pub const MISSING: &str = "missing";
    pub const EMPTY_SET: &str = "empty-set";
    pub const EXCEPTED: &str = "excepted";
    pub const UNREADABLE: &str = "unreadable";
    pub const SOURCE_UNREADABLE: &str = "source-unreadable";
    pub const SEARCH_PARTIAL: &str = "search-partial";
    pub const NO_ROOM: &str = "no-room";
    pub const COPY: &str = "copy";
    pub const SYNCED_COPY: &str = "copy-synced";
    pub const COPY_IN_WHOLE: &str = "copy-in-whole";
    pub const COPY_IN_CACHE: &str = "copy-in-cache";
    pub const COPY_INSTALLED: &str = "copy-installed";
    pub const TOO_NEW: &str = "too-new";
    pub const KEEPER_MAY_GO: &str = "copy-keeper-may-go";
    pub const READ_ONLY: &str = "read-only";
    pub const LAST_COPY: &str = "copy-last";
    pub const LISTED: &str = "sealed-listed";
    pub const NO_CHORE: &str = "chore-none";
    pub const COVERED: &str = "chore-covered";
    pub const UNAVAILABLE: &str = "unavailable";
    pub const UNANSWERED: &str = "unanswered";
    pub const ENGINE_REMOTE: &str = "engine-remote";
    pub const ENGINE_VOLUME: &str = "engine-volume";
    pub const MANY_TAGS: &str = "image-tags";
    pub const WORKTREE_MAIN: &str = "worktree-main";
    pub const WORKTREE_LOCKED: &str = "worktree-locked";
    pub const WORKTREE_DETACHED: &str = "worktree-detached";
    pub const WORKTREE_SUBMODULES: &str = "worktree-submodules";
    pub const WORKTREE_DIRTY: &str = "worktree-dirty";
    pub const WORKTREE_UNTRACKED: &str = "worktree-untracked";
    pub const WORKTREE_IGNORED: &str = "worktree-ignored";

    /// Whether removing such an item also removes it from a cloud or a server.
    pub fn is_shared(code: &str) -> bool {
        ["veto-synced", "veto-remote", SYNCED_COPY].contains(&code)
    }
}

#[rustfmt::skip]
pub const GROUND_CODES: &[&str] = &[
    "unknown", "mount", "placeholder", "outside-root", codes::UNREADABLE, codes::EXCEPTED, "anchor", "container",
    "sealed-system", "sealed-agent", "sealed-product", "sealed-secret", "sealed-trash", "sealed-listed",
    "veto-key", "veto-database", "veto-virtual-disk", "veto-repository", "veto-tracked", "veto-git-unknown",
    "veto-synced", "veto-remote", codes::MISSING, codes::EMPTY_SET, codes::NO_ROOM, codes::COPY, codes::SYNCED_COPY,
    codes::COPY_IN_WHOLE, codes::COPY_IN_CACHE, codes::LAST_COPY, codes::SOURCE_UNREADABLE, codes::SEARCH_PARTIAL,
    codes::NO_CHORE, codes::COVERED, codes::UNAVAILABLE, codes::ENGINE_REMOTE, codes::ENGINE_VOLUME, codes::MANY_TAGS,
    codes::WORKTREE_MAIN, codes::WORKTREE_LOCKED, codes::WORKTREE_DETACHED, codes::WORKTREE_SUBMODULES,
    codes::WORKTREE_DIRTY, codes::WORKTREE_UNTRACKED, codes::WORKTREE_IGNORED, "veto-local-only",
    codes::COPY_INSTALLED, codes::KEEPER_MAY_GO, codes::TOO_NEW, codes::READ_ONLY,
];

impl TierReason {
    pub fn code<'a>(&self, knowledge: &'a Knowledge) -> &'a str {
        match self {
            TierReason::Rule(index) => &knowledge.rules[*index as usize].id,
            TierReason::Unknown => "unknown",
            TierReason::Mount => "mount",
            TierReason::Placeholder => "placeholder",
            TierReason::OutsideRoot => "outside-root",
            TierReason::Unreadable => codes::UNREADABLE,
            TierReason::Excepted => codes::EXCEPTED,
            TierReason::Refused(protection) => protection.code(),
            TierReason::Veto(Veto::Key) => "veto-key",
            TierReason::Veto(Veto::Database) => "veto-database",
            TierReason::Veto(Veto::VirtualDisk) => "veto-virtual-disk",
            TierReason::Veto(Veto::Repository) => "veto-repository",
            TierReason::Veto(Veto::Tracked) => "veto-tracked",
            TierReason::Veto(Veto::GitUnknown) => "veto-git-unknown",
            TierReason::Veto(Veto::LocalOnly) => "veto-local-only",
            TierReason::Veto(Veto::Synced) => "veto-synced",
            TierReason::Veto(Veto::Remote) => "veto-remote",
        }
    }
}

impl Protection {
    pub fn code(&self) -> &'static str {
        match self {
            Protection::Anchor => "anchor",
            Protection::Container => "container",
            Protection::Sealed(SealReason::System) => "sealed-system",
            Protection::Sealed(SealReason::Agent) => "sealed-agent",
            Protection::Sealed(SealReason::Product) => "sealed-product",
            Protection::Sealed(SealReason::Secret) => "sealed-secret",
            Protection::Sealed(SealReason::Trash) => "sealed-trash",
            Protection::Sealed(SealReason::Listed) => "sealed-listed",
        }
    }
}
