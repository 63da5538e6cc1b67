//! Joins the replies about several runs into the reply of one command.

use cleanup_engine::Error;

use crate::Exit;
use crate::output::{Reply, RunOutput};
use crate::tools::Call;

/// What came of each run that a command went through. There is at least one.
#[derive(Default)]
pub struct RunReplies {
    pub done: Vec<Reply<RunOutput>>,
    pub failures: Vec<Error>,
}

/// Fails only if every run did. Otherwise the failures are told among the hints, before `hint`.
pub fn joined(
    call: &Call<'_>,
    replies: RunReplies,
    hint: Option<String>,
) -> Result<Reply<RunOutput>, Error> {
    let RunReplies { done, mut failures } = replies;
    let Some(mut reply) = done.into_iter().reduce(followed_by) else {
        return Err(failures.remove(0));
    };
    if !failures.is_empty() {
        reply.exit = reply.exit.max(Exit::Partly);
    }

    let lang = call.lang;
    let failures = failures.iter().map(|error| lang.diagnostic(error));
    for note in failures.map(|failure| failure.text(lang)).chain(hint) {
        if let Some(output) = &mut reply.output {
            output.add_hint(note.clone());
        }
        if let Some(brief) = &mut reply.brief {
            brief.add_hints([note.clone()]);
        }
        reply.lines.push(note);
    }
    Ok(reply)
}

fn followed_by(mut first: Reply<RunOutput>, next: Reply<RunOutput>) -> Reply<RunOutput> {
    if let Some((output, other)) = first.output.as_mut().zip(next.output) {
        output.add_run(other);
    }
    if let Some((brief, other)) = first.brief.as_mut().zip(next.brief) {
        brief.lines.extend(other.lines);
    }
    first.lines.push(String::new());
    first.lines.extend(next.lines);
    if first.exit != next.exit {
        first.exit = Exit::Partly;
    }
    first.diagnostic = first.diagnostic.or(next.diagnostic);
    first
}
