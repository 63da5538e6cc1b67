//! The systems that have a package, named as Node.js names them.

use std::env::consts::{ARCH, OS};
use std::fmt;

use anyhow::{Context, Result};

#[derive(Clone, Copy)]
pub struct System {
    pub os: &'static str,
    pub cpu: &'static str,
}

impl System {
    pub const ALL: [System; 5] = [
        System {
            os: "darwin",
            cpu: "arm64",
        },
        System {
            os: "darwin",
            cpu: "x64",
        },
        System {
            os: "linux",
            cpu: "arm64",
        },
        System {
            os: "linux",
            cpu: "x64",
        },
        System {
            os: "win32",
            cpu: "x64",
        },
    ];

    pub fn named(name: &str) -> Result<System> {
        let known = System::ALL
            .into_iter()
            .find(|system| system.to_string() == name);
        known.with_context(|| {
            format!(
                "{name} is not one of {}",
                System::ALL.map(|it| it.to_string()).join(", ")
            )
        })
    }

    pub fn this_one() -> Result<System> {
        let in_node = |rust_name| match rust_name {
            "macos" => "darwin",
            "windows" => "win32",
            "x86_64" => "x64",
            "aarch64" => "arm64",
            same => same,
        };
        let libc = if cfg!(target_env = "musl") {
            "-musl"
        } else {
            ""
        };
        System::named(&format!("{}-{}{libc}", in_node(OS), in_node(ARCH)))
    }

    pub fn is_windows(self) -> bool {
        self.os == "win32"
    }

    pub fn program_name(self) -> &'static str {
        if self.is_windows() {
            "cleanup-mode.exe"
        } else {
            "cleanup-mode"
        }
    }
}

impl fmt::Display for System {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}-{}", self.os, self.cpu)
    }
}
