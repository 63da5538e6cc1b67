//! Makes the same calls on any surface, and writes down what comes back.

use std::fs;

use serde_json::{Value, json};

use super::mask::Mask;
use crate::support::{Client, Scratch, Terminal};

/// A way to meet the program. Between them, text and JSON are each seen in both languages.
#[derive(Clone, Copy, PartialEq)]
pub enum Surface {
    English,
    Chinese,
    /// The command line with `--json`, in Chinese.
    Json,
    /// MCP, in English.
    Mcp,
}

impl Surface {
    pub const ALL: [Surface; 4] = [Self::English, Self::Chinese, Self::Json, Self::Mcp];
    pub const COMMAND_LINE: [Surface; 3] = [Self::English, Self::Chinese, Self::Json];
    pub const PRINTED: [Surface; 2] = [Self::English, Self::Chinese];

    pub fn name(self) -> &'static str {
        match self {
            Surface::English => "en",
            Surface::Chinese => "zh",
            Surface::Json => "json",
            Surface::Mcp => "mcp",
        }
    }

    fn flags(self) -> &'static [&'static str] {
        match self {
            Surface::English | Surface::Mcp => &[],
            Surface::Chinese => &["--lang", "zh"],
            Surface::Json => &["--lang", "zh", "--json"],
        }
    }
}

pub struct Transcript {
    /// Started by the first call, so that a scene can set the machine's clock before it.
    client: Option<Client>,
    pub scratch: Scratch,
    pub surface: Surface,
    mask: Mask,
    lines: Vec<String>,
}

impl Transcript {
    pub fn new(surface: Surface) -> Transcript {
        let scratch = Scratch::new();
        Transcript {
            client: None,
            mask: Mask::new(&scratch),
            scratch,
            surface,
            lines: Vec::new(),
        }
    }

    pub fn text(&self) -> String {
        self.lines.join("\n")
    }

    /// Calls a tool with no terminal, and nobody who says yes.
    pub fn call(&mut self, tool: &str, arguments: Value) {
        self.ask(tool, arguments, "");
    }

    /// Calls a tool. `answers` has a letter for each question, and any further one gets a no.
    pub fn ask(&mut self, tool: &str, arguments: Value, answers: &str) {
        if self.surface == Surface::Mcp {
            return self.call_over_mcp(tool, &arguments, answers);
        }
        let words = command_line(tool, &arguments);
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        if answers.is_empty() {
            self.run(&words);
        } else {
            self.run_at_terminal(&words, answers);
        }
    }

    /// Calls `plan`, and returns the session.
    pub fn plan(&mut self, arguments: Value) -> String {
        self.call("plan", arguments);
        let history = self.scratch.json(&["history", "--all"]);
        history["sessions"][0]["session"].as_str().unwrap().into()
    }

    /// Runs a command with no terminal.
    pub fn run(&mut self, words: &[&str]) {
        self.run_with_input(words, "");
    }

    pub fn run_with_input(&mut self, words: &[&str], input: &str) {
        let words = self.start_command(words);
        if !input.is_empty() {
            self.write(&format!("[stdin] {input}"));
        }
        let finished = self.scratch.run_with_input(&words, input);
        self.write_output(&finished.stdout);
        if !finished.stderr.is_empty() {
            self.write(&format!("[stderr]\n{}", finished.stderr));
        }
        self.write(&format!("[status {}]\n\n", finished.status));
    }

    /// Writes down a file of a run's audit.
    pub fn stored(&mut self, session: &str, file: &str) {
        let text = fs::read_to_string(self.scratch.audit(session, file)).unwrap();
        self.write(&format!("=== {file}"));
        if file.ends_with(".json") {
            self.write_json(&serde_json::from_str(&text).unwrap());
        } else {
            self.write_output(&text.replace('\u{feff}', "[byte-order mark]"));
        }
        self.lines.push(String::new());
    }

    fn run_at_terminal(&mut self, words: &[&str], answers: &str) {
        let words = self.start_command(words);
        let terminal = Terminal::start(&self.scratch, &words);
        let (status, screen) = terminal.converse(answers);
        if self.surface == Surface::Json {
            // The questions are those of the printed surfaces.
            self.write_output(screen.lines().last().unwrap());
        } else {
            self.write(&screen);
        }
        self.write(&format!("[status {status}]\n\n"));
    }

