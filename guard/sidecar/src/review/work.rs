//! An apply, restore or purge on a thread of its own, whose questions wait for the page.

use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use cleanup_engine::disk::survey::TaskControl;
use cleanup_engine::run::{Person, Prompt, Report, recover};
use cleanup_engine::{Context, Environment, Error};
use serde_json::{Value, json};

use crate::tools::{Call, Ids, run_reply};
use crate::words::Lang;

pub struct Work {
    shared: Shared,
    control: Arc<TaskControl>,
    lang: Lang,
    thread: Option<JoinHandle<()>>,
}

#[derive(Clone, Default)]
struct Shared(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    /// How many have been asked. An answer counts only for the question of its number.
    number: u64,
    /// Its text, whether it is about something irreversible, and where its answer goes.
    open: Option<(String, bool, Sender<bool>)>,
    is_stopped: bool,
    message: Option<String>,
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Person for Shared {
    fn agrees(&mut self, prompt: &Prompt) -> bool {
        let ((sender, answer), mut state) = (channel(), self.state());
        state.number += 1;
        state.open = Some((prompt.text.clone(), prompt.is_irreversible, sender))
            .filter(|_| !state.is_stopped);
        drop(state);
        answer.recv().unwrap_or(false)
    }
}

impl Work {
    pub fn start(
        environment: Environment,
        lang: Lang,
        act: impl FnOnce(Context<'_>, &mut dyn Person) -> Result<Report, Error> + Send + 'static,
    ) -> Result<Work, Error> {
        let (shared, control) = (Shared::default(), Arc::<TaskControl>::default());
        let (mut page, own_pulse) = (shared.clone(), control.clone());
        let thread = std::thread::Builder::new().spawn(move || {
            let ids = Ids::default();
            let call = Call {
                environment: &environment,
                lang,
                control: own_pulse,
                person: None,
                ids: &ids,
                timeout_ms: None,
                is_served: false,
            };
            recover(call.context());
            let message = match act(call.context(), &mut page) {
                Ok(report) => run_reply::shortfall(&call, &report),
                Err(error) => Some(lang.diagnostic(&error).body(lang)),
            };
            page.state().message = message;
        });
        Ok(Work {
            shared,
            control,
            lang,
            thread: Some(thread.map_err(Error::NoThread)?),
        })
    }

    pub fn is_over(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    pub fn state(&self) -> Value {
        let (is_over, state) = (self.is_over(), self.shared.state());
        let question = state.open.as_ref().map(|(text, is_irreversible, _)| json!({ "number": state.number, "text": text, "isIrreversible": is_irreversible }));
        json!({ "question": question, "progress": self.lang.progress(self.control.progress()), "isOver": is_over, "message": state.message })
    }

    pub fn answer(&self, number: u64, yes: bool) {
        let mut state = self.shared.state();
        if state.number == number
            && let Some((_, _, sender)) = state.open.take()
        {
            _ = sender.send(yes);
        }
    }

    /// Between items. An open question gets a no.
    pub fn stop(&self) {
        self.control.cancel();
        let mut state = self.shared.state();
        (state.is_stopped, state.open) = (true, None);
    }
}

impl Drop for Work {
    fn drop(&mut self) {
        self.stop();
        _ = self.thread.take().map(JoinHandle::join);
    }
}
