//! MCP on stdio, one message a line.
//!
//! The library's own transport drops a line that it cannot parse, and the client then waits for
//! ever. This one answers such a line with an error.

use std::io::{self, BufRead, Read, Write};
use std::thread;

use cleanup_engine::inert;
use rmcp::model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::{ErrorData, RoleServer};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::sync::mpsc;

use crate::words::{Lang, say, size};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const LONGEST_LINE: u64 = 16 << 20;
/// An error shows at most this many characters of the parser's message, which can quote a request.
const LONGEST_DETAIL: usize = 200;

pub struct StdioTransport {
    incoming: mpsc::Receiver<ClientJsonRpcMessage>,
}

impl StdioTransport {
    /// Starts the thread that reads standard input.
    pub fn start(lang: Lang) -> io::Result<StdioTransport> {
        let (sender, incoming) = mpsc::channel(1);
        thread::Builder::new().spawn(move || forward_messages(&sender, lang))?;
        Ok(StdioTransport { incoming })
    }
}

impl Transport<RoleServer> for StdioTransport {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        std::future::ready(write_line(&message))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.incoming.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_line(message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    let mut stdout = io::stdout().lock();
    stdout.write_all(&line)?;
    stdout.flush()
}

/// Hands each line of standard input to the server, until the input ends or the server stops.
fn forward_messages(server: &mpsc::Sender<ClientJsonRpcMessage>, lang: Lang) -> io::Result<()> {
    let mut stdin = io::stdin().lock();
    loop {
        let mut line = Vec::new();
        let length = stdin
            .by_ref()
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut line)?;
        if length == 0 {
            return Ok(());
        }
        let is_too_long = length as u64 == LONGEST_LINE && !line.ends_with(b"\n");
        if is_too_long {
            stdin.skip_until(b'\n')?;
        }

        if let Some(message) = parse(&line, is_too_long, lang)?
            && server.blocking_send(message).is_err()
        {
            return Ok(());
        }
    }
}

/// The message for the server that `line` amounts to, if any. A bad line is answered here.
fn parse(line: &[u8], is_too_long: bool, lang: Lang) -> io::Result<Option<ClientJsonRpcMessage>> {
    let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line);
    let line = line.trim_ascii();
    if is_too_long {
        let detail = say!(lang, "error-request-size", size = size(LONGEST_LINE));
        return reject(line, &detail, lang);
    }
    if line.is_empty() {
        return Ok(None);
    }
    match serde_json::from_slice(line) {
        Ok(message) => Ok(Some(message)),
        Err(error) => reject(line, &error.to_string(), lang),
    }
}

/// What can still be read of a message that is not valid as a whole.
#[derive(Default, Deserialize)]
struct Envelope {
    id: Option<RequestId>,
    method: Option<IgnoredAny>,
    result: Option<IgnoredAny>,
    error: Option<IgnoredAny>,
}

/// Sends the client an error about `line`. If the line was its answer to a question of ours, the
/// error is returned for our own server instead, and there counts as a no.
fn reject(line: &[u8], detail: &str, lang: Lang) -> io::Result<Option<ClientJsonRpcMessage>> {
    let detail: String = detail.chars().take(LONGEST_DETAIL).collect();
    let text = say!(lang, "error-request", detail = inert(&detail));
    let is_json = serde_json::from_slice::<IgnoredAny>(line).is_ok();
    let error = if is_json {
        ErrorData::invalid_request(text, None)
    } else {
        ErrorData::parse_error(text, None)
    };

    let envelope: Envelope = serde_json::from_slice(line).unwrap_or_default();
    if envelope.method.is_none() && (envelope.result.is_some() || envelope.error.is_some()) {
        return Ok(Some(ClientJsonRpcMessage::error(error, envelope.id)));
    }
    let is_notification = envelope.method.is_some() && envelope.id.is_none();
    if !is_notification {
        write_line(&json!({ "jsonrpc": "2.0", "id": envelope.id, "error": error }))?;
    }
    Ok(None)
}
