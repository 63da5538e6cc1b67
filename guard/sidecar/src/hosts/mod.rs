//! The chat hosts. Each is a folder of data in `presets/`, compiled into the program.
//!
//! | File | Says | Read into |
//! |---|---|---|
//! | `profile.toml` | Where the host keeps its own files, which the guard seals | [`Profile`] |
//! | `tools.toml` | What each of its tools does | [`ToolTable`] |
//! | `host.toml` | Its hook's protocol, and what `setup` and `doctor` do | [`HostDefinition`] |
//!
//! A hook starts anew for every tool call, so each file is parsed on first use. The hook of one
//! host reads nothing of the others but their few lines of `profile.toml`.
//!
//! DSH has no `host.toml`, because a plugin guards it and not a hook.

pub mod definition;
pub mod profile;
mod protocol;
pub mod template;
pub mod tools;

use std::ops::Deref;
use std::path::Path;
use std::sync::{LazyLock, OnceLock};

use clap::ValueEnum;
use clap::builder::PossibleValue;
use cleanup_engine::{Environment, Error};
use include_dir::{Dir, File, include_dir};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};

use definition::HostDefinition;
use profile::Profile;
use tools::ToolTable;

/// What our MCP server and our hook are called in a host's settings.
pub const OWN_NAME: &str = "cleanup-mode";

const DEFINITION_FILE: &str = "host.toml";

static PRESETS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../presets");

static FOLDERS: LazyLock<Vec<HostFolder>> =
    LazyLock::new(|| PRESETS.dirs().map(HostFolder::new).collect());

/// Finds the machine that we run on, with every host's files sealed.
pub fn find_environment(root: Option<&Path>) -> Result<Environment, Error> {
    Environment::find(root, profile::sealed_places)
}

/// One folder of `presets/`, with those of its files that have been parsed so far.
struct HostFolder {
    files: &'static Dir<'static>,
    profile: OnceLock<Profile>,
    tools: OnceLock<ToolTable>,
    definition: OnceLock<HostDefinition>,
}

impl HostFolder {
    fn new(files: &'static Dir<'static>) -> HostFolder {
        HostFolder {
            files,
            profile: OnceLock::new(),
            tools: OnceLock::new(),
            definition: OnceLock::new(),
        }
    }

    fn file(&self, name: &str) -> Option<&'static File<'static>> {
        self.files.get_file(self.files.path().join(name))
    }

    fn text(&self, name: &str) -> &'static str {
        self.file(name)
            .and_then(File::contents_utf8)
            .unwrap_or_else(|| panic!("presets/{} lacks {name}", self.files.path().display()))
    }

    /// Panics on a faulty file. The tests parse each one.
    fn parse<T: DeserializeOwned>(&self, name: &str) -> T {
        toml::from_str(self.text(name)).unwrap_or_else(|error| {
            panic!("presets/{}/{name}: {error}", self.files.path().display())
        })
    }
}

/// Any chat host that we have a preset for.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct Host(&'static HostFolder);

impl Host {
    pub fn all() -> impl Iterator<Item = Host> {
        FOLDERS.iter().map(Host)
    }

    pub fn named(name: &str) -> Option<Host> {
        Host::all().find(|host| host.name() == name)
    }

    /// The name of its folder, which is also its name on our command line and its own command.
    pub fn name(self) -> &'static str {
        self.0.files.path().to_str().unwrap_or_default()
    }

    pub fn profile(self) -> &'static Profile {
        self.0.profile.get_or_init(|| self.0.parse("profile.toml"))
    }

    pub fn tools(self) -> &'static ToolTable {
        self.0.tools.get_or_init(|| self.0.parse("tools.toml"))
    }

    /// Returns `None` for DSH, whose plugin asks through `judge --jsonl`.
    pub fn with_hook(self) -> Option<HookHost> {
        self.0.file(DEFINITION_FILE).map(|_| HookHost(self))
    }
}

/// A host that runs `cleanup-mode hook` before each tool call.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct HookHost(Host);

impl HookHost {
    pub fn all() -> impl Iterator<Item = HookHost> {
        Host::all().filter_map(Host::with_hook)
    }

    pub fn definition(self) -> &'static HostDefinition {
        let HookHost(Host(folder)) = self;
        folder
            .definition
            .get_or_init(|| folder.parse(DEFINITION_FILE))
    }

    pub fn title(self) -> &'static str {
        &self.definition().title
    }

    /// The text of one of the templates that its `host.toml` names.
    pub fn template(self, name: &str) -> &'static str {
        let HookHost(Host(folder)) = self;
        folder.text(name)
    }
}

impl Deref for HookHost {
    type Target = Host;

    fn deref(&self) -> &Host {
        &self.0
    }
}

impl ValueEnum for Host {
    fn value_variants<'a>() -> &'a [Host] {
        static ALL: LazyLock<Vec<Host>> = LazyLock::new(|| Host::all().collect());
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(self.name().into())
    }
}

impl ValueEnum for HookHost {
    fn value_variants<'a>() -> &'a [HookHost] {
        static ALL: LazyLock<Vec<HookHost>> = LazyLock::new(|| HookHost::all().collect());
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(self.name().into())
    }
}

impl TryFrom<String> for Host {
    type Error = String;

    fn try_from(name: String) -> Result<Host, String> {
        Host::from_str(&name, false)
    }
}

impl TryFrom<String> for HookHost {
    type Error = String;

    fn try_from(name: String) -> Result<HookHost, String> {
        HookHost::from_str(&name, false)
    }
}

impl Serialize for HookHost {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

#[cfg(test)]
mod tests;