    /// Writes down the command, and returns its words with the surface's flags.
    fn start_command<'a>(&mut self, words: &[&'a str]) -> Vec<&'a str> {
        let words = [words, self.surface.flags()].concat();
        self.write(&format!("$ cleanup-mode {}", words.join(" ")));
        words
    }

    fn call_over_mcp(&mut self, tool: &str, arguments: &Value, answers: &str) {
        self.write(&format!("> clean_{tool} {arguments}"));
        let client = self
            .client
            .get_or_insert_with(|| Client::start(&self.scratch));
        let mut answers = answers.chars();
        let mut dialogue = Vec::new();
        let mut result = client.attempt(&format!("clean_{tool}"), arguments, |question| {
            let answer = answers.next().unwrap_or('n');
            dialogue.push(format!("{question} [{answer}]\n\n"));
            answer == 'y'
        });
        for question in dialogue {
            self.write(&question);
        }

        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        if serde_json::from_str::<Value>(&text)
            .is_ok_and(|text| text == result["structuredContent"])
        {
            result["content"][0]["text"] = json!("[structuredContent]");
        } else if result["isError"] == false {
            self.write(&text);
            result["content"][0]["text"] = json!("[the text above]");
        }
        self.write_json(&result);
        self.lines.push(String::new());
    }

    /// Writes down each line as JSON if it is an object, and otherwise as text.
    fn write_output(&mut self, output: &str) {
        for line in output.lines() {
            match serde_json::from_str(line) {
                Ok(object @ Value::Object(_)) => self.write_json(&object),
                _ => self.write(&format!("{line}\n")),
            }
        }
    }

    fn write_json(&mut self, value: &Value) {
        let masked = self.mask.json("", value);
        self.lines.push(lay_out(&masked, 0));
    }

    fn write(&mut self, text: &str) {
        let masked = self.mask.text(text);
        for line in masked.lines() {
            self.lines.push(line.trim_end().into());
        }
    }
}

/// A tool's arguments as the command line takes them.
fn command_line(tool: &str, arguments: &Value) -> Vec<String> {
    let mut words = vec![tool.to_owned()];
    for (name, value) in arguments.as_object().unwrap() {
        let is_positional = matches!(name.as_str(), "path" | "paths" | "session" | "command");
        let values = match value {
            Value::Array(values) => values.clone(),
            other => vec![other.clone()],
        };
        for value in values {
            if !is_positional {
                words.push(flag_for(name));
            }
            match value {
                Value::Bool(_) => {}
                Value::String(text) => words.push(text),
                other => words.push(other.to_string()),
            }
        }
    }
    words
}

/// Turns `olderThanDays` into `--older-than-days`.
fn flag_for(name: &str) -> String {
    let mut flag = String::from("--");
    for letter in name.chars() {
        if letter.is_ascii_uppercase() {
            flag.push('-');
        }
        flag.push(letter.to_ascii_lowercase());
    }
    flag
}

/// Writes JSON with sorted keys, and with short members side by side to keep the files short.
pub fn lay_out(value: &Value, depth: usize) -> String {
    const WIDTH: usize = 110;
    let (open, members, close): (_, Vec<String>, _) = match value {
        Value::Array(rows) => {
            let rows = rows.iter().map(|row| lay_out(row, depth + 1));
            ('[', rows.collect(), ']')
        }
        Value::Object(fields) => {
            let mut fields: Vec<_> = fields.iter().collect();
            fields.sort_by_key(|(name, _)| *name);
            let fields = fields
                .iter()
                .map(|(name, field)| format!("{name}: {}", lay_out(field, depth + 1)));
            ('{', fields.collect(), '}')
        }
        scalar => return scalar.to_string(),
    };

    let mut lines: Vec<String> = Vec::new();
    let fits = |line: &str| !line.contains('\n') && line.chars().count() + 2 * depth <= WIDTH;
    for member in members {
        match lines.last_mut() {
            Some(line) if fits(&format!("{line}, {member}")) => *line += &format!(", {member}"),
            _ => lines.push(member),
        }
    }
    let indent = "  ".repeat(depth);
    match &lines[..] {
        [] => format!("{open}{close}"),
        [line] if fits(line) => format!("{open}{line}{close}"),
        _ => {
            let body = lines.join(&format!(",\n{indent}  "));
            format!("{open}\n{indent}  {body}\n{indent}{close}")
        }
    }
}
