//! `review`: serves the review page until the person closes it.

use cleanup_engine::Error;
use cleanup_engine::audit::Session;
use cleanup_engine::disk::Terminal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Effect, Tool};
use crate::output::{Output, Reply};
use crate::review::{ReviewPage, has_desktop};
use crate::words::say;

#[derive(clap::Args, Deserialize, JsonSchema)]
pub struct ReviewArguments {
    session: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct ReviewOutput {
    session: Option<String>,
}

impl Output for ReviewOutput {}

impl Tool for ReviewArguments {
    const NAME: &str = "review";
    const EFFECT: Effect = Effect::Removes;
    const IS_FOR_MODELS: bool = false;
    type Output = ReviewOutput;

    fn run(self, call: &mut Call<'_>) -> Result<Reply<ReviewOutput>, Error> {
        let lang = call.lang;
        let session = self.session;
        // A run that cannot be read is reported here, before any page opens.
        if let Some(session) = &session {
            Session::open(call.environment, session)?.read()?;
        }

        Ok(match serve(call, session.as_deref()) {
            Ok(()) => Reply::done(ReviewOutput { session }, vec![say!(lang, "review-ended")]),
            Err(cause) => Reply::failed(say!(lang, "review-failed", cause = cause).into()),
        })
    }
}

/// Leads the person to the page, and serves it. The error is the cause, in words.
fn serve(call: &Call<'_>, session: Option<&str>) -> Result<(), String> {
    let environment = call.environment;
    let lang = call.lang;
    let in_words = |error| lang.io_cause(&error);

    let mut page = ReviewPage::new(environment, lang, session).map_err(in_words)?;
    let browser = has_desktop(environment).then(|| page.open_browser(environment));
    match (Terminal::open(), browser) {
        // The link holds the secret, so it goes to the terminal itself. What is written to a
        // stream may end up in a chat or a log.
        (Some(mut terminal), _) => {
            let line = say!(lang, "review-link", link = &page.link) + "\n";
            terminal.write(&line).map_err(in_words)?;
        }
        (None, Some(opened)) => opened.map_err(in_words)?,
        (None, None) => return Err(say!(lang, "review-nowhere")),
    }
    page.serve(&call.control).map_err(in_words)
}
