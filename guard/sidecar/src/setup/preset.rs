//! The files that make a folder Cleanup Mode's: the templates in `presets/`, with their blanks filled.

use std::path::{Path, PathBuf};

use cleanup_engine::sandbox::Os;
use cleanup_engine::{Environment, is_deceptive};
use include_dir::Dir;
use serde_json::{Value, json};

use crate::host::HookHost;
use crate::judge::protocol;
use crate::skills::{self, SKILLS};
use crate::words::{Diagnostic, Lang, named, own_command, say};

macro_rules! template {
    ($path:literal) => {
        include_str!(concat!("../../../../presets/", $path))
    };
}

/// It lies in the DSH bundle, which is also installed without this program.
const PERSONA: &str = template!("dsh/lib/persona.md");

/// A file's place in the folder, and its template.
type File = (&'static str, &'static str);

pub struct Layout {
    /// Merged with what is there. The hook is in the first, and the MCP server in the last.
    settings: &'static [File],
    persona: Option<File>,
    /// What starts a variable in the host's settings. No host has a way to escape it.
    variable_mark: Option<&'static str>,
}

impl Layout {
    pub fn of(host: HookHost) -> Layout {
        match host {
            HookHost::Claude => Layout {
                settings: &[
                    (".claude/settings.json", template!("claude/settings.json")),
                    (".mcp.json", template!("claude/mcp.json")),
                ],
                persona: Some((
                    ".claude/output-styles/cleanup-mode.md",
                    template!("claude/style.md"),
                )),
                variable_mark: Some("${"),
            },
            HookHost::Codex => Layout {
                settings: &[
                    (".codex/hooks.json", template!("codex/hooks.json")),
                    (".codex/config.toml", template!("codex/config.toml")),
                ],
                persona: None,
                variable_mark: None,
            },
            HookHost::Gemini => Layout {
                settings: &[(".gemini/settings.json", template!("gemini/settings.json"))],
                persona: Some((".gemini/cleanup-mode.md", "{persona}\n")),
                variable_mark: Some("$"),
            },
            HookHost::Cursor => Layout {
                settings: &[
                    (".cursor/hooks.json", template!("cursor/hooks.json")),
                    (".cursor/mcp.json", template!("cursor/mcp.json")),
                ],
                persona: Some((
                    ".cursor/rules/cleanup-mode.mdc",
                    template!("cursor/rule.mdc"),
                )),
                variable_mark: Some("${"),
            },
        }
    }

    pub fn hook_file(&self) -> &'static str {
        self.settings[0].0
    }

    pub fn server_file(&self) -> &'static str {
        self.settings[self.settings.len() - 1].0
    }

    fn can_hold(&self, path: &Path) -> bool {
        let is_plain = |text: &str| {
            !text.contains(is_deceptive) && self.variable_mark.is_none_or(|it| !text.contains(it))
        };
        path.to_str().is_some_and(is_plain)
    }
}

