//! Writes replies and errors to the standard streams.

use std::io::{self, Write};

use super::grammar::GlobalArguments;
use super::progress::paused;
use crate::Exit;
use crate::output::Reply;
use crate::words::{Diagnostic, Lang, json_text};

/// Prints a reply, as JSON or as lines, and returns the status to exit with.
pub fn print_reply(reply: &Reply, as_json: bool, lang: Lang) -> Exit {
    let printed = if as_json {
        to_stdout(reply.output.as_ref().map(json_text).as_slice())
    } else {
        let printed = to_stdout(&reply.lines);
        to_stderr(&reply.asides);
        printed
    };
    if let Some(diagnostic) = &reply.diagnostic {
        print_diagnostic(diagnostic, lang);
    }

    match printed {
        Ok(()) => reply.exit,
        Err(error) => {
            print_diagnostic(&lang.broken_stream(&error), lang);
            reply.exit.max(Exit::Partly)
        }
    }
}

pub fn print_diagnostic(diagnostic: &Diagnostic, lang: Lang) {
    to_stderr(&[diagnostic.text(lang)]);
}

pub fn to_stdout(lines: &[String]) -> io::Result<()> {
    ignoring_closed_pipe(write_lines(io::stdout().lock(), lines))
}

/// Writes to stderr. A failure is ignored, since there is nowhere left to report it.
pub fn to_stderr(lines: &[String]) {
    _ = write_lines(io::stderr().lock(), lines);
}

fn write_lines(mut stream: impl Write, lines: &[String]) -> io::Result<()> {
    for line in lines {
        writeln!(stream, "{line}")?;
    }
    stream.flush()
}

/// Counts it as a success when the reader has left early, as `head` does.
pub fn ignoring_closed_pipe(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Prints lines on the way to the result. With `--json`, stdout is for the result alone.
pub fn tell(global: &GlobalArguments, lines: &[String]) {
    paused(|| {
        if global.json {
            to_stderr(lines);
        } else {
            // If stdout is broken, printing the result says so.
            _ = to_stdout(lines);
        }
    });
}
