//! A discovery as JSON.

use cleanup_engine::chores::CATALOG;
use cleanup_engine::discover::{Account, AppShare, Discovery, Explained, Goal};
use cleanup_engine::manifest::{Item, estimate};
use schemars::JsonSchema;
use serde::Serialize;

use crate::KNOWLEDGE;
use crate::output::{
    ChoreJson, ItemJson, NextStep, OmittedList, Output, ProcessJson, ProofJson, RefusalJson,
    TierJson, path_text, path_texts,
};
use crate::tools::{Call, Ids};
use crate::words::Lang;

/// How many of the apps that are not installed a model is shown. More would bury what was found.
const UNAVAILABLE_SHOWN: usize = 5;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DiscoverOutput {
    estimated_bytes: u64,
    goal: Option<GoalJson>,
    only_looking: bool,
    suggested: Option<SuggestionJson>,
    apps: Vec<AppShareJson>,
    items: Vec<ProposalJson>,
    own: Vec<OwnItemJson>,
    explained: Vec<ExplainedJson>,
    account: Option<AccountJson>,
    project_folders: Vec<String>,
    coverage: CoverageJson,
    hint: Option<String>,
}

impl DiscoverOutput {
    pub fn new(
        call: &Call<'_>,
        found: &Discovery,
        only_looking: bool,
        hints: &[String],
    ) -> DiscoverOutput {
        let lang = call.lang;
        DiscoverOutput {
            estimated_bytes: estimate(&found.items),
            goal: found.goal.as_ref().map(GoalJson::from),
            only_looking,
            suggested: SuggestionJson::new(found, call.ids),
            apps: found
                .apps
                .iter()
                .map(|app| AppShareJson::new(app, lang))
                .collect(),
            items: found.items.iter().map(ProposalJson::from).collect(),
            own: found.own.iter().map(OwnItemJson::from).collect(),
            explained: found
                .explained
                .iter()
                .map(|explained| ExplainedJson::new(explained, lang))
                .collect(),
            account: found.account.as_ref().map(AccountJson::from),
            project_folders: path_texts(&found.project_folders),
            coverage: found.into(),
            hint: (!hints.is_empty()).then(|| hints.join("\n")),
        }
    }
}

impl Output for DiscoverOutput {
    /// What was examined matters less than what was found.
    const LEAST_USEFUL: Option<&str> = Some("/coverage");

    fn next_step(&self) -> Option<NextStep> {
        if self.only_looking {
            return Some(NextStep::OnlyTell);
        }
        let id = self.suggested.as_ref()?.id.clone();
        Some(NextStep::Plan { id })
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
    fn new(found: &Discovery, ids: &Ids) -> Option<SuggestionJson> {
        let items: Vec<&Item> = found.suggested_items().collect();
        if items.is_empty() {
            return None;
        }
        Some(SuggestionJson {
            id: ids.of_all(&items),
            items: items.len(),
            bytes: estimate(items),
        })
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

impl From<&Item> for ProposalJson {
    fn from(item: &Item) -> ProposalJson {
        let source = match KNOWLEDGE.rule(&item.rule) {
            Some(rule) => rule.source.clone(),
            None => CATALOG.about(&item.rule).map(|about| about.source.clone()),
        };
        ProposalJson {
            item: item.into(),
            source,
        }
    }
}

/// Something of the person's own that takes space. It is pointed out, and never suggested.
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
}

impl From<&Item> for OwnItemJson {
    fn from(item: &Item) -> OwnItemJson {
        OwnItemJson {
            id: item.id.clone(),
            tier: item.tier.into(),
            path: path_text(&item.path),
            rule: item.rule.clone(),
            app: item.app.clone(),
            what: item.description.what.clone(),
            bytes: item.bytes,
            reclaimable_bytes: item.reclaimable_bytes,
            files: item.files,
            chore: item.chore.as_ref().map(ChoreJson::from),
            why: item.description.why.clone(),
            proof: item.proof.as_ref().map(ProofJson::from),
        }
    }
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
            chore: CATALOG.for_remedy(&remedy.id).map(|about| about.id.clone()),
            source: remedy.source.clone(),
        }
    }
}

/// Where all the used space of one volume is.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct AccountJson {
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

impl From<&Account> for AccountJson {
    fn from(account: &Account) -> AccountJson {
        let folders = account.folders.iter().map(|(path, bytes)| FolderShareJson {
            path: path_text(path),
            bytes: *bytes,
        });
        let held = account
            .held
            .iter()
            .map(|(process, bytes)| ProcessShareJson {
                process: process.into(),
                bytes: *bytes,
            });
        AccountJson {
            volume: path_text(&account.volume),
            total_bytes: account.total_bytes,
            used_bytes: account.used_bytes,
            free_bytes: account.free_bytes,
            proposed_bytes: account.proposed_bytes,
            folders: folders.collect(),
            rest_bytes: account.rest_bytes,
            deleted_but_open: held.collect(),
            unexplained_bytes: account.unexplained_bytes,
            unreadable: account.unreadable_count,
            unreadable_samples: path_texts(&account.unreadable),
            truncated: account.is_truncated,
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

impl From<&Discovery> for CoverageJson {
    fn from(found: &Discovery) -> CoverageJson {
        CoverageJson {
            examined: path_texts(&found.examined),
            skipped: found.skipped.iter().map(RefusalJson::from).collect(),
            inaccessible: found.inaccessible.iter().map(RefusalJson::from).collect(),
            unavailable: found.unavailable.clone(),
            unseen_processes: found.has_unseen_processes,
        }
    }
}
