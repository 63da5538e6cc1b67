use cleanup_engine::Error;
use cleanup_engine::environment::config::protect;
use cleanup_engine::environment::protection::Protection;
use serde_json::json;

use super::arguments::{GivenPath, absolute};
use super::{Call, Effect, Reply, Tool};
use crate::words::{named, quoted, say};

#[derive(clap::Args, serde::Deserialize, schemars::JsonSchema)]
pub struct Protect {
    #[arg(value_name = "PATH", required_unless_present = "globs")]
    #[serde(default)]
    paths: Vec<GivenPath>,
    #[arg(long, value_name = "GLOB")]
    #[serde(default)]
    globs: Vec<String>,
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
}

impl Tool for Protect {
    const NAME: &str = "protect";
    const EFFECT: Effect = Effect::Records;
    type Output = serde_json::Value;

    fn run(self, call: &mut Call<'_>) -> Result<Reply, Error> {
        let (environment, lang) = (call.environment, call.lang);
        let paths = absolute(&self.paths, environment)?;
        let by_path = paths
            .iter()
            .map(|path| Protection::of_path(path, self.reason.clone()));
        // `*.ai` with no folder means that name anywhere, as in `protect --globs '*.psd' '*.ai'`.
        let is_name_glob = |text: &String| text.contains('*') && !text.contains(['/', '\\']);
        let globs = self
            .globs
            .iter()
            .cloned()
            .chain(self.paths.iter().map(GivenPath::text).filter(is_name_glob));
        let by_glob = globs.map(|glob| Protection::of_glob(&glob, self.reason.clone()));
        let entries: Vec<Protection> = by_path.chain(by_glob).collect();
        if entries.is_empty() {
            return Err(Error::EmptyPath);
        }
        let mut lines: Vec<String> = entries
            .iter()
            .map(|it| say!(lang, "protect-added", path = quoted(&it.path)))
            .collect();
        protect(environment, entries.clone())?;

        let missing: Vec<&str> = entries
            .iter()
            .filter(|entry| entry.is_missing(&environment.folders.home))
            .map(|entry| entry.path.as_str())
            .collect();
        lines.extend(
            missing
                .iter()
                .map(|path| say!(lang, "protect-missing", path = quoted(path))),
        );
        lines.push(say!(
            lang,
            "protect-undo",
            path = named(&environment.config_path())
        ));
        Ok(Reply::done(
            json!({ "protected": environment.config()?.protected, "missing": missing }),
            lines,
        ))
    }
}
