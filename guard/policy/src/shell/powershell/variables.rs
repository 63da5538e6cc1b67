//! Reading and assigning variables.

use super::evaluate::Evaluator;
use super::object::Object;
use super::syntax::{Assigns, Node, Step};
use super::types;
use crate::path::Os;
use crate::shell::contents::ReadScope;
use crate::shell::files::FileChange;
use crate::shell::programs::environment;
use crate::shell::programs::options::is_listed;
use crate::shell::value::{Piece, Value};
use crate::shell::windows;
use crate::verdict::{Finding, OpaqueReason};

/// PowerShell's own, besides those that end in `preference` or start with `ps` and a word. Assigning one steers the
/// shell, or fails and leaves the old value, as with `$home`.
const OWN_NAMES: &str = "_ args consolefilename enabledexperimentalfeatures error errorview event eventargs \
    eventsubscriber executioncontext false foreach formatenumerationlimit home host input iscoreclr islinux ismacos \
    iswindows lastexitcode matches maximumaliascount maximumdrivecount maximumerrorcount maximumfunctioncount \
    maximumhistorycount maximumvariablecount myinvocation nestedpromptlevel ofs pid profile pshome psitem psstyle \
    pwd sender shellid stacktrace switch this transcript true";
/// These only choose what is shown, and what is assigned to `$null` is dropped.
const DISPLAY_NAMES: &str =
    "null erroractionpreference progresspreference warningpreference outputencoding";

pub fn is_plain(name: &str) -> bool {
    let is_part = |it: char| {
        it.is_ascii_alphanumeric() || it == '_' || ('\u{4e00}'..='\u{9fff}').contains(&it)
    };
    let is_own = is_listed(OWN_NAMES, name)
        || name.ends_with("preference")
        || (name.starts_with("ps") && name.len() > 7);
    name.chars().all(is_part) && !is_own && !is_listed(DISPLAY_NAMES, name)
}

/// `${C:\a}` is that file's contents.
fn as_path(name: &str) -> Option<Value> {
    name.contains(['\\', '/'])
        .then(|| windows::pattern(&Value::text(name)))
}

impl Evaluator<'_, '_> {
    pub fn variable(&mut self, name: &str) -> Object {
        let machine = self.analysis.setting.machine;
        if let Some(inherited) = name
            .strip_prefix("env:")
            .filter(|name| windows::variable(machine, name).is_none())
        {
            self.analysis.set_part(&format!("${name}"));
            environment::read(self.analysis, &inherited.to_ascii_uppercase());
        }
        match name.split_once(':') {
            Some(("env", name)) => Object::string(match machine.os() {
                Os::Windows => windows::variable(machine, name)
                    .map_or_else(Value::unknown, |it| Value::text(&it)),
                Os::Linux | Os::Macos if name == "home" => Value::of(Piece::Folder),
                Os::Linux | Os::Macos => {
                    Value::of(environment::inherited(&name.to_ascii_uppercase()))
                }
            }),
            Some(_) => {
                self.analysis.set_part(&format!("${name}"));
                as_path(name).inspect(|path| {
                    self.analysis
                        .show_contents(path, &self.cwd, ReadScope::File)
                });
                self.analysis.report_opaque(OpaqueReason::Unsupported);
                Object::Unknown
            }
            None => match (name, self.cwd.candidates()) {
                ("_" | "psitem", _) => self.item.clone(),
                ("null", _) => Object::Strings(Vec::new()),
                ("home", _) => Object::string(Value::text(&machine.home.to_string())),
                ("pwd", Some([folder])) => Object::string(Value::text(&folder.to_string())),
                _ => self.variables.get(name).cloned().unwrap_or_default(),
            },
        }
    }

    pub fn forget(&mut self, assigns: &Assigns) {
        if self.analysis.afford(assigns.len()) {
            self.assigned[assigns.clone()]
                .iter()
                .for_each(|name| drop(self.variables.remove(name)));
        }
    }

    pub fn assign(&mut self, name: &str, object: Object) {
        if is_listed(DISPLAY_NAMES, name) {
            return;
        }
        if !is_plain(name) || self.is_stored {
            as_path(name).inspect(|path| self.analysis.change(path, &self.cwd, FileChange::Alter));
            return self.analysis.report_opaque(OpaqueReason::ShellState);
        }
        let rivals = &self.assigned[self.interleaved.clone()];
        let is_certain = self.analysis.afford(rivals.len())
            && rivals.iter().filter(|it| *it == name).count() <= 1;
        self.variables.insert(
            name.into(),
            if is_certain { object } else { Object::Unknown },
        );
    }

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
            Node::Variable(name) => {
                self.assign(name, if is_certain { object } else { Object::Unknown })
            }
            // The type stays with the variable, and converts whatever it is given later.
            Node::Cast(kind, typed) => match &**typed {
                Node::Variable(name) if types::is_simple(kind) => {
                    self.assign(name, Object::Unknown)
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

    /// On a file, setting a property such as `Attributes` changes the disk.
    fn set_member(&mut self, source: &str, access: &str, of: &Node<'_>, steps: &[Step<'_>]) {
        let is_encoding = matches!((of, steps), (Node::Type(kind), [Step::Member { name, arguments: None, .. }])
            if kind == "console" && name == "outputencoding");
        let is_own = matches!(of, Node::Variable(name) if matches!(self.variables.get(name), Some(Object::Collection)))
            && matches!(
                steps,
                [Step::Element(_)
                    | Step::Member {
                        is_static: false,
                        ..
                    }]
            );
        self.access(access, of, steps);
        if !is_encoding && !is_own {
            self.analysis.set_part(source);
            self.analysis.report(Finding::Changes);
        }
    }
}
