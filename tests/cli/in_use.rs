//! A program holds what it runs from, although it keeps none of it open.

use std::io::{BufRead, BufReader};
use std::os::unix::net::UnixListener;
use std::process::{Child, Command, Stdio};

use crate::support::{Client, Scratch, assert_says, results};

/// Says that it has started, and waits until its input is closed.
const WAITS: &str = "echo; read line";

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

fn start(command: &mut Command) -> Running {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    BufReader::new(child.stdout.take().unwrap())
        .read_line(&mut String::new())
        .unwrap();
    Running(child)
}

/// A shell that goes by the name of an interpreter.
fn interpreter(scratch: &Scratch, name: &str) -> Command {
    let program = scratch.folder("usr/bin").join(name);
    assert!(
        scratch
            .as_user("cp")
            .arg("/bin/sh")
            .arg(&program)
            .status()
            .unwrap()
            .success()
    );

    scratch.as_user(program)
}

fn result_for(scratch: &Scratch, path: &str) -> String {
    results(&Client::start(scratch).trash(&scratch.plan(&[path]))).concat()
}

#[test]
fn a_script_holds_the_folder_that_it_was_named_in() {
    let scratch = Scratch::with(&["~/.npm/_npx/a/node_modules/tool/cli.js"]);
    scratch.link("~/tool", "~/.npm/_npx/a/node_modules/tool/cli.js");
    let running = start(scratch.as_user("sh").args(["-c", WAITS, "tool"]));
    assert_eq!(result_for(&scratch, "~/.npm/_npx"), "skipped_locked");

    drop(running);
    assert_eq!(result_for(&scratch, "~/.npm/_npx"), "trashed");
}

#[test]
fn an_environments_interpreter_holds_it_when_it_was_found_on_the_path() {
    let scratch = Scratch::with(&["~/env/pyvenv.cfg"]);
    scratch.link("~/env/bin/python", "/bin/sh");
    let _running = start(
        scratch
            .as_user("python")
            .env("PATH", scratch.path("~/env/bin"))
            .args(["-c", WAITS]),
    );
    assert_eq!(result_for(&scratch, "~/env"), "skipped_locked");
}

#[test]
fn node_holds_the_dependencies_of_the_project_that_it_runs_in_and_a_shell_does_not() {
    let scratch = Scratch::with(&[
        "~/a/package.json",
        "~/a/node_modules/m",
        "~/b/package.json",
        "~/b/node_modules/m",
    ]);
    let _server = start(
        interpreter(&scratch, "node")
            .current_dir(scratch.folder("~/a/src"))
            .args(["-c", WAITS]),
    );
    let _shell = start(
        scratch
            .as_user("sh")
            .current_dir(scratch.path("~/b"))
            .args(["-c", WAITS]),
    );
    assert_eq!(
        ["~/a/node_modules", "~/b/node_modules"].map(|folder| result_for(&scratch, folder)),
        ["skipped_locked", "trashed"]
    );
}

#[test]
fn pip_holds_its_cache_when_it_runs_as_a_module() {
    let scratch = Scratch::with(&["~/.cache/pip/a"]);
    scratch.write("~/pip", WAITS);
    let _running = start(interpreter(&scratch, "python3").args(["-m", "pip", "install"]));
    assert_eq!(result_for(&scratch, "~/.cache/pip"), "skipped_locked");
}

#[test]
fn a_socket_holds_its_folder_even_when_its_program_cannot_be_seen() {
    if !crate::support::is_root() {
        return crate::support::say_skipped("change user");
    }
    let scratch = Scratch::new();
    let _agent = UnixListener::bind(scratch.folder("~/agent").join("socket")).unwrap();
    let report = Client::start(&scratch).trash(&scratch.plan(&["~/agent"]));
    assert_eq!(results(&report), ["skipped_locked"]);
    assert_says(
        report["items"][0]["error"].as_str().unwrap(),
        "A running program listens at",
    );
}
