//! The commands and flags, and their help in the person's language.

use std::ffi::OsString;

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, Args, Command, ValueEnum};

use crate::hosts::{self, HookHost};
use crate::judge::{Circumstances, hook};
use crate::setup;
use crate::tools::{Entry, TOOLS};
use crate::words::{Diagnostic, Lang, quoted, say};

#[derive(Args)]
pub struct Common {
    #[arg(value_name = "REQUEST")]
    pub request: Option<String>,
    #[arg(long, global = true)]
    pub json: bool,
    #[arg(long, global = true, ignore_case = true)]
    pub lang: Option<Lang>,
    // An empty value is an error: taking it for "no root" would lift the confinement.
    #[arg(long, global = true, value_name = "DIR", env = ROOT_VARIABLE, hide_env = true)]
    pub root: Option<OsString>,
}

const ROOT_VARIABLE: &str = "CLEANUP_MODE_ROOT";

#[derive(Args)]
pub struct JudgeArguments {
    #[arg(required_unless_present = "jsonl", conflicts_with = "jsonl")]
    pub command: Option<String>,
    #[arg(long)]
    jsonl: bool,
    #[command(flatten)]
    pub circumstances: Circumstances,
}

#[derive(Args)]
pub struct CompletionsArguments {
    pub shell: clap_complete::Shell,
}

/// The grammar for parsing. A tool's flags are built only when it is the one that was called, which shortens
/// every hook's start.
pub fn lazy() -> Command {
    with_tools(|tool| Command::new(tool.name).defer(tool.flags))
}

/// The whole grammar, without help texts.
pub fn bare() -> Command {
    with_tools(|tool| (tool.flags)(Command::new(tool.name)))
}

fn with_tools(command_of: fn(&Entry) -> Command) -> Command {
    let help = Arg::new("help")
        .short('h')
        .long("help")
        .action(ArgAction::Help)
        .global(true);
    let version = Arg::new("version")
        .short('V')
        .long("version")
        .action(ArgAction::Version);
    Common::augment_args(Command::new("cleanup-mode"))
        .version(env!("CARGO_PKG_VERSION"))
        .disable_help_flag(true)
        .disable_version_flag(true)
        .args([help, version])
        .subcommands(TOOLS.iter().map(command_of))
        .subcommand(JudgeArguments::augment_args(Command::new("judge")))
        .subcommand(hook::HookArguments::augment_args(Command::new("hook")))
        .subcommand(Command::new("mcp"))
        .subcommand(setup::SetupArguments::augment_args(Command::new("setup")))
        .subcommand(Command::new("doctor"))
        .subcommand(CompletionsArguments::augment_args(Command::new(
            "completions",
        )))
        .subcommand(Command::new("man"))
}

pub fn worded(command: Command, lang: Lang) -> Command {
    let name = command.get_name().to_owned();
    let describe = |argument: Arg| {
        let heading = if argument.is_positional() {
            say!(lang, "help-arguments")
        } else {
            say!(lang, "help-options")
        };
        let help = lang.argument_help(&name, argument.get_id().as_str());
        let takes_values = argument.get_action().takes_values();
        argument
            .help(help)
            .long_help(None)
            .help_heading(heading)
            .hide_possible_values(takes_values)
    };
    command
        .about(say!(lang, format!("help-{name}")))
        .long_about(None)
        .help_template(format!(
            "{{about}}\n\n{} {{usage}}\n\n{{all-args}}",
            say!(lang, "help-usage")
        ))
        .subcommand_help_heading(say!(lang, "help-commands"))
        .mut_args(describe)
        .mut_subcommands(|subcommand| worded(subcommand, lang))
}

/// What is wrong with a command line, and what can still be read from it.
pub struct Mistake {
    pub diagnostic: Diagnostic,
    pub lang: Lang,
    /// The host, if the line was meant as its hook.
    pub hook: Option<HookHost>,
}

/// For a command line that did not parse. Where it asked for the help or the version, this prints that.
pub fn explain() -> Option<Mistake> {
    let arguments: Vec<String> = std::env::args_os()
        .map(|it| it.to_string_lossy().into_owned())
        .collect();
    let mut after_flag = arguments
        .iter()
        .flat_map(|it| it.splitn(2, '='))
        .skip_while(|it| *it != "--lang")
        .skip(1);
    let environment = hosts::find_environment(
        std::env::var_os(ROOT_VARIABLE)
            .as_deref()
            .map(AsRef::as_ref),
    )
    .ok();
    let lang = Lang::choose(
        after_flag.next().and_then(Lang::from_tag),
        environment.as_ref(),
    );
    let error = worded(bare(), lang)
        .try_get_matches()
        .expect_err("help texts change nothing that parses");
    let about = |kind| {
        error
            .get(kind)
            .map(|value| quoted(&value.to_string()))
            .unwrap_or_default()
    };
    let argument = about(ContextKind::InvalidArg) + &about(ContextKind::InvalidSubcommand);
    let mistake = match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => {
            let cause = super::unless_reader_left(error.print()).err()?;
            return Some(Mistake {
                diagnostic: lang.broken_stream(&cause),
                lang,
                hook: None,
            });
        }
        ErrorKind::MissingRequiredArgument => say!(lang, "usage-missing", argument = argument),
        ErrorKind::InvalidValue | ErrorKind::ValueValidation => {
            say!(
                lang,
                "usage-value",
                argument = argument,
                value = about(ContextKind::InvalidValue)
            )
        }
        ErrorKind::InvalidUtf8 => say!(lang, "usage-encoding"),
        _ => say!(lang, "usage-unexpected", argument = argument),
    };
    let hint = match error.get(ContextKind::SuggestedArg) {
        Some(near) => say!(lang, "hint-near", name = quoted(&near.to_string())),
        None => say!(lang, "hint-usage"),
    };
    Some(Mistake {
        diagnostic: Diagnostic::new(mistake, hint),
        lang,
        hook: hook_in(&arguments),
    })
}

fn hook_in(arguments: &[String]) -> Option<HookHost> {
    let grammar = bare();
    let mut words = arguments
        .iter()
        .skip_while(|word| grammar.find_subcommand(word).is_none());
    words.next().filter(|command| *command == "hook")?;
    words.find_map(|word| HookHost::from_str(word, true).ok())
}

#[test]
fn every_command_and_argument_has_help() {
    worded(bare(), Lang::Zh).debug_assert();
}
