//! `cleanup-mode hook HOST`: one event in, one answer out.
//!
//! Most hosts run the tool when its hook crashes or is too slow, so no failure may escape from here.

use std::io::{self, Read, Write};
use std::mem::ManuallyDrop;
use std::sync::mpsc;
use std::time::Duration;

use cleanup_engine::{Environment, inert};

use super::{Decision, Judge, LONGEST_REQUEST, Ruling, Setting, Subject, protocol, without_mark};
use crate::Exit;
use crate::host::HookHost;
use crate::words::{Diagnostic, Lang, say};

/// Well within the time that the presets give a hook.
const DEADLINE: Duration = Duration::from_secs(20);
/// As much as a main thread has: the component runs on this stack.
const STACK_BYTES: usize = 8 << 20;

#[derive(clap::Args)]
pub struct Arguments {
    pub host: HookHost,
    #[arg(long)]
    pub confine: bool,
}

pub fn answer(
    Arguments { host, confine }: Arguments,
    asked: Option<Lang>,
    find_environment: impl FnOnce(Lang) -> Result<Environment, Diagnostic> + Send + 'static,
) -> Exit {
    let plain = Lang::choose(asked, None);
    let judged = finished_within(DEADLINE, move || {
        match (read_event(), find_environment(plain)) {
            (event, Ok(environment)) => {
                let lang = Lang::choose(asked, Some(&environment));
                (rule(host, event, &environment, lang), lang)
            }
            (_, Err(diagnostic)) => (Ruling::unjudged(diagnostic, plain), plain),
        }
    });
    let (ruling, lang) = judged.unwrap_or_else(|| {
        (
            Ruling::unjudged(
                Diagnostic::new(say!(plain, "hook-silent"), say!(plain, "hook-see-doctor")),
                plain,
            ),
            plain,
        )
    });
    let answer = match ruling.verdict {
        Decision::Allow => {
            protocol::no_objection(host, ruling.confined_input.as_ref().filter(|_| confine))
        }
        Decision::Block | Decision::Refuse => protocol::denial(host, &ruling.denial(lang)) + "\n",
    };
    if io::stdout().write_all(answer.as_bytes()).is_ok() {
        return Exit::Done;
    }
    // Each host also takes status 2, with a reason on stderr, as a denial.
    _ = writeln!(io::stderr(), "{}", ruling.denial(lang));
    Exit::Nothing
}

/// `None` if the work panics or takes too long.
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
    match event
        .map_err(serde_json::Error::io)
        .and_then(|event| protocol::read(host, without_mark(&event)))
    {
        Ok((call, cwd)) => {
            // The process ends with its answer, so unmapping the guard's memory first would only delay that.
            let mut judge = ManuallyDrop::new(Judge::new(environment));
            judge.rule(
                &Setting {
                    cwd,
                    ..Setting::default()
                },
                Subject::Call(call),
                lang,
            )
        }
        Err(error) => Ruling::unjudged(
            say!(lang, "error-request", detail = inert(&error.to_string())).into(),
            lang,
        ),
    }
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
