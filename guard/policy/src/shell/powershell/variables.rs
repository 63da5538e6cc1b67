//! Judges reading and assigning variables.

use super::evaluate::PowerShellEvaluator;
use super::object::PsObject;
use super::syntax::{AccessStep, AssignmentRange, Node};
use super::types;
use crate::path::Os;
use crate::shell::contents::ReadScope;
use crate::shell::files::FileChange;
use crate::shell::programs::environment;
use crate::shell::programs::options::is_listed;
use crate::shell::value::{Piece, Value};
use crate::shell::windows;
use crate::verdict::{Finding, OpaqueReason};

/// PowerShell's own variables, besides those that end in `preference` or start with `ps` and a
/// word. Assigning one steers the shell, or fails and leaves the old value, as with `$home`.
const OWN_NAMES: &str = "_ args consolefilename enabledexperimentalfeatures error errorview event \
    eventargs eventsubscriber executioncontext false foreach formatenumerationlimit home host \
    input iscoreclr islinux ismacos iswindows lastexitcode matches maximumaliascount \
    maximumdrivecount maximumerrorcount maximumfunctioncount maximumhistorycount \
    maximumvariablecount myinvocation nestedpromptlevel ofs pid profile pshome psitem psstyle pwd \
    sender shellid stacktrace switch this transcript true";
/// The variables that may be assigned but are not followed. They only choose what is shown, and
/// what is assigned to `$null` is dropped.
const DISPLAY_NAMES: &str =
    "null erroractionpreference progresspreference warningpreference outputencoding";

/// Whether `name` is an ordinary variable, which means nothing to PowerShell itself.
pub fn is_plain(name: &str) -> bool {
    let is_own = is_listed(OWN_NAMES, name)
        || name.ends_with("preference")
        || (name.starts_with("ps") && name.len() > 7);
    name.chars().all(is_plain_letter) && !is_own && !is_listed(DISPLAY_NAMES, name)
}

/// Whether `letter` is an ASCII letter or digit, an underscore, or a Chinese character.
fn is_plain_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_' || ('\u{4e00}'..='\u{9fff}').contains(&letter)
}

/// The file that a variable such as `${C:\a}` stands for. Its value is that file's contents.
fn as_path(name: &str) -> Option<Value> {
    name.contains(['\\', '/'])
        .then(|| windows::pattern(&Value::text(name)))
}

impl PowerShellEvaluator<'_, '_> {
    /// Judges reading the variable `name`, and returns what is known of its value.
    pub fn variable(&mut self, name: &str) -> PsObject {
        if let Some(inherited) = name.strip_prefix("env:") {
            return PsObject::string(self.environment_variable(inherited));
        }
        // The name has a scope, or is on some other drive.
        if name.contains(':') {
            self.analysis.set_part(&format!("${name}"));
            if let Some(path) = as_path(name) {
                self.analysis
                    .show_contents(&path, &self.cwd, ReadScope::File);
            }
            self.analysis.report_opaque(OpaqueReason::Unsupported);
            return PsObject::Unknown;
        }

        let home = &self.analysis.setting.machine.home;
        match (name, self.cwd.candidates()) {
            ("_" | "psitem", _) => self.item.clone(),
            ("null", _) => PsObject::Strings(Vec::new()),
            ("home", _) => PsObject::string(Value::text(&home.to_string())),
            ("pwd", Some([folder])) => PsObject::string(Value::text(&folder.to_string())),
            _ => self.variables.get(name).cloned().unwrap_or_default(),
        }
    }

    /// Judges reading `$env:name`, and returns what is known of its value.
    fn environment_variable(&mut self, name: &str) -> Value {
        let machine = self.analysis.setting.machine;
        let standard = windows::variable(machine, name);
        if standard.is_none() {
            self.analysis.set_part(&format!("$env:{name}"));
            environment::read(self.analysis, &name.to_ascii_uppercase());
        }
        match machine.os() {
            Os::Windows => standard.map_or_else(Value::unknown, |text| Value::text(&text)),
            Os::Linux | Os::Macos if name == "home" => Value::of(Piece::Folder),
            Os::Linux | Os::Macos => Value::of(environment::inherited(&name.to_ascii_uppercase())),
        }
    }

