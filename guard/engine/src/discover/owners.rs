//! The chores that a search is about.

use std::collections::BTreeMap;
use std::path::PathBuf;

use cleanup_disk::Trash;

use super::{Discovery, Scope};
use crate::Error;
use crate::appraise::Appraiser;
use crate::chores::{
    CATALOG, CONTAINERS, Chore, Endpoint, Source, TRASH, WORKTREES, engines, overlap,
    worktrees_under,
};
use crate::manifest::{Item, Tier, estimate};
use crate::sandbox::{codes, days_ago};

impl Discovery {
    /// After the files, since those come first where both would count the same bytes.
    pub(super) fn add_chores(
        &mut self,
        appraiser: &mut Appraiser<'_>,
        scope: &Scope<'_>,
    ) -> Result<(), Error> {
        for (name, source) in self.sources(appraiser, scope)? {
            for piece in source.inspect(appraiser, None)? {
                match piece {
                    Ok(item) => self.add_chore(item, scope),
                    Err(refusal) if refusal.rule == codes::UNAVAILABLE => {
                        self.unavailable.push(name.clone())
                    }
                    Err(refusal) if refusal.rule == codes::UNANSWERED => {
                        self.inaccessible.push(refusal)
                    }
                    Err(refusal) => self
                        .skipped
                        .extend(scope.overlaps(&refusal.path).then_some(refusal)),
                }
            }
        }
        Ok(())
    }

    /// Each with the name under which it may be unavailable.
    fn sources(
        &mut self,
        appraiser: &Appraiser<'_>,
        scope: &Scope<'_>,
    ) -> Result<Vec<(String, Source)>, Error> {
        let (context, knowledge) = (appraiser.context, &appraiser.classifier.knowledge);
        let takes = |app: &str| {
            knowledge
                .app(app)
                .is_some_and(|app| scope.search.focus.takes(app))
        };
        let cleaners = CATALOG.quick_cleaners().filter(|about| takes(&about.app));
        let mut sources: Vec<_> = cleaners
            .map(|about| (about.id.clone(), Source::Cleaner(about.id.clone())))
            .collect();
        for top in scope.under.iter().filter(|_| takes(WORKTREES)) {
            sources.extend(
                worktrees_under(context, top, &scope.exclude)?
                    .into_iter()
                    .map(|it| (WORKTREES.into(), it)),
            );
        }
        for (name, endpoint) in engines(context.environment)
            .into_iter()
            .filter(|_| takes(CONTAINERS))
        {
            match endpoint {
                Endpoint::Local(socket) => sources.push((name.into(), Source::Engine(socket))),
                Endpoint::Absent => self.unavailable.push(name.into()),
                Endpoint::Remote(url) => {
                    self.skipped.push(appraiser.refusal(
                        PathBuf::from(name).into(),
                        Tier::L0,
                        codes::ENGINE_REMOTE,
                        url.as_ref(),
                    ));
                }
            }
        }
        let volumes = context
            .environment
            .volumes()?
            .into_iter()
            .filter(|volume| !volume.is_remote);
        let tops = std::iter::once(context.environment.folders.home.clone())
            .chain(volumes.map(|it| context.environment.top_of(&it.mount)));
        let trashes = tops.filter(|_| takes(TRASH)).filter_map(|top| {
            Some((
                Trash::to_list(
                    &top,
                    &context.environment.folders,
                    &context.environment.bounds,
                )?
                .folder()
                .to_owned(),
                top,
            ))
        });
        let trashes: BTreeMap<PathBuf, PathBuf> = trashes
            .filter(|(trash, _)| scope.overlaps(trash))
            .rev()
            .collect();
        sources.extend(
            trashes
                .into_values()
                .map(|top| (TRASH.into(), Source::Trash(top))),
        );
        sources.sort();
        sources.dedup();
        Ok(sources)
    }

    fn add_chore(&mut self, mut item: Item, scope: &Scope<'_>) {
        let written_by = scope.search.older_than_days.map_or(i64::MAX, days_ago);
        item.retain_targets(|target| target.last_modified <= written_by);
        let is_meant = scope.holds(&item.path)
            && scope.overlaps(&item.path)
            && !scope.exclude.iter().any(|it| overlap(it, &item.path));
        if !is_meant || item.targets.is_empty() || item.is_covered_by(&self.items) {
            return;
        }
        // Its build output stays on offer by itself, and counts there.
        if let Some(Chore::Git { .. }) = item.chore {
            let inside = estimate(
                self.items
                    .iter()
                    .filter(|other| other.path.starts_with(&*item.path)),
            );
            item.reclaimable_bytes = item.reclaimable_bytes.saturating_sub(inside);
        }
        if item.tier < Tier::L3 {
            &mut self.items
        } else {
            &mut self.own
        }
        .push(item);
    }
}
