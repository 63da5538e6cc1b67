//! `plan`: freezes a choice of paths and ids into a manifest. It removes nothing.

use std::collections::BTreeMap;
use std::path::PathBuf;

use cleanup_engine::Error;
use cleanup_engine::audit::Session;
use cleanup_engine::chores::{CONTAINERS, Source, TRASH, worktrees_under};
use cleanup_engine::copies::Copies;
use cleanup_engine::discover::{Search, discover};
use cleanup_engine::manifest::Manifest;
use cleanup_engine::measure::dupes::all_groups;
use cleanup_engine::plan::{Request, Wish, plan};
use cleanup_engine::rules::Focus;
use cleanup_engine::sandbox::codes;
use schemars::JsonSchema;
use serde::Deserialize;

use super::arguments::{GivenPath, absolute};
use super::ids::{Equals, Meaning};
use super::listing::{item_lines, refusal_lines};
use super::{Call, Effect, PathArguments, Tool};
use crate::Exit;
use crate::output::run_text::apply_command;
use crate::output::{ManifestOutput, Reply};
use crate::words::{Diagnostic, Lang, privilege_hint, say};

/// How many refusals the error about an empty manifest quotes.
const REASONS_SHOWN: usize = 3;

#[derive(clap::Args, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlanArguments {
    #[arg(value_name = "PATH", required_unless_present_any = ["ids", "dupes", "worktrees", "retry"])]
    #[serde(default)]
    paths: Vec<GivenPath>,
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    #[serde(default)]
    ids: Vec<String>,
    #[arg(long, value_name = "PATH")]
    #[serde(default)]
    except: Vec<GivenPath>,
    #[arg(long, value_name = "DIR")]
    #[serde(default)]
    dupes: Vec<GivenPath>,
    #[arg(long, value_name = "DIR")]
    #[serde(default)]
    worktrees: Vec<GivenPath>,
    #[arg(long, value_name = "SESSION")]
    retry: Option<String>,
    #[arg(long, value_name = "N")]
    older_than_days: Option<u32>,
    // The command line goes on to `apply` by itself.
    #[arg(long)]
    #[serde(skip)]
    pub apply: bool,
}

impl Tool for PlanArguments {
    const NAME: &str = "plan";
    const EFFECT: Effect = Effect::Records;
    type Output = ManifestOutput;

    fn path_arguments(&mut self) -> Option<PathArguments<'_>> {
        let searches = vec![
            ("dupes", &mut self.dupes),
            ("worktrees", &mut self.worktrees),
        ];
        Some(PathArguments {
            flag: "except",
            kept: &mut self.except,
            paths: &mut self.paths,
            searches,
        })
    }

    fn run(self, call: &mut Call<'_>) -> Result<Reply<ManifestOutput>, Error> {
        if self.names_nothing() {
            return Err(Error::EmptyPath);
        }
        let manifest = plan(call.context(), &self.request(call)?)?;
        let mut reply = manifest_reply(call, &manifest);
        if !manifest.items.is_empty() && !self.apply {
            reply.lines.push(how_to_apply(call, &manifest));
        }
        Ok(reply)
    }
}

impl PlanArguments {
    fn names_nothing(&self) -> bool {
        self.paths.is_empty()
            && self.ids.is_empty()
            && self.dupes.is_empty()
            && self.worktrees.is_empty()
            && self.retry.is_none()
    }

