use super::*;

#[test]
fn a_rule_takes_its_folder_whole_when_nothing_in_it_is_stricter() {
    assert_eq!(
        pieces(
            vec![rule(Tier::L1, "~/app")],
            &["app/a/1", "app/empty/.git"],
            &[]
        ),
        ["L1 app"]
    );
}

#[test]
fn a_rules_folder_is_split_around_what_is_stricter() {
    let files = [
        "app/a/1",
        "app/b/.env",
        "app/b/2",
        "app/c/.ssh/id",
        "app/listed/3",
        "app/r/.git/HEAD",
        "app/r/4",
    ];
    assert_eq!(
        pieces(vec![rule(Tier::L1, "~/app")], &files, &[]),
        [
            "L0 app/c/.ssh",
            "L0 app/listed",
            "L1 app/a",
            "L1 app/b/2",
            "L3 app/b/.env",
            "L3 app/r"
        ]
    );
}

#[test]
fn a_unit_goes_whole_or_stays() {
    let packages = TierRule {
        units: vec!["*".into()],
        is_generated: true,
        ..rule(Tier::L1, "~/app")
    };
    let files = [
        "app/one/test.pem",
        "app/two/fixtures/.ssh/id",
        "app/two/lib.rs",
    ];
    assert_eq!(
        pieces(vec![packages], &files, &[]),
        ["L0 app/two", "L1 app/one"]
    );
}

#[test]
fn the_most_specific_rule_wins_and_the_strictest_among_equals() {
    let rules = vec![
        rule(Tier::L1, "~/app"),
        rule(Tier::L2, "~/app/env*"),
        rule(Tier::L1, "~/app/envs"),
    ];
    assert_eq!(
        pieces(rules, &["app/cache/1", "app/envs/2"], &[]),
        ["L1 app/cache", "L2 app/envs"]
    );
}

#[test]
fn a_cache_in_a_repository_keeps_only_what_is_tracked() {
    let files = [".git/HEAD", "app/a/1", "app/tracked"];
    assert_eq!(
        pieces(vec![rule(Tier::L1, "~/app")], &files, &[]),
        ["L1 app/a", "L3 app/tracked"]
    );
}

#[test]
fn an_unknown_folder_is_refused_for_what_it_holds_and_split_only_on_request() {
    let classifier = load(
        Vec::new(),
        &["mine/a", "mine/deep/.gnupg/k", "plain/a", "plain/b"],
        "",
    )
    .unwrap();
    let refused = classifier.divide(b"mine", &[at("mine/a").to_bytes()]);
    assert_eq!(
        refused.iter().map(|it| it.reason).collect::<Vec<_>>(),
        [TierReason::Refused(Protection::Container)]
    );
    let split = classifier.divide(b"plain", &[at("plain/b").to_bytes()]);
    assert_eq!(
        split.iter().map(|it| it.reason).collect::<Vec<_>>(),
        [TierReason::Excepted, TierReason::Unknown]
    );
}

#[test]
fn a_set_holds_only_the_files_that_would_be_taken_one_by_one() {
    let files = Some(FileFilter {
        names: Vec::new(),
        min_idle_days: 7,
        only_own: true,
        members: Members::AllFiles,
    });
    let rules = vec![TierRule {
        files,
        ..rule(Tier::L1, "~/app")
    }];
    let tree = [
        "app/old",
        "app/new",
        "app/old.key",
        "app/x/old",
        "app/r/.git/HEAD",
        "app/r/old",
        "app/keep/old",
    ];
    assert_eq!(
        pieces(rules, &tree, &["app/keep"]),
        ["L1 app/old", "L1 app/x/old"]
    );
}

