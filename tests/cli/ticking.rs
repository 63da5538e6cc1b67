//! How a question groups what it is about, and how a person says yes to only some of it.

use serde_json::{Value, json};

#[cfg(unix)]
use crate::support::assert_says;
use crate::support::{Client, Scratch, results, ticks};

const PIP: &str = "~/.cache/pip";
const UV: &str = "~/.cache/uv";
const NPM: [&str; 2] = ["~/.npm/_cacache", "~/.npm/_logs"];

/// Writes a file in each of `folders`, each smaller than the one before, and plans the folders.
fn plan_folders(scratch: &Scratch, folders: &[&str]) -> String {
    for (index, folder) in folders.iter().enumerate() {
        let length = (folders.len() - index) * 8192;
        scratch.write(format!("{folder}/a"), vec![1; length]);
    }
    scratch.plan(folders)
}

/// Says yes to `form`, with `value` in each tick whose title has `word`.
fn yes_with(form: &Value, word: &str, value: &Value) -> Value {
    let mut content = json!({ "confirm": true });
    for (name, title) in ticks(form) {
        if title.contains(word) {
            content[name] = value.clone();
        }
    }
    json!({ "action": "accept", "content": content })
}

fn is_irreversible(form: &Value) -> bool {
    let question = form["message"].as_str().unwrap();
    question.contains("cannot be recovered")
}

fn apply(client: &mut Client, session: &str, reply: impl FnMut(&Value) -> Value) -> Value {
    let result = client.exchange("clean_apply", &json!({ "session": session }), reply);
    result["structuredContent"].clone()
}

/// Applies a plan, and says yes to all but what is titled with `word`.
fn apply_without(client: &mut Client, session: &str, word: &str) -> Value {
    apply(client, session, |form| yes_with(form, word, &json!(false)))
}

/// Applies a plan with a no to every question, and returns the form of the first.
#[cfg(target_os = "linux")]
fn first_form(scratch: &Scratch, session: &str) -> Value {
    let mut forms = Vec::new();
    apply(&mut Client::start(scratch), session, |form| {
        forms.push(form.clone());
        json!({ "action": "decline" })
    });
    forms.remove(0)
}

#[test]
#[cfg(target_os = "linux")]
fn caches_have_a_row_and_an_optional_tick_for_each_app() {
    let scratch = Scratch::new();
    let form = first_form(&scratch, &plan_folders(&scratch, &[NPM[0], PIP, NPM[1]]));

    let question = form["message"].as_str().unwrap();
    assert_says(question, "themselves: 2 apps");
    let rows: Vec<Vec<&str>> = question
        .lines()
        .filter(|line| line.contains("~/"))
        .map(|line| line.trim().split("  ").collect())
        .collect();
    assert_eq!([rows[0][0], rows[0][2]], ["npm", "2 folders in ~/.npm"]);
    assert_eq!([rows[1][0], rows[1][2]], ["pip", "~/.cache/pip"]);

    let schema = &form["requestedSchema"];
    assert_eq!(schema["required"], json!(["confirm"]));
    assert_eq!(schema["properties"]["confirm"]["default"], false);
    let [(npm, npm_title), (_, pip_title)] = ticks(&form)[..] else {
        panic!("{form}")
    };
    assert!(npm_title.starts_with("npm (") && pip_title.starts_with("pip ("));
    assert_eq!(schema["properties"][npm]["default"], true);
}

