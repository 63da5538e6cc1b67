//! `manifest.json`. These types are a stored format and part of the contract: fields are added, never renamed.

use std::path::Path;

use cleanup_disk::{CurrentUser, Holder, Identity};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::chores::Chore;
use crate::rules::{After, Proof};
use crate::{Environment, SpelledPath, sandbox};

pub const FORMAT_VERSION: u32 = 2;

/// Mildest first, so that the stricter of two is their `max`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Tier {
    L1,
    L2,
    #[default]
    L3,
    L0,
}

/// The defaults open the manifests of v1, which has `formatVersion` 0 here.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Manifest {
    pub format_version: u32,
    pub session: String,
    pub platform: String,
    pub planned_at: Option<Timestamp>,
    pub expires_at: Option<Timestamp>,
    /// See [`binding`].
    pub binding: String,
    /// The largest of `volumes`, and its trash.
    #[serde(deserialize_with = "if_text")]
    pub volume: Option<SpelledPath>,
    #[serde(deserialize_with = "if_text")]
    pub trash: Option<SpelledPath>,
    pub volumes: Vec<VolumeShare>,
    /// The sum of the items' `reclaimableBytes`.
    pub estimated_bytes: u64,
    pub permanent_bytes: u64,
    /// No disk had room for it, so it lasts only as long as the program that planned it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub held_in_memory: bool,
    pub items: Vec<Item>,
    pub refused: Vec<Refusal>,
}