#[test]
fn a_variable_that_names_no_cache_is_ignored() {
    let files = ["http/1", "Documents/http/1", "moved/http/1", "/http/1"];
    let places = |value: &str| {
        load(vec![rule(Tier::L1, "$APP/http")], &files, value)
            .unwrap()
            .places()
    };
    for value in [
        "",
        ".",
        "moved",
        "/",
        "/home",
        "/home/ana",
        "/home/ana/Documents",
    ] {
        assert_eq!(places(value), [], "{value}");
    }
    assert_eq!(places("/home/ana/moved"), [(0, at("moved/http"))]);
}

#[test]
fn a_template_that_could_take_anything_does_not_load() {
    for template in [
        "$APP", "~", "/", "~/a/../b", "cache", "~/[a", "$APP/*", "~/**/a", "{cache}",
    ] {
        assert_eq!(
            load(vec![rule(Tier::L1, template)], &[], "").err(),
            Some(0),
            "{template}"
        );
    }
}

#[track_caller]
fn reason_of(path: &str, files: &[&str]) -> TierReason {
    load(vec![rule(Tier::L1, "~/app")], files, "")
        .unwrap()
        .classify(path.as_bytes())
        .reason
}

#[test]
fn what_cannot_be_seen_in_full_or_lies_elsewhere_is_refused() {
    for (path, file, reason) in [
        ("app", "app/a/mount/1", TierReason::Mount),
        ("app/mount", "app/mount/1", TierReason::Mount),
        ("mine", "mine/closed/1", TierReason::Unreadable),
        ("app/closed", "app/closed/1", TierReason::Unreadable),
        ("app/endless", "app/endless/1", TierReason::Unreadable),
        ("/data/a", "/data/a/1", TierReason::OutsideRoot),
        (
            ".cargo",
            ".cargo/a",
            TierReason::Refused(Protection::Container),
        ),
    ] {
        assert_eq!(reason_of(path, &[file]), reason, "{file}");
    }
}

#[test]
fn that_a_removal_would_spread_outranks_every_other_veto() {
    let synced = TierReason::Veto(Veto::Synced);
    assert_eq!(
        reason_of("app/remote/a", &["app/remote/a"]),
        TierReason::Veto(Veto::Remote)
    );
    assert_eq!(reason_of("Dropbox/a.key", &["Dropbox/a.key"]), synced);
    assert_eq!(reason_of("r", &["r/.git/HEAD", "r/x/Dropbox/a"]), synced);
    assert_eq!(
        reason_of("app", &["app/a.key", "app/x/.stfolder/a", "app/z.key"]),
        synced
    );
    assert_eq!(
        reason_of("r", &["r/node_modules/dropbox/a"]),
        TierReason::Unknown
    );
    assert_eq!(reason_of("r/Dropbox", &["r/Dropbox"]), TierReason::Unknown);
}

#[test]
fn a_set_says_when_it_is_not_whole_and_is_not_gathered_where_it_may_not_be() {
    let sets = |place: &str, files: &[&str], except: &[&str]| {
        let filter = Some(FileFilter {
            names: Vec::new(),
            min_idle_days: 0,
            only_own: false,
            members: Members::AllFiles,
        });
        let classifier = load(
            vec![TierRule {
                files: filter,
                ..rule(Tier::L1, place)
            }],
            files,
            "/data",
        )
        .unwrap();
        let except: Vec<_> = except.iter().map(|path| at(path).to_bytes()).collect();
        let pieces = classifier.divide(
            place.replace("~/", "").replace("$APP", "/data").as_bytes(),
            &except,
        );
        pieces
            .iter()
            .filter(|piece| piece.members.is_some())
            .map(|set| set.is_partial)
            .collect::<Vec<_>>()
    };
    assert_eq!(sets("~/app", &["app/a"], &[]), [false]);
    assert_eq!(sets("~/app", &["app/closed/a"], &[]), [true]);
    assert_eq!(sets("~/endless", &["endless/a"], &[]), [true]);
    assert_eq!(sets("~/app", &["app/a"], &["app"]), []);
    assert_eq!(sets("~/.ssh/logs", &[".ssh/logs/a"], &[]), []);
    assert_eq!(sets("$APP/logs", &["/data/logs/a"], &[]), []);
}

