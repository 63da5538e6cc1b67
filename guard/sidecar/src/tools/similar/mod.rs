//! Look-alike photos and documents. It asks before it reads, and only recommends.

mod view;

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::Instant;

use cleanup_engine::measure::similar::{self, Findings, Folders};
use cleanup_engine::{Error, SpelledPath};
use serde_json::json;

use super::arguments::{GivenPath, at_least_one, exceptions};
use super::{Call, Effect, PathArguments, Reply, Tool};
use crate::Exit;
use crate::words::{Diagnostic, named, own_command, say};
use view::{View, extra_bytes};

#[derive(clap::Args, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Similar {
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<GivenPath>,
    #[arg(long, value_name = "PATH")]
    #[serde(default)]
    exclude: Vec<GivenPath>,
    #[arg(long, value_name = "N")]
    top_groups: Option<usize>,
    #[arg(long, value_name = "N")]
    timeout_ms: Option<u64>,
}

impl Tool for Similar {
    const NAME: &str = "similar";
    const EFFECT: Effect = Effect::Reads;
    type Output = serde_json::Value;

    fn path_arguments(&mut self) -> Option<PathArguments<'_>> {
        Some(PathArguments {
            flag: "exclude",
            kept: &mut self.exclude,
            paths: &mut self.paths,
            searches: Vec::new(),
        })
    }

    fn run(self, call: &mut Call<'_>) -> Result<Reply, Error> {
        let (lang, folders) = (
            call.lang,
            Folders::at(&at_least_one(&self.paths, call.environment)?)?,
        );
        let (roots, exclude) = (
            folders.paths().to_vec(),
            exceptions(&self.exclude, call.environment)?,
        );
        let question = |paths: &[PathBuf]| {
            say!(
                lang,
                "similar-question",
                folders = lang.list(paths.iter().map(|it| named(it)))
            )
        };
        let answer = call
            .person
            .as_mut()
            .map(|person| folders.ask(&mut **person, question));

        let started = Instant::now();
        let (state, mut found, diagnostic) = match answer {
            Some(Some(consent)) => {
                let timeout_ms = self.timeout_ms.or(call.timeout_ms);
                (
                    "compared",
                    similar::find(call.context(), consent, &exclude, timeout_ms)?,
                    None,
                )
            }
            Some(None) => {
                let diagnostic = Diagnostic::new(
                    say!(lang, "similar-declined"),
                    say!(lang, "similar-hint-declined"),
                );
                ("declined", Findings::default(), Some(diagnostic))
            }
            None => (
                "unasked",
                Findings::default(),
                Some(no_channel(call, &roots, &exclude)),
            ),
        };
        found
            .groups
            .sort_by_key(|group| Reverse(extra_bytes(&found.files, group)));
        let view = View {
            call,
            found: &found,
            top: self.top_groups.unwrap_or(20),
        };

        let mut json = view.json();
        json["state"] = json!(state);
        json["message"] = json!(diagnostic.as_ref().map(|diagnostic| diagnostic.text(lang)));
        json["roots"] = roots
            .iter()
            .map(|root| SpelledPath::text_of(root))
            .collect();
        json["elapsedMs"] = json!(started.elapsed().as_millis() as u64);
        Ok(match diagnostic {
            Some(_) => Reply {
                exit: Exit::Nothing,
                diagnostic,
                ..Reply::done(json, Vec::new())
            },
            None => Reply::done(json, view.lines())
                .partly_if(found.cut.is_some() || view.failures().next().is_some()),
        })
    }
}

fn no_channel(call: &Call<'_>, roots: &[PathBuf], exclude: &[PathBuf]) -> Diagnostic {
    let excluded = exclude
        .iter()
        .flat_map(|path| ["--exclude".as_ref(), path.as_path()]);
    let words = [Path::new(Similar::NAME)]
        .into_iter()
        .chain(roots.iter().map(AsRef::as_ref))
        .chain(excluded);
    let command = own_command(call.environment, &words.collect::<Vec<_>>());
    Diagnostic::new(
        say!(call.lang, "similar-unasked"),
        say!(call.lang, "similar-hint-unasked", command = command),
    )
}
