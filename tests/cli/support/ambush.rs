//! Strikes the program in the middle of a run.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::Scratch;

pub struct Ambush {
    journal: PathBuf,
    mark: PathBuf,
    /// How much the journal may grow, once the run has the lock, before the strike.
    bytes: u64,
    delay: Duration,
}

impl Ambush {
    pub fn new(scratch: &Scratch, session: &str, bytes: u64, delay: Duration) -> Ambush {
        let [journal, mark] =
            ["journal.jsonl", "unsettled"].map(|file| scratch.audit(session, file));
        Ambush {
            journal,
            mark,
            bytes,
            delay,
        }
    }

    /// Returns what `call` does, and whether it struck.
    pub fn during<T>(&self, call: impl FnOnce() -> T, strike: impl FnOnce() + Send) -> (T, bool) {
        struct Over<'a>(&'a AtomicBool);
        impl Drop for Over<'_> {
            fn drop(&mut self) {
                self.0.store(true, Ordering::SeqCst);
            }
        }
        let is_over = AtomicBool::new(false);
        let wait_for = |is_due: &dyn Fn() -> bool| {
            while !is_due() && !is_over.load(Ordering::SeqCst) {
                std::thread::sleep(Duration::from_micros(50));
            }
        };
        let length = || self.journal.metadata().map_or(0, |journal| journal.len());
        std::thread::scope(|scope| {
            let striker = scope.spawn(|| {
                wait_for(&|| self.mark.exists());
                let start = length();
                wait_for(&|| length() >= start + self.bytes);
                std::thread::sleep(self.delay);
                (!is_over.load(Ordering::SeqCst)).then(strike).is_some()
            });
            let result = {
                let _over = Over(&is_over);
                call()
            };
            (result, striker.join().unwrap())
        })
    }

    /// Whether the run was cut off while it held the lock.
    pub fn caught_it(&self) -> bool {
        self.mark.exists()
    }
}
