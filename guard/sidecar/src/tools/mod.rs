//! The table of tools. A tool's arguments are one struct, which is both its flags and its JSON schema.

mod arguments;
mod breakdown;
mod classify;
mod discover;
mod dupes;
mod findings;
mod history;
mod ids;
mod listing;
mod plan;
mod protect;
mod review;
pub mod run_reply;
mod runs;
mod scan;
mod shell;
mod similar;
mod status;
mod stray_paths;
mod watch;

use std::sync::Arc;

use cleanup_engine::disk::survey::TaskControl;
use cleanup_engine::run::{Person, recover};
use cleanup_engine::{Context, Environment, Error};
use serde_json::Value;

use crate::KNOWLEDGE;
use crate::output::Output;
pub use crate::output::Reply;
use crate::words::Lang;
pub use findings::context_lines;
pub use history::run_summary;
pub use ids::Ids;
pub use plan::{manifest_reply, next_step};
pub use runs::Apply;
use stray_paths::PathArguments;

pub trait Tool: clap::Args + serde::de::DeserializeOwned + schemars::JsonSchema + 'static {
    /// The command. Over MCP it is `clean_<NAME>`.
    const NAME: &str;
    const EFFECT: Effect;
    /// Otherwise it is only a command.
    const IS_FOR_MODELS: bool = true;
    type Output: Output;

    fn run(self, call: &mut Call<'_>) -> Result<Reply<Self::Output>, Error>;

    /// For a tool that takes both bare paths and paths to leave alone, which a command line can mix up.
    fn path_arguments(&mut self) -> Option<PathArguments<'_>> {
        None
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Reads,
    /// Writes only our own state.
    Records,
    /// Puts a person's files back, after asking them. It overwrites nothing.
    Restores,
    /// Takes a person's files, after asking them.
    Removes,
}

pub struct Call<'a> {
    pub environment: &'a Environment,
    pub lang: Lang,
    pub control: Arc<TaskControl>,
    /// `None` when there is no way to ask.
    pub person: Option<Box<dyn Person + 'a>>,
    pub ids: &'a Ids,
    /// How long a walk may take unless the call says otherwise.
    pub timeout_ms: Option<u64>,
    /// Whether this process outlasts its answer.
    pub is_served: bool,
}

impl Call<'_> {
    pub fn context(&self) -> Context<'_> {
        Context {
            environment: self.environment,
            shipped: &KNOWLEDGE,
            narrator: &self.lang,
            control: &self.control,
        }
    }
}

/// A tool with its arguments read.
pub type Ready = Box<dyn FnOnce(&mut Call<'_>) -> Result<Reply, Error>>;

pub struct Entry {
    pub name: &'static str,
    pub effect: Effect,
    pub is_for_models: bool,
    pub flags: fn(clap::Command) -> clap::Command,
    pub schema: fn() -> schemars::Schema,
    pub from_flags: fn(&clap::ArgMatches) -> Result<Ready, clap::Error>,
    pub from_json: fn(Value) -> Result<Ready, serde_path_to_error::Error<serde_json::Error>>,
}

const fn entry<T: Tool>() -> Entry {
    fn ready<T: Tool>(arguments: T) -> Ready {
        Box::new(|call| {
            recover(call.context());
            arguments.run(call).map(Reply::serialized)
        })
    }
    fn from_flags<T: Tool>(matches: &clap::ArgMatches) -> Result<Ready, clap::Error> {
        let mut arguments = T::from_arg_matches(matches)?;
        let matches = matches.clone();
        Ok(Box::new(move |call| {
            if let Some(paths) = arguments.path_arguments() {
                paths.settle(&matches, call.environment)?;
            }
            ready(arguments)(call)
        }))
    }
    Entry {
        name: T::NAME,
        effect: T::EFFECT,
        is_for_models: T::IS_FOR_MODELS,
        flags: T::augment_args,
        schema: || {
            let settings = schemars::generate::SchemaSettings::default()
                .with(|it| it.inline_subschemas = true);
            settings.into_generator().into_root_schema_for::<T>()
        },
        from_flags: from_flags::<T>,
        from_json: |arguments| serde_path_to_error::deserialize::<_, T>(arguments).map(ready),
    }
}

pub static TOOLS: [Entry; 16] = [
    entry::<status::Status>(),
    entry::<scan::Scan>(),
    entry::<dupes::Dupes>(),
    entry::<discover::Discover>(),
    entry::<classify::Classify>(),
    entry::<protect::Protect>(),
    entry::<plan::Plan>(),
    entry::<runs::Apply>(),
    entry::<runs::Restore>(),
    entry::<runs::Purge>(),
    entry::<history::History>(),
    entry::<runs::Report>(),
    entry::<similar::Similar>(),
    entry::<shell::Shell>(),
    entry::<watch::Watch>(),
    entry::<review::Review>(),
];

/// The tool that a model calls by this name.
pub fn by_tool_name(name: &str) -> Option<&'static Entry> {
    TOOLS
        .iter()
        .find(|tool| tool.is_for_models && name.strip_prefix("clean_") == Some(tool.name))
}