    /// Makes the variables that `assigns` covers unknown.
    pub fn forget(&mut self, assigns: &AssignmentRange) {
        if !self.analysis.afford(assigns.len()) {
            return;
        }
        for name in &self.assigned[assigns.clone()] {
            self.variables.remove(name);
        }
    }

    /// Sets the variable `name`, or blocks the script if that could steer the shell or a later
    /// script.
    pub fn assign(&mut self, name: &str, object: PsObject) {
        if is_listed(DISPLAY_NAMES, name) {
            return;
        }
        if !is_plain(name) || self.is_stored {
            if let Some(path) = as_path(name) {
                self.analysis.change(&path, &self.cwd, FileChange::Alter);
            }
            return self.analysis.report_opaque(OpaqueReason::ShellState);
        }

        // If the pipeline assigns the name elsewhere too, either value could be the one that is
        // read.
        let in_pipeline = &self.assigned[self.interleaved.clone()];
        let is_certain = self.analysis.afford(in_pipeline.len())
            && in_pipeline.iter().filter(|other| *other == name).count() <= 1;
        let object = if is_certain {
            object
        } else {
            PsObject::Unknown
        };
        self.variables.insert(name.into(), object);
    }

    /// Judges an assignment to a variable, a property or an element.
    pub fn assignment(
        &mut self,
        source: &str,
        target: &Node<'_>,
        value: &Node<'_>,
        replaces: bool,
    ) {
        self.could_fail = false;
        let object = self.value(value);
        let is_certain = replaces && !self.could_fail;
        self.could_fail = true;

        self.analysis.set_part(source);
        match target {
            Node::Variable(name) if is_certain => self.assign(name, object),
            Node::Variable(name) => self.assign(name, PsObject::Unknown),
            // The type stays with the variable, and converts whatever it is given later.
            Node::Cast(type_name, typed) => match &**typed {
                Node::Variable(name) if types::is_simple(type_name) => {
                    self.assign(name, PsObject::Unknown)
                }
                _ => self.analysis.report_opaque(OpaqueReason::ShellState),
            },
            Node::Access {
                source: access,
                of,
                steps,
            } => self.set_member(source, access, of, steps),
            _ => self.analysis.report_opaque(OpaqueReason::Unsupported),
        }
    }

    /// Judges setting a property or an element. That counts as a change unless it is known to be
    /// harmless, because on a file a property such as `Attributes` is on the disk.
    fn set_member(&mut self, source: &str, access: &str, of: &Node<'_>, steps: &[AccessStep<'_>]) {
        let is_harmless = is_console_encoding(of, steps) || self.is_own_entry(of, steps);
        self.access(access, of, steps);
        if !is_harmless {
            self.analysis.set_part(source);
            self.analysis.report(Finding::Changes);
        }
    }

    /// Whether the access names a direct entry of a table or list that the script made.
    fn is_own_entry(&self, of: &Node<'_>, steps: &[AccessStep<'_>]) -> bool {
        let (Node::Variable(name), [step]) = (of, steps) else {
            return false;
        };
        let is_static = matches!(
            step,
            AccessStep::Member {
                is_static: true,
                ..
            }
        );
        !is_static && matches!(self.variables.get(name), Some(PsObject::Collection))
    }
}

/// Whether the access is `[Console]::OutputEncoding`.
fn is_console_encoding(of: &Node<'_>, steps: &[AccessStep<'_>]) -> bool {
    let (
        Node::Type(type_name),
        [
            AccessStep::Member {
                name, arguments, ..
            },
        ],
    ) = (of, steps)
    else {
        return false;
    };
    type_name == "console" && name == "outputencoding" && arguments.is_none()
}