    fn request(&self, call: &Call<'_>) -> Result<Request, Error> {
        let wishes = absolute(&self.paths, call.environment)?
            .into_iter()
            .map(Wish::from)
            .collect();
        let mut request = Request {
            wishes,
            older_than_days: self.older_than_days,
            ..Request::default()
        };
        let groups = equal_files(call, &absolute(&self.dupes, call.environment)?)?;
        if self.ids.is_empty() {
            let in_bulk = |files: Equals| Copies {
                files: files.to_vec(),
                extras: None,
                is_bulk: true,
            };
            request.copies.extend(groups.into_iter().map(in_bulk));
        }
        for folder in absolute(&self.worktrees, call.environment)? {
            let found = worktrees_under(
                call.context(),
                &cleanup_engine::disk::with_links_followed(&folder),
                &[],
            )?;
            request.wishes.extend(found.into_iter().map(Wish::from));
        }
        // Any other id from another process can only be one that discovery gives, and it gives the
        // same again.
        let by_name = |id: &str| {
            Some(Meaning::Places(vec![
                Source::named(id, &call.environment.folders.home)?.into(),
            ]))
        };
        let meaning = |id: &str| by_name(id).or_else(|| call.ids.meaning(id));
        let mut ages = vec![self.older_than_days, None];
        ages.dedup();
        let topics = [Vec::new(), vec![CONTAINERS.into(), TRASH.into()]];
        for (older_than_days, wanted) in ages
            .into_iter()
            .flat_map(|age| topics.clone().map(|wanted| (age, wanted)))
        {
            if self.ids.iter().any(|id| meaning(id).is_none()) {
                let focus = Focus {
                    wanted,
                    ..Focus::default()
                };
                let search = Search {
                    focus,
                    older_than_days,
                    is_brief: true,
                    ..Search::default()
                };
                let found = discover(call.context(), &search)?;
                call.ids
                    .of_all(&found.suggested_items().collect::<Vec<_>>());
                call.ids.remember(&[found.items, found.own].concat());
            }
        }
        let mut chosen: BTreeMap<Equals, Vec<PathBuf>> = BTreeMap::new();
        for id in &self.ids {
            match meaning(id).ok_or_else(|| Error::UnknownId(id.clone()))? {
                Meaning::Places(wishes) => request.wishes.extend(wishes),
                Meaning::Copy(files, file) => chosen.entry(files).or_default().push(file),
                Meaning::Group(files) => chosen
                    .entry(files.clone())
                    .or_default()
                    .extend(files.iter().cloned()),
            }
        }
        let by_choice = |(files, extras): (Equals, _)| Copies {
            files: files.to_vec(),
            extras: Some(extras),
            is_bulk: false,
        };
        request.copies.extend(chosen.into_iter().map(by_choice));

        for given in &self.except {
            match call.ids.meaning(&given.text()) {
                Some(Meaning::Places(wishes)) => {
                    wishes.into_iter().for_each(|wish| match wish.chore {
                        Some((_, Some(id))) => request.except_ids.push(id),
                        Some((_, None)) | None => request.except.push(wish.path),
                    })
                }
                Some(Meaning::Copy(_, path)) => request.except.push(path),
                Some(Meaning::Group(files)) => request.except.extend(files.iter().cloned()),
                None => request.except.push(given.absolute(call.environment)?),
            }
        }
        if let Some(session) = &self.retry {
            request.retry(&Session::open(call.environment, session)?.read()?);
        }
        Ok(request)
    }
}

/// Every group under `roots`, with its ids made known.
fn equal_files(call: &Call<'_>, roots: &[PathBuf]) -> Result<Vec<Equals>, Error> {
    if roots.is_empty() {
        return Ok(Vec::new());
    }
    let found = all_groups(call.context(), roots)?;
    if found.gaps.cut.is_some() {
        return Err(Error::Interrupted);
    }
    let mut groups = Vec::new();
    for group in found.groups {
        let files: Equals = group.paths.into();
        call.ids.of_group(&hex::encode(group.sha256), &files);
        groups.push(files);
    }
    Ok(groups)
}

/// The line that tells a person how to apply `manifest`.
pub fn how_to_apply(call: &Call<'_>, manifest: &Manifest) -> String {
    let command = apply_command(call.environment, manifest);
    say!(call.lang, "plan-next", command = command)
}

/// Presents a manifest. An empty one counts as a failure, and still lists what was refused.
pub fn manifest_reply(call: &Call<'_>, manifest: &Manifest) -> Reply<ManifestOutput> {
    let mut lines = item_lines(call.lang, &manifest.items);
    lines.extend(refusal_lines(call.lang, &manifest.refused));
    let mut reply = Reply::done(manifest.into(), lines);

    if manifest.items.is_empty() {
        reply.exit = Exit::Nothing;
        reply.diagnostic = Some(nothing_planned(call.lang, manifest));
        return reply;
    }

    reply.lines.extend(total_lines(call, manifest));
    let is_short = manifest
        .refused
        .iter()
        .any(|refusal| refusal.rule != codes::EXCEPTED);
    reply.partly_if(is_short)
}

fn nothing_planned(lang: Lang, manifest: &Manifest) -> Diagnostic {
    let refusals = manifest.refused.iter().take(REASONS_SHOWN);
    let reasons = lang.list(refusals.map(|refusal| refusal.why.clone()));
    say!(lang, "error-nothing-planned", reasons = reasons).into()
}

fn total_lines(call: &Call<'_>, manifest: &Manifest) -> Vec<String> {
    let lang = call.lang;
    let total = say!(
        lang,
        "plan-total",
        session = &manifest.session,
        count = manifest.items.len(),
        size = lang.size_of(&manifest.items)
    );
    let mut lines = vec![String::new(), total];
    if manifest.held_in_memory {
        lines.push(say!(lang, "plan-in-memory"));
    }
    let privileged = manifest.items.iter().filter(|item| item.needs_privilege);
    lines.extend(privilege_hint(lang, call.environment, privileged));
    lines
}
