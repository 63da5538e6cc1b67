//! The tools that work on one run: `apply`, `restore`, `purge` and `report`.

mod reply;
mod report;
mod undo;

use std::path::PathBuf;

use cleanup_engine::run::{self, Notice, Person, RunReport};
use cleanup_engine::{Context, Error};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Effect, Tool};
use crate::output::run_text::why_nothing_was_done;
use crate::output::{Reply, RunOutput};
use crate::review;
use crate::words::say;
use reply::run_reply;
pub use report::ReportArguments;
pub use undo::{PurgeArguments, RestoreArguments};

#[derive(clap::Args, Deserialize, JsonSchema)]
pub struct ApplyArguments {
    pub session: String,
}

impl Tool for ApplyArguments {
    const NAME: &str = "apply";
    const EFFECT: Effect = Effect::Removes;
    type Output = RunOutput;

    fn run(self, call: &mut Call<'_>) -> Result<Reply<RunOutput>, Error> {
        let lang = call.lang;
        ask_and_act(call, None, |context, person| {
            run::apply(context, &lang, &self.session, person)
        })
    }
}

/// Runs `act` with the person who can be asked, and presents its report.
///
/// For a restore or a purge, `undo_arguments` is the same request on the command line. If nobody
/// can be asked over MCP, the review page is opened where there is a browser.
fn ask_and_act(
    call: &mut Call<'_>,
    undo_arguments: Option<&[PathBuf]>,
    act: impl FnOnce(Context<'_>, Option<&mut dyn Person>) -> Result<RunReport, Error>,
) -> Result<Reply<RunOutput>, Error> {
    let mut person = call.person.take();
    let person = person
        .as_deref_mut()
        .map(|person| person as &mut dyn Person);
    let report = act(call.context(), person)?;

    let lang = call.lang;
    let mut diagnostic = why_nothing_was_done(call.environment, lang, &report, undo_arguments);
    if let Some(diagnostic) = &mut diagnostic
        && report.notice == Some(Notice::NoChannel)
        && call.is_served
        && review::open_in_background(call.environment, lang, &report.record.manifest.session)
    {
        let other = diagnostic.hint.take().unwrap_or_default();
        diagnostic.hint = Some(say!(lang, "hint-review-opened", other = other));
    }
    Ok(run_reply(call, &report, diagnostic))
}
