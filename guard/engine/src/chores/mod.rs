//! What a move cannot clean, and its owner removes: worktrees, containers, the system's own stores, a whole trash.
//!
//! A chore is an item like any other, with the disposition `permanent`. Each kind is an [`Owner`].

mod catalog;
mod cleaner;
mod containers;
mod endpoint;
mod trash;
mod users;
mod worktree;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use cleanup_disk::{Identity, Presence, Processes};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::appraise::Appraiser;
use crate::audit::{Act, Cause, Fate, Outcome};
use crate::manifest::{Disposition, Item, Kind, Refusal, Target, Tier};
use crate::run::Job;
use crate::sandbox::{Guard, Listed, codes};
use crate::{Context, Error, SpelledPath};
pub use catalog::{About, CATALOG};
pub use containers::Object;
pub(crate) use endpoint::{Endpoint, engines};
pub use worktree::worktrees_under;

pub const WORKTREES: &str = "worktrees";
pub const CONTAINERS: &str = "containers";
pub const TRASH: &str = "trash";

/// What an item's owner is asked to do. It is stored in manifests.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(
    tag = "owner",
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
pub enum Chore {
    Git {
        branch: String,
    },
    Engine {
        socket: SpelledPath,
        object: Object,
        ids: Vec<String>,
    },
    /// `commands` are only shown. What runs is always taken from the catalogue.
    Cleaner {
        commands: Vec<String>,
        entries: Vec<Vec<String>>,
        keep_bytes: Option<u64>,
    },
    Trash {
        volume: SpelledPath,
        oldest: Option<Timestamp>,
    },
}

/// One owner on this machine.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Worktree(PathBuf),
    /// By its socket.
    Engine(PathBuf),
    /// By its id in the catalogue.
    Cleaner(String),
    /// By a folder on its volume.
    Trash(PathBuf),
}

/// With no id, all that the source has.
pub type Pick = (Source, Option<String>);
pub(crate) type Pieces = Vec<Result<Item, Refusal>>;

trait Owner {
    /// What could go now, and what is held back. It only reads. With `ids`, the sizes are for just those going.
    fn inspect(
        &self,
        appraiser: &mut Appraiser<'_>,
        ids: Option<&BTreeSet<&str>>,
    ) -> Result<Pieces, Error>;

    /// Fails unless the target is still what the person agreed to.
    fn check_again(
        &self,
        context: Context<'_>,
        processes: &Processes,
        job: Job<'_>,
    ) -> Result<(), Outcome>;

    /// Returns the disk bytes that went, if it measured them.
    fn act(&self, context: Context<'_>, job: Job<'_>) -> Result<Option<u64>, Outcome>;

    /// Whether it is gone, whatever its owner said.
    fn verify(&self, context: Context<'_>, job: Job<'_>) -> io::Result<bool>;
}

impl Source {
    /// The source that goes by a name that never changes.
    pub fn named(id: &str, home: &Path) -> Option<Source> {
        let cleaner = CATALOG.cleaner(id).map(|_| Source::Cleaner(id.into()));
        cleaner.or((id == TRASH).then(|| Source::Trash(home.to_owned())))
    }

    fn owner(&self) -> Option<Box<dyn Owner + '_>> {
        Some(match self {
            Source::Worktree(path) => Box::new(worktree::Git(path)),
            Source::Engine(socket) => Box::new(containers::Engine(socket)),
            Source::Cleaner(id) => Box::new(cleaner::Native(CATALOG.cleaner(id)?)),
            Source::Trash(folder) => Box::new(trash::Bin(folder)),
        })
    }

    pub(crate) fn inspect(
        &self,
        appraiser: &mut Appraiser<'_>,
        ids: Option<&BTreeSet<&str>>,
    ) -> Result<Pieces, Error> {
        let mut pieces = self
            .owner()
            .map_or(Ok(Vec::new()), |owner| owner.inspect(appraiser, ids))?;
        if appraiser.context.control.is_cancelled() {
            return Err(Error::Interrupted);
        }
        pieces.retain(|piece| {
            piece
                .as_ref()
                .map_or(true, |item| ids.is_none_or(|ids| ids.contains(&*item.id)))
        });
        Ok(pieces)
    }
}

