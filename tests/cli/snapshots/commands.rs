//! The machine's state, the guard, the commands that are not tools, and MCP's list of tools.

use serde_json::json;

use super::transcript::lay_out;
use super::{Surface, compare, on_every_surface, on_surfaces, write_files};
use crate::support::{Client, Scratch, say_skipped};

/// False, with a note, on a kernel without Landlock, where some messages differ.
fn can_confine() -> bool {
    let is_confined = Scratch::new().json(&["status"])["shellIsConfined"] == true;
    if !is_confined {
        say_skipped("confine a command");
    }
    is_confined
}

#[test]
fn status_and_shell() {
    if !can_confine() {
        return;
    }
    on_every_surface("status", |scene| {
        scene.scratch.write("~/Documents/canary", "private");
        scene.scratch.run(&["protect", "--globs", "*.psd"]);
        scene.call("status", json!({}));
        scene.call("history", json!({}));
        scene.call("shell", json!({ "command": "ls Documents" }));
        scene.call("shell", json!({ "command": "test -d missing" }));
        scene.call("shell", json!({ "command": "rm Documents/canary" }));
        scene.call("shell", json!({ "command": "cat Documents/canary" }));
    });
}

#[test]
fn doctor() {
    if !can_confine() {
        return;
    }
    on_surfaces("doctor", &Surface::COMMAND_LINE, |scene| {
        scene.run(&["doctor"]);
        scene.scratch.configure(r#"{"protect": []}"#);
        scene.run(&["doctor"]);
    });
}

#[test]
fn judge() {
    on_surfaces("judge", &Surface::COMMAND_LINE, |scene| {
        write_files(&scene.scratch, &[("~/.cache/pip/a", 0), ("~/.ssh/id", 0)]);
        for command in [
            "du -sh ~/.cache",
            "rm -rf ~/.cache/pip",
            "rm -rf ~/.ssh",
            "cat ~/.ssh/id",
            "apt-get clean",
            "frobnicate",
            "echo 'open",
        ] {
            scene.run(&["judge", command]);
        }
        let on_windows = r"Remove-Item -Recurse C:\Windows";
        scene.run(&[
            "judge",
            "--os",
            "windows",
            "--shell",
            "powershell",
            "--home",
            r"C:\Users\ana",
            on_windows,
        ]);
    });
}

#[test]
fn watch() {
    on_surfaces("watch", &Surface::COMMAND_LINE, |scene| {
        scene.run(&["watch", "--min-free-percent", "0"]);
        scene.run(&["watch", "--min-free-percent", "100"]);
        write_files(&scene.scratch, &[("~/.cache/pip/a", 1)]);
        scene.run(&["watch", "--min-free-percent", "100"]);
    });
}

#[test]
fn a_request_in_plain_words() {
    on_surfaces("request", &Surface::COMMAND_LINE, |scene| {
        let files = [("~/.cache/pip/a", 2), ("~/.npm/_cacache/a", 1)];
        write_files(&scene.scratch, &files);
        scene.run(&["clean developer caches, but keep npm"]);
    });
}

#[test]
fn help() {
    on_surfaces("help", &Surface::PRINTED, |scene| {
        scene.run(&["--help"]);
        let commands = "status scan dupes discover classify protect plan apply restore purge \
                        history report similar shell watch review judge";
        for command in commands.split(' ') {
            scene.run(&[command, "--help"]);
        }
        scene.run(&["scan", "--tops", "3"]);
    });
}

/// Output schemas are left out: the results themselves are recorded.
#[test]
fn the_list_of_tools() {
    let scratch = Scratch::new();
    let mut client = Client::start(&scratch);
    client.request("tools/list", &json!({}));
    let mut tools = client.receive()["result"]["tools"].take();
    for tool in tools.as_array_mut().unwrap() {
        tool.as_object_mut().unwrap().remove("outputSchema");
    }
    compare("tools.mcp", &lay_out(&tools, 0));
}

#[test]
fn mistaken_calls() {
    on_surfaces("mistakes", &[Surface::Mcp], |scene| {
        scene.call("scan", json!({ "pth": "~" }));
        scene.call("scan", json!({ "path": "~", "top": "many" }));
        scene.call("scan", json!({ "path": "~/missing", "lang": "zh" }));
        scene.call("apply", json!({}));
        scene.call("purge", json!({ "session": "a", "tiers": [] }));
        scene.call("more", json!({ "cursor": "c9" }));
    });
}
