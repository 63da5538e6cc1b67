//! The policy, exported as the world in `wit/`. It translates, and decides nothing.

// The exports only link as WebAssembly, so elsewhere they are checked and never used.
#![cfg_attr(not(target_family = "wasm"), allow(dead_code))]

mod convert;
mod host_disk;

use std::rc::Rc;

use cleanup_policy::access;
use cleanup_policy::facts::{follow, resolve};
use cleanup_policy::judge::{Setting, judge};
use cleanup_policy::l0::L0;
use cleanup_policy::machine::Machine;
use cleanup_policy::path::AbsPath;
use cleanup_policy::survey::Watchlist;
use cleanup_policy::tier::{Classifier, WholeFolders};

use bindings::cleanup_mode::guard::disk;
use bindings::exports::cleanup_mode::guard::decisions as wit;
use host_disk::HostDisk;

#[allow(unsafe_code, reason = "generated glue for the canonical ABI")]
mod bindings {
    wit_bindgen::generate!({ path: "../../wit", world: "guard" });

    #[cfg(target_family = "wasm")]
    use super::Guard;
    #[cfg(target_family = "wasm")]
    export!(Guard);
}

struct Guard;

struct Policy {
    machine: Machine,
    l0: Rc<L0>,
    disk: HostDisk,
    wholes: WholeFolders,
}

impl wit::GuestPolicy for Policy {
    fn open(machine: wit::Machine) -> Result<wit::Policy, wit::Path> {
        let os = machine.os.into();
        let imagined = machine
            .imagined_files
            .iter()
            .filter_map(|file| AbsPath::parse(os, file))
            .collect();
        let disk = HostDisk {
            os,
            is_real: machine.is_real,
            imagined,
        };
        let machine = Machine::try_from(machine)?;
        Ok(wit::Policy::new(Policy {
            l0: Rc::new(L0::new(&machine, &disk)),
            machine,
            disk,
            wholes: WholeFolders::default(),
        }))
    }
}

impl Policy {
    fn followed(&self, path: &[u8]) -> AbsPath {
        follow(&self.disk, &self.machine.home, path)
    }

    fn excluding(&self, paths: &[wit::Path]) -> Watchlist {
        Watchlist::excluding(&self.disk, paths, &self.machine.home)
    }
}

struct Rules(Classifier<HostDisk>);

impl wit::GuestClassifier for Rules {
    fn load(
        policy: wit::PolicyBorrow<'_>,
        rules: Vec<wit::Rule>,
        variables: Vec<(String, wit::Path)>,
        launched: Vec<wit::Path>,
    ) -> Result<wit::Classifier, u32> {
        let Policy {
            machine, l0, disk, ..
        } = policy.get();
        let rules = rules.into_iter().map(Into::into).collect();
        let launched = launched
            .iter()
            .filter_map(|path| AbsPath::parse(machine.os(), path))
            .collect();
        let classifier = Classifier::new(
            machine.clone(),
            l0.clone(),
            disk.clone(),
            rules,
            &variables,
            launched,
        );
        classifier
            .map(|loaded| wit::Classifier::new(Rules(loaded)))
            .map_err(|index| index as u32)
    }

    fn places(&self) -> Vec<(u32, wit::Path)> {
        convert::with_rules(self.0.places())
    }

    fn built_under(&self, top: wit::Path, except: Vec<wit::Path>) -> (Vec<(u32, wit::Path)>, bool) {
        let (found, is_complete) = self.0.built_under(&top, &except);
        (convert::with_rules(found), is_complete)
    }

    fn find(&self, templates: Vec<String>) -> Option<Vec<wit::Path>> {
        self.0.find(&templates).as_deref().map(convert::to_bytes)
    }

    fn will_last(&self, file: wit::Path) -> bool {
        self.0.will_last(&file)
    }

    fn is_installed(&self, file: wit::Path) -> bool {
        self.0.is_installed(&file)
    }
}

impl wit::Guest for Guard {
    type Policy = Policy;
    type Classifier = Rules;

