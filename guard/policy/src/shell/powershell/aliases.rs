//! The aliases that PowerShell starts with.

use crate::path::Os;
use crate::shell::programs::options::is_listed;

/// Each row is a cmdlet, then its aliases.
pub const ALIASES: &[(&str, &str)] = &[
    ("get-childitem", "gci dir ls"),
    ("get-item", "gi"),
    ("get-itemproperty", "gp"),
    ("get-itempropertyvalue", "gpv"),
    ("get-content", "gc type cat"),
    ("get-location", "gl pwd"),
    ("get-psdrive", "gdr"),
    ("get-process", "gps ps"),
    ("get-service", "gsv"),
    ("get-command", "gcm"),
    ("get-member", "gm"),
    ("get-alias", "gal"),
    ("get-unique", "gu"),
    ("get-module", "gmo"),
    ("get-ciminstance", "gcim"),
    ("get-wmiobject", "gwmi"),
    ("resolve-path", "rvpa"),
    ("convert-path", "cvpa"),
    ("import-csv", "ipcsv"),
    ("select-string", "sls"),
    ("select-object", "select"),
    ("sort-object", "sort"),
    ("group-object", "group"),
    ("measure-object", "measure"),
    ("where-object", "where ?"),
    ("foreach-object", "foreach %"),
    ("compare-object", "compare diff"),
    ("format-table", "ft"),
    ("format-list", "fl"),
    ("format-wide", "fw"),
    ("out-host", "oh"),
    ("write-output", "echo write"),
    ("start-sleep", "sleep"),
    ("clear-host", "cls"),
    ("set-location", "cd chdir sl"),
    ("push-location", "pushd"),
    ("pop-location", "popd"),
    ("remove-item", "ri del erase rd rm rmdir"),
    ("move-item", "mi move mv"),
    ("copy-item", "cpi copy cp"),
    ("rename-item", "rni ren"),
    ("new-item", "ni"),
    ("mkdir", "md"),
    ("set-item", "si"),
    ("clear-item", "cli"),
    ("set-content", "sc"),
    ("add-content", "ac"),
    ("clear-content", "clc"),
    ("tee-object", "tee"),
    ("export-csv", "epcsv"),
    ("set-itemproperty", "sp"),
    ("remove-itemproperty", "rp"),
    ("clear-itemproperty", "clp"),
    ("start-process", "saps start"),
    ("stop-process", "spps kill"),
    ("stop-service", "spsv"),
    ("invoke-item", "ii"),
    ("invoke-expression", "iex"),
    ("invoke-command", "icm"),
    ("invoke-restmethod", "irm"),
    ("import-module", "ipmo"),
    ("invoke-webrequest", "iwr curl wget"),
    ("set-alias", "sal"),
    ("new-alias", "nal"),
    ("set-variable", "sv set"),
    ("format-custom", "fc"),
];

/// The aliases that exist only on Windows. Elsewhere these names run the system's programs.
const ONLY_ON_WINDOWS: &str =
    "ls cat ps sort compare diff write sleep rm rmdir mv cp sc ac tee start kill curl wget";

/// The cmdlet that `name` stands for, or else `name`. Both are in lower case.
pub fn resolve(name: &str, os: Os) -> &str {
    if os != Os::Windows && is_listed(ONLY_ON_WINDOWS, name) {
        return name;
    }
    ALIASES
        .iter()
        .find(|(_, aliases)| is_listed(aliases, name))
        .map_or(name, |(cmdlet, _)| cmdlet)
}
