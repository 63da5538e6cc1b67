//! A program that stays running, and answers one request after another.

use std::io::{self, BufReader, ErrorKind};
use std::process::{Child, ChildStdin, ChildStdout, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use super::Invocation;
use super::wait::{Waited, wait_for};

/// A running program that reads requests on its input and writes answers on its output.
///
/// Dropping this kills the program.
pub struct Coprocess<Answer> {
    child: Child,
    answers: Receiver<Answer>,
    time_for_each_answer: Duration,
}

impl Invocation {
    /// Starts the program as a [`Coprocess`]. `read_answer` takes one answer from its output.
    ///
    /// The time limit holds for each answer. What the program prints as errors is dropped.
    pub fn start<Answer: Send + 'static>(
        &self,
        read_answer: fn(&mut BufReader<ChildStdout>) -> io::Result<Answer>,
    ) -> io::Result<Coprocess<Answer>> {
        let child = self
            .command()?
            .stdin(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let (sender, answers) = channel();
        let mut coprocess = Coprocess {
            child,
            answers,
            time_for_each_answer: self.limit,
        };

        let stdout = coprocess.child.stdout.take().ok_or(ErrorKind::BrokenPipe)?;
        thread::Builder::new().spawn(move || {
            let mut stdout = BufReader::new(stdout);
            while let Ok(answer) = read_answer(&mut stdout) {
                if sender.send(answer).is_err() {
                    break;
                }
            }
        })?;
        Ok(coprocess)
    }
}

impl<Answer> Coprocess<Answer> {
    /// The program's input, to which requests are written.
    pub fn requests(&mut self) -> &mut ChildStdin {
        self.child.stdin.as_mut().expect("the input was piped")
    }

    /// Waits for the next answer. It is `None` if the program has closed its output, as by a crash.
    pub fn next_answer(
        &self,
        is_cancelled: impl Fn() -> bool,
    ) -> io::Result<Waited<Option<Answer>>> {
        let poll = |interval| match self.answers.recv_timeout(interval) {
            Ok(answer) => Ok(Some(Some(answer))),
            Err(RecvTimeoutError::Disconnected) => Ok(Some(None)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
        };
        wait_for(self.time_for_each_answer, is_cancelled, poll)
    }

    /// Closes the input of a program that has stopped answering, and returns how it ended.
    pub fn exit_status(mut self) -> io::Result<ExitStatus> {
        self.child.wait()
    }
}

impl<Answer> Drop for Coprocess<Answer> {
    fn drop(&mut self) {
        if self.child.kill().is_ok() {
            _ = self.child.wait();
        }
    }
}
