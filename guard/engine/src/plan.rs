//! Step 5: freezes what was asked for into a manifest.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use cleanup_disk::mount_point;
use jiff::{SignedDuration, Timestamp};

use crate::appraise::Appraiser;
use crate::audit::{self, Key, Record, Session};
use crate::chores::{self, Pick, Pieces};
use crate::copies::{self, Copies};
use crate::manifest::{
    self, Disposition, Item, Manifest, Refusal, Target, Tier, VolumeShare, estimate,
};
use crate::sandbox::{codes, days_ago};
use crate::trash_room::{bypass_trash, fit_into_trashes};
use crate::{Context, Environment, Error, SpelledPath, checked_exceptions, tally};

const LIFETIME: SignedDuration = SignedDuration::from_hours(24);

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub wishes: Vec<Wish>,
    pub copies: Vec<Copies>,
    /// What must stay.
    pub except: Vec<PathBuf>,
    /// The chores that must not be done, by id.
    pub except_ids: Vec<String>,
    pub older_than_days: Option<u32>,
}

/// One thing to plan.
#[derive(Clone, Debug)]
pub struct Wish {
    pub path: PathBuf,
    /// For a set or a trash that was shown before: no files but these.
    pub members: Option<HashSet<SpelledPath>>,
    /// If it is for its owner to remove.
    pub chore: Option<Pick>,
}

impl From<PathBuf> for Wish {
    fn from(path: PathBuf) -> Wish {
        Wish {
            path,
            members: None,
            chore: None,
        }
    }
}

impl From<chores::Source> for Wish {
    fn from(source: chores::Source) -> Wish {
        Wish {
            chore: Some((source, None)),
            ..PathBuf::new().into()
        }
    }
}

impl From<&Item> for Wish {
    fn from(item: &Item) -> Wish {
        let members = item.is_list().then(|| {
            item.targets
                .iter()
                .map(|target| target.path.clone())
                .collect()
        });
        // The id of a list changes with its members, so there the members say what is meant.
        let id = (!item.is_list()).then(|| item.id.clone());
        Wish {
            path: item.path.0.clone(),
            members,
            chore: item.source().map(|source| (source, id)),
        }
    }
}

impl Wish {
    fn takes(&self, target: &Target) -> bool {
        self.members
            .as_ref()
            .is_none_or(|members| members.contains(&target.path))
    }
}

impl Request {
    pub(crate) fn is_old_enough(&self, target: &Target) -> bool {
        self.older_than_days
            .is_none_or(|days| target.last_modified <= days_ago(days))
    }

    /// Adds what a run left in place.
    pub fn retry(&mut self, run: &Record) {
        let left: Vec<Key> = run.left_in_place().collect();
        for keys in left.chunk_by(|a, b| a.item == b.item) {
            let mut item = run.manifest.items[keys[0].item].clone();
            item.targets = keys
                .iter()
                .filter_map(|key| run.target(*key).cloned())
                .collect();
            let as_copy = |target: &Target| {
                let (keeper, extra) = (target.keeper.clone()?.0, target.path.0.clone());
                Some(Copies {
                    files: vec![keeper, extra.clone()],
                    extras: Some(vec![extra]),
                    is_bulk: true,
                })
            };
            let copies: Option<Vec<Copies>> = item.targets.iter().map(as_copy).collect();
            match copies.filter(|copies| !copies.is_empty() && item.chore.is_none()) {
                Some(copies) => self.copies.extend(copies),
                None => self.wishes.push(Wish::from(&item)),
            }
        }
    }
}

pub fn plan(context: Context<'_>, request: &Request) -> Result<Manifest, Error> {
    let environment = context.environment;
    let request = &Request {
        except: checked_exceptions(&request.except)?,
        ..request.clone()
    };
    let mut appraiser = Appraiser::new(context)?;
    let (items, mut refused) = appraise(&mut appraiser, request)?;
    let mut items = tally::counted_once(items, context.control);

    audit::rotate(environment)?;
    environment.keep_reserve();
    fit_into_trashes(environment, &mut items);
    let manifest = frozen(environment, items, refused);
    if Session::create(environment, &manifest)? {
        return Ok(manifest);
    }

    // With no durable audit, only what makes itself again may go.
    Manifest { items, refused, .. } = manifest;
    let too_precious = items.extract_if(.., |item| item.tier != Tier::L1);
    refused.extend(
        too_precious.map(|item| {
            appraiser.refusal(item.path.clone(), item.tier, codes::NO_ROOM, &item.path)
        }),
    );
    items
        .iter_mut()
        .filter(|item| item.disposition == Disposition::Trash)
        .for_each(bypass_trash);
    let manifest = Manifest {
        held_in_memory: true,
        ..frozen(environment, items, refused)
    };
    Session::create(environment, &manifest)?;
    Ok(manifest)
}

fn appraise(
    appraiser: &mut Appraiser<'_>,
    request: &Request,
) -> Result<(Vec<Item>, Vec<Refusal>), Error> {
    let (mut items, mut refused) = (Vec::new(), Vec::new());
    for wish in request.wishes.iter().filter(|wish| wish.chore.is_none()) {
        sort_into(
            files_of(appraiser, request, wish)?,
            &mut items,
            &mut refused,
        );
    }
    sort_into(
        copies::pieces(appraiser, request, &items)?,
        &mut items,
        &mut refused,
    );
    sort_into(
        chores_of(appraiser, request, &items)?,
        &mut items,
        &mut refused,
    );
    Ok((items, refused))
}

