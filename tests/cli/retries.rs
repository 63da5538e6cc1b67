//! MCP 2026-07-28, in which a question is a result, and its answer comes with a retry of the call.

use serde_json::{Value, json};

use crate::support::{Client, Scratch, assert_says, results};

const REVISION: &str = "2026-07-28";

fn request(client: &mut Client, method: &str, mut parameters: Value) -> Value {
    parameters["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": REVISION,
        "io.modelcontextprotocol/clientInfo": { "name": "tests", "version": "1" },
        "io.modelcontextprotocol/clientCapabilities": { "elicitation": { "form": {} } },
    });
    client.request(method, &parameters);
    client.receive()["result"].clone()
}

fn apply_call(session: &str) -> Value {
    json!({ "name": "clean_apply", "arguments": { "session": session } })
}

fn apply(client: &mut Client, session: &str) -> Value {
    request(client, "tools/call", apply_call(session))
}

/// Calls again with an answer. A null `state` is left out.
fn retry(client: &mut Client, session: &str, state: &Value, yes: bool) -> Value {
    let answers = json!({ "confirm": { "action": "accept", "content": { "confirm": yes } } });
    let mut call = apply_call(session);
    call["inputResponses"] = answers;
    if !state.is_null() {
        call["requestState"] = state.clone();
    }
    request(client, "tools/call", call)
}

#[track_caller]
fn question_in(result: &Value) -> &str {
    assert_eq!(result["resultType"], "input_required", "{result}");
    result["inputRequests"]["confirm"]["params"]["message"]
        .as_str()
        .unwrap()
}

#[test]
fn discovery_offers_the_new_revision_and_the_old_ones() {
    let scratch = Scratch::new();
    let offered = request(
        &mut Client::ungreeted(&scratch),
        "server/discover",
        json!({}),
    );
    let supported = offered["supportedVersions"].as_array().unwrap();
    for revision in [REVISION, "2025-11-25", "2025-06-18"] {
        assert!(supported.contains(&json!(revision)), "{offered}");
    }
}

#[test]
fn each_answer_goes_to_the_question_that_was_shown() {
    let scratch = Scratch::with(&["~/first.md", "~/second.md"]);
    let session = scratch.plan(&["~/first.md", "~/second.md"]);
    let mut client = Client::ungreeted(&scratch);
    let mut result = apply(&mut client, &session);
    for _ in 0..2 {
        let yes = question_in(&result).contains("second.md");
        result = retry(&mut client, &session, &result["requestState"], yes);
    }
    let mut outcomes = results(&result["structuredContent"]);
    outcomes.sort();
    assert_eq!(outcomes, ["declined", "trashed"]);
    assert!(scratch.has("~/first.md"));
    assert!(!scratch.has("~/second.md"));
}

#[test]
fn a_yes_that_answers_no_open_question_moves_nothing() {
    let scratch = Scratch::with(&["~/a.md", "~/b.md", "~/other.md"]);
    let session = scratch.plan(&["~/a.md", "~/b.md"]);
    let other = scratch.plan(&["~/other.md"]);
    let mut client = Client::ungreeted(&scratch);

    let sent_ahead = retry(&mut client, &session, &Value::Null, true);
    assert_says(question_in(&sent_ahead), "This is your own data");
    let state = &sent_ahead["requestState"];
    let guessed = retry(&mut client, &session, &json!("guessed"), true);
    assert_eq!(guessed["isError"], true);
    let for_another_run = retry(&mut client, &other, state, true);
    assert_eq!(for_another_run["isError"], true);
    question_in(&retry(&mut client, &session, state, true));
    let replayed = retry(&mut client, &session, state, true);
    assert_eq!(replayed["isError"], true);

    drop(client);
    for file in ["~/a.md", "~/b.md", "~/other.md"] {
        assert!(scratch.has(file), "{file}");
    }
}

#[test]
fn a_call_that_is_made_afresh_withdraws_its_earlier_question() {
    let scratch = Scratch::with(&["~/a.md"]);
    let session = scratch.plan(&["~/a.md"]);
    let mut client = Client::ungreeted(&scratch);
    let earlier = apply(&mut client, &session);
    let later = apply(&mut client, &session);

    let withdrawn = retry(&mut client, &session, &earlier["requestState"], true);
    assert_eq!(withdrawn["isError"], true);
    let answered = retry(&mut client, &session, &later["requestState"], true);
    assert_eq!(results(&answered["structuredContent"]), ["trashed"]);
}

#[test]
fn a_retry_with_no_answer_is_asked_again() {
    let scratch = Scratch::with(&["~/a.md"]);
    let session = scratch.plan(&["~/a.md"]);
    let mut client = Client::ungreeted(&scratch);
    let first = apply(&mut client, &session);
    let mut call = apply_call(&session);
    call["requestState"] = first["requestState"].clone();

    let second = request(&mut client, "tools/call", call);
    assert_eq!(question_in(&second), question_in(&first));
}
