//! Files are parsed in a second process of this program, so that a crash, a hang or a vast appetite for memory costs
//! only the file that caused it. It gets bytes on its input, opens no file, and writes back a sketch.

use std::io::{self, Read, Write};
use std::thread;

use cleanup_disk::memory::{OUT_OF_MEMORY, cap_memory};
use cleanup_disk::program::{Coprocess, Invocation, Waited};
use cleanup_similar::{Format, Sketch, Skip, limits};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The only argument with which the program calls [`serve`].
pub const PARSER_ARGUMENT: &str = "--parse-for-similar";
/// Parsers recurse.
const STACK_BYTES: usize = 32 << 20;

type Answer = Result<Sketch, Skip>;

/// The second process. It answers each request on standard input, until that ends.
pub fn serve() -> io::Result<()> {
    let answer_all = || -> io::Result<()> {
        let mut requests = io::stdin().lock();
        loop {
            let format: Format = read_message(&mut requests)?;
            cap_memory(if format == Format::Picture {
                limits::PICTURE_MEMORY
            } else {
                limits::DOCUMENT_MEMORY
            });
            let bytes = read_frame(&mut requests)?;
            write_message(&mut io::stdout(), &Sketch::of(format, &bytes))?;
        }
    };
    let parsing = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(answer_all)?;
    parsing
        .join()
        .unwrap_or_else(|_| Err(io::ErrorKind::InvalidData.into()))
}

/// Starts a second process when it needs one, and uses it again for as long as that survives.
#[derive(Default)]
pub(super) struct Parser(Option<Coprocess<Answer>>);

impl Parser {
    /// Returns within [`limits::TIME`], and soon after `must_stop` does. It fails when no process can be started.
    pub fn sketch(
        &mut self,
        format: Format,
        bytes: &[u8],
        must_stop: impl Fn() -> bool,
    ) -> io::Result<Answer> {
        let mut process = self.0.take().map_or_else(start_process, Ok)?;
        let sent = write_message(process.requests(), &format)
            .and_then(|()| write_frame(process.requests(), bytes));
        if sent.is_err() {
            return cause_of_end(process).map(Err);
        }
        match process.next_answer(must_stop)? {
            Waited::Done(Some(answer)) => {
                self.0 = Some(process);
                Ok(answer)
            }
            Waited::Done(None) => cause_of_end(process).map(Err),
            Waited::Cancelled | Waited::OutOfTime => Ok(Err(Skip::TooSlow)),
        }
    }
}

/// A parser's panic may quote the file, so it matters that a coprocess's errors go nowhere.
fn start_process() -> io::Result<Coprocess<Answer>> {
    Invocation::inheriting(std::env::current_exe()?, limits::TIME)
        .with([PARSER_ARGUMENT])
        .start(read_message)
}

fn cause_of_end(process: Coprocess<Answer>) -> io::Result<Skip> {
    if process.exit_status()?.code() == Some(OUT_OF_MEMORY) {
        Ok(Skip::TooLarge)
    } else {
        Ok(Skip::Broken)
    }
}

fn write_message(stream: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    write_frame(
        stream,
        &postcard::to_allocvec(message).map_err(io::Error::other)?,
    )
}

fn read_message<T: DeserializeOwned>(stream: &mut impl Read) -> io::Result<T> {
    postcard::from_bytes(&read_frame(stream)?).map_err(io::Error::other)
}

/// A frame is its length in four bytes, and then that many bytes.
fn write_frame(stream: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    stream.write_all(
        &u32::try_from(bytes.len())
            .map_err(io::Error::other)?
            .to_le_bytes(),
    )?;
    stream.write_all(bytes)?;
    stream.flush()
}

fn read_frame(stream: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 4];
    stream.read_exact(&mut length)?;
    let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
    stream.read_exact(&mut bytes)?;
    Ok(bytes)
}
