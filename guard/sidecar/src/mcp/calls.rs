//! A tool call works on a thread of its own, and stops at each question until the answer comes.
//!
//! From revision 2026-07-28 a question ends the request, and its answer comes with a retry. The call is kept meanwhile,
//! so the yes reaches the very question that was shown, and no step before it is done twice.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cleanup_engine::disk::survey::TaskControl;
use cleanup_engine::run::{Person, Prompt};
use serde_json::{Map, Value};
use tokio::sync::{mpsc, oneshot};

use crate::words::Diagnostic;

/// Each holds a thread, and a client may never come back. Past this many, the oldest question counts as unanswered.
const MOST_WAITING: usize = 16;

pub enum Event {
    Question(String),
    Finished(Result<Value, Diagnostic>),
}

enum Message {
    Question(String, oneshot::Sender<bool>),
    Finished(Result<Value, Diagnostic>),
}

/// The server's end of a call. Dropping it cancels the work, and answers any question with a no.
pub struct RunningCall {
    tool: String,
    arguments: Map<String, Value>,
    control: Arc<TaskControl>,
    messages: mpsc::UnboundedReceiver<Message>,
    open_question: Option<(String, oneshot::Sender<bool>)>,
}

/// The working thread's end.
#[derive(Clone)]
pub struct Worker {
    pub control: Arc<TaskControl>,
    messages: mpsc::UnboundedSender<Message>,
}

impl RunningCall {
    pub fn new(tool: &str, arguments: Map<String, Value>) -> (RunningCall, Worker) {
        let (sender, messages) = mpsc::unbounded_channel();
        let worker = Worker {
            control: Arc::default(),
            messages: sender,
        };
        let control = worker.control.clone();
        (
            RunningCall {
                tool: tool.into(),
                arguments,
                control,
                messages,
                open_question: None,
            },
            worker,
        )
    }

    pub fn control(&self) -> Arc<TaskControl> {
        self.control.clone()
    }

    /// A question comes again until it is answered. `None` if the work has panicked.
    pub async fn next_event(&mut self) -> Option<Event> {
        if self.open_question.is_none() {
            match self.messages.recv().await? {
                Message::Question(text, answer) => self.open_question = Some((text, answer)),
                Message::Finished(result) => return Some(Event::Finished(result)),
            }
        }
        self.open_question
            .as_ref()
            .map(|(text, _)| Event::Question(text.clone()))
    }

    pub fn answer(&mut self, yes: bool) {
        // The work may have been cancelled, and no longer be listening.
        _ = self
            .open_question
            .take()
            .map(|(_, answer)| answer.send(yes));
    }

    /// Cancels the work, and waits until it has written its audit.
    pub async fn abandon(mut self) {
        self.control.cancel();
        while let Some(Event::Question(_)) = self.next_event().await {
            self.answer(false);
        }
    }

    fn is(&self, tool: &str, arguments: &Map<String, Value>) -> bool {
        self.tool == tool && self.arguments == *arguments
    }
}

impl Drop for RunningCall {
    fn drop(&mut self) {
        self.control.cancel();
    }
}

impl Worker {
    pub fn finish(&self, result: Result<Value, Diagnostic>) {
        // Nobody listens once the client has gone.
        _ = self.messages.send(Message::Finished(result));
    }
}

impl Person for Worker {
    fn agrees(&mut self, prompt: &Prompt) -> bool {
        let (question, answer) = oneshot::channel();
        let is_sent = self
            .messages
            .send(Message::Question(prompt.text.clone(), question))
            .is_ok();
        is_sent && answer.blocking_recv().unwrap_or(false)
    }
}

/// The calls whose question is with the client, each under the token that its retry must bring.
#[derive(Default)]
pub struct WaitingCalls(Mutex<VecDeque<(String, RunningCall)>>);

impl WaitingCalls {
    /// Returns a token that cannot be guessed, so that no answer can be sent ahead of its question.
    pub fn keep(&self, call: RunningCall) -> Result<String, getrandom::Error> {
        let mut random = [0; 16];
        getrandom::fill(&mut random)?;
        let token = hex::encode(random);
        let mut calls = self.calls();
        calls.push_front((token.clone(), call));
        calls.truncate(MOST_WAITING);
        Ok(token)
    }

    /// Takes the waiting call to `tool` with these arguments, whatever its token.
    pub fn take_any(&self, tool: &str, arguments: &Map<String, Value>) -> Option<RunningCall> {
        self.take_where(|_, call| call.is(tool, arguments))
    }

    /// A token works once, and only for the call that it came from.
    pub fn take(
        &self,
        token: &str,
        tool: &str,
        arguments: &Map<String, Value>,
    ) -> Option<RunningCall> {
        self.take_where(|given, call| given == token && call.is(tool, arguments))
    }

    fn take_where(&self, fits: impl Fn(&str, &RunningCall) -> bool) -> Option<RunningCall> {
        let mut calls = self.calls();
        let position = calls.iter().position(|(token, call)| fits(token, call))?;
        calls.remove(position).map(|(_, call)| call)
    }

    pub fn abandon_all(&self) {
        self.calls().clear();
    }

    fn calls(&self) -> MutexGuard<'_, VecDeque<(String, RunningCall)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
