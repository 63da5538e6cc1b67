//! Files whose contents must not reach a model.
//!
//! They are all that is sealed as [`SealReason::Secret`], and the files in the tables here. Being
//! in these tables does not make a file L0: it only may not be shown.

use super::pattern::{Glob, PathPattern, name_fits};
use super::zone::{Zone, ZoneRelation};
use super::{L0, SealReason, table};
use crate::path::{AbsPath, fold};

/// Places that hold secrets, in the notation of the L0 table.
#[rustfmt::skip]
pub const PLACES: &[&str] = &[
    "/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/gshadow-", "/etc/master.passwd",
    "/etc/security/opasswd", "/etc/ssh/ssh_host_*", "/etc/apt/auth.conf", "/etc/apt/auth.conf.d",
    "/etc/ssl/private", "/etc/pki/tls/private", "/etc/letsencrypt/archive", "/etc/letsencrypt/live",
    "/etc/wireguard", "/etc/NetworkManager/system-connections", "/etc/wpa_supplicant",
    "/var/backups/shadow*", "/var/db/dslocal", "/var/db/SystemKey", "/run/secrets",
    "/var/run/secrets", "?:/Windows/System32/config",
    // Each of these is a way round to every other file.
    "/proc/kcore", "/proc/*/environ", "/proc/*/mem", "/proc/*/root", "/proc/*/cwd", "/proc/*/fd",
    "/proc/*/task", "/dev/mem", "/dev/sd*", "/dev/vd*", "/dev/xvd*", "/dev/nvme*", "/dev/mmcblk*",
    "/dev/dm-*", "/dev/mapper", "/dev/disk*", "/dev/rdisk*", "~/.claude.json",
    "~/.claude/.credentials.json", "~/.codex/auth.json", "~/.gemini/oauth_creds.json",
    "~/.dsh/.credentials*", "~/.dsh/.env", "~/.cache/huggingface/token",
    "~/.cache/huggingface/stored_tokens", "~/.huggingface/token", "~/.config/rclone/rclone.conf",
    "~/.config/git/credentials", "~/.config/hub", "~/.config/op", "~/.config/sops",
    "~/.config/containers/auth.json", "~/.config/composer/auth.json", "~/.composer/auth.json",
    "~/.gem/credentials", "~/.m2/settings*", "~/.gradle/gradle.properties",
    "~/.terraform.d/credentials*", "~/.oci", "~/.aliyun", "~/Library/Cookies",
];

/// The names of files that hold secrets, in lower case and with at most one `*`.
#[rustfmt::skip]
const FILE_NAMES: &[&str] = &[
    "id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", "*.pem", "*.key", "*.p8", "*.p12", "*.pfx",
    "*.ppk", "*.jks", "*.keystore", "*.keytab", "*.keyring", "*.kdb", "*.ovpn", "secring.*", ".env",
    ".env.*", "*.env", ".envrc", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".my.cnf",
    ".s3cfg", ".boto", ".htpasswd", ".git-credentials", ".vault-token", "credentials",
    "credentials.*", ".credentials*", "secrets.*", "client_secret*", "kubeconfig", "*.tfstate",
    "login data", "cookies", "cookies.sqlite", "logins.json", "key3.db", "key4.db",
];

/// Endings that mark the public half or the blank form of a secret.
const PUBLIC_ENDINGS: &[&str] = &[".pub", ".example", ".sample", ".template"];

fn sealed_secret_names() -> impl Iterator<Item = &'static str> {
    let rows = table::SEALED_NAMES
        .iter()
        .filter(|(reason, _)| *reason == SealReason::Secret);
    rows.flat_map(|(_, names)| names.iter().copied())
}

/// Whether a file of this name is taken for a secret, wherever it lies.
pub fn is_secret_name(name: &[u8]) -> bool {
    let name = fold(name);
    let is_public = PUBLIC_ENDINGS
        .iter()
        .any(|ending| name.ends_with(ending.as_bytes()));
    !is_public
        && sealed_secret_names()
            .chain(FILE_NAMES.iter().copied())
            .any(|row| name_fits(row, &name))
}

impl L0 {
    fn secret_zones(&self) -> impl Iterator<Item = &Zone> + Clone {
        self.zones_sealed_as(SealReason::Secret)
            .chain(&self.unprintable)
    }

    /// Whether reading `path` reaches a secret. With `descending`, all that lies under it is read
    /// too.
    ///
    /// This finds the secrets that are known by their place, or by a name in `path`. It lists no
    /// folder.
    pub fn reaches_secret(&self, path: &AbsPath, descending: bool) -> bool {
        let by_place = |path: &AbsPath| self.reaches_secret_zone(path, descending);
        let is_sealed = |name: &[u8]| sealed_secret_names().any(|row| name_fits(row, name));
        by_place(path)
            || path.usual_spelling().is_some_and(|usual| by_place(&usual))
            || path.name().is_some_and(|name| is_secret_name(&name.key))
            || path.names().iter().any(|name| is_sealed(&fold(&name.key)))
    }

    fn reaches_secret_zone(&self, path: &AbsPath, descending: bool) -> bool {
        self.secret_zones()
            .any(|zone| match zone.relation_of(path) {
                ZoneRelation::At | ZoneRelation::Inside => true,
                ZoneRelation::Above => descending,
                ZoneRelation::Apart => false,
            })
    }

    /// Like [`Self::reaches_secret`], for any path that `pattern` could match.
    pub(crate) fn pattern_reaches_secret(&self, pattern: &PathPattern, descending: bool) -> bool {
        let aims_at_sealed = |glob: &Glob| sealed_secret_names().any(|row| glob.aims_at(row));
        let aims_at_file = |glob: &Glob| FILE_NAMES.iter().any(|row| glob.aims_at(row));
        if pattern.globs().any(aims_at_sealed) || pattern.globs().last().is_some_and(aims_at_file) {
            return true;
        }
        let samples = pattern.samples_reaching(self.secret_zones());
        samples
            .iter()
            .any(|path| self.reaches_secret(path, descending))
    }
}
