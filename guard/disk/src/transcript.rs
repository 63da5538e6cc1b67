//! Runs a model's command. Unlike a program whose answer we parse, this one's output is of use even when it is cut
//! short, and nothing that it starts may outlive it.

use std::io::{self, Read};
use std::path::PathBuf;
use std::process::Child;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::Instant;

use crate::program::{Invocation, LOOK_EVERY};
use crate::survey::TaskControl;
use crate::{Wall, system};

const CHUNK_BYTES: usize = 8 << 10;

/// All that a [`Wall`] lets through, besides listing folders.
#[derive(Default)]
pub struct Openings {
    /// The files and trees that may be read and run. One that is not there is passed over.
    pub readable: Vec<PathBuf>,
    /// An empty folder in which files may be made.
    pub scratch: Option<PathBuf>,
    /// Whether it may connect to a service on this machine.
    pub services: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// `None` when a signal ended it.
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

#[derive(Debug)]
pub struct Transcript {
    pub ending: Ending,
    pub output: Excerpt,
    pub errors: Excerpt,
}

/// How many bytes of each stream are kept. Too much output stops the command, and too many errors do not, since `du`
/// complains of every folder that it may not enter and still gives its answer.
#[derive(Clone, Copy)]
pub struct OutputLimits {
    pub output: usize,
    pub errors: usize,
}

#[derive(Clone, Copy)]
enum Stream {
    Output,
    Errors,
}

impl Excerpt {
    fn add(&mut self, chunk: &[u8], most: usize) {
        let room = most - self.bytes.len();
        self.is_cut |= chunk.len() > room;
        self.bytes.extend(&chunk[..chunk.len().min(room)]);
    }
}

impl Invocation {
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
        let transcript = chunks_from(&mut child)
            .and_then(|chunks| self.follow(&mut child, &chunks, most, control));
        // When everything has ended by itself, there is nothing left to kill.
        _ = kill_all(&mut child);
        // A process that waits for a dead disk cannot be killed, so it is reaped aside.
        _ = std::thread::Builder::new().spawn(move || child.wait());
        transcript
    }

    fn follow(
        &self,
        child: &mut Child,
        chunks: &Receiver<(Stream, Vec<u8>)>,
        most: OutputLimits,
        control: &TaskControl,
    ) -> io::Result<Transcript> {
        let started = Instant::now();
        let mut output = Excerpt::default();
        let mut errors = Excerpt::default();
        let ending = loop {
            match chunks.recv_timeout(LOOK_EVERY) {
                Ok((Stream::Output, chunk)) => output.add(&chunk, most.output),
                Ok((Stream::Errors, chunk)) => errors.add(&chunk, most.errors),
                Err(RecvTimeoutError::Timeout) => {}
                // A job in the background holds the streams open, so its output is waited for too.
                Err(RecvTimeoutError::Disconnected) => match child.try_wait()? {
                    Some(status) => break Ending::Exited(status.code()),
                    None => std::thread::sleep(LOOK_EVERY),
                },
            }
            if output.is_cut {
                break Ending::TooMuchOutput;
            } else if control.is_cancelled() {
                break Ending::Cancelled;
            } else if started.elapsed() > self.limit {
                break Ending::OutOfTime;
            }
        };
        Ok(Transcript {
            ending,
            output,
            errors,
        })
    }
}

fn chunks_from(child: &mut Child) -> io::Result<Receiver<(Stream, Vec<u8>)>> {
    let (sender, chunks) = sync_channel(1);
    forward(Stream::Output, child.stdout.take(), sender.clone())?;
    forward(Stream::Errors, child.stderr.take(), sender)?;
    Ok(chunks)
}

fn forward(
    stream: Stream,
    pipe: Option<impl Read + Send + 'static>,
    sender: SyncSender<(Stream, Vec<u8>)>,
) -> io::Result<()> {
    let mut pipe = pipe.ok_or(io::ErrorKind::BrokenPipe)?;
    let work = move || {
        let mut buffer = [0; CHUNK_BYTES];
        while let Ok(length @ 1..) = pipe.read(&mut buffer) {
            if sender.send((stream, buffer[..length].to_vec())).is_err() {
                break;
            }
        }
    };
    std::thread::Builder::new().spawn(work).map(drop)
}
