use std::fs;
use std::time::Instant;

use super::*;

const KIB: usize = 1024;

fn tree(files: &[(impl AsRef<Path>, usize)]) -> tempfile::TempDir {
    let scratch = tempfile::tempdir().unwrap();
    for (name, length) in files {
        let path = scratch.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, vec![1; *length]).unwrap();
    }
    scratch
}

fn walk(root: &Path, watch: &WatchList, limits: Limits) -> Walk {
    let options = WalkOptions {
        top: 3,
        ..WalkOptions::within(limits)
    };
    survey(root, watch, options, &TaskControl::default()).unwrap()
}

#[test]
fn hotspots_name_the_culprit_and_not_its_parents_or_its_crumbs() {
    let mut files = vec![
        ("a/b/culprit/big".to_owned(), 4096 * KIB),
        ("a/note".to_owned(), KIB),
    ];
    files
        .extend((0..50).map(|package| (format!("shop/node_modules/{package}/index.js"), 20 * KIB)));
    let scratch = tree(&files);
    let found = walk(scratch.path(), &WatchList::default(), Limits::default())
        .whole()
        .unwrap();
    let hotspots: Vec<_> = found
        .hotspots
        .iter()
        .map(|(path, _)| path.strip_prefix(&scratch).unwrap())
        .collect();
    assert_eq!(hotspots, ["a/b/culprit", "shop/node_modules"]);
}

#[test]
fn a_file_is_reclaimable_only_when_all_its_names_are_inside() {
    let scratch = tree(&[("store/package", 64 * KIB), ("project/own", 8 * KIB)]);
    for name in ["project/one", "project/two"] {
        fs::hard_link(
            scratch.path().join("store/package"),
            scratch.path().join(name),
        )
        .unwrap();
    }
    let part = walk(
        &scratch.path().join("project"),
        &WatchList::default(),
        Limits::default(),
    )
    .whole()
    .unwrap();
    assert_eq!((part.size.files, part.size.bytes), (3, 72 * 1024));
    assert_eq!(part.size.disk_bytes - part.reclaimable_bytes, 64 * 1024);
    let whole = walk(scratch.path(), &WatchList::default(), Limits::default())
        .whole()
        .unwrap();
    assert_eq!(whole.size.disk_bytes, whole.reclaimable_bytes);
}

#[test]
fn what_is_watched_for_is_reported_and_not_read() {
    let scratch = tree(&[("keep/a", 1), ("other/keep/b", 2), ("x/KEY.PEM", 4)]);
    let watch = WatchList::new(
        vec![scratch.path().join("keep")],
        Names::new(&["*.pem".into()]).unwrap(),
    );
    let mut found = walk(scratch.path(), &watch, Limits::default())
        .whole()
        .unwrap();
    found.hits.sort();
    assert_eq!(
        found.hits,
        ["keep", "x/KEY.PEM"].map(|name| scratch.path().join(name))
    );
    assert_eq!(found.size.bytes, 2);
}

#[test]
fn each_limit_says_that_it_was_hit() {
    let scratch = tree(&[("a/one", 1), ("a/b/two", 2)]);
    for (limits, cut) in [
        (
            Limits {
                depth: Some(1),
                ..Limits::default()
            },
            Some(Cut::Depth),
        ),
        (
            Limits {
                entries: Some(3),
                ..Limits::default()
            },
            Some(Cut::Entries),
        ),
        (
            Limits {
                deadline: Some(Instant::now()),
                ..Limits::default()
            },
            Some(Cut::Time),
        ),
        (
            Limits {
                depth: Some(2),
                entries: Some(4),
                deadline: None,
            },
            None,
        ),
    ] {
        let (found, gaps) = walk(scratch.path(), &WatchList::default(), limits).with_gaps();
        assert_eq!((gaps.cut, found.size.bytes == 3), (cut, cut.is_none()));
    }
}

#[test]
fn a_huge_folder_is_counted_once_however_it_is_shared_out() {
    let scratch = tree(
        &(0..3000)
            .map(|number| (format!("{number}{}", ["", "/a"][number % 2]), 3))
            .collect::<Vec<_>>(),
    );
    let control = TaskControl::default();
    let found = survey(
        scratch.path(),
        &WatchList::default(),
        WalkOptions {
            summary: SummaryScope::BRIEF,
            ..WalkOptions::default()
        },
        &control,
    )
    .unwrap()
    .whole()
    .unwrap();
    assert_eq!(
        (found.size.files, found.size.bytes, found.folders),
        (3000, 9000, 1501)
    );
    assert_eq!(
        (control.progress(), found.summary.len()),
        (
            Progress::Measuring { entries: 4500 },
            SummaryScope::BRIEF.folders
        )
    );
}

#[test]
fn whatever_a_stop_left_short_is_named() {
    let scratch = tree(
        &(0..120)
            .map(|number| (format!("{}/{}/{number}", number % 3, number % 7), 1))
            .collect::<Vec<_>>(),
    );
    for entries in [0, 2, 3, 30, 100, 143] {
        let (found, gaps) = walk(
            scratch.path(),
            &WatchList::default(),
            Limits {
                entries: Some(entries),
                ..Limits::default()
            },
        )
        .with_gaps();
        let short = found
            .top_folders
            .iter()
            .filter(|(_, size)| size.files < 40)
            .map(|(path, _)| &**path);
        let mut expected: Vec<&Path> = short
            .chain((found.top_folders.len() < 3).then_some(scratch.path()))
            .collect();
        let mut named: Vec<&Path> = gaps.unfinished.iter().map(|path| &**path).collect();
        [&mut expected, &mut named]
            .into_iter()
            .for_each(|paths| paths.sort());
        assert!(
            !named.is_empty() && named == expected,
            "{entries}: {named:?} {expected:?}"
        );
    }
}
