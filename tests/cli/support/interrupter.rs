//! Interrupts the program at a chosen point in the middle of a run.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::Scratch;

/// A point in a run, given by how much it has written to its journal and a further delay.
pub struct Interrupter {
    journal: PathBuf,
    /// The file that exists while the run holds the lock.
    mark: PathBuf,
    /// How much the journal may grow, once the run has the lock, before it is interrupted.
    bytes: u64,
    delay: Duration,
}

impl Interrupter {
    pub fn new(scratch: &Scratch, session: &str, bytes: u64, delay: Duration) -> Interrupter {
        Interrupter {
            journal: scratch.audit(session, "journal.jsonl"),
            mark: scratch.audit(session, "unsettled"),
            bytes,
            delay,
        }
    }

    /// Runs `call`, and runs `interrupt` on another thread if the run gets to this point first.
    /// Returns the result of `call`, and whether `interrupt` ran.
    pub fn during<T>(
        &self,
        call: impl FnOnce() -> T,
        interrupt: impl FnOnce() + Send,
    ) -> (T, bool) {
        let is_over = AtomicBool::new(false);
        std::thread::scope(|scope| {
            let watcher = scope.spawn(|| {
                self.wait_for_point(&is_over);
                let is_in_time = !is_over.load(Ordering::SeqCst);
                if is_in_time {
                    interrupt();
                }
                is_in_time
            });
            let result = {
                // The other thread must stop waiting even if `call` panics.
                let _guard = SetOnDrop(&is_over);
                call()
            };
            (result, watcher.join().unwrap())
        })
    }

    fn wait_for_point(&self, is_over: &AtomicBool) {
        wait_until(is_over, || self.mark.exists());
        let start = self.journal_length();
        wait_until(is_over, || self.journal_length() >= start + self.bytes);
        std::thread::sleep(self.delay);
    }

    fn journal_length(&self) -> u64 {
        self.journal.metadata().map_or(0, |journal| journal.len())
    }

    /// Whether the run was cut off while it held the lock.
    pub fn run_was_cut_off(&self) -> bool {
        self.mark.exists()
    }
}

fn wait_until(is_over: &AtomicBool, is_due: impl Fn() -> bool) {
    while !is_due() && !is_over.load(Ordering::SeqCst) {
        std::thread::sleep(Duration::from_micros(50));
    }
}

struct SetOnDrop<'a>(&'a AtomicBool);

impl Drop for SetOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::SeqCst);
    }
}