/// What one folder should hold, by place.
pub struct Preset {
    pub settings: Vec<(&'static str, Value)>,
    /// Files that are wholly ours.
    pub texts: Vec<(PathBuf, String)>,
}

impl Preset {
    pub fn new(
        host: HookHost,
        folder: &Path,
        environment: &Environment,
        lang: Lang,
    ) -> Result<Preset, Diagnostic> {
        let layout = Layout::of(host);
        let blanks = blanks(host, &layout, folder, environment, lang)?;
        let settings = layout
            .settings
            .iter()
            .map(|(place, text)| (*place, filled(parsed(place, text), &blanks)));

        let persona = layout
            .persona
            .map(|(place, text)| (place.into(), text.replace("{persona}", PERSONA.trim())));
        let skills = SKILLS.dirs().flat_map(Dir::files).filter_map(|file| {
            Some((
                Path::new(&host.dot_folder())
                    .join("skills")
                    .join(file.path()),
                file.contents_utf8()?.into(),
            ))
        });
        Ok(Preset {
            settings: settings.collect(),
            texts: persona.into_iter().chain(skills).collect(),
        })
    }
}

fn blanks(
    host: HookHost,
    layout: &Layout,
    folder: &Path,
    environment: &Environment,
    lang: Lang,
) -> Result<Value, Diagnostic> {
    let program = std::env::current_exe().map_err(|error| lang.io_cause(&error))?;
    let unfit = |path: &Path| {
        Diagnostic::new(
            say!(lang, "setup-unfit", path = named(path), host = host.title()),
            say!(lang, "hint-unfit"),
        )
    };
    if let Some(path) = [folder, &program]
        .into_iter()
        .chain(environment.bounds.root())
        .find(|path| !layout.can_hold(path))
    {
        return Err(unfit(path));
    }
    // The server refuses to plan these, so the model cannot have its own guard put in the trash.
    let sealed = [&host.dot_folder(), layout.server_file()]
        .map(|place| folder.join(place).components().collect::<PathBuf>());
    let sealed = std::env::join_paths(sealed).map_err(|_| unfit(folder))?;
    let root = environment
        .bounds
        .root()
        .into_iter()
        .flat_map(|root| ["--root".as_ref(), root]);
    Ok(json!({
        "{hook}": hook_command(host, environment),
        "{shell}": if Os::REAL == Os::Windows { "powershell" } else { "bash" },
        "{program}": program,
        "{arguments}": root.chain([Path::new("mcp")]).collect::<Vec<_>>(),
        "{sealed}": sealed.to_str(),
        "{persona and skills}": persona_with_skills(),
    }))
}

/// For a host that would load a skill through its own shell, which we switch off.
fn persona_with_skills() -> String {
    let for_system = match Os::REAL {
        Os::Linux => "cleanup-linux",
        Os::Macos => "cleanup-macos",
        Os::Windows => "cleanup-windows",
    };
    let skills = ["cleanup", for_system]
        .into_iter()
        .filter_map(skills::named)
        .map(|skill| skill.body());
    [
        PERSONA.trim(),
        "Both skills follow, so you need not load them.",
    ]
    .into_iter()
    .chain(skills)
    .collect::<Vec<_>>()
    .join("\n\n")
}

/// A shell line that answers with a denial even when this program is gone or killed.
fn hook_command(host: HookHost, environment: &Environment) -> String {
    let can_confine = Os::REAL == Os::Linux && matches!(host, HookHost::Claude | HookHost::Gemini);
    let words = ["hook", host.name()]
        .into_iter()
        .chain(can_confine.then_some("--confine"));
    let hook = own_command(environment, &words.map(Path::new).collect::<Vec<_>>());
    // In both languages, because Codex withdraws its trust when the line changes.
    let reason = [Lang::Zh, Lang::En]
        .map(|lang| say!(lang, "hook-gone"))
        .join(" ");
    let denial = protocol::denial(host, &reason);
    match Os::REAL {
        // It has `failClosed`, and on Windows it pipes the event into the line.
        _ if host == HookHost::Cursor => hook,
        Os::Linux | Os::Macos => format!("{hook} || echo '{denial}'"),
        Os::Windows => format!("try {{ {hook}; if (-not $?) {{ throw }} }} catch {{ '{denial}' }}"),
    }
}

fn parsed(place: &str, template: &str) -> Value {
    let value = if place.ends_with(".toml") {
        toml::from_str(template).ok()
    } else {
        template.parse().ok()
    };
    value.expect("the tests load each template")
}

/// A blank is a whole string, so nothing that fills it needs escaping.
fn filled(template: Value, blanks: &Value) -> Value {
    match template {
        Value::Array(values) => values
            .into_iter()
            .map(|value| filled(value, blanks))
            .collect(),
        Value::Object(fields) => fields
            .into_iter()
            .map(|(key, value)| (key, filled(value, blanks)))
            .collect(),
        other => other
            .as_str()
            .and_then(|name| blanks.get(name))
            .cloned()
            .unwrap_or(other),
    }
}
