//! `restore` and `purge`: the two ways in which a run's files leave the trash.

use std::path::PathBuf;

use cleanup_engine::model::Tier;
use cleanup_engine::run::{self, RunPart};
use cleanup_engine::{Environment, Error, SpelledPath};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ask_and_act;
use crate::output::{Output, Reply, RunOutput};
use crate::tools::arguments::{GivenPath, paths_or_ids};
use crate::tools::{Call, Effect, Tool};

#[derive(clap::Args, Deserialize, JsonSchema)]
pub struct RestoreArguments {
    session: String,
    #[arg(long, value_name = "ID|PATH")]
    items: Option<Vec<GivenPath>>,
    #[arg(long)]
    #[serde(default)]
    beside: bool,
}

#[derive(clap::Args, Deserialize, JsonSchema)]
pub struct PurgeArguments {
    session: String,
    #[arg(long, value_name = "TIER", value_delimiter = ',', ignore_case = true)]
    tiers: Option<Vec<TrashedTier>>,
    #[arg(long, value_name = "ID|PATH")]
    items: Option<Vec<GivenPath>>,
}

#[derive(Clone, Copy, clap::ValueEnum, Deserialize, JsonSchema)]
#[value(rename_all = "UPPER")]
enum TrashedTier {
    L1,
    L2,
    L3,
}

impl From<TrashedTier> for Tier {
    fn from(tier: TrashedTier) -> Tier {
        match tier {
            TrashedTier::L1 => Tier::L1,
            TrashedTier::L2 => Tier::L2,
            TrashedTier::L3 => Tier::L3,
        }
    }
}

/// The run after a restore or a purge. Unlike an apply, it leaves a model no next step.
#[derive(Serialize, JsonSchema)]
#[serde(transparent)]
pub struct UndoOutput(RunOutput);

impl Output for UndoOutput {}

impl Tool for RestoreArguments {
    const NAME: &str = "restore";
    const EFFECT: Effect = Effect::Restores;
    type Output = UndoOutput;

    fn run(self, call: &mut Call<'_>) -> Result<Reply<UndoOutput>, Error> {
        let part = part_named(call.environment, None, self.items)?;
        let mut arguments = command_line(Self::NAME, &self.session, &part);
        if self.beside {
            arguments.push("--beside".into());
        }

        let lang = call.lang;
        let reply = ask_and_act(call, Some(&arguments), |context, person| {
            run::restore(context, &lang, &self.session, &part, self.beside, person)
        })?;
        Ok(reply.map(UndoOutput))
    }
}

impl Tool for PurgeArguments {
    const NAME: &str = "purge";
    const EFFECT: Effect = Effect::Removes;
    type Output = UndoOutput;

    fn run(self, call: &mut Call<'_>) -> Result<Reply<UndoOutput>, Error> {
        let part = part_named(call.environment, self.tiers, self.items)?;
        let arguments = command_line(Self::NAME, &self.session, &part);

        let lang = call.lang;
        let reply = ask_and_act(call, Some(&arguments), |context, person| {
            run::purge(context, &lang, &self.session, &part, person)
        })?;
        Ok(reply.map(UndoOutput))
    }
}

/// The part of a run that the arguments name.
///
/// Naming neither tiers nor items selects the whole run. A list that is given but empty must not
/// do that, so it is an error.
fn part_named(
    environment: &Environment,
    tiers: Option<Vec<TrashedTier>>,
    items: Option<Vec<GivenPath>>,
) -> Result<RunPart, Error> {
    if tiers.as_ref().is_some_and(Vec::is_empty) || items.as_ref().is_some_and(Vec::is_empty) {
        return Err(Error::EmptySelection);
    }

    Ok(RunPart {
        tiers: tiers.into_iter().flatten().map(Tier::from).collect(),
        items: paths_or_ids(&items.unwrap_or_default(), environment)?,
    })
}

/// The arguments that make the same request on the command line.
fn command_line(command: &str, session: &str, part: &RunPart) -> Vec<PathBuf> {
    let mut words = vec![command.to_owned(), session.to_owned()];
    for tier in &part.tiers {
        words.push(format!("--tiers={tier:?}"));
    }
    for item in &part.items {
        words.push(format!("--items={}", item.as_given));
    }
    words
        .into_iter()
        .map(|word| SpelledPath::from(word).0)
        .collect()
}
