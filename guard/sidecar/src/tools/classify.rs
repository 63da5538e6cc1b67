use cleanup_engine::Error;
use cleanup_engine::appraise::{Classification, classify};
use cleanup_engine::manifest::Tier;
use serde_json::{Value, json};

use super::arguments::{GivenPath, at_least_one};
use super::listing::tier_line;
use super::{Call, Effect, Reply, Tool};

#[derive(clap::Args, serde::Deserialize, schemars::JsonSchema)]
pub struct Classify {
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<GivenPath>,
}

impl Tool for Classify {
    const NAME: &str = "classify";
    const EFFECT: Effect = Effect::Reads;

    fn run(self, call: &mut Call<'_>) -> Result<Reply, Error> {
        let items = classify(
            call.context(),
            &at_least_one(&self.paths, call.environment)?,
        )?;
        let row = |item: &Classification| {
            let could_go = item.exists && item.tier != Tier::L0;
            json!({
                "id": call.ids.of_path(&item.path),
                "path": item.path,
                "tier": item.tier,
                "rule": item.rule,
                "why": item.description.why,
                "what": could_go.then_some(&item.description.what),
                "loss": could_go.then_some(&item.description.loss),
                "exists": item.exists,
                "bytes": item.measure.map(|it| it.size.bytes),
                "reclaimableBytes": item.measure.map(|it| it.reclaimable_bytes),
                "files": item.measure.map(|it| it.size.files),
            })
        };
        let line = |it: &Classification| {
            format!(
                "{} ({})",
                tier_line(it.tier, &it.path, &it.description.why),
                it.rule
            )
        };
        Ok(Reply::done(
            json!({ "items": items.iter().map(row).collect::<Value>() }),
            items.iter().map(line).collect(),
        ))
    }
}
