//! A small imagined disk, and the classifier on it.

mod places;
mod structure;

use std::rc::Rc;

use super::*;
use crate::facts::{EntryInfo, EntryKind, Facts};
use crate::l0::{L0, SealReason};
use crate::machine::Machine;
use crate::names::NameGlobs;
use crate::path::Os;
use crate::survey::{Surveyor, WalkReport, Watchlist};

fn at(text: &str) -> AbsPath {
    AbsPath::parse(Os::Linux, "/home/ana").unwrap().join(text)
}

fn is_called(path: &AbsPath, name: &str) -> bool {
    path.name().is_some_and(|last| last.key == name.as_bytes())
}

/// Files in a home, whose names say what they are like. One with `old` in it is idle, `tracked` is
/// in git's index, `mount` is a volume, `remote` is on a network, `closed` cannot be read,
/// `endless` outlasts a walk, `cloud` is a placeholder, and `empty/.git` is empty.
struct FakeDisk(Vec<AbsPath>);

impl Facts for FakeDisk {
    fn real_path(&self, _: &[u8]) -> Option<Vec<u8>> {
        None
    }

    fn entry(&self, path: &AbsPath) -> Option<EntryInfo> {
        let kind = if self.0.contains(path) {
            EntryKind::File
        } else {
            EntryKind::Folder
        };
        let kind = if is_called(path, "cloud") {
            EntryKind::Placeholder
        } else {
            kind
        };
        let idle_days = if path.to_string().contains("old") {
            99
        } else {
            0
        };
        let (is_mount, is_remote) = (
            is_called(path, "mount"),
            path.to_string().contains("remote"),
        );
        let entry = EntryInfo {
            kind,
            is_mount,
            is_remote,
            is_own: true,
            idle_days,
        };
        self.0
            .iter()
            .any(|file| file.is_within(path))
            .then_some(entry)
    }

    fn list(&self, folder: &AbsPath) -> Option<Vec<Vec<u8>>> {
        let mut names: Vec<_> = self
            .0
            .iter()
            .filter_map(|it| Some(it.below(folder)?.first()?.spelled.clone()))
            .collect();
        names.sort();
        names.dedup();
        Some(names)
    }

    fn git_config(&self, _: &AbsPath) -> Option<Vec<String>> {
        None
    }
}

impl Surveyor for FakeDisk {
    /// How many files were reached.
    type Measure = usize;

    fn survey(
        &self,
        root: &AbsPath,
        watchlist: &Watchlist,
        _: Option<&FileFilter>,
    ) -> Option<WalkReport<usize>> {
        let names = NameGlobs::built_in(&watchlist.names);
        let is_hit = |path: &AbsPath| {
            watchlist.pruned.contains(path)
                || is_called(path, "cloud")
                || names.matches(&path.name().unwrap().key)
        };
        let first_hit = |file: &AbsPath| {
            file.ancestors()
                .take_while(|it| it != root)
                .filter(is_hit)
                .last()
        };
        let files = || self.0.iter().filter(|file| file.is_within(root));
        let inside = || {
            files()
                .flat_map(AbsPath::ancestors)
                .filter(|it| it != root && it.is_within(root))
        };
        let noted = NameGlobs::built_in(&watchlist.noted_folders);
        (!is_called(root, "closed")).then(|| WalkReport {
            measure: files().filter(|file| first_hit(file).is_none()).count(),
            idle_days: if files().all(|file| file.to_string().contains("old")) {
                99
            } else {
                0
            },
            hits: files()
                .filter_map(first_hit)
                .chain(inside().filter(|it| noted.matches_last_of(it)))
                .collect(),
            mounts: inside().filter(|it| is_called(it, "mount")).collect(),
            unreadable: inside().filter(|it| is_called(it, "closed")).collect(),
            selected: files()
                .filter(|file| first_hit(file).is_none())
                .cloned()
                .collect(),
            is_complete: !is_called(root, "endless"),
        })
    }

    fn is_empty_file(&self, path: &AbsPath) -> bool {
        path.to_string().ends_with("empty/.git")
    }

    fn is_cache_tag(&self, path: &AbsPath) -> bool {
        self.0.contains(path) && !path.to_string().contains("forged")
    }

    fn is_program(&self, path: &AbsPath) -> bool {
        path.to_string().ends_with("elf")
    }

    fn git_tracked(&self, _: &AbsPath, _: &AbsPath) -> Option<Vec<AbsPath>> {
        Some(
            self.0
                .iter()
                .filter(|file| file.to_string().contains("tracked"))
                .cloned()
                .collect(),
        )
    }
}

fn rule(tier: Tier, place: &str) -> TierRule {
    TierRule {
        tier,
        places: vec![place.into()],
        files: None,
        built: None,
        is_superseded: false,
        default_named_in: Vec::new(),
        local_markers: Vec::new(),
        units: Vec::new(),
        is_generated: false,
    }
}

fn load(
    rules: Vec<TierRule>,
    files: &[&str],
    variable: &str,
) -> Result<Classifier<FakeDisk>, usize> {
    let tree = FakeDisk(files.iter().map(|file| at(file)).collect());
    let mut machine = Machine::with_home(at("."));
    machine.root = Some(at("/home"));
    let listed = at("app/listed");
    machine
        .sealed
        .extend(tree.entry(&listed).map(|_| (listed, SealReason::Listed)));
    let l0 = Rc::new(L0::new(&machine, &tree));
    Classifier::new(
        machine,
        l0,
        tree,
        rules,
        &[("$APP".into(), variable.into())],
        Vec::new(),
    )
}

/// Each piece of `~/app`, as `tier path`.
fn pieces(rules: Vec<TierRule>, files: &[&str], except: &[&str]) -> Vec<String> {
    let except: Vec<_> = except.iter().map(|path| at(path).to_bytes()).collect();
    let divided = load(rules, files, "").unwrap().divide(b"app", &except);
    let rows = divided.into_iter().flat_map(|piece| {
        let paths = piece.members.map_or(vec![piece.path], |members| {
            members.into_iter().map(|member| member.path).collect()
        });
        paths
            .into_iter()
            .map(move |path| format!("{:?} {path}", piece.reason.tier()).replace("/home/ana/", ""))
    });
    let mut rows: Vec<_> = rows.collect();
    rows.sort();
    rows
}
