//! Questions by elicitation: the client shows them to the person, and the model never sees them.

use cleanup_engine::model::{Answer, Prompt};
use rmcp::RoleServer;
use rmcp::model::{
    ClientResult, ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction,
    InputRequest, InputRequiredResult, InputResponses, ServerRequest,
};
use rmcp::service::{PeerRequestOptions, RequestContext};
use serde_json::json;

use crate::words::{Lang, say};

/// The name of the form's one required field. It is also the question's key in a result.
const CONFIRM: &str = "confirm";

/// Whether the client can show the person a form.
pub fn can_be_asked(context: &RequestContext<RoleServer>) -> bool {
    let elicitation = context
        .client_capabilities()
        .and_then(|capabilities| capabilities.elicitation);
    elicitation.is_some_and(|elicitation| elicitation.supports_form())
}

/// Whether the client's revision of the protocol lets a server send it requests. Later revisions
/// take a question as a result instead.
pub fn takes_requests(context: &RequestContext<RoleServer>) -> bool {
    context
        .protocol_version()
        .is_none_or(|version| version.has_initialize())
}

/// Asks by sending the client a request. Cancelling the call withdraws that request, so that the
/// client can take the question off the screen.
pub async fn ask(context: &RequestContext<RoleServer>, prompt: &Prompt, lang: Lang) -> Answer {
    let request = ServerRequest::ElicitRequest(form(prompt, lang));
    let options = PeerRequestOptions::no_options();
    let Ok(mut open) = context
        .peer
        .send_cancellable_request(request, options)
        .await
    else {
        return Answer::No;
    };
    match context.ct.run_until_cancelled(&mut open.rx).await {
        Some(Ok(Ok(ClientResult::ElicitResult(result)))) => answer_in(&result, prompt),
        Some(_) => Answer::No,
        None => {
            _ = open.cancel(None).await;
            Answer::No
        }
    }
}

/// Asks by returning a result, which the client answers by making the call again with `token`.
pub fn as_result(prompt: &Prompt, token: String, lang: Lang) -> InputRequiredResult {
    let question = InputRequest::Elicitation(form(prompt, lang));
    let questions = [(CONFIRM.to_owned(), question)];
    InputRequiredResult::new(Some(questions.into()), Some(token))
}

/// Returns the answer that a retry brings to `prompt`, or `None` when it brings none.
pub fn answer_among(responses: Option<&InputResponses>, prompt: &Prompt) -> Option<Answer> {
    let result = serde_json::from_value(responses?.get(CONFIRM)?.clone());
    Some(result.map_or(Answer::No, |result| answer_in(&result, prompt)))
}

/// Makes the form: `confirm`, and then an optional box for each tick, which starts out ticked.
///
/// They are booleans and not one multiple choice, which revisions before 2025-11-25 do not have.
fn form(prompt: &Prompt, lang: Lang) -> ElicitRequest {
    let title = say!(lang, "confirm-field");
    let mut fields = json!({ CONFIRM: { "type": "boolean", "title": title, "default": false } });
    for (position, label) in prompt.ticks.iter().enumerate() {
        fields[tick_field(position)] = json!({
            "type": "boolean",
            "title": label,
            "description": say!(lang, "tick-field"),
            "default": true,
        });
    }
    let schema = json!({ "type": "object", "properties": fields, "required": [CONFIRM] });
    let requested_schema = serde_json::from_value(schema).expect("booleans make a valid form");
    ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
        meta: None,
        message: prompt.text.clone(),
        requested_schema,
    })
}

/// Names a tick's field. The zero keeps the fields in order in a client that sorts them by name.
fn tick_field(position: usize) -> String {
    format!("include{:02}", position + 1)
}

/// Reads a filled form. A tick that is left out stays ticked, and one that is there has to be
/// `true`, so that a value which is not understood leaves files alone.
fn answer_in(result: &ElicitResult, prompt: &Prompt) -> Answer {
    let Some(content) = &result.content else {
        return Answer::No;
    };
    if result.action != ElicitationAction::Accept || content[CONFIRM] != true {
        return Answer::No;
    }
    let is_unticked = |position: &usize| {
        let tick = content.get(tick_field(*position));
        tick.is_some_and(|tick| tick != true)
    };
    Answer::Yes {
        unticked: (0..prompt.ticks.len()).filter(is_unticked).collect(),
    }
}
