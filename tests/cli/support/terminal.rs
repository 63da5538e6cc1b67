//! The program under a pseudo-terminal, with a person at the keys.

use std::io::{Read, Write};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, PtySize, native_pty_system};

use super::system::USER;
use super::{Scratch, is_root};

/// Only so that a program which never prints fails its test, and does not hang it.
const PATIENCE: Duration = Duration::from_secs(120);

/// A Windows console asks where the cursor is, and waits to be told.
const WHERE_IS_THE_CURSOR: &[u8] = b"\x1b[6n";

pub struct Terminal {
    pid: u32,
    status: std::thread::JoinHandle<u32>,
    keys: Box<dyn Write + Send>,
    output: Receiver<u8>,
}

impl Terminal {
    pub fn start(scratch: &Scratch, arguments: &[&str]) -> Terminal {
        let program = scratch.program(arguments);
        let as_user = format!("setpriv --reuid={USER} --regid={USER} --clear-groups");
        let launcher = as_user.split(' ').filter(|_| is_root()).map(AsRef::as_ref);
        let words = launcher
            .chain([program.get_program()])
            .chain(program.get_args());
        let mut command = CommandBuilder::from_argv(words.map(Into::into).collect());
        command.env_clear();
        command.env("TERM", "xterm");
        program
            .get_envs()
            .for_each(|(name, value)| command.env(name, value.unwrap()));
        command.cwd(&scratch.home);

        let ends = native_pty_system()
            .openpty(PtySize {
                rows: 100,
                cols: 400,
                ..PtySize::default()
            })
            .unwrap();
        let (mut child, ours): (Box<dyn Child + Send + Sync>, _) =
            (ends.slave.spawn_command(command).unwrap(), ends.master);
        let (pid, keys) = (child.process_id().unwrap(), ours.take_writer().unwrap());
        let (screen, (sender, output)) = (
            std::io::BufReader::new(ours.try_clone_reader().unwrap()),
            channel(),
        );
        std::thread::spawn(move || {
            screen
                .bytes()
                .map_while(Result::ok)
                .try_for_each(|byte| sender.send(byte))
        });
        // A Windows console's output ends only when the console is closed.
        let status = std::thread::spawn(move || (child.wait().unwrap().exit_code(), drop(ours)).0);
        Terminal {
            pid,
            status,
            keys,
            output,
        }
    }

    /// What is printed until `is_enough` says so or the program ends.
    fn watch(&mut self, is_enough: impl Fn(&str) -> bool) -> String {
        let (mut seen, mut text) = (Vec::new(), String::new());
        while let Some(byte) = (!is_enough(&text))
            .then(|| self.output.recv_timeout(PATIENCE).ok())
            .flatten()
        {
            seen.push(byte);
            if seen.ends_with(WHERE_IS_THE_CURSOR) {
                self.keys.write_all(b"\x1b[1;1R").unwrap();
            }
            text = String::from_utf8_lossy(&seen).into_owned();
        }
        text
    }

    /// Waits for `prompt`, presses `keys`, and returns what was printed up to there.
    #[track_caller]
    pub fn answer(&mut self, prompt: &str, keys: &str) -> String {
        let seen = self.watch(|text| text.ends_with(prompt));
        assert!(seen.ends_with(prompt), "no {prompt:?} after:\n{seen}");
        self.keys.write_all(keys.as_bytes()).unwrap();
        seen
    }

    pub fn pid(&self) -> u32 {
        self.pid
    }

    #[track_caller]
    pub fn confirm(&mut self, answer: &str) -> String {
        self.answer("[y/N]", &format!("{answer}\r"))
    }

    /// Answers each question with the next letter of `answers`, or else with a no. Returns the exit
    /// status, and the text that is left on the screen.
    pub fn converse(mut self, answers: &str) -> (u32, String) {
        const PROMPT: &str = "[y/N] ";
        let mut answers = answers.chars();
        let mut printed = String::new();
        loop {
            let seen = self.watch(|text| text.ends_with(PROMPT));
            printed += &seen;
            if !seen.ends_with(PROMPT) {
                return (self.finish().0, left_on_screen(&printed));
            }
            let answer = answers.next().unwrap_or('n');
            write!(self.keys, "{answer}\r").unwrap();
        }
    }

    /// The exit status, and the rest of what was printed.
    pub fn finish(mut self) -> (u32, String) {
        let rest = self.watch(|_| false);
        self.keys.write_all(b"\x03").ok();
        (self.status.join().unwrap(), rest)
    }
}

/// Drops colours, and the progress line, which is wiped before anything else is printed.
fn left_on_screen(printed: &str) -> String {
    const WIPE_LINE: &str = "\x1b[2K";
    let lines = printed.lines().map(|line| {
        let last_drawn = line.rsplit(WIPE_LINE).next().unwrap();
        console::strip_ansi_codes(last_drawn).replace('\r', "") + "\n"
    });
    lines.collect()
}
