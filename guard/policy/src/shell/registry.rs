//! Which keys of the registry may be shown. It holds a copy of the environment, and passwords, so most may not.

use super::analysis::Analysis;
use super::value::Value;
use crate::verdict::{Finding, Remedy};

/// Each is open with all that is under it, in any hive. They are in lower case and without `Wow6432Node`.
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

/// Its own values give the version of Windows. Under it, `Winlogon` may hold a password.
const VERSION_KEY: &str = r"software\microsoft\windows nt\currentversion";

/// How much of a key a call shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeyScope {
    OwnValues,
    /// Also the values of the keys under it.
    Subkeys,
}

/// PowerShell shows the registry as drives.
pub fn is_drive_path(path: &Value) -> bool {
    let head = path.head().to_ascii_lowercase();
    let drives = ["hklm:", "hkcu:", "hkcr:", "hku:", "hkcc:"];
    head.contains("registry::") || drives.iter().any(|drive| head.starts_with(drive))
}

/// The values of `key` are shown. It starts with its hive, in any spelling.
pub fn print(analysis: &mut Analysis<'_>, key: &Value, shown: KeyScope) {
    let spelled = key.spelled_with("*");
    let lower_case = spelled.to_lowercase();
    let from_hive = lower_case.rsplit("::").next().unwrap_or_default();
    let names = from_hive
        .split(['\\', '/', ':'])
        .filter(|name| !name.is_empty() && *name != "wow6432node");
    let names: Vec<&str> = names.skip(1).collect();
    let below_hive = names.join("\\");
    // The front end ends each path on such a drive with one unknown piece, so that no check takes it for a file.
    let below_hive = below_hive
        .strip_suffix('*')
        .filter(|_| is_drive_path(key))
        .unwrap_or(&below_hive);

    let is_under = |open: &&str| {
        below_hive
            .strip_prefix(open)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('\\'))
    };
    let is_open = OPEN_KEYS.iter().any(is_under)
        || (below_hive == VERSION_KEY && shown == KeyScope::OwnValues);
    if is_open && !below_hive.contains("..") {
        return;
    }
    if below_hive.contains("environment") || below_hive.trim_matches('*').is_empty() {
        analysis.report(Finding::Environment);
    } else {
        analysis.advise(
            Finding::Private,
            Remedy::AskAboutFile.about(spelled.trim_end_matches('*')),
        );
    }
}
