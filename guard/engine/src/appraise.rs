//! Turns the guard's assessments into a manifest's rows.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use cleanup_disk::{Holder, Processes, Stat};

use crate::manifest::{Description, Disposition, Item, Kind, Refusal, Target, Tier};
use crate::rules::Classifier;
use crate::rules::{Built, Knowledge};
use crate::sandbox::{Assessment, Measure, Member, codes, days_since};
use crate::{Context, Error, SpelledPath, details};

/// One path's tier, as one item.
pub struct Classification {
    pub path: SpelledPath,
    pub tier: Tier,
    pub rule: String,
    pub description: Description,
    pub exists: bool,
    /// `None` when it was not walked, or not all of it.
    pub measure: Option<Measure>,
}

pub fn classify(context: Context<'_>, paths: &[PathBuf]) -> Result<Vec<Classification>, Error> {
    let mut classifier = Classifier::here(context)?;
    let classified = paths.iter().map(|path| {
        let assessment = classifier.classify(path)?;
        Ok(describe(context, &classifier.knowledge, &assessment))
    });
    classified
        .collect::<Result<_, _>>()
        .and_then(|all| unless_interrupted(context, all))
}

/// A walk that was cut short looks like an unreadable folder, so nothing is concluded from it.
fn unless_interrupted<T>(context: Context<'_>, result: T) -> Result<T, Error> {
    if context.control.is_cancelled() {
        Err(Error::Interrupted)
    } else {
        Ok(result)
    }
}

fn describe(
    context: Context<'_>,
    knowledge: &Knowledge,
    assessment: &Assessment,
) -> Classification {
    let (path, tier) = (
        SpelledPath::from_bytes(assessment.path.clone()),
        Tier::from(assessment.tier),
    );
    let error = cleanup_disk::stat(&path).err();
    let (tier, rule) = match &error {
        Some(error) if tier != Tier::L0 && error.kind() == std::io::ErrorKind::PermissionDenied => {
            (Tier::L0, codes::UNREADABLE)
        }
        Some(_) if tier != Tier::L0 => (Tier::L3, codes::MISSING),
        Some(_) | None => (tier, assessment.ground.code(knowledge)),
    };
    let description = match knowledge.rule(rule) {
        Some(rule) => context.narrator.describe_rule(rule),
        None => context
            .narrator
            .describe(rule, &SpelledPath::from_bytes(assessment.at.clone())),
    };
    let measure = assessment.measure.filter(|_| tier != Tier::L0);
    Classification {
        path,
        tier,
        rule: rule.into(),
        description,
        exists: error.is_none(),
        measure,
    }
}

/// What has to be closed before `path` may go.
pub(crate) fn blocker(
    processes: &Processes,
    knowledge: &Knowledge,
    rule: &str,
    path: &Path,
) -> Option<Holder> {
    processes.holding(path).or_else(|| {
        let rule = knowledge.rule(rule)?;
        processes
            .named(&rule.programs)
            .or_else(|| running_project(processes, rule.built.as_ref()?, path))
    })
}

/// A program such as `node` loads a project's dependencies as it needs them, and keeps none of them open.
fn running_project(processes: &Processes, built: &Built, path: &Path) -> Option<Holder> {
    let is_built = |folder: &&Path| built.folders.iter().any(|name| folder.ends_with(name));
    let project = path.ancestors().filter(is_built).last()?.parent()?;
    processes.working_in(project, &built.run_by)
}

pub(crate) struct Appraiser<'a> {
    pub context: Context<'a>,
    pub classifier: Classifier,
    pub processes: Processes,
    /// By folder: many items share one.
    dispositions: HashMap<PathBuf, Disposition>,
}

