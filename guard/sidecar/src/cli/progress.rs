//! Something to look at while the work goes on. It is on stderr, if that is a terminal.

use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use indicatif::ProgressBar;

use crate::tools::Call;

const TICK: Duration = Duration::from_millis(100);

/// The line that is on the screen now. Whoever holds the lock has the screen.
static LINE: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Clears the line, and draws none during `print`.
pub fn paused<T>(print: impl FnOnce() -> T) -> T {
    let mut line = LINE.lock().unwrap_or_else(PoisonError::into_inner);
    line.take().inspect(ProgressBar::finish_and_clear);
    print()
}

/// Shows progress until it is dropped.
pub struct Shown(Option<(Sender<()>, JoinHandle<()>)>);

pub fn show(call: &Call<'_>) -> Shown {
    let (control, lang, (alive, ticks)) = (call.control.clone(), call.lang, channel());
    let draw = move || {
        let mut drawn = 0;
        while ticks.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            let mut line = LINE.lock().unwrap_or_else(PoisonError::into_inner);
            // After a question it only comes back once the work has gone on.
            if std::mem::replace(&mut drawn, control.work_done()) < drawn || line.is_some() {
                let line = line.get_or_insert_with(ProgressBar::new_spinner);
                line.set_message(lang.progress(control.progress()));
                line.tick();
            }
        }
    };
    if !console::Term::stderr().is_term() {
        return Shown(None);
    }
    // The work can do without its spinner when no thread is to be had.
    Shown(
        std::thread::Builder::new()
            .spawn(draw)
            .ok()
            .map(|drawing| (alive, drawing)),
    )
}

impl Drop for Shown {
    fn drop(&mut self) {
        if let Some((alive, drawing)) = self.0.take() {
            drop(alive);
            _ = drawing.join();
            paused(|| ());
        }
    }
}
