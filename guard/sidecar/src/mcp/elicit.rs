//! Questions by elicitation: the client shows them to the person, and the model never sees them.

use cleanup_engine::run::{Person, Prompt};
use rmcp::RoleServer;
use rmcp::model::{ClientResult, ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction, ServerRequest};
use rmcp::service::{ElicitationMode, PeerRequestOptions, RequestContext};
use serde_json::json;
use tokio::runtime::Handle;

use crate::words::{Lang, say};

pub struct Client {
    call: RequestContext<RoleServer>,
    runtime: Handle,
    lang: Lang,
}

impl Client {
    /// `None` when the client cannot ask.
    pub fn of(call: &RequestContext<RoleServer>, lang: Lang) -> Option<Client> {
        let can_ask = call.peer.supported_elicitation_modes().contains(&ElicitationMode::Form);
        can_ask.then(|| Client { call: call.clone(), runtime: Handle::current(), lang })
    }

    /// Cancelling the call withdraws its question, so that the client can take it off the screen.
    async fn answer_to(&self, form: ElicitRequestParams) -> Option<ElicitResult> {
        let request = ServerRequest::ElicitRequest(ElicitRequest::new(form));
        let mut open = self.call.peer.send_cancellable_request(request, PeerRequestOptions::no_options()).await.ok()?;
        match self.call.ct.run_until_cancelled(&mut open.rx).await {
            Some(Ok(Ok(ClientResult::ElicitResult(answer)))) => Some(answer),
            Some(_) => None,
            None => open.cancel(None).await.ok().and(None),
        }
    }
}

impl Person for Client {
    fn agrees(&mut self, prompt: &Prompt) -> bool {
        let field = json!({ "type": "boolean", "title": say!(self.lang, "confirm-field"), "default": false });
        let schema = json!({ "type": "object", "properties": { "confirm": field }, "required": ["confirm"] });
        let requested_schema = serde_json::from_value(schema).expect("one boolean field is a valid form");
        let message = prompt.text.clone();
        let form = ElicitRequestParams::FormElicitationParams { meta: None, message, requested_schema };
        self.runtime.block_on(self.answer_to(form)).is_some_and(|answer| {
            answer.action == ElicitationAction::Accept
                && answer.content.is_some_and(|content| content["confirm"] == true)
        })
    }
}
