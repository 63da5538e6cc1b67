use std::time::Duration;

use cleanup_engine::chores::CATALOG;
use cleanup_engine::discover::{Account, AppShare, Discovery, Explained, Search, discover};
use cleanup_engine::manifest::{Item, estimate};
use cleanup_engine::rules::{Focus, size_in};
use cleanup_engine::{Error, SpelledPath, inert};
use serde_json::{Value, json};

use super::arguments::{GivenPath, Narrowing, absolute, exceptions};
use super::findings::context_lines;
use super::listing::{access_hint, gauge, item_lines, refusal_lines, section};
use super::{Call, Effect, PathArguments, Reply, Tool};
use crate::KNOWLEDGE;
use crate::words::{Lang, privilege_hint, say, size};

#[derive(clap::Args, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Discover {
    #[arg(value_name = "PATH")]
    #[serde(default)]
    paths: Vec<GivenPath>,
    #[arg(long, value_name = "TOPIC")]
    #[serde(default)]
    topics: Vec<String>,
    #[arg(long, value_name = "SIZE")]
    goal: Option<String>,
    #[arg(long, value_name = "PATH")]
    volume: Option<GivenPath>,
    #[arg(long, value_name = "N")]
    timeout_ms: Option<u64>,
    #[command(flatten)]
    #[serde(flatten)]
    narrowing: Narrowing,
}

impl Tool for Discover {
    const NAME: &str = "discover";
    const EFFECT: Effect = Effect::Reads;
    type Output = serde_json::Value;

    fn path_arguments(&mut self) -> Option<PathArguments<'_>> {
        Some(PathArguments {
            flag: "exclude",
            kept: &mut self.narrowing.exclude,
            paths: &mut self.paths,
            searches: Vec::new(),
        })
    }

    fn run(self, call: &mut Call<'_>) -> Result<Reply, Error> {
        let (environment, lang) = (call.environment, call.lang);
        let search = self.search(call)?;
        let found = discover(call.context(), &search)?;
        call.ids.remember(&found.items);
        call.ids.remember(&found.own);

        let total = estimate(&found.items);
        let hint = privilege_hint(
            lang,
            environment,
            found.items.iter().filter(|it| it.needs_privilege),
        );
        let hints: Vec<String> = hint.into_iter().chain(access_hint(call)).collect();
        let app = |app: &AppShare| json!({ "app": app.id, "name": lang.pick(&app.name), "bytes": app.bytes, "items": app.items });
        let json = json!({
            "estimatedBytes": total,
            "goal": found.goal.as_ref().map(|goal| json!({ "bytes": goal.bytes, "isReachable": goal.short_by == 0, "shortByBytes": goal.short_by })),
            "onlyLooking": search.focus.is_only_looking,
            "suggested": suggestion(call, &found),
            "apps": found.apps.iter().map(app).collect::<Value>(),
            "items": found.items.iter().map(with_source).collect::<Value>(),
            "own": found.own.iter().map(without_files).collect::<Value>(),
            "explained": found.explained.iter().map(|it| explained_json(lang, it)).collect::<Value>(),
            "account": found.account.as_ref().map(account_json),
            "projectFolders": texts(&found.project_folders),
            "coverage": {
                "examined": texts(&found.examined),
                "skipped": found.skipped,
                "inaccessible": found.inaccessible,
                "unavailable": found.unavailable,
                "unseenProcesses": found.has_unseen_processes,
            },
            "hint": (!hints.is_empty()).then(|| hints.join("\n")),
        });
        let largest = found.apps.first().map_or(0, |app| app.bytes);
        let by_app = found.apps.iter().map(|app| {
            format!(
                "{} {}",
                gauge(app.bytes, largest),
                inert(lang.pick(&app.name))
            )
        });
        let mut lines = item_lines(lang, &found.items);
        lines.extend(refusal_lines(
            lang,
            &[&found.skipped[..], &found.inaccessible].concat(),
        ));
        lines.extend(section(say!(lang, "discover-apps"), by_app));
        lines.extend(context_lines(lang, &found));
        let (count, places) = (found.items.len(), found.examined.len());
        lines.extend([
            String::new(),
            say!(
                lang,
                "discover-total",
                count = count,
                size = size(total),
                places = places
            ),
        ]);
        lines.extend(hints);
        Ok(Reply::done(json, lines).partly_if(!found.inaccessible.is_empty()))
    }
}

