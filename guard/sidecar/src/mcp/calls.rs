//! A tool call works on a thread of its own, and stops at each question until the answer comes.
//!
//! From revision 2026-07-28 of the protocol, a question ends the request, and its answer comes with
//! a retry. The call is kept meanwhile, so the yes reaches the very question that was shown, and no
//! step before it is done twice.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cleanup_engine::disk::survey::TaskControl;
use cleanup_engine::model::{Answer, Prompt};
use cleanup_engine::run::Person;
use tokio::sync::{mpsc, oneshot};

use super::pages::Page;
use super::request::ToolRequest;
use crate::words::Diagnostic;

/// How many calls may wait for an answer. Each holds a thread, and a client may never come back, so
/// past this many the oldest question counts as unanswered.
const MOST_WAITING: usize = 16;

/// What the server hears from a call.
pub enum CallEvent {
    Question(Prompt),
    Finished(Result<Page, Diagnostic>),
}

/// What the thread sends. A question comes with the channel for its answer.
enum ThreadMessage {
    Question(Prompt, oneshot::Sender<Answer>),
    Finished(Result<Page, Diagnostic>),
}

/// The server's end of a call. Dropping it cancels the work, and answers any question with a no.
pub struct RunningCall {
    request: ToolRequest,
    control: Arc<TaskControl>,
    messages: mpsc::UnboundedReceiver<ThreadMessage>,
    open_question: Option<(Prompt, oneshot::Sender<Answer>)>,
}

/// The working thread's end of a call. To the engine, it is the person who is asked.
#[derive(Clone)]
pub struct CallThread {
    pub control: Arc<TaskControl>,
    messages: mpsc::UnboundedSender<ThreadMessage>,
}

impl RunningCall {
    pub fn new(request: ToolRequest) -> (RunningCall, CallThread) {
        let (sender, receiver) = mpsc::unbounded_channel();
        let call = RunningCall {
            request,
            control: Arc::default(),
            messages: receiver,
            open_question: None,
        };
        let thread = CallThread {
            control: call.control(),
            messages: sender,
        };
        (call, thread)
    }

    pub fn control(&self) -> Arc<TaskControl> {
        self.control.clone()
    }

    /// Waits for the call's next question or its result. A question is returned again until it is
    /// answered. `None` means that the work has panicked.
    pub async fn next_event(&mut self) -> Option<CallEvent> {
        if self.open_question.is_none() {
            match self.messages.recv().await? {
                ThreadMessage::Question(prompt, answer) => {
                    self.open_question = Some((prompt, answer))
                }
                ThreadMessage::Finished(result) => return Some(CallEvent::Finished(result)),
            }
        }
        self.open_question
            .as_ref()
            .map(|(prompt, _)| CallEvent::Question(prompt.clone()))
    }

    pub fn open_question(&self) -> Option<&Prompt> {
        self.open_question.as_ref().map(|(prompt, _)| prompt)
    }

    pub fn answer(&mut self, answer: Answer) {
        if let Some((_, sender)) = self.open_question.take() {
            // The work may have been cancelled, and no longer be listening.
            _ = sender.send(answer);
        }
    }

    /// Cancels the work, and waits until it has written its audit.
    pub async fn abandon(mut self) {
        self.control.cancel();
        while let Some(CallEvent::Question(_)) = self.next_event().await {
            self.answer(Answer::No);
        }
    }
}

impl Drop for RunningCall {
    fn drop(&mut self) {
        self.control.cancel();
    }
}

impl CallThread {
    pub fn finish(&self, result: Result<Page, Diagnostic>) {
        // Nobody listens once the client has gone.
        _ = self.messages.send(ThreadMessage::Finished(result));
    }
}

impl Person for CallThread {
    fn answer(&mut self, prompt: &Prompt) -> Answer {
        let (sender, answer) = oneshot::channel();
        let question = ThreadMessage::Question(prompt.clone(), sender);
        if self.messages.send(question).is_err() {
            return Answer::No;
        }
        answer.blocking_recv().unwrap_or_default()
    }
}

/// The calls whose question is with the client, each under the token that its retry must bring.
#[derive(Default)]
pub struct WaitingCalls(Mutex<VecDeque<(String, RunningCall)>>);

impl WaitingCalls {
    /// Keeps `call` until its answer comes, and returns its token. The token cannot be guessed, so
    /// no answer can be sent ahead of its question.
    pub fn keep(&self, call: RunningCall) -> Result<String, getrandom::Error> {
        let mut random = [0; 16];
        getrandom::fill(&mut random)?;
        let token = hex::encode(random);
        let mut calls = self.calls();
        calls.push_front((token.clone(), call));
        calls.truncate(MOST_WAITING);
        Ok(token)
    }

    /// Takes the waiting call that made the same request, whatever its token.
    pub fn take_any(&self, request: &ToolRequest) -> Option<RunningCall> {
        self.take_where(|_, call| call.request == *request)
    }

    /// Takes the call that waits under `token`. A token works once, and only for the same request.
    pub fn take(&self, token: &str, request: &ToolRequest) -> Option<RunningCall> {
        self.take_where(|issued, call| issued == token && call.request == *request)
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