/// A model wrote v1's manifests, and a field that only informs must not keep one from opening.
fn if_text<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Option<SpelledPath>, D::Error> {
    Ok(serde_json::Value::deserialize(input)?
        .as_str()
        .map(|text| text.to_owned().into()))
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct VolumeShare {
    pub volume: SpelledPath,
    pub trash: Option<SpelledPath>,
    pub estimated_bytes: u64,
    pub free_bytes: Option<u64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Item {
    pub id: String,
    pub tier: Tier,
    /// For a set, the folder that its files are in. That folder stays.
    pub path: SpelledPath,
    pub kind: Kind,
    pub rule: String,
    #[serde(flatten)]
    pub description: Description,
    /// Where the rule applies, when that is not `path`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<SpelledPath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub app: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chore: Option<Chore>,
    /// Of the models, packages or images in it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<Project>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proof: Option<Proof>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<After>,
    /// The length of its regular files.
    pub bytes: u64,
    /// The most that removing it can give back.
    pub reclaimable_bytes: u64,
    /// Its owner does not say, and the two figures above then mean nothing.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub size_is_unknown: bool,
    pub files: u64,
    pub disposition: Disposition,
    /// Why it is `permanent`: its volume had no room for a trash record, or none for the audit.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub disk_is_full: bool,
    /// Why it is `permanent`: it is larger than what is left of the Recycle Bin's quota.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub trash_is_full: bool,
    /// A program to close first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_use_by: Option<Holder>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub needs_privilege: bool,
    /// A set that has more files than these.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// It was chosen for its age, so even a cache goes only if it has not been written since.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub chosen_by_age: bool,
    /// What is moved: the item itself, or each file of a set.
    pub targets: Vec<Target>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    File,
    Folder,
    Link,
    Set,
    Chore,
    #[default]
    #[serde(other)]
    Other,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Description {
    pub what: String,
    pub why: String,
    pub loss: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Disposition {
    Trash,
    /// No trash can take it.
    Permanent,
    /// This user cannot move it.
    #[default]
    Keep,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Target {
    pub path: SpelledPath,
    pub identity: Identity,
    pub bytes: u64,
    pub reclaimable_bytes: u64,
    pub files: u64,
    /// These two are as [`sandbox::Measure`] has them.
    pub fingerprint: u64,
    pub last_modified: i64,
    /// For an extra copy, the file that stays.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keeper: Option<SpelledPath>,
    /// Whole days since the newest time of anything in it. Known only while planning.
    #[serde(skip)]
    pub(crate) idle_days: u32,
    /// Whether it holds a file that also has a name outside it. Known only while planning.
    #[serde(skip)]
    pub(crate) is_linked_elsewhere: bool,
}

/// The project that an item was built from.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Project {
    pub path: SpelledPath,
    pub last_active: Timestamp,
    /// With one, the same can be built again.
    pub lock_file: Option<String>,
}

/// Something that was asked for, or found, and left out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Refusal {
    pub path: SpelledPath,
    pub tier: Tier,
    pub rule: String,
    pub why: String,
}

impl Target {
    /// What it takes of a trash's quota, whichever size the system counts.
    pub(crate) fn quota_bytes(&self) -> u64 {
        self.bytes.max(self.reclaimable_bytes)
    }
}

impl Item {
    pub fn evidence(&self) -> &Path {
        self.evidence.as_ref().unwrap_or(&self.path)
    }

    /// Whether it is a list of things under `path`, such as a set or the contents of a trash. `path` itself stays.
    pub fn is_list(&self) -> bool {
        self.kind == Kind::Set || matches!(self.chore, Some(Chore::Trash { .. }))
    }

    /// Keeps the targets that pass, and makes the figures and the id agree with them.
    pub(crate) fn retain_targets(&mut self, keep: impl FnMut(&Target) -> bool) {
        self.targets.retain(keep);
        if self.chore.is_none() || self.is_list() {
            self.id = crate::short_id(self.targets.iter().map(|target| &*target.path));
        }
        self.recount();
    }

    pub(crate) fn recount(&mut self) {
        self.bytes = self
            .targets
            .iter()
            .map(|target| target.bytes)
            .fold(0, u64::saturating_add);
        self.reclaimable_bytes = self
            .targets
            .iter()
            .map(|target| target.reclaimable_bytes)
            .sum();
        self.files = self.targets.iter().map(|target| target.files).sum();
        if let Some(Chore::Trash { oldest, .. }) = &mut self.chore {
            let first_arrival = self.targets.iter().map(|target| target.last_modified).min();
            *oldest = first_arrival.and_then(|time| Timestamp::from_nanosecond(time.into()).ok());
        }
    }
}

/// What removing `items` can give back. Those that are kept give nothing.
pub fn estimate<'a>(items: impl IntoIterator<Item = &'a Item>) -> u64 {
    items
        .into_iter()
        .filter(|item| item.disposition != Disposition::Keep)
        .map(|item| item.reclaimable_bytes)
        .sum()
}

/// How many things `items` are, for the limit on a manifest. Each file of a set is one.
pub fn count(items: &[&Item]) -> u64 {
    items
        .iter()
        .map(|item| {
            if item.kind == Kind::Set {
                item.files
            } else {
                item.targets.len() as u64
            }
        })
        .sum()
}

/// Ties a manifest to this machine, user and root, and gives none of them away.
pub(crate) fn binding(environment: &Environment) -> String {
    let root = environment
        .bounds
        .root()
        .map(sandbox::bytes_of)
        .unwrap_or_default();
    hex::encode(Sha256::digest(
        [cleanup_disk::machine_id(), CurrentUser::id().into(), root].join(&0),
    ))
}

impl From<sandbox::Tier> for Tier {
    fn from(tier: sandbox::Tier) -> Tier {
        match tier {
            sandbox::Tier::L1 => Tier::L1,
            sandbox::Tier::L2 => Tier::L2,
            sandbox::Tier::L3 => Tier::L3,
            sandbox::Tier::L0 => Tier::L0,
        }
    }
}

impl From<Tier> for sandbox::Tier {
    fn from(tier: Tier) -> sandbox::Tier {
        match tier {
            Tier::L1 => sandbox::Tier::L1,
            Tier::L2 => sandbox::Tier::L2,
            Tier::L3 => sandbox::Tier::L3,
            Tier::L0 => sandbox::Tier::L0,
        }
    }
}
