//! The one loop that waits for another process, within a time limit and until a cancel.

use std::io::{self, ErrorKind};
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

/// The longest that one poll may block, and so the longest that a cancel goes unnoticed.
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// How a wait ended.
#[derive(Debug, PartialEq, Eq)]
pub enum Waited<T> {
    Done(T),
    Cancelled,
    OutOfTime,
}

impl<T> Waited<T> {
    /// Turns a cancel into an `Interrupted` error, and the time limit into `TimedOut`.
    pub fn into_result(self) -> io::Result<T> {
        match self {
            Waited::Done(value) => Ok(value),
            Waited::Cancelled => Err(ErrorKind::Interrupted.into()),
            Waited::OutOfTime => Err(ErrorKind::TimedOut.into()),
        }
    }
}

/// Calls `poll` until it has a value, the wait is cancelled, or `limit` has passed.
///
/// `poll` is given an interval. When it has nothing to do it must block for that long.
pub(crate) fn wait_for<T>(
    limit: Duration,
    is_cancelled: impl Fn() -> bool,
    mut poll: impl FnMut(Duration) -> io::Result<Option<T>>,
) -> io::Result<Waited<T>> {
    let started = Instant::now();
    loop {
        if let Some(value) = poll(POLL_INTERVAL)? {
            return Ok(Waited::Done(value));
        }
        if is_cancelled() {
            return Ok(Waited::Cancelled);
        }
        if started.elapsed() > limit {
            return Ok(Waited::OutOfTime);
        }
    }
}

/// Returns how `child` ended, or sleeps for `interval` if it still runs.
pub(super) fn poll_exit(child: &mut Child, interval: Duration) -> io::Result<Option<ExitStatus>> {
    let status = child.try_wait()?;
    if status.is_none() {
        std::thread::sleep(interval);
    }
    Ok(status)
}
