//! The tools that only look.

use serde_json::json;

use super::{on_every_surface, write_files};

#[test]
fn scan() {
    on_every_surface("scan", |scene| {
        let files = [
            ("~/work/films/trip.mp4", 7),
            ("~/work/films/old/party.mp4", 4),
            ("~/work/papers/论文.pdf", 2),
            ("~/work/backup.zip", 1),
        ];
        write_files(&scene.scratch, &files);
        scene.scratch.backdate("~/work/backup.zip", 400);
        scene.call("scan", json!({ "path": "~/work" }));

        write_files(&scene.scratch, &[("~/work/papers/scans.pdf", 12)]);
        scene.call("scan", json!({ "path": "~/work", "top": 1 }));
        scene.call(
            "scan",
            json!({ "path": "~/work/films", "exclude": ["~/work/films/old"], "top": 1 }),
        );
        scene.scratch.backdate("~/work/films/old/party.mp4", 200);
        scene.scratch.backdate("~/work/papers/论文.pdf", 200);
        scene.call("scan", json!({ "path": "~/work", "olderThanDays": 100 }));
        scene.call("scan", json!({ "path": "~/missing" }));
    });
}

#[test]
fn discover() {
    on_every_surface("discover", |scene| {
        let files = [
            ("~/.cache/pip/http-v2/wheel", 3),
            ("~/.npm/_npx/a/cli.js", 2),
            ("~/.cache/uv/a", 1),
            ("~/code/shop/node_modules/left/index.js", 4),
            ("~/code/shop/package.json", 0),
            ("~/code/shop/package-lock.json", 0),
            ("var/lib/docker/layer", 5),
        ];
        write_files(&scene.scratch, &files);
        scene.scratch.run(&["protect", "~/.cache/uv"]);
        scene.scratch.let_days_pass(100);
        scene.call("discover", json!({}));
        scene.call("discover", json!({ "paths": ["~/code"] }));
        scene.call("discover", json!({ "topics": ["pip"], "goal": "100.5MiB" }));
        scene.call("discover", json!({ "topics": ["docker"] }));
    });
}

#[test]
fn classify_and_protect() {
    on_every_surface("classify", |scene| {
        let paths = [
            "~/.cache/pip/a",
            "~/.npm/_npx/a",
            "~/Documents/a.psd",
            "~/Music/a",
            "~/.ssh/id",
        ];
        write_files(&scene.scratch, &paths.map(|path| (path, 0)));
        scene.call(
            "protect",
            json!({ "paths": ["~/Documents", "~/missing"], "globs": ["*.psd"], "reason": "mine" }),
        );
        scene.call("classify", json!({ "paths": paths }));
        scene.call("protect", json!({}));
    });
}

#[test]
fn similar() {
    on_every_surface("similar", |scene| {
        let lines: String = (0..200)
            .map(|number| format!("Line {number} of the notes is about {}\n", number * number))
            .collect();
        scene.scratch.write("~/notes/old.txt", &lines);
        scene.scratch.write("~/notes/new.txt", lines + "One more");
        scene.scratch.write("~/notes/broken.jpg", "not a picture");
        scene.scratch.backdate("~/notes/old.txt", 3);
        scene.ask("similar", json!({ "paths": ["~/notes"] }), "n");
        scene.ask("similar", json!({ "paths": ["~/notes"] }), "y");
    });
}
