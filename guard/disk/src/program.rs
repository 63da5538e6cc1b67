//! Running another program: no shell, no input, only the variables given, and a time limit.

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

use crate::survey::TaskControl;
use crate::system;

const MOST_OUTPUT: u64 = 64 << 20;
pub(crate) const LOOK_EVERY: Duration = Duration::from_millis(5);
/// A daemon that it started may keep its output open.
const WAIT_FOR_OUTPUT: Duration = Duration::from_secs(5);

#[derive(Clone, Debug)]
pub struct Invocation {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    pub variables: Vec<(OsString, OsString)>,
    pub folder: PathBuf,
    pub limit: Duration,
    /// Who runs it instead of us. Only an administrator can choose.
    pub user: Option<User>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct User {
    pub id: u32,
    pub group: u32,
}

pub struct Ended {
    pub has_succeeded: bool,
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
}

impl Invocation {
    /// A program from `PATH`, which gets those of our variables that are `passed`. Only the full paths in `PATH`
    /// count, since `folder` may be a stranger's.
    pub fn from_path(
        name: &str,
        passed: &[&str],
        folder: &Path,
        limit: Duration,
    ) -> io::Result<Invocation> {
        let program = which::which_global(name)
            .ok()
            .filter(|found| found.is_absolute())
            .ok_or(ErrorKind::NotFound)?;
        let variables = passed
            .iter()
            .filter_map(|name| Some((name.into(), std::env::var_os(name)?)))
            .collect();
        Ok(Invocation {
            program,
            arguments: Vec::new(),
            variables,
            folder: folder.to_owned(),
            limit,
            user: None,
        })
    }

    /// The same, with more arguments.
    pub fn with(&self, words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Invocation {
        let mut longer = self.clone();
        longer
            .arguments
            .extend(words.into_iter().map(|word| word.as_ref().to_owned()));
        longer
    }

    pub(crate) fn command(&self) -> io::Result<Command> {
        let mut command = Command::new(&self.program);
        command
            .args(&self.arguments)
            .env_clear()
            .envs(self.variables.iter().cloned())
            .current_dir(&self.folder);
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        if let Some(user) = self.user {
            system::run_as(&mut command, user)?;
        }
        Ok(command)
    }

    /// With no `control`, only the time limit stops it: a package manager must not be cut off by a Ctrl-C.
    pub fn run(&self, control: Option<&TaskControl>) -> io::Result<Ended> {
        let mut child = system::in_own_group(&mut self.command()?).spawn()?;
        let started = Instant::now();
        let (output, errors) = match (
            collecting(child.stdout.take()),
            collecting(child.stderr.take()),
        ) {
            (Ok(output), Ok(errors)) => (output, errors),
            (Err(error), _) | (_, Err(error)) => {
                system::kill_group(&mut child).and_then(|()| child.wait())?;
                return Err(error);
            }
        };
        let status = loop {
            let is_cancelled = control.is_some_and(TaskControl::is_cancelled);
            match child.try_wait()? {
                Some(status) => break status,
                None if is_cancelled || started.elapsed() > self.limit => {
                    system::kill_group(&mut child).and_then(|()| child.wait())?;
                    return Err(if is_cancelled {
                        ErrorKind::Interrupted
                    } else {
                        ErrorKind::TimedOut
                    }
                    .into());
                }
                None => std::thread::sleep(LOOK_EVERY),
            }
        };
        Ok(Ended {
            has_succeeded: status.success(),
            output: output()?,
            errors: errors()?,
        })
    }
}

fn collecting(
    stream: Option<impl Read + Send + 'static>,
) -> io::Result<impl FnOnce() -> io::Result<Vec<u8>>> {
    let (sender, receiver) = channel();
    std::thread::Builder::new()
        .spawn(move || sender.send(stream.map_or(Ok(Vec::new()), read_whole)))?;
    Ok(move || {
        receiver
            .recv_timeout(WAIT_FOR_OUTPUT)
            .unwrap_or(Err(ErrorKind::TimedOut.into()))
    })
}

/// Half an answer could pass for a whole one, so one that is too long is an error.
pub(crate) fn read_whole(stream: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let length = stream.take(MOST_OUTPUT).read_to_end(&mut bytes)?;
    if (length as u64) < MOST_OUTPUT {
        Ok(bytes)
    } else {
        Err(ErrorKind::FileTooLarge.into())
    }
}

impl Ended {
    /// Its output. If it failed, the error is the last thing that it said.
    pub fn into_stdout(self) -> io::Result<Vec<u8>> {
        let said = String::from_utf8_lossy(if self.errors.is_empty() {
            &self.output
        } else {
            &self.errors
        });
        let last = said
            .trim_end()
            .lines()
            .last()
            .unwrap_or_default()
            .chars()
            .take(300)
            .collect::<String>();
        if self.has_succeeded {
            Ok(self.output)
        } else {
            Err(io::Error::other(last))
        }
    }
}

#[test]
#[cfg(unix)]
fn a_program_sees_only_what_it_is_given_and_is_stopped_at_its_limit() {
    let run = |script: &str, limit| {
        let (arguments, variables) = (
            vec!["-c".into(), script.into()],
            vec![("A".into(), "1".into())],
        );
        let limit = Duration::from_millis(limit);
        Invocation {
            program: "/bin/sh".into(),
            arguments,
            variables,
            folder: "/".into(),
            limit,
            user: None,
        }
        .run(None)
    };
    assert_eq!(
        run("echo $A$HOME", 60_000).unwrap().into_stdout().unwrap(),
        b"1\n"
    );
    assert_eq!(
        run("echo no >&2; false", 60_000)
            .unwrap()
            .into_stdout()
            .unwrap_err()
            .to_string(),
        "no"
    );
    assert_eq!(
        run("/bin/sleep 600 & wait", 50)
            .err()
            .map(|error| error.kind()),
        Some(ErrorKind::TimedOut)
    );
}
