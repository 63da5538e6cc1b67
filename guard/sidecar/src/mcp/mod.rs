//! `cleanup-mode mcp`: the tools over MCP on stdio.

mod arguments;
mod catalog;
mod elicit;
mod next;
mod pages;
mod prompts;
mod results;
mod transport;

use std::borrow::Cow;
use std::convert::Infallible;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use cleanup_engine::disk::start_walkers;
use cleanup_engine::disk::survey::Pulse;
use cleanup_engine::{Error, Site, inert};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, GetPromptRequestParams, GetPromptResponse,
    Implementation, ListPromptsResult, ListToolsResult, PaginatedRequestParams, ProgressNotificationParam,
    ProtocolVersion, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Map, Value};
use tokio::sync::oneshot;

use crate::tools::{self, Call, Ids};
use crate::words::{Complaint, Lang, json_text, quoted, say};
use elicit::Client;
use pages::Pages;

/// Hosts give up on a tool after about a minute, and a partial measurement is better than none.
const WALK_TIMEOUT_MS: u64 = 45_000;
const PROGRESS_EVERY: Duration = Duration::from_millis(200);
/// The tool that returns the rest of a result that was cut.
const MORE: &str = "clean_more";

pub fn is_own_tool(name: &str) -> bool {
    name == MORE || tools::by_tool_name(name).is_some()
}

#[derive(Clone)]
struct Server(Arc<State>);

struct State {
    site: Site,
    /// From `--lang`.
    lang: Option<Lang>,
    ids: Ids,
    pages: Pages,
    calls: Mutex<Vec<JoinHandle<()>>>,
}

pub fn serve(site: Site, lang: Option<Lang>) -> Result<(), Complaint> {
    let state = Arc::new(State { site, lang, ids: Ids::default(), pages: Pages::default(), calls: Mutex::default() });
    let lang = state.lang(None);
    let no_thread = |error| lang.complaint(&Error::NoThread(error));
    let transport = transport::Stdio::start(lang).map_err(no_thread)?;
    start_walkers().map_err(no_thread)?;
    let served = tokio::runtime::Builder::new_current_thread().enable_time().build().and_then(|runtime| {
        runtime.block_on(async {
            let running = Server(state.clone()).serve(transport).await.map_err(io::Error::other)?;
            running.waiting().await.map(drop).map_err(io::Error::other)
        })
    });
    // A call that is under way has been cancelled by now, and still writes its audit.
    let calls = std::mem::take(&mut *state.calls());
    for call in calls {
        _ = call.join();
    }
    served.map_err(|error| lang.broken_stream(&error))
}

/// Stops the work when its call is cancelled, or dropped because the client has gone.
struct CancelOnDrop(Arc<Pulse>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_prompts().enable_tools().build())
            .with_server_info(Implementation::new("cleanup-mode", env!("CARGO_PKG_VERSION")))
            .with_instructions(say!(self.0.lang(None), "mcp-instructions"))
    }

    /// Later revisions have no requests from the server, and a question here is one.
    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        ProtocolVersion::KNOWN_VERSIONS.iter().filter(|version| version.has_initialize()).cloned().collect()
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(prompts::all()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        let unknown = || say!(self.0.lang(None), "error-prompt", name = quoted(&request.name));
        prompts::named(&request.name).map(Into::into).ok_or_else(|| ErrorData::invalid_params(unknown(), None))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(catalog::tools(self.0.lang(None))))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let mut arguments = request.arguments.unwrap_or_default();
        let asked = arguments.get("lang").and_then(|tag| Lang::from_tag(tag.as_str()?));
        let lang = self.0.lang(asked);
        if !is_own_tool(&request.name) {
            return Err(ErrorData::invalid_params(say!(lang, "error-tool", name = quoted(&request.name)), None));
        }
        let refusal = |complaint: Complaint| CallToolResult::error(vec![ContentBlock::text(complaint.body(lang))]);
        if let Err(complaint) = arguments::refuse_unknown(&request.name, &arguments, lang) {
            return Ok(refusal(complaint).into());
        }
        // Many models write `null` for an argument that they mean to leave out.
        arguments.retain(|_, value| !value.is_null());

        let stop = CancelOnDrop(Arc::default());
        let (state, pulse, client) = (self.0.clone(), stop.0.clone(), Client::of(&context, lang));
        let mut work = match self.0.in_background(move || state.run(&request.name, arguments, asked, pulse, client)) {
            Ok(work) => work,
            Err(error) => return Ok(refusal(lang.complaint(&error)).into()),
        };
        let finished = tokio::select! {
            finished = &mut work => finished,
            never = tell_progress(&context, stop.0.clone(), lang) => match never {},
            () = context.ct.cancelled() => {
                drop(stop);
                work.await
            }
        };
        Ok(match finished.map_err(|error| ErrorData::internal_error(error.to_string(), None))? {
            Ok(result) => {
                let mut answer = CallToolResult::success(vec![ContentBlock::text(json_text(&result))]);
                answer.structured_content = Some(result);
                answer.into()
            }
            Err(complaint) => refusal(complaint).into(),
        })
    }
}

