//! `watch`: for a timer. It plans a cleanup when a volume is low on space, and deletes nothing.

use std::path::PathBuf;

use cleanup_engine::Error;
use cleanup_engine::discover::{Search, discover};
use cleanup_engine::disk::{self, Space};
use cleanup_engine::manifest::Manifest;
use cleanup_engine::plan::{Request, Wish, plan};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::plan::{how_to_apply, manifest_reply};
use super::{Call, Effect, Tool};
use crate::Exit;
use crate::output::run_text::apply_command;
use crate::output::{Output, Reply, path_text};
use crate::words::{Lang, named, say, size};

/// A volume is low when less than this share of its bytes, or of its inodes, is free.
pub const DEFAULT_MIN_FREE_PERCENT: u8 = 10;

#[derive(clap::Args, Deserialize, JsonSchema)]
pub struct WatchArguments {
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=100))]
    min_free_percent: Option<u8>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WatchOutput {
    low: Vec<LowVolumeJson>,
    session: Option<String>,
    estimated_bytes: Option<u64>,
    apply_command: Option<String>,
}

impl Output for WatchOutput {}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct LowVolumeJson {
    volume: String,
    low_on: Vec<Shortage>,
    free_bytes: u64,
    total_bytes: u64,
}

impl From<&LowVolume> for LowVolumeJson {
    fn from(volume: &LowVolume) -> LowVolumeJson {
        LowVolumeJson {
            volume: path_text(&volume.mount),
            low_on: volume.shortages.clone(),
            free_bytes: volume.space.free_bytes,
            total_bytes: volume.space.total_bytes,
        }
    }
}

impl Tool for WatchArguments {
    const NAME: &str = "watch";
    const EFFECT: Effect = Effect::Records;
    const IS_FOR_MODELS: bool = false;
    type Output = WatchOutput;

    fn run(self, call: &mut Call<'_>) -> Result<Reply<WatchOutput>, Error> {
        // A broken configuration is reported now, and not only once a volume is low.
        call.environment.config()?;
        let percent = self.min_free_percent.unwrap_or(DEFAULT_MIN_FREE_PERCENT);
        let low = low_volumes(call, percent)?;
        let manifest = plan_suggested(call, &low)?;
        Ok(reply(call, &low, manifest.as_ref()))
    }
}

/// What a volume is running out of.
#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Shortage {
    Bytes,
    Inodes,
}

impl Shortage {
    pub fn of(space: &Space, min_free_percent: u8) -> Vec<Shortage> {
        let is_low = |free: u64, total: u64| {
            u128::from(free) * 100 < u128::from(total) * u128::from(min_free_percent)
        };
        // As `df` counts: what is set aside for root is neither used nor free.
        let usable_bytes = space.used_bytes.saturating_add(space.free_bytes);

        let mut shortages = Vec::new();
        if is_low(space.free_bytes, usable_bytes) {
            shortages.push(Shortage::Bytes);
        }
        if space
            .total_names
            .is_some_and(|total| is_low(space.room.names, total))
        {
            shortages.push(Shortage::Inodes);
        }
        shortages
    }

    pub fn words(self, lang: Lang) -> String {
        match self {
            Shortage::Bytes => say!(lang, "low-bytes"),
            Shortage::Inodes => say!(lang, "low-inodes"),
        }
    }
}

struct LowVolume {
    mount: PathBuf,
    space: Space,
    shortages: Vec<Shortage>,
}

fn low_volumes(call: &Call<'_>, min_free_percent: u8) -> Result<Vec<LowVolume>, Error> {
    let mut low = Vec::new();
    for volume in call.environment.volumes()? {
        if volume.is_remote || !volume.mount.is_dir() {
            continue;
        }
        let Some(space) = disk::space(&volume.mount) else {
            continue;
        };
        let shortages = Shortage::of(&space, min_free_percent);
        if !shortages.is_empty() {
            low.push(LowVolume {
                mount: volume.mount,
                space,
                shortages,
            });
        }
    }
    Ok(low)
}

/// Plans what discovery suggests on these volumes. It returns `None` if that comes to nothing.
fn plan_suggested(call: &Call<'_>, volumes: &[LowVolume]) -> Result<Option<Manifest>, Error> {
    let mut request = Request::default();
    for volume in volumes {
        let search = Search {
            volume: Some(call.environment.top_of(&volume.mount)),
            is_brief: true,
            ..Search::default()
        };
        let found = discover(call.context(), &search)?;
        request
            .wishes
            .extend(found.suggested_items().map(Wish::from));
    }
    if request.wishes.is_empty() {
        return Ok(None);
    }

    let manifest = plan(call.context(), &request)?;
    Ok((!manifest.items.is_empty()).then_some(manifest))
}

fn reply(call: &Call<'_>, low: &[LowVolume], manifest: Option<&Manifest>) -> Reply<WatchOutput> {
    let lang = call.lang;
    let output = WatchOutput {
        low: low.iter().map(LowVolumeJson::from).collect(),
        session: manifest.map(|manifest| manifest.session.clone()),
        estimated_bytes: manifest.map(|manifest| manifest.estimated_bytes),
        apply_command: manifest.map(|manifest| apply_command(call.environment, manifest)),
    };
    let lines = low.iter().map(|volume| low_line(lang, volume)).collect();
    let mut reply = Reply::done(output, lines);

    if let Some(manifest) = manifest {
        reply.exit = Exit::Prepared;
        reply.lines.extend(manifest_reply(call, manifest).lines);
        reply.lines.push(how_to_apply(call, manifest));
    } else if low.is_empty() {
        reply.lines.push(say!(lang, "watch-fine"));
    } else {
        reply.exit = Exit::Partly;
        reply.lines.push(say!(lang, "watch-nothing"));
    }
    reply
}

fn low_line(lang: Lang, volume: &LowVolume) -> String {
    let shortages = volume.shortages.iter().map(|shortage| shortage.words(lang));
    say!(
        lang,
        "watch-low",
        path = named(&volume.mount),
        lack = lang.list(shortages),
        free = size(volume.space.free_bytes)
    )
}