impl Discover {
    fn search(&self, call: &Call<'_>) -> Result<Search, Error> {
        let (environment, mut focus) = (call.environment, Focus::default());
        if let Some(goal) = &self.goal {
            focus.goal_bytes = Some(
                goal.parse()
                    .ok()
                    .or(size_in(&goal.to_lowercase()))
                    .ok_or(Error::BadSize(goal.clone()))?,
            );
        }
        let knowledge = KNOWLEDGE.with_own_rules(environment)?;
        for topic in &self.topics {
            // In a bare list, a mistyped name must not pass unnoticed.
            let is_list = !topic.contains(' ') && topic.is_ascii();
            for part in topic.split(|it| is_list && it == ',') {
                focus.extend(Focus::understand(part, &knowledge)?);
            }
        }
        let older_than_days = self.narrowing.older_than_days.max(focus.older_than_days);
        Ok(Search {
            under: absolute(&self.paths, environment)?,
            exclude: exceptions(&self.narrowing.exclude, environment)?,
            older_than_days,
            volume: self
                .volume
                .as_ref()
                .map(|path| path.absolute(environment))
                .transpose()?,
            timeout: self
                .timeout_ms
                .or(call.timeout_ms)
                .map(Duration::from_millis),
            is_brief: false,
            focus,
        })
    }
}

fn texts(paths: &[std::path::PathBuf]) -> Value {
    crate::output::path_texts(paths).into()
}

/// One id for all of it, since a long result is cut.
fn suggestion(call: &Call<'_>, found: &Discovery) -> Option<Value> {
    let items: Vec<&Item> = found.suggested_items().collect();
    let (count, bytes) = (items.len(), estimate(items.iter().copied()));
    (count > 0).then(|| json!({ "id": call.ids.of_all(&items), "items": count, "bytes": bytes }))
}

/// The item, with the page that backs its rule.
fn with_source(item: &Item) -> Value {
    let mut row = json!(item);
    row["source"] = match KNOWLEDGE.rule(&item.rule) {
        Some(rule) => json!(rule.source),
        None => json!(CATALOG.about(&item.rule).map(|about| &about.source)),
    };
    row
}

fn without_files(item: &Item) -> Value {
    let Item {
        id,
        tier,
        path,
        rule,
        app,
        bytes,
        reclaimable_bytes,
        files,
        description,
        ..
    } = item;
    json!({
        "id": id, "tier": tier, "path": path, "rule": rule, "app": app, "what": description.what,
        "bytes": bytes, "reclaimableBytes": reclaimable_bytes, "files": files, "chore": item.chore,
        "why": description.why, "proof": item.proof,
    })
}

fn explained_json(
    lang: Lang,
    Explained {
        remedy,
        paths,
        bytes,
        is_partial,
    }: &Explained,
) -> Value {
    json!({
        "id": remedy.id, "what": lang.pick(&remedy.what), "paths": texts(paths), "bytes": bytes, "partial": is_partial,
        "remedy": lang.remedy(remedy), "chore": CATALOG.for_remedy(&remedy.id).map(|about| &about.id), "source": remedy.source,
    })
}

fn account_json(account: &Account) -> Value {
    json!({
        "volume": SpelledPath::text_of(&account.volume),
        "totalBytes": account.total_bytes,
        "usedBytes": account.used_bytes,
        "freeBytes": account.free_bytes,
        "proposedBytes": account.proposed_bytes,
        "folders": account.folders.iter().map(|(path, bytes)| json!({ "path": SpelledPath::text_of(path), "bytes": bytes })).collect::<Value>(),
        "restBytes": account.rest_bytes,
        "deletedButOpen": account.held.iter().map(|(process, bytes)| json!({ "process": process, "bytes": bytes })).collect::<Value>(),
        "unexplainedBytes": account.unexplained_bytes,
        "unreadable": account.unreadable_count,
        "unreadableSamples": texts(&account.unreadable),
        "truncated": account.is_truncated,
    })
}
