//! An app and its rules, once they are read.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::manifest::Tier;
use crate::sandbox::{self, Os};
use crate::{Error, RuleFault, SpelledPath};

#[derive(Clone, Debug, Default)]
pub struct App {
    /// The file's name.
    pub id: String,
    pub name: Text,
    pub topic: String,
    pub(super) keywords: Vec<String>,
    pub(super) programs: Vec<String>,
    pub(super) settings: Vec<Setting>,
    pub remedies: Vec<Remedy>,
    pub(super) residue: Option<Residue>,
}

#[derive(Clone, Debug, Default)]
pub struct Rule {
    pub id: String,
    pub app: String,
    pub tier: Tier,
    pub(crate) places: BySystem<Vec<String>>,
    pub(crate) files: Option<Files>,
    pub(crate) built: Option<Built>,
    pub(crate) min_idle_days: u32,
    pub(crate) superseded: bool,
    pub(super) default_named_in: Vec<String>,
    pub(super) local_markers: Vec<String>,
    pub(super) when: Option<Condition>,
    pub(super) generated: bool,
    pub(super) units: Vec<String>,
    /// Programs that must not be running when it goes.
    pub programs: Vec<String>,
    pub after: Option<After>,
    pub(crate) named_by: Option<NamedBy>,
    pub what: Text,
    pub why: Text,
    pub loss: Text,
    pub source: Option<String>,
    pub examples: BySystem<Option<Examples>>,
    /// For a rule about residue, which is worded from this.
    pub proof: Option<Proof>,
    pub(crate) origin: Origin,
}

/// Where a rule is written.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    pub path: PathBuf,
    pub line: usize,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Written")]
pub struct Text {
    pub en: String,
    pub zh: String,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "text, or { en = \"…\", zh = \"…\" }")]
enum Written {
    Same(String),
    Each {
        en: Option<String>,
        zh: Option<String>,
    },
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BySystem<T> {
    pub(super) all: T,
    linux: T,
    macos: T,
    windows: T,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Files {
    names: Vec<String>,
    min_idle_days: u32,
    only_own: bool,
    shallow: bool,
    entries: Option<Entries>,
}

/// Which of the things directly in a place are members of its set. Each goes whole or stays.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Entries {
    All,
    Folders,
}

/// A setting of an app's, on which a rule depends.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Condition {
    pub setting: Setting,
    pub is: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Built {
    pub folders: Vec<String>,
    pub beside: Vec<String>,
    holds: Vec<String>,
    only: Vec<String>,
    lacks: Vec<String>,
    pub locks: Vec<String>,
    /// Programs that use the folder while they run in its project.
    pub run_by: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum After {
    Relogin,
    Reboot,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum NamedBy {
    Folder,
    Hub,
    Ollama,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Examples {
    pub with: Vec<String>,
    pub r#match: Vec<String>,
    pub not_match: Vec<String>,
}

/// A line in an app's own config that gives a variable a value.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Setting {
    pub variable: String,
    pub files: BySystem<Vec<String>>,
    pub key: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Residue {
    pub known_as: Vec<String>,
    pub places: BySystem<Vec<String>>,
    pub source: Option<String>,
}

/// Something large that a move cannot clean.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Remedy {
    pub id: String,
    pub(crate) places: BySystem<Vec<String>>,
    pub(crate) min_bytes: Option<u64>,
    pub what: Text,
    pub how: Text,
    pub source: Option<String>,
}

/// Why an app counts as uninstalled. It is stored in manifests.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Proof {
    pub owner: String,
    /// The file or folder that shows it gone.
    pub record: Option<SpelledPath>,
    /// The kinds of source that were read, none of which has it.
    pub checked: Vec<String>,
}

impl Origin {
    pub fn error(&self, fault: RuleFault) -> Error {
        Error::Rule {
            path: self.path.clone(),
            line: self.line,
            fault,
        }
    }
}

impl TryFrom<Written> for Text {
    type Error = &'static str;

    fn try_from(written: Written) -> Result<Text, &'static str> {
        match written {
            Written::Each {
                en: Some(en),
                zh: Some(zh),
            } => Ok(Text { en, zh }),
            Written::Same(text)
            | Written::Each { en: Some(text), .. }
            | Written::Each { zh: Some(text), .. } => Ok(Text::same(&text)),
            Written::Each { .. } => Err("expected `en` or `zh`"),
        }
    }
}

impl Text {
    pub(super) fn same(text: &str) -> Text {
        Text {
            en: text.into(),
            zh: text.into(),
        }
    }

    /// With `{app}` filled in.
    pub(super) fn about(self, app: &Text) -> Text {
        Text {
            en: self.en.replace("{app}", &app.en),
            zh: self.zh.replace("{app}", &app.zh),
        }
    }
}

impl<T> BySystem<T> {
    pub fn on(&self, os: Os) -> &T {
        match os {
            Os::Linux => &self.linux,
            Os::Macos => &self.macos,
            Os::Windows => &self.windows,
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &T> {
        [&self.all, &self.linux, &self.macos, &self.windows].into_iter()
    }

    pub(super) fn map<U>(&self, change: impl Fn(&T) -> U) -> BySystem<U> {
        let [all, linux, macos, windows] =
            [&self.all, &self.linux, &self.macos, &self.windows].map(change);
        BySystem {
            all,
            linux,
            macos,
            windows,
        }
    }
}

impl BySystem<Vec<String>> {
    pub(crate) fn for_system(&self, os: Os) -> Vec<String> {
        [&self.all[..], self.on(os)].concat()
    }

    pub(super) fn everywhere(all: Vec<String>) -> Self {
        BySystem {
            all,
            ..BySystem::default()
        }
    }
}

impl Rule {
    pub(crate) fn for_guard(&self, os: Os) -> sandbox::Rule {
        let files = |Files {
                         names,
                         min_idle_days,
                         only_own,
                         shallow,
                         entries,
                     }| {
            let members = match (entries, shallow) {
                (Some(Entries::All), _) => sandbox::Members::TopEntries,
                (Some(Entries::Folders), _) => sandbox::Members::TopFolders,
                (None, true) => sandbox::Members::TopFiles,
                (None, false) => sandbox::Members::AllFiles,
            };
            sandbox::FileFilter {
                names,
                min_idle_days,
                only_own,
                members,
            }
        };
        let built = |Built {
                         folders,
                         beside,
                         holds,
                         only,
                         lacks,
                         locks: _,
                         run_by: _,
                     }| sandbox::Built {
            folders,
            beside,
            holds,
            only,
            lacks,
        };
        sandbox::Rule {
            tier: self.tier.into(),
            places: self.places.for_system(os),
            files: self.files.clone().map(files),
            built: self.built.clone().map(built),
            is_superseded: self.superseded,
            default_named_in: self.default_named_in.clone(),
            local_markers: self.local_markers.clone(),
            units: self.units.clone(),
            is_generated: self.generated,
        }
    }
}