impl Item {
    pub fn source(&self) -> Option<Source> {
        Some(match self.chore.as_ref()? {
            Chore::Git { .. } => Source::Worktree(self.path.0.clone()),
            Chore::Engine { socket, .. } => Source::Engine(socket.0.clone()),
            Chore::Cleaner { .. } => Source::Cleaner(self.rule.clone()),
            Chore::Trash { volume, .. } => Source::Trash(volume.0.clone()),
        })
    }

    /// Whether its targets are files. Otherwise `path` is a store, of which only its owner knows what goes.
    pub fn is_on_disk(&self) -> bool {
        !matches!(
            self.chore,
            Some(Chore::Engine { .. } | Chore::Cleaner { .. })
        )
    }

    /// Its names, and the id that its engine has for it.
    pub fn labels(&self) -> Vec<&str> {
        let id = match &self.chore {
            Some(Chore::Engine {
                object: Object::Container | Object::Image,
                ids,
                ..
            }) => ids.first(),
            Some(_) | None => None,
        };
        let short = id.and_then(|id| id.trim_start_matches("sha256:").get(..12));
        self.names.iter().map(String::as_str).chain(short).collect()
    }

    pub(crate) fn removal(&self) -> Act {
        if self.is_on_disk() {
            Act::Delete
        } else {
            Act::Delegate
        }
    }

    /// Whether a cleaner would count some of the same bytes as one of `files`. Those can be restored, so they win.
    pub(crate) fn is_covered_by(&self, files: &[Item]) -> bool {
        let mut paths = files
            .iter()
            .filter(|it| it.chore.is_none())
            .flat_map(|it| &it.targets)
            .map(|it| &it.path);
        matches!(self.chore, Some(Chore::Cleaner { .. }))
            && paths.any(|path| overlap(path, &self.path))
    }
}

pub(crate) fn overlap(one: &Path, other: &Path) -> bool {
    one.starts_with(other) || other.starts_with(one)
}

/// The picks as they stand now. One that has nothing left to do is refused.
pub(crate) fn appraise(appraiser: &mut Appraiser<'_>, picks: &[Pick]) -> Result<Pieces, Error> {
    let (mut by_source, mut all) = (BTreeMap::<&Source, Vec<Option<&str>>>::new(), Pieces::new());
    picks
        .iter()
        .for_each(|(source, id)| by_source.entry(source).or_default().push(id.as_deref()));
    for (source, ids) in by_source {
        let ids: Option<BTreeSet<&str>> = ids.into_iter().collect();
        let mut pieces = source.inspect(appraiser, ids.as_ref())?;
        let name = match source {
            Source::Worktree(path) | Source::Engine(path) | Source::Trash(path) => path,
            Source::Cleaner(id) => Path::new(id),
        };
        // An engine also tells of what was not asked for.
        pieces.retain(|piece| {
            !piece
                .as_ref()
                .is_err_and(|it| containers::is_about_one_object(&it.rule))
        });
        let missing = match ids.filter(|_| pieces.iter().all(Result::is_ok)) {
            Some(ids) => ids
                .into_iter()
                .filter(|id| pieces.iter().flatten().all(|it| it.id != *id))
                .map(Path::new)
                .collect(),
            None => Vec::from_iter(pieces.is_empty().then_some(name)),
        };
        let nothing =
            |id| Err(appraiser.refusal(name.to_owned().into(), Tier::L3, codes::NO_CHORE, id));
        all.extend(pieces.into_iter().chain(missing.into_iter().map(nothing)));
    }
    Ok(all)
}

pub(crate) fn carry_out(
    context: Context<'_>,
    processes: &Processes,
    job: Job<'_>,
) -> Result<Outcome, Outcome> {
    let source = job.item.source();
    let owner = source
        .as_ref()
        .and_then(Source::owner)
        .ok_or(Fate::SkippedChanged.because(Cause::ContentsChanged))?;
    owner.check_again(context, processes, job)?;
    let freed_bytes = owner.act(context, job)?;
    let outcome = match owner.verify(context, job) {
        Ok(true) => Fate::Deleted.into(),
        Ok(false) => Fate::Partial.because(Cause::StillThere),
        Err(_) => Fate::Partial.because(Cause::Unverified),
    };
    Ok(Outcome {
        freed_bytes,
        ..outcome
    })
}

