//! `discover`: what can be cleaned on this machine, by the rules.

mod lines;
mod output;

use std::time::Duration;

use cleanup_engine::Error;
use cleanup_engine::discover::{Search, discover};
use cleanup_engine::rules::{Focus, size_in};
use schemars::JsonSchema;
use serde::Deserialize;

use super::arguments::{GivenPath, Narrowing, absolute, exceptions};
use super::listing::access_hint;
use super::{Call, Effect, PathArguments, Tool};
use crate::KNOWLEDGE;
use crate::output::Reply;
use crate::words::privilege_hint;
pub use lines::context_lines;
use output::DiscoverOutput;

#[derive(clap::Args, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DiscoverArguments {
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

impl Tool for DiscoverArguments {
    const NAME: &str = "discover";
    const EFFECT: Effect = Effect::Reads;
    type Output = DiscoverOutput;

    fn path_arguments(&mut self) -> Option<PathArguments<'_>> {
        Some(PathArguments {
            flag: "exclude",
            kept: &mut self.narrowing.exclude,
            paths: &mut self.paths,
            searches: Vec::new(),
        })
    }

    fn run(self, call: &mut Call<'_>) -> Result<Reply<DiscoverOutput>, Error> {
        let search = self.search(call)?;
        let found = discover(call.context(), &search)?;
        call.ids.remember(&found.items);
        call.ids.remember(&found.own);

        let privileged = found.items.iter().filter(|item| item.needs_privilege);
        let mut hints = Vec::new();
        hints.extend(privilege_hint(call.lang, call.environment, privileged));
        hints.extend(access_hint(call));

        let output = DiscoverOutput::new(call, &found, search.focus.is_only_looking, &hints);
        let mut lines = lines::discovery_lines(call.lang, &found);
        lines.extend(hints);
        Ok(Reply::done(output, lines).partly_if(!found.inaccessible.is_empty()))
    }
}

impl DiscoverArguments {
    fn search(&self, call: &Call<'_>) -> Result<Search, Error> {
        let environment = call.environment;
        let mut focus = Focus::default();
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
            for part in topic.split(|character| is_list && character == ',') {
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