/// For as long as it is awaited, if the client gave a token.
async fn tell_progress(context: &RequestContext<RoleServer>, pulse: Arc<Pulse>, lang: Lang) -> Infallible {
    let Some(token) = context.meta.get_progress_token() else { return std::future::pending().await };
    let mut told = 0;
    loop {
        tokio::time::sleep(PROGRESS_EVERY).await;
        // Each notification must have a larger number than the last, over all the steps of a call.
        if pulse.work_done() > told {
            told = pulse.work_done();
            let note = ProgressNotificationParam::new(token.clone(), told as f64)
                .with_message(lang.progress(pulse.progress()));
            _ = context.peer.notify_progress(note).await;
        }
    }
}

impl State {
    fn lang(&self, asked: Option<Lang>) -> Lang {
        Lang::choose(asked.or(self.lang), Some(&self.site))
    }

    fn calls(&self) -> MutexGuard<'_, Vec<JoinHandle<()>>> {
        self.calls.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Tokio's own pool is not used, since it panics or waits for ever when the system refuses it a thread.
    fn in_background<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<oneshot::Receiver<T>, Error> {
        let (sender, receiver) = oneshot::channel();
        let thread = thread::Builder::new().spawn(move || _ = sender.send(work())).map_err(Error::NoThread)?;
        let mut calls = self.calls();
        calls.retain(|call| !call.is_finished());
        calls.push(thread);
        Ok(receiver)
    }

    fn run(
        &self,
        name: &str,
        arguments: Map<String, Value>,
        asked: Option<Lang>,
        pulse: Arc<Pulse>,
        client: Option<Client>,
    ) -> Result<Value, Complaint> {
        let lang = self.lang(asked);
        let Some(tool) = tools::by_tool_name(name) else {
            let cursor = arguments.get("cursor").and_then(Value::as_str).unwrap_or_default();
            return self.pages.next(cursor).ok_or_else(|| say!(lang, "error-cursor", cursor = quoted(cursor)).into());
        };
        let malformed =
            |error: serde_path_to_error::Error<_>| say!(lang, "error-request", detail = inert(&error.to_string()));
        let ready = (tool.from_json)(arguments.into()).map_err(malformed)?;
        let person = client.map(|client| Box::new(client) as _);
        let mut call = Call {
            site: &self.site,
            lang,
            pulse,
            person,
            ids: &self.ids,
            timeout_ms: Some(WALK_TIMEOUT_MS),
            is_served: true,
        };
        let reply = ready(&mut call).map_err(|error| lang.complaint(&error))?;
        let mut result = self.pages.first(reply.json);
        // Last, where a model reads it just before it answers.
        if let Some(step) = next::step(tool.name, &result, lang, asked) {
            result["next"] = step.into();
        }
        Ok(result)
    }
}
