use std::fs::read_to_string;
use std::path::Path;

use cleanup_disk::inventory::Inventory;

use super::*;
use crate::sandbox::Os;

/// Parses the files in `knowledge/`.
pub fn shipped() -> Knowledge {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../knowledge");
    let mut files: Vec<_> = folder
        .join("apps")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    files.sort();
    let read = |file: &Path| read_to_string(file).unwrap();
    let texts: Vec<String> = files.iter().map(|file| read(file)).collect();
    let topics = read(&folder.join("topics.toml"));
    let kinds = read(&folder.join("kinds.toml"));
    let apps = files
        .iter()
        .zip(&texts)
        .map(|(file, text)| (file.as_path(), text.as_str()));
    Knowledge::parse(&topics, &kinds, apps).unwrap()
}

#[test]
fn a_request_picks_apps_by_keyword_and_leaves_out_what_it_says_to_keep() {
    let knowledge = shipped();
    for (request, expected) in [
        ("清理一下开发工具的缓存", "cargo go npm pip pnpm uv"),
        ("清一下pnpm和缩略图", "pnpm thumbnails"),
        ("Clean old TEMP files and logs", "logs temp"),
        ("清理开发缓存，但不要动 npm、pip 和 Go", "cargo pnpm uv"),
        ("npm 别动，清理 python 的", "pip uv"),
        ("developer caches except npm, pnpm and rust", "go pip uv"),
        (
            "C 盘快满了",
            "cargo go logs npm pip pnpm temp thumbnails uv",
        ),
        ("clean python caches but leave pip", "uv"),
        ("缩略图和临时文件都不要了", "temp thumbnails"),
        (
            "I don't need the pip cache, and I don't need to clean uv",
            "pip",
        ),
        ("don’t touch pip, clean uv", "uv"),
        (
            "everything but keep the developer caches",
            "logs temp thumbnails",
        ),
    ] {
        let focus = Focus::understand(request, &knowledge).unwrap();
        let apps: Vec<&str> = "cargo go logs npm pip pnpm temp thumbnails uv"
            .split(' ')
            .filter(|id| focus.takes(knowledge.app(id).unwrap()))
            .collect();
        assert_eq!(apps.join(" "), expected, "{request}");
    }
}

#[test]
fn a_request_only_looks_when_it_forbids_deleting_and_names_nothing_to_keep() {
    let knowledge = shipped();
    let only_looks = |request| {
        Focus::understand(request, &knowledge)
            .unwrap()
            .is_only_looking
    };
    for request in [
        "Why is my disk full? Do NOT remove any files yet.",
        "list the npm cache without deleting anything",
        "show me the junk but don’t touch anything",
        "查一下微信的缓存，暂时不要清理",
        "盘满了，什么都别动",
        "列出缓存但是先别删除",
    ] {
        assert!(only_looks(request), "{request}");
    }
    for request in [
        "clean up, don't delete anything important",
        "clean up, but don't touch ~/notes",
        "clear caches, don't delete pip",
        "clean up now, please",
        "清理缓存，照片先别删",
        "垃圾都清掉，不用问",
        "缩略图，不要了",
    ] {
        assert!(!only_looks(request), "{request}");
    }
}

#[test]
fn each_id_is_a_keyword_for_itself() {
    let knowledge = shipped();
    for app in &knowledge.apps {
        for id in [&app.id, &app.topic] {
            let focus = Focus::understand(id, &knowledge).unwrap();
            assert!(focus.wanted.contains(id), "{id}");
        }
    }
}

