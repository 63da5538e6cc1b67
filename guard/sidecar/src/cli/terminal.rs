//! The person at the terminal: their answers, and their Ctrl-C.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cleanup_engine::disk::Terminal;
use cleanup_engine::disk::survey::TaskControl;
use cleanup_engine::run::{Person, Prompt};

use crate::Exit;
use crate::words::{Lang, say};

const YES: [&str; 5] = ["y", "yes", "是", "是的", "确认"];
const LIST_ALL: [&str; 3] = ["l", "list", "全部"];

/// While a question is open nothing is under way, so an interrupt may simply end the program.
static IS_ASKING: AtomicBool = AtomicBool::new(false);

pub fn asking<T>(ask: impl FnOnce() -> T) -> T {
    IS_ASKING.store(true, Ordering::SeqCst);
    let answer = super::progress::paused(ask);
    IS_ASKING.store(false, Ordering::SeqCst);
    answer
}

/// The first interrupt stops the work between items, and the second ends the program.
pub fn cancel_on_interrupt() -> Arc<TaskControl> {
    let control = Arc::<TaskControl>::default();
    let shared = control.clone();
    let handled = ctrlc::set_handler(move || {
        if IS_ASKING.load(Ordering::SeqCst) || shared.is_cancelled() {
            _ = Some(console::Term::stderr())
                .filter(console::Term::is_term)
                .map(|it| it.show_cursor());
            std::process::exit(Exit::Interrupted as i32);
        }
        shared.cancel();
    });
    _ = handled
        .inspect_err(|error| tracing::warn!(%error, "an interrupt will end the program at once"));
    control
}

struct AtTerminal {
    terminal: Terminal,
    lang: Lang,
}

/// `None` without a controlling terminal. Standard input never answers.
pub fn person(lang: Lang) -> Option<Box<dyn Person>> {
    Some(Box::new(AtTerminal {
        terminal: Terminal::open()?,
        lang,
    }))
}

impl AtTerminal {
    /// Shows `text`, and returns the line that is typed after it, in lower case.
    fn answer_to(&mut self, text: &str) -> io::Result<String> {
        // Keys that were pressed before the question appeared are no answer to it.
        self.terminal.discard_typed()?;
        self.terminal
            .write(&format!("\n{text} {} ", say!(self.lang, "yes-or-no")))?;
        Ok(self
            .terminal
            .read_line()?
            .unwrap_or_default()
            .to_lowercase())
    }

    fn ask(&mut self, prompt: &Prompt) -> io::Result<String> {
        let Some(unabridged) = &prompt.unabridged else {
            return self.answer_to(&prompt.text);
        };
        let answer = self.answer_to(&format!(
            "{} {}",
            prompt.text,
            say!(self.lang, "ask-list-key")
        ))?;
        if LIST_ALL.contains(&answer.as_str()) {
            self.answer_to(unabridged)
        } else {
            Ok(answer)
        }
    }
}

impl Person for AtTerminal {
    fn agrees(&mut self, prompt: &Prompt) -> bool {
        asking(|| self.ask(prompt)).is_ok_and(|answer| YES.contains(&answer.as_str()))
    }
}
