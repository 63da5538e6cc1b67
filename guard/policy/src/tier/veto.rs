//! What makes a path the person's own, whatever a rule says.

use crate::facts::{EntryKind, Facts};
use crate::names::NameGlobs;
use crate::path::AbsPath;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Veto {
    Key,
    Database,
    VirtualDisk,
    /// It may hold work that was never pushed.
    Repository,
    Tracked,
    /// It lies in a repository, and git could not say whether it is tracked.
    GitUnknown,
    /// It was put into a store of downloads on this machine, so no download brings it back.
    LocalOnly,
    Synced,
    Remote,
}

#[rustfmt::skip]
pub const KEY_NAMES: &[&str] = &[
    ".env", ".env.*", "*.pem", "*.key", "*.p12", "*.pfx", "*.jks", "*.keystore", "*.ppk", "*keypair.json",
    "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519",
];

/// Of SQLite, Access, SQL Server, DuckDB, Firebird, Realm, LiteDB, Redis, MySQL, PostgreSQL, MongoDB, LevelDB and
/// RocksDB, in that order.
#[rustfmt::skip]
const DATABASE_NAMES: &[&str] = &[
    "*.sqlite", "*.sqlite3", "*.db", "*.db3", "*.s3db", "*.sl3", "*.sqlitedb", "*.mdb", "*.accdb", "*.laccdb", "*.mdf",
    "*.ndf", "*.ldf", "*.sdf", "*.duckdb", "*.ddb", "*.fdb", "*.realm", "*.litedb", "*.rdb", "*.aof", "*.aof.manifest",
    "*.ibd", "*.myd", "*.myi", "ibdata1", "pg_version", "wiredtiger", "*.ldb", "*.sst",
    "manifest-[0-9][0-9][0-9][0-9][0-9][0-9]",
];

/// What a database's name is followed by in the name of a file that holds its latest changes.
const SIDE_FILE_ENDINGS: [&str; 4] = ["-wal", "-shm", "-journal", ".wal"];
const SIDE_FILE_NAMES: &[&str] = &["*-wal", "*-shm", "*-journal", "*.wal"];

const BY_NAME: &[(Veto, &[&str])] = &[
    (Veto::Key, KEY_NAMES),
    (Veto::Database, DATABASE_NAMES),
    (Veto::Database, SIDE_FILE_NAMES),
    (Veto::Repository, &["*.fossil"]),
    (
        Veto::VirtualDisk,
        &["*.vmdk", "*.vdi", "*.qcow2", "*.vhd", "*.vhdx"],
    ),
];

pub struct VetoNames {
    files: NameGlobs,
    vetoes: Vec<Veto>,
}

impl VetoNames {
    pub fn new() -> VetoNames {
        let rows = || {
            BY_NAME
                .iter()
                .flat_map(|(veto, globs)| globs.iter().map(move |glob| (*veto, glob)))
        };
        VetoNames {
            files: NameGlobs::built_in(rows().map(|(_, glob)| glob)),
            vetoes: rows().map(|(veto, _)| veto).collect(),
        }
    }

    pub fn of_file(&self, name: &[u8]) -> Option<Veto> {
        self.files.find(name).map(|index| self.vetoes[index])
    }

    pub fn file_globs(&self) -> &[String] {
        self.files.patterns()
    }
}

/// The database that `file` makes up together with others beside it: `file` itself if it has a side file, whatever it
/// is called, or the one whose side file it is.
pub fn database_of(facts: &dyn Facts, file: &AbsPath) -> Option<AbsPath> {
    let name = &file.name()?.spelled;
    let folder = file.parent()?;
    let is_file = |path: &AbsPath| {
        facts
            .entry(path)
            .is_some_and(|entry| entry.kind == EntryKind::File)
    };
    SIDE_FILE_ENDINGS
        .iter()
        .find_map(|ending| match name.strip_suffix(ending.as_bytes()) {
            Some(main) => Some(folder.join(main)).filter(is_file),
            None => is_file(&folder.join([name, ending.as_bytes()].concat())).then(|| file.clone()),
        })
}
