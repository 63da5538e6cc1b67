use std::io;

use cleanup_engine::Error;
use cleanup_engine::audit::Session;
use cleanup_engine::disk::Terminal;
use serde_json::json;

use super::{Call, Effect, Reply, Tool};
use crate::review::{self, has_desktop};
use crate::words::say;

#[derive(clap::Args, serde::Deserialize, schemars::JsonSchema)]
pub struct Review {
    session: Option<String>,
}

impl Tool for Review {
    const NAME: &str = "review";
    const EFFECT: Effect = Effect::Removes;
    const IS_FOR_MODELS: bool = false;
    type Output = serde_json::Value;

    fn run(self, call: &mut Call<'_>) -> Result<Reply, Error> {
        let (environment, lang) = (call.environment, call.lang);
        self.session
            .iter()
            .try_for_each(|session| Session::open(environment, session)?.read().map(drop))?;
        let serve = || -> io::Result<bool> {
            let mut review = review::Review::new(environment, lang, self.session.as_deref())?;
            let opened = has_desktop(environment).then(|| review.open_browser(environment));
            // On the terminal itself: what goes to a stream may end up in a chat or a log.
            match (Terminal::open(), opened) {
                (Some(mut terminal), _) => {
                    terminal.write(&(say!(lang, "review-link", link = &review.link) + "\n"))?
                }
                (None, Some(opened)) => opened?,
                (None, None) => return Ok(false),
            }
            review.serve(&call.control).map(|()| true)
        };
        let failed =
            |cause: String| Reply::failed(say!(lang, "review-failed", cause = cause).into());
        Ok(match serve() {
            Ok(true) => Reply::done(
                json!({ "session": self.session }),
                vec![say!(lang, "review-ended")],
            ),
            Ok(false) => failed(say!(lang, "review-nowhere")),
            Err(error) => failed(lang.io_cause(&error)),
        })
    }
}
