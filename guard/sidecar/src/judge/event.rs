//! Parses the event that a host sends to its hook.

use cleanup_engine::sandbox::Os;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::HostCall;
use crate::hosts::definition::EventFormat;
use crate::hosts::{HookHost, OWN_NAME};

pub struct HookEvent {
    pub call: HostCall,
    /// The working folder, if the event gives one.
    pub cwd: Option<String>,
}

pub fn parse(host: HookHost, event: &[u8]) -> serde_json::Result<HookEvent> {
    match host.definition().hook.event_format {
        EventFormat::ToolCall => parse_as::<ToolUse>(host, event),
        EventFormat::Cursor => parse_as::<CursorCall>(host, event),
    }
}

fn parse_as<Call>(host: HookHost, event: &[u8]) -> serde_json::Result<HookEvent>
where
    Call: DeserializeOwned + Into<ToolUse>,
{
    let event: RawEvent<Call> = serde_json::from_slice(event)?;
    let tool_use: ToolUse = event.call.into();
    // Cursor often sends an empty `cwd`.
    let mut folders = event.cwd.iter().chain(&event.workspace_roots);
    let cwd = folders.find(|folder| !folder.is_empty());
    Ok(HookEvent {
        call: HostCall {
            host: *host,
            tool: tool_use.tool_name,
            input: tool_use.tool_input,
        },
        cwd: cwd.map(|folder| without_slash_before_drive(folder).to_owned()),
    })
}

/// On Windows Cursor writes a folder as `/c:/work`.
fn without_slash_before_drive(folder: &str) -> &str {
    match folder.as_bytes() {
        [b'/', _, b':', ..] if Os::REAL == Os::Windows => &folder[1..],
        _ => folder,
    }
}

#[derive(Deserialize)]
struct RawEvent<Call> {
    cwd: Option<String>,
    #[serde(default)]
    workspace_roots: Vec<String>,
    #[serde(flatten)]
    call: Call,
}

#[derive(Deserialize)]
struct ToolUse {
    tool_name: String,
    tool_input: Value,
}

/// A tool call in one of Cursor's events. Cursor reports each call twice: in a general event, and
/// in one for its kind.
#[derive(Deserialize)]
#[serde(tag = "hook_event_name")]
enum CursorCall {
    #[serde(rename = "preToolUse")]
    Any(ToolUse),
    #[serde(rename = "beforeShellExecution")]
    Shell { command: String },
    #[serde(rename = "beforeReadFile")]
    Read { file_path: String },
    #[serde(rename = "beforeMCPExecution")]
    Mcp(CursorMcpCall),
}

impl From<CursorCall> for ToolUse {
    fn from(call: CursorCall) -> ToolUse {
        match call {
            CursorCall::Any(tool_use) => tool_use,
            CursorCall::Shell { command } => ToolUse {
                tool_name: "Shell".into(),
                tool_input: json!({ "command": command }),
            },
            CursorCall::Read { file_path } => ToolUse {
                tool_name: "Read".into(),
                tool_input: json!({ "file_path": file_path }),
            },
            CursorCall::Mcp(call) => ToolUse {
                tool_name: call.name_in_table(),
                tool_input: Value::Null,
            },
        }
    }
}

#[derive(Deserialize)]
struct CursorMcpCall {
    tool_name: String,
    mcp_server_name: Option<String>,
    /// The command that started the server.
    command: Option<String>,
}

impl CursorMcpCall {
    /// The tool's name as the general event gives it, which is `MCP:` and the name. Another
    /// server's tool that has the name of one of ours gets no prefix, so that it is not taken for
    /// ours.
    fn name_in_table(self) -> String {
        if crate::tools::is_own_tool(&self.tool_name) && !self.is_to_our_server() {
            self.tool_name
        } else {
            format!("MCP:{}", self.tool_name)
        }
    }

    fn is_to_our_server(&self) -> bool {
        match (&self.mcp_server_name, &self.command) {
            (Some(name), _) => name == OWN_NAME,
            (None, Some(command)) => command.contains(OWN_NAME),
            (None, None) => false,
        }
    }
}