/// For an owner that is quick to ask: the item as a fresh inspection has it.
fn inspected_again(owner: &dyn Owner, context: Context<'_>) -> Result<Item, Outcome> {
    let pieces =
        Appraiser::new(context).and_then(|mut appraiser| owner.inspect(&mut appraiser, None));
    match pieces.map_err(Outcome::from)?.pop().ok_or(Fate::Gone)? {
        _ if context.control.is_cancelled() => Err(Error::Interrupted.into()),
        Ok(item) => Ok(item),
        Err(Refusal {
            tier: Tier::L0,
            why,
            ..
        }) => Err(Fate::SkippedProtected.because(Cause::HeldBack { why })),
        Err(Refusal { why, .. }) => Err(Fate::SkippedChanged.because(Cause::HeldBack { why })),
    }
}

fn is_gone(target: &Target) -> io::Result<bool> {
    match target.presence_at(&target.path) {
        Presence::Here => Ok(false),
        Presence::Absent => Ok(true),
        Presence::Unknown => Err(io::ErrorKind::PermissionDenied.into()),
    }
}

/// What the owner said, when it would not do as asked.
fn refused(error: io::Error) -> Outcome {
    match error.kind() {
        io::ErrorKind::TimedOut => Fate::Partial.because(Cause::OutOfTime),
        _ => Fate::Failed.because(Cause::Owner {
            said: error.to_string(),
        }),
    }
}

/// Why the protected list forbids a chore at a place.
struct Forbidden {
    /// [`codes::LISTED`], or [`codes::UNREADABLE`] when the place could not be searched for what is protected.
    code: &'static str,
    at: PathBuf,
}

impl Forbidden {
    fn refusal(&self, appraiser: &Appraiser<'_>, place: &Path) -> Refusal {
        appraiser.refusal(place.to_owned().into(), Tier::L0, self.code, &self.at)
    }

    fn outcome(self) -> Outcome {
        Fate::SkippedProtected.because(Cause::Stricter {
            rule: self.code.into(),
            evidence: self.at.into(),
        })
    }
}

/// A store is sealed against moves, so no tier says whether it overlaps the protected list.
fn forbidden_at(guard: &mut Guard, place: &Path) -> Result<Option<Forbidden>, Error> {
    Ok(match guard.listed_at(place)? {
        Listed::Nothing => None,
        Listed::At(at) => Some(Forbidden {
            code: codes::LISTED,
            at,
        }),
        Listed::Unsearchable(at) => Some(Forbidden {
            code: codes::UNREADABLE,
            at,
        }),
    })
}

/// `rule` is in the catalogue, and `key` tells this chore from the others of that rule.
fn item(
    context: Context<'_>,
    rule: &str,
    key: &Path,
    path: &Path,
    chore: Chore,
    targets: Vec<Target>,
) -> Item {
    let about = CATALOG
        .about(rule)
        .expect("the tests plan a chore of each kind");
    let mut item = Item {
        id: crate::short_id([Path::new(rule), key]),
        tier: about.tier,
        path: path.to_owned().into(),
        kind: Kind::Chore,
        rule: rule.into(),
        description: context.narrator.describe(rule, path),
        app: Some(about.app.clone()),
        disposition: Disposition::Permanent,
        chore: Some(chore),
        targets,
        ..Item::default()
    };
    item.recount();
    item
}

/// Stands for a part of the store at `path`. `last_used` is in nanoseconds since the epoch.
fn share_of(path: &Path, bytes: u64, last_used: i64) -> Target {
    Target {
        path: path.to_owned().into(),
        identity: Identity {
            device: 0,
            inode: 0,
            born: None,
        },
        bytes,
        reclaimable_bytes: bytes,
        files: 0,
        fingerprint: 0,
        last_modified: last_used,
        keeper: None,
        idle_days: 0,
        is_linked_elsewhere: false,
    }
}

/// `source` could not be asked, which is not the same as having nothing.
fn unanswered(appraiser: &Appraiser<'_>, source: &Path, error: &io::Error) -> Refusal {
    let why = appraiser.context.narrator.explain(&Cause::Unanswered {
        source: source.to_owned().into(),
        number: error.raw_os_error(),
        message: error.to_string(),
    });
    Refusal {
        path: source.to_owned().into(),
        tier: Tier::L3,
        rule: codes::UNANSWERED.into(),
        why,
    }
}
