//! `discover`: what can be cleaned on this machine, by the rules.

mod brief;
mod lines;
mod output;

use std::time::Duration;

use cleanup_engine::Error;
use cleanup_engine::discover::{Search, discover};
use schemars::JsonSchema;
use serde::Deserialize;

use super::arguments::{GivenPath, Narrowing, absolute, exceptions};
use super::listing::access_hint;
use super::{Call, Effect, PathArguments, Tool};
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

        let privileged = found.items.iter().filter(|item| item.needs_privilege());
        let mut hints = Vec::new();
        hints.extend(privilege_hint(call.lang, call.environment, privileged));
        hints.extend(access_hint(call));

        let output = DiscoverOutput::new(call, &found, search.focus.is_only_looking, &hints);
        let brief = brief::discovery_brief(call, &found, Vec::new(), &hints);
        let mut lines = lines::discovery_lines(call.lang, &found);
        lines.extend(hints);
        let reply = Reply::done(output, lines).with_brief(brief);
        Ok(reply.partly_if(!found.inaccessible.is_empty()))
    }
}

impl DiscoverArguments {
    fn search(&self, call: &Call<'_>) -> Result<Search, Error> {
        let environment = call.environment;
        let goal = self.goal.as_deref();
        let mut search = Search::from_words(call.context(), &self.topics, goal)?;
        search.under = absolute(&self.paths, environment)?;
        search.exclude = exceptions(&self.narrowing.exclude, environment)?;
        search.older_than_days = self.narrowing.older_than_days;
        if let Some(path) = &self.volume {
            search.volume = Some(path.absolute(environment)?);
        }
        let timeout_ms = self.timeout_ms.or(call.timeout_ms);
        search.timeout = timeout_ms.map(Duration::from_millis);
        Ok(search)
    }
}
