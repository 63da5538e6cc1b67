//! Serves the page on loopback, to the one browser tab that brings the secret first.

use std::io::{self, Read};
use std::time::Duration;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tiny_http::{Header, Method, Request, Response, Server};

use crate::random_text;

const LONGEST_BODY: u64 = 16 << 20;

pub struct PageServer {
    server: Server,
    host: String,
    page: String,
    /// The secret, and once that is spent the token that it bought. A cookie would also go to every other port.
    key: String,
    is_entered: bool,
}

/// A request from the person's tab.
pub struct PageRequest {
    pub verb: String,
    pub body: Value,
    request: Request,
}

impl PageServer {
    /// Also returns the link that holds the secret.
    pub fn open(page: String) -> io::Result<(PageServer, String)> {
        let server = Server::http("127.0.0.1:0").map_err(io::Error::other)?;
        let (host, key) = (server.server_addr().to_string(), random_text());
        let link = format!("http://{host}/#{key}");
        Ok((
            PageServer {
                server,
                host,
                page,
                key,
                is_entered: false,
            },
            link,
        ))
    }

    pub fn is_entered(&self) -> bool {
        self.is_entered
    }

    /// `None` if nothing came in time, or what came has been dealt with here.
    pub fn next(&mut self, patience: Duration) -> io::Result<Option<PageRequest>> {
        let Some(mut request) = self.server.recv_timeout(patience)? else {
            return Ok(None);
        };
        let header = |name| {
            request
                .headers()
                .iter()
                .find(|it| it.field.equiv(name))
                .map(|it| it.value.as_str())
        };
        let origin = format!("http://{}", self.host);
        // Digests take the same time to compare, however much of a guess is right.
        let has_key =
            header("Authorization").map(Sha256::digest) == Some(Sha256::digest(&self.key));
        let is_trusted = has_key && header("Origin") == Some(&origin);
        let is_for_us = header("Host") == Some(&self.host);
        match (
            request.method(),
            request.url().trim_start_matches('/').to_owned(),
        ) {
            (Method::Get, path) if is_for_us && path.is_empty() => {
                send(request, 200, "text/html", self.page.clone())
            }
            (Method::Post, verb)
                if is_for_us && is_trusted && !self.is_entered && verb == "enter" =>
            {
                (self.key, self.is_entered) = (random_text(), true);
                send(
                    request,
                    200,
                    "application/json",
                    json!({ "token": self.key }).to_string(),
                );
            }
            (Method::Post, verb) if is_for_us && is_trusted && self.is_entered => {
                match serde_json::from_reader(io::BufReader::new(
                    request.as_reader().take(LONGEST_BODY),
                )) {
                    Ok(body) => {
                        return Ok(Some(PageRequest {
                            verb,
                            body,
                            request,
                        }));
                    }
                    Err(_) => send(request, 400, "text/plain", String::new()),
                }
            }
            // A stranger who never finishes their request must not hold up the person.
            _ => {
                _ = std::thread::Builder::new()
                    .spawn(|| send(request, 403, "text/plain", String::new()))
            }
        }
        Ok(None)
    }
}

impl PageRequest {
    pub fn answer(self, body: &Value) {
        send(self.request, 200, "application/json", body.to_string());
    }
}

fn send(request: Request, status: u16, kind: &str, body: String) {
    let headers = [
        ("Content-Type", &*format!("{kind}; charset=utf-8")),
        ("Cache-Control", "no-store"),
        ("Content-Security-Policy", "frame-ancestors 'none'"),
        ("Cross-Origin-Opener-Policy", "same-origin"),
        ("X-Content-Type-Options", "nosniff"),
    ];
    let headers = headers
        .into_iter()
        .filter_map(|(name, value)| Header::from_bytes(name, value).ok());
    // A tab that was closed is no error.
    _ = request.respond(headers.fold(
        Response::from_data(body).with_status_code(status),
        Response::with_header,
    ));
}