#[test]
fn a_file_belongs_to_the_outermost_bundle_repository_or_environment_around_it() {
    let tree = FakeDisk(
        ["r/.git/HEAD", "r/A.app/f", "env/pyvenv.cfg", "loose/f.app"]
            .map(at)
            .into(),
    );
    let around =
        |file| WholeFolders::default().around(&tree, &Machine::with_home(at(".")), &at(file));
    assert_eq!(
        ["r/A.app/f", "env/lib/f", "loose/f.app"].map(around),
        [Some(at("r")), Some(at("env")), None]
    );
}

#[test]
fn a_stricter_rule_splits_a_folder_and_an_equal_one_does_not() {
    let nested = |tier| {
        pieces(
            vec![rule(Tier::L1, "~/app"), rule(tier, "~/app/b")],
            &["app/a", "app/b/1"],
            &[],
        )
    };
    assert_eq!(nested(Tier::L1), ["L1 app"]);
    let equal = load(
        vec![rule(Tier::L1, "~/app"), rule(Tier::L1, "~/app/b")],
        &["app/a", "app/b/1"],
        "",
    )
    .unwrap();
    assert_eq!(equal.classify(b"app").measure, Some(2));
    assert_eq!(nested(Tier::L3), ["L1 app/a", "L3 app/b"]);
}

#[test]
fn a_fenced_folder_is_not_split_and_what_is_kept_splits_even_when_it_is_protected() {
    assert_eq!(
        pieces(
            vec![rule(Tier::L3, "~/app")],
            &["app/a", "app/b/.ssh/id"],
            &[]
        ),
        ["L0 app"]
    );
    assert_eq!(
        pieces(Vec::new(), &["app/a", "app/listed/1"], &["app/listed"]),
        ["L0 app"]
    );
    assert_eq!(
        pieces(Vec::new(), &["app/a", "app/empty/.git/HEAD"], &["app/a"]),
        ["L0 app/a", "L3 app/empty"]
    );
    let classifier = load(
        Vec::new(),
        &["mine/a", "mine/.gnupg/k", "empty/.git/HEAD"],
        "",
    )
    .unwrap();
    assert_eq!(
        classifier
            .divide(b"mine", &[at("mine/.gnupg").to_bytes()])
            .len(),
        2
    );
    assert_eq!(
        classifier.classify(b"empty").reason,
        TierReason::Veto(Veto::Repository)
    );
}

#[test]
fn a_place_outside_the_root_is_not_listed() {
    assert_eq!(
        load(
            vec![rule(Tier::L1, "$APP/logs")],
            &["/data/logs/a"],
            "/data"
        )
        .unwrap()
        .places(),
        []
    );
}

#[test]
fn a_set_of_the_persons_own_is_fenced_off_from_the_cache_around_it() {
    let files = Some(FileFilter {
        names: vec!["*.mp4".into()],
        min_idle_days: 0,
        only_own: false,
        members: Members::AllFiles,
    });
    let rules = vec![
        rule(Tier::L1, "~/app"),
        TierRule {
            files,
            ..rule(Tier::L3, "~/app/videos")
        },
    ];
    assert_eq!(
        pieces(rules, &["app/a", "app/videos/b.txt"], &[]),
        ["L1 app/a", "L3 app/videos"]
    );
}

#[test]
fn a_cache_is_split_around_a_placeholder_and_an_unknown_folder_with_one_is_refused() {
    let files = ["app/a", "app/deep/b", "app/deep/cloud"];
    assert_eq!(
        pieces(vec![rule(Tier::L1, "~/app")], &files, &[]),
        ["L0 app/deep/cloud", "L1 app/a", "L1 app/deep/b"]
    );
    assert_eq!(pieces(Vec::new(), &files, &[]), ["L0 app"]);
}
