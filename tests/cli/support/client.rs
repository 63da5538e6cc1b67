//! An MCP client, with a scripted person behind its elicitations.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::{Scratch, layout};

pub struct Client {
    server: Arc<Mutex<Child>>,
    input: Option<ChildStdin>,
    output: Lines<BufReader<ChildStdout>>,
    pub last_id: u64,
    /// Every question that the server has asked so far.
    pub questions: Vec<String>,
}

impl Client {
    /// Starts a server, and greets it as a client that can ask the person.
    pub fn start(scratch: &Scratch) -> Client {
        Client::with_capabilities(scratch, &json!({ "elicitation": {} }))
    }

    /// Starts a server and skips the handshake, as clients may from revision 2026-07-28.
    pub fn ungreeted(scratch: &Scratch) -> Client {
        let mut server = scratch
            .program(&["mcp"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(server.stdout.take().unwrap()).lines();
        let input = server.stdin.take();
        Client {
            server: Arc::new(Mutex::new(server)),
            input,
            output,
            last_id: 0,
            questions: Vec::new(),
        }
    }

    pub fn with_capabilities(scratch: &Scratch, capabilities: &Value) -> Client {
        let mut client = Client::ungreeted(scratch);
        let info = json!({ "name": "tests", "version": "1" });
        client.request(
            "initialize",
            &json!({
                "protocolVersion": "2025-06-18",
                "capabilities": capabilities,
                "clientInfo": info,
            }),
        );
        client.receive();
        client.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        client
    }

    /// Sends one line. A failure is ignored, because a test may have killed the server.
    pub fn send(&mut self, message: &impl std::fmt::Display) {
        _ = self
            .input
            .as_mut()
            .unwrap()
            .write_all(format!("{message}\n").as_bytes());
    }

    pub fn pid(&self) -> u32 {
        self.server.lock().unwrap().id()
    }

    /// Returns a function that kills the server, for another thread to call.
    pub fn killer(&self) -> impl FnOnce() + Send + use<> {
        let server = self.server.clone();
        move || server.lock().unwrap().kill().unwrap()
    }

    pub fn request(&mut self, method: &str, parameters: &Value) {
        self.last_id += 1;
        self.send(&json!({
            "jsonrpc": "2.0",
            "id": self.last_id,
            "method": method,
            "params": parameters,
        }));
    }

    /// The server's next message, or null once it has gone.
    pub fn receive(&mut self) -> Value {
        self.output
            .next()
            .and_then(|line| serde_json::from_str(&line.ok()?).ok())
            .unwrap_or_default()
    }

    /// Calls `tool` and returns its whole result. `reply` answers each elicitation.
    pub fn exchange(
        &mut self,
        tool: &str,
        arguments: &Value,
        mut reply: impl FnMut(&Value) -> Value,
    ) -> Value {
        self.request(
            "tools/call",
            &json!({ "name": tool, "arguments": with_places_here(arguments) }),
        );
        loop {
            let message = self.receive();
            if message["method"] == "elicitation/create" {
                let form = &message["params"];
                self.questions
                    .push(form["message"].as_str().unwrap().to_owned());
                let answer = reply(form);
                self.send(&json!({ "jsonrpc": "2.0", "id": message["id"], "result": answer }));
            } else if message["id"] == self.last_id || message.is_null() {
                return message["result"].clone();
            }
        }
    }

    /// Calls `tool` and returns its whole result, which may be an error. `agrees` answers each
    /// question.
    pub fn attempt(
        &mut self,
        tool: &str,
        arguments: &Value,
        mut agrees: impl FnMut(&str) -> bool,
    ) -> Value {
        self.exchange(tool, arguments, |form| {
            let is_yes = agrees(form["message"].as_str().unwrap());
            json!({ "action": "accept", "content": { "confirm": is_yes } })
        })
    }

    /// Calls `tool`, which must succeed, and returns its structured result. `agrees` answers each
    /// question.
    #[track_caller]
    pub fn ask(
        &mut self,
        tool: &str,
        arguments: &Value,
        agrees: impl FnMut(&str) -> bool,
    ) -> Value {
        let result = self.attempt(tool, arguments, agrees);
        assert_eq!(result["isError"], false, "{result}");
        result["structuredContent"].clone()
    }

    /// Calls `tool`, which must succeed and ask nothing.
    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: &Value) -> Value {
        self.ask(tool, arguments, |question| panic!("asked: {question}"))
    }

    /// Makes a plan, and returns its session.
    #[track_caller]
    pub fn plan(&mut self, arguments: &Value) -> String {
        self.call("clean_plan", arguments)["session"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    /// Applies a plan, saying yes to the trash and no to whatever cannot be recovered.
    #[track_caller]
    pub fn trash(&mut self, session: &str) -> Value {
        self.ask("clean_apply", &json!({ "session": session }), |question| {
            !question.contains("cannot be recovered")
        })
    }

    /// Calls `tool` on a session, saying yes to every question.
    #[track_caller]
    pub fn agree(&mut self, tool: &str, session: &str) -> Value {
        self.ask(tool, &json!({ "session": session }), |_| true)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.input.take());
        _ = self.server.lock().unwrap().wait();
    }
}

/// Rewrites each path in `value` from Linux's layout to this system's.
fn with_places_here(value: &Value) -> Value {
    match value {
        Value::String(text) => layout::here(text).into(),
        Value::Array(values) => values.iter().map(with_places_here).collect(),
        Value::Object(fields) => fields
            .iter()
            .map(|(name, value)| (name, with_places_here(value)))
            .collect(),
        other => other.clone(),
    }
}
