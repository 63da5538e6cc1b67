//! The threads that walks and comparisons share.

use std::io;
use std::num::NonZeroUsize;
use std::sync::mpsc::{Sender, channel};
use std::thread;

use rayon::{ThreadBuilder, ThreadPoolBuilder};

/// Starts as many as the system allows, up to one a processor, and fails if it allows none. Call it once, before any
/// walk. Left to itself the pool would start at the first walk, and panic if one thread were refused.
pub fn start_walkers() -> io::Result<()> {
    let wanted = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let mut waiting = vec![start_waiting_thread()?];
    waiting.extend((1..wanted).map_while(|_| start_waiting_thread().ok()));
    let pool = ThreadPoolBuilder::new().num_threads(waiting.len());
    let hand_over = |work: ThreadBuilder| {
        waiting[work.index()]
            .send(work)
            .map_err(|_| io::ErrorKind::Other.into())
    };
    pool.spawn_handler(hand_over)
        .build_global()
        .map_err(io::Error::other)
}

fn start_waiting_thread() -> io::Result<Sender<ThreadBuilder>> {
    let (sender, receiver) = channel();
    thread::Builder::new().spawn(move || receiver.recv().map(ThreadBuilder::run))?;
    Ok(sender)
}
