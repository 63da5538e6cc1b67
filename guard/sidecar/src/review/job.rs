//! An apply, restore or purge on a thread of its own, whose questions wait for the page.

use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use cleanup_engine::disk::survey::TaskControl;
use cleanup_engine::model::{Answer, Prompt};
use cleanup_engine::run::{Person, RunReport, recover};
use cleanup_engine::{Context, Environment, Error};
use serde::Serialize;

use crate::output::run_text::{purge_failure, why_nothing_was_done};
use crate::words::{Lang, named};

/// The server's end of a job. Dropping it stops the job, and waits until it has ended.
pub struct ReviewJob {
    person: PersonAtPage,
    control: Arc<TaskControl>,
    lang: Lang,
    thread: Option<JoinHandle<()>>,
}

/// How a job stands. The page polls for it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct JobJson {
    question: Option<QuestionJson>,
    progress: String,
    is_over: bool,
    message: Option<String>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
struct QuestionJson {
    /// An answer counts only for the question with its number.
    number: u64,
    text: String,
    is_irreversible: bool,
}

/// The person, as the job's thread reaches them: by state that it shares with the server.
#[derive(Clone, Default)]
struct PersonAtPage(Arc<Mutex<JobState>>);

#[derive(Default)]
struct JobState {
    questions_asked: u64,
    /// The question that is waiting, and where its answer goes. Dropping the sender is a no.
    open_question: Option<(QuestionJson, Sender<bool>)>,
    is_stopped: bool,
    /// What went wrong, once the job is over.
    message: Option<String>,
}

impl PersonAtPage {
    fn state(&self) -> MutexGuard<'_, JobState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Person for PersonAtPage {
    /// The page has no ticks in its questions, because the person has ticked its rows already.
    fn answer(&mut self, prompt: &Prompt) -> Answer {
        let mut state = self.state();
        if state.is_stopped {
            return Answer::No;
        }

        state.questions_asked += 1;
        let question = QuestionJson {
            number: state.questions_asked,
            text: prompt.text.clone(),
            is_irreversible: prompt.is_irreversible,
        };
        let (sender, answer) = channel();
        state.open_question = Some((question, sender));
        drop(state);

        Answer::to_all(answer.recv().unwrap_or(false))
    }
}

impl ReviewJob {
    pub fn start(
        environment: Environment,
        lang: Lang,
        act: impl FnOnce(Context<'_>, &mut dyn Person) -> Result<RunReport, Error> + Send + 'static,
    ) -> Result<ReviewJob, Error> {
        let mut job = ReviewJob {
            person: PersonAtPage::default(),
            control: Arc::default(),
            lang,
            thread: None,
        };

        let mut person = job.person.clone();
        let control = job.control.clone();
        let thread = thread::Builder::new().spawn(move || {
            let context = crate::engine_context(&environment, &control);
            recover(&environment, &lang);
            let message = match act(context, &mut person) {
                Ok(report) => what_went_wrong(&environment, lang, &report),
                Err(error) => Some(lang.diagnostic(&error).body(lang)),
            };
            person.state().message = message;
        });
        job.thread = Some(thread.map_err(Error::NoThread)?);
        Ok(job)
    }

    pub fn is_over(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    pub fn to_json(&self) -> JobJson {
        // This is read before the state, so that a job that is over has its message.
        let is_over = self.is_over();
        let state = self.person.state();
        JobJson {
            question: state
                .open_question
                .as_ref()
                .map(|(question, _)| question.clone()),
            progress: self.lang.progress(self.control.progress()),
            is_over,
            message: state.message.clone(),
        }
    }

    /// Answers the open question, if it has this number.
    pub fn answer(&self, number: u64, yes: bool) {
        let mut state = self.person.state();
        let answered = state
            .open_question
            .take_if(|(question, _)| question.number == number);
        if let Some((_, sender)) = answered {
            _ = sender.send(yes);
        }
    }

    /// Stops the job before its next item. An open question gets a no.
    pub fn stop(&self) {
        self.control.cancel();
        let mut state = self.person.state();
        state.is_stopped = true;
        state.open_question = None;
    }
}

impl Drop for ReviewJob {
    fn drop(&mut self) {
        self.stop();
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}

/// Says why nothing was done, or else names the first thing that did not go as asked. The page
/// cannot tell either from the run itself.
fn what_went_wrong(environment: &Environment, lang: Lang, report: &RunReport) -> Option<String> {
    if let Some(diagnostic) = why_nothing_was_done(environment, lang, report, None) {
        return Some(diagnostic.body(lang));
    }
    for (key, outcome) in &report.outcomes {
        if !outcome.status.is_as_asked() {
            let path = named(report.record.manifest.path_of(*key));
            return Some(format!("{path}  {}", lang.status(outcome.status)));
        }
    }
    purge_failure(lang, report)
}