    fn judge(
        policy: wit::PolicyBorrow<'_>,
        cwd: Option<wit::Path>,
        action: wit::Action,
    ) -> wit::Verdict {
        let Policy {
            machine, l0, disk, ..
        } = policy.get();
        let cwd = cwd.and_then(|cwd| AbsPath::parse(machine.os(), cwd));
        judge(
            &Setting {
                machine,
                l0,
                facts: disk,
                cwd,
            },
            &action.into(),
        )
        .into()
    }

    fn access_for(
        policy: wit::PolicyBorrow<'_>,
        cwd: wit::Path,
        action: wit::Action,
        surroundings: wit::Surroundings,
    ) -> wit::Access {
        let Policy {
            machine, l0, disk, ..
        } = policy.get();
        let setting = Setting {
            machine,
            l0,
            facts: disk,
            cwd: AbsPath::parse(machine.os(), cwd),
        };
        let parsed = |path: wit::Path| AbsPath::parse(machine.os(), path);
        let surroundings = access::Surroundings {
            variables: surroundings
                .variables
                .into_iter()
                .filter_map(|(name, path)| Some((name, parsed(path)?)))
                .collect(),
            program_folders: surroundings
                .program_folders
                .into_iter()
                .filter_map(parsed)
                .collect(),
        };
        access::needed_by(&setting, &action.into(), &surroundings).into()
    }

    fn classify(classifier: wit::ClassifierBorrow<'_>, path: wit::Path) -> wit::Assessment {
        classifier.get::<Rules>().0.classify(&path).into()
    }

    fn divide(
        classifier: wit::ClassifierBorrow<'_>,
        path: wit::Path,
        except: Vec<wit::Path>,
    ) -> Vec<wit::Assessment> {
        classifier
            .get::<Rules>()
            .0
            .divide(&path, &except)
            .into_iter()
            .map(Into::into)
            .collect()
    }

    fn scan(
        policy: wit::PolicyBorrow<'_>,
        root: wit::Path,
        exclude: Vec<wit::Path>,
        options: wit::Options,
    ) -> Result<wit::Survey, wit::Failure> {
        let policy: &Policy = policy.get();
        disk::walk(
            &policy.followed(&root).to_bytes(),
            &(&policy.excluding(&exclude)).into(),
            None,
            options,
        )
    }

    fn wholes_around(
        policy: wit::PolicyBorrow<'_>,
        files: Vec<wit::Path>,
    ) -> Vec<Option<wit::Path>> {
        let Policy {
            machine,
            disk,
            wholes,
            ..
        } = policy.get();
        let around =
            |file: &wit::Path| wholes.around(disk, machine, &resolve(disk, &machine.home, file));
        files
            .iter()
            .map(|file| around(file).map(|whole| whole.to_bytes()))
            .collect()
    }

    fn listed_at(
        policy: wit::PolicyBorrow<'_>,
        place: wit::Path,
    ) -> Result<Option<wit::Path>, wit::Path> {
        let Policy {
            machine, l0, disk, ..
        } = policy.get();
        match l0.listed_at(disk, &resolve(disk, &machine.home, &place)) {
            Ok(listed) => Ok(listed.map(|path| path.to_bytes())),
            Err(unreadable) => Err(unreadable.to_bytes()),
        }
    }

    fn dupes(
        policy: wit::PolicyBorrow<'_>,
        roots: Vec<wit::Path>,
        exclude: Vec<wit::Path>,
        lengths: wit::Lengths,
        options: wit::Options,
    ) -> Result<wit::Duplicates, wit::Failure> {
        let policy: &Policy = policy.get();
        let mut watch = policy.excluding(&exclude);
        let roots = roots.iter().map(|root| policy.followed(root)).collect();
        let roots = watch.guard_contents(&policy.l0, &policy.disk, roots);
        disk::equal_files(
            &convert::to_bytes(&roots),
            &(&watch).into(),
            lengths,
            options,
        )
    }
}
