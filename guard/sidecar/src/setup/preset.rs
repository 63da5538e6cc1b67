//! Fills a host's templates, to get the files that make a folder Cleanup Mode's.

use std::path::{Path, PathBuf};

use cleanup_engine::sandbox::Os;
use cleanup_engine::{Environment, is_deceptive};
use serde::Serialize;
use serde_json::Value;

use crate::hosts::definition::TemplateFile;
use crate::hosts::{HookHost, profile, template};
use crate::output::to_json;
use crate::skills;
use crate::words::{Diagnostic, Lang, named, own_command, say};

/// Every host gets this persona. It lies in the DSH bundle, which is also installed on its own.
const PERSONA: &str = include_str!("../../../../presets/dsh/lib/persona.md");

/// What one folder should hold. Each place is a path from that folder.
pub struct Preset {
    /// The settings that are merged into the person's, by place.
    pub settings: Vec<(PathBuf, Value)>,
    /// The files that are wholly ours, by place.
    pub texts: Vec<(PathBuf, String)>,
}

impl Preset {
    pub fn new(
        host: HookHost,
        folder: &Path,
        environment: &Environment,
        lang: Lang,
    ) -> Result<Preset, Diagnostic> {
        let layout = &host.definition().setup;
        let blanks = to_json(Blanks::new(host, folder, environment, lang)?);
        let mut settings = Vec::new();
        for file in layout.settings_files() {
            let filled = template::fill(parse_template(host, file), &blanks);
            settings.push((PathBuf::from(&file.place), filled));
        }

        let mut texts = Vec::new();
        if let Some(file) = &layout.persona {
            let template = host.template(&file.template);
            let filled = template.replace("{persona}", PERSONA.trim());
            texts.push((PathBuf::from(&file.place), filled));
        }
        let skills_folder = Path::new(&host.profile().folder).join("skills");
        for skill in skills::all() {
            texts.push((skills_folder.join(skill.path()), skill.text().to_owned()));
        }
        Ok(Preset { settings, texts })
    }
}

fn parse_template(host: HookHost, file: &TemplateFile) -> Value {
    let text = host.template(&file.template);
    let value = if file.template.ends_with(".toml") {
        toml::from_str(text).ok()
    } else {
        text.parse().ok()
    };
    value.expect("the tests set up each host")
}

/// The blanks that a template of settings can have, and what fills them.
#[derive(Serialize)]
struct Blanks {
    /// The hook's line for a shell.
    #[serde(rename = "{hook}")]
    hook: String,
    /// The shell that the line is written for.
    #[serde(rename = "{shell}")]
    shell: &'static str,
    /// The MCP server's command.
    #[serde(rename = "{program}")]
    program: PathBuf,
    #[serde(rename = "{arguments}")]
    arguments: Vec<PathBuf>,
    /// The value of the server's `CLEANUP_MODE_HOST_PATHS`.
    #[serde(rename = "{sealed}")]
    sealed: String,
    #[serde(rename = "{profile variables}")]
    profile_variables: Vec<&'static String>,
    #[serde(rename = "{persona and skills}")]
    persona_and_skills: String,
}

impl Blanks {
    fn new(
        host: HookHost,
        folder: &Path,
        environment: &Environment,
        lang: Lang,
    ) -> Result<Blanks, Diagnostic> {
        let program = std::env::current_exe().map_err(|error| lang.io_cause(&error))?;
        let root = environment.bounds.root();
        for path in [folder, &program].into_iter().chain(root) {
            if !fits_in_settings(host, path) {
                return Err(would_be_misread(host, path, lang));
            }
        }
        let sealed =
            settings_to_seal(host, folder).ok_or_else(|| would_be_misread(host, folder, lang))?;

        let arguments = match root {
            Some(root) => vec!["--root".into(), root.into(), "mcp".into()],
            None => vec!["mcp".into()],
        };
        let shell = match Os::REAL {
            Os::Linux | Os::Macos => "bash",
            Os::Windows => "powershell",
        };
        Ok(Blanks {
            hook: hook_line(host, environment),
            shell,
            program,
            arguments,
            sealed,
            profile_variables: profile::variables(),
            persona_and_skills: persona_and_skills(),
        })
    }
}

/// Whether the host would read `path` in its settings as it is written.
fn fits_in_settings(host: HookHost, path: &Path) -> bool {
    let Some(text) = path.to_str() else {
        return false;
    };
    let variable_mark = host.definition().setup.variable_mark.as_ref();
    let has_variable = variable_mark.is_some_and(|mark| text.contains(mark));
    !has_variable && !text.contains(is_deceptive)
}

fn would_be_misread(host: HookHost, path: &Path, lang: Lang) -> Diagnostic {
    let error = say!(lang, "setup-unfit", path = named(path), host = host.title());
    Diagnostic::new(error, say!(lang, "hint-unfit"))
}

/// Lists the folder's settings like `PATH`. The server refuses to plan them, so a model cannot have
/// its own guard put in the trash. Returns `None` if a path holds the list's separator.
fn settings_to_seal(host: HookHost, folder: &Path) -> Option<String> {
    let server_file = host.definition().setup.server_file();
    let places = [&host.profile().folder, &server_file.place];
    // Collecting the components gives a path the system's own separators.
    let paths = places.map(|place| folder.join(place).components().collect::<PathBuf>());
    std::env::join_paths(paths).ok()?.into_string().ok()
}

/// One text for a host that would load a skill through its own shell, which we switch off.
fn persona_and_skills() -> String {
    let skill_for_system = match Os::REAL {
        Os::Linux => "cleanup-linux",
        Os::Macos => "cleanup-macos",
        Os::Windows => "cleanup-windows",
    };
    let mut parts = vec![
        PERSONA.trim(),
        "Both skills follow, so you need not load them.",
    ];
    for name in ["cleanup", skill_for_system] {
        if let Some(skill) = skills::named(name) {
            parts.push(skill.body());
        }
    }
    parts.join("\n\n")
}

/// A shell line that runs the hook, and stops the call even when this program is gone or killed.
fn hook_line(host: HookHost, environment: &Environment) -> String {
    let protocol = &host.definition().hook;
    let mut words = vec![Path::new("hook"), Path::new(host.name())];
    if Os::REAL == Os::Linux && protocol.can_rewrite() {
        words.push(Path::new("--confine"));
    }
    let hook = own_command(environment, &words);
    if protocol.fails_closed {
        return hook;
    }

    // The reason is in both languages, because Codex withdraws its trust when the line changes.
    let reasons = [Lang::Zh, Lang::En].map(|lang| say!(lang, "hook-gone"));
    let denial = protocol.deny(&reasons.join(" "));
    match Os::REAL {
        Os::Linux | Os::Macos => format!("{hook} || echo '{denial}'"),
        Os::Windows => format!("try {{ {hook}; if (-not $?) {{ throw }} }} catch {{ '{denial}' }}"),
    }
}
