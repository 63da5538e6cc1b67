//! Git worktrees that hold nothing which their branch, or a build, does not bring back.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use cleanup_disk::Processes;
use cleanup_disk::survey::{Names, WalkOptions, WatchList, measure, survey};
use cleanup_disk::worktree::{Worktree, WorktreeState};

use super::{Chore, Owner, Pieces, Source, inspected_again, is_gone, item, refused, unanswered};
use crate::appraise::{Appraiser, whole};
use crate::audit::{Cause, Fate, Outcome};
use crate::manifest::{Item, Refusal, Tier};
use crate::run::{Job, grip};
use crate::sandbox::{TierReason, codes};
use crate::{Context, Error, SpelledPath};

pub(super) struct Git<'a>(pub &'a Path);

/// The linked worktrees at or under `top`, and the main ones that have any.
pub fn worktrees_under(
    context: Context<'_>,
    top: &Path,
    exclude: &[PathBuf],
) -> Result<Vec<Source>, Error> {
    let names = Names::new(&[".git".into(), "node_modules".into()]).expect("these are plain names");
    let tree = survey(
        top,
        &WatchList::new(exclude.to_vec(), names),
        WalkOptions::default(),
        context.control,
    );
    let marks = tree
        .map_err(Error::reading(top))?
        .even_if_partial()
        .hits
        .into_iter()
        .filter(|hit| hit.ends_with(".git"));
    let folders: BTreeSet<PathBuf> = marks
        .filter_map(|mark| mark.parent().map(Path::to_owned))
        .collect();
    Ok(folders
        .into_iter()
        .filter(|it| is_main(it) || Worktree::at(it).is_some())
        .map(Source::Worktree)
        .collect())
}

fn is_main(folder: &Path) -> bool {
    folder.join(".git/worktrees").is_dir()
}

/// A reason, and where it applies.
fn flaw<'a>(path: &'a Path, state: &'a WorktreeState) -> Option<(&'static str, &'a Path)> {
    let flaws = [
        (codes::WORKTREE_LOCKED, state.is_locked.then_some(path)),
        (
            codes::WORKTREE_DETACHED,
            state.branch.is_none().then_some(path),
        ),
        (
            codes::WORKTREE_SUBMODULES,
            state.has_submodules.then_some(path),
        ),
        (
            codes::WORKTREE_DIRTY,
            state.changed.first().map(AsRef::as_ref),
        ),
        (
            codes::WORKTREE_UNTRACKED,
            state.untracked.first().map(AsRef::as_ref),
        ),
    ];
    flaws.into_iter().find_map(|(code, at)| Some((code, at?)))
}

impl Git<'_> {
    fn appraise(
        &self,
        appraiser: &mut Appraiser<'_>,
    ) -> Result<Option<Result<Item, Refusal>>, Error> {
        let (path, context) = (self.0, appraiser.context);
        let held = |appraiser: &Appraiser<'_>, tier, code: &str, at: &Path| {
            Ok(Some(Err(appraiser.refusal(
                path.to_owned().into(),
                tier,
                code,
                at,
            ))))
        };
        let Some(worktree) = Worktree::at(path) else {
            return if is_main(path) {
                held(appraiser, Tier::L3, codes::WORKTREE_MAIN, path)
            } else {
                Ok(None)
            };
        };
        // Git changes both, and the guard has its say on each first.
        let [records, tree] =
            [&worktree.records, path].map(|folder| appraiser.classifier.classify(folder));
        let (records, tree) = (records?, tree?);
        for seen in [&tree, &records] {
            let (tier, code) = (
                Tier::from(seen.tier),
                seen.ground.code(&appraiser.classifier.knowledge),
            );
            if tier == Tier::L0 || codes::is_shared(code) {
                return held(
                    appraiser,
                    tier,
                    code,
                    &SpelledPath::from_bytes(seen.at.clone()),
                );
            }
        }
        let (state, stat) = match worktree
            .state(context.control)
            .and_then(|it| Ok((it, cleanup_disk::stat(path)?)))
        {
            Ok(seen) => seen,
            Err(error) => return Ok(Some(Err(unanswered(appraiser, path, &error)))),
        };
        if let Some((code, at)) = flaw(path, &state) {
            return held(appraiser, Tier::L3, code, at);
        }
        for ignored in &state.ignored {
            let seen = appraiser.classifier.classify(ignored)?;
            let rules = &appraiser.classifier.knowledge.rules;
            if !matches!(seen.ground, TierReason::Rule(at) if rules[at as usize].built.is_some() && Tier::from(seen.tier) < Tier::L3)
            {
                return held(appraiser, Tier::L3, codes::WORKTREE_IGNORED, ignored);
            }
        }
        if let Some(process) = appraiser.processes.holding(path) {
            let why = context.narrator.explain(&Cause::InUse { process });
            return Ok(Some(Err(Refusal {
                path: path.to_owned().into(),
                tier: Tier::L3,
                rule: "worktree-in-use".into(),
                why,
            })));
        }
        Ok(tree.measure.zip(state.branch).map(|(measure, branch)| {
            let target = whole(path.to_owned().into(), &stat, measure);
            Ok(item(
                context,
                "worktrees.linked",
                path,
                path,
                Chore::Git { branch },
                vec![target],
            ))
        }))
    }
}

impl Owner for Git<'_> {
    fn inspect(
        &self,
        appraiser: &mut Appraiser<'_>,
        _: Option<&BTreeSet<&str>>,
    ) -> Result<Pieces, Error> {
        Ok(self.appraise(appraiser)?.into_iter().collect())
    }

    fn check_again(
        &self,
        context: Context<'_>,
        processes: &Processes,
        job: Job<'_>,
    ) -> Result<(), Outcome> {
        grip(&context.environment.bounds, self.0, job.target)?;
        if let Some(process) = processes.holding(self.0) {
            return Err(Fate::SkippedLocked.because(Cause::InUse { process }));
        }
        let now = inspected_again(self, context)?;
        let is_same =
            now.chore == job.item.chore && now.targets[0].fingerprint == job.target.fingerprint;
        if is_same {
            Ok(())
        } else {
            Err(Fate::SkippedChanged.because(Cause::ContentsChanged))
        }
    }

    fn act(&self, context: Context<'_>, _: Job<'_>) -> Result<Option<u64>, Outcome> {
        let tree = measure(self.0, context.control)?;
        Worktree::at(self.0)
            .ok_or(Fate::Gone)?
            .remove(&context.environment.bounds)
            .map_err(refused)?;
        Ok(tree.whole().map(|tree| tree.reclaimable_bytes))
    }

    fn verify(&self, _: Context<'_>, job: Job<'_>) -> io::Result<bool> {
        is_gone(job.target)
    }
}
