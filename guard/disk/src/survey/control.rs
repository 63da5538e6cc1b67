//! What the work shares with whoever waits for it: it shows progress, and is asked to stop.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

#[derive(Debug, Default)]
pub struct TaskControl {
    entries: AtomicU64,
    /// Over all steps.
    units: AtomicU64,
    /// With its total, and the units that were done before it.
    step: Mutex<Option<(Step, u64, u64)>>,
    is_cancelled: AtomicBool,
}

/// Work whose amount is known beforehand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// In bytes.
    Comparing,
    /// In targets.
    Acting,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Measuring { entries: u64 },
    Within { step: Step, done: u64, total: u64 },
}

impl TaskControl {
    pub fn progress(&self) -> Progress {
        match *self.step.lock().unwrap_or_else(PoisonError::into_inner) {
            Some((step, total, before)) => Progress::Within {
                step,
                done: total.min(self.units.load(Relaxed) - before),
                total,
            },
            None => Progress::Measuring {
                entries: self.entries.load(Relaxed),
            },
        }
    }

    /// Grows whenever anything is done, and never starts again.
    pub fn work_done(&self) -> u64 {
        self.entries
            .load(Relaxed)
            .saturating_add(self.units.load(Relaxed))
    }

    /// It lasts until the next, or until [`TaskControl::end`].
    pub fn begin(&self, step: Step, total: u64) {
        *self.step.lock().unwrap_or_else(PoisonError::into_inner) =
            Some((step, total, self.units.load(Relaxed)));
    }

    /// Back to measuring.
    pub fn end(&self) {
        *self.step.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }

    pub fn advance(&self, units: u64) {
        self.units.fetch_add(units, Relaxed);
    }

    pub fn count_entries(&self, entries: u64) {
        self.entries.fetch_add(entries, Relaxed);
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}
