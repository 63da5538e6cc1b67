//! `cleanup-mode mcp`: the tools over MCP on stdio.

mod arguments;
mod calls;
mod catalog;
mod next;
mod pages;
mod prompts;
mod questions;
mod results;
mod transport;

use std::convert::Infallible;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use cleanup_engine::disk::start_walkers;
use cleanup_engine::disk::survey::TaskControl;
use cleanup_engine::run::Person;
use cleanup_engine::{Environment, Error, inert};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, GetPromptRequestParams,
    GetPromptResponse, Implementation, ListPromptsResult, ListToolsResult, PaginatedRequestParams,
    ProgressNotificationParam, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Map, Value};

use crate::tools::{self, Call, Ids};
use crate::words::{Diagnostic, Lang, json_text, quoted, say};
use calls::{Event, RunningCall, WaitingCalls};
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
    environment: Environment,
    /// From `--lang`.
    lang: Option<Lang>,
    ids: Ids,
    pages: Pages,
    waiting: WaitingCalls,
    threads: Mutex<Vec<JoinHandle<()>>>,
}

pub fn serve(environment: Environment, lang: Option<Lang>) -> Result<(), Diagnostic> {
    let state = Arc::new(State {
        environment,
        lang,
        ids: Ids::default(),
        pages: Pages::default(),
        waiting: WaitingCalls::default(),
        threads: Mutex::default(),
    });
    let lang = state.lang(None);
    let no_thread = |error| lang.diagnostic(&Error::NoThread(error));
    let transport = transport::Stdio::start(lang).map_err(no_thread)?;
    start_walkers().map_err(no_thread)?;
    let served = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .and_then(|runtime| {
            runtime.block_on(async {
                match Server(state.clone()).serve(transport).await {
                    Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
                    // A client may only ask which revisions we speak, and leave.
                    Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                    Err(error) => Err(io::Error::other(error)),
                }
            })
        });
    // A call that is under way has been cancelled by now, and still writes its audit.
    state.waiting.abandon_all();
    let threads = std::mem::take(&mut *state.threads());
    for thread in threads {
        _ = thread.join();
    }
    served.map_err(|error| lang.broken_stream(&error))
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(
            ServerCapabilities::builder()
                .enable_prompts()
                .enable_tools()
                .build(),
        )
        .with_server_info(Implementation::new(
            "cleanup-mode",
            env!("CARGO_PKG_VERSION"),
        ))
        .with_instructions(say!(self.0.lang(None), "mcp-instructions"))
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
        let unknown = || {
            say!(
                self.0.lang(None),
                "error-prompt",
                name = quoted(&request.name)
            )
        };
        prompts::named(&request.name)
            .map(Into::into)
            .ok_or_else(|| ErrorData::invalid_params(unknown(), None))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(catalog::tools(
            self.0.lang(None),
        )))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let mut arguments = request.arguments.unwrap_or_default();
        let asked = arguments
            .get("lang")
            .and_then(|tag| Lang::from_tag(tag.as_str()?));
        let lang = self.0.lang(asked);
        if !is_own_tool(&request.name) {
            return Err(ErrorData::invalid_params(
                say!(lang, "error-tool", name = quoted(&request.name)),
                None,
            ));
        }
        if let Err(diagnostic) = arguments::refuse_unknown(&request.name, &arguments, lang) {
            return Ok(refusal(&diagnostic, lang));
        }
        // Many models write `null` for an argument that they mean to leave out.
        arguments.retain(|_, value| !value.is_null());

        let call = match &request.request_state {
            None => {
                // A client that makes a call afresh will not come back to that call's earlier question.
                if let Some(earlier) = self.0.waiting.take_any(&request.name, &arguments) {
                    earlier.abandon().await;
                }
                self.start(
                    &request.name,
                    arguments,
                    asked,
                    questions::can_be_asked(&context),
                )
            }
            Some(token) => match self.0.waiting.take(token, &request.name, &arguments) {
                Some(mut call) => {
                    // A retry that brings no answer is given the question again.
                    if let Some(yes) = questions::answer_among(request.input_responses.as_ref()) {
                        call.answer(yes);
                    }
                    Ok(call)
                }
                None => Err(say!(lang, "error-stale-question").into()),
            },
        };
        match call {
            Ok(call) => self.follow(call, &context, lang).await,
            Err(diagnostic) => Ok(refusal(&diagnostic, lang)),
        }
    }
}

fn refusal(diagnostic: &Diagnostic, lang: Lang) -> CallToolResponse {
    CallToolResult::error(vec![ContentBlock::text(diagnostic.body(lang))]).into()
}

fn success(result: Value) -> CallToolResponse {
    let mut answer = CallToolResult::success(vec![ContentBlock::text(json_text(&result))]);
    answer.structured_content = Some(result);
    answer.into()
}

