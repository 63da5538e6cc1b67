//! The guard component, run by wasmtime. Every verdict and every tier comes through here.

mod classifier;
mod code;
mod grounds;
mod imports;
mod settings;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cleanup_disk::path_from_bytes;
use cleanup_disk::survey::TaskControl;
use wasmtime::component::{HasSelf, Linker, ResourceAny};
use wasmtime::{Store, StoreLimitsBuilder};

use crate::{Context, Error, SpelledPath};
pub use bindings::cleanup_mode::guard::disk::{
    Cut, Duplicates, Failure, FileRow, FolderRow, Group, Lengths, Measure, Options, Size, Survey,
};
pub use bindings::exports::cleanup_mode::guard::decisions::{
    Access, Action, Advice, Assessment, Confinement, Finding, Machine, OpaqueReason, Os,
    Protection, Remedy, SealReason, Shell, Surroundings, TierReason, Verdict, Veto,
};
pub(crate) use bindings::exports::cleanup_mode::guard::decisions::{
    Built, FileFilter, Guest, Member, Members, Rule, Tier,
};
pub use classifier::Classifier;
use code::COMPONENT;
pub use grounds::{GROUND_CODES, codes};
use imports::ReadOnlyDisk;
pub(crate) use imports::{days_ago, days_since};

mod bindings {
    wasmtime::component::bindgen!({
        path: "../../wit",
        world: "guard",
        additional_derives: [PartialEq],
        imports: { "cleanup-mode:guard/disk.entry-at": trappable },
    });
}

/// About one unit an instruction. A verdict on the longest command that is read takes a fraction of this.
const FUEL_TO_JUDGE: u64 = 2_000_000_000;
/// Dividing a folder can mean judging tens of thousands of files.
const FUEL_TO_CLASSIFY: u64 = 200_000_000_000;

/// What the protected list covers at, above or inside a place.
pub(crate) enum Listed {
    Nothing,
    At(PathBuf),
    /// This part cannot be searched, so it may hold something that is protected.
    Unsearchable(PathBuf),
}

impl Os {
    /// The system that the disk layer was built for.
    pub const REAL: Os = match cleanup_disk::PLATFORM.as_bytes() {
        b"win32" => Os::Windows,
        b"darwin" => Os::Macos,
        _ => Os::Linux,
    };
}

impl Machine {
    /// A machine that is only described. Its guard asks nothing of the disk.
    pub fn imagined(os: Os, home: Vec<u8>) -> Machine {
        Machine {
            os,
            is_real: false,
            imagined_files: Vec::new(),
            home,
            root: None,
            anchors: Vec::new(),
            sealed: Vec::new(),
            protected_globs: Vec::new(),
            protected_patterns: Vec::new(),
            twin_folders: Vec::new(),
            readable: Vec::new(),
        }
    }
}

pub fn bytes_of(path: &Path) -> Vec<u8> {
    path.as_os_str().as_encoded_bytes().to_vec()
}

fn all_bytes(paths: &[PathBuf]) -> Vec<Vec<u8>> {
    paths.iter().map(|path| bytes_of(path)).collect()
}

fn stopped(error: &wasmtime::Error) -> Error {
    Error::Guard(error.root_cause().to_string())
}

impl Failure {
    pub fn error(&self) -> std::io::Error {
        self.code.map_or(
            std::io::ErrorKind::Other.into(),
            std::io::Error::from_raw_os_error,
        )
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Error {
        let error = failure.error();
        Error::Read(SpelledPath::from_bytes(failure.path).0, error)
    }
}

/// One instance, for one machine. After [`Error::Guard`] it answers nothing more, and a new one is needed.
pub struct Guard {
    store: Store<ReadOnlyDisk>,
    decisions: Guest,
    policy: ResourceAny,
}

impl Guard {
    pub fn open(machine: &Machine, control: Arc<TaskControl>) -> Result<Guard, Error> {
        let component = COMPONENT.as_ref().map_err(stopped)?;
        let limits = StoreLimitsBuilder::new()
            .memory_size(settings::MOST_MEMORY)
            .build();
        let mut store = Store::new(
            component.engine(),
            ReadOnlyDisk {
                control,
                ends_when_cancelled: false,
                limits,
                compiled: Default::default(),
                compiled_paths: Vec::new(),
            },
        );
        store.limiter(|host| &mut host.limits);
        let mut start = || {
            let mut linker = Linker::new(component.engine());
            bindings::Guard::add_to_linker::<_, HasSelf<_>>(&mut linker, |host| host)?;
            store.set_fuel(FUEL_TO_JUDGE)?;
            let instance = bindings::Guard::instantiate(&mut store, component, &linker)?;
            let decisions = instance.cleanup_mode_guard_decisions().clone();
            decisions
                .policy()
                .call_open(&mut store, machine)
                .map(|policy| (decisions, policy))
        };
        let (decisions, policy) = start().map_err(|error| stopped(&error))?;
        let policy = policy.map_err(|path| Error::NotAbsolute(SpelledPath::from_bytes(path).0))?;
        Ok(Guard {
            store,
            decisions,
            policy,
        })
    }

