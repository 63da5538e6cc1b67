//! A discovery as JSON.

use cleanup_engine::actions::CATALOG;
use cleanup_engine::discover::{AppShare, Discovery, Explained, Goal, VolumeBreakdown};
use cleanup_engine::model::{Item, estimate};
use cleanup_engine::rules::Focus;
use schemars::JsonSchema;
use serde::Serialize;

use super::understood::{UnderstoodJson, next_step};
use crate::KNOWLEDGE;
use crate::output::{
    ChoreJson, ItemJson, NextStep, OmittedList, Output, ProcessJson, ProofJson, RefusalJson,
    TierJson, path_text, path_texts,
};
use crate::tools::Call;
use crate::words::Lang;

/// How many of the apps that are not installed a model is shown. More would bury what was found.
const UNAVAILABLE_SHOWN: usize = 5;
/// How many files of a set of the person's own are named.
pub(super) const FILES_SHOWN: usize = 10;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DiscoverOutput {
    understood: UnderstoodJson,
    not_understood: Vec<String>,
    estimated_bytes: u64,
    goal: Option<GoalJson>,
    only_looking: bool,
    suggested: Option<SuggestionJson>,
    apps: Vec<AppShareJson>,
    items: Vec<ProposalJson>,
    own: Vec<OwnItemJson>,
    explained: Vec<ExplainedJson>,
    account: Option<BreakdownJson>,
    project_folders: Vec<String>,
    coverage: CoverageJson,
    hint: Option<String>,
    #[serde(skip)]
    next_step: Option<NextStep>,
}

impl DiscoverOutput {
    pub fn new(
        call: &Call<'_>,
        found: &Discovery,
        focus: &Focus,
        hints: &[String],
    ) -> DiscoverOutput {
        let lang = call.lang;
        let suggested_id = call.ids.of_discovery(found);
        DiscoverOutput {
            understood: focus.into(),
            not_understood: focus
                .doubts
                .iter()
                .map(|doubt| doubt.words.clone())
                .collect(),
            next_step: next_step(focus, found, suggested_id.as_deref()),
            estimated_bytes: estimate(&found.items),
            goal: found.goal.as_ref().map(GoalJson::from),
            only_looking: focus.action.only_looks(),
            suggested: suggested_id.map(|id| SuggestionJson::new(id, found)),
            apps: found
                .apps
                .iter()
                .map(|app| AppShareJson::new(app, lang))
                .collect(),
            items: found
                .items
                .iter()
                .map(|item| ProposalJson::new(item, lang))
                .collect(),
            own: found
                .own
                .iter()
                .map(|item| OwnItemJson::new(item, lang))
                .collect(),
            explained: found
                .explained
                .iter()
                .map(|explained| ExplainedJson::new(explained, lang))
                .collect(),
            account: found.breakdown.as_ref().map(BreakdownJson::from),
            project_folders: path_texts(&found.project_folders),
            coverage: CoverageJson::new(found, lang),
            hint: (!hints.is_empty()).then(|| hints.join("\n")),
        }
    }
}

impl Output for DiscoverOutput {
    /// What was examined matters less than what was found.
    const LEAST_USEFUL: Option<&str> = Some("/coverage");

    fn next_step(&self) -> Option<NextStep> {
        self.next_step.clone()
    }

    fn omit_details(&mut self) -> Vec<OmittedList> {
        let items = self.items.iter_mut().map(|proposal| &mut proposal.item);
        let mut omitted = ItemJson::omit_targets(items);

        let unavailable = &mut self.coverage.unavailable;
        if unavailable.len() > UNAVAILABLE_SHOWN {
            let rest = unavailable.split_off(UNAVAILABLE_SHOWN);
            omitted.push(OmittedList::new("/coverage/unavailable".into(), rest));
        }
        omitted
    }
}

/// The amount of space that the person asked for, and whether the suggestion reaches it.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct GoalJson {
    bytes: u64,
    is_reachable: bool,
    short_by_bytes: u64,
}

impl From<&Goal> for GoalJson {
    fn from(goal: &Goal) -> GoalJson {
        GoalJson {
            bytes: goal.bytes,
            is_reachable: goal.short_by == 0,
            short_by_bytes: goal.short_by,
        }
    }
}

/// One id for all the suggested items, since a model may not see them all in a result that is cut.
#[derive(Serialize, JsonSchema)]
struct SuggestionJson {
    id: String,
    items: usize,
    bytes: u64,
}

