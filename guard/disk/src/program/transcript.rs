//! Runs a model's command, and keeps the start of what it prints.
//!
//! Unlike an answer that we parse, this output is of use even when it is cut short. Nothing that
//! the command starts may outlive it.

use std::io::{self, Read};
use std::path::PathBuf;
use std::process::Child;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread;

use super::Invocation;
use super::wait::{Waited, poll_exit, wait_for};
use crate::survey::TaskControl;
use crate::{Wall, system};

const CHUNK_BYTES: usize = 8 << 10;

/// What a command behind a [`Wall`] may do, besides listing folders.
#[derive(Default)]
pub struct Openings {
    /// The files and trees that may be read and run. One that is not there is passed over.
    pub readable: Vec<PathBuf>,
    /// An empty folder in which files may be made.
    pub scratch: Option<PathBuf>,
    /// Whether it may connect to a service on this machine.
    pub services: bool,
}

/// Why a command is no longer running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It ended by itself with this exit code, which is `None` when a signal ended it.
    Exited(Option<i32>),
    OutOfTime,
    TooMuchOutput,
    Cancelled,
}

/// The start of what was written to one stream.
#[derive(Debug, Default)]
pub struct Excerpt {
    pub bytes: Vec<u8>,
    pub is_cut: bool,
}

/// What a command printed, and how it ended.
#[derive(Debug)]
pub struct Transcript {
    pub ending: Ending,
    pub output: Excerpt,
    pub errors: Excerpt,
}

/// How many bytes of each stream are kept.
///
/// Too much output stops the command. Too many errors do not, since `du` complains of every folder
/// that it may not enter and still gives its answer.
#[derive(Clone, Copy)]
pub struct OutputLimits {
    pub output: usize,
    pub errors: usize,
}

/// Some bytes from one of a command's two streams.
enum Chunk {
    Output(Vec<u8>),
    Errors(Vec<u8>),
}

impl Excerpt {
    fn add(&mut self, chunk: &[u8], most: usize) {
        let room = most - self.bytes.len();
        self.is_cut |= chunk.len() > room;
        self.bytes.extend(&chunk[..chunk.len().min(room)]);
    }
}

impl Invocation {
    /// Runs the command, behind `wall` if there is one, and then kills whatever it left running.
    pub fn transcribe(
        &self,
        wall: Option<Wall>,
        most: OutputLimits,
        control: &TaskControl,
    ) -> io::Result<Transcript> {
        let mut command = self.command()?;
        let kill_all: fn(&mut Child) -> io::Result<()> = match wall {
            Some(wall) => {
                wall.enclose(&mut command);
                Wall::kill_all
            }
            None => {
                system::in_own_group(&mut command);
                system::kill_group
            }
        };
        let mut child = command.spawn()?;
        let transcript = self.record(&mut child, most, control);

        // When everything has ended by itself, there is nothing left to kill.
        _ = kill_all(&mut child);
        // A process that waits for a dead disk cannot be killed, so another thread reaps it.
        _ = thread::Builder::new().spawn(move || child.wait());
        transcript
    }

    fn record(
        &self,
        child: &mut Child,
        most: OutputLimits,
        control: &TaskControl,
    ) -> io::Result<Transcript> {
        let chunks = chunks_from(child)?;
        let mut output = Excerpt::default();
        let mut errors = Excerpt::default();

        let poll = |interval| {
            match chunks.recv_timeout(interval) {
                Ok(Chunk::Output(bytes)) => output.add(&bytes, most.output),
                Ok(Chunk::Errors(bytes)) => errors.add(&bytes, most.errors),
                Err(RecvTimeoutError::Timeout) => {}
                // A background job holds the streams open, so its output is waited for too.
                Err(RecvTimeoutError::Disconnected) => {
                    let status = poll_exit(child, interval)?;
                    return Ok(status.map(|status| Ending::Exited(status.code())));
                }
            }
            Ok(output.is_cut.then_some(Ending::TooMuchOutput))
        };
        let ending = match wait_for(self.limit, || control.is_cancelled(), poll)? {
            Waited::Done(ending) => ending,
            Waited::Cancelled => Ending::Cancelled,
            Waited::OutOfTime => Ending::OutOfTime,
        };
        Ok(Transcript {
            ending,
            output,
            errors,
        })
    }
}

/// Merges both streams of `child` into one channel, which closes when they both have.
fn chunks_from(child: &mut Child) -> io::Result<Receiver<Chunk>> {
    let (sender, chunks) = sync_channel(1);
    forward(child.stdout.take(), Chunk::Output, sender.clone())?;
    forward(child.stderr.take(), Chunk::Errors, sender)?;
    Ok(chunks)
}

fn forward(
    pipe: Option<impl Read + Send + 'static>,
    to_chunk: fn(Vec<u8>) -> Chunk,
    sender: SyncSender<Chunk>,
) -> io::Result<()> {
    let mut pipe = pipe.ok_or(io::ErrorKind::BrokenPipe)?;
    thread::Builder::new().spawn(move || {
        let mut buffer = [0; CHUNK_BYTES];
        while let Ok(length @ 1..) = pipe.read(&mut buffer) {
            if sender.send(to_chunk(buffer[..length].to_vec())).is_err() {
                break;
            }
        }
    })?;
    Ok(())
}
