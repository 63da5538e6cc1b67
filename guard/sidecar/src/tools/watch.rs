//! For a timer: a manifest when a volume is low, and nothing otherwise. It deletes nothing.

use cleanup_engine::discover::{Search, discover};
use cleanup_engine::disk::{self, Space};
use cleanup_engine::plan::{Request, Wish, plan};
use cleanup_engine::{Error, SpelledPath};
use serde_json::json;

use super::plan::{apply_command, manifest_reply, next_step};
use super::{Call, Effect, Reply, Tool};
use crate::Exit;
use crate::words::{Lang, named, say, size};

pub const USUAL_PERCENT: u8 = 10;

#[derive(Clone, Copy, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Lack {
    Bytes,
    Inodes,
}

impl Lack {
    pub fn of(space: &Space, percent: u8) -> Vec<Lack> {
        let is_low = |free: u64, total: u64| {
            u128::from(free) * 100 < u128::from(total) * u128::from(percent)
        };
        // As `df` counts: what is set aside for root is neither used nor free.
        let bytes = is_low(
            space.free_bytes,
            space.used_bytes.saturating_add(space.free_bytes),
        )
        .then_some(Lack::Bytes);
        let inodes = space
            .total_names
            .filter(|total| is_low(space.room.names, *total))
            .map(|_| Lack::Inodes);
        bytes.into_iter().chain(inodes).collect()
    }

    pub fn words(self, lang: Lang) -> String {
        match self {
            Lack::Bytes => say!(lang, "low-bytes"),
            Lack::Inodes => say!(lang, "low-inodes"),
        }
    }
}

#[derive(clap::Args, serde::Deserialize, schemars::JsonSchema)]
pub struct Watch {
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=100))]
    min_free_percent: Option<u8>,
}

impl Tool for Watch {
    const NAME: &str = "watch";
    const EFFECT: Effect = Effect::Records;
    const IS_FOR_MODELS: bool = false;
    type Output = serde_json::Value;

    fn run(self, call: &mut Call<'_>) -> Result<Reply, Error> {
        let (environment, lang) = (call.environment, call.lang);
        environment.config()?;
        let (mut low, mut lines, mut wishes) = (Vec::new(), Vec::new(), Vec::new());
        for mount in environment
            .volumes()?
            .into_iter()
            .filter(|it| !it.is_remote && it.mount.is_dir())
            .map(|it| it.mount)
        {
            let Some(space) = disk::space(&mount) else {
                continue;
            };
            let lacks = Lack::of(&space, self.min_free_percent.unwrap_or(USUAL_PERCENT));
            if lacks.is_empty() {
                continue;
            }
            let search = Search {
                volume: Some(environment.top_of(&mount)),
                is_brief: true,
                ..Search::default()
            };
            wishes.extend(
                discover(call.context(), &search)?
                    .suggested_items()
                    .map(Wish::from),
            );
            let words = lang.list(lacks.iter().map(|lack| lack.words(lang)));
            lines.push(say!(
                lang,
                "watch-low",
                path = named(&mount),
                lack = words,
                free = size(space.free_bytes)
            ));
            low.push(json!({ "volume": SpelledPath(mount), "lowOn": lacks, "freeBytes": space.free_bytes, "totalBytes": space.total_bytes }));
        }

        let planned = (!wishes.is_empty()).then(|| {
            plan(
                call.context(),
                &Request {
                    wishes,
                    ..Request::default()
                },
            )
        });
        let manifest = planned
            .transpose()?
            .filter(|manifest| !manifest.items.is_empty());
        let (exit, more) = match &manifest {
            Some(it) => (
                Exit::Prepared,
                [manifest_reply(call, it).lines, vec![next_step(call, it)]].concat(),
            ),
            None if low.is_empty() => (Exit::Done, vec![say!(lang, "watch-fine")]),
            None => (Exit::Partly, vec![say!(lang, "watch-nothing")]),
        };
        let json = json!({
            "low": low,
            "session": manifest.as_ref().map(|it| &it.session),
            "estimatedBytes": manifest.as_ref().map(|it| it.estimated_bytes),
            "applyCommand": manifest.as_ref().map(|it| apply_command(call, it)),
        });
        Ok(Reply {
            exit,
            ..Reply::done(json, [lines, more].concat())
        })
    }
}
