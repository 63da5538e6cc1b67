//! The shipped rules, put to the component on an imagined machine of each system.

use super::tests::shipped;
use super::{Knowledge, Rule};
use crate::manifest::Tier;
use crate::rules::Classifier;
use crate::sandbox::{Guard, Machine, Os};

const SYSTEMS: [Os; 3] = [Os::Linux, Os::Macos, Os::Windows];

struct Imagined {
    classifier: Classifier,
    home: &'static str,
    starts: Vec<(String, String)>,
}

impl Imagined {
    fn new(knowledge: &Knowledge, os: Os, files: &[String]) -> Imagined {
        let (home, temp) = match os {
            Os::Linux => ("/home/ana", "/tmp"),
            Os::Macos => ("/Users/ana", "/var/folders/aa/bb/T"),
            Os::Windows => ("C:/Users/ana", "~/AppData/Local/Temp"),
        };
        #[rustfmt::skip]
        let starts = [
            ("{cache}", "~/.cache"), ("{config}", "~/.config"), ("{data}", "~/.local/share"), ("{state}", "~/.local/state"),
            ("{local}", "~/AppData/Local"), ("{roaming}", "~/AppData/Roaming"), ("{documents}", "~/Documents"),
            ("{downloads}", "~/Downloads"), ("{temp}", temp),
        ];
        let starts: Vec<(String, String)> = starts
            .map(|(name, folder)| (name.into(), in_full(home, folder)))
            .into();
        let imagined_files = files
            .iter()
            .map(|file| in_full(home, file).into())
            .collect();
        let guard = Guard::open(
            &Machine {
                imagined_files,
                ..Machine::imagined(os, home.into())
            },
            Default::default(),
        );
        let variables: Vec<_> = starts
            .iter()
            .map(|(name, folder)| (name.clone(), folder.clone().into()))
            .collect();
        Imagined {
            classifier: Classifier::of(guard.unwrap(), knowledge.clone(), os, &variables, &[])
                .unwrap(),
            home,
            starts,
        }
    }

    fn ground_of(&mut self, path: &str) -> (Tier, String) {
        let assessment = self
            .classifier
            .classify(in_full(self.home, path).as_ref())
            .unwrap();
        (
            assessment.tier.into(),
            assessment.ground.code(&self.classifier.knowledge).into(),
        )
    }

    /// A path that `place` matches. `None` for a variable's.
    fn witness(&self, place: &str) -> Option<String> {
        let start = self
            .starts
            .iter()
            .find_map(|(name, folder)| Some(folder.clone() + place.strip_prefix(name)?));
        let mut path = start
            .unwrap_or(place.into())
            .replace('*', "w1")
            .replace('?', "w");
        while let Some((before, rest)) = path.rsplit_once(['{', '[']) {
            let is_class = path[before.len()..].starts_with('[');
            let (choices, after) = rest.split_once(if is_class { ']' } else { '}' }).unwrap();
            let first = if is_class {
                if choices.starts_with('!') {
                    "_"
                } else {
                    &choices[..1]
                }
            } else {
                choices.split(',').next().unwrap()
            };
            path = format!("{before}{first}{after}");
        }
        Some(path).filter(|path| !path.starts_with('$'))
    }
}

fn in_full(home: &str, path: &str) -> String {
    match path.strip_prefix('~') {
        Some(rest) => format!("{home}{rest}"),
        None if path.starts_with('/') && home.starts_with("C:") => format!("C:{path}"),
        None => path.into(),
    }
}

#[test]
fn every_rule_holds_its_own_examples() {
    let all = shipped();
    let mut faults = Vec::new();
    let mut knowledge = all.clone();
    knowledge.rules.retain(|rule| rule.when.is_none());
    for os in SYSTEMS {
        let mut bare = Imagined::new(&knowledge, os, &[]);
        for rule in &all.rules {
            let Some(examples) = rule.examples.on(os) else {
                let needs_some = !rule.places.on(os).is_empty()
                    || (os == Os::Linux && rule.examples.iter().all(Option::is_none));
                faults
                    .extend(needs_some.then(|| format!("{} has no examples for {os:?}", rule.id)));
                continue;
            };
            let in_force = if rule.when.is_some() {
                &all
            } else {
                &knowledge
            };
            let needs_own_machine = !examples.with.is_empty() || rule.when.is_some();
            let mut furnished =
                needs_own_machine.then(|| Imagined::new(in_force, os, &examples.with));
            for (paths, must_match) in [(&examples.r#match, true), (&examples.not_match, false)] {
                faults.extend(
                    paths
                        .is_empty()
                        .then(|| format!("{} lacks examples for or against", rule.id)),
                );
                for path in paths {
                    let (_, found) = furnished.as_mut().unwrap_or(&mut bare).ground_of(path);
                    faults.extend(
                        ((found == rule.id) != must_match)
                            .then(|| format!("{}: {path} is {found}", rule.id)),
                    );
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn no_place_is_l0() {
    let (knowledge, mut faults) = (shipped(), Vec::new());
    for os in SYSTEMS {
        let mut machine = Imagined::new(&knowledge, os, &[]);
        let residue = knowledge
            .apps
            .iter()
            .filter_map(|app| Some((&app.residue.as_ref()?.places, false)));
        for (places, is_set) in knowledge
            .rules
            .iter()
            .map(|rule: &Rule| (&rule.places, rule.files.is_some()))
            .chain(residue)
        {
            for place in places
                .for_system(os)
                .iter()
                .filter_map(|place| machine.witness(place))
                .collect::<Vec<_>>()
            {
                let (tier, ground) = machine.ground_of(&if is_set {
                    format!("{place}/file")
                } else {
                    place.clone()
                });
                faults.extend((tier == Tier::L0).then(|| format!("{os:?}: {place} is {ground}")));
            }
        }
        for remedy in knowledge.apps.iter().flat_map(|app| &app.remedies) {
            let is_valid = machine
                .classifier
                .find(&remedy.places.for_system(os))
                .unwrap()
                .is_some();
            faults.extend(
                (!is_valid).then(|| format!("{} has a place that is not valid", remedy.id)),
            );
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn no_rule_takes_a_folder_that_many_apps_or_the_person_share() {
    #[rustfmt::skip]
    let shared = [
        "~", "~/Documents", "~/Downloads", "~/Desktop", "~/Pictures", "~/Movies", "~/Music", "~/.cache", "~/.config",
        "~/.local/share", "~/.local/state", "~/.var/app", "~/snap", "~/Library", "~/Library/Caches", "~/Library/Containers",
        "~/Library/Application Support", "~/AppData/Local", "~/AppData/Roaming", "~/AppData/Local/Packages", "/var/cache",
        "/var/lib", "/ProgramData", "/opt",
    ];
    let knowledge = shipped();
    for os in SYSTEMS {
        let mut machine = Imagined::new(&knowledge, os, &[]);
        for path in shared.iter().flat_map(|folder| {
            ["", "/unheard-of", "/unheard-of/Cache"].map(|rest| format!("{folder}{rest}"))
        }) {
            let (tier, rule) = machine.ground_of(&path);
            assert!(tier >= Tier::L3, "{os:?}: {path} is {rule}");
        }
    }
}
