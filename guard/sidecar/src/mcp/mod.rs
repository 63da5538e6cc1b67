//! `cleanup-mode mcp`: the tools over MCP on stdio.
//!
//! A call arrives by `transport` and is checked in `handler`. `state` runs its tool on a thread,
//! `calls` and `questions` carry the tool's questions to the person, and `pages` cuts the result.

mod calls;
mod catalog;
mod handler;
mod next;
mod pages;
mod prompts;
mod questions;
mod request;
mod schemas;
mod state;
mod tokens;
mod transport;

use std::io;
use std::sync::Arc;

use cleanup_engine::disk::start_walkers;
use cleanup_engine::{Environment, Error};
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use crate::words::{Diagnostic, Lang};
use handler::McpHandler;
use state::ServerState;
use transport::StdioTransport;

/// Serves one client until it closes standard input. `lang` is the value of `--lang`.
pub fn serve(environment: Environment, lang: Option<Lang>) -> Result<(), Diagnostic> {
    let state = Arc::new(ServerState::new(environment, lang));
    let lang = state.lang(None);
    let no_thread = |error| lang.diagnostic(&Error::NoThread(error));
    let transport = StdioTransport::start(lang).map_err(no_thread)?;
    start_walkers().map_err(no_thread)?;

    let served = answer_requests(McpHandler::new(state.clone()), transport);
    state.wait_for_calls();
    served.map_err(|error| lang.broken_stream(&error))
}

fn answer_requests(handler: McpHandler, transport: StdioTransport) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()?;
    runtime.block_on(async {
        match handler.serve(transport).await {
            Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
            // A client may only ask which revisions we speak, and leave.
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(io::Error::other(error)),
        }
    })
}
