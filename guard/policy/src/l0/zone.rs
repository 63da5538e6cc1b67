//! One row of the L0 table, and how a path stands to it.

use crate::path::{AbsPath, Name, Os};

/// A test for one component.
#[derive(Clone, Debug)]
pub enum Step {
    Is(Vec<u8>),
    StartsWith(Vec<u8>),
    AnyDrive,
}

impl Step {
    fn accepts(&self, os: Os, name: &Name) -> bool {
        match self {
            Step::Is(key) => {
                name.key == *key || (os == Os::Windows && could_abbreviate(&name.key, key))
            }
            Step::StartsWith(start) => name.key.starts_with(start),
            Step::AnyDrive => name.key.ends_with(b":") || name.key.ends_with(b"$"),
        }
    }

    /// One name that it accepts.
    pub fn sample(&self) -> Vec<u8> {
        match self {
            Step::Is(key) => key.clone(),
            Step::StartsWith(start) => [start, &b"*"[..]].concat(),
            Step::AnyDrive => b"c:".to_vec(),
        }
    }
}

/// Whether `short` is an 8.3 name, such as `progra~1`, that Windows could have given to `long`.
fn could_abbreviate(short: &[u8], long: &[u8]) -> bool {
    let Some(tilde) = short.iter().position(|&byte| byte == b'~') else {
        return false;
    };
    let squeezed: Vec<u8> = long
        .iter()
        .copied()
        .filter(|byte| !b". ".contains(byte))
        .collect();
    tilde > 0
        && short.get(tilde + 1).is_some_and(u8::is_ascii_digit)
        && squeezed.starts_with(&short[..tilde])
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// The path is a folder above the zone.
    Above,
    At,
    Inside,
    Apart,
}

#[derive(Clone, Debug)]
pub struct Zone {
    os: Os,
    pub steps: Vec<Step>,
}

impl Zone {
    pub fn at(path: &AbsPath) -> Zone {
        Zone {
            os: path.os(),
            steps: path
                .names()
                .iter()
                .map(|name| Step::Is(name.key.clone()))
                .collect(),
        }
    }

    pub fn top(os: Os) -> Zone {
        Zone {
            os,
            steps: Vec::new(),
        }
    }

    /// This zone followed by `pattern`, in the table's notation.
    pub fn then(&self, pattern: &str) -> Zone {
        let step = |part: &str| match part.strip_suffix('*') {
            _ if part == "?:" => Step::AnyDrive,
            Some(start) => Step::StartsWith(self.os.key(start.as_bytes())),
            None => Step::Is(self.os.key(part.as_bytes())),
        };
        // A root stands for every drive.
        let is_step = |part: &&str| !part.is_empty() && (*part != "?:" || self.steps.is_empty());
        let added = pattern.split('/').filter(is_step).map(step);
        Zone {
            os: self.os,
            steps: self.steps.iter().cloned().chain(added).collect(),
        }
    }

    pub fn standing_of(&self, path: &AbsPath) -> Standing {
        let agrees = |(step, name): (&Step, &Name)| step.accepts(self.os, name);
        if path.os() != self.os || !self.steps.iter().zip(path.names()).rev().all(agrees) {
            return Standing::Apart;
        }
        match path.names().len().cmp(&self.steps.len()) {
            std::cmp::Ordering::Less => Standing::Above,
            std::cmp::Ordering::Equal => Standing::At,
            std::cmp::Ordering::Greater => Standing::Inside,
        }
    }

    /// The same zone under `to`, if it lies at or under `from`.
    pub fn moved(&self, from: &AbsPath, to: &AbsPath) -> Option<Zone> {
        let is_under = matches!(self.standing_of(from), Standing::Above | Standing::At);
        let rest = self.steps.get(from.names().len()..).filter(|_| is_under)?;
        Some(Zone {
            os: self.os,
            steps: [&Zone::at(to).steps, rest].concat(),
        })
    }

    pub fn is_below(&self, folder: &AbsPath) -> bool {
        self.standing_of(folder) == Standing::Above
    }

    /// The zone as a path under `folder`, with `*` for a step that is not one name. `None` unless `folder` is above it.
    pub fn seen_from(&self, folder: &AbsPath) -> Option<AbsPath> {
        let descend = |path: AbsPath, step: &Step| match step {
            Step::Is(_) | Step::StartsWith(_) => path.join(step.sample()),
            Step::AnyDrive => path,
        };
        self.is_below(folder).then(|| {
            self.steps[folder.names().len()..]
                .iter()
                .fold(folder.clone(), descend)
        })
    }
}
