//! `cleanup-mode hook HOST`: one event in, one answer out.
//!
//! Most hosts run the tool when its hook crashes or is too slow, so no failure may escape here.

use std::io::{self, Read, Write};
use std::mem::ManuallyDrop;
use std::sync::mpsc;
use std::time::Duration;

use cleanup_engine::Environment;

use super::{Circumstances, Decision, Judge, LONGEST_REQUEST, Ruling, Subject};
use super::{event, without_byte_order_mark};
use crate::Exit;
use crate::hosts::HookHost;
use crate::words::{Diagnostic, Lang, say};

/// How long a verdict may take. It is well within the time that the presets give a hook.
const DEADLINE: Duration = Duration::from_secs(20);
/// The component runs on the judging thread's stack, which gets as much as a main thread has.
const STACK_BYTES: usize = 8 << 20;

#[derive(clap::Args)]
pub struct HookArguments {
    pub host: HookHost,
    #[arg(long)]
    pub confine: bool,
}

/// Reads the event from stdin, and prints the answer. `asked` is the language of `--lang`.
pub fn answer(
    arguments: HookArguments,
    asked: Option<Lang>,
    find_environment: impl FnOnce(Lang) -> Result<Environment, Diagnostic> + Send + 'static,
) -> Exit {
    let host = arguments.host;
    // The config may name a language, but a failure can come before the config is read.
    let fallback_lang = Lang::choose(asked, None);
    let judged = finished_within(DEADLINE, move || {
        let event = read_event();
        match find_environment(fallback_lang) {
            Ok(environment) => {
                let lang = Lang::choose(asked, Some(&environment));
                (rule(host, event, &environment, lang), lang)
            }
            Err(failure) => (Ruling::unjudged(failure, fallback_lang), fallback_lang),
        }
    });
    match judged {
        Some((ruling, lang)) => print_answer(&arguments, &ruling, lang),
        None => print_answer(&arguments, &no_verdict(fallback_lang), fallback_lang),
    }
}

/// Runs `work` on a thread of its own. Returns `None` if it panics or takes too long.
fn finished_within<T: Send + 'static>(
    time: Duration,
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || _ = sender.send(work()))
        .ok()?;
    receiver.recv_timeout(time).ok()
}

fn read_event() -> io::Result<Vec<u8>> {
    let mut event = Vec::new();
    io::stdin().take(LONGEST_REQUEST).read_to_end(&mut event)?;
    // Codex counts a hook that leaves part of its input unread as failed, whatever it answers.
    io::copy(&mut io::stdin(), &mut io::sink())?;
    Ok(event)
}

fn rule(
    host: HookHost,
    event: io::Result<Vec<u8>>,
    environment: &Environment,
    lang: Lang,
) -> Ruling {
    let parsed = event
        .map_err(serde_json::Error::io)
        .and_then(|bytes| event::parse(host, without_byte_order_mark(&bytes)));
    let event = match parsed {
        Ok(event) => event,
        Err(error) => return Ruling::malformed(&error, lang),
    };
    let circumstances = Circumstances {
        cwd: event.cwd,
        ..Circumstances::default()
    };
    // The process ends with its answer, so unmapping the guard's memory would only delay that.
    let mut judge = ManuallyDrop::new(Judge::new(environment));
    judge.rule(&circumstances, Subject::Call(event.call), lang)
}

fn no_verdict(lang: Lang) -> Ruling {
    let failure = Diagnostic::new(say!(lang, "hook-silent"), say!(lang, "hook-see-doctor"));
    Ruling::unjudged(failure, lang)
}

fn print_answer(arguments: &HookArguments, ruling: &Ruling, lang: Lang) -> Exit {
    let protocol = &arguments.host.definition().hook;
    let answer = match ruling.verdict {
        Decision::Allow if arguments.confine => protocol.let_pass(ruling.confined_input.as_ref()),
        Decision::Allow => protocol.let_pass(None),
        Decision::Block | Decision::Refuse => protocol.deny(&ruling.denial(lang)) + "\n",
    };
    if io::stdout().write_all(answer.as_bytes()).is_ok() {
        return Exit::Done;
    }
    // Each host also takes status 2, with a reason on stderr, as a denial.
    _ = writeln!(io::stderr(), "{}", ruling.denial(lang));
    Exit::Nothing
}

#[test]
fn work_that_panics_or_hangs_has_no_result() {
    assert_eq!(finished_within(DEADLINE, || 7), Some(7));
    assert_eq!(
        finished_within::<()>(DEADLINE, || panic!("on purpose")),
        None
    );
    assert_eq!(
        finished_within(Duration::from_millis(10), || std::thread::sleep(DEADLINE)),
        None
    );
}