fn sort_into(pieces: Pieces, items: &mut Vec<Item>, refused: &mut Vec<Refusal>) {
    for piece in pieces {
        match piece {
            Ok(item) => items.push(item),
            Err(refusal) => refused.push(refusal),
        }
    }
}

fn files_of(
    appraiser: &mut Appraiser<'_>,
    request: &Request,
    wish: &Wish,
) -> Result<Pieces, Error> {
    let mut pieces = appraiser.pieces(&wish.path, &request.except)?;
    for item in pieces.iter_mut().flatten() {
        item.retain_targets(|target| wish.takes(target) && request.is_old_enough(target));
        item.chosen_by_age = request.older_than_days.is_some();
    }
    let is_empty_set = |piece: &Result<Item, Refusal>| {
        piece
            .as_ref()
            .is_ok_and(|item| item.is_list() && item.targets.is_empty())
    };
    // A folder can have several sets. That one is empty is worth telling only if they all are, and then only once.
    if pieces
        .iter()
        .flatten()
        .any(|item| item.is_list() && !item.targets.is_empty())
    {
        pieces.retain(|piece| !piece.as_ref().is_ok_and(|item| item.targets.is_empty()));
    }
    pieces.dedup_by(|one, other| is_empty_set(one) && is_empty_set(other));
    let unless_empty = |item: Item| {
        if !item.targets.is_empty() {
            return Ok(item);
        }
        let code = if item.is_list() {
            codes::EMPTY_SET
        } else {
            codes::TOO_NEW
        };
        let refusal = appraiser.refusal(item.path.clone(), item.tier, code, &item.path);
        Err(Refusal {
            rule: item.rule,
            ..refusal
        })
    };
    Ok(pieces
        .into_iter()
        .map(|piece| piece.and_then(unless_empty))
        .collect())
}

/// A chore cannot be split, so one that reaches what must stay is left whole.
fn chores_of(
    appraiser: &mut Appraiser<'_>,
    request: &Request,
    files: &[Item],
) -> Result<Pieces, Error> {
    let mut picks: Vec<Pick> = request
        .wishes
        .iter()
        .filter_map(|wish| wish.chore.clone())
        .collect();
    picks.retain(|(_, id)| {
        id.as_ref()
            .is_none_or(|id| !request.except_ids.contains(id))
    });
    let pieces = chores::appraise(appraiser, &picks)?;
    let sift = |mut item: Item| {
        let source = item.source();
        let is_for_item =
            |wish: &&Wish| wish.chore.as_ref().map(|(wished, _)| wished) == source.as_ref();
        let wishes: Vec<&Wish> = request.wishes.iter().filter(is_for_item).collect();
        item.retain_targets(|target| {
            wishes.iter().any(|wish| wish.takes(target)) && request.is_old_enough(target)
        });
        let kept = request
            .except
            .iter()
            .map(|path| cleanup_disk::with_links_followed(path))
            .find(|it| chores::overlap(it, &item.path));
        let (code, at) = match kept {
            Some(kept) => (codes::EXCEPTED, kept),
            None if request.except_ids.contains(&item.id) => {
                (codes::EXCEPTED, item.id.clone().into())
            }
            None if item.targets.is_empty() => (codes::EMPTY_SET, item.path.0.clone()),
            None if item.is_covered_by(files) => (codes::COVERED, item.path.0.clone()),
            None => return Ok(item),
        };
        Err(appraiser.refusal(item.path, item.tier, code, &at))
    };
    Ok(pieces
        .into_iter()
        .map(|piece| piece.and_then(sift))
        .collect())
}

fn frozen(environment: &Environment, items: Vec<Item>, refused: Vec<Refusal>) -> Manifest {
    let (volumes, now) = (shares(environment, &items), Timestamp::now());
    Manifest {
        format_version: manifest::FORMAT_VERSION,
        session: audit::session_name(now),
        platform: cleanup_disk::PLATFORM.into(),
        planned_at: Some(now),
        expires_at: now.checked_add(LIFETIME).ok(),
        binding: manifest::binding(environment),
        volume: volumes.first().map(|largest| largest.volume.clone()),
        trash: volumes.first().and_then(|largest| largest.trash.clone()),
        estimated_bytes: estimate(&items),
        permanent_bytes: estimate(
            items
                .iter()
                .filter(|item| item.disposition == Disposition::Permanent),
        ),
        held_in_memory: false,
        volumes,
        items,
        refused,
    }
}

/// The volumes that `items` are on, largest share first.
fn shares(environment: &Environment, items: &[Item]) -> Vec<VolumeShare> {
    let mut by_volume: BTreeMap<PathBuf, Vec<&Item>> = BTreeMap::new();
    for item in items {
        by_volume
            .entry(mount_point(&item.path))
            .or_default()
            .push(item);
    }
    let folder_of = |item: &Item| item.targets.first()?.path.parent().map(Path::to_owned);
    let share = |(volume, items): (PathBuf, Vec<&Item>)| VolumeShare {
        trash: folder_of(items[0])
            .and_then(|it| environment.trash_for(&it))
            .map(|trash| trash.folder().to_owned().into()),
        free_bytes: cleanup_disk::free_bytes(&volume),
        estimated_bytes: estimate(items),
        volume: volume.into(),
    };
    let mut shares: Vec<VolumeShare> = by_volume.into_iter().map(share).collect();
    shares.sort_by_key(|share| std::cmp::Reverse(share.estimated_bytes));
    shares
}
