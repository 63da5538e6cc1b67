//! The person at the terminal: their answers, and their Ctrl-C.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cleanup_engine::disk::Terminal;
use cleanup_engine::disk::survey::TaskControl;
use cleanup_engine::model::Prompt;
use cleanup_engine::run::Person;

use crate::Exit;
use crate::words::{Lang, say};

const YES: [&str; 5] = ["y", "yes", "是", "是的", "确认"];
const LIST_ALL: [&str; 3] = ["l", "list", "全部"];

/// Whether a question is open. Nothing is under way then, so an interrupt may end the program.
static IS_ASKING: AtomicBool = AtomicBool::new(false);

/// Runs `ask` with the spinner paused. An interrupt meanwhile ends the program at once.
pub fn asking<T>(ask: impl FnOnce() -> T) -> T {
    IS_ASKING.store(true, Ordering::SeqCst);
    let answer = super::progress::paused(ask);
    IS_ASKING.store(false, Ordering::SeqCst);
    answer
}

/// Handles Ctrl-C. The first one cancels the returned control, which stops the work between items,
/// and the second ends the program.
pub fn cancel_on_interrupt() -> Arc<TaskControl> {
    let control = Arc::<TaskControl>::default();
    let shared = control.clone();
    let handled = ctrlc::set_handler(move || {
        if IS_ASKING.load(Ordering::SeqCst) || shared.is_cancelled() {
            restore_cursor();
            std::process::exit(Exit::Interrupted as i32);
        }
        shared.cancel();
    });
    if let Err(error) = handled {
        tracing::warn!(%error, "an interrupt will end the program at once");
    }
    control
}

/// Shows the cursor again, since a menu hides it.
fn restore_cursor() {
    let stderr = console::Term::stderr();
    if stderr.is_term() {
        _ = stderr.show_cursor();
    }
}

struct PersonAtTerminal {
    terminal: Terminal,
    lang: Lang,
}

/// The person at the controlling terminal, if there is one. Standard input never answers.
pub fn person(lang: Lang) -> Option<Box<dyn Person>> {
    Some(Box::new(PersonAtTerminal {
        terminal: Terminal::open()?,
        lang,
    }))
}

impl PersonAtTerminal {
    /// Shows `text`, and returns the line that is typed after it, in lower case.
    fn answer_to(&mut self, text: &str) -> io::Result<String> {
        // Keys that were pressed before the question appeared are no answer to it.
        self.terminal.discard_typed()?;
        let choices = say!(self.lang, "yes-or-no");
        self.terminal.write(&format!("\n{text} {choices} "))?;
        let line = self.terminal.read_line()?;
        Ok(line.unwrap_or_default().to_lowercase())
    }

    /// Returns the answer to `prompt`. If its list is abridged, the person may ask to see it all.
    fn ask(&mut self, prompt: &Prompt) -> io::Result<String> {
        let Some(unabridged) = &prompt.unabridged else {
            return self.answer_to(&prompt.text);
        };
        let how_to_list = say!(self.lang, "ask-list-key");
        let answer = self.answer_to(&format!("{} {how_to_list}", prompt.text))?;
        if LIST_ALL.contains(&answer.as_str()) {
            self.answer_to(unabridged)
        } else {
            Ok(answer)
        }
    }
}

impl Person for PersonAtTerminal {
    fn agrees(&mut self, prompt: &Prompt) -> bool {
        asking(|| self.ask(prompt)).is_ok_and(|answer| YES.contains(&answer.as_str()))
    }
}