impl Server {
    fn start(
        &self,
        tool: &str,
        arguments: Map<String, Value>,
        asked: Option<Lang>,
        can_ask: bool,
    ) -> Result<RunningCall, Diagnostic> {
        let (call, worker) = RunningCall::new(tool, arguments.clone());
        let state = self.0.clone();
        let tool = tool.to_owned();
        let work = move || {
            let person = can_ask.then(|| Box::new(worker.clone()) as _);
            worker.finish(state.run(&tool, arguments, asked, worker.control.clone(), person));
        };
        self.0
            .in_background(work)
            .map_err(|error| self.0.lang(asked).diagnostic(&error))?;
        Ok(call)
    }

    /// Until the call ends, or has a question that the client must be handed as a result.
    async fn follow(
        &self,
        mut call: RunningCall,
        context: &RequestContext<RoleServer>,
        lang: Lang,
    ) -> Result<CallToolResponse, ErrorData> {
        let control = call.control();
        let mut told = 0;
        loop {
            let event = tokio::select! {
                event = call.next_event() => event,
                never = tell_progress(context, &control, &mut told, lang) => match never {},
                () = context.ct.cancelled(), if !control.is_cancelled() => {
                    control.cancel();
                    continue;
                }
            };
            let internal = |detail: String| ErrorData::internal_error(detail, None);
            match event.ok_or_else(|| internal(say!(lang, "hook-silent")))? {
                Event::Finished(Ok(result)) => return Ok(success(result)),
                Event::Finished(Err(diagnostic)) => return Ok(refusal(&diagnostic, lang)),
                Event::Question(_) if control.is_cancelled() => call.answer(false),
                Event::Question(text) if questions::takes_requests(context) => {
                    let yes = questions::ask(context, text, lang).await;
                    // The work has to know of a cancellation before it goes on to its next question.
                    if context.ct.is_cancelled() {
                        control.cancel();
                    }
                    call.answer(yes);
                }
                Event::Question(text) => {
                    let token = self
                        .0
                        .waiting
                        .keep(call)
                        .map_err(|error| internal(error.to_string()))?;
                    return Ok(questions::as_result(text, token, lang).into());
                }
            }
        }
    }
}

/// For as long as it is awaited, if the client gave a token.
async fn tell_progress(
    context: &RequestContext<RoleServer>,
    control: &TaskControl,
    told: &mut u64,
    lang: Lang,
) -> Infallible {
    let Some(token) = context.meta.get_progress_token() else {
        return std::future::pending().await;
    };
    loop {
        tokio::time::sleep(PROGRESS_EVERY).await;
        // Each notification must have a larger number than the last, over all the steps of a call.
        if control.work_done() > *told {
            *told = control.work_done();
            let note = ProgressNotificationParam::new(token.clone(), *told as f64)
                .with_message(lang.progress(control.progress()));
            _ = context.peer.notify_progress(note).await;
        }
    }
}

impl State {
    fn lang(&self, asked: Option<Lang>) -> Lang {
        Lang::choose(asked.or(self.lang), Some(&self.environment))
    }

    fn threads(&self) -> MutexGuard<'_, Vec<JoinHandle<()>>> {
        self.threads.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Tokio's own pool is not used, since it panics or waits for ever when the system refuses it a thread.
    fn in_background(&self, work: impl FnOnce() + Send + 'static) -> Result<(), Error> {
        let thread = thread::Builder::new()
            .spawn(work)
            .map_err(Error::NoThread)?;
        let mut threads = self.threads();
        threads.retain(|thread| !thread.is_finished());
        threads.push(thread);
        Ok(())
    }

    fn run(
        &self,
        name: &str,
        arguments: Map<String, Value>,
        asked: Option<Lang>,
        control: Arc<TaskControl>,
        person: Option<Box<dyn Person>>,
    ) -> Result<Value, Diagnostic> {
        let lang = self.lang(asked);
        let Some(tool) = tools::by_tool_name(name) else {
            let cursor = arguments
                .get("cursor")
                .and_then(Value::as_str)
                .unwrap_or_default();
            return self
                .pages
                .next(cursor)
                .ok_or_else(|| say!(lang, "error-cursor", cursor = quoted(cursor)).into());
        };
        let malformed = |error: serde_path_to_error::Error<_>| {
            say!(lang, "error-request", detail = inert(&error.to_string()))
        };
        let ready = (tool.from_json)(arguments.into()).map_err(malformed)?;
        let mut call = Call {
            environment: &self.environment,
            lang,
            control,
            person: person.map(|person| person as _),
            ids: &self.ids,
            timeout_ms: Some(WALK_TIMEOUT_MS),
            is_served: true,
        };
        let reply = ready(&mut call).map_err(|error| lang.diagnostic(&error))?;
        if let (None, Some(diagnostic)) = (&reply.output, reply.diagnostic) {
            return Err(diagnostic);
        }
        let mut result = self.pages.first(reply.output.unwrap_or_default());
        // Last, where a model reads it just before it answers.
        if let Some(step) = next::step(tool.name, &result, lang, asked) {
            result["next"] = step.into();
        }
        Ok(result)
    }
}