#[test]
fn a_request_also_gives_paths_a_goal_and_whether_it_is_about_the_whole_volume() {
    let knowledge = shipped();
    let read = |request| {
        let Focus {
            wanted,
            under,
            kept,
            goal_bytes,
            is_about_volume,
            ..
        } = Focus::understand(request, &knowledge).unwrap();
        format!(
            "{} {under:?} {kept:?} {:?} {is_about_volume}",
            wanted.join("+"),
            goal_bytes.map(|bytes| bytes >> 20)
        )
    };
    for (request, expected) in [
        ("C 盘快满了，帮我看看能清什么", " [] [] None true"),
        (
            "My C drive is almost full, see what can be cleaned",
            " [] [] None true",
        ),
        (
            "看看有没有哪个软件卸载后还剩一堆垃圾",
            "residue [] [] None false",
        ),
        (
            "Did any app I uninstalled leave a pile of junk?",
            "residue [] [] None false",
        ),
        (
            "这台机器没有桌面环境，/var 下能清什么",
            r#" ["/var"] [] None false"#,
        ),
        (
            "This machine has no desktop. What can be cleaned under /var?",
            r#" ["/var"] [] None false"#,
        ),
        (
            "free 1.5 GB in ~/Code, but keep ~/Code/shop.v2.",
            r#" ["~/Code"] ["~/Code/shop.v2"] Some(1536) false"#,
        ),
        ("系统盘满了", " [] [] None true"),
        ("my system is full, what can go?", " [] [] None true"),
        ("腾出 20 个 G", " [] [] Some(20480) false"),
        ("清理企业微信", "wecom [] [] None false"),
        ("清理微信/QQ", "qq+wechat [] [] None false"),
    ] {
        assert_eq!(read(request), expected, "{request}");
    }
}

#[test]
fn every_shipped_rule_is_backed_and_worded_in_both_languages() {
    let knowledge = shipped();
    for rule in &knowledge.rules {
        let id = &rule.id;
        assert!(id.starts_with(&format!("{}.", rule.app)), "{id}");
        assert!(is_backed(&rule.source), "{id}");
        for text in [&rule.what, &rule.why, &rule.loss] {
            assert!(is_in_both_languages(text), "{id}");
        }
    }
    for app in &knowledge.apps {
        let id = &app.id;
        assert_ne!(app.topic, OWN, "{id}");
        if let Some(residue) = &app.residue {
            assert!(is_backed(&residue.source), "{id}");
        }
        for remedy in &app.remedies {
            assert!(is_backed(&remedy.source), "{id}");
            assert!(is_in_both_languages(&remedy.what), "{id}");
            assert!(is_in_both_languages(&remedy.how), "{id}");
        }
    }
}

fn is_backed(source: &Option<String>) -> bool {
    source
        .as_ref()
        .is_some_and(|address| address.starts_with("https://"))
}

fn is_in_both_languages(text: &Text) -> bool {
    !text.zh.is_ascii() && text.zh != text.en && !text.en.contains("{app}")
}

#[test]
fn off_linux_an_app_is_a_residue_candidate_when_no_list_has_it_and_all_were_read() {
    let mut knowledge = Knowledge {
        apps: Vec::new(),
        rules: Vec::new(),
        ..shipped()
    };
    let app = "[residue]\nknown_as = ['com.x.talk', 'talk for *']\nplaces.all = ['~/talk']";
    let file = toml::from_str(app).unwrap();
    knowledge
        .add("talk", "talk.toml".as_ref(), app, file)
        .unwrap();

    let is_candidate = |os, installed: &str, unreadable: &[&str]| {
        let inventory = Inventory {
            installed: [installed.to_owned()].into(),
            unreadable: unreadable.iter().map(Into::into).collect(),
            ..Inventory::default()
        };
        knowledge
            .residue_candidates(&inventory, os, "/".as_ref())
            .len()
            == 1
    };
    assert!(is_candidate(Os::Macos, "other", &[]));
    assert!(is_candidate(Os::Windows, "other", &[]));
    assert!(!is_candidate(Os::Linux, "other", &[]));
    assert!(!is_candidate(Os::Windows, "com.x.talk", &[]));
    assert!(!is_candidate(Os::Windows, "talk for work 2", &[]));
    assert!(!is_candidate(Os::Macos, "other", &["/Applications"]));
}
