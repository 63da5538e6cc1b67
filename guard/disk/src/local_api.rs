//! One HTTP request to a socket or named pipe of this machine. Nothing here can reach a network.

use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use crate::program::{read_whole, wait_for};
use crate::survey::TaskControl;
use crate::system;

const MOST_HEADERS: usize = 64;

/// The status and body of an HTTP answer.
pub struct Response {
    pub status: u16,
    pub body: Vec<u8>,
}

/// Sends a request that has no body, and waits for the whole answer.
///
/// `line` is the method and the target, as in `GET /info`. With no `control`, only `limit` ends
/// the wait.
pub fn request(
    socket: &Path,
    line: &str,
    limit: Duration,
    control: Option<&TaskControl>,
) -> io::Result<Response> {
    // An answer to version 1.0 comes in one piece, and ends when the connection does.
    let head = format!("{line} HTTP/1.0\r\nHost: localhost\r\nContent-Length: 0\r\n\r\n");
    let socket = socket.to_owned();
    let (sender, answer) = channel();
    std::thread::Builder::new().spawn(move || sender.send(exchange(&socket, &head)))?;

    let is_cancelled = || control.is_some_and(TaskControl::is_cancelled);
    let poll = |interval| match answer.recv_timeout(interval) {
        Ok(bytes) => bytes.map(Some),
        Err(RecvTimeoutError::Timeout) => Ok(None),
        Err(RecvTimeoutError::Disconnected) => Err(ErrorKind::BrokenPipe.into()),
    };
    let bytes = wait_for(limit, is_cancelled, poll)?.into_result()?;
    parse_response(&bytes)
}

fn exchange(socket: &Path, head: &str) -> io::Result<Vec<u8>> {
    let mut stream = system::connect(socket)?;
    stream.write_all(head.as_bytes())?;
    read_whole(stream)
}

fn parse_response(bytes: &[u8]) -> io::Result<Response> {
    let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
    let mut head = httparse::Response::new(&mut headers);
    let parsed = head.parse(bytes).map_err(io::Error::other)?;
    match (parsed, head.code) {
        (httparse::Status::Complete(head_length), Some(status)) => Ok(Response {
            status,
            body: bytes[head_length..].into(),
        }),
        _ => Err(ErrorKind::UnexpectedEof.into()),
    }
}