impl<'a> Appraiser<'a> {
    pub fn new(context: Context<'a>) -> Result<Appraiser<'a>, Error> {
        let (home, mut processes) = (&context.environment.folders.home, None);
        let classifier = rayon::in_place_scope(|scope| {
            scope.spawn(|_| processes = Some(Processes::snapshot(home)));
            Classifier::here(context)
        })?;
        let processes = processes.expect("a scope waits for its tasks");
        Ok(Appraiser {
            context,
            classifier,
            processes,
            dispositions: HashMap::new(),
        })
    }

    /// The pieces of `path`: each is an item, or is refused.
    pub fn pieces(
        &mut self,
        path: &Path,
        except: &[PathBuf],
    ) -> Result<Vec<Result<Item, Refusal>>, Error> {
        let pieces = self.classifier.divide(path, except)?;
        unless_interrupted(
            self.context,
            pieces.into_iter().map(|piece| self.item(piece)).collect(),
        )
    }

    /// `code` is one of [`codes`], and `evidence` is where it applies.
    pub fn refusal(&self, path: SpelledPath, tier: Tier, code: &str, evidence: &Path) -> Refusal {
        Refusal {
            path,
            tier,
            rule: code.into(),
            why: self.context.narrator.describe(code, evidence).why,
        }
    }

    fn item(&mut self, assessment: Assessment) -> Result<Item, Refusal> {
        let Classification {
            path,
            tier,
            rule,
            description,
            measure,
            ..
        } = describe(self.context, &self.classifier.knowledge, &assessment);
        let (kind, mut targets) = match (assessment.members, measure, cleanup_disk::stat(&path)) {
            (Some(members), _, _) if tier != Tier::L0 => {
                (Kind::Set, members.into_iter().filter_map(member).collect())
            }
            (None, Some(measure), Ok(stat)) => {
                (kind_of(&stat), vec![whole(path.clone(), &stat, measure)])
            }
            _ => {
                return Err(Refusal {
                    path,
                    tier,
                    rule,
                    why: description.why,
                });
            }
        };
        targets.sort_by(|a: &Target, b| a.path.cmp(&b.path));

        // Of a set, this user gets the files that they can move. If they can move none, it is shown whole.
        let mut disposition_of =
            |target: &Target| self.disposition(target.path.parent().unwrap_or(&path));
        let disposition = targets
            .iter()
            .map(&mut disposition_of)
            .find(|it| *it != Disposition::Keep)
            .unwrap_or_default();
        let listed = targets.len();
        targets.retain(|target| disposition_of(target) == disposition);
        let folder = targets.first().and_then(|target| target.path.parent());
        if disposition == Disposition::Keep && folder.is_some_and(cleanup_disk::is_read_only) {
            return Err(self.refusal(path.clone(), tier, codes::READ_ONLY, &path));
        }

        let blocker = |target: &Target| {
            blocker(
                &self.processes,
                &self.classifier.knowledge,
                &rule,
                &target.path,
            )
        };
        let mut item = Item {
            in_use_by: targets.iter().find_map(blocker),
            evidence: Some(SpelledPath::from_bytes(assessment.at)).filter(|at| *at != path),
            needs_privilege: disposition == Disposition::Keep,
            partial: assessment.is_partial || targets.len() < listed,
            tier,
            path,
            kind,
            rule,
            description,
            disposition,
            targets,
            ..Item::default()
        };
        item.retain_targets(|_| true);
        if let Some(rule) = self.classifier.knowledge.rule(&item.rule) {
            (item.app, item.after, item.proof) =
                (Some(rule.app.clone()), rule.after, rule.proof.clone());
            item.names = rule
                .named_by
                .map(|way| details::model_names(way, &item.path))
                .unwrap_or_default();
            item.project = rule
                .built
                .as_ref()
                .and_then(|built| details::project(built, &item.path, self.context.control));
        }
        Ok(item)
    }

    fn disposition(&mut self, folder: &Path) -> Disposition {
        *self
            .dispositions
            .entry(folder.to_owned())
            .or_insert_with(|| match self.context.environment.trash_for(folder) {
                _ if !cleanup_disk::is_writable(folder) => Disposition::Keep,
                Some(_) => Disposition::Trash,
                None => Disposition::Permanent,
            })
    }
}

fn kind_of(stat: &Stat) -> Kind {
    match stat.kind {
        cleanup_disk::FileKind::File => Kind::File,
        cleanup_disk::FileKind::Folder => Kind::Folder,
        cleanup_disk::FileKind::Link => Kind::Link,
        cleanup_disk::FileKind::Special | cleanup_disk::FileKind::Placeholder => Kind::Other,
    }
}

pub(crate) fn whole(path: SpelledPath, stat: &Stat, measure: Measure) -> Target {
    let Measure {
        size,
        reclaimable_bytes,
        fingerprint,
        last_modified,
        idle_days,
    } = measure;
    Target {
        path,
        identity: stat.identity,
        bytes: size.bytes,
        reclaimable_bytes,
        files: size.files,
        fingerprint,
        last_modified,
        keeper: None,
        idle_days,
        is_linked_elsewhere: reclaimable_bytes < size.disk_bytes,
    }
}

/// `None` when it has gone since the walk, and for a folder with no file in it, which would free nothing.
fn member(Member { path, measure }: Member) -> Option<Target> {
    let path = SpelledPath::from_bytes(path);
    let stat = cleanup_disk::stat(&path).ok()?;
    if let Some(measure) = measure {
        return (measure.size.files > 0).then(|| whole(path, &stat, measure));
    }
    Some(Target {
        path,
        identity: stat.identity,
        bytes: stat.length,
        reclaimable_bytes: stat.freed_by_removal(),
        files: 1,
        fingerprint: stat.fingerprint(),
        last_modified: stat.modified,
        keeper: None,
        idle_days: days_since(stat.last_used()),
        is_linked_elsewhere: stat.has_other_names(),
    })
}
