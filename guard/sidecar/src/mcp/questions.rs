//! Questions by elicitation: the client shows them to the person, and the model never sees them.

use rmcp::RoleServer;
use rmcp::model::{
    ClientResult, ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction,
    InputRequest, InputRequiredResult, InputResponses, ServerRequest,
};
use rmcp::service::{PeerRequestOptions, RequestContext};
use serde_json::json;

use crate::words::{Lang, say};

/// The name of the form's one field. It is also the question's key in a result.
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
pub async fn ask(context: &RequestContext<RoleServer>, text: String, lang: Lang) -> bool {
    let request = ServerRequest::ElicitRequest(form(text, lang));
    let options = PeerRequestOptions::no_options();
    let Ok(mut open) = context
        .peer
        .send_cancellable_request(request, options)
        .await
    else {
        return false;
    };
    match context.ct.run_until_cancelled(&mut open.rx).await {
        Some(Ok(Ok(ClientResult::ElicitResult(answer)))) => is_yes(&answer),
        Some(_) => false,
        None => {
            _ = open.cancel(None).await;
            false
        }
    }
}

/// Asks by returning a result, which the client answers by making the call again with `token`.
pub fn as_result(text: String, token: String, lang: Lang) -> InputRequiredResult {
    let question = InputRequest::Elicitation(form(text, lang));
    let questions = [(CONFIRM.to_owned(), question)];
    InputRequiredResult::new(Some(questions.into()), Some(token))
}

/// Whether a retry's answer is a clear yes. It is `None` when the retry brings no answer.
pub fn answer_among(responses: Option<&InputResponses>) -> Option<bool> {
    let answer = responses?.get(CONFIRM)?.clone();
    Some(serde_json::from_value(answer).is_ok_and(|answer| is_yes(&answer)))
}

fn form(message: String, lang: Lang) -> ElicitRequest {
    let field =
        json!({ "type": "boolean", "title": say!(lang, "confirm-field"), "default": false });
    let schema =
        json!({ "type": "object", "properties": { CONFIRM: field }, "required": [CONFIRM] });
    let requested_schema =
        serde_json::from_value(schema).expect("one boolean field is a valid form");
    ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
        meta: None,
        message,
        requested_schema,
    })
}

fn is_yes(answer: &ElicitResult) -> bool {
    let content = answer.content.as_ref();
    let is_ticked = content.is_some_and(|content| content[CONFIRM] == true);
    answer.action == ElicitationAction::Accept && is_ticked
}
