//! A zone is a place from a table, such as `/home/*/.ssh`, which can stand for many paths.

use crate::path::{AbsPath, Name, Os};

/// What a zone asks of one name of a path.
#[derive(Clone, Debug)]
pub enum NameTest {
    Is(Vec<u8>),
    StartsWith(Vec<u8>),
    /// A drive such as `C:`, or its administrative share such as `\\server\c$`.
    AnyDrive,
}

impl NameTest {
    fn parse(os: Os, part: &str) -> NameTest {
        if part == "?:" {
            return NameTest::AnyDrive;
        }
        match part.strip_suffix('*') {
            Some(start) => NameTest::StartsWith(os.key(start.as_bytes())),
            None => NameTest::Is(os.key(part.as_bytes())),
        }
    }

    fn accepts(&self, os: Os, name: &Name) -> bool {
        match self {
            NameTest::Is(key) => {
                name.key == *key || (os == Os::Windows && could_abbreviate(&name.key, key))
            }
            NameTest::StartsWith(start) => name.key.starts_with(start),
            NameTest::AnyDrive => name.key.ends_with(b":") || name.key.ends_with(b"$"),
        }
    }

    /// Returns one name that this test accepts.
    pub fn sample(&self) -> Vec<u8> {
        match self {
            NameTest::Is(key) => key.clone(),
            NameTest::StartsWith(start) => [start, &b"*"[..]].concat(),
            NameTest::AnyDrive => b"c:".to_vec(),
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

/// Where a path lies in relation to a zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ZoneRelation {
    /// The path is a folder above the zone.
    Above,
    /// The path is the zone's own file or folder.
    At,
    Inside,
    /// Neither holds the other.
    Apart,
}

/// A place, as one test for each name from the top down.
#[derive(Clone, Debug)]
pub struct Zone {
    os: Os,
    pub tests: Vec<NameTest>,
}

impl Zone {
    /// Returns the zone that is exactly `path`.
    pub fn at(path: &AbsPath) -> Zone {
        Zone {
            os: path.os(),
            tests: path
                .names()
                .iter()
                .map(|name| NameTest::Is(name.key.clone()))
                .collect(),
        }
    }

    /// Returns the zone of no names, from which a table's absolute rows start.
    pub fn top(os: Os) -> Zone {
        Zone {
            os,
            tests: Vec::new(),
        }
    }

    /// Returns this zone followed by `pattern`, which is in the table's notation.
    pub fn then(&self, pattern: &str) -> Zone {
        // A root stands for every drive, so `?:` is left out beneath one.
        let added = pattern
            .split('/')
            .filter(|part| !part.is_empty() && (*part != "?:" || self.tests.is_empty()))
            .map(|part| NameTest::parse(self.os, part));
        Zone {
            os: self.os,
            tests: self.tests.iter().cloned().chain(added).collect(),
        }
    }

    /// Returns how many names the zone's own path has.
    pub fn depth(&self) -> usize {
        self.tests.len()
    }

    /// Whether `path` is the zone or lies inside it.
    pub fn covers(&self, path: &AbsPath) -> bool {
        matches!(
            self.relation_of(path),
            ZoneRelation::At | ZoneRelation::Inside
        )
    }

    pub fn relation_of(&self, path: &AbsPath) -> ZoneRelation {
        let agrees = |(test, name): (&NameTest, &Name)| test.accepts(self.os, name);
        // Paths tend to begin alike, so comparing from the end tells them apart sooner.
        if path.os() != self.os || !self.tests.iter().zip(path.names()).rev().all(agrees) {
            return ZoneRelation::Apart;
        }
        match path.names().len().cmp(&self.tests.len()) {
            std::cmp::Ordering::Less => ZoneRelation::Above,
            std::cmp::Ordering::Equal => ZoneRelation::At,
            std::cmp::Ordering::Greater => ZoneRelation::Inside,
        }
    }

    /// Returns the same zone under `to`, if it lies at or under `from`.
    pub fn moved(&self, from: &AbsPath, to: &AbsPath) -> Option<Zone> {
        let is_under = matches!(
            self.relation_of(from),
            ZoneRelation::Above | ZoneRelation::At
        );
        let rest = self.tests.get(from.names().len()..).filter(|_| is_under)?;
        Some(Zone {
            os: self.os,
            tests: [&Zone::at(to).tests, rest].concat(),
        })
    }

    pub fn is_below(&self, folder: &AbsPath) -> bool {
        self.relation_of(folder) == ZoneRelation::Above
    }

    /// Returns the zone as a path, if it lies beneath `folder`. A test that accepts many names is
    /// written with a `*`.
    pub fn path_under(&self, folder: &AbsPath) -> Option<AbsPath> {
        if !self.is_below(folder) {
            return None;
        }
        let mut path = folder.clone();
        for test in &self.tests[folder.names().len()..] {
            match test {
                NameTest::Is(_) | NameTest::StartsWith(_) => path = path.join(test.sample()),
                NameTest::AnyDrive => {}
            }
        }
        Some(path)
    }
}
