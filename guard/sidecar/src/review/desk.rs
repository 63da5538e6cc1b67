//! What the page can ask for. It names rows of a manifest by number, and so can name nothing else.

use std::collections::BTreeSet;

use cleanup_engine::audit::{Key, Session, history};
use cleanup_engine::environment::config::protect;
use cleanup_engine::environment::protection::Protection;
use cleanup_engine::run::{self, Selection};
use cleanup_engine::{Environment, Error, SpelledPath, inert, shown};
use serde::Deserialize;
use serde_json::{Value, json};

use super::work::Work;
use crate::tools::run_summary;
use crate::words::{Lang, page, quoted, say};

pub struct Desk {
    environment: Environment,
    lang: Lang,
    work: Option<Work>,
    pub is_closed: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Body {
    session: String,
    keys: BTreeSet<Key>,
    number: u64,
    yes: bool,
}

impl Desk {
    pub fn new(environment: Environment, lang: Lang) -> Desk {
        Desk {
            environment,
            lang,
            work: None,
            is_closed: false,
        }
    }

    pub fn answer(&mut self, verb: &str, body: Value) -> Value {
        let lang = self.lang;
        let answer = match serde_json::from_value(body) {
            Ok(body) => self
                .serve(verb, body)
                .map_err(|error| lang.diagnostic(&error).body(lang)),
            Err(error) => Err(say!(
                lang,
                "error-request",
                detail = inert(&error.to_string())
            )),
        };
        answer.unwrap_or_else(|error| json!({ "error": error }))
    }

    fn serve(&mut self, verb: &str, body: Body) -> Result<Value, Error> {
        let (environment, lang) = (&self.environment, self.lang);
        match verb {
            "view" => {
                let [home, tilde] = [environment.folders.home.as_path(), "~".as_ref()]
                    .map(|it| inert(&shown(&it.join(""))));
                let shortened = |text: String| {
                    text.strip_prefix(&home)
                        .map_or(text.clone(), |rest| tilde.clone() + rest)
                };
                return Ok(page::of_run(
                    lang,
                    &Session::open(environment, &body.session)?.read()?,
                    &shortened,
                ));
            }
            "history" => {
                let row = |(session, record): (String, Result<_, _>)| {
                    let summary = record.map_or_else(
                        |error| lang.diagnostic(&error).error,
                        |it| run_summary(lang, &it).1,
                    );
                    json!({ "session": session, "summary": summary })
                };
                return Ok(
                    json!({ "runs": history(environment)?.into_iter().map(row).collect::<Value>() }),
                );
            }
            "work" => {
                return Ok(self
                    .work
                    .as_ref()
                    .map_or(json!({ "isOver": true }), Work::state));
            }
            "protect" => protect(
                environment,
                self.paths(&body)?
                    .iter()
                    .map(|path| Protection::of_path(path, None))
                    .collect(),
            )?,
            "answer" => self
                .work
                .iter()
                .for_each(|work| work.answer(body.number, body.yes)),
            "stop" => self.work.iter().for_each(Work::stop),
            "close" => self.is_closed = true,
            _ if self.work.as_ref().is_some_and(|work| !work.is_over()) => {
                return Ok(json!({ "error": say!(lang, "review-busy") }));
            }
            "apply" | "restore" | "purge" => self.start(verb.to_owned(), body)?,
            _ => return Ok(json!({ "error": say!(lang, "error-tool", name = quoted(verb)) })),
        }
        Ok(json!({}))
    }

    /// An empty choice is an error, since to an undo it would mean everything.
    fn paths(&self, body: &Body) -> Result<Vec<SpelledPath>, Error> {
        let record = Session::open(&self.environment, &body.session)?.read()?;
        let path = |key: &Key| Some(record.target(*key)?.path.clone());
        body.keys
            .iter()
            .map(path)
            .collect::<Option<Vec<_>>>()
            .filter(|paths| !paths.is_empty())
            .ok_or(Error::EmptyPath)
    }

    fn start(&mut self, verb: String, body: Body) -> Result<(), Error> {
        let items = self
            .paths(&body)?
            .into_iter()
            .map(|path| (SpelledPath::text_of(&path), path.0))
            .collect();
        let (selection, Body { session, keys, .. }) = (
            Selection {
                tiers: Vec::new(),
                items,
            },
            body,
        );
        self.work = Some(Work::start(
            self.environment.clone(),
            self.lang,
            move |context, person| match verb.as_str() {
                "apply" => run::apply_some(context, &session, Some(&keys), Some(person)),
                "restore" => run::restore(context, &session, &selection, false, Some(person)),
                _ => run::purge(context, &session, &selection, Some(person)),
            },
        )?);
        Ok(())
    }
}
