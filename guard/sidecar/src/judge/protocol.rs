//! How each host words a hook's event, and the answer to it.

use cleanup_engine::sandbox::Os;
use serde::Deserialize;
use serde_json::{Value, json};

use super::HostCall;
use crate::host::{HookHost, Host, OWN_NAME};
use crate::words::json_text;

#[derive(Deserialize)]
struct Event<Call> {
    cwd: Option<String>,
    #[serde(default)]
    workspace_roots: Vec<String>,
    #[serde(flatten)]
    call: Call,
}

#[derive(Deserialize)]
struct ToolCall {
    tool_name: String,
    tool_input: Value,
}

/// Cursor reports a call once in general, and once more by its kind.
#[derive(Deserialize)]
#[serde(tag = "hook_event_name")]
enum CursorCall {
    #[serde(rename = "preToolUse")]
    Any(ToolCall),
    #[serde(rename = "beforeShellExecution")]
    Shell { command: String },
    #[serde(rename = "beforeReadFile")]
    Read { file_path: String },
    #[serde(rename = "beforeMCPExecution")]
    Mcp {
        tool_name: String,
        mcp_server_name: Option<String>,
        command: Option<String>,
    },
}

impl From<CursorCall> for ToolCall {
    fn from(call: CursorCall) -> ToolCall {
        let (tool_name, tool_input) = match call {
            CursorCall::Any(call) => return call,
            CursorCall::Shell { command } => ("Shell".into(), json!({ "command": command })),
            CursorCall::Read { file_path } => ("Read".into(), json!({ "file_path": file_path })),
            CursorCall::Mcp {
                tool_name,
                mcp_server_name,
                command,
            } => {
                let is_our_server = match mcp_server_name {
                    Some(name) => name == OWN_NAME,
                    None => command.is_some_and(|command| command.contains(OWN_NAME)),
                };
                // Without the prefix, no table takes it for ours.
                let is_namesake = !is_our_server && crate::mcp::is_own_tool(&tool_name);
                (
                    if is_namesake {
                        tool_name
                    } else {
                        format!("MCP:{tool_name}")
                    },
                    Value::Null,
                )
            }
        };
        ToolCall {
            tool_name,
            tool_input,
        }
    }
}

/// The call, and the working folder if the event gives one.
pub(super) fn read(host: HookHost, event: &[u8]) -> serde_json::Result<(HostCall, Option<String>)> {
    let Event {
        cwd,
        workspace_roots,
        call,
    } = match host {
        HookHost::Claude | HookHost::Codex | HookHost::Gemini => serde_json::from_slice(event)?,
        HookHost::Cursor => {
            let Event {
                cwd,
                workspace_roots,
                call,
            } = serde_json::from_slice::<Event<CursorCall>>(event)?;
            Event {
                cwd,
                workspace_roots,
                call: ToolCall::from(call),
            }
        }
    };
    // Cursor often sends an empty `cwd`.
    let cwd = cwd
        .into_iter()
        .chain(workspace_roots)
        .find(|folder| !folder.is_empty());
    let cwd = cwd.map(|folder| without_slash_before_drive(&folder).to_owned());
    Ok((
        HostCall {
            host: Host::Hooked(host),
            tool: call.tool_name,
            input: call.tool_input,
        },
        cwd,
    ))
}

/// On Windows Cursor writes a folder as `/c:/work`.
fn without_slash_before_drive(folder: &str) -> &str {
    match folder.as_bytes() {
        [b'/', _, b':', ..] if Os::REAL == Os::Windows => &folder[1..],
        _ => folder,
    }
}

/// Never "allow": that would skip the host's own permission prompt, which is not ours to waive. `input` replaces the
/// call's arguments, in a host that lets a hook do that without approving the call.
pub fn no_objection(host: HookHost, input: Option<&Value>) -> String {
    let answer = match (host, input) {
        (HookHost::Claude, Some(input)) => {
            json!({ "hookSpecificOutput": { "hookEventName": "PreToolUse", "updatedInput": input } })
        }
        (HookHost::Gemini, Some(input)) => {
            json!({ "hookSpecificOutput": { "hookEventName": "BeforeTool", "tool_input": input } })
        }
        (HookHost::Claude | HookHost::Gemini, None) | (HookHost::Codex, _) => return String::new(),
        // Under `failClosed`, silence is a failure.
        (HookHost::Cursor, _) => json!({}),
    };
    json_text(&answer) + "\n"
}

pub fn denial(host: HookHost, reason: &str) -> String {
    let text = json_text(&match host {
        HookHost::Claude | HookHost::Codex => json!({ "hookSpecificOutput": {
            "hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason,
        }}),
        HookHost::Gemini => json!({ "decision": "deny", "reason": reason }),
        HookHost::Cursor => {
            json!({ "permission": "deny", "user_message": reason, "agent_message": reason })
        }
    });
    // PowerShell may recode the answer, and one that no longer parses is no denial.
    if Os::REAL == Os::Windows {
        text.encode_utf16().map(in_ascii).collect()
    } else {
        text
    }
}

fn in_ascii(unit: u16) -> String {
    u8::try_from(unit)
        .ok()
        .filter(u8::is_ascii)
        .map_or(format!("\\u{unit:04x}"), |byte| char::from(byte).into())
}

/// The reason, if the host would read `answer` as a denial.
pub fn denied_for(host: HookHost, answer: &str) -> Option<String> {
    let answer: Value = serde_json::from_str(answer).ok()?;
    let (fields, decision, reason) = match host {
        HookHost::Claude | HookHost::Codex => (
            &answer["hookSpecificOutput"],
            "permissionDecision",
            "permissionDecisionReason",
        ),
        HookHost::Gemini => (&answer, "decision", "reason"),
        HookHost::Cursor => (&answer, "permission", "user_message"),
    };
    fields[reason]
        .as_str()
        .filter(|_| fields[decision] == "deny")
        .map(Into::into)
}

/// The event that comes before any tool.
pub fn general_event(host: HookHost) -> &'static str {
    match host {
        HookHost::Claude | HookHost::Codex => "PreToolUse",
        HookHost::Gemini => "BeforeTool",
        HookHost::Cursor => "preToolUse",
    }
}

/// What the host sends before it runs a shell command.
pub fn shell_event(host: HookHost, command: &str, cwd: &str) -> Value {
    let tool = match host {
        HookHost::Claude | HookHost::Codex => "Bash",
        HookHost::Gemini => "run_shell_command",
        HookHost::Cursor => "Shell",
    };
    json!({ "hook_event_name": general_event(host), "cwd": cwd, "tool_name": tool, "tool_input": { "command": command } })
}
