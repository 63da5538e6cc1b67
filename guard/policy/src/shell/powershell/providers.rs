//! Judges paths that are not on a disk. PowerShell shows the environment and the registry as
//! drives, and listing one of those prints its values.

use super::evaluate::PowerShellEvaluator;
use super::object::PsObject;
use crate::shell::programs::environment;
use crate::shell::programs::options::is_listed;
use crate::shell::registry::{self, KeyScope};
use crate::shell::value::{Piece, Value};
use crate::verdict::{AdviceKind, Finding, OpaqueReason};

/// The cmdlets that show an item, or return it whole.
const SHOW_ITEMS: &str = "get-childitem get-item get-content select-string";
/// The cmdlets that show only the values of the key that they are given.
const SHOW_OWN_VALUES: &str = "get-itemproperty get-itempropertyvalue";
/// The cmdlets after which a relative path, or a piped one, would be on the drive that they were
/// given.
const LEAD_TO_ITEMS: &str = "set-location push-location resolve-path convert-path join-path";
/// A process has its environment under these properties.
const ENVIRONMENT_PROPERTIES: &str = "startinfo environment environmentvariables";

/// The name of the variable that `path` stands for, when it is on the environment's drive.
fn variable_in(path: &Value) -> Option<String> {
    let spelled = path.spelled_with("*").to_ascii_lowercase();
    let name = spelled
        .strip_prefix("env:")
        .or_else(|| Some(spelled.split_once("environment::")?.1))?;
    // A path on a drive of this kind has been marked as unknown at its end.
    let name = name.strip_suffix('*').unwrap_or(name);
    Some(name.trim_start_matches(['\\', '/']).into())
}

/// Whether the drive of `path` is computed. `Get-PSDrive` lists `Env` among the drives, so
/// `"$($_.Name):"` can be that one.
fn is_on_unknown_drive(path: &Value) -> bool {
    matches!(path.pieces(), [Piece::Unknown, Piece::Text(rest), ..] if rest.starts_with(':'))
}

impl PowerShellEvaluator<'_, '_> {
    /// Judges the arguments of a cmdlet that are not on a disk.
    pub fn check_providers(&mut self, cmdlet: &str, arguments: &[Value]) {
        self.has_processes |= cmdlet == "get-process";
        // JSON shows every property of a process, its environment among them.
        if self.has_processes && cmdlet == "convertto-json" {
            self.analysis.report(Finding::Environment);
        }

        let names_properties = cmdlet == "select-object" || cmdlet.starts_with("format-");
        let names_items = [LEAD_TO_ITEMS, SHOW_ITEMS, SHOW_OWN_VALUES]
            .iter()
            .any(|cmdlets| is_listed(cmdlets, cmdlet));
        for argument in arguments {
            if names_properties {
                self.check_property(argument);
            }
            if names_items {
                self.check_item(cmdlet, argument);
            }
        }
    }

    /// Judges giving `path` to `cmdlet`, in case it is in the environment or the registry.
    fn check_item(&mut self, cmdlet: &str, path: &Value) {
        if variable_in(path).is_some_and(|name| !environment::is_open_variable(&name)) {
            self.analysis.report(Finding::Environment);
        }
        if is_on_unknown_drive(path) {
            let advice = AdviceKind::UseInstead.about("$_.Root");
            self.analysis.advise(Finding::Environment, advice);
        }

        if !registry::is_drive_path(path) {
            return;
        }
        if is_listed(LEAD_TO_ITEMS, cmdlet) {
            self.analysis.report_opaque(OpaqueReason::Unsupported);
        } else if is_listed(SHOW_OWN_VALUES, cmdlet) {
            registry::print(self.analysis, path, KeyScope::OwnValues);
        } else {
            // A key that is returned whole can be piped on, and so opens what is under it.
            registry::print(self.analysis, path, KeyScope::Subkeys);
        }
    }

    /// Blocks reading a property that holds a process's environment. `name` may be a pattern.
    pub fn check_property(&mut self, name: &Value) {
        let spelled = name.spelled_with("*").to_ascii_lowercase();
        let could_match = |property: &str| match spelled.split_once('*') {
            Some((start, _)) => {
                self.has_processes && !start.is_empty() && property.starts_with(start)
            }
            None => spelled == property,
        };
        if ENVIRONMENT_PROPERTIES.split(' ').any(could_match) {
            self.analysis.report(Finding::Environment);
        }
    }

    /// Judges a static member of `[Environment]`.
    pub fn check_environment_member(&mut self, member: &str, arguments: &[PsObject]) {
        let first = arguments
            .first()
            .map_or_else(Value::unknown, PsObject::spelled);
        match (member, first.literal()) {
            ("getenvironmentvariable", Some(name)) => environment::read(self.analysis, name),
            // Any text between two signs could be a name, whichever way they pair up.
            ("expandenvironmentvariables", Some(text)) => {
                let pieces: Vec<&str> = text.split('%').collect();
                let between = pieces.get(1..pieces.len() - 1).unwrap_or_default();
                let names = between.iter().filter(|piece| !piece.contains(['\\', '/']));
                for name in names {
                    environment::read(self.analysis, name);
                }
            }
            (
                "getenvironmentvariable" | "getenvironmentvariables" | "expandenvironmentvariables",
                _,
            ) => {
                self.analysis.report(Finding::Environment);
            }
            _ => {}
        }
    }
}
