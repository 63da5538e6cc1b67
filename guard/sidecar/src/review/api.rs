//! The requests that the review page can make.
//!
//! A request names the rows of a manifest by number, and so can name no other path.

use std::collections::BTreeSet;

use cleanup_engine::audit::{Record, Session, history};
use cleanup_engine::environment::config::protect;
use cleanup_engine::environment::protection::ProtectedEntry;
use cleanup_engine::model::{TargetKey, with_tilde};
use cleanup_engine::plan::PathOrId;
use cleanup_engine::run::{self, Person, RunPart, RunReport};
use cleanup_engine::{Context, Environment, Error, SpelledPath, inert};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::job::{JobJson, ReviewJob};
use crate::output::{path_text, to_json};
use crate::words::{Lang, page, quoted, say};

pub struct ReviewApi {
    environment: Environment,
    lang: Lang,
    /// The latest apply, restore or purge. Only one runs at a time.
    job: Option<ReviewJob>,
    /// Whether the person has closed the page.
    pub is_closed: bool,
}

/// The body of any request. Each verb uses only some of the fields.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ApiRequest {
    session: String,
    /// The rows that are ticked.
    keys: BTreeSet<TargetKey>,
    /// The number of the question that `yes` answers.
    number: u64,
    yes: bool,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum ApiResponse {
    View(Box<page::View>),
    History { runs: Vec<RunSummaryJson> },
    Job(JobJson),
    NoJob { is_over: bool },
    Done {},
    Failed { error: String },
}

#[derive(Serialize)]
struct RunSummaryJson {
    session: String,
    summary: String,
}

impl ReviewApi {
    pub fn new(environment: Environment, lang: Lang) -> ReviewApi {
        ReviewApi {
            environment,
            lang,
            job: None,
            is_closed: false,
        }
    }

    pub fn answer(&mut self, verb: &str, body: Value) -> Value {
        let lang = self.lang;
        let response = match serde_json::from_value(body) {
            Ok(request) => self
                .dispatch(verb, request)
                .map_err(|error| lang.diagnostic(&error).body(lang)),
            Err(error) => Err(say!(
                lang,
                "error-request",
                detail = inert(&error.to_string())
            )),
        };
        to_json(response.unwrap_or_else(|error| ApiResponse::Failed { error }))
    }

    fn dispatch(&mut self, verb: &str, request: ApiRequest) -> Result<ApiResponse, Error> {
        match verb {
            "view" => self.view(&request.session),
            "history" => self.history(),
            "protect" => self.protect(&request),
            "work" => Ok(match &self.job {
                Some(job) => ApiResponse::Job(job.to_json()),
                None => ApiResponse::NoJob { is_over: true },
            }),
            "answer" => {
                if let Some(job) = &self.job {
                    job.answer(request.number, request.yes);
                }
                Ok(ApiResponse::Done {})
            }
            "stop" => {
                if let Some(job) = &self.job {
                    job.stop();
                }
                Ok(ApiResponse::Done {})
            }
            "close" => {
                self.is_closed = true;
                Ok(ApiResponse::Done {})
            }
            _ if self.job.as_ref().is_some_and(|job| !job.is_over()) => Ok(ApiResponse::Failed {
                error: say!(self.lang, "review-busy"),
            }),
            "apply" => self.apply(request),
            "restore" => self.restore(request),
            "purge" => self.purge(request),
            _ => Ok(ApiResponse::Failed {
                error: say!(self.lang, "error-tool", name = quoted(verb)),
            }),
        }
    }

    fn view(&self, session: &str) -> Result<ApiResponse, Error> {
        let record = self.record(session)?;
        let home = &self.environment.folders.home;
        let view = page::View::of_run(self.lang, &record, &|text| with_tilde(&text, home));
        Ok(ApiResponse::View(Box::new(view)))
    }

    fn history(&self) -> Result<ApiResponse, Error> {
        let mut runs = Vec::new();
        for (session, record) in history(&self.environment)? {
            let summary = match record {
                Ok(record) => self.lang.run_summary(&record),
                Err(error) => self.lang.diagnostic(&error).error,
            };
            runs.push(RunSummaryJson { session, summary });
        }
        Ok(ApiResponse::History { runs })
    }

    fn protect(&self, request: &ApiRequest) -> Result<ApiResponse, Error> {
        let paths = self.ticked_paths(request)?;
        let entries = paths.iter().map(|path| ProtectedEntry::of_path(path, None));
        protect(&self.environment, entries.collect())?;
        Ok(ApiResponse::Done {})
    }

    fn apply(&mut self, request: ApiRequest) -> Result<ApiResponse, Error> {
        // An apply goes by the rows themselves, so this only checks them.
        self.ticked_paths(&request)?;
        let lang = self.lang;
        self.start(move |context, person| {
            run::apply_some(
                context,
                &lang,
                &request.session,
                Some(&request.keys),
                Some(person),
            )
        })
    }

    fn restore(&mut self, request: ApiRequest) -> Result<ApiResponse, Error> {
        let part = self.ticked_part(&request)?;
        let lang = self.lang;
        self.start(move |context, person| {
            run::restore(context, &lang, &request.session, &part, false, Some(person))
        })
    }

    fn purge(&mut self, request: ApiRequest) -> Result<ApiResponse, Error> {
        let part = self.ticked_part(&request)?;
        let lang = self.lang;
        self.start(move |context, person| {
            run::purge(context, &lang, &request.session, &part, Some(person))
        })
    }

    fn start(
        &mut self,
        act: impl FnOnce(Context<'_>, &mut dyn Person) -> Result<RunReport, Error> + Send + 'static,
    ) -> Result<ApiResponse, Error> {
        self.job = Some(ReviewJob::start(self.environment.clone(), self.lang, act)?);
        Ok(ApiResponse::Done {})
    }

    fn record(&self, session: &str) -> Result<Record, Error> {
        Session::open(&self.environment, session)?.read()
    }

    /// The paths of the ticked rows. A row that the manifest lacks is an error. So is ticking
    /// none, since to a restore or a purge that would mean everything.
    fn ticked_paths(&self, request: &ApiRequest) -> Result<Vec<SpelledPath>, Error> {
        let record = self.record(&request.session)?;
        if request.keys.is_empty() {
            return Err(Error::EmptyPath);
        }
        let mut paths = Vec::new();
        for key in &request.keys {
            let target = record.manifest.target(*key).ok_or(Error::EmptyPath)?;
            paths.push(target.path.clone());
        }
        Ok(paths)
    }

    fn ticked_part(&self, request: &ApiRequest) -> Result<RunPart, Error> {
        let paths = self.ticked_paths(request)?;
        let items = paths.into_iter().map(|path| PathOrId {
            as_given: path_text(&path),
            as_path: path.0,
        });
        Ok(RunPart {
            tiers: Vec::new(),
            items: items.collect(),
        })
    }
}
