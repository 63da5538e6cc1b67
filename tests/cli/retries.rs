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

fn apply(client: &mut Client, session: &str) -> Value {
    request(
        client,
        "tools/call",
        json!({ "name": "clean_apply", "arguments": { "session": session } }),
    )
}

fn retry(client: &mut Client, session: &str, state: &Value, yes: bool) -> Value {
    let answers = json!({ "confirm": { "action": "accept", "content": { "confirm": yes } } });
    let arguments = json!({ "session": session });
    let mut call = json!({ "name": "clean_apply", "arguments": arguments, "requestState": state, "inputResponses": answers });
    call.as_object_mut()
        .unwrap()
        .retain(|_, value| !value.is_null());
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
    for revision in [REVISION, "2025-11-25", "2025-06-18"] {
        assert!(
            offered["supportedVersions"]
                .as_array()
                .unwrap()
                .contains(&json!(revision)),
            "{offered}"
        );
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
    assert_eq!(
        retry(&mut client, &session, &json!("guessed"), true)["isError"],
        true
    );
    assert_eq!(retry(&mut client, &other, state, true)["isError"], true);

    question_in(&retry(&mut client, &session, state, true));
    let replayed = retry(&mut client, &session, state, true);
    assert_eq!(replayed["isError"], true);

    drop(client);
    assert!(
        ["~/a.md", "~/b.md", "~/other.md"]
            .iter()
            .all(|file| scratch.has(file))
    );
}

#[test]
fn a_call_that_is_made_afresh_withdraws_its_earlier_question() {
    let scratch = Scratch::with(&["~/a.md"]);
    let session = scratch.plan(&["~/a.md"]);
    let mut client = Client::ungreeted(&scratch);
    let earlier = apply(&mut client, &session);
    let later = apply(&mut client, &session);

    assert_eq!(
        retry(&mut client, &session, &earlier["requestState"], true)["isError"],
        true
    );
    assert_eq!(
        results(&retry(&mut client, &session, &later["requestState"], true)["structuredContent"]),
        ["trashed"]
    );
}

#[test]
fn a_retry_with_no_answer_is_asked_again() {
    let scratch = Scratch::with(&["~/a.md"]);
    let session = scratch.plan(&["~/a.md"]);
    let mut client = Client::ungreeted(&scratch);
    let first = apply(&mut client, &session);
    let call = json!({ "name": "clean_apply", "arguments": { "session": session }, "requestState": first["requestState"] });

    assert_eq!(
        question_in(&request(&mut client, "tools/call", call)),
        question_in(&first)
    );
}