#[test]
#[cfg(target_os = "linux")]
fn many_apps_fit_one_screen_and_the_smallest_share_a_tick() {
    let scratch = Scratch::new();
    let names = "AMD/VkCache bazelisk/downloads cabal/packages/hackage.haskell.org calibre/ev2 \
        coursier/v1 dune/db dxvk electron fontconfig gnome-software/screenshots go-build godot \
        epiphany/WebKitCache golangci-lint gopls neo_compiler_cache lutris/shaders mpv pip uv zig \
        qutebrowser/webengine rebar3/hex sccache thumbnails vcpkg/archives vlc/art ccache/a \
        vllm/torch_compile_cache mesa_shader_cache google-chrome/Default/Cache \
        chromium/Default/Cache microsoft-edge/Default/Cache vivaldi/Default/Cache";
    for name in names.split_whitespace() {
        scratch.write(format!("~/.cache/{name}/a"), "a");
    }
    let mut client = Client::start(&scratch);
    let found = scratch.json(&["discover"]);
    let caches = found["items"].as_array().unwrap().iter();
    let caches = caches.filter(|item| item["tier"] == "L1");
    let ids: Vec<&Value> = caches.map(|item| &item["id"]).collect();
    assert!(ids.len() > 24, "{}", ids.len());
    let session = client.plan(&json!({ "ids": ids }));

    let form = first_form(&scratch, &session);
    let question = form["message"].as_str().unwrap();
    assert!(question.lines().count() < 24, "{question}");
    assert_says(question, " more, ");
    assert_eq!(ticks(&form).len(), 24);

    apply_without(&mut client, &session, "smaller ones");
    assert_says(&client.questions[1], "and 16 more");
}

#[test]
fn what_is_unticked_is_declined_and_is_in_no_later_question() {
    let scratch = Scratch::new();
    let session = plan_folders(&scratch, &[PIP, NPM[0], NPM[1]]);
    let mut client = Client::start(&scratch);
    let report = apply_without(&mut client, &session, "npm");

    assert_eq!(results(&report), ["purged", "declined", "declined"]);
    assert!(NPM.iter().all(|folder| scratch.has(format!("{folder}/a"))));
    assert!(!client.questions[1].contains("npm"));

    let journal = scratch.read(scratch.audit(&session, "journal.jsonl"));
    let events: Vec<Value> = journal
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(events[1]["ticks"].as_array().unwrap().len(), 2);
    assert_eq!(events[2]["yes"], true);
    let declined = [&report["items"][1]["id"], &report["items"][2]["id"]];
    assert_eq!(events[2]["unticked"], json!(declined));
}

#[test]
fn a_tick_that_is_not_understood_is_unticked_and_no_field_adds_anything() {
    for value in [json!("true"), json!(1), json!(null), json!([true])] {
        let scratch = Scratch::with(&["~/mine"]);
        let session = plan_folders(&scratch, &[PIP, UV]);
        let report = apply(&mut Client::start(&scratch), &session, |form| {
            let mut reply = yes_with(form, "uv", &value);
            reply["content"]["include03"] = json!(true);
            reply["content"]["paths"] = json!([scratch.path("~/mine")]);
            reply
        });
        assert_eq!(results(&report), ["purged", "declined"], "{value}");
        assert!(scratch.has("~/mine"));
    }
}

#[test]
fn ticks_without_confirm_are_a_no() {
    let scratch = Scratch::new();
    let session = plan_folders(&scratch, &[PIP, UV]);
    let report = apply(&mut Client::start(&scratch), &session, |form| {
        let mut reply = yes_with(form, "", &json!(true));
        reply["content"]["confirm"] = json!(false);
        reply
    });
    assert_eq!(results(&report), ["declined", "declined"]);
}

#[test]
#[cfg(target_os = "linux")]
fn each_model_and_each_project_has_a_tick() {
    let scratch = Scratch::with(&["~/code/blog/package.json", "~/code/shop/package.json"]);
    let folders = [
        "~/.cache/huggingface/hub/models--google--gemma",
        "~/.cache/huggingface/hub/models--qwen--small",
        "~/code/blog/node_modules",
        "~/code/shop/node_modules",
    ];
    let session = plan_folders(&scratch, &folders);
    apply(&mut Client::start(&scratch), &session, |form| {
        let is_about_models = form["message"].as_str().unwrap().contains("Models");
        let kept = if is_about_models {
            "qwen/small ("
        } else {
            "~/code/blog ("
        };
        yes_with(form, kept, &json!(false))
    });
    assert_eq!(
        folders.map(|folder| scratch.has(folder)),
        [false, true, true, false]
    );
}

