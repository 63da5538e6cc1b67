//! One HTTP request to a socket or named pipe of this machine. Nothing here can reach a network.

use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

use crate::program::read_whole;
use crate::survey::TaskControl;
use crate::system;

const LOOK_EVERY: Duration = Duration::from_millis(50);

pub struct Response {
    pub status: u16,
    pub body: Vec<u8>,
}

/// `line` is the method and the target. With no `control`, only `limit` ends the wait.
pub fn request(
    socket: &Path,
    line: &str,
    limit: Duration,
    control: Option<&TaskControl>,
) -> io::Result<Response> {
    // An answer to version 1.0 comes in one piece, and ends when the connection does.
    let head = format!("{line} HTTP/1.0\r\nHost: localhost\r\nContent-Length: 0\r\n\r\n");
    let (socket, (sender, answer), started) = (socket.to_owned(), channel(), Instant::now());
    let exchange = move || {
        let mut stream = system::connect(&socket)?;
        stream
            .write_all(head.as_bytes())
            .and_then(|()| read_whole(stream))
    };
    std::thread::Builder::new().spawn(move || sender.send(exchange()))?;
    let bytes = loop {
        match answer.recv_timeout(LOOK_EVERY) {
            Ok(bytes) => break bytes?,
            Err(_) if control.is_some_and(TaskControl::is_cancelled) => {
                return Err(ErrorKind::Interrupted.into());
            }
            Err(_) if started.elapsed() > limit => return Err(ErrorKind::TimedOut.into()),
            Err(_) => {}
        }
    };
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut head = httparse::Response::new(&mut headers);
    match (head.parse(&bytes).map_err(io::Error::other)?, head.code) {
        (httparse::Status::Complete(length), Some(status)) => Ok(Response {
            status,
            body: bytes[length..].into(),
        }),
        _ => Err(ErrorKind::UnexpectedEof.into()),
    }
}
