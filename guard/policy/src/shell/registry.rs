//! Decides which keys of the Windows registry may be shown. Most may not, because the registry
//! holds passwords and a copy of the environment.

use super::analysis::Analysis;
use super::value::Value;
use crate::verdict::{AdviceKind, Finding};

/// The keys that may be shown, with all that is under them, in any hive. They are in lower case and
/// without `Wow6432Node`.
#[rustfmt::skip]
const OPEN_KEYS: &[&str] = &[
    r"software\microsoft\windows\currentversion\uninstall",
    r"software\microsoft\windows\currentversion\app paths",
    r"software\microsoft\windows\currentversion\storagesense",
    r"software\microsoft\windows\currentversion\reservemanager",
    r"software\microsoft\windows\currentversion\deliveryoptimization",
    r"software\microsoft\windows\currentversion\lxss",
    r"software\microsoft\windows\currentversion\explorer\volumecaches",
    r"software\microsoft\windows\currentversion\explorer\bitbucket",
    r"software\microsoft\windows\currentversion\explorer\shell folders",
    r"software\microsoft\windows\currentversion\explorer\user shell folders",
    r"software\microsoft\windows\windows error reporting",
    r"software\microsoft\windows nt\currentversion\profilelist",
    r"software\microsoft\windows nt\currentversion\systemrestore",
    r"software\policies\microsoft\windows\storagesense",
    r"system\currentcontrolset\control\session manager\memory management",
    r"system\currentcontrolset\control\crashcontrol",
    r"system\currentcontrolset\control\filesystem",
    r"system\currentcontrolset\control\power",
];

/// The key whose own values give the version of Windows. Its subkeys stay closed, because
/// `Winlogon` may hold a password.
const VERSION_KEY: &str = r"software\microsoft\windows nt\currentversion";

/// How much of a key a call shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeyScope {
    OwnValues,
    /// Also the values of the keys under it.
    Subkeys,
}

/// Whether `path` is on one of the drives by which PowerShell shows the registry, such as `HKLM:`.
pub fn is_drive_path(path: &Value) -> bool {
    let head = path.head().to_ascii_lowercase();
    let drives = ["hklm:", "hkcu:", "hkcr:", "hku:", "hkcc:"];
    head.contains("registry::") || drives.iter().any(|drive| head.starts_with(drive))
}

/// Judges showing the values of `key`, which starts with its hive in any spelling.
pub fn print(analysis: &mut Analysis<'_>, key: &Value, scope: KeyScope) {
    let spelled = key.spelled_with("*");
    let mut subkey = below_hive(&spelled);
    // The front end ends each path on such a drive with one unknown piece, so that no check takes
    // it for a file.
    if subkey.ends_with('*') && is_drive_path(key) {
        subkey.pop();
    }

    if is_open(&subkey, scope) {
        return;
    }
    if subkey.contains("environment") || subkey.trim_matches('*').is_empty() {
        analysis.report(Finding::Environment);
    } else {
        let advice = AdviceKind::AskAboutFile.about(spelled.trim_end_matches('*'));
        analysis.advise(Finding::Private, advice);
    }
}

/// The part of `key` after its hive, spelled as [`OPEN_KEYS`] are.
fn below_hive(key: &str) -> String {
    let lower_case = key.to_lowercase();
    let from_hive = lower_case.rsplit("::").next().unwrap_or_default();
    let names: Vec<&str> = from_hive
        .split(['\\', '/', ':'])
        .filter(|name| !name.is_empty() && *name != "wow6432node")
        .skip(1)
        .collect();
    names.join("\\")
}

fn is_open(subkey: &str, scope: KeyScope) -> bool {
    let is_under_open_key = OPEN_KEYS.iter().any(|open| {
        subkey
            .strip_prefix(open)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('\\'))
    });
    let is_version = subkey == VERSION_KEY && scope == KeyScope::OwnValues;
    (is_under_open_key || is_version) && !subkey.contains("..")
}
