//! Extra copies as manifest items. Each is tied to a copy that stays, so the last one cannot go.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use cleanup_disk::{FileKind, is_in_memory, mount_point, with_links_followed};

use crate::Error;
use crate::appraise::Appraiser;
use crate::manifest::{Item, Kind, Refusal, Tier};
use crate::plan::Request;
use crate::sandbox::codes;

/// A group of files that were found equal, and the person's choice among them.
#[derive(Clone, Debug)]
pub struct Copies {
    pub files: Vec<PathBuf>,
    /// Those that go. `None` is all that the plan's exceptions do not keep.
    pub extras: Option<Vec<PathBuf>>,
    /// Chosen with many other groups at once, and so asked about together with them.
    pub is_bulk: bool,
}

/// The copy that a group is left with.
enum Keeper<'a> {
    Lasting(&'a Path),
    /// It lies in a cache or the like.
    Fleeting(&'a Path),
    None,
}

/// `others` are the rest of the manifest: a file that goes with one of them cannot be the copy that stays.
pub(crate) fn pieces(
    appraiser: &mut Appraiser<'_>,
    request: &Request,
    others: &[Item],
) -> Result<Vec<Result<Item, Refusal>>, Error> {
    let groups = &request.copies;
    let kept: HashSet<PathBuf> = request
        .except
        .iter()
        .map(|path| with_links_followed(path))
        .collect();
    let is_kept = |file: &Path| file.ancestors().any(|folder| kept.contains(folder));
    let extras_of = |group: &Copies| -> Vec<PathBuf> {
        group
            .extras
            .as_ref()
            .unwrap_or(&group.files)
            .iter()
            .filter(|file| !is_kept(file))
            .cloned()
            .collect()
    };
    let planned = others
        .iter()
        .flat_map(|item| &item.targets)
        .map(|target| target.path.0.clone());
    let going: HashSet<PathBuf> = planned.chain(groups.iter().flat_map(extras_of)).collect();
    let stays = |file: &&PathBuf| {
        !file.ancestors().any(|it| going.contains(it))
            && cleanup_disk::stat(file).is_ok_and(|it| it.kind == FileKind::File)
    };

    let (mut sets, mut pieces) = (BTreeMap::<_, Item>::new(), Vec::new());
    for (index, group) in groups.iter().enumerate() {
        let extras = extras_of(group);
        let keeper = keeper_among(appraiser, group.files.iter().filter(stays), &extras)?;
        for (file, whole) in extras
            .iter()
            .zip(appraiser.classifier.guard.wholes_around(&extras)?)
        {
            match extra_copy(appraiser, file, &keeper, whole.as_deref())? {
                Err(refusal) => pieces.push(Err(refusal)),
                Ok(copy) if !request.is_old_enough(&copy.targets[0]) => {
                    pieces.push(Err(appraiser.refusal(
                        copy.path,
                        copy.tier,
                        codes::TOO_NEW,
                        file,
                    )));
                }
                Ok(copy) => {
                    let batch = (!group.is_bulk).then_some(index);
                    let alike = (
                        batch,
                        mount_point(file),
                        copy.disposition,
                        copy.rule.clone(),
                    );
                    let set = sets.entry(alike).or_insert_with(|| Item {
                        targets: Vec::new(),
                        ..copy.clone()
                    });
                    while !file.starts_with(&*set.path) || *set.path == **file {
                        set.path.0.pop();
                    }
                    set.in_use_by = set.in_use_by.take().or(copy.in_use_by);
                    set.targets.extend(copy.targets);
                }
            }
        }
    }
    pieces.extend(sets.into_values().map(Ok));
    Ok(pieces)
}

fn keeper_among<'a>(
    appraiser: &mut Appraiser<'_>,
    staying: impl Iterator<Item = &'a PathBuf>,
    extras: &[PathBuf],
) -> Result<Keeper<'a>, Error> {
    let mut keeper = Keeper::None;
    for file in staying {
        let ends_sooner = is_in_memory(file) && !extras.iter().all(|extra| is_in_memory(extra));
        if !ends_sooner && appraiser.classifier.will_last(file)? {
            return Ok(Keeper::Lasting(file));
        }
        keeper = Keeper::Fleeting(file);
    }
    Ok(keeper)
}

/// A set of one.
fn extra_copy(
    appraiser: &mut Appraiser<'_>,
    file: &Path,
    keeper: &Keeper<'_>,
    whole: Option<&Path>,
) -> Result<Result<Item, Refusal>, Error> {
    let piece = appraiser.pieces(file, &[])?.into_iter().next();
    let is_installed = appraiser.classifier.is_installed(file)?;
    let refused =
        |code, evidence| Err(appraiser.refusal(file.to_owned().into(), Tier::L3, code, evidence));
    Ok(match (piece, whole, keeper) {
        (Some(Err(refusal)), ..) => Err(refusal),
        (_, Some(whole), _) => refused(codes::COPY_IN_WHOLE, whole),
        (_, _, Keeper::None) => refused(codes::LAST_COPY, file),
        (Some(Ok(item)), ..) if item.tier < Tier::L3 => refused(codes::COPY_IN_CACHE, file),
        _ if is_installed => refused(codes::COPY_INSTALLED, file),
        (_, _, Keeper::Fleeting(keeper)) => refused(codes::KEEPER_MAY_GO, keeper),
        (Some(Ok(mut item)), _, Keeper::Lasting(keeper))
            if item.kind == Kind::File && *item.path == *file =>
        {
            let rule = if codes::is_shared(&item.rule) {
                codes::SYNCED_COPY
            } else {
                codes::COPY
            };
            item.targets[0].keeper = Some(keeper.to_path_buf().into());
            let description = appraiser.context.narrator.describe(rule, file);
            Ok(Item {
                kind: Kind::Set,
                rule: rule.into(),
                evidence: None,
                description,
                ..item
            })
        }
        // Something else has taken its name since the search.
        (Some(Ok(_)) | None, ..) => refused(codes::MISSING, file),
    })
}
