//! The MCP server: its list of tools, malformed messages, long results and long calls.

use serde_json::{Value, json};

use crate::support::{Client, Scratch, assert_says, column};

#[test]
fn every_tool_is_listed_with_described_arguments() {
    let mut client = Client::start(&Scratch::new());
    client.request("tools/list", &json!({}));
    let tools = client.receive()["result"]["tools"].clone();
    assert_eq!(
        column(&tools, "name").join(" ").replace("clean_", ""),
        "status scan dupes discover classify protect plan apply restore purge history report \
         similar shell more"
    );
    let scan = &tools[1]["inputSchema"];
    assert_eq!(scan["required"], json!([]));
    assert_eq!(
        scan["properties"]["maxEntries"],
        json!({ "type": "integer", "description": "Stop after this many files and folders" })
    );
    assert_eq!(
        scan["properties"]["exclude"]["items"],
        json!({ "type": "string" })
    );
    assert_eq!(tools[9]["annotations"]["destructiveHint"], true);
}

#[test]
fn a_malformed_request_gets_an_error_and_the_server_goes_on() {
    let scratch = Scratch::with(&["~/a"]);
    let mut client = Client::start(&scratch);
    for (tool, arguments, message) in [
        ("clean_apply", json!({}), "missing field `session`"),
        ("clean_scan", json!({ "path": "~", "top": -1 }), "top: "),
        ("clean_scan", json!({ "path": "a\u{0}b" }), "cannot read"),
        ("clean_plan", json!({ "paths": "~/a" }), "paths: "),
        (
            "clean_plan",
            json!({ "paths": ["~/a"], "exclude": ["~/a"] }),
            "has no argument `exclude`",
        ),
        ("clean_plan", json!({ "lang": "zh" }), "需要提供路径"),
        ("clean_more", json!({ "cursor": "c9" }), "`c9` is unknown"),
    ] {
        let result = client.exchange(tool, &arguments, |_| Value::Null);
        assert_eq!(result["isError"], true, "{arguments}");
        assert_says(result["content"][0]["text"].as_str().unwrap(), message);
    }

    let found = client.call("clean_dupes", &json!({ "path": "~", "minBytes": null }));
    assert_eq!(found["scannedFiles"], 1);
}

#[test]
fn a_long_result_is_cut_and_its_cursors_lead_to_every_row() {
    let scratch = Scratch::new();
    for index in 0..300 {
        scratch.write(format!("~/many/{index}"), vec![1; index + 1]);
    }
    let mut client = Client::start(&scratch);
    let mut page = client.call("clean_scan", &json!({ "path": "~/many", "top": 300 }));
    let mut rows = page["largestFiles"].as_array().unwrap().clone();
    assert_eq!(page["files"], 300);
    assert_eq!(page["omitted"], json!(300 - rows.len()));

    while let Some(cursor) = page["more"][0].get("cursor").cloned() {
        assert!(page.to_string().len() < 12_000);
        page = client.call("clean_more", &json!({ "cursor": cursor }));
        rows.extend(page["items"].as_array().unwrap().clone());
    }
    let sizes = rows.iter().map(|row| row["bytes"].as_u64().unwrap());
    assert!(sizes.eq((1..=300).rev()));

    let manifest = client.call("clean_plan", &json!({ "ids": [rows[299]["id"]] }));
    assert_eq!(scratch.paths(&manifest["items"]), ["~/many/0"]);
}

#[test]
#[cfg(unix)]
fn a_long_call_reports_progress_holds_up_nothing_else_and_ends_when_cancelled() {
    let scratch = Scratch::new();
    // Comparing these would take hours.
    for name in ["~/d/a", "~/d/b"] {
        let path = scratch.write(name, "");
        let file = std::fs::File::options().write(true).open(path).unwrap();
        file.set_len(1 << 42).unwrap();
    }
    let mut client = Client::start(&scratch);
    let arguments = json!({ "path": "~/d", "timeoutMs": 3_600_000 });
    client.request(
        "tools/call",
        &json!({ "name": "clean_dupes", "arguments": arguments, "_meta": { "progressToken": 7 } }),
    );
    let long_call = client.last_id;
    let notes = [(); 3].map(|()| client.receive()["params"].take());
    assert!(
        notes.is_sorted_by(|a, b| a["progress"].as_f64() < b["progress"].as_f64()),
        "{notes:?}"
    );
    assert_eq!(notes[2]["progressToken"], 7);
    assert_says(notes[2]["message"].as_str().unwrap(), "Comparing: ");

    assert_eq!(scratch.run(&["judge", "df -h"]).status, 0);
    let scan = client.call("clean_scan", &json!({ "path": "~/d" }));
    assert_eq!(scan["files"], 2);

    client.send(&json!({
        "jsonrpc": "2.0",
        "method": "notifications/cancelled",
        "params": { "requestId": long_call },
    }));
    let is_reading = || {
        let manifest = scratch.json(&["plan", "~/d/a"]);
        manifest["items"][0].get("inUseBy").is_some()
    };
    assert!((0..20).any(|_| !is_reading()));
}

#[test]
fn a_line_that_cannot_be_parsed_is_answered_with_its_id_where_that_can_be_read() {
    let scratch = Scratch::new();
    let mut client = Client::start(&scratch);
    let call = |path: &str| {
        format!(
            r#"{{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{{"name":"clean_scan","arguments":{{"path":{path}}}}}}}"#
        )
    };
    for (line, id) in [
        ("{ not json".to_owned(), Value::Null),
        ("null".to_owned(), Value::Null),
        (call(r#""\ud800""#), json!(7)),
        (call("1e999"), json!(7)),
        (call(&("[".repeat(500) + &"]".repeat(500))), json!(7)),
        (r#"{"id":"a","method":5}"#.to_owned(), json!("a")),
        (call(&format!("\"{}\"", "a".repeat(17 << 20))), Value::Null),
    ] {
        client.send(&line);
        client.request("ping", &json!({}));
        let answer = client.receive();
        assert_eq!(answer["id"], id, "{line:.100}");
        assert!(answer["error"]["code"].is_i64(), "{line:.100}");
        assert_eq!(client.receive()["id"], client.last_id);
    }
}

#[test]
fn an_answer_that_cannot_be_parsed_is_a_no() {
    let scratch = Scratch::with(&["~/a"]);
    let mut client = Client::start(&scratch);
    client.request(
        "tools/call",
        &json!({ "name": "clean_apply", "arguments": { "session": scratch.plan(&["~/a"]) } }),
    );
    let question = client.receive()["id"].take();
    client.send(&format!(r#"{{"jsonrpc":"2.0","id":{question},"result":{{"action":"accept","content":{{"confirm":true,"a":"\ud800"}}}}}}"#));
    assert_eq!(
        client.receive()["result"]["structuredContent"]["items"][0]["result"],
        "declined"
    );
}