#[test]
#[cfg(target_os = "linux")]
fn the_rules_in_an_offer_to_free_share_its_rows() {
    let scratch = Scratch::new();
    let mut folders = Vec::new();
    for number in 0..12 {
        scratch.write(format!("~/code/{number}/package.json"), "{}");
        folders.push(format!("~/code/{number}/node_modules"));
        folders.push(format!("~/.cache/huggingface/hub/models--a--{number}"));
    }
    let folders: Vec<&str> = folders.iter().map(String::as_str).collect();
    let mut client = Client::start(&scratch);
    client.trash(&plan_folders(&scratch, &folders));

    let offer = &client.questions[2];
    assert!(offer.lines().count() < 24, "{offer}");
    assert_eq!(offer.matches("and 7 more").count(), 2, "{offer}");
}

#[test]
fn the_limits_are_about_what_is_still_ticked() {
    for (most_items, questions) in [(2, 2), (1, 3)] {
        let scratch = Scratch::new();
        scratch.configure(json!({ "limits": { "maxItemsPerManifest": most_items } }).to_string());
        let session = plan_folders(&scratch, &[PIP, UV, NPM[0]]);
        let mut client = Client::start(&scratch);
        apply_without(&mut client, &session, "npm");

        assert_eq!(client.questions.len(), questions);
        let is_about_limits = client.questions[1].contains("your limits: 2 items");
        assert_eq!(is_about_limits, most_items == 1);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_question_about_what_no_trash_takes_is_narrowed_and_narrows() {
    let scratch = Scratch::new();
    scratch.forbid_trash();
    let session = plan_folders(&scratch, &[PIP, UV, NPM[0]]);
    let mut client = Client::start(&scratch);
    let report = apply(&mut client, &session, |form| {
        let kept = if is_irreversible(form) { "uv" } else { "npm" };
        yes_with(form, kept, &json!(false))
    });
    assert!(!client.questions[1].contains("npm"));
    assert_eq!(results(&report), ["deleted", "declined", "declined"]);
}

#[test]
fn what_is_unticked_in_an_offer_to_free_or_a_restore_stays_in_the_trash() {
    let scratch = Scratch::new();
    let session = plan_folders(&scratch, &[PIP, UV, NPM[0]]);
    let mut client = Client::start(&scratch);
    let report = apply(&mut client, &session, |form| {
        let mut reply = yes_with(form, "", &json!(!is_irreversible(form)));
        reply["content"][ticks(form)[0].0] = json!(true);
        reply
    });
    assert_eq!(results(&report), ["purged", "trashed", "trashed"]);

    client.exchange("clean_restore", &json!({ "session": session }), |form| {
        yes_with(form, "npm", &json!(false))
    });
    assert_eq!([UV, NPM[0]].map(|path| scratch.has(path)), [true, false]);
    assert_eq!(scratch.trash()[0].len(), 1);
}

#[test]
#[cfg(unix)]
fn at_a_terminal_k_keeps_what_is_numbered_and_asks_about_the_rest() {
    let scratch = Scratch::new();
    let session = plan_folders(&scratch, &[PIP, UV, NPM[0]]);
    let mut terminal = crate::support::Terminal::start(&scratch, &["apply", &session]);
    assert_says(&terminal.confirm("k"), "k keeps some");
    assert_says(&terminal.answer("such as 1 3:", "2 uv\r"), "2  uv (");
    terminal.answer("between them:", "4\r");
    terminal.answer("between them:", "2，3\r");
    let rest = terminal.confirm("y");
    assert_says(&rest, "Stays: uv (");
    assert_says(&rest, "Stays: npm (");
    assert!(!terminal.confirm("n").contains("npm"));
    assert_eq!(terminal.finish().0, 0);
    assert_eq!(
        [PIP, UV, NPM[0]].map(|path| scratch.has(path)),
        [false, true, true]
    );
}

#[test]
#[cfg(unix)]
fn at_a_terminal_choosing_what_to_keep_is_not_yet_a_yes() {
    let scratch = Scratch::new();
    let session = plan_folders(&scratch, &[PIP, UV]);
    let mut terminal = crate::support::Terminal::start(&scratch, &["apply", &session]);
    terminal.confirm("k");
    terminal.answer("such as 1 3:", "1\r");
    terminal.confirm("");
    assert_eq!(terminal.finish().0, 0);
    assert!(scratch.has(PIP) && scratch.has(UV));
}
