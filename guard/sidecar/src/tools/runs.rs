//! The tools that act on one run.

use std::cmp::Reverse;
use std::path::PathBuf;

use cleanup_engine::audit::{Record, Session};
use cleanup_engine::manifest::Tier;
use cleanup_engine::run::{self, Person, Selection};
use cleanup_engine::{Context, Environment, Error, SpelledPath};
use serde_json::json;

use super::arguments::GivenPath;
use super::listing::section;
use super::run_reply::{diagnostic, reply};
use super::{Call, Effect, Reply, Tool};
use crate::Exit;
use crate::words::{Lang, named, say};

#[derive(clap::Args, serde::Deserialize, schemars::JsonSchema)]
pub struct Apply {
    pub session: String,
}

#[derive(clap::Args, serde::Deserialize, schemars::JsonSchema)]
pub struct Restore {
    session: String,
    #[arg(long, value_name = "ID|PATH")]
    items: Option<Vec<GivenPath>>,
    #[arg(long)]
    #[serde(default)]
    beside: bool,
}

#[derive(clap::Args, serde::Deserialize, schemars::JsonSchema)]
pub struct Purge {
    session: String,
    #[arg(long, value_name = "TIER", value_delimiter = ',', ignore_case = true)]
    tiers: Option<Vec<TrashedTier>>,
    #[arg(long, value_name = "ID|PATH")]
    items: Option<Vec<GivenPath>>,
}

#[derive(Clone, Copy, clap::ValueEnum, serde::Deserialize, schemars::JsonSchema)]
#[value(rename_all = "UPPER")]
enum TrashedTier {
    L1,
    L2,
    L3,
}

#[derive(clap::Args, serde::Deserialize, schemars::JsonSchema)]
pub struct Report {
    session: String,
    #[arg(long)]
    #[serde(default)]
    files: bool,
    // On the command line only: a model writes nowhere.
    #[arg(long, value_name = "DIR")]
    #[serde(skip)]
    export: Option<GivenPath>,
}

impl Tool for Apply {
    const NAME: &str = "apply";
    const EFFECT: Effect = Effect::Removes;
    type Output = serde_json::Value;

    fn run(self, call: &mut Call<'_>) -> Result<Reply, Error> {
        asking(call, None, |context, person| {
            run::apply(context, &self.session, person)
        })
    }
}

impl Tool for Restore {
    const NAME: &str = "restore";
    const EFFECT: Effect = Effect::Restores;
    type Output = serde_json::Value;

    fn run(self, call: &mut Call<'_>) -> Result<Reply, Error> {
        let selection = selection(call.environment, None, self.items)?;
        let mut command = command_for(Self::NAME, &self.session, &selection);
        command.extend(self.beside.then(|| "--beside".into()));
        asking(call, Some(command), |context, person| {
            run::restore(context, &self.session, &selection, self.beside, person)
        })
    }
}

impl Tool for Purge {
    const NAME: &str = "purge";
    const EFFECT: Effect = Effect::Removes;
    type Output = serde_json::Value;

    fn run(self, call: &mut Call<'_>) -> Result<Reply, Error> {
        let selection = selection(call.environment, self.tiers, self.items)?;
        let command = command_for(Self::NAME, &self.session, &selection);
        asking(call, Some(command), |context, person| {
            run::purge(context, &self.session, &selection, person)
        })
    }
}

impl Tool for Report {
    const NAME: &str = "report";
    const EFFECT: Effect = Effect::Reads;
    type Output = serde_json::Value;

    fn run(self, call: &mut Call<'_>) -> Result<Reply, Error> {
        let session = Session::open(call.environment, &self.session)?;
        let report = run::Report::of_run(session.read()?, None);
        let mut reply = reply(call, &report, None);
        if self.files {
            add_files(call.lang, &report.record, &mut reply);
        }
        if let Some(destination) = self.export {
            let copy = session.export(&destination.absolute(call.environment)?)?;
            reply
                .lines
                .push(say!(call.lang, "report-exported", path = named(&copy)));
            reply.output.get_or_insert_default()["exportedTo"] = json!(SpelledPath(copy));
        }
        Ok(Reply {
            exit: Exit::Done,
            ..reply
        })
    }
}

fn add_files(lang: Lang, record: &Record, reply: &mut Reply) {
    let mut files: Vec<_> = record
        .keys()
        .filter_map(|key| Some((record.target(key)?, record.outcome_of(key).fate)))
        .collect();
    files.sort_by_key(|(target, _)| Reverse((target.reclaimable_bytes, target.bytes)));
    let lines = files
        .iter()
        .map(|(target, fate)| format!("  {}  {}", lang.file_line(target), lang.fate(*fate)));
    reply
        .lines
        .extend(section(say!(lang, "report-files"), lines));
    let rows = files.iter().map(
        |(target, fate)| json!({ "path": target.path, "bytes": target.bytes, "result": fate }),
    );
    reply.output.get_or_insert_default()["files"] = rows.collect();
}

/// Naming neither tiers nor items selects the whole run. A list that is given and empty must not.
fn selection(
    environment: &Environment,
    tiers: Option<Vec<TrashedTier>>,
    items: Option<Vec<GivenPath>>,
) -> Result<Selection, Error> {
    if tiers.as_ref().is_some_and(Vec::is_empty) || items.as_ref().is_some_and(Vec::is_empty) {
        return Err(Error::EmptySelection);
    }
    let tiers = tiers.unwrap_or_default();
    let items = items.unwrap_or_default();
    let tier = |tier| match tier {
        TrashedTier::L1 => Tier::L1,
        TrashedTier::L2 => Tier::L2,
        TrashedTier::L3 => Tier::L3,
    };
    let item = |given: GivenPath| Ok((given.text(), given.absolute(environment)?));
    let items = items.into_iter().map(item).collect::<Result<_, Error>>()?;
    Ok(Selection {
        tiers: tiers.into_iter().map(tier).collect(),
        items,
    })
}

fn command_for(verb: &str, session: &str, selection: &Selection) -> Vec<PathBuf> {
    let tiers = selection
        .tiers
        .iter()
        .map(|tier| format!("--tiers={tier:?}"));
    let items = selection
        .items
        .iter()
        .map(|(given, _)| format!("--items={given}"));
    [verb.into(), session.into()]
        .into_iter()
        .chain(tiers)
        .chain(items)
        .map(|word| SpelledPath::from(word).0)
        .collect()
}

/// `undo` is the same request on the command line, for a person who cannot be asked here. `None` is an apply.
fn asking(
    call: &mut Call<'_>,
    undo: Option<Vec<PathBuf>>,
    act: impl FnOnce(Context<'_>, Option<&mut dyn Person>) -> Result<run::Report, Error>,
) -> Result<Reply, Error> {
    let mut person = call.person.take();
    let report = act(
        call.context(),
        person
            .as_mut()
            .map(|person| &mut **person as &mut dyn Person),
    )?;
    let diagnostic = report
        .notice
        .map(|notice| diagnostic(call, &report.record.manifest, notice, undo));
    Ok(reply(call, &report, diagnostic))
}
