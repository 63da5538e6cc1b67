//! What a manifest takes, what it leaves out, and why.

use serde_json::json;

use super::{on_every_surface, write_files};

#[test]
fn refusals() {
    on_every_surface("refusals", |scene| {
        let files = [
            ("~/.cache/pip/http-v2/wheel", 2),
            ("~/.cache/pip/mine/thesis", 1),
            ("~/.ssh/id", 0),
            ("~/Documents/a", 0),
            ("~/art/a.psd", 0),
            ("etc/passwd", 0),
        ];
        write_files(&scene.scratch, &files);
        let protect = ["protect", "~/.cache/pip/mine", "--globs", "*.psd"];
        scene.scratch.run(&protect);
        let system = scene.scratch.path("etc/passwd");
        let paths = json!([
            "~/.cache/pip",
            "~/.ssh",
            "~",
            "~/Documents",
            "~/art",
            system
        ]);
        scene.call("plan", json!({ "paths": paths }));
        scene.call("plan", json!({ "paths": ["~/.ssh"] }));
        scene.call("plan", json!({ "paths": ["~/missing"] }));
        scene.call("plan", json!({ "ids": ["0123456789ab"] }));
        scene.call("plan", json!({ "ids": ["snap.old"] }));
        scene.call("plan", json!({}));
        scene.call("apply", json!({ "session": "nothing" }));
    });
}

#[test]
fn narrowing() {
    on_every_surface("narrowing", |scene| {
        let files = [
            ("~/.cache/pip/http-v2/wheel", 4),
            ("~/.cache/pip/wheels/built", 1),
            ("~/.npm/_cacache/index", 3),
            ("~/Downloads/films/old.mp4", 2),
            ("~/Downloads/films/new.mp4", 1),
        ];
        write_files(&scene.scratch, &files);
        scene.scratch.let_days_pass(100);
        scene.scratch.touch("~/.npm/_cacache/index");
        scene.scratch.touch("~/Downloads/films/new.mp4");

        scene.call("discover", json!({}));
        let found = scene.scratch.json(&["discover"]);
        let pip = &found["items"][0]["id"];
        let suggested = &found["suggested"]["id"];
        scene.call("plan", json!({ "ids": [pip] }));
        scene.call("plan", json!({ "ids": [suggested], "except": [pip] }));
        scene.call(
            "plan",
            json!({ "paths": ["~/.cache/pip"], "except": ["~/.cache/pip/wheels"] }),
        );
        scene.call("plan", json!({ "ids": [suggested], "olderThanDays": 30 }));
        scene.call(
            "plan",
            json!({
                "paths": ["~/Downloads/films/old.mp4", "~/Downloads/films/new.mp4"],
                "olderThanDays": 30,
            }),
        );
    });
}
