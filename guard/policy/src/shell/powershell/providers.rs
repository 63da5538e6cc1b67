//! PowerShell shows the environment and the registry as drives, and listing one of those prints its values.

use super::evaluate::Evaluator;
use super::object::Object;
use crate::shell::programs::environment;
use crate::shell::programs::options::is_listed;
use crate::shell::registry::{self, KeyScope};
use crate::shell::value::{Piece, Value};
use crate::verdict::{Finding, OpaqueReason, Remedy};

const SHOW_ITEMS: &str = "get-childitem get-item get-content select-string";
const SHOW_OWN_VALUES: &str = "get-itemproperty get-itempropertyvalue";
/// After one of these, a relative path or a piped one would be on that drive.
const LEAD_TO_ITEMS: &str = "set-location push-location resolve-path convert-path join-path";
/// A process has its environment under these properties.
const ENVIRONMENT_PROPERTIES: &str = "startinfo environment environmentvariables";

/// What follows the drive, when `path` is on that of the environment.
fn variable_in(path: &Value) -> Option<String> {
    let spelled = path.spelled_with("*").to_ascii_lowercase();
    let name = spelled
        .strip_prefix("env:")
        .or_else(|| Some(spelled.split_once("environment::")?.1))?;
    // A path on a drive of this kind has been marked as unknown at its end.
    let name = name.strip_suffix('*').unwrap_or(name);
    Some(name.trim_start_matches(['\\', '/']).into())
}

/// `Get-PSDrive` lists `Env` among the drives, so `"$($_.Name):"` can be it.
fn is_on_unknown_drive(path: &Value) -> bool {
    matches!(path.pieces(), [Piece::Unknown, Piece::Text(rest), ..] if rest.starts_with(':'))
}

impl Evaluator<'_, '_> {
    /// Judges the arguments of a cmdlet that are not on a disk.
    pub fn check_providers(&mut self, cmdlet: &str, arguments: &[Value]) {
        let leads_to_items = is_listed(LEAD_TO_ITEMS, cmdlet);
        // A key that is returned whole can be piped on, and so opens what is under it.
        let shown = if is_listed(SHOW_OWN_VALUES, cmdlet) {
            KeyScope::OwnValues
        } else {
            KeyScope::Subkeys
        };
        self.has_processes |= cmdlet == "get-process";
        if self.has_processes && cmdlet == "convertto-json" {
            self.analysis.report(Finding::Environment);
        }
        for argument in arguments {
            if cmdlet == "select-object" || cmdlet.starts_with("format-") {
                self.check_property(argument);
            }
            if !leads_to_items
                && !is_listed(SHOW_ITEMS, cmdlet)
                && !is_listed(SHOW_OWN_VALUES, cmdlet)
            {
                continue;
            }
            if variable_in(argument).is_some_and(|name| !environment::is_open_variable(&name)) {
                self.analysis.report(Finding::Environment);
            }
            if is_on_unknown_drive(argument) {
                self.analysis
                    .advise(Finding::Environment, Remedy::UseInstead.about("$_.Root"));
            }
            if registry::is_drive_path(argument) && leads_to_items {
                self.analysis.report_opaque(OpaqueReason::Unsupported);
            } else if registry::is_drive_path(argument) {
                registry::print(self.analysis, argument, shown);
            }
        }
    }

    /// `name` may be a pattern.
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
    pub fn check_environment_member(&mut self, member: &str, arguments: &[Object]) {
        let first = arguments
            .first()
            .map_or_else(Value::unknown, Object::spelled);
        match (member, first.literal()) {
            ("getenvironmentvariable", Some(name)) => environment::read(self.analysis, name),
            // Any text between two signs could be a name, whichever way they pair up.
            ("expandenvironmentvariables", Some(text)) => {
                let pieces: Vec<&str> = text.split('%').collect();
                let between = pieces.get(1..pieces.len() - 1).unwrap_or_default();
                let names = between.iter().filter(|piece| !piece.contains(['\\', '/']));
                names.for_each(|name| environment::read(self.analysis, name));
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
