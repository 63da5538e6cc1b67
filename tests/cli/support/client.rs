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
    /// Every question so far.
    pub questions: Vec<String>,
}

impl Client {
    pub fn start(scratch: &Scratch) -> Client {
        Client::with_capabilities(scratch, &json!({ "elicitation": {} }))
    }

    /// With no handshake, as from revision 2026-07-28.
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
            &json!({ "protocolVersion": "2025-06-18", "capabilities": capabilities, "clientInfo": info }),
        );
        client.receive();
        client.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        client
    }

    /// To a server that was killed, it sends nothing.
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

    pub fn killer(&self) -> impl FnOnce() + Send + use<> {
        let server = self.server.clone();
        move || server.lock().unwrap().kill().unwrap()
    }

    pub fn request(&mut self, method: &str, parameters: &Value) {
        self.last_id += 1;
        self.send(&json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": parameters }));
    }

    /// Null once the server has gone.
    pub fn receive(&mut self) -> Value {
        self.output
            .next()
            .and_then(|line| serde_json::from_str(&line.ok()?).ok())
            .unwrap_or_default()
    }

    /// The whole result, with `reply` answering each elicitation.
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
                self.questions
                    .push(message["params"]["message"].as_str().unwrap().to_owned());
                self.send(&json!({ "jsonrpc": "2.0", "id": message["id"], "result": reply(&message["params"]) }));
            } else if message["id"] == self.last_id || message.is_null() {
                return message["result"].clone();
            }
        }
    }

    /// Like [`Client::ask`], and the call may fail.
    pub fn attempt(
        &mut self,
        tool: &str,
        arguments: &Value,
        mut agrees: impl FnMut(&str) -> bool,
    ) -> Value {
        let reply = |form: &Value| json!({ "action": "accept", "content": { "confirm": agrees(form["message"].as_str().unwrap()) } });
        self.exchange(tool, arguments, reply)
    }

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

    /// For a tool that must ask nothing.
    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: &Value) -> Value {
        self.ask(tool, arguments, |question| panic!("asked: {question}"))
    }

    /// Returns the session.
    #[track_caller]
    pub fn plan(&mut self, arguments: &Value) -> String {
        self.call("clean_plan", arguments)["session"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    /// Says yes to the trash, and no to whatever is for good.
    #[track_caller]
    pub fn trash(&mut self, session: &str) -> Value {
        self.ask("clean_apply", &json!({ "session": session }), |question| {
            !question.contains("cannot be recovered")
        })
    }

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
