//! Lets time pass on a scratch machine.

use std::fs::{File, FileTimes};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use super::Scratch;

/// A library that shifts the clock of any program into which it is preloaded.
static LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    // Each test may be a process of its own, so the library is built apart and then moved into
    // place.
    let workshop = tempfile::tempdir_in(folder).unwrap();
    let mut rustc = Command::new(Path::new(env!("CARGO")).with_file_name("rustc"));
    rustc
        .args([
            "--edition=2024",
            "--crate-type=cdylib",
            "-Cstrip=symbols",
            "--out-dir",
        ])
        .arg(workshop.path());
    assert!(
        rustc
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/clock.rs"))
            .status()
            .unwrap()
            .success()
    );
    std::fs::rename(
        workshop.path().join("libclock.so"),
        folder.join("libclock.so"),
    )
    .unwrap();
    folder.join("libclock.so")
});

impl Scratch {
    /// Programs that start from now on find that this many more days have gone by, so that every
    /// file is that old.
    pub fn let_days_pass(&mut self, days: u64) {
        let library = self.outside.join("libclock.so");
        if !library.exists() {
            std::fs::copy(&*LIBRARY, &library).unwrap();
        }
        self.days_ahead += days;
        self.variables.extend([
            ("LD_PRELOAD", library),
            ("DAYS_AHEAD", self.days_ahead.to_string().into()),
        ]);
    }

    /// Makes `path` look as if it was written just now by the machine's own clock.
    pub fn touch(&self, path: &str) {
        self.set_times(path, FileTimes::new().set_modified(self.now()));
    }

    /// Makes `path` look as if it was read just now by the machine's own clock.
    pub fn mark_as_read(&self, path: &str) {
        self.set_times(path, FileTimes::new().set_accessed(self.now()));
    }

    fn now(&self) -> SystemTime {
        SystemTime::now() + Duration::from_secs(self.days_ahead * 86_400)
    }

    fn set_times(&self, path: &str, times: FileTimes) {
        File::open(self.path(path))
            .unwrap()
            .set_times(times)
            .unwrap();
    }
}
