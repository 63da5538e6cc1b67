//! The command line. Data goes to stdout; progress, errors and hints go to stderr.

mod grammar;
mod guided;
mod manual;
mod progress;
mod terminal;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::{ArgMatches, FromArgMatches};
use cleanup_engine::disk::start_walkers;
use cleanup_engine::{Environment, Error};

use crate::judge::{self, Judge, Subject, hook};
use crate::tools::{Call, Ids, Reply, TOOLS};
use crate::words::{Diagnostic, Lang, json_text};
use crate::{Exit, hosts, mcp};
use grammar::{Common, CompletionsArguments, JudgeArguments, Mistake};

pub fn run() -> Exit {
    let Ok(matches) = grammar::lazy().try_get_matches() else {
        return grammar::explain().map_or(Exit::Done, reject);
    };
    let common: Common = parsed(&matches);
    let root = common.root.clone().map(PathBuf::from);
    if let Some(("hook", matches)) = matches.subcommand() {
        let find_environment = move |lang: Lang| {
            hosts::find_environment(root.as_deref()).map_err(|error| lang.diagnostic(&error))
        };
        return hook::answer(parsed(matches), common.lang, find_environment);
    }
    let environment = hosts::find_environment(root.as_deref());
    let lang = Lang::choose(common.lang, environment.as_ref().ok());
    // A package's build asks for these two, and may have no home.
    let outcome = match matches.subcommand() {
        Some(("man", _)) => Ok(show(&manual::page(lang), &common, lang)),
        Some(("completions", matches)) => Ok(show(
            &manual::completions(parsed::<CompletionsArguments>(matches).shell, lang),
            &common,
            lang,
        )),
        _ => environment
            .map_err(|error| lang.diagnostic(&error))
            .and_then(|environment| dispatch(&matches, &common, environment, lang)),
    };
    outcome.unwrap_or_else(|diagnostic| {
        complain(&diagnostic, lang);
        Exit::Nothing
    })
}

fn reject(
    Mistake {
        diagnostic,
        lang,
        hook,
    }: Mistake,
) -> Exit {
    if let Some(host) = hook.filter(|_| !std::io::stdin().is_terminal()) {
        return hook::answer(
            hook::HookArguments {
                host,
                confine: false,
            },
            Some(lang),
            |_| Err(diagnostic),
        );
    }
    complain(&diagnostic, lang);
    Exit::Nothing
}

fn parsed<T: FromArgMatches>(matches: &ArgMatches) -> T {
    T::from_arg_matches(matches).expect("the grammar was built from this type")
}

fn dispatch(
    matches: &ArgMatches,
    common: &Common,
    environment: Environment,
    lang: Lang,
) -> Result<Exit, Diagnostic> {
    let broken_stream = |error: io::Error| lang.broken_stream(&error);
    let reply = match matches.subcommand() {
        Some(("mcp", _)) => return mcp::serve(environment, common.lang).map(|()| Exit::Done),
        Some(("judge", matches)) => {
            let JudgeArguments {
                command,
                circumstances,
                ..
            } = parsed(matches);
            let mut judge = Judge::new(&environment);
            let Some(command) = command else {
                return judge::serve(&mut judge, &circumstances, lang).map_err(broken_stream);
            };
            let ruling = judge.rule(&circumstances, Subject::Command(command), lang);
            ruling.into_reply().serialized()
        }
        Some(("setup", matches)) => crate::setup::run(parsed(matches), &environment, lang)?,
        Some(("doctor", _)) => crate::doctor::run(&environment, lang).serialized(),
        subcommand => {
            start_walkers().map_err(|error| lang.diagnostic(&Error::NoThread(error)))?;
            let ids = Ids::default();
            let control = terminal::cancel_on_interrupt();
            let mut call = Call {
                environment: &environment,
                lang,
                control,
                person: terminal::person(lang),
                ids: &ids,
                timeout_ms: None,
                is_served: false,
            };
            let tool = subcommand.and_then(|(name, matches)| {
                Some((TOOLS.iter().find(|it| it.name == name)?, matches))
            });
            let _progress = progress::show(&call);
            let reply = match tool {
                Some((tool, matches)) => {
                    let reply = (tool.from_flags)(matches)
                        .expect("the grammar was built from this table")(
                        &mut call
                    );
                    match matches.try_get_one("apply") {
                        Ok(Some(true)) => {
                            reply.and_then(|planned| guided::go_on(&mut call, common, planned))
                        }
                        Ok(_) | Err(_) => reply,
                    }
                }
                None => guided::run(&mut call, common),
            };
            let reply = reply.unwrap_or_else(|error| Reply::failed(lang.diagnostic(&error)));
            Reply {
                exit: if call.control.is_cancelled() {
                    Exit::Interrupted
                } else {
                    reply.exit
                },
                ..reply
            }
        }
    };
    Ok(show(&reply, common, lang))
}

fn show(reply: &Reply, common: &Common, lang: Lang) -> Exit {
    let printed = if !common.json {
        print(&reply.lines)
    } else if let Some(output) = &reply.output {
        print(&[json_text(output)])
    } else {
        Ok(())
    };
    if !common.json {
        reply
            .asides
            .iter()
            .for_each(|line| _ = writeln!(io::stderr(), "{line}"));
    }
    reply
        .diagnostic
        .iter()
        .for_each(|diagnostic| complain(diagnostic, lang));
    let Err(error) = printed else {
        return reply.exit;
    };
    complain(&lang.broken_stream(&error), lang);
    reply.exit.max(Exit::Partly)
}

fn print(lines: &[String]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    let written = lines.iter().try_for_each(|line| writeln!(stdout, "{line}"));
    unless_reader_left(written.and_then(|()| stdout.flush()))
}

/// A reader that has gone, as `head` does, is no error.
fn unless_reader_left(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Ok(())
        } else {
            Err(error)
        }
    })
}

fn complain(diagnostic: &Diagnostic, lang: Lang) {
    _ = writeln!(std::io::stderr(), "{}", diagnostic.text(lang));
}