    /// For the machine that we run on, with the protected list as it is now.
    pub fn here(context: Context<'_>) -> Result<Guard, Error> {
        Guard::open(
            &context.environment.machine(&context.environment.config()?),
            context.control.clone(),
        )
    }

    fn call<T>(
        &mut self,
        fuel: u64,
        call: impl FnOnce(&Guest, &mut Store<ReadOnlyDisk>, ResourceAny) -> wasmtime::Result<T>,
    ) -> Result<T, Error> {
        let outcome = self
            .store
            .set_fuel(fuel)
            .and_then(|()| call(&self.decisions, &mut self.store, self.policy));
        outcome.map_err(|error| {
            if self.store.data().control.is_cancelled() {
                Error::Interrupted
            } else {
                stopped(&error)
            }
        })
    }

    pub fn judge(&mut self, cwd: Option<&Vec<u8>>, action: &Action) -> Result<Verdict, Error> {
        self.call(FUEL_TO_JUDGE, |guest, store, policy| {
            guest.call_judge(store, policy, cwd, action)
        })
    }

    /// What an allowed action must be able to reach.
    pub fn access_for(
        &mut self,
        cwd: &Path,
        action: &Action,
        surroundings: &Surroundings,
    ) -> Result<Access, Error> {
        let cwd = bytes_of(cwd);
        self.call(FUEL_TO_CLASSIFY, |guest, store, policy| {
            guest.call_access_for(store, policy, &cwd, action, surroundings)
        })
    }

    pub fn scan(
        &mut self,
        root: &Path,
        exclude: &[PathBuf],
        options: Options,
    ) -> Result<Survey, Error> {
        let (root, exclude) = (bytes_of(root), all_bytes(exclude));
        Ok(self.call(FUEL_TO_CLASSIFY, |guest, store, policy| {
            guest.call_scan(store, policy, &root, &exclude, options)
        })??)
    }

    pub fn dupes(
        &mut self,
        roots: &[PathBuf],
        exclude: &[PathBuf],
        lengths: Lengths,
        options: Options,
    ) -> Result<Duplicates, Error> {
        let (roots, exclude) = (all_bytes(roots), all_bytes(exclude));
        Ok(self.call(FUEL_TO_CLASSIFY, |guest, store, policy| {
            guest.call_dupes(store, policy, &roots, &exclude, lengths, options)
        })??)
    }

    pub(crate) fn listed_at(&mut self, place: &Path) -> Result<Listed, Error> {
        let place = bytes_of(place);
        let found = self.call(FUEL_TO_CLASSIFY, |guest, store, policy| {
            guest.call_listed_at(store, policy, &place)
        })?;
        Ok(match found {
            Ok(None) => Listed::Nothing,
            Ok(Some(path)) => Listed::At(path_from_bytes(path)),
            Err(path) => Listed::Unsearchable(path_from_bytes(path)),
        })
    }

    /// For each file, the bundle, repository, environment or database that it is part of.
    pub fn wholes_around(&mut self, files: &[PathBuf]) -> Result<Vec<Option<SpelledPath>>, Error> {
        let files = all_bytes(files);
        let found = self.call(FUEL_TO_CLASSIFY, |guest, store, policy| {
            guest.call_wholes_around(store, policy, &files)
        });
        Ok(found?
            .into_iter()
            .map(|whole| whole.map(SpelledPath::from_bytes))
            .collect())
    }
}

#[cfg(test)]
mod tests;