impl SuggestionJson {
    fn new(id: String, found: &Discovery) -> SuggestionJson {
        SuggestionJson {
            id,
            items: found.suggested_items().count(),
            bytes: estimate(found.suggested_items()),
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct AppShareJson {
    app: String,
    name: String,
    bytes: u64,
    items: usize,
}

impl AppShareJson {
    fn new(app: &AppShare, lang: Lang) -> AppShareJson {
        AppShareJson {
            app: app.id.clone(),
            name: lang.pick(&app.name).into(),
            bytes: app.bytes,
            items: app.items,
        }
    }
}

/// An item that could be removed, with the web page that backs its rule.
#[derive(Serialize, JsonSchema)]
struct ProposalJson {
    #[serde(flatten)]
    item: ItemJson,
    source: Option<String>,
}

impl ProposalJson {
    fn new(item: &Item, lang: Lang) -> ProposalJson {
        let source = match KNOWLEDGE.rule(item.rule()) {
            Some(rule) => rule.source.clone(),
            None => CATALOG.entry(item.rule()).map(|chore| chore.source.clone()),
        };
        ProposalJson {
            item: ItemJson::new(item, lang),
            source,
        }
    }
}

/// Something of the person's own that takes space. It is suggested only if they ask for it.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct OwnItemJson {
    id: String,
    tier: TierJson,
    path: String,
    rule: String,
    app: Option<String>,
    what: String,
    bytes: u64,
    reclaimable_bytes: u64,
    files: u64,
    chore: Option<ChoreJson>,
    why: String,
    proof: Option<ProofJson>,
    largest_files: Vec<FileShareJson>,
}

#[derive(Serialize, JsonSchema)]
struct FileShareJson {
    path: String,
    bytes: u64,
}

impl OwnItemJson {
    fn new(item: &Item, lang: Lang) -> OwnItemJson {
        let description = lang.description(item);
        let (_, chore) = item.stored_action();
        OwnItemJson {
            id: item.id.clone(),
            tier: item.tier.into(),
            path: path_text(&item.path),
            rule: item.rule().into(),
            app: item.details.app.clone(),
            what: description.what,
            bytes: item.bytes,
            reclaimable_bytes: item.reclaimable_bytes,
            files: item.files,
            chore: chore.as_ref().map(ChoreJson::from),
            why: description.why,
            proof: item.details.proof.as_ref().map(ProofJson::from),
            largest_files: largest_files(item),
        }
    }
}

fn largest_files(item: &Item) -> Vec<FileShareJson> {
    let mut targets = Vec::from_iter(item.targets.iter().filter(|_| item.is_list()));
    targets.sort_by_key(|target| std::cmp::Reverse(target.bytes));
    let largest = targets.into_iter().take(FILES_SHOWN);
    largest
        .map(|target| FileShareJson {
            path: path_text(&target.path),
            bytes: target.bytes,
        })
        .collect()
}

/// Space that has to be freed in another way, and that way.
#[derive(Serialize, JsonSchema)]
struct ExplainedJson {
    id: String,
    what: String,
    paths: Vec<String>,
    bytes: Option<u64>,
    partial: bool,
    remedy: String,
    chore: Option<String>,
    source: Option<String>,
}

impl ExplainedJson {
    fn new(explained: &Explained, lang: Lang) -> ExplainedJson {
        let remedy = &explained.remedy;
        ExplainedJson {
            id: remedy.id.clone(),
            what: lang.pick(&remedy.what).into(),
            paths: path_texts(&explained.paths),
            bytes: explained.bytes,
            partial: explained.is_partial,
            remedy: lang.remedy(remedy),
            chore: CATALOG.for_remedy(&remedy.id).map(|chore| chore.id.clone()),
            source: remedy.source.clone(),
        }
    }
}

/// Where all the used space of one volume is.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct BreakdownJson {
    volume: String,
    total_bytes: u64,
    used_bytes: u64,
    free_bytes: u64,
    proposed_bytes: u64,
    folders: Vec<FolderShareJson>,
    rest_bytes: u64,
    deleted_but_open: Vec<ProcessShareJson>,
    unexplained_bytes: i64,
    unreadable: u64,
    unreadable_samples: Vec<String>,
    truncated: bool,
}

#[derive(Serialize, JsonSchema)]
struct FolderShareJson {
    path: String,
    bytes: u64,
}

#[derive(Serialize, JsonSchema)]
struct ProcessShareJson {
    process: ProcessJson,
    bytes: u64,
}

impl From<&VolumeBreakdown> for BreakdownJson {
    fn from(breakdown: &VolumeBreakdown) -> BreakdownJson {
        let folders = breakdown
            .folders
            .iter()
            .map(|(path, bytes)| FolderShareJson {
                path: path_text(path),
                bytes: *bytes,
            });
        let held = breakdown
            .held
            .iter()
            .map(|(process, bytes)| ProcessShareJson {
                process: process.into(),
                bytes: *bytes,
            });
        BreakdownJson {
            volume: path_text(&breakdown.volume),
            total_bytes: breakdown.total_bytes,
            used_bytes: breakdown.used_bytes,
            free_bytes: breakdown.free_bytes,
            proposed_bytes: breakdown.proposed_bytes,
            folders: folders.collect(),
            rest_bytes: breakdown.rest_bytes,
            deleted_but_open: held.collect(),
            unexplained_bytes: breakdown.unexplained_bytes,
            unreadable: breakdown.unreadable_count,
            unreadable_samples: path_texts(&breakdown.unreadable),
            truncated: breakdown.is_truncated,
        }
    }
}

/// Where the discovery looked, and what it could not see.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct CoverageJson {
    examined: Vec<String>,
    skipped: Vec<RefusalJson>,
    inaccessible: Vec<RefusalJson>,
    unavailable: Vec<String>,
    unseen_processes: bool,
}

impl CoverageJson {
    fn new(found: &Discovery, lang: Lang) -> CoverageJson {
        CoverageJson {
            examined: path_texts(&found.examined),
            skipped: RefusalJson::all(&found.skipped, lang),
            inaccessible: RefusalJson::all(&found.inaccessible, lang),
            unavailable: found.unavailable.clone(),
            unseen_processes: found.has_unseen_processes,
        }
    }
}
