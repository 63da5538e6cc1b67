//! `cleanup-mode`: the command line, the MCP server and the judge, as thin faces on one table of tools.

#![forbid(unsafe_code)]

mod cli;
mod doctor;
mod hosts;
mod judge;
mod mcp;
mod output;
mod review;
mod setup;
mod skills;
mod tools;
mod words;

use std::process::ExitCode;
use std::sync::LazyLock;

use cleanup_engine::disk::memory::CappedAllocator;
use cleanup_engine::measure::similar::{PARSER_ARGUMENT, serve_as_parser};
use cleanup_engine::rules::Knowledge;
use include_dir::{Dir, include_dir};
use tracing::level_filters::LevelFilter;

#[global_allocator]
static ALLOCATOR: CappedAllocator = CappedAllocator;

/// Parsed on first use: judging a command never needs it.
static KNOWLEDGE: LazyLock<Knowledge> = LazyLock::new(|| {
    static APPS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../knowledge/apps");
    let apps = APPS
        .files()
        .filter_map(|file| Some((file.path(), file.contents_utf8()?)));
    let (topics, kinds) = (
        include_str!("../../../knowledge/topics.toml"),
        include_str!("../../../knowledge/kinds.toml"),
    );
    Knowledge::parse(topics, kinds, apps).expect("the tests load the shipped rules")
});

/// The contract's exit statuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Done = 0,
    /// Done in part, or a command judged not allowed.
    Partly = 1,
    /// Bad input, or nothing could be done.
    Nothing = 2,
    /// `watch` has left a manifest for a person to apply.
    Prepared = 3,
    Interrupted = 130,
}

fn main() -> ExitCode {
    if std::env::args_os().skip(1).eq([PARSER_ARGUMENT]) {
        // It ends with an error when its input does, and only the process that started it listens.
        _ = serve_as_parser();
        return ExitCode::SUCCESS;
    }
    let level = std::env::var("CLEANUP_MODE_LOG")
        .ok()
        .and_then(|level| level.parse().ok());
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_max_level(level.unwrap_or(LevelFilter::OFF))
        .init();
    ExitCode::from(cli::run() as u8)
}
